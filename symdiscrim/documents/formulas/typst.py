"""A Form in Typst's mathematics."""

from collections.abc import Mapping
from typing import ClassVar

from symdiscrim.core.forms import Name
from symdiscrim.documents.formulas.base import MathWriter
from symdiscrim.documents.layout.spelling import subscript_parts
from symdiscrim.documents.text.printable import printable

_ACCENTS = {"bar": "macron", "hat": "hat", "tilde": "tilde"}
_TALL = r'class("{}", stretch(\{}, size: #1.7em))'  # a bracket whose partner is on another line


class TypstMath(MathWriter):
    SIGNS: ClassVar[Mapping[str, str]] = {
        **{sign: sign for sign in "+−±=≈<>≤≥≠∝→×⊤t"},
        **{sign: f"\\{sign}" for sign in "/,;!"},
        "~": "∼",
        "⇔": "thick thick ⟺ thick thick",
        "⇒": "thick thick ⟹ thick thick",
        "-": 'class("unary", -)',
        "+-": 'class("unary", ±)',
        "·": "dot",
        "|": "∣",
        " ": "thin",
        ",,": r"\, quad",
        ";;": r"\; quad",
        "′": '""^prime',
        "T": "upright(T)",
        "indent": 'quad ""',
        "continued": '""',
        **{sign: _TALL.format("opening", sign[0]) for sign in ("(", "[", "|(")},
        **{sign: _TALL.format("closing", sign[-1]) for sign in (")", "]", ")|")},
    }
    TEMPLATES: ClassVar[Mapping[str, str]] = {
        "function": 'op("{}")',
        "frac": "frac({}, {})",
        "power": "{}^({})",
        "sqrt": "sqrt({})",
        "binomial": "binom({}, {})",
        "box": "boxed({})",
    }

    def join(self, pieces: list[str]) -> str:
        """Put a space after each piece, except after `)`: Typst would print one after text."""
        return "".join(piece if piece.endswith(")") else f"{piece} " for piece in pieces)

    def number(self, digits: str) -> str:
        return digits.replace(",", r' class("normal", \,) ')

    def _letter(self, letter: str) -> str:
        if len(letter) == 1 and (letter.isalnum() or letter == "+" or "∀" <= letter <= "⋿"):
            return letter
        return f"\\{letter}" if letter in {*",:%[]{}‖"} else self.text(printable(letter))

    def name(self, name: Name) -> str:
        letter = self._letter(name.base)
        if name.accent:
            letter = f"{_ACCENTS[name.accent]}({letter})"
        if not name.sub:
            return letter
        return f"{letter}_({' '.join(map(self._letter, subscript_parts(name)))})"

    def text(self, text: str) -> str:
        quoted = text.replace("\\", "\\\\").replace('"', '\\"')
        return f'upright("{quoted}")'

    def fence(self, head: str, inside: str) -> str:
        if head == "abs":
            return f"abs({inside})"
        is_outer = head == "bracket" and "lr((" in inside
        return f"lr([{inside}])" if is_outer else f"lr(({inside}))"

    def grid(self, head: str, rows: list[list[str]]) -> str:
        if head == "cases":
            return f"cases({', '.join(' quad & '.join(row) for row in rows)})"
        if head == "stack":
            rows = [[f"display({row[0]})"] for row in rows]
        style = {"matrix": "", "abs": 'delim: "|", ', "stack": "delim: #none, align: #left, "}[head]
        return f"mat({style}{' ; '.join(' , '.join(row) for row in rows)})"

    def limits(self, sign: str, limits: list[str]) -> str:
        return sign + "".join(f"{mark}({limit})" for mark, limit in zip("_^", limits, strict=False))
