"""The chance of rightly choosing the second class against α, the error on the first.

A normal score gives the curve by a formula. Otherwise it is built in exact stages, and where
those have no closed form it is traced numerically.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.matrices import vector
from symdiscrim.core.forms import PI, QUANTILE, Form, Name, Value, lift, op, relate, sqrt
from symdiscrim.core.problem import Piece
from symdiscrim.core.sheet import Axis, Ref, Rule, Sheet, called, quantity
from symdiscrim.core.writing.display import show
from symdiscrim.methods.densities.densities import is_discrete, law
from symdiscrim.methods.densities.distances import distance_difference, root_separation, separation
from symdiscrim.methods.kinds import has_two_classes, is_linear, may_reject, require
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import class_covariance, shares_variance
from symdiscrim.methods.notation import label
from symdiscrim.methods.presenting import decimal
from symdiscrim.methods.rates.errors import class_error
from symdiscrim.methods.rates.log_ratio import ratio_deviation
from symdiscrim.methods.roc.line import NO_FORMULA, stages_of_line
from symdiscrim.methods.roc.listed import stages_of_counts, stages_of_rows, stages_of_table
from symdiscrim.methods.roc.stages import (
    ORIGIN,
    Chances,
    Stage,
    alpha,
    area_under,
    compact,
    stage_at,
    total,
)
from symdiscrim.methods.univariate.intervals import interval
from symdiscrim.methods.univariate.inverting import HEIGHT, inverse
from symdiscrim.methods.univariate.terms import x
from symdiscrim.methods.validation.confusion import row_decisions

if TYPE_CHECKING:
    from symdiscrim.methods.numerics.tracing import Traced

CURVE = Name("ROC")
MOST_PIECES = 100
MOST_READ = 40  # corners that are cells of their own, so that the area follows a slip in one
USUAL_LEVELS = tuple(sp.Rational(n, 100) for n in (1, 5, 10, 20, 30, 50, 70, 90))
MOST_CORNERS, UNSEEN = 24, 5e-5  # of counts, and the least chance that tells two of them apart


def _require_curve(s: Sheet) -> None:
    require(has_two_classes(s), "it is defined for two classes")
    require(not s.problem.has_likelihoods, "it needs densities, not likelihoods at one item")
    require(not s.problem.is_naive, "it is not derived for naive Bayes", "Give `probabilities`.")


def is_binormal(s: Sheet) -> bool:
    """Whether the score is normal in each class. Rows have an empirical curve instead."""
    problem = s.problem
    return problem.is_normal and not problem.has_rows and (is_linear(s) or shares_variance(s))


@quantity(kind="internal")
def curve_stages(s: Sheet) -> tuple[Stage, ...]:
    _require_curve(s)
    if s.problem.has_rows:
        return stages_of_rows(s)
    if s.problem.is_categorical:
        return stages_of_table(s)
    require(
        not is_binormal(s) and (s.problem.dimension == 1 or not s.problem.is_normal), *NO_FORMULA
    )
    is_on_line = s.problem.dimension == 1 and not is_discrete(s)
    return stages_of_line(s) if is_on_line else stages_of_counts(s)


def exact_stages(s: Sheet) -> tuple[Stage, ...]:
    return s[curve_stages()] if s.has(curve_stages()) else ()


@quantity(kind="internal")
def traced(s: Sheet) -> Traced:
    from symdiscrim.methods.numerics import standard, tracing  # they load NumPy

    problem = s.problem
    has_numbers = not sp.Tuple(*_parameters(s)).free_symbols & set(problem.symbols)
    is_traceable = (problem.is_normal or problem.dimension == 1) and not problem.outcomes
    if problem.has_rows or not (has_numbers and is_traceable):
        s[curve_stages()]  # its refusal says what is missing
        require(False, *NO_FORMULA)
    if problem.is_normal and problem.dimension > 1:
        score = s[distance_difference()]
        return tracing.OfQuadratic(*[standard.standard_form(s, score, k) for k in s.classes])
    laws = [law(s, k) for k in s.classes]
    return tracing.of_counts(laws) if is_discrete(s) else tracing.of_densities(laws)


def _parameters(s: Sheet) -> list[Any]:
    if s.problem.is_normal:
        return [s[of(k)] for of in (mean, class_covariance) for k in s.classes]
    groups = s.problem.groups
    named = [each.parameters for group in groups for each in group.distributions]
    return [*named, *[tuple(vars(piece).values()) for group in groups for piece in group.density]]


def _binormal(s: Sheet, level: Form, distance: Form | None = None) -> Form:
    """A slip may put another value for the distance between the means."""
    if shares_variance(s):
        return op("Phi", (distance or root_separation()) + QUANTILE.of(level))
    lead = separation() + ratio_deviation(0) * QUANTILE.of(level)
    require(s[separation()] != 0, "the two means coincide, so the likelihood ratio is constant")
    return op("Phi", lead / ratio_deviation(1))


def _height(s: Sheet, stage: Stage, level: sp.Expr) -> sp.Expr | None:
    if (height := stage.height()) is None:
        return None
    facts = s.problem.assumptions
    if not level.is_number:
        facts = replace(facts, positive=(*facts.positive, level, 1 - level))
    return compact(tidy(facts.refine(height.xreplace({HEIGHT: level}))))


@quantity(kind="internal")
def curve_pieces(s: Sheet) -> tuple[Piece, ...]:
    """The formula on each stretch of α, or none if one lacks it. Stages in one line make one."""
    pieces: list[Piece] = []
    for stage in (stage for stage in exact_stages(s) if stage.width != 0):
        if (height := _height(s, stage, alpha(s))) is None or len(pieces) == MOST_PIECES:
            return ()
        start = pieces.pop().low if pieces and pieces[-1].formula == height else stage.start[0]
        pieces.append(Piece(height, start, stage.end[0]))
    if pieces and (last := exact_stages(s)[-1]).width == 0 and last.rise != 0:
        pieces.append(Piece(sp.S.One, sp.S.One, sp.S.One))  # rows may end in a leap
    return tuple(pieces)


def _by_cases(s: Sheet) -> sp.Expr:
    *first, last = s[curve_pieces()]
    cases = [(piece.formula, alpha(s) < piece.high) for piece in first]
    return sp.Piecewise(*cases, (last.formula, alpha(s) <= 1)) if cases else last.formula


@quantity(kind="vector")
def curve_corner(s: Sheet, of: Ref, i: int) -> Any:
    """One of the corners that make up the cell `of`, which is the curve."""
    return vector(all_corners(s)[i])


def all_corners(s: Sheet) -> list[Chances]:
    if is_binormal(s):
        return []
    if stages := exact_stages(s):
        return [ORIGIN, *[stage.end for stage in stages]]
    return [found[1:] for found in counted_corners(s)]


def is_polygon(s: Sheet) -> bool:
    return bool(exact_stages(s)) and not any(stage.sweep for stage in exact_stages(s))


def counted_corners(s: Sheet) -> list[tuple[int, sp.Expr, sp.Expr]]:
    """Each count and the corner that it reaches, if few enough of them can be told apart."""
    if s.problem.is_normal or not is_discrete(s) or exact_stages(s):
        return []
    seen = s[traced()].corners_inside(UNSEEN)
    return seen if len(seen) <= MOST_CORNERS else []


def _points(s: Sheet) -> tuple[tuple[sp.Expr, sp.Expr], ...]:
    """The corners of a polygon, or else the curve at the usual levels."""
    if is_polygon(s) or counted_corners(s):
        return tuple(all_corners(s))
    return tuple((level, s[traced()].height(float(level))) for level in USUAL_LEVELS)


def show_chance(s: Sheet, value: Any) -> Form:
    """Shares of rows are ratios of counts, and stay fractions even if the scores are decimals."""
    return show(value, s.style.in_fractions if s.problem.has_rows else s.style)


def _show_curve(s: Sheet, curve: Any) -> Form:
    if isinstance(curve, tuple):
        return op("list", *[op("tuple", *[show_chance(s, p) for p in pair]) for pair in curve])
    if not isinstance(curve, sp.Piecewise):
        return show_chance(s, curve)
    ends = [sp.S.Zero, *[when.lts if when.gts == alpha(s) else when.gts for _, when in curve.args]]
    rows = []
    for i, (formula, _) in enumerate(curve.args):
        low, high = (show_chance(s, end) for end in ends[i : i + 2])
        span = interval(low, high, [True, i == len(ends) - 2], Value(alpha(s)))
        when = relate(Value(alpha(s)), "=", high) if low == high else span
        rows.append(op("row", show_chance(s, formula), when))
    return op("cases", *rows)


def has_formula(s: Sheet) -> bool:
    return is_binormal(s) or bool(s[curve_pieces()])


@called(
    "ROC R β P_D P_d TPR Se H D power", words="roc, power, detection, 検出, 检测, 功效, мощност"
)
@quantity(lambda s: CURVE.of(alpha(s)) if has_formula(s) else CURVE, answer="roc", show=_show_curve)
def roc(s: Sheet) -> Any:
    """A formula in α where there is one, and otherwise a list of points."""
    _require_curve(s)
    if is_binormal(s):
        return _binormal(s, Value(alpha(s)))
    return _by_cases(s) if has_formula(s) else _points(s)


def is_concentric(s: Sheet) -> bool:
    """One normal variable, with one mean and two variances."""
    is_own = s.problem.is_normal and not (is_binormal(s) or s.problem.has_rows)
    return is_own and s.problem.dimension == 1 and s[mean(0)] == s[mean(1)]


@called("AUC A AUROC A_z S θ", words="area, auc, 面積, 面积, площад")
@quantity(Name("AUC"), answer="auc", show=show_chance)
def auc(s: Sheet) -> Any:
    _require_curve(s)
    if is_binormal(s):
        if shares_variance(s):
            return op("Phi", root_separation() / sqrt(2))
        return op("Phi", separation() / sqrt(ratio_deviation(0) ** 2 + ratio_deviation(1) ** 2))
    if is_concentric(s) and (order := s.sign(s[class_covariance(1)] - s[class_covariance(0)])):
        small, large = s.refs(class_covariance)[::order]
        return (2 / PI) * op("atan", sqrt(large / small))
    if is_polygon(s) and len(exact_stages(s)) < MOST_READ:
        ends = [tuple(s[curve_corner(roc(), i)]) for i in range(len(exact_stages(s)) + 1)]
        return total((c - a) * (b + d) / 2 for (a, b), (c, d) in pairwise(ends))
    if _is_one_sweep(s) and (found := area_under(s.problem.assumptions, s[roc()], alpha(s))):
        return found
    areas = [stage.area(s.problem.assumptions) for stage in exact_stages(s)]
    return total(areas) if areas and None not in areas else s[traced()].area()


def _is_one_sweep(s: Sheet) -> bool:
    """Whether one formula gives the whole curve, from which the other answers then follow."""
    return len(s[curve_pieces()]) == 1 and not is_polygon(s)


def _levels(s: Sheet) -> range:
    require(
        s.problem.roc_levels, "it needs levels to read the curve at", "Add roc_levels = [0.05]."
    )
    return range(len(s.problem.roc_levels))


LEVEL = Axis("level", _levels)


@called("ROC R β P_D P_d TPR power", words="power, detection, 検出, 检测, 功效, мощност")
@quantity(
    lambda s, i: CURVE.of(decimal(s.problem.roc_levels[i])),
    LEVEL,
    answer="roc_values",
    show=show_chance,
)
def roc_value(s: Sheet, i: int) -> Any:
    _require_curve(s)
    level = s.problem.roc_levels[i]
    if is_binormal(s):
        return _binormal(s, Value(level))
    if _is_one_sweep(s):
        return Value(s[roc()].xreplace({alpha(s): level}))
    if stages := exact_stages(s):
        height = _height(s, stage_at(s.problem.assumptions, stages, level), level)
        if height is not None:
            return height
    require(level.is_number, *NO_FORMULA)
    return s[traced()].height(float(level))


def _share_chosen(s: Sheet, k: int) -> Form:
    made = s[row_decisions(k)]
    return lift(made.counts[label(s, 1)]) / len(made)


@called("P", words="operating point, 動作点, 工作点, рабочая точка")
@quantity(Name("OP"), kind="vector", answer="operating_point")
def operating_point(s: Sheet) -> Form:
    """Where the problem's own rule lies: its α, and its chance of rightly choosing the second."""
    _require_curve(s)
    require(
        not may_reject(s), "a rule that may decline has no point on it", "Remove `reject_cost`."
    )
    if s.problem.has_rows:
        return op("tuple", _share_chosen(s, 0), _share_chosen(s, 1))
    return op("tuple", class_error(0), 1 - class_error(1))


def _complement(right: Rule) -> Rule:
    """The slip of giving 1 less the right value, where that is no list of points."""

    def slip(s: Sheet, *index: int) -> Any:
        value = right(s, *index)
        if isinstance(value, sp.Piecewise):
            return sp.Piecewise(*[(1 - formula, when) for formula, when in value.args])
        return None if isinstance(value, tuple) else 1 - lift(value)

    return slip


def _squared(wrong: Callable[..., Form]) -> Rule:
    return lambda s, *index: wrong(s, *index) if is_binormal(s) and shares_variance(s) else None


for _chance in (roc, roc_value):
    _chance.slip("miss-for-detection")(_complement(_chance.rule))
auc.slip("area-above")(_complement(auc.rule))
roc.slip("squared-distance-for-distance")(
    _squared(lambda s: _binormal(s, Value(alpha(s)), separation()))
)
roc_value.slip("wrong-tail")(
    _squared(lambda s, i: _binormal(s, 1 - Value(s.problem.roc_levels[i])))
)
auc.slip("difference-of-two")(_squared(lambda s: op("Phi", root_separation())))
auc.slip("area-as-accuracy")(_squared(lambda s: op("Phi", root_separation() / 2)))
operating_point.slip("miss-for-detection")(
    lambda s: None if s.problem.has_rows else op("tuple", class_error(0), class_error(1))
)


@roc.slip("axes-exchanged")
def _(s: Sheet) -> Any:
    if is_binormal(s):
        return _binormal(s, Value(alpha(s)), -root_separation()) if shares_variance(s) else None
    if not _is_one_sweep(s):
        return None
    height = s[curve_pieces()][0].formula.xreplace({alpha(s): x})
    mirrored = inverse(s.problem.assumptions, height, (sp.S.Zero, sp.S.One))
    return None if mirrored is None else mirrored.xreplace({HEIGHT: alpha(s)})


@auc.slip("ties-not-halved")
def _(s: Sheet) -> sp.Expr | None:
    return sum(each.width * each.start[1] for each in exact_stages(s)) if is_polygon(s) else None
