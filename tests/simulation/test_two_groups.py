"""The check against answers derived by hand, right and wrong. No derivation runs here."""

import json
from dataclasses import replace

import pytest
import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.algebra.symbols import Phi, parameter
from symdiscrim.core.errors import InputError
from symdiscrim.core.problem import Group, Problem
from symdiscrim.core.writing.steps import Document
from symdiscrim.documents import Options, render
from symdiscrim.simulation import check, errors_by_cut, sampling

R = sp.Rational
x, x1, x2 = sp.symbols("x x1 x2")
CUT = -3 * sp.log(2) / 4  # on x₁ + x₂, which is N(±2, 3)
DEVIATION = sp.sqrt(3)


def pair(unit=1, offset=0, reach=1):
    """Means ±(1, 1) with priors 2/3 and 1/3, in any units."""
    groups = tuple(
        Group(label, mean=Matrix([offset + sign * reach * unit] * 2), prior=prior)
        for label, sign, prior in [("A", 1, R(2, 3)), ("B", -1, R(1, 3))]
    )
    return Problem(groups, 2, covariance=Matrix([[1, R(1, 2)], [R(1, 2), 1]]) * unit**2)


def answers_for(cut=CUT):
    errors = {"A": Phi((cut - 2) / DEVIATION), "B": Phi((-cut - 2) / DEVIATION)}
    return {
        "inequality": x1 + x2 > cut,
        "weights": Matrix([R(4, 3), R(4, 3)]),
        "direction": Matrix([-1, -1]),
        "cutoff": 4 * cut / 3,
        "class_errors": errors,
        "error": (2 * errors["A"] + errors["B"]) / 3,
    }


def failed(problem, answers, **options):
    return {(c.name, c.method) for c in check(problem, answers, **options).failures}


@pytest.mark.parametrize("seed", range(10))
def test_the_right_answers_agree(seed):
    report = check(pair(), answers_for(), seed=seed)
    assert report.agrees is True
    assert report.samples == 100_000
    methods = {c.method for c in report.checks}
    assert methods == {"compared", "counted", "fitted", "integrated", "recomputed"}


def test_a_wrong_sign_is_caught():
    assert failed(pair(), {"inequality": x1 + x2 < CUT}) == {("inequality", "compared")}
    assert failed(pair(), {"inequality": x1 - x2 > CUT}) == {("inequality", "compared")}
    assert ("weights", "fitted") in failed(pair(), {"weights": Matrix([R(4, 3), -R(4, 3)])})
    assert ("direction", "fitted") in failed(pair(), {"direction": Matrix([1, -1])})


def test_a_dropped_prior_is_caught():
    found = failed(pair(), answers_for(sp.S.Zero))
    assert {("inequality", "compared"), ("class_errors", "counted"), ("cutoff", "fitted")} <= found


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("name", ["inequality", "cutoff", "class_errors", "error"])
def test_a_cut_moved_by_a_twentieth_of_a_deviation_is_caught(name, side):
    moved = answers_for(CUT + side * DEVIATION / 20)
    assert {found for found, _ in failed(pair(), answers_for() | {name: moved[name]})} == {name}


@pytest.mark.parametrize(
    ("unit", "offset", "reach"),
    [(R(1, 10**8), 0, 1), (1, 10**9, 1), (R(1, 10**8), 10**9, 1), (10**12, 0, 1), (1, 0, 25)],
)
def test_units_offsets_and_distant_classes_hide_nothing(unit, offset, reach):
    problem, cut = pair(unit, offset, reach), 2 * offset + unit * CUT / reach
    error = Phi((CUT / reach - 2 * reach) / DEVIATION), Phi((-CUT / reach - 2 * reach) / DEVIATION)
    right = {"inequality": x1 + x2 > cut, "class_errors": dict(zip("AB", error, strict=True))}
    assert check(problem, right).agrees
    assert failed(problem, {"inequality": x1 + x2 > cut + unit * DEVIATION / 20})


def test_nearly_collinear_variables_raise_no_alarm():
    rho = 1 - R(1, 10**9)
    groups = Group("A", mean=Matrix([1, 1])), Group("B", mean=Matrix([-1, -1]))
    problem = Problem(groups, 2, covariance=Matrix([[1, rho], [rho, 1]]))
    right = {"inequality": x1 + x2 > 0, "weights": Matrix([2, 2]) / (1 + rho)}
    assert check(problem, right).agrees
    assert failed(problem, {"inequality": x1 + x2 > R(1, 10)})


def test_a_tiny_error_rate_is_held_to_its_digits():
    groups = Group("A", mean=Matrix([0])), Group("B", mean=Matrix([20]))
    problem = Problem(groups, 1, covariance=Matrix([[1]]))
    assert check(problem, {"error": Phi(-10)}).agrees
    assert failed(problem, {"error": 2 * Phi(-10)}) == {("error", "integrated")}


def symbolic_prior(*facts):
    p = parameter("p")
    groups = Group("A", mean=Matrix([1]), prior=p), Group("B", mean=Matrix([-1]), prior=1 - p)
    assumptions = Assumptions(positive=(p, 1 - p, *[fact(p) for fact in facts]))
    return Problem(groups, 1, covariance=Matrix([[1]]), symbols=(p,), assumptions=assumptions)


def test_symbols_are_tried_at_several_values():
    p = sp.Symbol("p")
    report = check(symbolic_prior(), {"inequality": 2 * x > sp.log((1 - p) / p)})
    assert report.agrees
    assert len({c.at["p"] for c in report.checks}) == 3
    assert report.samples == 100_000
    assert failed(symbolic_prior(), {"inequality": 2 * x > sp.log(p / (1 - p))})


def test_no_check_is_not_agreement(monkeypatch):
    monkeypatch.setattr("symdiscrim.core.algebra.signs.MOST_DRAWS", 20)
    for report in (
        check(pair(), {"unheard_of": sp.S.One}),
        check(symbolic_prior(lambda p: -(p**2)), {"error": sp.S.Half}),
    ):
        assert report.agrees is None
        assert len(report.unchecked) == 1
        assert report.part().steps[0].says.key == "simulation.nothing"


def test_a_separation_alone_is_simulated():
    problem = Problem((Group("1"), Group("2")), 0, separation=R(256, 100))
    assert check(problem, {"error": Phi(-R(4, 5))}).agrees
    assert ("error", "counted") in failed(problem, {"error": Phi(-R(8, 5))})


def test_the_result_depends_on_the_seed_and_not_on_the_threads(monkeypatch):
    monkeypatch.setattr(sampling, "STREAM_ENTRIES", 20_000)
    first = check(pair(), answers_for(), seed=3)
    monkeypatch.setattr(sampling, "THREADS", 1)
    assert check(pair(), answers_for(), seed=3) == first
    assert check(pair(), answers_for(), seed=4).checks != first.checks


@pytest.mark.parametrize("samples", [1, 2, 7, 300, 4000])
def test_few_samples_raise_no_alarm(samples):
    assert check(pair(), answers_for(), samples).agrees


@pytest.mark.parametrize("options", [{"samples": 0}, {"samples": 10**11}, {"seed": -1}])
def test_impossible_sizes_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        check(pair(), answers_for(), **options)


def test_a_value_that_is_not_real_fails_and_stays_valid_json():
    report = check(pair(), answers_for() | {"cutoff": sp.log(-2)})
    assert report.agrees is False
    assert json.loads(json.dumps(report.json(), allow_nan=False))["agrees"] is False


@pytest.mark.parametrize("lang", ["en", "ja", "zh", "ru"])
def test_the_closing_part_shows_just_what_failed(lang):
    def text(answers):
        document = Document("", (check(pair(), answers).part(),))
        return render(document, "text", Options(lang=lang))

    assert "0.0729" in text(answers_for())
    wrong = text(answers_for() | {"error": R(114, 1000), "box_m": sp.S.One})
    assert "0.1140369" in wrong
    assert "0.0728" not in wrong


def test_errors_by_cut():
    found = errors_by_cut(pair(offset=100), [1, 1], [199, 200])
    for cut, errors in zip([-1, 0], found, strict=True):
        expected = [float(error) for error in answers_for(cut)["class_errors"].values()]
        assert errors == pytest.approx(expected, abs=0.015)


def test_identical_classes_tie_everywhere():
    problem = replace(pair(reach=0), rule="distance")
    assert check(problem, {"error": sp.S.Half, "discriminant": sp.S.Zero}).agrees
