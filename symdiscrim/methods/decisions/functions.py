"""The likelihood ratio and the posterior probabilities as functions of x."""

from collections.abc import Callable, Sequence
from functools import partial

import sympy as sp

from symdiscrim.core.algebra.exact import expand, lowest_terms
from symdiscrim.core.forms import HALF, Form, Name, add, exp, lift, sqrt
from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import CLASS, POINT, Sheet, called, quantity
from symdiscrim.core.stand_ins import stands_in
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.decisions.odds import RATIO, likelihood_ratio
from symdiscrim.methods.decisions.posteriors import is_log_odds, posterior, require_possible
from symdiscrim.methods.densities.densities import (
    densities_at_points,
    density,
    density_at,
    laws,
    spread_size,
)
from symdiscrim.methods.densities.distances import difference, distance_difference
from symdiscrim.methods.densities.points import work_at_points
from symdiscrim.methods.densities.scores import classification_functions, score
from symdiscrim.methods.kinds import is_worked, require, require_two_classes
from symdiscrim.methods.moments.inverses import common_determinant
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.notation import X, class_name, probability, sides
from symdiscrim.methods.pruning import pruned
from symdiscrim.methods.univariate.laws import Law, side_by_side
from symdiscrim.methods.univariate.terms import x

OfDensities = Callable[[Sequence[sp.Expr]], sp.Expr]


def has_no_point(problem: Problem) -> bool:
    return not problem.point_count


def _quotient(top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
    if bottom == 0:
        return sp.oo
    ratio = top / bottom
    if ratio.is_rational_function():
        return lowest_terms(ratio)
    if expand(bottom).is_Add and top != 0 and not expand(top).is_Add:
        return 1 / sp.powsimp(expand(bottom / top))
    return sp.powsimp(expand(ratio))


def _share(weights: Sequence[sp.Expr], k: int, heights: Sequence[sp.Expr]) -> sp.Expr:
    """Bayes' theorem. Dividing through by one term cancels what the densities share."""
    joints = [weight * height for weight, height in zip(weights, heights, strict=True)]
    plain = (j for j in (joints[k], *joints) if j != 0 and not expand(j).is_Add)
    unit = next(plain, sp.S.One)
    terms = [_quotient(joint, unit) for joint in joints]
    share = terms[k] / sp.Add(*terms)
    return lowest_terms(share) if share.is_rational_function() else share


def _case(own: Sequence[Law], low: sp.Expr, high: sp.Expr, heights: Sequence[sp.Expr]) -> sp.Basic:
    """The condition of a span. It holds an end only if the densities there are its own."""
    if own[0].is_discrete:
        low, high = low + sp.S.Half, high - sp.S.Half

    def bound(end: sp.Expr, relation: str) -> sp.Basic:
        if end.is_infinite:
            return sp.true
        pieces = [law.piece_at(end) for law in own]
        there = [
            0 if i is None else law.pieces[i].formula for law, i in zip(own, pieces, strict=True)
        ]
        return sp.Rel(x, end, f"{relation}=" if there == list(heights) else relation)

    return sp.And(bound(low, ">"), bound(high, "<"))


def _piece_by_piece(s: Sheet, formula: OfDensities) -> sp.Expr:
    """A function of the densities, wherever one of them is positive."""
    by_variable = list(zip(*[s[ref] for ref in s.refs(laws)], strict=True))
    charts = [side_by_side(own, smooth=False) for own in by_variable]
    if s.problem.dimension > 1:
        why = "the classes take different values, so no single formula gives it"
        require(all(all(h) or not any(h) for c in charts for h in c.values), why, "Add `points`.")
        return formula([s[ref] for ref in s.refs(density)])
    spans = [span for span in charts[0].spans() if any(span[2])]
    cases = [(formula(span[2]), _case(by_variable[0], *span)) for span in spans]
    return sp.Piecewise(*cases, evaluate=False) if cases[1:] else cases[0][0]


@called(" ".join(likelihood_ratio.names), words=", ".join(likelihood_ratio.words))
@stands_in(has_no_point)
@quantity(Name("Λ").of(X), answer="likelihood_ratio")
def ratio_function(s: Sheet) -> Form | sp.Expr:
    require_two_classes(s)
    if not s.problem.is_normal:
        return _piece_by_piece(s, lambda heights: _quotient(*heights))
    first, second = (spread_size(s, k) for k in s.classes)
    exponential = exp(-(HALF * distance_difference()))
    return exponential if s[first] == s[second] else sqrt(second / first) * exponential


@ratio_function.slip("ratio-with-priors")
def _(s: Sheet) -> Form:
    return prior(0) / prior(1) * lift(ratio_function.rule(s))


@quantity(likelihood_ratio.symbol, POINT, answer="likelihood_ratio")
def ratio_function_at(s: Sheet, i: int) -> Form | sp.Expr:
    require_two_classes(s)
    require_possible(s, i)
    return sp.oo if s[density_at(i, 1)] == 0 else likelihood_ratio(i)


ratio_function_at.slip("ratio-with-priors")(lambda s, i: prior(0) / prior(1) * likelihood_ratio(i))


def _bayes(s: Sheet, k: int) -> Form:
    return prior(k) * density(k) / add(prior(j) * density(j) for j in s.classes)


@called(" ".join(posterior.names), words=", ".join(posterior.words))
@stands_in(has_no_point)
@quantity(lambda s, k: probability(class_name(s, k), X), CLASS, answer="posteriors")
def posterior_function(s: Sheet, k: int) -> Form | sp.Expr:
    if is_log_odds(s):
        return 1 / (1 + exp(discriminant() if k else -discriminant()))
    if s.problem.is_normal:
        return 1 / add([1, *[exp(score(j) - score(k)) for j in s.classes if j != k]])
    return _piece_by_piece(s, partial(_share, [s[ref] for ref in s.refs(prior)], k))


@posterior_function.slip("posterior-not-normalised")
def _(s: Sheet, k: int) -> Form:
    return prior(k) * density(k)


@explains(ratio_function)
def ratio_of_densities(d: Derivation) -> None:
    s, ref = d.sheet, ratio_function()
    if s.problem.is_normal:
        d.need(difference, common_determinant)
    d.part("functions.ratio_title")
    key = "functions.ratio_normal" if s.problem.is_normal else "functions.ratio"
    d.step(key, d.result(ref, RATIO, *filter(None, [s.formula(ref)])), **sides(s))


@explains(ratio_function_at)
def ratio_at_points(d: Derivation) -> None:
    d.need(densities_at_points)
    work_at_points(d, "points.likelihood_ratio", ratio_function_at, d.chain)


@explains(posterior_function)
def posteriors_anywhere(d: Derivation) -> None:
    s, refs = d.sheet, d.sheet.refs(posterior_function)
    if s.problem.is_normal:
        d.need(*topics_for(s, discriminant) if is_log_odds(s) else [classification_functions])
    d.part("functions.posterior_title")
    if s.problem.is_normal:
        key = "points.posterior_logistic" if is_log_odds(s) else "points.posterior_scores"
        d.step(key, *[d.chain(ref, numbers=False) for ref in refs])
        return
    first = _bayes(s, 0)
    is_plain = is_worked(s) and not any(s[r].has(sp.Piecewise) for r in (*refs, *s.refs(density)))
    numbers = [d.substituted(first)] if is_plain else []
    lines = [
        d.result(refs[0], first, *numbers),
        *[d.result(r, _bayes(s, *r.index)) for r in refs[1:]],
    ]
    d.step("functions.posterior", *map(pruned, lines))
