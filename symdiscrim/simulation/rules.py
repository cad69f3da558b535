"""Decision rules, by direct comparison of densities or distances.

A rule gives each outcome (the classes, and last any rejection) a merit at each point.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

import numpy as np

from symdiscrim.simulation.laws import Gaussian
from symdiscrim.simulation.model import Model
from symdiscrim.simulation.numeric import Array, Uncheckable

Merits = Callable[[Array], Array]
TINY = 1e-300


def contenders(merits: Array, tolerance: float) -> Array:
    """Which outcomes are best at each point, to within rounding."""
    best = merits.max(axis=0)
    return np.asarray(merits >= best - tolerance * (1 + np.abs(best)))


def log_densities(model: Model, points: Array) -> Array:
    if model.problem.has_likelihoods:
        return np.log(model.setting.array([[group.likelihood] for group in model.problem.groups]))
    return np.array([law.log_density(points) for law in model.populations])


def log_joint(model: Model, points: Array) -> Array:
    return np.asarray(log_densities(model, points) + np.log(model.priors)[:, None])


def bayes(model: Model) -> Merits:
    regrets = model.costs - model.costs.min(axis=1, keepdims=True)
    stakes = regrets.max(axis=1, keepdims=True)
    count = len(regrets)
    if np.array_equal(regrets, stakes * (1 - np.eye(count, regrets.shape[1]))) and (
        model.problem.reject_cost is None
    ):
        weights = np.log(model.priors[:, None] * stakes)
        return lambda points: log_densities(model, points) + weights

    def merits(points: Array) -> Array:
        joint = log_joint(model, points)
        level = joint.max(axis=0)
        risks = regrets.T @ np.exp(np.nan_to_num(joint - level, neginf=-np.inf))
        return np.asarray(level - np.log(risks + TINY))

    return merits


def _nearest(gaussians: list[Gaussian], points: Array) -> Array:
    return np.array([gaussian.distance(points) / -2 for gaussian in gaussians])


def distance(model: Model) -> Merits:
    return lambda points: _nearest(model.gaussians, points)


def fisher(model: Model) -> Merits:
    """The nearest mean, with two classes moved to meet at the cut."""
    gaussians = model.with_pooled
    handicaps = np.zeros((len(gaussians), 1))
    if len(gaussians) == 2 and model.problem.conventions.cutoff == "weighted":
        handicaps = _nearest(gaussians, model.grand_mean[:, None])
    return lambda points: _nearest(gaussians, points) - handicaps


def duels(model: Model) -> dict[tuple[int, int], Merits]:
    """For each pair, the first one's lead under the covariance pooled from those two alone."""
    shares = model.divisors if model.problem.has_sizes else model.priors

    def lead(pair: list[int]) -> Merits:
        scatters = model.scatters if model.problem.has_rows else None
        if scatters is None:
            scatters = model.covariances * shares[:, None, None]
        pooled = scatters[pair].sum(axis=0) / shares[pair].sum()
        gaussians = [Gaussian(mean, pooled) for mean in model.means[pair]]
        return lambda points: np.subtract(*_nearest(gaussians, points))

    return {(i, j): lead([i, j]) for i, j in combinations(range(len(shares)), 2)}


def pairwise(model: Model) -> Merits:
    """A class's merit is its narrowest lead, and rejection's is 0."""
    leads = duels(model)

    def merits(points: Array) -> Array:
        narrowest = np.full((len(model.priors) + 1, points.shape[1]), np.inf)
        narrowest[-1] = 0
        for (i, j), lead in leads.items():
            margin = lead(points)
            narrowest[[i, j]] = np.minimum(narrowest[[i, j]], [margin, -margin])
        return narrowest

    return merits


def rule_of(model: Model) -> Merits:
    rules = {"bayes": bayes, "distance": distance, "fisher": fisher, "pairwise": pairwise}
    if model.problem.rule not in rules:
        raise Uncheckable
    return rules[model.problem.rule](model)
