"""Answers derived by hand, each with the step that gives it."""

import pytest
from scipy import stats

import symdiscrim
from tests.methods.densities.problems import (
    matches,
    named,
    neyman_pearson,
    normal,
    problem,
    solved,
    typed,
)

HALF_LINE = (0, "oo")
ROOT = "sqrt(8*log(2)/3)"
GOLDEN = "(sqrt(5) - 1)/2"

REGIONS = {
    # 3x² + 2x − 1 − 8 log 2 = 0
    "unequal variances": (
        problem(normal(0, 1), normal(1, 4)),
        {"thresholds": ["(-1 - 2*sqrt(1 + 6*log(2)))/3", "(-1 + 2*sqrt(1 + 6*log(2)))/3"]},
    ),
    "equal means": (
        problem(normal(0, 1), normal(0, 4)),
        {
            "regions": {"A": [[f"-{ROOT}", ROOT]], "B": [["-oo", f"-{ROOT}"], [ROOT, "oo"]]},
            "class_errors": {"A": f"2*Phi(-{ROOT})", "B": f"2*Phi({ROOT}/2) - 1"},
        },
    ),
    # The weighted densities touch at 0.
    "tangent root": (
        problem(normal(0, 1, prior="1/3"), normal(0, 4, prior="2/3"), points=[0]),
        {"thresholds": [], "error": "1/3", "decisions": [["A", "B"]]},
    ),
    "quadratic term cancels": (
        problem(normal(0, 2, prior=0.25), normal(3, 2, prior=0.75)),
        {"thresholds": ["3/2 - 2*log(3)/3"]},
    ),
    # |x| = |x − 3|/2
    "distance with own variances": (
        problem(normal(0, 1), normal(3, 4), rule="distance"),
        {"thresholds": ["-3", "1"]},
    ),
    "a class that wins nowhere": (
        problem(normal(0, 1, prior=0.49), normal(1, 1, prior=0.02), normal(2, 1, prior=0.49)),
        {"regions": {"A": [["-oo", "1"]], "B": [], "C": [["1", "oo"]]}},
    ),
    "pairwise rule": (
        problem(normal(0, 1), normal(2, 2), normal(5, 3), rule="pairwise"),
        {"thresholds": ["1", "7/2"]},
    ),
    # The posterior of A is 1/(1 + exp(2x)), and must reach 3/4.
    "rejection": (
        problem(normal(-1, 1), normal(1, 1), reject_cost=0.25),
        {
            "reject_band": ["1/3", "3"],
            "regions": {
                "A": [["-oo", "-log(3)/2"]],
                "B": [["log(3)/2", "oo"]],
                "reject": [["-log(3)/2", "log(3)/2"]],
            },
            "error": "Phi(-1 - log(3)/2)",
        },
    ),
    "rejection too dear": (
        problem(normal(-1, 1), normal(1, 1), reject_cost=0.6),
        {"thresholds": ["0"], "reject_rate": "0"},
    ),
    # L is N(±2, 4), and the cuts are ±log 9.
    "rejection in two variables": (
        problem({"mean": [0, 0]}, {"mean": [2, 0]}, covariance=[[1, 0], [0, 1]], reject_cost=0.1),
        {"error": "Phi(-log(3) - 1)", "reject_rate": "Phi(log(3) - 1) - Phi(-log(3) - 1)"},
    ),
    "a mistake that is free": (
        problem(normal(0, 1, cost_if_assigned={"B": 0}), normal(2, 4), points=[0]),
        {"regions": {"A": [], "B": [["-oo", "oo"]]}, "decisions": ["B"], "expected_cost": "0"},
    ),
    "right decisions that cost more": (
        problem(
            normal(0, 1, cost_if_assigned={"A": 2}),
            normal(2, 1, cost_if_assigned={"B": 2}),
            ask=["regions"],
        ),
        {"regions": {"A": [["1", "oo"]], "B": [["-oo", "1"]]}},
    ),
    "exponentials": (
        problem(named("Exponential(2)"), named("Exponential(1)")),
        {"discriminant": "log(2) - x", "class_errors": {"A": "1/4", "B": "1/2"}},
    ),
    "a span of ties": (
        problem(named("Uniform(0, 2)"), named("Uniform(1, 3)"), points=[1.5]),
        {
            "regions": {"A": [["0", "1"]], "B": [["2", "3"]], "tie": [["1", "2"]]},
            "error": "1/4",
            "decisions": [["A", "B"]],
        },
    ),
    "a gap": (
        problem(named("Uniform(0, 1)"), named("Uniform(2, 3)")),
        {"thresholds": ["1", "2"], "error": "0"},
    ),
    "different supports": (
        problem(named("Exponential(1)"), named("Uniform(0, 2)")),
        {"regions": {"A": [["0", "log(2)"], ["2", "oo"]], "B": [["log(2)", "2"]]}},
    ),
    # log 2 − |x| + |x − 1|/2 = 0
    "Laplace": (
        problem(named("Laplace(0, 1)"), named("Laplace(1, 2)")),
        {"thresholds": ["-1 - 2*log(2)", "(1 + 2*log(2))/3"]},
    ),
    # Duda, Hart and Stork, chapter 2: 1/2 − arctan(|a₂ − a₁|/2b)/π.
    "Cauchy": (
        problem(named("Cauchy(0, 1)"), named("Cauchy(4, 1)")),
        {"thresholds": ["2"], "error": "1/2 - atan(2)/pi"},
    ),
    "triangles": (
        problem(typed(["x", "2 - x"], [[0, 1], [1, 2]]), typed("1 - abs(x - 2)", (1, 3))),
        {"thresholds": ["3/2"], "error": "1/8"},
    ),
    "Rayleigh": (
        problem(typed("x*exp(-x^2/2)", HALF_LINE), typed("x/4*exp(-x^2/8)", HALF_LINE)),
        {"class_errors": {"A": "4**(-S(4)/3)", "B": "1 - 4**(-S(1)/3)"}},
    ),
    # 1.5√x = 2x
    "a root of x": (
        problem(typed("3/2*sqrt(x)", (0, 1)), typed("2*x", (0, 1))),
        {"thresholds": ["9/16"]},
    ),
    # 3x·exp(−2x/3) = 1, so x = −1.5 W(−2/9) on both branches of Lambert's function.
    "no closed form": (
        problem(typed("x*exp(-x)", HALF_LINE), named("Exponential(1/3)")),
        {"thresholds": [0.449932769171504, 3.547124232972116]},
    ),
    # cosh 2x = e²
    "a mixture": (
        problem(typed("(exp(-(x-2)^2/2) + exp(-(x+2)^2/2))/sqrt(8*pi)"), named("Normal(0, 1)")),
        {"thresholds": ["-acosh(exp(2))/2", "acosh(exp(2))/2"]},
    ),
    "Poisson": (
        problem(named("Poisson(2)"), named("Poisson(4)")),
        {
            "thresholds": ["2/log(2)"],
            "regions": {"A": [["0", "2"]], "B": [["3", "oo"]]},
            "class_errors": {"A": "1 - 5*exp(-2)", "B": "13*exp(-4)"},
        },
    ),
    # 1/16 + (6/16)/2
    "a tie at a count": (
        problem(named("Binomial(2, 1/4)"), named("Binomial(2, 3/4)")),
        {"regions": {"A": [["0", "0"]], "B": [["2", "2"]], "tie": [["1", "1"]]}, "error": "1/4"},
    ),
    # 1, 4, 6, 4, 1 sixteenths against 0.135, 0.271, 0.271, 0.180, 0.090
    "binomial and Poisson": (
        problem(named("Binomial(4, 0.5)"), named("Poisson(2)")),
        {"regions": {"A": [["2", "3"]], "B": [["0", "1"], ["4", "oo"]]}},
    ),
}

PRODUCTS = {
    # The majority of three is wrong with probability 3·0.2²·0.8 + 0.2³.
    "Bernoulli votes": (
        problem(named(["Bernoulli(0.8)"] * 3), named(["Bernoulli(0.2)"] * 3), points=[[1, 0, 1]]),
        {
            "discriminant": "(2*x1 + 2*x2 + 2*x3 - 3)*log(4)",
            "posteriors": [{"A": "4/5", "B": "1/5"}],
            "error": "13/125",
        },
    ),
    "overlapping rectangles": (
        problem(named(["Uniform(0, 2)"] * 2), named(["Uniform(1, 4)", "Uniform(1, 3)"])),
        {"class_errors": {"A": "0", "B": "1/6"}},
    ),
    # The sum of the counts is Poisson, and A is chosen up to 4.
    "Poisson counts": (
        problem(named(["Poisson(1)", "Poisson(2)"]), named(["Poisson(2)", "Poisson(4)"])),
        {"class_errors": {"A": stats.poisson.sf(4, 3), "B": stats.poisson.cdf(4, 6)}},
    ),
}

LEVELS = {
    "Neyman-Pearson ramps": (
        problem(typed("2 - 2*x", (0, 1)), typed("2*x", (0, 1)), **neyman_pearson(0.01)),
        {
            "thresholds": ["9/10"],
            "ratio_threshold": "1/9",
            "class_errors": {"A": "1/100", "B": "81/100"},
        },
    ),
    "Neyman-Pearson, linear": (
        problem(
            {"mean": [0, 0]}, {"mean": [3, 4]}, covariance=[[1, 0], [0, 1]], **neyman_pearson(0.05)
        ),
        {"class_errors": {"A": "1/20", "B": "Phi(Quantile(19/20) - 5)"}},
    ),
    "Neyman-Pearson, two-sided": (
        problem(normal(0, 1), normal(0, 4), **neyman_pearson(0.05)),
        {"thresholds": ["-Quantile(39/40)", "Quantile(39/40)"]},
    ),
    # |x|² is χ² on two degrees of freedom, so the power is α to the ratio of the variances.
    "Neyman-Pearson, quadratic": (
        problem(
            {"mean": [0, 0], "covariance": [[1, 0], [0, 1]]},
            {"mean": [0, 0], "covariance": [[2, 0], [0, 2]]},
            **neyman_pearson(0.04),
        ),
        {"class_errors": {"A": 0.04, "B": 0.8}},
    ),
    "Neyman-Pearson, flat ratio": (
        problem(
            named("Uniform(0, 2)"), named("Uniform(1, 3)"), points=[1.7, 1.9], **neyman_pearson(0.1)
        ),
        {"thresholds": ["9/5"], "decisions": ["A", "B"]},
    ),
    "Neyman-Pearson, limit not reached": (
        problem(named("Uniform(0, 2)"), named("Uniform(1, 3)"), **neyman_pearson(0.7)),
        {"class_errors": {"A": "1/2", "B": "0"}},
    ),
    "Neyman-Pearson, a point that one class cannot reach": (
        problem(
            named("Uniform(-9, 9)"), typed("abs(x)", (-1, 1)), points=[0], **neyman_pearson(0.5)
        ),
        {"decisions": ["A"]},
    ),
    # P(X ≥ 8) = 56/1024 is too much.
    "Neyman-Pearson, counts": (
        problem(named("Binomial(10, 0.5)"), named("Binomial(10, 0.8)"), **neyman_pearson(0.05)),
        {"regions": {"A": [["0", "8"]], "B": [["9", "10"]]}},
    ),
    "Neyman-Pearson, limit met by a count": (
        problem(named("Binomial(3, 0.5)"), named("Binomial(3, 0.9)"), **neyman_pearson(0.125)),
        {"class_errors": {"A": "1/8", "B": "271/1000"}},
    ),
    # u² = 1 − u for u = exp(−t)
    "minimax exponentials": (
        problem(named("Exponential(2)"), named("Exponential(1)"), rule="minimax"),
        {"thresholds": [f"-log({GOLDEN})"], "error": f"({GOLDEN})**2"},
    ),
    # 2(1 − t) = t²
    "minimax with costs": (
        problem(
            named("Uniform(0, 1)", cost_if_assigned={"B": 2}), typed("2*x", (0, 1)), rule="minimax"
        ),
        {"thresholds": ["sqrt(3) - 1"]},
    ),
    # The far root carries no probability, so t/1 = (60 − t)/2.
    "minimax with tiny errors": (
        problem(normal(0, 1), normal(60, 4), rule="minimax"),
        {"thresholds": [-60.0, 20.0]},
    ),
    "minimax ignores the priors": (
        problem(normal(0, 4, prior=0.9), normal(2, 4, prior=0.1), rule="minimax"),
        {"thresholds": ["1"]},
    ),
}

RATES = {"symbols": ["a", "b"], "assume": ["b > a > 0"]}
SYMBOLS = {
    "rates": (
        problem(named("Exponential(b)"), named("Exponential(a)"), **RATES),
        {"thresholds": ["log(b/a)/(b - a)"]},
    ),
    "mean counts": (
        problem(named("Poisson(a)"), named("Poisson(b)"), **RATES),
        {"thresholds": ["(b - a)/log(b/a)"]},
    ),
    "variances": (
        problem(normal(0, "a"), normal(0, "b"), **RATES),
        {"thresholds": ["-sqrt(a*b*log(b/a)/(b - a))", "sqrt(a*b*log(b/a)/(b - a))"]},
    ),
    "Laplace centres": (
        problem(named("Laplace(0, b)"), named("Laplace(a, b)"), **RATES),
        {"thresholds": ["a/2"], "error": "exp(-a/(2*b))/2"},
    ),
    "prior": (
        problem(
            typed("2*x", (0, 1), prior="p"), typed("2 - 2*x", (0, 1), prior="1 - p"), symbols=["p"]
        ),
        {"thresholds": ["1 - p"], "error": "p*(1 - p)"},
    ),
    "limit on the error": (
        problem(
            named("Exponential(2)"), named("Exponential(1)"), symbols=["a"], **neyman_pearson("a")
        ),
        {"thresholds": ["-log(a)/2"], "class_errors": {"A": "a", "B": "1 - sqrt(a)"}},
    ),
}

LIKELIHOODS = {
    "costs reverse the decision": (
        problem(
            {"likelihood": 0.95, "prior": 0.02, "cost_if_assigned": {"B": 50}},
            {"likelihood": 0.1, "prior": 0.98},
        ),
        {"ratio_threshold": "49/50", "risks": [{"A": "49/500", "B": "19/20"}], "decisions": ["A"]},
    ),
    "rejected item": (
        problem({"likelihood": 0.4}, {"likelihood": 0.2}, reject_cost=0.3),
        {"conditional_risks": [{"A": "1/3", "B": "2/3"}], "decisions": ["reject"]},
    ),
}

CASES = REGIONS | PRODUCTS | LEVELS | SYMBOLS | LIKELIHOODS


@pytest.mark.parametrize("name", CASES)
def test_answers(name):
    source, expected = CASES[name]
    solution = solved(source)
    for answer, value in expected.items():
        assert matches(solution.answers[answer], value), (answer, solution.answers[answer])


@pytest.mark.parametrize("name", CASES)
def test_the_working_reaches_every_answer(name):
    derivation = solved(CASES[name][0]).derivation
    assert "statement.answers_title" not in [part.title.key for part in derivation.parts]


def test_an_estimate_keeps_within_its_accuracy():
    """The sum of two exponentials is gamma, and A is chosen above log 4."""
    solution = solved(problem(named(["Exponential(1)"] * 2), named(["Exponential(2)"] * 2)))
    errors = solution.answers["class_errors"]
    assert "within 10⁻⁴" in " ".join(solution.text().split())
    assert abs(errors["A"] - 0.403426) < 1e-3
    assert abs(errors["B"] - 0.235787) < 1e-3


def test_the_working_says_what_randomising_would_do():
    """(0.05 − 11/1024)/(45/1024)"""
    text = " ".join(solved(CASES["Neyman-Pearson, counts"][0]).text().split())
    assert "For x = 8, let it choose class B with probability γ" in text and "≈ 0.8933" in text


def test_the_working_gives_the_decision_without_costs():
    text = " ".join(solved(CASES["costs reverse the decision"][0]).text().split())
    assert "posterior probability would decide, giving B" in text


@pytest.mark.parametrize("trials", [41, 3001])
def test_sums_of_many_counts_agree_with_scipy(trials):
    """The classes mirror each other, so the second gets the counts above the middle."""
    mirrored = problem(*[named(f"Binomial({trials}, {p})") for p in (0.49, 0.51)])
    error = symdiscrim.solve(mirrored, simulate=False).answers["class_errors"]["A"]
    assert float(error) == pytest.approx(stats.binom.sf(trials // 2, trials, 0.49), rel=1e-11)


def far_apart(cost):
    """The second variables are alike, so the rule cuts the first near 3.5."""
    first = {"distribution": ["Normal(0, 1)", "Poisson(1)"], "cost_if_assigned": {"B": cost}}
    second = {"distribution": ["Normal(7, 1)", "Poisson(1)"], "cost_if_assigned": {"A": cost}}
    return {"classes": {"A": first, "B": second}}


def test_an_estimate_that_rounds_to_zero_is_not_given_as_exact():
    """The error is Φ(−3.5) = 0.00023."""
    solution = symdiscrim.solve(far_apart(1), ask=["error"])
    assert solution.json()["answers"]["error"]["exact"] is None
    assert solution.simulation.agrees


def test_large_costs_leave_an_estimate_fewer_places():
    """The expected cost is 1000 Φ(−3.5) = 0.23, which 0.0 would misstate."""
    solution = symdiscrim.solve(far_apart(1000), ask=["expected_cost"])
    cost = solution.json()["answers"]["expected_cost"]
    assert cost["exact"] is None
    assert abs(cost["decimal"] - 0.2326) <= 10 ** -len(cost["latex"].partition(".")[2])
    assert solution.simulation.agrees
