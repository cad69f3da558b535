"""Whether a matrix can be a covariance or a sum of squares."""

from math import comb, lcm, log10, prod

import sympy as sp

from symdiscrim.core.algebra import matrices
from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.errors import InputError, words
from symdiscrim.reading import limits
from symdiscrim.reading.values.facts import Facts
from symdiscrim.reading.values.typed import brief

LARGEST_EXPLAINED = 10  # rows; past this a message does not look for the minor at fault
_FIX = "Check the entries: variances are positive, and a correlation lies between -1 and 1."


def check_matrix(matrix: Matrix, where: str, facts: Facts, may_be_singular: bool = False) -> None:
    """Refuse a matrix that is not symmetric and positive definite, or semi-definite."""
    rows = matrix.tolist()
    _check_symmetry(rows, where)
    if matrices.is_rational(matrix):
        _check_digits(rows, where)
        if not _is_definite(matrix, may_be_singular):
            raise InputError(where, _fault(matrix, may_be_singular), _FIX)
        return
    _check_terms(rows, where)
    why = _not_definite(may_be_singular) if len(rows) > 1 else "it is not positive"
    for minor in _minors(matrix, may_be_singular):
        facts.require(minor, "nonnegative" if may_be_singular else "positive", where, why, _FIX)


def _check_symmetry(rows: list[list[sp.Expr]], where: str) -> None:
    for i, row in enumerate(rows):
        for j in range(i):
            if row[j] != rows[j][i] and tidy(row[j] - rows[j][i]) != 0:
                why = words(
                    "the matrix is not symmetric: "
                    "row {j}, column {i} is {above}, but row {i}, column {j} is {below}",
                    i=i + 1,
                    j=j + 1,
                    above=brief(rows[j][i]),
                    below=brief(row[j]),
                )
                raise InputError(where, why, "Make the two entries equal.")


def _check_digits(rows: list[list[sp.Expr]], where: str) -> None:
    common, largest = 1, max(abs(entry.p) // entry.q + 1 for row in rows for entry in row)
    for denominator in {entry.q for row in rows for entry in row}:
        common = lcm(common, denominator)
        if log10(common * largest) * len(rows) > limits.MOST_MATRIX_DIGITS:
            most = limits.MOST_MATRIX_DIGITS // len(rows)
            why = words(
                "over one denominator its entries are past the limit of {most} digits", most=most
            )
            raise InputError(where, why, "Round the entries.")


def _check_terms(rows: list[list[sp.Expr]], where: str) -> None:
    """Refuse a matrix whose determinant, with one term from each row, has too many terms."""
    terms = [[t for e in row if e != 0 for t in sp.Add.make_args(tidy(e))] for row in rows]
    size, monomials = len(rows), {term.as_coeff_Mul()[1] for row in terms for term in row}
    most_terms = min(comb(size + len(monomials), size), prod(map(len, terms)))
    denominators = {sp.denom(m) for m in monomials if sp.denom(m).has(sp.Add)}
    work = most_terms * size**2 * 4 ** len(denominators)
    symbols = len(sp.Tuple(*monomials).free_symbols)
    is_long = min(most_terms, comb(size + symbols, size)) > limits.MOST_DETERMINANT_TERMS
    if is_long or size > limits.MOST_SYMBOLIC_VARIABLES or work > limits.MOST_DETERMINANT_WORK:
        why = "the matrix is past the limit of size for one that holds symbols or surds"
        fix = "Use fewer symbols, or decimals. With a symbol in every entry, the limit is 4×4."
        raise InputError(where, why, fix)


def _is_definite(matrix: Matrix, may_be_singular: bool) -> bool:
    sums = matrices.sums_of_minors(matrix)
    return all(total >= 0 if may_be_singular else total > 0 for total in sums)


def _minors(matrix: Matrix, may_be_singular: bool) -> list[sp.Expr]:
    """Return the leading minors, which are all positive iff the matrix is definite (Sylvester).

    They do not prove it semi-definite. For numbers, the sums of principal minors do. For symbols,
    the diagonal is added as a further necessary condition.
    """
    if may_be_singular and not matrix.free_symbols:
        return matrices.sums_of_minors(matrix)
    leading = [matrices.determinant(matrix[:k, :k]) for k in range(1, matrix.rows + 1)]
    return leading + (list(matrix.diagonal())[1:] if may_be_singular else [])


def _not_definite(may_be_singular: bool) -> str:
    if may_be_singular:
        return words("the matrix is not positive semi-definite")
    return words("the matrix is not positive definite")


def _fault(matrix: Matrix, may_be_singular: bool) -> str:
    if matrix.rows == 1:
        return words(
            "it is {value}, but must be positive (positive definite)", value=brief(matrix[0])
        )
    why = _not_definite(may_be_singular)
    if matrix.rows <= LARGEST_EXPLAINED:
        for k, minor in enumerate(_minors(matrix, may_be_singular=False), 1):
            if minor < 0 or (minor == 0 and not may_be_singular):
                value = brief(minor)
                if k == matrix.rows:
                    return words("{why}: its determinant is {value}", why=why, value=value)
                return words(
                    "{why}: its top left {k}×{k} determinant is {value}", why=why, k=k, value=value
                )
    return why
