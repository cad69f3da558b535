"""The answer key as rows of a table, and the data of a variant that needs a computer."""

import json
from collections.abc import Iterator

from symdiscrim.answers import exact_text
from symdiscrim.core.numerals import terminating
from symdiscrim.core.problem import Problem
from symdiscrim.core.symbols import variables
from symdiscrim.documents import Options
from symdiscrim.exams.folder import Exam
from symdiscrim.exams.output.spreadsheet import Number, spreadsheet
from symdiscrim.exams.variants.variant import Variant

ANSWER_COLUMNS = ["variant", "problem", "answer", "exact", "decimal"]


def answers(made: Exam, number: int, index: int, variant: Variant) -> Iterator[list[str]]:
    """A row for each answer, with the values that `solve --json` gives."""
    for name in variant.answers:
        values = variant.answers.exact_and_decimal(name)
        yield [made.stem(number), Number(index + 1), name, *map(_cell, values)]


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return Number(value)
    return (
        value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) if value else ""
    )


def data(problem: Problem, options: Options) -> str:
    """The rows with their classes, then the points with none."""
    names = problem.variables or [x.name for x in variables(problem.dimension)]
    blocks = [*[(group.label, group.rows) for group in problem.groups], ("", problem.points)]
    rows = [
        [*[Number(terminating(entry) or exact_text(entry)) for entry in block.row(i)], label]
        for label, block in blocks
        if block is not None
        for i in range(len(block))
    ]
    return spreadsheet([[*names, "class"], *rows], options)
