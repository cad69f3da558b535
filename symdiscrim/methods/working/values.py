"""A value in the working: exact while that is short, and otherwise in decimals."""

from collections.abc import Callable
from functools import partial
from itertools import chain, islice

import sympy as sp

from symdiscrim.core.derivation import Derivation, equalities
from symdiscrim.core.display import show
from symdiscrim.core.forms import (
    Form,
    Name,
    Num,
    Value,
    children,
    has_head,
    is_rounded,
    rewrite,
    walk,
)
from symdiscrim.core.matrices import as_matrix, flat
from symdiscrim.core.numerals import rounded
from symdiscrim.core.sheet import Ref, Sheet

MOST_EXTRA_DIGITS = 8
LARGEST_EXPONENT = 99


def in_brief(d: Derivation, value: sp.Expr) -> Form:
    """The decimal, unless the exact value shows its size."""
    return next(iter(d.decimal(value)), None) or d.show(value)


def valued(d: Derivation, name: Form, value: sp.Expr) -> Form:
    """name = value ≈ decimal"""
    return equalities(name, d.show(value), *d.decimal(value))


def is_short(d: Derivation, value: sp.Expr, most: int) -> bool:
    """Whether it is written exactly, in at most so many nodes."""
    if value.has(sp.Float):
        return False
    form = d.show(value)
    return not is_rounded(form) and sum(1 for _ in walk(form)) <= most


def from_decimals(d: Derivation, ref: Ref) -> Form:
    """formula ≈ numbers ≈ result, with decimals put in for whatever is not a plain fraction."""
    s, formula = d.sheet, d.sheet.formula(ref)
    if formula is None or not s[ref].is_number or s[ref].is_Rational:
        return d.chain(ref, numbers=s[ref].is_Rational)
    numbers = with_enough_digits(s, ref, partial(_decimals_in, formula))
    return d.chain(ref, *numbers, numbers=False, exact=False)


def _decimals_in(formula: Form, s: Sheet) -> Form:
    def number(node: Form) -> Form | None:
        if has_head(node, "shorthand"):
            return rewrite(children(node)[1], number)
        if not isinstance(node, Ref | Value):
            return None
        value = s.evaluate(node)
        is_plain = value.is_Rational or value.is_zero or not value.is_number
        return (show if is_plain else rounded)(value, s.style)

    return rewrite(formula, number)


def with_enough_digits(s: Sheet, ref: Ref, write: Callable[[Sheet], Form]) -> list[Form]:
    """The numbers of a line, with the digits that a calculator needs to give the cell's value.

    There are none if too many digits cancel.
    """
    finer = (s.with_digits(s.style.digits + extra) for extra in range(1, MOST_EXTRA_DIGITS + 1))
    tries = map(write, chain([s], finer))
    return list(islice((numbers for numbers in tries if _gives(s, numbers, ref)), 1))


def _gives(s: Sheet, numbers: Form, ref: Ref) -> bool:
    """To one unit of the last place. Symbols, and what no calculator holds, are not tried."""
    if not is_rounded(numbers) or s[ref].free_symbols:
        return True
    results = [rounded(entry, s.style) for entry in flat(s.matrix(ref))]
    nodes = [node for form in (numbers, *results) for node in walk(form)]
    if any(isinstance(n, Name) or abs(_last_place(n)) > LARGEST_EXPONENT for n in nodes):
        return True
    pairs = zip(flat(as_matrix(s.evaluate(numbers))), results, strict=True)
    return all(
        abs(found - s.evaluate(result)) <= sp.Integer(10) ** sum(map(_last_place, walk(result)))
        for found, result in pairs
    )


def _last_place(node: Form) -> int:
    return int(node.value.as_tuple().exponent) if isinstance(node, Num) else 0
