"""A link that fails: which meaning the author had in mind, and what went wrong."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from symdiscrim.core.forms import Form, Num, Value, has_head, walk
from symdiscrim.core.writing.steps import Say
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.ledger import Outlook
from symdiscrim.marking.key.cells import exact, guarded, refs_in, valued
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links.diagnosis import KNOWN, Diagnosis, diagnose, in_base_ten, sieve
from symdiscrim.marking.links.explanation import odd_one_out, right_value
from symdiscrim.marking.links.matching import Known, agree
from symdiscrim.marking.links.sides import Side
from symdiscrim.marking.numerics.agreement import fit
from symdiscrim.marking.numerics.shapes import decimals, is_final, is_literal
from symdiscrim.marking.numerics.terms import refined

MOST_EXAMINED = 4  # pairs of meanings


class Mistake(NamedTuple):
    known: Known
    meaning: Meaning
    diagnosis: Diagnosis
    comment: tuple[Say, ...]
    unrounded: Form | None  # what the wrong decimals were probably rounded from

    @property
    def slips(self) -> tuple[str, ...]:
        return tuple(self.diagnosis.slips)

    @property
    def is_near(self) -> bool:
        """Whether a telling repair mends it, or all its entries or terms but one are right."""
        return bool(self.diagnosis.weight or {"entry-wrong", "term-wrong"} & set(self.slips))


def examine(
    desk: Desk,
    pairs: Sequence[tuple[Known, Meaning]],
    side: Side,
    has_slipped: bool = False,
    is_partial: bool = False,
    may_be_meant: Callable[[Meaning], bool] = bool,
) -> Mistake:
    """After a wrong link, the next is measured against that link, and not against the head."""
    foreign = islice((pair for pair in pairs if _is_nearly_foreign(desk, *pair)), MOST_EXAMINED)
    pairs = pairs[::-1][:1] if has_slipped else _likeliest(pairs)
    found: list[tuple[Known, Meaning, Diagnosis]] = []
    for pair in pairs:
        is_explained = any(diagnosis.weight == KNOWN for *_, diagnosis in found)
        if not may_be_meant(pair[0].meaning):
            found.append((*pair, Diagnosis()))
        elif not (is_explained and len(found) > 2):
            found.append((*pair, _diagnosis(desk, *pair, side)))
    if not any(diagnosis.weight == KNOWN for *_, diagnosis in found):
        found += [(*pair, _diagnosis(desk, *pair, side)) for pair in foreign]
    known, meaning, diagnosis = max(found, key=lambda each: each[2].weight)
    for _, _, other in found:
        if other.weight == diagnosis.weight or not diagnosis.slips:
            diagnosis.slips |= other.slips
    if is_partial:
        diagnosis.slips.setdefault("root-lost", Say("slip.root-lost"))
    expected, is_scaled = known.meaning.form, known.meaning.freedom != "none"
    if odd := odd_one_out(desk, meaning.form, expected, is_scaled):
        diagnosis.slips.setdefault(*odd)
    comment = [
        *_values(desk, known if refs_in(expected) else pairs[0][0], has_slipped, meaning.form),
        *diagnosis.comment,
    ]
    return Mistake(
        known, meaning, diagnosis, tuple(comment), _unrounded(desk, known, meaning, diagnosis)
    )


def _unrounded(desk: Desk, known: Known, meaning: Meaning, diagnosis: Diagnosis) -> Form | None:
    """The slip's own value; or else the right one, but for the terms that are wrong."""
    if known.meaning.freedom != "none" or not bool(decimals(meaning.form)):
        return None
    if diagnosis.outlook is not None:
        return valued(known.meaning.form, diagnosis.outlook.sheet)
    theirs, ours = (exact(m.form, desk.ledger.own().sheet) for m in (meaning, known.meaning))
    found = guarded(refined, desk.key.samples, theirs, ours) if is_final(meaning.form) else None
    return None if found is None or found == theirs else Value(found)


def _is_nearly_foreign(desk: Desk, known: Known, meaning: Meaning) -> bool:
    """Whether it is another book's form of the quantity, but for one term."""
    is_foreign = known.meaning.foreign is not None
    return is_foreign and odd_one_out(desk, meaning.form, known.meaning.form, False) is not None


def _likeliest(pairs: Sequence[tuple[Known, Meaning]]) -> Sequence[tuple[Known, Meaning]]:
    firsts: dict[Form, tuple[Known, Meaning]] = {}
    for known, meaning in sorted(pairs, key=lambda pair: not pair[0].meaning.is_sure):
        firsts.setdefault(known.meaning.form, (known, meaning))
    usual = [pair for pair in firsts.values() if pair[0].meaning.foreign is None]
    return (usual or list(firsts.values()))[:MOST_EXAMINED]


def _diagnosis(desk: Desk, known: Known, meaning: Meaning, side: Side) -> Diagnosis:
    expected = known.meaning.form
    freedom = "scale" if side.relation == "∝" else known.meaning.freedom

    rough = side.loose(meaning.form)

    def loose(written: Form) -> frozenset[Num]:
        is_result = is_literal(written) or (rough and is_final(written))
        return side.loose(written) if is_result else rough

    def holds(written: Form, outlook: Outlook) -> bool:
        found = agree(outlook, written, expected, loose(written), freedom, is_thorough=False)
        return found is not None and not found.missed

    may_hold = sieve(desk.ledger, meaning.form, expected, loose) if freedom == "none" else bool
    found = diagnose(desk.ledger, meaning.form, refs_in(expected), holds, may_hold)
    if not refs_in(expected) and any(has_head(node, "log") for node in walk(expected)):
        here = valued(meaning.form, desk.key.sheet) or meaning.form
        if fit(desk.key.samples, here, [in_base_ten(expected)], side.loose(here)):
            found.slips["log-base-ten"], found.weight = Say("slip.log-base-ten"), KNOWN
    return found


def _values(desk: Desk, known: Known, has_slipped: bool, like: Form) -> list[Say]:
    form, ledger = known.meaning.form, desk.ledger
    if has_slipped or not refs_in(form):
        return right_value(desk, form, ledger.own(), "left-side")
    is_multiple = known.meaning.freedom == "scale"
    right = right_value(
        desk, form, ledger.right(), "right-multiple" if is_multiple else "right-value", like
    )
    own = right_value(desk, form, ledger.own(), "own-value", like) if ledger.has_mistakes else []
    return right + own if [s.args for s in own] != [s.args for s in right] else right
