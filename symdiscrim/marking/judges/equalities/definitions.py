"""Links that are no calculation: definitions, hypotheses and free choices."""

from collections.abc import Sequence

import sympy as sp

from symdiscrim.core.forms import Form, Name, Value, has_head, walk
from symdiscrim.core.sheet import Ref
from symdiscrim.core.writing.derivation import symbol
from symdiscrim.core.writing.steps import Say
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.judges import decisions
from symdiscrim.marking.judges.equalities import roots
from symdiscrim.marking.judges.equalities.mistakes import Mistake
from symdiscrim.marking.judges.favour import favoured
from symdiscrim.marking.key.cells import formula_cell, guarded, refs_in
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links.explanation import right_value
from symdiscrim.marking.links.matching import Known
from symdiscrim.marking.links.sides import Side, outline
from symdiscrim.marking.numerics.shapes import is_final, members
from symdiscrim.marking.script import Statement, cues
from symdiscrim.marking.verdicts import Entry, Verdict, merged, note, supposition
from symdiscrim.methods.rules.distances import point


def in_passing(
    desk: Desk, knowns: Sequence[Known], left: Side, right: Side, is_named: bool
) -> Entry | None:
    """k = a₁/a₂; μ₁ = μ₂; … = M, for a new name M; and a₁ = 13."""
    if is_named and (verdict := roots.slope_definition(desk, left, right)):
        return Entry(right.line, verdict, (note("definition", name=left.form),))
    if left.is_name and right.is_name and _are_siblings(left.meaning.form, right.meaning.form):
        return supposition(right.line)
    if knowns and right.meaning.unknown == (right.form,):
        desk.glossary.bind(right.form, Meaning(formula_cell(knowns[0].meaning.form)))
        return Entry(right.line, Verdict.CORRECT, (note("definition", name=right.form),))
    if is_named and roots.is_weight(desk, left, right):
        roots.remember(desk, left, right.meaning)
        return supposition(right.line)
    return None


def _are_siblings(left: Form, right: Form) -> bool:
    if not (isinstance(left, Ref) and isinstance(right, Ref)):
        return False
    return left.quantity is right.quantity and bool(left.index)


def judge(desk: Desk, statement: Statement, sides: Sequence[Side], near: Mistake | None) -> Entry:
    """A bare value under a name that means nothing here may be a result that we cannot place.

    `near` is what the name would be a mistake in, if it had one of its unsure meanings.
    """
    name, side, meant = sides[0].form, sides[1], near.known.meaning.form if near else None
    if name == Name("x") and cues.is_defining(statement) and desk.key.lexicon.x:
        return _place(desk, statement, side)
    is_wanted = meant is not None and any(ref in desk.key.pool for ref in refs_in(meant))
    is_worked = len(sides) > 2 or not is_final(side.meaning.form)
    is_function = outline(desk, side.meaning.form).variables
    is_plain = not is_wanted and (is_worked or is_function)
    is_result = is_wanted and getattr(meant, "quantity", None) is not point
    usual = near.known.meaning if near and is_result else None
    is_contested = usual is not None and (usual.is_sure or usual.is_printed)
    is_aside = _is_no_result(desk, side.meaning) and not is_contested
    if is_plain or is_aside or cues.is_defining(statement):
        return Entry(side.line, Verdict.CORRECT, (note("definition", name=name),))
    return Entry(side.line, Verdict.UNCHECKED, (note("unplaced", name=name), *_hint(desk, meant)))


def _hint(desk: Desk, meant: Form | None) -> list[Say]:
    """The value that the name should have, if it means something that the answers need."""
    if not (isinstance(meant, Ref) and meant.quantity.symbol and desk.key.needs(meant)):
        return []
    answer = meant.quantity.answer if not meant.index else None
    name = Say(f"ask.{answer}") if answer else guarded(symbol, desk.key.sheet, meant)
    if name is None:
        return []
    found = right_value(desk, meant, desk.ledger.own(), "if-meant")
    return [note("if-meant", name=name, **said.args) for said in found]


def _place(desk: Desk, statement: Statement, side: Side) -> Entry:
    """ "At x = 3" says where the next decision is made; "choose A for x = 0, 1" makes some."""
    places = members(side.meaning.form) if len(desk.key.lexicon.x) == 1 else None
    desk.glossary.places.elsewhere, favour = (
        None if places else side.meaning.form,
        favoured(desk, statement),
    )
    if not (favour.is_explicit and favour.group is not None):
        return supposition(side.line)
    refs = [decisions.at(desk, place) for place in places or [side.meaning.form]]
    return merged(decisions.verdict(desk, side.line, ref, favour.group) for ref in refs)[0]


def _is_no_result(desk: Desk, meaning: Meaning) -> bool:
    """A formula in other names, a substitution such as eˣ, or one of the givens."""
    is_exponential = any(has_head(n, "exp") or n == Value(sp.E) for n in walk(meaning.form))
    is_substitution = is_exponential and outline(desk, meaning.form).variables
    is_formula = refs_in(meaning.form) or meaning.unknown or is_substitution
    return bool(is_formula) or not desk.key.has_problem or desk.key.is_given(meaning.form)
