"""Conditions that state no rule: a domain, a stretch of a boundary, an event, a choice of scale."""

from collections.abc import Sequence

import sympy as sp

from symdiscrim.core.forms import Value
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.judges.favour import Favour
from symdiscrim.marking.judges.relations.margins import Margin
from symdiscrim.marking.key.cells import attempt, exact, refs_in, valued
from symdiscrim.marking.key.targets import Target, landmarks, region_margin
from symdiscrim.marking.numerics.agreement import fit
from symdiscrim.marking.numerics.crossings import lies_within
from symdiscrim.marking.numerics.shapes import is_particular, symbols_in
from symdiscrim.marking.numerics.terms import terms
from symdiscrim.marking.script import Statement, cues
from symdiscrim.marking.verdicts import Entry, supposition, unchecked
from symdiscrim.methods.rules.regions import thresholds


def judge(
    desk: Desk, statement: Statement, margin: Margin, favour: Favour, rules: Sequence[Target]
) -> Entry | None:
    """None if it is meant as one of the `rules` after all."""
    key = desk.key
    spans = [symbols_in(valued(rule.margin, key.sheet) or margin.form) for rule in rules]
    are_wider = [margin.variables < span - set(key.problem.symbols) for span in spans]
    is_partial = all(are_wider) or (
        len(key.problem.groups) > 2 and len(margin.variables) < len(key.lexicon.x)
    )
    if margin.is_equation:
        is_case = margin.relation == "≠" or (is_partial and _is_coordinate(desk, margin))
        if is_case or _fixes_scale(desk, margin):
            return supposition(margin.line)
        is_system = margin.variables <= set(key.lexicon.weights) and 1 in terms(
            exact(margin.form, key.sheet)
        )
        return unchecked(margin.line, "no-such-equation") if is_system else None
    is_range = key.has_problem and not (rules or margin.is_simple or margin.unknown)
    if (
        is_range
        or _is_stretch(desk, statement, margin, favour)
        or _is_domain(desk, statement, margin, favour)
    ):
        return supposition(margin.line)
    is_bound = margin.is_simple and margin.variables.isdisjoint(symbols_in(margin.right))
    is_end = is_particular(margin.right) or statement.joint == ","  # as in x₁ ≥ a, x₁ ≤ b
    is_ray = bool(rules) and is_partial and (is_end or not favour.is_explicit)
    if not (key.has_problem and is_bound and (is_ray or margin.unknown)) or refs_in(margin.right):
        return None
    if key.has_number(margin.right, margin.loose(margin.right)):
        return supposition(margin.line)
    return unchecked(margin.line, "no-such-equation") if is_ray and not favour.is_explicit else None


def _is_coordinate(desk: Desk, margin: Margin) -> bool:
    """x₂ = 0"""
    lexicon = desk.key.lexicon
    is_lone = isinstance(margin.left, Value) and len(margin.variables) == 1 < len(lexicon.x)
    return is_lone and margin.variables <= {*lexicon.x, *lexicon.weights}


def _fixes_scale(desk: Desk, margin: Margin) -> bool:
    """aᵀa = 1, which some multiple of any direction meets."""
    if not margin.variables <= set(desk.key.lexicon.weights):
        return False
    left, right = (exact(side, desk.key.sheet) for side in (margin.left, margin.right))
    degrees = {
        sp.total_degree(m) if m.is_polynomial() else 0
        for m in terms(left)
        if isinstance(m, sp.Expr)
    }
    return degrees == {2} and isinstance(right, sp.Expr) and right.is_number and right != 0


def _is_domain(desk: Desk, statement: Statement, margin: Margin, favour: Favour) -> bool:
    """The 0 < x < 1 of f(x) = 2x, 0 < x < 1: where a formula holds."""
    is_bound = any(isinstance(side, Value) and symbols_in(side) for side in margin.sides)
    if desk.key.problem.is_normal or not is_bound or len(margin.variables) > 1:
        return False
    if len(desk.key.lexicon.x) > 1:
        return not favour.is_explicit
    is_beside = (
        desk.position > 0 and statement.joint not in ("⇒", "⇔") and "\n" not in statement.before
    )
    return not favour.is_firm and (is_beside or bool(cues.RESTRICTS.search(statement.before)))


def _is_stretch(desk: Desk, statement: Statement, margin: Margin, favour: Favour) -> bool:
    """One span of the line, taken by itself in work that goes on to the others."""
    problem, s = desk.key.problem, desk.key.sheet
    if statement.joint in ("⇒", "⇔") or not _is_between_landmarks(desk, margin):
        return False
    if not favour.is_explicit:
        return not problem.is_normal or len(problem.groups) > 2
    written, region = (valued(form, s) for form in (margin.form, region_margin(favour.group)))
    cuts = [Value(cut) for cut in attempt(s, thresholds()) or ()]
    is_pieced = len(desk.key.samples.stretches) > 1
    if written is None or region is None or len(cuts) + is_pieced < 2:
        return False
    is_completed = desk.mentions(cuts, "=≈<>≤≥" if is_pieced else "<>≤≥")
    return is_completed and lies_within(desk.key.samples, written, region)


def _is_between_landmarks(desk: Desk, margin: Margin) -> bool:
    s, samples = desk.key.sheet, desk.key.samples
    bounds = [
        valued(side, s) or side
        for side in margin.sides
        if getattr(side, "value", None) not in margin.variables
    ]
    known = [Value(place) for place in landmarks(s)]
    return all(any(fit(samples, b, [k], margin.loose(b)) for k in known) for b in bounds)
