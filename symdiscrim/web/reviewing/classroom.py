"""A class as the exam folder has it now: the exam, the scripts, and our marks for them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from symdiscrim.core.errors import InputError
from symdiscrim.exams import workers
from symdiscrim.exams.folder import RECORD, open_exam
from symdiscrim.exams.grading.decisions import Decisions, read_decisions
from symdiscrim.exams.grading.hand_in import HandIn
from symdiscrim.exams.grading.paper_parts import paper_parts
from symdiscrim.exams.grading.problem_marks import ProblemMarks
from symdiscrim.exams.grading.results import Result
from symdiscrim.exams.grading.script_marks import Examiner, decided
from symdiscrim.web.reviewing.cache import Cache, key_of, pack
from symdiscrim.web.reviewing.examined import Examined, examined
from symdiscrim.web.reviewing.received import FOLDER, LIST, read_received
from symdiscrim.web.reviewing.scripts import Scripts


class Classroom:
    """`keys` names each student's marks in the cache, after all that they depend on."""

    def __init__(self, folder: Path) -> None:
        self.exam, self.received = open_exam(folder), read_received(folder)
        self.id = f"{self.exam.seed} {folder.resolve().as_uri()}"
        self.parts, self.cache = paper_parts(self.exam), Cache(folder)
        self.scripts = Scripts(self.exam, self.received)
        self.handed = {each.id: each for each in self.scripts.handed}
        self.digests = {id: each.digest for id, each in self.handed.items()}
        paper = key_of([path.read_bytes() for path in (folder / RECORD, *_problems(folder))])
        self.keys = {id: key_of(paper, *_marked_from(each)) for id, each in self.handed.items()}

    @property
    def unmarked(self) -> list[HandIn]:
        return [each for id, each in self.handed.items() if self.cache.get(self.keys[id]) is None]

    def mark(self) -> None:
        """Each script is kept as soon as it is marked, so a run that is cut short can go on."""
        work = partial(self._mark, Examiner(self.exam))
        list(workers.each(work, self.unmarked, "Marking scripts"))

    def _mark(self, examiner: Examiner, hand_in: HandIn) -> None:
        def packed(ours: Result, problems: Sequence[ProblemMarks]) -> bytes:
            return pack(examined(examiner, hand_in, ours, problems))

        self.cache.put(self.keys[hand_in.id], examiner.examine(hand_in, packed))

    def examined(self, student: str) -> Examined:
        if (found := self.cache.get(self.keys.get(student, ""))) is None:
            raise changed_meanwhile()
        assert isinstance(found, Examined)
        return found

    def decisions(self) -> Decisions:
        return read_decisions(self.exam.folder).following(self.digests)

    def results(self, students: Iterable[str], decisions: Decisions) -> list[Result]:
        return [decided(self.examined(id).ours, decisions, self.exam.options) for id in students]


def _marked_from(hand_in: HandIn) -> list[object]:
    files = ((file.upload.place, file.digest, file.fault) for file in hand_in.files)
    return [hand_in.id, hand_in.doubts, *files]


def changed_meanwhile() -> InputError:
    why = "the scripts or the exam have changed since this was shown"
    return InputError("", why, "Look at it again.")


def classroom(folder: Path) -> Classroom:
    """It is built anew only when one of its files has changed."""
    watched = [folder / RECORD, folder / FOLDER / LIST, *_problems(folder)]
    return _classroom(folder, tuple(map(_state, watched)))


@lru_cache(1)
def _classroom(folder: Path, states: Sequence[object]) -> Classroom:
    return Classroom(folder)


def _problems(folder: Path) -> list[Path]:
    return sorted((folder / "problems").glob("*.toml"), key=str)


def _state(path: Path) -> object:
    with suppress(OSError):
        found = path.stat()
        return found.st_ino, found.st_mtime_ns, found.st_size
    return None
