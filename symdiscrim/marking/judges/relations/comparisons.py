"""Comparisons with no variable in them: 0.03 > 0, and conditions on the problem's symbols."""

from symdiscrim.core.forms import Value
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.ledger import Outlook
from symdiscrim.marking.judges.favour import options_in
from symdiscrim.marking.judges.relations.margins import Margin
from symdiscrim.marking.key.cells import exact, guarded, refs_in, valued
from symdiscrim.marking.links.matching import agree, suits
from symdiscrim.marking.links.sides import Side
from symdiscrim.marking.numerics.shapes import symbols_in
from symdiscrim.marking.script import Statement, cues
from symdiscrim.marking.verdicts import Entry, Verdict, note, supposition, to_digits, unchecked

SUPPOSED_FOR = 2  # statements after a symbol is given a value
SIGNS = {"≠": (-1, 1), "=": (0,), "≈": (0,), "≤": (0, 1), "≥": (0, 1), "<": (1,), ">": (1,)}


def judge(desk: Desk, statement: Statement, margin: Margin) -> Entry:
    for outlook in desk.ledger.likely(refs_in(margin.form)):
        if verdict := _truth(margin, outlook):
            return Entry(margin.line, verdict)
    s, is_conditional = desk.key.sheet, cues.is_conditional(statement)
    is_symbolic = symbols_in(valued(margin.form, s) or margin.form)
    if is_symbolic and (margin.is_equation or guarded(s.sign, exact(margin.form, s)) is None):
        is_conditional |= margin.is_equation and cues.is_defining(statement)
        desk.suppose(SUPPOSED_FOR if margin.is_equation else -1)
        return supposition(margin.line) if is_conditional else unchecked(margin.line, "depends")
    caption = cues.caption(statement)
    is_rule = caption.endswith(":") and options_in(desk, caption) and "(x)" in statement.source
    if is_conditional or is_rule:
        return supposition(margin.line)
    if desk.is_supposing or not margin.is_sure:
        return unchecked(margin.line, "supposing" if desk.is_supposing else "unsure-names")
    return Entry(margin.line, Verdict.WRONG, (note("untrue"),))


def _truth(margin: Margin, outlook: Outlook) -> Verdict | None:
    s, signs = outlook.sheet, SIGNS[margin.relation]
    if (here := valued(margin.form, s)) is None:
        return None
    if symbols_in(here):
        value = exact(here, s)
        is_assumed = value in s.problem.assumptions.nonnegative
        return outlook.verdict if is_assumed or guarded(s.sign, value) in signs else None
    ball = margin.samples.generic[0].measure(here)
    sign = int(ball > 0) - int(ball < 0)
    is_rounded_tie = sign == 0 and bool(margin.loose(margin.form)) and signs == (1,)
    return to_digits(outlook.verdict, is_rounded_tie) if sign in signs or is_rounded_tie else None


def unequal(desk: Desk, left: Side, right: Side) -> Entry | None:
    """Σ⁻¹ ≠ a matrix, of any shape. A variable ≠ 0 is left to be a supposition."""
    if left.meaning.unknown or isinstance(left.meaning.form, Value):
        return None
    suited = (meaning for meaning in left.plausible() if suits(desk, meaning, right.meaning))
    known, written = next(suited, left.meaning), right.meaning.form
    if agree(
        desk.ledger.right(refs_in(known.form, written)), written, known.form, frozenset(), "none"
    ):
        return Entry(right.line, Verdict.WRONG, (note("untrue"),)) if known.is_sure else None
    return Entry(right.line, Verdict.CORRECT)
