"""What the page sends: a JSON object, none of whose values is trusted."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from symdiscrim.core.errors import InputError
from symdiscrim.documents.options import Options
from symdiscrim.reading.files import attached

T = TypeVar("T")
Reply = dict[str, Any]
PROBLEM = "problem.toml"


def malformed(key: str) -> InputError:
    return InputError(key[:60], "the page sent something that cannot be used", "Reload the page.")


def file_reply(name: str, content: str | bytes) -> Reply:
    """A file for the page to save."""
    raw = content.encode() if isinstance(content, str) else content
    return {"name": name, "content": b64encode(raw).decode()}


@dataclass(frozen=True)
class SentProblem:
    """The text of a problem file, and the tables that it may name. It can key a cache."""

    text: str
    tables: tuple[tuple[str, bytes], ...] = ()

    @contextmanager
    def opened(self) -> Iterator[Path]:
        """Yield a path that `solve`, `check` and `exam` can read, though no disk holds it."""
        with attached({**dict(self.tables), PROBLEM: self.text.encode()}):
            yield Path(PROBLEM)

    def toml(self, lang: str) -> tuple[str, dict[str, Any]]:
        """The text as valid TOML, and its keys."""
        from symdiscrim.reading.problem_file.source import read_toml

        with self.opened() as path:
            return read_toml(path, lang)

    def json(self) -> Reply:
        tables = {name: b64encode(content).decode() for name, content in self.tables}
        return {"text": self.text, "tables": tables}


class Request:
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """The value of this key, which must be of this type. A whole number is also a float."""
        value = self.values[key] if key in self else default
        if kind is float and type(value) is int and abs(value) < 2**53:
            value = float(value)
        if type(value) is not kind:
            raise malformed(key)
        return value

    def part(self, key: str) -> Request:
        return Request(self.get(key, dict))

    def content(self, key: str) -> bytes:
        """The bytes of a file, which travel as base 64."""
        text = self.get(key, str)
        try:
            return b64decode(text, validate=True)
        except ValueError:
            raise malformed(key) from None

    @property
    def options(self) -> Options:
        return Options(lang=self.get("lang", str, "en"))

    @property
    def problem(self) -> SentProblem:
        sent = self.part("problem")
        return SentProblem(sent.get("text", str), tuple(sent.files("tables").items()))

    def files(self, key: str) -> dict[str, bytes]:
        """Contents by name. No name has a folder, so none can lead out of a zip that we write."""
        sent = Request(self.get(key, dict, {}))
        if any(name != PureWindowsPath(name).name or name == ".." for name in sent.values):
            raise malformed(key)
        return {name: sent.content(name) for name in sent.values}
