"""Linear and quadratic forms in x, written with their common factor outside."""

from collections.abc import Sequence

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core import forms
from symdiscrim.core.algebra.exact import coefficients, content, lowest_terms
from symdiscrim.core.algebra.matrices import vector
from symdiscrim.core.forms import Form, op
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.display import (
    combination,
    common_denominator,
    scaled,
    show,
    show_factored,
    starts_with_minus,
)
from symdiscrim.core.writing.numerals import terminating
from symdiscrim.methods.kinds import is_linear
from symdiscrim.methods.moments.inverses import precision
from symdiscrim.methods.notation import coordinates

LARGEST_INSIDE = 10**5


def slopes(s: Sheet, polynomial: sp.Expr) -> Matrix:
    """The coefficients of x₁ … x_p."""
    found = coefficients(polynomial)
    return vector(found.get(x, sp.S.Zero) for x in coordinates(s))


def constant(polynomial: sp.Expr) -> sp.Expr:
    return coefficients(polynomial).get(sp.S.One, sp.S.Zero)


def common_factor(s: Sheet, values: Sequence[sp.Expr], source: Matrix | None) -> sp.Expr:
    """The factor to write outside: where it serves, the one that stands outside `source`."""
    if not all(value.is_Rational for value in values):
        return _symbolic_factor(s, values)
    if s.style.measured or (s.style.decimals and None not in map(terminating, values)):
        return sp.S.One
    factor = content(values)
    inherited = factor if source is None else common_denominator(source, s.style)
    is_plain = all(abs((value / factor).p) <= 1 for value in values)
    if not is_plain and inherited != 1 and (factor / inherited).is_Integer:
        factor = inherited
    sizes = [abs((value / factor).p) for value in values]
    return factor if max(sizes) < LARGEST_INSIDE else sp.S.One


def _symbolic_factor(s: Sheet, values: Sequence[sp.Expr]) -> sp.Expr:
    below = common_denominator(vector(values), s.style)
    if below == 1:
        return below
    above = sp.gcd_list([lowest_terms(value / below) for value in values])
    return lowest_terms(below * above * (s.sign(above) or 1)) if above.is_polynomial() else below


def outside(s: Sheet, polynomial: sp.Expr) -> sp.Expr:
    """The factor outside a polynomial in x, signed so that its first term is positive."""
    values = list(coefficients(polynomial).values())
    if all(value.is_Integer for value in values):
        return sp.S.One
    source = s.held_matrix(precision()) if is_linear(s) and s.has(precision()) else None
    factor = common_factor(s, values, source)
    is_negative = factor != 1 and starts_with_minus(polynomial, s.style)
    return -factor if is_negative else factor


def _is_constant_log(s: Sheet, term: sp.Expr) -> bool:
    return bool(term.has(sp.log) and not term.has(*coordinates(s)))


def _apart_from_logs(s: Sheet, value: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    logs, rest = sp.sift(sp.Add.make_args(value), lambda t: _is_constant_log(s, t), binary=True)
    return sp.Add(*logs), sp.Add(*rest)


def show_expansion(s: Sheet, value: sp.Expr) -> Form:
    """log 2 + (1/102)(100x₁ − 70x₂): the inverse's denominator stays outside, after any logs."""
    logs, rest = _apart_from_logs(s, value)
    if not rest.is_Add or rest.has(sp.Function) or (factor := outside(s, rest)) == 1:
        return show(value, s.style)
    factored = show_factored(rest, factor, s.style)
    front = forms.parts(show(logs, s.style), "sum") if logs != 0 else ()
    return forms.add([*front, *forms.parts(factored, "sum")])


def show_polynomial(s: Sheet, value: sp.Expr) -> Form:
    """Term by term, unless there are symbols or the terms have one size, as in (4/3)(x₁ + x₂)."""
    if value.free_symbols.issubset(coordinates(s)):
        values = coefficients(_apart_from_logs(s, value)[1]).values()
        if not all(c.is_Rational for c in values) or len(set(map(abs, values))) > 1:
            return show(value, s.style)
    return show_expansion(s, value)


def deviation(s: Sheet, x: sp.Expr, centre: sp.Expr) -> Form:
    """x − 30, or x + 1."""
    offset = forms.parts(show(-centre, s.style), "sum") if centre != 0 else ()
    return forms.add([show(x, s.style), *offset])


def quadratic_form(s: Sheet, matrix: Matrix, deviations: Sequence[Form]) -> Form:
    """(1/102)[10u² − 14uv + 10v²]"""
    pairs = [(i, j) for i in range(matrix.rows) for j in range(i, matrix.rows)]
    values = [matrix[i, j] * (1 if i == j else 2) for i, j in pairs]
    products = [
        deviations[i] ** 2 if i == j else op("product", deviations[i], deviations[j])
        for i, j in pairs
    ]
    factor = common_factor(s, values, matrix) if len(pairs) > 1 else sp.S.One
    terms = [(lowest_terms(v / factor), p) for v, p in zip(values, products, strict=True)]
    return scaled(factor, combination(terms, s.style), s.style)
