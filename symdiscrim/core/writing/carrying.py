"""Carrying enough digits into a line that a calculator gives the result printed after it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import floor, log10

import sympy as sp

from symdiscrim.core.algebra.matrices import as_matrix, flat
from symdiscrim.core.errors import Undefined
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
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.core.writing.numerals import rounded

MOST_EXTRA_DIGITS = 8
LARGEST_EXPONENT = 99


def with_enough_digits(s: Sheet, ref: Ref, write: Callable[[Sheet], Form]) -> list[Form]:
    """Return the line that `write` gives with enough digits, or no line if too many cancel."""
    numbers, extra = write(s), 0
    while shortfall := _shortfall(s, numbers, ref):
        if extra == MOST_EXTRA_DIGITS:
            return []
        extra = min(extra + shortfall, MOST_EXTRA_DIGITS)
        numbers = write(s.with_style(replace(s.style, digits=s.style.digits + extra)))
    return [numbers]


def _shortfall(s: Sheet, numbers: Form, ref: Ref) -> int:
    """Return how many digits are lacking; 0 for symbols, or numbers beyond a calculator's range."""
    if not (is_rounded(numbers) and isinstance(s[ref], sp.Expr)) or s[ref].free_symbols:
        return 0
    results = [rounded(entry, s.style) for entry in flat(s.held_matrix(ref))]
    nodes = [node for form in (numbers, *results) for node in walk(form)]
    if any(isinstance(n, Name) or abs(_last_place(n)) > LARGEST_EXPONENT for n in nodes):
        return 0
    try:
        found = flat(as_matrix(s.evaluate(rewrite(numbers, partial(_float_exponent, s)))))
    except Undefined:  # such as a divisor that was rounded to zero
        return 1
    worst = min(max(map(partial(_error_in_units, s), found, results)), 10**MOST_EXTRA_DIGITS)
    return max(floor(log10(worst)), 1) if worst > 1 else 0


def _float_exponent(s: Sheet, form: Form) -> Form | None:
    """SymPy would try to take the 24,337th root for x^(1/2.4337) exactly, and not finish."""
    if not (has_head(form, "power") and is_rounded(exponent := children(form)[1])):
        return None
    return children(form)[0] ** Value(s.evaluate(exponent).evalf(40))


def _error_in_units(s: Sheet, found: sp.Expr, result: Form) -> float:
    """Return the error in units of the result's last place, or of a wider relative tolerance."""
    value, unit = s.evaluate(result), 10.0 ** sum(map(_last_place, walk(result)))
    allowed = max(unit, abs(float(value)) / 10 ** (s.style.digits + 3))
    return round(abs(float(found - value)) / allowed, 6)


def _last_place(node: Form) -> int:
    return int(node.value.as_tuple().exponent) if isinstance(node, Num) else 0
