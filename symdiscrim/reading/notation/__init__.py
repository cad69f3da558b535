"""One reader for mathematics in LaTeX or plain text. Nothing that it reads is ever run.

A text is cut into `tokens`, which `groups` nests by their brackets. Then `statements` reads `sums`
of `operands`. An operand can hold a statement, so it calls back through the abstract methods of
`Reader` and `Cursor`, and imports nothing above it. LaTeX for which these have no rule may go to
`wider`, which asks latex2sympy2. `typesetting` reads the same groups for their looks alone.
"""

from collections.abc import Mapping

from symdiscrim.core.forms import Form
from symdiscrim.reading import limits
from symdiscrim.reading.notation.dialect import (
    FUNCTION_NAMES,
    USUAL,
    Ambiguity,
    Ambiguous,
    Notation,
    Unreadable,
)
from symdiscrim.reading.notation.scripts import BETWEEN
from symdiscrim.reading.notation.statements import StatementReader
from symdiscrim.reading.notation.tokens import Token, tokenize
from symdiscrim.reading.notation.typesetting import as_typed

__all__ = [
    "BETWEEN",
    "FUNCTION_NAMES",
    "Ambiguous",
    "Notation",
    "Token",
    "Unreadable",
    "as_typed",
    "read_form",
    "readings",
    "tokenize",
]


def read_form(text: str, notation: Notation = USUAL) -> Form:
    """Return the formula as written. Raise Unreadable, or Ambiguous for a text like 1/2x."""
    return StatementReader(text, notation, {}).read()


def readings(text: str, notation: Notation = USUAL) -> list[Form]:
    """Every way to read the text, taking each kind of ambiguity the same way throughout.

    If the text is too long to be read so many times, Ambiguous is raised.
    """
    return list(dict.fromkeys(_readings(text, notation, {})))


def _readings(text: str, notation: Notation, choices: Mapping[Ambiguity, bool]) -> list[Form]:
    try:
        return [StatementReader(text, notation, choices).read()]
    except Ambiguous as error:
        if len(text) << len(choices) > limits.LONGEST_FORMULA // 2:
            raise
        sides = [{**choices, error.ambiguity: side} for side in (True, False)]
        found = [form for side in sides for form in _readings(text, notation, side)]
        if not (found or choices):
            raise
        return found
    except Unreadable:
        if not choices:
            raise
        return []
