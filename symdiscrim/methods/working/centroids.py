"""Working for the centroids, and for classifying by the nearest one."""

from functools import partial

from symdiscrim.core.forms import Form, Name, add, op, relate
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation, table
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.canonical.axes import axes_needed, canonical_coefficients
from symdiscrim.methods.canonical.centroids import (
    axes_kept,
    axis_name,
    canonical_score,
    centroid,
    centroid_distance,
    keeps_every_axis,
)
from symdiscrim.methods.moments.means import grand_mean
from symdiscrim.methods.notation import X, indexed, label
from symdiscrim.methods.rules.distances import point
from symdiscrim.methods.working.canonical import coefficients, shares, tabulated_axes
from symdiscrim.methods.working.results import number
from symdiscrim.methods.working.summaries import overall_mean


def _variate(s: Sheet, j: int) -> Form:
    a = canonical_coefficients(j)
    score = op("product", a.T if s.problem.dimension > 1 else a, X - grand_mean())
    return relate(axis_name(j).of(X), "=", score)


@explains(centroid)
def centroids(d: Derivation) -> None:
    s, axes = d.sheet, tabulated_axes(d)
    d.need(overall_mean, coefficients)
    if not axes:
        return
    d.part("canonical.centroids_title")
    rows: list[tuple[Inline, ...]] = [
        (label(s, k), *[d.cell(centroid(j, k)) for j in axes]) for k in s.classes
    ]
    header: tuple[Inline, ...] = (say("statement.class"), *map(axis_name, axes))
    d.step("canonical.centroids", Table(header, tuple(rows)), variate=_variate(s, 0))


def nearest_centroid(d: Derivation) -> None:
    s = d.sheet
    is_share_stated = "share" in s.problem.stated
    d.need(centroids, *[shares] * is_share_stated)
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

    def line(i: int) -> list[Inline]:
        return [point(i), *[d.cell(canonical_score(i, j)) for j in axes]]

    header: list[Inline] = [say("statement.point"), *map(axis_name, axes)]
    d.step("canonical.positions", table(header, s.problem.point_count, line))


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

    def line(i: int) -> list[Inline]:
        return [point(i), *[d.cell(centroid_distance(i, k)) for k in s.classes]]

    if count > 1:
        header: list[Inline] = [
            say("statement.point"),
            *[indexed(s, "d", k) ** 2 for k in s.classes],
        ]
        d.step("points.table", table(header, count, line))
