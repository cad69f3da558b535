"""Checking hand calculations: the first wrong line, its slip, and the error followed through.

script → statements → judges, which match each link against the sheets of the key and the ledger.
"""

import re
import unicodedata
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from symdiscrim.core.errors import InputError
from symdiscrim.core.problem import Problem
from symdiscrim.documents import Options
from symdiscrim.marking.key import Key
from symdiscrim.marking.marker import judge_script
from symdiscrim.marking.report import Report
from symdiscrim.marking.verdicts import Entry, Verdict
from symdiscrim.reading.problem_file import read_problem

__all__ = ["Entry", "Key", "Report", "Verdict", "check", "mark", "read_work"]

File = str | PathLike[str]
LARGEST_WORK = 2_000_000  # bytes
MOST_LINES = 5000
NOT_WORK = (".html", ".htm", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".ipynb")
SAVE_AS_TEXT = "Save it as LaTeX, Markdown or plain text, with the encoding UTF-8."


def check(
    problem: File | Mapping[str, Any] | Problem | None = None,
    work: File | None = None,
    *,
    text: str | None = None,
    **options: Any,
) -> Report:
    """Check the file `work`, or the string `text`, against a problem or by itself.

    A path alone is the work. The `options` are fields of `documents.Options`, such as `lang`.
    """
    if work is None and text is None and isinstance(problem, str | PathLike):
        problem, work = None, problem
    if (work is None) == (text is None):
        raise InputError("work", "there must be one script", "Give either its path or `text`.")
    chosen = Options(**options)
    given = problem if problem is None or isinstance(problem, Problem) else read_problem(problem)
    key = Key(given)
    report = mark(key, read_work(work) if work else text or "", Path(work).name if work else "")
    report.options = chosen
    report.inputs = (*key.problem.sources, *([Path(work)] if work else []))
    return report


def mark(key: Key, text: str, name: str = "") -> Report:
    """One script against a key, which keeps what it works out for the next."""
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))
    if max(text.count("\n"), text.count("\\begin")) > MOST_LINES:
        why = f"it is longer than the limit of {MOST_LINES} lines"
        raise InputError(name or "work", why, "Check it in parts.")
    return Report(key, judge_script(key, text), name)


def read_work(path: File) -> str:
    name = str(path)
    if Path(path).suffix.lower() == ".toml":
        raise InputError(
            name, "this is a problem file", "Name the work after it: check PROBLEM WORK."
        )
    if (suffix := Path(path).suffix.lower()) in NOT_WORK:
        raise InputError(name, f"work cannot be read from a {suffix} file", SAVE_AS_TEXT)
    try:
        with Path(path).open("rb") as file:
            content = file.read(LARGEST_WORK + 1)
        if len(content) > LARGEST_WORK:
            why = f"the file is larger than the limit of {LARGEST_WORK} bytes"
            raise InputError(name, why, "Check it in parts.")
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(name, "it is not text in UTF-8", SAVE_AS_TEXT) from None
    except OSError as error:
        why = f"cannot be read ({error.strerror})"
        raise InputError(name, why, "Check the name and the folder.") from None
