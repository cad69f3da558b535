"""A document in LaTeX, standalone or as a fragment for \\input."""

from collections.abc import Iterator, Sequence

from symdiscrim.core.forms import Form, Name, Num
from symdiscrim.core.steps import Document, Figure, Inline, Say
from symdiscrim.documents import tables
from symdiscrim.documents.breaking import Equation
from symdiscrim.documents.latex_math import LatexMath
from symdiscrim.documents.latex_text import escape_breakable, fonts
from symdiscrim.documents.options import Options
from symdiscrim.documents.tables import Column
from symdiscrim.documents.writer import Writer

FRAGMENT_ROOM = 33.0  # the line of the standard classes
_SIZES = ((1.0, ""), (0.92, r"\small"), (0.85, r"\footnotesize"), (0.78, r"\scriptsize"))
_PACKAGES = {  # and the command that calls for each
    "array,booktabs,longtable": r"\begin{longtable}",
    "graphicx": r"\resizebox",
    "tikz": r"\begin{tikzpicture}",
}
_RAGGED = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}
_SETTINGS = (
    r"\setlength{\parindent}{0pt}",
    r"\setlength{\parskip}{0.5em}",
    r"\setlength{\emergencystretch}{12em}",
    r"\allowdisplaybreaks",
)


class LatexWriter(Writer):
    SMALLEST = _SIZES[-1][0]

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.formulas = LatexMath(options)
        if options.fragment:
            self.room = FRAGMENT_ROOM

    def write(self, documents: Sequence[Document]) -> str:
        pages = ("".join(self.body(document)).strip() for document in documents)
        body = "\n\n\\clearpage\n\n".join(pages)
        engine, font_lines, family = fonts(body, self.options.lang)
        needed = [names for names, command in _PACKAGES.items() if command in body]
        packages = [*font_lines, *(rf"\usepackage{{{p}}}" for p in ["amsmath,amssymb", *needed])]
        if family:
            body = f"\\begin{{CJK}}{{UTF8}}{{{family}}}\n{body}\n\\end{{CJK}}"
        if self.options.fragment:
            needs = [f"% For \\input into a document that {engine} compiles, with:"]
            lines = [*needs, *(f"%   {line}" for line in packages), r"\begingroup"]
            return "\n".join([*lines, *_SETTINGS, "", body, "", r"\endgroup", ""])
        return "\n".join([
            f"% !TeX program = {engine}",
            r"\documentclass[11pt,a4paper]{article}",
            r"\usepackage[margin=22mm]{geometry}",
            *packages,
            *_SETTINGS,
            "",
            r"\begin{document}",
            body,
            r"\end{document}",
            "",
        ])  # fmt: skip

    def escape(self, text: str) -> str:
        return escape_breakable(text)

    def math(self, form: Form, room: float) -> str:
        written = self.formulas.write(form)
        if type(form) not in (Name, Num) and len(written) > room:
            written = self.formulas.write(
                self.breaker.breakable(form, max(room / 2, min(room, 12)))
            )
        return f"${written}$"

    def title(self, title: Inline) -> str:
        return f"\n\\section*{{{self.inline(title)}}}\n"

    def heading(self, title: Inline, number: int) -> str:
        return f"\n\\subsection*{{{f'{number}. ' if number else ''}{self.inline(title)}}}\n"

    def paragraph(self, says: Inline) -> str:
        return f"\n{self.inline(says)}\n"

    def display(self, form: Form) -> Iterator[str]:
        written = self.formulas.write(form)
        if len(written) < 1.6 * self.room and r"\text" not in written:  # too short to measure
            return iter([f"\\[ {written} \\]\n"])
        return super().display(form)

    def equation(self, equation: Equation) -> str:
        rows = list(map(self.formulas.write, equation.rows))
        head = "" if equation.head is None else self.formulas.write(equation.head)
        lines = " \\\\\n".join(
            f"  {head} &{r.strip()}" if head and not i else f"  &{r.strip()}"
            for i, r in enumerate(rows)
        )
        scale = self.scale(equation)
        size = next((size for least, size in _SIZES if scale >= least), None)
        if size is None:
            aligned = f"$\\begin{{aligned}}\n{lines}\n\\end{{aligned}}$"
            return f"\\[ \\resizebox{{0.98\\linewidth}}{{!}}{{{aligned}}} \\]\n"
        if len(rows) == 1:
            written = f"\\[ {head}{rows[0]} \\]\n"
        else:
            written = f"\\begin{{align*}}\n{lines}\n\\end{{align*}}\n"
        return f"\\par\\begingroup{size}\n{written}\\endgroup\n" if size else written

    def table(self, table: list[Column]) -> str:
        written = tables.rows(table, lambda cell, column: self.inline(cell, column.width))
        header, *body = (" & ".join(row) + r" \\" for row in written)
        body = [row + "[3pt]" * (r"\frac" in row) for row in body]
        top = [r"\toprule", header, r"\midrule"] if any(written[0]) else [r"\toprule"]
        begin = rf"\begin{{longtable}}{{{''.join(map(_column, table))}}}"
        return "\n".join([begin, *top, r"\endhead", *body, r"\bottomrule", r"\end{longtable}", ""])

    def figure(self, figure: Figure, caption: Say) -> str:
        return ""


def _column(column: Column) -> str:
    if not column.wraps:
        return column.alignment[0]
    return rf">{{{_RAGGED[column.alignment]}\arraybackslash}}p{{{column.width:.1f}em}}"
