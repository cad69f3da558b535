"""Lines that a reader can follow with a pencil. Values are by hand."""

import re

import pytest

from symdiscrim import check, solve


def screening(*ask, **keys):
    classes = {"healthy": {"mean": 20}, "ill": {"mean": 28, "prior": 0.2}}
    return {"variance": 16, "classes": classes, "ask": list(ask), **keys}


def plane(covariance, first, second, *ask, **keys):
    classes = {"A": {"mean": first}, "B": {"mean": second}}
    return {"covariance": covariance, "classes": classes, "ask": list(ask), **keys}


def laws(first, second):
    classes = {"A": {"distribution": first}, "B": {"distribution": second}}
    return {"classes": classes, "ask": ["discriminant"]}


LIMITED = {"rule": "neyman-pearson", "max_error": 0.05}
# Σ⁻¹ = [[4, −2], [−2, 6]]/7, so w = (−36, 53)/35 and c = 64.2/35.
MEASURED = plane([[2.1, 0.7], [0.7, 1.4]], [1.2, 3.1], [2.3, 1.7], "inequality", "class_errors")
CASES = {  # a problem, what its solution says, and what it does not
    "a zero among the data": (
        {"classes": {"A": {"rows": [0, 2, 4]}, "B": {"rows": [5, 7]}}, "ask": ["means"]},
        ["(1/3)(0 + 2 + 4) = 2"],
        [],
    ),
    # The cut is 24 + 2 log 4, and (20 − 26.7726)/4 = −1.6931.
    "one variable": (
        screening("thresholds", "class_errors"),
        [
            "The classes have a common variance",
            "(20 − 28)/16 = −0.5",
            "x = 24 + 4 log 2 ≈ 26.7726",
            "a member of class “healthy”",
            "/4) ≈ Φ(−1.6931) ≈ 0.0452",
        ],
        ["covariance", "√", "x_c", "log 2, 24"],
    ),
    "a standard normal class": (plane(1, 0, 2, "cutoff", "error"), ["Φ(−t)"], ["√1", "0 − t"]),
    "regions alone": (screening("regions"), ["Decision Region healthy x <"], []),
    # 20 + 4·1.64485
    "Neyman-Pearson": (
        screening("thresholds", "class_errors", **LIMITED),
        ["(20 − x_c)/4 = Φ⁻¹(0.05) ≈ −1.6449", "x_c = 20 + 4Φ⁻¹(0.95) ≈ 26.5794"],
        ["D₁", "h =", "f(x)"],
    ),
    "Neyman-Pearson with its function": (
        screening("discriminant", "decisions", points=[25], **LIMITED),
        ["f(x) = −0.5(x − x_c)", "≈ 0.7897 > 0"],
        ["h ="],
    ),
    # log k = −0.5·26.5794 + 12
    "Neyman-Pearson with its ratio": (screening("ratio_threshold", **LIMITED), ["0.2754"], ["D₁"]),
    # w = (−5, 1)/3, so 5x₁ − x₂ has the means 0 and 14 and the variance 42.
    "minimax": (
        plane([[2, 1], [1, 2]], [0, 0], [3, 1], "boundary", rule="minimax"),
        ["a = −3w", "−y_c/√42 = (y_c − 14)/√42", "5x₁ − x₂ < 7"],
        ["D_A", "h ="],
    ),
    # The means are 1 and 6, so the rows need only f(x) = 8.75 − 2.5x.
    "rows scored with no boundary": (
        {"classes": {"A": {"rows": [0, 2]}, "B": {"rows": [5, 7]}}, "ask": ["apparent_error"]},
        ["0/4 = 0"],
        ["inequality"],
    ),
    "a zero put into a function": (
        plane([[1, 0], [0, 1]], [0, 2], [1, 0], "discriminant", "decisions", points=[[0, 1]]),
        ["f(x₀) = 0 + 2·1 − 3/2"],
        ["−0"],
    ),
    "a measured score": (MEASURED, ["a = w", "y_c ≈ 1.8343"], ["36x₁"]),
    "measured distances": (MEASURED | {"route": "distances"}, ["≈ 0.5714(x₁ − 1.2)² −"], []),
    "a binary variable": (
        laws(["Poisson(2)", "Bernoulli(0.7)"], ["Poisson(1)", "Bernoulli(0.2)"]),
        ["x₂ = 0, 1"],
        ["≤"],
    ),
    "a lone binary variable": (laws("Bernoulli(0.7)", "Bernoulli(0.2)"), ["f_A(0) = 0.3"], ["≤"]),
}


@pytest.mark.parametrize("name", CASES)
def test_the_solution_reads_plainly_and_passes_the_check(name):
    problem, said, unsaid = CASES[name]
    solution = solve(problem, simulate=False)
    words = " ".join(re.sub("[─═]", "", solution.text()).split())
    assert [phrase for phrase in said if phrase not in words] == []
    assert [phrase for phrase in unsaid if phrase in words] == []
    report = check(problem, text=solution.latex(figures=False))
    assert (report.status, report.missing) == (0, ())


def test_a_measured_rule_is_still_returned_in_whole_numbers():
    assert str(solve(MEASURED, simulate=False).answers["inequality"]) == "36*x1 - 53*x2 < -321/5"
