"""The files that the page was sent. Each is kept in a folder of its own, and none is deleted.

A file's name is only a label. It stands in a list beside the files, and never makes a path.
"""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.files import file_stems, is_incidental, reason_for, write_whole
from symdiscrim.core.progress import tracked
from symdiscrim.exams.folder import reading_record
from symdiscrim.exams.grading.turns import turn
from symdiscrim.exams.grading.uploads import legible, uploads
from symdiscrim.web.request import malformed
from symdiscrim.web.reviewing.cache import key_of

FOLDER, LIST = "uploaded", ".list.json"
LONGEST_STEP, MOST_STEPS = 255, 12  # of a label
LONGEST_STEM, LONGEST_SUFFIX = 40, 10  # on the disk, where Windows limits a whole path


@dataclass(frozen=True)
class Sent:
    """A file as it was sent. `folder` is the one that was chosen, if `name` lies within one."""

    number: int
    batch: str  # the same for the files that were sent in one go
    folder: str
    name: str

    @property
    def home(self) -> Path:
        """Within the exam folder."""
        return Path(FOLDER, f"file{self.number}")

    @property
    def stored(self) -> Path:
        name = PurePosixPath(self.name)
        (fit,) = file_stems([name.stem[:LONGEST_STEM] + name.suffix[:LONGEST_SUFFIX]])
        return self.home / (fit.rstrip(". ") or "_")


@dataclass
class Received:
    """`withdrawn` and `given` speak of single files, which may lie in a zip, by their ids."""

    token: str = ""  # tells this list from any that the folder had before
    sent: list[Sent] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    given: dict[str, str] = field(default_factory=dict)  # to the student with this id


def read_received(exam: Path) -> Received:
    path = exam / FOLDER / LIST
    with reading_record(path):
        listed = json.loads(path.read_bytes()) if path.exists() else {}
        sent = [Sent(**each | {"number": int(each["number"])}) for each in listed.pop("sent", ())]
        return Received(**listed, sent=sent)


@contextmanager
def changing(exam: Path) -> Iterator[Received]:
    with turn(exam, "uploads"):
        received = read_received(exam)
        received.token = received.token or os.urandom(8).hex()
        yield received
        write_whole(exam / FOLDER / LIST, json.dumps(asdict(received), ensure_ascii=False))


def label(name: str) -> str:
    """The name as a relative path, with no step that leads up or that cannot be printed."""
    steps = re.sub(r"[\x00-\x1f]", " ", name).replace("\\", "/").split("/")
    return "/".join([_shortened(step) for step in steps if step.strip(". ")][-MOST_STEPS:])


def _shortened(step: str) -> str:
    """Both ends stay, since they hold the id and the suffix."""
    half = LONGEST_STEP // 2
    return step if len(step) <= LONGEST_STEP else f"{step[:half]}…{step[-half:]}"


def add_piece(exam: Path, token: str, offset: int, content: bytes) -> Path:
    """A large file comes in pieces. Return the draft that holds those so far."""
    draft = exam / FOLDER / f".{key_of(token)}.part"
    with _storing(exam):
        draft.parent.mkdir(exist_ok=True)
        if offset and not (draft.exists() and draft.stat().st_size == offset):
            raise malformed("offset")
        with draft.open("ab" if offset else "wb") as file:
            file.write(content)
    return draft


def add(exam: Path, draft: Path, batch: str, folder: str, name: str) -> None:
    """Take the draft as a script, unless it is the likes of Thumbs.db."""
    name = label(name) or "_"
    if is_incidental(Path(name)):
        draft.unlink()
        return
    with changing(exam) as received, _storing(exam):
        numbers = count(max((each.number for each in received.sent), default=0) + 1)
        choices = (Sent(number, batch, label(folder), name) for number in numbers)
        sent = next(each for each in choices if not (exam / each.home).exists())
        (exam / sent.home).mkdir()
        draft.replace(exam / sent.stored)
        received.sent.append(sent)


def add_copies(exam: Path, sources: list[Path], lang: str) -> None:
    """Take the scripts in these places, under the names that `mark` knows them by."""
    batch = os.urandom(8).hex()
    files = {file.path: file for file in uploads(sources, lang)}
    for file in tracked(list(files.values()), "Copying scripts"):
        is_named = file.path == file.source
        draft = add_piece(exam, batch, 0, b"")
        with _storing(exam):
            shutil.copyfile(file.path, draft)
        name = legible(file.path.relative_to(file.path.parent if is_named else file.source))
        add(exam, draft, batch, "" if is_named else legible(Path(file.source.name)), name)


@contextmanager
def _storing(exam: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        why = words("cannot be written ({reason})", reason=reason_for(error))
        raise InputError(str(exam / FOLDER), why) from None
