"""Box's test that the classes share one covariance."""

from typing import Any

import sympy as sp

from symdiscrim.core.errors import words
from symdiscrim.core.forms import Form, Name, add, log, op
from symdiscrim.core.sheet import Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.inverses import determinant
from symdiscrim.methods.moments.priors import class_count, size, variable_count
from symdiscrim.methods.moments.scatter import (
    class_covariance,
    class_covariances,
    class_scatter,
    common_covariance,
    covariance,
    has_known_covariance,
    has_own_covariances,
    within,
)
from symdiscrim.methods.notation import label
from symdiscrim.methods.presenting import from_decimals, is_short, worked
from symdiscrim.methods.significance.tails import P_VALUE, chi_squared_tail
from symdiscrim.methods.significance.testing import (
    all_equal,
    conclude_test,
    explain_determinants,
    stated_counts,
    within_freedom,
)

LONGEST_PUT_IN = 12  # nodes
BOX_LEAST_ROWS, BOX_MOST_COUNT = 20, 5  # where the χ² approximation is known to be good


def has_unbiased_covariances(s: Sheet) -> bool:
    return s.problem.conventions.divisor == "n-1" and not has_known_covariance(s)


def _own_determinant(s: Sheet, k: int) -> Form:
    why = words("the covariance of class {label} is singular", label=label(s, k))
    require(s[size(k)] > s.problem.dimension, why, "It needs more rows than variables.")
    if has_unbiased_covariances(s):
        found: Form = determinant(class_covariance(k))
    else:
        found = op("abs", class_scatter(k) / (size(k) - 1))
    require(s.evaluate(found) != 0, why, "Leave out a variable that others determine in it.")
    return found


def _pooled_determinant(s: Sheet) -> Form:
    if has_unbiased_covariances(s):
        return determinant(covariance())
    return op("abs", within() / within_freedom())


@called("M")
@quantity(Name("M"), answer="box_m")
def box_m(s: Sheet) -> Form:
    require(has_own_covariances(s), "it needs each class's own covariance", "Give them, or `rows`.")
    own = [op("product", size(k) - 1, log(_own_determinant(s, k))) for k in s.classes]
    pooled = op("product", within_freedom(), log(_pooled_determinant(s)))
    return add([pooled, *[-term for term in own]])


@box_m.slip("log-base-ten")
def _(s: Sheet) -> Any:
    return box_m.rule(s) / log(10)


@quantity(Name("u"))
def box_correction(s: Sheet) -> Form:
    p = variable_count()
    excess = add(1 / (size(k) - 1) for k in s.classes) - 1 / within_freedom()
    return ((2 * p**2 + 3 * p - 1) / (6 * (p + 1) * (class_count() - 1))) * excess


@quantity(Name("χ") ** 2, answer="box_chi2")
def box_chi2(s: Sheet) -> Form:
    s[box_m()]
    return (1 - box_correction()) * box_m()


@quantity(Name("ν"))
def box_freedom(s: Sheet) -> Form:
    return variable_count() * (variable_count() + 1) * (class_count() - 1) / 2


@box_freedom.slip("wrong-degrees-of-freedom")
def _(s: Sheet) -> Form:
    return variable_count() * (variable_count() + 1) * class_count() / 2


@quantity(P_VALUE, answer="box_p")
def box_p_value(s: Sheet) -> sp.Expr:
    return chi_squared_tail(s[box_chi2()], s[box_freedom()])


@explains(box_m, box_chi2, box_p_value)
def box_test(d: Derivation) -> None:
    s = d.sheet
    d.need(*([class_covariances] if _are_printed(s) else []), common_covariance)
    d.part("significance.box_title")
    d.step("significance.same_covariances", hypothesis=all_equal(s, "Σ"))
    if has_unbiased_covariances(s):
        explain_determinants(d, (covariance(), *s.refs(class_covariance)))
    d.step("significance.box_m", worked(d, box_m()), **stated_counts(d))
    d.step("significance.box_correction", worked(d, box_correction()), **stated_counts(d))
    work = worked if is_short(d, s[box_m()], LONGEST_PUT_IN) else from_decimals
    statistic, freedom = work(d, box_chi2()), d.chain(box_freedom())
    d.step("significance.box_chi2", statistic, freedom, freedom=box_freedom())
    conclude_test(d, "covariances", box_p_value())
    is_small = min(group.n or 0 for group in s.problem.groups) <= BOX_LEAST_ROWS
    is_rough = is_small or max(s.problem.dimension, len(s.classes)) > BOX_MOST_COUNT
    d.step("significance.box_rough" if is_rough else "significance.box_caution")


def _are_printed(s: Sheet) -> bool:
    """Whether the class covariances are small enough to be worth showing for Box's test alone."""
    return s.problem.dimension <= 6 and has_unbiased_covariances(s)
