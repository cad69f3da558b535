"""Which columns are the variables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches

from symdiscrim.core.errors import InputError
from symdiscrim.reading.tables.cells import folded, in_ascii, is_missing, is_number, quoted, trimmed
from symdiscrim.reading.tables.layout import Column, Table

LONG_COUNT = 12  # fewer consecutive numbers may well be an exercise's measurements
_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _.-].*|unnamed: \d+|[#№]|№ ?п/?п)|.*[a-z](ID|Id)|.*[^ -~]ID"
    r"|.*(番号|编号|編號|序号|序號|学号)"
)
_PERHAPS_IDENTIFIER = re.compile(
    r"(.*[ _.-])?(no|nr|num|number|code|#)\.?|idx|index|row|rownames|obs|observation|case"
    r"|subject|patient|student|sample|specimen|person|participant|individual|item|serial|record"
    r"|date|дата|日付|日期"
    r"|(номер|код|№).*|объект|пациент|.*[^ -~]no\.?|個体|被験者|サンプル|样本|样品",
    re.IGNORECASE,
)
_VARIABLE = re.compile(r"[xyz]_?[0-9]*|[XYZ]_?[0-9]+")
_MEASUREMENT = re.compile(r"[<>≤≥~≈]? ?[+-]?[0-9]+([.,][0-9]+)?( ?[^0-9]{1,8})?")


def column_named(table: Table, name: str | int, key: str) -> Column:
    """The column of this name or, failing that, of this number."""
    for same in (trimmed, folded):
        found = [c for c in table.columns if c.name and same(c.name) == same(str(name))]
        if len(found) > 1:
            raise _named_twice(table, found[0].name)
        if found:
            return found[0]
    if found := [column for column in table.columns if str(column.position) == str(name)]:
        return found[0]
    why = f"there is no column {quoted(str(name))}, which {key} names"
    near = get_close_matches(str(name), [column.name for column in table.columns], 1)
    guess = f"Did you mean {quoted(near[0])}? " if near else ""
    raise InputError(table.grid.name, why, guess + listing(table))


def listing(table: Table) -> str:
    if not table.has_header:
        return f"The table has no header: add one, or give a number from 1 to {len(table.columns)}."
    names = [quoted(column.name) for column in table.columns if column.name]
    listed = f"The columns are {', '.join(names[:40])}{', ...' * (len(names) > 40)}."
    if encoding := table.grid.guessed_encoding:
        usual = [f'"{name}"' for name in ("cp932", "gb18030", "cp1251") if name != encoding]
        others = f"encoding = {' or '.join(usual)}"
        return f"{listed} If they look garbled, the file is not in {encoding}: state {others}."
    return listed


def _named_twice(table: Table, name: str) -> InputError:
    return InputError(table.grid.name, f"two columns are called {quoted(name)}", "Rename one.")


def variables_in(table: Table, columns: Sequence[Column], labels: Sequence[str]) -> list[Column]:
    """The columns of measurements. A remark tells of every other one."""
    numeric = [column for column in columns if _is_numeric(table, column)]
    if table.has_header and len(numeric) > 1:
        numeric = [column for column in numeric if not _is_identifier(table, column, labels)]
    if not numeric:
        fix = "Separate the cells by commas, semicolons or tabs, and write each number alone."
        raise InputError(table.grid.name, "no column holds measurements", fix)
    for name, count in Counter(column.name for column in numeric).items():
        if name and count > 1:
            raise _named_twice(table, name)
    for column in numeric:
        if table.has_header and not column.name:
            raise InputError(table.where(column), "the column has no name", "Name it or delete it.")
    return numeric


def _is_numeric(table: Table, column: Column) -> bool:
    """A column with many measurements is a variable, so that its other cells are refused."""
    if all(map(is_number, column.text.split("\n", 20)[:20])):
        return True
    counts = Counter(column.cells)
    filled = {cell: count for cell, count in counts.items() if not _is_gap(cell)}
    measured = sum(count for cell, count in filled.items() if _is_measurement(cell))
    if 4 * measured > sum(filled.values()):
        return True
    if filled or column.name:
        table.remark("text_column" if filled else "empty_column", column=column.title)
    return False


def _is_gap(cell: str) -> bool:
    return is_missing(cell) or not any(map(str.isalnum, cell))


def _is_measurement(cell: str) -> bool:
    """A number, or one with a unit or a bound."""
    return is_number(cell) or _MEASUREMENT.fullmatch(in_ascii(cell).strip()) is not None


def _is_identifier(table: Table, column: Column, labels: Sequence[str]) -> bool:
    verdict = _identifies(table, column, labels)
    if verdict is not False:
        table.remark("identifier" if verdict else "perhaps_identifier", column=column.title)
    return bool(verdict)


def _identifies(table: Table, column: Column, labels: Sequence[str]) -> bool | None:
    """Judged by the name and by the numbers; None where they leave a doubt."""
    name, text = in_ascii(column.name), in_ascii(column.text).replace(" ", "")
    if _IDENTIFIER.fullmatch(name):
        return not re.search(r"[.,][0-9]*[1-9]", text)
    if not re.fullmatch(r"(?>[0-9]{1,18}\n)*+", f"{text}\n"):
        return False
    if not name:
        return not any(other.text.strip() for other in table.columns[: column.position - 1])
    numbers = list(map(int, text.split()))
    steps = min(_steps(numbers, [""] * len(numbers)), _steps(numbers, labels), key=len)
    if _PERHAPS_IDENTIFIER.fullmatch(name):
        is_distinct = len(set(numbers)) == len(numbers) >= LONG_COUNT
        return is_distinct or min(steps, default=0) > 0 or None
    if steps == {1} and not _VARIABLE.fullmatch(name):
        return len(numbers) >= LONG_COUNT or None
    return False


def _steps(numbers: list[int], labels: Sequence[str]) -> set[int]:
    """The differences from each number to the next that has the same label."""
    last: dict[str, int] = {}
    steps = set()
    for number, label in zip(numbers, labels, strict=True):
        if label in last:
            steps.add(number - last[label])
        last[label] = number
    return steps
