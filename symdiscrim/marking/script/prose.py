"""The words between formulas."""

import re
from dataclasses import dataclass

from symdiscrim.reading.notation.labels import unescape
from symdiscrim.reading.notation.tokens import fold

_SUBSCRIPT_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？]|\n\s*\n")


@dataclass(frozen=True)
class Remark:
    """A sentence, or a line, of prose. It may state a decision."""

    line: int
    text: str


def plain(text: str) -> str:
    r"""As it would be read aloud from the page: $G_{1}$ is G1, and \to an arrow."""
    text = re.sub(r"\\\\|\\[\[\]()]|\\(?:begin|end)\{[\w*]+\}|&", " ", fold(text))
    text = re.sub(r"\\(?:implies|Rightarrow|Longrightarrow|therefore)\b|=+>|⟹|∴", "⇒", text)
    text = re.sub(r"\\(?:iff|Leftrightarrow|Longleftrightarrow)\b|<=+>|⟺", "⇔", text)
    text = re.sub(r"(?<!\\)_", "", text.replace("->", "→")).translate(_SUBSCRIPT_DIGITS)
    return re.sub(r"[ \t~]+", " ", unescape(re.sub(r"(\\(?:to|in))\b", r"\1{} ", text)))


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)
