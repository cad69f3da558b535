"""Every answer of every kind of problem is witnessed: it passes as derived, and fails if spoilt."""

import tomllib
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cache

import pytest
import sympy as sp

import symdiscrim
from symdiscrim.methods.catalogue import ANSWERS
from symdiscrim.reading.problem_file import read_problem
from symdiscrim.simulation import check, sampling
from symdiscrim.simulation.witnesses import WITNESSES

TWO = """
classes.A.rows = [[4, 8], [6, 10], [2, 12], [7, 13]]
classes.B.rows = [[10, 16], [5, 10], [8, 12], [7, 16], [9, 11]]
points = [[6, 11]]
"""
THREE = TWO + "classes.C.rows = [[1, 14], [3, 13], [4, 17], [6, 14], [2, 18], [5, 11]]\n"
UNEQUAL = """
classes.A = {mean = [0, 1], covariance = [[2, 1], [1, 2]], prior = 0.4}
classes.B = {mean = [2, 0], covariance = [[1, 0], [0, 5]], prior = 0.6}
points = [[1, 1]]
"""
LINE = """
classes.A = {mean = 0, variance = 1, prior = 0.7, cost_if_assigned = {B = 2}}
classes.B = {mean = 2, variance = 4, prior = 0.3}
points = [1.5]
"""
RAMPS = """
classes.A = {density = "2*(1 - x)", support = [0, 1]}
classes.B = {density = "3*x^2", support = [0, 1]}
"""
RATES = "class_errors error"
CASES = {
    "rows": (
        TWO + 'priors = "proportional"',
        f"{RATES} means covariances grand_mean covariance precision within between total "
        "separation weights cutoff discriminant boundary scores distances posteriors decisions "
        "confusion apparent_error loo_confusion loo_error hotelling hotelling_f hotelling_p",
    ),
    "fisher": (
        TWO + 'rule = "fisher"\nconventions = {cutoff = "weighted", divisor = "n"}',
        f"{RATES} ratio stationary_points multipliers correlation_ratio direction cutoff boundary",
    ),
    "scatter": (
        "between = [[21, 21], [21, 21]]\ntotal = [[42, 30], [30, 56]]",
        "direction correlation_ratio stationary_points within",
    ),
    "three": (
        THREE,
        f"{RATES} boundaries scores eigenvalues proportions criterion canonical_correlations "
        "canonical_coefficients standardized_coefficients structure centroids wilks rao_f "
        "bartlett box_m box_chi2 f_to_remove loo_confusion cumulative_proportions axes_needed "
        "canonical_scores centroid_distances wilks_p bartlett_p box_p univariate_f univariate_p "
        "f_to_remove_p bhattacharyya_bound",
    ),
    "stepwise": (
        THREE + "stepwise = {f_enter = 5, f_remove = 4}",
        "selected selection_wilks selection_f decisions confusion",
    ),
    "pairwise": (THREE + 'rule = "pairwise"', "boundaries decisions confusion"),
    "quadratic rows": (THREE + 'model = "quadratic"', "scores posteriors loo_confusion"),
    "quadratic": (
        UNEQUAL,
        f"{RATES} discriminant boundary conic scores bhattacharyya_bound chernoff_bound",
    ),
    "pooled by priors": (UNEQUAL + 'model = "linear"', f"{RATES} covariance weights cutoff"),
    "own distances": (UNEQUAL + 'rule = "distance"', "discriminant distances decisions"),
    "costs": (
        LINE,
        f"{RATES} thresholds regions expected_cost risks conditional_risks ratio_threshold",
    ),
    "reject": (
        LINE + "reject_cost = 0.4",
        f"{RATES} thresholds regions expected_cost decisions reject_rate reject_band",
    ),
    "mass": (THREE + 'like = "mass"', "printed_axes printed_svd"),
    "spss": (THREE + 'like = "spss"', "printed_constants"),
    "one axis": (THREE + 'rule = "fisher"\nshare = 0.5', "centroid_distances confusion"),
    "known covariance": (TWO + "covariance = [[4, 1], [1, 5]]", "within weights direction wilks"),
    "underflow": (
        'classes.A = {density = "exp(-x)/(1 + exp(-x))^2", support = ["-oo", "oo"]}\n'
        'classes.B.distribution = "Normal(1, 1)"',
        "thresholds",
    ),
    "poles": (
        'classes.A = {density = "1/(pi*sqrt(x*(1 - x)))", support = [0, 1]}\n'
        'classes.B.distribution = "Uniform(0, 1)"',
        "thresholds error",
    ),
    "equal tails": (
        'classes.A.distribution = "Cauchy(2, 3)"\nclasses.B.distribution = "Cauchy(0, 3)"',
        "thresholds error",
    ),
    "error to spare": (
        'rule = "neyman-pearson"\nmax_error = 0.7\nclasses.A.distribution = "Uniform(0, 2)"\n'
        'classes.B.distribution = "Uniform(1, 3)"',
        "thresholds class_errors",
    ),
    "symbolic powers": (
        'symbols = ["a", "b"]\nassume = ["a > b", "b > 0"]\n'
        'classes.A.distribution = "Exponential(a)"\nclasses.B.distribution = "Exponential(b)"',
        "thresholds error",
    ),
    "overflow": (
        "covariance = [[1, 0], [0, 1]]\nclasses.A = {mean = [0, 0], cost_if_assigned = {B = 2}}\n"
        "classes.B = {mean = [5, 4], cost_if_assigned = {C = 3}}\n"
        "classes.C = {mean = [4, 5], cost_if_assigned = {A = 5}}",
        "boundaries",
    ),
    "coarse point": (
        "classes.A.rows = [0.99999999, 1.00000002]\nclasses.B.rows = [1.00000003, 1.00000005]\n"
        "points = [1]",
        "distances",
    ),
    "likelihoods": (
        "classes.A = {likelihood = 0.9, cost_if_assigned = {B = 3}}\nclasses.B.likelihood = 0.2",
        "posteriors risks decisions",
    ),
    "named": (
        'classes.A.distribution = "Laplace(0, 1)"\nclasses.B.distribution = "Uniform(0, 3)"',
        f"{RATES} thresholds regions",
    ),
    "counts": (
        'classes.A.distribution = "Poisson(2)"\nclasses.B.distribution = "Poisson(4)"',
        f"{RATES} discriminant",
    ),
    "products": (
        'classes.A.distribution = ["Bernoulli(0.8)", "Bernoulli(0.3)"]\n'
        'classes.B.distribution = ["Bernoulli(0.4)", "Bernoulli(0.5)"]\npoints = [[1, 0]]',
        f"{RATES} discriminant posteriors",
    ),
    "typed": (RAMPS, f"{RATES} thresholds discriminant"),
    "minimax": (RAMPS + 'rule = "minimax"', "thresholds class_errors"),
    "neyman-pearson": (RAMPS + 'rule = "neyman-pearson"\nmax_error = 0.1', "thresholds error"),
    "symbols": (
        'symbols = ["m", "s"]\nassume = ["m > 0", "s > 0"]\ncovariance = "s^2"\n'
        'classes.A.mean = "m"\nclasses.B.mean = "3*m"',
        "thresholds error discriminant",
    ),
}


class Asking(Mapping):
    def __init__(self, answers, name, value):
        self.answers, self.asked, self.value = answers, (name,), value

    def __getitem__(self, name):
        return self.value if name in self.asked else self.answers[name]

    def __iter__(self):
        return iter(self.answers)

    def __len__(self):
        return len(self.answers)


def spoilt(value):
    """With its first entry a little off, or another label."""
    if isinstance(value, Mapping):
        first = next(iter(value))
        return {**value, first: spoilt(value[first])}
    if isinstance(value, list | tuple):
        return [spoilt(value[0]), *value[1:]]
    if isinstance(value, sp.MatrixBase):
        return sp.Matrix(*value.shape, spoilt(value.flat()))
    if isinstance(value, str):
        return {"A": "B", "hyperbola": "ellipse"}.get(value, "A")
    return sp.Integer(1) if sp.S(value).is_infinite else value + sp.Rational(1, 20)


def source(case):
    return tomllib.loads(CASES[case][0], parse_float=Decimal)


@cache
def given(case):
    return read_problem(source(case))


@cache
def solved(case):
    return symdiscrim.solve(source(case), simulate=False)


@pytest.mark.parametrize(
    ("case", "name"), [(case, name) for case, (_, names) in CASES.items() for name in names.split()]
)
def test_an_answer_passes_and_a_spoilt_one_fails(case, name):
    problem, answers = solved(case).sheet.problem, solved(case).answers
    report = check(problem, Asking(answers, name, answers[name]), wider=given(case))
    assert (report.failures, report.unchecked) == ((), ())
    report = check(problem, Asking(answers, name, spoilt(answers[name])), wider=given(case))
    assert name in {failure.name for failure in report.failures}


@pytest.mark.parametrize("case", ["three", "quadratic", "rows", "typed", "counts"])
@pytest.mark.parametrize("samples", [513, 769, 2051])
def test_every_sample_is_drawn_however_the_chunks_fall(case, samples, monkeypatch):
    monkeypatch.setattr(sampling, "CHUNK_ENTRIES", 0)
    monkeypatch.setattr(sampling, "STREAM_ENTRIES", 1000)
    answers = solved(case).answers
    report = check(given(case), Asking(answers, "error", answers["error"]), samples)
    assert (report.samples, report.agrees) == (samples, True)


def test_every_answer_has_a_witness():
    assert set(ANSWERS) - set(WITNESSES) == {"inequality"}  # it is tested as the printed rule


def test_a_level_that_misses_the_stated_error_is_caught():
    problem = replace(given("neyman-pearson"), max_error=sp.Rational(11, 100))
    report = check(problem, solved("neyman-pearson").answers)
    assert {failure.name for failure in report.failures} == {"max_error"}


def test_the_bayes_rule_is_not_taken_for_minimax():
    report = check(given("minimax"), solved("typed").answers)
    assert {failure.name for failure in report.failures} == {"risk_gap"}


def test_only_the_rule_and_the_asked_answers_need_be_tested():
    solution = symdiscrim.solve(source("rows") | {"ask": ["means"]})
    assert "error" in {found.name for found in solution.simulation.checks}
    report = check(solution.sheet.problem, solution.answers, only_asked=True)
    assert {found.name for found in report.checks} == {"inequality", "means"}


FAULTS = {
    "short": lambda values: values[:-1],
    "reversed": lambda values: values[::-1],
    "repeated": lambda values: [*values, values[-1]],
    "negative": lambda values: [*values[:-1], -values[-1]],
    "undefined": lambda values: [*values[:-1], sp.nan],
    "class lost": lambda by_class: dict(list(by_class.items())[:-1]),
}


@pytest.mark.parametrize(
    ("case", "name", "fault"),
    [
        *[("costs", "thresholds", fault) for fault in ("short", "reversed", "repeated")],
        ("typed", "thresholds", "undefined"),
        ("scatter", "stationary_points", "reversed"),
        *[("reject", "reject_band", fault) for fault in ("short", "reversed", "negative")],
        ("three", "canonical_coefficients", "short"),
        ("three", "canonical_correlations", "short"),
        ("three", "cumulative_proportions", "short"),
        ("three", "bartlett", "short"),
        ("mass", "printed_axes", "short"),
        ("mass", "printed_svd", "short"),
        ("mass", "printed_svd", "negative"),
        ("spss", "printed_constants", "class lost"),
    ],
)
def test_a_list_that_is_wrong_as_a_whole_is_caught(case, name, fault):
    answers = solved(case).answers
    report = check(solved(case).sheet.problem, Asking(answers, name, FAULTS[fault](answers[name])))
    assert name in {failure.name for failure in report.failures}
