"""The Solve screen's editor: the form and the text in step, and uploaded files."""

from decimal import Decimal
from pathlib import Path, PurePath
from typing import Any

from symdiscrim.core.errors import InputError
from symdiscrim.reading.problem_file.source import text_of
from symdiscrim.web import fields as known
from symdiscrim.web.faults import fault
from symdiscrim.web.form import Keys, as_form, from_form, rewritten
from symdiscrim.web.request import Reply, Request, malformed

HUNDREDTH = Decimal("0.01")
MOST_CLASSES_GUESSED = 20


def fields(request: Request) -> Reply:
    return known.described(request.options)


def edit(request: Request) -> Reply:
    """The text and the form of a problem. A `form` that is sent changes the text."""
    problem, lang = request.problem, request.options.lang
    try:
        text, keys = problem.toml(lang)
    except InputError as error:
        return {"text": problem.text, "form": None, "fault": fault(error, problem, lang)}
    if "form" not in request:
        return {"text": problem.text, "form": as_form(keys)}
    new = from_form(request.get("form", dict))
    if "prior" in request:
        new = _with_prior(new, request.part("prior"))
    return {"text": rewritten(text, keys, new), "form": as_form(new)}


def _with_prior(keys: dict[str, Any], slid: Request) -> Keys:
    """Give one class this prior, in hundredths. The others share the rest as they did before."""
    priors, k = slid.get("priors", dict), slid.get("label", str)
    shares = {label: Request(priors).get(label, float) for label in priors if label != k}
    classes = keys.get("classes", {})
    is_sound = isinstance(classes, dict) and all(isinstance(c, dict) for c in classes.values())
    if not (is_sound and k in priors and 0 < len(shares) < 50 and min(shares.values()) > 0):
        raise malformed("prior")
    own = round(min(max(100 * slid.get("value", float), 1), 100 - len(shares)))
    hundredths, rest = {k: own}, 100 - own
    while shares:
        label, share = shares.popitem()
        part = round(rest * share / (share + sum(shares.values())))
        hundredths[label] = min(max(part, 1), rest - len(shares))
        rest -= hundredths[label]
    stated = {c: classes.get(c, {}) | {"prior": str(hundredths[c] * HUNDREDTH)} for c in priors}
    return {key: v for key, v in keys.items() if key != "priors"} | {"classes": classes | stated}


def upload(request: Request) -> Reply:
    """The text of the problem file called `name`, or of a new problem about that table."""
    name, lang = request.get("name", str), request.options.lang
    with request.problem.opened():
        if PurePath(name).suffix.lower() == ".toml":
            return {"text": text_of(Path(name), lang)}
        columns = _columns(name, lang)
    labels = [title for title, is_labels in columns.items() if is_labels]
    keys: Keys = {"data": name, **({"class_column": labels[0]} if len(labels) == 1 else {})}
    return {"text": rewritten("", {}, keys)}


def columns(request: Request) -> Reply:
    with request.problem.opened():
        return {"columns": list(_columns(request.get("name", str), request.options.lang))}


def _columns(name: str, lang: str) -> dict[str, bool]:
    """The titles of a table's columns, and whether each holds a few words that repeat."""
    from symdiscrim.reading.tables import ReadOptions
    from symdiscrim.reading.tables.cells import is_measurement
    from symdiscrim.reading.tables.layout import table_of

    found = {}
    for column in table_of(Path(name), "data", ReadOptions(lang=lang), "").columns:
        cells = {cell for cell in column.cells if cell.strip()}
        is_few = 1 < len(cells) <= min(MOST_CLASSES_GUESSED, len(column.cells) / 2)
        found[column.title] = is_few and not any(map(is_measurement, cells))
    return found


CALLS = (fields, edit, upload, columns)
