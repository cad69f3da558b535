"""The time of each Python function at a usual size and at ten times that size."""

import sys
import tempfile
import time
from contextlib import suppress

import numpy as np

import symdiscrim
from symdiscrim.methods.proofs import library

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


def quadratics(classes, variables):
    groups = {
        f"G{k + 1}": {
            "mean": RANDOM.integers(-9, 10, variables).tolist(),
            "covariance": normals(1, variables)["covariance"],
        }
        for k in range(classes)
    }
    return solved({"classes": groups})


def table(rows, variables):
    """Three classes, and the labels of their rows."""
    labels = np.arange(rows) % 3
    centres = RANDOM.normal(size=(3, variables)) / 2
    return (RANDOM.normal(size=(rows, variables)) + centres[labels]).round(2), labels.tolist()


def analysed(rows, variables, **settings):
    numbers, labels = table(rows, variables)
    return solved(numbers, class_column=labels, **settings)


def refused(variables):
    numbers, labels = table(1000, variables // 2)
    with suppress(symdiscrim.InputError):
        solved(np.hstack([numbers, numbers]), class_column=labels)
        sys.exit("a table that repeats its columns was not refused")


def named(laws, **settings):
    groups = {f"G{k + 1}": {"distribution": law} for k, law in enumerate(laws)}
    return solved({"classes": groups, **settings})


def naive_bayes(variables):
    tenths = RANDOM.integers(1, 10, (2, variables))
    return named([[f"Bernoulli({n}/10)" for n in row] for row in tenths], points=[[1] * variables])


def trials(count):
    return named([f"Binomial({count}, {p})" for p in (0.49, 0.5)], rule="minimax")


def symbols(count):
    names = [f"m_{j + 1}" for j in range(count)]
    problem = normals(2, count) | {"symbols": names, "points": None}
    problem["classes"]["G1"]["mean"] = names
    return solved(problem)


def worded(rows, variables):
    """Naive Bayes on columns of words."""
    drawn = RANDOM.choice(["low", "mid", "high"], (2, rows // 2, variables)).tolist()
    groups = {label: {"rows": own} for label, own in zip("AB", drawn, strict=True)}
    return solved(
        {"classes": groups, "points": drawn[0][:1], "model": "naive-bayes", "smoothing": 1}
    )


def roc(scores):
    drawn = [RANDOM.normal(mean, size=(scores // 2, 1)).round(3).tolist() for mean in (0, 1)]
    groups = {label: {"rows": own} for label, own in zip("AB", drawn, strict=True)}
    return solved({"classes": groups, "ask": ["roc", "auc"]})


def given_rule(variables):
    weights = RANDOM.integers(1, 9, variables)
    rule = " + ".join(f"{w}*x{j + 1}" for j, w in enumerate(weights)) + " < 9"
    return solved(normals(2, variables) | {"given_rule": rule, "ask": ["error", "best_error"]})


def unknowns(count):
    """The mean of a class, from its weights."""
    names = [f"m_{j + 1}" for j in range(count)]
    weights = RANDOM.integers(1, 10, count).tolist()
    problem = normals(2, count) | {"unknowns": names, "observed": {"weights": weights}}
    problem["classes"]["G1"]["mean"] = names
    return solved(problem)


def sample(size):
    return named([f"Poisson({RANDOM.integers(low, low + 3)})" for low in (1, 4)], sample_size=size)


def in_general(classes):
    names = [f"mu_{k + 1}" for k in range(classes)]
    groups = {name[3:]: {"mean": name} for name in names}
    spread = {"matrices": ["Sigma"], "covariance": f"{RANDOM.integers(2, 999)} Sigma"}
    return solved({"dimension": "p", "vectors": names, "classes": groups, **spread})


def parts(count):
    priors = (
        {"classes": {"G1": {"prior": n / 1000}}} for n in RANDOM.integers(1, 999, count).tolist()
    )
    each = [{"ask": ["boundary", "error"], "given": prior} for prior in priors]
    return solved(normals(2, 2) | {"parts": each})


def proofs(count):
    for name in RANDOM.choice(library.names(), count).tolist():
        symdiscrim.derive(name).latex()


def script(lines):
    text = "\n".join(f"({i} + x1)^2 = x1^2 + {2 * i}x1 + {i * i}" for i in range(lines))
    return symdiscrim.check(normals(2, 2), text=text).json()


def variants(count):
    with tempfile.TemporaryDirectory() as folder:
        symdiscrim.exam(normals(2, 2) | {"ask": ["boundary", "error"]}, count, folder)
        symdiscrim.mark(folder, f"{folder}/solutions")


# The usual size, the work, and any limit that the reader sets on the size.
WORK = {
    "solve, rows": (150, lambda n: analysed(n, 4)),
    "solve, columns": (10, lambda n: analysed(400, n)),
    "solve, columns to select from": (8, lambda n: analysed(400, n, stepwise={})),
    "refuse, singular columns": (50, refused),
    "solve, variables": (3, lambda n: solved(normals(2, n))),
    "solve, classes": (3, lambda n: solved(normals(n, 2))),
    "solve, quadratic classes": (3, lambda n: quadratics(n, 2)),
    "solve, quadratic variables": (3, lambda n: quadratics(2, n)),
    "solve, density classes": (3, lambda n: named([f"Exp({k + 1})" for k in range(n)])),
    "solve, naive Bayes variables": (10, naive_bayes),
    "solve, naive Bayes rows": (200, lambda n: worded(n, 4)),
    "solve, naive Bayes columns": (4, lambda n: worded(200, n)),
    "solve, ROC scores": (200, roc),
    "solve, given rule variables": (3, given_rule),
    "solve, unknowns": (2, unknowns, 8),
    "solve, sample size": (10, sample),
    "solve, classes in p dimensions": (2, in_general, 6),
    "solve, parts": (4, parts),
    "derive, results": (2, proofs),
    "solve, binomial trials": (500, trials),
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
    for name, (size, work, *limit) in WORK.items():
        if not sys.argv[1:] or sys.argv[1] in name:
            work(size)
            more = min([10 * size, *limit])
            usual, large = seconds(work, size), seconds(work, more)
            print(f"{name}: {size} in {usual:.2f} s, {more} in {large:.2f} s", flush=True)
