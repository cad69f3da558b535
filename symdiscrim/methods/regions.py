"""One variable: the cut points, and the intervals that each class gets."""

import sympy as sp

from symdiscrim.core.forms import Value
from symdiscrim.core.sheet import CLASS, Sheet, quantity
from symdiscrim.methods.boundary import score_cut, score_weights, side
from symdiscrim.methods.kinds import has_one_cut, require


@quantity(answer="thresholds")
def thresholds(s: Sheet) -> tuple[sp.Expr, ...]:
    require(s.problem.dimension == 1 and has_one_cut(s), "it is defined for one variable")
    return (s.evaluate(Value(s[score_cut()] / s[score_weights()])),)


@quantity(None, CLASS, answer="regions")
def region(s: Sheet, k: int) -> tuple[tuple[sp.Expr, sp.Expr], ...]:
    (cut,) = s[thresholds()]
    require(s[score_weights()] == 1, "it is not known which mean is the greater", "Add `assume`.")
    return ((cut, sp.oo) if (side(s) > 0) == (k == 0) else (-sp.oo, cut),)
