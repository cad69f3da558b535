"""The comment beside a line."""

from __future__ import annotations

from collections.abc import Iterator

import sympy as sp

from symdiscrim.core.algebra.exact import in_whole_numbers
from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.balls import shape
from symdiscrim.core.forms import Form, Relation, matrix, relate
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.core.writing.derivation import equalities, shown
from symdiscrim.core.writing.display import show
from symdiscrim.core.writing.numerals import Style, rounded
from symdiscrim.core.writing.steps import Inline, Say
from symdiscrim.marking.binding.findings import Diagnosis, Finding
from symdiscrim.marking.blame import Blame
from symdiscrim.marking.counter_examples import counter_example, in_general
from symdiscrim.marking.key.cells import attempt
from symdiscrim.marking.key.conditions import Border
from symdiscrim.marking.key.equivalents import has_free_scale
from symdiscrim.marking.key.hypothesis import Convention, Hypothesis
from symdiscrim.marking.key.outcomes import regions_with
from symdiscrim.marking.numerics.agreement import Samples, paired
from symdiscrim.marking.numerics.exact import exact_value
from symdiscrim.marking.numerics.expressions import Expression
from symdiscrim.marking.steps.claims import Claim, Condition, Step
from symdiscrim.marking.verdicts import Verdict, note
from symdiscrim.methods.decisions.options import REJECT, Option
from symdiscrim.methods.decisions.regions import region
from symdiscrim.methods.densities.densities import is_discrete
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.densities.polynomials import constant
from symdiscrim.methods.geometry.conics import conic
from symdiscrim.methods.univariate.intervals import interval

LONGEST_EXACT = 6  # operations in a number that a comment gives exactly
LARGEST_SHOWN = 10**4  # denominator of a fraction that was recovered from a measured value
FLOAT_DIGITS = 15  # kept of a longer fraction, until the style rounds it
SAME_SLIP = {"scaled-by-ten": "power-of-ten"}  # these have two sentences, but count as one slip


def slips(finding: Finding) -> tuple[str, ...]:
    """The names of the slips that reproduce it, the known ones before the miscopies."""
    found = finding.diagnosis
    barred = ["other-convention"] if found.barred else []
    small = [SAME_SLIP.get(repair.slip, repair.slip) for repair in found.repairs]
    return tuple(dict.fromkeys([*_known(found), *barred, *small]))


def _known(found: Diagnosis) -> list[str]:
    return [*[slip.name for slip in found.slips], *found.others]


def comment(blame: Blame, finding: Finding, verdict: Verdict) -> Iterator[Say]:
    """The sentences that explain a verdict."""
    claim, match = finding.claim, finding.match
    if claim.failure:
        message, why = claim.failure
        yield note(message, why=why) if why else note(message)
    elif verdict in (Verdict.WRONG, Verdict.DIFFERS) and blame.key.general:
        yield from counter_example(blame, finding, verdict)
        yield from _explanation(finding.diagnosis) if verdict is Verdict.WRONG else ()
    elif verdict is Verdict.WRONG:
        yield from _expected(blame, finding, is_wrong=True)
        yield from _explanation(finding.diagnosis)
    elif finding in blame.repeats:
        yield note("same-slip")
    elif verdict is Verdict.FOLLOWS and match:
        yield from _said("followed", _value(blame, match.target, blame.key.right, finding))
    elif verdict is Verdict.DIFFERS:
        yield from _difference(blame, finding)
    elif verdict is Verdict.CONVENTION and match:
        yield from (note("under", convention=_described(c)) for c in match.hypothesis.conventions)
    elif verdict is Verdict.UNCHECKED:
        yield from _unplaced(blame, finding)


def _unplaced(blame: Blame, finding: Finding) -> Iterator[Say]:
    """Say that a value could not be placed, and which answer it may be an attempt at."""
    yield note("unplaced")
    if blame.may_answer(finding):
        target = blame.unattempted(finding)[0]
        asked = next(ref for ref in blame.reach.meant_by(target) if ref in blame.key.answers)
        if (value := _value(blame, target, blame.key.right, finding)) is not None:
            yield note("if-meant", name=Say(f"ask.{asked.quantity.answer}"), value=value)


def _difference(blame: Blame, finding: Finding) -> Iterator[Say]:
    if finding.causes:
        yield note("as-before")
    elif finding.is_near:
        yield note("nearly")
        if match := finding.match:
            yield from _said("usual-value", _value(blame, match.target, match.hypothesis, finding))
    else:
        yield from _expected(blame, finding, is_wrong=False)


def _expected(blame: Blame, finding: Finding, is_wrong: bool) -> Iterator[Say]:
    """Say what the value should be, by the step before it or else by its subject."""
    claim, subject = finding.claim, finding.subject
    on, is_refuted = finding.expected or blame.key.right, finding.step is Step.REFUTED
    is_step = is_refuted or (finding.step is Step.MISMATCH and subject is None)
    if finding.source is not None:
        yield note("does-not-follow", line=finding.source.claim.line)
    elif is_step and claim.expected:
        yield from _left_side(blame.key.right, claim, claim.expected.expression, is_refuted)
    elif subject is None:
        yield note("untrue" if is_refuted else "unsure-names")
    elif is_wrong:
        if isinstance(subject, Ref) and regions_with(on.sheet, subject):  # a line may decide many
            yield note("of-outcome", value=shown(on.sheet, point(*subject.index)))
        yield from _said(_correction(blame, subject, on), _value(blame, subject, on, finding))
        if claim.values and (expected := on.value(subject)):
            yield from _odd_one_out(blame.key.samples, claim.written, expected)
    else:
        yield from _said("usual-value", _value(blame, subject, on, finding))


def _left_side(on: Hypothesis, claim: Claim, left: Expression, is_refuted: bool) -> Iterator[Say]:
    if value := _measured(on.samples, left, on.sheet.style):
        yield note("left-side" if is_refuted else "step-differs", value=value)
    else:
        yield note("untrue")
    yield from _odd_one_out(on.samples, claim.values[0].expression, left)


def _correction(blame: Blame, subject: Form, on: Hypothesis) -> str:
    """The sentence that gives the value which a wrong line should have had."""
    if (on.sheet.pins or on.sheet.swaps) and on.value(subject) is not None:
        return "own-value"
    is_free = has_free_scale(subject) and not blame.subjects.is_border(subject)
    return "right-multiple" if is_free else "right-value"


def _explanation(found: Diagnosis) -> Iterator[Say]:
    """Name the known slips. Miscopies are named only if there are none."""
    known = _known(found)
    if len(known) > 1:
        yield note("perhaps")
    yield from (Say(f"slip.{name}") for name in known)
    yield from (note("barred", convention=_described(each)) for each in found.barred)
    for repair in found.repairs if not found.is_known else ():
        names = ("first", "second") if repair.slip == "numbers-exchanged" else ("written", "right")
        yield note(repair.slip, **dict(zip(names, repair.numerals, strict=False)))


def _described(convention: Convention) -> Say:
    return note(f"{convention.name}-{convention.value}")


def _said(sentence: str, value: Inline | None) -> list[Say]:
    return [] if value is None else [note(sentence, value=value)]


def _value(blame: Blame, target: Form, on: Hypothesis, finding: Finding) -> Inline | None:
    """Write the target in the claim's own terms: a value, an equation, an inequality or a class."""
    s, claim = on.sheet, finding.claim
    if blame.key.general:
        return in_general(blame.key, target)
    if claim.condition and (border := blame.subjects.as_border(finding, target)):
        return _condition(s, border, claim.condition)
    if isinstance(target, Ref) and (value := attempt(s, target)) is not None:
        if target.quantity.kind == "label":
            return _label(target, value)
        if not s.pins:
            return _exact(s, target, claim)
    measured = on.value(target)
    return _measured(on.samples, measured, s.style) if measured else None


def _exact(s: Sheet, ref: Ref, claim: Claim) -> Form:
    """Write it as the solution does, but answer a matrix in decimals with decimals."""
    value, is_rough = s[ref], bool(claim.values) and claim.written.is_rough
    if is_rough and isinstance(value, Matrix) and not value.free_symbols:
        return matrix([rounded(entry, s.style) for entry in row] for row in value.tolist())
    return _with_size(shown(s, ref), value, s.style)


def _label(ref: Ref, value: str | tuple[str, ...]) -> Inline:
    if ref.quantity is conic and isinstance(value, str):
        return Say(f"conic.{value.replace(' ', '_')}")
    return note("rejection") if value == REJECT else value


def _measured(samples: Samples, expression: Expression, style: Style) -> Form | None:
    """Write a short fraction exactly, and any other number in decimals."""
    if (value := exact_value(samples, expression)) is None:
        return None
    long = {r: sp.Float(r, FLOAT_DIGITS) for r in value.atoms(sp.Rational) if r.q > LARGEST_SHOWN}
    # The symbol for an unknown name holds its letter and its subscript, parted by a space.
    unknown = (x for x in value.free_symbols if " " in x.name)
    names = {x: sp.Symbol("_".join(x.name.split()[:2])) for x in unknown}
    if any(not x.name.isidentifier() for x in names.values()):
        return None
    return _with_size(show(value.xreplace(long | names), style), value, style)


def _with_size(form: Form, value: sp.Expr | Matrix, style: Style) -> Form:
    """Put a decimal beside an exact number, or in its place if it is long."""
    if not (isinstance(value, sp.Expr) and value.is_number and value.is_finite) or value.is_Integer:
        return form
    decimal = rounded(value, style)
    return decimal if sp.count_ops(value) > LONGEST_EXACT else equalities(form, decimal)


def _odd_one_out(samples: Samples, theirs: Expression, ours: Expression) -> Iterator[Say]:
    """Point to the one entry that differs, or the one symmetric pair, if the others agree."""
    if theirs.symbols or ours.symbols:
        return
    written = theirs.at(samples.first, is_rough=True)
    pairs = paired(written, ours.at(samples.first, is_rough=True)) or []
    is_vector, width = 1 in shape(written), shape(written)[1]
    differing = (i for i, (a, b) in enumerate(pairs) if not a.overlaps(b))
    odd = [(i,) if is_vector else divmod(i, width) for i in differing]
    is_mirrored = len(odd) == 2 and odd[0] == odd[1][::-1]
    if len(pairs) > 1 and (len(odd) == 1 or is_mirrored):
        key = "pair-wrong" if is_mirrored else "entry-wrong"
        yield note(key, place=tuple(i + 1 for i in odd[0]))


def _condition(s: Sheet, border: Border, condition: Condition) -> Inline | None:
    """The inequality for the class that the author names, or the equation if none is named."""
    side = None if condition.is_equation else next(iter(condition.options), border.first)
    if side is not None and s.problem.dimension == 1 and (spans := attempt(s, region(side))):
        ends = [[None if e.is_infinite else _short(e, s.style) for e in span] for span in spans]
        return tuple(interval(a, b, [is_discrete(s)] * 2) for a, b in ends)
    value = attempt(s, border.margin) if isinstance(border.margin, Ref) else None
    if value is None or value.has(sp.Piecewise, sp.Max, sp.Min):
        return None
    value = in_whole_numbers(value)
    left, right = show(value - constant(value), s.style), _short(-constant(value), s.style)
    return relate(left, _relation(border, side), right)


def _relation(border: Border, side: Option | None) -> Relation:
    if side is None:
        return "="
    return "<" if side == border.second else ">"


def _short(value: sp.Expr, style: Style) -> Form:
    is_long = value.is_number and sp.count_ops(value) > LONGEST_EXACT
    return rounded(value, style) if is_long else show(value, style)
