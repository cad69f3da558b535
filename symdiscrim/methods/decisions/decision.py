"""The decision at a point: every rule chooses the option with the least loss.

Many rows are decided at once by the same Forms, evaluated in floats with bounds on their error.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import sympy as sp

from symdiscrim.core.errors import InputError
from symdiscrim.core.evaluation import Arithmetic, Batch
from symdiscrim.core.forms import Value, relate
from symdiscrim.core.sheet import POINT, Quantity, Ref, Rule, Sheet, quantity
from symdiscrim.core.writing.derivation import MOST_TABLE_ROWS, Derivation, table
from symdiscrim.core.writing.steps import say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decision_rule import Decision, is_imposed, rule_of
from symdiscrim.methods.decisions.discriminant import discriminant_at, discriminants_at_points
from symdiscrim.methods.decisions.odds import (
    has_one_threshold,
    likelihood_ratio,
    ratio_threshold,
    ratios_at_points,
)
from symdiscrim.methods.decisions.options import least, verdict
from symdiscrim.methods.decisions.posteriors import is_possible, joint, require_possible
from symdiscrim.methods.decisions.regions import region
from symdiscrim.methods.decisions.screening import screened_by_columns
from symdiscrim.methods.densities.densities import density_at
from symdiscrim.methods.densities.distances import distance_at
from symdiscrim.methods.densities.points import open_points, point, point_table
from symdiscrim.methods.densities.scores import quadratic_score, score_at
from symdiscrim.methods.kinds import (
    has_fair_costs,
    has_two_classes,
    is_bayes,
    is_shifted,
    require,
)
from symdiscrim.methods.notation import sides

if TYPE_CHECKING:
    from symdiscrim.core.algebra.rows import Rows

Pins = Callable[[Any, Arithmetic], Mapping[Ref, Any]]  # (rows, their arithmetic) -> a fork's pins
MOST_UNSCREENED = 24  # rows or points, up to which exact arithmetic is as quick as floats


# Far from the origin a linear score loses its digits, and the route through distances keeps them.
# The score then gains a term that all classes share.
BY_DISTANCES: dict[Quantity | Ref, Rule] = {
    discriminant_at: discriminant_at.routes["distances"],
    score_at: lambda s, i, k: quadratic_score(s, k, distance_at(i, k)),
}


def is_by_sign(s: Sheet) -> bool:
    """Whether the sign of the discriminant function decides."""
    return has_two_classes(s) and s.problem.is_normal and has_fair_costs(s) and not is_imposed(s)


def is_by_discriminant(s: Sheet) -> bool:
    return is_by_sign(s) and s.problem.reject_cost is None


def losses(s: Sheet, i: int) -> dict[str, sp.Expr]:
    """What the rule minimises at point i, for each option."""
    if is_by_discriminant(s):
        return dict(zip(s.problem.labels, (sp.S.Zero, s[discriminant_at(i)]), strict=True))
    return rule_of(s).losses(s, i)


@quantity(None, POINT, kind="label", answer="decisions")
def decision(s: Sheet, i: int) -> Decision:
    if (made := _screened_decision(s, i)) is not None:
        return made
    if s.problem.is_naive and not is_possible(s, i):  # every product is 0, so all classes tie
        return s.problem.labels
    require_possible(s, i)
    return rule_of(s).decide(s, i) or least(s, losses(s, i))


@quantity(kind="internal")
def sure_decisions(s: Sheet) -> list[Decision | None]:
    """The decision at each row of the Batch pinned as point 0; None if the bounds leave it open."""
    require(isinstance(s.held(point(0)), Batch), "it needs many rows")
    from symdiscrim.core.bounds import sure_least

    if (made := rule_of(s).decide_batch(s)) is not None:
        return made
    choices = losses(s, 0)
    labels = [*choices, None]
    return [labels[k] for k in sure_least(list(choices.values()), s[point(0)])]


def screened(
    s: Sheet, rows: Rows, pins: Pins = lambda x, _: {point(0): x}
) -> list[Decision | None]:
    """The decisions that floats prove, and None for the rows that need exact arithmetic."""
    problem = s.problem
    if is_imposed(s) or not can_screen(s, rows):
        return [None] * len(rows)
    if problem.is_naive:
        return screened_by_columns(s, rows)
    from symdiscrim.core.bounds import BOUNDED, blocks

    made: list[Decision | None] = []
    for block in blocks(rows):
        found: list[Decision | None] = [None] * block.mid.shape[-1]
        with suppress(InputError):  # exact arithmetic then decides the rows, or gives the reason
            pinned = pins(block, BOUNDED)
            found = s.suppose(pinned, sure_decisions(), BOUNDED)
            if found.count(None) > MOST_UNSCREENED and not (s.pins or s.swaps):
                again = s.fork(swaps=BY_DISTANCES).suppose(pinned, sure_decisions(), BOUNDED)
                found = [one or other for one, other in zip(found, again, strict=True)]
        made += found
    return made


def can_screen(s: Sheet, rows: Rows) -> bool:
    problem = s.problem
    is_few = max(len(rows), problem.size) <= MOST_UNSCREENED
    has_floats = problem.is_normal or (problem.is_naive and is_bayes(s))
    return has_floats and not (is_few or problem.symbols or _has_pinned_point(s))


def _has_pinned_point(s: Sheet) -> bool:
    """Whether a value is fixed for one point, and so must not serve for all."""
    return any(isinstance(ref, Ref) and POINT in ref.quantity.over for ref in (*s.pins, *s.swaps))


@quantity(kind="internal")
def screened_points(s: Sheet) -> list[Decision | None]:
    return [] if s.problem.points is None else screened(s, s.problem.points)


def _screened_decision(s: Sheet, i: int) -> Decision | None:
    if s.problem.point_count <= max(MOST_UNSCREENED, i) or point(i) in s.pins:
        return None
    s[point(i)]  # The point is read so that a fork which pins it does not keep this decision.
    made: Decision | None = s[screened_points()][i]
    return made


@quantity(None, POINT, kind="label")
def likeliest(s: Sheet, i: int) -> Decision:
    """The Bayes decision if every mistake cost the same."""
    merit = score_at if s.problem.is_normal else joint
    return least(s, {label: -s[merit(i, k)] for k, label in enumerate(s.problem.labels)})


@decision.slip("largest-chosen")
def _(s: Sheet, i: int) -> Decision:
    return least(s, {label: -loss for label, loss in losses(s, i).items()})


def criterion(d: Derivation) -> str:
    """Derive what the rule compares, and return the key of the sentence that decides."""
    s = d.sheet
    if rule_of(s).draws_regions(s) and not is_imposed(s):
        d.need(*topics_for(s, region))
        return "points.decide_by_region"
    if s.problem.route == "ratio" and is_shifted(s) and all(map(s.has, s.refs(likelihood_ratio))):
        d.need(ratios_at_points)
        return "points.decide_by_ratio" if has_one_threshold(s) else "points.decide_by_band"
    if is_by_discriminant(s):
        d.need(discriminants_at_points)
        return "points.decide_by_sign"
    return rule_of(s).explain_losses(d)


@explains(decision)
def decisions(d: Derivation) -> None:
    s, count, labels = d.sheet, d.sheet.problem.point_count, d.sheet.problem.labels
    key = criterion(d)
    open_points(d)
    declining = {} if s.problem.reject_cost is None else {"cost": Value(s.problem.reject_cost)}
    made = point_table(s, [say("points.decision")], lambda i: [verdict(s[decision(i)], labels)])
    if count > 1:
        d.finds(*s.refs(decision))
        d.step(key, made, **sides(s), **declining)
    else:
        if key != "points.decide_by_sign":  # the line before ends with the sign
            d.step(key, **sides(s), **declining)
        d.finds(decision(0))
        conclude(d, s[decision(0)])
    is_open = count == 1 and likelihood_ratio(0) not in d.found
    if ratio_threshold in d.asked and is_open and not s.problem.is_normal:
        _against_threshold(d)
    if _weighs_costs_only(s) and all(map(s.has, s.refs(likeliest))):
        _without_costs(d)


def _weighs_costs_only(s: Sheet) -> bool:
    problem = s.problem
    is_few = problem.point_count <= MOST_TABLE_ROWS
    return problem.has_costs and is_bayes(s) and problem.reject_cost is None and is_few


def _against_threshold(d: Derivation) -> None:
    s = d.sheet
    if density_at(0, 0) in d.found and s.problem.reject_cost is None and s.has(likelihood_ratio(0)):
        order = s.sign(s[likelihood_ratio(0)] - s[ratio_threshold()])
        if order is not None:
            comparison = relate(likelihood_ratio(0), ("=", ">", "<")[order], ratio_threshold())
            d.step("points.ratio", d.chain(likelihood_ratio(0)), comparison=comparison)


def _without_costs(d: Derivation) -> None:
    s = d.sheet
    changed = [i for i in range(s.problem.point_count) if s[likeliest(i)] != s[decision(i)]]
    if not changed:
        d.step("points.costs_change_nothing")
    elif s.problem.point_count == 1:
        made = s[likeliest(0)]
        d.step(
            "points.without_costs" if isinstance(made, str) else "points.tied_without_costs",
            decision=made,
        )
    else:
        header = [say("statement.point"), say("points.likeliest")]
        rows = [[point(i), verdict(s[likeliest(i)], s.problem.labels)] for i in changed]
        d.step("points.costs_change", table(header, rows, list))


def conclude(d: Derivation, made: Decision) -> None:
    labels = d.sheet.problem.labels
    if not isinstance(made, str):
        d.step("points.tied", point=point(0), labels=tuple(verdict(o, labels) for o in made))
    else:
        d.step(
            "points.assigned" if made in labels else "points.rejected", point=point(0), label=made
        )
