"""How hard a problem is: its error rates, how near its points are to the boundary, its arithmetic.

The rates are counted on a fixed sample in floating point. They only steer the draws.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from math import inf, log10
from typing import Any

import numpy as np
import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.errors import InputError
from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import Quantity, Ref, Sheet
from symdiscrim.core.writing.derivation import MOST_TABLE_ROWS
from symdiscrim.marking.key.caching import cached_by_givens
from symdiscrim.simulation.classes import rules
from symdiscrim.simulation.classes.model import Model
from symdiscrim.simulation.classes.moments import Pencil
from symdiscrim.simulation.numerics.floats import Array, Setting, Uncheckable

RATES = ("class_errors", "error", "expected_cost", "reject_rate")
SAMPLE = 4000  # shared among the classes
MOST_CLASSIFIERS_KEPT = 400
NEGLIGIBLE_RATE, NEGLIGIBLE_LEAD, DECISIVE_LEAD = 0.01, 0.5, 20
# Two problems are equally hard if these measures of them differ by no more than these factors.
ODDS_FACTOR, LEAD_FACTOR, DIGITS_FACTOR, LONGEST_FACTOR = 1.5, 1.75, 1.3, 1.5


class Classifier:
    """A problem's own rule in floating point, with its symbols at values that they may take."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.model = problem, Model(problem, _setting(problem))

    def sample(self, count: int, seed: int = 0) -> list[Array]:
        return [law.draw(np.random.default_rng(seed), count) for law in self.model.populations]

    @cached_property
    def _sample(self) -> list[Array]:
        return self.sample(max(SAMPLE // len(self.problem.groups), 200))

    @cached_property
    def merits(self) -> rules.Merits:
        """The level of a minimax or Neyman–Pearson rule is read off the sample."""
        if self.problem.rule in rules.RULES:
            return rules.rule_of(self.model)
        ratios = (np.subtract(*rules.log_densities(self.model, x)) for x in self._sample)
        first, second = (np.sort(np.nan_to_num(each)) for each in ratios)
        missed = np.arange(len(first)) / len(first)
        if self.problem.max_error is None:
            passed = 1 - np.searchsorted(second, first) / len(second)
            excess = self.model.costs[0, 1] * missed - self.model.costs[1, 0] * passed
        else:
            excess = missed - self.model.setting.number(self.problem.max_error)
        return rules.likelihood_ratio(self.model, first[np.abs(excess).argmin()])

    def leads(self, points: Array) -> Array:
        """By how much the best decision beats the next, as log odds, on the scale of tolerance."""
        second, best = np.sort(self.merits(points), axis=0)[-2:]
        lead = np.minimum(np.nan_to_num(best - second), DECISIVE_LEAD)
        return np.asarray(np.log(NEGLIGIBLE_LEAD + lead) / np.log(LEAD_FACTOR))

    @cached_property
    def rates(self) -> Array:
        """Each class's chances of a wrong class and of rejection, on the scale of tolerance.

        Scatter matrices alone have no rule, so the unexplained share of the first axis stands in.
        """
        with np.errstate(all="ignore"):
            with suppress(Uncheckable):
                return _odds(np.ravel([self._failures(k, x) for k, x in enumerate(self._sample)]))
            with suppress(Uncheckable):
                return _odds(1 / (1 + Pencil(self.model.between, self.model.within).roots[:1]))
        return np.zeros(0)

    def _failures(self, k: int, points: Array) -> tuple[float, float]:
        weights = None
        if list(self.model.populations[k].discrete) == [True]:  # counts repeat
            values, weights = np.unique(points, return_counts=True)
            points = values[None]
        best = rules.contenders(self.merits(points), 1e-9)
        chances = np.average(best / np.maximum(best.sum(axis=0), 1), axis=1, weights=weights)
        rejected = chances[len(self.problem.groups) :].sum()
        return 1 - chances[k] - rejected, rejected


def _odds(rates: Array) -> Array:
    odds = (rates + NEGLIGIBLE_RATE) / (1 - rates + NEGLIGIBLE_RATE)
    return np.asarray(np.log(odds) / np.log(ODDS_FACTOR))


def _setting(problem: Problem) -> Setting:
    with suppress(InputError):
        for point in problem.assumptions.samples(problem.symbols, 1, 0) if problem.symbols else ():
            return Setting({symbol.name: value for symbol, value in point.items()})
    return Setting()


_kept_classifier = cached_by_givens(Classifier, MOST_CLASSIFIERS_KEPT)


@lru_cache(maxsize=16)
def classifier(s: Sheet) -> Classifier:
    """Small classes are often drawn again, with the same points or others."""
    is_large = s.problem.size > MOST_TABLE_ROWS
    return (Classifier if is_large else _kept_classifier)(replace(s.problem, points=None))


@lru_cache(maxsize=16)
def point_leads(s: Sheet) -> Array:
    with np.errstate(all="ignore"), suppress(Uncheckable):
        rule, is_item = classifier(s), s.problem.has_likelihoods
        return rule.leads(np.zeros((0, 1)) if is_item else rule.model.local(s.problem.points))
    return np.zeros(0)


def error_gap(s: Sheet, original: Sheet) -> float:
    """How far the error rates are from the original's. Like every gap, it is fair up to 1."""
    return _gap(classifier(s).rates, classifier(original).rates)


def point_gap(s: Sheet, original: Sheet) -> float:
    """How much nearer to the boundary, or farther from it, the points are than the original's."""
    return _gap(point_leads(s), point_leads(original))


def arithmetic_gap(s: Sheet, original: Sheet, asked: Sequence[Quantity]) -> float:
    """How much more or less there is to write in the answers and their main steps."""
    return _gap(_arithmetic(s, tuple(asked)), _arithmetic(original, tuple(asked)))


def _gap(own: Array, wanted: Array) -> float:
    if not len(wanted):
        return 0
    return float(np.abs(own - wanted).max()) if own.shape == wanted.shape else inf


@lru_cache(maxsize=16)
def _arithmetic(s: Sheet, asked: tuple[Quantity, ...]) -> Array:
    """The digits in all and in the longest number. Error rates are slow, so they count if alone."""
    answers = [
        ref for q in [q for q in asked if q.answer not in RATES] or asked for ref in s.refs(q)
    ]
    steps = [ref for ref in s.ancestors(*answers) if ref.quantity.answer and s.has(ref)]
    digits = [_digits(r) for x in scalars(s, steps) for r in x.atoms(sp.Rational)]
    sizes = [10 + sum(digits), 1 + max(digits, default=0)]
    return np.asarray(np.log(sizes) / np.log([DIGITS_FACTOR, LONGEST_FACTOR]))


def _digits(number: sp.Rational) -> float:
    """A zero costs nothing, and a fraction costs its denominator too."""
    parts = [abs(number.p)] if number.is_Integer else [abs(number.p), number.q]
    return sum(1 + log10(part) for part in parts if part)


def scalars(s: Sheet, refs: Sequence[Ref]) -> Iterator[sp.Basic]:
    return _leaves(tuple(s[ref] for ref in refs))


def _leaves(value: Any) -> Iterator[sp.Basic]:
    if isinstance(value, Matrix | tuple):
        for item in value.flat() if isinstance(value, Matrix) else value:
            yield from _leaves(item)
    elif isinstance(value, sp.Basic):
        yield value
