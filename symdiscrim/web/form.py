"""A problem file as the page's form holds it, and the form's changes written back into its text.

In the form a value is a string, a list, or {"table": [[key, value], …]}. A JSON object would not do
for a table: a browser sorts keys such as "2" and "1", and the order of the classes matters.
"""

import re
import tomllib
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from decimal import Decimal
from typing import Any, TypeAlias, TypeGuard

import tomlkit
from tomlkit.items import AoT, Table

from symdiscrim.reading import limits
from symdiscrim.web.fields import SHAPES, TEXT_KEYS
from symdiscrim.web.request import malformed

Value: TypeAlias = "str | list[Value] | Keys"
Keys: TypeAlias = dict[str, Value]
_NUMBER = re.compile(r"(?!-0$)-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,100})?")
_NOT_LITERAL = re.compile(r"'''|'$|[\x00-\x08\x0b-\x1f\x7f]")


def as_form(value: Any) -> Any:
    """A value of a problem file, with its numbers as the text that was typed."""
    if isinstance(value, Mapping):
        return {"table": [[key, as_form(each)] for key, each in value.items()]}
    if isinstance(value, list):
        return [as_form(each) for each in value]
    if isinstance(value, Decimal) and abs(value.adjusted()) < 100:
        return f"{value:f}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def from_form(sent: Any, depth: int = 0, key: str = "") -> Any:
    """The keys that the form states. A field or a last row that is left blank states nothing."""
    match sent if depth < limits.DEEPEST_NESTING else None:
        case str():
            return sent.strip() if _NUMBER.fullmatch(sent.strip()) else sent
        case list():
            items = [from_form(each, depth + 1) for each in sent]
            while SHAPES.get(key) == "rows" and items and _is_blank(items[-1]):
                items.pop()
            return items
        case {"table": list(pairs)} if all(map(_is_pair, pairs)):
            read = ((key, from_form(each, depth + 1, key)) for key, each in pairs)
            return {key: each for key, each in read if not _is_blank(each)}
    raise malformed("form")


def _is_pair(pair: object) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str)


def _is_blank(value: Value) -> bool:
    if isinstance(value, list):
        return all(map(_is_blank, value))
    return isinstance(value, str) and not value.strip()


def rewritten(text: str, old: Mapping[str, Any], new: Keys) -> str:
    """The text, whose keys are `old`, made to state `new`. What is unchanged keeps its comments.

    If dotted keys or scattered tables cannot take the change in place, the text is written anew.
    """
    document = tomlkit.parse(text)
    with suppress(ValueError):
        _update(document, old, new)
        stated = tomllib.loads(changed := document.as_string(), parse_float=Decimal)
        if _by_key(stated) == _by_key(new):
            return changed
    _update(document := tomlkit.document(), {}, new)
    return document.as_string()


def _by_key(keys: Mapping[str, Any]) -> dict[str, Any]:
    """At the top alone, the order of the keys does not matter."""
    return {key: as_form(value) for key, value in keys.items()}


def _update(table: MutableMapping[str, Any], old: Mapping[str, Any], new: Keys) -> None:
    for key in [key for key in old if key not in new]:
        del table[key]
    for key, value in new.items():
        if key in old and as_form(old[key]) == as_form(value):
            continue
        item = table.get(key)
        if isinstance(item, Table) and isinstance(value, dict) and _keeps_order(old[key], value):
            _update(item, old[key], value)
        elif isinstance(item, AoT) and _is_sections(value) and len(value) == len(item):
            for part, before, after in zip(item, old[key], value, strict=True):
                _update(part, before, after)
        else:
            table[key] = _section(key, value, isinstance(table, tomlkit.TOMLDocument))


def _keeps_order(old: Mapping[str, Any], new: Keys) -> bool:
    """Whether deleting keys and adding others at the end gives the new order."""
    kept = [key for key in old if key in new]
    return bool(new) and kept == list(new)[: len(kept)]


def _is_sections(value: Value) -> TypeGuard[list[Keys]]:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _section(key: str, value: Any, is_top: bool) -> Any:
    """At the top of the file a table gets a heading, as does each class and each part."""
    if is_top and key == "classes" and isinstance(value, dict) and value:
        classes = tomlkit.table(is_super_table=True)
        classes.update({label: _section(label, own, True) for label, own in value.items()})
        return classes
    if is_top and isinstance(value, dict):
        table = tomlkit.table()
        table.update({name: _inline(name, each) for name, each in value.items()})
        return table
    if is_top and _is_sections(value):
        return AoT([_section("", each, True) for each in value])
    return _inline(key, value)


def _inline(key: str, value: Value) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _inline(name, each) for name, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend([_inline(key, each) for each in value])
        return array
    if key not in TEXT_KEYS and _NUMBER.fullmatch(value):
        return tomlkit.value(value)
    # Single quotes keep the backslashes of LaTeX as they were typed.
    is_literal = "\\" in value and not _NOT_LITERAL.search(value) and value[0] != "\n"
    is_multiline = is_literal and ("\n" in value or "'" in value)
    return tomlkit.string(value, literal=is_literal, multiline=is_multiline)
