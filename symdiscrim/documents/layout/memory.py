"""Working on each Form once, however often the line breaker asks."""

from collections.abc import Callable
from typing import TypeVar

from symdiscrim.core.forms import Form

Result = TypeVar("Result")


def once_each(work: Callable[[Form], Result]) -> Callable[[Form], Result]:
    """Forms are told apart by identity, since hashing one walks its whole tree."""
    known: dict[int, tuple[Result, Form]] = {}  # keeping a Form keeps its id its own

    def remembered(form: Form) -> Result:
        if (found := known.get(id(form))) is None:
            found = known[id(form)] = work(form), form
        return found[0]

    return remembered
