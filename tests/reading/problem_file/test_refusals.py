"""Unsound problems. Each message names the key and the cause."""

import copy
import random
import re
from decimal import Decimal

import numpy as np
import pytest
import sympy as sp

from symdiscrim.core.errors import InputError
from symdiscrim.reading.problem_file import read_problem
from symdiscrim.reading.problem_file.sections import CLASS_KEYS, TOP_KEYS

EYE = [[1, 0], [0, 1]]
PLANE = {"covariance": EYE, "classes": {"A": {"mean": [0, 0]}, "B": {"mean": [1, 1]}}}
LINE = {"covariance": 1, "classes": {"A": {"mean": 0}, "B": {"mean": 1}}}
ROWS = {"classes": {"A": {"rows": [1, 2]}, "B": {"rows": [3, 5]}}}
FAMILIES = {"classes": {"A": {"distribution": "U(0, 1)"}, "B": {"distribution": "Exp(1)"}}}
DENSITIES = {
    "classes": {"A": {"density": "2x", "support": [0, 1]}, "B": {"distribution": "Exp(1)"}}
}
LIKELIHOODS = {"classes": {"A": {"likelihood": 0}, "B": {"likelihood": 1}}}
SCATTER = {"within": EYE, "between": [[1, 1], [1, 1]]}


def changed(problem, A=(), B=(), **top):
    problem = copy.deepcopy(problem) | top
    for label, keys in (("A", A), ("B", B)):
        if keys:
            problem["classes"][label] |= keys
    return problem


REFUSALS = [
    (changed(LINE, covarience=1), "^covarience: .*mean covariance"),
    (changed(LINE, A={"points": [1]}), "^classes.A.points: .*top of the file"),
    (changed(LINE, divisor="n"), r"^divisor: .*\[conventions\]"),
    (changed(LINE, A={"sd": 2}), "^classes.A.sd: .*variance, which is the square"),
    (changed(LINE, rule="bays"), '^rule: .*"bayes"'),
    (changed(LINE, priors=[0.5, 0.5]), "^priors: .*under each class"),
    (changed(LINE, classes={"A": {"mean": 0}}), "only one class"),
    (changed(LINE, classes=[1, 2]), "^classes: a table"),
    (
        changed(LINE, classes={"A": {"mean": 0}, "reject": {"mean": 1}}, reject_cost=0.2),
        "also a label",
    ),
    ({}, "nothing describes"),
    (changed(LINE, covariance=None), "^covariance: it is missing"),
    (changed(PLANE, B={"mean": [1, 1, 1]}), "^classes.B.mean: .* 3, but classes.A.mean .* 2"),
    (changed(PLANE, variables=["u"]), "but variables has size 1"),
    (changed(PLANE, variables=["u", "u"]), "twice"),
    (changed(PLANE, points=[[1, 2], [3]]), "^points: row 2"),
    (changed(PLANE, points=[[1], [2]]), "^points: its size is 1"),
    (changed(PLANE, covariance=[1, 1]), "square"),
    (changed(PLANE, covariance=[[2, 1], [0, 2]]), "not symmetric: row 1, column 2 is 1"),
    (changed(PLANE, covariance=[[1, 2], [2, 1]]), "not positive definite: .* is -3"),
    (changed(PLANE, covariance=[[1, 1], [1, 1]]), "not positive definite: .* is 0"),
    (changed(PLANE, covariance=[[-1, 0], [0, -1]]), "top left 1×1"),
    (changed(PLANE, covariance=[[1, "√2"], ["√2", 1]]), "not positive definite"),
    (changed(PLANE, symbols="a", covariance=[["a", "2a"], ["2a", "a"]]), "whatever values"),
    (changed(SCATTER, between=[[0, 0], [0, -1]]), "^between: .*semi-definite"),
    ({"total": [[0, 0, 0], [0, 1, "√2"], [0, "√2", 1]]}, "^total: .*semi-definite"),
    (changed(SCATTER, total=[[2, 1], [1, 3]]), r"not within \+ between"),
    (changed(SCATTER, within=None, total=EYE), "^total − between"),
    (changed(PLANE, precision=EYE), "covariance and precision cannot both"),
    (changed(LINE, A={"variance": 1}, B={"variance": 2}), "of their own"),
    (changed(LINE, covariance=None, A={"variance": 1}), "^classes.B: it has no covariance"),
    (changed(LINE, separation=4), "^separation: .*worked out"),
    (changed(LINE, model="quadratic"), "^model: "),
    (changed(ROWS, A={"mean": 1}), "rows and mean cannot both"),
    (changed(ROWS, A={"n": 3}), "n is 3, but .* 2 rows"),
    (changed(ROWS, A={"variance": 3}), "^classes.A.variance: "),
    (changed(ROWS, within=2), "^within: .*from the rows"),
    (changed(LINE, A={"n": 2.5}), "2.5 is not a count"),
    (changed(LINE, A={"prior": 0.6}, B={"prior": 0.6}), "sum to 1.2"),
    (changed(LINE, A={"prior": 1}), "nothing for B"),
    (changed(LINE, A={"prior": -1}, B={"prior": 2}), "^classes.A.prior: .*positive"),
    (changed(LINE, A={"prior": 0.5}, priors="equal"), "their own priors"),
    (changed(LINE, priors="proportional"), "need the sizes"),
    (changed(LINE, max_error=0.1), '^max_error: .*"neyman-pearson"'),
    (changed(LINE, rule="neyman-pearson"), "max_error"),
    (changed(LINE, rule="neyman-pearson", max_error=5), "between 0 and 1"),
    (changed(LINE, rule="distance", reject_cost=0.2), "^reject_cost: "),
    (changed(ROWS, conventions={"cutoff": "weighted"}), 'rule = "fisher"'),
    (changed(ROWS, stepwise={"f_enter": 4, "p_remove": 0.1}), "both for F and for p"),
    (changed(ROWS, stepwise={"f_enter": -1}), "cannot be negative"),
    (changed(LINE, rule="fisher", conventions={"cutoff": "weighted"}), "needs the sizes"),
    (changed(ROWS, rule="fisher", model="quadratic"), "is linear"),
    (changed(LIKELIHOODS, rule="minimax"), "more than likelihoods"),
    (changed(ROWS, stepwise={"f_enter": 1, "f_remove": 2}), "for ever"),
    (changed(LINE, A={"cost_if_assigned": {"C": 2}}), "no class “C”"),
    (changed(LINE, A={"cost_if_assigned": {"B": -2}}), "negative"),
    (changed(LINE, A={"cost_if_assigned": 2}), "B = 20"),
    (changed(FAMILIES, rule="fisher"), "^rule: "),
    (changed(FAMILIES, covariance=1), "only to normal"),
    (changed(FAMILIES, A={"distribution": "Poison(2)"}), r"Poisson\(rate\)"),
    (changed(FAMILIES, A={"distribution": "Poisson(2)"}), "discrete"),
    (changed(FAMILIES, A={"distribution": "Normal(0)"}), "number of parameters"),
    (changed(FAMILIES, A={"distribution": "Normal(0, -1)"}), "variance .* positive"),
    (changed(FAMILIES, A={"distribution": "Uniform(2, 1)"}), "a < b"),
    (changed(FAMILIES, A={"distribution": "Binomial(2.5, 0.1)"}), "whole number"),
    (changed(FAMILIES, A={"distribution": "Bernoulli(2)"}), "between 0 and 1"),
    (changed(DENSITIES, A={"support": [1, 0]}), "^classes.A.support: .*lower end"),
    (changed(DENSITIES, A={"density": [1, 1], "support": [[0, 2], [1, 3]]}), "overlap"),
    (changed(DENSITIES, A={"density": [1, 1]}), "^classes.A.support: "),
    (changed(DENSITIES, A={"density": "1/2x"}), "denominator .*brackets"),
    (changed(LIKELIHOODS, B={"likelihood": 0}), "every likelihood is 0"),
    (changed(LIKELIHOODS, points=[1]), "^points: "),
    (changed(LINE, covariance=True), "not true"),
    (changed(LINE, covariance=float("nan")), "NaN"),
    (changed(LINE, covariance="oo"), "infinite"),
    (changed(LINE, covariance="1,234"), "comma"),
    (changed(LINE, covariance="\frac{1}{2}"), "form feed.*single quotes"),
    (changed(LINE, covariance="2\times 3"), "single quotes"),
    (changed(LINE, covariance="1/0"), "zero"),
    (changed(LINE, covariance="sqrt(-1)"), "not a real number"),
    (changed(LINE, covariance="Phi((-pi)^(Phi(0.5)))"), "not a real number"),
    (changed(LINE, points="1/(sin(1)^2 + cos(1)^2 - 1)"), "divides by zero"),
    (changed(LINE, covariance="len(str(12))"), "^covariance: len is not a known function"),
    (changed(LINE, covariance="sgima^2", symbols=["sigma"]), "sgima.*mean sigma"),
    (changed(LINE, covariance=sp.Symbol("s")), r'symbols = \["s"\]'),
    (changed(LINE, covariance="x"), "Only a density"),
    (changed(LINE, symbols=["x_1"]), "are the variables"),
    (changed(LINE, symbols=["pi"]), "constant"),
    (changed(LINE, symbols=["a, b"]), "one by one"),
    (changed(LINE, symbols=["sigma", "σ"]), "same symbol"),
    (changed(LINE, symbols="a", assume="a"), "not an equation"),
    (changed(LINE, symbols="a", assume="a < 0 or a > 1"), "not an equation"),
    (changed(LINE, symbols="a", assume="$a>2$or$a>1$"), "not an equation"),
    (changed(LINE, symbols="a", assume="a \ne 1"), "single quotes"),
    (changed(LINE, symbols="a", assume="a < 0", covariance="a"), "^covariance: whatever"),
    (changed(LINE, symbols="a", assume=["a > 1", "a < 0"]), "contradict"),
    (changed(LINE, symbols="a", assume="a < -1 < a", covariance="1 - a^2"), "contradict"),
    (changed(ROWS, classes=None, data={"k": list("aabb")}, class_column="k"), "no column holds"),
]


@pytest.mark.parametrize(("problem", "message"), REFUSALS, ids=[m for _, m in REFUSALS])
def test_refusal(problem, message):
    with pytest.raises(InputError) as refusal:
        read_problem(problem)
    assert re.search(message, str(refusal.value))


ODD_VALUES = [
    *[None, True, 0, -1, 3, 0.5, float("inf"), Decimal("sNaN"), 1j, b"1", object(), {1}],
    *["", " ", "a", "-oo", "x", "I", "[]", "(1, 2)", "N(0, 1)", "a > 0", "no.csv", "\0.csv"],
    *[[], [[]], [None], [1], [1, 2], [1, [2]], ["a", "a"], [[0, "oo"]], [[[1]]], EYE],
    *[{}, {"B": 1}, {"B": {}}, {1: None}, {"divisor": 1}, [{}], ["oo", "oo"], ["-oo", "-oo"]],
    *[np.zeros(0), np.zeros((0, 2)), np.eye(2), np.ones((2, 2, 2)), np.array(1.0), np.array(["a"])],
    *[
        sp.nan,
        sp.I,
        sp.true,
        sp.eye(2),
        sp.Function("f")(1),
        sp.Symbol("a"),
        sp.MatrixSymbol("M", 2, 2),
    ],
]


@pytest.mark.parametrize("problem", [LINE, PLANE, ROWS, DENSITIES, LIKELIHOODS, SCATTER])
def test_any_value_under_any_key_is_read_or_refused(problem):
    draw, outcomes = random.Random(1), set()
    keys = [{key: None} for key in TOP_KEYS] + [{"A": key} for key in CLASS_KEYS]
    for key in keys[: None if "classes" in problem else len(TOP_KEYS)]:
        ((name, inner),) = key.items()
        for value in ODD_VALUES:
            change = {"symbols": draw.choice(["a", None]), name: {inner: value} if inner else value}
            try:
                outcomes.add(len(read_problem(changed(problem, **change)).groups))
            except InputError as refusal:
                outcomes.add(bool(refusal.why) - 1)
    assert outcomes == {0, 2}
