"""The files of SPSS, Stata, SAS, R and Weka, through the libraries of the `formats` extra."""

import io
import lzma
import re
import warnings
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.writing.steps import say
from symdiscrim.reading.suffixes import PACKAGES
from symdiscrim.reading.tables.cells import folded
from symdiscrim.reading.tables.grids.grid import Grid, ReadOptions, as_cell, as_shown, check_size
from symdiscrim.reading.tables.grids.text_files import text_of

_READSTAT = {
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".por": "read_por",
    ".dta": "read_dta",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
# rdata has no exception of its own: these come from unpacking and parsing a damaged file.
_R_ERRORS = (
    *(EOFError, OSError, lzma.LZMAError, zlib.error),
    *(AssertionError, AttributeError, LookupError, RuntimeError, TypeError, ValueError),
)
_ARFF_TYPE = re.compile(
    r"""^(\s*@attribute\s+(?:'[^'\n]*'|"[^"\n]*"|\S+)\s+)(?:(date)|integer|real|numeric)\b.*""",
    re.IGNORECASE | re.MULTILINE,
)


def from_package(content: bytes, path: Path, reading: ReadOptions, heading: str) -> Grid:
    read = {"R": _from_r, "ARFF": _from_arff}.get(PACKAGES[path.suffix.lower()], _from_readstat)
    return read(content, path, reading, heading)


def _library(name: str, path: Path) -> ModuleType:
    try:
        return import_module(name)
    except ImportError:
        why = words("{kind} files need the `formats` extra", kind=PACKAGES[path.suffix.lower()])
        fix = "Run: pip install pyreadstat rdata liac-arff"
        raise InputError(path.name, why, fix) from None


def _unreadable(path: Path, error: Exception) -> InputError:
    kind, reason = (
        PACKAGES[path.suffix.lower()],
        str(error)[:200].strip(".") or words("it is damaged"),
    )
    why = words("the {kind} file cannot be read ({reason})", kind=kind, reason=reason)
    return InputError(path.name, why, "Save it again, or export it as .csv.")


def _grid(path: Path, names: Sequence[str], rows: Iterable[Iterable[Any]], height: int) -> Grid:
    check_size(path.name, height + 1, len(names))
    cells = (list(map(as_shown, row)) for row in rows)
    return Grid(path.name, chain([list(map(as_cell, names))], cells), height + 1, has_header=True)


def _from_readstat(content: bytes, path: Path, reading: ReadOptions, heading: str) -> Grid:
    """Values that the file declares missing, such as 99, come as None."""
    library, suffix = _library("pyreadstat", path), path.suffix.lower()
    read = getattr(library, _READSTAT[suffix])
    stated = {"encoding": reading.encoding} if suffix != ".por" else {}
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, output_format="dict", **stated)
        check_size(path.name, about.number_rows or 0, about.number_columns)
        columns, about = read(io.BytesIO(content), output_format="dict", **stated)
    except (library.ReadstatError, library.PyreadstatError, OverflowError, UnicodeError) as error:
        raise _unreadable(path, error) from None
    for name, kind in about.readstat_variable_types.items():
        if kind == "float":  # Stata's single precision holds 3.8 as 3.79999995
            columns[name] = [None if v is None else np.float32(v) for v in columns[name]]
    height = max(map(len, columns.values()), default=0)
    labels = {name: _distinct(named) for name, named in about.variable_value_labels.items()}
    grid = _grid(path, list(columns), zip(*columns.values(), strict=False), height)
    return replace(grid, value_labels=labels)


def _distinct(labels: Mapping[Any, str]) -> dict[str, str]:
    """Codes that share a label are still different classes, and so keep their numbers."""
    names = list(labels.values())
    return {as_shown(code): name for code, name in labels.items() if names.count(name) == 1}


def _from_r(content: bytes, path: Path, reading: ReadOptions, heading: str) -> Grid:
    """The data frame that `sheet` names, or else the first that has a column `heading`."""
    frames = _r_frames(content, path, reading.encoding)
    titles = [t for t in frames if reading.sheet is None or folded(t) == folded(reading.sheet)]
    if not titles:
        why = "there is no data frame in the file"
        if reading.sheet:
            why = words("there is no data frame {name}", name=reading.sheet)
        fix = (
            words("It holds {names}.", names=", ".join(frames))
            if frames
            else "Save one, made by as.data.frame()."
        )
        raise InputError(path.name, why, fix)
    having = (t for t in titles if folded(heading) in map(folded, map(str, frames[t].columns)))
    frame = frames[title := next(having, titles[0])]
    factors = [str(name) for name, kind in frame.dtypes.items() if kind.name == "category"]
    remarks = (say("table.frame", file=path.name, frame=title),) if len(titles) > 1 else ()
    grid = _grid(path, list(frame.columns), frame.itertuples(index=False, name=None), len(frame))
    return replace(grid, factors=factors, remarks=remarks)


def _r_frames(content: bytes, path: Path, encoding: str | None) -> dict[str, Any]:
    library = _library("rdata", path)
    # R holds a date as a number, which would pass for a measurement.
    dates = dict.fromkeys(["Date", "POSIXct"], lambda days, _: np.full(len(days), "date"))
    try:
        with warnings.catch_warnings(action="ignore"):  # of R classes that it reads as plain ones
            held = library.read_rda(
                io.BytesIO(content),
                constructor_dict={**library.conversion.DEFAULT_CLASS_MAP, **dates},
                default_encoding=encoding or "utf-8",
            )
    except _R_ERRORS as error:
        raise _unreadable(path, error) from None
    objects = held if isinstance(held, dict) else {path.stem: held}
    return {str(name): value for name, value in objects.items() if hasattr(value, "itertuples")}


def _from_arff(content: bytes, path: Path, reading: ReadOptions, heading: str) -> Grid:
    """As in Weka, `integer` and `real` mean `numeric`, and a range after them is ignored."""
    library = _library("arff", path)
    text, guessed = text_of(content, path.name, reading, heading)
    text = _ARFF_TYPE.sub(lambda found: found[1] + ("string" if found[2] else "numeric"), text)
    try:
        relation = library.loads(text)
    except (library.ArffException, ValueError) as error:
        raise _unreadable(path, error) from None
    kinds = dict(relation["attributes"])
    factors = [name for name, kind in kinds.items() if isinstance(kind, list)]
    grid = _grid(path, list(kinds), relation["data"], len(relation["data"]))
    return replace(grid, factors=factors, guessed_encoding=guessed)
