"""Working for stepwise selection: a table at each stage, and the variables kept."""

from collections.abc import Iterator
from contextlib import contextmanager

from symdiscrim.core.forms import Name, Value, op
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.moments.scatter import total, within
from symdiscrim.methods.notation import coordinates
from symdiscrim.methods.significance.counts import class_count, within_freedom
from symdiscrim.methods.significance.variables import partial_f
from symdiscrim.methods.stepwise.search import Move, Stage
from symdiscrim.methods.stepwise.selection import (
    SELECTION_ANSWERS,
    all_variables,
    moves,
    selected,
    selection_f,
    selection_wilks,
    stages,
)
from symdiscrim.methods.working.results import statistic
from symdiscrim.methods.working.statement import statement

MOST_MOVES_SHOWN = 8  # in one table; past that, only the likeliest of each kind
LIKELIEST = 3
OTHERS = Name("q")
FREEDOM = within_freedom() - OTHERS


@contextmanager
def _with_all_variables(d: Derivation) -> Iterator[Sheet]:
    narrow, d.sheet = d.sheet, all_variables(d.sheet)
    yield d.sheet
    d.sheet = narrow


def statement_and_selection(d: Derivation) -> None:
    """The problem is stated with all its variables, and any selection comes before the rest."""
    with _with_all_variables(d):
        d.need(statement)
    if d.sheet.problem.stepwise is not None:
        d.need(*[selection] * (d.depth != "answers"), _renumbering)


def _variable(s: Sheet, j: int) -> Inline:
    x, names = coordinates(s)[j], s.problem.variables
    is_named = names and names[j] != x.name
    return say("stepwise.variable", symbol=Value(x), name=names[j]) if is_named else Value(x)


def _method(d: Derivation) -> None:
    q = OTHERS
    formula = partial_f(Name("Λ", "q"), Name("Λ", "q+1"), q)
    ratio = op("abs", within()) / op("abs", total())
    d.step("stepwise.method", equalities(Name("F"), formula), ratio=ratio, q=q, K=class_count())
    d.step("stepwise.freedom", first=class_count() - 1, second=FREEDOM)


def _results(d: Derivation, move: Move) -> list[Inline]:
    action = say("stepwise.enter" if move.enters else "stepwise.remove")
    values = [statistic(d, value) for value in (move.wilks, move.f)]
    freedom = Value(move.freedoms[1])
    return [
        _variable(d.sheet, move.variable),
        action,
        *values,
        freedom,
        statistic(d, move.p_value),
    ]


def _header() -> tuple[Inline, ...]:
    front = say("axis.variable"), say("stepwise.move"), say("stepwise.after", wilks=Name("Λ"))
    return *front, Name("F"), FREEDOM, say("significance.p")


def _stage(d: Derivation, step: int, stage: Stage) -> None:
    weighed = (*stage.removals, *stage.entries)
    if len(weighed) > MOST_MOVES_SHOWN:
        weighed = (*stage.removals[:LIKELIEST], *stage.entries[:LIKELIEST])
    rows = tuple(tuple(_results(d, move)) for move in weighed)
    if stage.made is None:
        d.step("stepwise.stop", *[Table(_header(), rows)] * bool(rows))
    else:
        key = "stepwise.entered" if stage.made.enters else "stepwise.removed"
        name = _variable(d.sheet, stage.made.variable)
        d.step(key, Table(_header(), rows), step=step, variable=name)


def _stages(d: Derivation) -> None:
    s, noted = d.sheet, set[tuple[int, str]]()
    if any(len(stage.removals + stage.entries) > MOST_MOVES_SHOWN for stage in s[stages()]):
        d.step("stepwise.shortened", count=LIKELIEST)
    for step, stage in enumerate(s[stages()], 1):
        news = sorted(set(stage.barred.items()) - noted)
        noted.update(news)
        for why in dict.fromkeys(why for _, why in news):
            d.step(f"stepwise.{why}", names=tuple(_variable(s, j) for j, w in news if w == why))
        _stage(d, step, stage)


@explains(selected, selection_wilks, selection_f)
def selection(d: Derivation) -> None:
    with _with_all_variables(d) as s:
        d.part("stepwise.title")
        _method(d)
        _stages(d)
        d.finds(selected(), *s.refs(selection_wilks), *s.refs(selection_f))
        if rows := tuple((i, *_results(d, move)) for i, move in enumerate(moves(s), 1)):
            d.step("stepwise.summary", Table((say("axis.step"), *_header()), rows))
        kept = tuple(_variable(s, j) for j in s[stages()][-1].inside)
        d.step("stepwise.kept" if kept else "stepwise.none_kept", names=kept)


def _renumbering(d: Derivation) -> None:
    s, wide = d.sheet, all_variables(d.sheet)
    if s.problem.dimension == wide.problem.dimension:
        return
    d.found = {ref: None for ref in d.found if ref.quantity.answer in SELECTION_ANSWERS}
    d.part("stepwise.title")
    pairs = zip(coordinates(s), sorted(s[stages()][-1].inside), strict=True)
    rows: tuple[tuple[Inline, ...], ...] = tuple((Value(x), _variable(wide, j)) for x, j in pairs)
    d.step("stepwise.renumbered", Table((say("stepwise.now"), say("stepwise.before")), rows))
