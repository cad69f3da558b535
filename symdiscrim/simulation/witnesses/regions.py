"""Thresholds and regions in one variable, against decisions all along the line."""

import numpy as np

from symdiscrim.simulation import printed
from symdiscrim.simulation.numerics.floats import Array, Uncheckable
from symdiscrim.simulation.numerics.quadrature import BOTH_WAYS
from symdiscrim.simulation.report import Check
from symdiscrim.simulation.trial import Trial, Witness, none_of

NUDGE = 1e-13  # relative: a threshold is only known as well as a double holds it


def _places(trial: Trial, cuts: Array) -> Array:
    """Return places across and far beyond the classes, and near each cut but never on one."""
    line = trial.line
    if line.is_discrete:
        return line.places
    around = np.add.outer(np.r_[0, cuts], np.std(trial.scattered) * BOTH_WAYS[::2])
    places = np.union1d(line.places, around)
    gaps = np.abs(np.subtract.outer(cuts, places))
    places = places[(gaps > NUDGE * np.abs(cuts)[:, None]).all(axis=0)]
    return np.asarray(trial.without_noise(places[None])[0])


def thresholds(trial: Trial) -> list[Check]:
    """One outcome must be best throughout each interval, and another one in the next."""
    cuts = printed.positions(trial.model, derived := trial.answers["thresholds"])
    is_ascending = (np.diff(cuts, prepend=-np.inf) >= 0).all() and len(set(derived)) == len(cuts)
    if not is_ascending:
        return [none_of("thresholds", True)]
    places = _places(trial, cuts)
    places = places[~np.isin(places, cuts)]
    best, interval = trial.contenders(places[None]), np.searchsorted(cuts, places)
    winners = np.array([best[:, interval == i].all(axis=1) for i in range(len(cuts) + 1)])
    is_sole = winners.sum(axis=1) == 1
    idle = is_sole[1:] & (winners[1:] == winners[:-1]).all(axis=1)
    return [none_of("thresholds", np.r_[~winners.any(axis=1), idle])]


def regions(trial: Trial) -> list[Check]:
    if trial.model.problem.is_categorical:
        raise Uncheckable
    derived = trial.answers["regions"]
    ends = [end for spans in derived.values() for span in spans for end in span]
    cuts = printed.positions(trial.model, ends)
    places = _places(trial, cuts[np.isfinite(cuts)])[None]
    dissent = printed.regions(trial.model, derived)
    return [none_of("regions", dissent(places, trial.merits(places)))]


WITNESSES: dict[str, Witness] = {"thresholds": thresholds, "regions": regions}
