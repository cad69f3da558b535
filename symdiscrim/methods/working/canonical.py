"""Working for the canonical axes: the Lagrangian, the eigenvalues and the coefficients."""

from collections.abc import Sequence
from functools import partial

import sympy as sp

from symdiscrim.core import forms
from symdiscrim.core.algebra.matrices import Matrix, is_rational
from symdiscrim.core.forms import Form, Name, Value, lift, op, relate, sqrt
from symdiscrim.core.sheet import Quantity, Ref, Sheet
from symdiscrim.core.writing.carrying import with_enough_digits
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, shown, substituted
from symdiscrim.core.writing.display import ONE, combination
from symdiscrim.core.writing.steps import Display, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.canonical.axes import (
    AXIS,
    IDENTITY,
    axes_needed,
    axis_direction,
    axis_variance,
    canonical_coefficients,
    canonical_correlation,
    coefficient_matrix,
    criterion,
    cumulative_proportion,
    eigenvalue,
    eigenvalue_polynomial,
    has_only_separation,
    multiplier_matrix,
    proportion,
    root_variable,
    scatter_ratio,
    shifted_ratio,
    standardized_coefficients,
    structure_coefficients,
)
from symdiscrim.methods.kinds import has_means, is_sample, is_worked
from symdiscrim.methods.moments.inverses import inverse
from symdiscrim.methods.moments.scatter import (
    between,
    covariance,
    is_weighted,
    pooled_divisor,
    within,
)
from symdiscrim.methods.significance.counts import class_count, variable_count
from symdiscrim.methods.working.inverses import invert
from symdiscrim.methods.working.results import decimal, number, variable_table, worked
from symdiscrim.methods.working.summaries import between_scatter, common_covariance, within_scatter
from symdiscrim.methods.working.values import from_decimals

MOST_AXES_WORKED, MOST_AXES_TABULATED = 3, 6
LARGEST_SHOWN = 6  # variables up to which W⁻¹B is printed
LARGEST_BESIDE_A_SURD = 9999
UNITLESS = {
    standardized_coefficients: "canonical.standardised",
    structure_coefficients: "canonical.structure",
}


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


def _lagrangian(d: Derivation) -> None:
    s, a, lam = d.sheet, coefficient_matrix(), multiplier_matrix()
    spread, gain = (op("product", a.T, of, a) for of in (within(), between()))
    level = op("product", pooled_divisor(s), IDENTITY) if is_sample(s) else IDENTITY
    lagrangian = Name("L").of(a, lam)
    d.step("canonical.goal", op("trace", spread**-1 * gain), matrix=a)
    penalty = op("trace", lam * (spread - level))
    d.step(
        "canonical.lagrangian",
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
    _lagrangian(d)
    d.part("canonical.eigenvalues_title")
    if is_worked(s) and inverse(within()) not in d.found:
        invert(d, within())
    if s.problem.dimension <= LARGEST_SHOWN:
        d.step("canonical.product", _product(d))
    diagonal = forms.add(map(Value, s.matrix(scatter_ratio()).diagonal()))
    d.step("canonical.criterion", d.chain(criterion(), *[diagonal] * is_worked(s), numbers=False))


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
    return worked(d, ref) if _is_plain(d.sheet[ref]) else from_decimals(d, ref)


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


def _is_plain(value: sp.Expr | Matrix) -> bool:
    """Whether any surd in it stands among numbers that a pencil can manage."""
    numbers = value.atoms(sp.Rational) if value.has(sp.Pow, sp.CRootOf, sp.Float) else ()
    return all(max(abs(r.p), r.q) <= LARGEST_BESIDE_A_SURD for r in numbers)


def _is_by_hand(s: Sheet) -> bool:
    cells = [*s.refs(axis_direction), *s.refs(axis_variance)]
    return is_worked(s) and all(
        _is_plain(s[ref]) and not forms.is_rounded(shown(s, ref)) for ref in cells
    )


def _direction(d: Derivation, j: int) -> Form:
    shifted = shifted_ratio(d.sheet, eigenvalue(j))
    numbers = equalities(shifted, Value(d.sheet.evaluate(shifted)))
    return relate(numbers, "⇒", d.result(axis_direction(j)))


def _variance(d: Derivation, j: int) -> Form:
    u = axis_direction(j)
    return d.result(axis_variance(j), d.substituted(u.T * covariance() * u))


def _scaled(d: Derivation, j: int) -> Form:
    """a = u/√(uᵀSu) = numbers ≈ decimals"""
    s, ref = d.sheet, canonical_coefficients(j)
    a, variance = s.matrix(ref), s[axis_variance(j)]
    d.finds(ref)
    scale = Value(sp.sqrt(variance)) if sp.sqrt(variance).is_Rational else sqrt(Value(variance))
    numbers = d.written((1 / scale) * Value(s[axis_direction(j)]))
    if is_rational(a) or a.free_symbols:
        return d.result(ref, s.formula(ref) or ref, *[numbers] * (variance != 1))
    entries = [number(d, entry) for entry in a]
    decimals = d.framed(forms.column(entries) if len(a) > 1 else entries[0], canonical_coefficients)
    return equalities(d.written(ref), d.written(s.formula(ref) or ref), numbers, decimals)


def tabulated_axes(d: Derivation) -> range:
    count = len(d.sheet.refs(eigenvalue))
    return range(count if d.depth == "full" else min(count, MOST_AXES_TABULATED))


def _vectors(d: Derivation, *of: Quantity) -> Table:
    s, refs = d.sheet, [quantity(j) for quantity in of for j in tabulated_axes(d)]
    d.finds(*refs)
    return variable_table(d, refs, [[number(d, e) for e in s.matrix(ref)] for ref in refs])


@explains(canonical_coefficients)
def coefficients(d: Derivation) -> None:
    s, axes = d.sheet, list(AXIS.indices(d.sheet))
    d.need(eigenvalues, common_covariance)
    if not axes:
        return
    d.part("canonical.coefficients_title")
    system = relate(shifted_ratio(s, Value(root_variable(s))) * Name("u"), "=", 0)
    a = canonical_coefficients(0)
    unit = relate(op("product", a.T, covariance(), a), "=", lift(1))
    if _is_by_hand(s):
        d.step("canonical.directions", *[_direction(d, j) for j in axes], system=system)
        d.step("canonical.variances", *[_variance(d, j) for j in axes])
        d.step("canonical.scaled", *[_scaled(d, j) for j in axes], unit=unit)
    else:
        d.step("canonical.solved", _vectors(d, canonical_coefficients), system=system, unit=unit)
    if len(tabulated_axes(d)) < len(axes):
        d.step("canonical.first_axes", count=MOST_AXES_TABULATED, total=len(axes))


@explains(*UNITLESS)
def unitless_coefficients(d: Derivation) -> None:
    """Both kinds share a table, while it is narrow."""
    s, kinds = d.sheet, [quantity for quantity in UNITLESS if quantity in d.asked]
    d.need(coefficients)
    if not (count := len(s.refs(eigenvalue))):
        return
    d.part("canonical.coefficients_title", resume=True)
    for kind in kinds:
        tabled = [kind] if count > 2 else kinds * (kind is kinds[-1])
        shown_table = [_vectors(d, *tabled)] if tabled else []
        d.step(UNITLESS[kind], *shown_table, covariance=covariance(), first=kind(0))
