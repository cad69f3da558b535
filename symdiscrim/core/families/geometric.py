"""The geometric distribution: the number of failures before the first success, from 0."""

from dataclasses import dataclass
from typing import Self

import sympy as sp
from flint import arb

from symdiscrim.core.families.family import Family, Probability, Worked, X, blend, log1p, summed
from symdiscrim.core.forms import Form, Value, op


@dataclass(frozen=True)
class Geometric(Family):
    p: Probability
    aliases = ("Geom", "Geo")
    is_discrete = True

    def density(self) -> Form:
        return Value(self.p) * Value(1 - self.p) ** X

    def mean_count(self) -> sp.Expr:
        return (1 - self.p) / self.p

    def reach(self) -> float:
        """The chance of a count x is below exp(−px)."""
        return float(60 / self.p)

    def quantile(self, u: sp.Expr) -> sp.Expr:
        return sp.floor(log1p(-u) / log1p(-self.p))

    def overlap(self, other: Self, t: sp.Expr) -> Worked:
        """The sum is a geometric series."""
        success, failure = blend(self.p, other.p, t), blend(1 - self.p, 1 - other.p, t)
        return success * summed(op("bracket", failure) ** X), success / (1 - failure)

    def ball_mass(self, low: arb, high: arb) -> arb:
        """P(X ≥ n) = (1 − p)ⁿ"""
        failure = arb(1 - self.p)
        return failure**low - (failure ** (high + 1) if high.is_finite() else 0)
