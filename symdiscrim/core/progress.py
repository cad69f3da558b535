"""Progress of long loops. It is shown only where a command has asked for it."""

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")
PATIENCE = 1.0  # seconds before a bar appears
_is_shown = ContextVar("progress", default=False)


def show_progress() -> None:
    """From now on, draw a bar on standard error for each loop that turns out to be long."""
    _is_shown.set(True)


def tracked(items: Sequence[Item], description: str) -> Iterator[Item]:
    start = monotonic()
    for done, item in enumerate(items):
        if _is_shown.get() and monotonic() - start > PATIENCE:
            yield from _with_bar(items, done, description)
            return
        yield item


def _with_bar(items: Sequence[Item], done: int, description: str) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import Progress

    _is_shown.set(False)  # loops inside this one get no bar of their own
    try:
        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(description, total=len(items), completed=done)
            for item in items[done:]:
                yield item
                bar.advance(task)
    finally:
        _is_shown.set(True)
