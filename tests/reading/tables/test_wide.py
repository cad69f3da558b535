"""A wide singular table is refused from its rows."""

import numpy as np
import pytest

import symdiscrim
from symdiscrim.core.algebra.rows import Rows
from symdiscrim.methods.moments.singular import Singular


def table(rows, variables=32):
    numbers = np.random.default_rng(0).integers(-99, 99, (rows, variables))
    return {f"x{j}": numbers[:, j] for j in range(variables)} | {"k": np.arange(rows) % 2}


def solve(data, **keys):
    return symdiscrim.solve({"data": data, "class_column": "k", **keys}, simulate=False)


@pytest.mark.parametrize("keys", [{}, {"ask": ["weights"]}, {"model": "quadratic"}])
def test_no_matrix_is_formed(monkeypatch, keys):
    monkeypatch.delattr(Rows, "gram")
    with pytest.raises(Singular, match="too few rows"):
        solve(table(20), **keys)
    data = table(200)
    with pytest.raises(Singular, match=r"z = 0\.5 \* x0 - x3 in"):
        solve(data | {"z": data["x0"] / 2 - data["x3"]}, **keys)


def test_what_is_not_singular_is_not_refused():
    late = table(200) | {"z": np.arange(200) // 199 * 1.5}
    assert solve(late, ask=["weights"]).answers["weights"].shape == (33, 1)
    given = solve(table(20), covariance=np.eye(32), ask=["weights"])
    assert given.answers["weights"].shape == (32, 1)
    assert len(solve(table(20), ask=["means"]).answers["means"]) == 2
