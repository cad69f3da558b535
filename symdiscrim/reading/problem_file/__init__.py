"""A problem, from its TOML file or from a mapping with the same keys."""

from symdiscrim.reading.problem_file.problem import read_problem
from symdiscrim.reading.problem_file.source import read_source

__all__ = ["read_problem", "read_source"]
