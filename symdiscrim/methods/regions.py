"""One variable: the cut points, and the intervals that each class gets."""

import sympy as sp

from symdiscrim.core.errors import Unavailable
from symdiscrim.core.forms import Form, Name, Value
from symdiscrim.core.sheet import CLASS, Axis, Sheet, quantity
from symdiscrim.methods.boundary import score_cut, score_weights, side
from symdiscrim.methods.kinds import has_one_cut, require
from symdiscrim.methods.notation import class_name, probability

OPTION = Axis("option", lambda s: [*s.classes, *["reject"] * (s.problem.reject_cost is not None)])


@quantity(answer="thresholds")
def thresholds(s: Sheet) -> tuple[sp.Expr, ...]:
    require(s.problem.dimension == 1 and has_one_cut(s), "it is defined for one variable")
    return (s.evaluate(Value(s[score_cut()] / s[score_weights()])),)


@quantity(None, CLASS, answer="regions")
def region(s: Sheet, k: int) -> tuple[tuple[sp.Expr, sp.Expr], ...]:
    (cut,) = s[thresholds()]
    require(s[score_weights()] == 1, "it is not known which mean is the greater", "Add `assume`.")
    return ((cut, sp.oo) if (side(s) > 0) == (k == 0) else (-sp.oo, cut),)


def _chance_symbol(s: Sheet, true: int, option: int | str) -> Form:
    event = class_name(s, option) if isinstance(option, int) else Name("R", "0")
    return probability(event, class_name(s, true))


@quantity(_chance_symbol, CLASS, OPTION)
def chance(s: Sheet, true: int, option: int | str) -> Form:
    """The probability that a member of class `true` gets this option."""
    raise Unavailable("", "error rates of this rule are not derived")
