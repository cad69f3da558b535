"""Help in grades: the slip, then the step in words and symbols, and only then the value.

The marker's comments and the model solution both hold values. A sentence of theirs comes before the
last grade only if it is known to hold none.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from symdiscrim.core.forms import Form, Name, Num, relate, walk
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.core.writing.derivation import shown, symbol, written
from symdiscrim.core.writing.steps import Inline, Say, Step, paragraph, say
from symdiscrim.marking.key.answer_key import whole_of
from symdiscrim.marking.key.cells import cells_of, refs_in
from symdiscrim.marking.verdicts import Entry, Verdict
from symdiscrim.methods.parts import Working, model_answer

if TYPE_CHECKING:
    from symdiscrim.web.practising.attempt import Attempt

MOST_GRADES = 1000
MOST_FORMULAS = 3  # in one hint
MOST_GROUNDS = 6
# The marker's sentences that say why a line has its verdict, and nothing of what is right.
AT_ONCE = {
    *("check.under", "check.same-slip", "check.as-before", "check.nearly", "check.unsure-names"),
    *("check.undefined", "check.singular", "check.unplaced", "check.unread-decision"),
    *("check.too-hard", "parts.may_follow", "proofs.other_letters"),
}
# Those that name a slip with no value, besides all of the catalogue `slip`.
SLIPS = {
    *("check.perhaps", "check.barred", "check.sign-lost", "check.scaled-by-ten"),
    *("check.entry-wrong", "parts.change_ignored"),
}
# Those that name a slip with its value, and what is said in their place.
REWORDED = {
    "check.left-side": "practise.broken_step",
    "check.untrue": "practise.broken_step",
    "check.does-not-follow": "practise.not_implied",
    "check.digit-miscopied": "practise.one_digit",
    "check.digits-swapped": "practise.digits_swapped",
    "check.power-of-ten": "check.scaled-by-ten",
    "check.numbers-exchanged": "practise.numbers_exchanged",
}


class Hint(NamedTuple):
    kind: Literal["slip", "step", "value", "model"]
    steps: Sequence[Step]


def told_at_once(entry: Entry) -> list[Inline]:
    """What stands beside the verdict. The echo already says what could not be read."""
    said: list[Inline] = [each for each in entry.comment if each.key in AT_ONCE]
    if entry.verdict is Verdict.DIFFERS and not said:
        return [say("check.differs-plainly")]
    return said


def on_line(attempt: Attempt, part: int, line: int) -> Iterator[Hint]:
    """The hints on a line that is wrong or in doubt, from the lowest grade up."""
    entry = attempt.entries.get(line)
    if entry is None or entry.verdict.rank <= Verdict.FOLLOWS.rank:
        return
    if entry.verdict is Verdict.WRONG and (slips := list(_slips(entry))):
        yield Hint("slip", [Step(paragraph(*slips))])
    working = attempt.exercise.variant.workings[part]
    cells = [whole_of(ref) for ref in entry.refs]
    stage = next((st for ref in cells for st in _stages(working) if ref in st[-1].finds), None)
    if stage:
        own = [ref for ref in cells if ref in stage[-1].finds][:1]
        yield Hint("step", _without_values(working, stage, own))
    if values := [each for each in entry.comment if _gives_value(each)]:
        yield Hint("value", [Step(paragraph(*values))])
    elif stage and entry.verdict is Verdict.WRONG:
        yield Hint("value", stage)


def _slips(entry: Entry) -> Iterator[Say]:
    for said in entry.comment:
        if said.key in REWORDED:
            yield say(REWORDED[said.key])
        elif said.key in SLIPS or said.key.startswith("slip."):
            yield said


def _gives_value(said: Say) -> bool:
    is_told = said.key in AT_ONCE | SLIPS | {"check.unreadable", "check.does-not-follow"}
    return bool(said.args) and not is_told


def on_part(attempt: Attempt, part: int) -> Iterator[Hint]:
    """Each step that the part still needs, first without its value and then with it."""
    working = attempt.exercise.variant.workings[part]
    if unanswered := attempt.unanswered(part):
        credit = attempt.credit(part)
        s, names = credit.key.sheet, {award.item.quantity for award in unanswered}
        asked = (q for q in working.task.asked if q.name in names)
        answers = [ref for quantity in asked for ref in cells_of(s, quantity)]
        lacking = [ref for ref in answers if ref not in credit.earned] or answers
        wanted = _still_needed(working.task.sheet, lacking, set(credit.earned))
        for stage in _stages(working):
            if cells := [ref for ref in stage[-1].finds if ref in wanted]:
                yield Hint("step", _without_values(working, stage, cells))
                yield Hint("value", stage)
    if model := model_answer(working.task.part, working.earlier):
        yield Hint("model", model)


def _still_needed(s: Sheet, cells: Sequence[Ref], earned: set[Ref]) -> set[Ref]:
    """These cells and what they are worked from, going back only as far as what is earned."""
    found, waiting = set[Ref](), list(cells)
    while waiting:
        if (ref := waiting.pop()) not in found and s.has(ref):
            found.add(ref)
            waiting += (read for read in s.reads(ref) if read not in earned)
    return found


def _stages(working: Working) -> Iterator[list[Step]]:
    """The part's whole solution, in runs of steps that each end by finding something."""
    stage = []
    for step in (step for part in working.derivation.parts[1:] for step in part.steps):
        if stage or step.displays or step.finds:  # a bare sentence concludes the run before it
            stage.append(step)
        if step.finds:
            yield stage
            stage = []


def _without_values(working: Working, stage: Sequence[Step], cells: Sequence[Ref]) -> list[Step]:
    """What to find, the solution's own advice, and the formula or else what it is worked from."""
    s, last = working.task.sheet, cells[-1]
    names = tuple(dict.fromkeys(symbol(s, ref) for ref in cells if _has_symbol(s, ref)))
    aim = say(f"ask.{last.quantity.answer}") if last.quantity.answer else names[-MOST_FORMULAS:]
    said: list[Inline] = [say("practise.find", name=aim)] if aim else []
    if _is_advice(stage[-1]):
        said.append(stage[-1].says or "")
    formulas = list(dict.fromkeys(filter(None, (_formula(s, ref) for ref in cells))))
    grounds = dict.fromkeys(symbol(s, r) for r in _grounds(s, last))
    if not formulas and 0 < len(grounds) <= MOST_GROUNDS:
        said.append(say("practise.use", names=tuple(grounds)))
    return [Step(paragraph(*said or [say("practise.go_on")]), tuple(formulas[:MOST_FORMULAS]))]


def _has_symbol(s: Sheet, ref: Ref) -> bool:
    """A cell with no symbol is written as its value."""
    return ref.quantity.symbol is not None and symbol(s, ref) != shown(s, ref)


def _grounds(s: Sheet, ref: Ref) -> Iterator[Ref]:
    """The nearest cells with symbols that this one is worked from."""
    for read in filter(s.has, s.reads(ref)):
        yield from [read] if read.quantity.symbol else _grounds(s, read)


def _is_advice(step: Step) -> bool:
    """Whether its sentence leads to a display, and so leaves the result to that."""
    is_verdict = any(ref.quantity.kind == "label" for ref in step.finds)
    return bool(step.says and step.displays) and not (is_verdict or _has_number(step.says or ""))


def _has_number(item: Inline) -> bool:
    if isinstance(item, Say | tuple):
        return any(map(_has_number, item.args.values() if isinstance(item, Say) else item))
    return isinstance(item, int) or (
        isinstance(item, Form) and any(isinstance(n, Num) and n.value != 2 for n in walk(item))
    )


def _formula(s: Sheet, ref: Ref) -> Form | None:
    """The cell's rule in symbols. There is none if the rule holds any of the problem's numbers."""
    rule = s.formula(ref)
    while isinstance(rule, Ref) and isinstance(s.formula(rule), Form):
        rule = s.formula(rule)
    if rule is None or not ref.quantity.symbol:
        return None
    form = written(s, rule)
    numbers = {node.value for node in walk(form) if isinstance(node, Num)}
    is_general = any(isinstance(node, Name) for node in walk(form)) and numbers <= {1, 2}
    is_general &= all(read.quantity.symbol for read in refs_in(rule))
    is_telling = form in (symbol(s, ref), shown(s, ref))
    return relate(symbol(s, ref), "=", form) if is_general and not is_telling else None
