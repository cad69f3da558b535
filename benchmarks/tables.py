"""Whole-process time and memory on tables, beside pandas and scikit-learn.

Run `python benchmarks/tables.py` with the `test` extra installed, on Linux or macOS.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 5
MAKE = """
import numpy as np, pandas as pd
from sklearn import datasets

for name in ("iris", "wine", "breast_cancer"):
    getattr(datasets, f"load_{name}")(as_frame=True).frame.to_csv(f"{name}.csv", index=False)
random = np.random.default_rng(0)
target = random.integers(3, size=100_000)
values = random.normal(size=(100_000, 20)) + random.normal(size=(3, 20))[target] / 3
frame = pd.DataFrame(values).add_prefix("v").assign(target=target)
frame.round(3).to_csv("large_3_places.csv", index=False)
frame.to_csv("large_17_digits.csv", index=False)
"""
FIT = """
import sys, pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

X = pd.read_csv(sys.argv[1])
y = X.pop("target")
print(LinearDiscriminantAnalysis().fit(X, y).coef_)
"""
LEAVE_ONE_OUT = f"""{FIT}
from sklearn.model_selection import LeaveOneOut, cross_val_predict

found = cross_val_predict(LinearDiscriminantAnalysis(), X.values, y.values, cv=LeaveOneOut())
print((found != y).mean())
"""
# The table, our options, and the peer's script.
CASES = [
    ("iris", "", LEAVE_ONE_OUT),
    ("wine", "", LEAVE_ONE_OUT),
    ("breast_cancer", "", LEAVE_ONE_OUT),
    ("large_3_places", "--ask scores --no-simulate", FIT),
    ("large_17_digits", "--ask scores --no-simulate", FIT),
    ("large_3_places", "", FIT),
    ("large_17_digits", "", FIT),
]


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds from start to exit, and peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * unit / 1e6


def compare(table: Path, options: str, script: str) -> str:
    """The best of several runs, taken in turn so that both meet the same load."""
    program = str(Path(sys.executable).with_name("symdiscrim"))
    ours = [program, "solve", str(table), "--class", "target", *options.split()]
    peer = [sys.executable, "-c", script, str(table)]
    runs = [(measure(ours), measure(peer)) for _ in range(RUNS)]
    (our_time, our_memory), (peer_time, peer_memory) = map(min, zip(*runs, strict=True))
    return (
        f"| {table.stem} | {options or 'full analysis'} | {our_time:.2f} | {peer_time:.2f} "
        f"| {our_time / peer_time:.2f} | {our_memory:.0f} | {peer_memory:.0f} |"
    )


def main() -> None:
    print("| Table | Work | Ours, s | scikit-learn, s | Ratio | Ours, MB | scikit-learn, MB |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", MAKE], cwd=folder, check=True)
        for name, options, script in CASES:
            print(compare(Path(folder, f"{name}.csv"), options, script), flush=True)


if __name__ == "__main__":
    main()
