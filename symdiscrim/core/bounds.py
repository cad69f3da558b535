"""Arithmetic on many rows at once, in floats with bounds on their error.

An operation on exact operands stays exact. A bound that cannot be given is NaN, and proves nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy as sp
from flint import arb, arb_mat, ctx
from numpy.typing import NDArray

from symdiscrim.core import balls
from symdiscrim.core.algebra.matrices import AnyMatrix, Matrix
from symdiscrim.core.algebra.rationals import Solved, held
from symdiscrim.core.algebra.rows import Rows
from symdiscrim.core.errors import Undefined, words
from symdiscrim.core.evaluation import EXACT, Arithmetic, Batch

Array = NDArray[np.float64]
ROUNDING = 2.0**-49  # 16 roundings: room for an operation, its exact operand, and NumPy's exp
UNDERFLOW = 1e-280
WELL_CONDITIONED = 1e-9
BITS = 600  # of the balls through which exact values become floats
MOST_ROWS, MOST_ENTRIES = 4096, 2**22  # in a block, and in the p × p matrices of its rows


@dataclass(eq=False)
class Bounds(Batch):
    """The values (mid ± radius) × 2^power, indexed by matrix row, matrix column and observation.

    The whole number `power` keeps determinants and densities within the range of floats.
    """

    mid: Array
    radius: Array
    power: Any = 0

    def __neg__(self) -> Bounds:
        return Bounds(-self.mid, self.radius, self.power)

    def at_power(self, power: Any) -> Bounds:
        if not np.any(self.power != power):
            return self
        shift = np.clip(self.power - power, -5000, 5000).astype(np.int32)
        return _rounded(np.ldexp(self.mid, shift), np.ldexp(self.radius, shift), power)

    def entry(self, i: int, j: int) -> Bounds:
        return Bounds(self.mid[None, None, i, j], self.radius[None, None, i, j], self.power)


@dataclass(eq=False)
class RankOne(Batch):
    """The matrices A + uv, where A is exact, u is a column and v a row.

    Its inverse and determinant take p² operations an observation, where `Bounds` would take p³.
    Whatever does not keep this shape is done on the matrices written out, so it is only a shortcut.
    """

    base: Any
    column: Bounds
    row: Bounds


@dataclass(eq=False)
class Congruent(Batch):
    """The matrices RᵀMR. Multiplying by R first loses half as many digits to ill-conditioning."""

    root: Bounds
    middle: Any


def _rounded(mid: Array, radius: Any, power: Any = 0) -> Bounds:
    return Bounds(mid, (radius + abs(mid) * ROUNDING) * (1 + ROUNDING) + UNDERFLOW, power)


def bounded(value: Any) -> Bounds:
    if isinstance(value, RankOne):
        return _added(bounded(value.base), _multiplied(value.column, value.row))
    if isinstance(value, Congruent):
        return bounded(_times(_transposed(value.root), _times(value.middle, value.root)))
    return value if isinstance(value, Bounds) else _through_balls(value)


@lru_cache(maxsize=256, typed=True)
def _through_balls(exact: Any, function: Callable[[Any], Any] = lambda ball: ball) -> Bounds:
    """A function of an exact value, right to the last bit however ill-conditioned it is."""
    with ctx.workprec(BITS):
        ball, power = function(balls.Place({}).of(exact)), 0
        if isinstance(ball, arb) and ball.is_finite() and ball.mid() != 0:
            size = round(float(abs(ball.mid()).log_base(2)))
            power = size if abs(size) > 200 else 0
        entries = balls.entries(ball * arb(2) ** -power if power else ball)
        sides = (list(map(float, entries)), [float(entry.rad()) for entry in entries])
        mid, radius = (np.reshape(side, (*balls.shape(ball), 1)) for side in sides)
    return _rounded(mid, radius, power)


def _cholesky(rest: Any) -> Any:
    """Return R with RᵀR equal to a symmetric matrix; NaN unless it is positive definite."""
    rows = []
    for i in range(rest.nrows()):
        scale = rest[i, i].rsqrt()
        rows.append([rest[i, j] * scale for j in range(rest.ncols())])
        row = arb_mat(rows[-1:])
        rest = rest - row.transpose() * row
    return arb_mat(rows)


@lru_cache(maxsize=64)
def _root_of_inverse(exact: Any) -> Bounds:
    """Return R with RᵀR = A⁻¹. Floats give it at once; an ill-conditioned A needs balls.

    R is (XAXᵀ)^(−1/2) X, and the first factor is within δ of I.
    """
    with suppress(Undefined):
        x, delta = _nearly_whitening(bounded(exact))
        if delta.max() < WELL_CONDITIONED:
            return _rounded(x.mid, delta * abs(x.mid).max(axis=0, keepdims=True))
    return _through_balls(exact, lambda ball: _cholesky(ball.inv(nonstop=True)))


def _is_symmetric(value: Any) -> bool:
    return isinstance(value, AnyMatrix) and _exactly("transpose", value) == held(value)


@lru_cache(maxsize=256, typed=True)
def _exactly(head: str, *exact: Any) -> Any:
    """Each block of rows repeats the exact part of a formula, so the results are kept."""
    return EXACT.operations[head](*exact)


def _shape(value: Any) -> tuple[int, ...]:
    if isinstance(value, RankOne):
        return len(value.column.mid), value.row.mid.shape[1]
    if isinstance(value, Congruent):
        return _shape(value.root)
    if isinstance(value, Bounds):
        return value.mid.shape[:2]
    return value.shape if isinstance(value, AnyMatrix) else (1, 1)


def _is_exact(*values: Any) -> bool:
    return not any(isinstance(value, Batch) for value in values)


def _added(a: Bounds, b: Bounds) -> Bounds:
    power = np.maximum(a.power, b.power)
    a, b = a.at_power(power), b.at_power(power)
    return _rounded(a.mid + b.mid, a.radius + b.radius, power)


def _matrix_product(a: Array, b: Array) -> Any:
    if a.shape[2] == 1:
        return np.tensordot(a[..., 0], b, 1)
    return b[..., 0].T @ a if b.shape[2] == 1 else np.einsum("ijn,jkn->ikn", a, b)


def _multiplied(a: Bounds, b: Bounds) -> Bounds:
    """A sum of n products in floats errs by less than n roundings of the sum of their sizes."""
    is_scaling = (1, 1) in (_shape(a), _shape(b))
    product: Any = np.multiply if is_scaling else _matrix_product
    error = ROUNDING * (1 if is_scaling else 1 + len(b.mid) / 8)
    size = abs(b.mid)
    radius = product(abs(a.mid), b.radius + error * size) + product(a.radius, size + b.radius)
    return Bounds(product(a.mid, b.mid), radius * (1 + error) + UNDERFLOW, a.power + b.power)


def _plus(a: Any, b: Any) -> Any:
    if _is_exact(a, b):
        return _exactly("sum", a, b)
    if _shape(a) != _shape(b):
        raise Undefined(why="terms of different sizes cannot be added")
    for one, other in ((a, b), (b, a)):
        if isinstance(one, RankOne) and _is_exact(other):
            return RankOne(_plus(one.base, other), one.column, one.row)
    return _added(bounded(a), bounded(b))


def _times(a: Any, b: Any) -> Any:
    if _is_exact(a, b):
        return _exactly("product", a, b)
    for one, other in ((a, b), (b, a)):
        if isinstance(one, RankOne) and _is_exact(other) and _shape(other) == (1, 1):
            return RankOne(_times(other, one.base), _times(other, one.column), one.row)
    (height, inner), width = _shape(a), _shape(b)[1]
    if isinstance(a, RankOne) and _shape(b) == (inner, 1):
        return _plus(_times(a.base, b), _times(a.column, _times(a.row, b)))
    if isinstance(b, RankOne) and _shape(a) == (1, width):
        return _plus(_times(a, b.base), _times(_times(a, b.column), b.row))
    if inner == 1 and height > 1 and _shape(b) == (1, height):
        return RankOne(_identity(height, 0), bounded(a), bounded(b))
    return _multiplied(bounded(a), bounded(b))


def _product(*factors: Any) -> Any:
    """In aᵀPb and in Pb, a matrix P = RᵀMR is applied factor by factor."""
    *before, metric, last = (sp.S.One, *factors)
    if len(factors) == 3 and _is_symmetric(metric) and not _is_exact(last):
        is_inverse = isinstance(metric, Solved) and metric.is_inverse
        root = _root_of_inverse(metric.system) if is_inverse else _through_balls(metric, _cholesky)
        metric = Congruent(root, sp.S.One) if np.isfinite(root.radius).all() else metric
    if not isinstance(metric, Congruent) or _shape(last)[1] > 1:
        return reduce(_times, factors)
    left = reduce(_times, [*before[1:], _transposed(metric.root)])
    return _times(left, _times(metric.middle, _times(metric.root, last)))


@lru_cache
def _identity(size: int, times: int = 1) -> Any:
    return held(Matrix.eye(size) * times)


def _transposed(value: Any) -> Bounds:
    a = bounded(value)
    return Bounds(a.mid.swapaxes(0, 1), a.radius.swapaxes(0, 1), a.power)


def _trace(a: Any) -> Any:
    if isinstance(a, RankOne):
        return _plus(_exactly("trace", a.base), _times(a.row, a.column))
    whole = bounded(a)
    return reduce(_added, [whole.entry(i, i) for i in range(len(whole.mid))])


def _nearly_whitening(a: Bounds) -> tuple[Bounds, Array]:
    """Return a triangular X, and a small δ that bounds the row sums of |XAXᵀ − I|."""
    a, p = a.at_power(0), len(a.mid)
    try:
        root = np.linalg.cholesky(np.moveaxis(a.mid, 2, 0))
    except np.linalg.LinAlgError:
        raise Undefined(why="the matrix is not positive definite") from None
    entries = np.moveaxis(np.tril(np.linalg.inv(root)), 0, 2).copy()
    x = Bounds(entries, np.zeros_like(entries))
    excess = _plus(_multiplied(_multiplied(x, a), _transposed(x)), _identity(p, -1))
    delta = (abs(excess.mid) + excess.radius).sum(axis=1, keepdims=True).max(axis=0, keepdims=True)
    return x, np.where(p * delta < 0.25, delta, np.nan)


def _whitened(a: RankOne) -> tuple[Bounds, Bounds, Bounds, Bounds]:
    """Return R with RᵀR = A⁻¹, then Ru and vRᵀ, and |A + uv|/|A| = 1 + vA⁻¹u."""
    root = _root_of_inverse(a.base)
    column, row = _times(root, a.column), _times(a.row, _transposed(root))
    return root, column, row, _plus(sp.S.One, _times(row, column))


def _inverse(a: Any) -> Any:
    if _is_exact(a):
        return _exactly("frac", sp.S.One, a)
    if isinstance(a, RankOne) and _is_symmetric(a.base):  # Sherman and Morrison's formula
        root, column, row, growth = _whitened(a)
        column = _times(column, -_inverse(growth))
        return Congruent(root, RankOne(_identity(len(root.mid)), column, row))
    if _shape(a) == (1, 1):
        least = np.where(abs(a.mid) > 2 * a.radius, abs(a.mid) - a.radius, np.nan)
        return _rounded(1 / a.mid, a.radius / least / abs(a.mid), -a.power)
    x, delta = _nearly_whitening(bounded(a))  # A⁻¹ = Xᵀ(XAXᵀ)⁻¹X, whose middle is within 2δ of I
    middle = Bounds(np.eye(len(x.mid))[..., None], 2 * delta * np.ones_like(x.mid))
    return _multiplied(_multiplied(_transposed(x), middle), x)


def _determinant(a: Any) -> Any:
    if isinstance(a, RankOne) and _is_symmetric(a.base):
        return _times(_through_balls(a.base, arb_mat.det), _whitened(a)[-1])
    x, delta = _nearly_whitening(bounded(a))  # |A| = |XAXᵀ|/|X|², whose top is within 2pδ of 1
    logs = reduce(_added, [_log(x.entry(i, i)) for i in range(len(x.mid))])
    return _times(Bounds(np.ones_like(delta), 2 * len(x.mid) * delta), _exp(-_added(logs, logs)))


def _power(base: Any, exponent: Any) -> Any:
    if exponent not in (-1, 2):
        raise Undefined(why="only squares and inverses have bounds")
    return _inverse(base) if exponent == -1 else _times(base, base)


def _log_of_power(power: Any) -> Bounds:
    return _rounded(np.reshape(power * np.log(2), (1, 1, -1)), 0)


def _log(a: Bounds) -> Bounds:
    least = np.where(a.mid > 2 * a.radius, a.mid - a.radius, np.nan)
    return _added(_rounded(np.log(a.mid), a.radius / least), _log_of_power(a.power))


def _exp(a: Bounds) -> Bounds:
    """exp(a) = exp(a − k log 2) × 2ᵏ, and exp(r) − 1 < 2r for r < 1."""
    a = a.at_power(0)
    power = np.rint(a.mid / np.log(2))
    rest = _added(a, -_log_of_power(power))
    mid = np.exp(rest.mid)
    return _rounded(mid, np.where(rest.radius < 1, 2 * rest.radius * mid, np.nan), power)


def _of_scalar(function: Callable[[Bounds], Bounds]) -> Callable[[Any], Bounds]:
    def apply(a: Any) -> Bounds:
        if _shape(a) != (1, 1):
            raise Undefined(why="a matrix stands where a number must")
        return function(a)

    return apply


_OPERATIONS: dict[str, Any] = {
    "sum": lambda *terms: reduce(_plus, terms),
    "neg": lambda a: -a if isinstance(a, Bounds) else _times(sp.S.NegativeOne, a),
    "product": _product,
    "frac": lambda top, bottom: _times(top, _inverse(bottom)),
    "power": _power,
    "transpose": _transposed,
    "sqrt": _of_scalar(lambda a: _exp(_times(sp.S.Half, _log(a)))),
    "log": _of_scalar(_log),
    "exp": _of_scalar(_exp),
    "det": _determinant,
    "trace": _trace,
    "bracket": lambda a: a,
}


def _operation(head: str) -> Callable[..., Any]:
    def apply(*arguments: Any) -> Any:
        if _is_exact(*arguments):
            return _exactly(head, *arguments)
        if head not in _OPERATIONS:
            raise Undefined(why=words("{head} has no bounds", head=head))
        with np.errstate(all="ignore"):
            return _OPERATIONS[head](*arguments)

    return apply


BOUNDED = Arithmetic(
    EXACT.numeral, EXACT.value, {head: _operation(head) for head in EXACT.operations}
)


def blocks(rows: Rows) -> Iterator[Bounds]:
    """The rows as column vectors, some thousands at a time."""
    floats = rows.floats()
    count = max(1, min(MOST_ROWS, MOST_ENTRIES // floats.shape[1] ** 2))
    for start in range(0, len(floats), count):
        yield _rounded(floats[start : start + count].T[:, None].copy(), 0)


@np.errstate(all="ignore")
def _ends(values: Sequence[Any], points: Bounds) -> tuple[Array, Array]:
    """The lower and upper ends of these scalars at each point, in a unit common to them."""
    each = list(map(bounded, values))
    power = reduce(np.maximum, [a.power for a in each])
    each, blank = [a.at_power(power) for a in each], np.zeros(points.mid.shape[2])
    mids = np.array([a.mid[0, 0] + blank for a in each])
    radii = np.array([a.radius[0, 0] + blank for a in each])
    return mids - radii, mids + radii


def sure_least(values: Sequence[Any], points: Bounds) -> list[int]:
    """For each point, the position of the value that is surely below every other; else −1."""
    lows, highs = _ends(values, points)
    beaten = (lows > highs.min(axis=0)).sum(axis=0)
    return list(np.where(beaten == len(values) - 1, highs.argmin(axis=0), -1).tolist())


def sure_signs(value: Any, points: Bounds) -> list[int]:
    """For each point, 1 or −1; 0 where the bounds leave the sign open."""
    (low,), (high,) = _ends([value], points)
    return list(((low > 0).astype(int) - (high < 0)).tolist())
