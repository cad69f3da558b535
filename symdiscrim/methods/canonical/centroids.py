"""Classification by the nearest centroid in the axes kept."""

import sympy as sp

from symdiscrim.core.algebra import matrices
from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.forms import Form, Name, Value, add
from symdiscrim.core.sheet import CLASS, POINT, Ref, Sheet, quantity
from symdiscrim.methods.canonical.approximation import chopped, inner_product, transform
from symdiscrim.methods.canonical.axes import (
    AXIS,
    axes_needed,
    axis_direction,
    axis_variance,
    canonical_coefficients,
    eigensystem,
    eigenvalue,
    scatter_ratio,
    within_covariance,
)
from symdiscrim.methods.moments.means import grand_mean, mean
from symdiscrim.methods.notation import indexed
from symdiscrim.methods.rules.distances import point

TIE_DIGITS = 30  # approximate distances that agree this far are equal


def _position(s: Sheet, j: int, x: Ref) -> sp.Expr:
    """aᵀ(x − x̄)"""
    offset = s.matrix(x) - s.matrix(grand_mean())
    return chopped(transform(offset.T, s.matrix(canonical_coefficients(j)))[0])


def axis_name(j: int) -> Name:
    return Name("y", str(j + 1))


@quantity(lambda s, j, k: axis_name(j).of(mean(k)), AXIS, CLASS, answer="centroids")
def centroid(s: Sheet, j: int, k: int) -> sp.Expr:
    return _position(s, j, mean(k))


@quantity(lambda s, i, j: axis_name(j).of(point(i)), POINT, AXIS, answer="canonical_scores")
def canonical_score(s: Sheet, i: int, j: int) -> sp.Expr:
    return _position(s, j, point(i))


def axes_kept(s: Sheet) -> range:
    """Fisher's rule keeps every axis, unless the problem states a share."""
    return range(s[axes_needed()] if "share" in s.problem.stated else len(s.refs(eigenvalue)))


def keeps_every_axis(s: Sheet) -> bool:
    return "share" not in s.problem.stated or len(axes_kept(s)) == len(s.refs(eigenvalue))


@quantity(kind="internal")
def kept_metric(s: Sheet) -> Matrix:
    """Σ aaᵀ over the axes kept. Over all of them it is rational: C(CᵀSC)⁻¹Cᵀ for any basis C."""
    ratio, zero = s.matrix(scatter_ratio()), Matrix.zeros(s.problem.dimension)
    if keeps_every_axis(s) and matrices.is_rational(ratio) and ratio != zero:
        basis = s[eigensystem()].columns
        gram = Value(basis).T * Value(within_covariance(s)) * Value(basis)
        return matrices.as_matrix(s.evaluate(Value(basis) * gram**-1 * Value(basis).T))
    scales = {j: Value(s.evaluate(1 / axis_variance(j))) for j in axes_kept(s)}
    terms = [scale * axis_direction(j) * axis_direction(j).T for j, scale in scales.items()]
    return matrices.as_matrix(s.evaluate(sum(terms, Value(zero))))


def _distance_symbol(s: Sheet, i: int, k: int) -> Form:
    return (indexed(s, "d", k) ** 2).of(point(i))


@quantity(_distance_symbol, POINT, CLASS, answer="centroid_distances")
def centroid_distance(s: Sheet, i: int, k: int) -> sp.Expr:
    """Σⱼ (yⱼ(x) − yⱼ(x̄ₖ))² over the axes kept."""
    gap = s.matrix(point(i)) - s.matrix(mean(k))
    if keeps_every_axis(s):
        squared = inner_product(gap, s.matrix(kept_metric()), gap)
    else:
        axes = [s.matrix(canonical_coefficients(j)) for j in axes_kept(s)]
        squared = s.evaluate(add(Value(transform(gap.T, a)[0]) ** 2 for a in axes))
    return chopped(squared.evalf(TIE_DIGITS)) if squared.has(sp.Float) else squared
