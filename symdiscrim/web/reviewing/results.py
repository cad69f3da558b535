"""The folder of results that the page keeps up to date, beside any that `mark` wrote."""

import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from symdiscrim.core.errors import InputError
from symdiscrim.core.files import LOCK, file_stems, write_whole
from symdiscrim.documents.messages import message
from symdiscrim.exams.grading.decisions import Decisions
from symdiscrim.exams.grading.feedback import feedback
from symdiscrim.exams.grading.marks import (
    ORIGIN,
    OUT_OF_DATE,
    REVIEWS,
    Marks,
    Written,
    digests_of,
    document,
    edited_reviews,
    results_files,
)
from symdiscrim.exams.grading.marks_folder import (
    KEPT,
    holds_results,
    is_edited,
    store_results,
    unused_folder,
)
from symdiscrim.exams.grading.results import Result
from symdiscrim.exams.grading.reviewed import Reviews
from symdiscrim.exams.grading.turns import turn
from symdiscrim.web.reviewing.cache import key_of, pack
from symdiscrim.web.reviewing.classroom import Classroom
from symdiscrim.web.reviewing.received import FOLDER
from symdiscrim.web.reviewing.scripts import reading_keys


def folders(exam: Path) -> list[Path]:
    """The folders of results, the latest first."""
    paths = (path for path in exam.glob("marks*") if re.fullmatch(r"marks(-\d+)?", path.name))
    found = (path for path in paths if holds_results(path) or (path / "marks.csv").exists())
    return sorted(found, key=lambda path: -int(path.name[6:] or 1))


def origin(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / ORIGIN).read_bytes()))
    return {}


def sources(folder: Path) -> list[Path]:
    """Where `mark` found the scripts for these results, if they are all still there."""
    paths = [Path(str(name)) for name in origin(folder).get("scripts", ())]
    is_own = any(path.is_relative_to(folder.parent.resolve() / FOLDER) for path in paths)
    return paths if all(map(Path.exists, paths)) and not is_own else []


def is_own(room: Classroom, folder: Path) -> bool:
    return origin(folder).get("uploads") == room.received.token


def _is_covered(folder: Path, digests: list[str]) -> bool:
    """Whether every file that `mark` read for these results is among those."""
    read = origin(folder).get("files")
    return read is not None and Counter(read) <= Counter(digests)


def own_folder(room: Classroom) -> Path:
    """The page takes over the results of `mark` only if it has every script that is in them."""
    exam, in_use = room.exam.folder, digests_of(room.scripts.handed)
    usable = (each for each in folders(exam) if is_own(room, each) or _is_covered(each, in_use))
    return next(usable, None) or unused_folder(exam)


def other_folder(room: Classroom) -> Path | None:
    """The latest results that may hold a script which the page has never been sent."""
    seen = [file.read.digest for file in room.scripts.files.values()]
    others = (f for f in folders(room.exam.folder) if not (is_own(room, f) or _is_covered(f, seen)))
    return next(others, None)


def _origin(room: Classroom, decisions: Decisions) -> dict[str, str]:
    return {"uploads": room.received.token, "state": key_of(room.keys, decisions.made)}


def is_current(room: Classroom, folder: Path, decisions: Decisions) -> bool:
    is_sound = is_intact(folder / "marks.csv") and not (folder / OUT_OF_DATE).exists()
    return is_sound and origin(folder) == _origin(room, decisions)


def is_intact(path: Path) -> bool:
    return path.is_file() and not is_edited(path)


def current_file(room: Classroom, names: Sequence[str]) -> Path | None:
    """The first of these results that is up to date, and as we wrote it."""
    folder = own_folder(room)
    paths = (folder / name for name in names if is_current(room, folder, room.decisions()))
    return next(filter(is_intact, paths), None)


def flag_out_of_date(outdated: list[Path], lang: str) -> None:
    """Whoever opens such a folder without the page must not take its marks for the last word."""
    for note in (folder / OUT_OF_DATE for folder in outdated):
        with suppress(InputError):
            if not note.exists():
                write_whole(note, message(lang, "reviewing.out_of_date_note") + "\n")


def flag_own(exam: Path, lang: str) -> None:
    flag_out_of_date([each for each in folders(exam) if "uploads" in origin(each)], lang)


def write(room: Classroom) -> list[Path]:
    """Bring the results up to date. Return the copies of any edited files that they replace."""
    exam = room.exam
    with turn(exam.folder, "results"):
        folder, decisions = own_folder(room), room.decisions()
        results = {each.student: each for each in room.results(room.handed, decisions)}
        marks, made_from = Marks(folder, results, exam.options), _origin(room, decisions)
        files = results_files(exam, marks, made_from, partial(_feedback, room))
        (folder / LOCK).unlink(missing_ok=True)  # only a killed run can have left it
        kept = store_results(folder, files, force=True)
        (folder / OUT_OF_DATE).unlink(missing_ok=True)
    if _origin(room, room.decisions()) != made_from:
        flag_out_of_date([folder], exam.options.lang)
    in_use = {*room.keys.values(), *reading_keys(exam, room.received).values()}
    room.cache.keep_only(in_use | {_feedback_key(room, each) for each in results.values()})
    return kept


def _feedback_key(room: Classroom, result: Result) -> str:
    made = [(each.decision, each.is_open) for each in (*result.parts, result.whole)]
    return key_of(room.keys[result.student], made)


def _feedback(room: Classroom, result: Result) -> Written:
    key = _feedback_key(room, result)
    written: Written | None = room.cache.get(key)
    if written is None:
        written = document(room.exam, feedback(result, room.examined(result.student).problems))
        room.cache.put(key, pack(written))
    return written


def feedback_zip(room: Classroom) -> bytes:
    marked = [
        each for each in room.results(room.handed, room.decisions()) if each.marks is not None
    ]
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for stem, result in zip(file_stems(each.student for each in marked), marked, strict=True):
            suffix, written = _feedback(room, result)
            archive.writestr(stem + suffix, written)
    return content.getvalue()


def untaken(room: Classroom, decisions: Decisions) -> list[Path]:
    """The spreadsheets among the results in which someone has decided what we have not taken."""
    exam = room.exam
    copies = (p for f in folders(exam.folder) for n in REVIEWS for p in f.glob(f"{KEPT}/{n}-*.csv"))
    if not (edited := [*edited_reviews(exam), *sorted(copies)]):
        return []
    reader = Reviews(room.scripts.handed, room.parts, decisions, exam.options.lang)
    return list(filter(reader.holds_news, edited))
