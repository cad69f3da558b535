"""What a checked script has shown of each cell, as far as marks depend on it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import count, pairwise, takewhile
from typing import NamedTuple

from flint import ctx

from symdiscrim.core.forms import Form, Num, rewrite
from symdiscrim.core.sheet import CLASS, POINT, Ref
from symdiscrim.marking.binding.findings import Finding, Match
from symdiscrim.marking.binding.identifying import ROOTS
from symdiscrim.marking.binding.reach import closure, stated_by
from symdiscrim.marking.blame import Blame
from symdiscrim.marking.key.answer_key import whole_of
from symdiscrim.marking.key.cells import attempt, cells_of, is_at_points, lineage
from symdiscrim.marking.key.equivalents import PROJECTED, given_by, pooled_inverse
from symdiscrim.marking.numerics.agreement import agrees_by_table, is_within
from symdiscrim.marking.numerics.balls import USUAL_BITS
from symdiscrim.marking.numerics.expressions import Expression
from symdiscrim.marking.script import Remark, Statement, grammar
from symdiscrim.marking.script.shapes import (
    DISTINCTIVE_DIGITS,
    contains,
    is_distinctive,
    significant_digits,
)
from symdiscrim.marking.steps.claims import Claim, Step
from symdiscrim.marking.verdicts import Verdict
from symdiscrim.methods.decisions.conditional import decision_condition
from symdiscrim.methods.decisions.decision import likeliest
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.decisions.options import option_label
from symdiscrim.methods.decisions.regions import thresholds
from symdiscrim.methods.densities.distances import root_separation, separation
from symdiscrim.methods.rates.errors import class_error

RESOLUTION = 0.005  # values closer than this share look alike to three digits
NEGLIGIBLE = Decimal("0.001")  # a value below this is given well enough by one digit
MOST_NAMESAKES = 1  # a right value is a guess if more bare values than this share its name
MOST_NEIGHBOURS = 2  # a nameless right value is a guess if more values stand around it
LONGEST_TERSE = 4  # words


class Doubt(NamedTuple):
    """A line that a person must mark. The reason is a key of `exam.toml`'s sentences."""

    finding: Finding
    reason: str


class Mistake(NamedTuple):
    origin: list[Ref]  # the cells in which it was made, if we know
    cells: list[Ref]  # the cells that its own line was meant to give
    followers: list[Ref]  # the cells that later lines worked out from it
    is_sole: bool  # it alone accounts for its line, so the steps left out were right
    skipped: set[Ref]  # the steps that its slip did without, which earn nothing


class Credit:
    """`right` holds the cells that are right, and `earned` adds those that follow a mistake."""

    def __init__(self, blame: Blame, has_other_grounds: bool = False) -> None:
        self.blame, self.key, self._has_other_grounds = blame, blame.key, has_other_grounds
        with ctx.workprec(USUAL_BITS):
            sound = filter(self._is_sound, blame.findings)
            reasons = {f: self._withheld(f, f.match) for f in sound if f.match}
        kept = [finding for finding, reason in reasons.items() if not reason]
        self.right = closure(self.key, stated_by(f for f in kept if f.is_right))
        own = stated_by(f for f in blame.findings if f.causes)
        self.right = {ref: f for ref, f in self.right.items() if ref in f.cells or ref not in own}
        self.earned = closure(self.key, stated_by(kept))
        self.presumed = [f for f in blame.findings if self._is_presumed(f)]
        self.earned |= {ref: f for f in self.presumed for ref in blame.subjects.cells(f)}
        self.withheld = [
            Doubt(finding, reason)
            for finding, reason in reasons.items()
            if reason and any(cell not in self.earned for cell in finding.cells)
        ]

    def _is_sound(self, finding: Finding) -> bool:
        if finding in self.blame.proofs:
            return False
        return not finding.causes or self.blame.verdict(finding) is Verdict.FOLLOWS

    def _is_presumed(self, finding: Finding) -> bool:
        """Whether it is a decision in words that we cannot read, after a sound value at its point.

        Such a decision is almost always right, so it earns its marks until a person looks.
        """
        subject = finding.subject
        if not (finding.claim.failure and isinstance(subject, Ref)) or subject in self.earned:
            return False
        earlier = {ref for ref, f in self.earned.items() if f.claim.line <= finding.claim.line}
        grounds = (ref for ref in earlier if _decides(ref, subject) and not self.key.is_given(ref))
        return any(earlier.issuperset(self._for_each_class(ref)) for ref in grounds)

    def _for_each_class(self, ref: Ref) -> list[Ref]:
        """The same cell for every class. One risk of three decides nothing."""
        is_by_class = ref.quantity.over == (POINT, CLASS)
        return cells_of(self.key.sheet, ref.quantity, ref.index[:1]) if is_by_class else [ref]

    def _withheld(self, finding: Finding, match: Match) -> str:
        """Why a right value earns nothing yet; empty if it does."""
        claim = finding.claim
        if match.is_general or not self.blame.reach.gives_answer(finding.cells):
            return ""
        if claim.option is not None:
            if any(_is_terse(rival) or not self.is_grounded for rival in self._rivals(finding)):
                return "hedged"
            return "" if finding.is_verified or self.is_grounded else "hedged"
        if not claim.values:
            return ""
        is_zero = not (claim.written.symbols or any(n.value for n in claim.numerals))
        if finding.causes and is_zero and not (claim.is_worked or finding.step is Step.HOLDS):
            return "few_digits"  # too many mistakes give 0 for it to show which was made
        if any(_is_bare(rival.claim) for rival in self._rivals(finding)) or self._is_listed(claim):
            return "hedged"
        if self._is_bare_root(finding):
            return "only_root"
        return "" if self._is_accurate(claim, match) else "few_digits"

    def _is_bare_root(self, finding: Finding) -> bool:
        """Whether it is a distance whose square our paper asks for, and no line shows."""
        claim, roots = finding.claim, (ref for ref in finding.cells if ref.quantity in ROOTS)
        squares = {ref for root in roots for ref in given_by(self.key.sheet, root)}
        if not self.key.is_set_by_us or squares.isdisjoint(self.key.answers):
            return False
        shown = stated_by(f for f in self.blame.findings if f is not finding)
        shown = {ref: f for ref, f in shown.items() if ref.quantity not in ROOTS}
        has_radicand = any(contains(side.expression.form, "sqrt") for side in claim.values)
        return not has_radicand and squares.isdisjoint(closure(self.key, shown))

    def _rivals(self, finding: Finding) -> list[Finding]:
        """Other values that the script gives for the same thing."""
        wrong = (f for f in self.blame.findings if f.is_surely_meant and not (f.match or f.is_used))
        return [f for f in wrong if f.subject in finding.cells]

    def _is_listed(self, claim: Claim) -> bool:
        """Whether it is one of several bare values, with no name or working to pick it out."""
        if claim.is_worked or self._is_in_series(claim):
            return False
        if self._is_alternative(claim):
            return True
        unplaced = (f.claim for f in self.blame.findings if not (f.match or f.causes or f.is_used))
        unworked = (c for c in unplaced if c.values and not c.is_worked)
        alike = [c for c in unworked if self.key.are_alike(c.written, claim.written)]
        alike = [c for c in alike if abs(_magnitude(c) - _magnitude(claim)) <= 1]
        if claim.name is not None:
            return sum(c.name == claim.name and _is_bare(c) for c in alike) > MOST_NAMESAKES
        lines = {c.line for c in alike if _is_bare(c)}  # of which only an unbroken run counts
        runs = (takewhile(lines.__contains__, count(claim.line + step, step)) for step in (-1, 1))
        near = {claim.line}.union(*runs) if _is_bare(claim) and not claim.is_aside else {claim.line}
        beside = (c for c in alike if c.line in near)
        return sum(c.is_distinctive for c in beside) > MOST_NEIGHBOURS

    def _is_in_series(self, claim: Claim) -> bool:
        """Whether the value next to it is the same quantity's, as in "posteriors 0.57, 0.31"."""
        values = [f for f in self.blame.findings if f.claim.values]
        pairs = ((a, b) for a, b in pairwise(values) if claim in (a.claim, b.claim))
        cells = ((a.cells[0], b.cells[0]) for a, b in pairs if a.cells and b.cells)
        return any(a != b and a.quantity is b.quantity and a in self.key.needed for a, b in cells)

    def _is_alternative(self, claim: Claim) -> bool:
        """Whether its sentence offers it or another value, which is of no use to any answer."""
        fellows = [f for f in self.blame.findings if self._is_listed_with(f.claim, claim)]
        others = (f for f in fellows if f.claim is not claim)
        is_idle = any(self.key.needed.isdisjoint(map(whole_of, f.cells)) for f in others)
        return is_idle and any(_follows_or(f.claim) for f in fellows)

    def _is_listed_with(self, other: Claim, claim: Claim) -> bool:
        is_beside = other.passage.sentence == claim.passage.sentence and other.name is None
        is_bare = len(other.values) == 1 and not (other.is_general or other.before)
        return is_beside and is_bare and self.key.are_alike(other.written, claim.written)

    def _is_accurate(self, claim: Claim, match: Match) -> bool:
        """Whether it has the three digits that a paper demands, or is worked out in full."""
        samples, result = self.key.samples, claim.written
        expected = match.hypothesis.value(match.target)
        if not match.fit.is_rounded or expected is None or not match.states_target:
            return True
        if match.is_near:
            return is_within(samples, result, expected, RESOLUTION)
        is_long = any(significant_digits(n) >= DISTINCTIVE_DIGITS for n in claim.numerals)
        is_tiny = all(0 < numeral.value < NEGLIGIBLE for numeral in claim.numerals)
        if claim.is_worked or is_long or is_tiny:
            return True
        longer = Expression(rewrite(result.form, _padded))
        found = self.blame.subjects.matcher.fit(longer, match.target, expected)
        return bool(found or agrees_by_table(samples, longer, expected))

    @cached_property
    def is_grounded(self) -> bool:
        """Whether the script has a rule, or a value at a point, from which to decide."""
        cells = self.blame.attempted(self.blame.proofs)
        values = (ref for ref in cells if ref.quantity.kind == "value")
        at_points = (ref for ref in values if is_at_points(ref.quantity))
        has_rule = any(ref.quantity in (discriminant, thresholds, *PROJECTED) for ref in cells)
        return has_rule or self._has_other_grounds or not all(map(self.key.is_given, at_points))

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return list(map(self._mistake, self.blame.proofs))

    def _mistake(self, finding: Finding) -> Mistake:
        blame, before = self.blame, finding.claim.before
        cells = blame.reach.meant_by(*blame.subjects.cells(finding))
        followers = closure(self.key, stated_by(blame.followers(finding)))
        left = blame.subjects.findings.get(before) if before else None
        is_built_on = any(ref.quantity.kind != "label" for ref in followers)
        is_guess = _is_short(finding.claim) and not finding.claim.is_worked
        is_explained = bool(finding.diagnosis or is_built_on) and not is_guess
        is_explained |= any(slip.cell in cells for slip in finding.diagnosis.slips)
        is_sole = is_explained or bool(left and left.match and not left.match.is_general)
        origin = self._slipped(finding) or list(blame.subjects.cells(finding))
        origin += [twin for ref in origin for twin in self._twins(ref)]
        return Mistake(origin, cells, list(followers), is_sole, self._skipped(finding))

    def _twins(self, ref: Ref) -> list[Ref]:
        """Cells that fall with this one: Δ² with Δ, S⁻¹ with W⁻¹, an equal error with no line."""
        s, shown = self.key.sheet, {*self.earned, ref}
        if ref.quantity is root_separation:
            return [separation()]
        if found := pooled_inverse(s, ref):
            return [found[0]]
        if ref.quantity is not class_error:
            return []
        others = (cell for cell in cells_of(s, class_error) if cell not in shown)
        return [cell for cell in others if attempt(s, cell) == attempt(s, ref)]

    def _skipped(self, finding: Finding) -> set[Ref]:
        """The steps that its slip does without, as Euclid's distance does without an inverse.

        A repeat of the slip may take them: each undivided posterior takes its own class's steps.
        """
        if not (finding.diagnosis.slips and finding.expected):
            return set()
        slip = finding.diagnosis.slips[0]
        alike = (f for f in self.blame.proofs if slip.name in [s.name for s in f.diagnosis.slips])
        return set(lineage(finding.expected.sheet, [slip.cell])).difference(
            *map(_steps_taken, alike)
        )

    def _slipped(self, finding: Finding) -> list[Ref]:
        """The cells of its likeliest slip. A slip in a whole quantity is in each cell not right."""
        if not finding.diagnosis.slips:
            return []
        slip = finding.diagnosis.slips[0]
        cells = [c for c in self.key.cells if c.quantity is slip.at and c not in self.right]
        return cells or [slip.cell]

    def doubts(self) -> Iterator[Doubt]:
        """What a person should see even if no mark is withheld for it."""
        yield from (Doubt(finding, "presumed") for finding in self.presumed)
        implied = ((ref, f) for ref, f in self.earned.items() if ref not in f.cells)
        sides = (f for ref, f in implied if ref.quantity is decision_condition)
        yield from (Doubt(finding, "sides") for finding in dict.fromkeys(sides))
        for finding in self.blame.findings:
            if finding.claim.option is not None and self._is_only_named(finding):
                yield Doubt(finding, "only_named")
            elif not finding.is_verified and self.blame.reach.gives_answer(finding.cells):
                yield Doubt(finding, "unverified")
            elif self._is_disputed(finding):
                yield Doubt(finding, "disputed")
            elif finding.is_surely_meant and not finding.match and self._is_hedge(finding):
                yield Doubt(finding, "hedged")
        for proof in filter(_is_unexplained, self.blame.proofs):
            yield Doubt(proof, "unexplained")

    def _is_only_named(self, finding: Finding) -> bool:
        """Whether the right class is merely mentioned, beside others or with no working."""
        is_mention = finding.claim.is_aside and finding.match is not None
        return is_mention and not (finding.is_verified and self.is_grounded)

    def _is_disputed(self, finding: Finding) -> bool:
        """Whether it is a known mistake that cost nothing, in a step's only value or the last."""
        cells = self.blame.subjects.cells(finding)
        is_unshown = any(ref in self.key.needed and ref not in self.earned for ref in cells)
        is_known = finding.diagnosis.is_known and self.blame.verdict(finding) is Verdict.DIFFERS
        is_last = finding is self.blame.findings[-1] and not set(cells).isdisjoint(self.key.answers)
        return (is_known and (is_unshown or is_last)) or self._is_only_attempt(finding)

    def _is_only_attempt(self, finding: Finding) -> bool:
        """Whether it misses an answer that other lines only imply, as w and c imply f."""
        if not (finding.is_surely_meant and self.blame.verdict(finding) is Verdict.DIFFERS):
            return False
        reach = self.blame.reach
        given = set(reach.meant_by(*reach.stated))
        meant = (ref for ref in self.blame.subjects.cells(finding) if ref not in given)
        return any(ref in self.key.answers and ref in self.earned for ref in meant)

    def _is_hedge(self, wrong: Finding) -> bool:
        """Whether it is a second decision for a point, and not just the likeliest class there."""
        s, option, subject = self.key.sheet, wrong.claim.option, wrong.subject
        if option is None or not isinstance(subject, Ref) or subject not in self.earned:
            return False
        return bool(option_label(s, option) != attempt(s, likeliest(*subject.index)))


def _decides(ref: Ref, decision: Ref) -> bool:
    """Whether it is the thresholds, or a value at the point of this decision."""
    is_at_point = is_at_points(ref.quantity) and ref.index[0] == decision.index[0]
    return is_at_point or ref == thresholds()


def _is_unexplained(proof: Finding) -> bool:
    """Whether a failed answer may come from a step that is not shown, or an earlier mistake."""
    return not (proof.step is Step.REFUTED or proof.diagnosis.is_known or _is_short(proof.claim))


def _follows_or(claim: Claim) -> bool:
    statement = claim.passage
    return isinstance(statement, Statement) and bool(grammar.OR.search(statement.before))


def _steps_taken(finding: Finding) -> list[Ref]:
    """The cells that its likeliest slip works from."""
    if not (finding.diagnosis.slips and finding.expected):
        return []
    slip = finding.diagnosis.slips[0]
    return lineage(finding.expected.slipped(slip.at, slip.rule, slip.cell).sheet, [slip.cell])


def _magnitude(claim: Claim) -> int:
    """The power of ten of its largest numeral. A guess at a value is of about its size."""
    return max((numeral.value.adjusted() for numeral in claim.numerals), default=0)


def _is_short(claim: Claim) -> bool:
    """Whether its result is so plain a number that some slip gives it by chance."""
    return bool(claim.values) and not (claim.written.symbols or is_distinctive(claim.written.form))


def _is_bare(claim: Claim) -> bool:
    """Whether it is a value with no working and no words, as a second guess is."""
    statement = claim.passage
    if not isinstance(statement, Statement) or claim.before or len(claim.values) != 1:
        return False
    around = statement.before + statement.after.partition("\n")[0]
    return not (claim.is_general or any(map(str.isalpha, around)))


def _is_terse(finding: Finding) -> bool:
    """Whether a decision has too few words to be a remark on some other rule."""
    remark = finding.claim.passage
    if not isinstance(remark, Remark):
        return False
    return len(re.findall(r"[a-zA-Zа-я]+|\w{1,3}", remark.text)) <= LONGEST_TERSE


def _padded(node: Form) -> Form | None:
    """Pad a rounded numeral to three digits, so that 0.16 becomes 0.160."""
    if not (isinstance(node, Num) and node.rounded and node.value):
        return None
    last_place = Decimal(1).scaleb(node.value.adjusted() + 1 - DISTINCTIVE_DIGITS)
    return replace(node, value=node.value.quantize(last_place))
