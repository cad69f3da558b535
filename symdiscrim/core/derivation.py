"""Working, written from the sheet: formula, numbers, result."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

import sympy as sp

from symdiscrim.core import forms
from symdiscrim.core.display import show
from symdiscrim.core.forms import DOTS, Chain, Form, Num, Op, Relation, Value, op, rewrite
from symdiscrim.core.numerals import rounded, terminating
from symdiscrim.core.sheet import Quantity, Ref, Sheet
from symdiscrim.core.steps import Display, Inline, Part, Say, Step, Table

Depth = Literal["answers", "exam", "full"]
Topic = Callable[["Derivation"], None]
MOST_TABLE_ROWS = 24
LARGEST_SUBSTITUTION = {"answers": 0, "exam": 40, "full": 150}  # numerals in one link


def symbol(s: Sheet, ref: Ref) -> Form:
    """How a cell is written; its value, if it has no symbol."""
    name = ref.quantity.symbol
    if name is None:
        return shown(s, ref)
    return written(s, name if isinstance(name, Form) else name(s, *ref.index))


def shown(s: Sheet, ref: Ref) -> Form:
    """The value of a cell, as it is best shown."""
    custom = ref.quantity.show
    return written(s, custom(s, s[ref])) if custom else show(s[ref], s.style)


def written(s: Sheet, form: Form) -> Form:
    """The form with each cell as its symbol."""
    return _resolved(s, form, symbol, 0)


def substituted(s: Sheet, form: Form) -> Form:
    """The form with each cell as its value."""
    return _resolved(s, form, shown, 1)


def _resolved(s: Sheet, form: Form, cell: Callable[[Sheet, Ref], Form], side: int) -> Form:
    def resolve(node: Form) -> Form | None:
        if isinstance(node, Op):
            return rewrite(node.args[side], resolve) if node.head == "shorthand" else None
        if isinstance(node, Ref):
            return cell(s, node)
        return show(node.value, s.style) if isinstance(node, Value) else None

    return rewrite(form, resolve)


def equalities(*links: Form) -> Form:
    """a = b ≈ c, without repeats. A link next to a rounded number is joined by ≈."""
    kept = list(dict.fromkeys(links))
    if len(kept) == 1:
        return kept[0]
    inexact = list(map(forms.is_rounded, kept))
    relations: list[Relation] = ["≈" if any(inexact[i : i + 2]) else "=" for i in range(len(kept))]
    return Chain(tuple(kept), tuple(relations[:-1]))


def boxed(form: Form) -> Form:
    return op("box", form)


def table(header: Iterable[Inline], count: int, row: Callable[[int], Iterable[Inline]]) -> Table:
    """A table of `count` rows. A long one keeps its ends, and only those rows are built."""
    head = tuple(header)
    if count <= MOST_TABLE_ROWS:
        return Table(head, tuple(tuple(row(i)) for i in range(count)))
    first, last = (tuple(tuple(row(i)) for i in end) for end in (range(8), range(count - 4, count)))
    return Table(head, (*first, (DOTS,) * len(head), *last))


class Derivation:
    """Collects the parts of a solution. Each topic is written once, after those it needs."""

    def __init__(self, sheet: Sheet, asked: Collection[Quantity], depth: Depth = "exam") -> None:
        self.sheet, self.asked, self.depth = sheet, asked, depth
        self.found: dict[Ref, None] = {}
        self._parts: list[tuple[Part, list[Step]]] = []
        self._topics: set[Topic] = set()
        self._pending: list[Ref] = []

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(replace(part, steps=tuple(steps)) for part, steps in self._parts if steps)

    def need(self, *topics: Topic) -> None:
        for topic in topics:
            if topic not in self._topics:
                self._topics.add(topic)
                topic(self)

    def has_written(self, topic: Topic) -> bool:
        return topic in self._topics

    def part(self, key: str, /, numbered: bool = True, **args: Inline) -> None:
        """Open a part, unless it is the one already open."""
        part = Part(self._inline(Say(key, args)), (), numbered)
        if not self._parts or self._parts[-1][0] != part:
            self._parts.append((part, []))

    def step(self, key: str | None, /, *displays: Display, **args: Inline) -> None:
        """Add a sentence and its displays. Cells left in them are written as their symbols."""
        says = self._inline(Say(key, args)) if key else None
        finds, self._pending = tuple(self._pending), []
        self._parts[-1][1].append(Step(says, tuple(map(self._display, displays)), finds))

    def finds(self, *refs: Ref) -> None:
        """Record that the next step derives these cells."""
        self._pending += [ref for ref in refs if ref not in self.found]
        self.found.update(dict.fromkeys(refs))

    def chain(self, ref: Ref, *working: Form, formula: bool = True, numbers: bool = True) -> Form:
        """symbol = formula = numbers = working = result ≈ decimal, boxed if it was asked for."""
        s = self.sheet
        self.finds(ref)
        links = [symbol(s, ref)]
        if (rule := s.formula(ref)) is not None:
            links += [written(s, rule)] if formula else []
            links += self._if_short(substituted(s, rule)) if numbers else []
        links += [short for form in working for short in self._if_short(substituted(s, form))]
        result = shown(s, ref)
        chain = equalities(*[link for link in links if link != result], result, *self.decimal(ref))
        return _box_in(chain, result) if ref.quantity in self.asked else chain

    def result(self, ref: Ref) -> Form:
        """symbol = result ≈ decimal"""
        return self.chain(ref, formula=False, numbers=False)

    def decimal(self, ref: Ref) -> Sequence[Form]:
        """The rounded value, where the exact one does not show its size."""
        value = self.sheet[ref]
        if not (isinstance(value, sp.Expr) and value.is_number and value.is_finite):
            return ()
        if value.is_Rational and (value.q < 10 or terminating(value) is not None):
            return ()
        return (rounded(value, self.sheet.style),)

    def show(self, value: Any) -> Form:
        return show(value, self.sheet.style)

    def _if_short(self, link: Form) -> list[Form]:
        size = sum(isinstance(node, Num) for node in forms.walk(link))
        return [link] if size <= LARGEST_SUBSTITUTION[self.depth] else []

    def _display(self, display: Display) -> Display:
        if isinstance(display, Table):
            header, *rows = (tuple(map(self._inline, r)) for r in (display.header, *display.rows))
            return Table(header, tuple(rows))
        return written(self.sheet, display) if isinstance(display, Form) else display

    def _inline(self, item: Inline) -> Inline:
        if isinstance(item, Say):
            return Say(item.key, {name: self._inline(arg) for name, arg in item.args.items()})
        if isinstance(item, tuple):
            return tuple(map(self._inline, item))
        return written(self.sheet, item) if isinstance(item, Form) else item


def _box_in(chain: Form, result: Form) -> Form:
    if not isinstance(chain, Chain):
        return boxed(chain)
    operands = tuple(boxed(link) if link == result else link for link in chain.operands)
    return Chain(operands, chain.relations)
