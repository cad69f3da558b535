"""Working for determinants and inverses."""

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix, flat, is_rational, product
from symdiscrim.core.forms import Form, Value, has_head, is_rounded, matrix
from symdiscrim.core.sheet import Ref
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.display import common_denominator
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import is_quadratic, is_worked
from symdiscrim.methods.moments.inverses import (
    adjugate,
    determinant,
    entries,
    expansion,
    inverse,
    is_given,
    precision,
)
from symdiscrim.methods.moments.scatter import class_covariance, covariance
from symdiscrim.methods.working.summaries import class_covariances, common_covariance

LONGEST_COFACTOR_ENTRY = 10**4


def invert(d: Derivation, of: Ref, answer: Ref | None = None) -> None:
    """The steps to the inverse of a matrix, in the part that is open."""
    s, found = d.sheet, answer or inverse(of)
    if s.problem.dimension == 1:
        d.step("inverse.reciprocal", d.chain(found), matrix=of)
    elif not is_worked(s) or (s.problem.dimension == 3 and _is_long(s.matrix(of))):
        d.step("inverse.elimination", d.result(determinant(of)), d.result(found), matrix=of)
    elif s.problem.dimension == 2 and (factor := _factor_kept_outside(d, of)) != 1:
        _with_factor_outside(d, of, found, factor)
    elif s.problem.dimension == 2:
        d.step("inverse.determinant", d.chain(determinant(of)), matrix=of)
        d.step("inverse.two_by_two", _by_adjugate(d, of, found))
    else:
        d.step("inverse.first_row", d.result(determinant(of), determinant.rule(s, of)), matrix=of)
        d.step("inverse.cofactors", d.result(adjugate(of), adjugate.rule(s, of)))
        d.step("inverse.adjugate", _by_adjugate(d, of, found))


def _is_long(of: Matrix) -> bool:
    return any(max(abs(r.p), r.q) > LONGEST_COFACTOR_ENTRY for r in of.atoms(sp.Rational))


def _factor_kept_outside(d: Derivation, of: Ref) -> sp.Expr:
    """The factor in front of a matrix whose entries could not be written exactly without it."""
    value = d.sheet.matrix(of)
    needs_it = is_rational(value) and any(is_rounded(d.show(entry)) for entry in flat(value))
    return common_denominator(value, d.sheet.style) if needs_it else sp.S.One


def _with_factor_outside(d: Derivation, of: Ref, found: Ref, factor: sp.Expr) -> None:
    """|S| = c²(ad − bc) and S⁻¹ = (1/c) adj/(ad − bc), in the whole numbers that S shows."""
    whole, swapped = (product(d.sheet[ref], 1 / factor) for ref in (of, adjugate(of)))
    size, scale = expansion(entries(whole)), Value(1 / factor)
    d.step("inverse.determinant", d.result(determinant(of), size / scale**2), matrix=of)
    d.finds(adjugate(of), inverse(of))
    worked = scale / Value(d.sheet.evaluate(size)) * matrix(entries(swapped))
    d.step("inverse.two_by_two", d.result(found, worked))


def _by_adjugate(d: Derivation, of: Ref, found: Ref) -> Form:
    d.finds(adjugate(of), inverse(of))
    size = d.sheet[determinant(of)]
    factor = Value(1 / size) if has_head(d.show(size), "frac") else 1 / Value(size)
    return d.result(found, *d.numbers(found, factor * matrix(entries(d.sheet[adjugate(of)]))))


@explains(precision)
def common_inverse(d: Derivation) -> None:
    if is_given(d.sheet, covariance()):
        return
    d.need(common_covariance)
    if d.sheet.problem.dimension > 1 or precision in d.asked:
        d.part("inverse.title")
        invert(d, covariance(), precision())


def class_inverses(d: Derivation) -> None:
    d.need(class_covariances)
    if d.sheet.problem.dimension > 1:
        d.part("inverse.title_each")
        for of in d.sheet.refs(class_covariance):
            invert(d, of)


def model_inverses(d: Derivation) -> None:
    d.need(class_inverses if is_quadratic(d.sheet) else common_inverse)
