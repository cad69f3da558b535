"""The chance of each decision under any rule, estimated along rays from a class's mean.

In standard units the radius is a χ variable, independent of the direction. On each ray the changes
of decision are found and the mass between them is exact; only the directions are sampled.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import sympy as sp
from scipy.special import gammaincc

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.geometry.quadrics import Quadric
from symdiscrim.methods.moments.priors import cost
from symdiscrim.methods.rates.crossings import Profiles, by_bisection, of_greatest, of_half_spaces
from symdiscrim.methods.rates.directions import spread_directions
from symdiscrim.methods.rates.inversion import Array
from symdiscrim.methods.rates.standard import Units, floats, precise
from symdiscrim.methods.rules.contests import (
    has_polynomial_leads,
    lead,
    standings,
)
from symdiscrim.methods.rules.options import Option
from symdiscrim.methods.rules.pairwise import DUEL, is_pairwise
from symdiscrim.methods.rules.scores import score

REPLICATES = 16
PLANE_RAYS, SPACE_RAYS, LEAST_RAYS = 4096, 16384, 512  # in a replicate
MOST_CLASSES_IN_FULL = 5  # more classes get fewer rays each
STANDARD_ERRORS = 4
REACH = 7  # past the typical radius; the mass beyond is below 1e-10
RISK_GRID = 16


@dataclass(frozen=True)
class Rule:
    """Polynomials in x, and the option that their values give: a class, or last rejection."""

    functions: Sequence[sp.Expr]
    choose: Callable[[Array], Array]
    changes: Callable[[Profiles], Array]


@dataclass(frozen=True)
class Survey:
    """Estimates by replicate, true class and option."""

    shares: Array
    rays: int

    def estimate(self, weights: Mapping[tuple[int, Option], Any]) -> tuple[float, float]:
        """Σ weight × chance, and a bound on its error that allows for what all rays missed."""
        rows = np.array([true for true, _ in weights])
        columns = [option if isinstance(option, int) else -1 for _, option in weights]
        sizes = np.array([float(precise(sp.S(weight))) for weight in weights.values()])
        totals = self.shares[:, rows, columns] @ sizes
        spread = STANDARD_ERRORS * totals.std(ddof=1) / REPLICATES**0.5
        missed = sum(np.abs(sizes[rows == k]).max() for k in set(rows)) / (self.rays * REPLICATES)
        return float(totals.mean()), float(max(spread, missed, 1e-15))


def _least_risk(s: Sheet) -> Rule:
    declined = [] if s.problem.reject_cost is None else [s.problem.reject_cost]
    rows = [[*[s[cost(k, j)] for j in s.classes], *declined] for k in s.classes]
    costs = np.array([[float(precise(entry)) for entry in row] for row in rows])
    regrets = costs - costs.min(axis=1, keepdims=True)

    def losses(scores: Array) -> Array:
        return np.asarray(regrets.T @ np.exp(scores - scores.max(axis=0)))

    return Rule(
        [s[score(k)] - s[score(0)] for k in s.classes],
        lambda scores: losses(scores).argmin(axis=0),
        partial(by_bisection, losses=losses, grid=RISK_GRID),
    )


def _duels(s: Sheet) -> Rule:
    pairs, count = list(DUEL.indices(s)), len(s.classes)

    def choose(leads: Array) -> Array:
        unbeaten = np.ones((count + 1, leads.shape[1]), dtype=bool)
        for (i, j), values in zip(pairs, leads, strict=True):
            unbeaten[i] &= values >= 0
            unbeaten[j] &= values <= 0
        return np.asarray(unbeaten.argmax(axis=0))

    def changes(p: Profiles) -> Array:
        return of_half_spaces(p, pairs, count, int(choose(p.heights[:, None])[0]))

    return Rule([s[lead(pair)] for pair in pairs], choose, changes)


def _rule(s: Sheet) -> Rule:
    if is_pairwise(s):
        return _duels(s)
    if s.problem.reject_cost is not None or not has_polynomial_leads(s):
        return _least_risk(s)
    return Rule(list(standings(s).values()), lambda values: values.argmax(axis=0), of_greatest)


def _in_units(units: Units, functions: Sequence[Quadric]) -> tuple[Array, Array, Array]:
    """The coefficients in z; linear functions need only as many variables as their slopes span."""
    expressed = [units.express(q) for q in functions]
    squares = np.array([floats(square) for square, _, _ in expressed])
    slopes = np.array([floats(slope)[:, 0] for _, slope, _ in expressed])
    if not squares.any():
        axes, sizes, _ = np.linalg.svd(slopes, full_matrices=False)
        rank = max(2, int((sizes > 1e-13 * sizes[0]).sum()))
        squares, slopes = squares[:, :rank, :rank], (axes * sizes)[:, :rank]
    return squares, slopes, np.array([float(height) for _, _, height in expressed])


def _shares(rule: Rule, coefficients: tuple[Array, ...], rays: Array, options: int) -> Array:
    """The rays differ in length, so that the errors of bisection average out."""
    squares, slopes, heights = coefficients
    size, count = rays.shape
    directions = rays / (lengths := np.linalg.norm(rays, axis=0))
    curves = ((squares @ directions) * directions).sum(axis=1)
    radius, left, entered = rule.changes(Profiles(curves, slopes @ directions, heights, lengths))
    moved = gammaincc(size / 2, radius**2 / 2) / count
    gained, lost = (np.bincount(side.astype(int), moved, options) for side in (entered, left))
    return np.asarray(np.eye(options)[rule.choose(heights[:, None])[0]] + gained - lost)


def _even_split(s: Sheet) -> Array:
    """The matrix that shares out the chances of classes that tie everywhere."""
    ties = np.eye(len(s.classes) + 1)
    if has_polynomial_leads(s) and not is_pairwise(s):
        for (i, first), (j, second) in combinations(standings(s).items(), 2):
            ties[i, j] = ties[j, i] = tidy(first - second) == 0
    return np.asarray(ties / ties.sum(axis=0))


def survey_of(s: Sheet) -> Survey:
    rule, count = _rule(s), len(s.classes)
    functions = [Quadric.of(s, function) for function in rule.functions]
    classes = [_in_units(Units.of(s, k), functions) for k in s.classes]
    sizes = [slopes.shape[1] for _, slopes, _ in classes]
    most = SPACE_RAYS if max(sizes) > 2 else PLANE_RAYS
    number = max(LEAST_RAYS, 2 * int(most / 2 * min(1, MOST_CLASSES_IN_FULL / count) ** 2))
    generator, shares = np.random.default_rng(0), []
    for _ in range(REPLICATES):
        reach = REACH + generator.random(number)
        rays = {n: spread_directions(n, number, generator) * (n**0.5 + reach) for n in set(sizes)}
        pairs = zip(classes, sizes, strict=True)
        shares.append([_shares(rule, terms, rays[size], count + 1) for terms, size in pairs])
    return Survey(np.array(shares) @ _even_split(s), number)
