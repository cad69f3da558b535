"""Each pair of classes: a function that is positive where the first is preferred, and its zeros."""

import sympy as sp

from symdiscrim.core.forms import HALF, Form, Name, Value, add, log, op
from symdiscrim.core.sheet import CLASS, PAIR, Sheet, quantity
from symdiscrim.methods.canonical.centroids import keeps_every_axis, kept_metric
from symdiscrim.methods.densities import density
from symdiscrim.methods.discriminant import discriminant
from symdiscrim.methods.distances import distance
from symdiscrim.methods.geometry.quadrics import plainest
from symdiscrim.methods.kinds import has_two_classes, is_bayes, require
from symdiscrim.methods.linear_forms import show_polynomial
from symdiscrim.methods.means import mean
from symdiscrim.methods.notation import X, indexed, observation
from symdiscrim.methods.options import savings
from symdiscrim.methods.pairwise import Pair, is_pairwise, pair_function, paired
from symdiscrim.methods.priors import cost
from symdiscrim.methods.scores import score


def has_even_costs(s: Sheet) -> bool:
    """Whether the cost of a mistake depends on the true class alone."""
    return all(len({s[cost(k, j)] for j in s.classes if j != k}) == 1 for k in s.classes)


def has_polynomial_leads(s: Sheet) -> bool:
    return s.problem.is_normal and (not is_bayes(s) or has_even_costs(s))


@quantity(lambda s, k: indexed(s, "c", k), CLASS)
def regret(s: Sheet, k: int) -> Form:
    """With even costs, what a mistake on a member of class k adds to the cost."""
    missed = cost(k, int(k == 0))
    return missed if s[cost(k, k)] == 0 else missed - cost(k, k)


def _risk_saved(s: Sheet, i: int, j: int) -> Form:
    """The risk of deciding for j less that of deciding for i."""
    saved = savings(s, (i, j))
    signs = {k: s.sign(saving) or 1 for k, saving in enumerate(saved) if saving != 0}
    terms = {k: Value(sign * saved[k]) * density(k) for k, sign in signs.items()}
    ordered = sorted(terms, key=lambda k: -signs[k])
    return add(terms[k] if signs[k] > 0 else -terms[k] for k in ordered)


def is_projected(s: Sheet) -> bool:
    """Whether Fisher's rule drops an axis. With all of them it decides as the distance rule."""
    return s.problem.rule == "fisher" and not keeps_every_axis(s)


def _lead_symbol(s: Sheet, pair: Pair) -> Form:
    return discriminant() if has_two_classes(s) else paired(s, "f", pair).of(X)


@quantity(_lead_symbol, PAIR, show=show_polynomial)
def lead(s: Sheet, pair: Pair) -> Form:
    i, j = pair
    if has_two_classes(s):
        return discriminant()
    if is_pairwise(s):
        return pair_function(pair)
    if is_projected(s):
        metric = op("shorthand", Name("G"), s[kept_metric()])
        return (mean(i) - mean(j)).T * metric * (observation(s) - (mean(i) + mean(j)) / 2)
    if s.problem.rule in ("distance", "fisher"):
        return HALF * (distance(j) - distance(i))
    require(is_bayes(s), f"the {s.problem.rule} rule is derived for two classes")
    require(not s.problem.has_likelihoods, "likelihoods at one item give no boundary")
    if not has_polynomial_leads(s):
        return _risk_saved(s, i, j)
    gap = score(i) - score(j)
    return gap if s[regret(i)] == s[regret(j)] else gap + log(regret(i) / regret(j))


def lead_over(s: Sheet, k: int, rival: int) -> sp.Expr:
    """Positive where class k is preferred to its rival."""
    return s[lead((k, rival))] if k < rival else -s[lead((rival, k))]


def rivals(s: Sheet, k: int) -> list[int]:
    return [j for j in s.classes if j != k]


@quantity(lambda s, pair: paired(s, "Z", pair), PAIR, kind="equation", answer="boundaries")
def pair_boundary(s: Sheet, pair: Pair) -> Form:
    return Value(plainest(s, s[lead(pair)])) if has_polynomial_leads(s) else lead(pair)
