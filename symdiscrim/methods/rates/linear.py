"""Chances under linear functions: Φ along each independent direction, and otherwise Owen's T."""

from collections.abc import Callable

import sympy as sp

from symdiscrim.core.algebra import matrices
from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.forms import Form, Value, sqrt
from symdiscrim.core.sheet import CLASS, PAIR, Sheet, quantity
from symdiscrim.methods.decisions.leads import lead
from symdiscrim.methods.densities.quadrics import Quadric
from symdiscrim.methods.kinds import has_two_classes, require
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import true_covariance
from symdiscrim.methods.notation import Pair, class_name, indexed, ordered, paired


@quantity(None, PAIR, kind="internal")
def linear_lead(s: Sheet, pair: Pair) -> Quadric:
    q = Quadric.of(s, s[lead(pair)])
    require(q.is_linear, "the function is not linear")
    return q


def _moment_symbol(name: str) -> Callable[..., Form]:
    def symbol(s: Sheet, k: int, pair: Pair) -> Form:
        if has_two_classes(s):
            return indexed(s, name, k)
        return paired(s, name, pair).of(class_name(s, k))

    return symbol


@quantity(_moment_symbol("m"), CLASS, PAIR)
def lead_mean(s: Sheet, k: int, pair: Pair) -> sp.Expr:
    return s[linear_lead(pair)].at(s.matrix(mean(k)))


def lead_covariance(s: Sheet, k: int, first: Pair, second: Pair) -> sp.Expr:
    spread = s.matrix(true_covariance(s, k))
    left, right = (s[linear_lead(pair)].slope for pair in (first, second))
    return tidy(matrices.dot(matrices.product(spread, left), right))


@quantity(_moment_symbol("v"), CLASS, PAIR)
def lead_variance(s: Sheet, k: int, pair: Pair) -> sp.Expr:
    return lead_covariance(s, k, pair, pair)


def margin(s: Sheet, true: int, k: int, rival: int, side: int = 1) -> Form:
    """By how many standard deviations class k leads its rival at the mean of the true class."""
    pair = ordered(k, rival)
    centre = s[lead_mean(true, pair)] * side * (1 if k < rival else -1)
    return Value(centre) / sqrt(Value(s[lead_variance(true, pair)]))
