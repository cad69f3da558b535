"""Data frames, dicts of columns, arrays and lists of rows."""

from collections.abc import Iterable, Mapping, Sized
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symdiscrim.core.errors import InputError
from symdiscrim.reading import limits
from symdiscrim.reading.tables.cells import is_measurement, is_missing, unambiguous
from symdiscrim.reading.tables.grids.grid import Grid, as_cell, at_column, check_size


def from_python(data: Any, key: str) -> Grid:
    if hasattr(data, "columns") or isinstance(data, Mapping):
        return _from_columns(data, key)
    if not isinstance(data, Iterable) or getattr(data, "ndim", 1) not in (1, 2):
        fix = "Give the name of a file, a data frame, or an array with a row per observation."
        raise InputError(key, "this is not a table", fix)
    given = _array(data) if hasattr(data, "ndim") else list(islice(data, limits.MOST_ROWS + 1))
    check_size(key, len(given), max((len(row) for row in given[:1] if _is_row(row)), default=1))
    rows = (texts(row if _is_row(row) else [row], key) for row in given)
    head = list(islice(rows, 1))
    has_header = bool(head) and not any(is_measurement(c) or is_missing(c) for c in head[0])
    return Grid(key, chain(head, rows), len(given), has_header)


def _is_row(value: object) -> bool:
    return isinstance(value, Sized) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


def _from_columns(data: Any, key: str) -> Grid:
    names = list(getattr(data, "columns", data))
    given = [data[name] for name in names]
    check_indexes(given, key)
    height = 1 + max(map(len, filter(_is_row, given)), default=0)
    check_size(key, height, len(names))
    columns = [texts(data[name], at_column(key, name)) for name in names]
    if len(set(map(len, columns))) > 1:
        raise InputError(key, "the columns differ in length", "Give each an entry per row.")
    rows = chain([list(map(as_cell, names))], zip(*columns, strict=True))
    return Grid(key, rows, height, has_header=True)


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
    array = _array(values)
    if array.ndim != 1:
        raise InputError(where, "this is not a single column", "Give one entry per row.")
    check_size(where, len(array))
    if array.dtype == float or array.dtype.kind in "iu":
        return [unambiguous(text.removesuffix(".0")) for text in map(repr, array.tolist())]
    return list(map(as_cell, array))
