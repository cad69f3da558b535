"""A lecturer's problem as it is published: with its tables, and without paths or comments."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from symdiscrim.core.errors import InputError, located, words
from symdiscrim.core.files import file_stems
from symdiscrim.core.writing.steps import Inline, paragraph, say
from symdiscrim.documents import Options
from symdiscrim.documents.refusals import translated
from symdiscrim.exams.output.problem_file import toml
from symdiscrim.methods.outline.statement import is_assumption
from symdiscrim.reading.problem_file import read_problem, read_source
from symdiscrim.reading.suffixes import PACKAGES, WORKBOOKS
from symdiscrim.reading.tables.grids import ReadOptions
from symdiscrim.reading.tables.grids.text_files import text_of
from symdiscrim.solution import Solution
from symdiscrim.web.practising.exercise import exercise_of
from symdiscrim.web.practising.numbers import as_set
from symdiscrim.web.request import SentProblem


class Offer(NamedTuple):
    title: str
    problem: SentProblem
    remarks: Inline  # how the problem was read, if that needs saying


def offered(path: Path, options: Options) -> Offer:
    """Solve the problem and set it for practice, so that the lecturer meets any refusal first."""
    keys = read_source(path, options.lang)
    with located(str(path)):
        problem = read_problem(keys, folder=path.parent, lang=options.lang)
        Solution(problem, options).html()
        sent = _sent(keys, path.parent, list(dict.fromkeys(problem.sources)), options.lang)
    remarks = [remark for remark in problem.remarks if not is_assumption(remark)]
    try:
        exercise_of(as_set(sent, options), options).paper()
    except InputError as error:
        remarks.append(say("site.only_solved", refusal=translated(error.message, options.lang)))
    return Offer(problem.title or path.stem, sent, paragraph(*remarks) if remarks else "")


def _sent(keys: dict[str, Any], folder: Path, tables: list[Path], lang: str) -> SentProblem:
    stems = file_stems(table.stem for table in tables)
    names = {table: stem + table.suffix for table, stem in zip(tables, stems, strict=True)}
    contents = tuple((names[table], _content(table, keys, lang)) for table in tables)
    return SentProblem(toml(_renamed(keys, folder, names)).lstrip(), contents)


def _content(table: Path, keys: Mapping[str, Any], lang: str) -> bytes:
    """Text becomes UTF-8, since a guess at its encoding would depend on the student's language."""
    if kind := PACKAGES.get(table.suffix.lower()):
        why = words("a browser cannot read {kind} files", kind=kind)
        raise InputError(table.name, why, "Export the table as .csv.")
    content = table.read_bytes()
    if table.suffix.lower() in WORKBOOKS or keys.get("encoding"):
        return content
    heading = str(keys.get("class_column", ""))
    return text_of(content, table.name, ReadOptions(lang=lang), heading)[0].encode()


def _renamed(value: Any, folder: Path, names: Mapping[Path, str]) -> Any:
    """The value, with a bare name for each path to a table."""
    if isinstance(value, dict):
        return {key: _renamed(item, folder, names) for key, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, folder, names) for item in value]
    return names.get(folder / value, value) if isinstance(value, str) else value
