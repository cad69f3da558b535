"""A value in the working: exact while that is short, and otherwise in decimals."""

from dataclasses import replace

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
from symdiscrim.core.numerals import Style, rounded
from symdiscrim.core.sheet import Ref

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
    """formula ≈ numbers ≈ result, with decimals put in for whatever is not a plain fraction.

    They get as many digits as a calculator needs to come within one unit of the result.
    """
    s, formula = d.sheet, d.sheet.formula(ref)
    if formula is None or not s[ref].is_number or s[ref].is_Rational:
        return d.chain(ref, numbers=s[ref].is_Rational)
    result = rounded(s[ref], s.style)
    styles = (replace(s.style, digits=s.style.digits + extra) for extra in range(MOST_EXTRA_DIGITS))
    for numbers in (_put_in(d, formula, style) for style in styles):
        if _gives(d, numbers, result):
            break
    return d.chain(ref, numbers, numbers=False, exact=False)


def _gives(d: Derivation, numbers: Form, result: Form) -> bool:
    """To within one unit. Symbols, and numbers beyond a calculator's range, are not tried."""
    nodes = list(walk(result - numbers))
    places = [int(node.value.as_tuple().exponent) for node in nodes if isinstance(node, Num)]
    if max(map(abs, places)) > LARGEST_EXPONENT or any(isinstance(node, Name) for node in nodes):
        return True
    return bool(abs(d.sheet.evaluate(result - numbers)) <= sp.Integer(10) ** places[0])


def _put_in(d: Derivation, formula: Form, style: Style) -> Form:
    def number(node: Form) -> Form | None:
        if has_head(node, "shorthand"):
            return rewrite(children(node)[1], number)
        if not isinstance(node, Ref | Value):
            return None
        value = d.sheet.evaluate(node)
        is_plain = value.is_Rational or value.is_zero or not value.is_number
        return (show if is_plain else rounded)(value, style)

    return rewrite(formula, number)
