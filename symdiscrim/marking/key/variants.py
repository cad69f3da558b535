"""Things that people name and we do not: parts of our quantities, and other books' forms of them.

Each is put together from the cells of the sheet, so slips and follow-through reach it too.
"""

from collections.abc import Callable
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.forms import HALF, Form, add, exp, log, sqrt
from symdiscrim.core.sheet import CLASS, POINT, QUANTITIES, Axis, Kind, Quantity, Ref, Rule, Sheet
from symdiscrim.methods.canonical.axes import eigenvalue
from symdiscrim.methods.fisher.lagrange import multipliers
from symdiscrim.methods.fisher.ratio import (
    between_squares,
    ratio,
    stationary_points,
    total_squares,
    trial_direction,
)
from symdiscrim.methods.kinds import has_two_classes, is_linear, require
from symdiscrim.methods.moments.inverses import determinant
from symdiscrim.methods.moments.means import mean, mean_difference
from symdiscrim.methods.moments.priors import cost, prior, shift
from symdiscrim.methods.moments.scatter import (
    class_covariance,
    class_scatter,
    covariance,
    outer,
    pooled_divisor,
    within,
)
from symdiscrim.methods.rates.chances import assignment
from symdiscrim.methods.rates.errors import class_error
from symdiscrim.methods.rates.linear_errors import score_variance
from symdiscrim.methods.rules.boundary import score_cut, score_weights
from symdiscrim.methods.rules.densities import density_at, spread_size
from symdiscrim.methods.rules.discriminant import cutoff, discriminant_at, inner, weights
from symdiscrim.methods.rules.distances import distance_at, point, separation
from symdiscrim.methods.rules.regions import standard_deviation, thresholds
from symdiscrim.methods.rules.scores import log_prior, score_at

VARIANTS: dict[str, Quantity] = {}
FOREIGN: set[Quantity] = set()  # other books' conventions, which the report names
ROOT = Axis("root", lambda s: ())  # the number that an author gives one of several roots


def variant(
    *over: Axis, kind: Kind = "value", foreign: bool = False, name: str = ""
) -> Callable[[Rule], Quantity]:
    def declare(rule: Rule) -> Quantity:
        called = name or rule.__name__
        declared = Quantity(called, rule, symbol=None, over=over, kind=kind, answer=None, show=None)
        VARIANTS[called] = declared
        if foreign:
            FOREIGN.add(declared)
        return declared

    return declare


def _same_as(**forms: Callable[..., Form]) -> None:
    """Variants with no index, each given by its formula."""
    for name, form in forms.items():
        variant(name=name)(form)


_same_as(
    reverse_difference=lambda s: -mean_difference(),
    common_determinant=lambda s: determinant(covariance()),
    deviation=lambda s: sqrt(covariance()),
    score_intercept=lambda s: -score_cut(),
    squares_to_within=lambda s: between_squares() / (total_squares() - between_squares()),
    degrees_of_freedom=lambda s: pooled_divisor(s),
    log_threshold=lambda s: -shift(),
    intercept=lambda s: -cutoff(),
    common_score_variance=lambda s: score_variance(0),
    first_error=lambda s: class_error(0),
    second_error=lambda s: class_error(1),
    first_eigenvalue=lambda s: eigenvalue(0),
    within_squares=lambda s: total_squares() - between_squares(),
    squares_ratio=lambda s: between_squares() / total_squares(),
)


@variant(Axis("size", lambda s: range(s.problem.dimension, 0, -1)))
def identity(s: Sheet, size: int) -> Matrix:
    return Matrix.eye(size)


@variant(foreign=True)
def ratio_to_within(s: Sheet) -> Form:
    return ratio() / (1 - ratio())


@variant(CLASS, foreign=True)
def scatter_as_s(s: Sheet, k: int) -> Form:
    require(s.problem.has_rows, "there are no rows")
    return class_scatter(k)


@variant(foreign=True)
def within_as_s(s: Sheet) -> Form:
    require(s.problem.has_rows, "there are no rows")
    return within()


@variant(POINT, CLASS, foreign=True)
def kernel_at(s: Sheet, i: int, k: int) -> Form:
    """A normal density, without the factor that all classes share."""
    require(is_linear(s), "the classes share no factor")
    return exp(-(HALF * distance_at(i, k)))


@variant(POINT, CLASS)
def standard_score_at(s: Sheet, i: int, k: int) -> Form:
    return (point(i) - mean(k)) / standard_deviation(k)


@variant(foreign=True)
def separation_to_within(s: Sheet) -> Form:
    """Fisher's criterion at its greatest, in books whose between-class matrix is ddᵀ."""
    require(s.problem.has_rows, "there are no rows")
    return separation() / pooled_divisor(s)


@variant(foreign=True)
def covariances_added(s: Sheet) -> Form:
    return add(class_covariance(k) for k in s.classes)


@variant(foreign=True)
def separation_to_added(s: Sheet) -> Form:
    """Fisher's criterion at its greatest, with ddᵀ over S₁ + S₂."""
    require(has_two_classes(s), "it is defined for two classes")
    return inner(s, mean_difference(), covariances_added() ** -1 * mean_difference())


@variant(foreign=True)
def difference_squared(s: Sheet) -> Form:
    require(has_two_classes(s), "it is defined for two classes")
    return outer(s, mean_difference())


@variant(CLASS, CLASS)
def cost_given(s: Sheet, assigned: int, true: int) -> Form:
    return cost(true, assigned)


@variant(CLASS, CLASS)
def chance_given(s: Sheet, assigned: int, true: int) -> Form:
    if not has_two_classes(s) or s.problem.reject_cost is not None:
        return assignment(true, assigned)
    return 1 - class_error(true) if assigned == true else class_error(true)


@variant(CLASS)
def weighted_mean(s: Sheet, k: int) -> Form:
    return inner(s, weights(), mean(k))


@variant(POINT)
def weighted_sum_at(s: Sheet, i: int) -> Form:
    return inner(s, weights(), point(i))


@variant(POINT, kind="equation")
def projection_at(s: Sheet, i: int) -> Form:
    return inner(s, score_weights(), point(i))


@variant()
def midpoint_score(s: Sheet) -> Form:
    return cutoff() + shift()


@variant()
def unshifted_intercept(s: Sheet) -> Form:
    return -midpoint_score()


@variant(POINT, kind="equation")
def unshifted_at(s: Sheet, i: int) -> Form:
    return discriminant_at(i) - shift()


UNSHIFTED = {midpoint_score, unshifted_intercept, unshifted_at, weighted_sum_at, projection_at}


@variant(POINT, CLASS)
def root_distance_at(s: Sheet, i: int, k: int) -> Form:
    return sqrt(distance_at(i, k))


def _other_scores(s: Sheet, i: int, k: int) -> list[Form]:
    """Books drop different terms that all classes share, and some minimise −2 times the score."""
    logs = [log(prior(k) * density_at(i, k))]
    if s.problem.is_normal:
        spread = HALF * log(spread_size(s, k))
        logs += [score_at(i, k), log_prior(k) - HALF * distance_at(i, k) - spread]
        logs += [log_prior(k) - HALF * distance_at(i, k)] * is_linear(s)
    if len({s[prior(j)] for j in s.classes}) == 1 or s.problem.rule != "bayes":
        logs += [form - log_prior(k) for form in logs]
    return [factor * form if factor != 1 else form for factor in (1, -2, 2) for form in logs]


@variant(POINT, CLASS, Axis("form", lambda s: range(len(_other_scores(s, 0, 0)))), foreign=True)
def other_score_at(s: Sheet, i: int, k: int, which: int) -> Form:
    return _other_scores(s, i, k)[which]


@variant()
def eigenvalues(s: Sheet) -> tuple[Any, ...]:
    found = tuple(s[ref] for ref in s.refs(eigenvalue))
    return found + (sp.S.Zero,) * (len(found) < s.problem.dimension)


def _one_of(name: str, roots: Quantity) -> None:
    """λ₁ and λ₂ may number the roots in any order."""
    variant(ROOT, name=name)(lambda s, number: roots())


_one_of("one_eigenvalue", eigenvalues)
_one_of("one_multiplier", multipliers)
_one_of("one_stationary_point", stationary_points)
_one_of("one_threshold", thresholds)


@variant()
def entry(s: Sheet, of: Ref, row: int, column: int) -> Any:
    value = s[of]
    require(isinstance(value, Matrix) and row < value.rows and column < value.cols, "no such entry")
    return value[row, column]


@variant(CLASS)
def chi_cut(s: Sheet, k: int) -> Form:
    """Where the discriminant changes sign, in terms of its chi-squared variable."""
    return -QUANTITIES["stationary_value"]() / QUANTITIES["chi_scale"](k)


@variant(kind="vector")
def any_direction(s: Sheet) -> Form:
    return trial_direction(s)


def function_of(quantity: Quantity) -> Quantity | None:
    """The function of x whose value at a point this quantity is."""
    return QUANTITIES.get(quantity.name.removesuffix("_at")) if "_at" in quantity.name else None
