"""A table of the problem file: its keys, and the values that are words."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from symdiscrim.core.errors import InputError, joined_by, words
from symdiscrim.reading.notation.tokens import fold
from symdiscrim.reading.values.typed import (
    as_list,
    as_table,
    as_text,
    did_you_mean,
    nearest,
    quoted,
)

T = TypeVar("T")
Word = TypeVar("Word", bound=str)

TOP_KEYS = (
    *("title", "story", "ask", "variables", "classes", "points", "symbols", "assume"),
    *("data", "class_column", "test", "encoding", "decimal", "sheet"),
    *("covariance", "variance", "precision", "within", "between", "total", "separation"),
    *("priors", "model", "rule", "max_error", "reject_cost", "share", "alpha", "like"),
    *("ridge", "shrinkage", "route", "conventions", "stepwise", "parts", "exam"),
    *("categorical", "smoothing", "sample_size", "given_rule", "axes", "unknowns", "observed"),
    *("dimension", "vectors", "matrices", "roc_levels", "positive"),
)
SPREADS = ("covariance", "variance")
CLASS_KEYS = (
    *("rows", "test_rows", "mean", "covariance", "variance", "n"),
    *("density", "support", "distribution", "probabilities", "likelihood"),
    *("prior", "cost_if_assigned", "assigned"),
)
PART_KEYS = ("text", "ask", "given", "answer", "derive", "marks", "label")
CONVENTION_KEYS = ("divisor", "cutoff", "between")
STEPWISE_KEYS = ("direction", "f_enter", "f_remove", "p_enter", "p_remove")
_HOMES = [
    (TOP_KEYS, words("It belongs at the top of the file, above the first [table].")),
    (CLASS_KEYS, words("It belongs under a class, such as [classes.A].")),
    (CONVENTION_KEYS, words("It belongs under {table}.", table="[conventions]")),
    (STEPWISE_KEYS, words("It belongs under {table}.", table="[stepwise]")),
]
_OTHER_WORDS = {
    "variance": ("var",),
    "covariance": ("cov", "Sigma"),
    "mean": ("mu", "centre", "center", "centroid"),
    "classes": ("groups", "group", "populations"),
    "n": ("size", "count"),
    "rows": ("observations", "samples"),
    "cost_if_assigned": ("cost", "costs", "loss"),
}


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

    def read(self, key: str, parse: Callable[[Any, str], T]) -> T | None:
        """Return None if the key is absent. `parse` takes the value, and its place for errors."""
        return parse(self.values[key], self.at(key)) if key in self.values else None

    def one_of(self, *keys: str) -> str | None:
        """Return whichever of these keys is given, and refuse two of them together."""
        first, *others = self.among(*keys) or [""]
        if others:
            why = words(
                "{first} and {others} cannot both be given",
                first=first,
                others=others[0],
            )
            raise InputError(self.at(others[0]), why, "Keep one of them.")
        return first or None

    def text(self, key: str) -> str:
        return as_text(self.values.get(key, ""), self.at(key), is_prose=True)

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of distinct texts; one text alone serves for a list."""
        found: dict[str, None] = {}
        for item in as_list(self.values.get(key, ())):
            if not (text := as_text(item, self.at(key)).strip()):
                raise InputError(self.at(key), "an entry is empty", "Remove it.")
            if text in found:
                why = words("{name} is listed twice", name=quoted(text))
                raise InputError(self.at(key), why, "List it once.")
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
            why = words("{typed} is not a choice", typed=quoted(typed))
            raise InputError(self.at(key), why, words("Write {listed}.", listed=listed))
        return cast(Word, word)


def _advice(key: str, keys: Collection[str]) -> str:
    meant = next((k for k, words in _OTHER_WORDS.items() if key in words and k in keys), None)
    if key in ("sd", "std", "sigma", "deviation") and "variance" in keys:
        return "Write variance, which is the square of the standard deviation."
    for home, place in _HOMES:
        if key in home:
            twin = next((k for k in (key + "s", key.removesuffix("s")) if k in keys), None)
            return joined_by(" ", [place, did_you_mean(twin)] if twin else [place])
    if meant := meant or nearest(key, keys):
        return did_you_mean(meant)
    return words("The keys are {names}.", names=", ".join(keys))


def without(table: Mapping[str, Any], dropped: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in dropped}


def refuse_first(clashes: Iterable[tuple[str, str, str]]) -> None:
    """Each clash is the place, the reason and the remedy of a refusal."""
    for where, why, fix in clashes:
        raise InputError(where, why, fix)
