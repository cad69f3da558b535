"""Limits on the processor time of a statement and of a script, so that none hangs the checker."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

SECONDS_A_STATEMENT = 6.0
SECONDS_A_SCRIPT = 120.0
SECONDS_BETWEEN_LOOKS = 0.2


class OutOfTime(BaseException):
    """Not an Exception, which SymPy and `cells.guarded` would catch."""


class Watchdog(threading.Thread):
    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._watched = ctypes.c_ulong(threading.get_ident())
        self._deadline: float | None = None
        self._end = time.process_time() + SECONDS_A_SCRIPT
        self._is_done = threading.Event()

    def __enter__(self) -> "Watchdog":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._is_done.set()

    def run(self) -> None:
        while not self._is_done.wait(SECONDS_BETWEEN_LOOKS):
            if (deadline := self._deadline) is not None and time.process_time() > deadline:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    self._watched, ctypes.py_object(OutOfTime)
                )

    @contextmanager
    def limit(self) -> Iterator[None]:
        """Raises OutOfTime in the block if it runs past the limit."""
        if (now := time.process_time()) > self._end:
            raise OutOfTime
        self._deadline = now + SECONDS_A_STATEMENT
        try:
            yield
        finally:
            self._deadline = None
