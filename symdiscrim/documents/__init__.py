"""The document tree in every format and language. Nothing here knows any statistics."""

from symdiscrim.documents.formats import FORMATS, format_of, phrase, render, save
from symdiscrim.documents.options import LANGUAGES, LOGARITHMS, TRANSPOSE_MARKS, Options
from symdiscrim.documents.published import Published

__all__ = [
    "FORMATS",
    "LANGUAGES",
    "LOGARITHMS",
    "TRANSPOSE_MARKS",
    "Options",
    "Published",
    "format_of",
    "phrase",
    "render",
    "save",
]
