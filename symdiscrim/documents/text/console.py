"""Text on a console: its width, and characters that the console lacks."""

import unicodedata
from functools import lru_cache

from symdiscrim.core.algebra.symbols import GREEK

_SPELLED = (
    "−- ·* ×* ±+/- ≈~= ≤<= ≥>= ≠!= ⇔<=> ⇒=> →-> ∝prop ′' ∞oo ⋯... ⋮: ⋱... ∂d ∑sum ∫int √sqrt ⎛[ ⎜[ "
    '⎝[ ⎞] ⎟] ⎠] ⎧{ ⎪{ ⎩{ │| ─- ═= —-- –- ‘\' ’\' “" ”" «" »" …... ✓ok ✗x ²^2 ∪U ∈in ∅{}'
)
IN_ASCII = {letter: word for word, letter in GREEK.items()} | {
    entry[0]: entry[1:] for entry in _SPELLED.split()
}


@lru_cache(maxsize=4096)
def columns(text: str) -> int:
    """The width on a terminal."""
    if text.isascii():
        return len(text)
    shown = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)


def pad(text: str, width: int, right: bool = False) -> str:
    space = " " * (width - columns(text))
    return space + text if right else text + space


def encodable(text: str, encoding: str) -> str:
    """The text, with each character that the encoding lacks spelled out."""

    def spelled(character: str) -> str:
        if character.encode(encoding, "ignore"):
            return character
        return IN_ASCII.get(character) or character.encode("ascii", "backslashreplace").decode()

    return text if text.isascii() else "".join(map(spelled, text))
