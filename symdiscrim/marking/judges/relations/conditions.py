"""Equations and inequalities, each sent to be judged by what it is in."""

from collections.abc import Sequence
from itertools import islice

from symdiscrim.core.forms import Value, op
from symdiscrim.marking.author.desk import Condition, Desk
from symdiscrim.marking.judges.relations import comparisons
from symdiscrim.marking.judges.relations.claims import Claim
from symdiscrim.marking.judges.relations.margins import margins
from symdiscrim.marking.judges.relations.refutation import refuted
from symdiscrim.marking.key.cells import refs_in
from symdiscrim.marking.key.targets import targets
from symdiscrim.marking.links.sides import Side, outline
from symdiscrim.marking.numerics.shapes import members, symbols_in
from symdiscrim.marking.script import Statement, cues
from symdiscrim.marking.verdicts import Entry, Verdict, unchecked

MOST_MARGINS = 24
LONGEST_SUPPOSITION = 24  # characters before the = of π_A + π_B = 1


def may_be_one(desk: Desk, left: Side, right: Side, is_long: bool) -> bool:
    """Whether a link that is no identity can be an equation. f(x) = 2x is a claim about f."""
    if members(right.meaning.form) is not None:
        return False
    if _is_in_parameters(desk, left):
        return not is_long
    functions = [m for m in left.plausible() if outline(desk, m.form).variables]
    is_constant = not outline(desk, right.meaning.form).variables
    if not functions or (left.is_name and functions[0].unknown):
        return not (left.is_name or is_constant)
    is_claim = bool(refs_in(functions[0].form)) and not refs_in(right.meaning.form)
    is_variable = any(isinstance(meaning.form, Value) for meaning in functions)
    return is_constant or is_variable or not (is_claim or is_long)


def _is_in_parameters(desk: Desk, side: Side) -> bool:
    found = set() if refs_in(side.meaning.form) else symbols_in(side.meaning.form)
    is_short = len(side.operand.source) < LONGEST_SUPPOSITION
    return is_short and bool(found) and found <= set(desk.key.problem.symbols)


def judge(
    desk: Desk, statement: Statement, *chains: Sequence[Side], is_certain: bool = True
) -> Entry | None:
    """One relation, or several that bound an interval or list the parts of a region.

    Unless it `is_certain` to be a condition, there is no entry where it does not hold.
    """
    left, right = chains[0][:2]
    if right.relation == "≠" and (entry := comparisons.unequal(desk, left, right)):
        return entry
    found = list(islice(margins(desk, chains), MOST_MARGINS))
    general = [margin for margin in found if margin.variables]
    if not general or not (found[0].variables or cues.is_conditional(statement)):
        if not is_certain:
            return None
        misfit = unchecked(right.line, "undefined", why="the sides differ in size")
        return comparisons.judge(desk, statement, found[0]) if found else misfit
    first = general[0]
    if first.is_scalar and any(targets(desk.key, first.variables)):
        general = [margin for margin in general if margin.variables == first.variables]
    claim = Claim(desk, statement, general)
    entry = claim.upheld() or (refuted(claim) if is_certain else None)
    if entry and first.is_equation and desk.glossary.bound:
        _note_substitution(desk, left, right, entry.verdict)
    return entry


def _note_substitution(desk: Desk, left: Side, right: Side, verdict: Verdict) -> None:
    """With u = eˣ, an equation in x is also one in u, whose roots may follow."""
    margin = op("sum", desk.glossary.abstracted(left.form), -desk.glossary.abstracted(right.form))
    variables = frozenset(symbols_in(margin))
    if len(variables) == 1 and desk.conditions and variables != desk.conditions[-1].variables:
        desk.conditions.append(Condition(margin, True, variables, verdict, desk.position))
