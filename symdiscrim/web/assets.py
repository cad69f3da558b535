"""The files of the page, which `serve` holds in memory and `site` writes to a folder."""

import json
import tomllib
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from symdiscrim.documents.messages import catalogue
from symdiscrim.documents.options import LANGUAGES
from symdiscrim.documents.writers.html import STYLE
from symdiscrim.examples import starters
from symdiscrim.web.request import Reply, SentProblem

PAGE = Path(__file__).with_name("page")
LARGEST_REQUEST = 100 * 2**20  # bytes
MEDIA_TYPES = {  # not from `mimetypes`, which on Windows may call JavaScript plain text
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
CATALOGUES = ("web", "form", "keys", "ask", "practise", "reviewing")


def page_files(
    settings: Mapping[str, Any], problems: Sequence[tuple[str, SentProblem]] = ()
) -> dict[str, bytes]:
    """`problems`, each with its title, are offered in place of the starters."""
    paths = (path for path in sorted(PAGE.rglob("*")) if path.suffix in MEDIA_TYPES)
    files = {path.relative_to(PAGE).as_posix(): path.read_bytes() for path in paths}
    files["document.css"] = STYLE.read_bytes()
    own = [{"title": title, **problem.json()} for title, problem in problems]
    shared = {"formats": _formats(), "largest": LARGEST_REQUEST, "problems": own}
    files["settings.json"] = json.dumps(shared | dict(settings)).encode()
    for lang in LANGUAGES:
        said = {f"{c}.{key}": s for c in CATALOGUES for key, s in catalogue(lang, c).items()}
        files[f"{lang}.json"] = json.dumps({"words": said, "examples": _examples(lang)}).encode()
    return files


def _formats() -> list[str]:
    needs = {"pdf": "typst", "docx": "docx"}
    return [*(name for name in needs if find_spec(needs[name])), "tex", "html", "md", "txt"]


def _examples(lang: str) -> list[Reply]:
    """The starters under translated titles, in the order of the catalogue of those titles."""
    texts, found = starters(), []
    for name, title in catalogue(lang, "examples").items():
        text = texts[name].replace(tomllib.loads(texts[name])["title"], title, 1)
        found.append({"title": title, **SentProblem(text).json()})
    return found
