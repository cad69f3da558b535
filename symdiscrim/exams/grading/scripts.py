"""Whose script a file is, which variant it answers, and where each problem begins."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from symdiscrim.core.errors import InputError

NUMBER = r"[\s_:#№.~*${}-]*(?:no\.?\s*)?v?(\d{1,5})"
# Not "inversion 2×2" or "инвариант 2", nor a template's "version 1.3".
WORD = r"(?<![a-zа-я])(?:variant|вариант|version(?!\W*\d+\.\d))|版|卷号"
VARIANT = rf"(?m)(?:{WORD}){NUMBER}|^[ #*]*(\d{{1,4}})(?:-?й)? +вариант[ .*]*$"
IN_NAME = (
    rf"(?:variant|version|вариант|版|卷号){NUMBER}|(?<![^\W_])v(?:ar)?[_-]?(\d{{1,5}})(?![^\W_])"
)
BARE_IN_NAME = r"^(\d{1,4})(?=$|[\s_-]+\D)|(?<=\D)[\s_-](\d{1,4})$"
HEADING = re.compile(
    r"(?:[\s#*_{\[(【]|\\[a-z]+\b)*"
    r"(?:(?:problem|задача|問題|问题)(?:[\s~№#]|no\.)*(\d+)|第\s*(\d+)\s*[题問])"
)
LINES_SEARCHED = 60


def script_files(paths: Iterable[Path]) -> dict[str, Path]:
    """By student: the file's name without its suffix, after any folders that it lies in.

    Files that would share a name keep their suffixes, or else their whole paths.
    """
    within = {file: inside for path in paths for file, inside in _files(path)}
    if not within:
        raise InputError("scripts", "no script was found", "Name the folder that holds them.")
    names = {
        file: [_legible(name) for name in (_without_suffix(inside), inside, file)]
        for file, inside in within.items()
    }
    uses = Counter(name for choices in names.values() for name in set(choices))
    return {
        next((name for name in choices if uses[name] == 1), choices[-1]): file
        for file, choices in names.items()
    }


def _files(path: Path) -> Iterator[tuple[Path, Path]]:
    """Each with its place in the folder. A broken link counts, so that the teacher hears of it."""
    if not path.exists():
        raise InputError(str(path), "there is no such file or folder", "Check the name.")
    if not path.is_dir():
        yield path, Path(path.name)
        return
    for file in sorted(path.rglob("*")):
        inside = file.relative_to(path)
        is_hidden = any(part.startswith((".", "~$")) for part in inside.parts)
        if not is_hidden and (file.is_file() or not file.exists()):
            yield file, inside


def _without_suffix(path: Path) -> Path:
    """What follows the stop in "J. Smith" is no suffix."""
    return path if " " in path.suffix else path.with_suffix("")


def _legible(path: Path) -> str:
    """A name that is not UTF-8, as from an old zip file, keeps its odd bytes as escapes."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _numbers(pattern: str, text: str) -> set[int]:
    return {int(match[match.lastindex or 0]) for match in re.finditer(pattern, _folded(text))}


def _preamble_length(lines: list[str]) -> int:
    return next((i + 1 for i, line in enumerate(lines) if r"\begin{document}" in line), 0)


def variant_of(student: str, text: str, count: int) -> int:
    """From the script's line and its name, which must agree; else a bare number in the name."""
    lines = text.splitlines()
    opening = "\n".join(lines[: _preamble_length(lines) + LINES_SEARCHED])
    stated = _numbers(VARIANT, opening) | _numbers(IN_NAME, student)
    numbers = stated or _numbers(BARE_IN_NAME, student.rpartition("/")[2])
    fix = 'Put a line such as "Variant 7" at its top, or v07 in its name.'
    if len(numbers) != 1:
        listed = " and ".join(map(str, sorted(numbers)))
        raise InputError(
            "", f"it names the variants {listed}" if numbers else "it names no variant", fix
        )
    if not 1 <= (number := numbers.pop()) <= count:
        raise InputError("", f"the exam has no variant {number}", fix)
    return number


def is_heading(line: str) -> bool:
    """Whether a line only names the variant or a problem, or belongs to a LaTeX preamble."""
    folded = _folded(line[:200])
    names_place = HEADING.match(folded) or re.search(VARIANT, folded)
    return bool(names_place and "=" not in line) or line.startswith(
        ("%", r"\doc", r"\use", r"\newc", r"\setl")
    )


class Section(NamedTuple):
    """The work on one problem, with other lines blanked so that line numbers hold."""

    work: str
    starts: dict[int, str]  # the headings at which the script turns to it, by line


def sections(text: str, count: int, scheme_title: str) -> list[Section]:
    """A model solution may be handed in as a test. Its marking scheme is not work."""
    lines = text.splitlines()
    preamble = _preamble_length(lines)
    before = list(accumulate(lines, partial(_owner, count, scheme_title), initial=0))
    owners = before[1:]
    if count > 1 and text.strip() and not any(owners):
        why = "it does not say where each problem begins"
        raise InputError("", why, 'Put a line such as "Problem 2" before each.')

    def section(problem: int) -> Section:
        own = [i < preamble or (owner or 1) == problem for i, owner in enumerate(owners)]
        kept = (line * is_own for line, is_own in zip(lines, own, strict=True))
        starts = {i + 1: x for i, x in enumerate(lines) if owners[i] == problem != before[i]}
        return Section("\n".join(kept), starts)

    return [section(problem) for problem in range(1, count + 1)]


def _owner(count: int, scheme_title: str, before: int, line: str) -> int:
    """The problem that a line belongs to: 0 before any heading, and −1 in a marking scheme."""
    heading = HEADING.match(_folded(line[:200]))
    if heading and 1 <= (number := int(heading[1] or heading[2])) <= count:
        return number
    return -1 if re.sub(r"\\[a-z]+|[#*{}]", "", line).strip() == scheme_title else before
