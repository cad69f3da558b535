"""What a figure shows, in the units of its axes. Everything lies inside the axes' ranges.

A `series` picks a colour, and with it a dash, a marker and a shade that differ in greyscale too.
Series None is neutral. Layers with a `label` are listed in the legend.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from symdiscrim.core.writing.steps import Inline

Point: TypeAlias = tuple[float, float]
Line: TypeAlias = Sequence[Point]


@dataclass(frozen=True)
class Scale:
    """An axis. It has round ticks, unless `ticks` names places on it."""

    label: Inline
    low: float
    high: float
    ticks: Sequence[tuple[float, Inline]] | None = None


@dataclass(frozen=True)
class Area:
    """What lies inside an odd number of the outlines."""

    outlines: Sequence[Line]
    series: int | None = None
    label: Inline = ""
    is_strong: bool = False


@dataclass(frozen=True)
class Curve:
    """A `guide` is a thin broken line."""

    lines: Sequence[Line]
    series: int | None = None
    label: Inline = ""
    style: Literal["main", "guide"] = "main"


@dataclass(frozen=True)
class Ellipse:
    """centre + first·cos t + second·sin t"""

    centre: Point
    first: Point
    second: Point
    series: int
    label: Inline = ""


@dataclass(frozen=True)
class Dots:
    points: Sequence[Point]
    series: int | None = None
    label: Inline = ""
    is_large: bool = False


@dataclass(frozen=True)
class Note:
    """Words beside a point, or centred on it."""

    point: Point
    text: Inline
    is_centred: bool = False


Layer: TypeAlias = Area | Curve | Ellipse | Dots | Note


@dataclass(frozen=True)
class Plot:
    """Layers are drawn in order. `aspect` is the height of the frame over its width.

    `remarks` are sentences to add to the caption.
    """

    x: Scale
    y: Scale
    layers: Sequence[Layer]
    aspect: float = 0.55
    remarks: Sequence[Inline] = ()
