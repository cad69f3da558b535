"""Independent jobs on every core, and the documents that they pass back to their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from typing import Any, TypeVar

from symdiscrim.core.errors import InputError
from symdiscrim.core.progress import show_progress, tracked
from symdiscrim.core.writing.steps import Document
from symdiscrim.documents import Options, render

Job = TypeVar("Job")
Result = TypeVar("Result")
FEWEST_SHARED = 4
_work: list[Callable[[Any], Any]] = []
Draft = str | bytes | Document


def each(work: Callable[[Job], Result], jobs: Sequence[Job], description: str) -> Iterator[Result]:
    """Workers are forked, so they start with SymPy loaded. Only Linux does that safely."""
    if sys.platform != "linux" or len(jobs) < FEWEST_SHARED:
        yield from map(work, tracked(jobs, description))
        return
    cores, context = len(os.sched_getaffinity(0)), multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(cores, len(jobs)), context, _start, (work,))
    try:
        results = [pool.submit(_run, job) for job in jobs]
        yield from (result.result() for result in tracked(results, description, patience=0))
    except BrokenProcessPool:
        why = "a process that shared the work was stopped, perhaps for want of memory"
        raise InputError("", why, "Nothing was written. Try again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    _work.append(work)
    show_progress(None)  # the parent shows it
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, with no traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent is killed would otherwise wait for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(job: Any) -> Any:
    return _work[-1](job)


def portable(document: Document) -> Document:
    """Without the cells of the sheet, which cannot leave their process."""
    parts = [
        replace(part, steps=tuple(replace(step, finds=()) for step in part.steps))
        for part in document.parts
    ]
    return replace(document, parts=tuple(parts))


def draft(document: Document, format: str, options: Options) -> Draft:
    """A PDF is left for the parent: Typst's threads do not survive a fork, and it would hang."""
    return portable(document) if format == "pdf" else render(document, format, options)


def finished(content: Draft, format: str, options: Options) -> str | bytes:
    return render(content, format, options) if isinstance(content, Document) else content
