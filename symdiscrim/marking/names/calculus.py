"""Derivatives and integrals in an author's formula, each worked in a cell of its own."""

from typing import Any

import sympy as sp

from symdiscrim.core.forms import Op
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.marking.cells import cell

OPERATORS = ("derivative", "partial", "integral", "series")


def worked(form: Op) -> Ref:
    def integral(s: Sheet) -> Any:
        integrand, x, low, high = map(s.evaluate, form.args)
        if integrand.is_polynomial(x) and low.is_finite and high.is_finite:
            return sp.integrate(integrand, (x, low, high))
        return sp.Integral(integrand, (x, low, high))

    def series(s: Sheet) -> Any:
        term, x, low, high = map(s.evaluate, form.args)
        return sp.Sum(term, (x, low, high))

    def derivative(s: Sheet) -> Any:
        function, x = map(s.evaluate, form.args)
        return x.applyfunc(function.diff) if x.is_Matrix else function.diff(x)

    return cell({"integral": integral, "series": series}.get(form.head, derivative))
