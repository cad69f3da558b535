"""The meanings that a name can have in one problem, before its author has said anything."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice, product
from typing import Any, Literal

import sympy as sp

from symdiscrim.core.algebra.matrices import squeeze, vector
from symdiscrim.core.algebra.symbols import name_of
from symdiscrim.core.evaluation import CONSTANTS
from symdiscrim.core.forms import Form, Name, Value, children, has_head, op
from symdiscrim.core.sheet import CLASS, PAIR, POINT, QUANTITIES, Axis, Quantity, Ref, Sheet
from symdiscrim.core.writing.derivation import symbol
from symdiscrim.marking.key.cells import attempt, cell, guarded, refs_in
from symdiscrim.marking.key.names import PHRASES, SENSES, Sense
from symdiscrim.marking.key.spelling import Labels, Spelling, spellings
from symdiscrim.marking.key.variants import FOREIGN, ROOT, UNSHIFTED, VARIANTS, entry, function_of
from symdiscrim.marking.numerics.agreement import Freedom
from symdiscrim.methods.fisher.lagrange import multiplier
from symdiscrim.methods.fisher.ratio import slope_variable, trial_weights
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.inverses import MATRIX
from symdiscrim.methods.notation import coordinates
from symdiscrim.methods.rates.linear_errors import trial_cut
from symdiscrim.methods.rules.distances import point

Tier = Literal["needed", "plain", "other"]
MOST_CELLS = 400  # of one quantity, whose symbols are looked at
FREEDOMS: dict[str, Freedom] = {"direction": "scale", "equation": "scale", "signless": "sign"}
PLAIN_AXES = {CLASS, POINT, PAIR, MATRIX}  # those that cost nothing to list


@dataclass(frozen=True)
class Meaning:
    """A form over cells and values. It is not `sure` if its names could mean something else."""

    form: Form
    is_sure: bool = True
    freedom: Freedom = "none"
    foreign: Form | None = None  # what the name stands for, under another book's convention
    unknown: tuple[Form, ...] = ()  # names that mean nothing yet, and stand as variables
    lacks_priors: bool = False  # which the rule must then bring in later
    is_printed: bool = False  # it is the symbol that we print
    is_captioned: bool = False  # it comes from the words before the name


Placed = tuple[Meaning, tuple[Form, ...]]


class Lexicon:
    def __init__(
        self, s: Sheet, asked: Callable[[], list[Quantity]], needed: Callable[[], Iterable[Ref]]
    ) -> None:
        """`needed` gives the cells on the way to the answers, whose symbols are the likelier."""
        self.sheet, self.labels, self._needed, self._asked = s, Labels(s), needed, asked
        self.x = coordinates(s) if s.problem.dimension else ()
        self.weights = trial_weights(s) if self.x else ()
        self.parameters: dict[Form, sp.Symbol] = {name_of(x.name): x for x in s.problem.symbols}
        self.at_points: dict[Form, tuple[Quantity, tuple[Any, ...]]] = {}
        self.function, self._symbols = cache(self._function), cache(self._spelt_symbols)

    def variables(self, name: Form) -> Iterator[Meaning]:
        """Constants, the problem's symbols, and the unknowns of the derivations."""
        if (value := self.parameters.get(name, CONSTANTS.get(name))) is not None:
            yield Meaning(Value(value))
        elif self.x and isinstance(name, Name):
            yield from (Meaning(Value(x)) for x in self._unknowns.get(name, ()))

    @cached_property
    def _unknowns(self) -> dict[Name, list[Any]]:
        s, found = self.sheet, defaultdict(list)
        for letter, unknowns in [
            *[(x, self.x) for x in "xX"],
            *[(a, trial_weights(s)) for a in "awb"],
        ]:
            found[Name(letter)].append(squeeze(vector(unknowns)))
            for j, unknown in enumerate(unknowns):
                found[Name(letter, str(j + 1))].append(unknown)
        for label, unknown in zip(s.problem.variables, self.x, strict=False):
            found[name_of(label)].append(unknown)
        for letter, unknown in zip("xyz", self.x if len(self.x) in (2, 3) else (), strict=False):
            found[Name(letter)].append(unknown)
        for unknown in (slope_variable(s), multiplier(s), trial_cut(s)):
            found[name_of(unknown.name)].append(unknown)
        return dict(found)

    def meanings(self, spelt: Sequence[Spelling], is_head: bool) -> Iterator[Placed]:
        """Each with the place where it is evaluated. Other books' are for heads alone."""
        if not self.sheet.classes:
            return
        senses = [(sense, found) for found in spelt for sense in SENSES.get(found.pattern, ())]
        ours = [pair for pair in senses if pair[0].quantity not in FOREIGN]
        yield from self._usual(pair for pair in ours if pair[0].is_sure)
        yield from self._printed(spelt, "needed")
        yield from self._printed(spelt, "plain")
        yield from self._usual(pair for pair in ours if not pair[0].is_sure)
        yield from self._printed(spelt, "other")
        yield from self._usual(pair for pair in senses if pair not in ours) if is_head else ()

    def _usual(self, senses: Iterable[tuple[Sense, Spelling]]) -> Iterator[Placed]:
        for sense, found in senses:
            for ref in self.cells(sense.quantity, found.slots):
                yield self.meaning(ref, sense.is_sure), found.where

    def _printed(self, spelt: Sequence[Spelling], tier: Tier) -> Iterator[Placed]:
        """A letter of ours may be anything in another's hands, unless its argument says more."""
        for found in spelt:
            is_telling = bool(found.where) or not re.fullmatch(r".(_.)?", found.pattern)
            shared = {each.quantity for each in SENSES.get(found.pattern, ()) if not each.is_sure}
            for ref in self._symbols(tier).get(found[:2], ()):
                is_set = ref.quantity.answer in self.sheet.problem.ask
                is_usual = ref.quantity in self._asked() and ref.quantity not in shared
                meaning = self.meaning(ref, is_telling or is_set or is_usual)
                yield replace(meaning, is_printed=True), found.where

    def captioned(self, caption: str) -> Iterator[Meaning]:
        """What the words before a value call it."""
        return (replace(meaning, is_captioned=True) for meaning in self._captioned(caption))

    def _captioned(self, caption: str) -> Iterator[Meaning]:
        classes = self.labels.in_prose(caption)[-1:]
        for words, quantity in PHRASES if self.sheet.classes else ():
            if words.search(caption):
                is_by_class = CLASS in quantity.over
                if classes and is_by_class:
                    yield from map(self.meaning, self.cells(quantity, tuple(classes)))
                elif is_by_class:
                    cells = [c for k in self.sheet.classes for c in self.cells(quantity, (k,))]
                    yield from (self.meaning(c, is_sure=False) for c in cells)
                else:
                    yield from (self.meaning(c, not classes) for c in self.cells(quantity, ()))

    def meaning(self, ref: Ref, is_sure: bool = True) -> Meaning:
        quantity, index = self.at_points.get(ref, (ref.quantity, ref.index))
        is_variant = VARIANTS.get(quantity.name) is quantity and ref not in self.at_points
        formula = guarded(lambda: quantity.rule(self.sheet, *index)) if is_variant else None
        ref = (
            formula
            if isinstance(formula, Ref) and ROOT not in quantity.over
            else self._unaliased(ref)
        )
        foreign = (formula or ref) if quantity in FOREIGN else None
        freedom = FREEDOMS.get(quantity.kind) or FREEDOMS.get(ref.quantity.kind, "none")
        return Meaning(ref, is_sure, freedom, foreign, lacks_priors=quantity in UNSHIFTED)

    def _unaliased(self, ref: Ref) -> Ref:
        """`precision` is the inverse of the covariance, under the name that is asked for."""
        is_plain = ref.quantity.symbol is None and ref.quantity.kind == "matrix"
        formula = guarded(lambda: self.sheet.formula(ref)) if is_plain else None
        return formula if isinstance(formula, Ref) else ref

    def cells(self, quantity: Quantity, index: tuple[Any, ...]) -> Iterator[Ref]:
        """A quantity at points stands here as its function of x."""
        axes = [axis for axis in quantity.over if axis is not POINT]
        if axes == [PAIR]:
            yield from [quantity(index)] * (index[0] < index[1])
            return
        if quantity.kind == "direction" and len(self.x) < 2:
            return
        rest = guarded(self._ranges, axes[len(index) :])
        for more in product(*rest) if rest is not None else ():
            full = (*index[: len(axes)], *more)
            yield self.function(quantity, full) if POINT in quantity.over else quantity(*full)

    def _ranges(self, axes: Sequence[Axis]) -> list[list[Any]]:
        """Of the points, only the first."""
        return [[0] if axis is POINT else list(axis.indices(self.sheet)) for axis in axes]

    def _function(self, quantity: Quantity, index: tuple[Any, ...]) -> Ref:
        def anywhere(s: Sheet) -> Any:
            require(self.x, "the problem has no variables")
            return s.suppose({point(0): vector(self.x)}, quantity(0, *index))

        function = function_of(quantity)
        ref = cell(anywhere) if function is None else function(*index)
        self.at_points[ref] = quantity, index
        return ref

    def entries(self, name: Name, wholes: Iterable[Meaning]) -> Iterator[Meaning]:
        """w₁ is an entry of w, and s₁₂ of S."""
        digits = [int(digit) - 1 for digit in name.sub.replace(",", "")]
        for whole in wholes:
            if isinstance(whole.form, Ref) and whole.freedom == "none":
                yield Meaning(entry(whole.form, *[*digits, 0][:2]), is_sure=False, is_printed=True)

    def compound(self, form: Form) -> Ref | None:
        """The cell that a formula such as |S| or μ₁ − μ₂ is our symbol for."""
        form = op("abs", *children(form)) if has_head(form, "det") else form
        ref = self._compounds.get(form) if refs_in(form) else None
        return ref if ref and attempt(self.sheet, ref) is not None else None

    @cached_property
    def _compounds(self) -> dict[Form, Ref]:
        found: dict[Form, Ref] = {}
        for ref in self._refs("plain"):
            name = ref.quantity.symbol
            form = guarded(name, self.sheet, *ref.index) if callable(name) else name
            if form is not None and not isinstance(form, Ref) and refs_in(form):
                found.setdefault(form, ref)
        return found

    def _refs(self, tier: Tier) -> Iterator[Ref]:
        needed = {ref.quantity for ref in self._needed()} if tier == "needed" else set()
        for quantity in QUANTITIES.values() if self.sheet.classes else ():
            is_plain = PLAIN_AXES.issuperset(quantity.over)
            if quantity.symbol and (
                quantity in needed or tier == ("plain" if is_plain else "other")
            ):
                ranges = guarded(self._ranges, quantity.over)
                for index in islice(product(*ranges), MOST_CELLS) if ranges is not None else ():
                    yield quantity(*index)

    def _spelt_symbols(self, tier: Tier) -> dict[tuple[str, tuple[int, ...]], list[Ref]]:
        found = defaultdict(list)
        for ref in self._refs(tier):
            form = guarded(symbol, self.sheet, ref) if ref.quantity is not point else None
            spelt = spellings(form, self.labels) if form is not None else []
            if ref.quantity.over[:1] == (POINT,):
                ref, spelt = (
                    self.function(ref.quantity, ref.index[1:]),
                    [s for s in spelt if s.where],
                )
            elif any(self._is_variable(s.where) for s in spelt):
                spelt = [s for s in spelt if s.where]
            else:
                spelt = [s for s in spelt if not s.where]
            for each in spelt[:1]:
                found[each[:2]].append(ref)
        return dict(found)

    def _is_variable(self, where: tuple[Form, ...]) -> bool:
        return len(where) == 1 and where[0] in self._unknowns and not getattr(where[0], "sub", "")

    def has(self, meaning: Meaning) -> bool:
        return all(attempt(self.sheet, ref) is not None for ref in refs_in(meaning.form))
