"""Matrices held in FLINT, against SymPy's own arithmetic and closed forms."""

import pickle
from random import Random

import pytest
import sympy as sp

from symdiscrim import solve
from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.algebra.rationals import Solved, held
from symdiscrim.core.errors import Undefined
from symdiscrim.core.evaluation import evaluate, evaluate_held
from symdiscrim.core.forms import Value, op

SIZE = 14


def drawn(rows, cols, seed):
    draw = Random(seed).randint
    return Matrix(rows, cols, lambda i, j: sp.Rational(draw(-99, 99), draw(1, 4)))


SYSTEM, COLUMN = drawn(SIZE, SIZE, 0), drawn(SIZE, 1, 1)  # the system is not symmetric
LOW_RANK = drawn(SIZE, 2, 2) * drawn(2, SIZE, 3)
INVERSE = Matrix(SYSTEM.to_DM().inv().to_Matrix())


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        (Value(SYSTEM) ** -1, INVERSE),
        ((Value(SYSTEM) ** -1).T * COLUMN, INVERSE.T * COLUMN),
        (Value(COLUMN).T * Value(SYSTEM) ** -1, COLUMN.T * INVERSE),
        (-(Value(SYSTEM) ** -1) * COLUMN / 3, -INVERSE * COLUMN / 3),
        (Value(SYSTEM) ** -1 * LOW_RANK * COLUMN, INVERSE * LOW_RANK * COLUMN),
        (Value(SYSTEM) ** -1 + LOW_RANK, INVERSE + LOW_RANK),
        (op("trace", Value(SYSTEM) ** -1 * LOW_RANK), (INVERSE * LOW_RANK).trace()),
        (op("trace", Value(SYSTEM) ** -1 * sp.zeros(SIZE).as_immutable()), 0),
    ],
)
def test_solving_gives_what_inverting_does(form, expected):
    assert evaluate(form) == expected


def test_parts_of_an_inverse():
    inverse = evaluate_held(Value(SYSTEM) ** -1)
    assert inverse.diagonal() == list(INVERSE.diagonal())
    assert [inverse[2, -1], inverse[-1, 0]] == [INVERSE[2, -1], INVERSE[-1, 0]]
    for seed in range(SIZE):
        assert inverse.times(held(column := drawn(SIZE, 1, seed))).matrix == INVERSE * column


def test_the_diagonal_of_the_inverse_of_hilberts_matrix():
    hilbert, n = Matrix(SIZE, SIZE, lambda i, j: sp.Rational(1, i + j + 1)), SIZE
    assert held(hilbert).inverse().diagonal() == [
        (2 * i - 1) * (sp.binomial(n + i - 1, n - i) * sp.binomial(2 * i - 2, i - 1)) ** 2
        for i in range(1, n + 1)
    ]


def test_a_wide_singular_matrix_is_refused():
    with pytest.raises(Undefined, match="singular"):
        evaluate_held(Value(LOW_RANK) ** -1)


def test_it_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(held(SYSTEM))).matrix == SYSTEM


@pytest.mark.parametrize("classes", [2, 3])
def test_the_analysis_of_a_wide_table_needs_no_whole_inverse(classes, monkeypatch):
    monkeypatch.setattr(Solved, "entries", property(lambda _: pytest.fail("it was inverted")))
    draw = Random(0).gauss
    rows = [[[round(draw(k / 2, 1), 2) for _ in range(SIZE)] for _ in range(30)] for k in range(3)]
    solution = solve({"classes": {f"G{k}": {"rows": rows[k]} for k in range(classes)}})
    assert "S⁻¹ ≈" in solution.text()
    assert solution.simulation.agrees
