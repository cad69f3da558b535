"""The document tree. It holds message keys and Forms, and no prose."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from symdiscrim.core.forms import Form


@dataclass(frozen=True)
class Say:
    """A message of the catalogue, keyed `file.name`, and what fills its placeholders."""

    key: str
    args: Mapping[str, Inline] = field(default_factory=dict)


# A Form is set as mathematics, a str is a user's text, and a tuple is listed with commas.
Inline: TypeAlias = "Form | Say | str | int | tuple[Inline, ...]"


def say(key: str, /, **args: Inline) -> Say:
    return Say(key, args)


@dataclass(frozen=True)
class Table:
    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]


@dataclass(frozen=True)
class Figure:
    """`plot` builds the picture's description, and is called only by formats that draw."""

    name: str
    caption: Say
    plot: Callable[[], Any]


Display: TypeAlias = Form | Table | Figure


@dataclass(frozen=True)
class Step:
    """A sentence and what it displays. `finds` holds the cells of the sheet that it derives."""

    says: Inline | None
    displays: tuple[Display, ...] = ()
    finds: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Part:
    title: Inline
    steps: tuple[Step, ...]
    numbered: bool = True


@dataclass(frozen=True)
class Document:
    title: Inline
    parts: tuple[Part, ...]
