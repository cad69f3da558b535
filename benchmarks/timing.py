"""Timing a whole process."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

SYMDISCRIM = (sys.executable, "-m", "symdiscrim")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(*command: object, folder: Path | str | None = None) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, cwd=folder) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output}")
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Run(time.perf_counter() - start, usage.ru_maxrss / per_megabyte, output)


def best(*command: object, folder: Path | str | None = None, repeats: int = 5) -> Run:
    return min(run(*command, folder=folder) for _ in range(repeats))
