"""The end of a chain: its value is carried forward, under the name at its head."""

from dataclasses import replace
from typing import NamedTuple

import sympy as sp

from symdiscrim.core.algebra.symbols import Variable
from symdiscrim.core.forms import Form, Name, Value, has_head
from symdiscrim.core.sheet import POINT, Ref
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.ledger import Values
from symdiscrim.marking.author.recording import record, rescale, sets_scale
from symdiscrim.marking.judges.equalities.heads import is_variable
from symdiscrim.marking.key.cells import attempt, cell, exact, formula_cell, refs_in, valued
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links.matching import Known
from symdiscrim.marking.links.sides import Side
from symdiscrim.marking.numerics.agreement import Fit, fit
from symdiscrim.marking.numerics.shapes import (
    decimals,
    is_literal,
    is_particular,
    members,
    symbols_in,
)
from symdiscrim.marking.numerics.terms import factor


class Outcome(NamedTuple):
    final: Known
    precise: Form | None  # the last value written that was not rounded
    fit: Fit | None  # of the last link, if it held
    is_scaled: bool
    is_wrong: bool


def settle(desk: Desk, head: Side, subject: Meaning, outcome: Outcome) -> None:
    ref, written, values = subject.form, outcome.final.meaning.form, _values(desk, outcome)
    if not isinstance(ref, Ref) or not (ref.quantity.name or head.is_name):
        if values.is_empty:
            return
        _carry_over(desk, ref, values)
        if not refs_in(ref):
            return
        ref = formula_cell(ref)
    if sets_scale(desk, ref, written):
        rescale(desk, written, outcome.fit)
    named = record(
        desk, ref, values, exact(written, desk.ledger.own().sheet) if outcome.is_scaled else None
    )
    desk.glossary.attend(ref)
    if (head.is_name or named is not subject.form) and (
        meant := _meant(desk, head, named, written)
    ):
        desk.glossary.bind(head.form, replace(subject, form=meant))


def _values(desk: Desk, outcome: Outcome) -> Values:
    ledger, final = desk.ledger, outcome.final
    if outcome.fit and outcome.fit.missed:
        return Values()
    is_carried = not final.floor.is_right or ledger.has_mistakes
    own, written = ledger.own().sheet, final.meaning.form
    unrounded = exact(outcome.precise, own) if outcome.precise and is_carried else None
    if final.is_rounded:
        return Values(unrounded, exact(written, own), final.floor.is_right)
    if outcome.is_wrong and is_literal(written) and isinstance(unrounded, sp.Rational):
        # A wrong decimal may have been rounded from anything near it: later lines may lie between.
        for numeral in decimals(written):
            half = sp.Integer(10) ** numeral.value.as_tuple().exponent / 2
            return Values(unrounded - half, unrounded + half)
    return Values(unrounded, None, final.floor.is_right)


def _meant(desk: Desk, head: Side, ref: Ref, written: Form) -> Ref | None:
    """What the name stands for from now on. A variable stays one, and f(x) stays a function."""
    is_called = head.form in desk.glossary.bound and (
        has_head(head.form, "apply") or refs_in(written)
    )
    if (is_variable(head) and head.form != Name("t")) or (is_called and POINT in ref.quantity.over):
        return None
    if not isinstance(roots := attempt(desk.key.sheet, ref), tuple):
        return ref
    if members(written) is not None:
        return None
    return cell(lambda s: s[ref][0]) if len(roots) == 1 else formula_cell(written)


def _carry_over(desk: Desk, form: Form, values: Values) -> None:
    """A formula's value is a cell's too, if the formula is that cell or a multiple of it."""
    s, here = desk.key.sheet, valued(form, desk.key.sheet)
    if here is None or not (refs_in(form) or is_particular(form)):
        return
    is_function = any(isinstance(x, Variable) for x in symbols_in(here))
    fits = (
        (
            ref,
            fit(
                desk.key.samples, here, [Value(s[ref])], freedom="scale" if is_function else "none"
            ),
        )
        for ref in reversed(desk.key.pool)
    )
    ref, found = next(((ref, found) for ref, found in fits if found), (None, None))
    if ref is not None and found is not None:
        scale = found.scale is not None and factor(exact(form, s), s[ref])
        record(desk, ref, values.changed(lambda value: value / scale) if scale else values)
