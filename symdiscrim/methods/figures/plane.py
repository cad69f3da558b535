"""Two variables: the classes, the regions of the rule, and its boundary."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from symdiscrim.core.algebra.exact import coefficients
from symdiscrim.core.algebra.floats import Column
from symdiscrim.core.algebra.matrices import vector
from symdiscrim.core.errors import InputError
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.plots import (
    Area,
    Curve,
    Dots,
    Ellipse,
    Layer,
    Note,
    Plot,
    Point,
    Scale,
)
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.methods.decisions.decision import is_by_discriminant, losses
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.decisions.leads import lead, lead_over, rivals
from symdiscrim.methods.decisions.shift import shift
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.figures.floats import Floats, spanning
from symdiscrim.methods.figures.labels import class_label, option_label, variable_label
from symdiscrim.methods.figures.outlines import CELLS, Plane, Region, Tracing, convex, spots
from symdiscrim.methods.kinds import has_bare_means, has_one_cut, is_pairwise, is_shifted
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import true_covariance
from symdiscrim.methods.notation import coordinates, point_name
from symdiscrim.methods.validation.best_rule import rule_beside

ASPECT = 0.64
MOST_NAMED_POINTS = 6
DISTANCES = (1, 2)  # of the ellipses
_ROUND = [(math.cos(math.pi * i / 12), math.sin(math.pi * i / 12)) for i in range(24)]


def plane(f: Floats, axes: tuple[Scale, Scale] | None = None) -> Plot:
    """Unless the `axes` are given, they are made to hold the classes and the points."""
    s = f.sheet
    classes = [layer for k in s.classes for layer in _class(f, k)]
    points = list(_points(f))
    marks = marks_of(classes + points)
    x, y = axes or frame(variable_label(s, 0), variable_label(s, 1), marks)
    regions = _regions(f, x, y)
    options = [*s.classes, None][: len(regions)]
    areas = [Area(r.outlines, k, option_label(s, k)) for k, r in zip(options, regions, strict=True)]
    borders = Curve(
        [line for each in regions[:-1] for line in each.borders], None, say("figure.boundary")
    )
    lines = [*_guides(f, x, y), borders]
    names = _region_names(s, regions, marks, x, y)
    beneath_first = areas[len(s.classes) :] + areas[: len(s.classes)]
    return Plot(x, y, [*beneath_first, *classes, *lines, *points, *names], ASPECT)


def frame(across: Inline, up: Inline, marks: Sequence[Point]) -> tuple[Scale, Scale]:
    """Axes with one unit, so that a circle is round, unless their ranges differ greatly."""
    x, y = spanning(across, [a for a, _ in marks]), spanning(up, [b for _, b in marks])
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
    if not has_bare_means(s):
        yield from _ellipses(f, k)
    yield Dots([(across, up)], k, label)


def _ellipses(f: Floats, k: int) -> Iterator[Ellipse]:
    (across, up), label = f.entries(mean(k)), class_label(f.sheet, k)
    first, shared, _, second = f.entries(true_covariance(f.sheet, k))
    a = math.sqrt(first)  # the columns of the Cholesky factor span the ellipse
    b, c = shared / a, math.sqrt(max(second - shared**2 / first, 0))
    yield from (Ellipse((across, up), (r * a, r * b), (0, r * c), k, label) for r in DISTANCES)


def _points(f: Floats) -> Iterator[Layer]:
    given = f.sheet.problem.points
    places = [(a, b) for a, b in f.rows(given)] if given else []
    yield Dots(places, label=say("figure.points"), is_large=len(places) <= MOST_NAMED_POINTS)
    if len(places) <= MOST_NAMED_POINTS:
        yield from (Note(place, point_name(f.sheet, i)) for i, place in enumerate(places))


def marks_of(layers: Sequence[Layer]) -> list[Point]:
    """Points that the dots and ellipses cover."""
    marks = [point for layer in layers if isinstance(layer, Dots) for point in layer.points]
    for layer in layers:
        if isinstance(layer, Ellipse):
            (x, y), (a, b), (c, d) = layer.centre, layer.first, layer.second
            marks += [(x + a * u + c * v, y + b * u + d * v) for u, v in _ROUND]
    return marks


def _losses(s: Sheet) -> list[sp.Expr]:
    """The loss of each option as a function of x: the rule's working, on a point left open."""
    if is_by_discriminant(s):
        return [sp.S.Zero, s[discriminant()]]
    return list(losses(s.fork({point(0): vector(coordinates(s))}), 0).values())


def _is_linear(s: Sheet, value: sp.Expr) -> bool:
    found, xs = coefficients(value), coordinates(s)
    return set(found) <= {*xs, 1} and not any(c.has(*xs) for c in found.values())


def _plane(f: Floats, value: sp.Expr) -> Plane:
    found = coefficients(value)
    a, b, c = (f.real(found.get(term, sp.S.Zero)) for term in (*coordinates(f.sheet), sp.S.One))
    return a, b, c


def _pairwise_regions(f: Floats, x: Scale, y: Scale) -> list[Region]:
    """The last is the whole frame, of which the undecided part shows between the others."""
    s = f.sheet
    won = [convex([_plane(f, lead_over(s, k, j)) for j in rivals(s, k)], x, y) for k in s.classes]
    return [*won, convex([], x, y)]


def _regions(f: Floats, x: Scale, y: Scale) -> list[Region]:
    """That of each class, and then of rejection if the rule has it."""
    if is_pairwise(f.sheet):
        return _pairwise_regions(f, x, y)
    every = _losses(f.sheet)
    if all(_is_linear(f.sheet, loss) for loss in every):
        planes = [_plane(f, loss) for loss in every]
        return [
            convex([(a - d, b - e, c - g) for a, b, c in planes[:k] + planes[k + 1 :]], x, y)
            for k, (d, e, g) in enumerate(planes)
        ]

    shared, short = sp.cse(every, sp.numbered_symbols(cls=sp.Dummy), order="none")

    def choose(*columns: Column) -> list[int]:
        at = dict(zip(coordinates(f.sheet), columns, strict=True))
        for name, part in shared:  # every risk holds the same exponentials
            at[name] = f.along(part, at)
        return [row.index(min(row)) for row in zip(*[f.along(e, at) for e in short], strict=True)]

    return list(map(Tracing(choose, x, y, _tight_means(f, x, y)).region, range(len(every))))


def _tight_means(f: Floats, x: Scale, y: Scale) -> list[Point]:
    """The means of the classes whose region could fit between the lines of the grid."""
    s, found = f.sheet, []
    for k in () if has_bare_means(s) else s.classes:
        first, shared, _, second = f.entries(true_covariance(s, k))
        area = math.sqrt(max(first * second - shared**2, 0))
        if area < (x.high - x.low) * (y.high - y.low) / CELLS**2:
            across, up = f.entries(mean(k))
            found.append((across, up))
    return found[:CELLS]


def _guides(f: Floats, x: Scale, y: Scale) -> Iterator[Curve]:
    """The whole line of each pair, the line before priors and costs move it, or the best one."""
    s = f.sheet
    if best := rule_beside(s):
        with suppress(InputError):
            lines = [line for each in _regions(Floats(best), x, y)[:-1] for line in each.borders]
            yield Curve(lines, label=say("figure.bayes_boundary"), style="guide")
    if is_pairwise(s):
        halves = [convex([_plane(f, s[ref])], x, y) for ref in s.refs(lead)]
        lines = [line for half in halves for line in half.borders]
        yield Curve(lines, label=say("figure.pair_lines"), style="guide")
    if has_one_cut(s) and is_shifted(s) and (moved := f.real(shift())):
        a, b, c = _plane(f, s[discriminant()])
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
