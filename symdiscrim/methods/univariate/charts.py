"""Step functions on the line, such as the sign of a function or the decision of a rule."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import groupby
from typing import Any, Generic, TypeVar

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.errors import Unavailable, words
from symdiscrim.methods.kinds import NARROW
from symdiscrim.methods.univariate.balls import DIGITS, enclosure, sign_at
from symdiscrim.methods.univariate.terms import x

T = TypeVar("T")
U = TypeVar("U")
SAME_DECIMAL = sp.Rational(1, 10 ** (DIGITS - 10))  # relative


@dataclass(frozen=True)
class Chart(Generic[T]):
    """`values[i]` holds between `ends[i]` and `ends[i + 1]`."""

    ends: tuple[sp.Expr, ...]
    values: tuple[T, ...]

    @property
    def cuts(self) -> tuple[sp.Expr, ...]:
        return self.ends[1:-1]

    def spans(self) -> Iterator[tuple[sp.Expr, sp.Expr, T]]:
        return zip(self.ends, self.ends[1:], self.values, strict=False)

    def map(self, change: Callable[[T], U]) -> Chart[U]:
        return joined((low, high, change(value)) for low, high, value in self.spans())


def joined(spans: Iterable[tuple[sp.Expr, sp.Expr, T]]) -> Chart[T]:
    """The chart of adjoining spans, with no cut between equal values."""
    ends: list[sp.Expr] = []
    values: list[T] = []
    for low, high, value in spans:
        if values and values[-1] == value:
            ends[-1] = high
        else:
            ends += [high] if values else [low, high]
            values.append(value)
    return Chart(tuple(ends), tuple(values))


def sign(facts: Assumptions, value: sp.Expr, what: str) -> int:
    """The sign of a constant. It settles `what`, should it depend on the symbols."""
    if value.is_Rational:
        return int(value.p > 0) - int(value.p < 0)
    if value.is_number:
        return int(sp.sign(value)) if value.is_Number else sign_at(enclosure(value))
    if (found := facts.sign(value)) is None:
        symbols = ", ".join(sorted(symbol.name for symbol in value.free_symbols - {x}))
        why = words("{what} depends on the value of {names}", what=words(what), names=symbols)
        raise Unavailable("", why, NARROW)
    return found


def in_groups(items: Iterable[T], order: Callable[[T, T], int]) -> list[list[T]]:
    """Sort the items, and keep together those that tie."""
    key: Any = cmp_to_key(order)
    return [list(group) for _, group in groupby(sorted(items, key=key), key)]


def ratio_order(facts: Assumptions, one: Sequence[sp.Expr], other: Sequence[sp.Expr]) -> int:
    """Negative if the first pair of chances speaks more strongly for the second class."""
    lead = tidy(one[0] * other[1] - one[1] * other[0])
    return sign(facts, lead, "the order of the likelihood ratios")


def compare(facts: Assumptions, a: sp.Expr, b: sp.Expr) -> int:
    """−1, 0 or 1 as a lies below, at or above b."""
    if a == b:
        return 0
    if a.is_Rational and b.is_Rational:
        return 1 if a.p * b.q > b.p * a.q else -1
    if {a, b} & {sp.oo, -sp.oo}:
        return 1 if a == sp.oo or b == -sp.oo else -1
    if isinstance(a, sp.exp) and b.is_Rational:
        return compare(facts, a.args[0], sp.log(b)) if b > 0 else 1
    if isinstance(b, sp.exp) and a.is_Rational:
        return -compare(facts, b, a)
    is_rounded = (a - b).is_number and (a.has(sp.Float) or b.has(sp.Float))
    if is_rounded and abs((a - b).evalf(DIGITS)) <= SAME_DECIMAL * abs(a.evalf(5)):
        return 0
    return sign(facts, a - b, "the order of the cut points and the ends of the supports")


def clipped(facts: Assumptions, chart: Chart[T], low: sp.Expr, high: sp.Expr) -> Chart[T]:
    """The part between two places."""
    first = sum(compare(facts, cut, low) <= 0 for cut in chart.cuts)
    inside = [cut for cut in chart.cuts[first:] if compare(facts, cut, high) < 0]
    return Chart((low, *inside, high), chart.values[first : first + len(inside) + 1])


def overlay(facts: Assumptions, charts: Sequence[Chart[Any]]) -> Chart[tuple[Any, ...]]:
    """The values of several charts of one interval, side by side."""
    if len(charts) == 1:
        return Chart(charts[0].ends, tuple((value,) for value in charts[0].values))
    half = len(charts) // 2
    left, right = overlay(facts, charts[:half]), overlay(facts, charts[half:])
    ends, values, i, j = [left.ends[0]], [left.values[0] + right.values[0]], 1, 1
    while i < len(left.values) or j < len(right.values):
        a, b = left.ends[i], right.ends[j]
        if i < len(left.values) and j < len(right.values):
            order = compare(facts, a, b)
        else:
            order = -1 if i < len(left.values) else 1
        ends.append(min(a, b, key=_complexity) if order == 0 else a if order < 0 else b)
        i, j = i + (order <= 0), j + (order >= 0)
        values.append(left.values[i - 1] + right.values[j - 1])
    return Chart((*ends, left.ends[-1]), tuple(values))


def _complexity(value: sp.Expr) -> tuple[bool, int]:
    return value.has(sp.Float), 0 if value.is_Atom else sp.count_ops(value)


def values_at(facts: Assumptions, chart: Chart[T], place: sp.Expr) -> tuple[T, ...]:
    """The value there; at a cut, those on both sides."""
    for i, cut in enumerate(chart.cuts):
        if (order := compare(facts, place, cut)) <= 0:
            return chart.values[i : i + 1 + (order == 0)]
    return chart.values[-1:]
