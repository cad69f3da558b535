"""Starter problems, to copy and change."""

import tomllib
from importlib.resources import files

from symdiscrim.core.errors import InputError, words


def starters() -> dict[str, str]:
    """The text of each starter problem, by name."""
    found = [file for file in files(__name__).iterdir() if file.name.endswith(".toml")]
    return dict(sorted((f.name.removesuffix(".toml"), f.read_text("utf-8")) for f in found))


def example(name: str | None = None) -> str:
    """The problem file of this name; with no name, a list of them all."""
    texts = starters()
    if name is None:
        return "".join(f"{n:<18}{tomllib.loads(text)['title']}\n" for n, text in texts.items())
    if (text := texts.get(name.removesuffix(".toml"))) is None:
        raise InputError(
            name, "there is no such example", words("Choose from: {names}.", names=", ".join(texts))
        )
    return text
