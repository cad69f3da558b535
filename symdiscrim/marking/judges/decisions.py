"""Decisions stated in words: "assign x₀ to G2"."""

import re
from collections.abc import Iterator

from symdiscrim.core.errors import InputError
from symdiscrim.core.forms import Form
from symdiscrim.core.matrices import as_matrix
from symdiscrim.core.sheet import POINT, Ref, Sheet
from symdiscrim.core.steps import Inline, Say
from symdiscrim.marking import explanation
from symdiscrim.marking.cells import attempt, cell, valued
from symdiscrim.marking.desk import Desk
from symdiscrim.marking.judges.favour import options_in
from symdiscrim.marking.ledger import Outlook
from symdiscrim.marking.script import Remark
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked
from symdiscrim.methods.decisions import REJECT, decision
from symdiscrim.methods.distances import point
from symdiscrim.reading.notation import read_form

LONGEST_DECISION = 200  # characters
_DECIDES = re.compile(
    r"(?i)assign|classif(y|ied)|allocat|belong|\bchoose|\bchosen|\bdecide|decision\b(?! bound| rule)"
    r"|\bpredict|\bgoes (to|in)|\bpick|\banswer|\bput in|[⇒→∈]|\bconclu"
    r"|判別(する|され|し|[。.]|$)|分類(する|され|し|[。.]|$)|属す|判定|割り当て"
    r"|判[为给归入定]|判别为|属于|归[入为]|分[到为入]"
    r"|относи[мт]|отнес[тёе]|принадлеж|выбира|решение\b|ответ"
)
_CONCLUDES = re.compile(
    r"(?i)[\s,;]*(so|hence|thus|therefore|よって|したがって|故|所以|значит)[\s,、，]*(it is )?(class |group )?\w+\W*$"
)
_IS_GENERAL = re.compile(
    r"(?i)\b(if|iff|when|whenever|where|otherwise|else|unless|not|no|would|every\w*|always|never|each|all|any"
    r"|chance|probability|errors?|misclass\w+|members?|rule|region|side|above|below|rows?|true|of)\b|n't"
    r"|なら|とき|場合|れば|以外|ない|確率|領域|誤|規則|若|如果|当|时|否则|不|概率|区域|误|错|规则|∞"
    r"|\b(если|когда|при|иначе|где|не|вероятност\w+|област\w+|ошиб\w+|правил\w+|всег?д?а?)\b"
)
_IS_PRICE = re.compile(r"(?i)cost|risk|hypoth|H0|損失|费用|代价|损失|потер|стои")
_IS_DENIED = re.compile(r"(?i)\b(not|never|would|when|otherwise|не|бы)\b|n't|ない|不|\bif\W*$")
_TIES = re.compile(r"(?i)\btie|同点|同等|引き分|平局|并列|持平|ничья|равноцен|равнознач")
_POINT = re.compile(
    r"(?i)x0,?(?P<indexed>[1-9]\d*)|(?:point|点|точк\w+)\s*(?P<counted>\d+)\b"
    r"|(?P<place>\(\s*[-−]?[\d./]+(?:\s*[,;]\s*[-−]?[\d./]+)+\s*\))"
)


def judge(desk: Desk, remark: Remark) -> list[Entry]:
    text = remark.text
    if not desk.key.has_problem or len(text) > LONGEST_DECISION:
        return []
    places = list(_places(desk, text))
    options = options_in(desk, text)
    labels = [REJECT if k == REJECT else desk.key.problem.labels[int(k)] for k in options]
    if labels and _TIES.search(text) and (ref := [*places, _current(desk)][0]):
        is_tie = isinstance(made := attempt(desk.key.sheet, ref), tuple) and set(made) == set(
            labels
        )
        return [verdict(desk, remark.line, ref, labels[0])] * is_tie
    is_decision = labels and (_DECIDES.search(text) or _CONCLUDES.match(text))
    if labels == [REJECT]:
        is_decision = not _IS_PRICE.search(text) and (is_decision or places or len(text) < 24)
    if not is_decision or _IS_GENERAL.search(text) or _is_about_rule(desk, remark):
        _turn(desk, places)
        return _in_passing(desk, remark) if is_decision and not _is_about_rule(desk, remark) else []
    if len(places) < 2:
        labels = _the_one(labels, text)
    elif len(set(labels)) == 1:
        labels = labels[:1] * len(places)
    if len(labels) != max(len(places), 1):
        return []
    _turn(desk, places)
    found = places or [_current(desk)]
    return [
        verdict(desk, remark.line, ref, label)
        for ref, label in zip(found, labels, strict=True)
        if ref
    ]


def _in_passing(desk: Desk, remark: Remark) -> list[Entry]:
    """A longer sentence may be about something else. It counts only where it ends in the right class."""
    cue, ref = _DECIDES.search(remark.text), _current(desk)
    chosen = options_in(desk, remark.text[cue.start() :]) if cue else []
    is_worked = any(
        POINT in stated.quantity.over
        for stated in desk.ledger.stated
        if stated.quantity is not point
    )
    if (
        len(chosen) != 1
        or chosen == [REJECT]
        or not (ref and is_worked)
        or _IS_DENIED.search(remark.text)
    ):
        return []
    entry = verdict(desk, remark.line, ref, desk.key.problem.labels[int(chosen[0])], is_sure=False)
    return [entry] * (entry.verdict != Verdict.UNCHECKED)


def _the_one(labels: list[str], text: str) -> list[str]:
    """In "R1 is least, so choose G1", or "closer to A than to B, so A", the last is chosen."""
    is_conclusion = re.search(r"(?i)\b(so|hence|thus|therefore)\b|[⇒→]|よって|ので|所以|故", text)
    return labels[-1:] if len(set(labels)) == 1 or is_conclusion else []


def _is_about_rule(desk: Desk, remark: Remark) -> bool:
    """The words that go with an inequality in x."""
    last = desk.conditions[-1] if desk.conditions else None
    is_taken = last is not None and desk.label_taken == last.position == desk.position - 1
    return (
        is_taken and remark.line <= desk.rule_line + 1 and not _POINT.search(remark.text)
    ) or remark.text.endswith(":")


def _places(desk: Desk, text: str) -> Iterator[Ref]:
    seen = set()
    for found in _POINT.finditer(text):
        number = found["indexed"] or found["counted"]
        try:
            ref = decision(int(number) - 1) if number else at(desk, read_form(found["place"]))
        except InputError:
            continue
        if ref not in seen and (not number or 0 < int(number) <= desk.key.problem.point_count):
            seen.add(ref)
            yield ref


def at(desk: Desk, place: Form) -> Ref:
    """The decision at one of the given points, or anywhere else."""

    def elsewhere(s: Sheet) -> object:
        return s.suppose({point(0): s.evaluate(place)}, decision(0))

    i = desk.glossary.point_index(place)
    return cell(elsewhere) if i is None else decision(i)


def _turn(desk: Desk, places: list[Ref]) -> None:
    if places and places[-1].index:
        desk.glossary.turn_to(places[-1].index[0])


def _current(desk: Desk) -> Ref | None:
    if desk.glossary.place is not None:
        return at(desk, desk.glossary.place)
    return decision(desk.glossary.point) if desk.key.problem.point_count else None


def _by_own_rule(desk: Desk, ref: Ref, label: str) -> bool:
    """Whether the author's last inequality, though it is wrong, gives this class at the point."""
    own, labels = desk.ledger.own().sheet, desk.key.problem.labels
    rule = next((c for c in reversed(desk.conditions) if isinstance(c.favours, int)), None)
    place = attempt(own, point(*ref.index)) if ref.index else None
    if rule is None or rule.verdict.is_right or place is None or len(labels) != 2:
        return False
    here = desk.key.samples.generic[0].moved(
        dict(zip(desk.key.lexicon.x, as_matrix(place), strict=True))
    )
    is_inside = here.measure(valued(rule.margin, own) or rule.margin) > 0
    return is_inside == (labels.index(label) == rule.favours) if label in labels else False


def verdict(desk: Desk, line: int, ref: Ref, label: str, is_sure: bool = True) -> Entry:
    """Where classes tie, either may be chosen."""
    ledger, refs = desk.ledger, (ref,) if ref.index else ()

    def holds(outlook: Outlook) -> bool:
        made = [attempt(s, ref) for s in (outlook.sheet, *outlook.rounded_sheets[:1])]
        return any(label == each or (isinstance(each, tuple) and label in each) for each in made)

    right = attempt(ledger.right().sheet, ref)
    if right is None:
        return unchecked(line, "undecided")
    said: Inline = note("rejection") if right == REJECT else right
    for outlooks in (ledger.likely([ref]), ledger.unlikely([ref], [ref])):
        for outlook in outlooks:
            if (
                outlook.verdict == Verdict.FOLLOWS or outlook.conventions <= ledger.conventions
            ) and holds(outlook):
                comment = (note("followed", value=said),) * (outlook.verdict == Verdict.FOLLOWS)
                return Entry(
                    line, outlook.verdict, (*explanation.on_outlook(outlook), *comment), refs
                )
    if _by_own_rule(desk, ref, label):
        return Entry(line, Verdict.FOLLOWS, (note("followed", value=said),), refs)
    if desk.is_supposing or not is_sure:
        return unchecked(line, "supposing")
    own = ledger.own([ref])
    slips = tuple(
        name for name, rule in decision.slips.items() if holds(own.swapped({decision: rule}))
    )
    comment = (note("right-decision", value=said), *[Say(f"slip.{name}") for name in slips])
    return Entry(line, Verdict.WRONG, comment, refs, slips)
