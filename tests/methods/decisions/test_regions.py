"""What the working says on the way to the regions."""

import pytest

from tests.methods.densities.problems import named, problem, solved, typed

LAPLACE = problem(named("Laplace(0, 1)"), named("Laplace(2, 2)"), reject_cost=0.3)
CASES = {
    "an inequality that fails": (
        LAPLACE,
        "x < −2 − 2 log(7/6) This holds nowhere in the range, so rejection wins",
        "x > 2 log(14/3) − 2 This holds throughout the range, so class B wins",
    ),
    "thresholds named alike": (
        problem(named("Exp(1)"), named("Normal(2, 1)")),
        "t₁ < x < t₂ or x > t₃",
    ),
    # 2(1 + (x − 5)²) > 1 + (x − 3)²
    "a factor 1/π": (
        problem(named("Cauchy(3, 1)", prior="2/3"), named("Cauchy(5, 1)")),
        "⇔ x² − 14x + 42 > 0",
    ),
    # ∫ (x/2) exp(−5x²/16) dx
    "the root of a square": (
        problem(
            typed("x exp(-x^2/2)", [0, "oo"]),
            typed("(x/4) exp(-x^2/8)", [0, "oo"]),
            ask=["bhattacharyya_bound"],
        ),
        "= 4/5 This gives the Bhattacharyya bound",
    ),
    # The errors are 1 − 4^(−1/3) and 4^(−4/3). To six places they would give 263.7645.
    "digits enough for a large cost": (
        problem(
            named("Exp(1)", cost_if_assigned={"B": 1000}),
            named("Exp(4)", cost_if_assigned={"A": 1000}),
        ),
        "1000·0.3700395 + (1/2)·1000·0.1574901 ≈ 263.7648",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_working_says(name):
    source, *phrases = CASES[name]
    text = " ".join(solved(source).text().replace("═", "").split())
    for phrase in phrases:
        assert phrase in text
