"""Documents on their way from a worker to a file."""

from dataclasses import replace

from symdiscrim.core.writing.steps import Document
from symdiscrim.documents import Options, render

Draft = str | bytes | Document


def portable(document: Document) -> Document:
    """Without the cells of the sheet, which cannot leave their process."""
    parts = [
        replace(part, steps=tuple(replace(step, finds=()) for step in part.steps))
        for part in document.parts
    ]
    return replace(document, parts=tuple(parts))


def draft(document: Document, format: str, options: Options) -> Draft:
    """A PDF is left for the parent: Typst's threads do not survive a fork, and it would hang."""
    return portable(document) if format == "pdf" else render(document, format, options)


def finished(content: Draft, format: str, options: Options) -> str | bytes:
    return render(content, format, options) if isinstance(content, Document) else content
