"""The language and notation of a document."""

from dataclasses import dataclass

from symdiscrim.core.errors import InputError, words

LANGUAGES = ("en", "ja", "zh", "ru")
LOGARITHMS = ("log", "ln")
TRANSPOSE_MARKS = ("⊤", "T", "t", "'")


@dataclass(frozen=True)
class Options:
    lang: str = "en"
    log: str = "log"
    transpose: str = "⊤"
    decimal_comma: bool = False
    fragment: bool = False  # LaTeX for \input, or HTML for a page that has MathJax
    figures: bool = True
    width: int = 88  # columns of plain text
    encoding: str = "utf-8"  # plain text uses only the characters that this encoding has

    def __post_init__(self) -> None:
        choices = {"lang": LANGUAGES, "log": LOGARITHMS, "transpose": TRANSPOSE_MARKS}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in allowed:
                why = words("{value} is unknown", value=repr(value))
                raise InputError(name, why, words("Use one of: {names}", names=" ".join(allowed)))


DEFAULTS = Options()
