"""A chain of equalities, link by link."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice

import sympy as sp

from symdiscrim.core.forms import Form, Num, walk
from symdiscrim.core.sheet import Ref
from symdiscrim.marking import explanation
from symdiscrim.marking.agreement import is_decimal, is_literal
from symdiscrim.marking.cells import attempt, exact, formula_cell, is_registered, refs_in
from symdiscrim.marking.desk import Desk
from symdiscrim.marking.judges import conditions, excuses, heads, mistakes, roots
from symdiscrim.marking.ledger import Values
from symdiscrim.marking.matching import Known, Match, find, find_likely, suits
from symdiscrim.marking.names.lexicon import Meaning
from symdiscrim.marking.script import Statement
from symdiscrim.marking.sides import Side, outline, unreadable
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked

MOST_FORESEEN = 24  # meanings of the head
Pairs = list[tuple[Known, Meaning]]


def judge(
    desk: Desk, statement: Statement, sides: Sequence[Side], is_captioned: bool = False
) -> list[Entry]:
    """`sides` are joined by =, ≈ or ∝. A link that is an equation starts a new chain."""
    entries, chain = [], None
    for side in sides:
        if side is sides[0] and not is_captioned:
            heads.offer_captions(desk, statement, side)
        if side.first is None:
            entries.append(unreadable(side))
        elif chain is None:
            chain = Chain(desk, statement, sides[sides.index(side) :])
        else:
            entries.append(chain.link(side))
            if chain.is_over:
                chain.close()
                chain = Chain(desk, statement, sides[sides.index(side) :])
    if chain is not None:
        chain.close()
    return entries


class Chain:
    def __init__(self, desk: Desk, statement: Statement, sides: Sequence[Side]) -> None:
        self.desk, self.statement, self.sides = desk, statement, sides
        self.head, self.previous, self.end = sides[0], sides[0], sides[-1]
        desk.exact_numerals |= _decimals(sides[0].form)
        self.subject: Meaning | None = None  # what the head has turned out to mean
        self.knowns: list[Known] = []
        self.last: Match | None = None
        self.precise: Form | None = None  # the last value written that was not rounded
        self.is_scaled = self.has_slipped = self.is_over = False

    def link(self, side: Side) -> Entry:
        desk = self.desk
        knowns = self.knowns or heads.Candidates(desk, self.statement, self.head, side)
        match = self._foreseen(side) or find(desk, knowns, side)
        if match and match.fit.missed and not roots.are_given_elsewhere(desk, match):
            return self._named(side, self._suited(list(knowns), side), is_partial=True)
        match = match or excuses.excuse(desk, list(knowns), self.previous, side)
        entry = self._held(side, match) if match else self._failed(side, list(knowns))
        if (
            len(side.operand.readings) > 1
            and "binom" not in side.operand.source
            and entry.verdict.is_right
        ):
            return replace(entry, comment=(*entry.comment, note("ambiguous")))
        return entry

    def _foreseen(self, side: Side) -> Match | None:
        """In Y = aᵀx = x₁ + x₂, the numbers that follow say what the names mean."""
        ahead = [
            s
            for s in self.sides[2:]
            if s.first and not refs_in(s.first.form) and not s.first.unknown
        ]
        if self.knowns or not ahead or not (side.first and side.form != side.first.form):
            return None
        candidates = heads.Candidates(self.desk, self.statement, self.head, ahead[0])
        found = find_likely(self.desk, islice(candidates, MOST_FORESEEN), ahead[0])
        if found is None or found.fit.scale is not None:
            return None
        fixed = Known(replace(found.known.meaning, freedom="none"))
        return find(self.desk, [fixed], side)

    def _held(self, side: Side, match: Match) -> Entry:
        ledger, is_first = self.desk.ledger, self.subject is None
        comment = explanation.on_match(self.desk, match, self.head.form)
        if is_first:
            self._settle(match.known, is_scaled=match.fit.scale is not None)
            roots.remember(self.desk, self.head, match.meaning, match.known.meaning)
            roots.note_equation(self.desk, self.head, match)
        elif match.fit.scale is not None:
            self.is_scaled, self.knowns, self.precise = True, [], None
        ref = match.known.meaning.form
        if match.outlook.verdict == Verdict.FOLLOWS and isinstance(ref, Ref):
            ledger.record(ref, Values(attempt(match.outlook.sheet, ref)))
        ledger.adopt(match.outlook.conventions)
        is_formula = bool(refs_in(match.meaning.form)) and match.outlook.verdict.is_right
        floor = match.known.floor if is_formula else match.verdict
        self._advance(side, Known(match.meaning, floor, match.is_rounded), match)
        return Entry(side.line, match.verdict, comment, self._refs())

    def _settle(self, known: Known, is_scaled: bool) -> None:
        """Once a chain has a value, it keeps its scale."""
        self.subject, self.is_scaled = known.meaning, is_scaled
        fixed = replace(known.meaning, freedom="none", foreign=None, is_sure=True)
        self.knowns = [] if is_scaled else [Known(fixed, known.floor)]

    def _advance(self, side: Side, known: Known, match: Match | None) -> None:
        """A direction in plain numbers may still be rescaled: a = (26, 12) = (13, 6)."""
        form = known.meaning.form
        is_free = self.subject is not None and is_literal(form)
        freedom = self.subject.freedom if self.subject and is_free else "none"
        self.knowns.append(known._replace(meaning=Meaning(form, freedom=freedom)))
        self.previous, self.last = side, match
        side.offer([known.meaning])
        if not known.is_rounded and (match is None or not refs_in(form)):
            self.precise = form
        decimals = _decimals(form)
        if not known.is_rounded:
            self.desk.exact_numerals |= decimals
        else:
            self.desk.rounded_numerals |= (
                decimals if is_literal(form) else decimals - self.desk.exact_numerals
            )

    def _refs(self) -> tuple[Ref, ...]:
        form = self.subject.form if self.subject else None
        return (form,) if isinstance(form, Ref) and is_registered(form) else ()

    def _suited(self, knowns: list[Known], side: Side) -> Pairs:
        pairs = [(known, meaning) for known in knowns for meaning in side.plausible(6)[:3]]
        return [(k, m) for k, m in pairs if suits(self.desk, k.meaning, m)]

    def _failed(self, side: Side, knowns: list[Known]) -> Entry:
        desk, suited = self.desk, self._suited(knowns, side)
        is_named = (
            self.subject is None and self.head.is_name and not heads.is_power_of_variable(self.head)
        )
        if is_named and (verdict := roots.slope_definition(desk, self.head, side)):
            return Entry(side.line, verdict, (note("definition", name=self.head.form),))
        if self.previous.is_name and side.is_name and heads.are_siblings(self.previous, side):
            self.is_over = True
            return Entry(side.line, Verdict.CORRECT, (note("supposition"),))
        if knowns and side.is_name and side.first and side.first.unknown == (side.form,):
            desk.glossary.bind(side.form, Meaning(formula_cell(knowns[0].meaning.form)))
            return Entry(side.line, Verdict.CORRECT, (note("definition", name=side.form),))
        if is_named and roots.is_weight(desk, self.head, side):
            roots.remember(desk, self.head, side.first)
            return Entry(side.line, Verdict.CORRECT, (note("supposition"),))
        is_value = (
            is_named
            and suited
            and desk.key.problem.reject_cost is None
            and bool(refs_in(self.head.first.form))
            and heads.is_particular(side.first.form)
        )
        if not is_value and conditions.may_be_one(
            desk, self.previous, side, is_long=self._is_long(side)
        ):
            is_certain = not is_named or (heads.is_variable(self.head) and not suited)
            sides = (self.previous, side)
            if entry := conditions.judge(desk, self.statement, sides, is_certain=is_certain):
                self.is_over = True
                return entry
        if is_named:
            return self._named(side, suited)
        assert side.first is not None
        if unknown := heads.unknown_names(knowns[0].meaning, side.first):
            self.is_over = self.subject is None
            return unchecked(side.line, "unknown-name", name=unknown)
        if side.relation == "≈" and not side.loose(side.first.form):
            return unchecked(side.line, "roughly")
        if (
            not suited
            and outline(desk, knowns[0].meaning.form).size != outline(desk, side.first.form).size
        ):
            return unchecked(side.line, "undefined", why="the sides differ in size")
        pairs = suited or [(knowns[0], side.first)]
        return self._wrong(side, mistakes.examine(desk, pairs, side, self.has_slipped))

    def _is_long(self, side: Side) -> bool:
        return self.previous is not self.head or side is not self.end

    def _named(self, side: Side, suited: Pairs, is_partial: bool = False) -> Entry:
        """The first link fails: a mistake in a known quantity, or else a definition."""
        desk, head = self.desk, self.head
        assert side.first is not None
        is_sure = is_partial or any(heads.is_sure(desk, self.statement, k) for k, _ in suited)
        if unknown := suited and heads.unknown_names(suited[0][0].meaning, side.first):
            if is_sure:
                return unchecked(side.line, "unknown-name", name=unknown)
            suited = []
        found = mistakes.examine(desk, suited, side, is_partial=is_partial) if suited else None
        if found and (is_sure or heads.is_convincing(found, side)):
            return self._wrong(side, found)
        if head.form in desk.glossary.bound and desk.glossary.is_function(head.form) and not suited:
            return unchecked(side.line, "no-such-equation")
        if match := heads.identify(desk, side):
            return self._held(side, match)
        self.subject = Meaning(formula_cell(side.first.form))
        self._advance(side, Known(side.first), None)
        self.precise = None
        return heads.definition(desk, self.statement, head, side, found, side is self.end)

    def _wrong(self, side: Side, found: mistakes.Mistake) -> Entry:
        if self.desk.is_supposing:
            return unchecked(side.line, "supposing")
        is_sure = (
            all(m.is_sure or m.unknown for m in (found.meaning, found.known.meaning))
            or self.head.is_name
            and found.meaning.is_sure
        )
        if not (is_sure or found.diagnosis.weight):
            return unchecked(side.line, "unsure-names")
        if self.subject is None:
            self._settle(found.known, is_scaled=found.known.meaning.freedom != "none")
            roots.remember(self.desk, self.head, found.meaning, found.known.meaning)
        found.diagnosis.adopt(self.desk.ledger, self._refs())
        self._advance(
            side, Known(found.meaning, Verdict.FOLLOWS, found.unrounded is not None), None
        )
        self.precise = found.unrounded or self.precise
        self.has_slipped = True
        return Entry(side.line, Verdict.WRONG, found.comment, self._refs(), found.slips)

    def close(self) -> None:
        """Carry the value forward, under the name at the head."""
        if self.subject is None or not self.knowns:
            return
        final, ledger = self.knowns[-1], self.desk.ledger
        is_carried = self.precise is not None and (not final.floor.is_right or ledger.has_mistakes)
        values = Values(
            exact(self.precise, ledger.own().sheet) if self.precise and is_carried else None,
            exact(final.meaning.form, ledger.own().sheet) if final.is_rounded else None,
            final.floor.is_right,
        )
        fit = self.last.fit if self.last else None
        values = Values() if fit and fit.missed else values
        if self.last is None and self.has_slipped and not final.is_rounded:
            values = _either_side(final.meaning.form, values)
        heads.settle(self.desk, self.head, self.subject, final, values, self.is_scaled, fit)


def _decimals(form: Form | None) -> set[Decimal]:
    return {n.value for n in walk(form) if isinstance(n, Num) and is_decimal(n)} if form else set()


def _either_side(form: Form, values: Values) -> Values:
    """A wrong decimal may have been rounded from anything near it: later lines may lie between."""
    numerals = [node for node in walk(form) if isinstance(node, Num) and is_decimal(node)]
    if not (is_literal(form) and numerals and isinstance(values.unrounded, sp.Rational)):
        return values
    half = sp.Integer(10) ** numerals[0].value.as_tuple().exponent / 2
    return Values(values.unrounded - half, values.unrounded + half)
