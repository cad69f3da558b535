"""Working for the classification function of each class."""

from symdiscrim.core.forms import HALF, PI, Form, Value, log, op, relate
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import has_quadratic_scores, is_quadratic, is_worked
from symdiscrim.methods.moments.inverses import divided
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.moments.scatter import covariance
from symdiscrim.methods.notation import coordinates, label, observation
from symdiscrim.methods.rules.densities import density, spread_size
from symdiscrim.methods.rules.discriminant import inner
from symdiscrim.methods.rules.distances import distance, mahalanobis
from symdiscrim.methods.rules.scores import (
    log_prior,
    quadratic_score,
    score,
    score_constant,
    score_slope,
)
from symdiscrim.methods.working.distances import distance_functions
from symdiscrim.methods.working.inverses import model_inverses
from symdiscrim.methods.working.summaries import means
from symdiscrim.methods.working.values import in_brief

MOST_CLASSES_WORKED = 6


def is_written_out(d: Derivation) -> bool:
    """Whether polynomials in x are short enough to print in the working."""
    return is_worked(d.sheet) or d.depth == "full"


@explains(score)
def classification_functions(d: Derivation) -> None:
    s = d.sheet
    d.need(means, model_inverses)
    if has_quadratic_scores(s) and is_worked(s):
        d.need(distance_functions)
    d.part("scores.title")
    shared = Value(s.evaluate(op("frac", s.problem.dimension, 2)))
    normaliser = log(2 * PI) if s.problem.dimension == 2 else shared * log(2 * PI)
    whole = quadratic_score(s, 0, distance(0)) - normaliser
    d.step("scores.logarithm", relate(log(prior(0) * density(0)), "=", whole), label=label(s, 0))
    (_quadratic if has_quadratic_scores(s) else _linear)(d)


def _quadratic(d: Derivation) -> None:
    s = d.sheet
    if not is_worked(s):
        d.step("scores.distance", relate(distance(0), "=", distance.rule(s, 0)), label=label(s, 0))
    key = "scores.quadratic" if is_quadratic(s) else "scores.equal_covariances"
    d.step(key, *[_quadratic_score(d, k) for k in s.classes])
    if is_quadratic(s):
        d.step("scores.reductions")


def _quadratic_score(d: Derivation, k: int) -> Form:
    s, formula = d.sheet, score.rule(d.sheet, k)
    logged = log(Value(s[prior(k)]))
    numbers = -(HALF * distance(k)) - HALF * log(Value(s[spread_size(s, k)])) + logged
    if is_written_out(d):
        return d.result(score(k), formula, numbers)
    d.finds(score(k))
    rest = s.evaluate(log_prior(k) - HALF * log(spread_size(s, k)))
    short = d.framed(-(HALF * distance(k)) + in_brief(d, rest), score)
    return equalities(d.written(score(k)), d.written(formula), d.written(short))


def _linear(d: Derivation) -> None:
    s, x = d.sheet, observation(d.sheet)
    square = mahalanobis(s, x, covariance())
    cross = 2 * inner(s, mean(0), divided(s, x, covariance()))
    expanded = square - cross + mahalanobis(s, mean(0), covariance())
    d.step("scores.shared", relate(distance(0), "=", expanded), term=square)
    if is_written_out(d) and len(s.classes) <= MOST_CLASSES_WORKED:
        d.step("scores.slopes", *map(d.chain, s.refs(score_slope)))
        d.step("scores.constants", *map(d.chain, s.refs(score_constant)))
        d.step("scores.linear", *[d.chain(ref, numbers=False) for ref in s.refs(score)])
    else:
        _coefficients(d)
    gap = -(HALF * (distance(0) - distance(1))) + log(prior(0) / prior(1))
    is_even = len({s[prior(k)] for k in s.classes}) == 1
    key = "scores.nearest" if is_even else "scores.would_be_nearest"
    d.step(key, relate(score(0) - score(1), "=", gap))


def _coefficients(d: Derivation) -> None:
    s, xs = d.sheet, coordinates(d.sheet)
    d.finds(*s.refs(score), *s.refs(score_slope))
    formulas = [relate(q(0), "=", q.rule(s, 0)) for q in (score, score_slope, score_constant)]
    d.step("scores.formulas", *formulas, label=label(s, 0))

    is_tall = len(s.classes) > max(MOST_CLASSES_WORKED, len(xs))  # a row for each class

    def row(j: int) -> list[Inline]:
        if j == len(xs):
            return [say("scores.constant"), *map(d.cell, s.refs(score_constant))]
        return [Value(xs[j]), *[Value(s.matrix(score_slope(k))[j]) for k in s.classes]]

    header: list[Inline] = [
        say("statement.class" if is_tall else "axis.variable"),
        *s.problem.labels,
    ]
    rows = [tuple(header), *[tuple(row(j)) for j in range(len(xs) + 1)]]
    first, *rest = zip(*rows, strict=True) if is_tall else rows
    d.step("scores.table", Table(first, tuple(rest)))
