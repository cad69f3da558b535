"""The Bayes rule, which chooses the option of least expected cost."""

from collections.abc import Iterator

import sympy as sp

from symdiscrim.core.forms import Form, Value, add, exp, log
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.display import combination
from symdiscrim.core.writing.numerals import is_readable
from symdiscrim.core.writing.steps import Say, say
from symdiscrim.methods.decision_rule import DecisionRule
from symdiscrim.methods.decisions.leads import extra_cost, is_polynomial, list_leads
from symdiscrim.methods.decisions.options import option_label, options, savings
from symdiscrim.methods.decisions.posteriors import (
    conditional_risk,
    conditional_risks,
    joint,
    joints,
    posteriors,
    risk,
    risks,
)
from symdiscrim.methods.decisions.shift import log_stakes
from symdiscrim.methods.densities.densities import density, laws
from symdiscrim.methods.densities.distances import distances_at_points, is_decided_by_distances
from symdiscrim.methods.densities.scores import (
    classification_functions,
    score,
    score_at,
    scores_at_points,
)
from symdiscrim.methods.kinds import has_quadratic_scores, require
from symdiscrim.methods.moments.priors import has_equal_priors
from symdiscrim.methods.notation import Pair


def _share_support(s: Sheet) -> bool:
    supports = [[[(p.low, p.high) for p in law.pieces] for law in s[ref]] for ref in s.refs(laws)]
    return all(support == supports[0] for support in supports)


def _risk_saved(s: Sheet, pair: Pair) -> Form:
    """The risk of choosing the second less that of the first, up to a positive factor."""
    if s.problem.is_normal:
        terms = [(s.evaluate(extra_cost(s, k, *pair)), exp(score(k))) for k in s.classes]
    else:
        why = "the classes take different values, so no single equation parts them"
        require(_share_support(s), why, 'Ask for "regions" or "decisions".')
        terms = list(zip(savings(s, pair), s.refs(density), strict=True))
    terms.sort(key=lambda term: s.sign(term[0]) == -1)
    if all(weight.is_Rational and is_readable(weight, s.style) for weight, _ in terms):
        return combination(terms, s.style)
    # Written out, these weights would be names or rounded, and could not be evaluated again.
    return add(Value(weight) * term for weight, term in terms if weight != 0)


class Bayes(DecisionRule):
    name = "bayes"
    keys = ("reject_cost",)
    compares_densities = weighs_costs = is_bayes = True

    def shift(self, s: Sheet) -> Form:
        return log_stakes(s)

    def losses(self, s: Sheet, i: int) -> dict[str, sp.Expr]:
        problem = s.problem
        if problem.reject_cost is not None:
            found = [*[s[conditional_risk(i, k)] for k in s.classes], problem.reject_cost]
        elif problem.has_costs:
            found = [s[risk(i, k)] for k in s.classes]
        else:
            found = [-s[(score_at if problem.is_normal else joint)(i, k)] for k in s.classes]
        return {option_label(s, o): loss for o, loss in zip(options(s), found, strict=True)}

    def lead(self, s: Sheet, pair: Pair) -> Form:
        require(not s.problem.has_likelihoods, "likelihoods at one item give no boundary")
        if not is_polynomial(s, pair):
            return _risk_saved(s, pair)
        i, j = pair
        odds = extra_cost(s, i, i, j) / extra_cost(s, j, j, i)
        return score(i) - score(j) if s.evaluate(odds) == 1 else score(i) - score(j) + log(odds)

    def statement(self, s: Sheet) -> Iterator[Say]:
        yield say("statement.rule_bayes_costs" if s.problem.has_costs else "statement.rule_bayes")

    def explain_functions(self, d: Derivation) -> None:
        d.need(classification_functions)

    def explain_leads(self, d: Derivation) -> None:
        has_costs = d.sheet.problem.has_costs
        if d.sheet.problem.is_normal:
            d.need(classification_functions)
            list_leads(d, "boundaries.by_costs" if has_costs else "boundaries.by_scores")
        else:
            list_leads(d, "boundaries.by_risks" if has_costs else "boundaries.by_densities")

    def explain_losses(self, d: Derivation) -> str:
        s, problem = d.sheet, d.sheet.problem
        if problem.reject_cost is not None:
            d.need(conditional_risks)
            return "points.decide_by_reject"
        if problem.has_costs:
            d.need(conditional_risks if problem.route == "weights" else risks)
            return "points.decide_by_risk"
        if not problem.is_normal:
            d.need(joints)
            return "points.decide_by_joint"
        if has_quadratic_scores(s) or not is_decided_by_distances(d):
            d.need(scores_at_points)
            return "points.decide_by_score"
        d.need(distances_at_points if has_equal_priors(s) else posteriors)
        return "points.decide_by_nearest" if has_equal_priors(s) else "points.decide_by_posterior"
