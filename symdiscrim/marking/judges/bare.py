"""A formula with no relation in it, which the words before it or its value must place."""

import re
from dataclasses import replace

from symdiscrim.core.forms import Name, op
from symdiscrim.marking.cells import refs_in
from symdiscrim.marking.desk import Desk
from symdiscrim.marking.judges import chains, heads
from symdiscrim.marking.matching import Known, find_likely
from symdiscrim.marking.names.lexicon import Meaning
from symdiscrim.marking.script import Operand, Statement
from symdiscrim.marking.sides import Side, unreadable
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked

_INTRODUCES = re.compile(
    r"(?i)(\b(is|are|equals|becomes|рав(ен|н[аоы])|составляет)|[:は为是])"
    r"\s*(?P<about>about|approximately|roughly|約|约|примерно)?[\s,、:]*$"
)
_ENDS = re.compile(r"\s*([.,;。、，\n(]|$|で|と|and\b)")


def judge(desk: Desk, statement: Statement, side: Side) -> list[Entry]:
    is_mention = statement.joint == "mention"
    words = heads.caption(statement)
    found = _INTRODUCES.search(words)
    if (
        side.first is not None
        and found
        and _ENDS.match(statement.after)
        and any(True for _ in desk.key.lexicon.captioned(words))
    ):
        head = Operand(statement.line, words, (Name(words[: found.start()].strip()),))
        named = replace(statement, before="")
        value = Side(desk, side.operand, "≈" if found["about"] else "=")
        entries = chains.judge(desk, named, [Side(desk, head), value])
        if not is_mention or any(entry.refs for entry in entries):
            return entries
    if is_mention:
        return []
    if side.first is None:
        return [unreadable(side)]
    answers = (Known(Meaning(ref)) for ref in desk.key.pool if ref.quantity in desk.key.asked)
    if match := find_likely(desk, answers, side) or heads.identify(desk, side):
        return [Entry(side.line, match.verdict, refs=tuple(refs_in(match.known.meaning.form)))]
    if refs_in(side.first.form):
        return [Entry(side.line, Verdict.CORRECT, (note("no-claim"),))]
    return [unchecked(side.line, "no-claim")]


def chosen_weights(desk: Desk, statement: Statement) -> list[Entry]:
    """a₁ = 13 and a₂ = 6, each a free choice, are together a direction."""
    weights = desk.key.lexicon.weights
    chosen = [desk.chosen.get(weight) for weight in weights]
    if len(weights) < 2 or not all(
        each and desk.position - each[1] < len(weights) for each in chosen
    ):
        return []
    values = op("tuple", *[desk.chosen.pop(weight)[0] for weight in weights])
    operands = [Operand(statement.line, "", (form,)) for form in (Name("a"), values)]
    return chains.judge(desk, statement, [Side(desk, operand) for operand in operands])
