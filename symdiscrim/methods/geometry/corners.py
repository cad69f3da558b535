"""In two variables: the corners of the regions, and where each edge ends."""

from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix, vector
from symdiscrim.core.forms import Name
from symdiscrim.core.sheet import Axis, Sheet, quantity
from symdiscrim.methods.geometry.polygons import Point, has_polygons, is_same_point, territory
from symdiscrim.methods.kinds import has_two_classes
from symdiscrim.methods.notation import coordinates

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
