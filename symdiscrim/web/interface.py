"""The JSON interface. Both back ends pass it the text of a request, and send back its lines.

A request is an object with `call`, such as "solving.solve", and `lang`. Any number of lines
{"progress": [done, total]} may come before the last, which is {"result": …} or {"error": …}.
"""

import json
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.progress import show_progress
from symdiscrim.documents.refusals import refusing_in, translated
from symdiscrim.reading.files import attached
from symdiscrim.web.request import Reply, Request, malformed

Send = Callable[[str], object]
# Each of these modules lists its functions in `CALLS`, and is imported when it is first called.
SCREENS = ("editing", "solving", "downloading", "practising", "reviewing")
DEADLINE = 120  # seconds in which a worker must reply or report progress


def respond(text: str, send: Send, exam: Path | None = None) -> None:
    """`exam` is the folder that `serve` was given. Only "reviewing" sees it, or any other file."""
    show_progress(partial(_progress, send))
    lang = "en"
    try:
        request = parsed(text)
        lang = request.options.lang
        with refusing_in(lang):
            reply = json.dumps({"result": _result(request, exam)}, allow_nan=False)
    except InputError as error:
        reply = refusal(error, lang)
    except Exception as error:
        traceback.print_exc()
        why = words("symdiscrim failed here ({fault})", fault=type(error).__name__)
        reply = refusal(InputError("", why, "The fault is ours, and not in your input."), lang)
    finally:
        show_progress(None)
    send(reply)


def parsed(text: str | bytes) -> Request:
    try:
        values = json.loads(text)
        json.dumps(values, ensure_ascii=False, allow_nan=False).encode()  # no half of a character
    except (ValueError, RecursionError):
        raise malformed("") from None
    return Request({"request": values}).part("request")


def refusal(error: InputError, lang: str) -> str:
    return json.dumps({"error": {"message": translated(error.message, lang)}})


def too_slow() -> InputError:
    why = words("the work was stopped after {seconds} seconds", seconds=DEADLINE)
    fix = "Ask for fewer answers, or use the command line, which has no such limit."
    return InputError("", why, fix)


def _result(request: Request, exam: Path | None) -> Reply:
    screen, _, name = request.get("call", str).partition(".")
    calls = import_module(f"{__package__}.{screen}").CALLS if screen in SCREENS else ()
    call: Callable[..., Reply] | None = next((f for f in calls if f.__name__ == name), None)
    if call is None or (screen == "reviewing" and exam is None):
        raise malformed("call")
    if screen == "reviewing":
        return call(request, exam)
    with attached({}):
        return call(request)


@contextmanager
def _progress(send: Send, description: str, total: int) -> Iterator[Callable[[int], object]]:
    yield lambda done: send(json.dumps({"progress": [done, total]}))
