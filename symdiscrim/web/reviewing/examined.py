"""A script as we have marked it, with all that a reviewer sees of each part."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.steps import Inline, Prose
from symdiscrim.exams.grading.feedback import Checked, checked, feedback
from symdiscrim.exams.grading.hand_in import HandIn
from symdiscrim.exams.grading.paper_parts import PaperPart
from symdiscrim.exams.grading.problem_marks import ProblemMarks
from symdiscrim.exams.grading.results import Result
from symdiscrim.exams.grading.script_marks import Examiner
from symdiscrim.exams.output.sheets import after_prompt
from symdiscrim.exams.workers import draft
from symdiscrim.marking.verdicts import Entry
from symdiscrim.reading import limits
from symdiscrim.reading.notation import as_typed
from symdiscrim.reading.problem_file.wording import MATHEMATICS

_BRACKETED = re.compile(r"(?<!\\)\\[()[\]]")  # LaTeX's other signs for mathematics


class Line(NamedTuple):
    """A line of the script, with our verdicts on it."""

    number: int
    text: str
    entries: Sequence[Entry]

    @property
    def typeset(self) -> Prose:
        """Mathematics between dollars is set just as it is typed, and the rest stays text."""
        text, pieces, position = _BRACKETED.sub("$$", self.text), list[str | Form](), 0
        for found in MATHEMATICS.finditer(text):
            formula = found["displayed"] or found["inline"]
            with suppress(Exception):  # whatever we cannot set is shown as it is typed
                if formula and len(formula) <= limits.LONGEST_FORMULA:
                    pieces += [text[position : found.start()], as_typed(formula)]
                    position = found.end()
        return Prose((*pieces, text[position:]) if pieces else (self.text,))


class PartView(NamedTuple):
    question: Sequence[Inline] = ()
    lines: Sequence[Line] = ()
    model: Sequence[Inline] = ()


class Examined(NamedTuple):
    """`ours` takes no account of any decision, and so a decision needs no new marking."""

    ours: Result
    problems: Sequence[Checked]
    views: Mapping[str, PartView]  # by the part's column


def examined(examiner: Examiner, hand_in: HandIn) -> Examined:
    return examiner.examine(hand_in, partial(_examined, examiner))


def _examined(examiner: Examiner, ours: Result, problems: Sequence[ProblemMarks]) -> Examined:
    exam, checks = examiner.exam, list(map(checked, problems))
    if problems:  # as in `mark`, a script whose feedback cannot be written is left to a person
        draft(feedback(ours, checks), exam.format, exam.options)
    views = {
        part.column: PartView(
            examiner.question(ours.variant, part),
            list(_lines(problems[part.problem], part)) if problems else (),
            examiner.model(ours.variant, part),
        )
        for part in examiner.parts
    }
    every = {line.number: line for marked in problems for line in _lines(marked, None)}
    views[examiner.whole.column] = PartView(lines=[every[number] for number in sorted(every)])
    parts = [examiner.with_model(ours.variant, each) for each in ours.parts]
    return Examined(replace(ours, parts=parts), checks, views)


def _lines(marked: ProblemMarks, part: PaperPart | None) -> Iterator[Line]:
    """The work on a part, or with None on the whole problem."""
    entries: dict[int, list[Entry]] = {}
    for entry in marked.script.report.entries:
        if not (part and entry.part) or entry.part == part.label:
            entries.setdefault(entry.line, []).append(replace(entry, refs=()))
    for run in marked.places(part) if part else [range(1, len(marked.lines) + 1)]:
        for number in (number for number in run if number not in marked.script.copied):
            if text := after_prompt(marked.lines[number - 1]):
                yield Line(number, text, entries.get(number, ()))
