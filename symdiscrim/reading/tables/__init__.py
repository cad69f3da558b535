"""Tables of observations: CSV, TSV, workbooks, data frames and arrays, read exactly."""

from symdiscrim.reading.tables.dataset import Dataset, read_data, read_points, read_test
from symdiscrim.reading.tables.grids import Reading

__all__ = ["Dataset", "Reading", "read_data", "read_points", "read_test"]
