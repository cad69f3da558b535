"""The region of each class: the parts of the boundaries that bound it, and its corners."""

from collections.abc import Iterator
from typing import Any

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core.algebra.matrices import vector
from symdiscrim.core.forms import Form, Name, op, relate
from symdiscrim.core.sheet import PAIR, Axis, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities, shown
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.decisions.leads import lead, lead_over, leads, rivals
from symdiscrim.methods.geometry.boundaries import pair_boundary, pair_name
from symdiscrim.methods.geometry.polygons import (
    Edge,
    Point,
    has_polygons,
    is_same_point,
    territory,
    where_positive,
)
from symdiscrim.methods.kinds import has_two_classes, is_pairwise, require
from symdiscrim.methods.notation import Pair, coordinates, label, ordered
from symdiscrim.methods.presenting import MOST_CLASSES_WORKED, in_brief

End = tuple[int, int, int]  # a class, its rival, and 1 for the lower end or −1 for the upper


def _is_drawn(s: Sheet) -> bool:
    return s.problem.dimension == 2 and not has_two_classes(s) and has_polygons(s)


@quantity(kind="internal")
def meetings(s: Sheet) -> dict[Point, list[int]]:
    """Each corner, and the classes whose regions reach it."""
    found: dict[Point, list[int]] = {}
    for k in s.classes:
        for point in s[territory(k)].corners(s):
            known = next((other for other in found if is_same_point(s, other, point)), point)
            found.setdefault(known, []).append(k)
    return found


CORNER = Axis("corner", lambda s: range(len(s[meetings()])) if _is_drawn(s) else ())


@quantity(
    lambda s, i: Name("V", str(i + 1) if len(s[meetings()]) > 1 else ""), CORNER, kind="vector"
)
def corner(s: Sheet, i: int) -> Matrix:
    require(i < len(s[meetings()]), "no such entry")  # a student's mistake may remove a corner
    return vector(list(s[meetings()])[i])


def _ends(s: Sheet) -> list[End]:
    return [
        (k, rival, side)
        for k in (s.classes if _is_drawn(s) else ())
        for rival, edge in s[territory(k)].edges.items()
        for side, end in ((1, edge.low), (-1, edge.high))
        if end is not None
    ]


@quantity(None, Axis("end", _ends), kind="inequality")
def edge_limit(s: Sheet, end: End) -> Any:
    """What holds on the part of a boundary that bounds the region."""
    k, rival, side = end
    edge = s[territory(k)].edges[rival]
    x = coordinates(s)[edge.line.is_vertical]
    if side > 0:
        return sp.GreaterThan(x, edge.low, evaluate=False)
    return sp.LessThan(x, edge.high, evaluate=False)


def _wins(k: int, rival: int) -> Form:
    return relate(lead(ordered(k, rival)), ">" if k < rival else "<", 0)


@explains(pair_boundary, when=lambda s: not has_two_classes(s))
def bounding_regions(d: Derivation) -> None:
    s = d.sheet
    d.need(leads)
    d.part("boundaries.regions_title")
    few = s.classes if len(s.classes) <= MOST_CLASSES_WORKED else range(1)
    rows = [(label(s, k), tuple(_wins(k, j) for j in rivals(s, k))) for k in few]
    header = (say("statement.class"), say("boundaries.conditions"))
    d.step("boundaries.regions", Table(header, tuple(rows)))
    if few != s.classes:
        d.step("boundaries.other_classes")
    if not is_pairwise(s):
        d.step("boundaries.active")
    if s.problem.reject_cost is not None:
        d.step("boundaries.before_rejection")
    if has_polygons(s):
        _polygons(d)
    if is_pairwise(s):
        _undecided(d)


def _corner(d: Derivation, i: int) -> Form:
    """As a pair of coordinates, exactly and then in decimals."""
    point = d.sheet[corner(i)]
    decimals = [in_brief(d, value) for value in point]
    d.finds(corner(i))
    return equalities(corner(i), op("tuple", *map(d.show, point)), op("tuple", *decimals))


def _extent(d: Derivation, k: int, rival: int, edge: Edge | None) -> Inline:
    if edge is None:
        return say("boundaries.nowhere")
    sides = [side for side, end in ((1, edge.low), (-1, edge.high)) if end is not None]
    if not sides or d.sheet.problem.dimension > 2:
        return say("boundaries.part" if sides else "boundaries.whole")
    limits = tuple(shown(d.sheet, edge_limit((k, rival, side))) for side in sides)
    return say("boundaries.segment" if len(sides) == 2 else "boundaries.ray", condition=limits)


def _shared_edge(s: Sheet, pair: Pair) -> Edge | None:
    first, second = (s[territory(k)] for k in pair)
    return None if second.is_empty else first.edges.get(pair[1])


def _edge_rows(d: Derivation) -> Iterator[tuple[Inline, ...]]:
    s = d.sheet
    if is_pairwise(s):
        for k in s.classes:
            for j in rivals(s, k):
                zero = relate(lead(ordered(k, j)), "=", 0)
                yield label(s, k), zero, _extent(d, k, j, s[territory(k)].edges.get(j))
    else:
        for pair in PAIR.indices(s):
            if (edge := _shared_edge(s, pair)) or len(s.classes) <= MOST_CLASSES_WORKED:
                extent = _extent(d, pair[0], pair[1], edge)
                yield pair_name(s, pair), relate(lead(pair), "=", 0), extent


def _polygons(d: Derivation) -> None:
    s = d.sheet
    vertices = s[meetings()]
    if vertices and s.problem.dimension == 2:
        d.step("boundaries.vertices")
        for i, classes in enumerate(vertices.values()):
            key = "boundaries.corner_of" if len(classes) == 1 else "boundaries.meeting"
            d.step(key, _corner(d, i), labels=tuple(label(s, k) for k in classes))
    elif not vertices and sum(bool(s[territory(k)].edges) for k in s.classes) > 2:
        d.step("boundaries.parallel")
    first = say("statement.class" if is_pairwise(s) else "axis.pair")
    edges = Table((first, say("boundaries.boundary"), say("boundaries.bounds")), (*_edge_rows(d),))
    d.step("boundaries.edges", edges)
    for k in s.classes:
        if s[territory(k)].is_empty:
            d.step("boundaries.empty", label=label(s, k))


def _named(d: Derivation, point: Point) -> Form:
    """The corner's name, if it is one of a class's region too."""
    s = d.sheet
    same = (i for i, other in enumerate(s[meetings()]) if is_same_point(s, point, other))
    return next(map(corner, same), op("tuple", *map(d.show, point)))


def _undecided(d: Derivation) -> None:
    """Three classes are undecided where each beats the next, one way round or the other."""
    s = d.sheet
    d.step("boundaries.undecided")
    if len(s.classes) > 3 or s.problem.dimension != 2 or not has_polygons(s):
        return
    cycles = [[(k, (k + step) % 3) for k in s.classes] for step in (1, 2)]
    found = [where_positive(s, {k: lead_over(s, k, j) for k, j in cycle}) for cycle in cycles]
    kept = [(cycle, part) for cycle, part in zip(cycles, found, strict=True) if not part.is_empty]
    if not kept:
        d.step("boundaries.no_cycle")
        return
    d.step("boundaries.cycle", *[op("list", *[_wins(k, j) for k, j in c]) for c, _ in kept])
    if (part := kept[0][1]).is_bounded and part.edges:
        d.step("boundaries.triangle", corners=tuple(_named(d, p) for p in part.corners(s)))
    else:
        d.step("boundaries.unbounded")
