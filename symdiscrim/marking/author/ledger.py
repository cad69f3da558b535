"""What the author has written so far, and the sheets on which a later line may be right."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from symdiscrim.core.sheet import Quantity, Ref, Rule, Sheet
from symdiscrim.marking.key.answer_key import Convention, Conventions, Key
from symdiscrim.marking.key.cells import attempt, guarded, lineage
from symdiscrim.marking.verdicts import Verdict, worst
from symdiscrim.methods.rules.boundary import score_weights

Swaps = Mapping[Quantity | Ref, Rule]
MOST_ROUNDINGS = 6  # carried into one line
MOST_ROUTES = 16  # combinations of them tried for one line
MOST_SCALES = 3


class Values(NamedTuple):
    """What the author holds a cell to be. Each is None if there is nothing to carry forward."""

    unrounded: Any = None
    rounded: Any = None
    is_right: bool = False

    @property
    def is_empty(self) -> bool:
        return self.unrounded is None and self.rounded is None

    def changed(self, change: Callable[[Any], Any]) -> "Values":
        found = (None if value is None else guarded(change, value) for value in self[:2])
        return Values(next(found), next(found), self.is_right)


@dataclass(frozen=True)
class Outlook:
    """One way of working: its conventions, values and routes, and what it earns a line."""

    ledger: "Ledger"
    refs: Sequence[Ref]
    verdict: Verdict
    conventions: Conventions
    pins: Mapping[Ref, Any]
    swaps: Swaps
    origin: "Outlook | None" = None  # from which it differs by a slip or convention being tried

    @cached_property
    def sheet(self) -> Sheet:
        return self.ledger.key.fork(self.conventions, self.pins, self.swaps)

    @cached_property
    def lineage(self) -> list[Ref]:
        return lineage(self.sheet, list(self.refs))

    @cached_property
    def rounded_sheets(self) -> list[Sheet]:
        """With all the roundings that bear on it, with each alone, and with all but each."""
        is_own = self.verdict == Verdict.FOLLOWS
        rounded = self.ledger.own_roundings if is_own else self.ledger.roundings
        used = [ref for ref in self.lineage if ref in rounded] if rounded else []
        used = [ref for ref in used if not self._is_changed(ref)][-MOST_ROUNDINGS:]
        subsets = [used, *[[ref] for ref in used], *[[r for r in used if r != ref] for ref in used]]
        pins = {
            tuple(subset): {ref: rounded[ref] for ref in subset} for subset in subsets if subset
        }
        fork = self.ledger.key.fork
        return [fork(self.conventions, {**self.pins, **more}, self.swaps) for more in pins.values()]

    def _is_changed(self, ref: Ref) -> bool:
        """What the author rounded is then no rounding of this cell."""
        before = self.origin
        return before is not None and attempt(before.sheet, ref) != attempt(self.sheet, ref)

    @property
    def is_smooth(self) -> bool:
        """Whether a small rounding makes a small change. Smallest whole numbers jump."""
        jumps = (
            ref
            for ref in self.lineage
            if ref.quantity.kind in ("direction", "equation") or ref == score_weights()
        )
        return all(ref.quantity in self.swaps for ref in jumps)

    def swapped(self, swaps: Swaps) -> "Outlook":
        return replace(self, swaps={**self.swaps, **swaps})

    def slipped(self, at: Quantity | Ref, rule: Rule) -> "Outlook":
        return replace(self, swaps={**self.swaps, at: rule}, origin=self)

    def by_other_routes(self) -> Iterator["Outlook"]:
        """Breadth first: one cell by another route, then two."""
        waiting, seen = deque([self]), set()
        while waiting:
            outlook = waiting.popleft()
            for quantity in dict.fromkeys(ref.quantity for ref in reversed(outlook.lineage)):
                for route in () if quantity in outlook.swaps else quantity.routes.values():
                    other = outlook.swapped({quantity: route})
                    if (taken := frozenset(other.swaps.items())) not in seen:
                        seen.add(taken)
                        if other.lineage and other.lineage != outlook.lineage:
                            waiting.append(other)
                            yield other


class Ledger:
    def __init__(self, key: Key) -> None:
        self.key = key
        self.conventions: Conventions = frozenset()  # the author's, where they are not ours
        self.habits: dict[Quantity | Ref, Rule] = {}  # rules that the author has defined otherwise
        self.mistakes: dict[Ref, Any] = {}  # wrong values, and those that follow from them
        self.roundings: dict[Ref, Any] = {}  # of right values
        self.own_roundings: dict[Ref, Any] = {}  # those, and the roundings of wrong ones
        self.slips: dict[Quantity | Ref, Rule] = {}  # made in steps that were not written
        self.slips_named: set[str] = set()
        self._spared: dict[Ref, Any] = {}  # stated for other classes before such a slip
        self._made: dict[tuple[str, Quantity], Ref] = {}
        self.stated: dict[Ref, None] = {}
        self.scales: list[Rule] = []  # for `score_weights`: how the author scales the score

    @property
    def has_mistakes(self) -> bool:
        return bool(self.mistakes or self.slips)

    def record(self, ref: Ref, values: Values) -> None:
        self.stated[ref] = None
        if values.unrounded is not None:
            self.mistakes[ref] = values.unrounded
            self.own_roundings.pop(ref, None)
        if values.rounded is not None:
            self.own_roundings[ref] = values.rounded
        if values.rounded is not None and values.is_right:
            self.roundings[ref] = values.rounded

    def is_new(self, slips: Sequence[str], refs: Sequence[Ref]) -> bool:
        """The same slip, made again in the same quantity of another class, counts once."""
        made = {(slip, ref.quantity): ref for slip in slips for ref in refs}
        is_again = any(self._made.get(key, ref) != ref for key, ref in made.items())
        self._made |= made
        return not is_again

    def adopt(self, conventions: Conventions) -> None:
        self.conventions = self.conventions | conventions

    def carry(self, slips: Mapping[Quantity | Ref, Rule], refs: Sequence[Ref]) -> None:
        """Slips behind `refs` bear on later lines, but not on the classes already done."""
        own, quantities = self.own().sheet, {ref.quantity for ref in refs if slips}
        done = (ref for ref in self.stated if ref.quantity in quantities and ref not in refs)
        self._spared |= {ref: value for ref in done if (value := attempt(own, ref)) is not None}
        self.slips |= slips

    def rescale(self, rule: Rule) -> None:
        self.scales = [rule, *self.scales][:MOST_SCALES]

    def right(self, refs: Sequence[Ref] = ()) -> Outlook:
        """The author's conventions, without the author's mistakes."""
        is_barred = any(map(self.key.is_binding, self.conventions))
        verdict = Verdict.FOLLOWS if is_barred else Verdict.CONVENTION
        verdict = verdict if self.conventions or self.habits else Verdict.CORRECT
        return Outlook(self, refs, verdict, self.conventions, {}, self.habits)

    def own(self, refs: Sequence[Ref] = ()) -> Outlook:
        """The author's conventions and the author's mistakes."""
        if not self.has_mistakes:
            return self.right(refs)
        pins, swaps = self._spared | self.mistakes, self.habits | self.slips
        return Outlook(self, refs, Verdict.FOLLOWS, self.conventions, pins, swaps)

    def likely(self, refs: Sequence[Ref]) -> Iterator[Outlook]:
        """The problem as it is, and as the author has it."""
        yield from self.scaled(Outlook(self, refs, Verdict.CORRECT, frozenset(), {}, {}))
        if refs and (self.conventions or self.habits):
            yield from self.scaled(self.right(refs))
        if refs and self.has_mistakes:
            yield from self.scaled(self.own(refs))

    def unlikely(
        self, refs: Sequence[Ref], claimed: Sequence[Ref] | None = ()
    ) -> Iterator[Outlook]:
        """The author's values by other routes, and then, for `claimed` cells, other conventions."""
        if not refs:
            return
        starts = [self.right(refs)] * bool(self.roundings) + [self.own(refs)] * self.has_mistakes
        for start in (scaled for outlook in starts for scaled in self.scaled(outlook)):
            yield from islice(start.by_other_routes(), MOST_ROUTES)
        for convention in () if claimed is None else self.key.conventions:
            if convention not in self.conventions and not self.key.is_binding(convention):
                yield from self.under(convention, refs, claimed or ())

    def under(
        self, convention: Convention, refs: Sequence[Ref], claimed: Sequence[Ref]
    ) -> Iterator[Outlook]:
        """One more convention. What the author has already stated keeps its value."""
        for start in [self.right(refs), *[self.own(refs)] * self.has_mistakes]:
            stated = {ref: attempt(start.sheet, ref) for ref in self.stated if ref not in claimed}
            pins = {ref: value for ref, value in stated.items() if value is not None}
            verdict = worst(start.verdict, Verdict.CONVENTION)
            conventions = self.conventions | {convention}
            tried = Outlook(self, refs, verdict, conventions, pins, start.swaps, start)
            yield from self.scaled(tried)

    def scaled(self, outlook: Outlook) -> Iterator[Outlook]:
        """With the score scaled as we scale it, and in each way that the author has."""
        yield outlook
        if self.scales and score_weights() in outlook.lineage:
            yield from (outlook.swapped({score_weights: rule}) for rule in self.scales)
