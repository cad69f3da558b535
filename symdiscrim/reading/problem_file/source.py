"""The text of a problem file, as TOML with exact decimals."""

import json
import re
import tomllib
from decimal import Decimal, InvalidOperation
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from symdiscrim.core.errors import InputError, recognised, words
from symdiscrim.reading import limits
from symdiscrim.reading.files import at_line, content_of, decoded
from symdiscrim.reading.notation.tokens import fold

_STRING_OR_COMMENT = (
    r'"""(?:[^\\]|\\.)*?(?:"{3,5}|\Z)'
    r"|'''.*?(?:'{3,5}|\Z)"
    r'|"(?>[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?|#[^\n]*"
)
_MISTYPED = re.compile(
    rf"(?P<kept>{_STRING_OR_COMMENT})"
    r"|[“”„«「＂](?P<quoted>[^“”„«»「」＂\"\n]*+)[“”»」＂\"]|[‘’＇](?P<single>[^‘’＇'\n]*+)[‘’＇']"
    r"|(?P<comment>＃[^\n]*)|(?P<word>\w++)(?P<key>(?=\s*+[]］=＝.]))?|[^\x00-\x7f]",
    re.DOTALL,
)
_PUNCTUATION = str.maketrans("−–‐‑、【】", "----,[]", "\u200b\ufeff")
_DECIMAL_COMMAS = re.compile(r"\[\s*+(?>-?\d++(?>,\d++)?+(?:,\s++|\s*+(?=])))++]")
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]*+[ \t]*+){{{limits.DEEPEST_NESTING}}}")


class _Cause(NamedTuple):
    """A likely cause of a line that is not TOML."""

    pattern: str
    why: str
    fix: str


_CAUSES = [
    _Cause(r"^\s*```", "this line is a Markdown fence", "Remove it, and the one that closes it."),
    _Cause(
        r'"[^"]*\\[^"\\]', "a backslash stands in double quotes", r"Use single quotes: '\sqrt{2}'."
    ),
    _Cause(
        r"=\s*-?\d+,\d", "a number has a comma in it", "Write 0.5 for a half, and 1000 in full."
    ),
    _Cause(
        r"=.*(?<![\w.])\.\d|=.*\d\.(?!\d)", "a decimal point needs a digit each side", "Write 0.5."
    ),
    _Cause(r"[\[,]\s*-?0\d", "a number starts with 0, as after a decimal comma", "Write 1.05."),
    _Cause(
        r"=\s*\(|\[.*;", "a list has the wrong punctuation", "Write [1, 2], or [[1, 0], [0, 1]]."
    ),
    _Cause(r"=.*\d\s+-?\d", "a comma is missing between two numbers", "Write [1, 2]."),
    _Cause(r"^\s*\[.*\w\s+\w.*]\s*$", "a label has a space in it", 'Write [classes."Group 1"].'),
    _Cause(r"^\s*\w+\s*:", "a key is followed by a colon", "Write key = value."),
    _Cause(
        r"""=[^"']*(/|\^|%|\*|\\|√|[^\W\d_])[^"']*$""",
        "text or a formula is not in quotes",
        'Quote it: prior = "2/3".',
    ),
]
_TOML_REASONS = (  # the usual ones of tomllib
    words("invalid statement"),
    words("invalid value"),
    words("invalid initial character for a key part"),
    words("expected '=' after a key in a key/value pair"),
    words("expected newline or end of document after a statement"),
    words("expected ']' at the end of a table declaration"),
    words("expected ']]' at the end of an array declaration"),
    words('expected "\'"'),
    words("expected \"'''\""),
    words("unclosed array"),
    words("unclosed inline table"),
    words("unterminated string"),
    words(r"illegal character '\n'"),
    words(r"found invalid character '\n'"),
)


def read_source(path: str | PathLike[str], lang: str = "en") -> dict[str, Any]:
    """The keys of the file, unchecked. A decimal is a Decimal, with the digits typed."""
    return read_toml(path, lang)[1]


def read_toml(path: str | PathLike[str], lang: str = "en") -> tuple[str, dict[str, Any]]:
    """The file as valid TOML, with mistyped punctuation restored, and its keys."""
    name = str(path)
    text = text_of(Path(path), lang)
    try:
        return text, _parsed(text, name)
    except tomllib.TOMLDecodeError:
        text = _MISTYPED.sub(_retyped, text)
    try:
        return text, _parsed(text, name)
    except tomllib.TOMLDecodeError as error:
        raise _diagnosis(str(error), text, name) from None


def text_of(path: Path, lang: str) -> str:
    fix = 'Put the rows in a table, and write data = "table.csv".'
    content = content_of(path, limits.LARGEST_FILE, fix)
    text, _ = decoded(content, str(path), "Save the file with the encoding UTF-8.", lang=lang)
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def _parsed(text: str, name: str) -> dict[str, Any]:
    bare = re.sub(_STRING_OR_COMMENT, lambda m: "\n" * m[0].count("\n"), text, flags=re.DOTALL)
    _refuse_decimal_commas(bare, name)
    too_deep = words(
        "lists or keys are nested past the limit of {most} levels", most=limits.DEEPEST_NESTING
    )
    if _LONG_KEY.search(bare):
        raise InputError(name, too_deep)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except RecursionError:
        raise InputError(name, too_deep) from None
    except tomllib.TOMLDecodeError:
        raise
    except (ValueError, InvalidOperation):
        why = words("a number is past the limit of {most} digits", most=limits.MOST_DIGITS)
        raise InputError(name, why, "Use fewer digits, or other units.") from None


def _refuse_decimal_commas(bare: str, name: str) -> None:
    """[1,5, 2,5] is valid TOML, but hardly means four numbers."""
    for found in _DECIMAL_COMMAS.finditer(bare):
        if re.search(r",\s", found[0]) and (pair := re.search(r"\d+,\d+", found[0])):
            line = bare.count("\n", 0, found.start()) + 1
            why = words(
                "“{pair}” may be one number with a decimal comma, or two numbers", pair=pair[0][:40]
            )
            fix = "Write decimals with a point, and a space after each comma of this list."
            raise InputError(at_line(name, line), why, fix)


def _retyped(match: re.Match[str]) -> str:
    """Restore the TOML punctuation that an input method or a word processor has replaced."""
    if match["kept"]:
        return match[0]
    if match["comment"]:
        return "#"
    if match.lastgroup in ("quoted", "single"):
        return json.dumps(match[match.lastgroup], ensure_ascii=False)
    plain = fold(match[0]).translate(_PUNCTUATION)
    is_label = match["key"] is not None and not plain.isascii() and not plain[0].isdigit()
    return f'"{match[0]}"' if is_label else plain


def _diagnosis(message: str, text: str, name: str) -> InputError:
    lines = text.split("\n")
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", message)
    number = int(place[1]) if place and place[1] else len(text.rstrip().split("\n"))
    where, line = at_line(name, number), lines[number - 1][:300].partition(" #")[0]
    if message.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        return InputError(where, "this key or table is given twice", "Keep one of them.")
    for cause in _CAUSES:
        if re.search(cause.pattern, line):
            return InputError(where, cause.why, cause.fix)
    said = message[: place.start() if place else None]
    reason = recognised(said[0].lower() + said[1:200], _TOML_REASONS)
    fix = "Check the brackets, commas and quotes on this line and the one before."
    return InputError(where, words("this is not TOML ({reason})", reason=reason), fix)
