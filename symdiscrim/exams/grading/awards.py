"""The marks that one checked script earns under a scheme."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symdiscrim.core.sheet import QUANTITIES, Quantity, Ref
from symdiscrim.exams.scheme import Item
from symdiscrim.marking import Entry, Report, Verdict
from symdiscrim.methods.catalogue import ANSWERS


@dataclass(frozen=True)
class Award:
    """`pending` marks were not given, but unchecked lines may deserve them."""

    item: Item
    marks: Fraction
    pending: Fraction


def awards(
    report: Report, items: Sequence[Item], worked: dict[Quantity, list[Ref]], is_open: bool
) -> list[Award]:
    """`worked` holds the model solution's cells. With `is_open`, what is missing is pending."""
    every = (*items, *map(_answer_of, items))
    credit = _credit(report, [ref for item in every for ref in _cells(report, item, worked)])

    def share(item: Item, verdict: bool | None) -> Fraction:
        found = [credit.get(ref) is verdict for ref in _cells(report, item, worked)]
        return Fraction(sum(found), len(found)) if found else Fraction(verdict is None)

    def award(item: Item) -> Award:
        """A step that is left out is implied, as far as its answer is right."""
        unstated = share(item, None)
        implied = 0 if item.is_answer else unstated * share(_answer_of(item), True)
        pending = (unstated - implied) * is_open
        return Award(item, item.marks * (share(item, True) + implied), item.marks * pending)

    return list(map(award, items))


def _answer_of(item: Item) -> Item:
    return item._replace(quantity=ANSWERS[item.answer].name)


def _cells(report: Report, item: Item, worked: dict[Quantity, list[Ref]]) -> list[Ref]:
    quantity = QUANTITIES[item.quantity]
    return report.key.sheet.refs(quantity) if item.is_answer else worked.get(quantity, [])


def hedged(report: Report) -> dict[Ref, Entry]:
    """Cells stated wrongly and later rightly: a correction, or a bet each way."""
    wrong = {ref for e in report.entries if e.verdict == Verdict.WRONG for ref in e.refs}
    return {ref: e for ref, e in report.reached.items() if ref in wrong and e.verdict.is_right}


def _credit(report: Report, cells: Sequence[Ref]) -> dict[Ref, bool]:
    """Whether each cell that the script states earns its marks. A mistake costs once."""
    last = {ref: report.reached[ref] for ref in cells if ref in report.reached}
    open_cells = hedged(report)
    stated = {
        r: e for r, e in last.items() if e.verdict != Verdict.UNCHECKED and r not in open_cells
    }
    credit = {ref: entry.verdict != Verdict.WRONG for ref, entry in stated.items()}
    for mistake in (entry for entry in report.entries if entry.verdict == Verdict.WRONG):
        if mistake not in stated.values():
            credit |= dict.fromkeys(_first_affected(mistake, stated, credit), False)
    return credit


def _first_affected(mistake: Entry, stated: dict[Ref, Entry], credit: dict[Ref, bool]) -> list[Ref]:
    """A mistake on a line that has no marks is charged to the first marked line that carries it."""
    carried = {
        ref: entry.line
        for ref, entry in stated.items()
        if entry.line >= mistake.line and entry.verdict == Verdict.FOLLOWS and credit[ref]
    }
    return [ref for ref, line in carried.items() if line == min(carried.values())]
