"""From the files that were received to each student's script."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from symdiscrim.core.errors import InputError
from symdiscrim.exams import workers
from symdiscrim.exams.folder import Exam
from symdiscrim.exams.grading.authors import hand_ins
from symdiscrim.exams.grading.hand_in import HandIn
from symdiscrim.exams.grading.uploads import (
    ReadFile,
    Upload,
    content_in,
    legible,
    read_file,
    uploads,
)
from symdiscrim.marking.script.files import Work
from symdiscrim.web.reviewing.cache import Cache, key_of, pack
from symdiscrim.web.reviewing.received import FOLDER, Received, Sent

Reading = tuple[tuple[int, ...], str, str, Work | None, str]  # members, name, digest, work, fault


@dataclass(frozen=True, eq=False)
class ScriptFile:
    """A file that was sent, or one in a zip that was."""

    sent: Sent
    read: ReadFile

    @property
    def id(self) -> str:
        return ".".join(map(str, (self.sent.number, *self.read.upload.members)))

    @property
    def name(self) -> str:
        return legible(self.read.upload.inside)

    def content(self, exam: Path) -> bytes:
        stored = exam / self.sent.stored
        return content_in(Upload(stored, PurePosixPath(), stored, self.read.upload.members))


def reading_keys(exam: Exam, received: Received) -> dict[Sent, str]:
    """Word files are read anew once pandoc has been installed."""
    means = exam.options.lang, bool(find_spec("pypandoc"))
    return {sent: key_of(received.token, sent, means) for sent in received.sent}


def script_files(exam: Exam, received: Received) -> list[ScriptFile]:
    """All of them, in the order in which they came. Each is read only once."""
    cache, keys = Cache(exam.folder), reading_keys(exam, received)
    found = {sent: cache.get(key) for sent, key in keys.items()}
    new = {sent: _unpacked(exam, sent) for sent in found if found[sent] is None}
    jobs = [file for files in new.values() for file in files]
    read = iter(list(workers.each(partial(_read, exam.options.lang), jobs, "Reading scripts")))
    for sent, files in new.items():
        found[sent] = [next(read) for _ in files]
        cache.put(keys[sent], pack(found[sent]))
    return [_labelled(sent, each) for sent in found for each in found[sent]]


def _unpacked(exam: Exam, sent: Sent) -> list[Upload]:
    """As in `mark`, a zip that cannot be used is left for a person to open."""
    path = exam.folder / sent.stored
    try:
        return uploads([path], exam.options.lang)
    except InputError:
        return [Upload(path, PurePosixPath(path.name), path)]


def _read(lang: str, file: Upload) -> Reading:
    read = read_file(lang, file)
    return file.members, legible(file.inside), read.digest, read.work, read.fault


def _labelled(sent: Sent, reading: Reading) -> ScriptFile:
    """The file gets the names that it would have if `mark` were given what the lecturer chose."""
    members, member, digest, work, fault = reading
    inside, source = PurePosixPath(sent.name), sent.home / (sent.folder or sent.name)
    is_in_folder = bool(sent.folder or inside.parts[1:])
    if members:
        inside = inside / member if is_in_folder else PurePosixPath(member)
    upload = Upload(source, inside, sent.stored if sent.folder else source, members)
    return ScriptFile(sent, ReadFile(upload, digest, work, fault))


class Scripts:
    """`handed` holds each student's script, less the files that are withdrawn or `replaced`."""

    def __init__(self, exam: Exam, received: Received) -> None:
        self._students, self._given = exam.students, received.given
        self.files = {file.id: file for file in script_files(exam, received)}
        self._by_upload = {file.read.upload: file for file in self.files.values()}
        kept = [file for id, file in self.files.items() if id not in received.withdrawn]
        self.handed = self._hand_ins(kept)
        self.replaced = set(self._replaced())
        if self.replaced:
            self.handed = self._hand_ins([file for file in kept if file not in self.replaced])

    def files_of(self, hand_in: HandIn) -> list[ScriptFile]:
        return [self._by_upload[file.upload] for file in hand_in.files]

    def _hand_ins(self, files: Sequence[ScriptFile]) -> list[HandIn]:
        """A file that the lecturer gave to a student is theirs, whatever it says."""
        ids = {student.id for student in self._students}
        given = [file for file in files if self._given.get(file.id) in ids]
        handed = hand_ins([file.read for file in files if file not in given], self._students)
        for file in given:
            next(each for each in handed if each.id == self._given[file.id]).files.append(file.read)
        return handed

    def _replaced(self) -> Iterator[ScriptFile]:
        """A later upload replaces a file of the same name from the same author."""
        files = [(file, each) for each in self.handed for file in self.files_of(each)]
        latest: dict[tuple[str, str], str] = {}
        for file, hand_in in sorted(files, key=lambda pair: -pair[0].sent.number):
            batches = [
                latest.setdefault((a, file.name), file.sent.batch) for a in self._as(file, hand_in)
            ]
            if set(batches) != {file.sent.batch}:
                yield file

    def _as(self, file: ScriptFile, hand_in: HandIn) -> list[str]:
        """What shows that two files of one name have one author.

        Where nothing but its place tells a file from its namesake, an equal content does. With no
        roster so does the name under which it was sent, since that is all we know of a student.
        """
        if not hand_in.id.startswith(f"{FOLDER}/"):
            return [hand_in.id]
        return [file.read.digest, *([] if self._students else [file.sent.name])]
