"""Which columns are the variables: those listed, those that hold numbers, or those of the data."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from math import gcd
from typing import NamedTuple

from symdiscrim.core.errors import InputError, joined_by, words
from symdiscrim.reading.categories import are_words
from symdiscrim.reading.limits import MOST_COLUMNS_USED
from symdiscrim.reading.tables.cells import (
    NO_VALUE,
    UNSAVED_FORMULA,
    folded,
    in_ascii,
    is_measurement,
    is_number,
    quoted,
    trimmed,
)
from symdiscrim.reading.tables.identifiers import without_identifiers
from symdiscrim.reading.tables.layout import Column, Table

FEWEST_NAMES = 5
_PAIR = re.compile(r"([0-9]{1,4})/([0-9]{1,4})")
_FLAGGED = re.compile(r"[<>≤≥~≈]? ?[+-]?[0-9]+([.,][0-9]+)?( ?[^0-9]{1,8})?")


class Layout(NamedTuple):
    """Where a table has its variables, among the `width` columns that do not hold the class."""

    width: int
    places: tuple[int, ...]
    has_header: bool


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
    why = words("there is no column {name}, which {key} names", name=quoted(str(name)), key=key)
    near = get_close_matches(str(name), [column.name for column in table.columns], 1)
    guesses = [words("Did you mean {name}?", name=quoted(each)) for each in near]
    raise InputError(table.grid.name, why, joined_by(" ", [*guesses, listing(table)]))


def listing(table: Table) -> str:
    if not table.has_header:
        return words(
            "The table has no header: add one, or give a number from 1 to {count}.",
            count=len(table.columns),
        )
    names = [quoted(column.name) for column in table.columns if column.name]
    shown = joined_by(", ", names if len(names) <= 40 else [*names[:40], "..."])
    listed = words("The columns are {names}.", names=shown)
    if encoding := table.grid.guessed_encoding:
        usual = [f'"{name}"' for name in ("cp932", "gb18030", "cp1251") if name != encoding]
        doubt = words(
            "If they look garbled, the file is not in {encoding}: state encoding = {others}.",
            encoding=encoding,
            others=joined_by(" or ", usual),
        )
        return joined_by(" ", [listed, doubt])
    return listed


def _named_twice(table: Table, name: str) -> InputError:
    why = words("two columns are called {name}", name=quoted(name))
    return InputError(table.grid.name, why, "Rename one.")


def _measurements(table: Table) -> list[Column]:
    """Return the columns of measurements, and add a remark for each column that is left out."""
    worded = [column for column in table.candidates if holds_words(table, column)]
    numeric = [c for c in table.candidates if c not in worded and _is_numeric(table, c)]
    if len(table.candidates) > 1:
        numeric = [c for c in numeric if is_categorical(table, c)] + without_identifiers(
            table, [c for c in numeric if not is_categorical(table, c)]
        )
        worded = [column for column in worded if not _names_rows(table, column)]
    numeric = sorted([*numeric, *worded], key=lambda column: column.position)
    if not numeric:
        fix = "Separate the cells by commas, semicolons or tabs, and write each number alone."
        if table.categories is None and len(table.columns) > 1:
            fix = joined_by(
                " ", [words(fix), words('To count words, write model = "naive-bayes".')]
            )
        raise InputError(table.grid.name, "no column holds measurements", fix)
    for name, count in Counter(column.name for column in numeric).items():
        if name and count > 1:
            raise _named_twice(table, name)
    for column in numeric:
        if table.has_header and not column.name:
            raise InputError(table.where(column), "the column has no name", "Name it or delete it.")
    return numeric


def is_categorical(table: Table, column: Column) -> bool:
    """Whether `categorical` lists it, by its name or by its number."""
    named = table.categories.named if table.categories else ()
    return any(folded(name) == folded(column.title) for name in named)


def holds_words(table: Table, column: Column) -> bool:
    """Whether it is a column of text, in a table whose text is counted."""
    counts = Counter(column.cells if table.categories else ())
    filled = {cell: count for cell, count in counts.items() if folded(cell) not in NO_VALUE}
    numbers = sum(count for cell, count in filled.items() if is_number(cell))
    if is_categorical(table, column):
        return numbers < sum(filled.values())
    return bool(filled) and are_words(numbers, sum(filled.values()))


def _names_rows(table: Table, column: Column) -> bool:
    """Whether each row has a word of its own, as D1, D2, D3 do. That is remarked on."""
    cells = [cell for cell, label in zip(column.cells, table.labels, strict=True) if label]
    is_naming = len(set(cells)) == len(cells) >= FEWEST_NAMES and not is_categorical(table, column)
    if is_naming:
        table.remark("identifier", column=column.title)
    return is_naming


def _is_numeric(table: Table, column: Column) -> bool:
    """Whether over a quarter of the cells are numbers. The others are then refused later."""
    if column.name in table.grid.factors or _holds_pairs(column):
        table.remark("text_column", column=column.title)
        return False
    if all(map(is_number, column.head(20))):
        return True
    counts = Counter(column.cells)
    filled = {cell: count for cell, count in counts.items() if not _is_gap(cell)}
    measured = sum(count for cell, count in filled.items() if _is_meant_as_number(cell))
    if 4 * measured > sum(filled.values()):
        return True
    if filled or column.name:
        table.remark("text_column" if filled else "empty_column", column=column.title)
    return False


def _holds_pairs(column: Column) -> bool:
    """Whether cells such as 3/12 and 120/80 are dates or blood pressures, and not fractions.

    They are if some are not in lowest terms, unless all have one denominator, as marks do.
    """
    if "/" not in column.text:
        return False
    found = [_PAIR.fullmatch(in_ascii(c).strip()) for c in set(column.cells) if not _is_gap(c)]
    pairs = [(int(pair[1]), int(pair[2])) for pair in found if pair]
    varies = len({bottom for _, bottom in pairs}) > 1
    return all(found) and varies and any(gcd(*pair) > 1 for pair in pairs)


def _is_gap(cell: str) -> bool:
    return cell != UNSAVED_FORMULA and (folded(cell) in NO_VALUE or not any(map(str.isalnum, cell)))


def _is_meant_as_number(cell: str) -> bool:
    """Whether it is a number, perhaps with a unit, a sign such as <, or a flag such as *."""
    is_flagged = _FLAGGED.fullmatch(in_ascii(cell).strip()) is not None
    return is_flagged or is_measurement(cell) or cell == UNSAVED_FORMULA


def layout_of(table: Table, columns: Sequence[Column]) -> Layout:
    candidates = table.candidates
    return Layout(len(candidates), tuple(map(candidates.index, columns)), table.has_header)


def chosen(table: Table, variables: Sequence[str]) -> tuple[list[Column], Sequence[str]]:
    """Return the columns of the variables, and their names.

    If the table has no header, numbers in `variables` pick columns, and words name them.
    """
    if variables and not table.has_header and any(name.isdecimal() for name in variables):
        columns, variables = _listed(table, variables), ()
    else:
        columns = matching(table, variables, len(variables), None)
    if len(columns) > MOST_COLUMNS_USED:
        why = words(
            "there are {count:,} variables, past the limit of {most}",
            count=len(columns),
            most=MOST_COLUMNS_USED,
        )
        fix = "List those to use in variables, and put each observation on a row, not in a column."
        raise InputError(table.grid.name, why, fix)
    if not table.has_header and columns != [c for c in table.candidates if c.text.strip()]:
        table.remark("columns_used", columns=tuple(column.position for column in columns))
    return columns, variables


def matching(
    table: Table, variables: Sequence[str], dimension: int, data: Layout | None
) -> list[Column]:
    """Find the variables by name if the table has names, else by place in the `data`, or in order.

    A `dimension` of 0 allows any number of variables.
    """
    candidates = table.candidates
    if variables and table.has_header:
        return _listed(table, variables)
    holds_only_variables = 0 < dimension == len(candidates)
    if data and not table.has_header and data.width == len(candidates):
        is_second_sample = table.classes is not None and not data.has_header
        if is_second_sample or not holds_only_variables:
            return [candidates[place] for place in data.places]
    columns = candidates if holds_only_variables else _measurements(table)
    if dimension and len(columns) != dimension:
        why = words(
            "the problem has {dimension} variable(s), but the table has {count}",
            dimension=dimension,
            count=len(columns),
        )
        raise InputError(table.grid.name, why, "Give one column for each variable.")
    return columns


def _listed(table: Table, variables: Sequence[str]) -> list[Column]:
    columns = [column_named(table, name, "variables") for name in variables]
    for column in columns:
        if column is table.classes or columns.count(column) > 1:
            name = quoted(column.title)
            why = (
                words("{name} holds the classes", name=name)
                if column is table.classes
                else words("{name} is listed twice", name=name)
            )
            raise InputError("variables", why, "Take it off the list.")
    return columns
