"""What the tests share: counts for degrees of freedom, hypotheses and conclusions."""

from collections.abc import Iterable

from symdiscrim.core.forms import DOTS, Form
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.core.writing.steps import Inline
from symdiscrim.methods.kinds import is_worked, require
from symdiscrim.methods.moments.inverses import determinant
from symdiscrim.methods.moments.priors import class_count, total_size, variable_count
from symdiscrim.methods.notation import indexed
from symdiscrim.methods.presenting import decimal
from symdiscrim.methods.significance.tails import is_significant

MOST_CLASSES_EQUATED = 4


def within_freedom() -> Form:
    return total_size() - class_count()


def require_rows_for_variables(s: Sheet) -> None:
    """Summaries can claim a covariance of full rank that so few rows could not have."""
    has_enough = s.evaluate(within_freedom() - variable_count()) >= 0
    require(has_enough, "there are too few rows for so many variables", "Check each class's `n`.")


def all_equal(s: Sheet, letter: str) -> Form:
    names: list[Form] = [indexed(s, letter, k) for k in s.classes]
    if len(names) > MOST_CLASSES_EQUATED:
        names[1:-1] = [DOTS]
    return equalities(*names)


def stated_counts(d: Derivation) -> dict[str, Inline]:
    return {"p": d.result(variable_count()), "K": d.result(class_count())}


def explain_determinants(d: Derivation, matrices: Iterable[Ref]) -> None:
    refs = [determinant(of) for of in matrices if determinant(of) not in d.found]
    if refs:
        write = d.chain if is_worked(d.sheet) else d.result
        d.step("significance.determinants", *map(write, refs))


def significance_level(s: Sheet) -> Form:
    return decimal(s.problem.alpha)


def is_rejected(s: Sheet, p_value: Ref) -> bool:
    return is_significant(s[p_value], s.problem.alpha)


def conclude_test(d: Derivation, hypothesis: str, p_value: Ref) -> None:
    s = d.sheet
    if s.has(p_value):
        outcome = "rejected" if is_rejected(s, p_value) else "kept"
        d.step(
            f"significance.{hypothesis}_{outcome}",
            value=d.cell(p_value),
            level=significance_level(s),
        )
