"""The marking scheme: the marks of each answer, shared out among the steps that lead to it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from symdiscrim.core.errors import InputError
from symdiscrim.core.forms import Chain, Form, parts
from symdiscrim.core.sheet import QUANTITIES, Quantity, Ref
from symdiscrim.core.writing.derivation import Derivation, symbol
from symdiscrim.reading.values.typed import nearest

HALF = Fraction(1, 2)
ANSWER_WEIGHT = 2  # against 1 for a step


class Item(NamedTuple):
    """Marks for one quantity, found on the way to an answer or being that answer."""

    answer: str
    quantity: str
    marks: Fraction

    @property
    def is_answer(self) -> bool:
        return QUANTITIES[self.quantity].answer == self.answer


def worked_cells(d: Derivation) -> dict[Quantity, list[Ref]]:
    """What the model solution derives, in its order."""
    found: dict[Quantity, list[Ref]] = {}
    for ref in (ref for part in d.parts for step in part.steps for ref in step.finds):
        found.setdefault(ref.quantity, []).append(ref)
    return found


def scheme(d: Derivation, marks: Mapping[str, Fraction] | Fraction) -> list[Item]:
    steps = _steps(d)
    weights = {q.answer or "": Fraction(len(found) + ANSWER_WEIGHT) for q, found in steps.items()}
    totals = _shared(marks, weights) if isinstance(marks, Fraction) else _as_set(marks, weights)
    items = []
    for answer, found in steps.items():
        name = answer.answer or ""
        each = totals[name] / weights[name] // HALF * HALF
        items += [Item(name, step.name, each) for step in found if each]
        items.append(Item(name, answer.name, totals[name] - each * len(found)))
    return items


def _steps(d: Derivation) -> dict[Quantity, list[Quantity]]:
    """For each answer, the steps at which a slip is known, and which no earlier answer took."""
    s, worked = d.sheet, worked_cells(d)
    cells = {q: s.refs(q) for q in d.asked}
    formulas = (s.formula(ref) for refs in cells.values() for ref in refs)
    aliases = {formula.quantity for formula in formulas if isinstance(formula, Ref)}
    unasked = (q for q in worked if q not in cells and q not in aliases)
    open_steps = [q for q in unasked if q.slips and _is_written(d, worked[q][0])]
    steps = {}
    for answer, refs in cells.items():
        needed = set(s.ancestors(*refs))
        steps[answer] = [q for q in open_steps if needed.intersection(worked[q])]
        open_steps = [q for q in open_steps if q not in steps[answer]]
    return steps


def _is_written(d: Derivation, ref: Ref) -> bool:
    """Whether the solution states it in an equation of its own, and it is not 0, as log 1 is."""
    lines = (line for part in d.parts for step in part.steps for line in step.displays)
    stated = (item for line in lines if isinstance(line, Form) for item in parts(line, "list"))
    heads = (item.operands[0] for item in stated if isinstance(item, Chain))
    return bool(ref.quantity.symbol) and d.sheet[ref] != 0 and symbol(d.sheet, ref) in heads


def _as_set(marks: Mapping[str, Fraction], usual: dict[str, Fraction]) -> dict[str, Fraction]:
    """The marks that the author has set, and the usual ones for the other answers."""
    for name in marks.keys() - usual.keys():
        close = nearest(name, usual)
        fix = f'Write "{close}".' if close else f"The answers asked for are: {', '.join(usual)}."
        raise InputError(f"exam.marks.{name}", "this answer is not asked for", fix)
    return usual | dict(marks)


def _shared(total: Fraction, weights: dict[str, Fraction]) -> dict[str, Fraction]:
    """Share a total among the answers in half marks, by the largest remainder."""
    exact = {name: total * weight / sum(weights.values()) for name, weight in weights.items()}
    shares = {name: share // HALF * HALF for name, share in exact.items()}
    spare = int((total - sum(shares.values())) / HALF)
    for name in sorted(exact, key=lambda name: shares[name] - exact[name])[:spare]:
        shares[name] += HALF
    if not all(shares.values()):
        why = f"{plain(total)} marks are too few to share among {len(shares)} answers"
        raise InputError("exam.marks", why, "Give more marks, or ask for fewer answers.")
    return shares


def total(items: Sequence[Item], answer: str | None = None) -> Fraction:
    return sum((item.marks for item in items if answer in (None, item.answer)), Fraction())


def plain(marks: Fraction) -> str:
    """Marks as people write them: 2, 1.5, 0.67."""
    return f"{float(marks):.2f}".rstrip("0").rstrip(".")
