"""Why a value is wrong: every known slip that gives it, and small repairs that would mend it."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import islice

from flint import arb

from symdiscrim.core.forms import Form, Num, has_head, log, rewrite
from symdiscrim.core.sheet import CLASS, Quantity, Ref, Rule
from symdiscrim.core.writing.steps import Say
from symdiscrim.marking.author.ledger import Ledger, Outlook
from symdiscrim.marking.key.answer_key import Convention
from symdiscrim.marking.key.cells import guarded, refs_in, valued
from symdiscrim.marking.links.repairs import SMALL_SLIPS, repairs
from symdiscrim.marking.numerics.arithmetic import entries
from symdiscrim.marking.numerics.balls import NOTHING
from symdiscrim.marking.numerics.shapes import decimals
from symdiscrim.marking.verdicts import note

# Whether a form, in place of what the author wrote, would be right on this outlook.
Test = Callable[[Form, Outlook], object]
TELLING, KNOWN = 1, 2  # weights: of a repair unlikely to fit by chance, and of a known slip
Sieve = Callable[[Form], object]  # a quick test that every right form passes
MOST_ROUTES_SEARCHED = 4


@dataclass
class Diagnosis:
    slips: dict[str, Say] = field(default_factory=dict)
    swaps: dict[Quantity | Ref, Rule] = field(default_factory=dict)  # the likeliest slip
    conventions: frozenset[Convention] = frozenset()
    outlook: Outlook | None = None  # on which it was made
    weight: int = 0

    @property
    def comment(self) -> list[Say]:
        """Beside a known slip, the small repairs that would also mend it are not worth telling."""
        told = [
            said for name, said in self.slips.items() if not (self.known and name in SMALL_SLIPS)
        ]
        return [note("perhaps")] * (len(self.known) > 1) + told

    @property
    def known(self) -> list[str]:
        return [name for name, said in self.slips.items() if said.key.startswith("slip.")]

    def is_new(self, ledger: Ledger, stated: Sequence[Ref]) -> bool:
        """A slip counts once, though it is made for each class or shows again in a later result."""
        is_carried = bool(self.swaps) and self.known[0] in ledger.slips_named
        ledger.slips_named.update(self.known)
        return ledger.is_new(self.known, stated) and not is_carried

    def adopt(self, ledger: Ledger, stated: Sequence[Ref]) -> None:
        """A slip in a step that was not written bears on later lines too."""
        ledger.carry({at: rule for at, rule in self.swaps.items() if at not in stated}, stated)
        ledger.adopt(self.conventions)


def diagnose(
    ledger: Ledger, written: Form, refs: Sequence[Ref], holds: Test, may_hold: Sieve = bool
) -> Diagnosis:
    """`refs` are the cells that the right value is made from."""
    found = Diagnosis()
    for name, swaps, outlook in _known_slips(ledger, written, refs, holds):
        found.slips.setdefault(name, Say(f"slip.{name}"))
        found.swaps, found.outlook, found.weight = (
            found.swaps or swaps,
            found.outlook or outlook,
            KNOWN,
        )
    for convention in ledger.key.conventions:
        outlooks = ledger.under(convention, refs, refs) if ledger.key.is_binding(convention) else ()
        if any(holds(written, outlook) for outlook in outlooks):
            found.slips["other-convention"] = note("barred", convention=describe(convention))
            found.conventions, found.weight = frozenset([convention]), KNOWN
    likely = list(ledger.likely(refs))
    for name, mended, comment, is_telling in repairs(written):
        if (
            name not in found.slips
            and may_hold(mended)
            and any(holds(mended, outlook) for outlook in likely)
        ):
            found.slips[name], found.weight = comment, max(found.weight, TELLING * is_telling)
    is_test = any("wrong-degrees-of-freedom" in ref.quantity.slips for ref in refs)
    if is_test and has_head(written, "product", "frac") and found.slips.keys() & SMALL_SLIPS[:2]:
        found.slips["wrong-degrees-of-freedom"] = Say("slip.wrong-degrees-of-freedom")
    return found


def sieve(
    ledger: Ledger, written: Form, expected: Form, loose: Callable[[Form], Set[Num]]
) -> Sieve:
    """For a plain calculation: whether the sum of its entries at one point can be right."""
    point, sheets = ledger.key.samples.generic[0], []
    for outlook in ledger.likely(refs_in(expected)):
        sheets += [outlook.sheet, *outlook.rounded_sheets[:1]]

    def total(form: Form, numerals: Set[Num] = NOTHING) -> arb:
        return sum(entries(point.measure(form, numerals)), arb(0))

    totals = [found for s in sheets if (found := guarded(total, valued(expected, s))) is not None]
    if not totals or guarded(total, written) is None or not all(t.is_finite() for t in totals):
        return bool
    hull, is_rough = reduce(arb.union, totals), bool(decimals(written))
    return lambda form: total(form, loose(form) if is_rough else NOTHING).overlaps(hull)


def describe(convention: Convention) -> Say:
    return note(f"{convention.name}-{convention.value}")


def _known_slips(
    ledger: Ledger, written: Form, refs: Sequence[Ref], holds: Test
) -> Iterator[tuple[str, dict[Quantity | Ref, Rule], Outlook]]:
    """Slips in cells that the author has stated count only if no other explains the value."""
    own = ledger.own(refs)
    own = replace(own, pins={ref: value for ref, value in own.pins.items() if ref not in refs})
    starts = [*ledger.scaled(own), *islice(own.by_other_routes(), MOST_ROUTES_SEARCHED)]
    places = {ref: start for start in reversed(starts) for ref in start.lineage}
    is_found = False
    for is_stated in (False, True):
        for ref in reversed(list(places)):
            if (ref in ledger.stated and ref not in refs) != is_stated or ref in own.pins:
                continue
            siblings = sum(other.quantity is ref.quantity for other in places)
            for name, rule in ref.quantity.slips.items():
                is_table = ref.quantity.over == (CLASS, CLASS)  # a slip in one is a slip in all
                for at in (ref, ref.quantity)[is_table : min(siblings + is_table, 2)]:
                    tried = [s for s in starts if ref in s.lineage and at not in s.swaps]
                    slipped = (s.slipped(at, rule) for s in tried[: 1 + len(ledger.scales)])
                    if made := next((s for s in slipped if holds(written, s)), None):
                        is_found = True
                        yield name, {at: rule}, made
                        break
        if is_found:
            return


def in_base_ten(form: Form) -> Form:
    """What a calculator's log key makes of the formula."""
    return rewrite(form, lambda node: node / log(10) if has_head(node, "log") else None)
