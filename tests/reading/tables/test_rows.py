import random

import numpy as np
import pytest
import sympy as sp

from symdiscrim.core.algebra.rows import BLOCK, Rows


@pytest.mark.parametrize("bits", [1, 15, 16, 31, 32, 48, 61, 63, 64, 200])
def test_sums_of_integers_of_every_length(bits):
    draw, top = random.Random(bits), 2**bits
    rows = [[top, -top], [top - 1, 1 - top]]
    rows += [[draw.randint(-top, top), -draw.randint(0, top)] for _ in range(BLOCK + 1)]
    held = Rows(np.array(rows, dtype=np.int64 if bits < 62 else object), (1, 1))
    columns = list(zip(*rows, strict=True))
    assert held.sums().flat() == list(map(sum, columns))
    assert held.gram().flat() == [sum(map(int.__mul__, u, v)) for u in columns for v in columns]


@pytest.mark.parametrize("power", [0, 1, 5, 19, 60])
@pytest.mark.parametrize("top", [1, 10**9, 10**18 - 1])
def test_sums_of_digits_times_powers_of_ten(top, power):
    draw = random.Random(power)
    digits = [top, -top, *[draw.randint(-top, top) for _ in range(BLOCK)]]
    powers = [power, power, *[draw.randint(0, power) for _ in range(BLOCK)]]
    held = Rows(np.array([digits]).T, (1,), np.array([powers], np.int16).T)
    values = [d * 10**p for d, p in zip(digits, powers, strict=True)]
    assert (held.sums()[0], held.gram()[0]) == (sum(values), sum(v * v for v in values))
    assert (held.row(1)[0], held.numerators[:, 0].tolist()) == (values[1], values)


def test_sums_of_symbols():
    a = sp.Symbol("a")
    held = Rows.of([[a, sp.Integer(1)], [sp.Integer(2), sp.sqrt(2)]])
    assert held.sums().flat() == [a + 2, 1 + sp.sqrt(2)]
    assert held.gram().tolist() == [[a**2 + 4, a + 2 * sp.sqrt(2)], [a + 2 * sp.sqrt(2), 3]]
