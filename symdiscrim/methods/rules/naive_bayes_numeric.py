"""The chances of decisions on independent variables, in floating point."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy as sp
from scipy import special

from symdiscrim.core.problem import Distribution, Family
from symdiscrim.methods.rates.digits import TRUE_PLACES, places_within, to_places

Array = Any
Classes = Sequence[Sequence[Distribution]]
Weights = Sequence[Sequence[sp.Expr]]  # of the densities, in the risk of each option
Rates = tuple[list[sp.Expr], sp.Expr]  # of each option, and the bound on their error
MOST_SUMMED = 2**22  # outcomes times classes
SHIFTS, BATCH = 12, 2**13
MOST_WORK = 2**25  # values of a density, in one class's estimate
WANTED_ERROR = 4e-4
STANDARD_ERRORS = 4.5  # Student's t on 11 degrees of freedom exceeds it once in a thousand times
UNSEEN = 7  # a rate of this many in n is missed by n points once in a thousand times
TIED = 1e-12


def _counts(named: Distribution) -> Array:
    """All that have any probability to speak of."""
    centre = float(math.prod(named.parameters))
    reach = 8 * math.sqrt(centre) + 16
    last = {"Bernoulli": 1, "Binomial": named.parameters[0]}.get(named.family, math.inf)
    return np.arange(max(0, math.floor(centre - reach)), min(centre + reach, float(last)) + 1)


def _log_binomial(x: Array, n: float, p: float) -> Array:
    ways = special.gammaln(n + 1) - special.gammaln(x + 1) - special.gammaln(n - x + 1)
    return ways + x * math.log(p) + (n - x) * math.log1p(-p)


LOG_DENSITIES: dict[Family, Callable[..., Array]] = {
    "Normal": lambda x, m, v: -((x - m) ** 2 / v + math.log(2 * math.pi * v)) / 2,
    "Uniform": lambda x, a, b: np.where((a <= x) & (x <= b), -math.log(b - a), -np.inf),
    "Exponential": lambda x, rate: np.where(x >= 0, math.log(rate) - rate * x, -np.inf),
    "Laplace": lambda x, m, b: -np.abs(x - m) / b - math.log(2 * b),
    "Cauchy": lambda x, m, b: -np.log(math.pi * (b + (x - m) ** 2 / b)),
    "Poisson": lambda x, rate: x * math.log(rate) - rate - special.gammaln(x + 1),
    "Binomial": _log_binomial,
    "Bernoulli": lambda x, p: np.where(x <= 1, x * math.log(p / (1 - p)) + math.log1p(-p), -np.inf),
}
QUANTILES: dict[Family, Callable[..., Array]] = {
    "Normal": lambda u, m, v: m + math.sqrt(v) * special.ndtri(u),
    "Uniform": lambda u, a, b: a + (b - a) * u,
    "Exponential": lambda u, rate: -np.log1p(-u) / rate,
    "Laplace": lambda u, m, b: m - b * np.sign(u - 0.5) * np.log1p(-2 * np.abs(u - 0.5)),
    "Cauchy": lambda u, m, b: m + b * np.tan(math.pi * (u - 0.5)),
}


def _log_density(named: Distribution, x: Array) -> Array:
    return LOG_DENSITIES[named.family](x, *map(float, named.parameters))


def _quantile(named: Distribution, u: Array) -> Array:
    if named.family in QUANTILES:
        return QUANTILES[named.family](u, *map(float, named.parameters))
    shares = np.cumsum(np.exp(_log_density(named, counts := _counts(named))))
    return counts[np.searchsorted(shares / shares[-1], u)]


def _heights(classes: Classes, xs: Sequence[Array]) -> Array:
    return np.array([np.ravel(sum(map(_log_density, each, xs))) for each in classes])


def _shares(weights: Weights, heights: Array) -> Array:
    """By option and place: 1 for the best, shared where several tie."""
    risks = np.array(weights, dtype=float) @ np.exp(heights - heights.max(axis=0))
    best = risks <= risks.min(axis=0) + TIED * np.abs(risks).min(axis=0)
    return best / best.sum(axis=0)


def summed(classes: Classes, weights: Weights, true: int) -> Rates | None:
    """Over every combination of counts, if the variables are counts and those are few enough."""
    if any(named.family in QUANTILES for named in classes[true]):
        return None
    axes = list(map(_counts, classes[true]))
    if math.prod(map(len, axes)) * len(classes) > MOST_SUMMED:
        return None
    heights = _heights(classes, np.ix_(*axes))
    rates = _shares(weights, heights) @ np.exp(heights[true])
    return _rounded(rates, TRUE_PLACES)


def estimated(classes: Classes, weights: Weights, true: int) -> Rates:
    """Over a Kronecker lattice, whose random shifts show the size of the error."""
    own = classes[true]
    steps = np.sqrt([float(sp.prime(j + 1)) for j in range(len(own))])
    shifts = np.random.default_rng(0).random((SHIFTS, len(own), 1))
    totals, count, error = np.zeros((SHIFTS, len(weights))), 0, math.inf
    while not count or (error > WANTED_ERROR and count * shifts.size * len(classes) < MOST_WORK):
        lattice = np.outer(steps, np.arange(count, count := count + BATCH))
        for total, shift in zip(totals, shifts, strict=True):
            xs = list(map(_quantile, own, (lattice + shift) % 1))
            total += _shares(weights, _heights(classes, xs)).sum(axis=1)
        spread = (totals / count).std(axis=0, ddof=1).max() / math.sqrt(SHIFTS)
        error = max(STANDARD_ERRORS * spread, UNSEEN / (SHIFTS * count))
    return _rounded(totals.mean(axis=0) / count, places_within(error))


def _rounded(rates: Array, places: int) -> Rates:
    return [to_places(rate, places) for rate in rates], sp.Rational(1, 10**places)
