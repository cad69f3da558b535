"""How the rule classifies rows whose classes are known: its own, each left out, or a test table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.forms import Form, Name, Value, lift
from symdiscrim.core.progress import tracked
from symdiscrim.core.sheet import CLASS, Axis, Quantity, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation, shown
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decision_rule import Decision, rule_of
from symdiscrim.methods.decisions.boundary import boundary, boundary_at
from symdiscrim.methods.decisions.decision import decision, is_by_discriminant, is_by_sign, screened
from symdiscrim.methods.decisions.discriminant import discriminant, discriminant_at
from symdiscrim.methods.decisions.options import REJECT, TIE, verdict
from symdiscrim.methods.decisions.regions import region
from symdiscrim.methods.decisions.shift import shift
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.kinds import is_worked, require
from symdiscrim.methods.notation import coordinates, label
from symdiscrim.methods.presenting import (
    as_typed,
    assigned_to,
    class_table,
    number,
    own_rows,
    row_table,
)

if TYPE_CHECKING:
    from symdiscrim.core.algebra.rows import Rows

NO_RULE = "undefined"
MOST_ROWS_SCORED = 24
MOST_ROWS_NAMED = 12
OTHER_OUTCOMES = {TIE: "confusion.tie", REJECT: "confusion.reject", NO_RULE: "confusion.no_rule"}


class Decisions(tuple[Decision | None, ...]):
    """One for each row; None where no rule could be built to decide it."""

    @cached_property
    def counts(self) -> Counter[Decision | None]:
        return Counter(self)


def completed(
    proved: Sequence[Decision | None], rows: Rows, decide: Callable[[Matrix], Decision | None]
) -> Decisions:
    """With each gap decided exactly, once for each distinct row."""
    once, made = cache(decide), list[Decision | None](proved)
    for i in tracked([i for i, known in enumerate(made) if known is None], "Classifying rows"):
        made[i] = once(rows.row(i))
    return Decisions(made)


def _classified(s: Sheet, rows: Rows) -> Decisions:
    return completed(screened(s, rows), rows, lambda x: s.suppose({point(0): x}, decision(0)))


@quantity(None, CLASS, kind="internal")
def row_decisions(s: Sheet, k: int) -> Decisions:
    return _classified(s, own_rows(s, k))


def has_test_rows(s: Sheet) -> bool:
    return any(group.test_rows is not None for group in s.problem.groups)


@quantity(None, CLASS, kind="internal")
def holdout_decisions(s: Sheet, k: int) -> Decisions:
    require(has_test_rows(s), "it needs a test table", 'Add test = "table.csv".')
    rows = s.problem.groups[k].test_rows
    return Decisions() if rows is None else _classified(s, rows)


def spare_name(s: Sheet, outcome: str) -> str:
    """What an outcome is called, if a class has taken its name."""
    return spare_name(s, f"{outcome}*") if outcome in s.problem.labels else outcome


def _outcome(s: Sheet, made: Decision | None) -> str:
    """A row that may as well be rejected as given to one class is no certain error."""
    if isinstance(made, tuple) and len(made) == 2 and REJECT in {*made} - {*s.problem.labels}:
        return REJECT
    return made if isinstance(made, str) else spare_name(s, NO_RULE if made is None else TIE)


def tally(s: Sheet, decisions: Quantity, true: int, outcome: str) -> sp.Expr:
    counts = s[decisions(true)].counts
    return sp.Integer(sum(n for made, n in counts.items() if _outcome(s, made) == outcome))


def outcome_axis(decisions: Quantity) -> Axis:
    """The classes, and whatever else befell a row."""

    def outcomes(s: Sheet) -> list[str]:
        every = {made for k in s.classes for made in s[decisions(k)].counts}
        seen = {_outcome(s, made) for made in every}
        return [*s.problem.labels, *sorted(seen - set(s.problem.labels))]

    return Axis("outcome", outcomes, lambda s, outcome: outcome)


def misassigned(s: Sheet, table: Quantity) -> int:
    """A row on the boundary is not assigned rightly, so it counts; a rejected row does not."""
    excused, labels = (spare_name(s, REJECT), spare_name(s, NO_RULE)), s.problem.labels
    wrong = [ref for ref in s.refs(table) if ref.index[1] not in (labels[ref.index[0]], *excused)]
    return int(sum(s[ref] for ref in wrong))


def error_share(s: Sheet, table: Quantity) -> Form:
    return lift(misassigned(s, table)) / int(sum(s[ref] for ref in s.refs(table)))


@quantity(None, CLASS, outcome_axis(row_decisions), kind="count", answer="confusion")
def confusion(s: Sheet, true: int, assigned: str) -> sp.Expr:
    return tally(s, row_decisions, true, assigned)


@called("APER AER err e E", words="apparent error, resubstitution, 見かけの, 回代")
@quantity(Name("APER"), answer="apparent_error")
def apparent_error(s: Sheet) -> Form:
    return error_share(s, confusion)


@apparent_error.slip("share-right")
def _(s: Sheet) -> Form:
    return 1 - error_share(s, confusion)


@quantity(None, CLASS, outcome_axis(holdout_decisions), kind="count", answer="test_confusion")
def holdout_confusion(s: Sheet, true: int, assigned: str) -> sp.Expr:
    return tally(s, holdout_decisions, true, assigned)


@quantity(Name("E", "test"), answer="test_error")
def holdout_error(s: Sheet) -> Form:
    return error_share(s, holdout_confusion)


def explain_rule(d: Derivation) -> None:
    problem = d.sheet.problem
    if problem.is_naive or (rule_of(d.sheet).is_derived and not problem.is_normal):
        d.need(*topics_for(d.sheet, shift))
        if problem.groups[0].distributions and d.sheet.has(region(0)):
            d.need(*topics_for(d.sheet, region))
    elif is_by_sign(d.sheet):
        d.need(*topics_for(d.sheet, boundary if rule_of(d.sheet).is_projection else discriminant))
    else:
        rule_of(d.sheet).explain_functions(d)


def _verdict(s: Sheet, made: Decision | None) -> Inline:
    return say(OTHER_OUTCOMES[NO_RULE]) if made is None else verdict(made, s.problem.labels)


def is_listed(s: Sheet) -> bool:
    return is_worked(s) and s.problem.size <= MOST_ROWS_SCORED


def each_row(d: Derivation, decisions: Quantity, refit: Callable[..., Any] | None = None) -> Table:
    """Every row with its decision; with two classes, also the value that decides it.

    `refit` gives the pins under which a row is classified, if the rule changes with the row.
    """
    s = d.sheet
    is_scaled = rule_of(s).is_projection and not refit and s.has(boundary())
    name, at = (boundary(), boundary_at(0)) if is_scaled else (discriminant(), discriminant_at(0))
    has_value, columns = is_by_discriminant(s), rule_of(s).columns(s)

    def line(k: int, i: int) -> list[Inline]:
        x, made = own_rows(s, k).row(i), s[decisions(k)][i]
        values: list[Inline] = [""] if has_value else []
        if has_value and made is not None:
            values = [number(d, s.suppose(refit(s, k, x) if refit else {point(0): x}, at))]
        place = dict(zip(coordinates(s), x, strict=True))
        values += [number(d, tidy(column.xreplace(place))) for column in columns]
        return [*as_typed(s, x), *values, _verdict(s, made)]

    heading = say("confusion.refitted_value", function=name) if refit else name
    header = [*map(Value, [*coordinates(s), *columns]), *([heading] if has_value else [])]
    return row_table(s, [*header, say("points.decision")], line)


def _heading(s: Sheet, outcome: str) -> Inline:
    if outcome in s.problem.labels:
        return assigned_to((outcome,))[0]
    return say(OTHER_OUTCOMES[outcome.rstrip("*")])


def table_of_counts(d: Derivation, key: str, of: Quantity) -> None:
    s = d.sheet
    outcomes = list(of.over[1].indices(s))
    header = [_heading(s, outcome) for outcome in outcomes]
    d.finds(*s.refs(of))
    counts = class_table(s, header, lambda k: [shown(s, of(k, o)) for o in outcomes], "true_class")
    d.step(key, counts)
    for outcome in (TIE, REJECT):
        if spare_name(s, outcome) in outcomes:
            d.step(f"confusion.{outcome}_counted")


def _mistakes(d: Derivation) -> None:
    """Which rows are misassigned, if they are few."""
    s = d.sheet
    if not 0 < misassigned(s, confusion) <= MOST_ROWS_NAMED:
        return
    rows: list[tuple[Inline, ...]] = [
        (label(s, k), i + 1, _verdict(s, made))
        for k in s.classes
        for i, made in enumerate(s[row_decisions(k)])
        if made not in (label(s, k), spare_name(s, REJECT))
    ]
    header = say("statement.true_class"), say("confusion.position"), say("points.decision")
    d.step("confusion.mistakes", Table(header, tuple(rows)))


@explains(confusion, apparent_error)
def resubstitution(d: Derivation) -> None:
    d.need(explain_rule)
    d.part("confusion.title")
    if is_listed(d.sheet):
        d.step("confusion.scored", each_row(d, row_decisions))
    table_of_counts(d, "confusion.table", confusion)
    if not is_listed(d.sheet):
        _mistakes(d)
    is_fitted = not d.sheet.problem.given_rule
    d.step("confusion.apparent" if is_fitted else "given.apparent", d.chain(apparent_error()))


@explains(holdout_confusion, holdout_error)
def holdout(d: Derivation) -> None:
    d.need(explain_rule)
    d.part("confusion.test_title")
    table_of_counts(d, "confusion.test_table", holdout_confusion)
    d.step("confusion.test_error", d.chain(holdout_error()))
