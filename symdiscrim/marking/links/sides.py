"""One side of a relation: what it may mean, and which of its numerals may be rounded."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, tee
from typing import NamedTuple

import sympy as sp

from symdiscrim.core.errors import Undefined
from symdiscrim.core.forms import DOTS, Form, Num, Op, children, has_head, rewrite, walk
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.key.cells import valued
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.numerics.arithmetic import Misshapen, entries, shape
from symdiscrim.marking.numerics.balls import is_defined
from symdiscrim.marking.numerics.shapes import (
    decimals,
    is_final,
    is_literal,
    members,
    numerals,
    symbols_in,
)
from symdiscrim.marking.script import Operand
from symdiscrim.marking.verdicts import Entry, unchecked

LEAST_ROUNDED_INTEGER = 100


class Outline(NamedTuple):
    """What kind of thing a form is. A list has no `size`."""

    size: tuple[int, ...] | None
    variables: frozenset[sp.Symbol]

    def suits(self, other: "Outline") -> bool:
        """Whether the other could be its value."""
        is_list = None in (self.size, other.size) and 1 in (self.size or other.size or (1,))
        are_alike = other.variables <= self.variables and bool(self.variables) == bool(
            other.variables
        )
        return (is_list or self.size == other.size) and are_alike


NUMBER = Outline((1, 1), frozenset())


class Side:
    def __init__(self, desk: Desk, operand: Operand, relation: str = "=") -> None:
        self.desk, self.operand, self.relation, self.line = desk, operand, relation, operand.line
        self.form = operand.readings[0] if operand.readings else DOTS
        self.fault = ""  # why a reading has no value
        self.offer(m for form in operand.readings for m in desk.glossary.meanings(form))

    @classmethod
    def of(cls, desk: Desk, form: Form, line: int = 0) -> "Side":
        return cls(desk, Operand(line, "", (form,)))

    def offer(self, meanings: Iterable[Meaning]) -> None:
        self.__dict__.pop("first", None)
        self._meanings = tee((m for found in meanings for m in self._oriented(found)), 1)[0]

    def __iter__(self) -> Iterator[Meaning]:
        """Its meanings that have a value, each worked out when it is first wanted."""
        self._meanings, copy = tee(self._meanings)
        return copy

    @cached_property
    def first(self) -> Meaning | None:
        return next(iter(self), None)

    @property
    def meaning(self) -> Meaning:
        """The likeliest, of a side that has one."""
        assert self.first is not None
        return self.first

    def plausible(self, count: int = 24) -> list[Meaning]:
        """The first meanings, without those that forget what a name is known to mean."""
        found = list(islice(self, count))
        return [meaning for meaning in found if len(meaning.unknown) <= len(found[0].unknown)]

    @property
    def is_name(self) -> bool:
        return bool(self.operand.readings) and self.desk.glossary.is_name(self.form)

    def loose(self, form: Form) -> frozenset[Num]:
        """The numerals that may be rounded. In a calculation, those known to be exact are not."""
        found = decimals(form)
        if is_literal(form):
            least = 0 if self.relation == "≈" else LEAST_ROUNDED_INTEGER
            return found | {numeral for numeral in numerals(form) if numeral.value >= least}
        if not found or is_final(form) or self.relation == "≈":
            return found
        exact, rounded = self.desk.exact_numerals, self.desk.rounded_numerals
        known = {n.value for n in found if n.value in exact and n.value not in rounded}
        looked_up = {z for node in walk(form) if has_head(node, "Phi") for z in children(node)}
        return frozenset(n for n in found if n.value not in known or {n, -n} & looked_up)

    def _oriented(self, meaning: Meaning) -> Iterator[Meaning]:
        """People write (1, 2) for a row or a column, and a·b for aᵀb."""
        forms = [meaning.form]
        if any(has_head(n, "product") and any(map(_is_tuple, children(n))) for n in walk(forms[0])):
            forms.append(rewrite(forms[0], lambda n: n.T if has_head(n, "tuple") else None))
        for form in forms:
            try:
                outline(self.desk, form)
                yield meaning if form is meaning.form else replace(meaning, form=form)
            except Misshapen as error:
                self.fault = self.fault or error.why
                if (turned := _turned(self.desk, form)) is not None:
                    yield replace(meaning, form=turned)
            except Undefined as error:
                self.fault = self.fault or error.why


def unreadable(side: Side) -> Entry:
    if not side.operand.readings:
        return unchecked(side.line, "unreadable", why=side.operand.why)
    return unchecked(side.line, "undefined", why=side.fault or "it is not a number")


def _is_tuple(form: Form) -> bool:
    return has_head(children(form)[0] if has_head(form, "transpose") else form, "tuple")


def outline(desk: Desk, form: Form) -> Outline:
    """Raises Undefined if the form has no value."""
    here = valued(form, desk.key.sheet) or valued(form, desk.ledger.own().sheet)
    if here is None:
        raise Undefined(why="the problem does not determine what it names")
    symbols, listed = symbols_in(here), members(here)
    balls = [desk.key.samples.generic[0].measure(each) for each in listed or [here]]
    if not symbols and not all(is_defined(entry) for ball in balls for entry in entries(ball)):
        raise Undefined(why="it is not a real number")
    size = None if listed is not None else tuple(sorted(shape(balls[0])))
    return Outline(size, frozenset(symbols - set(desk.key.problem.symbols)))


def _turned(desk: Desk, form: Form) -> Form | None:
    """With vectors transposed wherever that makes the sizes fit."""

    def size(part: Form) -> tuple[int, int]:
        return shape(desk.key.samples.generic[0].measure(valued(part, desk.key.sheet) or part))

    def joined(head: str, left: Form, right: Form) -> Form:
        for a, b in ((left, right), (left, right.T), (left.T, right), (left.T, right.T)):
            turned = [part for part in (a, b) if part is not left and part is not right]
            is_outer = head == "product" and size(a)[1] == 1 == size(b)[0] and turned
            try:
                if all(1 in size(part) for part in turned) and not is_outer:
                    size(both := Op(head, (a, b)))  # type: ignore[arg-type]
                    return both
            except Misshapen:
                continue
        raise Misshapen

    def turn(node: Form) -> Form | None:
        if not (isinstance(node, Op) and node.head in ("sum", "product")):
            return None
        whole, *rest = (rewrite(arg, turn) for arg in node.args)
        for part in rest:
            whole = joined(node.head, whole, part)
        return whole

    try:
        outline(desk, turned := rewrite(form, turn))
    except Undefined:
        return None
    return turned
