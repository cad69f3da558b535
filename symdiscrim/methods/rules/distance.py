"""The distance rule, which chooses the nearest mean in Mahalanobis distance."""

import sympy as sp

from symdiscrim.core.forms import HALF, Form, relate
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.methods.decision_rule import DecisionRule
from symdiscrim.methods.decisions.leads import leads_at_points, list_leads
from symdiscrim.methods.densities.distances import (
    distance,
    distance_at,
    distances_at_points,
    expanded_distances,
)
from symdiscrim.methods.kinds import is_linear, is_worked
from symdiscrim.methods.moments.inverses import divided, model_inverses
from symdiscrim.methods.moments.means import mean, means
from symdiscrim.methods.moments.scatter import covariance
from symdiscrim.methods.notation import Pair, inner, label, observation, worked_out
from symdiscrim.methods.presenting import definition, is_written_out
from symdiscrim.methods.pruning import pruned


def _by_weights(d: Derivation, ref: Ref) -> Form:
    """Half the difference of two distances under one covariance, as wᵀ(x − m)."""
    s, (first, second) = d.sheet, map(mean, ref.index[0])
    weights = divided(s, first - second, covariance())
    midpoint = worked_out(s, (first + second) / 2)
    formula = inner(s, worked_out(s, weights), observation(s) - midpoint)
    if not is_written_out(d):
        d.finds(ref)
        return relate(ref, "=", formula)
    return pruned(d.result(ref, formula, d.substituted(formula)))


class Distance(DecisionRule):
    name = "distance"

    def losses(self, s: Sheet, i: int) -> dict[str, sp.Expr]:
        return {label(s, k): s[distance_at(i, k)] for k in s.classes}

    def lead(self, s: Sheet, pair: Pair) -> Form:
        return HALF * (distance(pair[1]) - distance(pair[0]))

    def explain_functions(self, d: Derivation) -> None:
        d.need(means, model_inverses)

    def explain_leads(self, d: Derivation) -> None:
        s = d.sheet
        if is_linear(s) and s.problem.route != "distances":
            d.need(means, model_inverses)
            list_leads(d, "pairs.by_weights", _by_weights)
            return
        d.need(means, expanded_distances if is_worked(s) else model_inverses)
        if not is_worked(s):
            d.part("boundaries.title")
            d.step("scores.distance", definition(d, distance(0)), label=label(s, 0))
        list_leads(d, "boundaries.by_distances")

    def explain_losses(self, d: Derivation) -> str:
        if d.sheet.problem.route == "weights":
            d.need(leads_at_points)
            return "points.decide_by_leads"
        d.need(distances_at_points)
        return "points.decide_by_distance"
