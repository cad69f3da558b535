"""The variables selected, and the problem that is left when only they are kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import sympy as sp

from symdiscrim.core.errors import InputError, Unavailable
from symdiscrim.core.forms import Name, Value, op
from symdiscrim.core.problem import Group, Problem
from symdiscrim.core.sheet import Axis, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.priors import class_count
from symdiscrim.methods.moments.scatter import covariance, total, within
from symdiscrim.methods.moments.singular import variable_names
from symdiscrim.methods.notation import coordinates
from symdiscrim.methods.presenting import statistic
from symdiscrim.methods.significance.testing import within_freedom
from symdiscrim.methods.significance.variables import partial_f
from symdiscrim.methods.stepwise.search import Move, Search, Stage

SELECTION_ANSWERS = ("selected", "selection_wilks", "selection_f")
MOST_MOVES_SHOWN = 8  # in one table; past that, only the likeliest of each kind
LIKELIEST = 3
OTHERS = Name("q")
FREEDOM = within_freedom() - OTHERS


@quantity(kind="internal")
def wider_sheet(s: Sheet) -> Sheet | None:
    """On the sheet of the variables kept, this is the sheet of them all."""
    return None


def derived_from(wider: Sheet, problem: Problem) -> Sheet:
    """The sheet of a problem that another comes down to. Marking takes a pin for an author's."""
    s = Sheet(problem, digits=wider.style.digits)
    s.rules[wider_sheet()] = lambda _: wider
    return s


def all_variables(s: Sheet) -> Sheet:
    return s[wider_sheet()] or s


@quantity(kind="internal")
def stages(s: Sheet) -> tuple[Stage, ...]:
    wider = s[wider_sheet()]
    return tuple(wider[stages()] if wider else Search(s).stages())


def moves(s: Sheet) -> list[Move]:
    return [stage.made for stage in s[stages()] if stage.made]


def _move(s: Sheet, i: int) -> Move:
    """After a student's mistake the selection may end sooner."""
    require(i < len(moves(s)), "the selection has no such step")
    return moves(s)[i]


STEP = Axis("step", lambda s: range(len(moves(s))))


@quantity(kind="label", answer="selected")
def selected(s: Sheet) -> tuple[str, ...]:
    names = variable_names(all_variables(s))
    return tuple(names[j] for j in s[stages()][-1].inside)


@quantity(lambda s, i: Name("Λ", "step").of(i + 1), STEP, answer="selection_wilks")
def selection_wilks(s: Sheet, i: int) -> sp.Expr:
    return _move(s, i).wilks


@quantity(lambda s, i: Name("F", "step").of(i + 1), STEP, answer="selection_f")
def selection_f(s: Sheet, i: int) -> sp.Expr:
    return _move(s, i).f


def narrowed(s: Sheet) -> Sheet:
    """With `[stepwise]`, the sheet of the variables kept, in their first order."""
    problem = s.problem
    if problem.stepwise is None:
        return s
    try:
        kept = sorted(s[stages()][-1].inside)
    except Unavailable as error:
        raise InputError("stepwise", error.why, error.fix) from None
    if len(kept) == problem.dimension:
        return s
    if not kept and not set(problem.ask) <= set(SELECTION_ANSWERS):
        why = "no variable is selected, so there is no rule to build"
        raise InputError("stepwise", why, 'Loosen the limits, or ask only for "selected".')
    left = _keeping(s, kept) if kept else replace(problem, ask=problem.ask or SELECTION_ANSWERS)
    return derived_from(s, left)


def _keeping(s: Sheet, kept: Sequence[int]) -> Problem:
    problem = s.problem

    def rows(of: Any) -> Any:
        return None if of is None else of.select(kept)

    def block(of: Any) -> Any:
        return None if of is None else of.extract(kept, kept)

    def narrow(group: Group) -> Group:
        mean = None if group.mean is None else group.mean.extract(kept, [0])
        observed = {"rows": rows(group.rows), "test_rows": rows(group.test_rows)}
        return replace(group, mean=mean, covariance=block(group.covariance), **observed)

    given = problem.covariance if problem.precision is None else s.matrix(covariance())
    return replace(
        problem,
        groups=tuple(map(narrow, problem.groups)),
        dimension=len(kept),
        variables=tuple(variable_names(s)[j] for j in kept),
        points=rows(problem.points),
        covariance=block(given),
        precision=None,
        separation=None,
        **{name: block(getattr(problem, name)) for name in ("within", "between", "total")},
    )


@contextmanager
def with_all_variables(d: Derivation) -> Iterator[Sheet]:
    narrow, d.sheet = d.sheet, all_variables(d.sheet)
    yield d.sheet
    d.sheet = narrow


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
        d.step("stepwise.stop", *([Table(_header(), rows)] if rows else []))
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
    with with_all_variables(d) as s:
        d.part("stepwise.title")
        _method(d)
        _stages(d)
        d.finds(selected(), *s.refs(selection_wilks), *s.refs(selection_f))
        if rows := tuple((i, *_results(d, move)) for i, move in enumerate(moves(s), 1)):
            d.step("stepwise.summary", Table((say("axis.step"), *_header()), rows))
        kept = tuple(_variable(s, j) for j in s[stages()][-1].inside)
        d.step("stepwise.kept" if kept else "stepwise.none_kept", names=kept)


def renumbering(d: Derivation) -> None:
    s, wide = d.sheet, all_variables(d.sheet)
    if s.problem.dimension == wide.problem.dimension:
        return
    d.found = {ref: None for ref in d.found if ref.quantity.answer in SELECTION_ANSWERS}
    d.part("stepwise.title")
    pairs = zip(coordinates(s), sorted(s[stages()][-1].inside), strict=True)
    rows: tuple[tuple[Inline, ...], ...] = tuple((Value(x), _variable(wide, j)) for x, j in pairs)
    d.step("stepwise.renumbered", Table((say("stepwise.now"), say("stepwise.before")), rows))
