"""Numerals, and the commas that may be inside them."""

import re
from decimal import Decimal
from itertools import pairwise

from symdiscrim.core.errors import words
from symdiscrim.core.forms import Num
from symdiscrim.reading import limits
from symdiscrim.reading.notation.dialect import Unreadable
from symdiscrim.reading.notation.groups import Group, Item, Items, is_token
from symdiscrim.reading.notation.reader import Reader
from symdiscrim.reading.notation.tokens import TIGHT, Token

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_DECIMAL = re.compile(r"\d+,\d+([eE][-+]?\d+)?")
_FIX = "Write decimals with a point, no mark between thousands, and a space after a list's comma."


def numeral(token: Item, reader: Reader) -> Num:
    digits = token.value
    if "," in digits:
        digits = digits.replace(",", "" if _is_thousands(digits, token, reader) else ".")
    mantissa, _, exponent = digits.lower().partition("e")
    too_long = len(digits) > limits.MOST_DIGITS
    if too_long or len(mantissa) + abs(int(exponent or 0)) > limits.MOST_DIGITS:
        why = words("a number is past the limit of {most} digits", most=limits.MOST_DIGITS)
        raise Unreadable(token.start, why, "Use fewer digits, or other units.")
    return Num(Decimal(digits))


def _is_thousands(digits: str, token: Item, reader: Reader) -> bool:
    if not _THOUSANDS.fullmatch(digits):
        return False
    if not _DECIMAL.fullmatch(digits):
        return True
    whole, decimal = digits.replace(",", ""), digits.replace(",", ".")
    why = words(
        "“{digits}” may be {whole} or {decimal}", digits=digits, whole=whole, decimal=decimal
    )
    return not reader.notation.decimal_comma and reader.choose("thousands", token, why, _FIX)


def join_commas(items: Items, reader: Reader, bracket: Group | None = None) -> Items:
    """Make one number of 0,5 or 1,234 where the comma does not separate the entries of a list."""
    joined: list[Item] = []
    i = 0
    while i < len(items):
        run = _comma_run(items, i)
        is_index = i > 0 and items[i].gap == TIGHT and is_token(items[i - 1], "name")
        if len(run) > 1 and not is_index:
            digits = "".join(item.value for item in run)
            number = Token("number", digits, run[0].start, run[-1].end, run[0].gap)
            joined += [number] if _is_one_number(number, reader, bracket) else run
        else:
            joined += run
        i += len(run)
    return joined


def _comma_run(items: Items, start: int) -> Items:
    """Return the run of numbers at `start` that have commas between them and no space."""
    end = start + 1
    while items[start].kind == "number" and end + 1 < len(items):
        comma, number = items[end : end + 2]
        if not (is_token(comma, "comma", ",") and number.kind == "number"):
            break
        if comma.gap != TIGHT or number.gap != TIGHT:
            break
        end += 2
    return items[start:end]


def _is_one_number(number: Token, reader: Reader, bracket: Group | None) -> bool:
    is_decimal = bool(_DECIMAL.fullmatch(number.value))
    if not (is_decimal or _THOUSANDS.fullmatch(number.value)):
        return False
    if re.search(r",0\d", number.value):
        return not is_decimal or reader.notation.decimal_comma or _choose_one_number(number, reader)
    if is_decimal and reader.notation.decimal_comma:
        return not _may_be_a_pair(number, reader, bracket) or _choose_one_number(number, reader)
    is_list = bracket is not None and not _has_other_separators(bracket)
    return not is_list and _choose_one_number(number, reader)


def _may_be_a_pair(number: Token, reader: Reader, bracket: Group | None) -> bool:
    """(13,6) may be a pair even from an author who writes 0,5; Φ(1,15) is not."""
    if bracket is None or number.value.startswith("0,"):
        return False
    is_alone = sum(item.kind != "sign" for item in bracket.items) == 3
    return is_alone and not re.search(r"(\w|\\left)\Z", reader.text[: bracket.start][-5:])


def _has_other_separators(bracket: Group) -> bool:
    """(1,5; 2) and (1,5, 2) look like two numbers, but [1,5; 2,3] is how a matrix is typed."""
    return any(
        item.value == ";" or after.gap != TIGHT
        for item, after in pairwise(bracket.items)
        if item.kind == "comma" and (item.value == "," or bracket.value == "(")
    )


def _choose_one_number(number: Token, reader: Reader) -> bool:
    why = words(
        "the comma in “{value}” may be inside one number or between two", value=number.value
    )
    return reader.choose("comma", number, why, _FIX)
