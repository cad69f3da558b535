"""The document tree. It holds message keys and Forms, and no prose."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from symdiscrim.core.forms import Form


@dataclass(frozen=True)
class Say:
    """A message of the catalogue, keyed `file.name`, and what fills its placeholders."""

    key: str
    args: Mapping[str, Inline] = field(default_factory=dict)
    is_scalar: bool = False  # its problem has one variable, so a covariance is a variance


@dataclass(frozen=True)
class Prose:
    """One paragraph of an author's own words, with the mathematics in it."""

    pieces: tuple[str | Form, ...]


@dataclass(frozen=True)
class WritingLine:
    """A line on which a student writes, such as a name."""


# A Form is set as mathematics, a str is a user's text, and a tuple is listed with commas.
Inline: TypeAlias = "Form | Say | Prose | WritingLine | str | int | tuple[Inline, ...]"


def say(key: str, /, **args: Inline) -> Say:
    return Say(key, args)


def paragraph(first: Inline, *others: Inline) -> Inline:
    """The sentences one after another, spaced as their language spaces them."""
    return say("document.sentences", first=first, second=paragraph(*others)) if others else first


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
    label: str = ""  # of the part of a question that it opens
    margin: Inline | None = None  # its marks
    is_heading: bool = False  # its working follows, and must begin on the same page

    @property
    def leads_on(self) -> bool:
        return self.is_heading or bool(self.displays)


def in_one_variable(step: Step) -> Step:
    """The step with every sentence in it marked as being about scalars."""
    return replace(step, says=_scalar(step.says), displays=_scalar(step.displays))


def _scalar(item: Any) -> Any:
    if isinstance(item, Say):
        return Say(item.key, {name: _scalar(arg) for name, arg in item.args.items()}, True)
    if isinstance(item, Table):
        return Table(_scalar(item.header), _scalar(item.rows))
    if isinstance(item, Figure):
        return replace(item, caption=_scalar(item.caption))
    return tuple(map(_scalar, item)) if isinstance(item, tuple) else item


@dataclass(frozen=True)
class Part:
    title: Inline
    steps: tuple[Step, ...]
    numbered: bool = True

    def in_one_variable(self) -> Part:
        return Part(_scalar(self.title), tuple(map(in_one_variable, self.steps)), self.numbered)


@dataclass(frozen=True)
class Document:
    title: Inline
    parts: tuple[Part, ...]
