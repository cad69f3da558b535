"""A polynomial of degree at most two in x, as its coefficients."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain, combinations_with_replacement

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core.algebra import matrices
from symdiscrim.core.algebra.exact import coefficients, in_whole_numbers, lowest_terms, tidy
from symdiscrim.core.algebra.matrices import from_rows, multiple, primitive, vector
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.notation import coordinates

LARGEST_MULTIPLIER = 12


def plain(matrix: Matrix) -> Matrix:
    return matrix if matrices.is_rational(matrix) else matrix.applyfunc(tidy)


def _without_symbols(s: Sheet, polynomial: sp.Expr) -> sp.Expr:
    """Divided by what the terms of highest degree share, if the coefficients hold symbols."""
    found = {monomial: c for monomial, c in coefficients(polynomial).items() if monomial != 1}
    if all(c.is_number for c in found.values()):
        return polynomial
    highest = vector([c for term, c in found.items() if not term.is_Symbol] or found.values())
    shared = multiple(highest, primitive(highest))
    return tidy(sign * polynomial / shared) if (sign := s.sign(shared)) else polynomial


def whole(s: Sheet, polynomial: sp.Expr) -> sp.Expr:
    """A positive multiple in small whole numbers, the constant included if it can be."""
    simple = in_whole_numbers(_without_symbols(s, polynomial))
    below = coefficients(simple).get(sp.S.One, sp.S.Zero).as_coeff_Add()[0].as_numer_denom()[1]
    return tidy(simple * below) if 1 < below <= LARGEST_MULTIPLIER else simple


def orientation(s: Sheet, polynomial: sp.Expr) -> int:
    """−1 if the first term in x has a minus sign."""
    xs, found = coordinates(s), coefficients(polynomial)
    monomials = chain((x * y for x, y in combinations_with_replacement(xs, 2)), xs)
    first = next((found[monomial] for monomial in monomials if monomial in found), sp.S.One)
    return s.sign(first) or 1


def plainest(s: Sheet, polynomial: sp.Expr) -> sp.Expr:
    """The multiple in which an equation is written."""
    return tidy(orientation(s, polynomial) * whole(s, polynomial))


@dataclass(frozen=True)
class Quadric:
    """xᵀ·square·x + slopeᵀx + constant"""

    square: Matrix
    slope: Matrix
    constant: sp.Expr

    @classmethod
    def of(cls, s: Sheet, polynomial: sp.Expr) -> Quadric:
        xs, found, zero = coordinates(s), coefficients(polynomial), sp.S.Zero
        place, square = {x: j for j, x in enumerate(xs)}, [[zero] * len(xs) for _ in xs]
        for monomial, c in found.items():
            if monomial.is_Pow:
                square[place[monomial.base]][place[monomial.base]] = c
            elif monomial.is_Mul:
                i, j = map(place.__getitem__, monomial.args)
                square[i][j] = square[j][i] = c / 2
        return cls(from_rows(square), vector(found.get(x, zero) for x in xs), found.get(1, zero))

    @property
    def is_linear(self) -> bool:
        return bool(self.square.is_zero_matrix)

    @property
    def is_constant(self) -> bool:
        return self.is_linear and bool(self.slope.is_zero_matrix)

    def at(self, x: Matrix) -> sp.Expr:
        inner = matrices.product(self.square, x) + self.slope
        return tidy(matrices.dot(inner, x) + self.constant)

    def gradient(self, x: Matrix) -> Matrix:
        return plain(2 * matrices.product(self.square, x) + self.slope)

    def centre(self) -> Matrix | None:
        """A point where the gradient vanishes, if there is one."""
        size = self.square.rows
        system = matrices.in_domain(self.square.row_join(-self.slope / 2)).to_field()
        reduced, pivots = system.rref()
        if size in pivots:
            return None
        solved = dict(zip(pivots, matrices.from_domain(reduced)[:, size], strict=False))
        return vector(lowest_terms(solved.get(j, sp.S.Zero)) for j in range(size))
