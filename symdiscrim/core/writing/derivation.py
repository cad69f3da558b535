"""Working, written from the sheet: formula, numbers, result."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeVar

import sympy as sp

from symdiscrim.core import forms
from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.algebra.gathering import gathered, with_letters
from symdiscrim.core.algebra.matrices import as_matrix, flat
from symdiscrim.core.forms import DOTS, Chain, Form, Name, Num, Op, Relation, Value, op, rewrite
from symdiscrim.core.sheet import Quantity, Ref, Sheet
from symdiscrim.core.writing.carrying import with_enough_digits
from symdiscrim.core.writing.display import is_plain, show
from symdiscrim.core.writing.numerals import rounded, terminating
from symdiscrim.core.writing.steps import Display, Inline, Part, Say, Step, Table

T = TypeVar("T")
Cells = Iterable[Inline]  # of one row of a table
Depth = Literal["answers", "exam", "full"]
Topic = Callable[["Derivation"], None]
MOST_TABLE_ROWS = 24
LARGEST_RESTATEMENT = 24  # nodes in a result that is worth printing after its numbers
LARGEST_SUBSTITUTION = {"answers": 0, "exam": 60, "full": 200}  # numerals in one link
_UNRESOLVED = forms.UNWRITTEN | forms.holding("shorthand")
_TRANSPOSED, _MATRIX = forms.holding("transpose"), forms.holding("matrix")
_FRACTION, _NEGATED = forms.holding("frac"), forms.holding("neg")


def symbol(s: Sheet, ref: Ref) -> Form:
    """How a cell is written."""
    return s.symbols.get(ref) or s.symbols.setdefault(ref, _symbol(s, ref))


def _symbol(s: Sheet, ref: Ref) -> Form:
    """Build the cell's symbol. A letter that the problem uses for something else gets a tilde."""
    if ref in s.names:
        return s.names[ref]
    name = ref.quantity.symbol
    if name is None:
        alias = s.formula(ref)
        return symbol(s, alias) if isinstance(alias, Ref) else shown(s, ref)
    form = name if isinstance(name, Form) else name(s, *ref.index)
    taken = s.problem.letters

    def marked(node: Form) -> Form | None:
        return replace(node, accent="tilde") if isinstance(node, Name) and node in taken else None

    other = rewrite(form, marked) if taken else form
    posed = Sheet(s.problem.solved.posed) if s.problem.solved and other != form else s
    is_itself = other != form and posed.has(ref) and shown(posed, ref) == form
    return written(s, form if is_itself else other)


def shown(s: Sheet, ref: Ref) -> Form:
    """The value of a cell, as it is best shown."""
    value, custom = s.held(ref), ref.quantity.show
    if s.problem.space:
        return show(with_letters(gathered(s[ref])), s.style)
    if (form := s.displayed.get(ref)) is None:
        form = s.displayed[ref] = written(s, custom(s, s[ref])) if custom else show(value, s.style)
    return form


def written(s: Sheet, form: Form) -> Form:
    """The form with each cell as its symbol."""
    return _of_one_kind(s, form, lambda s, link: _resolved(s, link, symbol, 0))


def substituted(s: Sheet, form: Form) -> Form:
    """The form with each cell as its value."""
    numbers = _of_one_kind(s, form, lambda s, link: _resolved(s, link, shown, -1))
    return rewrite(rewrite(numbers, _as_row, _TRANSPOSED), _without_double_sign, _NEGATED)


def _without_double_sign(form: Form) -> Form | None:
    """a − (−b) is written a + b, and a leading −0 is written 0."""
    if isinstance(form, Op) and form.head in ("sum", "exp") and form.args[0] == -forms.lift(0):
        return rewrite(op(form.head, 0, *form.args[1:]), _without_double_sign, _NEGATED)
    inner = forms.children(form)[0] if forms.has_head(form, "neg") else None
    if inner is None or not forms.has_head(inner, "neg"):
        return None
    return rewrite(forms.children(inner)[0], _without_double_sign, _NEGATED)


def _of_one_kind(s: Sheet, form: Form, write: Callable[[Sheet, Form], Form]) -> Form:
    """Write each link. One that holds a rounded number gets decimals for its fractions too."""
    if not form.holds & _UNRESOLVED:
        return form
    if isinstance(form, Chain):
        return Chain(tuple(_of_one_kind(s, link, write) for link in form.operands), form.relations)
    if isinstance(form, Op) and form.head in ("list", "box"):
        return Op(form.head, tuple(_of_one_kind(s, item, write) for item in form.args))
    link = write(s, form)
    is_mixed = forms.is_rounded(link) and link.holds & _FRACTION and not s.style.measured
    return write(s.with_style(s.style.in_decimals), form) if is_mixed else link


def _as_row(form: Form) -> Form | None:
    """A transposed column of numbers, written as a row, with any factor still in front."""
    return _transposed(forms.children(form)[0]) if forms.has_head(form, "transpose") else None


def _transposed(form: Form) -> Form | None:
    if forms.has_head(form, "matrix"):
        return forms.matrix(zip(*map(forms.children, forms.children(form)), strict=True))
    if not forms.has_head(form, "product"):
        return None
    *factors, last = forms.children(form)
    is_scaled = not any(factor.holds & _MATRIX for factor in factors)
    return forms.multiply([*factors, row]) if is_scaled and (row := _transposed(last)) else None


def _resolved(s: Sheet, form: Form, cell: Callable[[Sheet, Ref], Form], side: int) -> Form:
    """Write each cell by `cell`. A shorthand shows its name if `side` is 0, else its numbers."""

    def resolve(node: Form) -> Form | None:
        if type(node) is Op:
            is_shorthand = node.head == "shorthand"
            plain = node.args[side] if is_shorthand else _without_ones(s, node) if side else node
            return None if plain is node else rewrite(plain, resolve, _UNRESOLVED)
        if type(node) is Ref:
            return cell(s, node)
        return show(node.value, s.style) if type(node) is Value else None

    return rewrite(form, resolve, _UNRESOLVED)


def _without_ones(s: Sheet, form: Op) -> Form:
    """Leave out a factor or a divisor that is a cell with the value 1."""

    def is_one(arg: Form) -> bool:
        return isinstance(arg, Ref) and s.held(arg) is sp.S.One

    if form.head == "product" and any(map(is_one, form.args)):
        return forms.multiply(arg for arg in form.args if not is_one(arg))
    return form.args[0] if form.head == "frac" and is_one(form.args[1]) else form


def equalities(*links: Form) -> Form:
    """Join the links as a = b ≈ c, leaving out any that repeats an earlier one."""
    return _approximate(_chain(links, "="))


def _chain(links: Sequence[Form], relation: Relation) -> Form:
    kept = tuple(link for i, link in enumerate(links) if link not in links[:i])
    return Chain(kept, (relation,) * (len(kept) - 1)) if len(kept) > 1 else kept[0]


def _approximate(form: Form) -> Form:
    """The form with ≈ for each = that stands next to a rounded number."""
    if not forms.is_rounded(form):
        return form
    if isinstance(form, Op) and form.head in ("list", "box"):
        return Op(form.head, tuple(map(_approximate, form.args)))
    if not isinstance(form, Chain):
        return form
    inexact = list(map(forms.is_rounded, form.operands))
    relations: list[Relation] = [
        "≈" if relation == "=" and any(inexact[i : i + 2]) else relation
        for i, relation in enumerate(form.relations)
    ]
    return Chain(tuple(map(_approximate, form.operands)), tuple(relations))


def iff(*statements: Form) -> Form:
    """Join the statements as a ⇔ b, leaving out any that repeats an earlier one."""
    return _chain(statements, "⇔")


def boxed(form: Form) -> Form:
    return op("box", form)


def table(header: Cells, items: Sequence[T], row: Callable[[T], Cells]) -> Table:
    """A row for each item. A long table keeps its ends, and only those rows are built."""
    head = tuple(header)
    if len(items) <= MOST_TABLE_ROWS:
        return Table(head, tuple(tuple(row(item)) for item in items))
    first, last = (tuple(tuple(row(item)) for item in end) for end in (items[:8], items[-4:]))
    return Table(head, (*first, (DOTS,) * len(head), *last))


class Derivation:
    """Collects the parts of a solution. Each topic is written once, after those it needs."""

    def __init__(self, sheet: Sheet, asked: Collection[Quantity], depth: Depth = "exam") -> None:
        self.sheet, self.asked, self.depth = sheet, asked, depth
        self.found: dict[Ref, None] = {}
        self.identities: list[Sequence[Form]] = []  # chains of matrix algebra that it has used
        self._parts: list[tuple[Part, list[Step]]] = []
        self._topics: set[Topic] = set()
        self._pending: list[Ref] = []
        self._open: list[Step] = []

    @property
    def parts(self) -> tuple[Part, ...]:
        """The parts that have steps. A repeated heading is marked as continued."""
        found: list[Part] = []
        for part, steps in self._parts:
            is_repeated = any(other.title == part.title for other in found)
            title = Say("statement.continued", {"title": part.title}) if is_repeated else part.title
            if steps:
                found.append(replace(part, title=title, steps=tuple(steps)))
        return tuple(found)

    def need(self, *topics: Topic) -> None:
        for topic in topics:
            if topic not in self._topics:
                self._topics.add(topic)
                topic(self)

    def part(
        self, key: str, /, numbered: bool = True, resume: bool = False, **args: Inline
    ) -> None:
        """Open a part, unless it is the last one. With `resume`, go back to any earlier one."""
        part = Part(self.inline(Say(key, args)), (), numbered)
        known = self._parts if resume else self._parts[-1:]
        if (steps := next((steps for other, steps in known if other == part), None)) is None:
            self._parts.append((part, steps := []))
        self._open = steps

    def step(self, key: str | None, /, *displays: Display, **args: Inline) -> None:
        """Add a sentence and its displays. Cells left in them are written as their symbols."""
        says = self.inline(Say(key, args)) if key else None
        finds, self._pending = tuple(self._pending), []
        self._open.append(Step(says, tuple(map(self._display, displays)), finds))

    def add(self, *steps: Step) -> None:
        """Add steps that are already written."""
        self._open += steps

    def finds(self, *refs: Ref) -> None:
        """Record that the next step derives these cells."""
        self._pending += [ref for ref in refs if ref not in self.found]
        self.found.update(dict.fromkeys(refs))

    def chain(
        self,
        ref: Ref,
        *working: Form,
        route: str | None = None,
        numbers: bool = True,
        exact: bool = True,
    ) -> Form:
        """Write symbol = formula = numbers = working = result ≈ decimal, and box an answer.

        Without `exact`, a decimal stands in for a result that would only restate the numbers.
        """
        s = self.sheet
        rule = ref.quantity.routes[route](s, *ref.index) if route else s.formula(ref)
        while isinstance(rule, Ref):
            self.finds(rule)
            rule = s.formula(rule)
        links = [] if rule is None else [written(s, rule)]
        for form in [rule, *working] if rule is not None and numbers else working:
            link = substituted(s, form)
            if forms.is_rounded(link) and self._is_short(link):
                links = [*[other for other in links if other != link], *self.numbers(ref, form)]
            else:
                links.append(link)
        return self.result(ref, *filter(self._is_short, links), exact=exact)

    def numbers(self, ref: Ref, form: Form) -> list[Form]:
        """A formula for the cell, with values put in to as many digits as its result needs."""
        return with_enough_digits(self.sheet, ref, lambda s: substituted(s, form))

    def result(self, ref: Ref, *links: Form, exact: bool = True) -> Form:
        """Write symbol = links = result ≈ decimal. Cells in the links appear as their symbols."""
        s, decimal = self.sheet, self.decimal(self.sheet.held(ref))
        self.finds(ref)
        ends = [shown(s, ref), *decimal] if exact or not decimal else list(decimal)
        middle = [link for form in links if (link := written(s, form)) not in ends]
        is_restated = len(middle) > 1 and not exact  # a formula, and then its numbers
        if is_restated and sum(1 for _ in forms.walk(ends[0])) > LARGEST_RESTATEMENT:
            ends = [middle.pop()]
        chain = equalities(symbol(s, ref), *middle, *ends)
        plainest = ends[0] if is_plain(s.held(ref)) else ends[-1]
        return _box_in(chain, plainest) if ref.quantity in self.asked else chain

    def framed(self, form: Form, *answers: Quantity) -> Form:
        """The form, boxed if it states something that was asked for."""
        return boxed(form) if any(answer in self.asked for answer in answers) else form

    def cell(self, ref: Ref) -> Form:
        """A value for a table: exact if it is a plain number, and otherwise rounded."""
        self.finds(ref)
        decimal = () if self.sheet[ref].is_Rational else self.decimal(self.sheet[ref])
        return decimal[0] if decimal else shown(self.sheet, ref)

    def decimal(self, value: Any) -> Sequence[Form]:
        """The rounded value, where the exact one does not show its size."""
        if not (isinstance(value, sp.Expr) and value.is_number) or value in (sp.oo, -sp.oo):
            return ()
        if value.is_Rational and (value.q < 10 or terminating(value) is not None):
            return ()
        return (rounded(value, self.sheet.style),)

    def meet(self, ref: Ref, route: str) -> None:
        """Check that another route gives the cell's value, before the working says that it does."""
        s = self.sheet
        gap = s.evaluate(forms.lift(ref.quantity.routes[route](s, *ref.index)) - ref)
        if not all(factored(e) == 0 or s.sign(e) == 0 for e in flat(as_matrix(gap))):
            raise AssertionError(f"the route by {route} gives another {ref.quantity.name}")

    def written(self, form: Form) -> Form:
        return written(self.sheet, form)

    def substituted(self, form: Form) -> Form:
        return substituted(self.sheet, form)

    def show(self, value: Any) -> Form:
        return show(value, self.sheet.style)

    def _is_short(self, link: Form) -> bool:
        nodes = list(forms.walk(link))
        size = sum(isinstance(node, Num) for node in nodes)
        return size <= LARGEST_SUBSTITUTION[self.depth] and not any(n is DOTS for n in nodes)

    def _display(self, display: Display) -> Display:
        if isinstance(display, Table):
            header, *rows = (tuple(map(self.inline, r)) for r in (display.header, *display.rows))
            columns = map(self._in_one_kind, zip(*rows, strict=True))
            return Table(header, tuple(zip(*columns, strict=True)))
        return _approximate(self.written(display)) if isinstance(display, Form) else display

    def _in_one_kind(self, column: Sequence[Inline]) -> Sequence[Inline]:
        """A column of a table, in which fractions become decimals if any number is rounded."""
        if not any(isinstance(cell, Form) and forms.is_rounded(cell) for cell in column):
            return column
        style = self.sheet.style.in_decimals.of_data
        return [
            show(self.sheet.evaluate(c), style) if isinstance(c, Form) and _is_fraction(c) else c
            for c in column
        ]

    def inline(self, item: Inline) -> Inline:
        if isinstance(item, Say):
            return Say(item.key, {name: self.inline(arg) for name, arg in item.args.items()})
        if isinstance(item, tuple):
            return tuple(map(self.inline, item))
        return _approximate(self.written(item)) if isinstance(item, Form) else item


def _is_fraction(form: Form) -> bool:
    size = forms.parts(form, "neg")[0]
    sides = forms.children(size) if forms.has_head(size, "frac") else ()
    return bool(sides) and all(isinstance(side, Num) and not side.rounded for side in sides)


def _box_in(chain: Form, result: Form) -> Form:
    if not isinstance(chain, Chain):
        return boxed(chain)
    operands = tuple(boxed(link) if link == result else link for link in chain.operands)
    return Chain(operands, chain.relations)
