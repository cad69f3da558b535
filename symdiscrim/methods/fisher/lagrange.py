"""The greatest aᵀBa subject to aᵀTa = 1, by a Lagrange multiplier."""

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core import forms
from symdiscrim.core.algebra.matrices import (
    as_matrix,
    flat,
    is_rational,
    null_space,
    primitive,
    vector,
)
from symdiscrim.core.algebra.polynomials import derivative
from symdiscrim.core.forms import Chain, Form, Name, Value, op, relate
from symdiscrim.core.sheet import Axis, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities, iff
from symdiscrim.core.writing.display import ONE, combination
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.canonical.approximation import is_manageable
from symdiscrim.methods.canonical.eigensystem import Eigensystem
from symdiscrim.methods.fisher.ratio import (
    between_squares,
    projected,
    require_rule_from_scatter,
    show_factors,
    show_unrounded,
    sums_of_squares,
    total_squares,
    trial_direction,
    trial_weights,
)
from symdiscrim.methods.kinds import is_worked, require
from symdiscrim.methods.moments.inverses import determinant, expansion, inverse
from symdiscrim.methods.moments.scatter import between, between_scatter, total, total_scatter
from symdiscrim.methods.moments.singular import singular
from symdiscrim.methods.notation import unknown
from symdiscrim.methods.roots import real_roots

WEIGHT = Axis("weight", lambda s: range(s.problem.dimension))


def multiplier(s: Sheet) -> sp.Symbol:
    return unknown(s, "lambda", "nu")


@quantity(Name("L"))
def lagrangian(s: Sheet) -> Form:
    return between_squares() - Value(multiplier(s)) * (total_squares() - 1)


@quantity(lambda s, j: op("partial", lagrangian(), trial_weights(s)[j]), WEIGHT)
def stationarity(s: Sheet, j: int) -> Form:
    return Value(derivative(s[lagrangian()], trial_weights(s)[j]))


def pencil(s: Sheet) -> Form:
    """B − λT"""
    return between() - Value(multiplier(s)) * total()


@quantity(lambda s: op("abs", pencil(s)), show=show_factors)
def characteristic(s: Sheet) -> Form:
    """|B − λT|. For many variables, through a matrix no larger than the rank of B."""
    require_rule_from_scatter(s)
    if s[determinant(total())] == 0:
        raise singular(s, total())
    if is_worked(s):
        return op("det", pencil(s))
    monic = pencil_eigensystem(s).polynomial(multiplier(s))
    return determinant(total()) * Value((-1) ** s.problem.dimension * monic)


def pencil_eigensystem(s: Sheet) -> Eigensystem:
    return Eigensystem(s, s.evaluate_held(inverse(total()) * between()), s.held(total()))


@called("λ λ_#")
@quantity(lambda s: Value(multiplier(s)), answer="multipliers")
def multipliers(s: Sheet) -> tuple[sp.Expr, ...]:
    roots = real_roots(s, s[characteristic()], multiplier(s))
    require(roots, "it has no real root")  # a student's T need not be symmetric
    return roots[::-1]


@called(
    "η^2 λ λ_max λ_* F_max F", words="correlation ratio, 相関比, 相关比, корреляционное отношени"
)
@quantity(Name("η") ** 2, answer="correlation_ratio")
def correlation_ratio(s: Sheet) -> sp.Expr:
    return s[multipliers()][0]


@correlation_ratio.slip("minimum-taken")
def _(s: Sheet) -> sp.Expr:
    return s[multipliers()][-1]


@correlation_ratio.slip("roots-confused")
def _(s: Sheet) -> Form:
    return Value(s[multipliers()][0]) / (1 - Value(s[multipliers()][0]))


def eigenvectors(s: Sheet, root: sp.Expr) -> list[Matrix]:
    """The solutions of (B − λT)a = 0."""
    require(is_manageable(root), "it has no closed form", 'Ask for "canonical_coefficients".')
    return null_space(as_matrix(s.evaluate(between() - Value(root) * total())))


def plainest(w: Matrix) -> Matrix:
    """A multiple in whole numbers if they are short; otherwise the one that starts with 1."""
    whole = w if not is_rational(w) and w.has(sp.Float) else primitive(w)
    if is_rational(whole) and max(map(abs, flat(whole))) >= 10**4:
        return whole / next(entry for entry in whole if entry != 0)
    return whole


def listed_roots(d: Derivation, unknown: sp.Symbol, values: tuple[sp.Expr, ...]) -> Form:
    return relate(d.show(unknown), "=", d.show(values))


def _pencil_entries(s: Sheet) -> list[list[Form]]:
    lam = Value(multiplier(s))
    rows = zip(s.matrix(between()).tolist(), s.matrix(total()).tolist(), strict=True)
    return [
        [combination([(b, ONE), (-t, lam)], s.style) for b, t in zip(*pair, strict=True)]
        for pair in rows
    ]


def _characteristic(d: Derivation) -> Form:
    s = d.sheet
    if not is_worked(s):
        return d.result(characteristic())
    cells = _pencil_entries(s)
    worked = [op("abs", forms.matrix(cells))] if len(cells) > 1 else []
    return d.result(characteristic(), *worked, *([expansion(cells)] if len(cells) <= 2 else []))


def _stationarity(d: Derivation) -> None:
    s = d.sheet
    d.need(sums_of_squares)
    d.part("fisher.lagrange_title")
    d.finds(lagrangian(), *s.refs(stationarity))
    written_out = equalities(lagrangian(), lagrangian.rule(s), d.substituted(lagrangian.rule(s)))
    d.step("fisher.lagrangian", written_out, objective=between_squares(), size=total_squares())
    lam, lines = Value(multiplier(s)), []
    for ref, a in zip(s.refs(stationarity), trial_weights(s), strict=True):
        gain, spread = (derivative(s[q()], a) for q in (between_squares, total_squares))
        slope = show_factors(s, gain) - lam * show_unrounded(s, spread)
        lines.append(iff(relate(ref, "=", 0), relate(slope, "=", 0)))
    d.step("fisher.stationarity", *lines)


@explains(multipliers, correlation_ratio)
def lagrange(d: Derivation) -> None:
    s, lam = d.sheet, multiplier(d.sheet)
    d.need(total_scatter, between_scatter)
    if is_worked(s):
        _stationarity(d)
    d.part("fisher.lagrange_title")
    system = relate(pencil(s) * trial_direction(s), "=", 0)
    d.step("fisher.characteristic", _characteristic(d), system=system)
    d.finds(multipliers())
    roots = tuple(dict.fromkeys(s[multipliers()]))
    solutions = [line for root in roots for line in _eigenvectors(d, root)]
    d.step("fisher.roots", d.framed(listed_roots(d, lam, roots), multipliers), *solutions)
    d.step("fisher.correlation_ratio", d.result(correlation_ratio()), multiplier=Value(lam))


def _eigenvectors(d: Derivation, root: sp.Expr) -> list[Form]:
    s = d.sheet
    if not is_worked(s) or not is_manageable(root) or len(found := eigenvectors(s, root)) != 1:
        return []
    solution = relate(trial_direction(s), "∝", Value(plainest(found[0])))
    steps = [listed_roots(d, multiplier(s), (root,)), *_reduced_system(s, root), solution]
    implies: forms.Relation = "⇒"
    return [Chain(tuple(steps), (implies,) * (len(steps) - 1))]


def _reduced_system(s: Sheet, root: sp.Expr) -> list[Form]:
    """With two weights, the one equation that both conditions become."""
    if s.problem.dimension != 2:
        return []
    rows = s.evaluate(between() - Value(root) * total()).tolist()
    row = plainest(vector(next(row for row in rows if any(row))))
    return [relate(projected(s, row), "=", 0)]
