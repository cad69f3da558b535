"""Reading a file up to a limit, and turning its bytes into text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.files import reason_for

UNICODE = "utf_8 utf_16 utf_16_le utf_32"
# Of two encodings of a language that fit equally well, the earlier is the likelier.
ENCODINGS = {"ja": "euc_jp cp932", "zh": "gb18030 cp950", "ru": "cp1251 cp866 koi8_r"}
ANY_LANGUAGE = " ".join([*ENCODINGS.values(), "cp1252"])
_attached: ContextVar[Mapping[str, bytes] | None] = ContextVar("attached", default=None)


@contextmanager
def attached(files: Mapping[str, bytes]) -> Iterator[None]:
    """Within this block a name means one of these files, and nothing is read from the disk."""
    before = _attached.set(files)
    try:
        yield
    finally:
        _attached.reset(before)


def _opened(path: Path) -> BinaryIO:
    if (files := _attached.get()) is None:
        return path.open("rb")
    if path.name not in files:
        raise InputError(path.name, "no table of this name was uploaded", "Upload or paste it.")
    return BytesIO(files[path.name])


def content_of(path: Path, most: int, fix: str) -> bytes:
    """Read the file, or refuse it with the advice `fix` if it has more than `most` bytes."""
    try:
        with _opened(path) as file:
            content = file.read(most + 1)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        why = words("cannot be read ({reason})", reason=reason_for(error))
        raise InputError(str(path), why, "Check the name and the folder.") from None
    if len(content) > most:
        why = words("the file is larger than the limit of {most:,} bytes", most=most)
        raise InputError(str(path), why, fix)
    return content


def at_line(name: str, line: int) -> str:
    return words("{name}, line {line}", name=name, line=line)


def decoded(
    content: bytes,
    name: str,
    fix: str,
    encoding: str | None = None,
    expected: str = "",
    lang: str = "en",
) -> tuple[str, str]:
    """The text and its encoding, which is Unicode or one that is used for the language `lang`.

    Digits say little about an encoding, so one that gives the `expected` word is preferred.
    """
    if encoding:
        try:
            return content.decode(encoding), encoding
        except UnicodeError:
            why = words("the file is not in the encoding {encoding}", encoding=encoding)
            raise InputError(name, why, fix) from None
        except (LookupError, ValueError):
            why = words("{encoding} is not a known encoding", encoding=encoding)
            raise InputError("encoding", why, fix) from None
    from charset_normalizer import from_bytes

    considered = f"{UNICODE} {ENCODINGS.get(lang, ANY_LANGUAGE)}".split()
    match = max(
        from_bytes(content, cp_isolation=considered, threshold=1),
        key=lambda m: (
            m.encoding == "utf_8",
            expected in content[:9000].decode(m.encoding, "ignore"),
            (-m.chaos, -considered.index(m.encoding)) if lang in ENCODINGS else (),
        ),
        default=None,
    )
    if match is None or "\0" in str(match):
        if lang not in ENCODINGS:
            raise InputError(name, "the file is not text in a known encoding", fix)
        why = words("the file is not text in an encoding of the language {lang}", lang=lang)
        raise InputError(name, why, fix)
    return str(match), match.encoding
