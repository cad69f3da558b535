"""Working for the errors of a linear rule, and the proof that the Bayes cut is best."""

from symdiscrim.core.forms import PI, Form, Name, Value, add, exp, op, relate, sqrt
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, shown
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.kinds import has_means, has_one_cut, is_bayes, is_sample, is_worked
from symdiscrim.methods.moments.priors import is_calibrated, shift, stake
from symdiscrim.methods.notation import class_name
from symdiscrim.methods.rates.errors import class_error, error, expected_cost
from symdiscrim.methods.rates.linear_errors import (
    best_cut,
    error_curve,
    error_slope,
    log_slope_ratio,
    means_coincide,
    score_mean,
    score_variance,
    shares_variance,
    trial_cut,
)
from symdiscrim.methods.rules.boundary import is_bare, projection, score_cut, side
from symdiscrim.methods.rules.distances import root_separation
from symdiscrim.methods.working.distances import between_means
from symdiscrim.methods.working.linear_rule import log_shift, score, sides
from symdiscrim.methods.working.summaries import common_covariance
from symdiscrim.methods.working.values import from_decimals


def _score_distribution(d: Derivation) -> None:
    s = d.sheet
    d.need(common_covariance if s.problem.precision is None else between_means, score)
    variances = s.refs(score_variance)[: 1 if shares_variance(s) else 2]
    if not is_bare(s):
        moments = [d.chain(ref, numbers=is_worked(s)) for ref in (*s.refs(score_mean), *variances)]
        d.step("errors.moments" if shares_variance(s) else "errors.own_moments", *moments)
    laws = [
        relate(
            op("given", projection(), class_name(s, k)),
            "~",
            Name("N").of(shown(s, score_mean(k)), shown(s, score_variance(k))),
        )
        for k in s.classes
    ]
    key = "estimated" if is_sample(s) else "given_laws" if is_bare(s) else "normal"
    d.step(f"errors.{key}", op("list", *laws))


@explains(class_error, when=has_one_cut)
def class_errors(d: Derivation) -> None:
    s = d.sheet
    if means_coincide(s):
        d.part("errors.title")
        d.step("errors.no_information", *map(d.result, s.refs(class_error)))
        return
    if has_means(s):
        _score_distribution(d)
    else:
        d.need(*topics_for(s, shift) if is_calibrated(s) else ())
        d.part("errors.title")
        if is_bayes(s):
            d.need(log_shift)
        d.step("errors.by_separation", d.chain(root_separation()))
    chains = [d.chain(ref, exact=False) for ref in s.refs(class_error)]
    d.step("errors.classes", *chains, Phi=Name("Φ"), **sides(s))


@explains(error, when=has_one_cut)
def total_error(d: Derivation) -> None:
    d.need(class_errors)
    d.part("errors.title", resume=True)
    d.step("errors.total", from_decimals(d, error()))
    if not d.sheet.problem.has_costs:
        d.need(least_error)


@explains(expected_cost, when=has_one_cut)
def total_cost(d: Derivation) -> None:
    d.need(class_errors)
    d.part("errors.title", resume=True)
    d.step("errors.expected_cost", from_decimals(d, expected_cost()))
    d.need(least_error)


def _slope(s: Sheet) -> Form:
    """Each Φ differentiates to a normal density."""
    t, v = Value(trial_cut(s)), score_variance(0)
    terms = [stake(s, k) * exp(-((t - score_mean(k)) ** 2 / (2 * v))) for k in s.classes]
    rising, falling = terms if side(s) > 0 else terms[::-1]
    return (1 / sqrt(2 * PI * v)) * (rising - falling)


def least_error(d: Derivation) -> None:
    s, t = d.sheet, Value(trial_cut(d.sheet))
    if not (is_bayes(s) and has_means(s) and s.has(best_cut())):
        return
    kind = "cost" if s.problem.has_costs else "error"
    d.part(f"errors.least_{kind}_title")
    d.finds(error_curve(), error_slope(), log_slope_ratio(), best_cut())
    curve = error_curve.rule(s)
    d.step(f"errors.{kind}_curve", equalities(error_curve(), curve, d.substituted(curve)), cut=t)
    d.step("errors.slope", relate(error_slope(), "=", _slope(s)), Phi=Name("Φ"))
    d.meet(score_cut(), "least error")
    conditions = [error_slope(), log_slope_ratio.rule(s), shown(s, log_slope_ratio())]
    solved = d.written(relate(t, "=", shown(s, best_cut())))
    d.step("errors.stationary", iff(*[relate(c, "=", 0) for c in conditions], solved))
    d.step("errors.minimum", cut=t, best=score_cut())
    if s[shift()] != 0 and not s.problem.has_costs:
        _at_midpoint(d)


def _at_midpoint(d: Derivation) -> None:
    s = d.sheet
    middle = s.evaluate(add(s.refs(score_mean)) / 2)
    value = s.evaluate(Value(s[error_curve()].xreplace({trial_cut(s): middle})))
    for decimal in d.decimal(value):
        at_middle = relate(Name("P", "e").of(middle), "≈", decimal)
        d.step("errors.midpoint", at_middle, middle=Value(middle))
