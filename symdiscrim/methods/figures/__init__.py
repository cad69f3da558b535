"""The figures that suit what was derived. Nothing is computed until a format draws them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.plots import Plot
from symdiscrim.core.writing.steps import Figure, Part, Step, say
from symdiscrim.methods.figures import canonical, curves, line, plane
from symdiscrim.methods.figures.curves import CountErrors
from symdiscrim.methods.figures.floats import Floats
from symdiscrim.methods.kinds import has_means, has_one_cut

Builder = Callable[[Floats], Plot]
_RULES = {
    *("discriminant", "boundary", "boundaries", "inequality", "conic", "cutoff", "scores"),
    *("thresholds", "regions", "decisions", "confusion"),
}
_AXES = {"canonical_coefficients", "centroids", "canonical_scores", "centroid_distances"}
_ERRORS = {"class_errors", "error", "expected_cost"}


def figures(d: Derivation, count_errors: CountErrors | None = None) -> Part:
    """`count_errors` adds simulated points to the figure of the error against the cut."""
    chosen = () if d.depth == "answers" else _chosen(d, count_errors)
    displays = tuple(
        Figure(name, say(f"figure.{name}"), partial(_plot, d.sheet, build))
        for name, build in chosen
    )
    return Part(say("figure.title"), (Step(None, displays),), numbered=False)


def _chosen(d: Derivation, count_errors: CountErrors | None) -> Iterator[tuple[str, Builder]]:
    s, problem = d.sheet, d.sheet.problem
    asked = {quantity.answer for quantity in d.asked}
    has_rule, has_errors = asked & (_RULES | _ERRORS), asked & _ERRORS
    has_score = has_one_cut(s) and has_means(s)
    if asked & {"ratio", "stationary_points"}:
        yield "ratio", curves.correlation_ratio
    if has_rule and problem.dimension == 1:
        yield "densities", line.densities
    if has_rule and problem.dimension == 2 and has_means(s):
        yield "points_and_regions" if problem.has_rows else "ellipses_and_regions", plane.plane
    if has_rule and has_score and problem.has_rows:
        yield "projected", line.projected
    elif asked & _AXES and has_means(s):
        yield "canonical_axes", canonical.canonical_axes
    if has_errors and has_score and problem.dimension > 1:
        yield "score_densities", line.score_densities
    if has_errors and has_score:
        name = "cost_by_cut" if problem.has_costs else "error_by_cut"
        yield name, partial(curves.error_by_cut, count=count_errors)


def _plot(s: Sheet, build: Builder) -> Plot | None:
    """None where the givens do not determine the figure, or floating point cannot hold it."""
    try:
        floats = Floats(s)
        return replace(build(floats), remarks=tuple(floats.remarks))
    except (ValueError, ArithmeticError):
        return None
