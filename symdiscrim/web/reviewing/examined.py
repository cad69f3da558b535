"""A script as we have marked it, with all that a reviewer sees of each part."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.steps import Inline, Prose
from symdiscrim.exams.grading.feedback import Checked, checked, feedback
from symdiscrim.exams.grading.hand_in import HandIn
from symdiscrim.exams.grading.paper_parts import TOTAL
from symdiscrim.exams.grading.problem_marks import ProblemMarks
from symdiscrim.exams.grading.results import PartMarks, Result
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


def examined(
    examiner: Examiner, hand_in: HandIn, ours: Result, problems: Sequence[ProblemMarks]
) -> Examined:
    exam, checks = examiner.exam, list(map(checked, problems))
    if problems:  # as in `mark`, a script whose feedback cannot be written is left to a person
        draft(feedback(ours, checks), exam.format, exam.options)
    entries = [entry for marked in problems for entry in marked.script.report.entries]
    whole = _lines(dict(enumerate(hand_in.work.text.split("\n"), 1)), entries)
    views = {
        marks.part.column: PartView(
            examiner.question(ours.variant, marks.part),
            _of_part(problems[marks.part.problem], marks) if problems else whole,
            examiner.model(ours.variant, marks.part),
        )
        for marks in ours.parts
    }
    parts = [examiner.with_model(ours.variant, each) for each in ours.parts]
    return Examined(replace(ours, parts=parts), checks, views | {TOTAL: PartView(lines=whole)})


def _of_part(marked: ProblemMarks, marks: PartMarks) -> list[Line]:
    """The work on the part, and any other line that our doubts are about."""
    own = {n for run in marked.places(marks.part) for n in run if n not in marked.script.copied}
    cited = {query.line for query in marks.queries if query.source} - own
    texts = {n: after_prompt(marked.lines[n - 1]) for n in sorted(own | cited)}
    entries, labels = marked.script.report.entries, ("", marks.part.label)
    return _lines(texts, [each for each in entries if each.part in labels or each.line in cited])


def _lines(texts: Mapping[int, str], entries: Sequence[Entry]) -> list[Line]:
    """An entry leaves its cells behind, since they cannot be kept."""
    on_line = defaultdict(list)
    for entry in entries:
        on_line[entry.line].append(replace(entry, refs=()))
    return [Line(n, text.strip(), on_line[n]) for n, text in texts.items() if text.strip()]
