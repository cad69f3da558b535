"""The Review screen. Each call gets the exam folder, which holds all that outlasts the call."""

from functools import partial
from pathlib import Path

from symdiscrim.core.errors import InputError
from symdiscrim.documents.refusals import translated
from symdiscrim.exams.grading import marks
from symdiscrim.exams.grading.decisions import record
from symdiscrim.reading.files import content_of
from symdiscrim.web.assets import LARGEST_REQUEST
from symdiscrim.web.request import Reply, Request, file_reply, malformed
from symdiscrim.web.reviewing import received, replies, results
from symdiscrim.web.reviewing.classroom import Classroom, changed_meanwhile, classroom
from symdiscrim.web.reviewing.deciding import Refused, new_decisions, part_index, scripts_of

TABLES = ("marks", "gradebook-moodle", "gradebook-canvas")


def overview(request: Request, exam: Path) -> Reply:
    return replies.overview(classroom(exam), request.options.lang)


def upload(request: Request, exam: Path) -> Reply:
    """One piece of a file, which `token` tells from others that are on their way."""
    token, batch = request.get("token", str), request.get("batch", str)[:40]
    folder, name = request.get("folder", str, ""), request.get("name", str)
    offset, content = request.get("offset", int, 0), request.content("content")
    draft = received.add_piece(exam, token, offset, content)
    if request.get("is_last", bool, True):
        received.add(exam, draft, batch, folder, name)
        results.flag_own(exam, request.options.lang)
    return {}


def bring_in(request: Request, exam: Path) -> Reply:
    """Copy the scripts that `mark` was last given, so that they need no upload."""
    room = classroom(exam)
    other = results.other_folder(room)
    received.add_copies(exam, results.sources(other) if other else [], room.exam.options.lang)
    results.flag_own(exam, request.options.lang)
    return overview(request, exam)


def arrange(request: Request, exam: Path) -> Reply:
    """Withdraw files or put them back, or give them to a `student`, or with "" to nobody."""
    room, ids = classroom(exam), request.get("files", list)
    if not all(isinstance(id, str) and id in room.scripts.files for id in ids):
        raise changed_meanwhile()
    with received.changing(exam) as listed:
        if "student" in request:
            given = listed.given | dict.fromkeys(ids, request.get("student", str))
            listed.given = {id: student for id, student in given.items() if student}
        else:
            others = [id for id in listed.withdrawn if id not in ids]
            listed.withdrawn = others + ids if request.get("is_withdrawn", bool) else others
    results.flag_own(exam, request.options.lang)
    return overview(request, exam)


def mark(request: Request, exam: Path) -> Reply:
    """Mark the scripts that are new, and bring the folder of results up to date."""
    room = _marked(exam)
    kept = [path.relative_to(exam).as_posix() for path in results.write(room)]
    return replies.overview(room, request.options.lang) | {"kept": kept}


def _marked(exam: Path) -> Classroom:
    room = classroom(exam)
    if not any(each.files for each in room.handed.values()):
        raise InputError("", "no script was found")
    room.mark()
    return room


def work(request: Request, exam: Path) -> Reply:
    room, student = classroom(exam), request.get("student", str)
    return replies.work(room, student, part_index(room, request), request.options.lang)


def decide(request: Request, exam: Path) -> Reply:
    """Return the rows of the students concerned. After an error the page sends it again."""
    room = classroom(exam)
    if request.get("exam_id", str) != room.id:
        raise InputError("", "symdiscrim now serves another exam", "Reload the page.")
    try:
        decisions = record(exam, room.digests, partial(new_decisions, room, request))
    except Refused as error:
        return {"refused": translated(error.message, request.options.lang)}
    students = [script.get("student", str) for script in scripts_of(request)]
    results.flag_out_of_date(results.folders(exam), request.options.lang)
    marked = (id for id in students if room.cache.get(room.keys[id]))
    return {"rows": list(map(replies.row, room.results(marked, decisions)))}


def take(request: Request, exam: Path) -> Reply:
    """Take the decisions in the spreadsheets that the overview calls untaken."""
    room = classroom(exam)
    marks.take(room.exam, room.scripts.handed, results.untaken(room, room.decisions()))
    results.flag_out_of_date(results.folders(exam), request.options.lang)
    return overview(request, exam)


def download(request: Request, exam: Path) -> Reply:
    """One of the results. They are first brought up to date, if need be."""
    room, what = _marked(exam), request.get("what", str)
    names = {table: [f"{table}.csv"] for table in TABLES}
    names |= {"report": [f"report{room.exam.suffix}", "report.html"], "feedback": ["marks.csv"]}
    if what not in names:
        raise malformed("what")
    if not results.current_file(room, names[what]):
        results.write(room)
    if not (path := results.current_file(room, names[what])):
        raise changed_meanwhile()
    if what == "feedback":
        return file_reply("feedback.zip", results.feedback_zip(room))
    return file_reply(path.name, path.read_bytes())


def script_file(request: Request, exam: Path) -> Reply:
    """A file as it was handed in."""
    if not (file := classroom(exam).scripts.files.get(request.get("file", str))):
        raise changed_meanwhile()
    return file_reply(file.read.upload.inside.name, file.content(exam))


def solution(request: Request, exam: Path) -> Reply:
    path = replies.solution_of(classroom(exam).exam, request.get("variant", int))
    return file_reply(path.name, content_of(path, LARGEST_REQUEST, ""))


CALLS = (
    *(overview, upload, bring_in, arrange, mark),
    *(work, decide, take, download, script_file, solution),
)
