"""The same classes in other units: x becomes cx + d, which keeps every special structure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, starmap
from math import inf

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.algebra.matrices import Matrix, vector
from symdiscrim.core.algebra.rows import Rows
from symdiscrim.core.algebra.symbols import variables
from symdiscrim.core.families import member
from symdiscrim.core.families.family import Role
from symdiscrim.core.givens import Entry
from symdiscrim.core.problem import Distribution, Group, Piece, Problem
from symdiscrim.exams.settings import as_rows, as_vectors
from symdiscrim.exams.variants.choices import VariantRandom
from symdiscrim.exams.variants.rows import places

UNITLESS = ("prior", "costs", "reject_cost", "max_error", "n")


def moved(rng: VariantRandom, problem: Problem) -> Problem:
    """Return the problem in other units, or unchanged if the author has fixed such an entry."""
    if any(entry.key not in UNITLESS for entry in (*rng.settings.fixed, *rng.settings.ranges)):
        return problem
    scales, shifts = zip(*[_units(rng, problem, j) for j in range(problem.dimension)], strict=True)
    scale, shift = Matrix.diag(*scales), vector(shifts)
    widening = 1 if problem.has_rows else rng.randint(1, 2 + rng.reach) ** 2

    def spread(matrix: Matrix | None, power: int = 1) -> Matrix | None:
        return matrix and (widening**power * scale**power * matrix * scale**power).applyfunc(tidy)

    def rows(old: Rows | None) -> Rows | None:
        return old and as_rows([scale * row + shift for row in as_vectors(old)])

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

    return replace(
        problem,
        groups=tuple(map(group, problem.groups)),
        points=rows(problem.points),
        precision=spread(problem.precision, -1),
        covariance=spread(problem.covariance),
        within=spread(problem.within),
        between=spread(problem.between),
        total=spread(problem.total),
    )


def _units(rng: VariantRandom, problem: Problem, j: int) -> tuple[sp.Expr, sp.Expr]:
    """Return a scale and a shift. Counts keep their scale, and waiting times their origin.

    Other variables are stretched from their least value, so that heights stay near 170.
    """
    laws = [member(g.distributions[j]) for g in problem.groups if g.distributions]
    if any(law.is_discrete for law in laws):
        return sp.S.One, sp.S.Zero
    most = 3 + 3 * rng.reach
    if not all(law.has_location() for law in laws):
        return sp.Integer(rng.randint(1, 2 * most)), sp.S.Zero
    ends = [piece.low for group in problem.groups for piece in group.density]
    known = [x[j] for g in problem.groups if g.mean or g.rows for x in places(g)]
    known += [*ends, *[law.location for law in laws]]
    least = min((x for x in known if x.is_Rational), default=sp.S.Zero)
    scale = sp.Integer(rng.randint(1, most))
    keeps_origin = ends and least == 0 and rng.reach < 1
    return scale, (1 - scale) * least + (0 if keeps_origin else rng.randint(0, 2 * most))


def _distribution(named: Distribution, scale: sp.Expr, shift: sp.Expr) -> Distribution:
    law = member(named)
    return named if law.is_discrete else law.moved(scale, shift).named


def _piece(piece: Piece, scale: sp.Expr, shift: sp.Expr) -> Piece:
    (x,) = variables(1)
    formula = factored(piece.formula.xreplace({x: (x - shift) / scale}) / scale)
    return Piece(formula, scale * piece.low + shift, scale * piece.high + shift)


def with_new_parameters(rng: VariantRandom, problem: Problem) -> Problem:
    """Named distributions with parameters near the old ones, and in the same order."""
    columns = zip(*[group.distributions for group in problem.groups], strict=True)
    drawn = zip(*[_near(rng, laws) for laws in columns], strict=True)
    groups = tuple(
        old
        if Entry(old.label, "distributions") in rng.settings.fixed
        else replace(old, distributions=new)
        for old, new in zip(problem.groups, drawn, strict=True)
    )
    return replace(problem, groups=groups)


def _near(rng: VariantRandom, laws: Sequence[Distribution]) -> list[Distribution]:
    """Draw the laws of one variable in all classes."""
    typed = [list(zip(law.parameters, member(law).roles().values(), strict=True)) for law in laws]
    by_role: dict[Role, list[sp.Expr]] = defaultdict(list)
    for value, role in chain(*typed):
        by_role[role].append(value)
    growth = (2.5 + rng.reach) ** rng.uniform(-0.4, 1)
    new = {
        role: rng.in_order(old, partial(_parameter, rng, role, old, growth))
        for role, old in by_role.items()
    }

    def drawn(value: sp.Expr, role: Role) -> sp.Expr:
        if value.is_number:
            return new[role][value]
        return value * rng.randint(1, 3 + 2 * rng.reach) if role.power else value

    pairs = zip(laws, typed, strict=True)
    return [replace(law, parameters=tuple(starmap(drawn, each))) for law, each in pairs]


def _parameter(
    rng: VariantRandom, role: Role, peers: list[sp.Expr], growth: float, value: sp.Expr
) -> sp.Expr:
    """The variable grows by `growth` in every class, so that the overlap changes little."""
    if role.is_kept:
        return value
    if role.kind == "location":
        numbers = [peer for peer in peers if peer.is_number]
        step = rng.step(numbers, (max(numbers) - min(numbers)) / 4)
        shifted = value + step * rng.randint(-1 - rng.reach, 1 + rng.reach)
        return shifted if shifted * value > 0 or min(numbers) < 0 else value or abs(shifted)
    if role.kind == "probability":
        return rng.like(value)
    if not role.power:  # the root of a Poisson mean has the same spread whatever the mean
        root = min(peers, key=lambda peer: float(peer) if peer.is_number else inf) ** 0.5
        return rng.about(value, float(value**0.5 + root * (growth**0.5 - 1)) ** 2)
    if role.power < 0 and value < 1 and sp.numer(value) == 1:
        return 1 / rng.about(1 / value, float(1 / value) * growth)
    return rng.about(value, float(value) * growth ** abs(role.power))
