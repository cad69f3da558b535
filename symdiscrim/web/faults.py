"""Where a refusal stands, in the form and in the text of a problem."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from symdiscrim.core.errors import InputError
from symdiscrim.documents.refusals import translated
from symdiscrim.web.form import as_form, from_form, rewritten
from symdiscrim.web.request import PROBLEM, Reply, SentProblem

Place = tuple[str | int, ...]
_MARKER = "a fault stands here"


def fault(error: InputError, problem: SentProblem, lang: str) -> Reply:
    """A refusal, with its `place` in the form and its `line` in the text, where they are known."""
    where = translated(error.where, "en")
    told: Reply = {"message": translated(error.message, lang), "place": [], "line": None}
    if at_line := re.fullmatch(rf"{PROBLEM}, line (\d+)", where):
        return told | {"line": int(at_line[1])}
    try:
        text, keys = problem.toml(lang)
    except InputError:
        return told
    places = list(_places(keys))
    within = [place for name, place in places if f"{where}.".startswith((f"{name}.", f"{name},"))]
    in_classes = [place for _, place in places if place[-1] == where]  # such as the sum of priors
    place = max(within or in_classes[-1:], key=len, default=())
    if (where, place) in places:  # beside its entry it needs no address
        told["beside"] = translated(InputError("", error.why, error.fix).message, lang)
    return told | {"place": list(place), "line": _line(text, keys, place) if place else None}


def _places(value: Any, name: str = "", place: Place = ()) -> Iterator[tuple[str, Place]]:
    """Every place in the keys, under the name that a refusal gives it."""
    if place:
        yield name, place
    if isinstance(value, Mapping):
        joint = "" if not place else ", " if place[-1] == "given" else "."
        for key, each in value.items():
            yield from _places(each, f"{name}{joint}{key}", (*place, key))
    for i, each in enumerate(value if isinstance(value, list) else ()):
        is_row = isinstance(each, list)
        own = (
            f"[{i + 1}]"
            if isinstance(each, Mapping)
            else f", {'row' if is_row else 'entry'} {i + 1}"
        )
        yield from _places(each, name + own, (*place, i))


def _line(text: str, keys: Mapping[str, Any], place: Place) -> int:
    """TOML's readers give no lines, so write a marker in the place and look for that."""
    marked = rewritten(text, keys, _marked(from_form(as_form(keys)), place))
    return marked.partition(_MARKER)[0].count("\n") + 1


def _marked(value: Any, place: Place) -> Any:
    """Put the marker at this place, or in its first key if it is a table."""
    if isinstance(value, dict) and value:
        key = place[0] if place else next(iter(value))
        return value | {key: _marked(value.get(key), place[1:])}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        i = place[0] if place else 0
        return [_marked(each, place[1:]) if j == i else each for j, each in enumerate(value)]
    return _MARKER
