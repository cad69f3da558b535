"""The few things a picture is made of. Lengths are in points, and y runs upwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, pi, sin
from typing import Literal

from symdiscrim.core.writing.plots import Line, Point
from symdiscrim.core.writing.steps import Inline

Colour = tuple[int, int, int]
BLACK, GREY, WHITE = (0, 0, 0), (90, 90, 90), (255, 255, 255)
FONT_SIZE = 10.0
OWN_FIGURE = "symdiscrim figure"  # its name in Word, which tells it from a student's picture

_COLOURS = ((0, 90, 160), (200, 80, 0), (0, 125, 85), (160, 70, 140), (130, 100, 0), (70, 70, 70))
_TINTS = (0.21, 0.08, 0.145, 0.36, 0.12, 0.17)  # so that neighbours differ in lightness
_DASHES = ((), (5, 2.5), (1.2, 1.8), (6, 2, 1.2, 2), (9, 3), (3, 2, 1, 2, 1, 2))
# Each marker has a number of corners, a radius, and the angle of its first corner in degrees.
_POLYGONS = ((8, 0.9, 22.5), (3, 1.3, 90), (4, 1.15, 45), (4, 1.2, 0), (3, 1.3, 30), (5, 1.1, 90))


@dataclass(frozen=True)
class Pen:
    colour: Colour = BLACK
    width: float = 0.5
    dash: tuple[float, ...] = ()


@dataclass(frozen=True)
class Shape:
    """A closed or open path, drawn once, or shifted to each of `places`.

    The lines of a curved shape hold a start, then two controls and an end for each arc.
    """

    lines: Sequence[Line]
    pen: Pen | None
    fill: Colour | None = None
    is_curved: bool = False
    places: Sequence[Point] = ()


@dataclass(frozen=True)
class Label:
    """`anchor` is the side of the text that touches the point. `up` is centred and turned."""

    point: Point
    text: Inline
    anchor: Literal["left", "right", "centre", "up"]


@dataclass(frozen=True)
class Picture:
    """`frame` holds the lower left and the upper right corner of the axes."""

    width: float
    height: float
    shapes: Sequence[Shape]
    labels: Sequence[Label]
    frame: tuple[Point, Point]


def colour(series: int | None) -> Colour:
    return BLACK if series is None else _COLOURS[series % len(_COLOURS)]


def shade(series: int | None, is_strong: bool) -> Colour:
    tint = 0.3 if series is None else _TINTS[series % len(_TINTS)]
    if is_strong and series is not None:
        tint = 2 * tint + 0.1
    red, green, blue = (round(255 - tint * (255 - part)) for part in colour(series))
    return red, green, blue


def dash(series: int | None) -> tuple[float, ...]:
    return () if series is None else _DASHES[series % len(_DASHES)]


def marker(series: int | None, size: float, places: Sequence[Point]) -> Shape:
    """Return a polygon, filled for every other series, or a cross for the neutral one."""
    if series is None:
        arms = [[(-size, -size), (size, size)], [(-size, size), (size, -size)]]
        return Shape(arms, Pen(width=1.0), places=places)
    corners, radius, start = _POLYGONS[series % len(_POLYGONS)]
    angles = [pi * (start / 180 + 2 * i / corners) for i in range(corners)]
    outline = [(size * radius * cos(angle), size * radius * sin(angle)) for angle in angles]
    is_hollow = (series + series // len(_POLYGONS)) % 2
    fill = WHITE if is_hollow else colour(series)
    return Shape([outline], Pen(colour(series), 0.6), fill, places=places)
