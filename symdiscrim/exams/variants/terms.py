"""New priors, costs and limits: the terms on which a decision is made."""

from collections.abc import Callable
from dataclasses import replace

import sympy as sp

from symdiscrim.core.problem import Group, Problem
from symdiscrim.exams.settings import Entry
from symdiscrim.exams.variants.dice import Dice
from symdiscrim.exams.variants.integers import search


def with_new_terms(dice: Dice, problem: Problem) -> Problem:
    groups = zip(problem.groups, _priors(dice, problem), strict=True)
    return replace(
        problem,
        groups=tuple(_group(dice, group, prior) for group, prior in groups),
        reject_cost=dice.number(Entry("", "reject_cost"), problem.reject_cost, _alike(dice)),
        max_error=dice.number(Entry("", "max_error"), problem.max_error, _alike(dice)),
        separation=dice.number(
            Entry("", "separation"), problem.separation, lambda _: _square(dice)
        ),
    )


def _alike(dice: Dice) -> Callable[[sp.Expr], sp.Expr]:
    """A number between 0 and 1 stays there."""
    return lambda value: dice.probability(value) if 0 < value < 1 else dice.near(value)


def _square(dice: Dice) -> sp.Expr:
    """Δ² for a Δ from 1 to 4 whose half is in the tables."""
    per_unit = (5, 10, 50)[min(dice.reach, 2)]
    return sp.Rational(dice.randint(per_unit, 4 * per_unit), per_unit) ** 2


def _group(dice: Dice, group: Group, prior: sp.Expr | None) -> Group:
    costs = {
        label: dice.number(Entry(group.label, "costs"), cost, dice.near) if cost else cost
        for label, cost in group.costs.items()
    }
    likelihood = dice.number(Entry(group.label, "likelihood"), group.likelihood, _alike(dice))
    return replace(group, prior=prior, costs=costs, likelihood=likelihood)


def _priors(dice: Dice, problem: Problem) -> list[sp.Expr | None]:
    """Equal priors stay equal. Otherwise the free ones share what the others leave."""
    entries = {Entry(group.label, "prior"): group.prior for group in problem.groups}
    is_ranged = any(entry in dice.settings.ranges for entry in entries)
    if len(set(entries.values())) == 1 and not is_ranged:
        return list(entries.values())
    chosen = {entry: dice.number(entry, prior, lambda _: None) for entry, prior in entries.items()}
    free = sorted((e for e, prior in chosen.items() if prior is None), key=entries.__getitem__)
    if is_ranged and not free:
        free = [next(e for e in reversed(chosen) if e in dice.settings.ranges)]
    left = 1 - sum(prior for entry, prior in chosen.items() if entry not in free)

    def draw() -> list[sp.Expr]:
        shares = [dice.probability(entries[entry]) for entry in free[:-1]]
        return [*shares, left - sum(shares)]

    def keeps_order(shares: list[sp.Expr]) -> bool:
        return len(shares) == 1 or (shares == sorted(shares) and shares[0] < shares[-1])

    drawn = dict(zip(free, search(draw, keeps_order), strict=True)) if free else {}
    return list((chosen | drawn).values())
