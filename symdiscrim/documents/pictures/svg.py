"""A picture in SVG."""

from collections.abc import Callable
from html import escape

from symdiscrim.core.writing.plots import Line
from symdiscrim.core.writing.steps import Inline
from symdiscrim.documents.pictures.shapes import FONT_SIZE, Colour, Label, Picture, Shape

_ANCHORS = {"left": "start", "right": "end", "centre": "middle", "up": "middle"}
PIXELS_PER_POINT = 1.5


def svg(picture: Picture, phrase: Callable[[Inline], str]) -> str:
    """`phrase` gives a label as plain text."""
    width, height = picture.width, round(picture.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 {-height} {width:.0f} {height}" '
        f'width="{width * PIXELS_PER_POINT:.0f}" role="img" font-family="serif" '
        f'font-size="{FONT_SIZE:.0f}" stroke-linejoin="round" fill-rule="evenodd">'
        f'<rect y="{-height}" width="100%" height="100%" fill="white"/>'
        f"{''.join(map(_shape, picture.shapes))}"
        f"{''.join(_label(label, phrase(label.text)) for label in picture.labels)}</svg>"
    )


def _colour(colour: Colour | None) -> str:
    return "#" + bytes(colour).hex() if colour else "none"


def _shape(shape: Shape) -> str:
    style = f'fill="{_colour(shape.fill)}"' + (' class="curve"' if shape.is_curved else "")
    if pen := shape.pen:
        style += f' stroke="{_colour(pen.colour)}" stroke-width="{pen.width}"'
        if pen.dash:
            style += f' stroke-dasharray="{" ".join(map(str, pen.dash))}"'
    paths = (
        "".join(_line([(x + dx, y + dy) for x, y in line], shape) for line in shape.lines)
        for dx, dy in shape.places or [(0, 0)]
    )
    return f"<g {style}>" + "".join(f'<path d="{path}"/>' for path in paths) + "</g>"


def _line(line: Line, shape: Shape) -> str:
    start, *rest = (f"{x:.1f},{-y:.1f}" for x, y in line)
    return f"M{start}{'C' if shape.is_curved else 'L'}{' '.join(rest)}{'Z' if shape.fill else ''}"


def _label(label: Label, text: str) -> str:
    x, y = label.point
    place = f"translate({x:.1f} {-y:.1f}){' rotate(-90)' if label.anchor == 'up' else ''}"
    anchor = _ANCHORS[label.anchor]
    return f'<text transform="{place}" dy=".33em" text-anchor="{anchor}">{escape(text)}</text>'
