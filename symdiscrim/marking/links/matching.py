"""The search for a way in which a link holds: by its names, and by the author's own values."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from symdiscrim.core.forms import Form, Num
from symdiscrim.core.sheet import Sheet
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.ledger import Outlook
from symdiscrim.marking.key.cells import refs_in, valued
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links.sides import Side, outline
from symdiscrim.marking.numerics.agreement import Fit, Freedom, fit
from symdiscrim.marking.numerics.shapes import is_final, is_particular
from symdiscrim.marking.verdicts import Verdict, to_digits, worst

MOST_PAIRS = 600  # of meanings of the two sides
MOST_PURSUED = 8  # of those pairs, by other routes and under other conventions


class Known(NamedTuple):
    """Something that the chain so far is equal to, and the best that equalling it can earn."""

    meaning: Meaning
    floor: Verdict = Verdict.CORRECT
    is_rounded: bool = False


class Match(NamedTuple):
    known: Known
    meaning: Meaning
    outlook: Outlook
    fit: Fit

    @property
    def is_rounded(self) -> bool:
        return self.fit.is_rounded or self.known.is_rounded

    @property
    def verdict(self) -> Verdict:
        earned = Verdict.CORRECT if self.known.meaning.foreign is None else Verdict.CONVENTION
        return to_digits(worst(self.known.floor, self.outlook.verdict, earned), self.fit.is_rounded)


def find(desk: Desk, knowns: Iterable[Known], side: Side) -> Match | None:
    """The likeliest way. A list that lacks roots is the last resort."""
    partial = None
    for match in _matches(desk, knowns, side):
        if not match.fit.missed:
            return match
        partial = partial or match
    return partial


def find_likely(desk: Desk, knowns: Iterable[Known], side: Side) -> Match | None:
    """By the first meaning of the side, and with no other route or convention."""
    for known in knowns:
        outlooks = desk.ledger.likely(refs_in(known.meaning.form))
        for match in _held(known, side.meaning, outlooks, side):
            if not match.fit.missed:
                return match
    return None


def identify(desk: Desk, side: Side) -> Match | None:
    """The cell that has this value, if the value is too particular to meet it by chance."""
    if refs_in(side.meaning.form) or not is_particular(side.meaning.form):
        return None
    return find_likely(desk, (Known(Meaning(ref)) for ref in desk.key.pool), side)


def _matches(desk: Desk, knowns: Iterable[Known], side: Side) -> Iterator[Match]:
    tried = []
    firsts = ((known, meaning) for known in knowns for meaning in islice(side, 1))
    variables = outline(desk, side.meaning.form).variables
    is_in_x = variables and variables <= set(desk.key.lexicon.x) and not refs_in(side.meaning.form)
    usual = _readable_at_point(desk, knowns, is_final(side.meaning.form)) if is_in_x else knowns
    others = ((known, meaning) for known in usual for meaning in islice(side, 1, None))
    for known, meaning in islice(chain(firsts, others), MOST_PAIRS):
        tried.append((known, meaning))
        outlooks = desk.ledger.likely(refs_in(known.meaning.form, meaning.form))
        yield from _held(known, meaning, outlooks, side)
    suited = (pair for pair in tried if suits(desk, pair[0].meaning, pair[1]))
    for known, meaning in islice(suited, MOST_PURSUED):
        claimed = refs_in(known.meaning.form)
        is_rough = _is_rough(side.loose(meaning.form))
        outlooks = desk.ledger.unlikely([*claimed, *refs_in(meaning.form)], claimed)
        for match in _held(known, meaning, outlooks, side):
            is_new = match.outlook.conventions != desk.ledger.conventions
            is_chancy = not is_particular(meaning.form) or (is_rough and match.fit.is_rounded)
            if known.meaning.is_sure or not (is_new and is_chancy):
                yield match


def _readable_at_point(desk: Desk, knowns: Iterable[Known], is_result: bool) -> Iterator[Known]:
    """A wrong function must not pass because it has the right value at the given point."""
    usual = [k for k in knowns if k.meaning.is_sure and k.meaning.foreign is None]
    usual = usual if is_result else list(knowns)
    yield from [k for k in usual if outline(desk, k.meaning.form).variables] or usual


def _is_rough(loose: Set[Num]) -> bool:
    """Three digits meet some quantity under some convention by chance."""
    return 0 < sum(len(numeral.value.as_tuple().digits) for numeral in loose) <= 3


def suits(desk: Desk, first: Meaning, second: Meaning) -> bool:
    return outline(desk, first.form).suits(outline(desk, second.form))


def _held(
    known: Known, meaning: Meaning, outlooks: Iterable[Outlook], side: Side
) -> Iterator[Match]:
    freedom = "scale" if side.relation == "∝" else known.meaning.freedom
    loose = side.loose(meaning.form)
    for outlook in outlooks:
        if found := agree(outlook, meaning.form, known.meaning.form, loose, freedom):
            yield Match(known, meaning, outlook, found)
            return


def agree(
    outlook: Outlook,
    written: Form,
    expected: Form,
    loose: Set[Num],
    freedom: Freedom,
    is_thorough: bool = True,
) -> Fit | None:
    """Exactly or to the digits written; or with earlier roundings; or between those values."""
    samples = outlook.ledger.key.samples

    def on(sheets: Sequence[Sheet]) -> Fit | None:
        here, values = valued(written, sheets[0]), [valued(expected, s) for s in sheets]
        found = [value for value in values if value is not None]
        return fit(samples, here, found, loose, freedom) if here is not None and found else None

    if found := on([outlook.sheet]):
        return found
    rounded = outlook.rounded_sheets if is_thorough else outlook.rounded_sheets[:1]
    groups = [[s] for s in rounded] + [[outlook.sheet, *rounded]] * (
        freedom == "none" and bool(rounded) and outlook.is_smooth
    )
    return next((replace(f, is_rounded=True) for group in groups if (f := on(group))), None)
