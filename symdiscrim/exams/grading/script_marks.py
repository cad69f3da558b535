"""Marking one script: its marks, its feedback, and what the teacher must look at."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from symdiscrim.core.errors import InputError
from symdiscrim.core.sheet import Quantity, Ref, Sheet
from symdiscrim.core.steps import Document, Inline, Part, Step, Table, say
from symdiscrim.documents import Options, phrase
from symdiscrim.exams.drafts import Draft, draft
from symdiscrim.exams.folder import Exam
from symdiscrim.exams.grading.awards import Award, awards, hedged
from symdiscrim.exams.grading.scripts import is_heading, sections, variant_of
from symdiscrim.exams.output.papers import item_name, written_marks
from symdiscrim.exams.scheme import total, worked_cells
from symdiscrim.marking import Key, Report, Verdict, mark, read_work
from symdiscrim.reading.problem_file import read_problem
from symdiscrim.solution import Solution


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
        return (
            sum((a.marks for each in self.awards for a in each), Fraction())
            if self.awards
            else None
        )

    @property
    def pending(self) -> Fraction:
        return sum((award.pending for each in self.awards for award in each), Fraction())


def mark_script(exam: Exam, script: tuple[str, Path]) -> Result:
    """Whatever goes wrong with one script becomes a query, so that the others are marked."""
    student, path = script
    try:
        return _marked(exam, student, read_work(path))
    except InputError as error:
        return Result(student, queries=[Query(0, "", f"{error.why}. {error.fix}".strip())])
    except Exception as error:
        return Result(student, queries=[Query(0, "", f"it could not be marked ({error!r})")])


def _marked(exam: Exam, student: str, text: str) -> Result:
    number, options = variant_of(student, text, exam.count), exam.options
    reports, earned, parts, queries = [], [], [], []
    works = sections(text, len(exam.schemes), phrase(say("exam.scheme_title"), options))
    for index, work in enumerate(works):
        model = Solution(problem := read_problem(exam.problem(number, index)), options)
        reports.append(report := mark(Key(problem, model.sheet), work))
        queries += (doubts := list(_doubts(report, work, options)))
        worked = worked_cells(model.derivation)
        earned.append(awards(report, exam.schemes[index], worked, is_open=bool(doubts)))
        parts += [_marks_part(index, model.sheet, worked, earned[-1]), *report.document.parts]
    slips = frozenset(slip for report in reports for e in report.entries for slip in e.slips)
    if text.strip() and not queries and not any(a.marks for each in earned for a in each):
        queries.append(Query(0, "", phrase(say("exam.no_marks"), options)))
    title = say("exam.feedback", student=student, number=number)
    feedback = draft(Document(title, tuple(parts)), exam.format, options)
    return Result(student, number, earned, slips, queries, feedback)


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


def _marks_part(
    index: int, s: Sheet, worked: dict[Quantity, list[Ref]], earned: Sequence[Award]
) -> Part:
    lines = [(item_name(s, a.item, worked), a.marks, a.item.marks) for a in earned]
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
