"""Rules that the problem gives, and the errors of those that cut one linear score."""

from __future__ import annotations

from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix, flat
from symdiscrim.core.conditions import Comparison, Condition
from symdiscrim.core.errors import Unavailable, words
from symdiscrim.core.forms import PHI, Form, Name, Value, add, op, sqrt
from symdiscrim.core.sheet import CLASS, Ref, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.decision_rule import DecisionRule, is_imposed, rule_of
from symdiscrim.methods.decisions.options import Option, Winners, verdict_of
from symdiscrim.methods.decisions.shift import open_rule
from symdiscrim.methods.densities.densities import laws
from symdiscrim.methods.kinds import has_two_classes, is_sample, is_worked, require
from symdiscrim.methods.moments.means import mean, means
from symdiscrim.methods.moments.scatter import (
    class_covariances,
    common_covariance,
    covariance,
    true_covariance,
)
from symdiscrim.methods.notation import coordinates, inner, observation, subscript
from symdiscrim.methods.presenting import abreast, from_decimals, is_short
from symdiscrim.methods.pruning import pruned
from symdiscrim.methods.rates.errors import assignment, class_error
from symdiscrim.methods.rates.log_ratio import normal_between
from symdiscrim.methods.rates.one_cut import normal_law
from symdiscrim.methods.rates.spans import LONGEST_RESULT, shared, standardised
from symdiscrim.methods.univariate.charts import Chart
from symdiscrim.methods.univariate.intervals import either, interval, span_form
from symdiscrim.methods.univariate.laws import HALF, Law
from symdiscrim.methods.univariate.solving import Span

TOGGLED = {">": "≥", "≥": ">", "<": "≤", "≤": "<"}
OF_DERIVED_RULES = (
    *("weights", "cutoff", "inequality", "ratio_threshold", "reject_band"),
    *("canonical_scores", "centroids"),
)


class Imposed(DecisionRule):
    """It declares its `axis`, if one score decides, and the `winners` along that score."""

    is_derived = False

    def axis(self, s: Sheet) -> Matrix:
        raise NotImplementedError

    def winners(self, s: Sheet) -> Chart[Winners]:
        raise NotImplementedError

    def score_mean(self, s: Sheet, k: int) -> Ref:
        return given_mean(k)

    def explain_score(self, d: Derivation) -> None:
        """Define the score, and give the values of it that go to each class."""
        s = d.sheet
        open_rule(d)
        if sole_variable(s) is None:
            lines = d.result(score_axis()), d.chain(given_score(), numbers=False)
            d.step("given.score", abreast(*lines))
            d.step("given.score_regions", score_regions(d))
        else:
            d.step("given.sole_variable", variable=given_score())

    def check_answer(self, name: str) -> None:
        if name in OF_DERIVED_RULES or name.startswith("printed_"):
            why = words("it belongs to a derived rule, and `{key}` gives another", key=self.set_by)
            raise Unavailable("", why, "Ask for it in a part that does not have this key.")

    def chance(self, s: Sheet, true: int, option: Option) -> Any:
        if not is_scored(s):
            return None
        won = [(len(best), (a, b)) for a, b, best in s[score_chart()].spans() if option in best]
        return add(shared(count, _mass(s, true, span)) for count, span in won)


def imposed(s: Sheet) -> Imposed:
    rule = rule_of(s)
    require(isinstance(rule, Imposed), "the problem gives no rule", "Add `given_rule` or `axes`.")
    assert isinstance(rule, Imposed)
    return rule


@quantity(kind="internal")
def given_condition(s: Sheet) -> Condition:
    return s.problem.given_rule


@given_condition.slip("boundary-on-wrong-side")
def _(s: Sheet) -> Condition:
    """x < 3 is taken for x ≤ 3, which matters for a count and for a point on the boundary."""

    def toggled(each: Comparison) -> Comparison:
        relations: Any = tuple(TOGGLED.get(relation, relation) for relation in each.relations)
        return Comparison(each.sides, relations)

    return tuple(tuple(map(toggled, alternative)) for alternative in s.problem.given_rule)


@quantity(Name("a"), kind="vector")
def score_axis(s: Sheet) -> Matrix:
    return imposed(s).axis(s)


@quantity(kind="internal")
def score_chart(s: Sheet) -> Chart[Winners]:
    return imposed(s).winners(s)


def is_scored(s: Sheet) -> bool:
    """Whether a given rule in several variables looks at one linear score alone."""
    return is_imposed(s) and s.problem.dimension > 1 and s.has(score_axis())


def sole_variable(s: Sheet) -> int | None:
    """The position of the variable that is itself the score, if one is."""
    a = flat(s.matrix(score_axis()))
    return a.index(1) if [entry for entry in a if entry != 0] == [1] else None


def _score_symbol(s: Sheet) -> Form:
    return Name("Y") if (j := sole_variable(s)) is None else Value(coordinates(s)[j])


@called("y Y z Z")
@quantity(_score_symbol)
def given_score(s: Sheet) -> Form:
    return inner(s, score_axis(), observation(s))


@called("mtilde_@ ybar_@ Ybar_@ zbar_@ Zbar_@ y_@ z_@ Z_@ m_@ μ_@ E(Y|@)")
@quantity(lambda s, k: Name("y", subscript(s, k), "bar"), CLASS)
def given_mean(s: Sheet, k: int) -> Form:
    require(imposed(s).score_mean(s, k) == given_mean(k), "it is a projected mean")
    return inner(s, score_axis(), mean(k))


def shares_spread(s: Sheet) -> bool:
    return all(true_covariance(s, k) == covariance() for k in s.classes)


@called("v_@ σ_@^2 s_@^2 s_y^2 σ_Y^2 σ_y^2 var(Y) var(y) var(Z) V(Y)")
@quantity(lambda s, k: Name("v", "" if shares_spread(s) else subscript(s, k)), CLASS)
def given_variance(s: Sheet, k: int) -> Form:
    require(s.problem.is_normal, "it is defined for normal classes")
    if k and shares_spread(s):
        return given_variance(0)
    return inner(s, score_axis(), true_covariance(s, k)) * score_axis()


@given_variance.slip("covariance-left-out-of-score")
def _(s: Sheet, k: int) -> Form | None:
    if not (is_scored(s) and s.problem.is_normal):
        return None
    diagonal = Matrix.diag(*s.matrix(true_covariance(s, k)).diagonal())
    return inner(s, score_axis(), Value(diagonal)) * score_axis()


def score_laws(s: Sheet) -> list[Law]:
    """In each class that is not normal, the law of the one variable that the rule looks at."""
    j = sole_variable(s)
    why = "the classes are not normal, so the law of a sum of their variables is not derived"
    require(j is not None, why, 'Ask for "decisions".')
    return [s[laws(k)][j] for k in s.classes]


def _mass(s: Sheet, k: int, span: Span, deviation: Form | None = None) -> Form:
    if not s.problem.is_normal:
        return Value(score_laws(s)[k].mass(span))
    require(s[given_variance(k)] != 0, "the score does not vary within a class")
    low, high = (None if end.is_infinite else Value(end) for end in span)
    return normal_between(
        low, high, imposed(s).score_mean(s, k), deviation or sqrt(given_variance(k))
    )


@class_error.slip("variance-for-deviation")
def _(s: Sheet, k: int) -> Form | None:
    if not (is_scored(s) and s.problem.is_normal):
        return None
    lost = [(a, b) for a, b, best in s[score_chart()].spans() if k not in best]
    return add(_mass(s, k, span, given_variance(k)) for span in lost)


def score_regions(d: Derivation) -> Table:
    s, chart = d.sheet, d.sheet[score_chart()]
    is_count = not s.problem.is_normal and score_laws(s)[0].is_discrete

    def stretch(low: sp.Expr, high: sp.Expr, best: Winners) -> Form:
        if is_count:
            return span_form((low + HALF, high - HALF), True, given_score())
        ends = [None if end.is_infinite else Value(end) for end in (low, high)]
        closed = [imposed(s).includes(s, end, best) for end in (low, high)]
        return interval(ends[0], ends[1], closed, given_score())

    def where(best: Winners) -> Inline:
        return either([stretch(a, b, best) for a, b, found in chart.spans() if found == best])

    rows = ((verdict_of(s, best), where(best)) for best in sorted(set(chart.values) - {()}))
    return Table((say("points.decision"), say("regions.region")), tuple(rows))


def true_spreads(d: Derivation) -> None:
    d.need(means, common_covariance if shares_spread(d.sheet) else class_covariances)


def _score_distribution(d: Derivation) -> None:
    s = d.sheet
    centres = [imposed(s).score_mean(s, k) for k in s.classes]
    if sole_variable(s) is None:  # otherwise its mean and variance are read off
        variances = s.refs(given_variance)[: 1 if shares_spread(s) else None]
        for key, refs in (("given.means", centres), ("given.variances", variances)):
            if left := [ref for ref in refs if ref not in d.found]:
                d.step(key, abreast(*[d.chain(ref, numbers=is_worked(s)) for ref in left]))
    d.finds(score_axis(), *centres, *s.refs(given_variance))
    normals = [normal_law(s, k, given_score(), centres[k], given_variance(k)) for k in s.classes]
    d.step("errors.estimated" if is_sample(s) else "errors.normal", op("list", *normals))


def _worked_chance(d: Derivation, k: int, option: int) -> Form:
    s, ref = d.sheet, assignment(k, option)
    d.finds(ref)
    formula = imposed(s).chance(s, k, option)
    named = [formula] if sole_variable(s) is None else []
    links = [*named, *d.numbers(ref, formula), *standardised(d, ref, formula)]
    is_exact = is_short(d, s[ref], LONGEST_RESULT) or not s[ref].is_number
    return pruned(d.result(class_error(k) if has_two_classes(s) else ref, *links, exact=is_exact))


@explains(class_error, when=is_scored, is_sole=True)
def scored_errors(d: Derivation) -> None:
    s = d.sheet
    d.need(*([true_spreads] if s.problem.is_normal else []), imposed(s).explain_score)
    d.part("errors.title")
    if s.problem.is_normal:
        _score_distribution(d)
    wanted = [
        (k, j)
        for k in s.classes
        for j in s.classes
        if _is_read(s, class_error(k), assignment(k, j))
    ]
    key = "chances.normal" if s.problem.is_normal else "given.one_variable"
    d.step(key, *[_worked_chance(d, k, j) for k, j in wanted], Phi=PHI)
    if not has_two_classes(s):
        d.step("chances.class_errors", *[from_decimals(d, ref) for ref in s.refs(class_error)])


def _is_read(s: Sheet, by: Ref, ref: Ref) -> bool:
    """Whether the error needs this chance, or else the cost does."""
    is_wrong = ref.index[0] != ref.index[1]
    return ref in s.reads(by) or (s.problem.has_costs and is_wrong)
