"""Test statistics, from determinants of the sums of squares and products."""

from collections.abc import Callable, Sequence

import numpy as np

from symdiscrim.simulation.model import Model, inverse
from symdiscrim.simulation.numeric import Array
from symdiscrim.simulation.report import Check
from symdiscrim.simulation.trial import Trial, Witness
from symdiscrim.simulation.witnesses.axes import Pencil


def _shape(model: Model) -> tuple[float, int, int]:
    """The numbers of rows, classes and variables."""
    return model.sizes.sum(), len(model.sizes), model.problem.dimension


def log_wilks(model: Model, columns: Sequence[int] | None = None) -> float:
    block = np.s_[:, :] if columns is None else np.ix_(columns, columns)
    return float(
        np.linalg.slogdet(model.within[block])[1] - np.linalg.slogdet(model.total[block])[1]
    )


def partial_f(model: Model, others: Sequence[int], column: int) -> float:
    """For what one variable adds to the others."""
    n, k, _ = _shape(model)
    gain = np.expm1(log_wilks(model, others) - log_wilks(model, [*others, column]))
    return float(gain * (n - k - len(others)) / (k - 1))


def rao_f(model: Model) -> float:
    n, k, p = _shape(model)
    q = k - 1
    t = np.sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) if p * p + q * q > 5 else 1
    freedom = (n - 1 - (p + k) / 2) * t - p * q / 2 + 1
    return float(np.expm1(-log_wilks(model) / t) * freedom / (p * q))


def bartlett(trial: Trial) -> list[Check]:
    model, axes = trial.model, len(trial.answers["bartlett"])
    n, k, p = _shape(model)
    roots = Pencil(model.total - model.within, model.within).roots
    own = (n - 1 - (p + k) / 2) * np.cumsum(np.log1p(roots)[::-1])[::-1]
    return trial.compare("bartlett", own[:axes], n * (1 + roots[0]))


def hotelling(model: Model) -> float:
    n, gap = model.sizes.sum(), model.means[0] - model.means[1]
    return float(model.sizes.prod() / n * (n - 2) * gap @ inverse(model.within) @ gap)


def hotelling_f(model: Model) -> float:
    n, _, p = _shape(model)
    return hotelling(model) * (n - p - 1) / (p * (n - 2))


def box_m(model: Model) -> float:
    freedoms = model.sizes - 1
    own = np.linalg.slogdet(model.scatters / freedoms[:, None, None])[1]
    return float(freedoms @ (np.linalg.slogdet(model.within / freedoms.sum())[1] - own))


def box_chi2(model: Model) -> float:
    n, k, p = _shape(model)
    excess = (1 / (model.sizes - 1)).sum() - 1 / (n - k)
    return float(box_m(model) * (1 - excess * (2 * p * p + 3 * p - 1) / (6 * (p + 1) * (k - 1))))


def f_to_remove(model: Model) -> Array:
    columns = range(model.problem.dimension)
    return np.array([partial_f(model, [i for i in columns if i != j], j) for j in columns])


def wilks(trial: Trial) -> list[Check]:
    return trial.compare("wilks", np.exp(log_wilks(trial.model)))


def _statistic(compute: Callable[[Model], float | Array]) -> Witness:
    name = compute.__name__
    return lambda trial: trial.compare(name, compute(trial.model), trial.model.sizes.sum())


WITNESSES: dict[str, Witness] = {
    "wilks": wilks,
    "bartlett": bartlett,
    **{
        compute.__name__: _statistic(compute)
        for compute in (rao_f, hotelling, hotelling_f, box_m, box_chi2, f_to_remove)
    },
}
