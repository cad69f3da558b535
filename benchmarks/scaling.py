"""The time of each Python function at a usual size and at ten times that size."""

import sys
import tempfile
import time

import numpy as np

import symdiscrim

RANDOM = np.random.default_rng()


def solved(problem, **settings):
    solution = symdiscrim.solve(problem, **settings)
    return solution.latex(), solution.json()


def normals(classes, variables, points=1):
    root = RANDOM.integers(-2, 3, (variables, 3 * variables))
    means = RANDOM.integers(-9, 10, (classes, variables)) + np.arange(classes)[:, None] * 19
    return {
        "covariance": (root @ root.T + np.eye(variables, dtype=int)).tolist(),
        "points": RANDOM.integers(-9, 10, (points, variables)).tolist(),
        "classes": {f"G{k + 1}": {"mean": mean.tolist()} for k, mean in enumerate(means)},
    }


def rows(count):
    labels = np.arange(count) % 3
    table = (RANDOM.normal(size=(count, 4)) + labels[:, None]).round(2)
    return solved(table, class_column=labels.tolist())


def symbols(count):
    names = [f"m_{j + 1}" for j in range(count)]
    problem = normals(2, count) | {"symbols": names, "points": None}
    problem["classes"]["G1"]["mean"] = names
    return solved(problem)


def script(lines):
    text = "\n".join(f"({i} + x1)^2 = x1^2 + {2 * i}x1 + {i * i}" for i in range(lines))
    return symdiscrim.check(normals(2, 2), text=text).json()


def variants(count):
    with tempfile.TemporaryDirectory() as folder:
        symdiscrim.exam(normals(2, 2) | {"ask": ["boundary", "error"]}, count, folder)
        symdiscrim.mark(folder, f"{folder}/solutions")


WORK = {
    "solve, rows": (150, rows),
    "solve, variables": (3, lambda n: solved(normals(2, n))),
    "solve, classes": (3, lambda n: solved(normals(n, 2))),
    "solve, points": (20, lambda n: solved(normals(2, 2, n))),
    "solve, symbols": (2, symbols),
    "simulate, samples": (10**6, lambda n: symdiscrim.simulate(normals(2, 2), n)),
    "check, lines": (20, script),
    "exam and mark, variants": (8, variants),
}


def seconds(work, size):
    start = time.perf_counter()
    work(size)
    return time.perf_counter() - start


if __name__ == "__main__":
    for name, (size, work) in WORK.items():
        if not sys.argv[1:] or sys.argv[1] in name:
            work(size)
            usual, large = seconds(work, size), seconds(work, 10 * size)
            print(f"{name}: {size} in {usual:.2f} s, {10 * size} in {large:.2f} s", flush=True)
