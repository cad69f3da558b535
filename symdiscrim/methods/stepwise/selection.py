"""The variables selected, and the problem that is left when only they are kept."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sympy as sp

from symdiscrim.core.errors import InputError, Unavailable
from symdiscrim.core.forms import Name
from symdiscrim.core.problem import Group, Problem
from symdiscrim.core.sheet import Axis, Sheet, quantity
from symdiscrim.methods.moments.scatter import covariance
from symdiscrim.methods.moments.singular import variable_names
from symdiscrim.methods.stepwise.search import Move, Search, Stage

SELECTION_ANSWERS = ("selected", "selection_wilks", "selection_f")


@quantity(kind="internal")
def wider_sheet(s: Sheet) -> Sheet | None:
    """On the sheet of the variables kept, this is pinned to the sheet of them all."""
    return None


def all_variables(s: Sheet) -> Sheet:
    return s[wider_sheet()] or s


@quantity(kind="internal")
def stages(s: Sheet) -> tuple[Stage, ...]:
    wider = s[wider_sheet()]
    return tuple(wider[stages()] if wider else Search(s).stages())


def moves(s: Sheet) -> list[Move]:
    return [stage.made for stage in s[stages()] if stage.made]


STEP = Axis("step", lambda s: range(len(moves(s))))


@quantity(kind="label", answer="selected")
def selected(s: Sheet) -> tuple[str, ...]:
    names = variable_names(all_variables(s))
    return tuple(names[j] for j in s[stages()][-1].inside)


@quantity(lambda s, i: Name("Λ", "step").of(i + 1), STEP, answer="selection_wilks")
def selection_wilks(s: Sheet, i: int) -> sp.Expr:
    return moves(s)[i].wilks


@quantity(lambda s, i: Name("F", "step").of(i + 1), STEP, answer="selection_f")
def selection_f(s: Sheet, i: int) -> sp.Expr:
    return moves(s)[i].f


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
    return Sheet(left, {wider_sheet(): s}, digits=s.style.digits)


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
