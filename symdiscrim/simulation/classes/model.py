"""The classes as distributions, and how far floating point can be trusted on them."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import cached_property

import numpy as np

from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.outcomes import code_of
from symdiscrim.core.problem import Group, Piece
from symdiscrim.simulation.classes import laws
from symdiscrim.simulation.classes.moments import Moments, spread
from symdiscrim.simulation.numerics.floats import Array, Uncheckable
from symdiscrim.simulation.numerics.formulas import Coordinates, Formula

LEAST_TOLERANCE, MOST_TOLERANCE = 1e-9, 1e-3
LEAST_COMPLEMENT = 1e-7  # below this, 1 − p has too few correct digits
OF_TRIALS = ("Binomial", "Bernoulli", "Geometric")  # the last parameter is the chance of success
ROUNDING = 1e-14  # a double's relative error, with room for it to grow in a factorisation


class Model(Moments):
    @cached_property
    def gaussians(self) -> list[laws.Gaussian]:
        """The normal classes that the rule assumes. In a linear model they share a covariance."""
        if self.problem.model == "linear":
            return self.with_pooled
        return list(map(laws.Gaussian, self.means, self.covariances))

    @cached_property
    def with_pooled(self) -> list[laws.Gaussian]:
        return list(map(laws.Gaussian(self.means[0], self.pooled).moved, self.means))

    @cached_property
    def normals(self) -> list[laws.Gaussian]:
        """The true classes. A covariance stated as a parameter holds even if the rule pools it."""
        if self.has_own and not (self.problem.has_sizes or self.is_regularised):
            return list(map(laws.Gaussian, self.means, self.covariances))
        return self.gaussians

    @property
    def populations(self) -> list[laws.Law]:
        """The classes to draw from."""
        return list(self.normals) if self.problem.is_normal else self.densities

    @cached_property
    def densities(self) -> list[laws.Law]:
        """The classes as the rule takes them to be."""
        if self.problem.is_normal:
            return list(self.gaussians)
        if self.problem.outcomes:
            columns = map(self._column, range(self.problem.dimension))
            return [laws.Independent(own) for own in zip(*columns, strict=True)]
        return [self._population(group) for group in self.problem.groups]

    def codes(self, j: int) -> Array:
        """The numbers that stand for the outcomes of variable j."""
        own = self.problem.outcomes[j]
        return self._each(code_of(own, v) for v in range(len(own)))

    def counts(self, j: int) -> Array:
        """By class, how many rows have each outcome of variable j."""
        return np.array([[np.sum(rows[j] == code) for code in self.codes(j)] for rows in self.rows])

    def variances(self, j: int) -> Array:
        lost = int(self.problem.conventions.divisor == "n-1")
        return np.array(
            [np.var(r[j]) * len(r[j]) / np.float64(len(r[j]) - lost) for r in self.rows]
        )

    def _column(self, j: int) -> list[laws.Marginal]:
        """Variable j in each class: from its table, or as naive Bayes estimates it."""
        problem, codes = self.problem, self.codes(j)
        if not problem.is_naive:
            tables = (self._each(group.probabilities[j]) for group in problem.groups)
            return [laws.table(codes, chances, codes[:0]) for chances in tables]
        if len(codes):
            is_seen = (counts := self.counts(j)).any(axis=0)
            weights = counts[:, is_seen] + self.setting.number(problem.smoothing or 0)
            return [laws.table(codes[is_seen], w / w.sum(), codes[~is_seen]) for w in weights]
        moments = [(r[j].mean(), v) for r, v in zip(self.rows, self.variances(j), strict=True)]
        if not all(variance > (laws.SINGULAR * mean) ** 2 for mean, variance in moments):
            raise Uncheckable
        return [laws.FAMILIES["Normal"](*each) for each in moments]

    def _population(self, group: Group) -> laws.Law:
        if group.distributions:
            named = [(d.family, self._each(d.parameters)) for d in group.distributions]
            chances = [args[-1] for family, args in named if family in OF_TRIALS]
            if 1 - max(chances, default=0) < LEAST_COMPLEMENT:
                raise Uncheckable
            return laws.Independent([laws.FAMILIES[family](*args) for family, args in named])
        if not group.density:
            raise Uncheckable
        return laws.Typed(list(map(self._piece, group.density)))

    def _piece(self, piece: Piece) -> tuple[Formula, float, float]:
        """Factor a polynomial density, so that it keeps its digits where it falls to zero."""
        formula = self.setting.exact(piece.formula)
        formula = factored(formula) if formula.is_polynomial() else formula
        low, high = self._each([piece.low, piece.high])
        return self.coordinates.as_written(formula), low, high

    def without(self, k: int, i: int) -> Model:
        """Return the model refitted without row i of class k, with the same priors."""
        refit = Model(self.problem, self.setting)
        refit.priors, refit.costs = self.priors, self.costs
        if self.problem.is_naive:
            refit.rows = [np.delete(r, i, axis=1) if j == k else r for j, r in enumerate(self.rows)]
            return refit
        sizes, means, scatters = self.sizes.copy(), self.means.copy(), self.scatters.copy()
        away = self.rows[k][:, i] - means[k]
        sizes[k] -= 1
        means[k] -= away / sizes[k]
        scatters[k] -= np.outer(away, away) * self.sizes[k] / sizes[k]
        scatters[k][np.abs(scatters[k]) < 100 * ROUNDING * spread(self.scatters[k])] = 0
        refit.sizes, refit.means, refit.scatters = sizes, means, scatters
        return refit

    @cached_property
    def tolerance(self) -> float:
        """The relative error that rounding may cause."""
        try:
            own = self.problem.model == "quadratic"
            error = max(map(self._rounding, self.covariances if own else [self.pooled]))
        except Uncheckable:
            error = 0
        if not error < MOST_TOLERANCE:
            raise Uncheckable
        cancellation = self._cancellation if self._cancellation < MOST_TOLERANCE else 0
        return LEAST_TOLERANCE + error + cancellation

    def _rounding(self, covariance: Array) -> float:
        condition = _condition(covariance)
        with suppress(Uncheckable):
            return ROUNDING * (condition + _reach(self.means, covariance) * math.sqrt(condition))
        return ROUNDING * condition

    @cached_property
    def _cancellation(self) -> float:
        """The error of multiplying out the squares of a class that lies far from the origin."""
        if self.problem.is_naive or any(group.distributions for group in self.problem.groups):
            named = [law for law in self.densities if isinstance(law, laws.Independent)]
            return ROUNDING / 10 * max(m.reach for law in named for m in law.marginals) ** 2
        if self.problem.model != "quadratic" or not self.problem.is_normal:
            return 0
        pairs = zip(self.means, self.covariances, strict=True)
        growth = max(_condition(c) * float(np.square(_reach(mean, c))) for mean, c in pairs)
        return ROUNDING / 10 * growth

    @property
    def evaluator(self) -> Coordinates:
        """The evaluator of derived formulas. It is refused if rounding would swamp their values."""
        if not self._cancellation < MOST_TOLERANCE:
            raise Uncheckable
        return self.coordinates


def _condition(covariance: Array) -> float:
    return float(np.linalg.cond(np.nan_to_num(covariance / spread(covariance))))


def _reach(places: Array, covariance: Array) -> float:
    """The most deviations by which any of the places lies from the origin."""
    return float(np.max(np.abs(places) / np.sqrt(np.diag(covariance))))
