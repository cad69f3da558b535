"""The region where linear functions are all positive, exactly, if their slopes span a plane."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import mpmath
import sympy as sp

from symdiscrim.core import matrices
from symdiscrim.core.exact import tidy
from symdiscrim.core.matrices import Matrix, from_rows
from symdiscrim.core.sheet import CLASS, Sheet, quantity
from symdiscrim.methods.geometry.quadrics import Quadric, known_sign
from symdiscrim.methods.kinds import require
from symdiscrim.methods.rules.contests import has_polynomial_leads, lead_over, rivals

Point = tuple[sp.Expr, sp.Expr]
MOST_UNSCREENED = 4  # lines
DIGITS, SLACK = 60, 1e-30


def _sign(s: Sheet, value: sp.Expr) -> int:
    return known_sign(s, value, "the shape of the regions")


@dataclass(frozen=True)
class Line:
    """a·y₁ + b·y₂ + c, run along by y₁ or, if it is vertical, by y₂. Exact, or in mpmath."""

    a: sp.Expr
    b: sp.Expr
    c: sp.Expr

    @property
    def is_vertical(self) -> bool:
        return bool(self.b == 0)

    def point(self, t: sp.Expr) -> Point:
        if self.is_vertical:
            return -self.c / self.a, t
        return t, -(self.a * t + self.c) / self.b

    def along(self, other: Line) -> tuple[sp.Expr, sp.Expr]:
        """The rate at which the other function grows along this line, and its value at t = 0."""
        if self.is_vertical:
            return other.b, other.c - other.a / self.a * self.c
        return other.a - other.b * self.a / self.b, other.c - other.b / self.b * self.c


@dataclass(frozen=True)
class Edge:
    """The part low < t < high of a line; an end at infinity is None."""

    line: Line
    low: sp.Expr | None
    high: sp.Expr | None
    is_repeat: bool  # an earlier edge lies on the same line


@dataclass(frozen=True)
class Polygon:
    """In the coordinates y = basis·x. `sharers` counts the classes that tie all over it."""

    basis: Matrix
    edges: Mapping[int, Edge]
    is_empty: bool
    sharers: int

    @property
    def sides(self) -> dict[int, Edge]:
        return {key: edge for key, edge in self.edges.items() if not edge.is_repeat}

    @property
    def is_bounded(self) -> bool:
        return all(None not in (edge.low, edge.high) for edge in self.edges.values())

    def corners(self, s: Sheet) -> list[Point]:
        found: list[Point] = []
        for edge in self.sides.values():
            points = [edge.line.point(t) for t in (edge.low, edge.high) if t is not None]
            ends = [(tidy(first), tidy(second)) for first, second in points]
            found += [end for end in ends if not any(is_same_point(s, end, p) for p in found)]
        return found


def is_same_point(s: Sheet, first: Point, second: Point) -> bool:
    return all(s.sign(a - b) == 0 for a, b in zip(first, second, strict=True))


def _edge(sign: Callable[[Any], int], key: int, lines: Mapping[int, Line]) -> Edge | None:
    """The part of one line on which all the others are positive."""
    line, is_repeat = lines[key], False
    ends: dict[int, sp.Expr] = {}  # by the side of the end on which the edge lies
    for other_key, other in lines.items():
        if other_key == key:
            continue
        rate, start = line.along(other)
        if side := sign(rate):
            if side not in ends or sign(-start / rate - ends[side]) == side:
                ends[side] = -start / rate
        elif (room := sign(start)) <= 0:
            if room < 0 or sign(line.a * other.a + line.b * other.b) < 0:
                return None
            is_repeat = is_repeat or other_key < key
    if len(ends) == 2 and sign(ends[-1] - ends[1]) <= 0:
        return None
    return Edge(line, ends.get(1), ends.get(-1), is_repeat)


def _within_reach(lines: dict[int, Line]) -> dict[int, Line]:
    """Of many lines, those that a quick pass in decimals finds touching the region."""
    terms = {key: (line.a, line.b, line.c) for key, line in lines.items()}
    if len(lines) <= MOST_UNSCREENED or any(sp.Tuple(*t).free_symbols for t in terms.values()):
        return lines
    with mpmath.workdps(DIGITS):
        rough = {key: [mpmath.mpf(c.evalf(DIGITS)) for c in t] for key, t in terms.items()}
        loose = {
            k: Line(a, b, c + SLACK * mpmath.norm([a, b, c])) for k, (a, b, c) in rough.items()
        }
        kept = [k for k in lines if _edge(mpmath.sign, k, loose | {k: Line(*rough[k])})]
    return {key: lines[key] for key in kept}


def _edges(s: Sheet, lines: dict[int, Line]) -> Iterator[tuple[int, Edge]]:
    for key in lines:
        if edge := _edge(partial(_sign, s), key, lines):
            low, high = (end if end is None else tidy(end) for end in (edge.low, edge.high))
            yield key, replace(edge, low=low, high=high)


def _plane(s: Sheet, slopes: list[Matrix]) -> tuple[Matrix, list[int]]:
    """Two rows that span the slopes, and the places at which a slope shows its coordinates."""
    size = s.problem.dimension
    if size == 2 or not slopes:
        return Matrix.eye(size)[:2, :], [0, 1]
    stacked = matrices.in_domain(from_rows([slope.flat() for slope in slopes])).to_field()
    reduced, pivots = stacked.rref()
    require(len(pivots) <= 2, "the regions are not those of a plane")
    rows = matrices.from_domain(reduced)[: len(pivots), :].tolist()
    spare = Matrix.eye(size)[int(pivots[0] == 0), :].tolist()
    return from_rows([*rows, *spare][:2]), list(pivots)


def _lines(functions: Mapping[int, Quadric], places: list[int]) -> Iterator[tuple[int, Line]]:
    for key, q in functions.items():
        a, b, *_ = *[q.slope[place] for place in places], sp.S.Zero
        yield key, Line(a, b, q.constant)


def where_positive(s: Sheet, polynomials: Mapping[int, sp.Expr]) -> Polygon:
    functions = {key: Quadric.of(s, polynomial) for key, polynomial in polynomials.items()}
    require(all(q.is_linear for q in functions.values()), "the boundaries are curved")
    is_exact = not any(q.slope.has(sp.Float) for q in functions.values())
    require(is_exact, "the boundaries are known only in decimals")
    flat = [_sign(s, q.constant) for q in functions.values() if q.is_constant]
    sloped = {key: q for key, q in functions.items() if not q.is_constant}
    basis, places = _plane(s, [q.slope for q in sloped.values()])
    lines = dict(_lines(sloped, places))
    edges = {} if -1 in flat else dict(_edges(s, _within_reach(lines)))
    return Polygon(basis, edges, -1 in flat or bool(lines and not edges), 1 + flat.count(0))


@quantity(None, CLASS, kind="internal")
def territory(s: Sheet, k: int) -> Polygon:
    """Where class k is preferred to every rival. Its edges are keyed by rival."""
    require(s.problem.dimension > 1 and has_polynomial_leads(s), "the regions are not polygons")
    return where_positive(s, {j: lead_over(s, k, j) for j in rivals(s, k)})


def has_polygons(s: Sheet) -> bool:
    return all(s.has(territory(k)) for k in s.classes)
