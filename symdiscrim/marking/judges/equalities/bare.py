"""A formula with no relation in it, which the words before it or its value must place."""

from dataclasses import replace

from symdiscrim.core.forms import Name, op
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.judges.equalities import chains, heads
from symdiscrim.marking.key.cells import refs_in
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links.matching import Known, find_likely, identify
from symdiscrim.marking.links.sides import Side, unreadable
from symdiscrim.marking.script import Statement, cues
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked


def judge(desk: Desk, statement: Statement, side: Side) -> list[Entry]:
    """A value that a sentence only mentions gets no entry, unless the sentence names it."""
    is_mention = statement.joint == "mention"
    if side.first is None:
        return [] if is_mention else [unreadable(side)]
    entries = _captioned(desk, statement, side)
    if is_mention or entries:
        placed = [entry for entry in entries if entry.refs and entry.verdict != Verdict.UNCHECKED]
        return placed if is_mention else entries
    answers = (Known(Meaning(ref)) for ref in desk.key.pool if ref.quantity in desk.key.asked)
    if match := find_likely(desk, answers, side) or identify(desk, side):
        return [Entry(side.line, match.verdict, refs=tuple(refs_in(match.known.meaning.form)))]
    if refs_in(side.meaning.form):
        return [Entry(side.line, Verdict.CORRECT, (note("no-claim"),))]
    return [unchecked(side.line, "no-claim")]


def _captioned(desk: Desk, statement: Statement, side: Side) -> list[Entry]:
    """The determinant is 204."""
    words = cues.caption(statement)
    verb = cues.INTRODUCES.search(words)
    if not (verb and cues.ENDS.match(statement.after) and any(desk.key.lexicon.captioned(words))):
        return []
    named = replace(statement, before="")
    head = heads.offer_captions(
        desk, named, Side.of(desk, Name(words[: verb.start()].strip()), side.line)
    )
    return chains.judge(
        desk, named, [head, Side(desk, side.operand, "≈" if verb["about"] else "=")]
    )


def chosen_weights(desk: Desk, statement: Statement) -> list[Entry]:
    """a₁ = 13 and a₂ = 6, each a free choice, are together a direction."""
    weights = desk.key.lexicon.weights
    recent = [w for w, (_, place) in desk.chosen.items() if desk.position - place < len(weights)]
    if len(weights) < 2 or not set(weights) <= set(recent):
        return []
    values = op("tuple", *[desk.chosen.pop(weight)[0] for weight in weights])
    return chains.judge(
        desk, statement, [Side.of(desk, f, statement.line) for f in (Name("a"), values)]
    )
