"""Everything the judges share while one script is marked."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

import sympy as sp

from symdiscrim.core.forms import Form, Value, children, has_head, rewrite
from symdiscrim.core.sheet import Ref
from symdiscrim.marking.author.glossary import Glossary
from symdiscrim.marking.author.ledger import Ledger
from symdiscrim.marking.key.answer_key import Key
from symdiscrim.marking.key.cells import attempt, is_registered, lineage, refs_in
from symdiscrim.marking.key.spelling import counts_from_zero
from symdiscrim.marking.key.variants import covariances_added, difference_squared
from symdiscrim.marking.numerics.agreement import fit
from symdiscrim.marking.numerics.shapes import decimals, is_literal, members, symbols_in
from symdiscrim.marking.script import Passage, is_claim
from symdiscrim.marking.verdicts import Verdict
from symdiscrim.methods.moments.scatter import between
from symdiscrim.methods.rules.options import Option

MOST_ON_A_LINE = 12


class Condition(NamedTuple):
    """An equation or inequality that was stated: `margin` is zero, or positive."""

    margin: Form
    is_equation: bool
    variables: frozenset[sp.Symbol]
    verdict: Verdict
    position: int  # among the statements
    favours: Option | None = None  # the class whose region it is


@dataclass
class Desk:
    key: Key
    script: Sequence[Passage]
    position: int = 0  # how many statements have been judged
    conditions: list[Condition] = field(default_factory=list)
    chosen: dict[sp.Symbol, tuple[Form, int]] = field(default_factory=dict)  # k = 2, and where
    groups: dict[int, int] = field(default_factory=dict)  # the class that a line is about
    exact_numerals: set[Decimal] = field(default_factory=set)
    rounded_numerals: set[Decimal] = field(default_factory=set)
    found: set[Ref] = field(default_factory=set)  # the cells that have been given a value
    rough_cells: set[Ref] = field(default_factory=set)  # own decimals, which may be rounded
    label_taken: int = -1  # the last statement whose class was named after it
    rule_line: int = -1  # and the line on which it stands
    supposed_until: int = -1  # the last statement made for other givens than the problem's

    def __post_init__(self) -> None:
        self.exact_numerals |= self.key.numerals
        self.ledger = Ledger(self.key)
        self.statements = list(filter(is_claim, self.script))
        forms = (f for p in self.statements for operand in p.operands for f in operand.readings)
        self.glossary = Glossary(self.key, counts_from_zero(forms, self.key.sheet))

    def mentions(self, roots: Iterable[Form], signs: str = "=≈<>≤≥") -> bool:
        """Whether each of these values, zero apart, stands somewhere beside one of these signs."""
        operands = [o for p in self.statements if set(p.relations) & set(signs) for o in p.operands]
        forms = [value for o in operands for form in o.readings[:1] for value in self._values(form)]
        return all(
            root == Value(sp.S.Zero)
            or any(fit(self.key.samples, f, [root], decimals(f)) for f in forms)
            for root in roots
        )

    def _values(self, form: Form) -> Sequence[Form]:
        known = self.key.lexicon.variables
        form = rewrite(form, lambda node: next((m.form for m in known(node)), None))
        return members(form) or (children(form) if has_head(form, "tuple") else (form,))

    @property
    def is_supposing(self) -> bool:
        return self.position <= self.supposed_until

    def suppose(self, further: int = 0) -> None:
        self.supposed_until = max(self.supposed_until, self.position + further)

    def is_general(self, form: Form) -> bool:
        """Whether it names numbers still to be put in. A function may name what has been found."""
        s = self.key.sheet
        named = {ref: Value(attempt(s, ref)) for ref in refs_in(form) if is_registered(ref)}
        parameters = set(s.problem.symbols)
        waiting = [ref for ref, value in named.items() if not symbols_in(value) & parameters]
        waiting += [ref for ref, value in named.items() if symbols_in(value) - parameters]
        is_function = symbols_in(form, *named.values()) - parameters
        return not self.found.issuperset(waiting) if is_function else bool(waiting)

    def is_rescaled(self, form: Form) -> bool:
        """Whether it rests on the between-class matrix, and the author's matrices are not ours."""
        named = {ref.quantity for m in self.glossary.bound.values() for ref in refs_in(m.form)}
        if named.isdisjoint((covariances_added, difference_squared)):
            return False
        return between() in lineage(self.key.sheet, refs_in(form))

    def rest_of_line(self) -> int:
        """How many statements follow this one on its line."""
        lines = [s.line for s in self.statements[self.position : self.position + MOST_ON_A_LINE]]
        return sum(line == lines[0] for line in lines[1:])

    def note_numerals(self, form: Form, is_rounded: bool) -> None:
        found = {numeral.value for numeral in decimals(form)}
        if not is_rounded:
            self.exact_numerals |= found
        else:
            self.rounded_numerals |= found if is_literal(form) else found - self.exact_numerals

    def is_ahead(self, pattern: str) -> bool:
        """Whether a statement still to come has this in it."""
        later = self.statements[self.position + 1 :]
        return any(re.search(pattern, statement.source) for statement in later)
