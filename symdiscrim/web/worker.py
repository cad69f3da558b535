"""A process that answers the server's requests, one to a line, until its input ends.

Threads would not do: they share the precision of FLINT and mpmath, and cannot be stopped.
"""

import gc
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

from symdiscrim.web.interface import respond


def main(exam: Path | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server takes Ctrl-C, and ends its workers
    replies, own = os.fdopen(os.dup(1), "w", encoding="ascii"), os.getpid()
    os.dup2(2, 1)  # what a library prints must not pass for a reply

    def send(line: str) -> None:
        if os.getpid() == own:  # `exam` and `mark` fork, and their children keep quiet
            print(line, file=replies, flush=True)

    gc.set_threshold(100_000)
    for module in ("symdiscrim.web.editing", "symdiscrim.web.solving"):
        import_module(module)
    gc.freeze()  # the modules live to the end, so the collector need not walk them
    for line in sys.stdin:
        respond(line, send, exam)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
