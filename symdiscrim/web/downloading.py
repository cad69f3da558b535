"""What the Solve screen saves: the problem, its solution in any format, and a whole exam."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from symdiscrim.core.errors import InputError, words
from symdiscrim.documents import format_of, render
from symdiscrim.reading.files import attached
from symdiscrim.web.request import PROBLEM, Reply, Request, file_reply
from symdiscrim.web.solving import solved


def problem(request: Request) -> Reply:
    """The problem file, or a zip if tables go with it."""
    sent = request.problem
    if not sent.tables:
        return file_reply(PROBLEM, sent.text)
    return file_reply("problem.zip", _zipped({**dict(sent.tables), PROBLEM: sent.text.encode()}))


def solution(request: Request) -> Reply:
    name = f"solution.{request.get('format', str)}"
    format, found = format_of(name), solved(request, simulate=True)
    return file_reply(name, render(found.document, format, found.options))


def exam(request: Request) -> Reply:
    """The folder that `exam` writes for these `problems`, as a zip."""
    from symdiscrim.exams.setting import exam as set_exam

    files, names = _sources(request)
    roster = request.files("roster")
    with TemporaryDirectory() as scratch, attached(files | roster):
        made = set_exam(
            names,
            request.get("count", int) if "count" in request else None,
            folder := Path(scratch, "exam"),
            request.get("seed", int, 0),
            request.get("format", str),
            as_set=request.get("as_set", bool, False),
            roster=next(iter(roster), None),
            course=request.get("course", str, ""),
            date=request.get("date", str, ""),
            time=request.get("time", str, ""),
            lang=request.options.lang,
        )
        written = (path for path in sorted(folder.rglob("*")) if path.is_file())
        content = _zipped({p.relative_to(scratch).as_posix(): p.read_bytes() for p in written})
    return file_reply("exam.zip", content) | {"remarks": list(made.remarks)}


def _sources(request: Request) -> tuple[dict[str, bytes], list[str]]:
    """Every file of the problems, and the names of their problem files."""
    files: dict[str, bytes] = {}
    names = []
    for number, each in enumerate(request.get("problems", list), 1):
        sent = Request({"problem": each}).problem
        names.append(f"problem-{number}.toml")
        for name, content in (*sent.tables, (names[-1], sent.text.encode())):
            if files.setdefault(name, content) != content:
                why = words("two problems have different tables called {name}", name=name)
                raise InputError("", why, "Rename one.")
    return files, names


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


CALLS = (problem, solution, exam)
