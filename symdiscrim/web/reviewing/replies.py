"""What the page is told of the class, and of the work on one part."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.steps import Inline, paragraph, say
from symdiscrim.documents import phrase
from symdiscrim.documents.writers.html import HtmlWriter
from symdiscrim.exams.folder import Exam
from symdiscrim.exams.grading.decisions import AUTO, Decisions
from symdiscrim.exams.grading.hand_in import HandIn
from symdiscrim.exams.grading.paper_parts import PaperPart
from symdiscrim.exams.grading.results import PartMarks, Query, Reason, Result
from symdiscrim.exams.grading.review import MOST_REASONS, answer_of, earlier
from symdiscrim.marking.verdicts import Entry, note
from symdiscrim.methods.parts import plain_marks
from symdiscrim.web.request import Reply
from symdiscrim.web.reviewing import results
from symdiscrim.web.reviewing.cache import key_of
from symdiscrim.web.reviewing.classroom import Classroom
from symdiscrim.web.reviewing.examined import Line
from symdiscrim.web.reviewing.scripts import ScriptFile

ROOM = 20.0  # em, for a formula in half of the screen or on a phone


def shown(marks: Fraction | None) -> str:
    return "" if marks is None else plain_marks(marks)


def overview(room: Classroom, lang: str) -> Reply:
    """`rows` is empty until every script has been marked."""
    exam, decisions = room.exam, room.decisions()
    has_scripts, unmarked = any(each.files for each in room.handed.values()), room.unmarked
    is_marked = has_scripts and not unmarked
    return {
        "exam_id": room.id,
        "title": exam.folder.resolve().name,
        "has_roster": bool(exam.students),
        "parts": [_part(part) for part in room.parts],
        "scripts": [_script(room, each, lang) for each in room.handed.values()],
        "unused": list(_unused(room)),
        "uploads": list(_uploads(room)),
        "unmarked": sum(bool(each.files) for each in unmarked),
        "rows": list(map(row, room.results(room.handed, decisions))) if is_marked else [],
        **_folders(room, decisions),
    }


def _part(part: PaperPart) -> Reply:
    most, half = shown(part.out_of), shown(part.out_of / 2)
    return {
        "name": part.name,
        "most": most,
        "half": half,
        "is_total": not part.items,
        "is_prose": part.is_prose,
    }


def _script(room: Classroom, hand_in: HandIn, lang: str) -> Reply:
    options = replace(room.exam.options, lang=lang)
    doubts = (said for said in hand_in.doubts if said.key != "exam.not_on_roster")
    return {
        "id": hand_in.id,
        "name": hand_in.student.name if hand_in.student else "",
        "is_matched": bool(hand_in.student or not room.exam.students),
        "files": _files(room, hand_in),
        "doubts": [phrase(said, options) for said in doubts],
    }


def _files(room: Classroom, hand_in: HandIn) -> list[Reply]:
    unread = {file.upload for file in hand_in.unread}
    return [
        _file(file)
        | {"is_unread": file.read.upload in unread, "fault": file.read.fault}
        | {"is_given": file.id in room.received.given}
        for file in room.scripts.files_of(hand_in)
    ]


def _file(file: ScriptFile) -> Reply:
    return {"id": file.id, "name": file.name}


def _unused(room: Classroom) -> Iterator[Reply]:
    """A file that was merely sent again is not worth a mention."""
    used = {(f.name, f.read.digest) for h in room.handed.values() for f in room.scripts.files_of(h)}
    for id, file in room.scripts.files.items():
        if id in room.received.withdrawn:
            yield _file(file) | {"is_replaced": False}
        elif file in room.scripts.replaced and (file.name, file.read.digest) not in used:
            yield _file(file) | {"is_replaced": True}


def _uploads(room: Classroom) -> Iterator[Reply]:
    """What was sent in one go, under the name of its folder, its zip or its first file."""
    batches: dict[str, list[ScriptFile]] = {}
    for file in room.scripts.files.values():
        batches.setdefault(file.sent.batch, []).append(file)
    for files in batches.values():
        names = list(dict.fromkeys(file.sent.folder or file.sent.name for file in files))
        ids = [file.id for file in files]
        is_withdrawn = set(ids) <= set(room.received.withdrawn)
        name = f"{names[0]}, …" if names[1:] else names[0]
        yield {"name": name, "files": ids, "is_withdrawn": is_withdrawn}


def _folders(room: Classroom, decisions: Decisions) -> Reply:
    exam, own, other = room.exam.folder, results.own_folder(room), results.other_folder(room)
    sources = results.sources(other) if other else []
    return {
        "folder": str(own),
        "is_written": results.is_current(room, own, decisions),
        "other": other and {"folder": str(other), "sources": [*map(str, sources)]},
        "untaken": [p.relative_to(exam).as_posix() for p in results.untaken(room, decisions)],
    }


def row(result: Result) -> Reply:
    """A student's line in the table of marks. Its last cell is the total."""
    cells = [_cell(result, each) for each in (*result.parts, result.whole)]
    cells[-1]["marks"] = shown(result.marks)
    return {
        "id": result.student,
        "name": result.enrolled.name if result.enrolled else "",
        "script": result.script,
        "is_absent": result.is_absent,
        "is_final": result.is_final,
        "cells": cells,
    }


def _cell(result: Result, marks: PartMarks) -> Reply:
    """Parts in doubt share `same` if their answers, our marks and our reasons are all alike."""
    decision, same = marks.decision, ""
    if marks.queries and not (result.is_overridden and marks.part.items):
        same = key_of(answer_of(result, marks), marks.ours, [q.reason for q in marks.queries])[:12]
    return {
        "marks": shown(marks.marks),
        "ours": shown(marks.ours),
        "award": AUTO if decision and decision.award == AUTO else shown(marks.awarded),
        "comment": decision.comment if decision else "",
        "seen": marks.times_decided,
        "same": same,
    }


def work(room: Classroom, student: str, index: int, lang: str) -> Reply:
    exam, examined = room.exam, room.examined(student)
    (result,) = room.results([student], room.decisions())
    marks = (*result.parts, result.whole)[index]
    part, writer = marks.part, HtmlWriter(replace(exam.options, lang=lang))
    view, is_checked = examined.views[part.column], examined.problems and part.items
    steps = examined.problems[part.problem].steps[part] if is_checked else ()
    # The doubts about single lines come last, since the lines show them too.
    queries = sorted(marks.queries, key=lambda query: bool(query.source))
    return {
        "variant": result.variant,
        "question": _paragraphs(writer, view.question),
        "lines": [_line(writer, line) for line in view.lines],
        "model": _paragraphs(writer, view.model),
        "steps": [[writer.inline(name), shown(given), shown(most)] for name, given, most in steps],
        "reasons": [_reason(writer, query) for query in queries[:MOST_REASONS]],
        "earlier": earlier(writer.options, marks.outdated) if marks.outdated else "",
        "files": _files(room, room.handed[student]),
        "has_solution": bool(result.variant) and solution_of(exam, result.variant).is_file(),
    }


def solution_of(exam: Exam, variant: int | None) -> Path:
    return exam.folder / "solutions" / f"{exam.stem(variant or 0)}{exam.suffix}"


def _paragraphs(writer: HtmlWriter, items: Sequence[Inline]) -> str:
    return "".join(f"<p>{writer.inline(item, ROOM)}</p>" for item in items)


def _reason(writer: HtmlWriter, query: Query) -> str:
    said = query.reason.said if isinstance(query.reason, Reason) else query.reason
    at_line = say("reviewing.at_line", line=query.line, reason=said)
    return writer.inline(at_line if query.source else said, ROOM)


def _line(writer: HtmlWriter, line: Line) -> Reply:
    """Our reading of a formula is shown, unless the line itself is that formula, typeset."""
    typeset = line.typeset
    is_set = any(isinstance(piece, Form) for piece in typeset.pieces)
    is_set = is_set and sum(bool(entry.form) for entry in line.entries) < 2
    verdicts = [_verdict(writer, entry, not is_set) for entry in line.entries]
    verdicts = [each for i, each in enumerate(verdicts) if each not in verdicts[:i]]
    return {"number": line.number, "html": writer.inline(typeset, ROOM), "verdicts": verdicts}


def _verdict(writer: HtmlWriter, entry: Entry, with_reading: bool) -> Reply:
    verdict = entry.verdict
    return {
        "kind": "right" if verdict.is_right else "doubt" if verdict.is_undecided else verdict,
        "name": phrase(note(verdict), writer.options),
        "reading": writer.inline(entry.form, ROOM) if entry.form and with_reading else "",
        "comment": writer.inline(paragraph(*entry.comment), ROOM) if entry.comment else "",
    }
