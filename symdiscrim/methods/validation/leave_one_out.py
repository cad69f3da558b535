"""Each row classified by the rule built without it. The priors stay as they were."""

from functools import partial
from typing import Any

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core.errors import Unavailable, Undefined, words
from symdiscrim.core.evaluation import EXACT, Arithmetic
from symdiscrim.core.forms import Form, Name, Value, lift, op, relate
from symdiscrim.core.outcomes import position_of
from symdiscrim.core.sheet import CLASS, Ref, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.decision_rule import Decision, rule_of
from symdiscrim.methods.decisions.decision import can_screen, decision, screened
from symdiscrim.methods.decisions.screening import screened_by_columns
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.kinds import is_pairwise, is_quadratic, require
from symdiscrim.methods.moments.columns import class_tally, column_sums
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.priors import prior, size
from symdiscrim.methods.moments.scatter import (
    class_scatter,
    has_given_covariance,
    has_known_covariance,
    outer,
)
from symdiscrim.methods.moments.singular import Singular
from symdiscrim.methods.notation import X, label
from symdiscrim.methods.presenting import own_rows
from symdiscrim.methods.validation.confusion import (
    Decisions,
    apparent_error,
    completed,
    each_row,
    error_share,
    explain_rule,
    is_listed,
    misassigned,
    outcome_axis,
    row_decisions,
    table_of_counts,
    tally,
)

MOST_REFITS, MOST_REFITS_FOR_A_SLIP = 2000, 100


def without(s: Sheet, k: int, x: Any, arithmetic: Arithmetic = EXACT) -> dict[Ref, Any]:
    """The pins that take row x out of class k, and make it the point to classify.

    The sheet derives all else from these, whether x is one exact row or a Batch of rows.
    """
    pins = (
        _columns_without(s, k, x) if s.problem.is_naive else _moments_without(s, k, x, arithmetic)
    )
    return pins | {size(k): s[size(k)] - 1, point(0): x} | {ref: s[ref] for ref in s.refs(prior)}


def _moments_without(s: Sheet, k: int, x: Any, arithmetic: Arithmetic) -> dict[Ref, Any]:
    n, gap = size(k), Value(s.evaluate(Value(x) - mean(k), arithmetic))
    changed = {
        mean(k): mean(k) - gap / (n - 1),
        class_scatter(k): class_scatter(k) - (n / (n - 1)) * outer(s, gap),
    }
    return {ref: s.evaluate(form, arithmetic) for ref, form in changed.items()}


def _columns_without(s: Sheet, k: int, x: Matrix) -> dict[Ref, Any]:
    pins: dict[Ref, Any] = {}
    for j, own in enumerate(s.problem.outcomes):
        if own:
            lost, counts = position_of(own, x[j]), enumerate(s[class_tally(k, j)])
            pins[class_tally(k, j)] = tuple(count - (v == lost) for v, count in counts)
        else:
            total, squares = s[column_sums(k, j)]
            pins[column_sums(k, j)] = total - x[j], squares - x[j] ** 2
    return pins


def _refitted(s: Sheet, k: int, x: Matrix) -> Decision | None:
    try:
        return s.suppose(without(s, k, x), decision(0))  # type: ignore[no-any-return]
    except (Singular, Undefined):
        return None
    except Unavailable as refusal:
        why = words("without a row of class {label}, {why}", label=label(s, k), why=refusal.why)
        raise Unavailable(refusal.where, why, refusal.fix) from None


def _can_spare_a_row(s: Sheet, k: int) -> bool:
    problem = s.problem
    spare = problem.size - len(s.classes) - problem.dimension
    return len(own_rows(s, k)) > 1 and (spare > 0 or has_known_covariance(s) or problem.is_naive)


@quantity(None, CLASS, kind="internal")
def left_out_decisions(s: Sheet, k: int) -> Decisions:
    rows = own_rows(s, k)
    require(
        not s.problem.is_fitted,
        "a family is not fitted anew without each row",
        "Use a `test` table.",
    )
    s[row_decisions(k)]  # a rule that fails on all the rows is refused with its own reason
    if not _can_spare_a_row(s, k):
        return Decisions([None] * len(rows))
    why = words(
        "this rule is built anew for each row, which is done for up to {most} rows",
        most=MOST_REFITS,
    )
    has_updates = rule_of(s).is_refit_by_formula(s)
    require(has_updates or s.problem.size <= MOST_REFITS, why, "Use a `test` table.")
    if s.problem.is_naive and can_screen(s, rows):
        made = screened_by_columns(s, rows, left_out=k)
    else:
        made = screened(s, rows, partial(without, s, k)) if has_updates else [None] * len(rows)
    is_affordable = not s.swaps or made.count(None) <= MOST_REFITS_FOR_A_SLIP
    require(is_affordable, "there are too many rows to follow this slip through exactly")
    return completed(made, rows, lambda x: _refitted(s, k, x))


def indispensable_rows(s: Sheet) -> list[tuple[int, int]]:
    """The class and position of each row without which there is no rule."""
    every = {k: s[left_out_decisions(k)] for k in s.classes}
    lacking = {k: made for k, made in every.items() if made.counts[None]}
    return [(k, i) for k, made in lacking.items() for i, one in enumerate(made) if one is None]


@quantity(None, CLASS, outcome_axis(left_out_decisions), kind="count", answer="loo_confusion")
def loo_confusion(s: Sheet, true: int, assigned: str) -> sp.Expr:
    return tally(s, left_out_decisions, true, assigned)


@called("LOO CV E(AER)", words="leave-one-out, cross-validat, 交差検証, 交叉验证, скользящ")
@quantity(Name("E", "CV"), answer="loo_error")
def loo_error(s: Sheet) -> Form:
    for k, i in indispensable_rows(s)[:1]:
        cause = (
            words("a variance is zero")
            if s.problem.is_naive
            else words("the covariance is singular")
        )
        cause = cause if s[size(k)] > 1 else words("that class is empty")
        why = words(
            "without row {i} of class {label} {cause}, so no rule can classify it",
            i=i + 1,
            label=label(s, k),
            cause=cause,
        )
        require(False, why, 'Add rows, or ask for "loo_confusion", which counts such rows apart.')
    return error_share(s, loo_confusion)


@loo_error.slip("row-not-left-out")
def _(s: Sheet) -> Form:
    return apparent_error()


def _updates(s: Sheet) -> list[Form]:
    """What taking row x out of class k does to its mean and its scatter."""
    mean, n = Name("x", "k", "bar"), Name("n", "k")
    gap, scatter = X - mean, Name("W", "k") if is_quadratic(s) or is_pairwise(s) else Name("W")
    square = op("product", gap, gap.T) if s.problem.dimension > 1 else gap**2
    moved = relate(mean, "→", mean - (1 / (n - 1)) * gap)
    shrunk = relate(scatter, "→", scatter - (n / (n - 1)) * square)
    return [moved] if has_given_covariance(s) else [moved, shrunk]


@explains(loo_confusion, loo_error)
def leave_one_out(d: Derivation) -> None:
    s = d.sheet
    d.need(explain_rule)
    d.part("confusion.loo_title")
    if s.problem.is_naive:
        d.step("naive.updates")
    else:
        d.step("confusion.updates", *_updates(s), row=X, k=Name("k"))
    if is_listed(s):
        d.step("confusion.refitted", each_row(d, left_out_decisions, without))
    table_of_counts(d, "confusion.loo_table", loo_confusion)
    if lacking := indispensable_rows(s):
        _between_limits(d, lacking)
    else:
        d.step(
            "naive.loo_error" if s.problem.is_naive else "confusion.loo_error", d.chain(loo_error())
        )
    if s.problem.stepwise:
        d.step("confusion.selection_not_repeated")


def _between_limits(d: Derivation, lacking: list[tuple[int, int]]) -> None:
    s, wrong = d.sheet, misassigned(d.sheet, loo_confusion)
    low, high = (lift(count) / s.problem.size for count in (wrong, wrong + len(lacking)))
    k, i = lacking[0]
    d.step(
        "confusion.indispensable_scalar" if s.problem.is_naive else "confusion.indispensable",
        row=i + 1,
        label=label(s, k),
        count=len(lacking),
        low=low,
        high=high,
    )
