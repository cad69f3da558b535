"""Why a value is wrong: every known slip that gives it, and the small repairs that would mend it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from itertools import combinations, islice
from typing import Any

import sympy as sp
from flint import arb

from symdiscrim.core.forms import Form, Num, Op, Value, children, has_head, log, rewrite, walk
from symdiscrim.core.sheet import Quantity, Ref, Rule
from symdiscrim.core.steps import Say
from symdiscrim.marking.agreement import is_decimal
from symdiscrim.marking.balls import NOTHING, entries
from symdiscrim.marking.cells import guarded, refs_in, valued
from symdiscrim.marking.key import Convention
from symdiscrim.marking.ledger import Ledger, Outlook
from symdiscrim.marking.verdicts import note

# Whether a form, in place of what the author wrote, would be right on this outlook.
Test = Callable[[Form, Outlook], object]
POWERS = (1, -1, 2, -2, 3, -3)
REPAIRS = ("numbers-exchanged", "digit-miscopied", "sign-lost", "power-of-ten", "digits-swapped")
Sieve = Callable[[Form], object]  # a quick test that every right form passes
MOST_NUMERALS_REPAIRED = 40
MOST_ROUTES_SEARCHED = 4


@dataclass
class Diagnosis:
    slips: dict[str, Say] = field(default_factory=dict)
    swaps: dict[Quantity | Ref, Rule] = field(default_factory=dict)  # the likeliest slip
    conventions: frozenset[Convention] = frozenset()
    outlook: Outlook | None = None  # on which it was made
    weight: int = 0  # 2 for a known slip, 1 for a repair that is unlikely to fit by chance

    @property
    def comment(self) -> list[Say]:
        """Beside a known slip, the small repairs that would also mend it are not worth telling."""
        is_known = any(said.key.startswith("slip.") for said in self.slips.values())
        return [said for name, said in self.slips.items() if not (is_known and name in REPAIRS)]

    def adopt(self, ledger: Ledger, stated: Sequence[Ref]) -> None:
        """A slip in a step that was not written bears on later lines too."""
        ledger.slips |= {at: rule for at, rule in self.swaps.items() if at not in stated}
        ledger.adopt(self.conventions)


def diagnose(
    ledger: Ledger, written: Form, refs: Sequence[Ref], holds: Test, may_hold: Sieve = bool
) -> Diagnosis:
    """`refs` are the cells that the right value is made from."""
    found = Diagnosis()
    for name, swaps, outlook in _known_slips(ledger, written, refs, holds):
        found.slips.setdefault(name, Say(f"slip.{name}"))
        found.swaps, found.outlook, found.weight = found.swaps or swaps, found.outlook or outlook, 2
    for convention in ledger.key.conventions:
        outlooks = ledger.under(convention, refs, refs) if ledger.key.is_binding(convention) else ()
        if any(holds(written, outlook) for outlook in outlooks):
            found.slips["other-convention"] = note("barred", convention=describe(convention))
            found.conventions, found.weight = frozenset([convention]), 2
    outlooks = list(ledger.likely(refs))
    for name, mended, comment, weight in _repairs(written):
        if (
            name not in found.slips
            and may_hold(mended)
            and any(holds(mended, outlook) for outlook in outlooks)
        ):
            found.slips[name], found.weight = comment, max(found.weight, weight)
    is_test = any("wrong-degrees-of-freedom" in ref.quantity.slips for ref in refs)
    if is_test and has_head(written, "product", "frac") and found.slips.keys() & REPAIRS[:2]:
        found.slips["wrong-degrees-of-freedom"] = Say("slip.wrong-degrees-of-freedom")
    return found


def sieve(
    ledger: Ledger, written: Form, expected: Form, loose: Callable[[Form], Set[Num]]
) -> Sieve:
    """For a plain calculation: whether the sum of its entries at one point can be right."""
    point, sheets = ledger.key.samples.generic[0], []
    for outlook in ledger.likely(refs_in(expected)):
        sheets += [outlook.sheet, *outlook.rounded_sheets[:1]]

    def total(form: Form | None, numerals: Set[Num] = NOTHING) -> arb:
        return sum(entries(point.measure(form, numerals)), arb(0))

    totals = [found for s in sheets if (found := guarded(total, valued(expected, s))) is not None]
    if not totals or guarded(total, written) is None or not all(t.is_finite() for t in totals):
        return bool
    hull, is_rough = reduce(arb.union, totals), any(map(is_decimal, walk(written)))
    return lambda form: total(form, loose(form) if is_rough else NOTHING).overlaps(hull)


def describe(convention: Convention) -> Say:
    return note(f"{convention.name}-{convention.value}")


def _known_slips(
    ledger: Ledger, written: Form, refs: Sequence[Ref], holds: Test
) -> Iterator[tuple[str, dict[Quantity | Ref, Rule], Outlook]]:
    """Slips in cells that the author has stated count only if no other explains the value."""
    own = ledger.own(refs)
    own = Outlook(ledger, refs, own.verdict, own.conventions, _without(own.pins, refs), own.swaps)
    starts = [*ledger.scaled(own), *islice(own.by_other_routes(), MOST_ROUTES_SEARCHED)]
    places = {ref: start for start in reversed(starts) for ref in start.lineage}
    is_found = False
    for is_stated in (False, True):
        for ref in reversed(list(places)):
            if (ref in ledger.stated and ref not in refs) != is_stated or ref in own.pins:
                continue
            siblings = sum(other.quantity is ref.quantity for other in places)
            for name, rule in ref.quantity.slips.items():
                for at in (ref, ref.quantity)[: min(siblings, 2)]:
                    tried = [s for s in starts if ref in s.lineage and at not in s.swaps]
                    slipped = (s.swapped({at: rule}) for s in _few(tried, ledger))
                    if made := next((s for s in slipped if holds(written, s)), None):
                        is_found = True
                        yield name, {at: rule}, made
                        break
        if is_found:
            return


def _few(starts: list[Outlook], ledger: Ledger) -> list[Outlook]:
    return starts[: 1 + len(ledger.scales)]


def _without(pins: Any, refs: Sequence[Ref]) -> dict[Ref, Any]:
    return {ref: value for ref, value in pins.items() if ref not in refs}


def _repairs(form: Form) -> Iterator[tuple[str, Form, Say, int]]:
    """Each small change to what is written, with the slip that it would undo."""
    numerals = [node for node in walk(form) if isinstance(node, Num)]
    if len(numerals) > MOST_NUMERALS_REPAIRED:
        return
    yield "sign-lost", -form, note("sign-lost"), 1
    for mended in _at_each_place(form, _other_sign):
        yield "sign-lost", mended, note("sign-lost"), 1
    for numeral, count in Counter(numerals).items():
        is_telling = len(numeral.value.as_tuple().digits) + len(numerals) > 3
        for name, value in _near(numeral.value):
            right = Num(value)
            comment = note(name, written=numeral, right=right)
            for mended in _replaced(form, numeral, right, count):
                yield name, mended, comment, int(is_telling)
    for power in POWERS if len(numerals) > 1 else ():
        yield "power-of-ten", Value(sp.Integer(10) ** power) * form, note("scaled-by-ten"), 1
    for a, b in combinations(dict.fromkeys(numerals), 2) if len(numerals) < 12 else ():
        yield (
            "numbers-exchanged",
            rewrite(form, {a: b, b: a}.get),
            note("numbers-exchanged", first=a, second=b),
            1,
        )


def _replaced(form: Form, old: Num, new: Num, count: int) -> Iterator[Form]:
    """Everywhere, as in a symmetric matrix, and then in each place alone."""

    def change(node: Form, is_term: bool = False) -> Form | None:
        return new if isinstance(node, Num) and node.value == old.value else None

    yield rewrite(form, change)
    yield from _at_each_place(form, change) if count > 1 else ()


def _other_sign(node: Form, is_term: bool) -> Form | None:
    if has_head(node, "neg"):
        return children(node)[0]
    return -node if is_term else None


def _at_each_place(
    form: Form, change: Callable[[Form, bool], Form | None], is_term: bool = False
) -> Iterator[Form]:
    if (changed := change(form, is_term)) is not None:
        yield changed
    if isinstance(form, Op):
        for i, arg in enumerate(form.args):
            for new in _at_each_place(arg, change, form.head in ("sum", "row", "tuple", "list")):
                yield Op(form.head, (*form.args[:i], new, *form.args[i + 1 :]))


def _near(numeral: Decimal) -> Iterator[tuple[str, Decimal]]:
    _, digits, exponent = numeral.as_tuple()
    if len(digits) > 12 or not numeral:
        return
    for power in POWERS:
        yield "power-of-ten", numeral.scaleb(power)
        if len(digits) > 3 and exponent:
            yield "power-of-ten", Decimal((0, digits[:-1], int(exponent) + 1 + power))
    for i, digit in enumerate(digits):
        if i and digits[i - 1] != digit:
            swapped = (*digits[: i - 1], digit, digits[i - 1], *digits[i + 1 :])
            yield "digits-swapped", Decimal((0, swapped, exponent))
        for other in set(range(10)) - {digit}:
            yield "digit-miscopied", Decimal((0, (*digits[:i], other, *digits[i + 1 :]), exponent))


def in_base_ten(form: Form) -> Form:
    """What a calculator's log key makes of the formula."""
    return rewrite(form, lambda node: node / log(10) if has_head(node, "log") else None)
