"""Exact matrix algebra, through SymPy's domain matrices."""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy as sp
from sympy import QQ
from sympy import ImmutableDenseMatrix as Matrix
from sympy.polys.matrices import DomainMatrix

from symdiscrim.core.errors import Undefined
from symdiscrim.core.exact import content, lowest_terms, tidy


def as_matrix(value: Any) -> Matrix:
    """With one variable, a scalar stands for a vector or a matrix."""
    return value if isinstance(value, Matrix) else Matrix([[value]])


def squeeze(value: Any) -> Any:
    return value[0, 0] if isinstance(value, Matrix) and value.shape == (1, 1) else value


def vector(entries: Iterable[Any]) -> Matrix:
    return from_rows([[entry] for entry in entries])


def from_rows(rows: Sequence[Sequence[Any]]) -> Matrix:
    """As `Matrix(rows)`, without its slow search for a domain when the entries are rational."""
    if not (rows and all(isinstance(entry, sp.Rational) for row in rows for entry in row)):
        return Matrix(rows)
    found = {i: {j: QQ(e.p, e.q) for j, e in enumerate(row) if e.p} for i, row in enumerate(rows)}
    filled = {i: row for i, row in found.items() if row}
    return Matrix._fromrep(DomainMatrix(filled, (len(rows), len(rows[0])), QQ))


def is_rational(matrix: Matrix) -> bool:
    return bool(matrix._rep.domain.is_QQ or matrix._rep.domain.is_ZZ)


def in_domain(matrix: Matrix) -> DomainMatrix:
    """The matrix over the rationals, or over polynomials in whatever else it holds."""
    if is_rational(matrix):
        return matrix._rep.to_field().to_dense()
    return DomainMatrix.from_Matrix(matrix, composite=True).to_dense()


def from_domain(matrix: DomainMatrix) -> Matrix:
    if matrix.domain.is_QQ or matrix.domain.is_ZZ:
        return Matrix._fromrep(matrix.to_sparse())
    return Matrix(matrix.to_Matrix())


def product(left: Any, right: Any) -> Any:
    """Of scalars and matrices. Rational ones skip SymPy's general dispatch."""
    if isinstance(left, sp.Rational) and isinstance(right, Matrix):
        left, right = right, left
    if not (isinstance(left, Matrix) and is_rational(left)):
        return left * right
    if isinstance(right, sp.Rational):
        return Matrix._fromrep(left._rep.to_field() * QQ(right.p, right.q))
    if not (isinstance(right, Matrix) and is_rational(right)):
        return left * right
    if left.cols > 3:
        return from_domain(in_domain(left) * in_domain(right))
    return Matrix._fromrep(left._rep * right._rep)


def determinant(matrix: Matrix) -> sp.Expr:
    if not matrix.is_square:
        raise Undefined(why="only a square matrix has a determinant")
    entries = in_domain(matrix)
    return tidy(entries.domain.to_sympy(entries.det()))


def inverse(matrix: Matrix) -> Matrix:
    if (size := determinant(matrix)) == 0:
        raise Undefined(why="a singular matrix has no inverse")
    if is_rational(matrix):
        return from_domain(in_domain(matrix).inv())
    return from_domain(in_domain(matrix).adjugate()).applyfunc(lambda e: lowest_terms(e / size))


def null_space(matrix: Matrix) -> list[Matrix]:
    """A basis of the vectors that the matrix sends to zero, each in its smallest numbers."""
    basis = matrix.nullspace(iszerofunc=lambda entry: lowest_terms(entry) == 0)
    return [primitive(Matrix(direction)) for direction in basis]


def primitive(direction: Matrix) -> Matrix:
    """The multiple in smallest whole numbers whose first non-zero entry has no minus sign."""
    entries = direction.flat()
    first = next((entry for entry in entries if entry != 0), sp.S.One)
    if not is_rational(direction):
        ratios = [lowest_terms(entry / first) for entry in entries]
        common = sp.lcm_list([sp.denom(ratio) for ratio in ratios])
        entries, first = [tidy(ratio * common) for ratio in ratios], common
    scale = content(entries) * (-1 if first.could_extract_minus_sign() else 1)
    return vector(entry / scale for entry in entries)


def multiple(whole: Matrix, of: Matrix) -> sp.Expr:
    """The factor between two parallel vectors."""
    return next(lowest_terms(w / a) for w, a in zip(whole, of, strict=True) if a != 0)
