"""New priors, costs and limits: the terms on which a decision is made."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import sympy as sp

from symdiscrim.core.problem import Group, Problem
from symdiscrim.exams.settings import Entry
from symdiscrim.exams.variants.dice import Dice
from symdiscrim.exams.variants.integers import search

ROUND_TOTALS = (3, 4, 5, 10, 20, 50)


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
    entries: dict[Entry, Any] = {
        Entry(group.label, "prior"): group.prior for group in problem.groups
    }
    is_ranged = any(entry in dice.settings.ranges for entry in entries)
    if len(set(entries.values())) == 1 and not is_ranged:
        return list(entries.values())
    chosen = {entry: dice.number(entry, prior, lambda _: None) for entry, prior in entries.items()}
    free = sorted((e for e, prior in chosen.items() if prior is None), key=entries.__getitem__)
    if is_ranged and not free:
        free = [next(e for e in reversed(chosen) if e in dice.settings.ranges)]
    left = 1 - sum(prior for entry, prior in chosen.items() if entry not in free)
    shares = _shares(dice, [entries[entry] for entry in free]) if free else []
    return list(
        (chosen | {e: left * share for e, share in zip(free, shares, strict=True)}).values()
    )


def _shares(dice: Dice, old: list[sp.Expr]) -> list[sp.Expr]:
    """Round shares of 1, in the order of the ascending `old` ones and with the same ties."""
    levels = sorted(set(old))
    if len(levels) == 1:
        return [sp.Rational(1, len(old))] * len(old)
    if len(old) == 2 and old[0] < sp.Rational(1, 10):
        return [rare := dice.probability(old[0]), 1 - rare]
    largest = len(levels) + 5 + 5 * dice.reach

    def draw() -> list[int]:
        drawn = sorted(dice.sample(range(1, largest + 1), len(levels)))
        return [drawn[levels.index(prior)] for prior in old]

    weights = search(draw, lambda found: sum(found) in ROUND_TOTALS)
    return [sp.Rational(weight, sum(weights)) for weight in weights]
