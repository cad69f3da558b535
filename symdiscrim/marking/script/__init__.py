"""Work as people write it, read into statements, remarks and tables, each with its line."""

import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import TypeGuard

from symdiscrim.core.algebra.symbols import name_of
from symdiscrim.core.problem import Problem
from symdiscrim.marking.script import markup
from symdiscrim.marking.script.drawings import flattened
from symdiscrim.marking.script.grids import Cell, Grid, Row, read_rows
from symdiscrim.marking.script.habits import regularised
from symdiscrim.marking.script.prose import Remark, plain, sentences
from symdiscrim.marking.script.runs import Item, runs
from symdiscrim.marking.script.statements import LIMIT, Operand, Piece, Statement, operands, pieces
from symdiscrim.reading.notation import Notation

__all__ = [
    "LIMIT",
    "Cell",
    "Grid",
    "Operand",
    "Passage",
    "Remark",
    "Row",
    "Statement",
    "is_claim",
    "read_script",
    "sentences",
]

Passage = Statement | Remark | Grid
LONGEST_JOINT = 24  # characters that an "or" and its markup take
LONGEST_CONTEXT = 400  # characters of prose kept on either side of a statement
_CALCULATES = re.compile(
    r"(?i)(\b(half|twice|double|third|quarter|root|square|percent|inverse|log\w*)|%)( of)? $"
)
_COPULA = re.compile(
    r"\s*(?:is|are|equals|は|が|为|是|等于|рав(?:ен|н[аоы])|составляет)\s*"
    r"(?P<about>about|approximately|roughly|約|约|примерно)?[\s,、]*"
)


def read_script(text: str, problem: Problem) -> list[Passage]:
    """In the author's order. The problem's symbols are never taken for functions."""
    names = frozenset(name_of(symbol.name).base for symbol in problem.symbols)
    is_typeset = "\\" in text or "$" in text
    text = markup.cleaned(text) if is_typeset else flattened(markup.cleaned(text))
    text = regularised(text, problem.labels, problem.dimension, is_typeset)
    return _Script(text, Notation(names=names, decimal_comma=_has_decimal_commas(text))).passages()


def is_claim(passage: Passage) -> TypeGuard[Statement]:
    """A statement, but not a value that a sentence only mentions."""
    return isinstance(passage, Statement) and passage.joint != "mention"


def _has_decimal_commas(text: str) -> bool:
    """0,5 or 3,56 stands somewhere, and no number has a decimal point."""
    telling = r"(?<![\d,.(\[_])(?<![(\[]-)0,\d|[=≈]\s*[-−]?\d+,\d+(?![\d,])|\d\{,\}\d"
    is_continental = re.search("0,|[а-я]", text)
    is_thousands = re.search(r"[=≈]\s*[1-9]\d{0,2},\d{3}\b", text) and not is_continental
    return bool(re.search(telling, text)) and not (is_thousands or re.search(r"\d\.\d", text))


class _Script:
    def __init__(self, text: str, notation: Notation) -> None:
        self.spans = list(markup.spans(text))
        self.text = markup.without_furniture(text, self.spans)
        self.notation = notation
        self._line_starts = list(accumulate(len(line) + 1 for line in self.text.split("\n")))

    def line_at(self, position: int) -> int:
        return bisect(self._line_starts, position) + 1

    def passages(self) -> list[Passage]:
        claims, mentions = self._pieces()
        tables = [(span.start, span.end, None) for span in self.spans if span.kind == "table"]
        places: list[tuple[int, int, Piece | None]]
        places = [(piece.items[0].start, piece.items[-1].end, piece) for piece in claims]
        places = sorted([*places, *tables], key=lambda place: place[0])
        found: list[tuple[int, Passage]] = []
        position = 0
        for (start, end, piece), following in zip(places, [*places[1:], None], strict=False):
            is_joined = piece and piece.joint in ("or", "and") and start - position < LONGEST_JOINT
            found += () if is_joined else self._remarks(position, start)
            before = self._prose(max(position, start - LONGEST_CONTEXT), start)
            stop = min(following[0] if following else len(self.text), end + LONGEST_CONTEXT)
            if piece:
                found.append((start, self._statement(piece, before, self._prose(end, stop))))
            elif rows := read_rows(self.text, start, end, self.notation, self.line_at):
                found.append((start, Grid(rows[0].line, rows[0].cells, tuple(rows[1:]), before)))
                found += [(start, inside) for row in rows for inside in self._in_cells(row)]
            position = end
        found += self._remarks(position, len(self.text))
        found += [(piece.items[0].start, self._mention(piece)) for piece in mentions]
        return _chained([passage for _, passage in sorted(found, key=lambda pair: pair[0])])

    def _in_cells(self, row: Row) -> Iterator[Statement]:
        """Equations in a table, with the head of their row as their caption."""
        caption = "" if row.cells[0].is_statement else f"{row.cells[0].text}: "
        for cell in (cell for cell in row.cells if cell.is_statement):
            for found in _Script(cell.source, self.notation).passages():
                if isinstance(found, Statement) and found.relations:
                    sides = tuple(replace(side, line=row.line) for side in found.operands)
                    before = f"\n\n{caption}{found.before}"
                    yield replace(found, line=row.line, operands=sides, before=before)

    def _pieces(self) -> tuple[list[Piece], list[Piece]]:
        """Those that claim something, and values that a sentence mentions."""
        claims: list[Piece] = []
        mentions: list[Piece] = []
        last = None
        for run in runs(self.text, self.spans, self.notation):
            for piece in pieces(run, self.text):
                if last and not last.has_relation and self._runs_on(last, piece):
                    claims.append(Piece(last.joint, [*last.items, *piece.items]))
                elif piece.has_relation or self._stands_alone(piece):
                    claims.append(piece)
                elif _is_value(piece):
                    if last and not last.has_relation and (joined := self._copula(last, piece)):
                        claims.append(joined)
                    else:
                        mentions.append(piece)
                last = piece
        return [piece for piece in claims if not self._is_in_words(piece)], mentions

    def _runs_on(self, first: Piece, second: Piece) -> bool:
        """A broken formula is still the left side of the relation that follows it."""
        between = self.text[first.items[-1].end : second.items[0].start]
        return second.items[0].kind == "relation" and not between.strip("$ {([")

    def _is_in_words(self, piece: Piece) -> bool:
        """n = the number of rows"""
        rest = self.text[piece.items[-1].end :][:20].lstrip("$ ")
        is_open = piece.items[-1].kind == "relation" and bool(
            re.match(r"[^\W\d]|\\text|\\begin|\\left", rest)
        )
        return is_open and sum(item.kind == "relation" for item in piece.items) == 1

    def _stands_alone(self, piece: Piece) -> bool:
        """A formula with no relation, on a line of its own."""
        start, end = piece.items[0].start, piece.items[-1].end
        opening = self.text.rfind("\n", 0, start) + 1
        around = self.text[opening:start] + self.text[end : end + 200].partition("\n")[0]
        is_label = len(piece.items) <= 2 and piece.items[0].kind != "number"
        has_operand = any(item.kind in ("number", "name") for item in piece.items)
        return has_operand and not is_label and not plain(around).strip(" .,")

    def _copula(self, name: Piece, value: Piece) -> Piece | None:
        """D² is 3.56."""
        start, end = name.items[-1].end, value.items[0].start
        found = _COPULA.fullmatch(plain(self.text[start:end])) if end - start < 40 else None
        rest = plain(self.text[value.items[-1].end :][:30]).lstrip(" ")
        if not found or _is_value(name) or not re.match(r"[.,;。、\n]|$|で|と|and", rest):
            return None
        relation = Item("relation", "≈" if found["about"] else "=", start, end)
        return Piece(name.joint, [*name.items, relation, *value.items])

    def _prose(self, start: int, end: int) -> str:
        return plain(self.text[start:end])

    def _statement(self, piece: Piece, before: str, after: str) -> Statement:
        start, end = piece.items[0].start, piece.items[-1].end
        sides, relations = operands(piece.items, self.text, self.notation, self.line_at)
        if _CALCULATES.search(before) and piece.items[0].kind == "number":
            sides = (
                replace(sides[0], readings=(), why="words take part in the calculation"),
                *sides[1:],
            )
        source = " ".join(self.text[start:end].split())
        is_implied = any(
            i.kind == "relation" and _COPULA.fullmatch(self._prose(i.start, i.end))
            for i in piece.items
            if i.end - i.start > 1 and not i.is_typeset
        )
        return Statement(
            self.line_at(start), source, sides, relations, piece.joint, before, after, is_implied
        )

    def _mention(self, piece: Piece) -> Statement:
        start, end = piece.items[0].start, piece.items[-1].end
        before = self._prose(max(self.text.rfind("\n", 0, start) + 1, start - 120), start)
        statement = self._statement(piece, before, self._prose(end, end + 30))
        return replace(statement, joint="mention")

    def _remarks(self, start: int, end: int) -> Iterator[tuple[int, Passage]]:
        for found in re.finditer(r"(?:[^\n.。?]|\.(?=\S))+\??", self.text[start:end]):
            if re.search(r"\w", words := plain(found[0]).strip()):
                place = start + found.end() - 1
                yield place, Remark(self.line_at(place), words)


def _is_value(piece: Piece) -> bool:
    kinds = {item.kind for item in piece.items}
    return "number" in kinds and kinds.isdisjoint(("name", "word", "text", "unknown"))


def _chained(passages: list[Passage]) -> list[Passage]:
    """A statement that opens with a relation goes on from the one before, over any prose."""
    joined: list[Passage] = []
    last = None
    for passage in passages:
        if not is_claim(passage):
            joined.append(passage)
        elif last is not None and passage.relations and not passage.operands[0].source:
            joined[last] = _continued(joined[last], passage)
        else:
            last = len(joined)
            joined.append(passage)
    return joined


def _continued(first: Passage, rest: Statement) -> Passage:
    assert isinstance(first, Statement)
    return replace(
        first,
        source=f"{first.source} {rest.source}",
        operands=first.operands + rest.operands[1:],
        relations=first.relations + rest.relations,
        after=rest.after,
    )
