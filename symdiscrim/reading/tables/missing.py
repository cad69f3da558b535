"""Rows with a missing value are left out, as R, SPSS and SAS do."""

from collections.abc import Sequence
from itertools import groupby

from symdiscrim.core.errors import InputError, words
from symdiscrim.reading.tables.cells import NO_VALUE, folded, is_number, trimmed
from symdiscrim.reading.tables.decimal_marks import not_a_number
from symdiscrim.reading.tables.layout import Column, Table

MOST_LISTED = 300  # rows, or stretches of rows, in the remark


def leave_out_incomplete(table: Table, columns: Sequence[Column]) -> None:
    """Drop the rows that lack a value, and add a remark that counts and lists them."""
    classes = set(table.labels) - {""}
    _refuse_shifted_cells(table, columns, classes)
    gaps = {column: found for column in columns if (found := _gaps(column))}
    incomplete = set[int]().union(*gaps.values())
    if incomplete:
        _refuse_text(table, columns, sorted(incomplete))
        _check_what_remains(table, gaps, incomplete, classes)
    bare = _rows_with_only_a_class(table, classes)
    if numbers := sorted([*bare, *[table.numbers[i] for i in incomplete]]):
        titles = tuple(column.title for column in (columns if bare else gaps))
        total, rows = len(table.labels) + len(bare), _as_ranges(numbers)
        table.remark("incomplete", count=len(numbers), total=total, rows=rows, columns=titles)
        table.leave_out(incomplete)
        for label in sorted(classes - set(table.labels)):
            table.remark("class_left_out", label=label)


def _gaps(column: Column) -> set[int]:
    texts = column.words()
    absent = {word for word in set(texts.values()) if folded(word) in NO_VALUE}
    return {i for i, word in texts.items() if word in absent}


def _check_what_remains(
    table: Table, gaps: dict[Column, set[int]], incomplete: set[int], classes: set[str]
) -> None:
    """Some row must remain, and two classes if there were two."""
    kept = {label for i, label in enumerate(table.labels) if i not in incomplete}
    if not kept or len(kept & classes) < min(len(classes), 2):
        worst, total = max(gaps, key=lambda column: len(gaps[column])), len(table.labels)
        why = words(
            "{count} of {total} values are missing, and too few rows are left",
            count=len(gaps[worst]),
            total=total,
        )
        fix = "Fill them in, or leave the column out by listing the others in variables."
        raise InputError(table.where(worst), why, fix)


def _refuse_text(table: Table, columns: Sequence[Column], rows: list[int]) -> None:
    """A garbled row, such as one with the wrong separator, must not pass for an incomplete one."""
    for column in columns:
        cells = column.cells
        for i in rows:
            if not is_number(cells[i]) and folded(cells[i]) not in NO_VALUE:
                raise not_a_number(table.where(column, i), cells[i])


def _rows_with_only_a_class(table: Table, classes: set[str]) -> list[int]:
    """Take from the notes the rows that name a class, and give their numbers."""
    if table.classes is None:
        return []
    place = slice(table.classes.position - 1, table.classes.position)
    bare = {number for number, cells in table.notes if trimmed("".join(cells[place])) in classes}
    table.notes = [note for note in table.notes if note[0] not in bare]
    return sorted(bare)


def _refuse_shifted_cells(table: Table, columns: Sequence[Column], classes: set[str]) -> None:
    """Between spaces, the cells of a short row may have moved left into the wrong columns.

    Such a row is safe if the last column holds only remarks, or if that column holds the class and
    the row does not end in the name of one.
    """
    if table.grid.delimiter != " " or len(table.columns) < 2:
        return
    before, last = table.columns[-2:]
    short = [i for i, cell in enumerate(last.cells) if not cell]
    if short and last is table.classes:
        ends = before.cells
        short = [i for i in short if ends[i] in classes]
    if short and (last in (*columns, table.classes) or any(map(is_number, last.cells))):
        why = "the row is short, and spaces do not show which cell it lacks"
        fix = "Write NA where the value or the class is missing."
        raise InputError(table.where(i=short[0]), why, fix)


def _as_ranges(numbers: list[int]) -> tuple[str, ...]:
    """Write 3, 4, 5, 9 as 3–5, 9."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    listed = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return tuple(listed) if len(listed) <= MOST_LISTED else (*listed[:MOST_LISTED], "…")
