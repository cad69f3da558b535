"""The same classes in other units: x becomes cx + d, which keeps every special structure."""

from dataclasses import replace
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.algebra.matrices import Matrix, vector
from symdiscrim.core.algebra.rows import Rows
from symdiscrim.core.algebra.symbols import variables
from symdiscrim.core.problem import Distribution, Group, Piece, Problem
from symdiscrim.exams.settings import Entry
from symdiscrim.exams.variants.dice import Dice
from symdiscrim.exams.variants.places import as_rows

# For each parameter of a family: whether it is shifted, and the power of the scale it takes.
PARAMETERS = {
    "Normal": ((1, 1), (0, 2)),
    "Uniform": ((1, 1), (1, 1)),
    "Exponential": ((0, -1),),
    "Laplace": ((1, 1), (0, 1)),
    "Cauchy": ((1, 1), (0, 1)),
}
TERMS = ("prior", "costs", "reject_cost", "max_error", "n")  # entries that have no unit


def moved(dice: Dice, problem: Problem) -> Problem:
    """Unchanged if the author holds an entry that would have to move."""
    if any(entry.key not in TERMS for entry in (*dice.settings.fixed, *dice.settings.ranges)):
        return problem
    scales, shifts = zip(*[_units(dice, problem, j) for j in range(problem.dimension)], strict=True)
    scale, shift = Matrix.diag(*scales), vector(shifts)
    widening = 1 if problem.has_rows else dice.randint(1, 2 + dice.reach) ** 2

    def spread(matrix: Matrix | None, power: int = 1) -> Matrix | None:
        return matrix and (widening**power * scale**power * matrix * scale**power).applyfunc(tidy)

    def rows(old: Rows | None) -> Rows | None:
        return old and as_rows([scale * old.row(i) + shift for i in range(len(old))])

    def group(old: Group) -> Group:
        return replace(
            old,
            rows=rows(old.rows),
            test_rows=rows(old.test_rows),
            mean=old.mean and (scale * old.mean + shift).applyfunc(tidy),
            covariance=spread(old.covariance),
            distributions=tuple(map(_distribution, old.distributions, scales, shifts)),
            density=tuple(_piece(piece, scales[0], shifts[0]) for piece in old.density),
        )

    matrices: dict[str, Any] = {
        k: spread(getattr(problem, k)) for k in ("covariance", "within", "between", "total")
    }
    return replace(
        problem,
        groups=tuple(map(group, problem.groups)),
        points=_varied(dice, problem, rows(problem.points)),
        precision=spread(problem.precision, -1),
        **matrices,
    )


def _varied(dice: Dice, problem: Problem, points: Rows | None) -> Rows | None:
    """Points of one continuous variable, each moved a little, off any tie."""
    if points is None or not any(group.density for group in problem.groups):
        return points
    return Rows.of(
        [[points.row(i)[0] + sp.S.Half * dice.randint(-1, 1)] for i in range(len(points))]
    )


def nudged(dice: Dice, problem: Problem) -> Problem:
    """Moved, and then each class shifted by a unit or two, so that the error rates change too."""
    if (scaled := moved(dice, problem)) is problem:
        return problem
    is_concentric = len({group.mean for group in problem.groups}) == 1 and not problem.has_rows

    def group(old: Group) -> Group:
        shift = vector(sp.Integer(dice.randint(-2, 2)) for _ in range(problem.dimension))
        rows = old.rows and as_rows([old.rows.row(i) + shift for i in range(len(old.rows))])
        return replace(old, rows=rows, mean=old.mean and old.mean + shift)

    return scaled if is_concentric else replace(scaled, groups=tuple(map(group, scaled.groups)))


def _units(dice: Dice, problem: Problem, j: int) -> tuple[sp.Expr, sp.Expr]:
    """Counts keep their scale, and waiting times their origin."""
    families = {g.distributions[j].family for g in problem.groups if g.distributions}
    if not families <= PARAMETERS.keys():
        return sp.S.One, sp.S.Zero
    most = 3 + 3 * dice.reach
    scale = dice.randint(1, most * (3 if "Exponential" in families else 1))
    return sp.Integer(scale), sp.Integer(
        0 if "Exponential" in families else dice.randint(0, 2 * most)
    )


def _distribution(law: Distribution, scale: sp.Expr, shift: sp.Expr) -> Distribution:
    if law.family not in PARAMETERS:
        return law
    pairs = zip(law.parameters, PARAMETERS[law.family], strict=True)
    return replace(law, parameters=tuple(tidy(v * scale**n + s * shift) for v, (s, n) in pairs))


def _piece(piece: Piece, scale: sp.Expr, shift: sp.Expr) -> Piece:
    (x,) = variables(1)
    formula = factored(piece.formula.xreplace({x: (x - shift) / scale}) / scale)
    return Piece(formula, scale * piece.low + shift, scale * piece.high + shift)


def with_new_parameters(dice: Dice, problem: Problem) -> Problem:
    """Named distributions with parameters near the old ones, and points near the old ones."""

    def group(old: Group) -> Group:
        if Entry(old.label, "distributions") in dice.settings.fixed:
            return old
        return replace(old, distributions=tuple(_near(dice, law) for law in old.distributions))

    points = problem.points
    if points is not None and Entry("", "points") not in dice.settings.fixed:
        points = as_rows([_point(dice, problem, points.row(i)) for i in range(len(points))])
    return replace(problem, groups=tuple(map(group, problem.groups)), points=points)


def _near(dice: Dice, law: Distribution) -> Distribution:
    def drawn(value: sp.Expr, is_place: int) -> sp.Expr:
        if not value.is_number:
            return (
                value * dice.randint(1, 3 + 2 * dice.reach) if law.family in PARAMETERS else value
            )
        if is_place:
            return value + dice.randint(-1 - dice.reach, 1 + dice.reach)
        return dice.probability(value) if 0 < value < 1 else dice.near(value)

    if law.family == "Binomial":  # the classes share their number of trials
        return replace(law, parameters=(law.parameters[0], drawn(law.parameters[1], False)))
    places = [shifted for shifted, _ in PARAMETERS.get(law.family, ((0, 1),))]
    return replace(law, parameters=tuple(map(drawn, law.parameters, places)))


def _point(dice: Dice, problem: Problem, old: Matrix) -> Matrix:
    def drawn(j: int) -> sp.Expr:
        if (ranged := dice.in_range(Entry("", "points"), j)) is not None:
            return ranged
        if problem.groups[0].distributions[j].family == "Bernoulli":
            return sp.Integer(dice.randint(0, 1))
        return dice.near(old[j])

    return vector(map(drawn, range(old.rows)))
