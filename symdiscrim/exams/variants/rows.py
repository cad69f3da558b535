"""New rows about the old means: the old deviations, stretched, blurred and rounded."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.algebra.rows import Rows
from symdiscrim.core.givens import Entry
from symdiscrim.core.problem import Group, Problem
from symdiscrim.core.sheet import Sheet
from symdiscrim.exams.settings import as_vectors
from symdiscrim.exams.variants.choices import VariantRandom, grain
from symdiscrim.exams.variants.difficulty import classifier
from symdiscrim.methods.decision_rule import RULES
from symdiscrim.methods.moments.scatter import class_divisor, pooled_divisor
from symdiscrim.simulation.numerics.floats import Array

CANDIDATES = 400  # for each column
BLUR, LEAST_BLUR = 0.4, 1  # in deviations, and in steps
CORRELATION_CHANGE = 0.25


@lru_cache(maxsize=16)
def grains(original: Sheet) -> list[sp.Rational]:
    """For each variable, the step in which its rows or means are written."""
    vectors = [x for group in original.problem.groups for x in places(group)]
    rooms = deviations(original) / 2
    return [grain([x[j] for x in vectors], room) for j, room in enumerate(rooms)]


def places(group: Group) -> list[Matrix]:
    """The rows of a class, or else its mean."""
    return [group.mean] if group.rows is None else as_vectors(group.rows)


def deviations(s: Sheet) -> Array:
    return np.asarray(np.sqrt(classifier(s).model.pooled.diagonal()))


def with_new_deviations(rng: VariantRandom, original: Sheet, problem: Problem) -> Problem:
    """Classes whose covariances are pooled are drawn together."""
    steps, groups = grains(original), list(problem.groups)
    if problem.model == "linear" and not RULES[problem.rule].is_pairwise:
        blocks = [(list(original.classes), pooled_divisor(original))]
    else:
        blocks = [([k], class_divisor(original, k)) for k in original.classes]
    for block, divisor in blocks:
        tables: list[Array] = [
            np.array([x.flat() for x in places(groups[k])], float) for k in block
        ]
        old = [np.rint(table / np.array(steps, float)) for table in tables]
        new = _like(rng, old, max(1, int(original.evaluate(divisor))))
        for k, table in zip(block, new, strict=True):
            if Entry(groups[k].label, "rows") not in rng.settings.fixed:
                rows = [
                    [int(x) * step for x, step in zip(row, steps, strict=True)] for row in table
                ]
                groups[k] = replace(groups[k], rows=Rows.of(rng.sample(rows, len(rows))))
    return replace(problem, groups=tuple(groups))


def _like(rng: VariantRandom, old: Sequence[Array], divisor: int) -> list[Array]:
    """Whole tables with the old sums. A covariance keeps its sign, and stays whole if it was."""
    centres = np.vstack([np.broadcast_to(table.mean(axis=0), table.shape) for table in old])
    ends = np.cumsum([len(table) for table in old])[:-1]
    before = np.vstack(old) - centres
    products, after = np.round(before.T @ before, 6), np.zeros_like(before)
    for j in range(before.shape[1]):
        blur = max(LEAST_BLUR, BLUR * before[:, j].std()) * (1 + rng.reach / 4)
        stretch = rng.factor ** rng.uniform(-0.5, 1)
        columns = np.hstack([_blurred(rng, t[:, j], stretch, blur) for t in old]) - centres[:, j]
        sums = np.round(np.column_stack([columns @ after[:, :j], (columns**2).sum(axis=1)]), 6)
        wanted, squares = products[j, : j + 1], np.append((after[:, :j] ** 2).sum(axis=0), 0)
        with np.errstate(all="ignore"):
            correlations = sums / np.sqrt(sums[:, -1:] * squares)
            change = correlations - wanted / np.sqrt(wanted[-1] * products.diagonal()[: j + 1])
        faults = 4 * (np.sign(sums) != np.sign(wanted)) + 2 * (
            (sums % divisor > 0) & (wanted % divisor == 0)
        )
        faults[:, :j] += (np.abs(change) > CORRELATION_CHANGE)[:, :j]
        faults[:, j] += sum(map(_is_flat, np.split(columns, ends, axis=1)))
        after[:, j] = columns[faults.sum(axis=1).argmin()]
    return np.split(np.rint(after + centres), ends)


def _is_flat(columns: Array) -> Array:
    return np.asarray(np.ptp(columns, axis=1) == 0)


def _blurred(rng: VariantRandom, column: Array, stretch: float, blur: float) -> Array:
    """Candidates for one class's column. Rounding the running totals keeps the sum."""
    noise = rng.arrays.normal(0, blur, (CANDIDATES, len(column)))
    drawn = (
        column.mean() + stretch * (column - column.mean()) + noise - noise.mean(1, keepdims=True)
    )
    return np.asarray(np.diff(np.rint(drawn.cumsum(axis=1)), axis=1, prepend=0))
