"""The canonical axes: the solutions of Ba = λWa, scaled and standardised."""

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core import forms
from symdiscrim.core.algebra.matrices import is_rational, vector
from symdiscrim.core.forms import Form, Name, Value, lift, op, relate, sqrt
from symdiscrim.core.sheet import Quantity, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities, shown
from symdiscrim.core.writing.steps import Table
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.canonical.approximation import DIGITS, chopped, manageable, transform
from symdiscrim.methods.canonical.axes import (
    AXIS,
    MOST_AXES_TABULATED,
    axis_direction,
    axis_variance,
    canonical_coefficients,
    eigenvalue,
    eigenvalues,
    has_plain_surds,
    numbered,
    root_variable,
    shifted_ratio,
)
from symdiscrim.methods.kinds import is_worked
from symdiscrim.methods.moments.scatter import common_covariance, covariance
from symdiscrim.methods.presenting import number, variable_table


def _deviations(s: Sheet, j: int) -> list[sp.Expr]:
    """Beside an axis in Floats they are Floats too, since a surd is slow and would not be kept."""
    variances = s.held_matrix(covariance()).diagonal()
    is_approximate = s.matrix(canonical_coefficients(j)).has(sp.Float) and not s.problem.symbols
    return [sp.sqrt(v.evalf(DIGITS) if is_approximate else manageable(v)) for v in variances]


def _without_units(s: Sheet, entries: list[sp.Expr]) -> Matrix:
    values = [s.evaluate(Value(entry)) for entry in entries]
    return vector(chopped(manageable(v)) if v.has(sp.Float) else v for v in values)


@quantity(numbered("β"), AXIS, kind="signless", answer="standardized_coefficients")
def standardized_coefficients(s: Sheet, j: int) -> Matrix:
    """Each coefficient times its variable's standard deviation within the classes."""
    pairs = zip(s.matrix(canonical_coefficients(j)), _deviations(s, j), strict=True)
    return _without_units(s, [a * deviation for a, deviation in pairs])


@quantity(numbered("ℓ"), AXIS, kind="signless", answer="structure")
def structure_coefficients(s: Sheet, j: int) -> Matrix:
    """The correlation of each variable with the axis, within the classes."""
    covariances = transform(s.held_matrix(covariance()), s.matrix(canonical_coefficients(j)))
    pairs = zip(covariances, _deviations(s, j), strict=True)
    return _without_units(s, [c / deviation for c, deviation in pairs])


UNITLESS = {
    standardized_coefficients: "canonical.standardised",
    structure_coefficients: "canonical.structure",
}


def _is_by_hand(s: Sheet) -> bool:
    cells = [*s.refs(axis_direction), *s.refs(axis_variance)]
    return is_worked(s) and all(
        has_plain_surds(s[ref]) and not forms.is_rounded(shown(s, ref)) for ref in cells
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
        return d.result(ref, s.formula(ref) or ref, *([numbers] if variance != 1 else []))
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
def axis_coefficients(d: Derivation) -> None:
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
        topic = "unscaled" if s.problem.is_unscaled else "canonical"
        d.step(f"{topic}.variances", *[_variance(d, j) for j in axes])
        d.step(f"{topic}.scaled", *[_scaled(d, j) for j in axes], unit=unit)
    else:
        d.step("canonical.solved", _vectors(d, canonical_coefficients), system=system, unit=unit)
    if len(tabulated_axes(d)) < len(axes):
        d.step("canonical.first_axes", count=MOST_AXES_TABULATED, total=len(axes))


@explains(*UNITLESS)
def unitless_coefficients(d: Derivation) -> None:
    """Both kinds share a table, while it is narrow."""
    s, kinds = d.sheet, [quantity for quantity in UNITLESS if quantity in d.asked]
    d.need(axis_coefficients)
    if not (count := len(s.refs(eigenvalue))):
        return
    d.part("canonical.coefficients_title", resume=True)
    for kind in kinds:
        tabled = [kind] if count > 2 else kinds if kind is kinds[-1] else []
        shown_table = [_vectors(d, *tabled)] if tabled else []
        d.step(UNITLESS[kind], *shown_table, covariance=covariance(), first=kind(0))
