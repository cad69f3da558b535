"""A normal class in standard units, x = μ + Lz, worked to 60 digits whatever the scale of x."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp

from symdiscrim.core.matrices import Matrix
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.geometry.quadrics import Quadric
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import model_covariance, true_covariance
from symdiscrim.methods.rates.inversion import PRECISE, Law, Real

WIDEST_SPECTRUM = 1e5  # beyond this ratio, doubles lose the digits of the small eigenvalues
LARGEST_PRECISE = 4  # up to this size 60 digits cost little, and a zero is seen to be one
NOISE = 1e-45


@lru_cache(maxsize=1024)
def precise(value: sp.Expr) -> Real:
    require(value.is_number, "the error has no closed form in symbols", "Give numbers.")
    if value.is_Rational:
        return PRECISE.mpf(value.p) / value.q
    return PRECISE.mpf(value.evalf(PRECISE.dps)._to_mpmath(PRECISE.prec))


def precise_matrix(matrix: Matrix) -> Any:
    return PRECISE.matrix([[precise(entry) for entry in row] for row in matrix.tolist()])


def root_of(covariance: Matrix) -> Any:
    """The lower triangular L with LLᵀ = Σ."""
    return PRECISE.cholesky(precise_matrix(covariance), tol=0)


def floats(matrix: Any) -> Any:
    return np.array(matrix.tolist(), dtype=float)


@dataclass(frozen=True)
class Units:
    centre: Matrix
    root: Any

    @classmethod
    def of(cls, s: Sheet, k: int) -> Units:
        return cls(s.matrix(mean(k)), root_of(s.matrix(true_covariance(s, k))))

    def express(self, q: Quadric) -> tuple[Any, Any, Real]:
        """The coefficients of a polynomial in terms of z."""
        square = precise_matrix(q.square)
        return (
            square if q.is_linear else self.root.T * square * self.root,
            self.root.T * precise_matrix(q.gradient(self.centre)),
            precise(q.at(self.centre)),
        )


def _spectrum(square: Any) -> tuple[Any, Any]:
    values, axes = np.linalg.eigh(floats(square))
    sizes = np.abs(values)
    if len(values) > LARGEST_PRECISE and sizes.min() * WIDEST_SPECTRUM > sizes.max():
        return PRECISE.matrix(values.tolist()), PRECISE.matrix(axes.tolist())
    return PRECISE.eigsy(square)  # type: ignore[no-any-return]


def _cleaned(values: Any) -> list[Real]:
    floor = NOISE * max(map(abs, values))
    return [value if abs(value) > floor else PRECISE.zero for value in values]


def standard_form(s: Sheet, polynomial: sp.Expr, k: int) -> Law:
    """The law in class k of a polynomial of degree at most two."""
    square, slope, constant = Units.of(s, k).express(Quadric.of(s, polynomial))
    values, axes = _spectrum(square)
    return Law(_cleaned(values), [abs(b) for b in _cleaned(axes.T * slope)], constant)


def relative_axes(s: Sheet, first: int, second: int) -> list[tuple[Real, Real]]:
    """The mean and variance of the second class along its axes, in units of the first."""
    roots = [root_of(s.matrix(model_covariance(s, k))) for k in (first, second)]
    whitener = roots[0] ** -1
    relative = whitener * roots[1]
    variances, axes = _spectrum(relative * relative.T)
    gap = precise_matrix(s.matrix(mean(second)) - s.matrix(mean(first)))
    return list(zip(axes.T * (whitener * gap), variances, strict=True))
