"""A value as it is handed over: as text, a list or a table, and as a message cites it."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import sympy as sp

from symdiscrim.core.errors import InputError, words
from symdiscrim.reading.notation.tokens import fold, in_quotes

# In double quotes, TOML and Python turn the start of \frac, \beta, \rho or \nu into these.
_ESCAPED = re.compile(r"[\a\b\f\v]|\r(?!\n)|\t(?=heta|imes|ext|au|frac|op|ilde)")
_ESCAPED_BREAK = re.compile(r"\n(?=u\b|eq?\b)")


def as_table(table: object, where: str) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        fix = words(
            "Start it with the line [{where}], and put key = value lines below.", where=where
        )
        why = words("a table of keys is needed, not {table}", table=quoted(table))
        raise InputError(where, why, fix)
    named = {str(key).strip(): value for key, value in table.items()}
    if len(named) < len(table):
        raise InputError(where, "two keys are spelt the same", "Keep one of them.")
    return named


def as_text(value: object, where: str, is_prose: bool = False) -> str:
    """Return the text, unless double quotes have turned a LaTeX command into a control character.

    A line break before u or e is taken for \\nu or \\ne, except in prose.
    """
    if not isinstance(value, str):
        why = words("text is needed, not {value}", value=quoted(value))
        raise InputError(where, why, "Put it in quotes.")
    if found := _ESCAPED.search(value) or (not is_prose and _ESCAPED_BREAK.search(value)):
        letter = "abtnvfr"[ord(found[0]) - 7]
        what = words("a form feed") if letter == "f" else words("a control character")
        why = words(
            "in double quotes \\{letter} is {what}, not the start of a LaTeX command",
            letter=letter,
            what=what,
        )
        raise InputError(where, why, r"Use single quotes: '\frac{1}{3}' (in Python, r'..').")
    return value


def is_list(value: object) -> bool:
    is_array = hasattr(value, "__len__") and bool(getattr(value, "shape", ()))
    return is_array or isinstance(value, list | tuple)


def as_list(value: Any) -> Sequence[Any]:
    """The items of a list, array, data frame or SymPy matrix; anything else is one item."""
    if isinstance(value, list | tuple):
        return value
    if not is_list(value):
        return [value]
    if hasattr(value, "to_numpy"):
        return list(value.to_numpy())
    is_flat = len(value.shape) == 1
    return list(value) if is_flat or type(value).__name__ == "ndarray" else list(value.tolist())


def quoted(value: object) -> str:
    """A value for a message, short and on one line."""
    if isinstance(value, str):
        shown = "".join(c if c.isprintable() else " " for c in value[:41])
        return in_quotes(shown)
    if isinstance(value, bool):
        return str(value).lower()
    if is_list(value) or isinstance(value, Mapping):
        return words("a list") if is_list(value) else words("a table")
    if hasattr(value, "as_integer_ratio"):
        return words("a number")
    return words("a {kind}", kind=type(value).__name__)


def brief(value: sp.Expr) -> str:
    """Write an exact value for a message: as a decimal if it is one, and never at great length."""
    if value.is_Rational and max(abs(value.p), value.q) > 10**17:
        return words("about {value}", value=value.evalf(17))
    if value.is_Rational and value.q > 1 and 10**17 % value.q == 0:
        return str(value.evalf(17)).rstrip("0") if abs(value) > 1e-4 else str(value)
    return str(value)[:80]


def nearest(word: str, known: Collection[str]) -> str | None:
    by_lower = {option.lower(): option for option in known}
    close = get_close_matches(fold(word[:60]).lower(), by_lower, n=1)
    return by_lower[close[0]] if close else None


def did_you_mean(name: str) -> str:
    return words("Did you mean {name}?", name=name)
