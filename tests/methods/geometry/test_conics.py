"""Two classes with their own covariances: the function, the conic and its standard form."""

import pytest
import sympy as sp

import symdiscrim
from symdiscrim.core.errors import InputError
from symdiscrim.methods.decisions.boundary import boundary
from symdiscrim.methods.densities.scores import score
from symdiscrim.methods.geometry import conics
from tests.methods.geometry.problems import EYE, is_multiple, random_classes, solved, x1, x2

LOG2, ORIGIN = sp.log(2), [0, 0]


def diagonal(a, b):
    return [[a, 0], [0, b]]


# Each boundary is D₁² − D₂² + log(|Σ₁|/|Σ₂|) − 2 log(π₁/π₂), multiplied out by hand.
CURVES = [
    (ORIGIN, diagonal(4, 4), None, "circle", 3 * (x1**2 + x2**2) - 16 * LOG2, "A gets the inside"),
    (ORIGIN, diagonal(2, 4), None, "ellipse", 2 * x1**2 + 3 * x2**2 - 12 * LOG2, "A gets the in"),
    (
        ORIGIN,
        diagonal(4, "1/2"),
        None,
        "hyperbola",
        3 * x1**2 - 4 * x2**2 - 4 * LOG2,
        "A gets the p",
    ),
    ([0, 2], diagonal(2, 1), None, "parabola", x1**2 + 8 * x2 - 8 - 2 * LOG2, "A gets the inside"),
    (ORIGIN, diagonal(2, "1/2"), None, "line pair", x1**2 - 2 * x2**2, "B gets the two opposite"),
    (ORIGIN, diagonal(4, 1), None, "line pair", 3 * x1**2 - 8 * LOG2, "A gets the strip"),
    ([2, 0], EYE, None, "line", x1 - 1, "is a line"),
    (ORIGIN, diagonal(2, 2), ["1/3", "2/3"], "point", x1**2 + x2**2, "B is chosen everywhere else"),
    (ORIGIN, diagonal(4, 1), ["1/3", "2/3"], "line", x1**2, "B is chosen on both sides"),
    (ORIGIN, diagonal(2, 2), ["1/5", "4/5"], "empty", x1**2 + x2**2 + 4 * LOG2, "B is chosen ev"),
]


@pytest.mark.parametrize(("mean", "covariance", "priors", "name", "curve", "words"), CURVES)
def test_each_conic(mean, covariance, priors, name, curve, words):
    solution = solved([ORIGIN, mean], [EYE, covariance], priors, model="quadratic")
    assert solution.answers["conic"] == name
    assert is_multiple(solution.answers["boundary"], curve)
    assert words in " ".join(solution.text().split())


def test_the_inside_follows_the_class_and_not_the_order():
    assert "B gets the inside" in solved([ORIGIN, ORIGIN], [diagonal(4, 4), EYE]).text()


def test_duda_hart_and_stork():
    """Pattern Classification, chapter 2, example 1: the vertex is at (3, 1.83)."""
    s = solved([[3, 6], [3, -2]], [diagonal("1/2", 2), diagonal(2, 2)]).sheet
    assert s[conics.conic()] == "parabola"
    assert [round(float(c), 2) for c in s[conics.curve_centre()]] == [3, 1.83]


def test_the_distance_rule_has_no_determinant_or_prior():
    solution = solved([ORIGIN, [3, 0]], [EYE, diagonal(4, 4)], ["1/9", "8/9"], rule="distance")
    assert is_multiple(solution.answers["boundary"], (x1 + 1) ** 2 + x2**2 - 4)


def test_a_symbolic_circle():
    wide = diagonal("sigma^2", "sigma^2")
    solution = solved([ORIGIN, ORIGIN], [EYE, wide], symbols=["sigma"], assume=["sigma > 1"])
    at_two = solution.answers["boundary"].subs(sp.Symbol("sigma"), 2)
    assert solution.answers["conic"] == "circle"
    assert is_multiple(at_two, 3 * (x1**2 + x2**2) - 16 * LOG2)


def test_a_type_that_turns_on_a_symbol_is_refused():
    with pytest.raises(InputError, match="depends on the value of v"):
        solved([ORIGIN, ORIGIN], [EYE, diagonal(2, "v")], symbols=["v"], ask=["conic"])


def _standard_equation(s):
    new = [s[ref] for ref in s.refs(conics.new_coordinate)]
    if s[conics.conic()] == "parabola":
        j = conics.curved_axis(s)
        return s[conics.curvature(j)] * new[j] ** 2 + conics.opening(s) * new[1 - j]
    if s[conics.conic()] == "line pair":
        return sp.Mul(*conics.lines(s, s[conics.curve()]))
    first, second = (
        new[j] ** 2 / s[conics.semi_axis(n)] for n, j in enumerate(conics.axis_order(s))
    )
    return first + (second if s[conics.conic()] == "ellipse" else -second) - 1


TURNED = [
    ([ORIGIN, [1, 0]], [EYE, [[2, 1], [1, 2]]]),
    ([ORIGIN, [1, 2]], [EYE, [[2, 2], [2, 5]]]),
    ([ORIGIN, [1, 0]], [EYE, [[5, -2], [-2, 2]]]),
    ([[1, 1], [1, 1]], [[[2, 1], [1, 1]], [[1, 0], [0, 1]]]),
]


@pytest.mark.parametrize("classes", TURNED + [random_classes(seed, 2, 2) for seed in range(12)])
def test_the_standard_form_is_the_same_curve(classes):
    s = solved(*classes).sheet
    ratio = _standard_equation(s) / s[boundary()]
    places = [dict(zip(sorted(ratio.free_symbols, key=str), p, strict=False)) for p in PLACES]
    first, *others = [float(ratio.subs(place)) for place in places]
    assert others == pytest.approx([first] * len(others), rel=1e-9)
    if conics.is_turned(s):
        run, rise = s[conics.curve_axis(0)]
        assert float(sp.tan(s[conics.rotation()])) == pytest.approx(float(rise / run))


PLACES = [(0, 7), (3, -1), (-5, 2), (11, 4), (2, 9), (-7, -3)]


@pytest.mark.parametrize(
    ("slip", "expected"),
    [
        ("log-determinant-left-out", -(x1**2 + x2**2) / 8 - LOG2),
        ("log-determinant-sign", -(x1**2 + x2**2) / 8 + LOG2),
        ("log-determinant-not-halved", -(x1**2 + x2**2) / 8 - 5 * LOG2),
        ("half-dropped", -(x1**2 + x2**2) / 4 - 3 * LOG2),
        ("covariances-swapped", -(x1**2 + x2**2) / 2 - LOG2),
    ],
)
def test_slips_in_a_quadratic_score(slip, expected):
    s = solved([ORIGIN, ORIGIN], [EYE, diagonal(4, 4)]).sheet
    found = s.fork(swaps={score: score.slips[slip]})[score(1)]
    assert sp.simplify(sp.sympify(str(found)) - expected) == 0


def test_losing_one_line_of_a_pair():
    s = solved([ORIGIN, ORIGIN], [diagonal(1, 4), diagonal(4, 1)]).sheet
    kept = s.fork(swaps={boundary: boundary.slips["root-lost"]})[boundary()]
    assert any(is_multiple(sp.sympify(str(kept)), line) for line in (x1 + x2, x1 - x2))


def test_a_numerical_level_that_may_be_degenerate_names_no_curve():
    """The variables x₂ agree, so the errors are equal where D_A² = D_B², which is a line pair."""
    classes = {
        "A": {"mean": [-5, -3], "covariance": [[3, 1], [1, 4]]},
        "B": {"mean": [5, -3], "covariance": [[1, 0], [0, 4]]},
    }
    solution = symdiscrim.solve({"classes": classes, "rule": "minimax"})
    assert "conic" not in solution.answers
    assert "hyperbola" not in solution.text()
    assert solution.simulation.agrees
