"""For each pair of classes, a function that is positive where the first is preferred."""

from collections.abc import Callable
from functools import partial

import sympy as sp

from symdiscrim.core.forms import Form
from symdiscrim.core.sheet import PAIR, POINT, Ref, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.decisions.options import savings
from symdiscrim.methods.densities.points import at_each_point, at_point, point
from symdiscrim.methods.densities.polynomials import show_polynomial
from symdiscrim.methods.kinds import has_two_classes, is_bayes
from symdiscrim.methods.moments.priors import cost
from symdiscrim.methods.notation import Pair, X, coordinates, paired
from symdiscrim.methods.presenting import MOST_CLASSES_WORKED, definition, is_written_out


def extra_cost(s: Sheet, true: int, chosen: int, rival: int) -> Form:
    """What choosing the rival adds to the cost, for a member of the true class."""
    paid = cost(true, rival)
    return paid if s[cost(true, chosen)] == 0 else paid - cost(true, chosen)


def is_polynomial(s: Sheet, pair: Pair) -> bool:
    """Whether the pair is decided by two normal densities alone, so that logarithms serve."""
    if not (s.problem.is_normal and s.problem.has_costs and is_bayes(s)):
        return s.problem.is_normal
    signs = {k: s.sign(s.evaluate(extra_cost(s, k, *pair))) for k in s.classes}
    return signs == dict.fromkeys(s.classes, 0) | {pair[0]: 1, pair[1]: -1}


@quantity(kind="internal")
def all_polynomial(s: Sheet) -> bool:
    pairs = PAIR.indices(s) if s.problem.has_costs else [(0, 1)]
    return all(is_polynomial(s, pair) for pair in pairs)


def has_polynomial_leads(s: Sheet) -> bool:
    return bool(s[all_polynomial()])


def _lead_symbol(s: Sheet, pair: Pair) -> Form:
    return discriminant() if has_two_classes(s) else paired(s, "f", pair).of(X)


@called("f_@@ g_@@ W_@@ d_@@ D_@@ h_@@ δ_@@ Z_@@ z_@@ u_@@")
@quantity(_lead_symbol, PAIR, show=show_polynomial)
def lead(s: Sheet, pair: Pair) -> Form:
    return discriminant() if has_two_classes(s) else rule_of(s).lead(s, pair)


@quantity(lambda s, i, pair: paired(s, "f", pair).of(point(i)), POINT, PAIR)
def lead_at(s: Sheet, i: int, pair: Pair) -> Form:
    return at_point(s, lead(pair), i)


def has_boundary(s: Sheet, pair: Pair) -> bool:
    """False if the lead is constant, or if the costs favour one choice for every class."""
    if is_polynomial(s, pair):
        return bool(s[lead(pair)].has(*coordinates(s)))
    signs = {s.sign(saved) for saved in savings(s, pair)}
    return not is_bayes(s) or not (signs <= {0, 1} or signs <= {0, -1})


def lead_over(s: Sheet, k: int, rival: int) -> sp.Expr:
    """Positive where class k is preferred to its rival."""
    return s[lead((k, rival))] if k < rival else -s[lead((rival, k))]


def standings(s: Sheet) -> dict[int, sp.Expr]:
    """Each class's lead over the first. The polynomial leads of all pairs are their differences.

    That fails for the pairwise rule, whose pairs have covariances of their own.
    """
    return {k: lead_over(s, k, 0) if k else sp.S.Zero for k in s.classes}


def rivals(s: Sheet, k: int) -> list[int]:
    return [j for j in s.classes if j != k]


def leads(d: Derivation) -> None:
    rule_of(d.sheet).explain_leads(d)


def leads_at_points(d: Derivation) -> None:
    d.need(leads)
    at_each_point(d, "pairs.at_points", lead_at, lead)


def list_leads(
    d: Derivation, key: str, write: Callable[[Derivation, Ref], Form] | None = None
) -> None:
    """Write the function of each pair, or of the first where there are many."""
    s, pairs = d.sheet, list(PAIR.indices(d.sheet))
    d.part("boundaries.title")
    worked = pairs if len(s.classes) <= MOST_CLASSES_WORKED else pairs[:1]
    plain = [pair for pair in worked if not s.problem.is_normal or is_polynomial(s, pair)]
    if plain:
        write = write or partial(written_function, is_polynomial=s.problem.is_normal)
        d.step(key, *[write(d, lead(pair)) for pair in plain])
    if mixed := [written_function(d, lead(pair), False) for pair in worked if pair not in plain]:
        d.step("boundaries.by_mixed_costs", *mixed)
    if worked != pairs:
        d.step("boundaries.likewise")


def written_function(d: Derivation, ref: Ref, is_polynomial: bool = True) -> Form:
    """A function of x: multiplied out if that is short, and otherwise as its formula."""
    if is_polynomial and is_written_out(d):
        return d.chain(ref, numbers=False)
    d.finds(ref)
    return definition(d, ref)
