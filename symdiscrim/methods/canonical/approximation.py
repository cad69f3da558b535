"""Fifty digits, for values whose closed form nobody could read and SymPy could not handle."""

from functools import lru_cache
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.matrices import Matrix, dot, entrywise, from_rows, is_rational, product
from symdiscrim.core.algebra.rationals import held

DIGITS = 50
NEGLIGIBLE = sp.Float("1e-35")
LARGEST_IN_A_FRACTION, LARGEST_IN_A_SURD = 10**40, 10**12


def is_manageable(*values: sp.Expr) -> bool:
    """Whether further work is done in closed form: on symbols, or short numbers with one surd."""
    every = sp.Tuple(*values)
    if every.has(sp.CRootOf, sp.Float) or every.free_symbols:
        return bool(every.free_symbols)
    surds = every.atoms(sp.Pow, sp.Function, sp.NumberSymbol)
    largest = LARGEST_IN_A_SURD if surds else LARGEST_IN_A_FRACTION
    return len(surds) <= 1 and all(max(abs(r.p), r.q) < largest for r in every.atoms(sp.Rational))


def manageable(value: sp.Expr) -> sp.Expr:
    return value if is_manageable(value) else value.evalf(DIGITS, maxn=10_000)


def chopped(value: sp.Expr) -> sp.Expr:
    """A number without units, with what rounding left of a zero put back to zero."""
    return sp.S.Zero if value.is_Float and abs(value) < NEGLIGIBLE else value


@lru_cache(maxsize=64)
def as_fractions(matrix: Matrix, digits: int = 2 * DIGITS) -> Matrix:
    if is_rational(matrix):
        return matrix
    return from_rows([[sp.Rational(e.evalf(digits)) for e in row] for row in matrix.tolist()])


def balls(fractions: Matrix) -> Any:
    """In FLINT's ball arithmetic, at the precision in force."""
    return held(fractions).balls()


def transform(matrix: Matrix, vector: Matrix) -> Matrix:
    """The product. Floats are multiplied as fractions, which is quicker and loses no digits."""
    if not vector.has(sp.Float):
        return entrywise(tidy, product(matrix, vector))
    if vector.free_symbols or (not is_rational(matrix) and matrix.free_symbols):
        return product(matrix, vector).evalf(DIGITS)
    return product(as_fractions(matrix), as_fractions(vector)).evalf(DIGITS)


def inner_product(left: Matrix, metric: Matrix, right: Matrix) -> sp.Expr:
    """leftᵀ metric right"""
    return tidy(dot(left, transform(metric, right)))
