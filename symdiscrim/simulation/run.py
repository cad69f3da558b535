"""Checking the answers at chosen values of the symbols, and simulating error rates for figures."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from symdiscrim.core.algebra.sampling import Point
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.forms import Chain
from symdiscrim.core.problem import Problem
from symdiscrim.core.progress import tracked
from symdiscrim.simulation.classes import rules
from symdiscrim.simulation.classes.model import Model
from symdiscrim.simulation.general import SIZES, Instance
from symdiscrim.simulation.numerics.floats import Setting, Uncheckable
from symdiscrim.simulation.report import Check, Report
from symdiscrim.simulation.sampling import generator_of, shared
from symdiscrim.simulation.trial import Trial, is_linear_pair
from symdiscrim.simulation.witnesses import WITNESSES

USUAL_SAMPLES, FEWEST_USUAL_SAMPLES, MOST_SAMPLES = 100_000, 15_000, 10**10
USUAL_ENTRIES = 300_000
SETTINGS, CANDIDATES = 3, 10
MOST_SYMBOLS_BY_CHANCE = 3
NUDGE = sp.Rational(1, 10007)
FIGURE_DRAWS = 20_000


def check(
    problem: Problem,
    answers: Mapping[str, Any],
    samples: int | None = None,
    seed: int = 0,
    *,
    wider: Problem | None = None,
    only_asked: bool = False,
    steps: Sequence[Chain] = (),
) -> Report:
    """Test the printed rule, and the answers that `answers.asked` names (or else all of them).

    The samples are shared equally among the classes, and among the values given to symbols.
    Unless `only_asked`, error rates are tested too, if they are cheap or `samples` is given.
    After stepwise selection, `problem` holds the variables kept and `wider` holds them all.
    In any number of variables, the `steps` of the working are tested too.
    """
    unasked = () if only_asked else _unasked(problem, in_full=samples is not None)
    samples = _usual_samples(problem) if samples is None else samples
    if not 1 <= samples <= MOST_SAMPLES:
        raise InputError(
            "samples",
            words("{samples} is out of range", samples=samples),
            "Write a number from 1 to 10^10.",
        )
    if seed < 0:
        raise InputError(
            "seed", words("{seed} is negative", seed=seed), "Write a whole number from 0 up."
        )
    if problem.space:
        return _in_general(problem, answers, samples, seed, steps)
    asked = tuple(getattr(answers, "asked", answers))
    names = dict.fromkeys(["rule", *unasked, *asked])
    with np.errstate(all="ignore"):
        models = _models(problem, seed)
        shares = shared(samples, len(models))
        trials = [
            Trial(model, answers, shares[i], (seed, i), wider or problem)
            for i, model in enumerate(models)
        ]
        each = tracked(list(product(trials, names)), "Checking in NumPy")
        checks = [found for trial, name in each for found in _checks(trial, name)]
    witnessed = {found.name for found in checks}
    unchecked = tuple(name for name in asked if name not in witnessed)
    return Report(sum(trial.drawn for trial in trials), seed, tuple(checks), unchecked)


def _in_general(
    problem: Problem,
    answers: Mapping[str, Any],
    samples: int,
    seed: int,
    steps: Sequence[Chain],
) -> Report:
    share = -(-samples // len(SIZES))
    checks, reports = [], []
    for each in (Instance(problem, answers, size, seed) for size in SIZES):
        reports.append(check(each.problem, each, share, seed, only_asked=True))
        checks += [replace(c, at=each.setting) for c in (*reports[-1].checks, *each.steps(steps))]
    return Report(sum(r.samples for r in reports), seed, tuple(checks), reports[0].unchecked)


def _usual_samples(problem: Problem) -> int:
    """Return the number of draws, which is smaller where each takes longer."""
    affordable = USUAL_ENTRIES * 3 // (max(problem.dimension, 1) * (len(problem.groups) + 1))
    return max(min(USUAL_SAMPLES, round(affordable, -4)), FEWEST_USUAL_SAMPLES)


def _unasked(problem: Problem, in_full: bool) -> tuple[str, ...]:
    """Name further answers that test the rule. Only with two linear classes are they cheap."""
    if is_linear_pair(problem):
        return "class_errors", "error", "weights", "cutoff"
    return ("class_errors", "error") if in_full else ()


def _models(problem: Problem, seed: int) -> list[Model]:
    """Return a model for each setting of the symbols, preferring those with errors to count."""
    if not problem.symbols:
        return [Model(problem, Setting())]
    points = [_adjusted(problem, point) for point in _points(problem, seed)]
    settings = ({symbol.name: value for symbol, value in point.items()} for point in points)
    models = [Model(problem, Setting(values)) for values in settings]
    return sorted(models, key=_degenerate_classes)[:SETTINGS]


def _points(problem: Problem, seed: int) -> list[Point]:
    facts, bounds = problem.assumptions, tuple(_dominant_diagonals(problem))
    narrowed = [replace(facts, positive=facts.positive + bounds)] if bounds else []
    for assumptions in (*narrowed, facts):
        with suppress(InputError):
            return assumptions.samples(problem.symbols, CANDIDATES, seed)
    return []


def _dominant_diagonals(problem: Problem) -> Iterator[sp.Expr]:
    """Yield bounds that make a matrix of many symbols positive definite; few random ones are."""
    common = problem.covariance, problem.precision, problem.within, problem.total
    for matrix in (*common, *[group.covariance for group in problem.groups]):
        if matrix is None or len(matrix.free_symbols) <= MOST_SYMBOLS_BY_CHANCE:
            continue
        variances, reach = set(matrix.diagonal()), sp.Rational(1, matrix.rows)
        for entry in sorted(filter(lambda e: e.is_Symbol, set(matrix)), key=str):
            yield from [entry - 1] if entry in variances else [reach - entry, reach + entry]


def _adjusted(problem: Problem, point: Point) -> Point:
    """Avoid coincidences such as a = 2b, and make a Binomial's n whole, if assumptions allow."""
    binomials = [d for g in problem.groups for d in g.distributions if d.family == "Binomial"]
    trials = {n for law in binomials for n in law.parameters[0].free_symbols}
    moved = {
        symbol: sp.ceiling(value) if symbol in trials else value * (1 + NUDGE * i**2)
        for i, (symbol, value) in enumerate(point.items(), start=1)
    }
    return moved if problem.assumptions.hold_at(moved) else point


def _degenerate_classes(model: Model) -> float:
    """Count the classes that are hardly ever, or else mostly, taken for another."""
    generator = generator_of([0])
    try:
        joints = [rules.log_joint(model, law.draw(generator, 100)) for law in model.populations]
    except Uncheckable:
        return len(model.problem.groups)
    return sum(not 0.02 <= np.mean(j.argmax(axis=0) != k) <= 0.7 for k, j in enumerate(joints))


def _checks(trial: Trial, name: str) -> Iterator[Check]:
    if name not in WITNESSES or (name != "rule" and trial.answers.get(name) is None):
        return
    for witness in WITNESSES[name]:
        with suppress(Uncheckable):
            yield from [replace(found, at=trial.model.setting.values) for found in witness(trial)]


def errors_by_cut(
    problem: Problem, weights: Sequence[float], cuts: Sequence[float], seed: int = 0
) -> list[tuple[float, float]]:
    """For each cut, the share of the first class with wᵀx at or below it, and of the second above.

    The two classes are normal, with no symbols.
    """
    model, generator = Model(problem, Setting()), generator_of([seed])
    try:
        with np.errstate(all="raise", under="ignore"):
            draws = [law.draw(generator, FIGURE_DRAWS) for law in model.normals]
            first, second = (np.dot(weights, points) for points in draws)
            local = np.subtract(cuts, np.dot(weights, model.origin))
    except Uncheckable:
        raise FloatingPointError("doubles cannot hold these classes") from None
    return [(float(np.mean(first <= cut)), float(np.mean(second > cut))) for cut in local]
