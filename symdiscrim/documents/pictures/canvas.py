"""Laying a plot out: the frame, its ticks, the layers and the legend."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from math import ceil, floor, log10

from symdiscrim.core.writing.numerals import signed
from symdiscrim.core.writing.plots import Area, Curve, Dots, Ellipse, Line, Note, Plot, Point, Scale
from symdiscrim.core.writing.steps import Inline
from symdiscrim.documents.pictures import shapes
from symdiscrim.documents.pictures.shapes import FONT_SIZE, GREY, Label, Pen, Picture, Shape

WIDTH = 330.0
LINE = 14.0  # the height of a line of text
KEY = 18.0  # the width of a sample in the legend
_ARC = 0.5523  # Bézier control points this far along the tangents give a quarter of a circle
_CIRCLE = (
    *((1, 0), (1, _ARC), (_ARC, 1), (0, 1), (-_ARC, 1), (-1, _ARC), (-1, 0)),
    *((-1, -_ARC), (-_ARC, -1), (0, -1), (_ARC, -1), (1, -_ARC), (1, 0)),
)
Drawn = Area | Curve | Ellipse | Dots


def ticks(scale: Scale, most: int) -> Sequence[tuple[float, Inline]]:
    """Return about `most` ticks or fewer, a step of 1, 2 or 5 times a power of ten apart."""
    if scale.ticks is not None:
        return scale.ticks
    least = (scale.high - scale.low) / most
    power = floor(log10(least))
    steps = (Decimal(digit).scaleb(power).normalize() for digit in (1, 2, 5, 10))
    step = next(step for step in steps if float(step) >= least * (1 - 1e-9))
    counts = range(ceil(scale.low / float(step)), floor(scale.high / float(step)) + 1)
    values = [(count * step).normalize() for count in counts]
    return [(float(v), signed(Decimal(f"{v:f}") if abs(v) < 10**7 else v)) for v in values]


def picture(plot: Plot, ems: Callable[[Inline], float]) -> Picture:
    """Lay the plot out on the page. `ems` estimates the width of a text."""
    return _Canvas(plot, lambda text: FONT_SIZE * ems(text)).picture()


def _shape(layer: Drawn, lines: Sequence[Line]) -> Shape:
    """Give these lines the colour, dash or marker of their layer."""
    series = layer.series
    if isinstance(layer, Area):
        return Shape(lines, None, shapes.shade(series, layer.is_strong))
    if isinstance(layer, Dots):
        size = 3.6 if layer.is_large else 2.5 if len(layer.points) < 40 else 1.8
        return shapes.marker(series, size, lines[0])
    if isinstance(layer, Curve) and layer.style == "guide":
        return Shape(lines, Pen(GREY, 0.7, (3, 2)))
    width = 0.7 if isinstance(layer, Ellipse) else 1.2
    return Shape(lines, Pen(shapes.colour(series), width, shapes.dash(series)))


class _Canvas:
    def __init__(self, plot: Plot, measure: Callable[[Inline], float]) -> None:
        self.plot, self.measure = plot, measure
        self.shapes: list[Shape] = []
        self.labels: list[Label] = []
        self.legend = self._legend_rows()
        self.y_ticks = ticks(plot.y, 7 if plot.aspect > 0.6 else 5)
        widest = max((measure(text) for _, text in self.y_ticks), default=0.0)
        self.left, self.right = widest + 6 + (LINE + 2 if plot.y.label else 0), WIDTH - 14
        self.bottom = LINE * (len(self.legend) + 2) + 6
        self.top = self.bottom + plot.aspect * (self.right - self.left)

    def picture(self) -> Picture:
        for layer in self.plot.layers:
            if isinstance(layer, Note):
                self._note(layer)
            elif lines := [line for line in map(self._placed, _lines(layer)) if line]:
                shape = _shape(layer, lines)
                self.shapes.append(replace(shape, is_curved=isinstance(layer, Ellipse)))
        self._axes()
        self._legend()
        frame = (self.left, self.bottom), (self.right, self.top)
        return Picture(WIDTH, self.top + LINE / 2, self.shapes, self.labels, frame)

    def _placed(self, line: Line) -> list[Point]:
        x, y, left, bottom = self.plot.x, self.plot.y, self.left, self.bottom
        across, up = (self.right - left) / (x.high - x.low), (self.top - bottom) / (y.high - y.low)
        return [(left + (a - x.low) * across, bottom + (b - y.low) * up) for a, b in line]

    def _note(self, note: Note) -> None:
        """Place the note above and to the right of its point, if the frame has room there."""
        ((x, y),) = self._placed([note.point])
        width = self.measure(note.text)
        if note.is_centred:
            x = min(max(x, self.left + width / 2 + 3), self.right - width / 2 - 3)
            y = min(max(y, self.bottom + LINE / 2), self.top - LINE / 2)
            self.labels.append(Label((x, y), note.text, "centre"))
            return
        y += 8 if y + LINE < self.top else -8
        if x + width + 4 < self.right:
            self.labels.append(Label((x + 4, y), note.text, "left"))
        else:
            self.labels.append(Label((x - 4, y), note.text, "right"))

    def _axes(self) -> None:
        plot, left, right, bottom, top = self.plot, self.left, self.right, self.bottom, self.top
        lines = [[(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]]
        x_ticks = ticks(plot.x, 8)
        if max((self.measure(text) for _, text in x_ticks), default=0) > 30:
            x_ticks = ticks(plot.x, 4)
        for value, text in x_ticks:
            ((x, _),) = self._placed([(value, 0)])
            lines.append([(x, bottom), (x, bottom - 3)])
            self.labels.append(Label((x, bottom - 10), text, "centre"))
        for value, text in self.y_ticks:
            ((_, y),) = self._placed([(0, value)])
            lines.append([(left, y), (left - 3, y)])
            self.labels.append(Label((left - 5, y), text, "right"))
        self.shapes.append(Shape(lines, Pen()))
        self.labels.append(Label(((left + right) / 2, bottom - 10 - LINE), plot.x.label, "centre"))
        if plot.y.label:
            self.labels.append(Label((LINE / 2, (bottom + top) / 2), plot.y.label, "up"))

    def _legend_rows(self) -> list[list[tuple[list[Drawn], float]]]:
        """Each entry is the layers that share a label, and the width that it takes."""
        labelled = [each for each in self.plot.layers if not isinstance(each, Note) and each.label]
        entries: list[list[Drawn]] = []
        for layer in (layer for layer in labelled if any(_lines(layer))):
            entry = next((entry for entry in entries if entry[0].label == layer.label), None)
            if entry is None:
                entries.append([layer])
            elif type(layer) not in map(type, entry):
                entry.append(layer)
        rows: list[list[tuple[list[Drawn], float]]] = []
        for entry in entries:
            width = KEY + 10 + self.measure(entry[0].label)
            if not rows or sum(taken for _, taken in rows[-1]) + width > WIDTH:
                rows.append([])
            rows[-1].append((entry, width))
        return rows

    def _legend(self) -> None:
        for i, row in enumerate(reversed(self.legend)):
            x, y = max(WIDTH + 10 - sum(width for _, width in row), 0) / 2, LINE * (i + 0.5)
            for entry, width in row:
                self.shapes += [_shape(layer, [_sample(layer, x, y)]) for layer in entry]
                self.labels.append(Label((x + KEY + 3, y), entry[0].label, "left"))
                x += width


def _lines(layer: Drawn) -> Sequence[Line]:
    if isinstance(layer, Ellipse):
        (x, y), (a, b), (c, d) = layer.centre, layer.first, layer.second
        return [[(x + a * u + c * v, y + b * u + d * v) for u, v in _CIRCLE]]
    if isinstance(layer, Dots):
        return [layer.points]
    return layer.outlines if isinstance(layer, Area) else layer.lines


def _sample(layer: Drawn, x: float, y: float) -> Line:
    if isinstance(layer, Area):
        return [(x, y - 5), (x + KEY, y - 5), (x + KEY, y + 5), (x, y + 5)]
    return [(x + KEY / 2, y)] if isinstance(layer, Dots) else [(x, y), (x + KEY, y)]
