"""Fisher's rule, which projects on the axes that separate best and takes the nearest centroid."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from symdiscrim.core.evaluation import Batch
from symdiscrim.core.forms import Form, Name, Value, op
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.core.writing.steps import Say, say
from symdiscrim.methods.canonical.centroids import (
    centroid_distance,
    centroid_distances,
    centroids,
    keeps_every_axis,
    kept_metric,
    nearest_centroid,
)
from symdiscrim.methods.decisions.leads import list_leads
from symdiscrim.methods.densities.distances import distance_at
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.fisher.direction import best_direction
from symdiscrim.methods.kinds import has_two_classes
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import covariance
from symdiscrim.methods.notation import Pair, label, observation
from symdiscrim.methods.rules.distance import Distance

METRIC = Name("G")


def _centroid_loss(s: Sheet, i: int, k: int) -> sp.Expr:
    """The axes have no bounds. Where all are kept, they rank the classes as the distances do."""
    if not isinstance(s[point(i)], Batch):
        return s[centroid_distance(i, k)]
    if isinstance(s[covariance()], Batch) and "share" not in s.problem.stated:
        return s[distance_at(i, k)]
    gap = Value(s.evaluate(point(i) - mean(k)))
    return s.evaluate(gap.T * kept_metric() * gap)


class Fisher(Distance):
    """With every axis kept, it decides as the distance rule does."""

    name = "fisher"
    is_linear = is_projection = True

    def losses(self, s: Sheet, i: int) -> dict[str, sp.Expr]:
        return {label(s, k): _centroid_loss(s, i, k) for k in s.classes}

    def lead(self, s: Sheet, pair: Pair) -> Form:
        if keeps_every_axis(s):
            return super().lead(s, pair)
        first, second = map(mean, pair)
        metric = op("shorthand", METRIC, s[kept_metric()])
        return (first - second).T * metric * (observation(s) - (first + second) / 2)

    def is_refit_by_formula(self, s: Sheet) -> bool:
        return has_two_classes(s) or "share" not in s.problem.stated

    def statement(self, s: Sheet) -> Iterator[Say]:
        cut = s.problem.conventions.cutoff if has_two_classes(s) else "centroid"
        yield say(f"statement.rule_fisher_{cut}")

    def explain_axis(self, d: Derivation) -> None:
        if d.sheet.problem.route in ("ratio", "lagrange"):
            d.need(best_direction)

    def explain_functions(self, d: Derivation) -> None:
        d.need(nearest_centroid)

    def explain_leads(self, d: Derivation) -> None:
        if keeps_every_axis(d.sheet):
            super().explain_leads(d)
            return
        d.need(centroids)
        d.part("boundaries.title")
        total = op("series", Name("a", "j") * Name("a", "j").T, Name("j"))
        d.step("boundaries.metric", equalities(METRIC, total, d.show(d.sheet[kept_metric()])))
        list_leads(d, "boundaries.by_centroids")

    def explain_losses(self, d: Derivation) -> str:
        if d.sheet.problem.route == "weights":
            return super().explain_losses(d)
        d.need(centroid_distances)
        return "points.decide_by_distance"
