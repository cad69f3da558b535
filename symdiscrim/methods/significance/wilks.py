"""Wilks' Λ, with Rao's F for all the axes and Bartlett's χ² for those after the first few."""

from itertools import takewhile
from typing import Any

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core.algebra.rationals import released
from symdiscrim.core.forms import Form, Name, Value, log, multiply, op, sqrt
from symdiscrim.core.sheet import Axis, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.canonical.approximation import manageable
from symdiscrim.methods.canonical.axes import (
    eigensystem,
    eigenvalue,
    eigenvalues,
    has_only_separation,
    numbered,
    term,
)
from symdiscrim.methods.kinds import is_sample, require
from symdiscrim.methods.moments.inverses import determinant
from symdiscrim.methods.moments.priors import class_count, total_size, variable_count
from symdiscrim.methods.moments.scatter import (
    between,
    is_weighted,
    total,
    total_scatter,
    within,
    within_scatter,
)
from symdiscrim.methods.moments.singular import check_rows, singular
from symdiscrim.methods.presenting import statistics, worked
from symdiscrim.methods.significance.hotelling import hotelling, hotelling_f, hotelling_test
from symdiscrim.methods.significance.tails import P_VALUE, chi_squared_tail, f_tail
from symdiscrim.methods.significance.testing import (
    all_equal,
    conclude_test,
    explain_determinants,
    is_rejected,
    require_rows_for_variables,
    significance_level,
    stated_counts,
)


def _require_weights(s: Sheet) -> None:
    is_true_total = is_weighted(s) or s.problem.has_rows or s.problem.total is not None
    why = "the tests weight the classes by their sizes"
    require(is_true_total, why, "Remove `between` from the conventions.")


def scatters(s: Sheet) -> tuple[Matrix, Matrix]:
    """W and T, as the tests need them: with each class weighted by its size."""
    _require_weights(s)
    return s.held_matrix(within()), s.held_matrix(total())


@called("Λ U λ")
@quantity(Name("Λ"), answer="wilks")
def wilks(s: Sheet) -> Form:
    if has_only_separation(s):
        _require_weights(s)
        return 1 / (1 + (hotelling() / (total_size() - 2) if is_sample(s) else eigenvalue(0)))
    check_rows(s, within())
    scatters(s)
    if s[determinant(within())] == 0:
        raise singular(s, within())
    return determinant(within()) / determinant(total())


@wilks.route("eigenvalues")
def _(s: Sheet) -> Form | None:
    return 1 / multiply(1 + root for root in s.refs(eigenvalue)) if is_weighted(s) else None


@wilks.slip("wilks-inverted")
def _(s: Sheet) -> Form:
    return determinant(total()) / determinant(within())


@quantity(Name("m"))
def bartlett_factor(s: Sheet) -> Form:
    require_rows_for_variables(s)
    return total_size() - 1 - (variable_count() + class_count()) / 2


def is_rao_exact(s: Sheet) -> bool:
    """Whether Rao's statistic has exactly an F distribution."""
    return min(s.problem.dimension, len(s.classes) - 1) <= 2


@quantity(Name("t"))
def rao_root(s: Sheet) -> Any:
    p, q = variable_count(), class_count() - 1
    below = p**2 + q**2 - 5
    return sqrt((p**2 * q**2 - 4) / below) if s.evaluate(below) > 0 else sp.S.One


@quantity(Name("ν", "1"))
def rao_first_freedom(s: Sheet) -> Form:
    return variable_count() * (class_count() - 1)


@quantity(Name("ν", "2"))
def rao_second_freedom(s: Sheet) -> Form:
    return bartlett_factor() * rao_root() - rao_first_freedom() / 2 + 1


@called("F")
@quantity(Name("F"), answer="rao_f")
def rao_f(s: Sheet) -> Form:
    inverted = 1 / wilks() if s[rao_root()] == 1 else (1 / term(s, wilks())) ** (1 / rao_root())
    return (rao_second_freedom() / rao_first_freedom()) * (inverted - 1)


@rao_f.slip("wrong-degrees-of-freedom")
def _(s: Sheet) -> Any:
    return rao_f.rule(s) * (rao_first_freedom() / rao_second_freedom()) ** 2


@quantity(P_VALUE, answer="wilks_p")
def wilks_p_value(s: Sheet) -> sp.Expr:
    return f_tail(s[rao_f()], s[rao_first_freedom()], s[rao_second_freedom()])


@quantity(kind="internal")
def tested_roots(s: Sheet) -> list[Form]:
    """The eigenvalues for B = T − W, whatever the convention for the axes."""
    if is_weighted(s):
        return [term(s, ref) for ref in s.refs(eigenvalue)]
    w, t = map(released, scatters(s))
    return [Value(manageable(root)) for root in s.suppose({between(): t - w}, eigensystem()).values]


TESTED_AXIS = Axis("axis", lambda s: range(len(s[tested_roots()])))


@quantity(numbered("Λ"), TESTED_AXIS)
def remaining_wilks(s: Sheet, j: int) -> Form:
    """Λ of axis j and those after it."""
    return 1 / multiply(1 + root for root in s[tested_roots()][j:]) if j else wilks()


@quantity(lambda s, j: numbered("χ")(s, j) ** 2, TESTED_AXIS, answer="bartlett")
def bartlett(s: Sheet, j: int) -> Form:
    return -op("product", bartlett_factor(), log(remaining_wilks(j)))


@bartlett.slip("log-base-ten")
def _(s: Sheet, j: int) -> Any:
    return bartlett.rule(s, j) / log(10)


@bartlett.slip("wrong-degrees-of-freedom")
def _(s: Sheet, j: int) -> Any:
    return bartlett.rule(s, j) * (bartlett_factor() + 1) / bartlett_factor()


def bartlett_freedom(s: Sheet, j: int) -> sp.Expr:
    return sp.Integer((s.problem.dimension - j) * (len(s.classes) - 1 - j))


@quantity(numbered("p"), TESTED_AXIS, answer="bartlett_p")
def bartlett_p_value(s: Sheet, j: int) -> sp.Expr:
    return chi_squared_tail(s[bartlett(j)], bartlett_freedom(s, j))


@explains(wilks)
def wilks_lambda(d: Derivation) -> None:
    if has_only_separation(d.sheet):
        d.need(hotelling_test if is_sample(d.sheet) else eigenvalues)
        d.part("significance.wilks_title")
        d.step("significance.wilks_of_two", worked(d, wilks()))
        return
    d.need(within_scatter, total_scatter)
    d.part("significance.wilks_title")
    explain_determinants(d, (within(), total()))
    d.step("significance.wilks", worked(d, wilks()))


def _wilks_hypothesis(d: Derivation) -> None:
    d.need(wilks_lambda)
    d.part("significance.wilks_title", resume=True)
    d.step("significance.same_means", hypothesis=all_equal(d.sheet, "μ"))
    d.step("significance.factor", d.chain(bartlett_factor()), **stated_counts(d))


@explains(rao_f, wilks_p_value)
def rao_test(d: Derivation) -> None:
    d.need(_wilks_hypothesis)
    d.part("significance.wilks_title", resume=True)
    freedoms = rao_first_freedom(), rao_second_freedom()
    d.step("significance.rao_constants", *[worked(d, r) for r in (rao_root(), *freedoms)])
    key = "significance.rao_exact" if is_rao_exact(d.sheet) else "significance.rao"
    d.step(key, worked(d, rao_f()), first=freedoms[0], second=freedoms[1])
    conclude_test(d, "means", wilks_p_value())
    if hotelling_f() in d.found:
        d.step("significance.same_as_hotelling")


@explains(bartlett, bartlett_p_value)
def bartlett_tests(d: Derivation) -> None:
    s, axes = d.sheet, list(TESTED_AXIS.indices(d.sheet))
    d.need(*([eigenvalues] if is_weighted(s) and len(axes) > 1 else []), _wilks_hypothesis)
    if not axes:
        return
    d.part("significance.wilks_title", resume=True)
    j = Name("j")
    formula = op("product", variable_count() - j + 1, class_count() - j)
    lines = [d.result(remaining_wilks(0), wilks()), worked(d, bartlett(0))]
    lines += [worked(d, of(1)) for of in (remaining_wilks, bartlett) if len(axes) > 1]
    d.step("significance.bartlett", *lines, j=j, freedom=formula, remaining=Name("Λ", "j"))
    if not is_weighted(s):
        d.step("significance.weighted_roots", between=total() - within())
    if all(map(s.has, s.refs(bartlett_p_value))):
        _bartlett_table(d, axes)


def _bartlett_table(d: Derivation, axes: list[int]) -> None:
    s = d.sheet
    header = Name("j"), Name("Λ", "j"), Name("χ", "j") ** 2
    rows: list[tuple[Inline, ...]] = [
        (
            j + 1,
            *statistics(d, remaining_wilks(j), bartlett(j)),
            Value(bartlett_freedom(s, j)),
            d.cell(bartlett_p_value(j)),
        )
        for j in axes
    ]
    found = list(takewhile(lambda j: is_rejected(s, bartlett_p_value(j)), axes))
    results = Table((*header, say("significance.freedom"), say("significance.p")), tuple(rows))
    d.step(
        "significance.axes", results, count=len(found), total=len(axes), level=significance_level(s)
    )
