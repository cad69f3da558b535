"""Values given to a variable: the roots of an equation, or the weights of a direction."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy as sp

from symdiscrim.core.forms import Form, Value, op, walk
from symdiscrim.core.matrices import as_matrix
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.marking.agreement import Fit, fit, is_decimal, members, symbols_in
from symdiscrim.marking.balls import entries
from symdiscrim.marking.cells import cell, guarded, refs_in, valued
from symdiscrim.marking.desk import Condition, Desk
from symdiscrim.marking.judges.targets import landmarks
from symdiscrim.marking.matching import Known, Match
from symdiscrim.marking.names.lexicon import Meaning
from symdiscrim.marking.names.variants import entry
from symdiscrim.marking.sides import Side, outline
from symdiscrim.marking.verdicts import Verdict
from symdiscrim.methods.lagrange import direction, eigenvectors, multiplier
from symdiscrim.methods.ratio import best_slope, ratio, slope_variable

RECENT = 3  # statements within which an equation is still the one being solved


def unknowns(head: Side) -> Iterator[list[sp.Symbol]]:
    """The variable that the head is, or the variables of the vector that it is."""
    for meaning in head if head.is_name else ():
        value = getattr(meaning.form, "value", None)
        if isinstance(value, sp.Basic) and all(x.is_Symbol for x in as_matrix(value)):
            yield list(as_matrix(value))


def is_weight(desk: Desk, head: Side, side: Side) -> bool:
    """Whether it gives a number to one weight, which by itself is a free choice of scale."""
    weights = desk.key.lexicon.weights
    is_number = side.first is not None and outline(desk, side.first.form) == ((1, 1), frozenset())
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
    general = head.first
    if general and not head.is_name and general.form != match.known.meaning.form:
        if variables := outline(desk, general.form).variables:
            margin = op("sum", general.form, -match.meaning.form)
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
    ref = match.known.meaning.form
    return (
        not isinstance(ref, Ref)
        or ref.quantity.name.startswith("one_")
        or desk.mentions(match.fit.missed)
    )


def solution(desk: Desk, knowns: Sequence[Known], head: Side, side: Side) -> Match | None:
    """Values that solve the author's last equation are as right as that equation is."""
    meaning, own = side.first, desk.ledger.own()
    written = valued(meaning.form, own.sheet) if meaning else None
    if meaning is None or written is None or symbols_in(written) - set(desk.key.problem.symbols):
        return None
    for variables in unknowns(head):
        equation = last_equation(desk, variables)
        for loose in (frozenset(), side.loose(written)) if equation else ():
            if equation and guarded(_solves, desk, equation, variables, written, loose):
                is_right = equation.verdict.is_right
                floor = equation.verdict if is_right else Verdict.FOLLOWS
                known = _solved_for(knowns, written, is_right) or Known(Meaning(meaning.form))
                scale = fit(
                    desk.key.samples, op("tuple", 2, 2), [op("tuple", 1, 1)], freedom="scale"
                )
                found = Fit(bool(loose), scale.scale if scale and len(variables) > 1 else None)
                return Match(known._replace(floor=floor), meaning, desk.ledger.right(), found)
    return None


def landmark(desk: Desk, head: Side, side: Side) -> Match | None:
    """x = 3, where a density changes or two options balance, though it is no threshold."""
    problem, meaning = desk.key.problem, side.first
    is_plain = problem.is_normal and len(problem.groups) == 2 and problem.reject_cost is None
    if meaning is None or is_plain or list(desk.key.lexicon.x) not in unknowns(head):
        return None
    places = Value(tuple(landmarks(desk.key.sheet)))
    found = fit(desk.key.samples, meaning.form, [places], side.loose(meaning.form))
    return found and Match(
        Known(Meaning(meaning.form)), meaning, desk.ledger.right(), Fit(found.is_rounded)
    )


def _solved_for(knowns: Sequence[Known], written: Form, is_right: bool) -> Known | None:
    """The cell that wrong roots are carried forward in."""
    cells = (known for known in knowns if refs_in(known.meaning.form))
    return None if is_right else next(cells, None)


def last_equation(desk: Desk, variables: Sequence[sp.Symbol]) -> Condition | None:
    recent = [c for c in desk.conditions if desk.position - c.position <= RECENT]
    recent = [c for c in recent if c.is_equation or len(variables) == 1]
    return next((c for c in reversed(recent) if c.variables == set(variables)), None)


def _solves(
    desk: Desk, equation: Condition, variables: list[sp.Symbol], written: Form, loose: Any
) -> bool:
    margin = valued(equation.margin, desk.ledger.own().sheet)
    point = desk.key.samples.generic[0]
    found = [entries(point.measure(each, loose)) for each in members(written) or (written,)]
    rough = {n for n in walk(margin) if is_decimal(n) and not equation.verdict.is_right}
    places = [point.moved(dict(zip(variables, values, strict=True))) for values in found]
    is_zero = all(value.contains(0) for values in found for value in values) and len(variables) > 1
    return not is_zero and all(
        entry.is_finite() and entry.contains(0)
        for place in places
        for entry in entries(place.measure(margin, rough))
    )
