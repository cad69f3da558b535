"""Decisions stated in words: "assign x₀ to G2"."""

import re
from collections.abc import Callable, Iterator

from symdiscrim.core.algebra.matrices import as_matrix
from symdiscrim.core.forms import Form
from symdiscrim.core.sheet import CLASS, POINT, Ref, Sheet
from symdiscrim.core.writing.steps import Inline, Say
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.ledger import Outlook
from symdiscrim.marking.judges.favour import options_in
from symdiscrim.marking.key.cells import attempt, cell, guarded, valued
from symdiscrim.marking.links import explanation
from symdiscrim.marking.script import Remark, cues
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked
from symdiscrim.methods.rules.decisions import decision
from symdiscrim.methods.rules.distances import point
from symdiscrim.methods.rules.options import REJECT, Option, option_label
from symdiscrim.reading.notation import read_form

LONGEST_DECISION, LONGEST_REJECTION = 200, 24  # characters
SHORTEST_QUOTATION = 12
_PLACE = re.compile(
    r"(?i)x0,?(?P<indexed>[1-9]\d*)|(?:point|点|точк\w+)\s*(?P<counted>\d+)\b"
    r"|(?P<coordinates>\(\s*[-−]?[\d./]+(?:\s*[,;]\s*[-−]?[\d./]+)+\s*\))"
)


def judge(desk: Desk, remark: Remark) -> list[Entry]:
    text = remark.text
    if not desk.key.has_problem or len(text) > LONGEST_DECISION or _quotes(desk, text):
        return []
    places, options = list(dict.fromkeys(_places(desk, text))), options_in(desk, text)
    for ref in places[-1:]:
        desk.glossary.attend(ref)
    if not options or _is_about_rule(desk, remark) or not (places := places or _current(desk)):
        return []
    text = desk.key.lexicon.labels.masked(text)
    if cues.TIES.search(text):
        is_tie = isinstance(attempt(desk.key.sheet, places[0]), tuple)
        return [verdict(desk, remark.line, places[0], options[0])] if is_tie else []
    if not _decides(text, options):
        return []
    is_general = cues.GENERALISES.search(text) or (cues.PLURAL.search(text) and len(places) < 2)
    if cues.WONDERS.search(text):
        return []
    if is_general or cues.OTHER_PRIORS.search(text):
        return _in_passing(desk, remark, places[0])
    chosen = zip(places, _chosen(options, text, len(places)), strict=False)
    found = [verdict(desk, remark.line, ref, option) for ref, option in chosen]
    if cues.BY_OTHER_RULE.search(text) and desk.key.problem.rule != "distance":
        return [unchecked(e.line, "supposing") if e.verdict == Verdict.WRONG else e for e in found]
    return found


def _quotes(desk: Desk, text: str) -> bool:
    """The problem's own title or story decides nothing."""
    problem = desk.key.problem
    pairs = ((text, problem.story), (text, problem.title), (problem.title, text))
    return any(len(part) >= SHORTEST_QUOTATION and part in whole for part, whole in pairs)


def _decides(text: str, options: list[Option]) -> bool:
    is_cued = cues.DECIDES.search(text) or cues.CONCLUDES.search(text) or text == "G"
    if options != [REJECT]:
        return bool(is_cued)
    is_bare = len(text) < LONGEST_REJECTION or _PLACE.search(text)
    return bool(is_cued or is_bare) and not cues.PRICES.search(text)


def _chosen(options: list[Option], text: str, count: int) -> list[Option]:
    """One for each point. In "closer to A than to B, so A", it is the last."""
    if len(set(options)) == 1 or (count == 1 and cues.THEREFORE.search(text)):
        return options[-1:] * count
    return options if len(options) == count else []


def _in_passing(desk: Desk, remark: Remark, ref: Ref) -> list[Entry]:
    """A longer sentence may be about something else: it counts only if its class is right."""
    cue = cues.DECIDES.search(remark.text)
    chosen = options_in(desk, remark.text[cue.start() :]) if cue else []
    is_worked = any(POINT in r.quantity.over for r in desk.ledger.stated if r.quantity is not point)
    if len(chosen) != 1 or REJECT in chosen or not is_worked or cues.DENIES.search(remark.text):
        return []
    entry = verdict(desk, remark.line, ref, chosen[0])
    return [] if entry.verdict in (Verdict.WRONG, Verdict.UNCHECKED) else [entry]


def _is_about_rule(desk: Desk, remark: Remark) -> bool:
    """The words that go with an inequality in x."""
    follows_rule = desk.label_taken == desk.position - 1 >= 0 and remark.line <= desk.rule_line + 1
    return (follows_rule and not _PLACE.search(remark.text)) or bool(
        cues.LEADS_IN.search(remark.text)
    )


def _places(desk: Desk, text: str) -> Iterator[Ref]:
    for found in _PLACE.finditer(text):
        number = int(found["indexed"] or found["counted"] or 0)
        if 0 < number <= desk.key.problem.point_count:
            yield decision(number - 1)
        elif found["coordinates"] and (place := guarded(read_form, found["coordinates"])):
            yield at(desk, place)


def at(desk: Desk, place: Form) -> Ref:
    """The decision at one of the given points, or anywhere else."""

    def elsewhere(s: Sheet) -> object:
        return s.suppose({point(0): s.evaluate(place)}, decision(0))

    i = desk.glossary.places.index(place)
    return cell(elsewhere) if i is None else decision(i)


def _current(desk: Desk) -> list[Ref]:
    if desk.glossary.places.elsewhere is not None:
        return [at(desk, desk.glossary.places.elsewhere)]
    return [decision(desk.glossary.places.point)] if desk.key.problem.point_count else []


def verdict(desk: Desk, line: int, ref: Ref, option: Option) -> Entry:
    """Where classes tie, either may be chosen."""
    ledger, label, refs = (
        desk.ledger,
        option_label(desk.key.sheet, option),
        (ref,) * bool(ref.index),
    )

    def holds(outlook: Outlook) -> bool:
        made = [attempt(s, ref) for s in (outlook.sheet, *outlook.rounded_sheets[:1])]
        return any(label == each or (isinstance(each, tuple) and label in each) for each in made)

    if (right := attempt(ledger.right().sheet, ref)) is None:
        return unchecked(line, "undecided")
    said: Inline = note("rejection") if right == REJECT else right
    outlooks = (o for each in (ledger.likely([ref]), ledger.unlikely([ref], None)) for o in each)
    found = next(filter(holds, outlooks), None)
    if found and found.verdict.is_right:
        return Entry(line, found.verdict, tuple(explanation.on_outlook(found)), refs)
    if found or _is_by_own_rule(desk, ref, option) or _is_by_own_scores(desk, ref, option):
        return Entry(line, Verdict.FOLLOWS, (note("followed", value=said),), refs)
    if desk.is_supposing:
        return unchecked(line, "supposing")
    own = ledger.own([ref])
    slips = [name for name, rule in decision.slips.items() if holds(own.swapped({decision: rule}))]
    comment = note("right-decision", value=said), *[Say(f"slip.{name}") for name in slips]
    return Entry(line, Verdict.WRONG, comment, refs, tuple(slips))


def _is_by_own_scores(desk: Desk, ref: Ref, option: Option) -> bool:
    """Whether the author's wrong scores, ranked as the right ones must be, give this class."""
    s, own, x = desk.key.sheet, desk.ledger.own().sheet, desk.key.lexicon.x

    def best(sheet: Sheet, scores: list[Ref], pick: Callable[..., int]) -> int:
        place = dict(zip(x, s.matrix(point(*ref.index)), strict=True)) if x else {}
        return pick(s.classes, key=lambda k: float(sheet[scores[k]].xreplace(place)))

    return any(
        (k := guarded(best, s, scores, pick)) is not None
        and option_label(s, k) == attempt(s, ref)
        and guarded(best, own, scores, pick) == option
        for mistake in desk.ledger.mistakes
        if (scores := _by_class(desk, mistake, ref))
        for pick in (min, max)
    )


def _by_class(desk: Desk, score: Ref, decided: Ref) -> list[Ref]:
    """A class's score, at a point or as a function of x, for each class in turn."""
    lexicon, classes = desk.key.lexicon, desk.key.sheet.classes
    quantity, index = lexicon.at_points.get(score, (score.quantity, score.index[1:]))
    if quantity.over[:2] != (POINT, CLASS):
        return []
    if score in lexicon.at_points:
        return [lexicon.function(quantity, (k, *index[1:])) for k in classes]
    return [quantity(*decided.index, k, *index[1:]) for k in classes]


def _is_by_own_rule(desk: Desk, ref: Ref, option: Option) -> bool:
    """Whether the author's last inequality, though it is wrong, gives this class at the point."""
    own, key = desk.ledger.own().sheet, desk.key
    rule = next((c for c in reversed(desk.conditions) if c.favours is not None), None)
    place = attempt(own, point(*ref.index)) if ref.index else None
    if rule is None or rule.verdict.is_right or place is None or len(key.problem.groups) != 2:
        return False
    here = key.samples.generic[0].moved(dict(zip(key.lexicon.x, as_matrix(place), strict=True)))
    margin = here.measure(valued(rule.margin, own) or rule.margin)
    return not (margin < 0 if option == rule.favours else margin > 0)
