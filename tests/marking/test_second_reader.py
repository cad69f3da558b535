"""latex2sympy2, which shares no code with our printer, reads our answers as derived by hand."""

import re
from pathlib import Path

import pytest
import sympy as sp
from latex2sympy2 import LatexCalculator

from symdiscrim import solve

WORKED = Path(__file__).parents[2] / "worked_problems"
BOXED = re.compile(r"^\\\[ (?:(.*?) = )?\\boxed\{(.*)\}(?: \\approx \S+)? \\\]$", re.MULTILINE)
BEFORE_A_BOXED_DECIMAL = re.compile(
    r"^\\\[ (.*?) = (.*) \\approx \\boxed\{.*\} \\\]$", re.MULTILINE
)

ANSWERS = {  # by the name that is printed
    "prior-shift": {
        r"\Delta^2": "2*4/3 + 2*4/3",
        "f(x)": "4*x_1/3 + 4*x_2/3 + log(2)",
        "c": "log(1/2)",
        "D_A^2(x_0)": "4/3 * (1 - 3/2 + 9/4)",
        r"P(A \mid x_0)": "2*exp(-7/6) / (2*exp(-7/6) + exp(-1/2))",
    },
    "two-thresholds": {"f(x)": "log(2) - x**2/2 + (x - 1)**2/8"},
    "symbolic-priors": {"f(x)": "(-200*x_1 + 140*x_2)/204 + log(pi_A/pi_B)"},
    "two-sample-tests": {"T^2": "11/2 * 19/8", "F": "19/40 * 11/2 * 19/8"},
    "seven-points": {"F(k)": "(21*k**2 + 42*k + 21) / (42*k**2 + 60*k + 56)"},
    "minimax": {"k": "sqrt(5) - 1", r"P(B \mid A)": "((sqrt(5) - 1)/2)**2"},
    "three-costs": {r"P(G_1 \mid x_0)": "30/58", "R_3(x_0)": "5*0.3 + 4*0.24"},
}
BOUNDARIES = {  # what is zero on each, at any scale
    "prior-shift": "4*x_1/3 + 4*x_2/3 + log(2)",
    "symbolic-priors": "(-200*x_1 + 140*x_2)/204 + log(pi_A/pi_B)",
    "seven-points": "13*(x_1 - 6) + 6*(x_2 - 12)",
    "parabola": "log(4) - (x_1 - 3)**2*(2 - 1/2) - ((x_2 - 6)**2 - (x_2 + 2)**2)/2",
}


def boxed(name):
    solution = solve(WORKED / f"{name}.toml", simulate=False, depth="answers", log="ln")
    text = solution.latex(figures=False)
    return [*BOXED.findall(text), *BEFORE_A_BOXED_DECIMAL.findall(text)]


def values(expression):
    """At three points, whatever the reader's assumptions and its spelling of subscripts."""
    symbols = sorted(expression.free_symbols, key=lambda s: re.sub(r"[\\{}]", "", s.name))
    points = ({s: 0.3 + i * i + 0.7 * j * (i + 2) for j, s in enumerate(symbols)} for i in range(3))
    return [float(expression.subs(point).doit()) for point in points]


def read(latex):
    """To this reader π is only the constant, so a prior takes another letter."""
    return LatexCalculator().parse(latex.replace(r"\pi_", "p_"))


@pytest.mark.parametrize("name", ANSWERS)
def test_an_answer_reads_as_its_value(name):
    printed = dict(boxed(name))
    for head, value in ANSWERS[name].items():
        assert values(read(printed[head])) == pytest.approx(values(sp.sympify(value))), head


@pytest.mark.parametrize("name", BOUNDARIES)
def test_a_boundary_reads_as_its_curve(name):
    left, right = next(body for head, body in boxed(name) if not head).split(" = ")
    found, expected = values(read(left) - read(right)), values(sp.sympify(BOUNDARIES[name]))
    assert [v / found[0] for v in found] == pytest.approx([v / expected[0] for v in expected])
