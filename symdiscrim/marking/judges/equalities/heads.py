"""The head of a chain: what it may name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import sympy as sp

from symdiscrim.core.forms import Form, Name, Value, children, has_head, lift
from symdiscrim.core.sheet import Ref
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.judges.equalities import roots
from symdiscrim.marking.key.cells import attempt, exact, guarded, refs_in
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links.matching import Known
from symdiscrim.marking.links.sides import Side, outline
from symdiscrim.marking.script import Statement, cues
from symdiscrim.methods.kinds import is_linear
from symdiscrim.methods.moments.means import mean_of_means
from symdiscrim.methods.moments.priors import shift
from symdiscrim.methods.moments.scatter import class_covariance, class_scatter, covariance, within
from symdiscrim.methods.notation import subscript

BRINGS_IN_PRIORS = r"(\b|\\)l(og|n)|^[fg]\b.*([<>≤≥]|\\[lg]eq*)(?![=\s]*0\s*$)"
DIVIDES_SCATTER = r"S\s*/|\\frac\{S\}|[)}]\s*S(?![\w^⁻])|\b(V|Σ|Sigma)"
LETTER_AT_NUMBER = r"[^\W\d]\s*\([-−\d./ ]+\)"
VARIANCES = (covariance, class_covariance)
SCATTERS = (within, class_scatter)
SUMS_ABOUT_MEAN = r"^(T|B|S_?\{?[TB])\b"


@dataclass
class Candidates:
    """What the head may be equal to, before any link has settled it."""

    desk: Desk
    head: Side
    side: Side

    def __iter__(self) -> Iterator[Known]:
        is_equation = self._is_equation()
        for meaning in self.head:
            is_general = not is_equation or outline(self.desk, meaning.form).variables
            if is_general and not self._is_undefined(meaning) and self._is_likely(meaning):
                is_open = is_free(self.head, meaning) or self._is_remote(meaning)
                yield Known(replace(meaning, is_sure=False) if is_open else meaning)
        yield from roots.supposed(self.desk, self.head)

    def _is_equation(self) -> bool:
        """(k − 1)(6k − 13) = 0 is not right merely because the best k satisfies it."""
        left, right = self.head.meaning, self.side.meaning
        if left.unknown or not outline(self.desk, left.form).variables:
            return False
        if self.head.is_name:
            return right.form == lift(0) and has_head(self.head.form, "apply")
        return right.form == lift(0) or bool(outline(self.desk, right.form).variables)

    def _is_remote(self, meaning: Meaning) -> bool:
        """A mere letter is not surely something that the answers do not need."""
        refs = refs_in(meaning.form)
        if not (meaning.is_sure and refs and is_letter(self.head)):
            return False
        is_square = has_head(self.head.form, "power") and isinstance(meaning.form, Ref)
        is_plain = is_square and refs[0].quantity not in VARIANCES  # T² or η², but s² is any
        is_matrix = min(outline(self.desk, meaning.form).size or (1,)) > 1
        return not (is_plain or is_matrix or any(map(self.desk.key.needs, refs)))

    def _is_undefined(self, meaning: Meaning) -> bool:
        is_bare = isinstance(meaning.form, Value) and is_variable(self.head)
        return self.head.is_name and (is_bare or bool(meaning.unknown))

    def _is_likely(self, meaning: Meaning) -> bool:
        """An unsure meaning must not excuse a slip, nor be met by chance."""
        desk, letter = self.desk, getattr(self.head.form, "base", "f")
        if meaning.is_sure:
            return True
        if has_head(self.head.form, "apply") and self.head.form in desk.glossary.bound:
            return False
        called = (
            children(self.head.form)[0] if has_head(self.head.form, "apply") else self.head.form
        )
        if has_head(called, "power") and guarded(is_linear, desk.key.sheet):
            value = exact(self.side.meaning.form, desk.key.sheet)
            if isinstance(value, sp.Number) and value < 0:  # no book's D² is negative here
                return False
        if meaning.foreign is not None and getattr(meaning.form, "quantity", None) in SCATTERS:
            return desk.key.problem.rule == "fisher" or desk.is_ahead(DIVIDES_SCATTER)
        if meaning.foreign is not None and not outline(desk, meaning.form).variables:
            value = exact(self.side.meaning.form, desk.key.sheet)
            return not (isinstance(value, sp.Integer) and abs(value) < 100)
        if meaning.form == mean_of_means() and letter != "m":
            return not desk.is_ahead(SUMS_ABOUT_MEAN)
        if meaning.lacks_priors and letter in "fgc" and attempt(desk.key.sheet, shift()) != 0:
            return desk.is_ahead(BRINGS_IN_PRIORS)
        return True


def offer_captions(desk: Desk, statement: Statement, head: Side) -> Side:
    """In "grand mean = …" or "the inverse of S = …", the words say what is meant."""
    name, glossary, words = head.form, desk.glossary, cues.caption(statement)
    is_boundary = not head.is_name and len(statement.operands) == 2 and cues.BOUNDARY.search(words)
    if is_boundary and (general := [m for m in head if outline(desk, m.form).variables]):
        head.offer(general)  # an equation, even if a given point happens to satisfy it
    if not (desk.key.has_problem and head.is_name) or is_variable(head):
        return head
    is_label = glossary.lexicon.labels.of_form(name) is not None
    is_word = isinstance(name, Name) and len(name.base) > (3 if name.base.isascii() else 1)
    is_led = is_word or (is_label and cues.QUALIFIES.search(words))
    if isinstance(name, Name) and (is_word or is_label):
        words = f"{words} {name.base}{name.sub}"
    captioned = (m for found in glossary.lexicon.captioned(words) for m in glossary.placed(found))
    if (
        (k := _group(desk, statement)) is not None
        and isinstance(name, Name)
        and not (name.sub or is_led)
    ):
        indexed = replace(name, sub=subscript(desk.key.sheet, k))
        ours = (m for m in glossary.meanings(indexed) if refs_in(m.form))
        head.offer(replace(m, is_sure=False) for m in chain(glossary.meanings(name), ours))
    elif is_led:
        head.offer(chain(captioned, glossary.meanings(name)))
    else:
        told = [replace(m, is_sure=False) for m in captioned]
        forms = {meaning.form for meaning in told}
        named = (
            replace(m, is_captioned=True) if m.form in forms and not m.is_sure else m
            for m in glossary.meanings(name)
        )
        head.offer(chain(named, (replace(m, is_captioned=False) for m in told)))
    return head


def _group(desk: Desk, statement: Statement) -> int | None:
    """The class that this line is about, as in "For group 1, n = 3 and S = …"."""
    if len(found := set(desk.key.lexicon.labels.in_prose(cues.lead_in(statement)))) == 1:
        desk.groups[statement.line] = found.pop()
    return desk.groups.get(statement.line)


def is_variable(head: Side) -> bool:
    """Whether it is x₂, k or λ, or one of the problem's symbols."""
    found = head.desk.key.lexicon.variables(head.form)
    return any(isinstance(getattr(meaning.form, "value", None), sp.Symbol) for meaning in found)


def is_letter(head: Side) -> bool:
    """A single letter, perhaps with an index or a power, that the author has not used yet."""
    name = children(head.form)[0] if has_head(head.form, "power") else head.form
    is_new = head.desk.glossary.bound.keys().isdisjoint((name, head.form))
    return is_new and isinstance(name, Name) and len(name.base) == 1 and not name.accent


def is_free(head: Side, meaning: Meaning) -> bool:
    """A value that the author has named may be given a new one."""
    glossary, ref = head.desk.glossary, meaning.form
    is_own = ref == glossary.known_by_value.get(head.form)
    if not (isinstance(ref, Ref) and head.is_name) or (ref.quantity.name and not is_own):
        return False
    is_called = has_head(head.form, "apply") or ref in glossary.places.of_cells
    return not (is_called or outline(head.desk, ref).variables or glossary.is_function(head.form))


def is_call(head: Side) -> bool:
    """k(1/2) is the value of some function, although it can be read as a product."""
    is_like_one = re.fullmatch(LETTER_AT_NUMBER, head.operand.source) and not head.is_name
    return bool(is_like_one) and not refs_in(head.meaning.form)


def is_named(head: Side) -> bool:
    """D² is a name, and x² is not."""
    is_known = refs_in(head.meaning.form) or head.meaning.unknown
    return head.is_name and bool(is_known or not has_head(head.form, "power"))


def is_sure(statement: Statement, known: Known) -> bool:
    """Whether a mismatch is a mistake, and not some other use of the name."""
    is_qualified = cues.QUALIFIES.search(cues.caption(statement)) and not known.meaning.is_captioned
    return known.meaning.is_sure and not (cues.is_defining(statement) or is_qualified)


def unknown_names(known: Meaning, meaning: Meaning) -> tuple[Form, ...]:
    """Those that stand on one side only."""
    left, right = dict.fromkeys(known.unknown), dict.fromkeys(meaning.unknown)
    return tuple(name for name in left | right if (name in left) != (name in right))
