"""A document in HTML: one page that needs nothing else, or a fragment for a site with MathJax."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.steps import Document, Inline, Say, Table
from symdiscrim.documents.formats import phrase
from symdiscrim.documents.formulas.latex import WebMath
from symdiscrim.documents.formulas.mathml import MathML
from symdiscrim.documents.layout import tables
from symdiscrim.documents.layout.breaking import Equation
from symdiscrim.documents.layout.tables import Column
from symdiscrim.documents.options import Options
from symdiscrim.documents.pictures.shapes import Picture
from symdiscrim.documents.pictures.svg import svg
from symdiscrim.documents.writers.base import Writer

PHONE_ROOM = 21.0
STYLE = Path(__file__).with_name("style.css")
_PAGE = """<!DOCTYPE html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
:root {{ color-scheme: light dark; }}
body {{ margin: 1.5em 0.75em; font-family: Georgia, serif; }}
</style>
</head>
<body>
{body}
</body>
</html>
"""


class HtmlWriter(Writer):
    SMALLEST = 0.3  # a wide matrix scrolls
    WRITING_LINE = '<span class="writing-line"></span>'

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.formulas = WebMath(options) if options.fragment else MathML(options)

    def write(self, documents: Sequence[Document]) -> str:
        if self.options.fragment:
            return "\n".join(block for document in documents for block in self.body(document))
        title = escape(phrase(documents[0].title, self.options)) if documents else ""
        return _PAGE.format(lang=self.options.lang, title=title, body=self.articles(documents))

    def articles(self, documents: Sequence[Document]) -> str:
        """The documents and their style, to stand inside any page."""
        style = STYLE.read_text(encoding="utf-8")
        start = f'<article class="symdiscrim" lang="{self.options.lang}">'
        articles = ("\n".join([start, *self.body(each), "</article>"]) for each in documents)
        return "\n".join([f"<style>\n{style}</style>", *articles])

    def escape(self, text: str) -> str:
        """An element of its own keeps a \\ or a $ from starting mathematics in MathJax."""
        return re.sub(r"[\\$]", r"<span>\g<0></span>", escape(text, quote=False))

    def math(self, form: Form, room: float) -> str:
        pieces = map(self.formulas.write, self.breaker.pieces(form, room))
        if self.options.fragment:
            return "<wbr>".join(rf"\({escape(piece, quote=False)}\)" for piece in pieces)
        return "<wbr>".join(f"<math>{piece}</math>" for piece in pieces)

    def heading(self, text: str, level: int) -> str:
        tag = f"h{level + 2 if self.options.fragment else level}"
        return f"<{tag}>{text}</{tag}>"

    def paragraph(self, says: Inline) -> str:
        return f"<p>{self.inline(says)}</p>"

    def bold(self, written: str) -> str:
        return f"<b>{written}</b>"

    def marked(self, label: str, text: str, margin: str, leads_on: bool) -> str:
        marks = f'<span style="float: right; margin-left: 1em">{margin}</span>' if margin else ""
        return f"<p>{marks}{f'{label} {text}'.lstrip()}</p>"

    def equations(self, form: Form) -> Iterator[str]:
        """A formula too wide for a phone is there twice, and the style shows the one that fits."""
        if self.options.fragment or self.breaker.measure(form) <= PHONE_ROOM:
            yield from super().equations(form)
            return
        for screen, room in (("wide", self.room), ("narrow", PHONE_ROOM)):
            yield from (self._grid(each, screen) for each in self.breaker.equations(form, room))

    def equation(self, equation: Equation) -> str:
        if isinstance(self.formulas, WebMath):
            return rf"<p>\[ {escape(self.formulas.aligned(equation), quote=False)} \]</p>"
        return self._grid(equation, "")

    def _grid(self, equation: Equation, screen: str) -> str:
        written = (self.formulas.write(form) for form in (equation.head, *equation.rows) if form)
        cells = [f'<math displaystyle="true">{each}</math>' for each in written]
        no_head = "<span></span>" if equation.head is None and len(cells) > 1 else ""
        return f'<div class="{f"equation {screen}".strip()}">{no_head}{"".join(cells)}</div>'

    def tables(self, table: Table) -> Iterator[str]:
        """A table is never split, since it can scroll."""
        yield from map(self.table, tables.fitted(table, self.cell_widths, float("inf"), 0))

    def table(self, table: list[Column]) -> str:
        padding = "; padding: 0.2em 0.6em" if self.options.fragment else ""
        styles = [f' style="text-align: {column.alignment}{padding}"' for column in table]

        def row(tag: str, cells: list[str]) -> str:
            pairs = zip(styles, cells, strict=True)
            return f"<tr>{''.join(f'<{tag}{style}>{cell}</{tag}>' for style, cell in pairs)}</tr>"

        header, *body = tables.rows(table, lambda cell, _: self.inline(cell))
        head = f"<thead>{row('th', header)}</thead>" if any(header) else ""
        rows = "\n".join(row("td", cells) for cells in body)
        return f'<div class="table"><table>{head}<tbody>\n{rows}\n</tbody></table></div>'

    def figure(self, picture: Picture, caption: Say) -> str:
        drawn = svg(picture, lambda text: phrase(text, self.options))
        return f"<figure>{drawn}<figcaption>{self.inline(caption)}</figcaption></figure>"
