"""Storing what the lecturer decides on the page, for one answer that several students may share."""

from collections.abc import Iterator
from dataclasses import replace

from symdiscrim.core.errors import InputError, words
from symdiscrim.exams.grading.decisions import Decision, Decisions
from symdiscrim.exams.grading.paper_parts import PaperPart
from symdiscrim.exams.grading.reviewed import read_award, read_comment
from symdiscrim.methods.parts import plain_marks
from symdiscrim.web.request import Request, malformed
from symdiscrim.web.reviewing.classroom import Classroom, changed_meanwhile

LONGEST_COMMENT = 5000


class Refused(InputError):
    """A decision that it is no use to send again."""


def new_decisions(room: Classroom, request: Request, stored: Decisions) -> list[Decision]:
    try:
        return _decisions(room, room.parts[part_index(room, request)], request, stored)
    except InputError as error:
        raise Refused(error.where, error.why, error.fix) from None


def part_index(room: Classroom, request: Request) -> int:
    if (index := request.get("part", int)) not in range(len(room.parts)):
        raise changed_meanwhile()
    return index


def _decisions(
    room: Classroom, part: PaperPart, request: Request, stored: Decisions
) -> list[Decision]:
    """One for each script. The page says how many it has `seen`, and so overrules no other."""
    if request.get("most", str) != plain_marks(part.out_of):
        raise changed_meanwhile()
    found = []
    for script in scripts_of(request):
        student, digest = script.get("student", str), script.get("script", str)
        if room.digests.get(student) != digest:
            raise changed_meanwhile()
        blank = Decision(student, part.column, digest, "", str(part.out_of))
        history, seen = stored.about(student, part.column), script.get("seen", int)
        before = Decisions(history[: script.get("back_to", int, seen)])
        new = _changed(before.on(student, part.column, digest) or blank, part, request)
        if len(history) == seen:
            found.append(new)
        elif new not in history[seen : seen + 1]:  # else the page has sent it twice
            why = words(
                "{student}, {part} was decided elsewhere meanwhile", student=student, part=part.name
            )
            raise InputError("", why, "Look at it again.")
    return found


def scripts_of(request: Request) -> Iterator[Request]:
    for each in request.get("scripts", list):
        yield Request({"scripts": each}).part("scripts")


def _changed(last: Decision, part: PaperPart, request: Request) -> Decision:
    """What the request leaves out stays as it was."""
    if "award" in request:
        award = read_award(request.get("award", str).strip(), part.out_of, "")
        last = replace(last, award=award, out_of=str(part.out_of))
    if "comment" in request:
        if len(comment := request.get("comment", str)) > LONGEST_COMMENT:
            raise malformed("comment")
        last = replace(last, comment=read_comment(comment))
    return last
