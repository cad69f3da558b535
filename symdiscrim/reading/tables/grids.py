"""Files, data frames and arrays as rows of text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symdiscrim.core.errors import InputError
from symdiscrim.core.steps import Say, say
from symdiscrim.reading.tables.cells import folded, is_missing, is_number

LARGEST_FILE = 200 * 2**20  # bytes
LONGEST_LINE = 1_000_000  # characters
MOST_CELLS = 20_000_000
HEAD = 100  # rows in which the header is sought
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
DELIMITERS = "\t;|,，"  # of two that serve equally, the earlier is meant
ENCODINGS = "utf_8 utf_16 utf_16_le utf_32 cp932 euc_jp gb18030 cp950 cp1251 cp866 koi8_r cp1252"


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
    """Titles and notes are sought only where `has_header` is not known, as in a file."""

    name: str
    rows: Iterator[Sequence[str]]
    has_header: bool | None = None
    delimiter: str = ""
    guessed_encoding: str = ""
    remarks: tuple[Say, ...] = ()
    is_workbook: bool = False


def grid_of(data: Any, key: str, reading: Reading, heading: str) -> Grid:
    """Of a workbook, the sheet named, or else the first that has a column `heading`."""
    if not isinstance(data, str | PathLike):
        return _from_python(data, key)
    path = Path(data)
    content = _content(path)
    if path.suffix.lower() in WORKBOOKS:
        return _from_workbook(content, path.name, reading.sheet, heading)
    return _from_text(content, path.name, reading.encoding, heading)


def check_size(name: str, cells: int) -> None:
    if cells > MOST_CELLS:
        why = f"the table has more than {MOST_CELLS:,} cells"
        raise InputError(name, why, "Use fewer rows or columns.")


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


def _from_text(content: bytes, name: str, encoding: str | None, heading: str) -> Grid:
    text, used = _decoded(content, name, encoding, heading)
    lines = io.TextIOWrapper(io.BytesIO(text.strip("\ufeff\x1a").encode()), "utf-8").readlines()
    if len(longest := max(lines, key=len, default="")) > LONGEST_LINE:
        where = f"{name}, line {lines.index(longest) + 1}"
        why = f"the line is longer than {LONGEST_LINE:,} characters"
        raise InputError(where, why, "Put each observation on a line of its own.")
    if lines and (stated := re.fullmatch(r'"?sep=(.)"?[,;\s]*', lines[0], re.IGNORECASE)):
        delimiter, lines[0] = stated[1], ""
    else:
        delimiter = _delimiter([line[:2000] for line in lines[:HEAD] if line.strip()])
    guessed = "" if encoding or used.startswith("utf") else used
    remarks = (say("table.encoding", file=name, encoding=guessed),) if guessed else ()
    return Grid(name, _records(lines, delimiter, name), None, delimiter, guessed, remarks)


def _decoded(content: bytes, name: str, encoding: str | None, heading: str) -> tuple[str, str]:
    fix = 'Save the table as "CSV UTF-8", or name its encoding, such as encoding = "cp932".'
    if encoding:
        try:
            return content.decode(encoding), encoding
        except LookupError:
            raise InputError("encoding", f"{encoding} is not a known encoding", fix) from None
        except UnicodeError:
            raise InputError(name, f"the file is not in the encoding {encoding}", fix) from None
    from charset_normalizer import from_bytes

    # A table is mostly digits, so the heading that we expect is the best evidence there is.
    match = max(
        from_bytes(content, cp_isolation=ENCODINGS.split(), threshold=1),
        key=lambda m: (
            m.encoding == "utf_8",
            heading in content[:9000].decode(m.encoding, "ignore"),
        ),
        default=None,
    )
    if match is None or "\0" in str(match):
        raise InputError(name, "the file is not text in a known encoding", fix)
    return str(match), match.encoding


def _delimiter(lines: list[str]) -> str:
    """The one that sets most numbers apart. A single column keeps its decimal commas."""

    def numbers_found(mark: str) -> int:
        return sum(is_number(cell) for line in lines for cell in next(_reader([line], mark)))

    if not lines or ("," not in lines[0] and all(map(is_number, lines[1:] or lines))):
        return DELIMITERS[0]
    is_punctuated = re.search(r"[\t;|]|, | ,", lines[len(lines) // 2].strip())
    return max(DELIMITERS + " " * (not is_punctuated), key=numbers_found)


def _reader(lines: list[str], delimiter: str) -> Any:
    source = (" ".join(line.split()) for line in lines) if delimiter == " " else lines
    return csv.reader(source, delimiter=delimiter, skipinitialspace=True)


def _records(lines: list[str], delimiter: str, name: str) -> Iterator[Sequence[str]]:
    reader, line = _reader(lines, delimiter), 1
    unclosed = "a quotation mark is not closed", "Close it or remove it."
    try:
        for row in reader:
            is_open = reader.line_num == len(lines) and "".join(row).endswith("\n")
            if is_open or reader.line_num > line:
                if is_open or delimiter == " " or _swallows_rows(row, delimiter):
                    raise InputError(f"{name}, line {line}", *unclosed)
                row = list(map(_text, row))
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

    merges = not name.lower().endswith(".ods")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [t for t in book.sheet_names if wanted is None or folded(t) == folded(wanted)]
        found = [book.get_sheet_by_name(t, load_merged_cells=merges) for t in titles]
    except CalamineError as error:
        why = f"the workbook cannot be opened ({error})"
        raise InputError(name, why, "Save it again as .xlsx or .csv, with no password.") from None
    if not (sheets := [sheet for sheet in found if sheet.height]):
        why = f"there is no sheet {wanted} with a table" if wanted else "the workbook is empty"
        raise InputError(name, why, f"Its sheets are {', '.join(book.sheet_names)}.")
    sheet = next((sheet for sheet in sheets if _mentions(sheet.iter_rows(), heading)), sheets[0])
    check_size(name, (sheet.total_height + 1) * (sheet.total_width + 1))
    remarks = (say("table.sheet", file=name, sheet=sheet.name),) if len(sheets) > 1 else ()
    return Grid(name, _sheet_rows(sheet, merges), remarks=remarks, is_workbook=True)


def _mentions(rows: Iterable[Sequence[Any]], heading: str) -> bool:
    return folded(heading) in {folded(str(cell)) for row in islice(rows, HEAD) for cell in row}


def _sheet_rows(sheet: Any, merges: bool) -> Iterator[Sequence[str]]:
    """A cell merged downwards serves each of its rows. A spreadsheet shows 15 digits.

    An error is read as its `value`, such as #REF!.
    """
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for row in rows:
        yield [
            f"{cell:.15g}" if isinstance(cell, float) else _text(getattr(cell, "value", cell))
            for cell in row
        ]


def _from_python(data: Any, key: str) -> Grid:
    if hasattr(data, "columns") or isinstance(data, Mapping):
        names = list(getattr(data, "columns", data))
        check_indexes([data[name] for name in names], key)
        columns = [texts(data[name], f"{key}, column {name}") for name in names]
        if len(set(map(len, columns))) > 1:
            raise InputError(key, "the columns differ in length", "Give each an entry per row.")
        return Grid(
            key, iter([list(map(_text, names)), *zip(*columns, strict=True)]), has_header=True
        )
    if not isinstance(data, Iterable) or getattr(data, "ndim", 1) not in (1, 2):
        fix = "Give the name of a file, a data frame, or an array with a row per observation."
        raise InputError(key, "this is not a table", fix)
    rows = _array(data) if hasattr(data, "ndim") else data
    cells = [texts(row if np.ndim(row) else [row], key) for row in rows]
    has_header = bool(cells) and not any(is_number(c) or is_missing(c) for c in cells[0])
    return Grid(key, iter(cells), has_header)


def check_indexes(parts: Iterable[Any], where: str) -> None:
    """Rows are paired by position, so series and data frames must agree on their index."""
    indexes = [part.index for part in parts if hasattr(part, "iloc")]
    if not all(index.equals(indexes[0]) for index in indexes):
        why = "the indexes differ, so the rows may not be in the same order"
        fix = "Align them, as in y.loc[X.index], or pass y.to_numpy() to pair rows by position."
        raise InputError(where, why, fix)


def _array(values: Any) -> NDArray[Any]:
    """A masked entry is missing."""
    array = np.asarray(values, dtype=None if hasattr(values, "dtype") else object)
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        return np.where(np.ma.getmaskarray(values), "", array.astype(str))
    return array


def texts(values: Any, where: str) -> list[str]:
    """Each value as text; a float as the shortest decimal that gives it back."""
    array = _array(values)
    if array.ndim != 1:
        raise InputError(where, "this is not a single column", "Give one entry per row.")
    if array.dtype == float or array.dtype.kind in "iu":
        return [text.removesuffix(".0") for text in map(repr, array.tolist())]
    return list(map(_text, array))


def _text(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    return "" if value is None else " ".join(str(value).splitlines())
