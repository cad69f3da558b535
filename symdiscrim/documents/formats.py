"""Choosing a writer by format, and saving what it writes."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.files import write_whole
from symdiscrim.core.writing.steps import Document, Inline
from symdiscrim.documents.options import DEFAULTS, Options

_WRITERS = {  # imported when first used
    "text": ("terminal", "TextWriter"),
    "tex": ("latex", "LatexWriter"),
    "md": ("markdown", "MarkdownWriter"),
    "html": ("html", "HtmlWriter"),
    "pdf": ("pdf", "PdfWriter"),
    "docx": ("word", "WordWriter"),
}
FORMATS = tuple(_WRITERS)
SUFFIXES = {f".{'txt' if name == 'text' else name}": name for name in FORMATS}


def render(
    documents: Document | Sequence[Document], format: str, options: Options = DEFAULTS
) -> str | bytes:
    """Return one file, as bytes for pdf and docx. Each document starts on a new page."""
    if format not in _WRITERS:
        why = words("{value} is unknown", value=repr(format))
        raise InputError("format", why, words("Use one of: {names}", names=" ".join(FORMATS)))
    module, name = _WRITERS[format]
    writer = getattr(import_module(f"{__package__}.writers.{module}"), name)(options)
    listed = [documents] if isinstance(documents, Document) else documents
    written: str | bytes = writer.write(listed)
    return written


def extra(name: str) -> ModuleType:
    """Import a module of the `documents` extra, or say how to install it."""
    try:
        return import_module(name)
    except ImportError:
        why = "PDF and Word files need the `documents` extra"
        raise InputError("", why, "Run: pip install typst python-docx") from None


def format_of(path: str | Path) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        why = (
            words("the suffix {suffix} names no format", suffix=suffix)
            if suffix
            else "the name has no suffix"
        )
        fix = words("End the name with one of: {names}", names=" ".join(SUFFIXES))
        raise InputError(str(path), why, fix)
    return SUFFIXES[suffix]


def save(
    documents: Document | Sequence[Document],
    path: str | Path,
    options: Options = DEFAULTS,
    inputs: Iterable[Path] = (),
) -> None:
    """Write in the format that the suffix names, unless `path` is one of the `inputs`."""
    write_whole(Path(path), render(documents, format_of(path), options), inputs)


def phrase(item: Inline, options: Options = DEFAULTS) -> str:
    """A sentence or a formula as one line of plain text."""
    from symdiscrim.documents.writers.terminal import TextWriter

    return TextWriter(options).phrase(item)
