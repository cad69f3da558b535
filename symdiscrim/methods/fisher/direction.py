"""Fisher's direction, by three routes that must meet."""

from typing import Any

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core import forms
from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.algebra.matrices import is_rational, multiple, vector
from symdiscrim.core.forms import Chain, Form, Name, Value, relate
from symdiscrim.core.sheet import Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, shown
from symdiscrim.core.writing.display import scaled
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.canonical.approximation import is_manageable
from symdiscrim.methods.decisions.discriminant import weights
from symdiscrim.methods.densities.distances import means_coincide
from symdiscrim.methods.fisher.lagrange import (
    correlation_ratio,
    eigenvectors,
    lagrange,
    listed_roots,
    multipliers,
    pencil_eigensystem,
    plainest,
)
from symdiscrim.methods.fisher.ratio import (
    CANDIDATE,
    best_slope,
    quotient_rule,
    ratio,
    ratio_at,
    ratio_function,
    ratio_slope,
    show_factors,
    show_unrounded,
    slope_variable,
    stationary_equation,
    stationary_points,
    trial_direction,
    trial_weights,
)
from symdiscrim.methods.kinds import has_means, has_two_classes, is_worked, require
from symdiscrim.methods.moments.inverses import common_inverse
from symdiscrim.methods.moments.means import means
from symdiscrim.methods.moments.regularisation import unregularised
from symdiscrim.methods.moments.scatter import covariance, within
from symdiscrim.methods.pruning import pruned


def has_weights(s: Sheet) -> bool:
    """Whether S⁻¹(m₁ − m₂) is the best direction. A stated B, or T − W, may be rounded."""
    problem = s.problem
    is_rounded_sum = problem.total is not None and problem.within is not None and problem.decimals
    return has_two_classes(s) and has_means(s) and problem.between is None and not is_rounded_sum


def _by_multiplier(s: Sheet) -> Matrix:
    require(s[correlation_ratio()] != 0, "the means coincide, so no direction separates them")
    if not is_worked(s) or not is_manageable(s[correlation_ratio()]):
        return pencil_eigensystem(s).vectors[0]
    found = eigenvectors(s, s[correlation_ratio()])
    require(found, "the multiplier is not a root of the characteristic equation")
    return found[0]


@called("a w A b β l v u e α w_* W_* a_* w_opt", words="direction, 方向, направлени")
@quantity(Name("a"), kind="direction", answer="direction")
def direction(s: Sheet) -> Matrix:
    if not has_weights(s):
        found = _by_multiplier(s)
        return plainest(found) if is_rational(found) else found
    require(not means_coincide(s), "the means coincide, so no direction separates them")
    return plainest(s.matrix(weights()))


direction.route("multiplier")(lambda s: plainest(_by_multiplier(s)))


@direction.route("slope")
def _(s: Sheet) -> Matrix | None:
    if s.problem.dimension != 2:
        return None
    k = s[best_slope()]
    return plainest(vector([1, 0] if k == sp.oo else [k, 1]))


@direction.slip("slope-inverted")
def _(s: Sheet) -> Any:
    return direction.rule(s)[::-1, :] if s.problem.dimension == 2 else None


@direction.slip("minimum-taken")
def _(s: Sheet) -> Matrix | None:
    return eigenvectors(s, s[multipliers()][-1])[0] if is_worked(s) else None


@direction.slip("product-reversed")
def _(s: Sheet) -> Any:
    """An eigenvector of BW⁻¹ is W times one of W⁻¹B."""
    return s.evaluate(within() * Value(direction.rule(s)))


def _factored(s: Sheet, form: Form) -> Form:
    return forms.rewrite(form, lambda f: _one_factor(s, f.value) if isinstance(f, Value) else None)


def _one_factor(s: Sheet, value: sp.Expr) -> Form:
    """Factored if it is a square, or if that spares a rounded coefficient."""
    is_square = any(f.is_Pow and f.base.is_Add for f in sp.Mul.make_args(factored(value)))
    return (show_factors if is_square else show_unrounded)(s, value)


@explains(stationary_points)
def ratio_extremes(d: Derivation) -> None:
    s, k = d.sheet, slope_variable(d.sheet)
    d.need(ratio_function)
    d.part("fisher.ratio_title")
    d.finds(ratio_slope(), stationary_equation(), stationary_points(), best_slope())
    numerator = d.written(_factored(s, quotient_rule(s)))
    conditions = [relate(f, "=", 0) for f in (ratio_slope(), numerator)]
    d.step("fisher.derivative", iff(*conditions, relate(shown(s, stationary_equation()), "=", 0)))
    if roots := s[stationary_points()]:
        d.step("fisher.stationary", d.framed(listed_roots(d, k, roots), stationary_points))
    values = [d.result(ratio_at(candidate)) for candidate in CANDIDATE.indices(s)]
    d.step("fisher.candidates", *values, axis=relate(trial_weights(s)[1], "=", 0))
    if is_rational(s.matrix(direction())) or s.problem.symbols:  # surds have no one plainest form
        d.meet(direction(), "slope")
    best = relate(trial_direction(s), "∝", shown(s, direction()))
    key = "fisher.greatest_at_infinity" if s[best_slope()] == sp.oo else "fisher.greatest"
    d.step(key, slope=listed_roots(d, k, (s[best_slope()],)), direction=best)


def _route(d: Derivation) -> str:
    """The route that the problem names, or else the shortest that the givens allow."""
    s = d.sheet
    if s.problem.route in ("ratio", "lagrange"):
        return s.problem.route
    if has_weights(s):
        return "weights"
    return "ratio" if ratio in d.asked or stationary_points in d.asked else "lagrange"


@explains(direction)
def best_direction(d: Derivation) -> None:
    s, route = d.sheet, _route(d)
    if route == "weights":
        d.need(means, common_inverse)
    elif route == "ratio":
        d.need(ratio_extremes)
    else:
        d.need(lagrange)
    if multipliers() in d.found and has_weights(s) and is_manageable(s[correlation_ratio()]):
        d.meet(direction(), "multiplier")
    topic = "fisher" if unregularised(s, covariance()) == covariance() else "regularisation"
    if route != "weights":
        d.part(f"fisher.{route}_title", resume=True)
    else:
        d.part(f"{topic}.direction_title")
        d.step(f"{topic}.by_inverse", _weights_as_multiple(d))
    d.finds(direction())
    answer = d.framed(relate(direction(), "∝", shown(s, direction())), direction)
    d.step(f"{topic}.direction", answer)


def _weights_as_multiple(d: Derivation) -> Form:
    s = d.sheet
    worked = d.result(weights()) if weights() in d.found else pruned(d.chain(weights()))
    factor = multiple(s.matrix(weights()), s.matrix(direction()))
    factored_out = scaled(factor, shown(s, direction()), s.style)
    is_repeat = factor == 1 or factored_out == shown(s, weights())
    if not isinstance(worked, Chain) or is_repeat or forms.is_rounded(factored_out):
        return worked
    return equalities(*worked.operands, factored_out)
