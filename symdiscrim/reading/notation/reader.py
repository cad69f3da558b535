"""What all parts of the grammar share: the text being read, and their place among its tokens."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from symdiscrim.core.errors import words
from symdiscrim.core.forms import Form
from symdiscrim.reading import limits
from symdiscrim.reading.notation.dialect import Ambiguity, Ambiguous, Notation, Unreadable
from symdiscrim.reading.notation.groups import Item, Items, check_depth, is_token, nest
from symdiscrim.reading.notation.tokens import SET_APART, TIGHT, in_quotes, tokenize


class Reader(ABC):
    """Reads one text. `choices` settles the ambiguities that would otherwise be refused."""

    def __init__(self, text: str, notation: Notation, choices: Mapping[Ambiguity, bool]) -> None:
        if len(text) > limits.LONGEST_FORMULA:
            why = words(
                "the formula is past the limit of {most} characters", most=limits.LONGEST_FORMULA
            )
            raise Unreadable(0, why, "Write it in smaller parts.")
        self.text, self.notation, self.choices = text, notation, choices
        self.depth = 0

    def read(self) -> Form:
        tokens = tokenize(self.text, self.notation)
        while tokens and (tokens[-1].kind in ("comma", "break") or tokens[-1].value in (".", "。")):
            tokens.pop()
        return self.statement(nest(tokens, self.text), 0)

    def choose(self, ambiguity: Ambiguity, item: Item, why: str, fix: str) -> bool:
        """Return the caller's choice between two readings, or raise Ambiguous if it made none."""
        if ambiguity not in self.choices:
            error = Ambiguous(item.start, why, fix)
            error.ambiguity = ambiguity
            raise error
        return self.choices[ambiguity]

    @contextmanager
    def inside(self, item: Item) -> Iterator[None]:
        check_depth(self.depth, item.start)
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    def source(self, first: Item, last: Item | None = None) -> str:
        """What was typed, in quotation marks and cut short."""
        return in_quotes(self.text[first.start : (last or first).end])

    def subscript(self, token: Item) -> Form:
        """Read the mathematics below a sign such as Σ."""
        items = nest(tokenize(token.value, self.notation), token.value)
        try:
            return self.statement(items, 0)
        except Ambiguous:
            raise
        except Unreadable:
            raise Unreadable(
                token.start, words("{typed} cannot be read", typed=self.source(token))
            ) from None

    @abstractmethod
    def statement(self, items: Items, position: int) -> Form:
        """Read what a bracket holds. An error points to `position` if there is nothing to read."""


class Cursor(ABC):
    """A place in a row of tokens and groups.

    An operand can hold a term, so lower parts of the grammar call higher ones through here.
    """

    def __init__(self, items: Items, position: int, reader: Reader) -> None:
        self.items, self.position, self.reader = list(items), position, reader
        self.index = 0
        self.next: Item | None = self.peek(0)

    @abstractmethod
    def primary(self) -> Form:
        """Read the next number, name, bracket or function."""

    @abstractmethod
    def operand(self) -> Form:
        """Read a primary together with its subscripts and superscripts."""

    @abstractmethod
    def term(self) -> Form:
        """Read everything up to the next + or −."""

    def names_following(self) -> list[Form]:
        names = []
        while self.next and self.next.kind in ("name", "accent") and self.next.gap != SET_APART:
            names.append(self.operand())
        return names

    def peek(self, ahead: int) -> Item | None:
        index = self.index + ahead
        return self.items[index] if index < len(self.items) else None

    def take(self) -> Item:
        if (item := self.next) is None:
            raise self.unexpected()
        self.index += 1
        self.next = self.peek(0)
        return item

    def accept(self, kind: str, *values: str) -> Item | None:
        return self.take() if is_token(self.next, kind, *values) else None

    def signs(self, *values: str) -> list[str]:
        found: list[str] = []
        while sign := self.accept("sign", *values):
            check_depth(len(found), sign.start)
            found.append(sign.value)
        return found

    def split_digit(self) -> None:
        """TeX takes one digit as an argument: \\frac12."""
        item = self.next
        if item and item.kind == "number" and len(item.value) > 1 and item.value[:2].isdigit():
            first = item._replace(value=item.value[0], end=item.start + 1)
            rest = item._replace(value=item.value[1:], start=item.start + 1, gap=TIGHT)
            self.items[self.index : self.index + 1] = [first, rest]
            self.next = first

    def unexpected(self) -> Unreadable:
        if (item := self.next) is None:
            if not self.items:
                return Unreadable(self.position, "a number or a formula is missing")
            last = self.items[-1]
            return Unreadable(
                last.end, words("nothing follows {typed}", typed=self.reader.source(last))
            )
        typed = self.reader.source(item)
        if item.kind != "unknown":
            return Unreadable(item.start, words("{typed} is out of place", typed=typed))
        if not item.value.isprintable():
            typed = words("the character U+{code:04X}", code=ord(item.value[-1]))
        return Unreadable(
            item.start, words("{typed} is not notation that can be read", typed=typed)
        )
