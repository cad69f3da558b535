"""Which class an inequality is said to favour, from the words around it."""

import re
from typing import NamedTuple

from symdiscrim.marking.desk import Desk
from symdiscrim.marking.script import Statement, sentences
from symdiscrim.methods.options import REJECT, Option

_LEADS_IN = re.compile(r"(?i)(\b(if|iff|when|whenever|where|for|если|когда|при)|[:⇔])[\s,:]*$")
_DECLINES = re.compile(r"(?i)\breject(?!\w* cost)|\bdeclin|undecided|棄却|保留|拒绝|拒判|отказ")
_REGION = re.compile(r"[RΩ](\w+)\s*:\s*$")
_OTHERWISE = re.compile(r"(?i)otherwise|else|иначе|противном|否则|それ以外|でなければ|さもな")
_CONSEQUENT = re.compile(
    r"(?i)\s*(,?\s*(then|assign|choose|classify|то)\b|[,、，]?\s*(なら|のとき|时|则))"
)


class Favour(NamedTuple):
    """It is `firm` if the words leave no doubt that the inequality is this class's region."""

    group: Option | None = None
    is_firm: bool = False
    is_led_in: bool = False  # by "if" or the like


def options_in(desk: Desk, text: str) -> list[Option]:
    """The classes that the words name, and rejection where the problem allows it."""
    problem, labels = desk.key.problem, desk.key.lexicon.labels
    may_decline = problem.reject_cost is not None or problem.rule == "pairwise"
    first, *rest = _DECLINES.split(text) if may_decline else [text]
    return [
        *labels.in_prose(first),
        *[o for part in rest for o in (REJECT, *labels.in_prose(part))],
    ]


def favoured(desk: Desk, statement: Statement) -> Favour:
    lead_in = sentences(statement.before.rstrip())[-1]
    earlier = options_in(desk, lead_in.rpartition("\n")[2])
    if (region := _REGION.search(lead_in)) and region[1] in desk.key.lexicon.labels.aliases:
        return Favour(desk.key.lexicon.labels.aliases[region[1]], True, True)
    if desk.label_taken == desk.position - 1 and "\n" not in statement.before.rstrip():
        earlier = earlier[len(sentences(statement.before.rstrip())) == 1 :]
    if earlier and _LEADS_IN.search(lead_in):
        return Favour(earlier[0], True, True)
    after = statement.after.lstrip() if _CONSEQUENT.match(statement.after) else statement.after
    rest = _OTHERWISE.split(sentences(after)[0].partition("\n")[0])[0]
    if later := options_in(desk, rest):
        desk.label_taken, desk.rule_line = desk.position, statement.operands[-1].line
        return Favour(later[0], True, True)
    if earlier and "\n" not in statement.before[len(statement.before.rstrip()) :]:
        return Favour(earlier[0], len(set(earlier)) == 1)
    mentioned = [found for part in sentences(statement.before) if (found := options_in(desk, part))]
    return Favour(mentioned[-1][0]) if mentioned else Favour()
