"""A table of the problem file: its keys, and the values that are words."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar, cast

from symdiscrim.core.errors import InputError
from symdiscrim.reading.notation.tokens import fold

Word = TypeVar("Word", bound=str)

TOP_KEYS = (
    *("title", "story", "ask", "variables", "classes", "points", "symbols", "assume"),
    *("data", "class_column", "test", "encoding", "decimal", "sheet"),
    *("covariance", "variance", "precision", "within", "between", "total", "separation"),
    *("priors", "model", "rule", "max_error", "reject_cost", "share", "alpha", "like"),
    *("conventions", "stepwise", "exam"),
)
CLASS_KEYS = (
    *("rows", "test_rows", "mean", "covariance", "variance", "n"),
    *("density", "support", "distribution", "likelihood", "prior", "cost_if_assigned"),
)
CONVENTION_KEYS = ("divisor", "cutoff", "between")
STEPWISE_KEYS = ("direction", "f_enter", "f_remove", "p_enter", "p_remove")
_HOMES = [
    (TOP_KEYS, "at the top of the file, above the first [table]"),
    (CLASS_KEYS, "under a class, such as [classes.A]"),
    (CONVENTION_KEYS, "under [conventions]"),
    (STEPWISE_KEYS, "under [stepwise]"),
]
_OTHER_WORDS = {
    "variance": ("sd", "std", "sigma", "deviation", "var"),
    "covariance": ("cov", "Sigma"),
    "mean": ("mu", "centre", "center", "centroid"),
    "classes": ("groups", "group", "populations"),
    "n": ("size", "count"),
    "rows": ("observations", "samples"),
    "cost_if_assigned": ("cost", "costs", "loss"),
}
# What TOML and Python make of the first letter of \frac, \beta, \rho, \theta, \nu ...
_ESCAPED = re.compile(r"[\a\b\f\v]|\r(?!\n)|\t(?=heta|imes|ext|au|frac|op|ilde)|\n(?=u\b|eq?\b)")


class Section:
    """A key whose value is None counts as absent."""

    def __init__(self, table: object, where: str, keys: Collection[str]) -> None:
        self.where = where
        self.values = {key: v for key, v in as_table(table, where).items() if v is not None}
        for key in self.values:
            if key not in keys:
                raise InputError(self.at(key), "this key is not known here", _advice(key, keys))

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def at(self, key: str) -> str:
        return f"{self.where}.{key[:60]}" if self.where else key[:60]

    def among(self, *keys: str) -> list[str]:
        return [key for key in keys if key in self.values]

    def one_of(self, *keys: str) -> str | None:
        """The one key given of several that say the same thing."""
        first, *others = self.among(*keys) or [""]
        if others:
            why = f"{first} and {others[0]} are both given, and either settles the other"
            raise InputError(self.at(others[0]), why, "Keep one of them.")
        return first or None

    def text(self, key: str) -> str:
        return as_text(self.values.get(key, ""), self.at(key))

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of distinct texts; one text alone serves for a list."""
        found: dict[str, None] = {}
        for item in as_list(self.values.get(key, ())):
            if not (text := as_text(item, self.at(key)).strip()):
                raise InputError(self.at(key), "an entry is empty", "Remove it.")
            if text in found:
                raise InputError(self.at(key), f"{quoted(text)} is listed twice", "List it once.")
            found[text] = None
        return tuple(found)

    def choice(self, key: str, options: Sequence[Word], default: Word) -> Word:
        if key not in self.values:
            return default
        typed = self.values[key]
        word = fold(typed).lower().strip() if isinstance(typed, str) else ""
        word = re.sub(r"[\s_−–-]+", "-", word)
        if word not in options:
            listed = ", ".join(f'"{option}"' for option in options)
            raise InputError(self.at(key), f"{quoted(typed)} is not a choice", f"Write {listed}.")
        return cast(Word, word)


def as_table(table: object, where: str) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        fix = f"Start it with the line [{where}], and put key = value lines below."
        raise InputError(where, f"a table of keys is needed, not {quoted(table)}", fix)
    named = {str(key).strip(): value for key, value in table.items()}
    if len(named) < len(table):
        raise InputError(where, "two keys are spelt the same", "Keep one of them.")
    return named


def as_text(value: object, where: str) -> str:
    if not isinstance(value, str):
        raise InputError(where, f"text is needed, not {quoted(value)}", "Put it in quotes.")
    if found := _ESCAPED.search(value):
        letter = "abtnvfr"[ord(found[0]) - 7]
        what = "a form feed" if letter == "f" else "a control character"
        why = f"in double quotes \\{letter} is {what}, not the start of a LaTeX command"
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
        return f"“{shown if len(shown) <= 40 else shown[:39] + '…'}”"
    if isinstance(value, bool):
        return str(value).lower()
    if is_list(value) or isinstance(value, Mapping):
        return "a list" if is_list(value) else "a table"
    return "a number" if hasattr(value, "as_integer_ratio") else f"a {type(value).__name__}"


def nearest(word: str, known: Collection[str]) -> str | None:
    by_lower = {option.lower(): option for option in known}
    close = get_close_matches(fold(word[:60]).lower(), by_lower, n=1)
    return by_lower[close[0]] if close else None


def _advice(key: str, keys: Collection[str]) -> str:
    meant = next((k for k, words in _OTHER_WORDS.items() if key in words and k in keys), None)
    for home, place in _HOMES:
        if key in home:
            twin = next((k for k in (key + "s", key.removesuffix("s")) if k in keys), None)
            return f"It belongs {place}." + (f" Did you mean {twin}?" if twin else "")
    if meant := meant or nearest(key, keys):
        return f"Did you mean {meant}?"
    return f"The keys are {', '.join(keys)}."
