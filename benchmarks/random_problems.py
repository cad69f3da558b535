"""Solve seeded random problems of every kind, and compare with independent numerical answers.

    python benchmarks/random_problems.py [COUNT] [--first N] [--kind NAME] [--processes N]

Problem N is always the same, so `--first N 1` repeats one and prints it. Its answers meet two
witnesses: the NumPy check, and an oracle on SciPy that reads the numbers as they were generated.
A refusal is a clear message in place of a solution. The exit status is 1 after any other fault.
"""

import argparse
import json
import os
import signal
import sys
import time
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import combinations
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from scipy import stats

import symdiscrim
from symdiscrim.core.errors import InputError

SAMPLES = 20_000
MOST_SECONDS = 30
DOCUMENT_EVERY = 4  # of each kind, one problem in so many is also written out
RAYS, RAY_ERROR = 2000, 2e-4
VERDICTS = ("agreed", "disagreed", "refused", "unchecked", "crashed")


# Parts of problems


def vector(r, p):
    return [r.randint(-5, 5) for _ in range(p)]


def covariance(r, p):
    root = np.array([[r.randint(-2, 2) for _ in range(p)] for _ in range(p)])
    return (root @ root.T + np.diag([r.randint(1, 3) for _ in range(p)])).tolist()


def classes_of(r, descriptions):
    """Labelled, and half the time with priors."""
    weights = [r.randint(1, 5) for _ in descriptions]
    if r.random() < 0.5:
        for description, weight in zip(descriptions, weights, strict=True):
            description["prior"] = f"{weight}/{sum(weights)}"
    return dict(zip("ABCDE", descriptions, strict=False))


def normal(r, count, p, own=False):
    means = []
    while len(means) < count:
        if (mean := vector(r, p)) not in means:
            means.append(mean)
    spreads = [{"covariance": covariance(r, p)} if own else {} for _ in means]
    classes = classes_of(r, [{"mean": m} | s for m, s in zip(means, spreads, strict=True)])
    common = {} if own else {"covariance": covariance(r, p)}
    return {"classes": classes, "points": [vector(r, p) for _ in range(2)], **common}


def observed(r, count, p, extra=5):
    def rows(centre):
        n = p + r.randint(3, 3 + extra)
        return [[c + round(r.gauss(0, 3)) for c in centre] for _ in range(n)]

    classes = {label: {"rows": rows(vector(r, p))} for label in "ABCDE"[:count]}
    conventions = {"divisor": r.choice(["n-1", "n-1", "n"])}
    priors = r.choice(["equal", "proportional"])
    return {
        "classes": classes,
        "points": [vector(r, p)],
        "conventions": conventions,
        "priors": priors,
    }


def with_costs(r, problem):
    for label, description in problem["classes"].items():
        others = [other for other in problem["classes"] if other != label]
        description["cost_if_assigned"] = {other: r.randint(1, 9) for other in others}
    return problem


def continuous(r):
    a, b = r.randint(-2, 2), r.randint(1, 4)
    named = [f"Uniform({a}, {a + b})", f"Exponential({b})"]
    return r.choice([*named, f"Normal({a}, {b})", f"Laplace({a}, {b})", f"Cauchy({a}, {b})"])


def discrete(r):
    chance = f"{r.randint(1, 9)}/10"
    named = [f"Poisson({r.randint(1, 8)})", f"Binomial({r.randint(2, 8)}, {chance})"]
    return r.choice([*named, f"Bernoulli({chance})"])


def distinct(r, draw, count):
    found = []
    while len(found) < count:
        if (item := draw(r)) not in found:
            found.append(item)
    return found


def polynomial(r):
    n, width = r.randint(0, 3), r.choice([1, 1, 2])
    base = r.choice(["x", f"({width} - x)"]) if n else "x"
    density = f"({n + 1}/{width ** (n + 1)})*{base}^{n}" if n else f"1/{width}"
    return {"density": density, "support": [0, width]}


# Kinds of problem


def two_groups(r):
    return normal(r, 2, r.randint(1, 4)) | {"rule": r.choice(["bayes", "bayes", "distance"])}


def summaries(r):
    problem = normal(r, r.randint(2, 3), r.randint(1, 3), own=True)
    for description in problem["classes"].values():
        description["n"] = r.randint(5, 40)
    return problem


def rows(r):
    return observed(r, 2, r.randint(1, 3)) | {"rule": r.choice(["bayes", "distance"])}


def fisher(r):
    problem = observed(r, r.choice([2, 2, 3]), r.choice([2, 2, 3])) | {"rule": "fisher"}
    if len(problem["classes"]) == 2:
        problem["conventions"]["cutoff"] = r.choice(["midpoint", "weighted"])
    return problem


def scatter(r):
    gap, within = np.array(vector(r, 2)) * 2 + 1, np.array(covariance(r, 2))
    between = np.outer(gap, gap)
    return {"between": between.tolist(), "total": (between + within).tolist()}


def separation(r):
    return {"separation": f"{r.randint(1, 200)}/10", "classes": classes_of(r, [{}, {}])}


def symbolic(r):
    problem = normal(r, 2, 2)
    del problem["points"]
    first, second = problem["classes"].values()
    if r.random() < 0.5:
        first["prior"], second["prior"] = "p", "1 - p"
        return problem | {"symbols": ["p"], "assume": ["0 < p < 1"]}
    scaled = [[f"{entry}*sigma^2" for entry in row] for row in problem["covariance"]]
    return problem | {"covariance": scaled, "symbols": ["sigma"], "assume": ["sigma > 0"]}


def awkward_units(r):
    problem = observed(r, 2, 2) | {"model": r.choice(["linear", "quadratic"])}
    units = [(Fraction(10) ** r.randint(-8, 6), r.choice([0, 10**9])) for _ in range(2)]
    for table in [problem["points"], *[c["rows"] for c in problem["classes"].values()]]:
        table[:] = [[str(x * u + o) for x, (u, o) in zip(row, units, strict=True)] for row in table]
    return problem


def many_classes(r):
    return normal(r, r.randint(3, 4), r.randint(1, 3)) | {"rule": r.choice(["bayes", "distance"])}


def quadratic(r):
    problem = normal(r, r.choice([2, 2, 2, 3]), r.choice([1, 1, 2, 2, 3]), own=True)
    return problem | {"rule": r.choice(["bayes", "bayes", "distance"])}


def costs(r):
    return with_costs(r, normal(r, r.randint(2, 3), r.randint(1, 2), own=r.random() < 0.3))


def reject(r):
    problem = normal(r, r.choice([2, 2, 3]), r.randint(1, 2), own=r.random() < 0.3)
    return problem | {"reject_cost": f"{r.randint(1, 9)}/20"}


def pairwise(r):
    return observed(r, 3, 2) | {"rule": "pairwise"}


def likelihoods(r):
    each = [{"likelihood": f"{r.randint(1, 30)}/20"} for _ in range(r.randint(2, 4))]
    problem = {"classes": classes_of(r, each)}
    return with_costs(r, problem) if r.random() < 0.5 else problem


def named(r):
    each = distinct(r, r.choice([continuous, continuous, discrete]), r.choice([2, 2, 2, 3]))
    return {"classes": classes_of(r, [{"distribution": text} for text in each])}


def products(r):
    families = r.choices(["Bernoulli({}/10)", "Poisson({})", "Exponential({})"], k=r.randint(2, 3))
    each = distinct(r, lambda r: [family.format(r.randint(1, 9)) for family in families], 2)
    points = [[r.randint(0, 1) for _ in families]]
    return {"classes": classes_of(r, [{"distribution": d} for d in each]), "points": points}


def typed(r):
    return {
        "classes": classes_of(r, distinct(r, polynomial, 2)),
        "points": [f"{r.randint(1, 9)}/10"],
    }


def levels(r):
    rates = [{"distribution": f"Exponential({rate})"} for rate in r.sample(range(1, 9), 2)]
    problem = r.choice(
        [
            normal(r, 2, r.randint(1, 2)),
            normal(r, 2, 1, own=True),
            {"classes": classes_of(r, rates)},
            {"classes": classes_of(r, distinct(r, polynomial, 2))},
        ]
    )
    if r.random() < 0.5:
        return problem | {"rule": "minimax"}
    return problem | {"rule": "neyman-pearson", "max_error": f"{r.randint(1, 20)}/100"}


def tables(r):
    problem = observed(r, r.randint(2, 4), r.randint(2, 4), extra=10)
    asks = [
        ["eigenvalues", "proportions", "criterion", "canonical_correlations"],
        ["canonical_coefficients", "standardized_coefficients", "structure", "centroids"],
        ["wilks", "rao_f", "bartlett", "box_m", "box_chi2", "f_to_remove"],
        ["confusion", "apparent_error", "loo_confusion", "loo_error"],
    ]
    ask = r.choice(asks)
    model = r.choice(["linear", "quadratic"]) if "loo_error" in ask else "linear"
    return problem | {"ask": [*ask, "decisions"], "model": model}


def stepwise(r):
    direction = r.choice(["both", "forward", "backward"])
    return observed(r, r.randint(2, 3), 4, extra=10) | {"stepwise": {"direction": direction}}


def presets(r):
    problem = observed(r, r.randint(2, 3), r.randint(2, 3))
    del problem["conventions"], problem["priors"]
    return problem | {"like": r.choice(["mass", "sklearn", "spss", "sas"])}


KINDS = [
    *(two_groups, summaries, rows, fisher, scatter, separation, symbolic, awkward_units),
    *(
        many_classes,
        quadratic,
        costs,
        reject,
        pairwise,
        likelihoods,
        named,
        products,
        typed,
        levels,
    ),
    *(tables, stepwise, presets),
]


# The oracle, for the Bayes rule on normal classes


def normal_classes(problem):
    """Each class's prior and distribution, or None for any other kind of problem."""
    classes = list(problem.get("classes", {}).values())
    keys = {key for description in classes for key in description}
    others = {"like", "stepwise", "symbols", "reject_cost"} & problem.keys()
    if problem.get("rule", "bayes") != "bayes" or others or not keys & {"mean", "rows"}:
        return None
    if keys & {"n", "cost_if_assigned"} or isinstance(problem["points"][0][0], str):
        return None
    shares = np.array([float(Fraction(c.get("prior", 1))) for c in classes])
    if "mean" in keys:
        spreads = [c.get("covariance", problem.get("covariance")) for c in classes]
        means = [c["mean"] for c in classes]
    else:
        sizes = np.array([len(c["rows"]) for c in classes])
        lost = int(problem["conventions"]["divisor"] == "n-1")
        means = [np.mean(c["rows"], axis=0) for c in classes]
        spreads = [np.cov(np.transpose(c["rows"]), ddof=lost) for c in classes]
        if problem.get("model") != "quadratic":
            spreads = [np.average(spreads, axis=0, weights=sizes - lost)] * len(classes)
        shares = sizes if problem["priors"] == "proportional" else shares
    return shares / shares.sum(), list(map(stats.multivariate_normal, means, spreads))


def error_by_rays(priors, laws, k):
    """In two variables. Along a ray from the mean each log density is a quadratic in the radius."""
    angles = (np.arange(RAYS) + 0.5) * 2 * np.pi / RAYS
    rays = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.cholesky(laws[k].cov).T
    back, here, on = (
        np.log(priors)[:, None] + [law.logpdf(laws[k].mean + t * rays) for law in laws]
        for t in (-1, 0, 1)
    )
    terms = np.array([(on + back) / 2 - here, (on - back) / 2, here])
    radii = [np.zeros(RAYS), np.full(RAYS, 40.0)]
    for i, j in combinations(range(len(laws)), 2):
        a, b, c = terms[:, i] - terms[:, j]
        with np.errstate(all="ignore"):
            q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
            radii += [q / a, c / q]
    radii = np.sort(np.clip(np.nan_to_num(radii), 0, 40), axis=0)
    middles = (radii[1:] + radii[:-1]) / 2
    heights = (terms[0, :, None] * middles + terms[1, :, None]) * middles + terms[2, :, None]
    return np.sum(-np.diff(np.exp(-(radii**2) / 2), axis=0) * (heights.argmax(axis=0) != k)) / RAYS


def oracle_faults(problem, answers):
    if (found := normal_classes(problem)) is None:
        return
    priors, laws = found
    for point, derived in zip(problem["points"], answers["posteriors"], strict=True):
        joint = np.log(priors) + [law.logpdf(point) for law in laws]
        expected = np.exp(joint - np.logaddexp.reduce(joint))
        if not np.allclose([float(value) for value in derived.values()], expected, rtol=1e-7):
            yield f"posteriors at {point}: SciPy gives {expected}"
    if laws[0].dim == 2 and "class_errors" in answers.asked:
        for k, derived in enumerate(answers["class_errors"].values()):
            if abs(float(derived) - (expected := error_by_rays(priors, laws, k))) > RAY_ERROR:
                yield f"class_errors: {float(derived)}, but integration gives {expected}"


# Running


def judge(problem, number):
    try:
        solution = symdiscrim.solve(problem, simulate=False)
        if number // len(KINDS) % DOCUMENT_EVERY == 0:
            solution.latex()
    except InputError as refusal:
        return "refused", str(refusal)
    report = solution.simulate(SAMPLES, number)
    faults = [json.dumps(check.json()) for check in report.failures]
    faults += oracle_faults(problem, solution.answers)
    if faults:
        return "disagreed", "\n    ".join(faults[:3])
    if report.unchecked or not report.agrees:
        return "unchecked", ", ".join(report.unchecked)
    return "agreed", ""


def give_up(*_):
    raise TimeoutError(f"no answer in {MOST_SECONDS} s")


def run(number):
    kind = KINDS[number % len(KINDS)]
    problem, start = kind(Random(number)), time.process_time()
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(MOST_SECONDS)
    try:
        verdict, detail = judge(problem, number)
    except Exception as crash:
        frame = traceback.extract_tb(crash.__traceback__)
        ours = [f for f in frame if "symdiscrim" in f.filename][-1:] or frame[-1:]
        verdict, detail = "crashed", f"{crash!r} at {ours[0].filename}:{ours[0].lineno}"
    signal.alarm(0)
    return kind.__name__, verdict, detail, problem, time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("count", type=int, nargs="?", default=420)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--kind", action="append", choices=[kind.__name__ for kind in KINDS])
    parser.add_argument("--processes", type=int, default=2)
    options = parser.parse_args()
    every = range(options.first, options.first + options.count * len(KINDS))
    wanted = [
        n for n in every if not options.kind or KINDS[n % len(KINDS)].__name__ in options.kind
    ]
    numbers, counts, seconds = wanted[: options.count], defaultdict(Counter), Counter()
    with ProcessPoolExecutor(options.processes) as pool:
        for number, result in zip(numbers, pool.map(run, numbers, chunksize=8), strict=True):
            kind, verdict, detail, problem, spent = result
            for key in (kind, "all"):
                counts[key][verdict] += 1
                seconds[key] += spent
            if verdict != "agreed":
                print(f"{number} {kind} {verdict}: {detail}", flush=True)
            if options.count == 1:
                print(json.dumps(problem))
    print(f"{'':14}", *(f"{heading:>10}" for heading in (*VERDICTS, "ms each")))
    for kind in sorted(counts, key="all".__eq__):
        each = 1000 * seconds[kind] / counts[kind].total()
        print(f"{kind:14}", *(f"{counts[kind][v]:10}" for v in VERDICTS), f"{each:10.0f}")
    sys.exit(bool(counts["all"]["disagreed"] or counts["all"]["crashed"]))


if __name__ == "__main__":
    main()
