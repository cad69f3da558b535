"""Whether the route that a problem names can lead to the answers that it bears on."""

from collections.abc import Collection

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.sheet import Quantity, Sheet
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.discriminant import is_cut_weighted
from symdiscrim.methods.densities.distances import FROM_FUNCTIONS
from symdiscrim.methods.fisher.direction import direction, has_weights
from symdiscrim.methods.fisher.lagrange import correlation_ratio
from symdiscrim.methods.fisher.ratio import best_slope
from symdiscrim.methods.kinds import (
    has_means,
    has_quadratic_scores,
    has_two_classes,
    is_bayes,
    is_linear,
    is_pairwise,
    is_shifted,
)

OF_THE_RULE = {*FROM_FUNCTIONS, "decisions", "posteriors", "confusion", "apparent_error"}


def check_route(s: Sheet, answers: Collection[Quantity]) -> None:
    """Refuse a route that cannot apply. Answers on which it has no bearing do not count."""
    if s.problem.route is None:
        return
    is_of_rule = any(answer.answer in OF_THE_RULE for answer in answers)
    why = _against_direction(s) if direction in answers else ""
    if is_of_rule and not (direction in answers and s.problem.route == "ratio"):
        why = why or _against_rule(s)
    if why:
        raise InputError("route", why, "Name another route, or remove `route` for the shortest.")


def _against_direction(s: Sheet) -> str:
    route = s.problem.route
    if route == "weights" and not has_weights(s):
        return words("the weights give the direction only from the means of two classes")
    if route == "ratio" and s.problem.dimension != 2:
        return words("the correlation ratio F(k) gives the direction only in two variables")
    found = {"ratio": best_slope(), "lagrange": correlation_ratio()}.get(route or "")
    if found and not s.has(found):
        return words(
            "these givens do not determine the correlation ratio that this route maximises"
        )
    return ""


def _against_rule(s: Sheet) -> str:
    route = s.problem.route
    if route in ("ratio", "lagrange") and rule_of(s).is_projection:
        return _against_direction(s)
    if route == "ratio":
        is_ratio = has_two_classes(s) and is_shifted(s)
        return "" if is_ratio else words("this rule does not compare the densities of two classes")
    if not (s.problem.is_normal and has_means(s)):
        return words("this route needs normal classes with their means")
    if route == "weights" and not is_linear(s):
        return words("weights belong to a linear rule, and the model is quadratic")
    if route == "weights" and is_bayes(s) and has_quadratic_scores(s) and not has_two_classes(s):
        return words(
            "a covariance stated in each class gives quadratic scores, which have no weights"
        )
    if route == "distances" and (is_pairwise(s) or is_cut_weighted(s)):
        return words("this rule does not choose by the distances to the means")
    return ""
