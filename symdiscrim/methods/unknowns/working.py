"""The unknowns as answers, the statement of what is observed, and the working that solves."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import as_matrix, flat
from symdiscrim.core.algebra.symbols import Quantile
from symdiscrim.core.conditions import PLACES, Observation, Solved
from symdiscrim.core.errors import InputError, Unavailable
from symdiscrim.core.forms import QUANTILE, Form, Value, relate, tupled
from symdiscrim.core.sheet import Axis, Quantity, Ref, Rule, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities, iff
from symdiscrim.core.writing.steps import say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.decisions.regions import thresholds
from symdiscrim.methods.densities.densities import laws
from symdiscrim.methods.densities.distances import separation
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.priors import cost, prior
from symdiscrim.methods.moments.scatter import class_covariance, covariance
from symdiscrim.methods.presenting import abreast
from symdiscrim.methods.rates.imposed import given_condition
from symdiscrim.methods.unknowns.equations import (
    Equation,
    cell_of,
    equations,
    is_by_zero,
    put_in,
    with_unknowns_solved,
)
from symdiscrim.methods.unknowns.solving import Values, unwrapped
from symdiscrim.methods.validation.best_rule import bayes_sheet


def _solved(s: Sheet) -> Solved:
    require(s.problem.solved, "the problem has none", 'Add such as unknowns = ["d"].')
    assert s.problem.solved is not None
    return s.problem.solved


GIVENS = (mean, covariance, class_covariance, prior, cost, laws, separation, given_condition)
UNKNOWN = Axis("unknown", lambda s: _solved(s).values, lambda s, unknown: str(unknown.name))


@quantity(kind="internal")
def solved_values(s: Sheet) -> Values:
    return dict(_solved(s).values)


@quantity(lambda s, unknown: Value(unknown), UNKNOWN, answer="unknowns")
def unknown_value(s: Sheet, unknown: sp.Symbol) -> sp.Expr:
    return s[solved_values()][unknown]


@unknown_value.slip("integral-for-constant")
def _(s: Sheet, unknown: sp.Symbol) -> sp.Expr | None:
    """The integral of the rest of a density is taken for the constant that divides it."""
    densities = (piece.formula for g in _solved(s).posed.groups for piece in g.density)
    is_factor = any(unknown in sp.Mul.make_args(formula) for formula in densities)
    return 1 / _solved(s).values[unknown] if is_factor else None


@unknown_value.slip("wrong-tail")
def _(s: Sheet, unknown: sp.Symbol) -> sp.Expr | None:
    """The error of the second class is taken for its hit rate."""
    posed = _solved(s).posed
    observed = tuple(
        replace(each, value=1 - each.value)
        if (each.name, each.place) == ("class_errors", posed.labels[1:])
        else each
        for each in posed.observed
    )
    if observed == posed.observed:
        return None
    try:
        return _solved(Sheet(with_unknowns_solved(replace(posed, observed=observed)))).values[
            unknown
        ]
    except InputError:
        return None


def following_unknowns(s: Sheet) -> Sheet:
    """Let the givens read the unknowns, so that a student's own values are followed through.

    What is observed is a given too, and keeps its value whatever the student has found.
    """
    if not s.problem.solved:
        return s
    posed = as_posed(s)
    cells = (ref for of in GIVENS for ref in posed.refs(of) if posed.has(ref) and s.has(ref))
    moving = [ref for ref in cells if posed[ref] != s[ref]]
    rules = (bayes_sheet(has_costs) for has_costs in (False, True))
    swaps: dict[Quantity | Ref, Rule] = {r: partial(_following, r) for r in (*moving, *rules)}
    for each in (each for each in posed.problem.observed if each.name not in PLACES):
        swaps[cell_of(s, each)] = partial(_kept, put_in(each.value, s[solved_values()]))
    return s.fork(swaps=swaps)


def _own_values(s: Sheet) -> Values | None:
    """The values that the sheet has for the unknowns, if they are not the right ones."""
    values = {unknown: s[unknown_value(unknown)] for unknown in _solved(s).values}
    return None if values == _solved(s).values else values


def _following(ref: Ref, s: Sheet, *_: Any) -> Any:
    return (values := _own_values(s)) and Sheet(put_in(_solved(s).posed, values))[ref]


def _kept(value: Any, s: Sheet, *_: Any) -> Any:
    return _own_values(s) and value


def as_posed(s: Sheet) -> Sheet:
    """The sheet on which the unknowns are still symbols."""
    return Sheet(s.problem.solved.posed, digits=s.style.digits) if s.problem.solved else s


def state_unknowns(d: Derivation) -> None:
    s, problem = d.sheet, d.sheet.problem
    if problem.unknowns:
        d.step("unknowns.names", names=tuple(map(Value, problem.unknowns)))
    for each in problem.observed:
        value = tupled(list(map(Value, flat(as_matrix(each.value)))))
        if each.name in PLACES:
            d.step(f"unknowns.{each.name}", value=value)
        else:
            ref = cell_of(s, each)
            if ref.quantity.symbol:
                d.step("unknowns.stated", value=relate(ref, "=", value))
            else:
                d.step("unknowns.stated_by_name", value=value, name=say(f"ask.{each.name}"))


def _written(d: Derivation, equation: Equation) -> Form:
    """The equation, and what is left of it once Φ, exp or log has been undone."""
    posed = d.sheet.problem
    side, value = unwrapped(posed.assumptions, equation.side, equation.value, posed.unknowns)
    stated = equalities(*map(d.written, equation.links), *map(d.show, equation[2:]))
    if side == equation.side:
        return stated
    return iff(stated, equalities(d.show(side), d.show(value), *d.decimal(value)))


def _answer_of(s: Sheet, observed: Observation) -> Quantity:
    if observed.name not in PLACES:
        return cell_of(s, observed).quantity
    return discriminant if is_by_zero(s, observed) else thresholds


def _in_symbols(own: Derivation) -> None:
    """Derive what is observed while the unknowns are symbols, and write the equations."""
    posed = own.sheet
    own.part("unknowns.title")
    for each in posed.problem.observed:
        with suppress(Unavailable):
            own.need(*topics_for(posed, _answer_of(posed, each)))
    own.part("unknowns.title")
    for kind, some in groupby(equations(posed), lambda each: each.kind):
        own.step(f"unknowns.from_{kind}", *[_written(own, each) for each in some])


@explains(unknown_value)
def solved_unknowns(d: Derivation) -> None:
    s, solved = d.sheet, _solved(d.sheet)
    origin = solved.origin or solved.posed
    posed = replace(origin, assumptions=solved.case, ask=("unknowns",))
    own = Derivation(Sheet(posed, digits=s.style.digits), (), d.depth)
    own.found.update(d.found)
    _in_symbols(own)
    d.part("unknowns.title")
    if solved.origin:
        d.step("unknowns.carried")
    if case := [f for f in solved.case.positive if f not in origin.assumptions.positive]:
        d.step("unknowns.case", conditions=tuple(relate(fact, ">", 0) for fact in case))
    d.add(*[replace(step, finds=()) for part in own.parts for step in part.steps])
    values = sp.Tuple(*solved.values.values())
    if values.has(Quantile):
        d.step("unknowns.quantile", quantile=QUANTILE)
    lines = [d.result(ref, own.show(s[ref])) for ref in s.refs(unknown_value)]
    d.step("unknowns.numerical" if values.has(sp.Float) else "unknowns.solution", abreast(*lines))
