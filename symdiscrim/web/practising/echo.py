"""Each line of a script as it is read. Nothing here knows the answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.steps import Inline, Prose, Step, say
from symdiscrim.marking.script import Grid, Passage, Remark, Statement
from symdiscrim.marking.script.files import opens_scheme
from symdiscrim.web.practising.exercise import Exercise, Work
from symdiscrim.web.request import Reply

JOINTS = {"⇒": " ⇒ ", "⇔": " ⇔ ", ",": ", ", "and": ", ", "or": ", "}


def echoes(exercise: Exercise, work: Work, passages: Sequence[Passage]) -> dict[int, Reply]:
    """For each line, `read` is its typeset form, and `faults` says what could not be read."""
    on_line = defaultdict(list)
    for passage in passages:
        for line in _lines(passage):
            on_line[line].append(passage)
    return {
        line: {
            "read": exercise.html(list(_reading(line, on_line[line]))),
            "faults": exercise.html(list(map(Step, _faults(work, part, line, on_line[line])))),
        }
        for part in range(len(work.texts))
        for line in work.lines_of(part)
    }


def _lines(passage: Passage) -> set[int]:
    if isinstance(passage, Grid):
        return {passage.line, *(row.line for row in passage.rows)}
    sides = passage.operands if isinstance(passage, Statement) else ()
    return {side.line for side in sides} or {passage.line}


def _reading(line: int, passages: Sequence[Passage]) -> Iterator[Step]:
    """A short number is both a word of its sentence and a value, and is shown once."""
    words = " ".join(each.text for each in passages if isinstance(each, Remark)).split()
    pieces: list[str | Form] = []
    for passage in passages:
        text, form = passage.on_line(line)
        if isinstance(passage, Grid):
            cells = next((row.cells for row in passage.rows if row.line == line), passage.header)
            pieces += [piece for cell in cells for piece in (" | ", cell.form or cell.text)]
        elif not isinstance(passage, Statement):
            pieces += [" ", text]
        elif not (passage.is_mention and passage.source in words):
            pieces += [JOINTS.get(passage.joint, " "), *([form] if form else _sides(passage, line))]
    if pieces:
        yield Step(Prose(tuple(pieces if pieces[0] in (" ⇒ ", " ⇔ ") else pieces[1:])))


def _sides(statement: Statement, line: int) -> Iterator[str | Form]:
    """A statement that cannot be typeset whole, with each side that cannot be read as typed."""
    for relation, side in zip(("", *statement.relations), statement.operands, strict=False):
        if side.line == line:
            yield from (f" {relation} " if relation else "", side.form or side.source)


def _faults(work: Work, part: int, line: int, passages: Sequence[Passage]) -> Iterator[Inline]:
    if opens_scheme(text := work.lines[line - 1]) or "{document}" in text:
        yield say("practise.hides")
    statements = (each for each in passages if isinstance(each, Statement))
    for side in (side for each in statements for side in each.operands if side.line == line):
        if side.why and side.source:
            key = "practise.guessed" if side.readings else "practise.unreadable"
            yield say(key, text=side.source, why=side.why)
    for other in {each.part for each in passages if each.part is not None} - {part}:
        yield say("practise.other_part", label=work.labels[other])
