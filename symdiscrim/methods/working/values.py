"""A value in the working: exact while that is short, and otherwise in decimals."""

import sympy as sp

from symdiscrim.core.derivation import Derivation, equalities
from symdiscrim.core.forms import Form, is_rounded, walk


def in_brief(d: Derivation, value: sp.Expr) -> Form:
    """The decimal, unless the exact value shows its size."""
    return next(iter(d.decimal(value)), None) or d.show(value)


def valued(d: Derivation, name: Form, value: sp.Expr) -> Form:
    """name = value ≈ decimal"""
    return equalities(name, d.show(value), *d.decimal(value))


def is_short(d: Derivation, value: sp.Expr, most: int) -> bool:
    """Whether it is written exactly, in at most so many nodes."""
    if value.has(sp.Float):
        return False
    form = d.show(value)
    return not is_rounded(form) and sum(1 for _ in walk(form)) <= most
