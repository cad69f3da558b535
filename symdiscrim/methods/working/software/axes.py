"""Scaling, sign and centring of the canonical axes."""

from symdiscrim.core.forms import Form, Name, relate, sqrt
from symdiscrim.core.sheet import Quantity, Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.methods.canonical.axes import canonical_coefficients
from symdiscrim.methods.kinds import has_fair_costs, has_two_classes, is_linear, is_worked
from symdiscrim.methods.moments.means import mean_difference
from symdiscrim.methods.moments.scatter import between, covariance, within
from symdiscrim.methods.rules.discriminant import inner, weights
from symdiscrim.methods.rules.distances import separation
from symdiscrim.methods.software.axes import (
    is_reweighted,
    printed_axis,
    printed_axis_constant,
    printed_proportion,
    printed_score,
    printed_svd,
    prior_between,
    program_centre,
    program_eigenvalue,
)
from symdiscrim.methods.software.programs import weighs_by_priors
from symdiscrim.methods.working.software import displays

HEADINGS = {"mass": "LD", "sklearn": "LD", "spss": "Function ", "sas": "Can"}


def _starts_from_weights(s: Sheet) -> bool:
    return has_two_classes(s) and is_linear(s) and has_fair_costs(s)


def starting_points(s: Sheet) -> list[Quantity]:
    """The textbook's quantities that the steps set out from."""
    if _starts_from_weights(s):
        return [weights, separation]
    return [within, covariance] if is_reweighted(s) else [canonical_coefficients]


def centre(d: Derivation) -> None:
    ref = program_centre(d.sheet)
    key = "software.prior_centre" if weighs_by_priors(d.sheet) else "software.grand_centre"
    d.step(key, *([] if ref in d.found else displays.chains(d, [ref])))


def axes(d: Derivation) -> None:
    s, like = d.sheet, str(d.sheet.problem.like)
    vectors, constants = s.refs(printed_axis), s.refs(printed_axis_constant)
    headings = [f"{HEADINGS[like]}{j + 1}" for j in range(len(vectors))]
    d.need(centre)
    _scaling(d)
    d.step("software.axis_constants", *displays.chains(d, constants))
    d.step(f"software.{like}_axes", displays.coefficients(d, headings, vectors, constants))
    d.step("software.sign")
    if printed_svd in d.asked or (printed_proportion in d.asked and is_reweighted(s)):
        _eigenvalues(d)
    if printed_svd in d.asked:
        d.step("software.svd", *displays.chains(d, s.refs(printed_svd)))
    if printed_proportion in d.asked:
        d.step(f"software.{like}_proportions", displays.results(d, printed_proportion))
    if printed_score in d.asked:
        d.step(f"software.{like}_scores", *displays.per_point(d, printed_score, headings))


def _scaling(d: Derivation) -> None:
    s, a = d.sheet, Name("a", accent="tilde")
    unit = relate(inner(s, a, covariance()) * a, "=", 1)
    if _starts_from_weights(s) and (rescaled := _from_weights(d)):
        d.step("software.rescaled", *rescaled, unit=unit)
    elif is_reweighted(s):
        d.step(
            "software.reweighted", *displays.chains(d, [prior_between()]), _equation(s), unit=unit
        )
    else:
        d.step("software.canonical", unit=unit)


def _equation(s: Sheet) -> Form:
    a, root = Name("a", accent="tilde"), Name("λ", accent="tilde")
    return relate(
        (prior_between() if is_reweighted(s) else between()) * a, "=", root * within() * a
    )


def _eigenvalues(d: Derivation) -> None:
    s = d.sheet
    if is_reweighted(s) and _starts_from_weights(s):
        d.step("software.reweighted_pair", *displays.chains(d, [prior_between()]))
    d.step("software.eigenvalues", displays.results(d, program_eigenvalue), equation=_equation(s))


def _from_weights(d: Derivation) -> list[Form]:
    """wᵀSw = D², so ±w/D has variance 1."""
    s, axis = d.sheet, printed_axis(0)
    sign = s.sign(s.evaluate(inner(s, axis, mean_difference())))
    if not sign:
        return []
    variance = equalities(inner(s, weights(), covariance()) * weights(), separation())
    scaled = (1 / sqrt(separation())) * weights()
    form = scaled if sign > 0 else -scaled
    if not is_worked(s):
        return [variance, relate(axis, "=", form)]
    return [variance, d.result(axis, form, *d.numbers(axis, form))]
