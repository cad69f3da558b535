"""Classification by the nearest centroid in the axes kept."""

from functools import partial

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core.algebra import matrices
from symdiscrim.core.algebra.rationals import Rationals, held
from symdiscrim.core.forms import Form, Name, Value, add, op, relate
from symdiscrim.core.sheet import CLASS, POINT, Ref, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.topics import explains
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
    shares,
    within_covariance,
)
from symdiscrim.methods.canonical.coefficients import axis_coefficients, tabulated_axes
from symdiscrim.methods.densities.points import cells_at, point, point_table
from symdiscrim.methods.moments.means import grand_mean, mean, overall_mean
from symdiscrim.methods.notation import X, indexed
from symdiscrim.methods.presenting import class_table, number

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
    ratio, zero = held(s.held_matrix(scatter_ratio())), Matrix.zeros(s.problem.dimension)
    if keeps_every_axis(s) and isinstance(ratio, Rationals) and ratio.factors[1].rows:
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


def _variate(s: Sheet, j: int) -> Form:
    a = canonical_coefficients(j)
    score = op("product", a.T if s.problem.dimension > 1 else a, X - grand_mean())
    return relate(axis_name(j).of(X), "=", score)


@explains(centroid)
def centroids(d: Derivation) -> None:
    s, axes = d.sheet, tabulated_axes(d)
    d.need(overall_mean, axis_coefficients)
    if not axes:
        return
    d.part("canonical.centroids_title")
    rows = class_table(s, map(axis_name, axes), lambda k: [d.cell(centroid(j, k)) for j in axes])
    d.step("canonical.centroids", rows, variate=_variate(s, 0))


def nearest_centroid(d: Derivation) -> None:
    s = d.sheet
    is_share_stated = "share" in s.problem.stated
    d.need(centroids, *([shares] if is_share_stated else []))
    if not axes_kept(s):
        return
    d.part("canonical.centroids_title", resume=True)
    own, mahalanobis = (Name(letter, "k") ** 2 for letter in "dD")
    mean = Name("x", "k", "bar") if s.problem.has_sizes else Name("μ", "k")
    gaps = [(axis_name(j).of(X) - axis_name(j).of(mean)) ** 2 for j in axes_kept(s)]
    rule = relate(own.of(X), "=", add(gaps))
    if is_share_stated:
        d.step("canonical.nearest_kept", rule, count=relate(axes_needed(), "=", len(gaps)))
    else:
        d.step("canonical.nearest_all", rule)
    if not keeps_every_axis(s):
        d.step("canonical.unlike_mahalanobis", own=own, mahalanobis=mahalanobis)
    elif len(gaps) == s.problem.dimension:
        d.step("canonical.is_mahalanobis", own=own, mahalanobis=mahalanobis)
    elif s.problem.between is None:
        d.step("canonical.like_mahalanobis", own=own, mahalanobis=mahalanobis)


@explains(canonical_score)
def positions(d: Derivation) -> None:
    s, axes = d.sheet, tabulated_axes(d)
    d.need(centroids)
    if not axes:
        return
    d.part("points.title")
    names = map(axis_name, axes)
    rows = point_table(s, names, lambda i: [d.cell(canonical_score(i, j)) for j in axes])
    d.step("canonical.positions", rows)


def _worked_distance(d: Derivation, k: int) -> Form:
    s = d.sheet
    pairs = [(s[canonical_score(0, j)], s[centroid(j, k)]) for j in axes_kept(s)]
    is_plain = all((value**2).is_Rational for pair in pairs for value in pair)
    write = d.show if is_plain else partial(number, d)
    squares = add((write(y) - write(centre)) ** 2 for y, centre in pairs)
    return d.result(centroid_distance(0, k), squares, exact=is_plain)


@explains(centroid_distance)
def centroid_distances(d: Derivation) -> None:
    s, count = d.sheet, d.sheet.problem.point_count
    d.need(nearest_centroid, positions)
    d.part("points.title")
    d.step("canonical.distances", *[_worked_distance(d, k) for k in s.classes])
    if count > 1:
        header = [indexed(s, "d", k) ** 2 for k in s.classes]
        rows = point_table(s, header, lambda i: map(d.cell, cells_at(s, centroid_distance, i)))
        d.step("points.table", rows)
