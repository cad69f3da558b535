"""Answers that are words: the kind of conic, and the variables that were selected."""

import re

from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.key.cells import attempt
from symdiscrim.marking.key.names import named
from symdiscrim.marking.script import Remark
from symdiscrim.marking.verdicts import Entry, Verdict, note
from symdiscrim.methods.kinds import has_two_classes, is_quadratic

CONICS = {
    "line pair": r"(pair of|two) \w*\s?lines|line pair|[2二]直線|两条\w{,2}直线"
    r"|пар\w+ \w*\s?прямых",
    "circle": r"\bcircle|(?<!楕)円|(?<!椭)圆|окружност",
    "ellipse": r"ellipse|楕円(?!型)|椭圆(?!型)|эллипс",
    "parabola": r"parabola|放物線|抛物线|парабол",
    "hyperbola": r"hyperbola|双曲線|双曲线|гипербол",
}
_BOUNDARY = re.compile(r"(?i)boundary|conic|curve|境界|曲線|边界|曲线|границ|крив")
_NEGATION = re.compile(r"(?i)\b(not|if|would|unless|не|если|бы)\b|ない|なら|不是|如果")
_SELECTED = re.compile(r"(?i)select|kept|chosen|選|选|保留|отобра|выбра|оставл")


def judge(desk: Desk, remark: Remark) -> list[Entry]:
    return _conic(desk, remark) or _selected(desk, remark)


def _conic(desk: Desk, remark: Remark) -> list[Entry]:
    s, ref = desk.key.sheet, named("conic")()
    if not (has_two_classes(s) and is_quadratic(s)) or _NEGATION.search(remark.text):
        return []
    said = [kind for kind, words in CONICS.items() if re.search(words, remark.text, re.IGNORECASE)]
    if len(said) != 1 or attempt(s, ref) is None:
        return []
    for outlook in desk.ledger.likely([ref]):
        if attempt(outlook.sheet, ref) in (said[0], "circle" if said == ["ellipse"] else said[0]):
            return [Entry(remark.line, outlook.verdict, refs=(ref,))]
    if not _BOUNDARY.search(remark.text):
        return []
    return [Entry(remark.line, Verdict.WRONG, (note("other-conic"),), (ref,))]


def _selected(desk: Desk, remark: Remark) -> list[Entry]:
    if desk.key.problem.stepwise is None or not _SELECTED.search(remark.text):
        return []
    ref = named("selected")()
    names = attempt(desk.key.sheet, ref) or ()
    is_listed = names and all(
        name.replace("_", "") in remark.text.replace("_", "") for name in names
    )
    return [Entry(remark.line, Verdict.CORRECT, refs=(ref,))] if is_listed else []
