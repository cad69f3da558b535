"""Derivatives, integrals, limits and quantiles in a formula, each worked in a cell of its own."""

from collections.abc import Callable
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.symbols import Quantile
from symdiscrim.core.forms import Form, Name, Op
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.marking.key.cells import cell
from symdiscrim.marking.script import LIMIT
from symdiscrim.methods.rules.densities import density, law

QUANTILE = Name("Φ") ** -1


def _derivative(s: Sheet, *args: Form) -> Any:
    function, x = map(s.evaluate, args)
    return x.applyfunc(function.diff) if x.is_Matrix else function.diff(x)


def _integral(s: Sheet, *args: Form) -> Any:
    """The formula of a density does not hold outside its support, but its law does."""
    integrand, x, low, high = map(s.evaluate, args)
    classes = [k for k in s.classes if args[0] == density(k)]
    if classes and not s.problem.is_normal and low.is_number and high.is_number:
        return law(s, classes[0]).mass((low, high))
    if integrand.is_polynomial(x) and low.is_finite and high.is_finite:
        return sp.integrate(integrand, (x, low, high))
    return sp.Integral(integrand, (x, low, high))


def _series(s: Sheet, *args: Form) -> Any:
    term, *limits = map(s.evaluate, args)
    return sp.Sum(term, tuple(limits))


def _applied(s: Sheet, function: Form, *args: Form) -> Any:
    return FUNCTIONS[function](*map(s.evaluate, args))


FUNCTIONS: dict[Form, Callable[..., Any]] = {LIMIT: sp.limit, QUANTILE: Quantile}
OPERATORS: dict[str, Callable[..., Any]] = {
    "derivative": _derivative,
    "partial": _derivative,
    "integral": _integral,
    "series": _series,
    "apply": _applied,
}


def worked(form: Op) -> Ref:
    return cell(lambda s: OPERATORS[form.head](s, *form.args))
