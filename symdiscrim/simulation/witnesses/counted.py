"""The printed rule against the densities, and derived rates against counted ones."""

from collections.abc import Iterator

import numpy as np

from symdiscrim.simulation import rules, sampling
from symdiscrim.simulation.intervals import rate_interval
from symdiscrim.simulation.model import given
from symdiscrim.simulation.numeric import Array, Uncheckable
from symdiscrim.simulation.report import Check
from symdiscrim.simulation.trial import Trial, Witness


def printed_rule(trial: Trial) -> Iterator[Check]:
    name, dissent = given(trial.printed_rule)
    close = np.count_nonzero(dissent(trial.probes, trial.merits(trial.probes)))
    count = int(close) + sum(tally.dissents for tally in trial.tallies)
    yield Check(name, "compared", 0, count, (0, 0))


def _mean_losses(trial: Trial, losses: Array) -> Array:
    """For each class, the mean loss of its draws and the ends of its interval.

    A draw that ties may have had any outcome.
    """
    found = []
    for tally, loss in zip(trial.tallies, losses, strict=True):
        least, span = loss.min(), np.ptp(loss) or 1
        share = float(tally.outcomes @ (loss - least) / span / tally.count)
        tied = tally.ties / tally.count
        low = rate_interval(share, tally.count)[0]
        high = rate_interval(min(share + tied, 1), tally.count)[1]
        found.append(least + span * np.array([share + tied / 2, low, high]))
    return np.array(found)


def mistakes(count: int, outcomes: int) -> Array:
    """1 for each wrong assignment. A rejection is none."""
    return np.pad(1 - np.eye(count), [(0, 0), (0, outcomes - count)])


def _errors(trial: Trial) -> Array:
    return _mean_losses(trial, mistakes(len(trial.labels), len(trial.tallies[0].outcomes)))


def _counted(name: str, derived: float, found: Array, entry: str = "") -> Check:
    rate, low, high = map(float, found)
    rounding = 1e-12 * (high - low)
    low, high = (low and low - rounding), high + rounding
    return Check(name, "counted", float(derived), rate, (low, high), entry)


def class_errors(trial: Trial) -> Iterator[Check]:
    derived = trial.answers["class_errors"]
    for label, found in zip(trial.labels, _errors(trial), strict=True):
        yield _counted("class_errors", trial.model.setting.number(derived[label]), found, label)


def error(trial: Trial) -> Iterator[Check]:
    yield _counted("error", float(trial.numbers("error")), trial.model.priors @ _errors(trial))


def expected_cost(trial: Trial) -> Iterator[Check]:
    model = trial.model
    unpriced = len(trial.tallies[0].outcomes) - model.costs.shape[1]
    found = model.priors @ _mean_losses(trial, np.pad(model.costs, [(0, 0), (0, unpriced)]))
    yield _counted("expected_cost", float(trial.numbers("expected_cost")), found)


def posteriors(trial: Trial) -> Iterator[Check]:
    """From likelihoods: draw classes by the priors, and keep those that produce the item."""
    if not trial.model.problem.has_likelihoods:
        raise Uncheckable
    generator = sampling.generator_of(trial.seed)
    chances = np.exp(rules.log_densities(trial.model, trial.points)[:, 0])
    members = generator.multinomial(trial.samples, trial.model.priors)
    kept = generator.binomial(members, chances / chances.max())
    if not (count := int(kept.sum())):
        raise Uncheckable
    trial.drawn = trial.samples
    for label, derived, k in zip(trial.labels, trial.numbers("posteriors")[0], kept, strict=True):
        found = np.array([k / count, *rate_interval(k / count, count)])
        yield _counted("posteriors", derived, found, label)


WITNESSES: dict[str, Witness] = {
    "rule": printed_rule,
    "class_errors": class_errors,
    "error": error,
    "expected_cost": expected_cost,
    "posteriors": posteriors,
}
