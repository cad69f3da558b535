"""The working makes no leap, and takes no empty step."""

import re

import pytest

from symdiscrim import check, solve


def laws(first, second, **keys):
    return {"classes": {"A": {"distribution": first}, "B": {"distribution": second}}, **keys}


def normal(means, covariances, **keys):
    pairs = zip("AB", means, covariances, strict=True)
    return {"classes": {k: {"mean": m, "covariance": c} for k, m, c in pairs}, **keys}


def text(problem, lang="en"):
    words = solve(problem, simulate=False, lang=lang).text()
    return " ".join(re.sub("[─═]", "", words).split())


BOUNDS = ["bhattacharyya_bound", "chernoff_bound"]
EYE = [[1, 0], [0, 1]]
SHOWN = {
    # P(X ≥ 4) = 1 − (8/3)/e = 0.01899 and P(X = 3) = 1/(6e) = 0.06131.
    "a randomised test": (
        laws("Poisson(1)", "Poisson(4)", rule="neyman-pearson", max_error=0.05),
        "f_A(3) = e⁻¹/3! ≈ 0.0613",
        "(0.05 − 0.0190)/0.0613 ≈ 0.5058",
    ),
    # If x = 1 goes to A the errors are 10/64 and 32/64; x = 1 has the chances 27/64 and 24/64.
    "a randomised minimax rule": (
        laws("Binomial(3, 1/4)", "Binomial(3, 1/2)", rule="minimax"),
        "(1/2 − 5/32)/(27/64 + 3/8) = 22/51",
    ),
    # ∫ e^(−βx) (4e^(−4x))^(1 − β) dx = 4^(1 − β)/(4 − 3β), which is 4/5 at β = 1/2.
    "exponential bounds": (
        laws("Exponential(1)", "Exponential(4)", ask=BOUNDS),
        "2/(5/2) = 4/5",
        "4^(1 − β)/(4 − 3β)",
    ),
    # The sums are 2√(0.2·0.8) = 0.8 and exp(√4 − 5/2).
    "bounds for independent counts": (
        laws(["Bernoulli(0.2)", "Poisson(1)"], ["Bernoulli(0.8)", "Poisson(4)"], ask=BOUNDS),
        "√(0.8·0.2) + √(0.2·0.8) = 0.8",
        "ρ = 0.8e^(−0.5)",
    ),
    "a bound without a family": (
        laws("Uniform(0, 2)", "Exponential(4)", ask=BOUNDS),
        "∫₀² √2·e⁻²ˣ dx",
    ),
    # 1/2 − (log 19)/4 = −0.2361
    "a best power beyond its range": (
        {"variance": 1, "ask": BOUNDS}
        | {"classes": {"A": {"mean": 0, "prior": 0.95}, "B": {"mean": 2, "prior": 0.05}}},
        "≈ −0.2361 β₀ = 0",
    ),
    # 2|x|² − |x − (1, 0)|² = x₁² + x₂² + 2x₁ − 1 is least at (−1, 0).
    "the centre of a circle": (
        normal([[0, 0], [1, 0]], [EYE, [[2, 0], [0, 2]]], ask=["conic"]),
        "∂q/∂x₁ = 0 ⇔ 2x₁ + 2 = 0",
        "K = q(m₀) = (−1)² + 0² + 2·(−1) − 1 − 4 log 2",
    ),
    # With x₂ of variance 1 in both: 4x₁² − x₁² + 4x₂² − 4(x₂ − 1)² = 3x₁² + 8x₂ − 4.
    "the vertex of a parabola": (
        normal([[0, 0], [0, 1]], [EYE, [[4, 0], [0, 1]]], ask=["conic"]),
        "3x₁² + (8x₂ − 4 − 8 log 2)",
    ),
    "errors at a moving cut": (
        laws("Exponential(2)", "Exponential(1)", rule="minimax"),
        "P(A | B) = ∫₀ᵗ f_B(x) dx = 1 − e⁻ᵗ",
    ),
}


@pytest.mark.parametrize("name", SHOWN)
def test_the_working_is_shown_and_passes_the_check(name):
    problem, *phrases = SHOWN[name]
    words = text(problem)
    assert [phrase for phrase in phrases if phrase not in words] == []
    report = check(problem, text=solve(problem, simulate=False).latex(figures=False))
    assert [entry.source for entry in report.entries if not entry.verdict.is_right] == []


def line(**keys):
    return {"variance": 1, "classes": {"A": {"mean": -3}, "B": {"mean": 1}}, **keys}


ONE_DECISION = {
    "classes": {
        "A": {"mean": 0, "variance": 1, "prior": 0.1},
        "B": {"mean": 0, "variance": 4, "prior": 0.9},
    }
}
LEFT_OUT = {
    "thresholds that do not exist": (ONE_DECISION, "Standardise"),
    "a double sign": (line(ask=["class_errors"]), "− (−"),
    "a cost of 1": (line(reject_cost=0.2), "·1·"),
    "a proof that was not asked for": (line(ask=["error"]), "No other cut"),
}


@pytest.mark.parametrize("name", LEFT_OUT)
def test_an_empty_step_is_left_out(name):
    problem, phrase = LEFT_OUT[name]
    assert phrase not in text(problem)


@pytest.mark.parametrize("keys", [{}, {"ask": ["cutoff", "error"]}])
def test_the_cut_is_shown_to_be_best_where_it_is_asked_for(keys):
    assert "This is the minimum, and it is the Bayes cut" in text(line(**keys))


def test_declining_has_a_symbol_that_needs_no_english():
    words = text(line(reject_cost=0.2), "ru")
    assert "reject" not in words
    assert words.index("через G₀") < words.index("P(G₀ | A)")
