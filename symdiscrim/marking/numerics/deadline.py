"""A limit on the time that one script of a class may take."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import process_time

from symdiscrim.core.errors import InputError, words

MOST_SECONDS = 30  # of the processor's time, which a busy machine does not use up
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class _Late(Exception):
    """Not an InputError, which would be taken for a formula that has no value."""


@contextmanager
def time_limit() -> Iterator[None]:
    token = _deadline.set(process_time() + MOST_SECONDS)
    try:
        yield
    except _Late:
        why = words("marking it was stopped after {seconds} seconds", seconds=MOST_SECONDS)
        raise InputError("", why, "Mark it by hand.") from None
    finally:
        _deadline.reset(token)


def require_time() -> None:
    if (deadline := _deadline.get()) is not None and process_time() > deadline:
        raise _Late
