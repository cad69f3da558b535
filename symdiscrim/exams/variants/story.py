"""The author's words on a paper whose numbers change."""

import re
from collections.abc import Mapping, Set
from dataclasses import replace
from fractions import Fraction
from typing import Any

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.forms import Form, Name, walk
from symdiscrim.core.givens import Entry, Wording, givens, members, scalars
from symdiscrim.core.problem import Problem
from symdiscrim.documents import Options, phrase
from symdiscrim.documents.formulas.latex import latex
from symdiscrim.exams.settings import Settings
from symdiscrim.reading.problem_file.placeholders import PLACEHOLDER, quoted_value
from symdiscrim.reading.problem_file.wording import MATHEMATICS, numbers_in

LEAST_TELLING = 10


def with_exam_story(settings: Settings, problem: Problem) -> Problem:
    """Take the story under [exam]. Outside mathematics all its braces are placeholders, but {{."""
    if not settings.story:
        return problem

    def checked(found: re.Match[str]) -> str:
        if found["brace"]:
            return found[0][0]
        if placeholder := PLACEHOLDER.fullmatch(found[0]):
            quoted_value(placeholder, problem, "exam.story")
        return found[0]

    pattern = rf"{MATHEMATICS.pattern}|(?P<brace>\{{\{{|\}}\}})|{PLACEHOLDER.pattern}"
    return replace(
        problem, story=Wording(re.sub(pattern, checked, settings.story, flags=re.DOTALL))
    )


def filled(story: Wording, options: Options) -> str:
    """The story with its numbers in place, for a variant's problem file."""
    if not story.is_filled_in:
        return story.text

    def written(piece: str | Form) -> str:
        if isinstance(piece, str):
            return piece.replace("$", r"\$")
        is_numbers = not any(isinstance(node, Name) for node in walk(piece))
        return phrase(piece, options) if is_numbers else f"${latex(piece).strip()}$"

    return "\n\n".join("".join(map(written, each.pieces)) for each in story.paragraphs)


def check_words(settings: Settings, problem: Problem) -> None:
    """Refuse a story or a part that would go on quoting the original numbers."""
    changing = {e: value for e, value in givens(problem).items() if e not in settings.fixed}
    if not settings.story:
        _check_text("story", problem.story.text, changing)
    for number, part in enumerate(problem.parts, 1):
        own = givens(part.problem or problem)  # what a part changes is the same on every paper
        kept = {n for e, value in own.items() if changing.get(e) != value for n in _numbers(value)}
        for key, text in (("text", part.text.text), ("answer", part.answer.text)):
            shared = {e: value for e, value in changing.items() if own.get(e) == value}
            _check_text(f"parts[{number}].{key}", text, shared, kept)


def _check_text(
    where: str, text: str, changing: Mapping[Entry, Any], kept: Set[Fraction] = frozenset()
) -> None:
    """A list is quoted if all its numbers are, and so "class 2" does not quote the mean (2, 7).

    Any one number is enough if it is not whole, or is large, since that is hardly chance.
    """
    quoted = set(map(abs, numbers_in(PLACEHOLDER.sub(_unless_named, text)))) - kept
    for entry, value in changing.items() if quoted else ():
        lists = map(_numbers, members(value) if entry.key in ("rows", "points") else [value])
        for numbers in lists:
            stale = quoted & numbers
            is_telling = any(x.denominator > 1 or x >= LEAST_TELLING for x in stale)
            if stale and (stale == numbers or is_telling):
                why = words(
                    "it quotes {number}, which may be {entry} and will change",
                    number=f"{float(max(stale)):g}",
                    entry=entry,
                )
                fix = words('Write {{{entry}}} for it, or fix "{entry}" under [exam].', entry=entry)
                raise InputError(where, why, fix)


def _unless_named(braces: re.Match[str]) -> str:
    """Drop a subscript, an exponent, or a placeholder that holds a position."""
    is_script = braces.string[: braces.start()].endswith(("_", "^"))
    return "" if is_script or (braces[2] and not braces[1].isdigit()) else braces[0]


def _numbers(value: Any) -> set[Fraction]:
    return {abs(Fraction(x.p, x.q)) for x in scalars(value) if x.is_Rational}
