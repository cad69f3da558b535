"""Ways in which a link can be right that the sheet does not show."""

from collections.abc import Iterator, Sequence
from itertools import islice

import sympy as sp

from symdiscrim.core.evaluation import CONSTANTS
from symdiscrim.core.forms import Form, Name, Num, Value, has_head, rewrite, walk
from symdiscrim.core.symbols import variable
from symdiscrim.marking.agreement import Fit, fit, is_decimal, is_literal, symbols_in
from symdiscrim.marking.cells import attempt, guarded, refs_in, valued
from symdiscrim.marking.desk import Desk
from symdiscrim.marking.judges import roots
from symdiscrim.marking.matching import Known, Match, agree
from symdiscrim.marking.names.lexicon import Meaning
from symdiscrim.marking.sides import Side
from symdiscrim.marking.terms import terms
from symdiscrim.marking.verdicts import Verdict

LEAST_DIGITS_ROUNDED = 3


def excuse(desk: Desk, knowns: Sequence[Known], previous: Side, side: Side) -> Match | None:
    return (
        _as_algebra(desk, previous, side)
        or _by_earlier_rounding(desk, knowns, side)
        or _by_own_numbers(desk, knowns, side)
        or roots.solution(desk, knowns, previous, side)
        or roots.landmark(desk, previous, side)
    )


def _as_algebra(desk: Desk, previous: Side, side: Side) -> Match | None:
    """(a + b)² = a² + 2ab + b² holds whatever else a and b may mean."""
    names = {n for s in (previous, side) for n in walk(s.form or Name("")) if isinstance(n, Name)}
    if previous.is_name or not names or not names.isdisjoint(desk.glossary.bound):
        return None
    values: dict[Form, Form] = {n: Value(CONSTANTS.get(n) or variable(repr(n))) for n in names}
    left, right = (rewrite(s.form or Name(""), values.get) for s in (previous, side))
    found = fit(desk.key.samples, right, [left], side.loose(right))
    return found and Match(Known(Meaning(left)), Meaning(right), desk.ledger.right(), found)


def _by_earlier_rounding(desk: Desk, knowns: Sequence[Known], side: Side) -> Match | None:
    """With no cell to go by, the long decimals on the left may themselves be rounded."""
    if not knowns or side.first is None or any(refs_in(known.meaning.form) for known in knowns):
        return None
    known, written = knowns[-1], valued(side.first.form, desk.key.sheet)
    decimals = [n for n in walk(known.meaning.form) if isinstance(n, Num) and is_decimal(n)]
    vague = {
        n
        for n in decimals
        if n.value in desk.rounded_numerals
        or is_literal(known.meaning.form)
        or (
            len(n.value.as_tuple().digits) >= LEAST_DIGITS_ROUNDED
            and n.value not in desk.key.numerals
        )
    }
    if not vague or written is None or is_literal(known.meaning.form) and is_literal(written):
        return None
    found = fit(desk.key.samples, written, [known.meaning.form], side.loose(written), vague=vague)
    return found and Match(known, side.first, desk.ledger.right(), Fit(is_rounded=True))


def _by_own_numbers(desk: Desk, knowns: Sequence[Known], side: Side) -> Match | None:
    """A calculation by a route of the author's own, which would be right with the right numbers."""
    meaning = side.first
    if not desk.ledger.mistakes or meaning is None or is_literal(meaning.form):
        return None
    point, swaps = desk.key.samples.generic[0], list(islice(_miscounts(desk), 200))

    def mend(node: Form) -> Form | None:
        if (
            not (isinstance(node, Num) or has_head(node, "frac"))
            or refs_in(node)
            or symbols_in(node)
        ):
            return None
        ball = guarded(point.measure, node)
        return next((Value(r) for w, r in swaps if guarded(point.of(w).overlaps, ball)), None)

    mended = rewrite(meaning.form, mend)
    for known in knowns[:4] if mended != meaning.form else ():
        outlook = desk.ledger.right(refs_in(known.meaning.form))
        if found := agree(
            outlook, mended, known.meaning.form, side.loose(mended), known.meaning.freedom
        ):
            return Match(
                known._replace(floor=Verdict.FOLLOWS), meaning, outlook, Fit(scale=found.scale)
            )
    return None


def _miscounts(desk: Desk) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """The size of each wrong number that the author has written, and what should stand for it."""
    ledger = desk.ledger
    for ref, value in [*ledger.mistakes.items(), *ledger.own_roundings.items()]:
        right = terms(attempt(ledger.right().sheet, ref)) if ref in ledger.mistakes else {}
        for key, wrong in terms(value).items():
            if key in right and wrong.is_number and wrong not in (0, right[key]):
                yield (wrong, right[key]) if wrong > 0 else (-wrong, -right[key])
