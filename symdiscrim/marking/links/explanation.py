"""The comment beside a line."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.forms import Form, Relation, matrix, op, relate
from symdiscrim.core.sheet import Ref
from symdiscrim.core.writing.derivation import equalities, shown, written
from symdiscrim.core.writing.display import show
from symdiscrim.core.writing.numerals import Style, rounded
from symdiscrim.core.writing.steps import Say
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.ledger import Outlook
from symdiscrim.marking.key.cells import attempt, exact, guarded, refs_in
from symdiscrim.marking.key.targets import Target
from symdiscrim.marking.links.diagnosis import describe
from symdiscrim.marking.links.matching import Match
from symdiscrim.marking.numerics.shapes import decimals
from symdiscrim.marking.numerics.terms import are_alike, factor, terms
from symdiscrim.marking.verdicts import Verdict, note
from symdiscrim.methods.rules.boundary import cleared
from symdiscrim.methods.rules.densities import is_discrete
from symdiscrim.methods.rules.linear_forms import constant
from symdiscrim.methods.rules.options import Option
from symdiscrim.methods.rules.regions import interval, region

LONGEST_EXACT = 6  # operations in a number that a comment gives exactly


def on_outlook(outlook: Outlook) -> Iterator[Say]:
    for convention in sorted(outlook.conventions) if outlook.verdict == Verdict.CONVENTION else ():
        yield note("under", convention=describe(convention))


def on_match(desk: Desk, match: Match, name: Form | None) -> tuple[Say, ...]:
    said = list(on_outlook(match.outlook))
    if (foreign := match.known.meaning.foreign) is not None and name is not None:
        said.append(note("stands-for", name=name, formula=written(desk.key.sheet, foreign)))
    if match.fit.by_table:
        said.append(note("by-table"))
    if match.verdict == Verdict.FOLLOWS and refs_in(match.known.meaning.form):
        said += right_value(
            desk, match.known.meaning.form, desk.ledger.right(), "followed", match.meaning.form
        )
    return tuple(said)


def right_value(
    desk: Desk, form: Form, outlook: Outlook, sentence: str, like: Form | None = None
) -> list[Say]:
    """In decimals, if it is to be set beside a form that has them."""
    s, value = outlook.sheet, exact(form, outlook.sheet)
    if value is None:
        return []
    in_decimals = like is not None and bool(decimals(like))
    is_ours = (
        isinstance(form, Ref)
        and not isinstance(value, tuple)
        and not (in_decimals and isinstance(value, Matrix))
    )
    found = guarded(shown, s, form) if is_ours else None
    return [
        note(
            sentence, value=_with_size(found or _value(value, s.style, in_decimals), value, s.style)
        )
    ]


def _value(value: Any, style: Style, in_decimals: bool = False) -> Form:
    if isinstance(value, tuple):
        return op("list", *[_short(each, style) for each in value])
    if in_decimals and isinstance(value, Matrix) and not value.free_symbols:
        return matrix([rounded(entry, style) for entry in row] for row in value.tolist())
    return show(value, style)


def _with_size(form: Form, value: Any, style: Style) -> Form:
    """With its decimal beside it, where the exact value does not show its size."""
    if not (isinstance(value, sp.Expr) and value.is_number and value.is_finite) or value.is_Integer:
        return form
    return equalities(form, rounded(value, style))


def odd_one_out(desk: Desk, theirs: Form, ours: Form, is_scaled: bool) -> tuple[str, Say] | None:
    """The one entry or term that differs, if the others agree."""
    own = desk.ledger.own()
    found = guarded(_differing, desk, exact(theirs, own.sheet), exact(ours, own.sheet), is_scaled)
    if not found:
        return None
    place, right = found
    style = own.sheet.style
    value = _with_size(show(right, style), right, style)
    if isinstance(place, tuple):
        return "entry-wrong", note("entry-wrong", place=place, value=value)
    if place == 1:
        return "term-wrong", note("constant-wrong", value=value)
    return "term-wrong", note("term-wrong", term=show(place, style), value=value)


def _differing(desk: Desk, theirs: Any, ours: Any, is_scaled: bool) -> tuple[Any, Any] | None:
    scale = factor(theirs, ours) if is_scaled else 1
    given, wanted = terms(theirs), {key: scale * value for key, value in terms(ours).items()}
    pairs = {key: (given.get(key, sp.S.Zero), wanted.get(key, sp.S.Zero)) for key in given | wanted}
    odd = [key for key, pair in pairs.items() if not are_alike(desk.key.samples, *pair)]
    is_mirrored = len(odd) == 2 and isinstance(odd[0], tuple) and odd[0] == odd[1][::-1]
    if (len(odd) == 1 or is_mirrored) and len(pairs) > 1 + is_scaled:
        return odd[0], pairs[odd[0]][1]
    return None


def right_condition(desk: Desk, target: Target, side: Option | None, sentence: str) -> Say:
    """The inequality for this side as it should stand; with no side, the equation."""
    s = desk.ledger.right().sheet
    if side is not None and s.problem.dimension == 1 and (spans := attempt(s, region(side))):
        ends = [[None if e.is_infinite else _short(e, s.style) for e in span] for span in spans]
        return note(sentence, value=tuple(interval(a, b, [is_discrete(s)] * 2) for a, b in ends))
    value = exact(target.margin, s)
    if value is None or isinstance(value, sp.Piecewise):
        return note("untrue")
    value = guarded(cleared, value) or value
    relation: Relation = "=" if side is None else "<" if side == target.second else ">"
    left, right = (show(part, s.style) for part in (value - constant(value), -constant(value)))
    return note(sentence, value=relate(left, relation, right))


def _short(value: sp.Expr, style: Style) -> Form:
    is_long = value.is_number and sp.count_ops(value) > LONGEST_EXACT
    return rounded(value, style) if is_long else show(value, style)
