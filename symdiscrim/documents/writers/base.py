"""What the writers of documents share: the walk over the tree, and fitting it to the page."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from string import Formatter
from typing import ClassVar

from symdiscrim.core.forms import Form, Name, Text, children, has_head, holding, rewrite, walk
from symdiscrim.core.writing.steps import (
    Document,
    Figure,
    Inline,
    Prose,
    Say,
    Step,
    Table,
    WritingLine,
    say,
)
from symdiscrim.documents.layout import widths
from symdiscrim.documents.layout.breaking import NARROWEST_PIECE, Breaker, Equation
from symdiscrim.documents.layout.spelling import in_line
from symdiscrim.documents.layout.tables import Column, fitted
from symdiscrim.documents.messages import message
from symdiscrim.documents.options import Options
from symdiscrim.documents.pictures import canvas
from symdiscrim.documents.pictures.shapes import Picture
from symdiscrim.documents.refusals import translated
from symdiscrim.documents.text.printable import printable, stretches

PUNCTUATION_WIDTH = 3.0  # em allowed for brackets and signs, which stay beside their word
MOST_MATRIX_ROWS = 36
MOST_CLOSING_BLOCKS = 6
MOST_UNBROKEN_ROWS = 8  # an equation with more lines may run over to the next page
MOST_COLUMN_ROWS = 10  # a longer vector is written along the line
_MATRIX = holding("matrix")
_SYMBOL = re.compile(r"[A-Za-zΑ-Ωα-ωА-Я]?_?[0-9]{0,2}|[IVX]+")
_UNBROKEN = re.compile(r"[!-\u1fff]+|\S{1,5}")


@cache
def _sentence(lang: str, key: str, is_scalar: bool) -> tuple[tuple[str, str | None, str], ...]:
    """Stretches of words, each with the placeholder that follows it and that one's format."""
    parsed = Formatter().parse(message(lang, key, is_scalar))
    return tuple((words, name, format or "") for words, name, format, _ in parsed)


def _labelled(item: Inline, format: str) -> Inline:
    """{label:class} names a class as its language does: a symbol bare, and a word in quotes."""
    if isinstance(item, tuple) and format:
        return tuple(_labelled(each, format) for each in item)
    text = item.text if isinstance(item, Text) else item
    if not (format and isinstance(text, str)):
        return item
    return say(f"labels.{format}_{'symbol' if _SYMBOL.fullmatch(text) else 'word'}", label=text)


class Writer(ABC):
    """Widths are in em, except in plain text, where they are in columns."""

    SMALLEST: ClassVar[float] = 1.0  # the scale to which a wide matrix may be shrunk
    WRITING_LINE: ClassVar[str]
    room: float = 42.0

    def __init__(self, options: Options) -> None:
        self.options = options
        self.breaker = Breaker(widths.Ruler().width)
        self._figures = self._matrices = 0

    def body(self, document: Document) -> list[str]:
        self._figures = self._matrices = number = 0
        blocks = [self.heading(self.inline(document.title), 1)] if document.title else []
        closing = 0  # the number of blocks from the last display on
        for part in document.parts:
            number += part.numbered and bool(part.steps)
            label = self.escape(f"{number}. ") if part.numbered else ""
            heading = [self.heading(label + self.inline(part.title), 2)] if part.title else []
            for step in part.steps:
                if written := list(self._step(step)):
                    closing = 1 if step.displays else closing + len(heading) + len(written)
                    blocks, heading = [*blocks, *heading, *written], []
        if 1 < closing <= MOST_CLOSING_BLOCKS:
            blocks[-closing:] = self.together(blocks[-closing:])
        return blocks

    def _step(self, step: Step) -> Iterator[str]:
        says = self._capitalised(step.says)
        if step.label or step.margin:
            label, margin = "", self.inline(step.margin or "")
            if step.label:  # the marks of a whole part stand out from those of its steps
                label = self.bold(self.inline(say("document.part", label=step.label)))
                margin = margin and self.bold(margin)
            yield self.marked(label, self.inline(says or ""), margin, step.leads_on)
        elif isinstance(says, str):
            paragraphs = says.replace("\r\n", "\n").split("\n\n")
            yield from (self.paragraph(text.strip()) for text in paragraphs if text.strip())
        elif says is not None:
            yield self.lead_in(says) if step.displays else self.paragraph(says)
        for display in step.displays:
            if isinstance(display, Form):
                yield from self.display(display)
            elif isinstance(display, Table):
                yield from self.tables(display)
            elif self.options.figures:
                yield from self._figure(display)

    def _capitalised(self, says: Inline | None) -> Inline | None:
        """A sentence that opens with the name of an answer gives that name a capital."""
        if not isinstance(says, Say):
            return says
        words, name, _ = _sentence(self.options.lang, says.key, says.is_scalar)[0]
        first = says.args[name] if name and not words else None
        if not (name and isinstance(first, Say) and not first.args):
            return says
        text = message(self.options.lang, first.key, first.is_scalar)
        return replace(says, args={**says.args, name: text[0].upper() + text[1:]})

    def lead_in(self, says: Inline) -> str:
        """Write a sentence that must stay on the same page as the display after it."""
        return self.paragraph(says)

    def together(self, blocks: list[str]) -> list[str]:
        """Keep these blocks on one page, so that no last page holds a sentence alone."""
        return blocks

    def _figure(self, figure: Figure) -> Iterator[str]:
        if (plot := figure.plot()) is None:
            return
        self._figures += 1
        caption = say("document.figure", number=self._figures, caption=figure.caption)
        for remark in plot.remarks:
            caption = say("document.sentences", first=caption, second=remark)
        yield self.figure(canvas.picture(plot, lambda text: self.cell_widths(text)[1]), caption)

    def inline(self, item: Inline, room: float | None = None) -> str:
        """A sentence, a text or a formula, for a line of width `room`."""
        if isinstance(item, Say):
            return "".join(
                self.escape(words)
                + (self.inline(_labelled(item.args[name], format), room) if name else "")
                for words, name, format in _sentence(self.options.lang, item.key, item.is_scalar)
            )
        if isinstance(item, Prose):
            return "".join(self.inline(piece, room) for piece in item.pieces)
        if isinstance(item, WritingLine):
            return self.WRITING_LINE
        if isinstance(item, Text):
            item = item.text
        if isinstance(item, Form):
            return self.math(in_line(item), room or self.room)
        if isinstance(item, tuple):
            return self._separator(item).join([self.inline(each, room) for each in item])
        text = translated(item, self.options.lang) if isinstance(item, str) else str(item)
        return self.escape(printable(text))

    def _separator(self, items: tuple[Inline, ...]) -> str:
        has_numbers = self.options.decimal_comma and any(isinstance(i, Form) for i in items)
        return self.inline(say("document.semicolon" if has_numbers else "document.comma"))

    def display(self, form: Form) -> Iterator[str]:
        """Break the formula into lines. A matrix too large for the page follows it as a table."""
        if not form.holds & _MATRIX:
            yield from self.equations(form)
            return
        large: dict[Form, Name] = {}

        def named(node: Form) -> Form | None:
            if not (has_head(node, "matrix") and self._is_too_large(node)):
                return None
            self._matrices += node not in large
            return large.setdefault(node, Name("M", str(self._matrices), "tilde"))

        is_tall = any(
            has_head(n, "matrix") and len(children(n)) > MOST_COLUMN_ROWS for n in walk(form)
        )
        yield from self.equations(rewrite(in_line(form) if is_tall else form, named, _MATRIX))
        for matrix, name in large.items():
            rows = [children(row) for row in children(matrix)]
            size = {"rows": len(rows), "columns": len(rows[0])}
            yield self.lead_in(say("document.large_matrix", name=name, **size))
            header = ("", *range(1, len(rows[0]) + 1))
            yield from self.tables(Table(header, tuple((i, *r) for i, r in enumerate(rows, 1))))

    def equations(self, form: Form) -> Iterator[str]:
        return map(self.equation, self.breaker.equations(form, self.room))

    def _is_too_large(self, matrix: Form) -> bool:
        rows = children(matrix)
        if len(rows) > MOST_MATRIX_ROWS:
            return True
        room = self.room / self.SMALLEST - 7 * self.breaker.em
        return len(children(rows[0])) > 1 and self.breaker.measure(matrix) > room

    def scale(self, equation: Equation) -> float:
        """Return 1, or the factor that shrinks an equation which could not be broken to fit."""
        measure = self.breaker.measure
        head = 0 if equation.head is None else measure(equation.head)
        return min(1.0, self.room / (head + max(map(measure, equation.rows)) + 1e-9))

    def tables(self, table: Table) -> Iterator[str]:
        for columns in fitted(table, self.cell_widths, self.room, 1.1 * self.breaker.em):
            yield self.table(columns)

    def cell_widths(self, item: Inline) -> tuple[float, float]:
        """The least width of a cell, and its width on one line."""
        if isinstance(item, Form) and not isinstance(item, Text):
            form, breaker = in_line(item), self.breaker
            width, narrow = breaker.measure(form), NARROWEST_PIECE * breaker.em
            lines = breaker.pieces(form, narrow) if width > narrow else ()
            return max(map(breaker.measure, lines), default=width), width
        if isinstance(item, Say):
            sentence = _sentence(self.options.lang, item.key, item.is_scalar)
            filled = [_labelled(item.args[name], format) for _, name, format in sentence if name]
            return self._side_by_side([*filled, *(words for words, _, _ in sentence)])
        if isinstance(item, tuple):
            return self._side_by_side([*item, *[",  "] * max(len(item) - 1, 1)])
        text = printable(item.text if isinstance(item, Text) else str(item))
        words = _UNBROKEN.findall(" ".join(stretches(text)))
        return max(map(widths.text_width, words), default=0.0), widths.text_width(text)

    def _side_by_side(self, items: Sequence[Inline]) -> tuple[float, float]:
        least, whole = zip(*map(self.cell_widths, items), strict=True)
        return min(max(least) + PUNCTUATION_WIDTH, sum(whole)), sum(whole)

    @abstractmethod
    def escape(self, text: str) -> str: ...

    @abstractmethod
    def math(self, form: Form, room: float) -> str: ...

    @abstractmethod
    def heading(self, text: str, level: int) -> str:
        """Level 1 is the title of the document, and level 2 that of a part."""

    @abstractmethod
    def paragraph(self, says: Inline) -> str: ...

    @abstractmethod
    def bold(self, written: str) -> str: ...

    @abstractmethod
    def marked(self, label: str, text: str, margin: str, leads_on: bool) -> str:
        """A paragraph with a label before it or marks at its right. All three are written."""

    @abstractmethod
    def equation(self, equation: Equation) -> str: ...

    @abstractmethod
    def table(self, table: list[Column]) -> str: ...

    @abstractmethod
    def figure(self, picture: Picture, caption: Say) -> str: ...
