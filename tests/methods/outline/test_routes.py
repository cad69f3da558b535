"""The route that the working takes, and the steps that it leaves out. Values are by hand."""

import re

import pytest

from symdiscrim import InputError, check, solve

# The means are (3, 6) and (5, 8), and S = [[1, 1], [1, 2]]. At (2, 7), D² is 5 and 13.
SIX_ROWS = {
    "classes": {"A": {"rows": [[3, 7], [2, 4], [4, 7]]}, "B": {"rows": [[6, 9], [5, 7], [4, 8]]}},
    "points": [[2, 7]],
    "ask": ["discriminant", "decisions"],
}
DIRECTION = SIX_ROWS | {"ask": ["direction"]}
IDENTITY = [[1, 0], [0, 1]]


def normal(covariance, *means, priors=(), **keys):
    classes = {label: {"mean": mean} for label, mean in zip("ABC", means, strict=False)}
    for stated, prior in zip(classes.values(), priors, strict=False):
        stated["prior"] = prior
    return {"covariance": covariance, "classes": classes, **keys}


# At (1, 2), D² is 5, 13 and 1.
THREE = normal(IDENTITY, [0, 0], [4, 0], [1, 3], points=[[1, 2]], ask=["decisions"])
UNEVEN = THREE | normal(IDENTITY, [0, 0], [4, 0], [1, 3], priors=["1/2", "1/4", "1/4"])
# At (1, 2), D² is 5 and 11/2, and the determinants are 1 and 8.
QUADRATIC = {
    "classes": {
        "A": {"mean": [0, 0], "covariance": IDENTITY},
        "B": {"mean": [4, 0], "covariance": [[2, 0], [0, 4]]},
    },
    "points": [[1, 2]],
    "ask": ["decisions"],
}
COUNTS = {
    "classes": {"A": {"distribution": "Poisson(2)"}, "B": {"distribution": "Poisson(4)"}},
    "points": [2],
    "ask": ["decisions"],
}
SYMBOLIC = normal([[20, 14], [14, 20]], [30, 50], [40, 50], priors=["pi_A", "pi_B"]) | {
    "symbols": ["pi_A", "pi_B"],
    "ask": ["discriminant"],
}
ROUTES = {  # a problem, its route, what the working says, and what it does not
    "rows": (SIX_ROWS, None, ["= −8", "wᵀx − c = −2x₁ + 8", "−2·2 + 8 = 4 > 0"], ["D_A", "log"]),
    "rows by distances": (SIX_ROWS, "distances", ["D_B² = 4x₁ − 16", "(5 − 13) = 4 > 0"], ["wᵀ"]),
    "rows by ratio": (SIX_ROWS, "ratio", ["k = π_B/π_A = 1", "e⁴ ≈ 54.5982 > k"], ["wᵀ"]),
    "direction": (DIRECTION, None, ["w = S⁻¹(x̄_A − x̄_B)"], ["F(k)", "λ"]),
    "direction by ratio": (DIRECTION, "ratio", ["6(k + 1)²/(10k² + 20k + 14)"], ["S⁻¹", "λ"]),
    "direction by multiplier": (DIRECTION, "lagrange", ["8λ(5λ − 3)"], ["S⁻¹", "F(k)"]),
    "Fisher's rule by multiplier": (SIX_ROWS | {"rule": "fisher"}, "lagrange", ["λ = 3/5"], []),
    "symbolic priors": (SYMBOLIC, None, ["D_A² − D_B² = (1/102)(200x₁ − 140x₂)"], ["wᵀ"]),
    "symbolic priors by weights": (SYMBOLIC, "weights", ["(1/102)(100x₁ − 70x₂)"], ["D_A"]),
    "three classes": (THREE, None, ["x₁ + 3x₂ − 5 − log 3"], ["D_A"]),
    "three by distances": (THREE, "distances", ["= 13", "assigned to class C"], ["g_A"]),
    # ¼e^(−1/2) / (½e^(−5/2) + ¼e^(−13/2) + ¼e^(−1/2)) = 1 / (2e⁻² + e⁻⁶ + 1)
    "uneven by distances": (UNEVEN, "distances", ["≈ 0.7855", "assigned to class C"], ["g_A"]),
    "distance rule by weights": (THREE | {"rule": "distance"}, "weights", ["= −4x₁ + 8"], ["D_A"]),
    "quadratic": (QUADRATIC, None, ["(5 − 11/2) = 1/4 + (3/2)log 2"], ["x₁²"]),
    "quadratic by ratio": (QUADRATIC, "ratio", ["2√2·e^(1/4) ≈ 3.6318 > k"], ["x₁²"]),
    "counts by ratio": (COUNTS, "ratio", ["≈ 1.8473 > k"], []),
}


def working(problem, **settings):
    text = solve(problem, simulate=False, **settings).text()
    second_heading = list(re.finditer("^─+$", text, re.MULTILINE))[1]
    return " ".join(re.sub("[─═]", "", text[second_heading.end() :]).split())


def routed(problem, route):
    return problem | {"route": route} if route else problem


@pytest.mark.parametrize("name", ROUTES)
def test_the_working_takes_its_route(name):
    problem, route, said, unsaid = ROUTES[name]
    words = working(routed(problem, route))
    assert [phrase for phrase in said if phrase not in words] == []
    assert [phrase for phrase in unsaid if phrase in words] == []


@pytest.mark.parametrize("name", ROUTES)
def test_every_route_passes_the_check(name):
    problem = routed(*ROUTES[name][:2])
    report = check(problem, text=solve(problem, simulate=False).latex(figures=False))
    assert (report.status, report.missing) == (0, ())


@pytest.mark.parametrize(
    ("problem", "route", "why"),
    [
        (QUADRATIC, "weights", "the model is quadratic"),
        (COUNTS, "distances", "needs normal classes"),
        (COUNTS, "lagrange", "needs normal classes"),
        (THREE, "ratio", "densities of two classes"),
        (SIX_ROWS | {"rule": "distance"}, "ratio", "densities of two classes"),
        (THREE | {"rule": "pairwise"}, "distances", "does not choose by the distances"),
        (THREE | {"ask": ["direction"]}, "weights", "means of two classes"),
        (normal(2, 0, 1, ask=["direction"]), "ratio", "only in two variables"),
    ],
)
def test_a_route_that_cannot_apply_is_refused(problem, route, why):
    with pytest.raises(InputError, match=f"route: .*{why}"):
        solve(problem, simulate=False, route=route)


@pytest.mark.parametrize(
    ("problem", "route"),
    [
        (SIX_ROWS | {"model": "quadratic", "ask": ["covariances"]}, "weights"),
        (SIX_ROWS, "lagrange"),
        (DIRECTION, "distances"),
    ],
)
def test_a_route_with_no_bearing_changes_nothing(problem, route):
    assert working(problem, route=route) == working(problem)


EMPTY = ["1/1)", "(1/2)/(1/2)", "= 0 −", "log 1", "swap its", "(2π)", "Multiply out"]


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        (normal(IDENTITY, [8, 7], [6, 5], ask=["discriminant"]), "= 2x₁ + 2x₂ − 26"),
        (normal([[4, 0], [0, 4]], [8, 7], [0, -1], ask=["discriminant"]), "= 2x₁ + 2x₂ − 14"),
        (normal(1, 3, 0, ask=["discriminant"]), "w = (μ_A − μ_B)/σ² = 3"),
        (THREE | {"ask": ["scores"]}, "= 4x₁ − 8 − log 3"),
        (
            {
                "classes": {
                    "A": {"mean": [0, 0], "covariance": [[1, 0], [0, 4]]},
                    "B": {"mean": [0, 0], "covariance": [[4, 0], [0, 1]]},
                },
                "ask": ["discriminant"],
            },
            "= −(3/8)(x₁² − x₂²)",
        ),
    ],
)
def test_no_step_is_empty(problem, answer):
    words = working(problem)
    assert answer in words
    assert [phrase for phrase in EMPTY if phrase in words] == []


def test_unasked_side_results_are_stated_after_the_rule():
    problem = {key: SIX_ROWS[key] for key in ("classes", "points")}
    rule, _, rest = working(problem).partition("Further results")
    assert "f(x₀)" in rule
    assert "grand mean" not in rule
    assert "D_A²(x₀) = 5, D_B²(x₀) = 13" in rest
    assert solve(problem, simulate=False).answers["between"].tolist() == [[6, 6], [6, 6]]


def test_one_variable_has_a_variance_and_no_matrix():
    problem = {"classes": {"A": {"rows": [1, 2, 3]}, "B": {"rows": [4, 6]}}}
    words = working(problem, ask=["discriminant"], lang="zh")
    assert "方差" in words
    assert "矩阵" not in words
