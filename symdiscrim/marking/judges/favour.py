"""Which class an inequality is said to favour, from the words around it."""

from typing import NamedTuple

from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.script import Statement, cues, sentences
from symdiscrim.methods.rules.options import REJECT, Option


class Favour(NamedTuple):
    group: Option | None = None
    is_firm: bool = False  # the inequality is surely meant as this class's region
    is_explicit: bool = False  # and a word such as "if" or "then" ties the two


def options_in(desk: Desk, text: str) -> list[Option]:
    """The classes that the words name, and rejection where the problem allows it."""
    problem, labels = desk.key.problem, desk.key.lexicon.labels
    may_decline = problem.reject_cost is not None or problem.rule == "pairwise"
    found: list[Option] = []
    for part in cues.DECLINES.split(text) if may_decline else [text]:
        found += [REJECT, *labels.in_prose(part)]
    return found[1:]


def favoured(desk: Desk, statement: Statement) -> Favour:
    before, aliases = statement.before.rstrip(), desk.key.lexicon.labels.aliases
    lead_in = sentences(before)[-1]
    if (region := cues.REGION.search(lead_in)) and region[1] in aliases:
        return Favour(aliases[region[1]], True, True)
    earlier = options_in(desk, lead_in.rpartition("\n")[2])
    if desk.label_taken == desk.position - 1 and lead_in == before and "\n" not in before:
        earlier = earlier[1:]  # the first went with the inequality before
    if earlier and cues.LEADS_IN.search(lead_in):
        return Favour(earlier[0], True, True)
    if later := options_in(desk, _consequent(statement)):
        desk.label_taken, desk.rule_line = desk.position, statement.operands[-1].line
        return Favour(later[0], True, True)
    if earlier and "\n" not in statement.before[len(before) :]:
        return Favour(earlier[0], len(set(earlier)) == 1)
    mentioned = [found for part in sentences(before) if (found := options_in(desk, part))]
    return Favour(mentioned[-1][0]) if mentioned else Favour()


def _consequent(statement: Statement) -> str:
    after = statement.after.lstrip() if cues.CONSEQUENT.match(statement.after) else statement.after
    clause = cues.OTHERWISE.split(sentences(after)[0].partition("\n")[0])[0]
    return clause.rpartition("より")[2]  # B より A: A rather than B
