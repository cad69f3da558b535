"""Keeping what is worked out for a problem, for any later problem with the same givens."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import lru_cache
from typing import Any, TypeVar

from symdiscrim.core.problem import Problem

Result = TypeVar("Result")


@dataclass(frozen=True)
class _Stated:
    content: Hashable
    problem: Problem | None = field(compare=False)


def cached_by_givens(work: Callable[..., Result], most: int) -> Callable[..., Result]:
    """As `lru_cache`, for a function whose first argument is a problem, which has no hash."""
    kept = lru_cache(most)(lambda stated, *rest: work(stated.problem, *rest))
    return lambda problem, *rest: kept(_Stated(_content(problem), problem), *rest)


def _content(value: Any) -> Hashable:
    """The value with its records, mappings and arrays as tuples."""
    if is_dataclass(value):
        value = [type(value).__name__, *(getattr(value, each.name) for each in fields(value))]
    elif isinstance(value, Mapping):
        value = list(value.items())
    elif hasattr(value, "tolist"):
        value = value.tolist()
    return tuple(map(_content, value)) if isinstance(value, list | tuple) else value
