"""The density of each class."""

import sympy as sp

from symdiscrim.core.forms import HALF, PI, Form, exp, sqrt
from symdiscrim.core.sheet import CLASS, POINT, Ref, Sheet, quantity
from symdiscrim.methods.distances import distance, distance_at, point
from symdiscrim.methods.inverses import determinant
from symdiscrim.methods.kinds import require
from symdiscrim.methods.notation import X, indexed
from symdiscrim.methods.scatter import model_covariance


def spread_size(s: Sheet, k: int) -> Ref:
    """|Σ|, which for one variable is the variance."""
    spread = model_covariance(s, k)
    return spread if s.problem.dimension == 1 else determinant(spread)


def normal_density(s: Sheet, k: int, squared_distance: Ref) -> Form:
    require(s.problem.is_normal, "it is defined for normal classes")
    p = s.problem.dimension
    volume = 2 * PI if p == 1 else (2 * PI) ** p
    return (1 / sqrt(volume * spread_size(s, k))) * exp(-(HALF * squared_distance))


@quantity(lambda s, k: indexed(s, "f", k).of(X), CLASS)
def density(s: Sheet, k: int) -> Form:
    return normal_density(s, k, distance(k))


@quantity(lambda s, i, k: indexed(s, "f", k).of(point(i)), POINT, CLASS)
def density_at(s: Sheet, i: int, k: int) -> Form | sp.Expr:
    likelihood = s.problem.groups[k].likelihood
    return normal_density(s, k, distance_at(i, k)) if likelihood is None else likelihood
