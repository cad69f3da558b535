"""Slow work that is kept in the exam folder, so that it outlasts a worker and the server."""

import hashlib
import io
import pickle
from collections.abc import Collection
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from symdiscrim.core.errors import Words
from symdiscrim.core.files import write_whole
from symdiscrim.core.forms import Chain, Name, Num, Op, Text
from symdiscrim.core.writing.steps import Part, Prose, Say, Step, Table
from symdiscrim.exams.grading.feedback import Checked
from symdiscrim.exams.grading.paper_parts import PaperPart
from symdiscrim.exams.grading.results import PartMarks, Query, Reason, Result
from symdiscrim.exams.roster import Student
from symdiscrim.exams.scheme import Item
from symdiscrim.marking.script.files import Work
from symdiscrim.marking.verdicts import Entry, Verdict
from symdiscrim.web.reviewing.examined import Examined, Line, PartView

FOLDER = ".cache"
RELEASE = version("symdiscrim")
MOST_IN_MEMORY = 4096
# An exam folder may come from anyone. A pickle that can build only these records runs no code.
_RECORDS = {
    (kind.__module__, kind.__name__): kind
    for kind in (
        *(Decimal, Fraction, Chain, Name, Num, Op, Text, Part, Prose, Say, Step, Table),
        *(
            Checked,
            PaperPart,
            PartMarks,
            Query,
            Reason,
            Result,
            Student,
            Item,
            Work,
            Entry,
            Verdict,
        ),
        *(Examined, Line, PartView, Words),
    )
}


def key_of(*sources: object) -> str:
    """A name for whatever this release works out from these values."""
    return hashlib.sha256(repr((RELEASE, sources)).encode()).hexdigest()[:24]


def pack(value: object) -> bytes:
    """It fails for a value that could not be read back."""
    packed = pickle.dumps(value)
    _Unpickler(io.BytesIO(packed)).load()
    return packed


class Cache:
    def __init__(self, exam: Path) -> None:
        self.folder = exam / FOLDER

    def get(self, key: str) -> Any:
        """None if it is missing or damaged."""
        with suppress(Exception):
            path = self.folder / f"{key}.kept"
            return _loaded(path, path.stat().st_mtime_ns)
        return None

    def put(self, key: str, packed: bytes) -> None:
        write_whole(self.folder / f"{key}.kept", packed)

    def keep_only(self, keys: Collection[str]) -> None:
        for path in (path for path in self.folder.glob("*.kept") if path.stem not in keys):
            with suppress(OSError):
                path.unlink()


@lru_cache(MOST_IN_MEMORY)
def _loaded(path: Path, written: int) -> Any:
    return _Unpickler(io.BytesIO(path.read_bytes())).load()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _RECORDS[module, name]
