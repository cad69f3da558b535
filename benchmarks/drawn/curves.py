"""ROC curves, samples, trigonometric densities and undivided scatter, with an oracle on SciPy."""

from fractions import Fraction

import numpy as np
import sympy as sp
from scipy import special, stats

LAWS = {
    "Normal": lambda mean, variance: stats.norm(mean, variance**0.5),
    "Uniform": lambda low, high: stats.uniform(low, high - low),
    "Exponential": lambda rate: stats.expon(scale=1 / rate),
    "Gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
    "Rayleigh": lambda scale: stats.rayleigh(scale=scale),
    "Laplace": stats.laplace,
    "Poisson": stats.poisson,
    "Geometric": lambda p: stats.geom(p, loc=-1),
    "Binomial": lambda trials, p: stats.binom(int(trials), p),
    "Bernoulli": stats.bernoulli,
}
CONTINUOUS = ("Normal", "Uniform", "Exponential", "Gamma", "Rayleigh", "Laplace")
WAVES = {  # on [0, π]
    "sin(x)/2": lambda x: np.sin(x) / 2,
    "2 sin(x)^2/pi": lambda x: 2 * np.sin(x) ** 2 / np.pi,
    "2 cos(x)^2/pi": lambda x: 2 * np.cos(x) ** 2 / np.pi,
    "(1 + cos(x))/pi": lambda x: (1 + np.cos(x)) / np.pi,
    "(2 - cos(3x))/(2pi)": lambda x: (2 - np.cos(3 * x)) / (2 * np.pi),
    "(1 + sin(2x))/pi": lambda x: (1 + np.sin(2 * x)) / np.pi,
    "cos(x/2)/2": lambda x: np.cos(x / 2) / 2,
    "x sin(x)/pi": lambda x: x * np.sin(x) / np.pi,
    "3 sin(x)^3/4": lambda x: 3 * np.sin(x) ** 3 / 4,
    "2x/pi^2": lambda x: 2 * x / np.pi**2,
    "1/pi": lambda x: 1 / np.pi + 0 * x,
}
CELLS, SAMPLES, GRID_ERROR = 200_000, 40_000, 2e-4
OF_THE_CURVE = {"ask": ["roc", "auc", "roc_values"], "roc_levels": [0.047, 0.31]}


def _distribution(r, family, shared):
    """`shared` is the parameter that two members of a family may need to have in common."""
    size, chance, place = r.choice([0.5, 1, 2, 3, 4]), r.randint(1, 9) / 10, r.randint(-2, 2)
    parameters = {
        "Normal": r.choice([(place, shared), (shared, size), (place, size)]),
        "Uniform": (place, place + size),
        "Gamma": (shared, size),
        "Laplace": r.choice([(shared, size), (place, size)]),
        "Binomial": (shared + 1, chance),
        **dict.fromkeys(["Geometric", "Bernoulli"], (chance,)),
    }.get(family, (size,))
    return f"{family}({', '.join(map(str, parameters))})"


def _classes(r, families):
    shared = r.randint(1, 3)
    named = [_distribution(r, family, shared) for family in families]
    if len(set(named)) < len(named):
        return _classes(r, families)
    return {label: {"distribution": text} for label, text in zip("PQR", named, strict=False)}


def _with_stakes(r, classes):
    if len(classes) == 2:
        classes["P"]["prior"] = r.choice(["1/2", "1/3", "4/5"])
        classes["Q"]["cost_if_assigned"] = {"P": r.choice([1, 1, 3])}
    return classes


def roc_of_laws(r):
    families = [r.choice(list(LAWS))] * 2 if r.random() < 0.7 else r.sample(CONTINUOUS, 2)
    return {"classes": _classes(r, families), **OF_THE_CURVE}


def roc_of_lists(r):
    """Rows of scores with ties, or tables with zeros."""

    def table():
        counts = np.bincount([r.randrange(4) for _ in range(10)], minlength=4)
        return {name: f"{count}/10" for name, count in zip("wxyz", counts, strict=True)}

    if r.random() < 0.5:
        return {"classes": {label: {"probabilities": table()} for label in "PQ"}, **OF_THE_CURVE}
    rows = [[r.randint(0, 9) / 10 for _ in range(r.randint(2, 9))] for _ in "PQ"]
    return {"classes": {"P": {"rows": rows[0]}, "Q": {"rows": rows[1]}}, **OF_THE_CURVE}


def sample_of_n(r):
    classes = _with_stakes(r, _classes(r, [r.choice(list(LAWS))] * r.choice([2, 2, 3])))
    n, source = r.randint(2, 6), _law(r.choice(list(classes.values())))
    drawn = source.ppf([r.uniform(0.1, 0.9) for _ in range(n)])
    return {"classes": classes, "sample_size": n, "points": np.round(drawn, 2).tolist()}


def waves(r):
    chosen = zip("PQR", r.sample(list(WAVES), r.choice([2, 2, 2, 3])), strict=False)
    classes = {label: {"density": text, "support": [0, "pi"]} for label, text in chosen}
    ask = ["thresholds", "class_errors", *(["auc"] if len(classes) == 2 else [])]
    return {"classes": _with_stakes(r, classes), "ask": ask}


def undivided(r):
    def rows(shift):
        return [[r.randint(0, 9) + shift for _ in range(size)] for _ in range(r.randint(3, 6))]

    size, ask = r.randint(1, 3), ["class_scatters", "weights", "separation"]
    classes = {"P": {"rows": rows(0)}, "Q": {"rows": rows(3)}}
    return {"classes": classes, "conventions": {"divisor": "none"}, "ask": ask}


KINDS = (roc_of_laws, roc_of_lists, sample_of_n, waves, undivided)


def _law(table):
    family, _, rest = table["distribution"].rstrip(")").partition("(")
    return LAWS[family](*map(float, rest.split(",")))


def _log_heights(law, x):
    return law.logpmf(x) if hasattr(law.dist, "pmf") else law.logpdf(x)


def _masses(tables):
    """The chance in each class of each outcome, or of each small cell of the line."""
    if "probabilities" in tables[0]:
        return np.array([[float(Fraction(p)) for p in t["probabilities"].values()] for t in tables])
    if "density" in tables[0]:
        middles = (np.arange(CELLS) + 0.5) * np.pi / CELLS
        return np.array([WAVES[table["density"]](middles) * np.pi / CELLS for table in tables])
    laws = list(map(_law, tables))
    if hasattr(laws[0].dist, "pmf"):
        return np.array([law.pmf(np.arange(400)) for law in laws])
    edges = np.unique([law.ppf(np.linspace(0, 1, CELLS // 4)) for law in laws])
    return np.array([np.diff(law.cdf(edges)) for law in laws])


def _corners(tables):
    if "rows" in tables[0]:
        first, second = (np.array(table["rows"]) for table in tables)
        side = -1 if second.mean() < first.mean() - 1e-12 else 1
        cuts = np.r_[np.inf, np.unique(side * np.r_[first, second])[::-1]]
        return [(side * rows >= cuts[:, None]).mean(axis=1) for rows in (first, second)]
    masses = _masses(tables)
    return np.pad(masses[:, np.argsort(np.arctan2(*masses))].cumsum(axis=1), [(0, 0), (1, 0)])


def _curve_faults(problem, answers):
    level, height = _corners(list(problem["classes"].values()))
    pairs = [("auc", answers["auc"], np.diff(level) @ (height[1:] + height[:-1]) / 2)]
    if "roc" in problem["ask"]:
        curve = answers["roc"]
        if not isinstance(curve, list):
            curve = [(a, curve.subs(dict.fromkeys(curve.free_symbols, a))) for a in (0.113, 0.71)]
        elif "rows" in problem["classes"]["P"]:
            curve = []  # its corners may lie above one another
        points = [*curve, *zip(problem["roc_levels"], answers["roc_values"], strict=True)]
        pairs += [(f"roc({a})", b, np.interp(float(a), level, height)) for a, b in points]
    return _differences(pairs, GRID_ERROR)


def _log_priors_and_costs(tables):
    first = float(Fraction(tables[0].get("prior", 1 / len(tables))))
    priors = [first, 1 - first] if len(tables) == 2 else [first] * 3
    costs = [table.get("cost_if_assigned", {}).get("P", 1) for table in tables]
    return np.log(priors), np.log(costs)


def _errors(merits, k, weights=None):
    """The share that class k loses, where a tie is split evenly."""
    best = merits >= merits.max(axis=0) - 1e-9
    return 1 - np.average(best[k] / best.sum(axis=0), weights=weights)


def _sample_faults(problem, answers):
    """Whole samples are decided by the product of their densities, with no statistic."""
    tables = list(problem["classes"].values())
    laws, (priors, costs) = list(map(_law, tables)), _log_priors_and_costs(tables)

    def logs(samples):
        return np.array([_log_heights(law, samples).sum(axis=-1) for law in laws])

    posteriors = special.softmax(logs(np.array(problem["points"])) + priors)
    pairs = zip(problem["classes"], answers["posteriors"][0].values(), posteriors, strict=True)
    found = _differences(pairs, 1e-9)
    for k, (label, error) in enumerate(dict(answers).get("class_errors", {}).items()):
        drawn = laws[k].rvs((SAMPLES, problem["sample_size"]), random_state=k)
        counted = _errors(logs(drawn) + (priors + costs)[:, None], k)
        found += _differences([(f"error of {label}", error, counted)], 2.5 / SAMPLES**0.5)
    return found


def _wave_faults(problem, answers):
    tables = list(problem["classes"].values())
    masses = _masses(tables)
    merits = np.log(masses) + sum(_log_priors_and_costs(tables))[:, None]
    clear = np.flatnonzero(np.abs(merits[0] - merits[1]) > 1e-6)  # densities may only touch
    cuts = (clear[:-1][np.diff(merits.argmax(axis=0)[clear]) != 0] + 1) * np.pi / CELLS
    if len(cuts) != len(answers["thresholds"]):
        return [f"thresholds: {answers['thresholds']}, but the oracle has {cuts}"]
    pairs = [("threshold", *both) for both in zip(answers["thresholds"], cuts, strict=True)]
    errors = enumerate(answers["class_errors"].values())
    pairs += [("error", error, _errors(merits, k, masses[k])) for k, error in errors]
    return _differences(pairs, GRID_ERROR)


def _scatter_faults(problem, answers):
    rows = [np.array(table["rows"], float) for table in problem["classes"].values()]
    scatters = [np.atleast_2d(np.cov(each.T)) * (len(each) - 1) for each in rows]
    gap = rows[0].mean(axis=0) - rows[1].mean(axis=0)
    weights = np.linalg.solve(sum(scatters), gap)
    pairs = list(zip("PQ", answers["class_scatters"].values(), scatters, strict=True))
    pairs += [("w", answers["weights"], weights), ("J", answers["separation"], weights @ gap)]
    return _differences(pairs, 1e-9)


def _differences(pairs, tolerance):
    return [
        f"{name}: {ours}, but the oracle has {own}"
        for name, ours, own in pairs
        if not np.allclose(np.array(sp.N(ours), float).ravel(), np.ravel(own), 0, tolerance)
    ]


def faults(problem, solution):
    ask, answers = problem.get("ask", ()), solution.answers
    if "sample_size" in problem:
        return _sample_faults(problem, answers)
    if "conventions" in problem:
        return _scatter_faults(problem, answers)
    found = _wave_faults(problem, answers) if "thresholds" in ask else []
    return found + (_curve_faults(problem, answers) if "auc" in ask else [])
