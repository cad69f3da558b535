"""A statistic's errors, against whole samples decided by the product of their densities."""

from collections.abc import Iterator

import numpy as np

from symdiscrim.simulation import sampling
from symdiscrim.simulation.classes import rules
from symdiscrim.simulation.classes.model import Model
from symdiscrim.simulation.numerics.floats import Array, Uncheckable
from symdiscrim.simulation.numerics.intervals import rate_interval
from symdiscrim.simulation.report import Check
from symdiscrim.simulation.trial import Trial, Witness

MOST_DRAWS, SAMPLES, FEWEST_SAMPLES = 400_000, 10_000, 100
NEAR = 1e-7  # log ratios that are closer count as tied


def _log_ratios(model: Model, generator: np.random.Generator, k: int, n: int, count: int) -> Array:
    """Of each other class to class k, for samples of n from class k."""
    heights = rules.log_densities(model, model.populations[k].draw(generator, n * count))
    whole = heights.reshape(len(heights), count, n).sum(axis=2)
    return np.asarray(np.delete(whole, k, axis=0) - whole[k])


def _products(trial: Trial) -> Iterator[Check]:
    """Each class's share of a sample's likelihoods, from the densities of its observations."""
    single = trial.wider_model
    heights = rules.log_densities(single, single.local(trial.wider.points))
    whole = heights.reshape(len(heights), trial.model.problem.point_count, -1).sum(axis=2)
    derived = rules.log_densities(trial.model, whole)
    shares = (np.exp(logs - np.logaddexp.reduce(logs)) for logs in (derived, whole))
    for label, ours, own in zip(trial.labels, *shares, strict=True):
        for value, share in zip(ours.tolist(), own.tolist(), strict=True):
            interval = (share - NEAR, share + NEAR)
            yield Check("likelihoods", "recomputed", value, share, interval, label)


def sufficiency(trial: Trial) -> Iterator[Check]:
    """The log ratio of a whole sample must have the distribution of that of its statistic."""
    if trial.wider.sample_size in (None, 1):
        return
    if trial.model.problem.has_likelihoods:
        yield from _products(trial)
        return
    n = trial.model.setting.number(trial.wider.sample_size)
    if n != int(n) or (count := min(SAMPLES, MOST_DRAWS // int(n))) < FEWEST_SAMPLES:
        raise Uncheckable
    single, generator = trial.wider_model, sampling.generator_of(trial.seed)
    for k, label in enumerate(trial.labels):
        own = _log_ratios(single, generator, k, int(n), count).max(axis=0)
        reduced = _log_ratios(trial.model, generator, k, 1, SAMPLES).max(axis=0)
        level = np.quantile(own, 0.8, method="lower")
        share, other = (float(np.mean(r > level + NEAR * (1 + abs(level)))) for r in (own, reduced))
        low, high = rate_interval(share, count)
        slack = float(np.ptp(rate_interval(other, SAMPLES))) / 2
        yield Check("sample_size", "counted", other, share, (low - slack, high + slack), label)


def mean_thresholds(trial: Trial) -> list[Check]:
    """The thresholds on the sum have a witness of their own."""
    n = trial.model.setting.number(trial.wider.sample_size)
    return trial.compare("mean_thresholds", trial.numbers("thresholds") / n)


WITNESSES: dict[str, Witness] = {"rule": sufficiency, "mean_thresholds": mean_thresholds}
