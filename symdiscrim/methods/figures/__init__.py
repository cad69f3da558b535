"""The figures that suit what was derived. Nothing is computed until a format draws them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.plots import Plot
from symdiscrim.core.writing.steps import Figure, Part, Step, say
from symdiscrim.methods.figures import canonical, curves, line, outcomes, plane, roc
from symdiscrim.methods.figures.curves import CountErrors
from symdiscrim.methods.figures.floats import Floats
from symdiscrim.methods.kinds import has_bare_means, has_means, has_one_cut
from symdiscrim.methods.moments.unscaled import OF_THE_CURVE

Builder = Callable[[Floats], Plot]
Choice = tuple[str, Builder, set[str]]  # a name, how to draw it, and the answers that it shows
_RULES = {
    *("discriminant", "boundary", "boundaries", "inequality", "conic", "cutoff", "scores"),
    *("thresholds", "regions", "decisions", "confusion"),
}
_AXES = {"canonical_coefficients", "centroids", "canonical_scores", "centroid_distances"}
_ERRORS = {"class_errors", "error", "expected_cost"}


class Illustrator:
    """Draws each figure once. `count_errors` adds simulated points to the error against the cut."""

    def __init__(self, count_errors: Callable[..., Any] | None = None) -> None:
        self.count_errors = count_errors
        self._drawn: set[tuple[Sheet, str]] = set()

    def illustrated(
        self, d: Derivation, parts: Sequence[Part], is_asked_again: bool = False
    ) -> list[Part]:
        """Put each figure after the last step that finds what it shows, and any words on that.

        If a later part asks for the same answers again, the figures wait for that part.
        """
        steps = [list(part.steps) for part in parts]
        for name, build, answers in () if d.depth == "answers" or is_asked_again else self._new(d):
            places = (
                (own, i)
                for own in reversed(steps)
                for i in reversed(range(len(own)))
                if any(ref.quantity.answer in answers for ref in own[i].finds)
            )
            own, i = next(places, (steps[-1], len(steps[-1])))
            while i + 1 < len(own) and _goes_with_the_last(own[i + 1]):
                i += 1
            figure = Figure(name, say(f"figure.{name}"), partial(_plot, d.sheet, build))
            own.insert(i + 1, Step(None, (figure,)))
        return [replace(part, steps=tuple(own)) for part, own in zip(parts, steps, strict=True)]

    def _new(self, d: Derivation) -> Iterator[Choice]:
        count = self.count_errors and partial(self.count_errors, d.sheet.problem)
        for choice in _chosen(d, count):
            if (d.sheet, choice[0]) not in self._drawn:
                self._drawn.add((d.sheet, choice[0]))
                yield choice


def _goes_with_the_last(step: Step) -> bool:
    """Whether it only comments on the step before it, or is a figure of that step."""
    return not step.finds and all(isinstance(display, Figure) for display in step.displays)


def _chosen(d: Derivation, count_errors: CountErrors | None) -> Iterator[Choice]:
    s, problem = d.sheet, d.sheet.problem
    asked = {quantity.answer or "" for quantity in d.asked if not problem.space}
    errors = asked & _ERRORS
    rule = asked & _RULES or errors
    has_score = has_one_cut(s) and has_means(s)
    if ratio := asked & {"ratio", "stationary_points"}:
        yield "ratio", curves.correlation_ratio, ratio
    if shown := asked & OF_THE_CURVE:
        yield "roc", partial(roc.roc, asked=asked), shown
    if problem.is_categorical and (shown := errors or asked & {"regions"}):
        yield "outcomes", outcomes.bars, shown
    elif rule and problem.dimension == 1:
        is_counted = problem.given_rule and problem.has_rows and not errors
        name, build = ("rows", line.observations) if is_counted else ("densities", line.densities)
        yield name, build, errors or rule
    if rule and problem.dimension == 2 and has_means(s):
        name = "points_and_regions" if problem.has_rows else "ellipses_and_regions"
        name = "means_and_regions" if has_bare_means(s) else name
        yield name, plane.plane, rule - {"confusion"} or rule
    is_projected = problem.dimension != 2 or asked & {"direction", "confusion"}
    if rule and has_score and problem.has_rows and is_projected:
        yield "projected", line.projected, rule
    elif (axes := asked & _AXES) and has_means(s) and problem.axes is None:
        yield "canonical_axes", canonical.canonical_axes, axes
    if errors and has_score and problem.dimension > 1:
        yield "score_densities", line.score_densities, errors & {"class_errors"} or errors
    if errors and has_score:
        name = "cost_by_cut" if problem.has_costs else "error_by_cut"
        yield name, partial(curves.error_by_cut, count=count_errors), errors


def _plot(s: Sheet, build: Builder) -> Plot | None:
    """None where the givens do not determine the figure, or floating point cannot hold it."""
    try:
        floats = Floats(s)
        return replace(build(floats), remarks=tuple(floats.remarks))
    except (ValueError, ArithmeticError):
        return None
