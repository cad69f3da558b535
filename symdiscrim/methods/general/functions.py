"""From the normal density to the functions that decide, one law at a time."""

import sympy as sp

from symdiscrim.core.algebra import matrix_algebra as algebra
from symdiscrim.core.forms import HALF, PI, Form, Value, add, log, op, parts
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.discriminant import cutoff, discriminant, from_distances, weights
from symdiscrim.methods.decisions.odds import ratio_threshold
from symdiscrim.methods.decisions.shift import (
    adds_constant,
    first_wins,
    open_rule,
    shift,
    shift_term,
)
from symdiscrim.methods.densities.densities import density, spread_size
from symdiscrim.methods.densities.distances import (
    distance,
    distance_at,
    distance_difference,
    root_separation,
    separation,
)
from symdiscrim.methods.densities.scores import quadratic_score, score, score_constant, score_slope
from symdiscrim.methods.general.laws import checked, concluded, law, own_letters, product, proved
from symdiscrim.methods.kinds import is_bayes, is_calibrated, is_linear, is_shifted
from symdiscrim.methods.moments.inverses import inverse, precision
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.moments.scatter import model_covariance
from symdiscrim.methods.notation import label, observation, sides
from symdiscrim.methods.pruning import pruned


def opening(d: Derivation) -> None:
    d.part("distance.title")
    d.need(own_letters)


def inverses(d: Derivation) -> None:
    """Nothing need be said of a covariance that is a bare letter, unless it is asked for."""
    s = d.sheet
    d.need(opening)
    spreads = dict.fromkeys(model_covariance(s, k) for k in s.classes)
    if precision in d.asked:
        d.step("general.inverses", d.result(precision()))
    elif built := [of for of in spreads if of not in s.names and _is_one_word(s[of])]:
        d.step("general.inverses", op("list", *[d.result(inverse(of)) for of in built]))


def _is_one_word(matrix: sp.MatrixExpr) -> bool:
    return len(algebra.terms_of(matrix)) == 1 and not (matrix.is_Identity or matrix.is_symbol)


def distances(d: Derivation) -> None:
    s = d.sheet
    d.need(inverses)
    d.part("distance.title", resume=True)
    if distance_at in d.asked:
        lines = [concluded(d, distance_at(0, k), distance.rule(s, k)) for k in s.classes]
    else:
        lines = [proved(d, distance(k), distance.rule(s, k)) for k in s.classes]
    d.finds(*s.refs(distance))
    d.step("general.distances", *lines)


def _expanded(s: Sheet, k: int) -> Form:
    x, m = observation(s), mean(k)
    return product(s, x, x, k) - 2 * product(s, m, x, k) + product(s, m, m, k)


def expansion(d: Derivation) -> None:
    s, x, m = d.sheet, observation(d.sheet), mean(0)
    d.need(distances)
    d.part("distance.title", resume=True)
    four = product(s, x, x) - product(s, m, x) - product(s, x, m) + product(s, m, m)
    law(d, "distribute", distance(0), four)
    lines = [proved(d, distance(k), _expanded(s, k)) for k in s.classes[:2]]
    d.step("general.transpose", *lines, equality=proved(d, product(s, x, m), product(s, m, x)))


def _gap() -> Form:
    return mean(0) - mean(1)


def _centred(s: Sheet) -> Form:
    """(μ₁ − μ₂)ᵀΣ⁻¹(x − ½(μ₁ + μ₂))"""
    return product(s, _gap(), observation(s) - HALF * (mean(0) + mean(1)))


def linear_difference(d: Derivation) -> None:
    s, x, a, b = d.sheet, observation(d.sheet), mean(0), mean(1)
    d.need(expansion)
    d.part("distance.title", resume=True)
    ends, left = (product(s, a, a), -product(s, b, b)), distance_difference()
    remaining = add([-(2 * product(s, a, x)), 2 * product(s, b, x), *ends])
    law(d, "cancel", left, remaining, term=product(s, x, x))
    slope, crossed = -(2 * product(s, _gap(), x)), product(s, _gap(), a + b)
    law(d, "factor", left, add([slope, *ends]))
    law(d, "cross_terms", left, slope + crossed, product=crossed)
    d.finds(left)
    law(d, "factor", left, -(2 * _centred(s)))


def log_density(d: Derivation) -> None:
    s = d.sheet
    d.need(distances)
    half = Value(s.problem.p) / 2
    logged = -(half * log(2 * PI)) - HALF * log(spread_size(s, 0)) - HALF * distance(0)
    lines = checked(d, density(0), density.rule(s, 0)), checked(d, log(density(0)), logged)
    d.step("general.density", *lines, label=label(s, 0))


def between_means(d: Derivation) -> None:
    d.need(inverses)
    d.part("distance.separation_title")
    d.step("general.separation", concluded(d, separation(), separation.rule(d.sheet)))


def level(d: Derivation) -> None:
    """The constant that the rule adds to the log ratio of the densities."""
    s = d.sheet
    if is_calibrated(s):
        d.need(between_means)
    open_rule(d)
    if is_calibrated(s):
        chain = d.result(shift())
        d.step(f"general.level_{rule_of(s).key}", chain, distance=root_separation(), **sides(s))
    elif is_bayes(s):
        d.finds(shift())
        d.step("general.comparison", comparison=first_wins(s), first=label(s, 0))


def threshold(d: Derivation) -> None:
    d.need(level)
    open_rule(d)
    d.step("general.threshold", pruned(d.chain(ratio_threshold())), first=label(d.sheet, 0))


def _by_distances(d: Derivation) -> Form:
    """Write the function through the difference of the distances, and return what it adds."""
    s = d.sheet
    d.need(level)
    open_rule(d)
    if is_shifted(s):
        d.need(log_density)
    links = from_distances(d, discriminant.routes["distances"](s))
    if is_bayes(s):
        ratio = log(density(0) / density(1))
        links[0] = discriminant.routes["densities"](s) if adds_constant(s) else ratio
    key = "general.log_ratio" if is_shifted(s) else "rule.nearer"
    d.step(key, checked(d, discriminant(), *links), value=discriminant(), **sides(s))
    return links[-1]


def with_shift(s: Sheet, form: Form) -> Form:
    return form + shift_term(s) if adds_constant(s) else form


def linear_function(d: Derivation) -> None:
    """With the route "weights", the formulas for w and c are quoted and not derived."""
    s = d.sheet
    if s.problem.route == "weights":
        d.need(inverses)
        d.need(level)
        open_rule(d)
    else:
        d.need(linear_difference)
        _by_distances(d)
        law(d, "put_in_difference", discriminant(), with_shift(s, _centred(s)))
    lines = [concluded(d, ref, ref.quantity.rule(s)) for ref in (weights(), cutoff())]
    d.step("general.coefficients", *lines, form=proved(d, discriminant(), discriminant.rule(s)))
    d.step("rule.from_coefficients", concluded(d, discriminant()), value=discriminant(), **sides(s))


def quadratic_function(d: Derivation) -> None:
    s, x = d.sheet, observation(d.sheet)
    d.need(expansion, determinants)
    formula = _by_distances(d)
    first, second = (inverse(model_covariance(s, k)) for k in (0, 1))
    squares = product(s, mean(0), mean(0), 0) - product(s, mean(1), mean(1), 1)
    by_degree = [
        -(HALF * x.T * (first - second) * x),
        (first * mean(0) - second * mean(1)).T * x,
        -(HALF * squares),
    ]
    law(d, "by_degree", discriminant(), add([*by_degree, *parts(formula, "sum")[:-1]]))
    d.step("general.in_givens", concluded(d, discriminant()))


def determinants(d: Derivation) -> None:
    s = d.sheet
    d.need(distances)
    spreads = [(k, model_covariance(s, k)) for k in s.classes]
    built = [spread_size(s, k) for k, of in spreads if of not in s.names and _is_one_word(s[of])]
    if built and is_shifted(s):
        d.part("distance.title", resume=True)
        d.step("general.determinants", op("list", *map(d.result, built)), size=Value(s.problem.p))


def scores(d: Derivation) -> None:
    s = d.sheet
    d.need(expansion if is_linear(s) else determinants)
    d.part("scores.title")
    d.need(log_density)
    if not is_linear(s):
        lines = [concluded(d, score(k), quadratic_score(s, k, distance(k))) for k in s.classes]
        d.step("scores.quadratic", *lines)
        return
    x, shared = observation(s), product(s, observation(s), observation(s))
    kept = product(s, mean(0), x) - HALF * product(s, mean(0), mean(0)) + log(prior(0))
    d.step("general.shared", proved(d, score(0), kept), term=shared, label=label(s, 0))
    d.finds(*s.refs(score_slope), *s.refs(score_constant))
    d.step("scores.linear", *[concluded(d, ref) for ref in s.refs(score)])
