"""The canonical axes: the solutions of Ba = λWa, their eigenvalues and their shares."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core import forms
from symdiscrim.core.errors import words
from symdiscrim.core.forms import Form, Name, Value, add, lift, op, relate, sqrt
from symdiscrim.core.sheet import Axis, Quantity, Ref, Sheet, called, quantity
from symdiscrim.core.writing.carrying import with_enough_digits
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, substituted
from symdiscrim.core.writing.display import ONE, combination
from symdiscrim.core.writing.steps import Display, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.canonical.approximation import inner_product, is_manageable, manageable
from symdiscrim.methods.canonical.eigensystem import Eigensystem
from symdiscrim.methods.densities.distances import separation
from symdiscrim.methods.kinds import has_means, has_two_classes, is_sample, is_worked, require
from symdiscrim.methods.moments.inverses import inverse, invert
from symdiscrim.methods.moments.priors import class_count, prior, size, total_size, variable_count
from symdiscrim.methods.moments.scatter import (
    between,
    between_scatter,
    covariance,
    is_weighted,
    pooled_divisor,
    require_estimated_covariance,
    within,
    within_scatter,
)
from symdiscrim.methods.notation import unknown
from symdiscrim.methods.presenting import decimal, from_decimals, worked

IDENTITY = Name("I")
MOST_AXES_WORKED, MOST_AXES_TABULATED = 3, 6
LARGEST_SHOWN = 6  # variables up to which W⁻¹B is printed
LARGEST_BESIDE_A_SURD = 9999


def numbered(letter: str) -> Callable[[Sheet, int], Form]:
    return lambda s, j: Name(letter, str(j + 1))


def root_variable(s: Sheet) -> sp.Symbol:
    return unknown(s, "lambda", "nu")


@quantity(lambda s: inverse(within()) * between(), kind="matrix")
def scatter_ratio(s: Sheet) -> Form:
    return inverse(within()) * between()


@scatter_ratio.slip("product-reversed")
def _(s: Sheet) -> Form:
    return between() * inverse(within())


@quantity(Name("J"), answer="criterion")
def criterion(s: Sheet) -> Form:
    return eigenvalue(0) if has_only_separation(s) else op("trace", scatter_ratio())


@criterion.route("eigenvalues")
def _(s: Sheet) -> Form:
    return add(s.refs(eigenvalue))


@quantity(kind="internal")
def eigensystem(s: Sheet) -> Eigensystem:
    return Eigensystem(s, s.held_matrix(scatter_ratio()), s.held_matrix(within()))


def has_only_separation(s: Sheet) -> bool:
    """Whether the distance between two means is given, and W or B is not to be had."""
    return s.problem.separation is not None and not (s.has(within()) and s.has(between()))


def _sole_root(s: Sheet) -> Form:
    """B is a multiple of ddᵀ for the difference d of the means, and dᵀS⁻¹d is the separation."""
    if not is_weighted(s):
        return separation() / (2 * pooled_divisor(s) if is_sample(s) else 2)
    if not is_sample(s):
        return prior(0) * prior(1) * separation()
    return (size(0) * size(1) / (total_size() * pooled_divisor(s))) * separation()


AXIS = Axis("axis", lambda s: range(1 if has_only_separation(s) else len(s[eigensystem()].values)))


def shifted_ratio(s: Sheet, root: Form) -> Form:
    """W⁻¹B − λI"""
    identity = op("shorthand", IDENTITY, Matrix.eye(s.problem.dimension))
    return scatter_ratio() - root * identity


@quantity(lambda s: op("abs", shifted_ratio(s, Value(root_variable(s)))))
def eigenvalue_polynomial(s: Sheet) -> sp.Expr:
    return s[eigensystem()].polynomial(root_variable(s)) * (-1) ** s.problem.dimension


@called("λ_# λ λ_max J J_max J(a) J(w)", words="eigenvalue, 固有値, 特征值, 特征根, собственн")
@quantity(numbered("λ"), AXIS, answer="eigenvalues")
def eigenvalue(s: Sheet, j: int) -> Any:
    return _of_axis((_sole_root(s),) if has_only_separation(s) else s[eigensystem()].values, j)


def _of_axis(found: tuple[Any, ...], j: int) -> Any:
    require(j < len(found), words("there is no axis {j}", j=j + 1))
    return found[j]


def term(s: Sheet, of: Ref) -> Form:
    """A cell in a formula, taken to fifty digits if its closed form is unwieldy."""
    return of if is_manageable(s[of]) else op("shorthand", of, manageable(s[of]))


@eigenvalue.slip("roots-confused")
def _(s: Sheet, j: int) -> Form:
    root = Value(manageable(s.evaluate(lift(eigenvalue.rule(s, j)))))
    return root / (1 + root)


@eigenvalue.slip("minimum-taken")
def _(s: Sheet, j: int) -> sp.Expr:
    return _of_axis(s[eigensystem()].values[::-1], j)


@quantity(numbered("q"), AXIS, answer="proportions")
def proportion(s: Sheet, j: int) -> Form:
    return lift(1) if len(s.refs(eigenvalue)) == 1 else eigenvalue(j) / criterion()


@quantity(numbered("Q"), AXIS, answer="cumulative_proportions")
def cumulative_proportion(s: Sheet, j: int) -> Any:
    is_last = j + 1 == len(s.refs(eigenvalue))
    return sp.S.One if is_last else add(proportion(i) for i in range(j + 1))


@quantity(Name("r"), kind="count", answer="axes_needed")
def axes_needed(s: Sheet) -> sp.Expr:
    """The fewest that reach the share. Axes of one eigenvalue go together: none comes first."""
    values = [s[ref] for ref in s.refs(eigenvalue)]
    for j in range(len(values) - 1):
        sign = s.sign(s[cumulative_proportion(j)] - s.problem.share)
        require(sign is not None, "the shares depend on the symbols", "Give numbers.")
        if sign != -1 and values[j] != values[j + 1]:
            return sp.Integer(j + 1)
    return sp.Integer(len(values))


@called("r_# ρ_# R_#")
@quantity(numbered("ρ"), AXIS, answer="canonical_correlations")
def canonical_correlation(s: Sheet, j: int) -> Form:
    root = term(s, eigenvalue(j))
    return sqrt(root / (1 + root))


@canonical_correlation.slip("root-not-taken")
def _(s: Sheet, j: int) -> Form:
    root = term(s, eigenvalue(j))
    return root / (1 + root)


@called("a_# w_# v_# e_# u_# l_#")
@quantity(numbered("u"), AXIS, kind="direction")
def axis_direction(s: Sheet, j: int) -> Matrix:
    return _of_axis(s[eigensystem()].vectors, j)


def within_covariance(s: Sheet) -> Matrix:
    why = "the axes come from the rows' own covariance, and another is given"
    require_estimated_covariance(s, why)
    return s.held_matrix(covariance())


@quantity(lambda s, j: axis_direction(j).T * covariance() * axis_direction(j), AXIS)
def axis_variance(s: Sheet, j: int) -> sp.Expr:
    u = s.matrix(axis_direction(j))
    return inner_product(u, within_covariance(s), u)


def _coefficients_symbol(s: Sheet, j: int) -> Form:
    """With two classes, a₁ and a₂ are the entries of Fisher's direction."""
    return numbered("v" if has_two_classes(s) else "a")(s, j)


@called("a_# w_# v_# e_# l_#")
@quantity(_coefficients_symbol, AXIS, kind="signless", answer="canonical_coefficients")
def canonical_coefficients(s: Sheet, j: int) -> Form:
    """Scaled to variance 1 within the classes. √(1/v) leaves no surd below a bar."""
    scale = op("shorthand", 1 / sqrt(axis_variance(j)), sqrt(1 / axis_variance(j)))
    return scale * axis_direction(j)


def _side_by_side(s: Sheet, columns: list[Matrix]) -> Matrix:
    require(columns, "the means coincide, so no axis separates them")
    return Matrix.hstack(*columns)


@quantity(Name("A"), kind="matrix")
def coefficient_matrix(s: Sheet) -> Matrix:
    return _side_by_side(s, [s.matrix(ref) for ref in s.refs(canonical_coefficients)])


@quantity(lambda s: Name("Λ", accent="hat" if is_sample(s) else ""), kind="matrix")
def multiplier_matrix(s: Sheet) -> Matrix:
    """A sample's has a hat, which tells it from Wilks' Λ."""
    values = [manageable(s[ref]) for ref in s.refs(eigenvalue)]
    return _side_by_side(
        s, [value * Matrix.eye(len(values))[:, j] for j, value in enumerate(values)]
    )


def _per_axis(d: Derivation, of: Quantity) -> list[Display]:
    """The working for a few axes. For many, that for the first, and a table of all."""
    refs = d.sheet.refs(of)
    if len(refs) <= MOST_AXES_WORKED:
        return [worked(d, ref) for ref in refs]
    return [worked(d, refs[0]), _axis_table(d, of)]


def _axis_table(d: Derivation, *of: Quantity) -> Table:
    header = say("axis.axis"), *[say(f"canonical.{q.name}_column") for q in of]
    axes = AXIS.indices(d.sheet)
    return Table(header, tuple((j + 1, *[d.cell(q(j)) for q in of]) for j in axes))


def _explain_lagrangian(d: Derivation) -> None:
    s, a, lam = d.sheet, coefficient_matrix(), multiplier_matrix()
    spread, gain = (op("product", a.T, of, a) for of in (within(), between()))
    is_divided = is_sample(s) and not s.problem.is_unscaled
    level = op("product", pooled_divisor(s), IDENTITY) if is_divided else IDENTITY
    lagrangian = Name("L").of(a, lam)
    d.step("canonical.goal", op("trace", spread**-1 * gain), matrix=a)
    penalty = op("trace", lam * (spread - level))
    d.step(
        "unscaled.lagrangian" if s.problem.is_unscaled else "canonical.lagrangian",
        equalities(lagrangian, op("trace", gain) - penalty),
        constraint=relate(spread, "=", level),
        multipliers=lam,
    )
    left, right = between() * a, within() * a * lam
    slope = forms.multiply([2, between(), a]) - forms.multiply([2, within(), a, lam])
    conditions = relate(op("partial", Name("L"), a), "=", 0), relate(slope, "=", 0)
    d.step("canonical.stationary", iff(*conditions, relate(left, "=", right)), matrix=a)
    d.step("canonical.diagonal", multipliers=lam, product=scatter_ratio(), matrix=a)
    if has_means(s) and s.problem.between is None:
        most = op("min", class_count() - 1, variable_count())
        bound = equalities(most, d.substituted(most), Value(s.evaluate(most)))
        d.step("canonical.at_most", bound, between=between(), K=class_count(), p=variable_count())


def _from_separation(d: Derivation) -> None:
    d.part("canonical.eigenvalues_title")
    d.step("canonical.sole_root", worked(d, eigenvalue(0)))
    if criterion in d.asked:
        d.step("canonical.criterion", d.result(criterion(), eigenvalue(0)))


def _product(d: Derivation) -> Form:
    s, ref = d.sheet, scatter_ratio()
    write = partial(substituted, form=scatter_ratio.rule(s))
    return d.chain(ref, *with_enough_digits(s, ref, write) if is_worked(s) else (), numbers=False)


@explains(criterion)
def separation_criterion(d: Derivation) -> None:
    s = d.sheet
    if has_only_separation(s):
        _from_separation(d)
        return
    d.need(within_scatter, between_scatter)
    d.part("canonical.title")
    _explain_lagrangian(d)
    d.part("canonical.eigenvalues_title")
    if is_worked(s) and inverse(within()) not in d.found:
        invert(d, within())
    if s.problem.dimension <= LARGEST_SHOWN:
        d.step("canonical.product", _product(d))
    working = [add(map(Value, s.matrix(scatter_ratio()).diagonal()))] if is_worked(s) else []
    d.step("canonical.criterion", d.chain(criterion(), *working, numbers=False))


def _shifted_entries(s: Sheet) -> Form:
    lam, rows = Value(root_variable(s)), s.matrix(scatter_ratio()).tolist()
    return forms.matrix(
        [combination([(e, ONE), (-sp.Integer(i == j), lam)], s.style) for j, e in enumerate(row)]
        for i, row in enumerate(rows)
    )


def _kind_of_roots(d: Derivation, values: Sequence[sp.Expr]) -> str:
    if any(value.has(sp.CRootOf) for value in values):
        return "isolated"
    if any(forms.is_rounded(d.show(value)) for value in values):
        return "plain"
    return "radicals" if any(v.is_number and not v.is_Rational for v in values) else "plain"


@explains(eigenvalue)
def eigenvalues(d: Derivation) -> None:
    s, refs = d.sheet, d.sheet.refs(eigenvalue)
    d.need(separation_criterion)
    if has_only_separation(s):
        return
    d.part("canonical.eigenvalues_title", resume=True)
    entries = [op("abs", _shifted_entries(s))] if is_worked(s) and s.problem.dimension > 1 else []
    d.step("canonical.polynomial", d.result(eigenvalue_polynomial(), *entries))
    if not refs:
        d.step("canonical.no_axes")
        return
    values = [s[ref] for ref in refs]
    is_few = len(refs) <= MOST_AXES_WORKED or not any(map(d.decimal, values))
    roots = map(d.result, refs) if is_few else [_axis_table(d, eigenvalue)]
    d.step(f"canonical.roots_{_kind_of_roots(d, values)}", *roots)
    if len(set(values)) < len(values):
        d.step("canonical.repeated")


def _share(d: Derivation, ref: Ref) -> Form:
    return worked(d, ref) if has_plain_surds(d.sheet[ref]) else from_decimals(d, ref)


@explains(proportion, cumulative_proportion, axes_needed)
def shares(d: Derivation) -> None:
    s, refs = d.sheet, d.sheet.refs(proportion)
    d.need(eigenvalues)
    d.part("canonical.eigenvalues_title", resume=True)
    if len(refs) == 1:
        d.finds(cumulative_proportion(0), axes_needed())
        d.step("canonical.one_axis", d.result(refs[0]))
    if len(refs) < 2:
        return
    examples = refs if len(refs) <= MOST_AXES_WORKED else refs[:1]
    d.step("canonical.shares", *[_share(d, ref) for ref in examples])
    d.step("canonical.cumulative", _axis_table(d, eigenvalue, proportion, cumulative_proportion))
    if s.has(axes_needed()):
        d.step("canonical.needed", d.result(axes_needed()), share=decimal(s.problem.share))


@explains(canonical_correlation)
def canonical_correlations(d: Derivation) -> None:
    d.need(eigenvalues)
    if d.sheet.refs(canonical_correlation):
        d.part("canonical.eigenvalues_title", resume=True)
        key = "canonical.correlations" if is_weighted(d.sheet) else "canonical.unweighted"
        d.step(key, *_per_axis(d, canonical_correlation))


def has_plain_surds(value: sp.Expr | Matrix) -> bool:
    """Whether any surd in it stands among numbers that a pencil can manage."""
    numbers = value.atoms(sp.Rational) if value.has(sp.Pow, sp.CRootOf, sp.Float) else ()
    return all(max(abs(r.p), r.q) <= LARGEST_BESIDE_A_SURD for r in numbers)
