"""Working for the linear rule of two classes: its function, its boundary and its sides."""

from math import gcd

import sympy as sp

from symdiscrim.core import forms
from symdiscrim.core.forms import Chain, Form, Value, lift, op, relate
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, shown, substituted
from symdiscrim.core.writing.display import scaled
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.kinds import (
    has_one_cut,
    is_bayes,
    is_linear_pair,
    is_worked,
)
from symdiscrim.methods.moments.priors import is_calibrated, shift, stake
from symdiscrim.methods.notation import coordinates, label, observation
from symdiscrim.methods.rates.errors import class_error, error, expected_cost
from symdiscrim.methods.rates.linear_errors import means_coincide
from symdiscrim.methods.rules.boundary import (
    boundary,
    inequality,
    is_bare,
    projection,
    score_cut,
    score_scale,
    score_weights,
    side,
)
from symdiscrim.methods.rules.densities import density
from symdiscrim.methods.rules.discriminant import (
    cutoff,
    discriminant,
    inner,
    is_cut_weighted,
    is_shifted,
    weights,
)
from symdiscrim.methods.rules.distances import distance_difference
from symdiscrim.methods.rules.linear_forms import outside
from symdiscrim.methods.rules.regions import region, thresholds
from symdiscrim.methods.working.distances import difference
from symdiscrim.methods.working.inverses import common_inverse
from symdiscrim.methods.working.summaries import means, overall_mean

MOST_TERMS_REPEATED = 8
FROM_FUNCTION = (
    discriminant,
    boundary,
    inequality,
    thresholds,
    region,
    class_error,
    error,
    expected_cost,
)


def _open(d: Derivation) -> None:
    if is_calibrated(d.sheet) and d.sheet.has(shift()):
        d.need(*topics_for(d.sheet, shift))
    d.part(f"rule.title_{d.sheet.problem.rule.replace('-', '_')}")


def sides(s: Sheet) -> dict[str, str]:
    return {"first": label(s, 0), "second": label(s, 1)}


def log_shift(d: Derivation) -> None:
    """The Bayes comparison of two weighted densities, and the constant it brings."""
    s = d.sheet
    comparison = relate(stake(s, 0) * density(0), ">", stake(s, 1) * density(1))
    key = "rule.compare_costs" if s.problem.has_costs else "rule.compare"
    d.step(key, comparison, **sides(s))
    if isinstance(constant := d.chain(shift()), Chain):
        d.step("rule.shift_costs" if s.problem.has_costs else "rule.shift", constant)


def _by_distances(s: Sheet) -> bool:
    return is_worked(s) and s.problem.rule != "fisher"


@explains(discriminant, when=is_linear_pair)
def function(d: Derivation) -> None:
    s = d.sheet
    if not _by_distances(s):
        d.need(coefficients)
        _open(d)
        chain = d.chain(discriminant(), numbers=False)
        d.step("rule.from_coefficients", chain, value=discriminant(), **sides(s))
        return
    d.need(difference)
    _open(d)
    by_distances = discriminant.routes["distances"](s)
    links = [by_distances, substituted(s, by_distances)]
    if is_bayes(s):
        d.need(log_shift)
        d.step("rule.density", relate(density(0), "=", density.rule(s, 0)), label=label(s, 0))
        links.insert(0, discriminant.routes["densities"](s))
    d.meet(discriminant(), "distances")
    key = "rule.log_ratio" if is_shifted(s) else "rule.nearer"
    d.step(key, d.result(discriminant(), *links), value=discriminant(), **sides(s))
    if weights in d.asked or cutoff in d.asked:
        d.need(coefficients)


@explains(weights, cutoff, when=is_linear_pair)
def coefficients(d: Derivation) -> None:
    s = d.sheet
    d.need(means, *[overall_mean] * is_cut_weighted(s), common_inverse)
    if _by_distances(s) and any(quantity in d.asked for quantity in FROM_FUNCTION):
        d.need(function)
    _open(d)
    if not s.has(cutoff()):
        d.step("rule.weights_alone", d.chain(weights()))
        return
    if is_bayes(s):
        d.need(log_shift)
    if weights() not in d.found:
        key = "rule.weights_fisher" if s.problem.rule == "fisher" else "rule.weights"
        d.step(key, d.chain(weights()), form=discriminant.rule(s))
    kind = "shifted" if is_shifted(s) else "weighted" if is_cut_weighted(s) else "midpoint"
    d.step(f"rule.cutoff_{kind}", d.chain(cutoff()))


@explains(boundary, inequality, when=is_linear_pair)
def line(d: Derivation) -> None:
    s = d.sheet
    d.need(function)
    d.part("rule.boundary_title")
    if means_coincide(s):
        d.step("rule.no_boundary")
        return
    if s.problem.rule == "fisher":
        _centred_score(d)
    if s.problem.dimension == 2:
        _solved_line(d)
    if has_one_cut(s):
        _inequality(d)
    else:
        d.finds(boundary())
        zero = relate(Value(s[boundary()]), "=", 0)
        d.step("rule.equal_risk", iff(relate(discriminant(), "=", 0), d.framed(zero, boundary)))


def _centred_score(d: Derivation) -> None:
    s = d.sheet
    if s[score_scale()] == 1:
        d.finds(boundary())
        d.step("rule.same_score", score=relate(boundary(), "=", discriminant()))
        return
    above, below = (0, 1) if side(s) > 0 else (1, 0)
    d.step(
        "rule.centred_score",
        d.result(boundary()),
        score=boundary(),
        above=label(s, above),
        below=label(s, below),
    )


def _inequality(d: Derivation) -> None:
    s = d.sheet
    d.finds(inequality(), boundary(), score_weights(), score_cut())
    is_long = s.problem.dimension > MOST_TERMS_REPEATED and s[score_scale()] == 1
    short = relate(inner(s, weights(), observation(s)), ">", shown(s, score_cut()))
    rule = d.framed(short if is_long else shown(s, inequality()), inequality, boundary)
    key = "rule.inequality" if side(s) > 0 else "rule.inequality_reversed"
    d.step(key, iff(relate(discriminant(), ">", 0), rule), **sides(s))
    for decimal in d.decimal(s[score_cut()]):
        if not forms.is_rounded(shown(s, score_cut())):
            d.step("rule.cut_decimal", cut=equalities(shown(s, score_cut()), decimal))


def _solved_line(d: Derivation) -> None:
    s = d.sheet
    a = s.matrix(score_weights())
    j = 1 if a[1] != 0 else 0
    if not (sign := s.sign(a[j])):
        return
    x = coordinates(s)[j]
    solved = s.evaluate(Value(x) - boundary() / Value(a[j]))
    last = d.framed(d.show(solved), boundary) if s.problem.rule != "fisher" else d.show(solved)
    links = (d.show(x), *_before_cancelling(d, j, solved), last)
    equation = equalities(*links)
    d.step("rule.solve", iff(relate(discriminant(), "=", 0), equation), variable=Value(x))
    high, low = (0, 1) if sign * side(s) > 0 else (1, 0)
    d.step("rule.above" if j else "rule.right_of", high=label(s, high), low=label(s, low))
    if is_bayes(s) and s[shift()] != 0:
        d.step("rule.parallel")


def _before_cancelling(d: Derivation, j: int, solved: sp.Expr) -> list[Form]:
    """The line as it comes from dividing by the printed coefficient: (102/70) log(π_A/π_B)."""
    s, w = d.sheet, d.sheet.matrix(weights())[j]
    if s[shift()] == 0 or not w.is_Rational or not _by_distances(s):
        return []
    top = outside(s, s[distance_difference()]).as_numer_denom()[1]
    bottom = abs(w) * top
    if not (top.is_Integer and bottom.is_Integer) or gcd(top, bottom) == 1 or s.style.decimals:
        return []
    sign, logarithm = (-s[shift()] * sp.sign(w)).as_coeff_Mul()
    if abs(sign) != 1 or bottom == 1:
        return []
    rest = s.evaluate(Value(solved) + shift() / Value(w))
    term = scaled(sign, op("product", lift(int(top)) / int(bottom), d.show(logarithm)), s.style)
    return [forms.add([*forms.parts(d.show(rest), "sum"), term] if rest != 0 else [term])]


def score(d: Derivation) -> None:
    """Name the left side of the rule and its cut."""
    d.need(line)
    d.part("errors.title")
    s, lines = d.sheet, [d.result(score_cut())]
    if not is_worked(s) and s[score_scale()] == 1:
        lines[:0] = [
            relate(score_weights(), "=", weights()),
            relate(projection(), "=", projection.rule(s)),
        ]
    elif not is_bare(s):
        lines.insert(0, d.chain(projection(), numbers=False))
    d.step("errors.score", op("list", *lines))


@explains(thresholds, region, when=lambda s: has_one_cut(s) and not means_coincide(s))
def threshold(d: Derivation) -> None:
    s = d.sheet
    d.need(line)
    d.part("rule.boundary_title")
    d.finds(thresholds(), *s.refs(region))
    cut = relate(Value(coordinates(s)[0]), "=", Value(s[thresholds()][0]))
    d.step("rule.threshold", d.framed(cut, thresholds))
