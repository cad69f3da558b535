"""Densities with sines and cosines, whose crossings and integrals are worked by hand."""

import pytest
import sympy as sp

import symdiscrim


@pytest.mark.parametrize(
    ("first", "second", "end", "thresholds", "error"),
    [
        ("sin(x)", "cos(x)", "pi/2", "[pi/4]", "1 - sqrt(2)/2"),
        ("2 sin(pi x)^2", "1", 1, "[1/4, 3/4]", "1/2 - 1/pi"),
        ("sin(x)/2", "1/pi", "pi", "[asin(2/pi), pi - asin(2/pi)]", "1 - sqrt(1 - 4/pi**2)"),
    ],
)
def test_thresholds_and_the_first_error(first, second, end, thresholds, error):
    classes = {k: {"density": f, "support": [0, end]} for k, f in (("A", first), ("B", second))}
    ask = ["thresholds", "class_errors"]
    found = symdiscrim.solve({"classes": classes, "ask": ask}, simulate=False).answers
    assert found["thresholds"] == sp.S(thresholds)
    assert found["class_errors"]["A"] == sp.S(error)


def test_the_check_passes_over_rounding_where_both_densities_vanish():
    # Just below π, 1 + cos x is the larger density, though a float makes it 0.
    densities = {"P": "3 sin(x)^3/4", "Q": "(1 + cos(x))/pi"}
    classes = {k: {"density": f, "support": [0, "pi"]} for k, f in densities.items()}
    solution = symdiscrim.solve({"classes": classes, "ask": "thresholds"}, simulate=False)
    assert solution.simulate(20_000, 1202101).agrees
