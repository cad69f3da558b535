"""Derived expressions on arrays of points, against SymPy's own values."""

import numpy as np
import pytest
import sympy as sp

from symdiscrim.core.algebra.symbols import Phi
from symdiscrim.simulation.numerics.floats import Uncheckable
from symdiscrim.simulation.numerics.formulas import Coordinates

x1, x2 = sp.symbols("x1 x2")
PLANE = Coordinates([sp.Integer(1), sp.Rational(1, 2)])
POINTS = np.array([[0, 1, 2], [0.5, 2.5, 1.5]])


@pytest.mark.parametrize(
    "expression",
    [
        sp.log(2),
        (x1 - 3) ** 2 / 7 - sp.sqrt(2) * x1 * (x2 + 1) + sp.log(3),
        x1**3 - 1 / x2,
        sp.log(x1 / x2) + sp.exp(-abs(x1 - x2)) + sp.atan(x2),
        Phi(x1 - x2) + sp.erf(x2),
        sp.binomial(4, x1) / sp.factorial(x2),
        sp.Piecewise((x1, (x1 < 2) | (x2 > 5)), (sp.Max(x1, x2), True)),
    ],
)
def test_values(expression):
    expected = [float(expression.subs({x1: a + 1, x2: b + 0.5})) for a, b in POINTS.T]
    assert PLANE.formula(expression)(POINTS) == pytest.approx(expected)


def test_a_large_offset_cancels_exactly():
    far = Coordinates([sp.Integer(10**15), sp.S.Zero])
    assert far.formula(sp.expand((x1 - 10**15) ** 2))(POINTS).tolist() == [0, 1, 4]


def test_conditions():
    assert PLANE.condition((x1 > 1) & ~(x2 >= 3))(POINTS).tolist() == [False, False, True]
    assert PLANE.condition(sp.true)(POINTS).all()


@pytest.mark.parametrize("expression", [sp.Symbol("y") + x1, sp.zeta(x1)])
def test_what_cannot_be_evaluated_is_not_guessed(expression):
    with pytest.raises(Uncheckable):
        PLANE.formula(expression)
