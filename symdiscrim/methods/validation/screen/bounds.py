"""Interval arithmetic on arrays. A bound that cannot be given is NaN, and proves nothing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

Array = NDArray[np.float64]
ROUNDING = 2.0**-49  # 16 roundings: room for an operation, its exact operand, and NumPy's exp
UNDERFLOW = 1e-300


@dataclass(frozen=True)
class Bounds:
    """Each true value lies between its `low` and its `high`."""

    low: Any
    high: Any

    @staticmethod
    def widened(low: Any, high: Any) -> Bounds:
        return Bounds(
            low - (abs(low) * ROUNDING + UNDERFLOW), high + (abs(high) * ROUNDING + UNDERFLOW)
        )

    @staticmethod
    def of(value: Bounds | sp.Expr | int) -> Bounds:
        if isinstance(value, Bounds):
            return value
        return _about(value)

    @staticmethod
    def stacked(each: Iterable[Bounds]) -> Bounds:
        lows, highs = zip(*[(bounds.low, bounds.high) for bounds in each], strict=True)
        return Bounds(np.vstack(lows), np.vstack(highs))

    def __getitem__(self, row: int) -> Bounds:
        return Bounds(self.low[row], self.high[row])

    def __setitem__(self, row: int, bounds: Bounds) -> None:
        self.low[row], self.high[row] = bounds.low, bounds.high

    def __add__(self, other: Bounds | sp.Expr | int) -> Bounds:
        other = Bounds.of(other)
        return Bounds.widened(self.low + other.low, self.high + other.high)

    def __neg__(self) -> Bounds:
        return Bounds(-self.high, -self.low)

    def __sub__(self, other: Bounds | sp.Expr | int) -> Bounds:
        return self + -Bounds.of(other)

    def __mul__(self, other: Bounds | sp.Expr | int) -> Bounds:
        other = Bounds.of(other)
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Bounds.widened(reduce(np.minimum, corners), reduce(np.maximum, corners))

    def __truediv__(self, other: Bounds | sp.Expr | int) -> Bounds:
        """By something positive."""
        other = Bounds.of(other).if_positive()
        return self * Bounds.widened(1 / other.high, 1 / other.low)

    def if_positive(self) -> Bounds:
        return Bounds(*(np.where(self.low > 0, end, np.nan) for end in (self.low, self.high)))

    def log(self) -> Bounds:
        positive = self.if_positive()
        return Bounds.widened(np.log(positive.low), np.log(positive.high))

    def exp(self) -> Bounds:
        return Bounds.widened(np.exp(self.low), np.exp(self.high))


@lru_cache(maxsize=1024)
def _about(value: sp.Expr | int) -> Bounds:
    number = np.float64(sp.N(value, 20, maxn=1000))
    return Bounds.widened(number, number)
