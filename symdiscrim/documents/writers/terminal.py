"""A document as plain text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.steps import Document, Inline, Say
from symdiscrim.documents.formulas.plain import DisplayedMath, PlainMath, rows_of
from symdiscrim.documents.layout import tables
from symdiscrim.documents.layout.breaking import Breaker, Equation
from symdiscrim.documents.layout.tables import Column
from symdiscrim.documents.options import Options
from symdiscrim.documents.pictures.shapes import Picture
from symdiscrim.documents.text.console import columns, encodable, pad
from symdiscrim.documents.writers.base import Writer

MARGIN = "    "
NARROWEST = 40
CELL_ROOM = 48  # in a table, a formula up to half as wide as this is never broken
_GLUE = "\x01"  # a space inside a short formula, where no line may break
_WIDE = "\u2e80-\uffef"
_WORDS = re.compile(rf"[（「『“]*(?:[{_WIDE}]|[^ {_WIDE}]+)[。、，；：）」』”ー！？]* *| +")


def wrapped(text: str, width: int) -> list[str]:
    """Lines break at spaces and between CJK characters, but never before their punctuation."""
    lines = [""]
    for word in _WORDS.findall(text):
        pieces = [word] if columns(word.rstrip()) <= width else list(word)
        for piece in pieces:
            if lines[-1] and columns(lines[-1]) + columns(piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip().replace(_GLUE, " ") for line in lines]


class TextWriter(Writer):
    WRITING_LINE = "_" * 24

    def __init__(self, options: Options) -> None:
        super().__init__(replace(options, figures=False))
        self.width = max(options.width, NARROWEST)
        self.room = self.width - len(MARGIN)
        self.plain, self.displayed = PlainMath(options), DisplayedMath(options)
        self.breaker = Breaker(self._width, em=2, flat=True)

    def write(self, documents: Sequence[Document]) -> str:
        blocks = [block for document in documents for block in self.body(document)]
        return "\n\n".join(blocks) + "\n"

    def phrase(self, item: Inline) -> str:
        return self.inline(item).replace(_GLUE, " ")

    def _width(self, form: Form) -> int:
        return columns(rows_of(self.displayed.write(form))[0])

    def escape(self, text: str) -> str:
        return self.plain.text(text)

    def cell_widths(self, item: Inline) -> tuple[float, float]:
        text = self.inline(item, CELL_ROOM)
        words = (min(columns(word.rstrip()), 24) for word in _WORDS.findall(text))
        return min(max([*words, 8]), columns(text)), columns(text)

    def math(self, form: Form, room: float) -> str:
        text = self.plain.write(form).replace("   ", " ")
        return text.replace(" ", _GLUE) if columns(text) <= room / 2 else text

    def heading(self, text: str, level: int) -> str:
        lines = wrapped(text, self.width)
        rule = encodable("═" if level == 1 else "─", self.options.encoding)
        return "\n".join([*lines, rule * max(map(columns, lines))])

    def paragraph(self, says: Inline) -> str:
        return "\n".join(wrapped(self.inline(says), self.width))

    def bold(self, written: str) -> str:
        return written

    def marked(self, label: str, text: str, margin: str, leads_on: bool) -> str:
        room = self.width - columns(margin) - 2 if margin else self.width
        first, *rest = wrapped(f"{label} {text}".strip(), room)
        return "\n".join([f"{pad(first, room)}  {margin}".rstrip(), *rest])

    def equation(self, equation: Equation) -> str:
        head = "" if equation.head is None else self.displayed.write(equation.head)
        indent = " " * columns(rows_of(head)[0])
        lines: list[str] = []
        for i, row in enumerate(equation.rows):
            rows = rows_of((indent if i else head) + self.displayed.write(row))
            if i > 0 and len(rows) > 2:
                lines.append("")
            lines += [line for line in rows if line.strip()]
        return "\n".join((MARGIN + line).rstrip() for line in lines)

    def table(self, table: list[Column]) -> str:
        widths = [int(column.width) for column in table]
        right = [column.alignment == "right" for column in table]
        header, *body = tables.rows(table, lambda cell, _: self.inline(cell, CELL_ROOM))
        rule = [self.plain.safe("─") * width for width in widths]
        lines = []
        for row in [header, rule, *body] if any(header) else body:
            for parts in zip_longest(*map(wrapped, row, widths), fillvalue=""):
                lines.append((MARGIN + "  ".join(map(pad, parts, widths, right))).rstrip())
        return "\n".join(lines)

    def figure(self, picture: Picture, caption: Say) -> str:
        raise TypeError("plain text has no figures")
