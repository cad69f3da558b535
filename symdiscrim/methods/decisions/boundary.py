"""The boundary of two classes. A linear one is a score aᵀx and a cut, in plain numbers."""

from math import gcd
from typing import Any

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core import forms
from symdiscrim.core.algebra.exact import LARGEST_WHOLE_WEIGHT, in_whole_numbers
from symdiscrim.core.algebra.matrices import flat, is_rational, multiple, primitive
from symdiscrim.core.forms import Form, Name, Value, lift, op, relate
from symdiscrim.core.sheet import POINT, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, shown
from symdiscrim.core.writing.display import scaled
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.discriminant import (
    centre,
    discriminant,
    is_not_normal,
    is_worked_by_distances,
    linear_function,
    ratio_discriminant,
    weights,
)
from symdiscrim.methods.decisions.shift import open_rule, shift
from symdiscrim.methods.densities.distances import distance_difference, means_coincide
from symdiscrim.methods.densities.points import at_point, point
from symdiscrim.methods.densities.polynomials import constant, outside, slopes
from symdiscrim.methods.kinds import (
    has_one_cut,
    is_bayes,
    is_calibrated,
    is_linear_pair,
    is_shifted,
    require,
    require_linear_pair,
)
from symdiscrim.methods.notation import X, coordinates, inner, label, observation, sides
from symdiscrim.methods.presenting import abreast
from symdiscrim.methods.univariate.inequalities import is_linear_in_x
from symdiscrim.methods.univariate.solving import linear_root, powers_of

MOST_SYMBOLS_CANCELLED = 8  # with more, the search for a common factor is slow and seldom finds one
MOST_TERMS_REPEATED = 8


@quantity(Name("a"), kind="vector")
def score_weights(s: Sheet) -> Matrix:
    """w in smallest whole numbers, if they are small and the sign of the factor is known."""
    require_linear_pair(s)
    w = slopes(s, s[discriminant()])
    require(any(flat(w)), "the two means coincide, so there is no boundary")
    if len(w.free_symbols) > MOST_SYMBOLS_CANCELLED:
        return w
    a = primitive(w)
    is_small = all(abs(c) <= LARGEST_WHOLE_WEIGHT for c in sp.Tuple(*flat(a)).atoms(sp.Rational))
    is_plainer = is_rational(a) or sp.count_ops(a) < sp.count_ops(w)
    return a if is_small and is_plainer and s.sign(multiple(w, a)) else w


@quantity()
def score_scale(s: Sheet) -> sp.Expr:
    """The factor by which w exceeds a."""
    return multiple(slopes(s, s[discriminant()]), s.matrix(score_weights()))


def side(s: Sheet) -> int:
    """1 if the first class lies above the cut, and −1 if below."""
    return -1 if s.sign(s[score_scale()]) == -1 else 1


def is_bare(s: Sheet) -> bool:
    """Whether the score is the one variable itself."""
    return s.problem.dimension == 1 and s.has(score_weights()) and s[score_weights()] == 1


@quantity(lambda s: X if is_bare(s) else Name("Y"))
def projection(s: Sheet) -> Form:
    return inner(s, score_weights(), observation(s))


@called("c y_c y_0 m z_0 Z_c z_c Z_0 C k t θ ybar zbar Zbar Y_c Y_0")
@quantity(lambda s: Name("x" if is_bare(s) else "y", "c"))
def score_cut(s: Sheet) -> Form:
    return Value(constant(s[discriminant()]) / -s[score_scale()])


@score_cut.slip("prior-on-rescaled-score")
def _(s: Sheet) -> Form | None:
    return inner(s, score_weights(), centre(s)) - side(s) * shift() if is_shifted(s) else None


def _inequality(s: Sheet, direction: int) -> Any:
    relation = sp.StrictGreaterThan if direction > 0 else sp.StrictLessThan
    return relation(s[projection()], s[score_cut()], evaluate=False)


@quantity(kind="inequality", answer="inequality")
def inequality(s: Sheet) -> Any:
    """What holds where the first class is chosen."""
    require(s.problem.reject_cost is None, "with a reject cost the rule has two cuts")
    return _inequality(s, side(s))


@inequality.slip("inequality-not-reversed")
def _(s: Sheet) -> Any:
    return _inequality(s, -side(s))


@called(words="boundary, 境界, 边界, 界面, границ")
@quantity(Name("Z"), kind="equation", answer="boundary")
def boundary(s: Sheet) -> Form:
    return (
        projection() - score_cut()
        if is_linear_pair(s)
        else Value(in_whole_numbers(s[discriminant()]))
    )


@quantity(lambda s, i: Name("Z").of(point(i)), POINT)
def boundary_at(s: Sheet, i: int) -> Form:
    return at_point(s, boundary(), i)


@explains(boundary, inequality, when=is_linear_pair)
def linear_boundary(d: Derivation) -> None:
    s = d.sheet
    d.need(linear_function)
    d.part("rule.boundary_title")
    if means_coincide(s):
        d.step("rule.no_boundary")
        return
    if rule_of(s).is_projection and boundary in d.asked:
        _centred_score(d)
    if s.problem.dimension == 2 and boundary in d.asked:
        _solved_line(d)
    if has_one_cut(s):
        _explain_inequality(d)
    else:
        d.finds(boundary())
        zero = relate(Value(s[boundary()]), "=", 0)
        d.step("rule.equal_risk", iff(relate(discriminant(), "=", 0), d.framed(zero, boundary)))


def _centred_score(d: Derivation) -> None:
    s = d.sheet
    if s[score_scale()] == 1:
        d.finds(boundary())
        d.step("rule.same_score", score=relate(boundary(), "=", discriminant()))
        return
    above, below = (0, 1) if side(s) > 0 else (1, 0)
    d.step(
        "rule.centred_score",
        d.result(boundary()),
        score=boundary(),
        above=label(s, above),
        below=label(s, below),
    )


def _explain_inequality(d: Derivation) -> None:
    s = d.sheet
    d.finds(inequality(), boundary(), score_weights(), score_cut())
    is_long = s.problem.dimension > MOST_TERMS_REPEATED and s[score_scale()] == 1
    short = relate(inner(s, weights(), observation(s)), ">", shown(s, score_cut()))
    rule = d.framed(short if is_long else shown(s, inequality()), inequality, boundary)
    cut, decimal = shown(s, score_cut()), d.decimal(s[score_cut()])
    in_decimals = [equalities(cut, *decimal)] if decimal and not forms.is_rounded(cut) else []
    key = "rule.inequality" if side(s) > 0 else "rule.inequality_reversed"
    d.step(key, abreast(iff(relate(discriminant(), ">", 0), rule), *in_decimals), **sides(s))


def _solved_line(d: Derivation) -> None:
    s = d.sheet
    a = s.matrix(score_weights())
    j = 1 if a[1] != 0 else 0
    if not (sign := s.sign(a[j])):
        return
    x = coordinates(s)[j]
    solved = s.evaluate(Value(x) - boundary() / Value(a[j]))
    last = d.show(solved) if rule_of(s).is_projection else d.framed(d.show(solved), boundary)
    links = (d.show(x), *_before_cancelling(d, j, solved), last)
    equation = equalities(*links)
    d.step("rule.solve", iff(relate(discriminant(), "=", 0), equation), variable=Value(x))
    high, low = (0, 1) if sign * side(s) > 0 else (1, 0)
    d.step("rule.above" if j else "rule.right_of", high=label(s, high), low=label(s, low))
    if is_bayes(s) and s[shift()] != 0:
        d.step("rule.parallel")


def _before_cancelling(d: Derivation, j: int, solved: sp.Expr) -> list[Form]:
    """The line as it comes from dividing by the printed coefficient: (102/70) log(π_A/π_B)."""
    s, w = d.sheet, d.sheet.matrix(weights())[j]
    if s[shift()] == 0 or not w.is_Rational or not is_worked_by_distances(s):
        return []
    top = outside(s, s[distance_difference()]).as_numer_denom()[1]
    bottom = abs(w) * top
    if not (top.is_Integer and bottom.is_Integer) or gcd(top, bottom) == 1 or s.style.decimals:
        return []
    sign, logarithm = (-s[shift()] * sp.sign(w)).as_coeff_Mul()
    if abs(sign) != 1 or bottom == 1:
        return []
    rest = s.evaluate(Value(solved) + shift() / Value(w))
    term = scaled(sign, op("product", lift(int(top)) / int(bottom), d.show(logarithm)), s.style)
    return [forms.add([*forms.parts(d.show(rest), "sum"), term] if rest != 0 else [term])]


@explains(boundary, when=is_not_normal)
def zeros(d: Derivation) -> None:
    s = d.sheet
    d.need(ratio_discriminant)
    open_rule(d)
    d.finds(boundary())
    if not s[boundary()].has(*coordinates(s)):
        d.step("ratio.constant")
        return
    zero = d.framed(relate(shown(s, boundary()), "=", 0), boundary)
    solved = []
    if s.problem.dimension == 1 and is_linear_in_x(s[boundary()]):
        slope, constant = powers_of(s[boundary()])
        if s.sign(slope):
            solved = [relate(X, "=", linear_root(s.problem.assumptions, slope, constant))]
    key = "ratio.at_threshold" if is_calibrated(s) else "ratio.zero"
    d.step(key, iff(relate(discriminant(), "=", 0), zero, *solved))
