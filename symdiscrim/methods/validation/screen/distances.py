"""Bounds on the distances from many rows to the class means, with or without each row's help."""

from dataclasses import dataclass

import flint
import numpy as np
import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.methods.canonical.approximation import as_fractions, balls
from symdiscrim.methods.validation.screen.bounds import ROUNDING, Array, Bounds

SAFE_RANGE = 1e-100, 1e100  # of a whitener's columns, so that no product underflows unseen
WORKING_BITS = 600


def floats(matrix: Matrix) -> Array:
    """Each entry to within one rounding."""
    return np.array(matrix.evalf(20, maxn=1000).tolist(), dtype=float)


def whitener(precision: Matrix) -> Array:
    """Cholesky's R, with RᵀR = P. Ball arithmetic makes it right however ill-conditioned P is."""
    rows = []
    with flint.ctx.workprec(WORKING_BITS):
        rest = balls(as_fractions(precision))
        for i in range(precision.rows):
            scale = rest[i, i].rsqrt()
            rows.append([rest[i, j] * scale for j in range(precision.cols)])
            row = flint.arb_mat(rows[-1:])
            rest -= row.transpose() * row
    found = np.array(rows, dtype=float)
    radii = np.array([[entry.rad() for entry in row] for row in rows], dtype=float)
    return np.where(radii < 1e-20 * np.abs(found).max(axis=0), found, np.nan)


def squared_distances(points: Array, centre: Array, whitener: Array) -> Bounds:
    """‖R(x − m)‖² for each row x.

    Rounding moves R(x − m) by at most a few units in the last place of each xⱼ, mⱼ and their
    difference, times the length of column j.
    """
    gaps, scales = points - centre, np.linalg.norm(whitener, axis=0)
    is_safe = ~whitener.any(axis=0) | ((SAFE_RANGE[0] < scales) & (scales < SAFE_RANGE[1]))
    scales = np.where(is_safe, scales, np.nan)
    error = ROUNDING * ((len(centre) + 1) * (np.abs(gaps) @ scales) + 2 * np.abs(centre) @ scales)
    whitened = gaps @ whitener.T
    length = np.sqrt(np.einsum("ij,ij->i", whitened, whitened))
    return Bounds.widened(np.maximum(length - error, 0) ** 2, (length + error) ** 2)


@dataclass(frozen=True)
class Removal:
    """Each row is taken out of the class of mean `own`, of `size` rows, and so out of a covariance.

    `divisor` is that covariance's; None if it is known, and does not change.
    """

    own: int
    size: sp.Expr
    divisor: sp.Expr | None


class Distances:
    """From each row to some means, under the metric P = RᵀR. `to` has a row per mean.

    Taking a row x out of its class moves that mean, so that u = x − m becomes cu, with
    c = n/(n − 1), and subtracts cuuᵀ from W. Sherman and Morrison's formula gives the rest.
    """

    def __init__(
        self, points: Array, means: Array, whitener: Array, removal: Removal | None
    ) -> None:
        self._means, self._whitener = means, whitener
        self.to = Bounds.stacked(squared_distances(points, mean, whitener) for mean in means)
        self.log_shrinkage = Bounds.of(0)  # the change in log|S|
        self._product: Bounds | None = None  # of two classes: (x − m₁)ᵀP(x − m₂), after the removal
        if removal is not None:
            self._remove(removal)

    def _remove(self, removal: Removal) -> None:
        k, divisor = removal.own, removal.divisor
        own, growth = self.to[k], removal.size / (removal.size - 1)
        pull, scale = (growth / divisor, 1 - 1 / divisor) if divisor else (0, 1)
        rest = -(own * pull) + 1  # |W| is multiplied by this; zero makes it singular
        self.log_shrinkage = rest.log() - len(self._whitener) * sp.log(scale)
        if len(self._means) > 1:
            products = (self.to + own - self._apart(k)) / 2
            self.to = (self.to + products * products * pull / rest) * scale
            self._product = products[k - 1] * (growth * scale) / rest
        self.to[k] = own * (growth**2 * scale) / rest

    def _apart(self, k: int) -> Bounds:
        """From every mean to mean k, as a column."""
        found = squared_distances(self._means, self._means[k], self._whitener)
        return Bounds(found.low[:, None], found.high[:, None])

    def separation(self) -> Bounds:
        """The squared distance between the means of two classes."""
        if self._product is None:
            return self._apart(0)[1]
        return self.to[0] + self.to[1] - self._product * 2
