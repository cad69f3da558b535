"""The outcomes that bounds prove. `decisions.decision` defines them, and takes the close calls."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from symdiscrim.core.algebra.rows import Rows
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.canonical.axes import canonical_coefficients
from symdiscrim.methods.canonical.centroids import axes_kept
from symdiscrim.methods.kinds import has_fair_costs, has_two_classes, is_quadratic
from symdiscrim.methods.moments.inverses import determinant
from symdiscrim.methods.moments.priors import shift, size
from symdiscrim.methods.moments.scatter import (
    class_covariance,
    class_divisor,
    covariance,
    has_known_covariance,
    pooled_divisor,
)
from symdiscrim.methods.rules.discriminant import is_cut_weighted, is_shifted
from symdiscrim.methods.rules.pairwise import is_pairwise, pair_spread
from symdiscrim.methods.validation.screen.bounds import Array, Bounds
from symdiscrim.methods.validation.screen.distances import Distances, Removal, floats
from symdiscrim.methods.validation.screen.proved import (
    bounded_log_priors,
    bounded_prices,
    float_means,
    float_whitener,
)

Outcomes = NDArray[np.int_]  # the index of a class; one more than the last for a rejection
UNSURE = -1


def sure_outcomes(s: Sheet, rows: Rows, left_out_of: int | None = None) -> list[int]:
    """For each row, the outcome of a normal model, or UNSURE."""
    with np.errstate(all="ignore"):
        screen = _Screen(s, rows.floats(), left_out_of)
        found = screen.duels() if is_pairwise(s) else _least(screen.losses())
    return list(found.tolist())


def _least(losses: Bounds) -> Outcomes:
    """The option whose loss is surely below every other. There is a row for each."""
    lows, highs = losses.low, losses.high
    beaten = (lows > highs.min(axis=0)).sum(axis=0)
    return np.where(beaten == len(lows) - 1, highs.argmin(axis=0), UNSURE)


class _Screen:
    def __init__(self, s: Sheet, points: Array, own: int | None) -> None:
        self.s, self.points, self.own = s, points, own
        self.means = s[float_means()]

    def _distances(
        self, classes: Sequence[int], whitener: Array, divisor: sp.Expr | None
    ) -> Distances:
        own, removal = self.own, None
        if own is not None and own in classes:
            removal = Removal(classes.index(own), self.s[size(own)], divisor)
        return Distances(self.points, self.means[list(classes)], whitener, removal)

    def losses(self) -> Bounds:
        s = self.s
        if not is_shifted(s):
            return self._nearness()
        surprises = self._surprises()
        if has_two_classes(s) and has_fair_costs(s) and s.problem.reject_cost is None:
            return Bounds.stacked([surprises[0] - s[shift()], surprises[1]])
        losses = surprises - s[bounded_log_priors()]
        is_priced = s.problem.has_costs or s.problem.reject_cost is not None
        return self._risks(losses) if is_priced else losses

    def _own_distances(self, k: int) -> Distances:
        s = self.s
        divisor = s.evaluate(class_divisor(s, k)) if k == self.own else None
        return self._distances([k], s[float_whitener(class_covariance(k))], divisor)

    def _common_distances(self) -> Distances:
        s = self.s
        if s.problem.rule == "fisher" and not has_two_classes(s) and self.own is None:
            axes = [floats(s.matrix(canonical_coefficients(j))) for j in axes_kept(s)]
            return self._distances(s.classes, np.reshape(axes, (-1, s.problem.dimension)), None)
        is_fixed = self.own is None or has_known_covariance(s)
        divisor = None if is_fixed else s.evaluate(pooled_divisor(s))
        return self._distances(s.classes, s[float_whitener(covariance())], divisor)

    def _nearness(self) -> Bounds:
        """Squared distances. A cut at the grand mean handicaps the larger class."""
        s = self.s
        if is_quadratic(s):
            return Bounds.stacked(self._own_distances(k).to for k in s.classes)
        distances = self._common_distances()
        if not (has_two_classes(s) and is_cut_weighted(s)):
            return distances.to
        first, second = (s[size(k)] - int(k == self.own) for k in s.classes)
        handicap = distances.separation() * ((first - second) / (first + second))
        return Bounds.stacked([distances.to[0] + handicap, distances.to[1]])

    def _surprises(self) -> Bounds:
        """−log density, less what all classes share."""
        s = self.s
        if not is_quadratic(s):
            return self._common_distances().to / 2
        every = {k: self._own_distances(k) for k in s.classes}
        return Bounds.stacked(
            (own.to + own.log_shrinkage + sp.log(s[determinant(class_covariance(k))])) / 2
            for k, own in every.items()
        )

    def _risks(self, losses: Bounds) -> Bounds:
        """From −log(prior × density), on a scale that keeps the largest term near 1."""
        s, level = self.s, losses.low.min(axis=0)
        joints = (Bounds(level, level) - losses).exp()
        return sum((joints[k] * s[bounded_prices(k)] for k in s.classes), Bounds.of(0))

    def duels(self) -> Outcomes:
        """A class wins if it surely beats every other; all are rejected if each surely loses.

        Neither is sure while some pair's covariance may be singular, for then there is no rule.
        """
        count = len(self.s.classes)
        wins, defeats = np.zeros((2, count, len(self.points)), int)
        has_rule = np.ones(len(self.points), bool)
        for pair in combinations(range(count), 2):
            distances = self._pair_distances(pair).to
            has_rule &= np.isfinite(distances.high).all(axis=0)
            winners = _least(distances)
            for side, k in enumerate(pair):
                wins[k] += winners == side
                defeats[k] += winners == 1 - side
        without_winner = np.where(defeats.all(axis=0), count, UNSURE)
        found = np.where(wins.max(axis=0) == count - 1, wins.argmax(axis=0), without_winner)
        return np.where(has_rule, found, UNSURE)

    def _pair_distances(self, pair: tuple[int, int]) -> Distances:
        s = self.s
        is_fixed = self.own not in pair or has_known_covariance(s)
        divisor = None if is_fixed else sum(s.evaluate(class_divisor(s, k)) for k in pair)
        return self._distances(pair, s[float_whitener(pair_spread(s, pair))], divisor)
