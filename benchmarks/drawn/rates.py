"""Error rates by direct integration, and the test that every digit given for them is true."""

from decimal import Decimal
from itertools import combinations, product

import numpy as np
from scipy import stats

from symdiscrim.core.algebra.estimates import digits_of

from .oracle import Fit, NamedFit, Undecided, numbers

RAYS = 32_000  # a small, distant region meets few of them
LEVELS = stats.norm.cdf(np.linspace(-8, 8, 161))  # quantiles at which decisions are compared
NODES, WEIGHTS = np.polynomial.legendre.leggauss(12)
RAY_ERROR, LINE_ERROR, PLANE_ERROR = 3e-4, 1e-7, 1e-2  # relative
UNSEEN = 1e-13  # a chance that the oracle may miss
VISIBLE = 1e-6  # a total that must not be given as zero


def chances_by_rays(fit, k):
    """In two variables. Along a ray from the mean each log density is a quadratic in the radius."""
    stakes = fit.priors * fit.costs.max(axis=1)
    laws = list(map(stats.multivariate_normal, fit.means, fit.spreads))
    angles = (np.arange(RAYS) + 0.5) * 2 * np.pi / RAYS
    rays = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.cholesky(laws[k].cov).T
    back, here, on = (
        np.log(stakes)[:, None] + [law.logpdf(laws[k].mean + t * rays) for law in laws]
        for t in (-1, 0, 1)
    )
    terms = np.array([(on + back) / 2 - here, (on - back) / 2, here])
    radii = [np.zeros(RAYS), np.full(RAYS, 40.0)]
    for i, j in combinations(range(len(laws)), 2):
        a, b, c = terms[:, i] - terms[:, j]
        q = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
        radii += [q / a, c / q]
    radii = np.sort(np.clip(np.nan_to_num(radii), 0, 40), axis=0)
    middles = (radii[1:] + radii[:-1]) / 2
    heights = (terms[0, :, None] * middles + terms[1, :, None]) * middles + terms[2, :, None]
    masses = -np.diff(np.exp(-(radii**2) / 2), axis=0) / RAYS
    return np.bincount(heights.argmax(axis=0).ravel(), masses.ravel(), len(laws))


def _is_count(law):
    return hasattr(law.dist, "pmf")


def _places(laws, levels):
    ends = np.ravel([law.support() for law in laws])
    places = np.r_[np.ravel([law.ppf(levels) for law in laws]), ends - 1e-12, ends + 1e-12]
    return np.unique(places[np.isfinite(places)])


def _factors(laws):
    """By node and class: the probability of each count, or of a node of Gauss's rule."""
    if _is_count(laws[0]):
        factors = np.transpose([law.pmf(np.arange(200)) for law in laws])
        return factors[factors.max(axis=1) > 1e-18]
    edges = _places(laws, LEVELS[::3])
    widths = np.diff(edges)[:, None] / 2
    x = (edges[:-1, None] + widths * (1 + NODES)).ravel()
    return np.transpose([law.pdf(x) * (widths * WEIGHTS).ravel() for law in laws])


def chances_by_slices(fit, costs):
    """By class and option, where the first variable is continuous."""
    first, *others = zip(*fit.laws, strict=True)
    ones = np.ones(len(first))
    factors = np.array([np.prod([ones, *f], axis=0) for f in product(*map(_factors, others))])

    def risks(nodes, x):
        logs = np.log(fit.priors * factors[nodes]) + np.stack([f.logpdf(x) for f in first], axis=-1)
        return np.exp(logs - logs.max(axis=-1, keepdims=True)) @ costs

    grid, every = _places(first, LEVELS), np.arange(len(factors))
    grid = np.union1d(grid, np.linspace(-20, 20, 801) + 1e-3)
    ranked = np.sort(middle := risks(every[:, None], (grid[1:] + grid[:-1]) / 2), axis=-1)
    if np.sum(ranked[..., 1] <= ranked[..., 0] * (1 + 1e-12)) > 10:
        raise Undecided
    # A cell is cut where the decision of its lower end gives way to that of its upper end.
    ends = risks(every[:, None], grid).argmin(axis=-1)
    cuts = np.tile(grid[1:], (len(every), 1))
    nodes, cells = np.nonzero(ends[:, :-1] != ends[:, 1:])
    low, high = grid[cells], grid[cells + 1]
    for _ in range(50):
        taken = risks(nodes, half := (low + high) / 2).argmin(axis=-1)
        is_same = taken == ends[nodes, cells]
        low, high = np.where(is_same, half, low), np.where(is_same, high, half)
    cuts[nodes, cells] = low
    is_third = (middle.argmin(axis=-1) != ends[:, :-1]) & (middle.argmin(axis=-1) != ends[:, 1:])
    is_third[nodes, cells] |= risks(nodes, high).argmin(axis=-1) != ends[nodes, cells + 1]
    if is_third.any() and all(_is_count(laws[0]) for laws in others):
        raise Undecided

    def chances(k, law):
        def mass(a, b):
            return np.where(a > law.median(), law.sf(a) - law.sf(b), law.cdf(b) - law.cdf(a))

        parts = (ends[:, :-1], mass(grid[:-1], cuts)), (ends[:, 1:], mass(cuts, grid[1:]))
        return sum(
            np.bincount(won.ravel(), (factors[:, [k]] * masses).ravel(), costs.shape[1])
            for won, masses in parts
        )

    return np.array([chances(k, law) for k, law in enumerate(first)])


def _integrated(problem):
    """The fit, its costs, the chances by class and option, and their relative error."""
    first = problem.get("classes", {}).get("A", {})
    if problem.get("rule", "bayes") != "bayes" or {"symbols", "model", "like"} & problem.keys():
        raise Undecided
    if "distribution" in first:
        fit = NamedFit(problem)
        kinds = [_is_count(law) for law in fit.laws[0]]
        if kinds[0] or len(kinds) > 3 or (len(kinds) == 3 and not all(kinds[1:])):
            raise Undecided
        # Where two classes share the first law, their border is a step for Gauss's rule.
        leading = [(laws[0].dist.name, laws[0].args, laws[0].kwds) for laws in fit.laws]
        if not all(kinds[1:]) and any(a == b for a, b in combinations(leading, 2)):
            raise Undecided
        fees = [[problem["reject_cost"]]] * len(fit.costs) if "reject_cost" in problem else None
        costs = np.hstack([fit.costs, numbers(fees)]) if fees else fit.costs
        error = LINE_ERROR if all(kinds[1:]) else PLANE_ERROR
        return fit, costs, chances_by_slices(fit, costs), error
    if len(first.get("mean", ())) != 2 or "reject_cost" in problem or "stepwise" in problem:
        raise Undecided
    fit = Fit(problem)
    even = fit.costs.max(axis=1, keepdims=True) * (1 - np.eye(len(fit.costs)))
    if not (np.array_equal(fit.costs, even) and fit.costs.any(axis=1).all()):
        raise Undecided
    return fit, even, np.array([chances_by_rays(fit, k) for k in range(len(even))]), RAY_ERROR


def last_place(value):
    """A Float carries only its true digits, and an exact value has no last place."""
    if not value.is_Float:
        return 0
    digits = digits_of(value)
    return 10.0 ** ((Decimal(str(value)).adjusted() if value else 0) + 1 - digits)


def number(value):
    return float(str(value) if value.is_Float else value.evalf(20, maxn=1000))


def rate_faults(problem, answers):
    try:
        fit, costs, chances, error = _integrated(problem)
    except Undecided:
        return
    errors = (chances * (1 - np.eye(*chances.shape)))[:, : len(chances)].sum(axis=1)
    totals = {"error": fit.priors @ errors, "expected_cost": fit.priors @ (chances * costs).sum(1)}
    found = [(name, answers[name], own) for name, own in totals.items() if name in answers.asked]
    if "class_errors" in answers.asked:
        found += zip(fit.labels, answers["class_errors"].values(), errors, strict=True)
    for name, derived, own in found:
        slack = last_place(derived) + error * own + UNSEEN * costs.max()
        if abs(number(derived) - own) > slack or (own > VISIBLE and not number(derived)):
            yield f"error or cost {name}: {number(derived)}, but integration gives {own}"
