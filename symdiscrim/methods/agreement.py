"""Givens that settle the same thing twice, and so must agree."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import sympy as sp

from symdiscrim.core.algebra import matrices
from symdiscrim.core.algebra.matrices import Matrix, as_matrix
from symdiscrim.core.errors import InputError, joined_by, words
from symdiscrim.core.forms import Value
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.methods.canonical.axes import criterion
from symdiscrim.methods.kinds import has_means, is_sample
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import between, total, within

ROUNDING = sp.Rational(1, 10)  # the share of the total by which rounded givens may disagree
SUMS = words("If these are sums of squares, give each class its n.")


def check_agreement(s: Sheet) -> None:
    """Refuse a stated B or T that the means, the covariance or the separation contradict."""
    if s.problem.separation is not None and has_means(s) and _gaps(s).is_zero_matrix:
        raise InputError("separation", "it is positive, but the means are equal", "Correct them.")
    if s.problem.between is None and s.problem.total is None:
        return
    for key, why in _contradictions(s):
        fix = words("Correct an entry, or remove {key}.", key=key)
        raise InputError(
            key, why, fix if is_sample(s) or key != "total" else joined_by(" ", [fix, SUMS])
        )


def _contradictions(s: Sheet) -> Iterator[tuple[str, str]]:
    problem = s.problem
    states_between = problem.between is not None or problem.within is not None
    if has_means(s) and states_between and (why := _between_against_means(s)):
        yield "total" if problem.between is None else "between", why
    if problem.total is not None and problem.within is None and s.has(within()):
        is_exact = problem.covariance is not None or problem.precision is not None  # both are used
        if why := _difference(s, within(), _without(s, "total"), is_exact):
            yield (
                "total",
                words("it leaves a within-class matrix whose {why} by the covariance", why=why),
            )
        if not _is_scatter(s, s.matrix(within())):
            yield "total", words("it is less than the scatter of the means alone")
    if problem.separation is not None and not has_means(s) and not _fits_separation(s):
        yield "separation", words("the scatter matrices give another distance between the means")


def _without(s: Sheet, *keys: str) -> Sheet:
    return Sheet(replace(s.problem, **dict.fromkeys(keys)))  # type: ignore[arg-type]


def _gaps(s: Sheet) -> Matrix:
    """The columns are the differences of the other means from the first."""
    return Matrix.hstack(*[as_matrix(s.evaluate(mean(k) - mean(0))) for k in s.classes[1:]])


def _between_against_means(s: Sheet) -> str:
    """Without sizes, all that is known of B is that it lies in the span of the means' gaps."""
    if is_sample(s):
        why = _difference(s, between(), _without(s, "between", "total"))
        return why and words(
            "it gives a between-class matrix whose {why} by the means and sizes", why=why
        )
    normals = matrices.null_space(_gaps(s).T)
    if all(_is_negligible(s, n.dot(s.matrix(between()) * n), n, n) for n in normals):
        return ""
    return words("it has the classes differ in a direction in which their means do not")


def _difference(s: Sheet, of: Ref, other: Sheet, is_exact: bool = False) -> str:
    """The first entry on which the two sheets disagree; empty if there is none."""
    if not other.has(of) or s[of] == other[of]:
        return ""
    own, theirs, axes = s.matrix(of), other.matrix(of), Matrix.eye(s.problem.dimension)
    for i, j in product(range(own.rows), repeat=2):
        gap = s.evaluate(Value(own[i, j] - theirs[i, j]))
        if s.sign(gap) != 0 and (is_exact or not _is_negligible(s, gap, axes[:, i], axes[:, j])):
            return words(
                "entry ({i}, {j}) is {own}, but is {other}",
                i=i + 1,
                j=j + 1,
                own=_text(own[i, j]),
                other=_text(theirs[i, j]),
            )
    return ""


def _text(value: sp.Expr) -> str:
    return str(value if value.is_Integer and abs(value) < 10**6 else value.evalf(6))


def _is_negligible(s: Sheet, gap: sp.Expr, u: Matrix, v: Matrix) -> bool:
    """Whether uᵀ(…)v is zero, or in a problem with decimals small beside √(uᵀTu · vᵀTv)."""
    if s.sign(s.evaluate(Value(gap))) == 0:
        return True
    whole = s.matrix(total() if s.has(total()) else between())
    scale = u.dot(whole * u) * v.dot(whole * v)
    return s.problem.decimals and s.sign(s.evaluate(Value(ROUNDING**2 * scale - gap**2))) == 1


def _is_scatter(s: Sheet, matrix: Matrix) -> bool:
    return all(s.sign(each) != -1 for each in matrices.sums_of_minors(matrix))


def _fits_separation(s: Sheet) -> bool:
    """The one root of W⁻¹B follows from the separation, where the sizes fix the scale of B."""
    alone = _without(s, "between", "total", "within")
    if not (is_sample(s) and s.has(criterion()) and alone.has(criterion())):
        return True
    gap, allowed = s[criterion()] - alone[criterion()], ROUNDING * int(s.problem.decimals)
    return s.sign(s.evaluate(Value(gap**2 - (allowed * s[criterion()]) ** 2))) != 1
