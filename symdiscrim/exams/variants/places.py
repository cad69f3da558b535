"""New class means and points, a few standard deviations apart, near where the old ones were."""

from dataclasses import replace
from math import log, sqrt

import sympy as sp

from symdiscrim.core.matrices import Matrix, vector
from symdiscrim.core.problem import Group, Problem
from symdiscrim.core.rows import Rows
from symdiscrim.core.sheet import Sheet
from symdiscrim.exams.settings import Entry
from symdiscrim.exams.variants.dice import Dice, unit
from symdiscrim.exams.variants.integers import dot, orthogonal, search
from symdiscrim.exams.variants.spreads import mean_step
from symdiscrim.methods.moments.inverses import precision
from symdiscrim.methods.moments.means import class_weight, mean, mean_of_means
from symdiscrim.methods.moments.scatter import covariance

LARGEST_CENTRE = 1000
COMFORTABLE_SEPARATION = 5


def with_new_places(dice: Dice, original: Sheet, problem: Problem, has_axes: bool) -> Problem:
    """`problem` has its new spreads. With `has_axes`, the canonical roots are made rational."""
    s = Sheet(problem)
    deviations = [sqrt(v) if v.is_number else 1.5 for v in s.matrix(covariance()).diagonal()]
    offsets = _on_axes(dice, s) if has_axes else _apart(dice, original, problem, deviations)
    centre = _centre(dice, original, deviations, offsets)
    means = [_mean(dice, original, k, centre + offset) for k, offset in enumerate(offsets)]
    groups = tuple(
        _moved_to(dice, group, m) for group, m in zip(problem.groups, means, strict=True)
    )
    return replace(problem, groups=groups, points=_points(dice, problem, means, deviations))


def _grain(deviation: float) -> sp.Rational:
    """Whole numbers, unless the spread is far from 1."""
    return sp.S.One if 0.4 <= deviation < 30 else unit(deviation)


def _apart(dice: Dice, original: Sheet, problem: Problem, deviations: list[float]) -> list[Matrix]:
    old = Matrix.hstack(*[original.matrix(mean(k)) for k in original.classes])
    is_diagonal = original.matrix(covariance()).is_diagonal()
    count, step = old.cols, mean_step(problem)
    sizes = [group.n or 0 for group in problem.groups]
    has_meaning = bool(dice.settings.story or problem.story or problem.variables)

    def along(j: int) -> list[sp.Expr]:
        if is_diagonal and len(set(old.row(j))) == 1:  # a variable that tells nothing still does
            return [sp.S.Zero] * count
        ranks = sorted(range(count), key=old.row(j).__getitem__) if has_meaning else []
        grain = _grain(deviations[j])
        most = max(round((0.7 + 0.4 * count) * deviations[j] / grain), (step + 1) // 2)
        column = search(
            lambda: _ranked(dice.choices(range(-most, most + 1), k=count), ranks),
            lambda c: len(set(c)) > 1 and (step == 1 or dot(c, sizes) % problem.size == 0),
        )
        return [grain * entry for entry in column]

    return list(map(vector, zip(*map(along, range(old.rows)), strict=True)))


def _ranked(column: list[int], ranks: list[int]) -> list[int]:
    """In a story, the class that was the taller stays the taller."""
    return [sorted(column)[ranks.index(k)] for k in range(len(ranks))] if ranks else column


def _on_axes(dice: Dice, s: Sheet) -> list[Matrix]:
    """Orthogonal contrasts of the classes, along directions that are conjugate under S⁻¹."""
    count = min(len(s.classes) - 1, s.problem.dimension)
    is_weighted = s.problem.conventions.between == "weighted"
    weights = [s.evaluate(class_weight(s, k)) if is_weighted else 1 for k in s.classes]
    metric = s.matrix(precision())

    def draw() -> Matrix:
        contrasts = orthogonal(dice, Matrix.diag(*weights), count, to=[[1] * len(weights)])
        return Matrix(orthogonal(dice, metric, count)).T * Matrix(contrasts)

    def strain(offsets: Matrix) -> float:
        """How far a mean may be from a comfortable distance to its nearest neighbour."""
        inner = (offsets.T * metric * offsets).tolist()
        nearest = [
            min(inner[j][j] + inner[k][k] - 2 * inner[j][k] for j in s.classes if j != k)
            for k in s.classes
        ]
        return max(abs(log(float(gap) / COMFORTABLE_SEPARATION + 1e-9)) for gap in nearest)

    choices = [draw() for _ in range(8)]
    best = min(choices, key=strain)
    return [best.col(k) for k in s.classes]


def _centre(dice: Dice, original: Sheet, deviations: list[float], offsets: list[Matrix]) -> Matrix:
    """Round, and high enough to keep positive data positive."""
    entries = []
    for j, old in enumerate(original.matrix(mean_of_means())):
        grain = _grain(deviations[j])
        steps = round(old / grain) if abs(old / grain) < LARGEST_CENTRE else 10
        centre = grain * (steps + dice.randint(-2 - dice.reach, 2 + dice.reach))
        if all(original.matrix(mean(k))[j] > 0 for k in original.classes):
            margin = round(2 * deviations[j] / grain) if original.problem.has_rows else 1
            centre = max(centre, grain * margin - min(offset[j] for offset in offsets))
        entries.append(centre)
    return vector(entries)


def _mean(dice: Dice, original: Sheet, k: int, drawn: Matrix) -> Matrix:
    group = original.problem.groups[k]
    entry = Entry(group.label, "mean" if group.rows is None else "rows")
    if entry in dice.settings.fixed:
        return original.matrix(mean(k))
    return _in_range(dice, entry, drawn)


def _in_range(dice: Dice, entry: Entry, drawn: Matrix) -> Matrix:
    if entry not in dice.settings.ranges:
        return drawn
    return vector(dice.in_range(entry, j) for j in range(drawn.rows))


def _moved_to(dice: Dice, group: Group, centre: Matrix) -> Group:
    if group.rows is None:
        return replace(group, mean=centre)
    if Entry(group.label, "rows") in dice.settings.fixed:
        return group
    rows = [group.rows.row(i) + centre for i in range(len(group.rows))]
    held_out = [
        dice.choice(rows) + vector(sp.Integer(dice.randint(-2, 2)) for _ in centre)
        for _ in range(len(group.test_rows or ()))
    ]
    return replace(group, rows=as_rows(rows), test_rows=as_rows(held_out))


def as_rows(vectors: list[Matrix]) -> Rows | None:
    return Rows.of([each.flat() for each in vectors]) if vectors else None


def _points(
    dice: Dice, problem: Problem, means: list[Matrix], deviations: list[float]
) -> Rows | None:
    """Between two class means, where the decision is not obvious."""
    entry = Entry("", "points")
    if problem.points is None or entry in dice.settings.fixed:
        return problem.points

    centres = [[float(entry) for entry in m] for m in means]
    grains = list(map(_grain, deviations))
    taken = {tuple(m / grain for m, grain in zip(each, grains, strict=True)) for each in means}
    width = 1 + len(problem.points) ** (1 / problem.dimension) / 2

    def draw() -> tuple[int, ...]:
        """In grains."""
        places = zip(*dice.sample(centres, 2), deviations, map(float, grains), strict=True)
        return tuple(
            round(((a + b) / 2 + d * dice.uniform(-width, width)) / g) for a, b, d, g in places
        )

    points = []
    for _ in range(len(problem.points)):
        taken.add(steps := search(draw, lambda x: x not in taken))
        drawn = vector(grain * step for grain, step in zip(grains, steps, strict=True))
        points.append(_in_range(dice, entry, drawn))
    return as_rows(points)
