"""A sheet of a workbook, as the spreadsheet shows it."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.writing.steps import say
from symdiscrim.reading.tables.cells import UNSAVED_FORMULA, folded
from symdiscrim.reading.tables.grids.archives import Place, survey
from symdiscrim.reading.tables.grids.grid import HEAD, Grid, as_shown, check_size


def from_workbook(content: bytes, name: str, wanted: str | None, heading: str) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    surveys, merges = survey(content, name), not name.lower().endswith(".ods")
    sheet, unsaved = None, list[Place]()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = [t for t in book.sheet_names if wanted is None or folded(t) == folded(wanted)]
        for title in titles:
            surveys[title].check(words("{name}, sheet {title}", name=name, title=title))
            found = book.get_sheet_by_name(title, load_merged_cells=merges)
            is_meant = found.height and (not heading or _mentions(found.iter_rows(), heading))
            if is_meant or (found.height and sheet is None):
                sheet, unsaved = found, surveys[title].unsaved_formulas
            if is_meant:
                break
    except CalamineError as error:
        why = words("the workbook cannot be opened ({error})", error=error)
        raise InputError(name, why, "Save it again as .xlsx or .csv, with no password.") from None
    if sheet is None:
        why = (
            words("there is no sheet {wanted} with a table", wanted=wanted)
            if wanted
            else "the workbook is empty"
        )
        fix = words("Its sheets are {names}.", names=", ".join(book.sheet_names))
        raise InputError(name, why, fix)
    check_size(name, height := sheet.total_height + 1, sheet.total_width + 1)
    remarks = (say("table.sheet", file=name, sheet=sheet.name),) if len(titles) > 1 else ()
    rows = _sheet_rows(sheet, merges, unsaved)
    return Grid(name, rows, height, remarks=remarks, is_workbook=True)


def _mentions(rows: Iterable[Sequence[Any]], heading: str) -> bool:
    return folded(heading) in {folded(str(cell)) for row in islice(rows, HEAD) for cell in row}


def _sheet_rows(sheet: Any, merges: bool, unsaved: list[Place]) -> Iterator[Sequence[str]]:
    """A cell merged downwards serves each of its rows. An error is read as its text, as #REF!."""
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for i, j in unsaved:
        if i <= len(rows) and j <= len(rows[i - 1]):
            rows[i - 1][j - 1] = UNSAVED_FORMULA
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for row in rows:
        yield [as_shown(getattr(cell, "value", cell)) for cell in row]
