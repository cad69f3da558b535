"""`site`: the page as a folder for any static host, with Python running in the browser."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from symdiscrim.core.errors import InputError
from symdiscrim.core.files import is_incidental, write_together
from symdiscrim.core.writing.steps import say
from symdiscrim.documents import LANGUAGES, Options, phrase
from symdiscrim.documents.refusals import refuses_in_lang
from symdiscrim.web.assets import page_files
from symdiscrim.web.interface import DEADLINE, refusal, too_slow
from symdiscrim.web.site.gathering import gather
from symdiscrim.web.site.packing import python_files
from symdiscrim.web.site.problems import offered

Name = str | PathLike[str]
RECORD = "site-files.txt"
FORMATS = ("tex", "html", "md", "txt")  # Typst and lxml have no wheels for browsers


@dataclass(frozen=True)
class Site:
    folder: Path
    size: int  # bytes
    downloads: Path  # a copy of this folder serves as `source` where there is no network
    remarks: tuple[str, ...]  # for the lecturer


@refuses_in_lang
def site(
    problems: Name | Sequence[Name],
    output: Name,
    *,
    source: Name | None = None,
    npm: str | None = None,
    pypi: str | None = None,
    lang: str | None = None,
) -> Site:
    """Write a folder in which students practise these problems, or the starters if there are none.

    Pyodide and the wheels come from the folder `source`, or from the registries `npm` and `pypi`.
    """
    options, folder = Options(lang=lang or "en"), Path(output)
    paths = [problems] if isinstance(problems, str | PathLike) else problems
    _earlier_files(folder, {})
    offers = [offered(Path(path), options) for path in paths]
    downloads = gather(None if source is None else Path(source), npm, pypi)
    python, packs, is_compiled = python_files(downloads)
    late = {code: refusal(too_slow(), code) for code in LANGUAGES}
    start = {"packs": packs, "deadline": DEADLINE, "late": late}
    settings = {"backend": "pyodide", "formats": FORMATS, "lang": lang}
    files = page_files(settings, [(offer.title, offer.problem) for offer in offers])
    files |= {**python, "python/start.json": json.dumps(start).encode()}
    record = {RECORD: "".join(f"{name}\n" for name in files)}
    write_together(folder, {**record, **files}, lambda: _earlier_files(folder, files))
    remarks = [
        say("console.of_problem", number=number, remarks=offer.remarks)
        for number, offer in enumerate(offers, 1)
        if offer.remarks
    ]
    if not is_compiled:
        remarks.append(say("site.not_compiled"))
    said = tuple(phrase(remark, options) for remark in remarks)
    return Site(folder, sum(map(len, files.values())), downloads, said)


def _earlier_files(folder: Path, coming: Mapping[str, bytes]) -> list[Path]:
    """Return the files of an earlier site. Only they may be replaced, and any others stay."""
    if folder.exists() and not folder.is_dir():
        raise InputError(str(folder), "this is a file", "Name a folder for the output.")
    if not (folder / RECORD).is_file():
        if not all(is_incidental(path.relative_to(folder)) for path in folder.glob("*")):
            fix = "Name a new folder, or one that `symdiscrim site` wrote."
            raise InputError(str(folder), "the folder already holds files", fix)
        return []
    listed = (folder / RECORD).read_text("utf-8", "replace").splitlines()
    earlier = {folder / name for name in listed}
    for path in (folder / name for name in coming):
        if path.is_dir() or (path.exists() and path not in earlier):
            why = "this is in the way, and is no part of the earlier site"
            raise InputError(str(path), why, "Move it, or choose another folder.")
    return [path for path in folder.rglob("*") if path in earlier]  # none is outside the folder
