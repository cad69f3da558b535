"""Whether what is written agrees with a value, exactly or to the digits written.

Formulas are compared at sample points. Where numerals are rounded, each variable is made large in
turn, so that every coefficient is held to its own digits.
"""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any, Literal

import sympy as sp
from flint import arb

from symdiscrim.core.errors import Undefined
from symdiscrim.core.forms import Form, Num, Value, children, has_head, op, rewrite, walk
from symdiscrim.core.problem import Problem
from symdiscrim.marking.numerics.arithmetic import Ball, entries, shape
from symdiscrim.marking.numerics.balls import NOTHING, Point, is_defined, widened
from symdiscrim.marking.numerics.shapes import members, symbols_in, values_in

Freedom = Literal["none", "sign", "scale"]
Middle = Mapping[sp.Symbol, tuple[Any, Any]]  # where the classes lie: a centre and a spread
Place = Mapping[sp.Symbol, sp.Expr]
TINY, LARGE = sp.Rational(1, 10**7), sp.Integer(10**7)
MOST_AXES = 12


@dataclass(frozen=True)
class Fit:
    is_rounded: bool = False
    scale: arb | None = None  # what is written over what is expected, unless that is 1
    missed: tuple[Form, ...] = ()  # the roots that a list leaves out
    by_table: bool = False


class Samples:
    """The points at which the formulas of one problem are compared."""

    def __init__(
        self, problem: Problem, middle: Callable[[], Middle], spans: Callable[[], list[list[Place]]]
    ) -> None:
        self._problem, self._middle, self.parameters = problem, middle, problem.symbols
        self._spans = spans
        self._axes: dict[sp.Symbol | None, Point] = {}

    @cached_property
    def generic(self) -> list[Point]:
        symbols = self._problem.symbols
        given = self._problem.assumptions.samples(symbols, 3) if symbols else [{}, {}]
        return [Point(values, seed) for seed, values in enumerate(given)]

    @cached_property
    def middle(self) -> Middle:
        return self._middle()

    @cached_property
    def tables(self) -> list[Point]:
        """Φ as a table gives it, with z rounded or cut off to two places."""
        return [Point(self.generic[0].given, table=half) for half in (0.5, 0.0)]

    def points(self, symbols: Set[sp.Symbol], is_loose: bool = False) -> list[Point]:
        if not (symbols and is_loose):
            return self.generic if symbols else self.generic[:1]
        free = sorted(symbols - set(self._problem.symbols), key=str)[:MOST_AXES]
        return [*self.generic, *map(self._axis, [None, *free])]

    @cached_property
    def stretches(self) -> list[list[Point]]:
        """Points within each span of a density's support: a formula need hold on only one."""
        return [
            [p.moved(x) for p, x in zip(self.generic, span, strict=False)] for span in self._spans()
        ]

    def _axis(self, large: sp.Symbol | None) -> Point:
        if large not in self._axes:
            self._axes[large] = Point(self.generic[0].given, 0, partial(_size, large))
        return self._axes[large]


def _size(large: sp.Symbol | None, symbol: sp.Symbol) -> sp.Rational:
    return LARGE if symbol == large else TINY


def fit(
    samples: Samples,
    written: Form,
    expected: Sequence[Form],
    loose: Set[Num] = NOTHING,
    freedom: Freedom = "none",
    vague: Set[Num] = NOTHING,
) -> Fit | None:
    """Both sides hold only numerals and values. Several `expected` stand for all between them.

    The `loose` numerals that are written, and the `vague` ones that are expected, may be rounded.
    """
    try:
        if vague:
            balls: dict[Form, Form] = {numeral: Value(widened(numeral.value)) for numeral in vague}
            expected = [rewrite(form, balls.get) for form in expected]
        wanted, given = members(expected[0]), members(written)
        if wanted is None and given is None:
            return _fit_one(samples, written, expected, loose, freedom)
        if wanted is None:
            return _fit_several(samples, given or (), expected, loose, freedom)
        if given is None and has_head(written, "tuple"):
            given = children(written)
        return _fit_roots(samples, given or (written,), wanted, loose)
    except Undefined:
        return None


def _fit_several(
    samples: Samples,
    given: Sequence[Form],
    expected: Sequence[Form],
    loose: Set[Num],
    freedom: Freedom,
) -> Fit | None:
    """w = 1, 2 lists the entries of a vector, and in a = ±(1, 2) either will do."""
    fits = [_fit_one(samples, each, expected, loose, freedom) for each in given]
    return (
        fits[0] if all(fits) else _fit_one(samples, op("tuple", *given), expected, loose, freedom)
    )


def _fit_roots(
    samples: Samples, given: Sequence[Form], roots: Sequence[Form], loose: Set[Num]
) -> Fit | None:
    pairs = product(range(len(given)), range(len(roots)))
    fits = {(i, j): _fit_one(samples, given[i], [roots[j]], loose, "none") for i, j in pairs}
    found = {pair: fit for pair, fit in fits.items() if fit}
    if len({i for i, _ in found}) < len(given):
        return None
    missed = tuple(root for j, root in enumerate(roots) if all(j != k for _, k in found))
    return Fit(any(fit.is_rounded for fit in found.values()), missed=missed)


def _fit_one(
    samples: Samples, written: Form, expected: Sequence[Form], loose: Set[Num], freedom: Freedom
) -> Fit | None:
    symbols = symbols_in(written, expected[0])
    for numerals in (NOTHING, loose) if loose else (NOTHING,):
        for points in [
            samples.points(symbols, bool(numerals)),
            *(samples.stretches if symbols else ()),
        ]:
            if (scale := _scale(points, written, expected, numerals, freedom)) is not None:
                is_rounded = bool(numerals) or len(expected) > 1
                return Fit(is_rounded, None if scale.contains(1) else scale)
    if loose and not symbols and _uses_phi(expected[0]):
        for point in samples.tables:
            if _scale([point], written, expected, loose, "none") is not None:
                return Fit(is_rounded=True, by_table=True)
    return None


def _uses_phi(form: Form) -> bool:
    in_values = any(value.has(sp.Function) for value in values_in([form]))
    return in_values or any(has_head(node, "Phi") for node in walk(form))


def _scale(
    points: Sequence[Point],
    written: Form,
    expected: Sequence[Form],
    loose: Set[Num],
    freedom: Freedom,
) -> arb | None:
    """The factors that take the expected values to the written ones; None if there are none."""
    pairs = []
    for point in points:
        found = _pairs(point.measure(written, loose), [point.measure(e) for e in expected])
        if found is None or (freedom == "none" and not all(a.overlaps(b) for a, b in found)):
            return None
        pairs += found
    if not pairs:
        return None
    signs = {"none": [1], "sign": [1, -1], "scale": [1]}[freedom]
    sign = next((sign for sign in signs if all(a.overlaps(sign * b) for a, b in pairs)), None)
    if sign is not None:
        return arb(sign)
    return _common_ratio(pairs) if freedom == "scale" and len(pairs) > 1 else None


def _pairs(written: Ball, expected: Sequence[Ball]) -> list[tuple[arb, arb]] | None:
    """Entry against entry, where both have a value. A vector may lie either way."""
    if isinstance(written, arb) and written.is_zero() and not isinstance(expected[0], arb):
        written = 0 * expected[0]
    if any(sorted(shape(written)) != sorted(shape(value)) for value in expected):
        return None
    if 1 not in shape(written) and shape(written) != shape(expected[0]):
        written = written.transpose()
    hull = entries(expected[0])
    for other in expected[1:]:
        hull = [a.union(b) for a, b in zip(hull, entries(other), strict=True)]
    pairs = zip(entries(written), hull, strict=True)
    found = [(a, b) for a, b in pairs if is_defined(a) and is_defined(b)]
    return found if len(found) in (0, len(hull)) else None


def _common_ratio(pairs: Sequence[tuple[arb, arb]]) -> arb | None:
    ratios = [a / b for a, b in pairs if not b.contains(0)]
    if not ratios or not all(a.contains(0) for a, b in pairs if b.contains(0)):
        return None
    low, high = max(r.lower() for r in ratios), min(r.upper() for r in ratios)
    return low.union(high) if low <= high and (low > 0 or high < 0) else None
