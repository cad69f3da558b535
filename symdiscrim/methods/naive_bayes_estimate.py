"""The chances of decisions on independent variables, by integration over a shifted lattice."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy as sp
from scipy import special

from symdiscrim.core.problem import Distribution, Family

Array = Any
SHIFTS, POINTS = 12, 2**15
STANDARD_ERRORS = 4.5  # Student's t on 11 degrees of freedom exceeds it once in a thousand times
TIED = 1e-12


def _count_quantile(u: Array, named: Distribution, centre: float) -> Array:
    reach = 12 * math.sqrt(centre) + 40
    counts = np.arange(max(0, math.floor(centre - reach)), centre + reach)
    shares = np.cumsum(np.exp(_log_density(named, counts)))
    return counts[np.searchsorted(shares / shares[-1], u)]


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
    "Bernoulli": lambda x, p: _log_binomial(x, 1, p),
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
    parameters = list(map(float, named.parameters))
    if named.family in QUANTILES:
        return QUANTILES[named.family](u, *parameters)
    return _count_quantile(u, named, math.prod(parameters))


def _shares(classes: Sequence[Sequence[Distribution]], weights: Array, xs: list[Array]) -> Array:
    heights = np.array([sum(map(_log_density, each, xs)) for each in classes])
    risks = weights @ np.exp(heights - heights.max(axis=0))
    best = risks <= risks.min(axis=0) + TIED * np.abs(risks).min(axis=0)
    return (best / best.sum(axis=0)).mean(axis=1)


def estimated(
    classes: Sequence[Sequence[Distribution]], weights: Sequence[Sequence[sp.Expr]], true: int
) -> tuple[list[sp.Expr], sp.Expr]:
    """The chance of each option, to the digits that are sure, and the bound on its error.

    The risk of an option is its row of `weights` times the densities.
    """
    own, costs = classes[true], np.array(weights, dtype=float)
    steps = np.sqrt([float(sp.prime(j + 1)) for j in range(len(own))])
    lattice = np.outer(steps, np.arange(POINTS))
    shifts = np.random.default_rng(0).random((SHIFTS, len(own), 1))
    trials = np.array(
        [_shares(classes, costs, list(map(_quantile, own, (lattice + u) % 1))) for u in shifts]
    )
    spread = STANDARD_ERRORS * trials.std(axis=0, ddof=1).max() / math.sqrt(SHIFTS)
    places = math.floor(-math.log10(2 * max(spread, 7 / (SHIFTS * POINTS))))
    rates = [sp.Float(f"{rate:.{places}f}", _digits(rate, places)) for rate in trials.mean(axis=0)]
    return rates, sp.Rational(1, 10**places)


def _digits(rate: float, places: int) -> int:
    return len(str(round(rate * 10**places))) if round(rate * 10**places) else places + 1
