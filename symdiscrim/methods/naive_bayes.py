"""Independent variables that are not all normal: the chance of each decision in each class."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import prod

import sympy as sp

from symdiscrim.core.exact import tidy
from symdiscrim.core.sheet import CLASS, Sheet, quantity
from symdiscrim.methods.densities import laws
from symdiscrim.methods.kinds import require
from symdiscrim.methods.options import Option, Winners, options, price
from symdiscrim.methods.priors import prior
from symdiscrim.methods.univariate.charts import compare
from symdiscrim.methods.univariate.laws import has_symbols

MOST_OUTCOMES = 4096


@dataclass(frozen=True)
class Outcome:
    values: tuple[int, ...]
    likelihoods: tuple[sp.Expr, ...]
    best: Winners


@dataclass(frozen=True)
class Chances:
    by_option: Mapping[Option, sp.Expr]
    accuracy: sp.Expr | None = None  # of an estimate


def _lasts(s: Sheet) -> list[sp.Expr]:
    """The greatest value of each variable; infinite if it is not a bounded count."""
    by_variable = zip(*[s[laws(k)] for k in s.classes], strict=True)
    return [
        sp.Max(*[law.pieces[0].high if law.is_discrete else sp.oo for law in each])
        for each in by_variable
    ]


def is_enumerated(s: Sheet) -> bool:
    count = prod(last + 1 for last in _lasts(s))
    return bool(sp.S(count).is_Integer and count <= MOST_OUTCOMES)


@quantity(kind="internal")
def outcomes_listed(s: Sheet) -> tuple[Outcome, ...]:
    """Every possible observation, with its decision."""
    require(is_enumerated(s), "the possible observations are too many to list")
    ranges = [range(last + 1) for last in _lasts(s)]
    tables = [
        [[law.height(sp.Integer(n)) for n in values] for law, values in zip(s[laws(k)], ranges)]  # noqa: B905
        for k in s.classes
    ]
    stakes = {o: [s.evaluate(prior(k) * price(s, k, o)) for k in s.classes] for o in options(s)}
    found = []
    for values in product(*ranges):
        likelihoods = tuple(prod(map(list.__getitem__, table, values)) for table in tables)
        risks = {o: sum(map(sp.Mul, each, likelihoods)) for o, each in stakes.items()}
        if any(likelihoods):
            found.append(Outcome(values, likelihoods, least(s, risks)))
    return tuple(found)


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
            o: [each.likelihoods[true] / len(each.best) for each in listed if o in each.best]
            for o in options(s)
        }
        return Chances({o: tidy(sp.Add(*terms)) for o, terms in shares.items()})
    from symdiscrim.methods.naive_bayes_estimate import estimated  # it loads NumPy

    weights = [[s.evaluate(prior(k) * price(s, k, o)) for k in s.classes] for o in options(s)]
    every = [group.distributions for group in s.problem.groups]
    givens = [*sum(weights, []), *[p for each in every for named in each for p in named.parameters]]
    require(not has_symbols(*givens), "the error has no closed form in symbols", "Give numbers.")
    rates, accuracy = estimated(every, weights, true)
    return Chances(dict(zip(options(s), rates, strict=True)), accuracy)
