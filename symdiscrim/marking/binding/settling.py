"""A link that fails as an identity may be a true equation, or its left side may be the fault."""

from symdiscrim.core.sheet import Ref
from symdiscrim.marking.binding.faults import MarkingState, diagnose_step
from symdiscrim.marking.binding.findings import Finding, Match
from symdiscrim.marking.key.equivalents import SCALED, freedom
from symdiscrim.marking.steps.claims import Source, Step
from symdiscrim.methods.moments.inverses import determinant, inverse, precision


def settle_step(state: MarkingState, finding: Finding) -> bool:
    """Judge its step again, now that values are bound. True if it is only presumed refuted."""
    claim, match = finding.claim, finding.match
    before = state.of.get(claim.before) if claim.before else None
    if finding.step in (Step.MISMATCH, Step.REFUTED) and _is_border_equation(state, finding):
        finding.step = Step.NONE
        if claim.before:
            claim.before.is_superseded = False
    elif finding.step is Step.MISMATCH and before:
        return not (match and match.is_named) and _refute_by_formula(state, finding, before)
    elif finding.step is Step.MISMATCH and match and match.fit.scale < 0:
        finding.step = Step.REFUTED  # a sign is free only until the author's own function fixes it
    elif finding.step is Step.REFUTED and before and match:
        if before.match and _is_rescaled(state, before.match, match):
            finding.step = Step.MISMATCH
        elif _is_odd_one_out(state, before, match):
            before.step, finding.step = Step.REFUTED, Step.HOLDS
            before.subject, before.claim.expected = match.target, claim.values[0]
            before.diagnosis = diagnose_step(state, before, claim.values[0].expression)
    return False


def _is_border_equation(state: MarkingState, finding: Finding) -> bool:
    match = finding.match
    if not (match and finding.claim.condition) or match.states_target:
        return False
    before = finding.claim.before
    if before and len(before.values) > 2 and not match.cells:
        return False  # a long simplification ends in a result, whose zeros are beside the point
    return state.subjects.is_border(match.target)


def _refute_by_formula(state: MarkingState, finding: Finding, formula: Finding) -> bool:
    """Refute the step if the formula before it is surely read, and its value is never used."""
    match, claim = formula.match, finding.claim
    if match is None or not isinstance(match.target, Ref) or state.faults:
        return False
    is_needed = not state.key.needed.isdisjoint(state.twins(match.target, match.hypothesis))
    is_read = is_needed and _is_surely_read(formula, match.target)
    if not is_read or _is_used(state, match.target, finding):
        return False
    finding.step = Step.REFUTED
    if claim.expected and (right := match.hypothesis.value(match.target)):
        claim.expected = claim.expected._replace(expression=right)
    return True


def _is_surely_read(formula: Finding, target: Ref) -> bool:
    """Whether it can stand for this cell only, at one scale only."""
    source, quantity = formula.claim.values[-1].source, target.quantity
    is_operation = quantity in (inverse, determinant, precision)
    is_read = target in formula.claim.named or is_operation or source <= Source.GIVEN
    is_fixed = freedom(quantity) == "none" and quantity not in SCALED
    return is_read and is_fixed and source <= Source.USUAL


def _is_used(state: MarkingState, target: Ref, doubted: Finding) -> bool:
    """Whether its right value is stated, or shows in a value other than the one in doubt."""
    return state.reach.is_reached(target) or any(
        later.claim.condition is None or later.match is None or later.match.states_target
        for later in state.reach.dependents(target)
        if later is not doubted
    )


def _is_rescaled(state: MarkingState, before: Match, after: Match) -> bool:
    """Whether both sides are right, in different scales, for one direction or one score."""
    targets = before.target, after.target
    if not all(isinstance(t, Ref) and freedom(t.quantity) != "none" for t in targets):
        return False
    first, second = map(state.reach.meant_by, targets)
    return not set(first).isdisjoint(second)


def _is_odd_one_out(state: MarkingState, before: Finding, match: Match) -> bool:
    """Whether the left side is the fault, since the chain ends in a named value or an answer."""
    is_vouched = match.is_named or match.target in state.key.answers
    return is_vouched and not (before.match or before.causes or before.claim.is_worked)
