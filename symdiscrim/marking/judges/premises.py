"""Conditions that are no equation of the problem: comparisons, suppositions and bare algebra."""

import re
from collections.abc import Set

import sympy as sp

from symdiscrim.core.forms import Form, Value, has_head
from symdiscrim.core.steps import Say
from symdiscrim.marking import explanation
from symdiscrim.marking.agreement import fit, symbols_in
from symdiscrim.marking.cells import attempt, exact, guarded, refs_in, valued
from symdiscrim.marking.crossings import compare, lies_within
from symdiscrim.marking.desk import Condition, Desk
from symdiscrim.marking.diagnosis import diagnose, sieve
from symdiscrim.marking.judges.favour import Favour, options_in
from symdiscrim.marking.judges.margins import Margin
from symdiscrim.marking.judges.targets import Target, landmarks, region_margin, targets
from symdiscrim.marking.ledger import Outlook
from symdiscrim.marking.matching import agree, suits
from symdiscrim.marking.script import Statement, sentences
from symdiscrim.marking.sides import Side
from symdiscrim.marking.terms import terms
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked, worst
from symdiscrim.methods.lagrange import correlation_ratio, direction
from symdiscrim.methods.regions import thresholds

SOLVED = (direction(), correlation_ratio())
_IF = re.compile(
    r"(?i)\b(if|iff|when|whenever|where|unless|suppose|assum\w+|если|когда|при)\b|若|如果|当"
)
_THEN = re.compile(r"\s*[,、]?\s*(なら|のとき|の場合|であれば|时)")


def is_conditional(statement: Statement) -> bool:
    lead_in = sentences(statement.before.rstrip().rstrip(".。"))[-1].rpartition("\n")[2]
    is_restated = statement.joint == "⇔" or statement.after.lstrip().startswith("⇔")
    return bool(is_restated or _IF.search(lead_in) or _THEN.match(statement.after))


def has_only(side: Side, parameters: Set[sp.Symbol]) -> bool:
    """Whether it is a short formula in the problem's symbols and nothing else."""
    form = side.first.form if side.first else None
    found = symbols_in(form) if form is not None and not refs_in(form) else set()
    return bool(found) and found <= parameters and len(side.operand.source) < 24


def unequal(desk: Desk, left: Side, right: Side) -> Entry | None:
    """Σ⁻¹ ≠ a matrix, of any shape. An unknown ≠ 0 is left to be a supposition."""
    if (
        left.first is None
        or right.first is None
        or left.first.unknown
        or isinstance(left.first.form, Value)
    ):
        return None
    suited = [meaning for meaning in left.plausible() if suits(desk, meaning, right.first)]
    known = (suited or [left.first])[0]
    outlook = desk.ledger.right(refs_in(known.form, right.first.form))
    if agree(outlook, right.first.form, known.form, frozenset(), "none"):
        return Entry(right.line, Verdict.WRONG, (note("untrue"),)) if known.is_sure else None
    return Entry(right.line, Verdict.CORRECT)


def between_numbers(desk: Desk, statement: Statement, margin: Margin) -> Entry:
    """0.03 > 0, or a condition on the problem's symbols."""
    for outlook in desk.ledger.likely(refs_in(margin.form)):
        if found := _truth(margin, outlook):
            return Entry(margin.line, worst(outlook.verdict, found))
    here = valued(margin.form, desk.key.sheet)
    if here is not None and symbols_in(here):
        sign = desk.key.sheet.sign(exact(here, desk.key.sheet) or sp.S.Zero)
        if sign is None or margin.is_equation:
            desk.is_supposing = desk.is_supposing or margin.is_equation
            return (
                Entry(margin.line, Verdict.CORRECT, (note("supposition"),))
                if is_conditional(statement)
                else unchecked(margin.line, "depends")
            )
    is_captioned = statement.before.rstrip().endswith(":") and options_in(
        desk, statement.before[-30:]
    )
    if is_conditional(statement) or (is_captioned and "(x)" in statement.source):
        return Entry(margin.line, Verdict.CORRECT, (note("supposition"),))
    if not margin.is_sure:
        return unchecked(margin.line, "unsure-names")
    return Entry(margin.line, Verdict.WRONG, (note("untrue"),))


def _truth(margin: Margin, outlook: Outlook) -> Verdict | None:
    here = valued(margin.form, outlook.sheet)
    if here is None:
        return None
    if symbols_in(here):
        sign = guarded(outlook.sheet.sign, exact(here, outlook.sheet))
        allowed = {"≠": (-1, 1), "=": (0,), "≈": (0,), "≤": (0, 1), "≥": (0, 1)}
        is_assumed = exact(here, outlook.sheet) in outlook.sheet.problem.assumptions.nonnegative
        return Verdict.CORRECT if sign in allowed.get(margin.relation, (1,)) or is_assumed else None
    point = margin.samples.generic[0]
    value, rough = point.measure(here), point.measure(here, margin.loose(margin.form))
    if margin.relation == "≠":
        return None if value.contains(0) else Verdict.CORRECT
    if value > 0 or (margin.relation in "≤≥" and value.contains(0)):
        return Verdict.CORRECT
    return (
        Verdict.ROUNDED
        if value.contains(0) and not rough.is_exact() and margin.loose(margin.form)
        else None
    )


def aside(
    desk: Desk, statement: Statement, margin: Margin, favour: Favour, rules: list[Target]
) -> Entry | None:
    """An inequality that states no rule: a domain, a stretch of a boundary, or an event."""
    if margin.is_equation:
        return None
    is_stretch = (
        statement.joint not in ("⇒", "⇔")
        and _is_between_landmarks(desk, margin)
        and (not favour.is_led_in or _is_piece(desk, margin, favour))
    )
    is_plain = (
        desk.key.problem.is_normal and len(desk.key.problem.groups) == 2 and not favour.is_led_in
    )
    if (is_stretch and not is_plain) or (
        not favour.is_firm and _is_domain(desk, statement, margin)
    ):
        return Entry(margin.line, Verdict.CORRECT, (note("supposition"),))
    if not rules and not margin.is_simple and desk.key.has_problem and not margin.unknown:
        return Entry(margin.line, Verdict.CORRECT, (note("supposition"),))
    if len(margin.variables) == 1 < len(desk.key.lexicon.x) and not (
        desk.key.problem.is_normal or favour.is_led_in
    ):
        return Entry(margin.line, Verdict.CORRECT, (note("supposition"),))
    spans = [symbols_in(valued(rule.margin, desk.key.sheet) or margin.form) for rule in rules]
    is_partial = bool(rules) and all(
        margin.variables < span - set(desk.key.problem.symbols) for span in spans
    )
    is_lone = (
        margin.is_simple
        and margin.variables.isdisjoint(symbols_in(margin.right))
        and not refs_in(margin.right)
    )
    if not is_lone or not (margin.unknown or (is_partial and not favour.is_led_in)):
        return None
    if desk.key.has_problem and desk.key.has_number(margin.right, margin.loose(margin.right)):
        return Entry(margin.line, Verdict.CORRECT, (note("supposition"),))
    return unchecked(margin.line, "no-such-equation") if is_partial else None


def _is_piece(desk: Desk, margin: Margin, favour: Favour) -> bool:
    """One span of a class's region, in work that also finds the thresholds."""
    s = desk.key.sheet
    written, region = (valued(form, s) for form in (margin.form, region_margin(favour.group)))
    is_within = written and region and lies_within(desk.key.samples, written, region)
    return bool(
        is_within
        and desk.mentions(
            map(Value, attempt(s, thresholds()) or ()),
            "<>≤≥" if desk.key.problem.is_normal else "=≈<>≤≥",
        )
    )


def _is_between_landmarks(desk: Desk, margin: Margin) -> bool:
    bounds = [
        side for side in margin.sides if symbols_in(side) != margin.variables or refs_in(side)
    ]
    known = [Value(place) for place in landmarks(desk.key.sheet)]
    here = [valued(bound, desk.key.sheet) or bound for bound in bounds]
    is_bare = all(isinstance(side, Value) for side in margin.sides if side not in bounds)
    return is_bare and all(
        any(fit(desk.key.samples, b, [k], margin.loose(b)) for k in known) for b in here
    )


def _is_domain(desk: Desk, statement: Statement, margin: Margin) -> bool:
    """The 0 < x < 1 of f(x) = 2x, 0 < x < 1: where a formula holds, and no region."""
    is_bound = any(
        isinstance(side, Value) and symbols_in(side) for side in (margin.left, margin.right)
    )
    is_beside = statement.joint in (",", "and") or "\n" not in statement.before
    has_word = _IF.search(statement.before[-30:]) or re.search(
        r"(?i)\b(for|on)\W*$", statement.before
    )
    is_open = not desk.key.problem.is_normal
    is_after_formula = is_beside and statement.joint not in ("⇒", "⇔") and desk.position
    return bool(
        is_bound and is_open and len(margin.variables) == 1 and (is_after_formula or has_word)
    )


def supposition(desk: Desk, statement: Statement, margin: Margin, has_target: bool) -> Entry | None:
    """x₂ = 0, or aᵀa = 1: a case that is chosen, and no claim."""
    lexicon = desk.key.lexicon
    is_coordinate = isinstance(margin.left, Value) and len(margin.variables) == 1 < len(lexicon.x)
    is_coordinate = is_coordinate and margin.variables <= {*lexicon.x, *lexicon.weights}
    is_scale = margin.variables <= set(lexicon.weights) and _fixes_scale(desk, margin)
    if (
        margin.relation == "≠"
        or margin.is_equation
        and (is_scale or is_coordinate and not _is_boundary(desk, margin, has_target))
    ):
        return Entry(margin.line, Verdict.CORRECT, (note("supposition"),))
    return None


def _is_boundary(desk: Desk, margin: Margin, has_target: bool) -> bool:

    found = [valued(t.margin, desk.key.sheet) for t in targets(desk.key, margin.variables)]
    return any(
        form and symbols_in(form) - set(desk.key.problem.symbols) == margin.variables
        for form in found
    )


def _fixes_scale(desk: Desk, margin: Margin) -> bool:
    """Whether some multiple of any direction meets it."""
    left, right = (exact(side, desk.key.sheet) for side in (margin.left, margin.right))
    if not (isinstance(left, sp.Expr) and isinstance(right, sp.Expr) and right.is_number):
        return False
    degrees = {
        sp.total_degree(m, *margin.variables) if m.is_polynomial() else 0 for m in terms(left)
    }
    return right != 0 and degrees in ({2}, {1}) and (degrees == {2} or len(margin.variables) == 1)


def without_target(
    desk: Desk, statement: Statement, margin: Margin, earlier: Condition | None
) -> Entry:
    """A wrong step from the line before, a wrong identity, or else where the author starts."""
    if (
        earlier is not None
        and earlier.variables == margin.variables
        and _is_step(desk, statement, margin, earlier)
    ):
        return _wrong_step(desk, margin, earlier)
    if margin.is_equation and _is_meant_as_identity(desk, margin):
        return _wrong_identity(desk, margin)
    if desk.key.has_problem or any(has_head(name, "apply") for name in margin.unknown):
        name = margin.unknown
        return (
            unchecked(margin.line, "unknown-name", name=name)
            if name
            else unchecked(margin.line, "no-such-equation")
        )
    return Entry(margin.line, Verdict.CORRECT, (note("premise"),))


def _is_step(desk: Desk, statement: Statement, margin: Margin, earlier: Condition) -> bool:
    """Two equations in two unknowns may be a system, and words may start something new."""
    is_joined = statement.joint in ("⇒", "⇔")
    is_quiet = not (statement.joint or desk.key.has_problem) and len(statement.before.split()) <= 1
    is_alike = margin.is_equation == earlier.is_equation
    return (
        is_alike
        and earlier.verdict != Verdict.UNCHECKED
        and (is_joined or is_quiet and (len(margin.variables) == 1 or not margin.is_equation))
    )


def _wrong_step(desk: Desk, margin: Margin, earlier: Condition) -> Entry:
    own = desk.ledger.own()
    before = valued(earlier.margin, own.sheet) or earlier.margin

    def sign(form: Form) -> int | None:
        here = valued(form, own.sheet) or form
        found = compare(desk.key.samples, here, before, margin.loose(form), form is margin.form)
        return found.sign if found else None

    slips = diagnose(
        desk.ledger,
        margin.form,
        [],
        lambda form, _: sign(form) in ((1, -1) if margin.is_equation else (1,)),
    ).slips
    if sign(margin.form) == -1:
        slips = {"inequality-not-reversed": Say("slip.inequality-not-reversed")}
    return Entry(
        margin.line, Verdict.WRONG, (note("does-not-follow"), *slips.values()), slips=tuple(slips)
    )


def _is_meant_as_identity(desk: Desk, margin: Margin) -> bool:
    """Both sides have the variables, and most terms agree once they are multiplied out."""
    left, right = (terms(exact(side, desk.key.sheet)) for side in (margin.left, margin.right))
    shared = [key for key in left if left[key] == right.get(key)]
    are_alike = {x for m in left if m != 1 for x in m.free_symbols} == {
        x for m in right if m != 1 for x in m.free_symbols
    }
    is_rewritten = getattr(margin.left, "head", None) != getattr(margin.right, "head", None)
    is_like = set(left) == set(right) or bool(set(shared) - {1})
    return (
        are_alike
        and is_like
        and (is_rewritten and bool(shared) or len(shared) >= 2 and len(left) > 3)
    )


def _wrong_identity(desk: Desk, margin: Margin) -> Entry:
    def holds(form: Form, outlook: Outlook) -> object:
        return agree(outlook, form, margin.left, margin.loose(form), "none")

    may_hold = sieve(desk.ledger, margin.right, margin.left, margin.loose)
    slips = diagnose(desk.ledger, margin.right, [], holds, may_hold).slips
    if odd := explanation.odd_one_out(desk, margin.right, margin.left, False):
        slips.setdefault(*odd)
    value = explanation.right_value(desk, margin.left, desk.ledger.own(), "left-side")
    return Entry(margin.line, Verdict.WRONG, (*value, *slips.values()), slips=tuple(slips))
