"""Outcomes as they are typed: in tables of probabilities, in rows and in points."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.errors import InputError, joined_by, words
from symdiscrim.core.outcomes import Outcomes
from symdiscrim.reading import limits
from symdiscrim.reading.categories import Categories, are_words, check_count, spelt
from symdiscrim.reading.problem_file.sections import Section
from symdiscrim.reading.values.entries import Entries
from symdiscrim.reading.values.facts import Facts, required_sign
from symdiscrim.reading.values.typed import (
    as_list,
    as_table,
    brief,
    did_you_mean,
    is_list,
    nearest,
    quoted,
)

_NUMBER = re.compile(r"[-−+]?[0-9]{1,30}(\.[0-9]{1,30}|/[1-9][0-9]{0,30})?")


def _outcome(typed: object) -> Any:
    """The number that a key spells, or else the word."""
    word = spelt(typed)
    return sp.Rational(word.replace("−", "-")) if _NUMBER.fullmatch(word) else word


def tables_of(section: Section) -> dict[str, dict[str, Any]]:
    """A class's tables, by the name of their variable or by its number from 1."""
    typed, where = section["probabilities"], section.at("probabilities")
    is_named = isinstance(typed, Mapping) and all(isinstance(t, Mapping) for t in typed.values())
    tables = typed if is_named else dict(enumerate(as_list(typed), 1))
    if not tables or not all(isinstance(table, Mapping) and table for table in tables.values()):
        why = "a table of outcomes is needed, or a list of such tables"
        raise InputError(where, why, "Write such as probabilities = { red = 0.2, white = 0.8 }.")
    if len(tables) > limits.MOST_VARIABLES:
        why = words("there are more variables than the limit of {most}", most=limits.MOST_VARIABLES)
        raise InputError(where, why)
    return {str(name): as_table(table, where) for name, table in tables.items()}


def listed_outcomes(sections: Sequence[Section], entries: Entries) -> dict[str, Outcomes]:
    """For each variable, the outcomes that any class names, in the order of first mention."""
    found: dict[str, list[str]] = {}
    for section in sections:
        tables, where = tables_of(section), section.at("probabilities")
        entries.fit(len(tables), where)
        if found and tables.keys() != found.keys():
            why = "the classes name different variables"
            raise InputError(where, why, "Describe every class in the same way.")
        for name, table in tables.items():
            found.setdefault(name, []).extend(table)
    listed = {name: _of_one_kind(keys) for name, keys in found.items()}
    check_count(max(map(len, listed.values())), "probabilities")
    return listed


def _of_one_kind(keys: list[str]) -> Outcomes:
    """Numbers among words, as in 0, 1 and "2 or more", are words too."""
    has_words = any(isinstance(_outcome(key), str) for key in keys)
    return tuple(dict.fromkeys(map(spelt if has_words else _outcome, keys)))


def read_probabilities(
    section: Section, listed: Mapping[str, Outcomes], entries: Entries, facts: Facts
) -> tuple[tuple[sp.Expr, ...], ...]:
    tables, where = tables_of(section), section.at("probabilities")
    places = {name: f"{where}.{name[:60]}" if len(listed) > 1 else where for name in listed}
    found = {n: _chances(tables[n], own, places[n], entries, facts) for n, own in listed.items()}
    for name, chances in found.items():
        total = tidy(sp.Add(*chances))
        may_be_joint = len(found) == 1 and total.is_Rational and 0 < total < 1
        if total != 1 and not may_be_joint:
            refusal = not_summing_to_one(total, places[name])
            facts.require(1 - total, "zero", refusal.where, refusal.why, refusal.fix)
    return tuple(found.values())


def not_summing_to_one(total: sp.Expr, where: str) -> InputError:
    why = words("the probabilities sum to {total}, not to 1", total=brief(total))
    fix = 'List every outcome, with exact fractions such as "1/3" or "1 - p".'
    return InputError(where, why, fix)


def _chances(
    table: Mapping[str, Any], outcomes: Outcomes, where: str, entries: Entries, facts: Facts
) -> tuple[sp.Expr, ...]:
    """An outcome that the table leaves out has probability 0."""
    read = spelt if isinstance(outcomes[0], str) else _outcome
    found = {
        read(key): entries.number(typed, f"{where}.{key[:60]}") for key, typed in table.items()
    }
    if len(found) < len(table):
        raise InputError(where, "two keys are spelt the same", "Keep one of them.")
    for chance in found.values():
        kind = required_sign(chance)
        facts.require(chance, kind, where, "a probability cannot be negative")
    return tuple(found.get(outcome, sp.S.Zero) for outcome in outcomes)


def as_cells(value: Any, size: int, names: Sequence[str], where: str) -> list[list[Any]]:
    """Rows of cells. A flat list holds one observation, or several of a single variable."""
    items = [_in_order(item, names, where) for item in as_list(value)]
    is_one = size > 1 and not any(map(is_list, items))
    rows = [items] if is_one else [list(as_list(item)) for item in items]
    if not rows or not rows[0]:
        raise InputError(where, "the list is empty", "Fill it in, or remove the key.")
    for i, row in enumerate(rows, 1):
        if len(row) != (size or len(rows[0])):
            why = words(
                "row {i} has {count} entries, and there are {size} variables",
                i=i,
                count=len(row),
                size=size or len(rows[0]),
            )
            raise InputError(where, why, "Give every row one entry per variable.")
    return rows


def _in_order(item: Any, names: Sequence[str], where: str) -> Any:
    """A row may name its entries, as in { sky = "sunny", wind = "weak" }."""
    if not hasattr(item, "keys"):
        return item
    if {*item.keys()} != {*names}:
        fix = "Name the entries after the variables, or pass a list."
        raise InputError(where, "the names in a row are not those of the variables", fix)
    return [item[name] for name in names]


def find_typed_categories(
    rows: list[list[Any]], names: Sequence[str], categories: Categories, entries: Entries
) -> None:
    """Note which columns of typed rows are counted, and which of those hold words."""
    size = len(rows[0])
    places = {key: j for j in range(size) for key in (str(j + 1), f"x{j + 1}")}
    places |= ({"x": 0} if size == 1 else {}) | {name: j for j, name in enumerate(names)}
    for name in categories.named:
        if name not in places:
            why = words("{name} is not one of the variables", name=quoted(name))
            fix = "Write its name from `variables`, or its number from 1."
            raise InputError("categorical", why, fix)
        categories.counted.add(places[name])
    for j, column in enumerate(zip(*rows, strict=True)):
        numbers = sum(_is_number(cell, entries) for cell in column)
        if numbers < len(column) if j in categories.counted else are_words(numbers, len(column)):
            categories.codes[j] = {}


def _is_number(cell: Any, entries: Entries) -> bool:
    if isinstance(cell, str):
        return not isinstance(_outcome(cell), str) or entries.is_symbol(cell)
    return isinstance(cell, Real | Decimal | sp.Expr) and not isinstance(cell, bool)


def coded(rows: list[list[Any]], categories: Categories, where: str) -> list[list[Any]]:
    """The rows with each word replaced by its code."""
    columns: list[Iterable[Any]] = list(zip(*rows, strict=True))
    for j in categories.codes:
        for cell in columns[j]:
            if is_list(cell) or isinstance(cell, Mapping) or cell is None or not spelt(cell):
                why = words("{value} cannot be the value of a variable", value=quoted(cell))
                raise InputError(where, why, "Write a word or a number.")
        columns[j] = categories.code(j, columns[j], where)
    return list(map(list, zip(*columns, strict=True)))


def check_listed(met: Outcomes, listed: Outcomes, where: str) -> None:
    """Refuse an outcome that no table of probabilities names."""
    for stray in (outcome for outcome in met if outcome not in listed):
        names = list(map(str, listed))
        close = nearest(stray, names) if isinstance(stray, str) else None
        every = words("The outcomes are {names}.", names=joined_by(", ", names[:20]))
        why = words("no class has the outcome {name}", name=quoted(str(stray)))
        raise InputError(where, why, did_you_mean(close) if close else every)
