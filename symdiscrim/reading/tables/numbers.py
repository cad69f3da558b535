"""Columns of numbers as exact scaled integers."""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symdiscrim.core.errors import InputError
from symdiscrim.core.rows import Rows
from symdiscrim.reading.tables.cells import LONGEST_NUMBER, quoted
from symdiscrim.reading.tables.layout import Column, Table
from symdiscrim.reading.tables.notation import Notation

LARGEST_POWER = 100  # of ten, up or down
Scaled = tuple[NDArray[Any], int]  # numerators, and their denominator


def exact_rows(table: Table, columns: Sequence[Column], mark: str | None) -> tuple[Rows, bool]:
    """The columns' values, and whether any was typed as a decimal."""
    notation, scaled, decimals = Notation(table, columns, mark), [], False
    for column in columns:
        text = notation.plain(column)
        scaled.append((_fractions if "/" in text else _decimals)(text, table, column))
        decimals |= "." in text or (scaled[-1][1] > 1 and "/" not in text)
    numerators, denominators = zip(*scaled, strict=True)
    return Rows(np.column_stack(numerators), denominators), decimals


def _decimals(text: str, table: Table, column: Column) -> Scaled:
    """Digits and exponents are read as one run of integers; the points give the places."""
    text = text.lower() + "\n"
    codes = np.frombuffer(text.encode(), np.uint8)
    ends = np.flatnonzero((codes == ord("\n")) | (codes == ord("e")))
    points = np.flatnonzero(codes == ord("."))
    is_power = np.roll(codes[ends] == ord("e"), 1)
    owner = np.cumsum(~is_power) - 1  # the row of each integer
    _refuse_extreme(table, column, owner[np.diff(ends, prepend=-1) > LONGEST_NUMBER + 1])
    integers = _integers(text.replace(".", "").replace("e", "\n"))
    _refuse_extreme(table, column, owner[is_power][abs(integers[is_power]) > LARGEST_POWER])
    powers = np.zeros(owner[-1] + 1, np.int64)
    pointed = np.searchsorted(ends, points)
    powers[owner[pointed]] = points + 1 - ends[pointed]
    powers[owner[is_power]] += integers[is_power].astype(np.int64)
    places = max(-int(powers.min()), 0)
    return _shifted(integers[~is_power], powers + places), 10**places


def _integers(lines: str) -> NDArray[Any]:
    integers = np.fromstring(lines, np.int64, sep="\n")
    if integers.min() > -(10**18) and integers.max() < 10**18:
        return integers
    return np.array(list(map(int, lines.split())), dtype=object)


def _shifted(digits: NDArray[Any], powers: NDArray[np.int64]) -> NDArray[Any]:
    """digits × 10^powers, in int64 if that holds them all."""
    if digits.dtype != object and powers.max() < 19 and (abs(digits) * 10.0**powers).max() < 2**62:
        return np.asarray(digits * 10**powers)
    tens = np.array([10**power for power in range(powers.max() + 1)], dtype=object)
    return np.asarray(digits * tens[powers])


def _fractions(text: str, table: Table, column: Column) -> Scaled:
    tops, _, bottoms = zip(*[line.partition("/") for line in text.split("\n")], strict=True)
    numerators, denominator = _decimals("\n".join(tops), table, column)
    divisors, common = [int(bottom or 1) for bottom in bottoms], 1
    for i, divisor in enumerate(divisors):
        if (common := lcm(common, divisor)) > 10**LARGEST_POWER:
            _refuse_extreme(table, column, np.array([i]))
    factors = np.array([common // divisor for divisor in divisors], dtype=object)
    return numerators * factors, denominator * common


def _refuse_extreme(table: Table, column: Column, rows: NDArray[Any]) -> None:
    if len(rows):
        why = f"{quoted(column.cells[rows[0]])} takes more than {LARGEST_POWER} digits"
        raise InputError(table.where(column, rows[0]), why, "Round it, or change the unit.")
