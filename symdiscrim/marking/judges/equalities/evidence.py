"""Whether a name surely meant the quantity whose value the author has missed.

Books use one letter for many things, so a mismatch alone proves nothing. The less the name says,
the more the value must: a known slip gives it, or it is nearly right in a way that chance is not.
"""

import sympy as sp

from symdiscrim.core.forms import Value, has_head, parts
from symdiscrim.core.sheet import CLASS, POINT, Ref
from symdiscrim.core.writing.derivation import symbol
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.judges.equalities import heads
from symdiscrim.marking.judges.equalities.mistakes import Mistake
from symdiscrim.marking.key.cells import exact, guarded, refs_in
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links.diagnosis import KNOWN, TELLING
from symdiscrim.marking.links.matching import identify
from symdiscrim.marking.links.sides import NUMBER, Side, outline
from symdiscrim.marking.numerics.shapes import (
    decimals,
    is_final,
    is_literal,
    is_particular,
    numerals,
)
from symdiscrim.marking.script import Statement, cues
from symdiscrim.methods.rules.distances import point

MOST_TERMS_BY_CHANCE = 5
MISCOPY = "digit-miscopied"  # one of three digits, which some meaning has for one number in fifty


def is_meant(statement: Statement, head: Side, side: Side, found: Mistake) -> bool:
    meant, is_explained = found.known.meaning, found.diagnosis.weight == KNOWN
    quantity = getattr(meant.form, "quantity", None)
    if heads.is_free(head, meant) or (quantity is point and not is_literal(side.meaning.form)):
        return False
    is_told = meant.is_captioned and not cues.is_defining(statement)
    if is_told and (is_explained or (meant.is_printed and not identify(head.desk, side))):
        return True
    if heads.is_sure(statement, found.known):
        is_plain = is_explained or meant.is_captioned or not heads.is_letter(head)
        return is_plain or _is_letter_meant(head, side, found)
    if heads.is_variable(head) and cues.is_defining(statement):
        return False
    return is_convincing(side, found) and not (heads.is_letter(head) and identify(head.desk, side))


def is_another_case(statement: Statement, head: Side, found: Mistake) -> bool:
    """The author had this value right, and now has words to say of another, which is no miscopy."""
    desk, earlier = head.desk, head.desk.glossary.bound.get(head.form)
    was_right = earlier is not None and earlier.form not in desk.ledger.mistakes
    is_captioned = found.known.meaning.is_captioned
    has_words = not is_captioned and cues.PASSING.sub("", cues.lead_in(statement))
    is_function = desk.glossary.is_function(head.form)
    return bool(was_right and has_words) and not (is_function or found.diagnosis.weight == TELLING)


def is_convincing(side: Side, found: Mistake) -> bool:
    """Whether a slip fits so well that an unsure name must mean what the slip is made in."""
    form, weight = found.meaning.form, found.diagnosis.weight
    if not _may_be_guessed(side.desk, found.known.meaning):
        return False
    if not is_particular(form) or _is_commonplace(side.desk, found):
        return False
    if found.slips and len(parts(form, "sum")) > MOST_TERMS_BY_CHANCE:
        return True
    is_sharp = all(len(numeral.value.as_tuple().digits) > 3 for numeral in side.loose(form))
    if not is_final(form):
        return weight == KNOWN and is_sharp
    is_lone = len(numerals(form)) == 1
    is_chancy = is_lone and not (decimals(form) and (is_sharp or found.slips[:1] != (MISCOPY,)))
    return weight == KNOWN or (weight == TELLING and not is_chancy)


def may_be_meant(desk: Desk, meaning: Meaning) -> bool:
    """Whether any slip could show that the name has this meaning."""
    return meaning.is_sure or meaning.is_captioned or _may_be_guessed(desk, meaning)


def _may_be_guessed(desk: Desk, meaning: Meaning) -> bool:
    """At a point there are too many values, and too many slips in each."""
    refs = refs_in(meaning.form)
    return any(map(desk.key.needs, refs)) and not any(POINT in ref.quantity.over for ref in refs)


def _is_commonplace(desk: Desk, found: Mistake) -> bool:
    """A value such as 6/12, or a direction such as (1, 4), which many slips give."""
    form = found.meaning.form
    if found.known.meaning.freedom == "scale" and is_literal(form):
        return not desk.key.is_about_axes and all(n.value < 10 for n in numerals(form))
    value = exact(form, desk.key.sheet) if len(numerals(form)) <= 2 else None
    return isinstance(value, sp.Rational) and max(abs(value.p), value.q) < 10


def _is_letter_meant(head: Side, side: Side, found: Mistake) -> bool:
    """A letter that usually has this meaning, where no known slip gives its value."""
    desk, meant = head.desk, found.known.meaning.form
    if isinstance(side.meaning.form, Ref) or identify(desk, side):
        return False
    if found.is_near:
        return True
    is_given = desk.key.is_given(Value(exact(meant, desk.key.sheet)))  # and so only ever miscopied
    if has_head(head.form, "power"):  # d₁² and Δ² are as plain as our D₁²
        return isinstance(meant, Ref) and not (is_given and meant.quantity in heads.VARIANCES)
    if refs_in(side.meaning.form):  # the author has said what the letter stands for
        return False
    quantity, index = getattr(meant, "quantity", None), getattr(head.form, "sub", "")
    if quantity and quantity.over == (CLASS,) and found.slips:
        return not (is_given and index.isdigit())
    if is_given or outline(desk, meant) != NUMBER:
        return not is_given and (bool(index) or any(map(desk.key.needs, refs_in(meant))))
    is_named = bool(index) or (quantity and quantity.answer in desk.key.problem.ask)
    return bool(is_named) and guarded(symbol, desk.key.sheet, meant) == head.form
