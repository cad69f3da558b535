"""Laws: Y | A ~ N(2, 3)."""

from dataclasses import replace

from symdiscrim.core.forms import Form, Name, children, has_head, parts
from symdiscrim.core.sheet import Ref
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.judges.equalities import chains
from symdiscrim.marking.key.cells import refs_in
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.key.names import named
from symdiscrim.marking.links.matching import Known, find_likely
from symdiscrim.marking.links.sides import Side
from symdiscrim.marking.script import Statement
from symdiscrim.marking.verdicts import Entry, Verdict, unchecked

# What the two parameters of a normal law may be: for x itself, and for a score.
OF_X = ("mean", "class_covariance covariance standard_deviation")
OF_SCORE = (
    "score_mean weighted_mean lead_mean ratio_mean",
    "score_variance separation lead_variance ratio_deviation",
)


def judge(desk: Desk, statement: Statement) -> list[Entry]:
    forms = [operand.readings[0] for operand in statement.operands if operand.readings]
    if len(forms) != 2 or len(statement.operands) != 2 or not desk.key.has_problem:
        return [unchecked(statement.line, "law")]
    family, parameters = _law(forms[1])
    sides = [Side.of(desk, form, statement.line) for form in parameters]
    if getattr(family, "base", "") == "N" and len(sides) == 2:
        return _normal(desk, statement, forms[0], sides)
    if all(_is_known(desk, side) for side in sides):
        return [Entry(statement.line, Verdict.CORRECT)]
    return [unchecked(statement.line, "law")]


def _law(form: Form) -> tuple[Form, tuple[Form, ...]]:
    if has_head(form, "apply"):
        return children(form)[0], children(form)[1:]
    factors = parts(form, "product")
    return factors[-2:][0], parts(factors[-1], "tuple") if len(factors) > 1 else ()


def _normal(desk: Desk, statement: Statement, subject: Form, sides: list[Side]) -> list[Entry]:
    lexicon = desk.key.lexicon
    variable, *condition = parts(subject, "given")
    classes = [k for form in condition if (k := lexicon.labels.of_form(form)) is not None]
    is_x = getattr(variable, "base", "") in ("x", "X")
    entries = []
    for names, side, letter in zip(OF_X if is_x else OF_SCORE, sides, "EV", strict=True):
        cells: list[Ref] = [
            ref
            for name in names.split()
            for k in classes or desk.key.sheet.classes
            for ref in lexicon.cells(named(name), (k,))
        ]
        head = Side.of(desk, Name(letter).of(subject), statement.line)
        head.offer(replace(lexicon.meaning(ref), is_sure=is_x and bool(classes)) for ref in cells)
        entries += chains.judge(desk, statement, [head, side])
    return entries


def _is_known(desk: Desk, side: Side) -> bool:
    if side.first is None:
        return False
    knowns = (Known(Meaning(ref)) for ref in desk.key.pool)
    is_given = refs_in(side.first.form) or desk.key.is_given(side.first.form)
    return bool(is_given or find_likely(desk, knowns, side))
