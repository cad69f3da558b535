"""Working for determinants and inverses."""

from symdiscrim.core.derivation import Derivation
from symdiscrim.core.forms import Form, Value
from symdiscrim.core.sheet import Ref
from symdiscrim.core.topics import explains
from symdiscrim.methods.inverses import adjugate, determinant, inverse, is_given, precision
from symdiscrim.methods.kinds import is_quadratic, is_worked
from symdiscrim.methods.scatter import class_covariance, covariance
from symdiscrim.methods.working.summaries import class_covariances, common_covariance


def invert(d: Derivation, of: Ref, answer: Ref | None = None) -> None:
    """The steps to the inverse of a matrix, in the part that is open."""
    s, found = d.sheet, answer or inverse(of)
    if s.problem.dimension == 1:
        d.step("inverse.reciprocal", d.chain(found), matrix=of)
    elif not is_worked(s):
        d.step("inverse.elimination", d.result(determinant(of)), d.result(found), matrix=of)
    elif s.problem.dimension == 2:
        d.step("inverse.determinant", d.chain(determinant(of)), matrix=of)
        d.step("inverse.two_by_two", _by_adjugate(d, of, found))
    else:
        d.step("inverse.first_row", d.chain(determinant(of)), matrix=of)
        d.step("inverse.cofactors", d.chain(adjugate(of)))
        d.step("inverse.adjugate", d.chain(found))


def _by_adjugate(d: Derivation, of: Ref, found: Ref) -> Form:
    d.finds(adjugate(of), inverse(of))
    return d.result(found, (1 / Value(d.sheet[determinant(of)])) * Value(d.sheet[adjugate(of)]))


@explains(precision)
def common_inverse(d: Derivation) -> None:
    if not is_given(d.sheet, covariance()):
        d.need(common_covariance)
        d.part("inverse.title")
        invert(d, covariance(), precision())


def class_inverses(d: Derivation) -> None:
    d.need(class_covariances)
    d.part("inverse.title_each")
    for of in d.sheet.refs(class_covariance):
        invert(d, of)


def model_inverses(d: Derivation) -> None:
    d.need(class_inverses if is_quadratic(d.sheet) else common_inverse)
