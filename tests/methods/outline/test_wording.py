"""What the statement and the working say, and that every language can say it."""

import re

import pytest

import symdiscrim
from symdiscrim.documents import Options, render

ROWS = {
    "A": {"rows": [[1, 2, 3], [2, 1, 5], [3, 4, 4], [2, 3, 1], [1, 1, 2]]},
    "B": {"rows": [[4, 2, 4], [5, 4, 3], [6, 3, 6], [5, 1, 2]]},
    "C": {"rows": [[2, 7, 3], [3, 6, 5], [4, 8, 2], [3, 9, 4]]},
}
PAIRWISE = {
    "rule": "pairwise",
    "points": [[2, 1.5]],
    "ask": ["decisions", "bartlett"],
    "classes": {
        "A": {"mean": [0, 0], "covariance": [[1, 0], [0, 4]], "n": 10},
        "B": {"mean": [4, 0], "covariance": [[4, 1], [1, 1]], "n": 12},
        "C": {"mean": [1, 4], "covariance": [[2, -1], [-1, 2]], "n": 8},
    },
}
AF = [[1.24, 1.72], [1.36, 1.74], [1.38, 1.64], [1.38, 1.82], [1.54, 1.82]]
APF = [[1.14, 1.78], [1.18, 1.96], [1.20, 1.86], [1.26, 2.00]]
CORRELATED = {
    "covariance": [[1, "r"], ["r", 1]],
    "symbols": ["r"],
    "ask": ["weights", "cutoff", "separation", "direction", "error"],
    "classes": {"A": {"mean": [1, 0]}, "B": {"mean": [0, 1]}},
}
CASES = {
    "one class everywhere": (
        {
            "ask": ["class_errors"],
            "classes": {
                "A": {"mean": [0, 0], "covariance": [[2, 0], [0, 2]], "prior": 0.95},
                "B": {"mean": [0, 0], "covariance": [[1, 0], [0, 1]], "prior": 0.05},
            },
        },
        "never takes a value at which class B is chosen. P(B | A) = 0",
        "takes only values at which class A is chosen. P(A | B) = 1",
    ),
    "pairwise": (PAIRWISE, "pools the covariances of its own two", "a pair has nⱼ + nₖ − 2"),
    "level from a separation": (
        {"separation": 9, "rule": "neyman-pearson", "max_error": 0.01, "ask": ["error"]},
        "h = −log k",
        "3Φ⁻¹(0.99) − 4.5 ≈ 2.4790",
    ),
    "long total": (
        {
            "symbols": ["p", "m"],
            "assume": ["m > 0"],
            "variance": 1,
            "ask": ["error"],
            "classes": {"A": {"mean": 0, "prior": "p"}, "B": {"mean": "m", "prior": "1 - p"}},
        },
        "π_B P(A | B) = pΦ(−m/2 − (1/m)log(p/(1 − p))) + (1 − p)Φ(",
    ),
    "assumptions": (
        CORRELATED | {"assume": ["-1 < r <= 1/2", "r != 0"]},
        "r > −1",
        "r ≤ 1/2",
        "r ≠ 0",
    ),
    # 6000 S is [[2001, -435], [-435, 1241]], and 2001·1241 − 435² = 2294016 = 0.0637·6000².
    "an inverse in decimals": (
        {
            "rule": "fisher",
            "classes": {
                "A": {"rows": [[4.2, 2.1], [5.0, 2.9], [3.9, 2.5], [4.6, 1.8]]},
                "B": {"rows": [[6.1, 3.3], [5.4, 3.9], [6.8, 3.1]]},
            },
        },
        "|S| ≈ 0.3335·0.2068 − (−0.0725)·(−0.0725) ≈ 0.0637",
        "itself serves as the score: Z = f(x)",
    ),
    # x̄ = 2 and 5, and s² = 4/3, so f(x) = −(9/4)(x − 7/2).
    "pairwise rule for two classes": (
        {"classes": {"A": {"rows": [1, 2, 3]}, "B": {"rows": [4, 6]}}}
        | {"rule": "pairwise", "points": [3], "ask": ["decisions"]},
        "= 9/8 > 0 So x₀ is assigned to class A",
    ),
    "rows under a mistake that is free": (
        {
            "ask": ["apparent_error"],
            "classes": {
                "A": {"rows": [1, 2, 3], "cost_if_assigned": {"B": 0}},
                "B": {"rows": [4, 6]},
            },
        },
        "APER = 3/5",
    ),
    # f(x) = −w(x − 2001), with w = 2/0.1234567 = 16.20001182…; four places would give 8.1237.
    "digits that cancel at a point": (
        {"variance": 0.1234567, "points": [2000.5], "ask": ["decisions"]}
        | {"classes": {"A": {"mean": 2000}, "B": {"mean": 2002}}},
        "f(x₀) ≈ 32416.2236638 − 16.2000118·2000.5 ≈ 8.1000",
    ),
    "a function among the rows": (
        {"symbols": ["b"], "classes": {"A": {"rows": ["cos(b)", 1]}, "B": {"rows": [4, 5]}}},
        "No other cut has a smaller error",
    ),
    "weights with a mistake that costs nothing": (
        {
            "variance": 2,
            "ask": ["weights"],
            "classes": {"A": {"mean": 0, "cost_if_assigned": {"B": 0}}, "B": {"mean": 6}},
        },
        "linear, with this slope. w =",
        "= −3",
    ),
    # The means differ by (0.185, −0.152), so SS_B is (5·4/9)(0.185a₁ − 0.152a₂)².
    "a ratio in decimals": (
        {"ask": ["ratio"], "classes": {"A": {"rows": AF}, "B": {"rows": APF}}},
        "0.0761a₁² − 0.1250a₁a₂ + 0.0513a₂²",
    ),
    "a share that cuts no axis": (
        {"classes": ROWS, "rule": "fisher", "points": [[1, 1, 1]]},
        "The axes needed are counted until",
        "every axis is kept",
    ),
    "weights where no level exists": (
        {"variance": 1, "rule": "neyman-pearson", "max_error": 0.2, "ask": ["weights"]}
        | {"classes": {"A": {"mean": 3}, "B": {"mean": 3}}},
        "linear, with this slope. w =",
    ),
    "square": (CORRELATED, "|Σ| = 1·1 − r² = 1 − r²"),
    "heading taken up again": (
        CORRELATED | {"points": [[1, 1]], "ask": ["weights", "posteriors", "decisions"]},
        "1/(1 + e⁰) = 1/2 At x₀ there is an exact tie",
    ),
    "selection": (
        {"classes": ROWS, "stepwise": {"direction": "backward", "f_remove": 2}, "ask": ["wilks"]},
        "if that is below 2. Every other answer uses only the variables kept",
    ),
    "settings": (
        {"classes": ROWS, "alpha": 0.01, "share": 0.9, "like": "spss"}
        | {"ask": ["rao_f", "axes_needed"]},
        "those of SPSS. The axes needed are counted until their cumulative share reaches 0.9. "
        "Tests are made at the significance level 0.01. Find",
    ),
    "test rows": (
        {
            "ask": ["test_error"],
            "classes": {
                "A": {"rows": [1, 2, 3], "test_rows": [17]},
                "B": {"rows": [4, 6], "test_rows": [19]},
            },
        },
        "held out to test the rule. Class x A 17 B 19 The prior",
    ),
}


def text(problem, lang="en"):
    document = symdiscrim.solve(problem, simulate=False).document
    return render(document, "text", Options(lang=lang))


@pytest.mark.parametrize("name", CASES)
def test_wording(name):
    problem, *phrases = CASES[name]
    words = " ".join(re.sub("[─═]", "", text(problem)).split())
    assert [phrase for phrase in phrases if phrase not in words] == []


@pytest.mark.parametrize("lang", ["en", "ja", "zh", "ru"])
@pytest.mark.parametrize("name", CASES)
def test_no_heading_repeats(name, lang):
    headings = re.findall(r"^(?:\d+\. ?)?(\S.*)\n─", text(CASES[name][0], lang), re.MULTILINE)
    assert len(set(headings)) == len(headings) > 0


def test_a_surd_never_stands_beside_a_rounded_term():
    assert not re.search(r"\d\.\d+ [+−] [(\d/)]*√", text(PAIRWISE))


def test_a_calculator_gives_the_cutoff_from_the_numbers_printed():
    classes = {"A": {"mean": [61000, 0.28]}, "B": {"mean": [43500, 0.47]}}
    problem = {"covariance": [[64e6, -310], [-310, 0.013]], "classes": classes, "ask": ["cutoff"]}
    line = symdiscrim.solve(problem, simulate=False).latex().rpartition(r"w^\top")[2]
    w1, w2 = map(float, re.search(r"pmatrix} (\S+) & (\S+) ", line).groups())
    # Σ⁻¹ (17500, −0.19) = (168.6, −6735000) / 735900, at the midpoint (52250, 0.375)
    assert 52250 * w1 + 0.375 * w2 == pytest.approx(6283725 / 735900, abs=2e-4)


def test_an_answer_key_names_the_pair_of_each_boundary():
    classes = {"A": {"mean": [0, 0]}, "B": {"mean": [2, 0]}, "C": {"mean": [0, 2]}}
    problem = {"covariance": [[1, 0], [0, 1]], "classes": classes, "ask": ["boundaries"]}
    key = symdiscrim.solve(problem, simulate=False, depth="answers").text()
    assert re.search(r"A\|B +x₁ − 1 = 0", key)
