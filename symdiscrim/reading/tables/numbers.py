"""Columns of numbers as exact scaled integers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symdiscrim.core.errors import InputError
from symdiscrim.core.rows import Rows
from symdiscrim.reading.tables.cells import (
    LONGEST_NUMBER,
    PLAIN,
    in_ascii,
    is_missing,
    quoted,
    spelling,
)
from symdiscrim.reading.tables.layout import Column, Table

LARGEST_POWER = 100  # of ten, up or down
_PLAIN_LINES = re.compile(rf"(?:{PLAIN}\n)*+{PLAIN}")
_TWO_WAYS = {mark: re.compile(rf"(?m)^[+-]?[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}$") for mark in ".,"}
Scaled = tuple[NDArray[Any], int]  # numerators, and their denominator


def exact_rows(table: Table, columns: Sequence[Column], mark: str | None) -> tuple[Rows, bool]:
    """The columns' values, and whether any was typed as a decimal."""
    scaled, decimals = [], False
    for column in columns:
        text = _simply_plain(column, mark) or _respelt(table, column, columns, mark)
        scaled.append((_fractions if "/" in text else _decimals)(text, table, column))
        decimals |= "." in text or (scaled[-1][1] > 1 and "/" not in text)
    numerators, denominators = zip(*scaled, strict=True)
    return Rows(np.column_stack(numerators), denominators), decimals


def _simply_plain(column: Column, stated: str | None) -> str | None:
    """The column in plain notation, if no cell of it needs a closer look."""
    text = in_ascii(column.text)
    if " " in text:
        text = "\n".join(map(str.strip, text.split("\n")))
    mark = "," if "," in text else "."
    if mark in text and mark != stated:
        unmarked = _TWO_WAYS[mark].sub("", text[:2000]).rpartition("\n")[0]
        if stated or mark not in unmarked or (mark == "," and "." in text):
            return None
    text = text.replace(",", ".")
    return text if _PLAIN_LINES.fullmatch(text) else None


def _respelt(table: Table, column: Column, columns: Sequence[Column], stated: str | None) -> str:
    cells, plain, mark = column.cells, {}, stated
    for cell in dict.fromkeys(cells):
        point, comma = spelling(cell)
        if point and comma and point != comma:
            mark = mark or _decimal_mark(table, column, columns, cell)
            plain[cell] = point if mark == "." else comma
        elif number := point or comma:
            plain[cell] = number
        else:
            raise _not_a_number(table.where(column, cells.index(cell)), cell)
    return "\n".join([plain[cell] for cell in cells])


def _not_a_number(where: str, cell: str) -> InputError:
    fix = "or delete the row, or leave the column out by listing the others in variables."
    if is_missing(cell):
        return InputError(where, "the value is missing", f"Fill it in, {fix}")
    return InputError(where, f"{quoted(cell)} is not a number", f"Write the number alone, {fix}")


def _decimal_mark(table: Table, column: Column, columns: Sequence[Column], cell: str) -> str:
    """For a cell such as 1,234: the mark that its column, or else the table, plainly uses."""
    marks = set(_plain_marks([column])) or set(_plain_marks(columns))
    if len(marks) == 1:
        return marks.pop()
    point, comma = spelling(cell)
    if not marks and "." in str(point) and table.grid.delimiter != ";":
        return "."
    raise InputError(
        table.where(column, column.cells.index(cell)),
        f"{quoted(cell)} may mean {point} or {comma}",
        f'State the decimal mark: decimal = "." for {point}, decimal = "," for {comma}.',
    )


def _plain_marks(columns: Sequence[Column]) -> Iterator[str]:
    """The decimal mark of each of the first cells that can be read in one way only."""
    for column in columns:
        for point, comma in map(spelling, set(column.text.split("\n", 1000)[:1000])):
            if bool(point) != bool(comma):
                yield "." if point else ","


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
