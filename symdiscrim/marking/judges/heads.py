"""The head of a chain: what it may name, and what it is taken to name from then on."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

import sympy as sp

from symdiscrim.core.derivation import symbol
from symdiscrim.core.forms import Form, Name, Num, Value, has_head, lift, walk
from symdiscrim.core.sheet import POINT, Ref
from symdiscrim.core.symbols import Variable
from symdiscrim.marking.agreement import Fit, fit, is_final, members, symbols_in
from symdiscrim.marking.cells import attempt, cell, exact, formula_cell, guarded, refs_in, valued
from symdiscrim.marking.desk import Desk
from symdiscrim.marking.explanation import right_value
from symdiscrim.marking.judges import roots
from symdiscrim.marking.ledger import Values
from symdiscrim.marking.matching import Known, Match, find_likely
from symdiscrim.marking.names.lexicon import Meaning
from symdiscrim.marking.recording import record, rescale, sets_scale
from symdiscrim.marking.script import Statement, sentences
from symdiscrim.marking.sides import Side, outline
from symdiscrim.marking.terms import factor
from symdiscrim.marking.verdicts import Entry, Verdict, note
from symdiscrim.methods.means import mean_of_means

if TYPE_CHECKING:
    from symdiscrim.marking.judges.mistakes import Mistake

_DEFINING = re.compile(
    r"(?i)\b(let|set|put|define|write|writing|denote|suppose|say|пусть|положим|обозначим)\b"
    r"|\b(at|if|when|при|если)\s*$|[令设记取当在]\s*$"
)
_DEFINED = re.compile(r"\s*(とお[くき]|と置[くき]|とする|とし|のとき|では|なら)")
_OF = re.compile(r"(?i)\b(of|for|in|to|from)( the)?( class| group)?\s*$")


class Candidates:
    """What the head may be equal to, before any link has settled it."""

    def __init__(self, desk: Desk, statement: Statement, head: Side, side: Side) -> None:
        self.desk, self.statement, self.head, self.side = desk, statement, head, side

    def __iter__(self) -> Iterator[Known]:
        is_equation = self._is_equation()
        for meaning in self.head:
            if meaning.foreign is not None and not meaning.is_sure and self._is_round():
                continue
            if is_equation and not outline(self.desk, meaning.form).variables:
                continue
            is_new = meaning.unknown or isinstance(meaning.form, Value) and is_variable(self.head)
            if not (self.head.is_name and is_new) and self._is_allowed(meaning):
                yield Known(meaning)
        yield from roots.supposed(self.desk, self.head)

    def _is_equation(self) -> bool:
        """(k − 1)(6k − 13) = 0 is not right merely because the best k satisfies it."""
        left, right = self.head.first, self.side.first
        if not (left and right and outline(self.desk, left.form).variables) or left.unknown:
            return False
        if self.head.is_name:
            return right.form == lift(0) and has_head(self.head.form or right.form, "apply")
        return right.form == lift(0) or bool(outline(self.desk, right.form).variables)

    def _is_round(self) -> bool:
        """A small whole number meets some quantity or other by chance."""
        value = exact(self.side.first.form, self.desk.key.sheet) if self.side.first else None
        return isinstance(value, sp.Integer) and abs(value) < 100

    def _is_allowed(self, meaning: Meaning) -> bool:
        """A rule may leave the priors out of its function, if it brings them in later."""
        if (
            meaning.form == mean_of_means()
            and not meaning.is_sure
            and not getattr(self.head.form, "base", "").startswith("m")
        ):
            return not self.desk.is_ahead(r"^(T|B|S_?\{?[TB])\b")
        return not meaning.awaits_priors or self.desk.is_ahead(r"\bl(og|n)|\\l(og|n)")


def caption(statement: Statement) -> str:
    """The words just before it."""
    return re.split(r"[,;，、\n](?=\s*\S)", sentences(statement.before.rstrip())[-1])[-1]


def offer_captions(desk: Desk, statement: Statement, head: Side) -> None:
    """In "grand mean = …" or "the inverse of S = …", the words say what is meant."""
    name, glossary = head.form, desk.glossary
    if not (desk.key.has_problem and name is not None and head.is_name):
        return
    words, is_label = caption(statement), glossary.lexicon.labels.of_form(name) is not None
    is_word = isinstance(name, Name) and (len(name.base) > 3 or not name.base.isascii())
    is_word = is_word and isinstance(name, Name) and len(name.base) > 1
    if isinstance(name, Name) and (is_word or is_label):
        words = f"{words} {name.base}{name.sub}"
    captioned = (m for found in glossary.lexicon.captioned(words) for m in glossary.placed(found))
    if is_word or (_OF.search(caption(statement)) and is_label):
        head.offer(chain(captioned, glossary.meanings(name)))
    else:
        unsure = (replace(meaning, is_sure=False) for meaning in captioned)
        head.offer(chain(glossary.meanings(name), unsure))


def is_variable(head: Side) -> bool:
    """Whether it is x₂, k or λ, or one of the problem's symbols."""
    found = head.desk.glossary.lexicon.variables(head.form) if head.form else ()
    return any(not getattr(m.form, "value").is_Matrix and symbols_in(m.form) for m in found)


def are_siblings(left: Side, right: Side) -> bool:
    """μ₁ = μ₂ is a hypothesis, and no calculation."""
    first, second = (side.first.form if side.first else None for side in (left, right))
    return (
        isinstance(first, Ref)
        and isinstance(second, Ref)
        and first.quantity is second.quantity
        and bool(first.index)
    )


def is_defining(statement: Statement) -> bool:
    return bool(_DEFINING.search(caption(statement)) or _DEFINED.match(statement.after))


def is_sure(desk: Desk, statement: Statement, known: Known) -> bool:
    """Whether a mismatch is a mistake, and not some other use of the name."""
    is_qualified = _OF.search(caption(statement)) and known.meaning.is_plain
    return known.meaning.is_sure and not (is_defining(statement) or is_qualified)


def unknown_names(known: Meaning, meaning: Meaning) -> tuple[Form, ...]:
    """Those that stand on one side only."""
    left, right = dict.fromkeys(known.unknown), dict.fromkeys(meaning.unknown)
    return tuple(name for name in left | right if (name in left) != (name in right))


def identify(desk: Desk, side: Side) -> Match | None:
    """The cell that has this value, if the value is too particular to meet it by chance."""
    if side.first is None or refs_in(side.first.form) or not is_particular(side.first.form):
        return None
    return find_likely(desk, (Known(Meaning(ref)) for ref in desk.key.pool), side)


def is_particular(form: Form) -> bool:
    digits = [d for n in walk(form) if isinstance(n, Num) for d in n.value.as_tuple().digits]
    return len(digits) > 2 or any(has_head(node, "tuple", "matrix", "log") for node in walk(form))


def is_convincing(found: "Mistake", side: Side) -> bool:
    """Whether a slip fits so well that an unsure name must mean what the slip is made in."""
    form, meant = found.meaning.form, found.known.meaning.form
    if (isinstance(meant, Ref) and POINT in meant.quantity.over) or not is_particular(form):
        return False
    return (
        found.diagnosis.weight > 0
        if is_final(form)
        else found.diagnosis.weight > 1 and not side.loose(form)
    )


def is_power_of_variable(head: Side) -> bool:
    return (
        has_head(head.form or lift(0), "power")
        and head.first is not None
        and not (refs_in(head.first.form) or head.first.unknown)
    )


def definition(
    desk: Desk, statement: Statement, head: Side, side: Side, found: "Mistake | None", is_all: bool
) -> Entry:
    """A bare value under a name that means nothing here may be a result that we cannot place."""
    assert side.first is not None and head.form is not None
    form = side.first.form
    is_formula = refs_in(form) or side.first.unknown or not desk.key.has_problem
    is_formula = (
        is_formula
        or any(has_head(n, "exp") or n == Value(sp.E) for n in walk(form))
        and outline(desk, form).variables
    )
    is_wanted = found and not set(refs_in(found.known.meaning.form)).isdisjoint(desk.key.pool)
    is_plain = not is_wanted and (not is_all or outline(desk, form).variables or not is_final(form))
    if is_defining(statement) or is_formula or is_plain or is_given(desk, form):
        return Entry(side.line, Verdict.CORRECT, (note("definition", name=head.form),))
    comment = [note("unplaced", name=head.form)]
    if found and isinstance(ref := found.known.meaning.form, Ref) and ref.quantity.symbol:
        value = right_value(desk, ref, desk.ledger.own(), "right-value")
        if value and (name := guarded(symbol, desk.key.sheet, ref)):
            comment.append(note("if-meant", name=name, value=value[0].args["value"]))
    return Entry(side.line, Verdict.UNCHECKED, tuple(comment))


def is_given(desk: Desk, form: Form) -> bool:
    values = (Value(value) for value in desk.key.givens)
    return any(fit(desk.key.samples, form, [value]) for value in values)


def settle(
    desk: Desk,
    head: Side,
    subject: Meaning,
    final: Known,
    values: Values,
    is_scaled: bool,
    last: Fit | None,
) -> None:
    """Record what a chain came to, and bind its head."""
    assert head.form is not None
    ref, glossary = subject.form, desk.glossary
    if not isinstance(ref, Ref) or not (ref.quantity.name or head.is_name):
        if not values.is_empty:
            _carry_over(desk, subject.form, values)
        if values.is_empty or not refs_in(subject.form):
            return
        ref = formula_cell(subject.form)
    if sets_scale(desk, ref):
        rescale(desk, final.meaning.form, last)
    written = exact(final.meaning.form, desk.ledger.own().sheet) if is_scaled else None
    named = record(desk, ref, values, written)
    if ref.quantity.over[:1] == (POINT,):
        glossary.turn_to(ref.index[0])
    glossary.place = glossary.places.get(ref, glossary.place)
    if has_head(head.form, "apply"):
        glossary.take_parameters(head.form, named, like=ref)
    is_list = isinstance(attempt(desk.key.sheet, ref), tuple)
    if is_list and members(final.meaning.form) is None:
        named, is_list = formula_cell(final.meaning.form), False
        named = cell(lambda s: s[ref][0]) if len(desk.key.sheet[ref]) == 1 else named
    is_root = is_list or (is_variable(head) and head.form != Name("t"))
    is_root = is_root or (
        has_head(head.form, "apply") and head.form in glossary.bound and POINT in ref.quantity.over
    )
    if not is_root and (head.is_name or named is not subject.form):
        glossary.bind(head.form, replace(subject, form=named))


def _carry_over(desk: Desk, form: Form, values: Values) -> None:
    """A formula's value is a cell's too, if the formula is that cell or a multiple of it."""
    s, samples = desk.key.sheet, desk.key.samples
    here = valued(form, s)
    is_function = here is not None and any(isinstance(x, Variable) for x in symbols_in(here))
    if here is None or not (refs_in(form) or is_particular(form)):
        return
    for ref in reversed(desk.key.pool):
        if found := fit(samples, here, [Value(s[ref])], freedom="scale" if is_function else "none"):
            scale = 1 if found.scale is None else factor(exact(form, s), s[ref]) or 1
            record(desk, ref, values if scale == 1 else values.changed(lambda value: value / scale))
            return
