"""A table as the classes and points of a problem."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symdiscrim.core.algebra.rows import Rows
from symdiscrim.core.errors import InputError
from symdiscrim.core.writing.steps import Say
from symdiscrim.reading.limits import MOST_COLUMNS_USED
from symdiscrim.reading.tables.cells import quoted
from symdiscrim.reading.tables.columns import column_named, listing, variables_in
from symdiscrim.reading.tables.grids import Reading, check_indexes, grid_of, texts
from symdiscrim.reading.tables.labels import labels_in, narrow
from symdiscrim.reading.tables.layout import Column, Table, table_in
from symdiscrim.reading.tables.numbers import exact_rows

AS_FOUND = Reading()


@dataclass(frozen=True)
class Dataset:
    classes: Mapping[str, Rows]  # in order of first appearance
    points: Rows | None  # the rows with no class
    variables: tuple[str, ...]  # empty if the columns have no names
    decimals: bool
    remarks: tuple[Say, ...]


def read_data(
    data: Any, class_column: Any, variables: Sequence[str] = (), reading: Reading = AS_FOUND
) -> Dataset:
    """`class_column` is a column's name, its number from 1, or the labels themselves."""
    table, source, labels = _labelled(data, "data", class_column, reading)
    _check_classes(table, source, labels)
    others = [column for column in table.columns if column is not source]
    columns = _matching(table, others, labels, variables, len(variables))
    return _dataset(table, columns, labels, variables, reading)


def read_points(
    data: Any, variables: Sequence[str], dimension: int, reading: Reading = AS_FOUND
) -> Dataset:
    heading = variables[0] if variables else ""
    table = table_in(grid_of(data, "points", reading, heading), heading)
    labels = [""] * len(table.numbers)
    columns = _matching(table, table.columns, labels, variables, dimension)
    return _dataset(table, columns, labels, variables, reading)


def read_test(
    data: Any,
    class_column: Any,
    labels: Sequence[str],
    variables: Sequence[str],
    dimension: int,
    reading: Reading = AS_FOUND,
) -> Dataset:
    """Rows whose classes are known, and all among `labels`."""
    table, source, found = _labelled(data, "test", class_column, reading)
    known = {narrow(label): label for label in labels}
    for label in dict.fromkeys(found):
        if narrow(label) not in known:
            why = f"{quoted(label)} is not a class" if label else "the class is missing"
            fix = f"Give each test row one of {', '.join(map(quoted, labels))}."
            raise InputError(table.where(source, found.index(label)), why, fix)
    others = [column for column in table.columns if column is not source]
    columns = _matching(table, others, found, variables, dimension)
    return _dataset(table, columns, [known[narrow(label)] for label in found], variables, reading)


def _labelled(
    data: Any, key: str, class_column: Any, reading: Reading
) -> tuple[Table, Column, list[str]]:
    heading = class_column if isinstance(class_column, str) and not class_column.isdigit() else ""
    table = table_in(grid_of(data, key, reading, heading), heading)
    if class_column is None:
        fix = f"Name it with class_column, or --class on the command line. {listing(table)}"
        raise InputError(table.grid.name, "the column that holds the classes is not named", fix)
    if isinstance(class_column, str) or not isinstance(class_column, Iterable):
        source = column_named(table, class_column, "class_column")
    else:
        source = _given_labels(table, texts(class_column, "class_column"))
        parts = data.values() if isinstance(data, Mapping) else [data]
        check_indexes([*parts, class_column], "class_column")
    return table, source, labels_in(table, source)


def _given_labels(table: Table, labels: list[str]) -> Column:
    """The labels as a column: the table's own, if it holds them too."""
    if len(labels) != len(table.numbers):
        why = f"there are {len(labels)} labels for {len(table.numbers)} rows"
        raise InputError("class_column", why, "Give one label per row, or a column's name.")
    given = Column("class_column", len(table.columns) + 1, "\n".join(labels))
    return next((c for c in table.columns if c.name and c.text == given.text), given)


def _check_classes(table: Table, source: Column, labels: list[str]) -> None:
    sizes = Counter(filter(None, labels))
    if len(sizes) < 2:
        why = f"the only class is {quoted(*sizes)}" if sizes else "no row has a class"
        raise InputError(table.where(source), why, "Give rows of at least two classes.")
    if max(sizes.values()) == 1:
        fix = "Name the column that holds the classes, and write the class on each of its rows."
        raise InputError(table.where(source), "no class has more than one row", fix)
    for label in [label for label, size in sizes.items() if size == 1]:
        table.remark("lone_row", label=label, row=table.numbers[labels.index(label)])


def _listed(table: Table, variables: Sequence[str], allowed: Sequence[Column]) -> list[Column]:
    columns = [column_named(table, name, "variables") for name in variables]
    for column in columns:
        if column not in allowed or columns.count(column) > 1:
            why = "is listed twice" if column in allowed else "holds the classes"
            raise InputError("variables", f"{quoted(column.title)} {why}", "Take it off the list.")
    return columns


def _in_order(
    table: Table, candidates: Sequence[Column], labels: list[str], dimension: int
) -> list[Column]:
    """The columns of measurements; `dimension` of them, unless that is 0."""
    if 0 < dimension == len(candidates):
        return list(candidates)
    columns = variables_in(table, candidates, labels)
    if dimension and len(columns) != dimension:
        why = f"the problem has {dimension} variable(s), but the table has {len(columns)}"
        raise InputError(table.grid.name, why, "Give one column for each variable.")
    return columns


def _matching(
    table: Table,
    candidates: Sequence[Column],
    labels: list[str],
    variables: Sequence[str],
    dimension: int,
) -> list[Column]:
    """The columns for the problem's variables: by name where both have names."""
    if variables and table.has_header:
        return _listed(table, variables, candidates)
    return _in_order(table, candidates, labels, dimension)


def _dataset(
    table: Table,
    columns: list[Column],
    labels: list[str],
    variables: Sequence[str],
    reading: Reading,
) -> Dataset:
    if len(columns) > MOST_COLUMNS_USED:
        why = f"there are {len(columns):,} variables, past the limit of {MOST_COLUMNS_USED}"
        fix = "List those to use in variables, and put each observation on a row, not in a column."
        raise InputError(table.grid.name, why, fix)
    rows, decimals = exact_rows(table, columns, reading.decimal)
    members: dict[str, list[int]] = {}
    for i, label in enumerate(labels):
        members.setdefault(label, []).append(i)
    classes = {label: rows.take(indices) for label, indices in members.items()}
    points = classes.pop("", None)
    names = tuple(column.title for column in columns) if table.has_header else tuple(variables)
    return Dataset(classes, points, names, decimals, tuple(table.remarks))
