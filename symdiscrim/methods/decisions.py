"""The decision at a point: every rule chooses the option with the least loss."""

from collections.abc import Mapping

import sympy as sp

from symdiscrim.core.errors import Unavailable
from symdiscrim.core.sheet import POINT, Sheet, quantity
from symdiscrim.methods.canonical.centroids import centroid_distance
from symdiscrim.methods.discriminant import discriminant_at
from symdiscrim.methods.distances import distance_at
from symdiscrim.methods.kinds import has_two_classes, is_bayes, require
from symdiscrim.methods.pairwise import unbeaten
from symdiscrim.methods.posteriors import conditional_risk, joint, risk
from symdiscrim.methods.scores import score_at

REJECT = "reject"
Decision = str | tuple[str, ...]  # a label, REJECT, or those that tie


def losses(s: Sheet, i: int) -> dict[str, sp.Expr]:
    """What the rule minimises at point i, for each option."""
    problem = s.problem
    if problem.reject_cost is not None:
        risks = {label: s[conditional_risk(i, k)] for k, label in enumerate(problem.labels)}
        return risks | {REJECT: problem.reject_cost}
    if has_two_classes(s) and problem.is_normal:
        return dict(zip(problem.labels, (sp.S.Zero, s[discriminant_at(i)]), strict=True))
    return {label: _loss(s, i, k) for k, label in enumerate(problem.labels)}


def _loss(s: Sheet, i: int, k: int) -> sp.Expr:
    if s.problem.rule == "distance":
        return s[distance_at(i, k)]
    if s.problem.rule == "fisher":
        return s[centroid_distance(i, k)]
    require(is_bayes(s), f"the {s.problem.rule} rule does not decide between these classes")
    if s.problem.has_costs:
        return s[risk(i, k)]
    return -s[score_at(i, k) if s.problem.is_normal else joint(i, k)]


def least(s: Sheet, options: Mapping[str, sp.Expr]) -> Decision:
    """The option of least loss, or all that tie for it exactly."""
    for loss in options.values():
        signs = {label: s.sign(other - loss) for label, other in options.items()}
        if all(sign in (0, 1) for sign in signs.values()):
            best = tuple(label for label, sign in signs.items() if sign == 0)
            return best if len(best) > 1 else best[0]
    symbols = ", ".join(sorted({x.name for loss in options.values() for x in loss.free_symbols}))
    why = (
        f"the decision depends on the value of {symbols}" if symbols else "it is too close to call"
    )
    raise Unavailable("", why, "Give numbers, or narrow them with `assume`." if symbols else "")


@quantity(None, POINT, kind="label", answer="decisions")
def decision(s: Sheet, i: int) -> Decision:
    if s.problem.rule == "pairwise":
        left = s[unbeaten(i)]
        return REJECT if not left else left[0] if len(left) == 1 else tuple(left)
    return least(s, losses(s, i))


@decision.slip("largest-chosen")
def _(s: Sheet, i: int) -> Decision:
    return least(s, {label: -loss for label, loss in losses(s, i).items()})
