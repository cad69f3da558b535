"""`symdiscrim simulate` beside NumPy with scikit-learn: a quadratic rule in ten variables.

Both run as whole processes on the same fresh parameters, and count the errors of each class.

    python benchmarks/simulation.py [SAMPLES]
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import run

VARIABLES = 10
REPEATS = 3
OURS = "from symdiscrim.cli import main; main()"
PEER = """
import sys, tomllib
import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

with open(sys.argv[1], "rb") as file:
    classes = tomllib.load(file)["classes"].values()
each, generator = int(sys.argv[2]) // 2, np.random.default_rng(0)
draws = [generator.multivariate_normal(c["mean"], c["covariance"], each) for c in classes]
training = np.vstack([rows[:50_000] for rows in draws])
rule = QuadraticDiscriminantAnalysis().fit(training, np.repeat([0, 1], len(training) // 2))
print([float(np.mean(rule.predict(rows) != k)) for k, rows in enumerate(draws)])
"""


def fresh_problem() -> str:
    generator, lines = np.random.default_rng(), ['ask = ["discriminant", "class_errors"]']
    for label in "AB":
        root = generator.integers(-3, 4, (VARIABLES, 2 * VARIABLES))
        mean = generator.integers(-3, 4, VARIABLES)
        lines += [f"[classes.{label}]", f"mean = {mean.tolist()}"]
        lines += [f"covariance = {(root @ root.T).tolist()}"]
    return "\n".join(lines)


def main(samples: str = "10000000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "problem.toml")
        path.write_text(fresh_problem())
        commands = [
            (OURS, "simulate", str(path), "-n", samples, "--json"),
            (PEER, str(path), samples),
        ]
        runs = [
            [run(sys.executable, "-c", *command) for command in commands] for _ in range(REPEATS)
        ]
    ours, peer = (min(column) for column in zip(*runs, strict=True))
    checks = json.loads(ours[2])["checks"]
    rates = [check["simulated"] for check in checks if check["method"] == "counted"]
    print(f"symdiscrim    {ours[0]:6.2f} s {ours[1]:6.0f} MB  error rates {rates}")
    print(f"scikit-learn  {peer[0]:6.2f} s {peer[1]:6.0f} MB  error rates {peer[2].strip()}")
    print(f"{peer[0] / ours[0]:.1f} times as fast")


if __name__ == "__main__":
    main(*sys.argv[1:])
