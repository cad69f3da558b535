"""Taking turns at writing into an exam folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from symdiscrim.core.errors import InputError, words

PATIENCE = 60  # seconds


@contextmanager
def turn(exam: Path, at: str) -> Iterator[None]:
    """Wait until no other process has the turn `at` this job.

    SQLite's lock works on every system, and it ends with a process that is killed.
    """
    with ExitStack() as held:
        try:
            lock = held.enter_context(closing(sqlite3.connect(exam / f".{at}-lock", PATIENCE)))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            why = words("cannot be written ({reason})", reason=error)
            raise InputError(str(exam), why, "Check the name and the folder.") from None
        yield
