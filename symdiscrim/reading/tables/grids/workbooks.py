"""A sheet of a workbook, as the spreadsheet shows it."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from symdiscrim.core.errors import InputError
from symdiscrim.core.writing.steps import say
from symdiscrim.reading import limits
from symdiscrim.reading.tables.cells import folded
from symdiscrim.reading.tables.grids.grid import HEAD, Grid, as_cell, check_size

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def from_workbook(content: bytes, name: str, wanted: str | None, heading: str) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    _check_unpacked(content, name)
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
    check_size(name, height := sheet.total_height + 1, sheet.total_width + 1)
    remarks = (say("table.sheet", file=name, sheet=sheet.name),) if len(sheets) > 1 else ()
    return Grid(name, _sheet_rows(sheet, merges), height, remarks=remarks, is_workbook=True)


def _check_unpacked(content: bytes, name: str) -> None:
    """Every kind of workbook but .xls is an archive."""
    size = 0
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError):
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
    if size > limits.LARGEST_UNPACKED:
        why = (
            f"unpacked, the workbook is larger than the limit of {limits.LARGEST_UNPACKED:,} bytes"
        )
        raise InputError(name, why, "Use fewer rows, columns or sheets.")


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
            f"{cell:.15g}" if isinstance(cell, float) else as_cell(getattr(cell, "value", cell))
            for cell in row
        ]
