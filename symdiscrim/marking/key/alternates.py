"""Things that people calculate and we do not: parts of our quantities, and other books' forms.

Each is put together from the cells of the sheet, so slips and follow-through reach it too.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix, from_rows, vector
from symdiscrim.core.forms import HALF, Form, Value, add, exp, log, op, sqrt
from symdiscrim.core.sheet import (
    CLASS,
    POINT,
    QUANTITIES,
    Axis,
    Kind,
    Quantity,
    Ref,
    Rule,
    Sheet,
    called,
)
from symdiscrim.methods.canonical.axes import eigenvalue
from symdiscrim.methods.decisions.discriminant import cutoff, discriminant_at, weights
from symdiscrim.methods.decisions.odds import likelihood_ratio, ratio_threshold
from symdiscrim.methods.decisions.regions import thresholds
from symdiscrim.methods.decisions.shift import shift
from symdiscrim.methods.densities.densities import density, density_at, spread_size
from symdiscrim.methods.densities.distances import distance_at, separation
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.densities.scores import log_prior, score_at
from symdiscrim.methods.fisher.lagrange import multiplier
from symdiscrim.methods.fisher.ratio import between_squares, ratio, total_squares
from symdiscrim.methods.kinds import (
    has_two_classes,
    is_bayes,
    is_linear,
    require,
    require_two_classes,
)
from symdiscrim.methods.moments.means import mean, mean_difference
from symdiscrim.methods.moments.priors import cost, prior
from symdiscrim.methods.moments.scatter import (
    between,
    class_covariance,
    covariance,
    outer,
    pooled_divisor,
    within,
)
from symdiscrim.methods.notation import coordinates, inner
from symdiscrim.methods.rates.errors import assignment, class_error, error, expected_cost
from symdiscrim.methods.rates.spans import standard_deviation
from symdiscrim.methods.validation.best_rule import BESIDE, under_bayes, weighs_costs

ALTERNATES: list[Quantity] = []
FOREIGN: set[Quantity] = set()  # other books' conventions, which the report names


def unlisted(*over: Axis, kind: Kind = "value") -> Callable[[Rule], Quantity]:
    """Declare a quantity that is no part of any solution."""
    return lambda rule: Quantity(rule.__name__, rule, None, over, kind, None, None)


def alternate(
    *over: Axis, kind: Kind = "value", is_foreign: bool = False
) -> Callable[[Rule], Quantity]:
    """Declare a quantity that any value in a script is compared with."""

    def declare(rule: Rule) -> Quantity:
        ALTERNATES.append(declared := unlisted(*over, kind=kind)(rule))
        if is_foreign:
            FOREIGN.add(declared)
        return declared

    return declare


@unlisted()
def member(s: Sheet, of: Ref, number: int) -> Any:
    """One of several roots."""
    require(number < len(s[of]), "there are fewer roots")
    return s[of][number]


@unlisted()
def entry(s: Sheet, of: Ref, row: int, column: int) -> Any:
    value = s[of]
    require(isinstance(value, Matrix) and row < value.rows and column < value.cols, "no such entry")
    return value[row, column]


@unlisted(kind="matrix")
def array(s: Sheet, *rows: tuple[Ref, ...]) -> Matrix:
    """The values of one quantity, written as a vector or a table."""
    values = [[s[ref] for ref in row] for row in rows]
    require(not any(isinstance(v, Matrix | tuple) for row in values for v in row), "not numbers")
    return from_rows(values)


@cache
def function_of(quantity: Quantity) -> Quantity:
    """The function of x whose value at a point this quantity is."""
    if quantity.name.endswith("_at") and quantity.name[:-3] in QUANTITIES:
        return QUANTITIES[quantity.name[:-3]]

    def anywhere(s: Sheet, *index: Any) -> Any:
        require(s.problem.dimension, "the problem has no variables")
        densities = {density_at(0, k): s[density(k)] for k in s.classes if not s.problem.is_normal}
        return s.suppose({point(0): vector(coordinates(s)), **densities}, quantity(0, *index))

    return Quantity(quantity.name, anywhere, None, quantity.over[1:], quantity.kind, None, None)


@called("I E I_2 I_3 I_p")
@alternate(kind="matrix")
def identity(s: Sheet) -> Matrix:
    require(s.problem.dimension, "the problem has no variables")
    return Matrix.eye(s.problem.dimension)


@called("n ν df f")
@alternate()
def degrees_of_freedom(s: Sheet) -> Form:
    return pooled_divisor(s)


@called("d δ diff Δ D")
@alternate(kind="vector")
def reverse_difference(s: Sheet) -> Form:
    return -mean_difference()


@alternate(kind="vector")
def sum_of_means(s: Sheet) -> Form:
    return add(mean(k) for k in s.classes)


@alternate(POINT, CLASS, kind="signless")
def deviation_at(s: Sheet, i: int, k: int) -> Form:
    return point(i) - mean(k)


@called("S_W S_w SW Sw S", words="within, 群内, 級内, クラス内, 组内, 类内, внутри")
@alternate(kind="matrix", is_foreign=True)
def covariances_added(s: Sheet) -> Form:
    return add(class_covariance(k) for k in s.classes)


@called("S_W S_w SW Sw")
@alternate(kind="matrix", is_foreign=True)
def covariances_averaged(s: Sheet) -> Form:
    return add(prior(k) * class_covariance(k) for k in s.classes)


@called("B S_B S_b SB Sb")
@alternate(kind="matrix", is_foreign=True)
def difference_squared(s: Sheet) -> Form:
    require_two_classes(s)
    return outer(s, mean_difference())


@called("B S_B S_b SB Sb")
@alternate(kind="matrix", is_foreign=True)
def between_averaged(s: Sheet) -> Form:
    require(s.problem.has_sizes, "there are no class sizes")
    return between() / s.problem.size


def spreads(s: Sheet) -> list[Form]:
    """The matrices that books use in the denominator of Fisher's criterion."""
    require(has_two_classes(s) and s.problem.has_sizes, "it is defined for two samples")
    return [within(), covariances_added(), covariance()]


SPREAD = Axis("spread", lambda s: range(len(spreads(s))))


@alternate(SPREAD, kind="matrix")
def spread_inverse(s: Sheet, which: int) -> Form:
    return spreads(s)[which] ** -1


@alternate(SPREAD)
def spread_determinant(s: Sheet, which: int) -> Form:
    return op("det", spreads(s)[which])


@alternate(SPREAD, kind="matrix", is_foreign=True)
def other_scatter_ratio(s: Sheet, which: int) -> Form:
    return spread_inverse(which) * difference_squared()


@called("J J_max J(a) J(w) λ λ_#", words="eigenvalue, 固有値, 特征值, 特征根, собственн")
@alternate(SPREAD, is_foreign=True)
def other_criterion(s: Sheet, which: int) -> Form:
    """Fisher's criterion at its greatest, in books whose between-class matrix is ddᵀ."""
    return inner(s, mean_difference(), spread_inverse(which) * mean_difference())


@unlisted(SPREAD)
def other_polynomial(s: Sheet, which: int) -> Form:
    return op("det", other_scatter_ratio(which) - Value(multiplier(s)) * identity())


@called("λ λ_#")
@alternate()
def zero_eigenvalue(s: Sheet) -> Any:
    require(len(s.refs(eigenvalue)) < s.problem.dimension, "no eigenvalue is zero")
    return sp.S.Zero


@called("S_W SS_W SSW SW S_w S_E Q_W")
@alternate()
def within_squares(s: Sheet) -> Form:
    return total_squares() - between_squares()


@called("η^2 F J J(a) J(w)")
@alternate()
def squares_ratio(s: Sheet) -> Form:
    return between_squares() / total_squares()


@called("J J(a) J(w) F")
@alternate()
def squares_to_within(s: Sheet) -> Form:
    return between_squares() / within_squares()


@called("J F λ θ")
@alternate(is_foreign=True)
def ratio_to_within(s: Sheet) -> Form:
    return ratio() / (1 - ratio())


@called("c(@|@) C(@|@) L(@|@) λ(@|@) cost(@|@) c_@@ C_@@ L_@@ λ_@@")
@alternate(CLASS, CLASS)
def cost_given(s: Sheet, assigned: int, true: int) -> Form:
    return cost(true, assigned)


@called("P(@|@) Pr(@|@) p(@|@) e(@|@) P_@@ p_@@")
@alternate(CLASS, CLASS)
def chance_given(s: Sheet, assigned: int, true: int) -> Form:
    if not has_two_classes(s) or s.problem.reject_cost is not None:
        return assignment(true, assigned)
    return 1 - class_error(true) if assigned == true else class_error(true)


@called("α β")
@alternate(CLASS)
def kind_of_error(s: Sheet, k: int) -> Form:
    return class_error(k)


@called("E_@ ε_@ e_@")
@alternate(CLASS)
def weighted_error(s: Sheet, k: int) -> Form:
    return prior(k) * class_error(k)


@alternate()
def accuracy(s: Sheet) -> Form:
    return 1 - error()


@called("c k t θ h", words=", ".join(cutoff.words))
@alternate()
def log_threshold(s: Sheet) -> Form:
    return -shift()


@called("k τ η θ λ λ_0 c t")
@alternate()
def reverse_threshold(s: Sheet) -> Form:
    return 1 / ratio_threshold()


@called("Λ L LR λ V l r")
@alternate(POINT)
def reverse_ratio_at(s: Sheet, i: int) -> Form:
    return 1 / likelihood_ratio(i)


@alternate(POINT)
def odds_at(s: Sheet, i: int) -> Form:
    return likelihood_ratio(i) * prior(0) / prior(1)


@called("w_0 b_0 a_0 β_0 b c_0 c")
@alternate()
def intercept(s: Sheet) -> Form:
    return -cutoff()


@called("m c y_0 y_c z_0 w_0 b_0 a_0 ybar zbar k b", words="midpoint, 中点, середин")
@alternate()
def midpoint_score(s: Sheet) -> Form:
    return cutoff() + shift()


@called("f_@ mtilde_@ ybar_@ Ybar_@ zbar_@ Zbar_@ y_@ z_@ Z_@ m_@ μ_@ L(@)")
@alternate(CLASS)
def weighted_mean(s: Sheet, k: int) -> Form:
    return inner(s, weights(), mean(k))


@called("y_0 z_0 y Y z Z f u L D d g W", words="score, 得点, 得分")
@alternate(POINT)
def weighted_sum_at(s: Sheet, i: int) -> Form:
    return inner(s, weights(), point(i))


@called("f g h W d D L z Z y Y u U")
@alternate(POINT)
def unshifted_at(s: Sheet, i: int) -> Form:
    return discriminant_at(i) - shift()


@called("D_@ d_@ ρ_@ ρ(x,@) d(x,@) D(x,@) MD_@", words="distance, 距離, 距离, расстояни")
@alternate(POINT, CLASS)
def root_distance_at(s: Sheet, i: int, k: int) -> Form:
    return sqrt(distance_at(i, k))


@called("Δ D d δ")
@alternate()
def half_separation(s: Sheet) -> Form:
    return sqrt(separation()) / 2


@called("z Z u z_@ Z_@ u_@")
@alternate(POINT, CLASS)
def standard_score_at(s: Sheet, i: int, k: int) -> Form:
    return deviation_at(i, k) / standard_deviation(k)


@called("f_@ L_@ p_@ f(x|@) p(x|@) P(x|@)")
@alternate(POINT, CLASS, is_foreign=True)
def kernel_at(s: Sheet, i: int, k: int) -> Form:
    """A normal density, without the factor that all classes share."""
    require(s.problem.is_normal, "the classes share no factor")
    kernel = exp(-(HALF * distance_at(i, k)))
    return kernel if is_linear(s) else kernel / sqrt(spread_size(s, k))


@alternate(POINT, CLASS)
def joint_kernel_at(s: Sheet, i: int, k: int) -> Form:
    return prior(k) * kernel_at(i, k)


def _other_scores(s: Sheet, i: int, k: int) -> list[Form]:
    """Books drop different terms that all classes share, and some minimise −2 times the score."""
    logs = [log(prior(k) * density_at(i, k))]
    if s.problem.is_normal:
        spread = HALF * log(spread_size(s, k))
        logs += [score_at(i, k), log_prior(k) - HALF * distance_at(i, k) - spread]
        if is_linear(s):
            logs.append(log_prior(k) - HALF * distance_at(i, k))
    if len({s[prior(j)] for j in s.classes}) == 1 or not is_bayes(s):
        logs += [form - log_prior(k) for form in logs]
    return [*logs, *[-2 * form for form in logs]]


SCORE_FORM = Axis("form", lambda s: range(len(_other_scores(s, 0, 0))))


@called("g_@ δ_@ d_@ L_@ f_@ h_@ W_@ Y_@ y_@ z_@ Z_@ u_@ F_@ Q_@ D_@ D_@^2 d_@^2")
@alternate(POINT, CLASS, SCORE_FORM, is_foreign=True)
def other_score_at(s: Sheet, i: int, k: int, which: int) -> Form:
    forms = _other_scores(s, i, k)
    require(which < len(forms), "the priors cannot be left out")
    return forms[which]


def _beside_given_rule(of: Quantity) -> None:
    """Whoever works out the Bayes rule beside another uses the same letters for both."""

    def rule(s: Sheet, *index: Any) -> Form:
        asked = [best for best in BESIDE if best.answer in s.problem.ask]
        require(asked, "nothing is asked of the Bayes rule")
        return under_bayes(weighs_costs(s, asked[0]), of(*index))

    rule.__name__ = f"bayes_{of.name}"
    called(" ".join(of.names))(alternate(*of.over, kind=of.kind)(rule))


for each in (error, expected_cost, chance_given, class_error, kind_of_error, thresholds, cutoff):
    _beside_given_rule(each)
