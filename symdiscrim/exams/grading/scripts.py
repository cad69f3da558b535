"""Whose script a file is, which variant it answers, and where each problem begins."""

import os
import re
import unicodedata
from collections.abc import Iterable
from functools import partial
from itertools import accumulate
from pathlib import Path

from symdiscrim.core.errors import InputError

VARIANT = r"(?:variant|version|вариант|版|卷号)[\s_:#№.~-]*(?:no\.?\s*)?v?(\d{1,5})"
IN_NAME = rf"{VARIANT}|(?<![^\W_])v(?:ar)?[_-]?(\d{{1,5}})(?![^\W_])"
BARE_IN_NAME = r"^(\d{1,4})(?=$|[\s_-]+\D)|(?<=\D)[\s_-](\d{1,4})$"
HEADING = re.compile(
    r"(?:[\s#*_{\[(【]|\\[a-z]+\*?\{)*(?:(?:problem|задача|問題|问题)[\s~№]*(\d+)|第\s*(\d+)\s*[题問])"
)
LINES_SEARCHED = 60


def script_files(paths: Iterable[Path]) -> dict[str, Path]:
    """By student: the file's name without its suffix, after any folders that it lies in."""
    found: dict[str, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(str(path), "there is no such file or folder", "Check the name.")
        base = path if path.is_dir() else path.parent
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            inside = file.relative_to(base)
            if file.is_file() and not any(part.startswith((".", "~$")) for part in inside.parts):
                names = list(map(_legible, (inside.with_suffix(""), inside, file)))
                found[next((name for name in names if name not in found), names[-1])] = file
    if not found:
        raise InputError("scripts", "no script was found", "Name the folder that holds them.")
    return found


def _legible(path: Path) -> str:
    """A name that is not UTF-8, as from an old zip file, keeps its odd bytes as escapes."""
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def _numbers(pattern: str, text: str) -> set[int]:
    return {int(match[match.lastindex or 0]) for match in re.finditer(pattern, _folded(text))}


def variant_of(student: str, text: str, count: int) -> int:
    """From the script's line and its name, which must agree; else a bare number in the name."""
    opening = "\n".join(text.splitlines()[:LINES_SEARCHED])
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


def sections(text: str, count: int, scheme_title: str) -> list[str]:
    """The work on each problem. Other lines are blanked, so that line numbers hold.

    A model solution may be handed in as a test. Its marking scheme is not work.
    """
    lines = text.splitlines()
    start = next((i + 1 for i, line in enumerate(lines) if r"\begin{document}" in line), 0)
    owners = list(accumulate(lines, partial(_owner, count, scheme_title), initial=0))[1:]
    if count > 1 and text.strip() and not any(owners):
        why = "it does not say where each problem begins"
        raise InputError("", why, 'Put a line such as "Problem 2" before each.')
    pairs = list(enumerate(zip(lines, owners, strict=True)))
    return [
        "\n".join(
            line if i < start or (owner or 1) == problem else "" for i, (line, owner) in pairs
        )
        for problem in range(1, count + 1)
    ]


def _owner(count: int, scheme_title: str, before: int, line: str) -> int:
    """The problem that a line belongs to: 0 before any heading, and −1 in a marking scheme."""
    heading = HEADING.match(_folded(line[:200]))
    if heading and 1 <= (number := int(heading[1] or heading[2])) <= count:
        return number
    return -1 if re.sub(r"\\[a-z]+|[#*{}]", "", line).strip() == scheme_title else before
