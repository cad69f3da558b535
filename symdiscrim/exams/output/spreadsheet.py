"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from symdiscrim.documents import Options


class Number(str):
    """A numeral, which a spreadsheet should read as one."""

    __slots__ = ()


def spreadsheet(rows: Iterable[Sequence[str]], options: Options) -> str:
    """With a byte-order mark; with semicolons where the decimal mark is a comma."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if options.decimal_comma else ",")
    writer.writerows([_cell(cell, options) for cell in row] for row in rows)
    return "\ufeff" + text.getvalue()


def _cell(cell: str, options: Options) -> str:
    """An apostrophe keeps text from being run as a formula, or 2/3 from becoming a date."""
    if isinstance(cell, Number):
        return cell.replace(".", ",") if options.decimal_comma else cell
    return f"'{cell}" if re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]|\d+[/-]\d+$", cell) else cell
