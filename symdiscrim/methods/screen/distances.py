"""Bounds on the distances from many rows to the class means, with or without each row's help."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import sympy as sp

from symdiscrim.core.matrices import Matrix, in_domain, is_rational
from symdiscrim.methods.screen.bounds import ROUNDING, Array, Bounds

SAFE_RANGE = 1e-200, 1e200  # of a metric's diagonal, so that no product underflows unseen


def floats(matrix: Matrix) -> Array:
    """Each entry to within one rounding."""
    if is_rational(matrix):
        with suppress(OverflowError):
            rows = in_domain(matrix).to_list()
            return np.array([[int(e.numerator) / int(e.denominator) for e in row] for row in rows])
    return np.array(matrix.evalf(20, maxn=1000).tolist(), dtype=float)


def squared_distances(points: Array, centre: Array, metric: Array) -> Bounds:
    """(x − m)ᵀP(x − m) for each row x, where P is positive semidefinite.

    |Pᵢⱼ| ≤ rᵢrⱼ with r² the diagonal, so every rounding error is bounded through r.
    """
    diagonal, gaps = np.diag(metric), points - centre
    is_safe = (diagonal == 0) | ((SAFE_RANGE[0] < diagonal) & (diagonal < SAFE_RANGE[1]))
    scales = np.sqrt(np.where(is_safe, diagonal, np.nan))
    reach = np.abs(gaps) @ scales
    blur = ROUNDING * (reach + 2 * np.abs(centre) @ scales)
    error = ROUNDING * (len(centre) + 1) * reach**2 + blur * (2 * reach + blur)
    value = np.einsum("ij,ij->i", gaps @ metric, gaps)
    return Bounds.widened(value - error, value + error)


@dataclass(frozen=True)
class Removal:
    """Each row is taken out of class `own`, of `size` rows, and so out of a covariance.

    `divisor` is that covariance's; None if it is known, and does not change.
    """

    own: int
    size: sp.Expr
    divisor: sp.Expr | None


class Distances:
    """From each row to some means, under one inverse covariance P.

    Taking a row x out of its class moves that mean, so that u = x − m becomes cu, with
    c = n/(n − 1), and subtracts cuuᵀ from W. Sherman and Morrison's formula gives the rest.
    """

    def __init__(
        self, points: Array, means: Mapping[int, Array], metric: Array, removal: Removal | None
    ) -> None:
        self._means, self._metric = means, metric
        self.to = {k: squared_distances(points, mean, metric) for k, mean in means.items()}
        self.log_shrinkage = Bounds.of(0)  # the change in log|S|
        self._products: dict[int, Bounds] = {}  # (x − m_own)ᵀP(x − mₖ), after the removal
        if removal is not None and removal.own in means:
            self._remove(removal)

    def _remove(self, removal: Removal) -> None:
        own, divisor = self.to[removal.own], removal.divisor
        growth = removal.size / (removal.size - 1)
        pull, scale = (growth / divisor, 1 - 1 / divisor) if divisor else (0, 1)
        rest = -(own * pull) + 1  # |W| is multiplied by this; zero makes it singular
        self.log_shrinkage = rest.log() - len(self._metric) * sp.log(scale)
        for k in self._means.keys() - {removal.own}:
            product = (own + self.to[k] - self._apart(removal.own, k)) / 2
            self.to[k] = (self.to[k] + product * product * pull / rest) * scale
            self._products[k] = product * (growth * scale) / rest
        self.to[removal.own] = own * (growth**2 * scale) / rest

    def _apart(self, j: int, k: int) -> Bounds:
        return squared_distances(self._means[j][None], self._means[k], self._metric)

    def separation(self) -> Bounds:
        """The squared distance between the means of two classes."""
        if not self._products:
            return self._apart(0, 1)
        return self.to[0] + self.to[1] - next(iter(self._products.values())) * 2
