"""The tables of the model solution, as columns that an author's columns can be laid beside."""

from collections.abc import Iterator
from typing import NamedTuple

from symdiscrim.core.forms import DOTS, Form, Text, lift, op
from symdiscrim.core.sheet import Quantity, Ref, Sheet
from symdiscrim.core.writing.derivation import Depth
from symdiscrim.core.writing.steps import Inline, Table
from symdiscrim.methods.plan import derive
from symdiscrim.methods.rules.scores import score, score_constant, score_slope

DEPTHS: tuple[Depth, ...] = ("exam", "answers", "full")


class Column(NamedTuple):
    """A cell is None where it holds words. `finds` are the cells that the whole table states."""

    cells: tuple[Form | None, ...]
    finds: tuple[Ref, ...]
    width: int  # of the table


def columns(s: Sheet, asked: list[Quantity], depth: Depth) -> Iterator[Column]:
    for step in (step for part in derive(s, asked, depth).parts for step in part.steps):
        for table in (display for display in step.displays if isinstance(display, Table)):
            finds = (*step.finds, *_functions(step.finds))
            rows = [row for row in table.rows if row[0] != DOTS]
            for cells in zip(*rows, strict=True):
                yield Column(tuple(map(_form, cells)), finds, len(table.header))


def _functions(finds: tuple[Ref, ...]) -> list[Ref]:
    """A table with the constants of the scores has their slopes too, and so states the scores."""
    constants = [ref for ref in finds if ref.quantity is score_constant]
    return [whole(*ref.index) for ref in constants for whole in (score, score_slope)]


def _form(cell: Inline) -> Form | None:
    if isinstance(cell, tuple):
        forms = [form for item in cell if (form := _form(item)) is not None]
        return op("list", *forms) if len(forms) > 1 else next(iter(forms), None)
    if isinstance(cell, str):
        return Text(cell)
    if isinstance(cell, Form | int):
        return lift(cell)
    return _form(tuple(cell.args.values()))
