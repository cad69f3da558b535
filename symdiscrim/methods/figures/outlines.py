"""The outlines of the regions into which a rule divides a rectangle."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from symdiscrim.core.algebra.floats import Column
from symdiscrim.core.writing.plots import Line, Point, Scale

Plane = tuple[float, float, float]  # a·x + b·y + c
Chooser = Callable[[Column, Column], list[int]]  # the option taken at each of many points
Node = tuple[int, int]
CELLS = 56  # along each side of the grid
HALVINGS = 6
OUTSIDE = -1


@dataclass(frozen=True)
class Region:
    """`borders` are the stretches of the outlines that are off the frame."""

    outlines: Sequence[Line]
    borders: Sequence[Line]


def convex(planes: Iterable[Plane], x: Scale, y: Scale) -> Region:
    """Where every plane is positive."""
    corners = [(x.low, y.low), (x.high, y.low), (x.high, y.high), (x.low, y.high)]
    for a, b, c in planes:
        heights = [(point, a * point[0] + b * point[1] + c) for point in corners]
        corners = []
        for (start, h), (end, g) in pairwise(heights + heights[:1]):
            if h > 0:
                corners.append(start)
            if (h > 0) != (g > 0):
                corners.append(_between(start, end, h / (h - g)))
    borders = [
        (p, q)
        for p, q in pairwise(corners + corners[:1])
        if not (p[0] == q[0] in (x.low, x.high) or p[1] == q[1] in (y.low, y.high))
    ]
    return Region([corners] if corners else [], borders)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _mean(points: Sequence[Point]) -> Point:
    return sum(p[0] for p in points) / len(points), sum(p[1] for p in points) / len(points)


def _grid(scale: Scale, marks: Iterable[float]) -> list[float]:
    further = (CELLS * (mark - scale.low) / (scale.high - scale.low) for mark in marks)
    return sorted({*range(CELLS + 1), *further})


def _along(lines: Sequence[float], number: float) -> float:
    i = min(int(number), len(lines) - 2)
    return lines[i] + (number - i) * (lines[i + 1] - lines[i])


def _on(scale: Scale, cells: float) -> float:
    return scale.low + (scale.high - scale.low) * cells / CELLS


class Tracing:
    """Regions of any shape, from a grid of choices.

    Where two neighbouring nodes differ, bisection finds the crossing between them. An outline runs
    from each crossing to the middle of those in its cell, so regions meet with no gap.
    The grid has further lines through the `marks`, so a small region round one is not missed.
    """

    def __init__(self, choose: Chooser, x: Scale, y: Scale, marks: Sequence[Point] = ()) -> None:
        self._choose, self._x, self._y = choose, x, y
        self._lines = _grid(x, [a for a, _ in marks]), _grid(y, [b for _, b in marks])
        nodes = [(i, j) for i in range(len(self._lines[0])) for j in range(len(self._lines[1]))]
        across, up = (
            [_on(scale, _along(lines, i)) for i in range(len(lines))]
            for scale, lines in zip((x, y), self._lines, strict=True)
        )
        taken = choose([a for a in across for _ in up], up * len(across))
        self._taken = dict(zip(nodes, taken, strict=True))
        self._edges = [
            (node, other)
            for node, option in self._taken.items()
            for i, j in [node]
            for other in ((i + 1, j), (i, j + 1), (i - 1, j), (i, j - 1))
            if self._taken.get(other) != option
        ]
        self._crossings = self._bisected([e for e in self._edges if e[1] in self._taken])
        self._middles = self._cell_middles()

    def _in_cells(self, point: Point) -> Point:
        """From the numbers of the grid's lines, which need not be evenly spaced."""
        return _along(self._lines[0], point[0]), _along(self._lines[1], point[1])

    def _placed(self, point: Point) -> Point:
        return _on(self._x, point[0]), _on(self._y, point[1])

    def _options(self, points: Sequence[Point]) -> list[int]:
        places = [self._placed(self._in_cells(point)) for point in points]
        return self._choose(*zip(*places, strict=True)) if points else []

    def _bisected(self, edges: list[tuple[Node, Node]]) -> dict[tuple[Node, Node], Point]:
        edges = [edge for edge in edges if edge[0] < edge[1]]
        shares = [0.5] * len(edges)
        for halving in range(2, HALVINGS + 2):
            found = self._options([_between(*e, t) for e, t in zip(edges, shares, strict=True)])
            shares = [
                share + (1 if option == self._taken[edge[0]] else -1) / 2**halving
                for edge, share, option in zip(edges, shares, found, strict=True)
            ]
        crossings = {e: _between(*e, t) for e, t in zip(edges, shares, strict=True)}
        return crossings | {(end, start): point for (start, end), point in crossings.items()}

    def _cell_middles(self) -> dict[Node, Point]:
        found = defaultdict(list)
        for edge, crossing in self._crossings.items():
            found[_cell_left_of(*edge)].append(crossing)
        return {cell: _mean(crossings) for cell, crossings in found.items()}

    def region(self, option: int) -> Region:
        steps = defaultdict(list)  # out of each cell, with the region on the left
        for start, end in self._edges:
            if self._taken[start] == option:
                steps[_cell_left_of(end, start)].append((start, end))
        outlines, borders = [], []
        for cell in list(steps):
            loop = []
            while steps[cell]:
                loop.append(steps[cell].pop())
                cell = _cell_left_of(*loop[-1])
            outlines += [self._line(loop)] if loop else []
            for other, stretch in groupby(loop, lambda edge: self._taken.get(edge[1], OUTSIDE)):
                borders += [self._line(stretch)] if other > option else []
        return Region(outlines, borders)

    def _line(self, edges: Iterable[tuple[Node, Node]]) -> Line:
        points: list[Point] = []
        for start, end in edges:
            before, after = (
                self._middles.get(_cell_left_of(*e), start) for e in ((end, start), (start, end))
            )
            points += [before, self._crossings.get((start, end), start), after]
        return list(map(self._placed, simplified(list(map(self._in_cells, points)), 0.04)))


def _cell_left_of(start: Node, end: Node) -> Node:
    """Cells are named by their lower left node."""
    (i, j), (k, m) = start, end
    return min(i, k) - (m > j), min(j, m) - (k < i)


def simplified(line: Line, tolerance: float) -> Line:
    """Without the points that lie this near to the chord between those kept (Douglas, Peucker)."""
    if len(line) < 3:
        return line
    (a, b), (c, d) = line[0], line[-1]
    chord = abs(complex(c - a, d - b))
    gaps = [
        abs((x - a) * (d - b) - (y - b) * (c - a)) / chord if chord else abs(complex(x - a, y - b))
        for x, y in line
    ]
    if max(gaps) <= tolerance:
        return [line[0], line[-1]]
    far = gaps.index(max(gaps))
    return [*simplified(line[: far + 1], tolerance), *simplified(line[far:], tolerance)[1:]]


def spots(region: Region, y: Scale) -> Iterator[tuple[Point, float]]:
    """Points inside the region, each with its distance along the level to the outline."""
    for share in (0.93, 0.07, 0.75, 0.25, 0.58, 0.42):
        level = y.low + share * (y.high - y.low)
        crossings = sorted(
            _between(p, q, (level - p[1]) / (q[1] - p[1]))[0]
            for outline in region.outlines
            for p, q in pairwise([*outline, outline[0]])
            if (p[1] > level) != (q[1] > level)
        )
        for low, high in zip(crossings[::2], crossings[1::2], strict=True):
            for part in (0.5, 0.25, 0.75):
                yield (low + part * (high - low), level), min(part, 1 - part) * (high - low)
