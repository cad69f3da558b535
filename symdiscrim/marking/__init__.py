"""Checking hand calculations: the first wrong line, its slip, and the error followed through.

Each folder imports only those above it.

    script     text, cut into statements, remarks and tables
    numerics   whether two formulas agree to the digits written
    key        what the problem fixes: values, conditions and the usual names
    steps      the claims of a script, and whether each step holds by itself
    binding    which quantity each claim is, and what follows from a mistake

`blame` then gives the verdicts, and `comments` explains them. In a question in parts, `parts` says
which key each line is marked against. `places` says where a line of a Word file is.
"""

from collections.abc import Mapping
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any

from symdiscrim.core.errors import InputError
from symdiscrim.core.problem import Problem
from symdiscrim.documents import Options
from symdiscrim.documents.refusals import refuses_in_lang
from symdiscrim.marking.key.answer_key import Key
from symdiscrim.marking.marker import Script
from symdiscrim.marking.numerics.balls import precision
from symdiscrim.marking.parts import ScriptInParts, kept_keys
from symdiscrim.marking.places import add_places
from symdiscrim.marking.report import Report
from symdiscrim.marking.script.files import (
    File,
    Work,
    is_document,
    opens_scheme,
    work_at,
)
from symdiscrim.marking.verdicts import Entry, Verdict
from symdiscrim.reading.problem_file import read_problem

__all__ = ["Entry", "File", "Key", "Report", "Verdict", "check", "mark"]


@refuses_in_lang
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
    if problem is not None and not isinstance(problem, Problem):
        problem = read_problem(problem, lang=chosen.lang)
    read = work_at(work, chosen.lang) if work else Work(text or "")
    lines = list(takewhile(lambda line: not opens_scheme(line), read.text.split("\n")))
    script = "\n".join(lines)
    name = Path(work).name if work else ""
    keys = kept_keys(problem, 3, precision(script))
    report = ScriptInParts(keys, script, name).report
    if problem and problem.space:  # two variables give the plainer counter-example
        small = kept_keys(problem, 2, precision(script))
        report = report.joined_by(ScriptInParts(small, script, name).report)
    unread = tuple(line for line in read.unread if line <= len(lines))
    add_places(report, Work(script, unread), is_document(name))
    report.options = chosen
    report.inputs = (*keys.plain.problem.sources, *([Path(work)] if work else []))
    return report


def mark(key: Key, text: str, name: str = "") -> Report:
    """One script against a key, which keeps what it works out for the next."""
    return Script(key, text, name).report
