"""New class means: near the old ones, in the same order, and as many deviations apart."""

from dataclasses import replace
from math import lcm

import numpy as np
import sympy as sp

from symdiscrim.core.algebra.exact import content
from symdiscrim.core.algebra.matrices import Matrix, is_rational, vector
from symdiscrim.core.algebra.rows import Rows
from symdiscrim.core.givens import Entry
from symdiscrim.core.problem import Group, Problem
from symdiscrim.core.sheet import Sheet
from symdiscrim.exams.settings import as_rows, as_vectors
from symdiscrim.exams.variants.choices import VariantRandom
from symdiscrim.exams.variants.difficulty import Classifier, classifier
from symdiscrim.exams.variants.rows import deviations, grains, places
from symdiscrim.methods.moments.inverses import precision
from symdiscrim.methods.moments.means import class_weight, mean
from symdiscrim.simulation.numerics.floats import Array

CANDIDATES, CANDIDATES_FOR_AXES = 200, 3000
DISTANCE_FACTOR = 1.12  # by which the distance between two means may change
NEGLIGIBLE_DISTANCE = 0.3
TINY = 1e-150  # spares a constant variable from 0/0
FAR = 4  # past this, a distance hardly changes an error rate


def with_new_places(
    rng: VariantRandom, original: Sheet, problem: Problem, has_axes: bool
) -> Problem:
    """`problem` has its new spreads. With `has_axes`, rational canonical roots are sought."""
    steps = grains(original)
    moves = _moves(rng, original, problem, has_axes) + _drift(rng, original)
    old = [original.matrix(mean(k)) for k in original.classes]
    shifts = [vector(int(n) * step for n, step in zip(each, steps, strict=True)) for each in moves]
    means = _means(rng, original, [m + shift for m, shift in zip(old, shifts, strict=True)])
    groups = (
        _shifted(rng, group, new - before, steps)
        for group, new, before in zip(problem.groups, means, old, strict=True)
    )
    return _kept_positive(rng, original, replace(problem, groups=tuple(groups)))


def _moves(rng: VariantRandom, original: Sheet, problem: Problem, has_axes: bool) -> Array:
    """By how many steps each mean moves along each variable: the best of many candidates."""
    before, after = classifier(original).model, Classifier(problem).model
    steps, old = np.array(grains(original), float), before.means - before.means.mean(axis=0)
    widths = np.sqrt(after.pooled.diagonal())
    stretched = old * (widths + TINY) / (deviations(original.problem) + TINY)
    blur = np.maximum((0.3 + 0.1 * rng.reach) * widths, (0.7 + has_axes) * steps)
    noise = rng.arrays.normal(
        0, blur, (CANDIDATES_FOR_AXES if has_axes else CANDIDATES, *old.shape)
    )
    order = np.sign(np.round((old[:, None] - old) / steps, 6))
    moves = np.rint((stretched - old + noise) / steps)
    for k, j in np.ndindex(old.shape):  # means that were equal in a variable stay equal
        moves[:, k, j] = moves[:, np.argmax(order[k, :, j] == 0), j]
    new = old + moves * steps
    ratios = _distances(new, after.pooled) / _distances(old[None], before.pooled)
    strain = np.abs(np.log(ratios)).max(axis=(1, 2)) / np.log(DISTANCE_FACTOR)
    faults = np.maximum(strain, 1 + rng.reach / 2)
    faults += (strain < 1e-9) * (3 * has_axes + rng.uniform(-0.5, 0.5))  # the very same distances
    faults += 100 * (np.sign(np.round((new[:, :, None] - new[:, None]) / steps, 6)) != order).any(
        axis=(1, 2, 3)
    )
    if problem.has_rows and not any(_grand_mean(original, j) % 1 for j in range(len(steps))):
        faults += 5 * (after.sizes @ moves % problem.size).any(axis=1)
    weights = (new[:, 0] - new[:, 1]) @ np.linalg.pinv(after.pooled) * widths
    faults += 2 * np.isclose(weights, 0).sum(axis=1)  # a zero would spare one student some work
    if has_axes:
        faults += 5 * ~_has_rational_roots(Sheet(problem), grains(original), new / steps)
    return np.asarray(moves[faults.argmin()])


def _grand_mean(s: Sheet, j: int) -> sp.Expr:
    """In steps of the variable."""
    sums = (g.n * s.matrix(mean(k))[j] for k, g in enumerate(s.problem.groups))
    return sum(sums) / s.problem.size / grains(s)[j]


def _distances(means: Array, covariance: Array) -> Array:
    """For each candidate, the Mahalanobis distance between each pair of means."""
    between = means[:, :, None] - means[:, None]
    squares = (between @ np.linalg.pinv(covariance, hermitian=True) * between).sum(axis=-1)
    distances = np.sqrt(np.abs(squares))
    return np.asarray(NEGLIGIBLE_DISTANCE + np.minimum(distances, np.sqrt(FAR * distances)))


def _has_rational_roots(s: Sheet, steps: list[sp.Rational], means: Array) -> Array:
    """S⁻¹B is scaled to be whole, and a rational eigenvalue of a whole matrix is whole."""
    metric = Matrix.diag(*steps) * s.matrix(precision()) * Matrix.diag(*steps)
    is_weighted = s.problem.conventions.between == "weighted"
    shares = vector(s.evaluate(class_weight(s, k)) if is_weighted else 1 for k in s.classes)
    if not (is_rational(metric) and is_rational(shares)):
        return np.ones(len(means), bool)
    weights = np.array((shares / content(shares.flat())).flat(), float)
    whole = (means - means[:, :1]) * lcm(*[g.n or 1 for g in s.problem.groups if g.rows])
    centred = weights.sum() * whole - (weights @ whole)[:, None]
    scaled = np.sqrt(weights)[:, None] * centred
    whole_metric = np.array((metric / content(metric.flat())).tolist(), float)
    roots = np.linalg.eigvalsh(scaled @ whole_metric @ scaled.swapaxes(1, 2))
    return np.asarray((np.abs(roots - np.rint(roots)) < 1e-4).all(axis=1))


def _drift(rng: VariantRandom, original: Sheet) -> Array:
    """The steps by which all the means move together."""
    widths = deviations(original.problem) / np.array(grains(original), float)
    most = np.maximum(np.rint(widths * (0.7 + 0.2 * rng.reach)), 2 + rng.reach).astype(int)
    return np.asarray(rng.arrays.integers(-most, most + 1))


def _entries(problem: Problem) -> list[Entry]:
    return [Entry(g.label, "mean" if g.rows is None else "rows") for g in problem.groups]


def _means(rng: VariantRandom, original: Sheet, drawn: list[Matrix]) -> list[Matrix]:
    """Move the means to suit a class that is fixed, or else one that has a range."""
    entries, settings = _entries(original.problem), rng.settings
    placed = {k: original.matrix(mean(k)) for k, e in enumerate(entries) if e in settings.fixed}
    if not placed and (ranged := [k for k, e in enumerate(entries) if e in settings.ranges]):
        k = rng.choice(ranged)
        placed[k] = vector(rng.in_range(entries[k], j) for j in range(drawn[k].rows))
    shift = next((place - drawn[k] for k, place in placed.items()), 0 * drawn[0])
    return [placed.get(k, rng.within(e, drawn[k] + shift)) for k, e in enumerate(entries)]


def _shifted(rng: VariantRandom, group: Group, shift: Matrix, steps: list[sp.Rational]) -> Group:
    if group.rows is None:
        return replace(group, mean=group.mean + shift)
    if Entry(group.label, "rows") in rng.settings.fixed:
        return group
    shift = vector(round(x / step) * step for x, step in zip(shift, steps, strict=True))
    rows, tests = [x + shift for x in places(group)], group.test_rows
    held_out = [
        x + shift + Matrix.diag(*steps) * rng.nudge(x.rows)
        for x in (as_vectors(tests) if tests else ())
    ]
    return replace(group, rows=as_rows(rows), test_rows=as_rows(held_out))


def floors(problem: Problem) -> list[sp.Expr]:
    """The least value of each variable among the rows or means."""
    tables = [t for g in problem.groups for t in (g.rows, g.test_rows) if t is not None]
    vectors = [x for t in tables for x in as_vectors(t)] or [g.mean for g in problem.groups]
    return [min(x[j] for x in vectors) for j in range(problem.dimension)]


def _kept_positive(rng: VariantRandom, original: Sheet, problem: Problem) -> Problem:
    """Raise a variable that was positive until it is at least half as far from zero as before."""
    if any(e in rng.settings.fixed or e in rng.settings.ranges for e in _entries(problem)):
        return problem
    steps = grains(original)
    lacks = zip(floors(original.problem), floors(problem), steps, strict=True)
    lift = vector(
        max(0, sp.ceiling((old / 2 - new) / step)) * step if old >= 0 else 0
        for old, new, step in lacks
    )

    def lifted(rows: Rows | None) -> Rows | None:
        return rows and as_rows([x + lift for x in as_vectors(rows)])

    groups = (
        replace(
            g, mean=g.mean and g.mean + lift, rows=lifted(g.rows), test_rows=lifted(g.test_rows)
        )
        for g in problem.groups
    )
    return replace(problem, groups=tuple(groups)) if any(lift) else problem
