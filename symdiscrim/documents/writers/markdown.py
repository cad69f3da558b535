"""A document in Markdown with $ mathematics, as GitHub, Jupyter and pandoc read it."""

import re
from base64 import b64encode
from collections.abc import Sequence

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.steps import Document, Inline, Say
from symdiscrim.documents.formats import phrase
from symdiscrim.documents.formulas.latex import WebMath
from symdiscrim.documents.layout import tables
from symdiscrim.documents.layout.breaking import Equation
from symdiscrim.documents.layout.tables import Column
from symdiscrim.documents.options import Options
from symdiscrim.documents.pictures.shapes import Picture
from symdiscrim.documents.pictures.svg import svg
from symdiscrim.documents.writers.base import Writer

_MARKUP = re.compile(r"[\\`*_\[\]<>#|$~&{}]|:(?=\S)")
_STARTS_A_BLOCK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")
_RULES = {"left": ":--", "center": ":-:", "right": "--:"}
_PAGE_BREAK = '\n\n<div style="break-before: page"></div>\n\n'


def _as_paragraph(text: str) -> str:
    return _STARTS_A_BLOCK.sub(r"\1\\\2", text.lstrip())


class MarkdownWriter(Writer):
    SMALLEST = 0.8
    WRITING_LINE = r"\_" * 24

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.formulas = WebMath(options)
        self._images: list[str] = []

    def write(self, documents: Sequence[Document]) -> str:
        """Images are held in the file, at its end, where they do not break up the text."""
        body = _PAGE_BREAK.join("\n\n".join(self.body(d)) for d in documents)
        images = (f"[figure-{i}]: {address}" for i, address in enumerate(self._images, 1))
        return "\n\n".join([body, *images]) + "\n"

    def escape(self, text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", text)

    def math(self, form: Form, room: float) -> str:
        return f"${self.formulas.write(form).strip()}$"

    def heading(self, text: str, level: int) -> str:
        return f"{'#' * level} {text}"

    def paragraph(self, says: Inline) -> str:
        return _as_paragraph(self.inline(says))

    def bold(self, written: str) -> str:
        return f"**{written}**"

    def marked(self, label: str, text: str, margin: str, leads_on: bool) -> str:
        return _as_paragraph(" ".join(filter(None, (label, text, margin))))

    def equation(self, equation: Equation) -> str:
        return f"$$\n{self.formulas.aligned(equation)}\n$$"

    def table(self, table: list[Column]) -> str:
        header, *body = tables.rows(table, self.inline)
        rule = [_RULES[column.alignment] for column in table]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body))

    def figure(self, picture: Picture, caption: Say) -> str:
        drawn = svg(picture, lambda text: phrase(text, self.options))
        self._images.append(f"data:image/svg+xml;base64,{b64encode(drawn.encode()).decode()}")
        return f"![][figure-{len(self._images)}]\n\n{self.paragraph(caption)}"
