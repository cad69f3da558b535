"""The ways in which a problem is refused, and the words that say why.

A message is written in English beside its check, and that text is its key in the catalogues of
`documents.refusals`. A `why` or a `fix` is a plain literal, or is built by `words` or `joined_by`.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral


class Words(str):
    """Our own text. It remembers how it was put together, so that it can be translated."""

    template: str
    arguments: Mapping[str, str | int] | tuple[str, ...]  # a tuple is joined by the template


def words(template: str, /, **arguments: object) -> str:
    """Fill in a template. Only arguments that are `Words` are translated along with it.

    Without arguments the text is kept as it is, braces included.
    """
    if isinstance(template, Words):
        return template
    kept = {name: _kept(argument) for name, argument in arguments.items()}
    text = Words(template.format_map(kept) if kept else template)
    text.template, text.arguments = template, kept
    return text


def joined_by(separator: str, items: Iterable[str]) -> str:
    """List the items, with a separator that is translated."""
    parts = tuple(items)
    text = Words(separator.join(parts))
    text.template, text.arguments = separator, parts
    return text


def recognised(text: str, known: Iterable[str]) -> str:
    """A library's or a system's message, as `Words` if it is among those that we translate."""
    return next((each for each in known if each == text), text)


def _kept(argument: object) -> str | int:
    """Keep only text and whole numbers, since an error must pickle."""
    if isinstance(argument, str | int):
        return argument
    return int(argument) if isinstance(argument, Integral) else str(argument)


class InputError(ValueError):
    """Input that cannot be used: where it is, why, and what to write instead.

    A plain `where` is a key or a file's name, and is never translated.
    """

    def __init__(self, where: str, why: str, fix: str = "") -> None:
        super().__init__(where, why, fix)
        self.where, self.why, self.fix = where, words(why), words(fix)
        cause = words("{where}: {why}", where=where, why=self.why) if where else self.why
        self.message = words("{cause}. {fix}", cause=cause, fix=self.fix) if fix else cause

    def __str__(self) -> str:
        return str(self.message)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put this place before that of any refusal, as for a key within one part of a question."""
    try:
        yield
    except InputError as error:
        where = (
            words("{place}, {within}", place=place, within=error.where) if error.where else place
        )
        raise InputError(where, error.why, error.fix) from None


class Unavailable(InputError):
    """A quantity that sound givens do not determine, or that we cannot derive."""


class Undefined(InputError):
    """Mathematics with no value: division by zero, unequal shapes, a power past the limit."""

    def __init__(self, where: str = "", why: str = "", fix: str = "") -> None:
        super().__init__(where, why, fix)
