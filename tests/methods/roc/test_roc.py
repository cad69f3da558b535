"""ROC curves against hand derivations and SciPy, and a witness that can fail."""

import numpy as np
import pytest
import sympy as sp
from scipy import stats

import symdiscrim
from symdiscrim.simulation import check

alpha, HALF = sp.Symbol("alpha"), sp.S.Half
EVERY = ["roc", "auc", "roc_values", "operating_point"]


def problem(key, first, second, **keys):
    return {"classes": {"A": {key: first}, "B": {key: second}}, "ask": ["roc", "auc"], **keys}


def answers(*given, **keys):
    return symdiscrim.solve(problem(*given, **keys), simulate=False).answers


@pytest.mark.parametrize(
    ("first", "second", "level", "height", "area"),
    [
        ("Exp(1)", "Exp(2)", HALF, "3/4", "2/3"),  # low values speak for B: 1 − (1 − α)²
        ("U(0, 2)", "U(1, 4)", 0, "2/3", "11/12"),  # B alone has (2, 4)
        ("Laplace(0, 1)", "Laplace(1, 1)", HALF / 2, "1 - 1/E", "1 - 3/(4*E)"),
        ("Bernoulli(1/4)", "Bernoulli(1/2)", HALF, "2/3", "5/8"),
    ],
)
def test_a_formula_and_its_area(first, second, level, height, area):
    found = answers("distribution", first, second)
    assert sp.expand(found["roc"].subs(alpha, level)) == sp.S(height)
    assert found["auc"] == sp.S(area)


def test_a_high_power_is_not_multiplied_out():
    # α = 1 − exp(−u²/32), and the height is 1 − exp(−2u²).
    found = answers("distribution", "Rayleigh(4)", "Rayleigh(0.5)")
    assert (found["roc"], found["auc"]) == (1 - (1 - alpha) ** 64, sp.Rational(64, 65))


def test_a_curve_with_no_formula():
    found = answers("distribution", "Gamma(2, 2)", "Gamma(2, 1)")
    levels, heights = np.array(found["roc"], float).T
    assert heights == pytest.approx(stats.gamma.sf(stats.gamma.isf(levels, 2, scale=0.5), 2))
    assert found["auc"] == sp.Rational(20, 27)


def test_counts_are_listed_at_their_corners():
    found = answers("distribution", "Poisson(1)", "Poisson(3)")
    tails = [stats.poisson.sf(np.arange(6, -1, -1), rate) for rate in (1, 3)]
    assert pytest.approx(np.array(tails), abs=1e-8) == np.array(found["roc"], float).T


def test_scores_with_a_tie_and_a_last_leap():
    first, second = [0.2, 0.3, 0.6], [0.1, 0.3, 0.8, 0.9, 0.95]
    solution = symdiscrim.solve(problem("rows", first, second), simulate=False)
    pairs = stats.mannwhitneyu(second, first).statistic
    assert solution.answers["auc"] == sp.Rational(pairs) / 15
    heights = [solution.answers["roc"].subs(alpha, level) for level in (HALF, sp.S(5) / 6, 1)]
    assert heights == [sp.Rational(7, 10), sp.Rational(4, 5), 1]
    assert "= 7/10" in solution.text()


@pytest.mark.parametrize("name", EVERY)
def test_the_witness_refuses_the_answers_of_another_problem(name):
    near, far = (
        symdiscrim.solve(
            problem("mean", 0, mean, variance=1, roc_levels=[0.1], ask=[name]), simulate=False
        )
        for mean in (1, "3/2")
    )
    own = check(near.sheet.problem, near.answers, 5000, only_asked=True)
    assert own.agrees and not own.unchecked
    other = check(near.sheet.problem, far.answers, 5000, only_asked=True)
    assert name in {failure.name for failure in other.failures}
