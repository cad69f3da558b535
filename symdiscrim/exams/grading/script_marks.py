"""Marking one script: its marks, its feedback, and what the teacher must look at."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from symdiscrim.core.errors import InputError
from symdiscrim.core.sheet import Quantity, Ref
from symdiscrim.core.writing.steps import Document, Inline, Part, Step, Table, say
from symdiscrim.documents import Options, phrase
from symdiscrim.exams.drafts import Draft, draft
from symdiscrim.exams.folder import Exam
from symdiscrim.exams.grading.awards import Award, awards, hedged
from symdiscrim.exams.grading.scripts import Section, is_heading, sections, variant_of
from symdiscrim.exams.output.papers import item_name, written_marks
from symdiscrim.exams.scheme import total, worked_cells
from symdiscrim.marking import Key, Report, Verdict, mark, read_work
from symdiscrim.reading.problem_file import read_problem
from symdiscrim.solution import Solution

MOST_MODELS_KEPT = 16


@dataclass(frozen=True)
class Query:
    """Something for the teacher to judge. Line 0 stands for the whole script."""

    line: int
    source: str
    reason: str


@dataclass(frozen=True)
class Result:
    """`awards` has a list for each problem, and is empty if the script could not be marked."""

    student: str
    variant: int | None = None
    awards: list[list[Award]] = field(default_factory=list)
    slips: frozenset[str] = frozenset()
    queries: list[Query] = field(default_factory=list)
    feedback: Draft = ""

    @property
    def marks(self) -> Fraction | None:
        given = sum((award.marks for each in self.awards for award in each), Fraction())
        return given if self.awards else None

    @property
    def pending(self) -> Fraction:
        return sum((award.pending for each in self.awards for award in each), Fraction())


class _Model(NamedTuple):
    """The key to a problem, and the cells that its model solution derives."""

    key: Key
    worked: dict[Quantity, list[Ref]]


class Examiner:
    """Marks the scripts of one exam. What it works out for a variant serves the next script too."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self._models = lru_cache(MOST_MODELS_KEPT)(self._read_models)

    def mark(self, script: tuple[str, Path]) -> Result:
        """Whatever goes wrong with one script becomes a query, so that the others are marked."""
        student, path = script
        try:
            text = read_work(path)
            number = variant_of(student.removesuffix(path.suffix), text, self.exam.count)
            return self._marked(student, number, text)
        except InputError as error:
            return Result(student, queries=[Query(0, "", f"{error.why}. {error.fix}".strip())])
        except Exception as error:
            return Result(student, queries=[Query(0, "", f"it could not be marked ({error!r})")])

    def _read_models(self, number: int) -> list[_Model]:
        return [_model(self.exam.problem(number, i)) for i in range(len(self.exam.schemes))]

    def _marked(self, student: str, number: int, text: str) -> Result:
        exam, options = self.exam, self.exam.options
        models = self._models(number)
        found = sections(text, len(models), phrase(say("exam.scheme_title"), options))
        reports = [mark(model.key, each.work) for model, each in zip(models, found, strict=True)]
        strays = list(_strays(found, reports, options))
        earned, parts, queries = [], [], [*strays]
        for i, (model, report) in enumerate(zip(models, reports, strict=True)):
            queries += (doubts := list(_doubts(report, found[i].work, options)))
            earned.append(awards(report, exam.schemes[i], model.worked, bool(doubts or strays)))
            parts += [_marks_part(i, model, earned[-1]), *report.document.parts]
        slips = frozenset(slip for report in reports for e in report.entries for slip in e.slips)
        if text.strip() and not queries and not any(a.marks for each in earned for a in each):
            queries.append(Query(0, "", phrase(say("exam.no_marks"), options)))
        title = say("exam.feedback", student=student, number=number)
        feedback = draft(Document(title, tuple(parts)), exam.format, options)
        return Result(student, number, earned, slips, queries, feedback)


def _model(path: Path) -> _Model:
    try:
        solution = Solution(problem := read_problem(path), Options())
    except InputError as error:
        why = f"the exam's file {path} cannot be used: {error.why}"
        raise InputError("", why, "Undo any change, or restore it from a copy.") from None
    return _Model(Key(problem, solution.sheet), worked_cells(solution.derivation))


def _strays(
    found: Sequence[Section], reports: Sequence[Report], options: Options
) -> Iterator[Query]:
    """Signs that work on one problem was taken for work on another."""
    for number, section in enumerate(found, 1):
        for line, source in list(section.starts.items())[1:]:
            yield Query(line, source, phrase(say("exam.heading_again", number=number), options))
        if number > 1 and not section.starts and any(map(_has_loose_ends, found, reports)):
            yield Query(0, "", phrase(say("exam.no_heading", number=number), options))


def _has_loose_ends(section: Section, report: Report) -> bool:
    is_right = all(entry.verdict.is_right for entry in report.entries)
    return not is_right or bool(_unplaced(report, section.work))


def _doubts(report: Report, work: str, options: Options) -> Iterator[Query]:
    unchecked = [entry for entry in report.entries if entry.verdict == Verdict.UNCHECKED]
    for entry in unchecked:
        yield Query(entry.line, entry.source, " ".join(phrase(s, options) for s in entry.comment))
    for entry in {entry.line: entry for entry in hedged(report).values()}.values():
        yield Query(entry.line, entry.source, phrase(say("exam.hedged"), options))
    if report.missing and not unchecked and (lines := _unplaced(report, work)):
        answers = tuple(say(f"ask.{name}") for name in report.missing)
        reason = say("exam.unplaced", answers=answers, lines=tuple(lines))
        yield Query(min(lines), lines[min(lines)], phrase(reason, options))


def _unplaced(report: Report, work: str) -> dict[int, str]:
    """Lines with a number or a class in them that were matched to nothing in the problem."""
    placed = [entry for entry in report.entries if entry.refs]
    numbers, sources = {entry.line for entry in placed}, "\n".join(e.source for e in placed)
    labels = "|".join(rf"(?<![a-z]){re.escape(x)}(?![a-z])" for x in report.key.problem.labels)
    return {
        number: line
        for number, line in enumerate(map(str.strip, work.splitlines()), 1)
        if number not in numbers and line not in sources and not is_heading(line)
        if re.search(rf"\d|{labels}", line)
    }


def _marks_part(index: int, model: _Model, earned: Sequence[Award]) -> Part:
    s = model.key.sheet
    lines = [(item_name(s, a.item, model.worked), a.marks, a.item.marks) for a in earned]
    given, most = sum((a.marks for a in earned), Fraction()), total([a.item for a in earned])
    rows: list[tuple[Inline, ...]] = [
        (name, written_marks(marks), written_marks(out_of))
        for name, marks, out_of in (*lines, (say("exam.total"), given, most))
    ]
    table = Table((say("exam.step"), say("exam.awarded"), say("exam.marks")), tuple(rows))
    steps = [Step(None, (table,))]
    if pending := sum((award.pending for award in earned), Fraction()):
        steps.append(Step(say("exam.pending", marks=written_marks(pending))))
    return Part(say("exam.problem", number=index + 1), tuple(steps), numbered=False)
