"""The `[exam]` table of a problem file: what is held fixed, ranges, the story and the marks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Any, NamedTuple

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.algebra.rows import Rows
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.givens import Entry
from symdiscrim.core.problem import Problem
from symdiscrim.reading.problem_file.placeholders import named
from symdiscrim.reading.problem_file.sections import Section
from symdiscrim.reading.problem_file.settings import plain_number, read_marks
from symdiscrim.reading.values.typed import as_list, as_table

RANGED = (
    *("mean", "rows", "points", "covariance", "n", "prior", "costs", "likelihood"),
    *("separation", "reject_cost", "max_error"),
)


class Heading(NamedTuple):
    """What the top of a paper says. A time that is a number is in minutes."""

    course: str = ""
    date: str = ""
    time: str = ""


class Range(NamedTuple):
    low: sp.Rational
    high: sp.Rational
    step: sp.Rational


@dataclass(frozen=True)
class Settings:
    fixed: frozenset[Entry]
    ranges: Mapping[Entry, tuple[Range, ...]]  # one for all variables, or one for each
    story: str
    marks: Mapping[str, Fraction] | Fraction  # by answer, or the total
    heading: Heading


def as_vectors(rows: Rows) -> list[Matrix]:
    return [rows.row(i) for i in range(len(rows))]


def as_rows(vectors: list[Matrix]) -> Rows | None:
    return Rows.of([each.flat() for each in vectors]) if vectors else None


def read_settings(table: object, problem: Problem) -> Settings:
    section = Section(table, "exam", ("fixed", "ranges", "story", "marks", *Heading._fields))
    fixed = {e for name in section.texts("fixed") for e in named(name, problem, "exam.fixed")}
    ranges = {
        entry: _ranges(value, entry, problem, fixed)
        for name, value in _dotted(as_table(section.values.get("ranges", {}), "exam.ranges"))
        for entry in named(name, problem, "exam.ranges")
    }
    return Settings(
        frozenset(fixed), ranges, section.text("story"), _marks(section), _heading(section)
    )


def _heading(section: Section) -> Heading:
    """TOML reads 2027-02-01 as a date, and 90 as a number."""

    def written(key: str) -> str:
        value = section.values.get(key)
        return str(value) if isinstance(value, date | int) else section.text(key)

    return Heading(*map(written, Heading._fields))


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted A.mean as a table within a table."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _ranges(value: Any, entry: Entry, problem: Problem, fixed: set[Entry]) -> tuple[Range, ...]:
    where = f"exam.ranges.{entry}"
    if entry in fixed:
        raise InputError(where, "this entry is also fixed", "Fix it or give it a range, not both.")
    if entry.key not in RANGED:
        raise InputError(
            where, "this entry takes no range", words("These do: {names}.", names=", ".join(RANGED))
        )
    items = as_list(value)
    each = items if items and all(isinstance(item, list | tuple) for item in items) else [items]
    if len(each) not in (1, problem.dimension):
        why = words(
            "there are {count} ranges for {p} variables", count=len(each), p=problem.dimension
        )
        raise InputError(where, why, "Give one range, or one for each variable.")
    ranges = tuple(_range(item, where) for item in each)
    if entry.key not in ("mean", "rows", "points") and any(found.low <= 0 for found in ranges):
        raise InputError(where, "this entry must be positive", "Start the range above 0.")
    if entry.key == "n" and not all(r.low >= 2 and r.low.q == r.step.q == 1 for r in ranges):
        raise InputError(where, "a size is a whole number from 2 up", "Write a range as [10, 30].")
    return ranges


def _range(value: Any, where: str) -> Range:
    numbers = [plain_number(item, where) for item in value]
    if len(numbers) == 2:
        finest = max(number.q for number in numbers)
        per_unit = next(q for q in (1, 10, 100, 1000, finest) if q % finest == 0)
        numbers.append(sp.Rational(1, per_unit))
    if len(numbers) != 3 or numbers[0] > numbers[1] or numbers[2] <= 0:
        raise InputError(where, "this is not a range", "Write [low, high] or [low, high, step].")
    return Range(*numbers)


def _marks(section: Section) -> Mapping[str, Fraction] | Fraction:
    marks = section.values.get("marks", {})
    if isinstance(marks, Mapping):
        return {name: read_marks(value, f"exam.marks.{name}") for name, value in marks.items()}
    return read_marks(marks, "exam.marks")
