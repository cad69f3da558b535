"""Any text made fit to print: on one line, visible, and able to break."""

import re
from unicodedata import normalize

_CONTROLS = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_LONG_WORD = re.compile(r"[!-\u1fff]{24,}")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u2060\ufe00-\ufe0f\ufeff]")


def stretches(text: str) -> list[str]:
    """The text, cut inside words so long that a line must be able to break there.

    No line may begin with a dash.
    """
    cut = _LONG_WORD.sub(lambda word: "\0".join(re.findall(".{1,8}", word[0])), text)
    return cut.replace(" —", "\xa0—").split("\0")


def printable(text: str) -> str:
    """A user's text on one line, with control characters spelled out."""
    if text.isprintable() and text.isascii():
        return text
    text = re.sub(r"[^\S\xa0\u3000]", " ", _INVISIBLE.sub("", normalize("NFC", text)))
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)
