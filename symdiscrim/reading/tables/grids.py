"""Files, data frames and arrays as rows of text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from symdiscrim.core.errors import InputError
from symdiscrim.core.steps import Say, say
from symdiscrim.reading.tables.cells import folded, is_number

LARGEST_FILE = 200 * 2**20  # bytes
HEAD = 100  # rows in which the header is sought
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
DELIMITERS = "\t;|, "  # of two that serve equally, the earlier is meant
ENCODINGS = "utf_8 utf_16 utf_16_le utf_16_be utf_32 cp932 euc_jp gb18030 cp950 cp1251 cp1252"


@dataclass(frozen=True)
class Reading:
    """What a user may state about a file, where it cannot be told from the file itself."""

    encoding: str | None = None
    decimal: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError("decimal", f"{self.decimal} is no decimal mark", 'Write "." or ",".')


@dataclass(frozen=True)
class Grid:
    """`first` numbers the first row. A frame's names are its row 0."""

    name: str
    rows: Iterator[Sequence[str]]
    first: int = 1
    delimiter: str = ""
    guessed_encoding: str = ""
    remarks: tuple[Say, ...] = ()


def grid_of(data: Any, key: str, reading: Reading, heading: str) -> Grid:
    """Of a workbook, the sheet named, or else the first that has a column `heading`."""
    if not isinstance(data, str | PathLike):
        return _from_python(data, key)
    path = Path(data)
    content = _content(path)
    if path.suffix.lower() in WORKBOOKS:
        return _from_workbook(content, path.name, reading.sheet, heading)
    return _from_text(content, path.name, reading.encoding)


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        why = f"cannot be read ({error.strerror})"
        raise InputError(str(path), why, "Check the name of the table.") from None
    if len(content) > LARGEST_FILE:
        why = f"the file is larger than {LARGEST_FILE >> 20} MB"
        raise InputError(path.name, why, "Use fewer rows or columns.")
    return content


def _from_text(content: bytes, name: str, encoding: str | None) -> Grid:
    text, used = _decoded(content, name, encoding)
    lines = io.TextIOWrapper(io.BytesIO(text.lstrip("\ufeff\x1a").encode()), "utf-8").readlines()
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0], re.IGNORECASE)):
        delimiter, lines[0] = stated[1], ""
    else:
        delimiter = max(DELIMITERS, key=lambda mark: _numbers_found(lines[:HEAD], mark))
    guessed = "" if encoding or used.startswith("utf") else used
    remarks = (say("table.encoding", file=name, encoding=guessed),) if guessed else ()
    return Grid(name, _records(lines, delimiter, name), 1, delimiter, guessed, remarks)


def _decoded(content: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    fix = 'Save the table as "CSV UTF-8", or name its encoding, such as encoding = "cp932".'
    if encoding:
        try:
            return content.decode(encoding), encoding
        except LookupError:
            raise InputError("encoding", f"{encoding} is not a known encoding", fix) from None
        except UnicodeError:
            raise InputError(name, f"the file is not in the encoding {encoding}", fix) from None
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=ENCODINGS.split()).best()
    if match is None:
        raise InputError(name, "the file is not text in a known encoding", fix)
    return str(match), match.encoding


def _numbers_found(lines: list[str], delimiter: str) -> int:
    with suppress(InputError):
        return sum(is_number(c) for row in _records(lines, delimiter, "") for c in row[:HEAD])
    return 0


def _records(lines: list[str], delimiter: str, name: str) -> Iterator[Sequence[str]]:
    source = map(str.strip, lines) if delimiter == " " else lines
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    line = 1
    unclosed = "a quotation mark is not closed", "Close it or remove it."
    try:
        for row in reader:
            if reader.line_num > line:
                if delimiter == " " or _swallows_rows(row, delimiter):
                    raise InputError(f"{name}, line {line}", *unclosed)
                row = [cell.replace("\n", " ") for cell in row]
            yield row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"{name}, line {line}", *unclosed) from None


def _swallows_rows(row: list[str], delimiter: str) -> bool:
    """Whether a cell of several lines holds what looks like a further row."""
    most = max(cell.partition("\n")[2].count(delimiter) for cell in row)
    return most >= max(len(row) - 1, 1)


def _from_workbook(content: bytes, name: str, wanted: str | None, heading: str) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [t for t in book.sheet_names if wanted is None or folded(t) == folded(wanted)]
        sheets = [sheet for sheet in map(book.get_sheet_by_name, titles) if sheet.height]
    except CalamineError as error:
        why = f"the workbook cannot be opened ({error})"
        raise InputError(name, why, "Save it again as .xlsx or .csv, with no password.") from None
    if not sheets:
        why = f"there is no sheet {wanted} with a table" if wanted else "the workbook is empty"
        raise InputError(name, why, f"Its sheets are {', '.join(book.sheet_names)}.")
    sheet = next((sheet for sheet in sheets if _mentions(sheet.iter_rows(), heading)), sheets[0])
    remarks = (say("table.sheet", file=name, sheet=sheet.name),) if len(sheets) > 1 else ()
    return Grid(name, _sheet_rows(sheet), remarks=remarks)


def _mentions(rows: Iterable[Sequence[Any]], heading: str) -> bool:
    return folded(heading) in {folded(str(cell)) for row in islice(rows, HEAD) for cell in row}


def _sheet_rows(sheet: Any) -> Iterator[Sequence[str]]:
    """A cell merged downwards serves each of its rows. A spreadsheet shows 15 digits."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for row in rows:
        yield [f"{cell:.15g}" if isinstance(cell, float) else _text(cell) for cell in row]


def _from_python(data: Any, key: str) -> Grid:
    if hasattr(data, "columns") or isinstance(data, Mapping):
        names = list(getattr(data, "columns", data))
        columns = [texts(data[name], f"{key}, column {name}") for name in names]
        if len(set(map(len, columns))) > 1:
            raise InputError(key, "the columns differ in length", "Give each an entry per row.")
        return Grid(key, iter([list(map(_text, names)), *zip(*columns, strict=True)]), first=0)
    if not isinstance(data, Iterable) or getattr(data, "ndim", 1) not in (1, 2):
        fix = "Give the name of a file, a data frame, or an array with a row per observation."
        raise InputError(key, "this is not a table", fix)
    rows = np.asarray(data) if hasattr(data, "ndim") else data
    return Grid(key, (texts(row if np.ndim(row) else [row], key) for row in rows))


def texts(values: Any, where: str) -> list[str]:
    """Each value as text; a float as the shortest decimal that gives it back."""
    array = np.asarray(values, dtype=None if hasattr(values, "dtype") else object)
    if array.ndim != 1:
        raise InputError(where, "this is not a single column", "Give one entry per row.")
    if array.dtype == float or array.dtype.kind in "iu":
        return [text.removesuffix(".0") for text in map(repr, array.tolist())]
    return list(map(_text, array))


def _text(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    return "" if value is None else " ".join(str(value).splitlines())
