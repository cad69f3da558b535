"""Marking a class: the table of marks, the feedback, the slips and the list for the teacher."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from os import PathLike
from pathlib import Path

from symdiscrim.core.errors import InputError
from symdiscrim.core.files import write_together
from symdiscrim.core.progress import tracked
from symdiscrim.core.sheet import QUANTITIES
from symdiscrim.core.writing.steps import say
from symdiscrim.documents import Options, phrase
from symdiscrim.documents.refusals import refusing_in
from symdiscrim.exams import workers
from symdiscrim.exams.folder import Exam, claim, named_format, open_exam
from symdiscrim.exams.grading.awards import marks_given
from symdiscrim.exams.grading.script_marks import Examiner, Result
from symdiscrim.exams.grading.scripts import script_files
from symdiscrim.exams.output.tables import Number, part_name, spreadsheet
from symdiscrim.exams.scheme import Item, total
from symdiscrim.exams.workers import Draft, finished
from symdiscrim.marking import File
from symdiscrim.methods.parts import plain_marks

LONGEST_NAME = 200  # bytes


@dataclass(frozen=True)
class Marks:
    """The result of each student, and the folder that they were written to."""

    folder: Path
    results: dict[str, Result]
    options: Options  # the exam's language and notation

    @property
    def slips(self) -> Counter[str]:
        """How many students made each slip."""
        return Counter(slip for result in self.results.values() for slip in sorted(result.slips))

    @property
    def to_review(self) -> list[str]:
        return [student for student, result in self.results.items() if result.queries]


def mark(
    exam: File,
    scripts: File | Sequence[File],
    output: File | None = None,
    format: str | None = None,
    force: bool = False,
) -> Marks:
    """Mark each script against its own variant. Earlier marks are kept, in their own folder."""
    made = open_exam(Path(exam))
    with refusing_in(made.options.lang):
        made = replace(made, format=named_format(format or made.format))
        return _mark(made, scripts, output, force)


def _mark(made: Exam, scripts: File | Sequence[File], output: File | None, force: bool) -> Marks:
    files = script_files(map(Path, [scripts] if isinstance(scripts, str | PathLike) else scripts))
    claim(folder := Path(output) if output else _unused(made.folder), force)
    if any(path.resolve().is_relative_to(folder.resolve()) for path in files.values()):
        why = "the scripts lie in this folder"
        raise InputError(str(folder), why, "Choose another for output.")
    results = workers.each(Examiner(made).mark, list(files.items()), "Marking scripts")
    marks = Marks(folder, {result.student: result for result in results}, made.options)

    def make_room() -> list[Path]:
        claim(folder, force)  # again, for another run may have filled the folder meanwhile
        return []

    write_together(folder, dict(_files(made, marks)), make_room)
    return marks


def _files(exam: Exam, marks: Marks) -> Iterator[tuple[str, str | bytes]]:
    tables = {"marks": _marks(exam, marks), "slips": _slips(exam, marks), "review": _review(marks)}
    for name, rows in tables.items():
        yield f"{name}.csv", spreadsheet(rows, exam.options)
    for name, result in tracked(list(_file_names(marks)), "Writing feedback"):
        suffix, content = _feedback(exam, result.feedback)
        yield f"feedback/{name}{suffix}", content


def _feedback(exam: Exam, feedback: Draft) -> tuple[str, str | bytes]:
    """A script may hold a character that no font has. A browser can still show it."""
    try:
        return exam.suffix, finished(feedback, exam.format, exam.options)
    except InputError:
        return ".html", finished(feedback, "html", exam.options)


def _unused(folder: Path) -> Path:
    names = (folder / ("marks" if n == 1 else f"marks-{n}") for n in count(1))
    return next(name for name in names if not name.exists())


def _file_names(marks: Marks) -> Iterator[tuple[str, Result]]:
    """Name each student's feedback, distinctly even on a file system that ignores case."""
    used: set[str] = set()
    for student, result in marks.results.items():
        stem = re.sub(r"[/\\]", "_", student).encode()[:LONGEST_NAME].decode(errors="ignore")
        names = (stem if n == 1 else f"{stem} ({n})" for n in count(1))
        if result.awards:
            name = next(name for name in names if name.lower() not in used)
            used.add(name.lower())
            yield name, result


def _number(marks: Fraction | None) -> str:
    return "" if marks is None else Number(plain_marks(marks))


def _marks(exam: Exam, marks: Marks) -> Iterator[list[str]]:
    """A script that could not be marked has empty cells, not zeros."""

    def column(i: int, item: Item) -> str:
        answer = item.answer if len(exam.schemes) == 1 else f"{i + 1}.{item.answer}"
        return part_name(i, item.part) if item.part else answer

    columns = {column(i, item): i for i, items in enumerate(exam.schemes) for item in items}
    most = sum(map(total, exam.schemes), Fraction())
    yield ["student", "variant", "marks", "out_of", "pending", "review", *columns]
    for student, result in marks.results.items():
        parts = [
            marks_given(a for a in result.awards[i] if column(i, a.item) == name)
            for name, i in (columns.items() if result.awards else ())
        ]
        pending = result.pending if result.awards else most
        variant = exam.stem(result.variant) if result.variant else ""
        totals = map(_number, (result.marks, most, pending))
        yield [student, variant, *totals, "yes" if result.queries else "", *map(_number, parts)]


def _slips(exam: Exam, marks: Marks) -> Iterator[list[str]]:
    yield ["slip", "students", "description"]
    for slip, students in marks.slips.most_common():
        is_named = any(slip in quantity.slips for quantity in QUANTITIES.values())
        description = phrase(say(f"slip.{slip}"), exam.options) if is_named else ""
        yield [slip, Number(students), description]


def _review(marks: Marks) -> Iterator[list[str]]:
    yield ["student", "line", "work", "reason", "part"]
    for student, result in marks.results.items():
        yield from (
            [student, Number(q.line or ""), q.source, q.reason, q.part] for q in result.queries
        )
