"""Ratios that are flat or move in steps, and counts whose factorials overflow."""

import math

import pytest
import sympy as sp

import symdiscrim
from symdiscrim.simulation import check


def named(first, second, **givens):
    return {"classes": {"A": {"distribution": first}, "B": {"distribution": second}}, **givens}


@pytest.mark.parametrize(
    ("first", "second", "limit", "rates"),
    [
        ("Uniform(0, 1)", "Uniform(0, 2)", 0.1, (0.1, 0.45)),
        ("Binomial(10, 0.5)", "Binomial(10, 0.8)", 0.05, (11 / 1024, 1 - 2.8 * 0.8**9)),
        ("Laplace(0, 1)", "Laplace(2, 1)", 0.05, (0.05, 1 - math.e**2 / 20)),
    ],
)
def test_the_errors_of_the_printed_regions_are_counted(first, second, limit, rates):
    ask = ["regions", "class_errors"]
    solution = symdiscrim.solve(
        named(first, second, rule="neyman-pearson", max_error=limit, ask=ask)
    )
    report = solution.simulation
    counted = [c for c in report.checks if (c.name, c.method) == ("class_errors", "counted")]
    assert report.agrees
    assert [c.simulated for c in counted] == pytest.approx(rates, abs=0.01)

    names = ("regions", "thresholds", "discriminant")
    spoilt = {name: solution.answers[name] for name in names}
    spoilt["class_errors"] = {"A": sp.Float(rates[0] + 0.02), "B": sp.Float(rates[1])}
    assert {c.quantity for c in check(solution.sheet.problem, spoilt).failures} == {
        "class_errors[A]"
    }


def test_large_binomial_coefficients():
    problem = named("Binomial(2000, 0.3)", "Binomial(2500, 0.25)", ask=["discriminant", "boundary"])
    solution = symdiscrim.solve(problem)
    assert solution.simulation.agrees and not solution.simulation.unchecked
    moved = {"discriminant": solution.answers["discriminant"] + sp.Rational(1, 100)}
    assert check(solution.sheet.problem, moved).agrees is False


def test_a_region_of_ties_is_shared_equally():
    """Half of each class lies between 1 and 2, and half of that is misassigned."""
    solution = symdiscrim.solve(named("Uniform(0, 2)", "Uniform(1, 3)"))
    assert solution.simulation.agrees
    one_sided = {"regions": solution.answers["regions"], "class_errors": {"A": 0, "B": 0.5}}
    assert check(solution.sheet.problem, one_sided).agrees is False
