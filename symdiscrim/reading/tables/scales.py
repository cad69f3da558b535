"""What a variable's cells stand for: numbers in a unit, or two words coded as 0 and 1."""

from collections import Counter
from typing import NamedTuple

from symdiscrim.core.errors import InputError, words
from symdiscrim.reading.tables.cells import (
    NO_VALUE,
    folded,
    is_number,
    number_and_unit,
    quoted,
    trimmed,
)
from symdiscrim.reading.tables.layout import Column, Table

SAMPLE = 20  # cells of a column that are searched for a unit


class Scale(NamedTuple):
    unit: str = ""
    words: tuple[str, ...] = ()  # those coded as 0 and 1


def take_off_unit(column: Column) -> None:
    """Remove a unit only if every number but zero has it, or 3k beside 900 would be read as 3."""
    if (unit := _usual_unit(column)) and _in_another_unit(column, unit) is None:
        split = {cell: number_and_unit(cell) for cell in set(column.cells)}
        column.rewrite({cell: parts[0] for cell, parts in split.items() if parts})
        column.unit = unit


def scale_of(table: Table, column: Column, known: Scale | None) -> Scale:
    """Code the column if it holds two words. `known` is the scale that it has in the data."""
    if levels := known.words if known else _two_words(column):
        _code(column, levels)
        if not known:
            table.remark("coded", column=column.title, zero=levels[0], one=levels[1])
        return Scale(words=levels)
    if (unit := _usual_unit(column)) and (odd := _in_another_unit(column, unit)) is not None:
        raise _other_unit(table.where_is(column, odd), quoted(odd), unit)
    if known and known.unit and column.unit and folded(known.unit) != folded(column.unit):
        what = words("a number in {unit}", unit=quoted(column.unit))
        raise _other_unit(table.where(column), what, known.unit)
    if column.unit:
        table.remark("unit", column=column.title, unit=column.unit)
    return Scale(column.unit)


def _usual_unit(column: Column) -> str:
    head = column.head(SAMPLE)
    if not any(map(number_and_unit, head)):
        head = list(dict.fromkeys(column.cells))[:SAMPLE]
    units = Counter(parts[1] for parts in map(number_and_unit, head) if parts)
    return max(units, key=units.__getitem__, default="")


def _in_another_unit(column: Column, unit: str) -> str | None:
    for cell in dict.fromkeys(column.cells):
        number, own = number_and_unit(cell) or ("", unit)
        if own != unit and folded(own) != folded(unit) and folded(number).strip("0.,"):
            return cell
    return None


def _other_unit(where: str, what: str, unit: str) -> InputError:
    fix = "Write the variable in one unit, or leave it out by listing the others in variables."
    why = words("{what} is not in the unit {unit} of the others", what=what, unit=quoted(unit))
    return InputError(where, why, fix)


def _two_words(column: Column) -> tuple[str, ...]:
    """Return the two levels of a binary column, in alphabetical order as R has them: No, Yes."""
    if is_number(*column.head(1)):
        return ()
    levels: dict[str, str] = {}
    for cell in dict.fromkeys(column.cells):
        if folded(cell) not in NO_VALUE:
            levels.setdefault(folded(cell), trimmed(cell))
            if len(levels) > 2 or is_number(cell):
                return ()
    return tuple(levels[key] for key in sorted(levels)) if len(levels) == 2 else ()


def _code(column: Column, levels: tuple[str, ...]) -> None:
    codes = {folded(word): str(code) for code, word in enumerate(levels)}
    column.rewrite({cell: codes.get(folded(cell), cell) for cell in set(column.cells)})
