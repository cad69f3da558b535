"""One problem at one setting of its symbols: what the witnesses share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar, cast

import numpy as np
import sympy as sp

from symdiscrim.core.problem import Problem
from symdiscrim.simulation import printed, sampling
from symdiscrim.simulation.classes import imposed, rules
from symdiscrim.simulation.classes.laws import Gaussian
from symdiscrim.simulation.classes.model import Model
from symdiscrim.simulation.classes.moments import inverse
from symdiscrim.simulation.line import Line
from symdiscrim.simulation.numerics.floats import Array, Uncheckable, given
from symdiscrim.simulation.numerics.formulas import Formula
from symdiscrim.simulation.report import Check

T = TypeVar("T")
NOISE = 1e-10  # of a density, relative to the greatest
UNREACHED_LEVEL = 1e300


@dataclass
class Trial:
    model: Model
    answers: Mapping[str, Any]
    samples: int
    seed: tuple[int, ...]
    wider: Problem  # as it was before any variables were selected
    drawn: int = 0
    _kept: dict[object, Any] = field(default_factory=dict)

    def once(self, work: Callable[[Trial], T]) -> T:
        """Run slow work that several witnesses need only once, and keep its result."""
        if work not in self._kept:
            self._kept[work] = work(self)
        return cast(T, self._kept[work])

    @property
    def labels(self) -> tuple[str, ...]:
        return self.model.problem.labels

    @cached_property
    def wider_model(self) -> Model:
        return Model(self.wider, self.model.setting)

    def numbers(self, name: str) -> Array:
        return self.model.setting.array(self.answers[name])

    def formula(self, expression: sp.Expr) -> Formula:
        return self.model.evaluator.formula(self.model.setting.exact(expression))

    @cached_property
    def merits(self) -> rules.Merits:
        if self.model.problem.rule in rules.RULES:
            return rules.rule_of(self.model)
        return rules.likelihood_ratio(self.model, self._log_level())

    def contest(self, i: int, j: int) -> rules.Merits:
        """The merits of two classes alone."""
        if self.model.problem.rule == "pairwise":
            return rules.duel(self.model, [i, j])
        if len(self.labels) == 2 and self.model.problem.rule == "bayes":
            return rules.bayes(self.model, may_reject=False)
        return lambda points: self.merits(points)[[i, j]]

    def _log_level(self) -> float:
        """A minimax or Neyman–Pearson level is read off the answer, and tested by what it does."""
        if self.answers.get("discriminant") is None:
            return self._log_level_of_ratio()
        discriminant = self.formula(self.answers["discriminant"])
        heights = rules.log_densities(self.model, self.scattered)
        levels = heights[0] - heights[1] - discriminant(self.scattered)
        if not np.isfinite(levels).any():
            raise Uncheckable
        return float(levels[np.argmax(np.where(np.isfinite(levels), heights.min(axis=0), -np.inf))])

    def _log_level_of_ratio(self) -> float:
        """If no level is derived, the second class must have no errors, as at an infinite level."""
        if self.answers.get("ratio_threshold") is not None:
            return float(np.log(self.numbers("ratio_threshold")))
        is_normal, second = self.model.problem.is_normal, self.labels[1]
        if is_normal or given(self.answers.get("class_errors"))[second] != 0:
            raise Uncheckable
        return UNREACHED_LEVEL

    def contenders(self, points: Array) -> Array:
        best = rules.contenders(self.merits(points), self.model.tolerance)
        return self._tie_break(points, best) if self._tie_break else best

    @cached_property
    def _tie_break(self) -> sampling.TieBreak | None:
        """Where the ratio sits at a minimax or Neyman–Pearson level, the printed regions decide."""
        problem = self.model.problem
        if problem.rule == "given":
            return imposed.on_boundary(self.model)
        if problem.rule in rules.RULES or not printed.has_regions(problem):
            return None
        regions = self.answers.get("regions")
        return None if regions is None else printed.tie_break(self.model, regions)

    @property
    def _declared_ties(self) -> Callable[[Array], Array] | None:
        problem = self.model.problem
        if (
            not printed.has_regions(problem)
            or problem.reject_cost is not None
            or "tie" in self.labels
        ):
            return None
        regions = self.answers.get("regions") or {}
        return printed.declared_ties(self.model, regions) if regions.get("tie") else None

    @cached_property
    def points(self) -> Array:
        """The points to classify. Likelihoods belong to items, which have no variables."""
        problem = self.model.problem
        return (
            np.zeros((0, problem.point_count))
            if problem.has_likelihoods
            else self.model.local(problem.points)
        )

    @cached_property
    def scattered(self) -> Array:
        return sampling.scattered(self.model.populations, sampling.generator_of(self.seed))

    @cached_property
    def probes(self) -> Array:
        """Points far and wide, and close to either side of the boundary."""
        discrete, generator = self.model.populations[0].discrete, sampling.generator_of(self.seed)
        close = sampling.approaches(self.scattered, self.merits, discrete, generator)
        return self.without_noise(np.hstack([self.scattered, close]))

    def without_noise(self, points: Array) -> Array:
        """Where waves cancel in every density, as 1 + cos x does at π, only rounding is left."""
        pieces = (piece for group in self.model.problem.groups for piece in group.density)
        if not any(piece.formula.has(sp.sin, sp.cos) for piece in pieces):
            return points
        highest = np.max([law.log_density(points) for law in self.model.populations], axis=0)
        return points[:, highest >= highest.max() + np.log(NOISE)]

    @cached_property
    def printed_rule(self) -> tuple[str, sampling.Dissent] | None:
        return printed.rule(self.model, self.answers)

    @property
    def can_fit(self) -> bool:
        """Whether the draws estimate w: two classes that truly share their covariance."""
        model = self.model
        if not (is_linear_pair(model.problem) and model.problem.dimension):
            return False
        return all(np.array_equal(law.root, model.with_pooled[0].root) for law in model.normals)

    @property
    def can_weigh(self) -> bool:
        """Whether the rule has the least expected cost for the very classes that are drawn."""
        model, problem = self.model, self.model.problem
        is_pooled = problem.is_normal and problem.model == "linear" and model.has_own
        is_misspecified = is_pooled and not problem.has_sizes
        return problem.rule == "bayes" and problem.has_costs and not is_misspecified

    @cached_property
    def tallies(self) -> list[sampling.Tally]:
        model = self.model
        experiment = sampling.Experiment(
            model.populations,
            self.merits,
            model.tolerance,
            self.printed_rule[1] if self.printed_rule else None,
            model.means if self.can_fit else None,
            self._tie_break,
            self._declared_ties,
            partial(rules.least_risk, model) if self.can_weigh else None,
        )
        tallies = experiment.run(self.samples, self.seed)
        self.drawn = sum(tally.count for tally in tallies)
        return tallies

    @cached_property
    def line(self) -> Line:
        """The rule along its one variable, or along the score wᵀx if it is linear."""
        model = self.model
        if model.problem.dimension == 1:
            cuts = printed.positions(model, self.answers.get("thresholds") or [])
            return Line(model.populations, self.contenders, cuts[np.isfinite(cuts)])
        if not is_linear_pair(model.problem) or not (gap := np.subtract(*model.means)).any():
            raise Uncheckable
        weights = inverse(model.pooled) @ gap
        step = gap[:, None] / (weights @ gap)
        projected = [
            Gaussian(weights @ law.mean, np.array([[np.sum((weights @ law.root) ** 2)]]))
            for law in model.normals
        ]
        return Line(projected, lambda score: self.contenders(step * score), np.zeros(0))

    def compare(self, name: str, own: Any, scale: Any = 0, derived: Any = None) -> list[Check]:
        """Check the entry that differs most. It may differ by tolerance × (its size + `scale`)."""
        own = np.asarray(own, dtype=float)
        derived = np.ravel(self.numbers(name) if derived is None else derived)
        if derived.size != own.size or not own.size:
            return [exactly(name, derived.size, own.size, "count")]
        slack = np.ravel(self.model.tolerance * (np.abs(own) + scale)) + rules.TINY
        flat = own.ravel()
        worst = int(np.argmax(np.where(derived == flat, 0, np.abs(derived - flat) / slack)))
        entry = ",".join(str(i + 1) for i in np.unravel_index(worst, own.shape))
        value, margin = float(flat[worst]), float(np.nan_to_num(slack[worst], posinf=0))
        interval = (value - margin, value + margin)
        shown = entry if own.size > 1 else ""
        return [Check(name, "recomputed", float(derived[worst]), value, interval, shown)]


Witness = Callable[[Trial], Iterable[Check]]


def is_linear_pair(problem: Problem) -> bool:
    is_linear = problem.model == "linear" or problem.rule in ("fisher", "pairwise")
    is_derived = problem.rule not in ("given", "projection")
    return problem.is_normal and is_linear and is_derived and len(problem.groups) == 2


def exactly(name: str, derived: float, own: float, entry: str = "") -> Check:
    return Check(name, "recomputed", float(derived), float(own), (float(own), float(own)), entry)


def none_of(name: str, wrong: Any) -> Check:
    """Check that no point is assigned otherwise than the derivation says."""
    return Check(name, "recomputed", 0, int(np.count_nonzero(wrong)), (0, 0), "mismatches")
