"""A formula in an author's prose, read only to be typeset.

`statements` reads for meaning, and so would print [0, 1] as a vector and 5% as 0.05. Here the same
tokens keep their order and their signs. Only scripts, fractions, roots and matrices gain structure.
"""

import re
from collections import deque
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Literal, cast

from symdiscrim.core import forms
from symdiscrim.core.errors import words
from symdiscrim.core.forms import Form, Head, Name, Num, Op, Text, has_head, op
from symdiscrim.reading.notation.dialect import Unreadable
from symdiscrim.reading.notation.groups import (
    Group,
    Item,
    Items,
    check_depth,
    is_token,
    nest,
    split_at,
    unbraced,
)
from symdiscrim.reading.notation.labels import label, unescape
from symdiscrim.reading.notation.tokens import SET_APART, TIGHT, tokenize
from symdiscrim.reading.notation.vocabulary import CASES, MATRICES

SPACE, NOTHING = Name(" "), Text("")
# Signs that a calculation has no use for, or takes for one another.
_SPELLINGS = (
    r"×\times ∗\ast ∗* ∪\cup ∩\cap ∉\notin ⊂\subset ⊆\subseteq ∀\forall ∃\exists ⊥\perp ∏\prod "
    r"∇\nabla ≡\equiv ≷\gtrless ≶\lessgtr ≪\ll ≫\gg ⟨\langle ⟩\rangle ∘\circ ↦\mapsto ∥\parallel "
    r"∖\setminus ←\leftarrow ∧\wedge ∧\land ∨\vee ∨\lor ∴\therefore ℓ\ell ÷\div :\colon"
)
SIGNS = {spelling: each[0] for each in _SPELLINGS.split() for spelling in (each[0], each[1:])}
_BY_VALUE = {"*": "·", "-": "−"}
_UNARY = {"−": "-", "±": "+-"}  # the spelling of a sign that has no space after it
_BETWEEN = {*"∈∉∪∩⊂⊆≡≷≶≪≫↦∥∖←∧∨⊥∓:"}  # set with a space on each side
_OPERATORS = re.compile(r"\\(?:arg(?:min|max)?|sup|inf|lim|tan|(?:sin|cos|tan)h|dim|Var|Cov)")
_FENCES = {"(": "()", "[": "[]", "set": "{}", "‖": "‖‖"}
_ARGUMENTS = {"frac": 2, "binomial": 2, "sqrt": 1, "box": 1, "brace": 1}


def as_typed(text: str) -> Form:
    """Raise Unreadable if the text holds a command that we cannot typeset."""
    return _Typist(text).row(nest(tokenize(text), text), 0)


class _Typist:
    def __init__(self, text: str) -> None:
        self.text = text

    def row(self, items: Items, depth: int) -> Form:
        waiting, row, scripts = deque(items), list[Form](), 0
        while waiting:
            item = waiting.popleft()
            check_depth(depth + scripts, item.start)
            if item.gap == SET_APART and row:
                row.append(SPACE)
            if item.kind in ("subscript", "mark") or (item.kind == "postfix" and item.value != "%"):
                row += self._scripted(row.pop() if row else NOTHING, item, waiting, depth + 1)
                scripts += 1
            else:
                row += self._signs(item, row, waiting, depth + 1)
                scripts = 0
        pairs = pairwise([SPACE, *row])
        row = [form for before, form in pairs if not before == form == SPACE]
        row = row[:-1] if row[-1:] == [SPACE] else row
        return row[0] if len(row) == 1 and not _is_sign(row[0]) else op("typed", *row or [NOTHING])

    def _signs(self, item: Item, row: list[Form], waiting: deque[Item], depth: int) -> list[Form]:
        """What one item is printed as. A command takes its arguments from `waiting`."""
        source = self.text[item.start : item.end]
        if isinstance(item, Group):
            return self._group(item, depth)
        if item.kind in ("command", "accent") or item.value == "sqrt":
            return self._command(item, waiting, depth)
        if item.kind == "number":
            return [self._number(item, waiting)]
        if item.kind == "function" or _OPERATORS.fullmatch(source):
            name = Name("".join(filter(str.isalpha, source.rpartition("{")[2])))
            is_close = waiting and waiting[0].kind in ("group", "subscript", "postfix")
            return [*([SPACE] if row else []), name, *([] if is_close else [SPACE])]
        if item.kind == "text":
            return [SPACE, Text(item.value), SPACE] if row else [Text(item.value)]
        if item.kind == "break":
            return [Text("\xa0\xa0")]
        if item.value == "or" and source not in SIGNS:
            return [SPACE, Text(unescape(source)), SPACE]
        if item.kind == "unknown" and source[0] == "\\" and source not in SIGNS:
            why = words("“{command}” cannot be typeset", command=source)
            raise Unreadable(item.start, why)
        sign = SIGNS.get(source) or _BY_VALUE.get(item.value, item.value)
        if sign in _UNARY and (not row or _is_sign(row[-1])):
            sign = _UNARY[sign]
        return [SPACE, Name(sign), SPACE] if sign in _BETWEEN else [Name(sign)]

    def _number(self, item: Item, waiting: deque[Item]) -> Form:
        """0,5 and 1,000 stay as typed, for the comma may mean three things."""
        digits = item.value
        while len(waiting) > 1 and waiting[0].value == "," and "." not in digits:
            if not (waiting[1].value.isdigit() and waiting[0].gap == waiting[1].gap == TIGHT):
                break
            digits += waiting.popleft().value + waiting.popleft().value
        is_plain = digits.replace(".", "").isdigit() and format(Decimal(digits), "f") == digits
        return Num(Decimal(digits)) if is_plain else Text(digits)

    def _argument(self, command: Item, waiting: deque[Item], depth: int) -> Form:
        """As in TeX, an argument with no braces is one character: \\frac12."""
        if not waiting:
            source = self.text[command.start : command.end]
            raise Unreadable(command.start, words("“{command}” cannot be typeset", command=source))
        item = waiting.popleft()
        if command.value == "frac" and item.kind == "number" and item.value[1:].isdigit():
            waiting.appendleft(item._replace(value=item.value[1:], gap=TIGHT))
            item = item._replace(value=item.value[0])
        if item.kind in ("command", "accent"):
            return self._command(item, waiting, depth + 1)[-1]
        if item.value == "-" and waiting and waiting[0].kind == "number":  # S^-1
            return self.row([item, waiting.popleft()], depth)
        return self.row(unbraced(item), depth)

    def _command(self, item: Item, waiting: deque[Item], depth: int) -> list[Form]:
        check_depth(depth, item.start)
        if item.value in ("series", "integral"):
            return [self._limits(item, waiting, depth)]
        if item.value == "transpose":
            return [NOTHING ** Name("t")]
        if item.value == "sqrt" and waiting and is_token(waiting[0], "group", "["):
            index = self.row(cast(Group, waiting.popleft()).items, depth)
            return [NOTHING**index, op("sqrt", self._argument(item, waiting, depth))]
        count = _ARGUMENTS.get(item.value, 1)
        arguments = [self._argument(item, waiting, depth) for _ in range(count)]
        if item.kind == "accent":
            return [self._accented(arguments[0], item)]
        return arguments if item.value == "brace" else [op(cast(Head, item.value), *arguments)]

    def _accented(self, name: Form, accent: Item) -> Form:
        if not isinstance(name, Name) or name.accent:
            source = self.text[accent.start : accent.end]
            raise Unreadable(accent.start, words("“{command}” cannot be typeset", command=source))
        return replace(name, accent=cast(Literal["bar", "hat", "tilde"], accent.value))

    def _limits(self, sign: Item, waiting: deque[Item], depth: int) -> Form:
        low, high = [], []
        while waiting and (waiting[0].kind == "subscript" or waiting[0].value == "^"):
            if (script := waiting.popleft()).kind == "subscript":
                low = [_Typist(script.value).row(nest(tokenize(script.value), script.value), depth)]
            else:
                high = [self._argument(script, waiting, depth)]
        limits = [*(low or ([NOTHING] if high else [])), *high]
        return op("large", Name("∑" if sign.value == "series" else "∫"), *limits)

    def _scripted(self, base: Form, mark: Item, waiting: deque[Item], depth: int) -> list[Form]:
        if mark.kind == "mark":
            return [self._accented(base, mark)]
        if mark.kind == "subscript":
            return _with_subscript(base, label(mark.value))
        if mark.value == "!":
            return [base, Name("!")]
        raised = unbraced(waiting[0]) if mark.value == "^" and waiting else [mark]
        source = self.text[raised[0].start : raised[-1].end] if raised else ""
        if mark.value != "^":
            return [op("prime", base) if mark.value == "'" else op("prime", op("prime", base))]
        if source in ("\\top", "⊤", "\\intercal", "\\prime"):
            waiting.popleft()
            return [op("prime", base) if source == "\\prime" else base.T]
        return [base ** self._argument(mark, waiting, depth)]

    def _group(self, group: Group, depth: int) -> list[Form]:
        inside = unbraced(group._replace(value="{"))
        if group.value in MATRICES | CASES:
            grid = Op("cases" if group.value in CASES else "matrix", self._rows(group, depth))
            return [op("abs", grid) if group.value == "vmatrix" else grid]
        content = self.row(group.items, depth)
        is_array = len(inside) == 1 and inside[0].value in ("array", "matrix")
        if group.value == "|":
            return [op("abs", content)]
        if group.value not in _FENCES or is_array:
            return list(forms.parts(content, "typed"))
        if group.value == group.closer == "(":
            return [op("tuple", content)]
        ends = Name(_FENCES[group.value][0]), Name(_FENCES[group.closer][1])
        return [ends[0], *forms.parts(content, "typed"), ends[1]]

    def _rows(self, grid: Group, depth: int) -> tuple[Form, ...]:
        lines = [line for line in split_at(grid.items, "break", "row") if line] or [[]]
        rows = [[self.row(cell, depth) for cell in split_at(line, "break", "&")] for line in lines]
        width = max(map(len, rows))
        return tuple(op("row", *row, *[NOTHING] * (width - len(row))) for row in rows)


def _is_sign(form: Form) -> bool:
    return isinstance(form, Name) and form.base in {*"+−-±=≈<>≤≥≠~∝→⇔⇒×·/|,; ", "+-"}


def _with_subscript(base: Form, sub: str) -> list[Form]:
    """A subscript joins the name before it, even past an exponent, as in χ²ₚ."""
    if isinstance(base, Name) and not (base.sub or _is_sign(base)):
        return [replace(base, sub=sub)]
    if has_head(base, "power", "transpose", "prime") and isinstance(base, Op):
        name, *scripts = base.args
        if isinstance(name, Name) and not name.sub:
            return [Op(base.head, (replace(name, sub=sub), *scripts))]
    return [base, Name("", sub)]
