"""Every comparison with a peer, one after another, on fresh numbers."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = (
    "derivations",
    "simulation",
    "quadratic_error",
    "tables",
    "marking",
    "exams",
    "scaling",
)

for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
