"""The files that were handed in, in folders and in zips. Nothing is unpacked to the disk."""

import hashlib
import io
import os
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.files import is_incidental
from symdiscrim.documents.refusals import translated
from symdiscrim.marking.script.files import Work, normalised, work_in
from symdiscrim.reading.files import content_of, decoded

MOST_FILES = 20_000
LARGEST_FILE = 200_000_000  # bytes
LARGEST_UNPACKED = 5_000_000_000  # bytes, in one zip with the zips inside it
DEEPEST = 2  # a student's zip within a platform's
IS_UTF8 = 0x800  # the flag on a name in a zip
_AS_BYTES = set(bytes(range(256)).decode("cp437"))  # how Python reads a name with no flag
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Upload:
    """A file. It lies at `path`, or in the zip there, by way of the members with these indices."""

    source: Path  # the file, folder or zip that was named
    inside: PurePosixPath  # its path within that
    path: Path
    members: tuple[int, ...] = ()

    @property
    def place(self) -> str:
        """Where a person finds it."""
        is_named = self.path == self.source and not self.members
        return legible(self.source if is_named else self.source / self.inside)


@dataclass(frozen=True)
class ReadFile:
    """`work` is None if the file cannot be read, and `fault` then says why."""

    upload: Upload
    digest: str
    work: Work | None
    fault: str = ""


def legible(path: Path | PurePosixPath) -> str:
    """A name that is not UTF-8 keeps its odd bytes as escapes."""
    name = os.fsencode(path.as_posix()).decode(errors="backslashreplace")
    return unicodedata.normalize("NFC", name)


def uploads(paths: Iterable[Path], lang: str) -> list[Upload]:
    files = [file for path in paths for file in _files(path)]
    every = (each for file in files for each in _unzipped(file, lang, len(files) == 1))
    found = {(each.path.absolute(), each.members): each for each in every}
    if not found:
        raise InputError("scripts", "no script was found", "Name the folder that holds them.")
    _check_size("scripts", len(found), 0)
    return list(found.values())


def _files(path: Path) -> Iterator[Upload]:
    """A broken link counts as a file, so that it is reported."""
    if not path.exists():
        raise InputError(str(path), "there is no such file or folder", "Check the name.")
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        inside = file.relative_to(path if path.is_dir() else path.parent)
        if not is_incidental(inside) and (file.is_file() or not file.exists()):
            yield Upload(path, PurePosixPath(inside.as_posix()), file)


def _is_zip(name: PurePosixPath) -> bool:
    return name.suffix.lower() == ".zip"


def _unzipped(file: Upload, lang: str, is_sole: bool) -> list[Upload]:
    """A zip that cannot be used is left for a person to open, unless it is the only file."""
    if not _is_zip(file.inside):
        return [file]
    is_named = file.path == file.source
    try:
        top = replace(file, inside=PurePosixPath()) if is_named else file
        return _members(top, lang)[0] or [file]
    except InputError:
        if is_sole:
            raise
        return [file]


def _members(zipped: Upload, lang: str) -> tuple[list[Upload], int]:
    """The files in a zip, and their size."""
    with _opened(zipped) as archive:
        listed = archive.infolist()
    size, found = sum(info.file_size for info in listed), list[Upload]()
    _check_size(zipped.place, len(listed), size)
    for i, (info, name) in enumerate(zip(listed, _names(listed, lang), strict=True)):
        member = Upload(zipped.source, zipped.inside / name, zipped.path, (*zipped.members, i))
        if info.is_dir() or is_incidental(Path(name)):
            continue
        inner, more = _nested(member, lang)
        found, size = found + inner, size + more
        _check_size(zipped.place, len(found), size)
    return found, size


def _nested(member: Upload, lang: str) -> tuple[list[Upload], int]:
    try:
        if _is_zip(member.inside) and len(member.members) < DEEPEST:
            inner, size = _members(member, lang)
            return inner or [member], size
    except InputError:  # reading it as a script then reports it
        pass
    return [member], 0


def _names(listed: list[ZipInfo], lang: str) -> list[PurePosixPath]:
    """A name with no flag is in the encoding of the computer that made the zip."""
    unflagged = [i for i in listed if not i.flag_bits & IS_UTF8 and set(i.filename) <= _AS_BYTES]
    raw = "\n".join(info.filename.replace("\n", " ") for info in unflagged).encode("cp437")
    text = decoded(raw, "zip", "Unpack it, and name the folder.", lang=lang)[0] if raw else ""
    names = dict(zip(unflagged, text.split("\n"), strict=False))
    steps = (names.get(info, info.filename).replace("\\", "/").split("/") for info in listed)
    return [PurePosixPath(*[step for step in each if step.strip(".")]) for each in steps]


def _check_size(name: str, count: int, size: int) -> None:
    if count > MOST_FILES or size > LARGEST_UNPACKED:
        why = words(
            "it is past the limit of {files:,} files, or of {size:,} bytes unpacked",
            files=MOST_FILES,
            size=LARGEST_UNPACKED,
        )
        raise InputError(name, why, "Mark the class in groups.")


@contextmanager
def _opened(zipped: Upload) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(content_in(zipped)) if zipped.members else zipped.path) as archive:
            yield archive
    except _DAMAGE as error:
        if isinstance(error, InputError):
            raise
        why = words("the zip cannot be opened ({error})", error=str(error).partition("<")[0])
        raise InputError(zipped.place, why, "Download it again, with no password.") from None


def content_in(file: Upload) -> bytes:
    if not file.members:
        return content_of(file.path, LARGEST_FILE, "Check it in parts.")
    with _opened(replace(file, members=file.members[:-1])) as archive:
        info = archive.infolist()[file.members[-1]]
        if info.file_size > LARGEST_FILE:
            why = words("the file is larger than the limit of {most:,} bytes", most=LARGEST_FILE)
            raise InputError(file.place, why, "Check it in parts.")
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack with no bound
            raise BadZipFile(f"compression method {info.compress_type}")
        with archive.open(info) as member:
            return member.read(info.file_size + 1)  # the size that it states is not trusted


def read_file(lang: str, file: Upload) -> ReadFile:
    """A fault of ours is reported for this file, so that the others are still read."""
    content = b""
    try:
        content = content_in(file)
        work = work_in(content, file.inside.name, lang)
        work, fault = work._replace(text=normalised(work.text, file.place)), ""
    except Exception as error:
        work, fault = None, reason_of(error, lang, with_advice=False)
    digest = hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
    return ReadFile(file, digest, work, fault)


def reason_of(error: Exception, lang: str, with_advice: bool = True) -> str:
    if not isinstance(error, InputError):
        return translated(words("it could not be marked ({error})", error=repr(error)), lang)
    if error.fix and (with_advice or not error.where):  # with no place, the fault is in the set-up
        return translated(InputError("", error.why, error.fix).message, lang)
    return translated(words("{why}.", why=error.why), lang)
