"""What each variable tells of the classes: alone, and beside all the others."""

from collections.abc import Callable

import sympy as sp

from symdiscrim.core.errors import words
from symdiscrim.core.forms import Form, Name, Value, lift, op
from symdiscrim.core.sheet import Axis, Quantity, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.inverses import inverse
from symdiscrim.methods.moments.priors import class_count, variable_count
from symdiscrim.methods.moments.scatter import total, total_scatter, within, within_scatter
from symdiscrim.methods.moments.singular import variable_names
from symdiscrim.methods.notation import coordinates
from symdiscrim.methods.presenting import statistics, variable_table, worked
from symdiscrim.methods.significance.tails import f_tail
from symdiscrim.methods.significance.testing import (
    is_rejected,
    require_rows_for_variables,
    significance_level,
    stated_counts,
    within_freedom,
)
from symdiscrim.methods.significance.wilks import scatters, wilks, wilks_lambda

VARIABLE = Axis("variable", lambda s: range(int(s[variable_count()])))


def partial_f(without: Form, including: Form, others: Form | None) -> Form:
    """The F for what one variable adds to the others, from Λ without it and with it."""
    freedom = within_freedom() if others is None else within_freedom() - others
    return (freedom / (class_count() - 1)) * (without / including - 1)


def partial_freedoms(s: Sheet, others: int) -> tuple[sp.Expr, sp.Expr]:
    return s[class_count()] - 1, s.evaluate(within_freedom()) - others


def _of(letter: str, sub: str = "") -> Callable[[Sheet, int], Form]:
    return lambda s, j: Name(letter, sub).of(coordinates(s)[j])


@quantity(_of("Λ"), VARIABLE)
def univariate_wilks(s: Sheet, j: int) -> Form:
    w, t = scatters(s)
    require(
        w[j, j] != 0,
        words("{name} is constant within each class", name=variable_names(s)[j]),
        "Leave it out.",
    )
    return Value(w[j, j]) / Value(t[j, j])


@quantity(_of("F"), VARIABLE, answer="univariate_f")
def univariate_f(s: Sheet, j: int) -> Form:
    return partial_f(lift(1), univariate_wilks(j), None)


@quantity(_of("p"), VARIABLE, answer="univariate_p")
def univariate_p_value(s: Sheet, j: int) -> sp.Expr:
    return f_tail(s[univariate_f(j)], *partial_freedoms(s, 0))


@quantity(_of("Λ", "r"), VARIABLE)
def wilks_without(s: Sheet, j: int) -> sp.Expr:
    """Striking out a variable multiplies a determinant by that diagonal entry of the inverse."""
    s[wilks()]
    w, t = (Value(s.held_matrix(inverse(of)).diagonal()[j]) for of in (within(), total()))
    return s.evaluate(wilks() * (w / t))


@quantity(_of("F", "r"), VARIABLE, answer="f_to_remove")
def f_to_remove(s: Sheet, j: int) -> Form:
    s[wilks()]
    require_rows_for_variables(s)
    return partial_f(wilks_without(j), wilks(), op("bracket", variable_count() - 1))


@f_to_remove.slip("wrong-degrees-of-freedom")
def _(s: Sheet, j: int) -> Form:
    return partial_f(wilks_without(j), wilks(), variable_count())


@quantity(_of("p", "r"), VARIABLE, answer="f_to_remove_p")
def removal_p_value(s: Sheet, j: int) -> sp.Expr:
    return f_tail(s[f_to_remove(j)], *partial_freedoms(s, s.problem.dimension - 1))


def _variable_tests(d: Derivation, key: str, others: int, *of: Quantity) -> None:
    """The working for the first variable, a table of all, and those that are significant."""
    s, (ratio, statistic, p_value) = d.sheet, of
    d.part("significance.variables_title")
    first, second = map(Value, partial_freedoms(s, others))
    lines = worked(d, ratio(0)), worked(d, statistic(0))
    d.step(f"significance.{key}", *lines, first=first, second=second, **stated_counts(d))
    if not all(map(s.has, s.refs(p_value))):
        of = of[:2]
    sub = "r" if key == "partial" else ""
    header: list[Inline] = [Name("Λ", sub), Name("F", sub), say("significance.p")]
    results = variable_table(d, header[: len(of)], [statistics(d, *s.refs(q)) for q in of])
    if len(of) == 2:
        d.step(None, results)
        return
    found = [Value(x) for j, x in enumerate(coordinates(s)) if is_rejected(s, p_value(j))]
    outcome = "none" if not found else "all" if len(found) == s.problem.dimension else "some"
    d.step(
        f"significance.{key}_{outcome}", results, names=tuple(found), level=significance_level(s)
    )


@explains(univariate_f, univariate_p_value)
def univariate_tests(d: Derivation) -> None:
    d.need(within_scatter, total_scatter)
    of = univariate_wilks, univariate_f, univariate_p_value
    _variable_tests(d, "univariate", 0, *of)


@explains(f_to_remove, removal_p_value)
def partial_tests(d: Derivation) -> None:
    d.need(wilks_lambda, univariate_tests)
    of = wilks_without, f_to_remove, removal_p_value
    _variable_tests(d, "partial", d.sheet.problem.dimension - 1, *of)
