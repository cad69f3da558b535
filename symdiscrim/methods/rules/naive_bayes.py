"""Independent variables that are not all normal: the chance of each decision in each class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import prod
from operator import mul
from statistics import mode
from typing import TypeAlias

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.sheet import CLASS, Sheet, quantity
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.rules.densities import laws
from symdiscrim.methods.rules.options import Option, Winners, options, price
from symdiscrim.methods.univariate.charts import compare
from symdiscrim.methods.univariate.laws import Law, has_symbols, side_by_side
from symdiscrim.methods.univariate.solving import Span
from symdiscrim.methods.univariate.terms import x

MOST_OUTCOMES = 4096


Place: TypeAlias = sp.Expr | Span  # a count, or a span on which every density is constant
Weights = dict[Option, list[sp.Expr]]  # of the densities, in the risk of each option


@dataclass(frozen=True)
class Outcome:
    places: tuple[Place, ...]
    chances: tuple[sp.Expr, ...]  # by class
    best: Winners


@dataclass(frozen=True)
class Chances:
    """`accuracy` bounds the error of a value that is summed in floating point, or estimated."""

    by_option: Mapping[Option, sp.Expr]
    accuracy: sp.Expr | None = None
    is_summed: bool = False


@quantity(kind="internal")
def places(s: Sheet) -> tuple[Sequence[Place], ...] | None:
    """Those of each variable, if their combinations are few enough to list."""
    found: list[Sequence[Place]] = []
    for each in zip(*[s[laws(k)] for k in s.classes], strict=True):
        lasts = [law.pieces[0].high for law in each]
        if each[0].is_discrete and all(last.is_Integer for last in lasts):
            found.append(list(map(sp.Integer, range(max(lasts) + 1))))
        elif not any(law.pieces[0].formula.has(x) for law in each):
            found.append([(a, b) for a, b, heights in side_by_side(each).spans() if any(heights)])
        else:
            return None
    return tuple(found) if prod(map(len, found)) <= MOST_OUTCOMES else None


def is_enumerated(s: Sheet) -> bool:
    return s[places()] is not None


def is_numerical(s: Sheet) -> bool:
    """Whether the classes are independent variables whose chances are found in floating point."""
    return not s.problem.is_normal and s.problem.dimension > 1 and not is_enumerated(s)


def _weights(s: Sheet) -> Weights:
    return {o: [s.evaluate(prior(k) * price(s, k, o)) for k in s.classes] for o in options(s)}


def _chances(each: Sequence[Law], place: Place) -> list[sp.Expr]:
    return [law.mass(place) if isinstance(place, tuple) else law.height(place) for law in each]


@quantity(kind="internal")
def outcomes_listed(s: Sheet) -> tuple[Outcome, ...]:
    """Every possible observation, with its decision."""
    require(is_enumerated(s), "the possible observations are too many to list")
    partial: list[tuple[tuple[Place, ...], list[sp.Expr]]] = [((), [sp.S.One for _ in s.classes])]
    for j, possible in enumerate(s[places()]):
        factors = {p: _chances([s[laws(k)][j] for k in s.classes], p) for p in possible}
        partial = [
            ((*before, place), list(map(mul, so_far, factors[place])))
            for before, so_far in partial
            for place in possible
        ]
    weights = _sparse(_weights(s))

    def best(chances: list[sp.Expr]) -> Winners:
        return least(s, {o: sp.Add(*[w * chances[k] for k, w in ws]) for o, ws in weights.items()})

    return tuple(Outcome(where, tuple(p), best(p)) for where, p in partial if any(p))


def _sparse(weights: Weights) -> dict[Option, list[tuple[int, sp.Expr]]]:
    """Less each class's commonest weight, which lowers all risks alike and leaves most terms 0."""
    usual = [mode(column) for column in zip(*weights.values(), strict=True)]
    return {
        option: [(k, w - usual[k]) for k, w in enumerate(row) if w != usual[k]]
        for option, row in weights.items()
    }


def least(s: Sheet, risks: Mapping[Option, sp.Expr]) -> Winners:
    best: list[Option] = []
    for option, risk in risks.items():
        order = compare(s.problem.assumptions, risk, risks[best[0]]) if best else -1
        best = [option] if order < 0 else [*best, option] if order == 0 else best
    return tuple(best)


@quantity(None, CLASS, kind="internal")
def joint_chances(s: Sheet, true: int) -> Chances:
    if is_enumerated(s):
        listed = s[outcomes_listed()]
        shares = {
            o: [each.chances[true] / len(each.best) for each in listed if o in each.best]
            for o in options(s)
        }
        return Chances({o: tidy(sp.Add(*terms)) for o, terms in shares.items()})
    from symdiscrim.methods.rules import naive_bayes_numeric as numeric  # it loads NumPy

    weights, every = list(_weights(s).values()), [g.distributions for g in s.problem.groups]
    givens = chain(*weights, *[named.parameters for named in chain(*every)])
    require(not has_symbols(*givens), "the error has no closed form in symbols", "Give numbers.")
    summed = numeric.summed(every, weights, true)
    rates, accuracy = summed or numeric.estimated(every, weights, true)
    return Chances(dict(zip(options(s), rates, strict=True)), accuracy, bool(summed))
