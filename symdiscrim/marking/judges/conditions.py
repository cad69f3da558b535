"""Equations and inequalities: those of the problem, and those that follow from earlier ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product

from symdiscrim.core.forms import Form, Value, op
from symdiscrim.core.steps import Say
from symdiscrim.marking import explanation
from symdiscrim.marking.agreement import members, symbols_in
from symdiscrim.marking.cells import exact, guarded, refs_in, valued
from symdiscrim.marking.crossings import Likeness, compare, compare_counts
from symdiscrim.marking.desk import Condition, Desk
from symdiscrim.marking.diagnosis import Diagnosis, diagnose
from symdiscrim.marking.judges import premises
from symdiscrim.marking.judges.favour import Favour, favoured
from symdiscrim.marking.judges.margins import Margin, margins
from symdiscrim.marking.judges.targets import Target, solutions, targets
from symdiscrim.marking.ledger import Outlook, Values
from symdiscrim.marking.recording import record, rescale
from symdiscrim.marking.script import Statement
from symdiscrim.marking.sides import Side, outline
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked, worst
from symdiscrim.methods.boundary import boundary
from symdiscrim.methods.options import Option

MOST_MARGINS = 24


def may_be_one(desk: Desk, left: Side, right: Side, is_long: bool) -> bool:
    """Whether a link that is no identity can be an equation. f(x) = 2x is a claim about f."""
    if right.first is None or members(right.first.form) is not None:
        return False
    symbols = set(desk.key.problem.symbols)
    if (
        left.form in desk.key.lexicon.parameters
        or not left.is_name
        and premises.has_only(left, symbols)
    ):
        return not is_long
    functions = [m for m in left.plausible() if outline(desk, m.form).variables]
    if not functions or left.is_name and functions[0].unknown:
        return not left.is_name and bool(outline(desk, right.first.form).variables)
    if not outline(desk, right.first.form).variables:
        return True
    is_claim = refs_in(functions[0].form) and not refs_in(right.first.form)
    is_unknown = any(isinstance(m.form, Value) for m in functions)
    return is_unknown or not (is_claim or is_long)


def judge(
    desk: Desk, statement: Statement, *chains: Sequence[Side], is_certain: bool = True
) -> Entry | None:
    """One relation, or several that bound an interval or list the parts of a region.

    Unless it `is_certain` to be a condition, there is no entry where it does not hold.
    """
    if chains[0][1].relation == "≠" and (entry := premises.unequal(desk, *chains[0])):
        return entry
    found = list(islice(margins(desk, chains), MOST_MARGINS))
    if not found:
        return (
            unchecked(chains[0][1].line, "undefined", why="the sides differ in size")
            if is_certain
            else None
        )
    if (
        not found[0].variables
        and not premises.is_conditional(statement)
        or not any(m.variables for m in found)
    ):
        return premises.between_numbers(desk, statement, found[0]) if is_certain else None
    found = [margin for margin in found if margin.variables]
    if found[0].is_scalar and next(targets(desk.key, found[0].variables), None):
        found = [margin for margin in found if margin.variables == found[0].variables]
    claim = Claim(desk, statement, found)
    entry = claim.upheld()
    if entry is None and is_certain:
        entry = claim.refuted()
    if entry is not None and len(chains[0]) == 2 and found[0].is_equation and desk.glossary.bound:
        _note_substitution(desk, chains[0], entry.verdict)
    return entry


def _note_substitution(desk: Desk, sides: Sequence[Side], verdict: Verdict) -> None:
    """With u = eˣ, an equation in x is also one in u, whose roots may follow."""
    left, right = (desk.glossary.abstracted(side.form) for side in sides if side.form)
    variables = frozenset(symbols_in(left, right))
    if (
        len(variables) == 1 and variables != desk.conditions[-1].variables
        if desk.conditions
        else False
    ):
        desk.conditions.append(
            Condition(op("sum", left, -right), True, variables, verdict, desk.position)
        )


@dataclass
class Claim:
    desk: Desk
    statement: Statement
    margins: list[Margin]

    @cached_property
    def favour(self) -> Favour:
        """An inequality that names no class goes on from the one just before it."""
        desk, margin = self.desk, self.margins[0]
        found = Favour() if margin.is_equation else favoured(desk, self.statement)
        last = self._adjacent(margin)
        if found.is_firm or last is None or last.is_equation or last.favours is None:
            return found
        is_joined = self.statement.joint in ("⇒", "⇔")
        is_complement = last.margin == margin.reversed or self.statement.joint in (",", "or", "and")
        return (
            found
            if is_complement or (found.group is not None and not is_joined)
            else Favour(last.favours, True)
        )

    def _adjacent(self, margin: Margin) -> Condition | None:
        last = self.desk.conditions[-1] if self.desk.conditions else None
        is_next = last is not None and self.desk.position - last.position <= 1
        return last if last and is_next and margin.variables <= last.variables else None

    def upheld(self) -> Entry | None:
        ledger = self.desk.ledger
        pairs = [
            (m, t) for m in self.margins if m.is_scalar for t in targets(self.desk.key, m.variables)
        ]
        for is_thorough, outlooks in (
            (False, ledger.likely),
            (True, ledger.likely),
            (False, ledger.unlikely),
        ):
            for margin, target in pairs[: len(pairs) if outlooks == ledger.likely else 6]:
                for outlook in outlooks(refs_in(target.margin, margin.form)):
                    if found := self._likeness(margin, margin.form, target, outlook, is_thorough):
                        return self._held(margin, target, outlook, found)
        return self._at_a_solution() or self._from_earlier()

    def _likeness(
        self, margin: Margin, form: Form, target: Target, outlook: Outlook, is_thorough: bool
    ) -> Likeness | None:
        """None also where it is the right boundary, with the wrong side of it."""
        for s in [
            outlook.sheet,
            *outlook.rounded_sheets[
                : 1 if is_thorough or outlook.swaps or form is not margin.form else 12
            ],
        ]:
            written, wanted = valued(form, s), valued(target.margin, s)
            if written is None or wanted is None:
                continue
            samples = self.desk.key.samples
            if target.whole and not margin.is_equation:
                found = compare_counts(
                    samples, written, margin.relation in "<>", wanted, target.whole
                )
            else:
                found = compare(samples, written, wanted, margin.loose(form), is_thorough)
            if found and (
                found.has_zeros if margin.is_equation else self._is_side(target, found.sign)
            ):
                return found._replace(is_rounded=found.is_rounded or s is not outlook.sheet)
        return None

    def _is_side(self, target: Target, sign: int) -> bool:
        side = target.first if sign > 0 else target.second
        is_barred = self.favour.is_firm and target.first is not None and side != self.favour.group
        return sign != 0 and not (
            is_barred and (side is not None or self.favour.group == target.first)
        )

    def _held(self, margin: Margin, target: Target, outlook: Outlook, found: Likeness) -> Entry:
        desk = self.desk
        verdict = worst(outlook.verdict, Verdict.ROUNDED if found.is_rounded else Verdict.CORRECT)
        side = None if margin.is_equation else target.first if found.sign > 0 else target.second
        comment = list(explanation.on_outlook(outlook))
        if verdict == Verdict.FOLLOWS:
            comment.append(self._right(margin, target, desk.ledger.right(), "followed"))
        is_doubtful = self._is_unclaimed(margin, target, side)
        desk.ledger.adopt(outlook.conventions)
        self._note(margin, target, verdict, side, is_rounded=found.is_rounded)
        if is_doubtful and side is not None:
            return unchecked(margin.line, "whose-region", label=desk.key.problem.labels[1])
        refs = (target.states if found.sign else ()) + (() if margin.is_equation else target.rule)
        return Entry(margin.line, verdict, tuple(comment), refs)

    def _is_unclaimed(self, margin: Margin, target: Target, side: Option | None) -> bool:
        """The second class's side, in numbers and with no word on whose it is, may be a slip."""
        is_second = len(self.desk.key.sheet.classes) == 2 and side == 1 != self.favour.group
        is_paired = any(c.favours is not None for c in self.desk.conditions if not c.is_equation)
        is_plain = not refs_in(margin.form) and self.desk.key.problem.dimension > 1
        return is_second and not is_paired and (is_plain or self.favour.group == 0)

    def _note(
        self,
        margin: Margin,
        target: Target | None,
        verdict: Verdict,
        side: Option | None,
        is_rounded: bool = False,
    ) -> None:
        """Later equations may follow from this one, and later values be worked from it."""
        desk = self.desk
        desk.conditions.append(
            Condition(
                margin.form, margin.is_equation, margin.variables, verdict, desk.position, side
            )
        )
        if target is None or not target.states or not margin.is_simple or refs_in(margin.form):
            return
        if target.states[0] == boundary():
            rescale(desk, margin.left)
        if is_rounded or not verdict.is_right:
            value = exact(margin.form, desk.ledger.own().sheet)
            values = Values(None, value, is_right=True) if verdict.is_right else Values(value)
            record(desk, target.states[0], values, value if value is not None else None)

    def _at_a_solution(self) -> Entry | None:
        """(B − λT)a = 0, or 6a₁ = 13a₂."""
        desk = self.desk
        weights = set(desk.key.lexicon.weights)
        found = [
            m
            for m in self.margins
            if m.is_equation
            and (
                m.variables & weights
                or not m.is_scalar
                or not next(targets(desk.key, m.variables), None)
            )
        ]
        for margin in found:
            for outlook in desk.ledger.likely([*refs_in(margin.form), *premises.SOLVED]):
                for values in solutions(outlook.sheet, margin.variables):
                    for loose in (frozenset(), margin.loose(margin.form)):
                        if margin.variables <= set(values) and guarded(
                            margin.vanishes, outlook.sheet, values, loose
                        ):
                            verdict = worst(
                                outlook.verdict, Verdict.ROUNDED if loose else Verdict.CORRECT
                            )
                            self._note(margin, None, verdict, None)
                            return Entry(
                                margin.line,
                                verdict,
                                refs=premises.SOLVED[:1] * (margin.variables == weights),
                            )
        return None

    def _from_earlier(self) -> Entry | None:
        desk, own = self.desk, self.desk.ledger.own()
        for earlier, margin in product(desk.conditions[::-1][:4], self.margins[:4]):
            if margin.variables != earlier.variables or (
                earlier.is_equation and not margin.is_equation and not desk.key.has_problem
            ):
                continue
            sides = (earlier.favours, None) if earlier.favours is not None else (None, None)
            found = self._likeness(
                margin, margin.form, Target(earlier.margin, (), *sides), own, True
            )
            is_turned = found and found.sign < 0 and not (margin.is_equation or earlier.is_equation)
            if found and (
                not is_turned or earlier.margin == margin.reversed or earlier.favours is not None
            ):
                verdict = Verdict.FOLLOWS if earlier.verdict == Verdict.WRONG else earlier.verdict
                verdict = worst(verdict, Verdict.ROUNDED if found.is_rounded else Verdict.CORRECT)
                if verdict == Verdict.UNCHECKED:
                    verdict = Verdict.CORRECT if not desk.key.has_problem else verdict
                self._note(margin, None, verdict, earlier.favours if found.sign > 0 else None)
                comment = (note("as-before"),) if not verdict.is_right else ()
                target = next(targets(desk.key, margin.variables), None)
                return Entry(
                    margin.line,
                    verdict,
                    comment,
                    target.states if target and verdict == Verdict.FOLLOWS else (),
                )
        return None

    def refuted(self) -> Entry:
        desk = self.desk
        pairs = [
            (m, t) for m in self.margins[:3] if m.is_scalar for t in targets(desk.key, m.variables)
        ]
        margin = pairs[0][0] if pairs else self.margins[0]
        pairs = [(m, t) for m, t in pairs if m is margin and self._concerns(t)]
        pairs = [(m, t) for m, t in pairs if t.states or not m.is_equation] or pairs
        earlier = self._adjacent(margin)
        if entry := premises.aside(
            desk, self.statement, margin, self.favour, [t for _, t in pairs]
        ):
            return entry
        if entry := premises.supposition(desk, self.statement, margin, bool(pairs)):
            self._note(margin, None, entry.verdict, None)
            return entry
        if not pairs:
            entry = premises.without_target(desk, self.statement, margin, earlier)
            self._note(margin, None, entry.verdict, None)
            return entry
        found = [(t, self._diagnosis(margin, t)) for _, t in pairs[:6]]
        target, diagnosis = max(found, key=lambda each: each[1].weight)
        if desk.is_supposing or not (margin.is_sure or diagnosis.weight):
            return unchecked(margin.line, "supposing" if desk.is_supposing else "unsure-names")
        is_polynomial = margin.is_simple and not refs_in(margin.form)
        if (
            odd := is_polynomial
            and not diagnosis.weight > 1
            and explanation.odd_one_out(desk, margin.form, target.margin, True)
        ):
            diagnosis.slips.setdefault(*odd)
        comment = (
            self._right(margin, target, desk.ledger.right(), "right-value"),
            *diagnosis.comment,
        )
        diagnosis.adopt(desk.ledger, ())
        is_carried = diagnosis.outlook is None or not margin.loose(margin.form)
        self._note(margin, target if is_carried else None, Verdict.WRONG, self.favour.group)
        refs = target.states + (() if margin.is_equation else target.rule)
        return Entry(margin.line, Verdict.WRONG, comment, refs, tuple(diagnosis.slips))

    def _concerns(self, target: Target) -> bool:
        return not self.favour.is_firm or self.favour.group in (target.first, target.second)

    def _diagnosis(self, margin: Margin, target: Target) -> "Diagnosis":
        def holds(form: Form, outlook: Outlook) -> object:
            is_thorough = form is margin.form and len(margin.variables) == 1
            return self._likeness(
                margin, form, target, outlook, is_thorough or not margin.is_simple
            )

        found = diagnose(self.desk.ledger, margin.form, refs_in(target.margin), holds)
        if not margin.is_equation:
            own = self.desk.ledger.own(refs_in(target.margin))
            turned = self._likeness(margin, -margin.form, target, own, True)
            blind = replace(margin, is_equation=True)
            if turned:
                name = "inequality-not-reversed" if margin.is_simple else "inside-for-outside"
                found.slips = {name: Say(f"slip.{name}")} | {
                    k: v for k, v in found.slips.items() if k != "sign-lost"
                }
                found.swaps, found.weight = {}, 2
            elif self._likeness(blind, blind.form, target, own, True):
                found.slips["root-lost"], found.weight = Say("slip.root-lost"), 2
        return found

    def _right(self, margin: Margin, target: Target, outlook: Outlook, sentence: str) -> Say:
        return explanation.right_condition(
            self.desk,
            target,
            outlook,
            None
            if margin.is_equation
            else self.favour.group
            if self.favour.group in (target.first, target.second)
            else target.first,
            margin.is_equation,
            sentence,
        )
