"""The figure of a problem in two variables, with handles on the numbers that can be dragged."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import floor, log10
from typing import Any

from symdiscrim.core.errors import InputError
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.plots import Plot, Scale
from symdiscrim.core.writing.steps import Document, Part, Say, Step, say
from symdiscrim.documents import phrase
from symdiscrim.documents.pictures import canvas, shapes
from symdiscrim.documents.pictures.svg import svg
from symdiscrim.documents.writers.html import HtmlWriter
from symdiscrim.methods.figures.floats import Floats
from symdiscrim.methods.figures.labels import variable_label
from symdiscrim.methods.figures.plane import plane
from symdiscrim.methods.kinds import has_means, is_bayes
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.plan import derive, named_answers
from symdiscrim.reading.values.entries import Entries
from symdiscrim.reading.values.typed import as_list
from symdiscrim.solution import Solution
from symdiscrim.web.request import Reply, Request

MOST_HANDLES = 60
MOST_SLIDERS = 6
STEPS_ACROSS = 30  # at least; a step is a power of ten, so that dragged numbers stay short
WATCHED = ("boundary", "error", "expected_cost", "apparent_error")


def board_of(solution: Solution, request: Request) -> Reply | None:
    """None if the problem has no such figure. A `view` that is sent holds the axes still."""
    s = solution.sheet
    _, keys = request.problem.toml(solution.options.lang)
    is_plain = not {"symbols", "unknowns", "dimension", "sample_size", "stepwise"} & keys.keys()
    if not (is_plain and s.problem.dimension == 2 and has_means(s)):
        return None
    try:
        plot = plane(Floats(s), _axes(s, request.part("view")) if "view" in request else None)
        drawn = _drawn(plot, HtmlWriter(solution.options))
    except (ValueError, ArithmeticError):  # floating point cannot draw it
        return None
    handles = list(_handles(keys, s.problem.labels))
    is_weighed = is_bayes(s) and len(s.classes) <= MOST_SLIDERS
    return drawn | {
        "handles": handles if len(handles) <= MOST_HANDLES else [],
        "priors": [[s.problem.labels[k], float(s[prior(k)])] for k in s.classes if is_weighed],
        "readout": "\n".join(HtmlWriter(solution.options).body(_readout(s))),
    }


def _axes(s: Sheet, view: Request) -> tuple[Scale, Scale]:
    left, right, bottom, top = (view.get(e, float) for e in ("left", "right", "bottom", "top"))
    return Scale(variable_label(s, 0), left, right), Scale(variable_label(s, 1), bottom, top)


def _drawn(plot: Plot, writer: HtmlWriter) -> Reply:
    """`view` gives the edges of the axes in their own units, and `box` as shares of the picture."""
    picture = canvas.picture(plot, lambda text: writer.cell_widths(text)[1])
    (left, bottom), (right, top) = picture.frame
    width, height, x, y = picture.width, round(picture.height), plot.x, plot.y
    drawn = svg(picture, lambda text: phrase(text, writer.options))
    # The page cuts the ellipses off at this frame, since a drag can take them over its edge.
    frame = f'<clipPath id="frame"><path d="M{left},{-top}H{right}V{-bottom}H{left}Z"/></clipPath>'
    return {
        "svg": drawn.replace("</svg>", f"{frame}</svg>"),
        "view": {"left": x.low, "right": x.high, "bottom": y.low, "top": y.high},
        "box": {
            **{"left": left / width, "right": right / width},
            **{"bottom": 1 - bottom / height, "top": 1 - top / height},
        },
        "decimals": [-floor(log10((each.high - each.low) / STEPS_ACROSS)) for each in (x, y)],
    }


def _handles(keys: Mapping[str, Any], labels: tuple[str, ...]) -> Iterator[Reply]:
    """One for each mean, row and point that is typed as two numbers."""
    for k, label in enumerate(labels):
        own = keys.get("classes", {}).get(label, {})
        for key in ("mean", "rows"):
            found = _pairs(own.get(key), ["classes", label, key])
            yield from (each | {"label": label, "colour": shapes.colour(k)} for each in found)
    yield from _pairs(keys.get("points"), ["points"])


def _pairs(value: Any, place: list[str | int]) -> Iterator[Reply]:
    items = as_list(value)
    if all(isinstance(each, list) for each in items):
        for i, each in enumerate(items[: MOST_HANDLES + 1]):
            yield from _pairs(each, [*place, i])
    elif len(items) == 2:
        with suppress(InputError):
            numbers = [float(Entries((), decimal_comma=False).number(each, "")) for each in items]
            yield {"place": place, "at": numbers}


def _readout(s: Sheet) -> Document:
    """The boundary and the error, as far as the givens determine them."""
    answers = []
    for name in WATCHED:
        with suppress(InputError):
            if name != "expected_cost" or s.problem.has_costs:
                answers += named_answers(s, [name])
    steps = (step for part in derive(s, answers, "answers").parts[1:] for step in part.steps)
    key = (Step(_name(step), step.displays) for step in steps if step.finds)
    return Document("", (Part("", tuple(key), numbered=False),))


def _name(step: Step) -> Say:
    return say(f"ask.{step.finds[0].quantity.answer}")
