"""The level for normal classes: linear in any dimension, quadratic in two variables or more."""

import sympy as sp

from symdiscrim.core.algebra.estimates import error_bound, estimate
from symdiscrim.core.errors import Unavailable
from symdiscrim.core.forms import Form, lift, op
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.calibration.target import excess, level_where_zero
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.decisions.shift import shift
from symdiscrim.methods.rates.log_ratio import normal_between, ratio_deviation, ratio_mean

QUADRATIC_DIGITS, LEAST_DIGITS = 13, 6


def linear_errors(level: Form) -> tuple[Form, Form]:
    """The errors of the rule L + h > 0."""
    return (
        normal_between(None, -level, ratio_mean(0), ratio_deviation(0)),
        op("Phi", (ratio_mean(1) + level) / ratio_deviation(1)),
    )


def linear_level(s: Sheet) -> Form | sp.Expr:
    if (closed := rule_of(s).linear_shift(s)) is not None:
        return closed
    return level_where_zero(lambda h: excess(s, list(map(s.evaluate, linear_errors(lift(h))))))


def normal_log_ratio(s: Sheet) -> sp.Expr:
    return s.suppose({shift(): sp.S.Zero}, discriminant())


def quadratic_level(s: Sheet) -> sp.Expr:
    """Its bound is the least distance at which the excess surely has each sign."""
    from symdiscrim.methods.numerics.standard import precise, standard_form  # it loads NumPy

    first, second = (standard_form(s, normal_log_ratio(s), k) for k in s.classes)

    def falling(level: sp.Expr) -> sp.Expr:
        return excess(s, [first.below(-precise(level)), second.above(-precise(level))])

    level = level_where_zero(falling, QUADRATIC_DIGITS)
    for digits in range(QUADRATIC_DIGITS, LEAST_DIGITS - 1, -1):
        reach = max(abs(level), sp.S.One) / 10**digits
        heights = falling(level - reach), -falling(level + reach)
        if all(height.evalf() > error_bound(height) for height in heights):
            return estimate(level, reach) if abs(level) > reach else sp.S.Zero  # by symmetry
    raise Unavailable("", "the errors are too small to be compared")
