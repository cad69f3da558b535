"""Values given to a variable: the roots of an equation, or the weights of a direction."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import sympy as sp
from flint import arb

from symdiscrim.core.algebra.matrices import as_matrix
from symdiscrim.core.forms import Form, Value, op
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.marking.author.desk import Condition, Desk
from symdiscrim.marking.key.cells import attempt, cell, guarded, refs_in, valued
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.key.targets import landmarks
from symdiscrim.marking.key.variants import ROOT, entry
from symdiscrim.marking.links.matching import Known, Match
from symdiscrim.marking.links.sides import NUMBER, Side, outline
from symdiscrim.marking.numerics.agreement import Fit, fit
from symdiscrim.marking.numerics.arithmetic import entries
from symdiscrim.marking.numerics.shapes import decimals, members
from symdiscrim.marking.verdicts import Verdict
from symdiscrim.methods.fisher.lagrange import direction, eigenvectors, multiplier
from symdiscrim.methods.fisher.ratio import best_slope, ratio, slope_variable, stationary_points
from symdiscrim.methods.rules.partition import cells

RECENT = 3  # statements within which an equation is still the one being solved


def unknowns(head: Side) -> Iterator[list[sp.Symbol]]:
    """The variable that the head is, or the variables of the vector that it is."""
    for meaning in head if head.is_name else ():
        value = getattr(meaning.form, "value", None)
        if isinstance(value, sp.Expr) and all(x.is_Symbol for x in as_matrix(value)):
            yield list(as_matrix(value))


def is_weight(desk: Desk, head: Side, side: Side) -> bool:
    """Whether it gives a number to one weight, which by itself is a free choice of scale."""
    weights = desk.key.lexicon.weights
    is_number = outline(desk, side.meaning.form) == NUMBER
    is_open = len(weights) > 1 and (
        len(desk.key.sheet.classes) == 2 or getattr(head.form, "base", "") == "a"
    )
    return is_number and is_open and any(set(v) < set(weights) for v in unknowns(head))


def slope_definition(desk: Desk, head: Side, side: Side) -> Verdict | None:
    """k = a₁/a₂. After k = a₂/a₁, the ratio F(k) is rightly ours at 1/k."""
    weights = [Value(weight) for weight in desk.key.lexicon.weights]
    if len(weights) != 2 or [slope_variable(desk.key.sheet)] not in unknowns(head):
        return None
    forms = [meaning.form for meaning in side.plausible()]
    if weights[1] / weights[0] in forms:
        desk.ledger.habits = {ratio: ratio.slips["slope-inverted"]}
        return Verdict.CONVENTION
    return Verdict.CORRECT if weights[0] / weights[1] in forms else None


def remember(desk: Desk, head: Side, value: Meaning, meant: Meaning | None = None) -> None:
    """b₁ is a weight only where it has not turned out to be something else."""
    is_other = meant is not None and getattr(meant.form, "quantity", entry) is not entry
    for variables in unknowns(head):
        is_taken = is_other and variables[0] in desk.key.lexicon.weights
        if len(variables) == 1 and members(value.form) is None and not is_taken:
            desk.chosen[variables[0]] = value.form, desk.position


def note_equation(desk: Desk, head: Side, match: Match) -> None:
    """An equation that holds at a threshold may have other roots, which the author goes on to."""
    general = head.meaning.form
    if head.is_name or general == match.known.meaning.form:
        return
    if variables := outline(desk, general).variables:
        margin = op("sum", general, -match.meaning.form)
        desk.conditions.append(Condition(margin, True, variables, match.verdict, desk.position))


def supposed(desk: Desk, head: Side) -> Iterator[Known]:
    """Just after λ = 0 or k = −1, a direction is the one for that root."""
    s = desk.key.sheet
    if not (desk.chosen and s.problem.dimension > 1):
        return
    if not any(meaning.form == direction() for meaning in head):
        return
    for variable, rule in ((multiplier(s), _for_multiplier), (slope_variable(s), _for_slope)):
        value, position = desk.chosen.get(variable, (None, -RECENT))
        if value is not None and desk.position - position < RECENT:
            found = cell(lambda s, rule=rule, value=value: rule(s, s.evaluate(value)))
            if guarded(s.__getitem__, found) is not None:
                yield Known(Meaning(found, freedom="scale"))


def _for_multiplier(s: Sheet, root: sp.Expr) -> Any:
    return eigenvectors(s, root)[0]


def _for_slope(s: Sheet, k: sp.Expr) -> Any:
    return s.fork({best_slope(): k}, {direction: direction.routes["slope"]})[direction()]


def are_given_elsewhere(desk: Desk, match: Match) -> bool:
    """Whether the roots that a list leaves out stand somewhere else in the script."""
    ref, chart = match.known.meaning.form, attempt(desk.key.sheet, cells())
    corners = [Value(end) for end in chart.ends] if chart else []  # which no equation gives
    return (
        not (isinstance(ref, Ref) and (match.known.meaning.is_sure or ref == stationary_points()))
        or ROOT in ref.quantity.over
        or desk.mentions(root for root in match.fit.missed if root not in corners)
    )


def solution(desk: Desk, knowns: Sequence[Known], head: Side, side: Side) -> Match | None:
    """Values that solve the author's last equation are as right as that equation is."""
    written = valued(side.meaning.form, desk.ledger.own().sheet)
    if written is None or outline(desk, written).variables:
        return None
    for variables, loose in product(unknowns(head), (frozenset(), side.loose(written))):
        equation = _last_equation(desk, variables)
        if equation and guarded(_solves, desk, equation, variables, written, loose):
            known = Known(Meaning(side.meaning.form), equation.verdict)
            if equation.verdict == Verdict.UNCHECKED:  # the step holds, and states no cell
                known = Known(known.meaning)
            elif not equation.verdict.is_right:  # its roots are carried forward in their cell
                cells = (each for each in knowns if refs_in(each.meaning.form))
                known = next(cells, known)._replace(floor=Verdict.FOLLOWS)
            found = Fit(bool(loose), scale=arb(1) if len(variables) > 1 else None)
            return Match(known, side.meaning, desk.ledger.right(), found)
    return None


def landmark(desk: Desk, head: Side, side: Side) -> Match | None:
    """x = 3, where a density changes or two options balance, though it is no threshold."""
    problem, form = desk.key.problem, side.meaning.form
    is_plain = problem.is_normal and len(problem.groups) == 2 and problem.reject_cost is None
    if is_plain or list(desk.key.lexicon.x) not in unknowns(head):
        return None
    if found := fit(
        desk.key.samples, form, [Value(tuple(landmarks(desk.key.sheet)))], side.loose(form)
    ):
        return Match(Known(Meaning(form)), side.meaning, desk.ledger.right(), Fit(found.is_rounded))
    return None


def _last_equation(desk: Desk, variables: Sequence[sp.Symbol]) -> Condition | None:
    recent = [c for c in desk.conditions if desk.position - c.position <= RECENT]
    recent = [c for c in recent if c.is_equation or len(variables) == 1]
    return next((c for c in reversed(recent) if c.variables == set(variables)), None)


def _solves(
    desk: Desk, equation: Condition, variables: list[sp.Symbol], written: Form, loose: Any
) -> bool:
    margin = valued(equation.margin, desk.ledger.own().sheet) or equation.margin
    point = desk.key.samples.generic[0]
    found = [entries(point.measure(each, loose)) for each in members(written) or (written,)]
    rough = frozenset() if equation.verdict.is_right else decimals(margin)
    places = [point.moved(dict(zip(variables, values, strict=True))) for values in found]
    is_zero = all(value.contains(0) for values in found for value in values) and len(variables) > 1
    return not is_zero and all(
        entry.is_finite() and entry.contains(0)
        for place in places
        for entry in entries(place.measure(margin, rough))
    )
