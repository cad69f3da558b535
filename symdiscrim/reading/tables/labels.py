"""The class of each row."""

import re
import unicodedata
from collections import Counter
from itertools import combinations

from symdiscrim.core.errors import InputError, words
from symdiscrim.reading.limits import MOST_CLASSES
from symdiscrim.reading.tables.cells import MISSING, folded, quoted, trimmed
from symdiscrim.reading.tables.layout import Column, Table
from symdiscrim.reading.tables.summaries import TOTAL

MOST_SPELLINGS = 20 * MOST_CLASSES  # more are refused without being compared
UNKNOWN = {".", "unknown", "unclassified", "不明", "未知", "待判", "待判样品", "неизвестно"}
_ERROR = re.compile(r"#(?:[^\W\d_]{3,}[!?]|(?:DIV|ДЕЛ)/0!)|Err:\d{3}")  # of a spreadsheet
_PADDED = re.compile(r"^(?:(-?\d+)[.,]0+|(-?\d+\.\d{3})e0)$")
_LATIN_LOOKS = str.maketrans("авекмнорстух", "abekmhopctyx")


def labels_in(table: Table, column: Column) -> list[str]:
    """Return each row's label, spelt as on the first row of its class, or "" if it has none."""
    cells = column.cells
    distinct = dict.fromkeys(cells)
    _check_count(table, column, len(distinct), MOST_SPELLINGS)
    names = table.grid.value_labels.get(column.name, {})
    typed = {cell: _PADDED.sub(r"\1\2", trimmed(names.get(cell, cell))) for cell in distinct}
    blanks = MISSING | UNKNOWN | (set() if "+" in map(folded, typed) else {"-", "—"})
    spelt: dict[str, str] = {}
    label_of = {}
    for cell, label in typed.items():
        if TOTAL.fullmatch(label):
            why = words(
                "{label} looks like a row of totals or means, not a class", label=quoted(label)
            )
            raise InputError(table.where_is(column, cell), why, "Delete such rows.")
        if _ERROR.fullmatch(label):
            why = words("{label} is the error of a formula, not a class", label=quoted(label))
            fix = "Write the class, or empty the cell to have the row classified."
            raise InputError(table.where_is(column, cell), why, fix)
        if (is_blank := folded(label) in blanks) and label:
            table.remark("no_class", label=label)
        label_of[cell] = "" if is_blank else spelt.setdefault(normal_width(label), label)
    _check_count(table, column, len(spelt), MOST_CLASSES)
    labels = [label_of[cell] for cell in cells]
    if table.grid.is_workbook and "" in typed:
        table.remark("empty_class", count=cells.count(""), row=table.numbers[cells.index("")])
    _notice_lookalikes(table, column, labels)
    return labels


def _check_count(table: Table, column: Column, count: int, most: int) -> None:
    if count > most:
        why = words(
            "it holds {count:,} labels, past the limit of {most} classes",
            count=count,
            most=MOST_CLASSES,
        )
        raise InputError(table.where(column), why, "Name the column that holds the classes.")


def normal_width(label: str) -> str:
    """Full-width and half-width letters spell the same label."""
    return unicodedata.normalize("NFKC", label)


def _notice_lookalikes(table: Table, column: Column, labels: list[str]) -> None:
    """Refuse Setosa beside setosa as a typing error, but only remark on AA beside Aa."""
    counts = Counter(filter(None, labels))
    shapes = {label: folded(label).rstrip(".,;。").translate(_LATIN_LOOKS) for label in counts}
    for (common, _), (rare, count) in combinations(counts.most_common(), 2):
        if shapes[common] != shapes[rare]:
            continue
        if len(rare) > 2 or count == 1 or rare.casefold() != common.casefold():
            why = words(
                "{rare} differs from {common} only in how it is typed",
                rare=quoted(rare),
                common=quoted(common),
            )
            fix = "Spell the class in one way, or give two classes clearly different names."
            raise InputError(table.where(column, labels.index(rare)), why, fix)
        table.remark("similar_labels", first=common, second=rare)
