"""Tables, column by column: by what the header names, or else beside the model solution's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import sympy as sp

from symdiscrim.core.forms import DOTS, Form, Name, Num, Text, children, has_head, op, parts, walk
from symdiscrim.core.sheet import Quantity, Ref
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.ledger import Values
from symdiscrim.marking.judges import decisions
from symdiscrim.marking.judges.equalities import chains
from symdiscrim.marking.judges.favour import options_in
from symdiscrim.marking.key.cells import attempt, valued
from symdiscrim.marking.key.model_tables import Column
from symdiscrim.marking.key.names import named
from symdiscrim.marking.links.sides import Side
from symdiscrim.marking.numerics.agreement import fit
from symdiscrim.marking.numerics.shapes import is_particular
from symdiscrim.marking.script import Cell, Grid, Operand, Row, Statement, cues
from symdiscrim.marking.verdicts import Entry, Verdict, merged, note, unchecked
from symdiscrim.methods.rules.distances import point
from symdiscrim.methods.rules.options import Option

CROSS_TABLES = ("confusion", "loo_confusion", "holdout_confusion")


def judge(desk: Desk, grid: Grid) -> list[Entry]:
    """What a random experiment gave is no calculation, and is passed over."""
    rows = [r for r in grid.rows if len(r.cells) == len(grid.header) and r.cells[0].form != DOTS]
    if any(cues.EXPERIMENT.search(cell.text) for cell in grid.header):
        return []
    entries = list(_counts(desk, grid, rows))
    for j in range(len(grid.header) if rows and not entries else 0):
        entries += _column(desk, grid, rows, j)
    ragged = [row for row in grid.rows if len(row.cells) != len(grid.header)]
    entries += [unchecked(row.line, "ragged") for row in ragged if re.search(r"\d", row.source)]
    sources = {row.line: row.source for row in grid.rows}
    found = sorted(merged(entries), key=lambda entry: entry.line)
    return [replace(entry, source=sources[entry.line]) for entry in found]


def _column(desk: Desk, grid: Grid, rows: list[Row], j: int) -> list[Entry]:
    header, cells = grid.header[j], [row.cells[j] for row in rows]
    place, has_values = _place(desk, grid, rows[0]), any(_is_value(desk, cell) for cell in cells)
    if _is_numbering(cells) or (not j and (place == cells[0].form or not has_values)):
        return []
    found = _by_header(desk, grid, rows, j) or _as_decisions(desk, grid, rows, j)
    if not found or (not has_values and not all(entry.verdict.is_right for entry in found)):
        found = _by_model(desk, rows, cells) or found  # the decisions may be another rule's
    is_coordinate = (
        place is not None and header.form and any(desk.key.lexicon.variables(header.form))
    )
    if found or is_coordinate or not has_values:
        return found
    return _by_value(desk, rows, cells) or [
        unchecked(rows[0].line, "column", name=header.text or j + 1)
    ]


def _is_value(desk: Desk, cell: Cell) -> bool:
    is_label = cell.text in desk.key.problem.labels
    return not (is_label or cell.is_statement or cell.form is None) and any(
        isinstance(node, Num) for node in walk(cell.form)
    )


def _is_numbering(cells: Sequence[Cell]) -> bool:
    return [cell.text for cell in cells] == [str(i + 1) for i in range(len(cells))]


def _options(desk: Desk, cell: Cell) -> list[Option]:
    aliases = desk.key.lexicon.labels.aliases
    return [aliases[cell.text]] if cell.text in aliases else options_in(desk, cell.text)


def _group(desk: Desk, cell: Cell) -> int | None:
    found = _options(desk, cell)
    return found[0] if len(found) == 1 and isinstance(found[0], int) else None


def _counts(desk: Desk, grid: Grid, rows: list[Row]) -> Iterator[Entry]:
    """A confusion table, whichever way it runs. Its rows or columns add up to the class sizes."""
    problem = desk.key.problem
    across = {j: k for j, c in enumerate(grid.header) if j and (k := _group(desk, c)) is not None}
    down = {row: k for row in rows if (k := _group(desk, row.cells[0])) is not None}
    cells = [(row, j) for row, j in product(down, across) if row.cells[j].text.isdigit()]
    counts = {(down[row], across[j]): (row, int(row.cells[j].text)) for row, j in cells}
    is_whole = len(counts) == len(cells) == len(problem.groups) ** 2 and problem.has_rows
    if not is_whole or sum(count for _, count in counts.values()) != problem.size:
        return
    names = CROSS_TABLES[:2][:: -1 if cues.LEFT_OUT.search(grid.before) else 1]
    tried = []
    for name, step in product(names, (1, -1)):
        refs = {
            pair: named(name)(pair[::step][0], problem.labels[pair[::step][1]]) for pair in counts
        }
        for outlook in desk.ledger.likely(list(refs.values())):
            odd = [p for p, ref in refs.items() if attempt(outlook.sheet, ref) != counts[p][1]]
            tried.append((odd, refs))
            if not odd:
                whole = tuple(
                    ref for each in _alike(desk, name) for ref in desk.key.sheet.refs(each)
                )
                yield from (Entry(row.line, outlook.verdict, refs=whole) for row in down)
                return
    odd, refs = min(tried[:2], key=lambda each: len(each[0]))
    for pair, (row, count) in counts.items():
        right = attempt(desk.key.sheet, refs[pair])
        desk.ledger.record(refs[pair], Values(sp.Integer(count)))
        comment = (note("cell-wrong", written=count, value=int(right)),) * (pair in odd)
        yield Entry(
            row.line, Verdict.WRONG if pair in odd else Verdict.CORRECT, comment, (refs[pair],)
        )


def _alike(desk: Desk, name: str) -> Iterator[Quantity]:
    """This cross table, and any other that is asked for and has the same counts."""
    s, table = desk.key.sheet, named(name)
    yield table
    for other in (q for q in map(named, CROSS_TABLES) if q in desk.key.asked):
        if [s[ref] for ref in s.refs(other)] == [s[ref] for ref in s.refs(table)]:
            yield other


def _place(desk: Desk, grid: Grid, row: Row) -> Form | None:
    """The point that a row is about: by its name, or by its coordinates."""
    lexicon, first = desk.key.lexicon, row.cells[0].form
    if cues.POINT.fullmatch(grid.header[0].text) and row.cells[0].text.isdigit():
        return Name("x", f"0{row.cells[0].text}") if desk.key.problem.point_count else None
    if first is not None and (has_head(first, "tuple") or getattr(first, "base", "") == "x"):
        meanings = desk.glossary.meanings(first)
        if has_head(first, "tuple") or getattr(next(meanings).form, "quantity", None) is point:
            return first
    found = {}
    for header, cell in zip(grid.header, row.cells, strict=True):
        for meaning in lexicon.variables(header.form) if header.form and cell.form else ():
            found[getattr(meaning.form, "value", None)] = cell.form
    values = [found.get(x) for x in lexicon.x]
    if not values or None in values:
        return None
    return op("tuple", *values) if len(values) > 1 else values[0]


def _by_header(desk: Desk, grid: Grid, rows: list[Row], j: int) -> list[Entry]:
    """A header such as f(x) or D₁², at the point of each row."""
    places = [place for row in rows if (place := _place(desk, grid, row)) is not None]
    name, glossary = grid.header[j].form, desk.glossary
    if name is None or len(places) < len(rows) or not glossary.is_name(name):
        return []
    if has_head(name, "apply") and glossary.variables_of(children(name)[1:]):
        name = children(name)[0]
    first = next(glossary.meanings(name))
    if not (first.is_sure and isinstance(first.form, Ref) and glossary.is_function(name)):
        return []
    entries = []
    for row, place in zip(rows, places, strict=True):
        cell = row.cells[j]
        value = Operand(
            row.line, cell.text, (cell.form,) if cell.form else (), "it is not a number"
        )
        sides = [Side.of(desk, name.of(place), row.line), Side(desk, value)]
        entries += chains.judge(desk, Statement(row.line, row.source, (), ("=",)), sides)
    return entries


def _as_decisions(desk: Desk, grid: Grid, rows: list[Row], j: int) -> list[Entry]:
    places = [place for row in rows if (place := _place(desk, grid, row)) is not None]
    options = [option for row in rows for option in _options(desk, row.cells[j])[:1]]
    words = " ".join([grid.before[-200:], *[cell.text for cell in grid.header]])
    is_whole = len(places) == len(options) == len(rows)
    if not (is_whole and cues.DECISION.search(grid.header[j].text)) or cues.LEFT_OUT.search(words):
        return []
    refs = [decisions.at(desk, next(desk.glossary.meanings(place)).form) for place in places]
    chosen = zip(rows, refs, options, strict=True)
    return [decisions.verdict(desk, row.line, ref, option) for row, ref, option in chosen]


def _by_model(desk: Desk, rows: list[Row], cells: list[Cell]) -> list[Entry]:
    """A long column that differs from ours in one place is ours, with a mistake."""
    near: list[tuple[int, Form | None]] = []
    for column in desk.key.model_columns():
        is_telling = len(cells) > 1 or (len(column.cells), column.width) == (1, len(rows[0].cells))
        for part in _stretches(column, len(cells)) if is_telling else ():
            odd = _differences(desk, cells, part)
            if odd == []:
                return [Entry(row.line, Verdict.CORRECT, refs=column.finds) for row in rows]
            near += [
                (i, part[i]) for i in odd or () if len(cells) > 3 and _is_value(desk, cells[i])
            ]
    for i, right in () if desk.ledger.has_mistakes else near[:1]:
        comment = (note("cell-wrong", written=cells[i].text, value=right or ""),)
        wrong = Entry(rows[i].line, Verdict.WRONG, comment, slips=("entry-wrong",))
        return [wrong, *[Entry(row.line, Verdict.CORRECT) for row in rows]]
    return []


def _by_value(desk: Desk, rows: list[Row], cells: list[Cell]) -> list[Entry]:
    """Numbers too particular to come up in the solution by chance."""
    sides = [Side(desk, Operand(0, "", (cell.form,) if cell.form else ())) for cell in cells]
    forms = [side.first.form for side in sides if side.first and is_particular(side.first.form)]
    are_known = all(desk.key.has_number(form, sides[0].loose(form)) for form in forms)
    return [Entry(row.line, Verdict.CORRECT) for row in rows] * (
        len(forms) == len(cells) and are_known
    )


def _stretches(column: Column, length: int) -> Iterator[tuple[Form | None, ...]]:
    """The whole column, or a run of its rows, such as those of one class."""
    count = len(column.cells) - length + 1
    for start in range(count if length > 2 or count == 1 else 0):
        yield column.cells[start : start + length]


def _differences(desk: Desk, cells: list[Cell], model: Sequence[Form | None]) -> list[int] | None:
    """None if there is more than one."""
    odd = []
    for i, (cell, form) in enumerate(zip(cells, model, strict=True)):
        if not _is_same(desk, cell, form):
            odd.append(i)
        if len(odd) > 1:
            return None
    return odd if any(form is not None for form in model) else None


def _is_same(desk: Desk, cell: Cell, model: Form | None) -> bool:
    if isinstance(model, Text):
        return cell.text == model.text
    if model is not None and all(isinstance(part, Text) for part in parts(model, "list")):
        return all(part.text in cell.text for part in children(model) if isinstance(part, Text))
    if model is None or cell.form is None:
        return model is None and not _is_value(desk, cell)
    if cell.form == model:
        return True
    theirs, ours = Side.of(desk, cell.form), Side.of(desk, model)
    here, there = (
        valued(s.first.form, desk.key.sheet) if s.first else None for s in (theirs, ours)
    )
    if here is None or there is None:
        return False
    vague = {node for node in walk(there) if isinstance(node, Num) and node.rounded}
    return fit(desk.key.samples, here, [there], theirs.loose(here), vague=vague) is not None
