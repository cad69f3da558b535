"""A run of mathematics cut into statements, each one chain of relations, and read."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from symdiscrim.core.errors import InputError
from symdiscrim.core.forms import (
    DOTS,
    HALF,
    Chain,
    Form,
    Name,
    children,
    column,
    has_head,
    lift,
    op,
    rewrite,
    walk,
)
from symdiscrim.marking.script.runs import Item
from symdiscrim.reading.notation import Notation, read_form, readings

LIMIT = Name("lim")
_FOREIGN_FUNCTION = re.compile(r"\b(sinh?|cosh?|tanh?)\b")
_LIMIT = re.compile(
    r"\\?lim(?:\\limits)?\s*_?\s*[{(](?P<variable>[^{}()]+?)(?:\\to|\\rightarrow|→|->)"
    r"(?:\s*(?:\\pm|±))?(?P<place>[^{}()]+)[})]"
)


@dataclass(frozen=True)
class Operand:
    """`readings` has several Forms if the text is ambiguous, and none if `why` it is unreadable."""

    line: int  # on which the link to this operand begins
    source: str
    readings: tuple[Form, ...]
    why: str = ""

    @property
    def is_ambiguous(self) -> bool:
        return len(self.readings) > 1 and "binom" not in self.source


@dataclass(frozen=True)
class Statement:
    line: int
    source: str
    operands: tuple[Operand, ...]
    relations: tuple[str, ...]
    joint: str = ""  # to the statement before: ⇒, ⇔, "and", "or" or a comma
    before: str = ""  # the prose since the statement before
    after: str = ""  # and until the next
    is_implied: bool = False  # by a sentence, as in "D² is 3.56"

    def on_line(self, line: int) -> tuple[str, Form | None]:
        """The links that begin on this line, as typed and as read. Dots stand for those before."""
        chosen = [i for i, operand in enumerate(self.operands) if operand.line == line]
        chosen = chosen or list(range(len(self.operands)))
        operands = [self.operands[i] for i in chosen]
        relations = tuple(self.relations[i - 1] for i in chosen if i)
        texts = [f"{('', *self.relations)[i]} {self.operands[i].source}" for i in chosen]
        text = (
            self.source if len(chosen) == len(self.operands) else " ".join(" ".join(texts).split())
        )
        if any(len(operand.readings) != 1 for operand in operands):
            return text, None
        forms = (DOTS,) * bool(chosen[0]) + tuple(operand.readings[0] for operand in operands)
        return text, Chain(forms, relations) if relations else forms[0]  # type: ignore[arg-type]


class Piece(NamedTuple):
    joint: str
    items: list[Item]

    @property
    def has_relation(self) -> bool:
        return _has_relation(self.items)


def _is_relation(item: Item) -> bool:
    return item.kind == "relation" and not item.depth


def _has_relation(items: list[Item]) -> bool:
    return any(map(_is_relation, items))


def pieces(run: list[Item], text: str) -> Iterator[Piece]:
    """Cut at arrows, and at commas except those of a list such as k = 1, 2."""
    last = None
    for piece in _segments(run, text):
        if last and piece.joint in (",", "and", "or") and _extends(last, piece):
            comma = Item("comma", ",", last.items[-1].end, piece.items[0].start)
            last = Piece(last.joint, [*last.items, comma, *piece.items])
            continue
        if last:
            yield last
        last = piece
    if last:
        yield last


def _segments(run: list[Item], text: str) -> Iterator[Piece]:
    joint, start = "", 0
    for i, item in enumerate(run):
        if not item.depth and (found := _joint(run, i, text)):
            if start < i:
                yield Piece(joint, run[start:i])
            joint, start = found if start < i or found != "," else joint, i + 1
    if run[start:]:
        yield Piece(joint, run[start:])


def _joint(run: list[Item], i: int, text: str) -> str:
    item, before, after = run[i], run[max(i - 1, 0)], run[min(i + 1, len(run) - 1)]
    if item.kind == "implication" or item.value == "→":
        return "⇔" if item.value == "⇔" else "⇒"
    if item.value == "∈" and after.kind != "open":
        return "⇒"
    if item.kind != "comma":
        return ""
    if item.value == "or":
        is_and = any(word in text[item.start : item.end] for word in ("and", "wedge", "∧", "和"))
        return "and" if is_and or text[item.start : item.end] in ("и", r"\text{и}") else "or"
    is_in_number = before.kind == after.kind == "number" and before.end + 1 == after.start
    return "" if is_in_number and item.value == "," else ","


def _extends(chain: Piece, piece: Piece) -> bool:
    """Whether the piece is one more entry of a list that ends the chain."""
    last = [item for item in chain.items if _is_relation(item)][-1:]
    has_names = any(i.kind in ("name", "word", "text") and i.value != "π" for i in piece.items)
    if not last:
        return (
            piece.joint == "and"
            and not piece.has_relation
            and all(i.kind in ("number", "sign") for i in (*chain.items, *piece.items))
        )
    if last[0].value not in "=≈":
        return False
    if piece.has_relation:
        return not has_names and any(item.value == "≈" for item in piece.items)
    is_label = len(piece.items) <= 2 and piece.items[0].kind in ("name", "word", "text")
    return not has_names or (not is_label and piece.items[0].is_typeset)


def operands(
    items: list[Item], text: str, notation: Notation, line_at: Callable[[int], int]
) -> tuple[tuple[Operand, ...], tuple[str, ...]]:
    """The operands, each read by itself, and the relations between them."""
    cuts = [i for i, item in enumerate(items) if _is_relation(item)]
    if any(items[i].value == "∈" for i in cuts):
        return _membership(_operand(items, line_at(items[0].start), text, notation))
    found = []
    for number, (cut, end) in enumerate(pairwise([-1, *cuts, len(items)])):
        line = line_at(items[cut if number > 1 else 0].start)
        found.append(_operand(items[cut + 1 : end], line, text, notation))
    return tuple(found), tuple(items[i].value for i in cuts)


def _operand(items: list[Item], line: int, text: str, notation: Notation) -> Operand:
    if not items:
        return Operand(line, "", (), "one side of the relation is missing")
    source = text[items[0].start : items[-1].end]
    if len(items) == 1 and items[0].kind in ("word", "text"):
        return Operand(line, source, (Name(items[0].value),))
    if found := _FOREIGN_FUNCTION.search(source):
        return Operand(line, source, (), f"“{found[0]}” is not notation that can be read")
    if source.count("\\left") != source.count("\\right"):
        source = source.replace("\\left", "", 1)
    try:
        return Operand(line, source, tuple(_readings(source, notation)))
    except InputError as error:
        return Operand(line, source, (), error.why)


def _readings(source: str, notation: Notation) -> list[Form]:
    """Also a limit, and \\binom typed for a column vector."""
    if limit := _LIMIT.match(source):
        parts = (source[limit.end() :], limit["variable"], limit["place"])
        return [LIMIT.of(*[read_form(part, notation) for part in parts])]
    found = [rewrite(form, _as_phi) for form in readings(source, notation)]
    return list(dict.fromkeys([*found, *[rewrite(form, _as_column) for form in found]]))


def _as_phi(form: Form) -> Form | None:
    """Φ, where it is written P(Z < z), or as the Φ₀(z) = Φ(z) − ½ of Russian tables."""
    match children(form) if has_head(form, "apply") else ():
        case (Name("Φ", "0"), z):
            return op("Phi", z) - HALF
        case (Name("P" | "Pr", ""), Chain((Name("Z" | "z", ""), z), (sign,))) if _is_number(z):
            return op("Phi", z) if sign in "<≤" else 1 - op("Phi", z) if sign in ">≥" else None
    return None


def _is_number(form: Form) -> bool:
    """Other than 0, which a score Z is compared with."""
    return form != lift(0) and not any(isinstance(node, Name) for node in walk(form))


def _as_column(form: Form) -> Form | None:
    return column(children(form)) if has_head(form, "binomial") else None


def _membership(whole: Operand) -> tuple[tuple[Operand, ...], tuple[str, ...]]:
    """x ∈ (0, 1], which the reader gives as 0 < x ≤ 1."""
    chain = whole.readings[0] if whole.readings else None
    if not isinstance(chain, Chain):
        return (whole,), ()
    return tuple(Operand(whole.line, whole.source, (o,)) for o in chain.operands), chain.relations
