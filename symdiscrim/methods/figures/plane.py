"""Two variables: the classes, the regions of the rule, and its boundary."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp

from symdiscrim.core.exact import coefficients
from symdiscrim.core.matrices import vector
from symdiscrim.core.plots import Area, Curve, Dots, Ellipse, Layer, Note, Plot, Point, Scale
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.steps import say
from symdiscrim.methods.decisions import losses
from symdiscrim.methods.discriminant import discriminant, is_shifted
from symdiscrim.methods.distances import point
from symdiscrim.methods.figures.floats import Column, Floats, spanning
from symdiscrim.methods.figures.labels import class_label, option_label, variable_label
from symdiscrim.methods.figures.outlines import Plane, Region, Tracing, convex, spots
from symdiscrim.methods.kinds import has_one_cut, has_two_classes
from symdiscrim.methods.means import mean
from symdiscrim.methods.notation import coordinates, point_name
from symdiscrim.methods.priors import shift
from symdiscrim.methods.scatter import true_covariance

ASPECT = 0.75
MOST_NAMED_POINTS = 6
DISTANCES = (1, 2)  # of the ellipses
_ROUND = [(math.cos(math.pi * i / 12), math.sin(math.pi * i / 12)) for i in range(24)]


def plane(f: Floats) -> Plot:
    s = f.sheet
    classes = [layer for k in s.classes for layer in _class(f, k)]
    points = list(_points(f))
    marks = [mark for layer in classes + points for mark in _marks(layer)]
    x, y = to_scale(*(spanning(variable_label(s, j), [p[j] for p in marks]) for j in (0, 1)))
    regions = _regions(f, x, y)
    options = [*s.classes, None][: len(regions)]
    areas = [Area(r.outlines, k, option_label(s, k)) for k, r in zip(options, regions, strict=True)]
    borders = [line for region in regions[:-1] for line in region.borders]
    lines = [*_unshifted(f, x, y), Curve(borders, label=say("figure.boundary"))]
    names = _region_names(s, regions, marks, x, y)
    return Plot(x, y, [*areas, *classes, *lines, *points, *names], ASPECT)


def to_scale(x: Scale, y: Scale) -> tuple[Scale, Scale]:
    """Widened to one unit on both axes, so that a circle is round, unless they differ greatly."""
    stretch = ASPECT * (x.high - x.low) / (y.high - y.low)
    if not 1 / 2.5 < stretch < 2.5:
        return x, y
    return _widened(x, max(1, 1 / stretch)), _widened(y, max(1, stretch))


def _widened(scale: Scale, factor: float) -> Scale:
    extra = (factor - 1) * (scale.high - scale.low) / 2
    return replace(scale, low=scale.low - extra, high=scale.high + extra)


def _class(f: Floats, k: int) -> Iterator[Layer]:
    s, label = f.sheet, class_label(f.sheet, k)
    if (rows := s.problem.groups[k].rows) is not None:
        yield Dots([(a, b) for a, b in f.rows(rows)], k, label)
        return
    across, up = f.entries(mean(k))
    first, shared, _, second = f.entries(true_covariance(s, k))
    a = math.sqrt(first)  # the columns of the Cholesky factor span the ellipse
    b, c = shared / a, math.sqrt(max(second - shared**2 / first, 0))
    yield from (Ellipse((across, up), (r * a, r * b), (0, r * c), k, label) for r in DISTANCES)
    yield Dots([(across, up)], k, label)


def _points(f: Floats) -> Iterator[Layer]:
    given = f.sheet.problem.points
    places = [(a, b) for a, b in f.rows(given)] if given else []
    yield Dots(places, label=say("figure.points"), is_large=len(places) <= MOST_NAMED_POINTS)
    if len(places) <= MOST_NAMED_POINTS:
        yield from (Note(place, point_name(f.sheet, i)) for i, place in enumerate(places))


def _marks(layer: Layer) -> Sequence[Point]:
    """Points that the layer covers."""
    if not isinstance(layer, Ellipse):
        return layer.points if isinstance(layer, Dots) else ()
    (x, y), (a, b), (c, d) = layer.centre, layer.first, layer.second
    return [(x + a * u + c * v, y + b * u + d * v) for u, v in _ROUND]


def _losses(s: Sheet) -> list[sp.Expr]:
    """The loss of each option as a function of x: the rule's working, on a point left open."""
    if has_two_classes(s) and s.problem.reject_cost is None:
        return [sp.S.Zero, s[discriminant()]]
    return list(losses(s.fork({point(0): vector(coordinates(s))}), 0).values())


def _as_plane(f: Floats, value: sp.Expr) -> Plane | None:
    found, terms = coefficients(value), (*coordinates(f.sheet), sp.S.One)
    if not set(found) <= set(terms) or found.get(sp.S.One, sp.S.One).has(*terms[:2]):
        return None
    a, b, c = (f.real(found.get(term, sp.S.Zero)) for term in terms)
    return a, b, c


def _regions(f: Floats, x: Scale, y: Scale) -> list[Region]:
    every = _losses(f.sheet)
    planes = [plane for loss in every if (plane := _as_plane(f, loss))]
    if len(planes) == len(every):
        return [
            convex([(a - d, b - e, c - g) for a, b, c in planes[:k] + planes[k + 1 :]], x, y)
            for k, (d, e, g) in enumerate(planes)
        ]

    def choose(*columns: Column) -> list[int]:
        at = dict(zip(coordinates(f.sheet), columns, strict=True))
        return [row.index(min(row)) for row in zip(*[f.along(e, at) for e in every], strict=True)]

    return list(map(Tracing(choose, x, y).region, range(len(every))))


def _unshifted(f: Floats, x: Scale, y: Scale) -> Iterator[Curve]:
    """The line before priors and costs move it."""
    s = f.sheet
    if has_one_cut(s) and is_shifted(s) and (moved := f.real(shift())):
        a, b, c = _as_plane(f, s[discriminant()]) or (0, 0, 0)
        label = say("figure.unshifted_costs" if s.problem.has_costs else "figure.unshifted")
        yield Curve(convex([(a, b, c - moved)], x, y).borders, label=label, style="guide")


def _region_names(
    s: Sheet, regions: list[Region], marks: list[Point], x: Scale, y: Scale
) -> Iterator[Note]:
    """Each class's label, at the first spot of its region that is clear of all else."""
    for k in s.classes:
        label = class_label(s, k)
        across, up = (0.03 + 0.012 * len(label)) * (x.high - x.low), 0.06 * (y.high - y.low)
        for (a, b), room in spots(regions[k], y):
            if room > across and not any(abs(a - c) < across and abs(b - d) < up for c, d in marks):
                yield Note((a, b), label, is_centred=True)
                break
