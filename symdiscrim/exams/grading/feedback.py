"""What a student is told, and the model answer that a reviewer sees."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.steps import Document, Inline, Part, Step, Table, paragraph, say
from symdiscrim.exams.grading.paper_parts import PaperPart
from symdiscrim.exams.grading.problem_marks import ProblemMarks
from symdiscrim.exams.grading.results import PartMarks, Result
from symdiscrim.marking.report import Report
from symdiscrim.methods.outline.answer_key import bare_answer
from symdiscrim.methods.outline.statement import question
from symdiscrim.methods.parts import Task, written_marks

Row = tuple[Inline, Fraction | None, Fraction]  # a name, the marks given, and the most


class Checked(NamedTuple):
    """What we say of the work on one problem, whatever a person then decides."""

    steps: Mapping[PaperPart, Sequence[Row]]
    lines: Sequence[Part]


def checked(marked: ProblemMarks) -> Checked:
    return Checked({part: marked.steps(part) for part in marked.queries}, _line_by_line(marked))


def feedback(result: Result, problems: Sequence[Checked]) -> Document:
    """`problems` is empty if a person has marked the whole script."""
    name = f"{result.enrolled.name} ({result.student})" if result.enrolled else result.student
    key = "exam.feedback" if result.variant else "exam.feedback_no_variant"
    parts = [Part("", tuple(_total(result)), numbered=False)]
    for index in dict.fromkeys(each.part.problem for each in result.parts):
        own = [each for each in result.parts if each.part.problem == index]
        marked = problems[index] if problems else None
        if marked or any(each.decision for each in own):
            steps = _marks(own, marked, is_settled=result.is_overridden)
            parts.append(Part(say("exam.problem", number=index + 1), tuple(steps), numbered=False))
        parts += marked.lines if marked else ()
    return Document(say(key, student=name, number=result.variant or ""), tuple(parts))


def _line_by_line(marked: ProblemMarks) -> Sequence[Part]:
    """The check of each line. Prose is for a person to mark, so only its model answer is added."""
    report, notes = marked.script.report, list[Inline]()
    for part in (task.part for task in marked.model.tasks if task.part.answer.text):
        notes += [say("exam.model_answer", part=say("document.part", label=part.label))]
        notes += part.answer.paragraphs
    return Report(report.entries, report.lacking, notes=notes).document.parts


def _total(result: Result) -> Iterator[Step]:
    marks, most = written_marks(result.marks or Fraction()), written_marks(result.whole.part.out_of)
    said = [say("exam.your_total", marks=marks, most=most)]
    said += [say("exam.total_decided")] if result.is_overridden else []
    said += [say("exam.provisional")] if result.open_parts else []
    yield Step(paragraph(*said))
    yield from map(Step, result.whole.comment)


def _marks(parts: Sequence[PartMarks], marked: Checked | None, is_settled: bool) -> Iterator[Step]:
    rows = [row for each in parts for row in _rows(each, marked)]
    given = sum((each.marks or Fraction() for each in parts), Fraction())
    most = sum((each.part.out_of for each in parts), Fraction())
    cells = (
        (name, "" if marks is None else written_marks(marks), written_marks(out_of))
        for name, marks, out_of in (*rows, (say("exam.total"), given, most))
    )
    header = say("exam.step"), say("exam.awarded"), say("exam.marks")
    yield Step(None, (Table(header, tuple(cells)),))
    if (pending := sum((each.pending for each in parts), Fraction())) and not is_settled:
        yield Step(say("exam.pending", marks=written_marks(pending)))
    for each in (each for each in parts if each.comment):
        label, (first, *others) = say("document.part", label=each.part.label), each.comment
        yield Step(say("exam.comment", part=label, comment=first))
        yield from map(Step, others)
    if marked and any(each.awarded not in (None, each.ours) for each in parts):
        yield Step(say("exam.teacher_first"))


def _rows(marks: PartMarks, marked: Checked | None) -> Sequence[Row]:
    """A mark that a person has decided stands in place of those for the steps."""
    if marked and marks.awarded in (None, marks.ours):
        return marked.steps[marks.part]
    label = say("document.part", label=marks.part.label)
    key = "exam.to_be_marked" if marks.awarded is None else "exam.by_teacher"
    return [(say(key, part=label), marks.marks, marks.part.out_of)]


def question_of(task: Task) -> Sequence[Inline]:
    return task.part.text.paragraphs or ([question(task.sheet, task.asked)] if task.asked else [])


def model_answer_of(task: Task) -> list[Inline]:
    """The bare answers and the author's prose. A proof is only named."""
    d, lines = Derivation(task.sheet, task.asked), list[Inline]()
    for display in (each for quantity in task.asked for each in bare_answer(d, quantity)):
        if isinstance(display, Table):
            lines += (_in_a_line(row, len(display.rows) == 1) for row in display.rows)
        elif isinstance(display, Form):
            lines.append(display)
    lines += [say("exam.see_solution")] if task.part.derive else []
    return [*lines, *task.part.answer.paragraphs]


def _in_a_line(row: tuple[Inline, ...], is_sole: bool) -> Inline:
    return row[-1] if is_sole else say("exam.place", axis=row[:-1], value=row[-1])
