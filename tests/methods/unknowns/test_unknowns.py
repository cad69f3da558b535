"""Givens found from normalisation and from answers. Each expected value is derived by hand."""

from dataclasses import replace
from math import e, log
from statistics import NormalDist

import pytest

from symdiscrim import InputError, simulation, solve

z = NormalDist().inv_cdf
SHIFTED = {"variance": 1, "unknowns": ["d"], "classes": {"A": {"mean": 0}, "B": {"mean": "d"}}}
RATES = {"class_errors": {"A": 0.1, "B": 0.3}}
DETECTOR = SHIFTED | {"unknowns": ["d", "t"], "given_rule": "x < t", "observed": RATES}


def densities(first, support):
    classes = {"A": {"density": first, "support": support}, "B": {"distribution": "Uniform(0, 3)"}}
    return {"unknowns": ["c"], "classes": classes}


PRIOR = {"A": {"mean": 0, "prior": "d"}, "B": {"mean": 2}}
PLANE = {"A": {"mean": ["a", "b"]}, "B": {"mean": [0, 0]}}


@pytest.mark.parametrize(
    ("problem", "values"),
    [
        (densities("c x^2", [0, 2]), [3 / 8]),
        (densities("x/2", [0, "c"]), [2]),
        (DETECTOR, [z(0.9) + z(0.7), z(0.9)]),
        (SHIFTED | {"assume": ["d < 0"], "observed": {"error": 0.1}}, [2 * z(0.1)]),
        (SHIFTED | {"classes": PRIOR, "observed": {"thresholds": 1.5}}, [e / (1 + e)]),
        (  # the equal classes a = b = 0 meet the equations too, but have no boundary
            {"unknowns": ["a", "b"], "covariance": [[1, 0], [0, 1]], "classes": PLANE}
            | {"observed": {"boundary": [[1, 0], [0, 2]]}},
            [1.6, 0.8],
        ),
        (
            {"unknowns": ["k"], "given_rule": "x < 1", "observed": {"class_errors": {"A": 0.1}}}
            | {"classes": {"A": {"distribution": "Exp(k)"}, "B": {"distribution": "Exp(1)"}}},
            [log(10)],
        ),
    ],
)
def test_values(problem, values):
    found = solve(problem, simulate=False, ask=["unknowns"]).answers["unknowns"]
    assert list(map(float, found.values())) == pytest.approx(values)


def test_a_part_with_another_rule_keeps_the_values():
    parts = [{"ask": ["unknowns"]}, {"ask": ["thresholds"], "given": {"rule": "bayes"}}]
    _, last = solve(DETECTOR | {"parts": parts}, simulate=False).json()["parts"]
    assert last["answers"]["thresholds"]["decimal"] == pytest.approx([(z(0.9) + z(0.7)) / 2])


def test_the_witness_tests_the_values_against_what_was_observed():
    solution = solve(DETECTOR, simulate=False, ask=["unknowns"])
    problem = solution.sheet.problem
    first, second = problem.solved.posed.observed
    posed = replace(problem.solved.posed, observed=(first, replace(second, value=second.value / 2)))
    spoiled = replace(problem, solved=replace(problem.solved, posed=posed))
    reports = (simulation.check(each, solution.answers, 5000) for each in (problem, spoiled))
    assert [report.agrees for report in reports] == [True, False]


@pytest.mark.parametrize(
    ("problem", "why"),
    [
        (SHIFTED | {"observed": {"error": 0.1}}, 'several solutions.*"d > 0"'),
        (SHIFTED | {"observed": {"error": 0.7}}, "no values"),
        (SHIFTED, "too few"),
        (SHIFTED | {"observed": {"class_errors": {"C": 0.1}}}, "no entry C"),
        (SHIFTED | {"observed": {"error": 0.1}, "sample_size": 4}, "cannot take it"),
        (densities("c x", [-1, 2]), "no values"),
        (densities("c/x", [1, "oo"]), "infinite"),
    ],
)
def test_refusals(problem, why):
    with pytest.raises(InputError, match=why):
        solve(problem, simulate=False)


def test_the_suggested_assumption_parts_solutions_that_are_close():
    """The error is the same at equal distances on either side of the first mean."""
    classes = {"A": {"mean": 1000.2}, "B": {"mean": "d"}}
    problem = SHIFTED | {"variance": 0.01, "classes": classes, "observed": {"error": 0.3}}
    with pytest.raises(InputError, match=r'"d > 1000\.2"'):
        solve(problem, simulate=False)
