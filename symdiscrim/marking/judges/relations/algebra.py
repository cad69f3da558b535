"""A condition that is not the problem's: a wrong step, a wrong identity, or a starting point."""

from typing import Any

import sympy as sp

from symdiscrim.core.forms import Form, has_head
from symdiscrim.core.writing.steps import Say
from symdiscrim.marking.author.desk import Condition, Desk
from symdiscrim.marking.author.ledger import Outlook
from symdiscrim.marking.judges.relations.margins import Margin
from symdiscrim.marking.key.cells import exact, valued
from symdiscrim.marking.links.diagnosis import diagnose, sieve
from symdiscrim.marking.links.explanation import odd_one_out, right_value
from symdiscrim.marking.links.matching import agree
from symdiscrim.marking.numerics.crossings import compare
from symdiscrim.marking.numerics.terms import terms
from symdiscrim.marking.script import Statement
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked


def judge(desk: Desk, statement: Statement, margin: Margin, earlier: Condition | None) -> Entry:
    if margin.is_equation and _is_meant_as_identity(desk, margin):
        return _wrong_identity(desk, margin)
    if earlier is not None and _is_step(desk, statement, margin, earlier):
        return _wrong_step(desk, margin, earlier)
    if margin.unknown and (
        desk.key.has_problem or any(has_head(n, "apply") for n in margin.unknown)
    ):
        return unchecked(margin.line, "unknown-name", name=tuple(dict.fromkeys(margin.unknown)))
    if desk.key.has_problem:
        return unchecked(margin.line, "no-such-equation")
    return Entry(margin.line, Verdict.CORRECT, (note("premise"),))


def _is_step(desk: Desk, statement: Statement, margin: Margin, earlier: Condition) -> bool:
    """Two equations in two unknowns may be a system, and words may start something new."""
    is_alike = (margin.is_equation, margin.variables) == (earlier.is_equation, earlier.variables)
    if not is_alike or earlier.verdict == Verdict.UNCHECKED:
        return False
    is_next = not (statement.joint or desk.key.has_problem) and len(statement.before.split()) <= 1
    is_system = margin.is_equation and len(margin.variables) > 1
    is_anew = margin.is_equation and _degree(desk, margin.form) > _degree(desk, earlier.margin)
    return statement.joint in ("⇒", "⇔") or (is_next and not (is_system or is_anew))


def _degree(desk: Desk, form: Form) -> int:
    monomials = [m for m in terms(exact(form, desk.key.sheet)) if isinstance(m, sp.Expr) and m != 1]
    return max((sum(filter(_is_whole, m.as_powers_dict().values())) for m in monomials), default=0)


def _is_whole(power: Any) -> bool:
    return bool(getattr(power, "is_Integer", True))


def _wrong_step(desk: Desk, margin: Margin, earlier: Condition) -> Entry:
    own = desk.ledger.own().sheet
    before = valued(earlier.margin, own) or earlier.margin

    def sign(form: Form) -> int:
        here = valued(form, own) or form
        found = compare(desk.key.samples, here, before, margin.loose(form), form is margin.form)
        return found.sign if found else 0

    def holds(form: Form, outlook: Outlook) -> bool:
        return sign(form) == 1 or (margin.is_equation and sign(form) == -1)

    if sign(margin.form) == -1:
        slips = {"inequality-not-reversed": Say("slip.inequality-not-reversed")}
    else:
        slips = diagnose(desk.ledger, margin.form, [], holds).slips
    comment = note("does-not-follow"), *slips.values()
    return Entry(margin.line, Verdict.WRONG, comment, slips=tuple(slips))


def _is_meant_as_identity(desk: Desk, margin: Margin) -> bool:
    """Both sides have the variables, and some terms agree once they are multiplied out."""
    if not margin.is_scalar:
        return False
    left, right = (terms(exact(side, desk.key.sheet)) for side in (margin.left, margin.right))
    first, second = ({x for m in side for x in m.free_symbols} for side in (left, right))
    shared = {monomial for monomial in left if left[monomial] == right.get(monomial)}
    is_rewritten = has_head(margin.left, "sum") != has_head(margin.right, "sum")
    is_alike = first == second and (left.keys() == right.keys() or bool(shared - {1}))
    return is_alike and (bool(shared) if is_rewritten else len(shared) > 1 and len(left) > 3)


def _wrong_identity(desk: Desk, margin: Margin) -> Entry:
    def holds(form: Form, outlook: Outlook) -> object:
        return agree(outlook, form, margin.left, margin.loose(form), "none")

    may_hold = sieve(desk.ledger, margin.right, margin.left, margin.loose)
    slips = diagnose(desk.ledger, margin.right, [], holds, may_hold).slips
    if odd := odd_one_out(desk, margin.right, margin.left, False):
        slips.setdefault(*odd)
    value = right_value(desk, margin.left, desk.ledger.own(), "left-side")
    return Entry(margin.line, Verdict.WRONG, (*value, *slips.values()), slips=tuple(slips))
