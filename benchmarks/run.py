"""Every comparison with a peer, one after another, on fresh numbers."""

import compileall
import subprocess
import sys
from pathlib import Path

import symdiscrim

BENCHMARKS = (
    "derivations",
    "simulation",
    "quadratic_error",
    "tables",
    "marking",
    "exams",
    "browser",
    "scaling",
)

# pip compiles the peers as it installs them, but not a package that is installed for editing.
compileall.compile_dir(Path(symdiscrim.__file__).parent, quiet=1)

for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
