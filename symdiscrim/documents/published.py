"""What solutions and reports share: writing themselves out, and showing in a notebook."""

from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import Any

from symdiscrim.core.writing.steps import Document
from symdiscrim.documents.formats import render, save
from symdiscrim.documents.options import DEFAULTS, Options
from symdiscrim.documents.refusals import refusing_in


class Published(ABC):
    """Each method takes fields of `Options` as keywords, such as `lang="ja"`."""

    options: Options = DEFAULTS
    inputs: tuple[Path, ...] = ()  # files that `save` must not replace

    @property
    @abstractmethod
    def document(self) -> Document: ...

    def text(self, **changes: Any) -> str:
        return self._render("text", changes)

    def latex(self, *, fragment: bool | None = None, **changes: Any) -> str:
        if fragment is not None:
            changes["fragment"] = fragment
        return self._render("tex", changes)

    def markdown(self, **changes: Any) -> str:
        return self._render("md", changes)

    def html(self, **changes: Any) -> str:
        return self._render("html", changes)

    def save(self, path: str | Path, **changes: Any) -> None:
        """The suffix picks the format: .txt, .tex, .md, .html, .pdf or .docx."""
        with refusing_in(changes.get("lang", self.options.lang)):
            save(self.document, path, replace(self.options, **changes), self.inputs)

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from symdiscrim.documents.writers.html import HtmlWriter

        return HtmlWriter(replace(self.options, fragment=False)).articles([self.document])

    def _repr_markdown_(self) -> str:
        """What a notebook keeps when it is exported to LaTeX or shown without its HTML."""
        return self.markdown(figures=False)

    def _render(self, format: str, changes: dict[str, Any]) -> str:
        with refusing_in(changes.get("lang", self.options.lang)):
            return str(render(self.document, format, replace(self.options, **changes)))
