"""A look inside a workbook's archive, before the library loads a sheet.

The library allocates the whole rectangle that a sheet's cells span, so one stray cell can cost
gigabytes. It also reads a formula that was saved without its value as an empty cell.
"""

import io
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from typing import IO
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from symdiscrim.core.errors import InputError, words
from symdiscrim.reading.limits import LARGEST_UNPACKED, MOST_EMPTY_CELLS

Place = tuple[int, int]  # a row and a column, from 1

_FILLED = re.compile(rb'r="([A-Z]{1,3})([0-9]{1,7})"[^<>/]*+>\s*+<(?!/)')
_UNSAVED = re.compile(
    rb'r="([A-Z]{1,3})([0-9]{1,7})"(?![^<>]*t="str")[^<>/]*+>'
    rb"<f\b[^<]*+(?:</f>)?(?:<v ?/>|<v></v>)?</c>"
)
_BINARY_EXTENT = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)  # the record BrtWsDim of .xlsb
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# The library reports a damaged archive when it opens it.
_DAMAGE = (
    BadZipFile,
    ElementTree.ParseError,
    zlib.error,
    EOFError,
    KeyError,
    RuntimeError,
    ValueError,
)


@dataclass
class Survey:
    """How far a sheet's filled cells reach."""

    size: int = 0  # in bytes, which is more than the number of filled cells
    last_row: int = 0
    last_column: int = 0
    unsaved_formulas: list[Place] = field(default_factory=list)

    def reach(self, row: int, column: int) -> None:
        self.last_row, self.last_column = max(self.last_row, row), max(self.last_column, column)

    def check(self, where: str) -> None:
        if self.last_row * self.last_column - self.size > MOST_EMPTY_CELLS:
            why = words(
                "cells reach to row {row:,} and column {column}, "
                "past the limit of {most:,} empty ones",
                row=self.last_row,
                column=_letters(self.last_column),
                most=MOST_EMPTY_CELLS,
            )
            fix = "Delete the stray cells there (Ctrl+End finds them), or copy the table elsewhere."
            raise InputError(where, why, fix)


def survey(content: bytes, name: str) -> defaultdict[str, Survey]:
    """Survey each sheet, keyed by its title. An .xls file needs none: its sheets are small."""
    found: dict[str, Survey] = {}
    whole = Survey()
    with suppress(*_DAMAGE), ZipFile(io.BytesIO(content)) as archive:
        whole.size = sum(part.file_size for part in archive.infolist())
        if whole.size <= LARGEST_UNPACKED:
            found.update(_sheets(archive, whole))
    if whole.size > LARGEST_UNPACKED:
        why = words(
            "unpacked, the workbook is larger than the limit of {most:,} bytes",
            most=LARGEST_UNPACKED,
        )
        raise InputError(name, why, "Use fewer rows, columns or sheets.")
    whole.check(name)
    return defaultdict(Survey, found)


def _sheets(archive: ZipFile, whole: Survey) -> Iterator[tuple[str, Survey]]:
    """The sheets of .xlsx are surveyed one by one; those of .ods and .xlsb as a `whole`."""
    parts = archive.namelist()
    if "content.xml" in parts:
        with archive.open("content.xml") as file:
            _survey_ods(file, whole)
    for part in filter(re.compile(r"xl/worksheets/[^/]*\.bin").fullmatch, parts):
        with archive.open(part) as file:
            if extent := _BINARY_EXTENT.search(file.read(1000)):
                _, bottom, _, right = struct.unpack("<4I", extent[1])
                whole.reach(bottom + 1, right + 1)
    if "xl/workbook.xml" in parts:
        for title, part in _xlsx_parts(archive):
            with archive.open(part) as file:
                yield title, _survey_xlsx(file)


def _xlsx_parts(archive: ZipFile) -> Iterator[tuple[str, str]]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        for target in (targets[link] for key, link in sheet.items() if key.endswith("}id")):
            yield sheet.attrib["name"], target[1:] if target.startswith("/") else f"xl/{target}"


def _survey_xlsx(file: IO[bytes]) -> Survey:
    found, text = Survey(), b""
    while block := file.read(2**22):
        found.size += len(block)
        text = text[-20_000:] + block  # so that a cell cut by the last block is seen whole
        if cells := _FILLED.findall(text):
            found.reach(int(cells[-1][1]), max(map(_column, {letters for letters, _ in cells})))
        if b"<f" in text:
            found.unsaved_formulas += [(int(i), _column(j)) for j, i in _UNSAVED.findall(text)]
    return found


def _survey_ods(file: IO[bytes], found: Survey) -> None:
    """One element stands for a run of equal rows, or of equal cells."""
    row = 0
    for _, element in ElementTree.iterparse(file):
        if element.tag == f"{_ODS}table":
            row = 0
        elif element.tag == f"{_ODS}table-row":
            row, column = row + int(element.get(f"{_ODS}number-rows-repeated", 1)), 0
            for cell in element:
                column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                if any(key.endswith("}value-type") for key in cell.attrib):
                    found.reach(row, column)
            element.clear()


def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(ord("A") + (column - 1) % 26) if column else ""
