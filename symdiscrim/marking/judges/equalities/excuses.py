"""Ways in which a link can be right that the sheet does not show."""

from collections.abc import Iterator, Sequence
from itertools import islice

import sympy as sp

from symdiscrim.core.algebra.symbols import variable
from symdiscrim.core.evaluation import CONSTANTS
from symdiscrim.core.forms import Form, Name, Num, Value, has_head, rewrite, walk
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.judges.equalities import roots
from symdiscrim.marking.key.cells import attempt, guarded, refs_in, valued
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links.matching import Known, Match, agree
from symdiscrim.marking.links.sides import Side
from symdiscrim.marking.numerics.agreement import Fit, fit
from symdiscrim.marking.numerics.shapes import decimals, is_literal, symbols_in
from symdiscrim.marking.numerics.terms import terms
from symdiscrim.marking.verdicts import Verdict

LEAST_DIGITS_ROUNDED = 3
MOST_KNOWNS = 4
MOST_MISCOUNTS = 200


def excuse(desk: Desk, knowns: Sequence[Known], previous: Side, side: Side) -> Match | None:
    return (
        _as_algebra(desk, previous, side)
        or _by_earlier_rounding(desk, knowns, side)
        or _by_two_conventions(desk, knowns, side)
        or _by_own_numbers(desk, knowns, side)
        or roots.solution(desk, knowns, previous, side)
        or roots.landmark(desk, previous, side)
    )


def _as_algebra(desk: Desk, previous: Side, side: Side) -> Match | None:
    """(a + b)² = a² + 2ab + b² holds whatever else a and b may mean."""
    names = {node for s in (previous, side) for node in walk(s.form) if isinstance(node, Name)}
    if previous.is_name or not names or any(name in desk.glossary.bound for name in names):
        return None
    values: dict[Form, Form] = {n: Value(CONSTANTS.get(n) or variable(repr(n))) for n in names}
    left, right = (rewrite(s.form, values.get) for s in (previous, side))
    if found := fit(desk.key.samples, right, [left], side.loose(right)):
        return Match(Known(Meaning(left)), Meaning(right), desk.ledger.right(), found)
    return None


def _by_earlier_rounding(desk: Desk, knowns: Sequence[Known], side: Side) -> Match | None:
    """With no cell to go by, the long decimals on the left may themselves be rounded."""
    written = valued(side.meaning.form, desk.key.sheet)
    if not knowns or written is None or any(refs_in(known.meaning.form) for known in knowns):
        return None
    left = knowns[-1].meaning.form
    vague = {n for n in decimals(left) if is_literal(left) or _may_be_rounded(desk, n)}
    if not vague or (is_literal(left) and is_literal(written)):
        return None
    if fit(desk.key.samples, written, [left], side.loose(written), vague=vague):
        return Match(knowns[-1], side.meaning, desk.ledger.right(), Fit(is_rounded=True))
    return None


def _may_be_rounded(desk: Desk, numeral: Num) -> bool:
    is_long = len(numeral.value.as_tuple().digits) >= LEAST_DIGITS_ROUNDED
    return numeral.value in desk.rounded_numerals or (
        is_long and numeral.value not in desk.key.numerals
    )


def _by_two_conventions(desk: Desk, knowns: Sequence[Known], side: Side) -> Match | None:
    """S₁ and S₂ divided by n may still be pooled over n − 2."""
    ledger, form = desk.ledger, side.meaning.form
    theirs = valued(form, ledger.right().sheet) if ledger.conventions and refs_in(form) else None
    if theirs is None:
        return None
    for known in knowns[:MOST_KNOWNS]:
        plain = next(ledger.likely(refs_in(known.meaning.form)))
        if found := agree(plain, theirs, known.meaning.form, side.loose(form), "none"):
            ledger.conventions = frozenset()
            return Match(known, Meaning(theirs), plain, found)
    return None


def _by_own_numbers(desk: Desk, knowns: Sequence[Known], side: Side) -> Match | None:
    """A calculation by a route of the author's own, which would be right with the right numbers."""
    form, point = side.meaning.form, desk.key.samples.generic[0]
    if not desk.ledger.mistakes or is_literal(form):
        return None
    swaps = list(islice(_miscounts(desk), MOST_MISCOUNTS))

    def mend(node: Form) -> Form | None:
        is_number = isinstance(node, Num) or has_head(node, "frac")
        ball = guarded(point.measure, node) if is_number and not symbols_in(node) else None
        found = (right for wrong, right in swaps if guarded(point.of(wrong).overlaps, ball))
        return next(map(Value, found), None)

    mended = rewrite(form, mend)
    for known in knowns[:MOST_KNOWNS] if mended != form else ():
        expected, freedom = known.meaning.form, known.meaning.freedom
        outlook = desk.ledger.right(refs_in(expected))
        if found := agree(outlook, mended, expected, side.loose(mended), freedom):
            followed = known._replace(floor=Verdict.FOLLOWS)
            return Match(followed, side.meaning, outlook, Fit(scale=found.scale))
    return None


def _miscounts(desk: Desk) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """The size of each wrong number that the author has written, and what should stand for it."""
    ledger = desk.ledger
    for ref, value in [*ledger.mistakes.items(), *ledger.own_roundings.items()]:
        right = terms(attempt(ledger.right().sheet, ref)) if ref in ledger.mistakes else {}
        for key, wrong in terms(value).items():
            if key in right and wrong.is_number and wrong not in (0, right[key]):
                yield (wrong, right[key]) if wrong > 0 else (-wrong, -right[key])
