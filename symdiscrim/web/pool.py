"""The server's worker processes. One that is late, or no longer wanted, is killed."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncGenerator
from contextlib import suppress
from pathlib import Path

from symdiscrim.core.errors import InputError
from symdiscrim.web.interface import DEADLINE, refusal, too_slow
from symdiscrim.web.request import Request

MOST_WORKERS = 6
LONGEST_REPLY = 2**30  # bytes


class Pool:
    def __init__(self, exam: Path | None) -> None:
        self._arguments = [str(exam.resolve())] if exam else []
        self._idle: list[Process] = []
        self._all: set[Process] = set()
        self._room = asyncio.Semaphore(MOST_WORKERS)

    async def answer(self, request: Request, lang: str) -> AsyncGenerator[bytes, None]:
        """Yield the lines of the reply."""
        async with self._room:
            worker = await self._take()
            try:
                line = await _ask(worker, json.dumps(request.values).encode() + b"\n")
                while line.startswith(b'{"progress"'):
                    yield line
                    line = await _ask(worker, b"")
                self._idle.append(worker)
            except InputError as error:
                line = refusal(error, lang).encode() + b"\n"
            finally:
                if worker not in self._idle:
                    self._kill(worker)
        yield line

    async def add_spare(self) -> None:
        """Start a worker, so that it has imported SymPy by the time it is needed."""
        # With -P, no file in the current folder can stand in for a module.
        command = [sys.executable, "-P", "-m", f"{__package__}.worker", *self._arguments]
        settings = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        worker = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, env=os.environ | settings, limit=LONGEST_REPLY
        )
        self._all.add(worker)
        self._idle.insert(0, worker)

    async def close(self) -> None:
        for worker in list(self._all):
            self._kill(worker)
            await worker.wait()

    async def _take(self) -> Process:
        """The worker that was used last, since its caches are warm. A spare stays behind."""
        self._idle = [worker for worker in self._idle if worker.returncode is None]
        while len(self._idle) < 2:
            await self.add_spare()
        return self._idle.pop()

    def _kill(self, worker: Process) -> None:
        self._all.discard(worker)
        with suppress(ProcessLookupError):
            worker.kill()


async def _ask(worker: Process, sent: bytes) -> bytes:
    """Send these bytes, and return the worker's next line."""
    assert worker.stdin and worker.stdout
    try:
        async with asyncio.timeout(DEADLINE):
            worker.stdin.write(sent)
            return await worker.stdout.readuntil(b"\n")
    except TimeoutError:
        raise too_slow() from None
    except (asyncio.IncompleteReadError, asyncio.LimitOverrunError):
        why = "a process that shared the work was stopped, perhaps for want of memory"
        raise InputError("", why, "Use fewer rows or variables.") from None
