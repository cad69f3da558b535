"""Sound problems, as mappings."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from sympy import Rational as Q

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.algebra.symbols import parameter, variable
from symdiscrim.core.problem import Distribution, Piece
from symdiscrim.reading.problem_file import read_problem

x = variable("x")


def classes(a, b, **top):
    return read_problem({"classes": {"A": a, "B": b}, **top})


def on_a_line(**top):
    return classes({"mean": 0}, {"mean": 1}, **{"covariance": 1, **top})


def in_a_plane(**top):
    return classes({"mean": [0, 0]}, {"mean": [1, 1]}, **{"covariance": "I", **top})


def listed(rows):
    return [rows.row(i).flat() for i in range(len(rows))]


@pytest.mark.parametrize(
    "tenth",
    [
        *[0.1, Decimal("0.1"), Fraction(1, 10), np.float32(0.1), np.array(0.1)[()]],
        *[Q(1, 10), sp.Float(0.1), [0.1], [[0.1]], np.array([[0.1]]), sp.Matrix([0.1])],
        *["1/10", "0.1", "0,1", "１０％", r"\frac{1}{10}", "10^-1", "(√11 - 1)(√11 + 1)/100"],
    ],
    ids=repr,
)
def test_a_number_is_exact_however_it_is_given(tenth):
    assert on_a_line(covariance=tenth).covariance == Matrix([[Q(1, 10)]])


@pytest.mark.parametrize(
    "matrix",
    [
        ((2, 1), (1, 2)),
        np.array([[2.0, 1], [1, 2]]),
        pd.DataFrame([[2, 1], [1, 2]]),
        sp.Matrix([[2, 1], [1, 2]]),
        r"\frac12\begin{pmatrix}4&2\\2&4\end{pmatrix}",
        "I + [1 1; 1 1]",
    ],
)
def test_a_matrix_in_any_container(matrix):
    assert in_a_plane(covariance=matrix).covariance == Matrix([[2, 1], [1, 2]])


def test_decimals_are_noted_only_among_the_givens():
    assert on_a_line(covariance=0.5).decimals
    assert on_a_line(covariance="0.5^2").decimals
    assert not on_a_line(covariance="1/2", alpha=0.01).decimals


def test_points_and_rows_of_one_variable_need_no_inner_brackets():
    problem = classes({"rows": [1, 2, 3]}, {"rows": np.array([3.5, 4])}, points=[2, "1/3"])
    assert [listed(g.rows) for g in problem.groups] == [[[1], [2], [3]], [[Q(7, 2)], [4]]]
    assert [group.n for group in problem.groups] == [3, 2]
    assert listed(problem.points) == [[2], [Q(1, 3)]]


@pytest.mark.parametrize("point", [[2, 3], [[2, 3]], "(2, 3)", np.array([2, 3]), ["(2, 3)"]])
def test_one_point_may_be_flat(point):
    assert listed(in_a_plane(points=point).points) == [[2, 3]]


def test_frames_as_rows_name_the_variables_and_are_matched_by_name():
    a = pd.DataFrame({"u": [1.5, 2], "v": [3, 4]})
    problem = classes({"rows": a}, {"rows": a[["v", "u"]]}, points=np.array([[0.1, 0]]))
    assert problem.variables == ("u", "v")
    assert listed(problem.groups[1].rows) == [[Q(3, 2), 3], [2, 4]]
    assert listed(problem.points) == [[Q(1, 10), 0]]


def test_a_problem_with_no_classes_gets_two():
    problem = read_problem({"separation": 2.56})
    assert (problem.labels, problem.dimension, problem.separation) == (("1", "2"), 0, Q(64, 25))


@pytest.mark.parametrize(
    ("extra", "top", "model"),
    [
        ({}, {}, "quadratic"),
        ({"n": 5}, {}, "linear"),
        ({}, {"rule": "Fisher"}, "linear"),
        ({"n": 5}, {"model": "quadratic"}, "quadratic"),
    ],
)
def test_the_default_model(extra, top, model):
    group = {"mean": 0, "variance": 2, **extra}
    assert classes(group, group | {"variance": 3}, **top).model == model


def test_a_sample_covariance_may_be_singular():
    flat = {"mean": [0, 0], "covariance": [[1, 1], [1, 1]], "n": 2}
    assert classes(flat, flat).groups[0].covariance.det() == 0


def test_one_prior_left_out_is_the_remainder():
    problem = classes({"mean": 0}, {"mean": 1, "prior": "30%"}, covariance=1)
    assert [group.prior for group in problem.groups] == [Q(7, 10), Q(3, 10)]
    assert "priors" in problem.stated


def test_settings():
    problem = on_a_line(
        rule="Neyman Pearson",
        max_error="5%",
        like="SPSS",
        share=1,
        conventions={"divisor": "n − 1"},
        stepwise={"f_enter": 2},
        exam={"anything": object()},
    )
    assert (problem.rule, problem.max_error, problem.like) == ("neyman-pearson", Q(1, 20), "spss")
    assert (problem.stepwise.f_enter, problem.stepwise.f_remove) == (2, 2)
    assert problem.stated == {"rule", "like", "share", "divisor", "f_enter"}


def test_normal_distributions_become_means_and_covariances():
    a = {"distribution": ["Normal(0, 1)", "N(1,4)"]}
    unequal = classes(a, {"distribution": ["N(2, 1)", r"\mathcal{N}(3, 3^2)"]})
    assert unequal.is_normal
    assert unequal.model == "quadratic"
    assert unequal.groups[1].mean == Matrix([2, 3])
    assert unequal.groups[1].covariance == Matrix([[1, 0], [0, 9]])
    equal = classes(a, a)
    assert (equal.model, equal.covariance) == ("linear", Matrix([[1, 0], [0, 4]]))


def test_a_normal_class_beside_another_family_is_a_distribution():
    problem = classes({"mean": 1, "variance": 4}, {"distribution": "Exp(1/2)"})
    assert [group.distributions for group in problem.groups] == [
        (Distribution("Normal", (1, 4)),),
        (Distribution("Exponential", (Q(1, 2),)),),
    ]


@pytest.mark.parametrize(
    "triangle",
    [
        {"density": ["2 - x", "x"], "support": [[1, 2], [0, 1]]},
        {"density": ["x", "2-x"], "support": ["0 <= x < 1", "[1, 2]"]},
        {"density": r"\begin{cases}x & 0\le x<1\\2-x & 2>x\ge1\\0&\text{otherwise}\end{cases}"},
    ],
)
def test_a_density_in_pieces(triangle):
    density = classes(triangle, {"density": 1, "support": [0, 1]}).groups[0].density
    assert density == (Piece(x, 0, 1), Piece(2 - x, 1, 2))


@pytest.mark.parametrize(
    "support", [[0, "oo"], [0, "inf"], [0, "+∞"], [0, float("inf")], "[0, oo)", "x > 0"]
)
def test_an_endless_support(support):
    group = classes({"density": "e^(-x)", "support": support}, {"density": "e^{-|x|}/2"}).groups
    assert group[0].density == (Piece(sp.exp(-x), 0, sp.oo),)
    assert group[1].density == (Piece(sp.exp(-abs(x)) / 2, -sp.oo, sp.oo),)


def test_a_density_may_be_a_wave():
    a, b = {"density": r"\frac12\sin x", "support": [0, "pi"]}, {"density": "cos(2x)^2"}
    formulas = [group.density[0].formula for group in classes(a, b).groups]
    assert formulas == [sp.sin(x) / 2, sp.cos(2 * x) ** 2]


@pytest.mark.parametrize("declared", ["sigma_A", r"\sigma_A", sp.Symbol("sigma_A")])
@pytest.mark.parametrize("used", ["σ_A^2", r"\sigma_{A}^{2}", sp.Symbol("sigma_A") ** 2])
def test_any_spelling_finds_a_symbol(declared, used):
    problem = on_a_line(symbols=[declared], covariance=used)
    assert problem.covariance == Matrix([[parameter("sigma_A") ** 2]])


def test_declared_letters_multiply_and_declared_words_stay_whole():
    problem = on_a_line(symbols=["f", "g", "cost"], covariance="f(g + 1) + fg cost")
    f, g, cost = problem.symbols
    assert problem.covariance[0] == f * (g + 1) + f * g * cost


def test_implied_facts_are_few_and_plain():
    covariance = [["sigma^2", "rho sigma^2"], ["rho sigma^2", "sigma^2"]]
    facts = in_a_plane(symbols=["sigma", "rho"], covariance=covariance).assumptions
    assert facts.nonzero == (parameter("sigma"),)
    assert facts.positive == (1 - parameter("rho") ** 2,)


def test_symbolic_priors_are_positive_and_sum_to_one():
    a, b = {"mean": 0, "prior": "p"}, {"mean": 1, "prior": "q"}
    problem = classes(a, b, covariance=1, symbols=["p", "q"])
    p, q = problem.symbols
    assert [problem.assumptions.sign(value) for value in (p, 1 - p, p + q - 1)] == [1, 1, 0]


@pytest.mark.parametrize(
    "condition",
    ["a^b a = b", "a^(b^a) < 0", "exp(exp(exp(a))) < b", "max(1, log(-1-a)) < b", "Phi(a) > b"],
)
def test_a_condition_that_is_hard_to_sample_is_taken_on_trust(condition):
    facts = on_a_line(symbols=["a", "b"], assume=condition).assumptions
    assert len(facts.zero + facts.positive) == 1


def test_words_are_not_taken_for_notation():
    problem = on_a_line(story="Two kinds,\ne.g. cats", symbols="color", assume="color > 0")
    assert problem.story.text == "Two kinds,\ne.g. cats"
    assert problem.assumptions.positive == problem.symbols


def test_stated_assumptions():
    c = sp.Symbol("c", positive=True)
    problem = on_a_line(symbols=["a", "b", c], assume=["a, b ≧ 0", r"1 < a < \infty", c < 2])
    a, b, c = problem.symbols
    assert set(problem.assumptions.positive) == {a - 1, c, 2 - c}
    assert problem.assumptions.nonnegative == (a, b)
