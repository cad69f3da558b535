"""A document in LaTeX, standalone or as a fragment for \\input."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.steps import Document, Inline, Say
from symdiscrim.documents.formulas.latex import LatexMath
from symdiscrim.documents.layout import tables
from symdiscrim.documents.layout.breaking import Equation
from symdiscrim.documents.layout.tables import Column
from symdiscrim.documents.options import Options
from symdiscrim.documents.pictures.shapes import Picture
from symdiscrim.documents.pictures.tikz import tikz
from symdiscrim.documents.text.latex import escape, fonts
from symdiscrim.documents.text.printable import stretches
from symdiscrim.documents.writers.base import MOST_COLUMN_ROWS, MOST_UNBROKEN_ROWS, Writer

FRAGMENT_ROOM = 33.0  # the width of a line in LaTeX's standard classes
_SIZES = ((1.0, ""), (0.92, r"\small"), (0.85, r"\footnotesize"), (0.78, r"\scriptsize"))
_PACKAGES = {  # each is loaded only if the body holds its command
    "array,booktabs": r"\toprule",
    "longtable": r"\begin{longtable}",
    "graphicx": r"\resizebox",
    "tikz": r"\begin{tikzpicture}",
}
_WIDTHLESS = re.compile(r"\\(?:frac|boxed|bar|lef|righ|begin|end)|matrix|[{}]")
_AFTER_A_WIDE_COMMA = re.compile("(?<=[、，；])(?=[ -~]|$)")
_NEW_PAGE = "\n\n\\clearpage\\setcounter{page}{1}\n\n"
_LONG_TABLE = r"\begin{longtable}", r"\end{longtable}"
_SHORT_TABLE = r"\nopagebreak\begin{center}\begin{tabular}", r"\end{tabular}\end{center}"
_TO_THE_RIGHT = r"\hspace*{\fill}\allowbreak\hspace*{1em}\hspace*{\fill}"  # or on a new line
_WITH_ITS_SENTENCE = r"\makeatletter\@beginparpenalty=10000\makeatother"  # a table or a figure
_BREAKABLE = r"\allowdisplaybreaks"
_RAGGED = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}
_SETTINGS = (
    r"\setlength{\parindent}{0pt}",
    r"\setlength{\parskip}{0.35em}",
    r"\setlength{\emergencystretch}{12em}",
)
# LaTeX sets these anew at \begin{document}.
_SPACING = tuple(
    rf"\setlength{{\{length}}}{{4pt plus 1pt minus 1pt}}"
    for length in ("abovedisplayskip", "belowdisplayskip", "belowdisplayshortskip", "topsep")
)


class LatexWriter(Writer):
    SMALLEST = _SIZES[-1][0]
    WRITING_LINE = r"\rule{0pt}{1.8em}\rule[-2pt]{13em}{0.4pt}"

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.formulas = LatexMath(options)
        if options.fragment:
            self.room = FRAGMENT_ROOM

    def write(self, documents: Sequence[Document]) -> str:
        pages = ("".join(self.body(document)).strip() for document in documents)
        body = _NEW_PAGE.join(pages)
        engine, font_lines, family = fonts(body, self.options.lang)
        needed = [names for names, command in _PACKAGES.items() if command in body]
        packages = [*font_lines, *(rf"\usepackage{{{p}}}" for p in ["amsmath,amssymb", *needed])]
        if family:
            body = f"\\begin{{CJK}}{{UTF8}}{{{family}}}\n{body}\n\\end{{CJK}}"
        if self.options.fragment:
            needs = [f"% For \\input into a document that {engine} compiles, with:"]
            lines = [*needs, *(f"%   {line}" for line in packages), r"\begingroup"]
            return "\n".join([*lines, *_SETTINGS, *_SPACING, "", body, "", r"\endgroup", ""])
        return "\n".join([
            f"% !TeX program = {engine}",
            r"\documentclass[11pt,a4paper]{article}",
            r"\usepackage[hmargin=22mm,vmargin=17mm,footskip=8mm]{geometry}",
            *packages,
            *_SETTINGS,
            _WITH_ITS_SENTENCE,
            "",
            r"\begin{document}",
            *_SPACING,
            body,
            r"\end{document}",
            "",
        ])  # fmt: skip

    def escape(self, text: str) -> str:
        return _escaped(text)

    def math(self, form: Form, room: float) -> str:
        written = self.formulas.write(form)
        if not _is_surely_short(written, room / 2):
            written = self.formulas.row(self.breaker.pieces(form, room))
        return f"${written}$"

    def heading(self, text: str, level: int) -> str:
        command = "section" if level == 1 else "subsection"
        return f"\n\\{command}*{{{text}}}\n"

    def paragraph(self, says: Inline) -> str:
        return f"\n{self.inline(says)}\n"

    def bold(self, written: str) -> str:
        return f"\\textbf{{{written}}}"

    def marked(self, label: str, text: str, margin: str, leads_on: bool) -> str:
        back = f"{_TO_THE_RIGHT}\\mbox{{{margin}}}" if margin else ""
        return "\n" + f"{label} {text}{back}".lstrip() + ("\\nopagebreak\n" if leads_on else "\n")

    def together(self, blocks: list[str]) -> list[str]:
        if _LONG_TABLE[0] in blocks[0] or _BREAKABLE in blocks[0]:
            return blocks
        return [
            "\\begingroup\\samepage\n",
            "\\par\\nopagebreak\n".join(blocks),
            "\\par\\endgroup\n",
        ]

    def display(self, form: Form) -> Iterator[str]:
        written = self.formulas.write(form)
        is_low = written.count("\\\\") < MOST_COLUMN_ROWS
        is_short = _is_surely_short(written, self.room) or self.breaker.measure(form) <= self.room
        return iter([f"\\[ {written} \\]\n"]) if is_low and is_short else super().display(form)

    def equation(self, equation: Equation) -> str:
        scale = self.scale(equation)
        size = next((size for least, size in _SIZES if scale >= least), None)
        if size is None:
            formula = rf"$\displaystyle {self.formulas.aligned(equation)}$"
            return f"\\[ \\resizebox{{{scale:.2f}\\width}}{{!}}{{{formula}}} \\]\n"
        if len(equation.rows) == 1:
            written = f"\\[ {self.formulas.aligned(equation)} \\]\n"
        else:
            written = f"\\begin{{align*}}\n{self.formulas.lines(equation)}\n\\end{{align*}}\n"
        if len(equation.rows) > MOST_UNBROKEN_ROWS:
            before, _, last = written.rpartition(" \\\\\n")
            written = f"\\begingroup{_BREAKABLE}\n{before} \\\\*\n{last}\\endgroup\n"
        return f"\\par\\begingroup{size}\n{written}\\endgroup\n" if size else written

    def table(self, table: list[Column]) -> str:
        written = tables.rows(table, self.inline)
        header, *body = (" & ".join(row) + r" \\" for row in written)
        body = [f"{row}[3pt]" if r"\frac" in row else row for row in body]
        top = [r"\toprule", header, r"\midrule"] if any(written[0]) else [r"\toprule"]
        is_long = tables.is_long(table)
        columns = "".join(_column(column, is_long) for column in table)
        start, end = _LONG_TABLE if is_long else _SHORT_TABLE
        head = [*top, r"\endhead"] if is_long else top
        return "\n".join([f"{start}{{{columns}}}", *head, *body, r"\bottomrule", end, ""])

    def figure(self, picture: Picture, caption: Say) -> str:
        drawn = tikz(picture, self.inline)
        return f"\\begin{{center}}\n{drawn}\\\\*\n\\small {self.inline(caption)}\n\\end{{center}}\n"


@lru_cache(maxsize=4096)
def _escaped(text: str) -> str:
    """CJKutf8 breaks a line only before one of its own characters, unless it is told to."""
    pieces = (piece for each in stretches(text) for piece in _AFTER_A_WIDE_COMMA.split(each))
    return r"\allowbreak{}".join(map(escape, pieces))


def _is_surely_short(written: str, room: float) -> bool:
    """A character of source prints under half an em wide, so most formulas need no measuring."""
    return r"\text" not in written and len(_WIDTHLESS.sub("", written)) <= 2 * room


def _column(column: Column, is_long: bool) -> str:
    """A long table states its widths, so that one run of LaTeX lines it up."""
    if column.wraps:
        return rf">{{{_RAGGED[column.alignment]}\arraybackslash}}p{{{column.width:.1f}em}}"
    side = column.alignment[0]
    return f"w{{{side}}}{{{column.width:.1f}em}}" if is_long else side
