"""The decision at a point: every rule chooses the option with the least loss."""

from collections.abc import Mapping
from functools import reduce

import sympy as sp

from symdiscrim.core.errors import Unavailable
from symdiscrim.core.sheet import POINT, Sheet, quantity
from symdiscrim.methods.calibration.level import is_on_line
from symdiscrim.methods.calibration.line import by_ratio
from symdiscrim.methods.canonical.centroids import centroid_distance
from symdiscrim.methods.kinds import NARROW, has_fair_costs, has_two_classes, is_bayes, require
from symdiscrim.methods.moments.priors import is_calibrated
from symdiscrim.methods.rules.densities import density_at
from symdiscrim.methods.rules.discriminant import discriminant_at
from symdiscrim.methods.rules.distances import distance_at, point
from symdiscrim.methods.rules.odds import likelihood_ratio
from symdiscrim.methods.rules.options import REJECT, option_label, options
from symdiscrim.methods.rules.pairwise import is_pairwise, unbeaten
from symdiscrim.methods.rules.partition import cells
from symdiscrim.methods.rules.posteriors import conditional_risk, joint, require_possible, risk
from symdiscrim.methods.rules.regions import partition
from symdiscrim.methods.rules.scores import score_at
from symdiscrim.methods.univariate.charts import values_at
from symdiscrim.methods.validation.screen.proved import proved_decision

Decision = str | tuple[str, ...]  # a label, REJECT, or those that tie


def is_by_sign(s: Sheet) -> bool:
    """Whether the sign of the discriminant function decides."""
    return has_two_classes(s) and s.problem.is_normal and has_fair_costs(s)


def is_by_region(s: Sheet) -> bool:
    """A level set by the errors may split a span of ties, so the regions decide."""
    return is_calibrated(s) and is_on_line(s)


def losses(s: Sheet, i: int) -> dict[str, sp.Expr]:
    """What the rule minimises at point i, for each option."""
    problem = s.problem
    if problem.reject_cost is not None:
        risks = [*[s[conditional_risk(i, k)] for k in s.classes], problem.reject_cost]
        return {option_label(s, o): risk for o, risk in zip(options(s), risks, strict=True)}
    if is_by_sign(s):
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


def least(s: Sheet, choices: Mapping[str, sp.Expr]) -> Decision:
    """The option of least loss, or all that tie for it exactly."""
    lowest = reduce(lambda a, b: b if s.sign(a - b) == 1 else a, choices.values())
    signs = {label: s.sign(loss - lowest) for label, loss in choices.items()}
    if set(signs.values()) <= {0, 1}:
        best = tuple(label for label, sign in signs.items() if sign == 0)
        return best if len(best) > 1 else best[0]
    symbols = ", ".join(sorted({x.name for loss in choices.values() for x in loss.free_symbols}))
    why = (
        f"the decision depends on the value of {symbols}" if symbols else "it is too close to call"
    )
    raise Unavailable("", why, NARROW if symbols else "")


@quantity(None, POINT, kind="label", answer="decisions")
def decision(s: Sheet, i: int) -> Decision:
    if (made := proved_decision(s, i)) is not None:
        return made
    if is_pairwise(s):
        left = s[unbeaten(i)]
        return REJECT if not left else left[0] if len(left) == 1 else tuple(left)
    require_possible(s, i)
    if is_by_region(s):
        return _by_region(s, i)
    return least(s, losses(s, i))


def _by_region(s: Sheet, i: int) -> Decision:
    """On a threshold both sides tie, unless a density jumps there and the ratio tells them apart.

    A class that cannot occur at the point is never chosen.
    """
    facts, place = s.problem.assumptions, s[point(i)]
    sides = values_at(facts, s[partition()], place)
    possible = [k for k in s.classes if s[density_at(i, k)] != 0]
    best = [k for k in possible if any(k in side for side in sides)] or possible
    if len(possible) > 1 and len(values_at(facts, s[cells()], place)) > 1:
        best = [int(k) for k in by_ratio(s, s[likelihood_ratio(i)])] or best
    labels = tuple(s.problem.labels[k] for k in best)
    return labels if len(labels) > 1 else labels[0]


@quantity(None, POINT, kind="label")
def likeliest(s: Sheet, i: int) -> Decision:
    """The Bayes decision if every mistake cost the same."""
    merit = score_at if s.problem.is_normal else joint
    return least(s, {label: -s[merit(i, k)] for k, label in enumerate(s.problem.labels)})


@decision.slip("largest-chosen")
def _(s: Sheet, i: int) -> Decision:
    return least(s, {label: -loss for label, loss in losses(s, i).items()})
