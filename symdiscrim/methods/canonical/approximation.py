"""Fifty digits, for values whose closed form nobody could read and SymPy could not handle."""

import sympy as sp

from symdiscrim.core.exact import tidy
from symdiscrim.core.matrices import Matrix, is_rational, product

DIGITS = 50
NEGLIGIBLE = sp.Float("1e-35")
LARGEST_IN_A_FRACTION, LARGEST_IN_A_SURD = 10**40, 10**12


def is_manageable(value: sp.Expr) -> bool:
    """Whether further work on this value is done in closed form."""
    if value.has(sp.CRootOf, sp.Float):
        return False
    largest = LARGEST_IN_A_FRACTION if value.is_Rational else LARGEST_IN_A_SURD
    is_short = all(max(abs(r.p), r.q) < largest for r in value.atoms(sp.Rational))
    return is_short or not value.is_number


def manageable(value: sp.Expr) -> sp.Expr:
    return value if is_manageable(value) else value.evalf(DIGITS, maxn=10_000)


def chopped(value: sp.Expr) -> sp.Expr:
    """A number without units, with what rounding left of a zero put back to zero."""
    return sp.S.Zero if value.is_Float and abs(value) < NEGLIGIBLE else value


def transform(matrix: Matrix, vector: Matrix) -> Matrix:
    """The product. Floats are multiplied as fractions, which is quicker and loses no digits."""
    if not vector.has(sp.Float):
        return product(matrix, vector).applyfunc(tidy)
    if is_rational(matrix) and all(entry.is_Number for entry in vector):
        vector = Matrix([sp.Rational(entry) for entry in vector])
    return product(matrix, vector).evalf(DIGITS)


def inner_product(left: Matrix, metric: Matrix, right: Matrix) -> sp.Expr:
    """leftᵀ metric right"""
    return tidy(left.dot(transform(metric, right)))
