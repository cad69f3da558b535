"""A chain of equalities, link by link."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile

from symdiscrim.core.forms import Form
from symdiscrim.core.sheet import Ref
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.ledger import Values
from symdiscrim.marking.judges.equalities import (
    definitions,
    evidence,
    excuses,
    heads,
    mistakes,
    roots,
)
from symdiscrim.marking.judges.equalities.settling import Outcome, settle
from symdiscrim.marking.judges.relations import conditions
from symdiscrim.marking.key.cells import attempt, formula_cell, is_registered, refs_in
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links import explanation
from symdiscrim.marking.links.matching import Known, Match, find, find_likely, identify, suits
from symdiscrim.marking.links.sides import NUMBER, Side, outline, unreadable
from symdiscrim.marking.numerics.shapes import decimals, is_literal, is_particular
from symdiscrim.marking.script import Statement
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked

MOST_FORESEEN = 24  # meanings of the head
Pairs = list[tuple[Known, Meaning]]


def judge(desk: Desk, statement: Statement, sides: Sequence[Side]) -> list[Entry]:
    """`sides` are joined by =, ≈ or ∝. A link that is an equation starts a new chain."""
    entries = [unreadable(side) for side in sides if side.first is None]
    waiting = [side for side in sides if side.first is not None]
    if waiting[2:] and heads.is_call(waiting[0]):
        waiting = waiting[1:]
    names = list(takewhile(heads.is_named, waiting[:-1]))
    aliases = names[:-1] if names and is_literal(waiting[-1].form) else []
    entries += _linked(desk, statement, waiting[len(aliases) :])
    for name in aliases:  # in b = c = 1, it is the number that says what each name means
        values = [Side(desk, side.operand, side.relation) for side in waiting[len(names) :]]
        entries += _linked(desk, statement, [name, *values])
    return sorted(entries, key=lambda entry: entry.line)


def _linked(desk: Desk, statement: Statement, sides: Sequence[Side]) -> list[Entry]:
    entries = []
    while len(sides) > 1:
        chain = Chain(desk, statement, sides)
        while len(sides) > 1 and not chain.is_over:
            sides = sides[1:]
            entries.append(chain.link(sides[0]))
        chain.close()
    return entries


class Chain:
    def __init__(self, desk: Desk, statement: Statement, sides: Sequence[Side]) -> None:
        self.desk, self.statement, self.sides = desk, statement, sides
        self.head = self.previous = sides[0]
        self.subject: Meaning | None = None  # what the head has turned out to mean
        self.knowns: list[Known] = []
        self.last: Match | None = None  # None after a wrong link or a definition
        self.precise: Form | None = None  # the last value written that was not rounded
        self.is_scaled = self.has_slipped = self.is_over = False
        desk.note_numerals(self.head.form, is_rounded=False)

    def link(self, side: Side) -> Entry:
        desk = self.desk
        knowns = self.knowns or heads.Candidates(desk, self.head, side)
        match = self._foreseen(side) or find(desk, knowns, side)
        if match and match.fit.missed and not roots.are_given_elsewhere(desk, match):
            pairs = self._suited(list(knowns), side)
            return self._wrong(side, mistakes.examine(desk, pairs, side, is_partial=True))
        match = match or excuses.excuse(desk, list(knowns), self.previous, side)
        entry = self._held(side, match) if match else self._failed(side, list(knowns))
        if side.operand.is_ambiguous and entry.verdict.is_right:
            return replace(entry, comment=(*entry.comment, note("ambiguous")))
        return entry

    def close(self) -> None:
        if self.subject is not None and self.knowns:
            fit, is_wrong = self.last.fit if self.last else None, self.has_slipped and not self.last
            outcome = Outcome(self.knowns[-1], self.precise, fit, self.is_scaled, is_wrong)
            settle(self.desk, self.head, self.subject, outcome)

    def _foreseen(self, side: Side) -> Match | None:
        """In Y = aᵀx = x₁ + x₂, the numbers that follow say what the names mean."""
        if self.knowns or side.form == side.meaning.form:
            return None
        for ahead in self.sides[2:]:
            if not (refs_in(ahead.meaning.form) or ahead.meaning.unknown):
                candidates = islice(heads.Candidates(self.desk, self.head, ahead), MOST_FORESEEN)
                found = find_likely(self.desk, candidates, ahead)
                if found is None or found.fit.scale is not None:
                    self._read_as_leading_to(side, ahead)
                    return None
                meaning = replace(found.known.meaning, freedom="none", is_sure=True)
                return find(self.desk, [Known(meaning)], side)
        return None

    def _read_as_leading_to(self, side: Side, ahead: Side) -> None:
        """In w ∝ S⁻¹d = (7, −5), any S fits the head, and only one fits the numbers."""
        knowns = [Known(meaning) for meaning in side.plausible()]
        if knowns[1:] and (found := find_likely(self.desk, knowns, ahead)):
            side.offer([found.known.meaning])

    def _held(self, side: Side, match: Match) -> Entry:
        ledger, ref = self.desk.ledger, match.known.meaning.form
        comment = explanation.on_match(self.desk, match, self.head.form)
        if self.subject is None:
            self._settle(match.known, match.meaning, is_scaled=match.fit.scale is not None)
            roots.note_equation(self.desk, self.head, match)
        elif match.fit.scale is not None:
            self.is_scaled, self.knowns, self.precise = True, [], None
        if match.outlook.verdict == Verdict.FOLLOWS and isinstance(ref, Ref):
            ledger.record(ref, Values(attempt(match.outlook.sheet, ref)))
        ledger.adopt(match.outlook.conventions)
        is_formula = bool(refs_in(match.meaning.form)) and match.outlook.verdict.is_right
        floor = match.known.floor if is_formula else match.verdict
        self._advance(side, Known(match.meaning, floor, match.is_rounded), match)
        is_general = self.desk.is_general(match.meaning.form)
        return Entry(side.line, match.verdict, comment, self._refs(), is_general=is_general)

    def _settle(self, known: Known, value: Meaning, is_scaled: bool) -> None:
        """Once a chain has a value, it keeps its scale."""
        self.subject, self.is_scaled = known.meaning, is_scaled
        self.knowns = (
            []
            if is_scaled
            else [Known(Meaning(known.meaning.form, unknown=known.meaning.unknown), known.floor)]
        )
        roots.remember(self.desk, self.head, value, known.meaning)

    def _advance(self, side: Side, known: Known, match: Match | None) -> None:
        """A direction in plain numbers may still be rescaled: a = (26, 12) = (13, 6)."""
        form = known.meaning.form
        freedom = self.subject.freedom if self.subject and is_literal(form) else "none"
        is_sure = match is not None or known.meaning.is_sure or not known.floor.is_right
        meaning = Meaning(form, is_sure, freedom, unknown=known.meaning.unknown)
        self.knowns.append(known._replace(meaning=meaning))
        self.previous, self.last = side, match
        side.offer([known.meaning])
        if not known.is_rounded and (match is None or not refs_in(form)):
            self.precise = form
        self.desk.note_numerals(form, known.is_rounded)

    def _refs(self) -> tuple[Ref, ...]:
        form = self.subject.form if self.subject else None
        return (form,) if isinstance(form, Ref) and is_registered(form) else ()

    def _suited(self, knowns: list[Known], side: Side) -> Pairs:
        pairs = [(known, meaning) for known in knowns for meaning in side.plausible(4)]
        return [(k, m) for k, m in pairs if suits(self.desk, k.meaning, m)]

    def _failed(self, side: Side, knowns: list[Known]) -> Entry:
        if side.relation == "∝" and outline(self.desk, side.meaning.form) == NUMBER:
            return unchecked(side.line, "no-claim")
        if self.subject is None and heads.is_call(self.head):
            self.is_over = True
            return unchecked(side.line, "unsure-names")
        suited = self._suited(knowns, side)
        is_named = self.subject is None and heads.is_named(self.head)
        if entry := definitions.in_passing(self.desk, knowns, self.previous, side, is_named):
            return entry
        if entry := self._as_equation(side, is_named, bool(suited)):
            self.is_over = True
            return entry
        return (
            self._named(side, knowns, suited) if is_named else self._unnamed(side, knowns, suited)
        )

    def _as_equation(self, side: Side, is_named: bool, is_suited: bool) -> Entry | None:
        """D² = 3.56 gives a value. Only with a reject cost can f(x) = 1.39 be a boundary."""
        desk, is_long = self.desk, len(self.sides) > 2
        is_value = is_named and is_suited and refs_in(self.head.meaning.form)
        if is_value and is_particular(side.meaning.form) and desk.key.problem.reject_cost is None:
            return None
        if not conditions.may_be_one(desk, self.previous, side, is_long):
            return None
        is_open = not is_suited or outline(desk, side.meaning.form).variables
        is_certain = not is_named or bool(heads.is_variable(self.head) and is_open)
        return conditions.judge(desk, self.statement, (self.previous, side), is_certain=is_certain)

    def _unnamed(self, side: Side, knowns: list[Known], suited: Pairs) -> Entry:
        desk, left, right = self.desk, knowns[0].meaning, side.meaning
        if unknown := heads.unknown_names(left, right):
            self.is_over = self.subject is None
            return unchecked(side.line, "unknown-name", name=unknown)
        if side.relation == "≈" and not (decimals(right.form) or is_literal(right.form)):
            return unchecked(side.line, "roughly")
        if not suited and outline(desk, left.form).size != outline(desk, right.form).size:
            return unchecked(side.line, "undefined", why="the sides differ in size")
        ours, theirs = (outline(desk, meaning.form).variables for meaning in (left, right))
        if not (suited or theirs <= ours):
            return unchecked(side.line, "unsure-names")
        found = mistakes.examine(desk, suited or [(knowns[0], right)], side, self.has_slipped)
        meant = found.known.meaning
        if meant.is_sure or meant.unknown or evidence.is_convincing(side, found):
            return self._wrong(side, found)
        return unchecked(side.line, "unsure-names")

    def _named(self, side: Side, knowns: list[Known], suited: Pairs) -> Entry:
        """The first link fails: a mistake in a known quantity, or else a definition."""
        desk, head, unknown = self.desk, self.head, side.meaning.unknown
        if unknown and any(heads.is_sure(self.statement, known) for known in knowns):
            return unchecked(side.line, "unknown-name", name=tuple(dict.fromkeys(unknown)))
        found = None if unknown else self._mistake(side, suited)
        if found and evidence.is_another_case(self.statement, head, found):
            desk.suppose(desk.rest_of_line())
        if found and evidence.is_meant(self.statement, head, side, found):
            return self._wrong(side, found)
        if not suited and head.form in desk.glossary.bound and desk.glossary.is_function(head.form):
            return unchecked(side.line, "no-such-equation")
        if match := identify(desk, side):
            desk.glossary.known_by_value[head.form] = match.known.meaning.form
            return self._held(side, match)
        if self.sides[2:]:
            self._read_as_leading_to(side, self.sides[2])
        self.subject = Meaning(own := formula_cell(side.meaning.form))
        if is_literal(side.meaning.form) and decimals(side.meaning.form):
            desk.rough_cells.add(own)
        self._advance(side, Known(side.meaning), None)
        self.precise = None
        return definitions.judge(desk, self.statement, self.sides, found)

    def _mistake(self, side: Side, suited: Pairs) -> mistakes.Mistake | None:
        """In a sure meaning of the name, unless a slip convicts an unsure one."""
        is_open = partial(evidence.may_be_meant, self.desk)
        found = mistakes.examine(self.desk, suited, side, may_be_meant=is_open) if suited else None
        sure = [pair for pair in suited if pair[0].meaning.is_sure]
        if not (found and sure) or found.known.meaning.is_sure:
            return found
        is_convicted = evidence.is_convincing(side, found)
        return found if is_convicted else mistakes.examine(self.desk, sure, side)

    def _wrong(self, side: Side, found: mistakes.Mistake) -> Entry:
        if self.desk.is_supposing:
            refs = tuple(filter(is_registered, refs_in(found.known.meaning.form)))
            self.is_over = self.subject is None
            return replace(
                unchecked(side.line, "supposing"), refs=refs if self.head.is_name else ()
            )
        is_guessed = not (found.meaning.is_sure or found.meaning.unknown)
        is_rough = not self.desk.rough_cells.isdisjoint(refs_in(found.meaning.form))
        is_open = is_guessed or is_rough or self.desk.is_rescaled(found.known.meaning.form)
        if is_open and not found.diagnosis.weight:
            return unchecked(side.line, "unsure-names")
        if self.subject is None:
            self._settle(found.known, found.meaning, found.known.meaning.freedom != "none")
        found.diagnosis.adopt(self.desk.ledger, self._refs())
        self._advance(
            side, Known(found.meaning, Verdict.FOLLOWS, found.unrounded is not None), None
        )
        self.precise, self.has_slipped = found.unrounded or self.precise, True
        if not found.diagnosis.is_new(self.desk.ledger, self._refs()):
            return Entry(
                side.line, Verdict.FOLLOWS, (note("same-slip"), *found.comment), self._refs()
            )
        return Entry(side.line, Verdict.WRONG, found.comment, self._refs(), found.slips)
