"""An author's own words: mathematics between dollars, and the givens that they state."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import isqrt
from typing import Any

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.errors import InputError
from symdiscrim.core.forms import Form, Name, op, rewrite, walk
from symdiscrim.core.givens import Entry, Wording, givens, scalars
from symdiscrim.core.problem import Problem
from symdiscrim.core.writing.display import show
from symdiscrim.core.writing.numerals import Style
from symdiscrim.core.writing.steps import Prose, Say, say
from symdiscrim.reading import limits
from symdiscrim.reading.notation import Unreadable, as_typed
from symdiscrim.reading.notation.tokens import fold
from symdiscrim.reading.problem_file.placeholders import PLACEHOLDER, quoted_value

# Pandoc's rule: no space just inside either dollar, and no digit after the second. $5 is a price.
MATHEMATICS = re.compile(
    r"(?P<dollar>\\\$)"
    r"|\$\$(?P<displayed>(?>[^$\\]|\\.)++)\$\$"
    r"|\$(?!\s)(?P<inline>(?>[^$\\]|\\.)++)(?<!\s)\$(?!\d)",
    re.DOTALL,
)
MOST_ROWS_TOLD = 24
STAND_IN = 0xF0000  # the first of the private characters that stand for placeholders in a formula
_NUMERAL = re.compile(
    r"(?<![A-Za-z\d_.^])(-?\d{1,20}(?:\.\d{1,20})?)(?:/([1-9]\d{0,20})|\s?(\\?%))?"
)
_LISTS = re.compile(r"[(\[][-\d.,;/\s()\[\]]*+|matrix\}[-\d./\s&\\]*+")
_LINE_BREAK = re.compile(r"(?<=[\u2e80-\uffef])\s*\n\s*(?=[\u2e80-\uffef])")  # needs no space
# How a text says "five times" or "= 5". Any other small number may merely count things.
_FACTOR = r"(?:\b|(?<=[\u2e80-\uffef]))(?:{})[\s$-]*(?:times|fold|倍|раз)|=\s*{}(?![.,]?\d)"
_NUMBER_WORDS = {
    number: "|".join(names)
    for number, *names in zip(
        range(2, 11),
        ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"],
        ["два", "три", "четыре", "пять", "шесть", "семь", "восемь", "девять", "десять"],
        ["[二两]", *"三四五六七八九十"],
        strict=True,
    )
}
_TWICE = r"\b(?:twice|doubled?|вдвое)\b"
LEAST_TELLING = 10


class WordingReader:
    """`remarks` collects the formulas that had to stay as text."""

    def __init__(self, problem: Problem, where: str) -> None:
        self.problem, self.where = problem, where
        self.remarks: list[Say] = []
        self._quoted: dict[Entry, list[Any]] = defaultdict(list)

    def read(self, text: str, changed: Iterable[Entry] = ()) -> Wording:
        """A part's text is about the givens that it has `changed`, so any number may be one."""
        blocks = (_LINE_BREAK.sub("", block) for block in re.split(r"\n\s*\n", text))
        paragraphs = [" ".join(block.split()) for block in blocks if block.strip()]
        read = tuple(Prose(tuple(filter(None, self._pieces(each)))) for each in paragraphs)
        told = self._told(text, set(changed)) if text else frozenset()
        return Wording(text, read, told, bool(self._quoted))

    def _pieces(self, text: str) -> Iterator[str | Form]:
        position = 0
        for found in MATHEMATICS.finditer(text):
            yield from self._words(text[position : found.start()])
            yield from ["$"] if found["dollar"] else self._formula(found)
            position = found.end()
        yield from self._words(text[position:])

    def _words(self, text: str) -> Iterator[str | Form]:
        position = 0
        for placeholder in PLACEHOLDER.finditer(text):
            if (value := self._value(placeholder)) is not None:
                yield from (text[position : placeholder.start()], value)
                position = placeholder.end()
        yield text[position:]

    def _formula(self, found: re.Match[str]) -> Iterable[str | Form]:
        values: dict[Form, Form] = {}

        def stand_in(placeholder: re.Match[str]) -> str:
            is_latex = re.search(r"[\w^]$", placeholder.string[: placeholder.start()])  # S_{within}
            if (is_latex and "." not in placeholder[0]) or not (value := self._value(placeholder)):
                return placeholder[0]
            values[Name(letter := chr(STAND_IN + len(values)))] = value
            return f"{{{letter}}}"

        formula = found["displayed"] or found["inline"]
        with suppress(Unreadable):
            if len(formula) <= limits.LONGEST_FORMULA:
                typed = as_typed(PLACEHOLDER.sub(stand_in, formula))
                if values.keys() <= set(walk(typed)):  # no stand-in has got a subscript or a bar
                    return [rewrite(typed, values.get)]
        self.remarks.append(say("parts.not_typeset", where=self.where, formula=found[0][:80]))
        return self._words(found[0])

    def _value(self, placeholder: re.Match[str]) -> Form | None:
        """Braces that name no given are the author's own text."""
        if placeholder[1] in self.problem.labels:
            return None
        try:
            entry, value = quoted_value(placeholder, self.problem, self.where)
        except InputError:
            if _has_typing_slip(placeholder[1], self.problem):
                self.remarks.append(say("parts.not_filled", where=self.where, name=placeholder[0]))
            return None
        self._quoted[entry] += scalars(value)
        style = Style(self.problem.decimals)
        if isinstance(value, Matrix) and value.cols == 1 < value.rows:  # a column would be too tall
            return op("tuple", *[show(entry, style) for entry in value]).T
        return show(value, style)

    def _told(self, text: str, changed: set[Entry]) -> frozenset[Entry]:
        """A given is told by placeholders, or by a list in brackets that holds just its numbers.

        A lone number in a story may be anything, so it tells nothing.
        """
        text = fold(PLACEHOLDER.sub(lambda found: f"{{{found[1]}}}", text)).replace("−", "-")
        lists = [numbers_in(each) for each in _LISTS.findall(text)]

        def is_told(entry: Entry, value: Any) -> bool:
            if entry.key in ("rows", "test_rows", "points") and len(value) > MOST_ROWS_TOLD:
                return False
            own = scalars(value)
            if entry in self._quoted:
                return Counter(_distinct(entry, own)) <= Counter(self._quoted[entry])
            if not all(number.is_Rational for number in own):
                return False
            numbers = [Fraction(number.p, number.q) for number in own]
            is_scalar = len(numbers) == 1 or entry.key == "costs"
            is_said = entry in changed and all(_says(text.lower(), n) for n in numbers)
            return is_said if is_scalar else numbers in lists

        return frozenset(entry for entry, v in givens(self.problem).items() if is_told(entry, v))


def is_telling(number: Fraction) -> bool:
    """Whether it is too particular to stand in a text by chance."""
    return number.denominator > 1 or abs(number) >= LEAST_TELLING


def _says(text: str, number: Fraction) -> bool:
    if is_telling(number) and number in numbers_in(text):
        return True
    spellings = f"{number}|{_NUMBER_WORDS.get(int(number), number)}"
    is_factor = number.denominator == 1 and re.search(_FACTOR.format(spellings, number), text)
    return bool(is_factor or (number == 2 and re.search(_TWICE, text)))


def _distinct(entry: Entry, numbers: list[Any]) -> list[Any]:
    """A symmetric matrix is told by the entries on and above its diagonal."""
    size = isqrt(len(numbers))
    is_symmetric = entry.key in ("covariance", "precision", "within", "between", "total")
    return [x for i, x in enumerate(numbers) if not is_symmetric or i // size <= i % size]


def _has_typing_slip(name: str, problem: Problem) -> bool:
    """Whether it begins as a placeholder does, with a class and a dot."""
    return "." in name and name.removeprefix("classes.").partition(".")[0] in problem.labels


def numbers_in(text: str) -> list[Fraction]:
    """The numbers in a text: 0.3, 3/10, 30%, or a fraction in LaTeX."""
    found = _NUMERAL.findall(re.sub(r"\\[dt]?frac\{?(\d+?)\}?\{?(\d+)\}?", r"\1/\2", text))
    return [
        Fraction(top) / (100 if percent else int(bottom or 1)) for top, bottom, percent in found
    ]
