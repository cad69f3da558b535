"""The named distributions: how each density is written, and where it is positive."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from symdiscrim.core.forms import PI, Form, Value, exp, lift, op, sqrt
from symdiscrim.core.problem import Family
from symdiscrim.methods.univariate.terms import x

X = Value(x)
LINE, HALF_LINE = (-sp.oo, sp.oo), (sp.S.Zero, sp.oo)


@dataclass(frozen=True)
class Definition:
    """`density` and `support` take the parameters."""

    density: Callable[..., Form]
    support: Callable[..., tuple[sp.Expr, sp.Expr]]
    is_discrete: bool = False


def _over(top: Form, bottom: sp.Expr) -> Form:
    return top if bottom == 1 else top / Value(bottom)


def _normal(mean: sp.Expr, variance: sp.Expr) -> Form:
    volume = Value(2 * variance) * PI if variance.is_Rational else 2 * PI * Value(variance)
    volume = PI if 2 * variance == 1 else volume
    return (1 / sqrt(volume)) * exp(-_over(Value(x - mean) ** 2, 2 * variance))


def _laplace(centre: sp.Expr, scale: sp.Expr) -> Form:
    decay = exp(-_over(op("abs", x - centre), scale))
    return decay if 2 * scale == 1 else Value(1 / (2 * scale)) * decay


def _cauchy(centre: sp.Expr, scale: sp.Expr) -> Form:
    return lift(scale) / (PI * (Value(scale**2) + Value(x - centre) ** 2))


def _poisson(rate: sp.Expr) -> Form:
    return (exp(-rate) if rate == 1 else Value(rate) ** X * exp(-rate)) / op("factorial", X)


def _trials(n: sp.Expr, p: sp.Expr) -> Form:
    return Value(p) ** X * Value(1 - p) ** (Value(n) - X)


FAMILIES: dict[Family, Definition] = {
    "Normal": Definition(_normal, lambda mean, variance: LINE),
    "Uniform": Definition(lambda a, b: Value(1 / (b - a)), lambda a, b: (a, b)),
    "Exponential": Definition(lambda rate: Value(rate * sp.exp(-rate * x)), lambda rate: HALF_LINE),
    "Laplace": Definition(_laplace, lambda centre, scale: LINE),
    "Cauchy": Definition(_cauchy, lambda centre, scale: LINE),
    "Poisson": Definition(_poisson, lambda rate: HALF_LINE, is_discrete=True),
    "Binomial": Definition(
        lambda n, p: op("binomial", n, X) * _trials(n, p),
        lambda n, p: (sp.S.Zero, n),
        is_discrete=True,
    ),
    "Bernoulli": Definition(
        lambda p: _trials(sp.S.One, p), lambda p: (sp.S.Zero, sp.S.One), is_discrete=True
    ),
}
