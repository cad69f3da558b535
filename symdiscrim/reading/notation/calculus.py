"""Derivatives and integrals, which are recognised by their differentials."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symdiscrim.core.forms import Form, Head, Name, multiply, op, parts
from symdiscrim.reading.notation.cursor import Cursor
from symdiscrim.reading.notation.dialect import Unreadable
from symdiscrim.reading.notation.groups import Item, is_token

if TYPE_CHECKING:
    from symdiscrim.reading.notation.reader import Reader

DIFFERENTIALS: dict[Form, Head] = {Name("d"): "derivative", Name("∂"): "partial"}


def is_differential(sign: Form, bottom: Form, reader: Reader) -> bool:
    """Whether `bottom` is dk or ∂k, with this sign."""
    if not isinstance(sign, Name) or sign not in DIFFERENTIALS:
        return False
    below = parts(bottom, "product")
    is_declared = sign.base in reader.notation.names
    return len(below) == 2 and below[0] == sign and isinstance(below[1], Name) and not is_declared


def derivative(top: Form, bottom: Form, reader: Reader) -> Form | None:
    """dF over dk."""
    sign, *function = parts(top, "product")
    if not (function and is_differential(sign, bottom, reader)):
        return None
    return op(DIFFERENTIALS[sign], multiply(function), parts(bottom, "product")[1])


def integrand(sign: Item, cursor: Cursor) -> Form:
    """Everything up to the integral's own d, after which the cursor is left."""
    start, open_integrals = cursor.index, 1
    while cursor.next is not None:
        item = cursor.take()
        open_integrals += is_token(item, "command", "integral")
        open_integrals -= is_token(item, "name", "d") and is_token(cursor.next, "name")
        if not open_integrals:
            return cursor.reader.statement(cursor.items[start : cursor.index - 1], sign.end)
    raise Unreadable(sign.start, "the integral has no differential", "End it with dx.")
