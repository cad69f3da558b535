"""An equation or inequality in some variables, and the ways in which it can be right."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from symdiscrim.core.forms import Form
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.steps import Say
from symdiscrim.marking.author.desk import Condition, Desk
from symdiscrim.marking.author.ledger import Outlook, Values
from symdiscrim.marking.author.recording import record, rescale
from symdiscrim.marking.judges.favour import Favour, favoured
from symdiscrim.marking.judges.relations.margins import Margin
from symdiscrim.marking.key.cells import exact, guarded, refs_in, valued
from symdiscrim.marking.key.targets import Target, solutions, targets
from symdiscrim.marking.links import explanation
from symdiscrim.marking.numerics.agreement import fit
from symdiscrim.marking.numerics.crossings import Likeness, compare, compare_counts
from symdiscrim.marking.script import Statement, cues
from symdiscrim.marking.verdicts import Entry, Verdict, note, to_digits, unchecked
from symdiscrim.methods.fisher.lagrange import correlation_ratio, direction, multiplier
from symdiscrim.methods.rules.boundary import boundary
from symdiscrim.methods.rules.options import Option

MOST_PURSUED = 6  # targets, by other routes and under other conventions
MOST_EARLIER = 4  # conditions that one may follow from


@dataclass
class Claim:
    desk: Desk
    statement: Statement
    margins: list[Margin]  # one for each meaning of its names

    @cached_property
    def favour(self) -> Favour:
        """An inequality that names no class goes on from the one just before it."""
        margin, last, joint = self.margins[0], self.adjacent, self.statement.joint
        found = Favour() if margin.is_equation else favoured(self.desk, self.statement)
        if found.is_firm or last is None or last.favours is None:
            return found
        is_complement = last.margin == margin.reversed or joint in (",", "or", "and")
        is_new = found.group is not None and joint not in ("⇒", "⇔")
        return found if is_complement or is_new else Favour(last.favours, True)

    @cached_property
    def adjacent(self) -> Condition | None:
        """The statement just before, if it is a condition on these variables."""
        for last in self.desk.conditions[-1:]:
            if (
                self.desk.position - last.position <= 1
                and self.margins[0].variables <= last.variables
            ):
                return last
        return None

    @cached_property
    def pairs(self) -> list[tuple[Margin, Target]]:
        scalars = [margin for margin in self.margins if margin.is_scalar]
        return [(m, target) for m in scalars for target in targets(self.desk.key, m.variables)]

    def upheld(self) -> Entry | None:
        for margin, target, outlook, is_thorough in self._attempts():
            if found := self.likeness(margin, margin.form, target, outlook, is_thorough):
                return self._held(margin, target, outlook, found)
        return self._at_a_solution() or self._from_earlier() or self._rearranged()

    def _attempts(self) -> Iterator[tuple[Margin, Target, Outlook, bool]]:
        ledger = self.desk.ledger
        for is_thorough, (margin, target) in product((False, True), self.pairs):
            for outlook in ledger.likely(refs_in(target.margin, margin.form)):
                yield margin, target, outlook, is_thorough
        for margin, target in self.pairs[:MOST_PURSUED]:
            for outlook in ledger.unlikely(refs_in(target.margin, margin.form)):
                yield margin, target, outlook, False

    def likeness(
        self, margin: Margin, form: Form, target: Target, outlook: Outlook, is_thorough: bool
    ) -> Likeness | None:
        """None also where it is the right boundary, with the wrong side of it."""
        is_brief = is_thorough or outlook.swaps or form is not margin.form
        for s in [outlook.sheet, *outlook.rounded_sheets[: 1 if is_brief else None]]:
            found = self._compared(margin, form, target, s, is_thorough)
            if found and (found.has_zeros if margin.is_equation else self._is_side(target, found)):
                return found._replace(is_rounded=found.is_rounded or s is not outlook.sheet)
        return None

    def _compared(
        self, margin: Margin, form: Form, target: Target, s: Sheet, is_thorough: bool
    ) -> Likeness | None:
        written, wanted, samples = valued(form, s), valued(target.margin, s), self.desk.key.samples
        if written is None or wanted is None:
            return None
        if target.counts and not margin.is_equation:
            return compare_counts(samples, written, margin.relation in "<>", wanted, target.counts)
        return compare(samples, written, wanted, margin.loose(form), is_thorough)

    def _is_side(self, target: Target, found: Likeness) -> bool:
        side, meant = target.side(found.sign), self.favour.group
        is_other = side != meant and (side is not None or meant == target.first)
        return found.sign != 0 and not (
            self.favour.is_firm and target.first is not None and is_other
        )

    def _held(self, margin: Margin, target: Target, outlook: Outlook, found: Likeness) -> Entry:
        desk, verdict = self.desk, to_digits(outlook.verdict, found.is_rounded)
        side = None if margin.is_equation else target.side(found.sign)
        comment = list(explanation.on_outlook(outlook))
        if verdict == Verdict.FOLLOWS:
            comment.append(self.correction(margin, target, "followed"))
        is_unclaimed = self._is_unclaimed(margin, side)
        desk.ledger.adopt(outlook.conventions)
        self.note(margin, verdict, side)
        self.carry(margin, target, verdict, found.is_rounded)
        if is_unclaimed:
            return unchecked(margin.line, "whose-region", label=desk.key.problem.labels[1])
        refs = target.stated_by(margin.is_equation) if found.sign else ()
        is_general = desk.is_general(margin.form)
        return Entry(margin.line, verdict, tuple(comment), refs, is_general=is_general)

    def _is_unclaimed(self, margin: Margin, side: Option | None) -> bool:
        """The second class's side, in numbers and with no word on whose it is, may be a slip."""
        problem, meant = self.desk.key.problem, self.favour.group
        is_second = len(problem.groups) == 2 and side == 1 and meant != 1
        is_paired = any(earlier.favours is not None for earlier in self.desk.conditions)
        is_plain = not refs_in(margin.form) and problem.dimension > 1
        return is_second and not is_paired and (is_plain or meant == 0)

    def correction(self, margin: Margin, target: Target, sentence: str) -> Say:
        meant = self.favour.group
        side = meant if meant is not None and meant == target.second else target.first
        return explanation.right_condition(
            self.desk, target, None if margin.is_equation else side, sentence
        )

    def note(self, margin: Margin, verdict: Verdict, side: Option | None = None) -> None:
        """Later conditions may follow from this one."""
        found = margin.form, margin.is_equation, margin.variables, verdict, self.desk.position, side
        self.desk.conditions.append(Condition(*found))

    def carry(self, margin: Margin, target: Target, verdict: Verdict, is_rounded: bool) -> None:
        """And later values may be worked from it."""
        if not (target.states and margin.is_simple) or refs_in(margin.form):
            return
        if target.states[0] == boundary():
            rescale(self.desk, margin.left)
        if is_rounded or not verdict.is_right:
            value = exact(margin.form, self.desk.ledger.own().sheet)
            values = Values(None, value, is_right=True) if verdict.is_right else Values(value)
            record(self.desk, target.states[0], values, value)

    def _at_a_solution(self) -> Entry | None:
        """(B − λT)a = 0, or 6a₁ = 13a₂."""
        weights, aimed = set(self.desk.key.lexicon.weights), [margin for margin, _ in self.pairs]
        for margin in self.margins:
            is_open = margin.is_equation and (margin.variables & weights or margin not in aimed)
            if verdict := self._solved(margin) if is_open else None:
                self.note(margin, verdict)
                refs = (direction(),) * (margin.variables == weights)
                return Entry(margin.line, verdict, (), refs, is_general=bool(refs_in(margin.form)))
        return None

    def _solved(self, margin: Margin) -> Verdict | None:
        refs = [*refs_in(margin.form), direction(), correlation_ratio()]
        for outlook in self.desk.ledger.likely(refs):
            found = [
                v for v in solutions(outlook.sheet, margin.variables) if margin.variables <= set(v)
            ]
            if cues.BEST.search(cues.caption(self.statement)):
                root = multiplier(outlook.sheet)
                found = [v for v in found if v.get(root) == found[0].get(root)]
            for values, loose in product(found, (frozenset(), margin.loose(margin.form))):
                if guarded(margin.vanishes, outlook.sheet, values, loose):
                    return to_digits(outlook.verdict, bool(loose))
        return None

    def _from_earlier(self) -> Entry | None:
        """Where the problem has its own condition, only a wrong one can be followed instead."""
        desk = self.desk
        sources = [c for c in desk.conditions[::-1] if not (self.pairs and c.verdict.is_right)]
        for earlier, margin in product(sources[:MOST_EARLIER], self.margins[:MOST_EARLIER]):
            if found := self._restates(margin, earlier):
                inherited = Verdict.FOLLOWS if earlier.verdict == Verdict.WRONG else earlier.verdict
                verdict = to_digits(inherited, found.is_rounded)
                self.note(margin, verdict, earlier.favours if found.sign > 0 else None)
                refs = self.pairs[0][1].stated_by(margin.is_equation) if self.pairs else ()
                return Entry(
                    margin.line, verdict, (note("as-before"),) * (not verdict.is_right), refs
                )
        return None

    def _rearranged(self) -> Entry | None:
        """What is joined by ⇔ to a right inequality need only be equivalent to it."""
        margin, last = self.margins[0], self.adjacent
        if self.statement.joint != "⇔" or last is None or not last.verdict.is_right:
            return None
        if margin.is_equation or last.is_equation:
            return None
        found = self._put_in(margin, last) or self._restates(margin, last)
        if found is None or found.sign <= 0:
            return None
        verdict = to_digits(last.verdict, found.is_rounded)
        self.note(margin, verdict, last.favours)
        return Entry(margin.line, verdict, (), ())

    def _put_in(self, margin: Margin, earlier: Condition) -> Likeness | None:
        """The same margin, with the formulas that the densities have on one span."""
        s = self.desk.ledger.own().sheet
        written, wanted = valued(margin.form, s), valued(earlier.margin, s)
        is_same = written and wanted and fit(self.desk.key.samples, written, [wanted])
        return Likeness(1, False) if is_same else None

    def _restates(self, margin: Margin, earlier: Condition) -> Likeness | None:
        if margin.variables != earlier.variables:
            return None
        target = Target(earlier.margin, (), earlier.favours)
        found = self.likeness(margin, margin.form, target, self.desk.ledger.own(), True)
        is_other_side = earlier.margin == margin.reversed or (
            self.favour.is_firm and earlier.favours is not None
        )
        is_sided = not (margin.is_equation or earlier.is_equation or is_other_side)
        return None if found is None or (is_sided and found.sign < 0) else found
