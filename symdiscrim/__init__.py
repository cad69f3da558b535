"""Exact, step-by-step discriminant analysis."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symdiscrim.core.errors import InputError

if TYPE_CHECKING:
    from symdiscrim.examples import example
    from symdiscrim.exams.grading.marks import mark
    from symdiscrim.exams.setting import exam
    from symdiscrim.marking import check
    from symdiscrim.proving import derive
    from symdiscrim.solution import Solution, simulate, solve
    from symdiscrim.web.server import serve
    from symdiscrim.web.site import site

__all__ = [
    "InputError",
    "Solution",
    "check",
    "derive",
    "exam",
    "example",
    "mark",
    "serve",
    "simulate",
    "site",
    "solve",
]

# Each is imported on first use, so that `--help` need not wait for SymPy.
_HOMES = {
    "Solution": "solution",
    "solve": "solution",
    "simulate": "solution",
    "derive": "proving",
    "example": "examples",
    "exam": "exams.setting",
    "mark": "exams.grading.marks",
    "check": "marking",
    "serve": "web.server",
    "site": "web.site",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
