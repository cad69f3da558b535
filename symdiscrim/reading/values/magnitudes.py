"""Values that would take too long to work with, refused before the work is done."""

from collections.abc import Sequence
from math import comb, prod
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix, is_rational
from symdiscrim.core.algebra.signs import number_sign
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.forms import Head
from symdiscrim.reading import limits

_TOO_MANY_DIGITS = 10**limits.MOST_DIGITS
_TOO_SMALL = sp.Rational(1, _TOO_MANY_DIGITS)
_GREATEST_ROOT = 10**6
_LARGEST_MATRIX_WORKED = 10


def check_operation(head: Head, arguments: Sequence[Any]) -> None:
    """Refuse an operation that SymPy would start at once and take too long to finish."""
    matrices = [argument for argument in arguments if isinstance(argument, Matrix)]
    if matrices:
        if head in ("det", "abs", "power", "frac") or (head == "product" and len(matrices) > 1):
            _check_matrices(matrices, is_scaling=head == "frac" and arguments[1] not in matrices)
    elif head in ("exp", "power", "sqrt"):
        exponent = sp.S.Half if head == "sqrt" else arguments[-1]
        _check_power(sp.E if head == "exp" else arguments[0], exponent)
    elif head in ("Phi", "erf") and _is_far_out(arguments[0]):
        why = words(
            "the argument of {head} is past the limit of ±{most}",
            head=head,
            most=limits.FARTHEST_TAIL,
        )
        raise InputError("", why)
    elif head in ("min", "max") and sum(map(_costly_arguments, arguments)) > limits.MOST_COMPARED:
        why = words(
            "{head} is past the limit of {most} arguments", head=head, most=limits.MOST_COMPARED
        )
        raise InputError("", why)
    elif head in ("factorial", "binomial") and not all(map(_may_be_whole, arguments)):
        raise InputError("", "a factorial or a binomial coefficient needs whole numbers")


def _is_far_out(z: sp.Expr) -> bool:
    return bool(z.is_number and z.is_finite and abs(z.evalf(5)) > limits.FARTHEST_TAIL)


def _costly_arguments(value: sp.Expr) -> int:
    """Count the arguments of min or max that SymPy compares in pairs. Fractions cost nothing."""
    return len(value.args) if isinstance(value, sp.Min | sp.Max) else int(not value.is_Rational)


def _may_be_whole(value: sp.Expr) -> bool:
    return bool(value.is_Integer or not value.is_number)


def _check_matrices(matrices: Sequence[Matrix], is_scaling: bool) -> None:
    is_small = all(is_rational(m) and max(m.shape) <= _LARGEST_MATRIX_WORKED for m in matrices)
    if not (is_small or is_scaling):
        why = "only small matrices of fractions are multiplied or inverted in a formula"
        raise InputError("", why, "Write the entries out. An inverse has its own key, precision.")


def _check_power(base: sp.Expr, exponent: sp.Expr) -> None:
    """Refuse a costly power: SymPy expands exp(n log 2) to 2ⁿ, and factors what is under a root."""
    for term in sp.Add.make_args(exponent):
        coefficient, rest = term.as_coeff_Mul(rational=True)
        is_power = rest.has(sp.log) and abs(coefficient) > limits.GREATEST_DEGREE
        if is_power or (rest == 1 and coefficient.q > _GREATEST_ROOT):
            raise InputError("", "the power is too large", "Write a simpler exponent.")
    longest = max((max(abs(r.p), r.q) for r in base.atoms(sp.Rational)), default=1)
    if not exponent.is_Integer and longest > 10**limits.MOST_DIGITS_UNDER_A_ROOT:
        why = words(
            "a number under a root is past the limit of {most} digits",
            most=limits.MOST_DIGITS_UNDER_A_ROOT,
        )
        raise InputError("", why, "Use fewer digits, or other units.")


def check_size(value: sp.Expr) -> None:
    if value.is_Rational:
        if abs(value.p) >= _TOO_MANY_DIGITS or value.q >= _TOO_MANY_DIGITS:
            raise too_many_digits()
        return
    _expanded_size(value, depth=0)
    if value.is_number and not value.has(sp.oo, -sp.oo):
        if any(map(_is_hidden_pole, sp.Mul.make_args(value))):
            raise InputError("", "it divides by zero, or by a number that cannot be told from zero")
        estimate = value.evalf(5)
        if estimate.has(sp.I):
            raise InputError("", "it is not a real number")
        if estimate.is_Float and not _TOO_SMALL < abs(estimate) < _TOO_MANY_DIGITS:
            raise too_many_digits()


def _is_hidden_pole(factor: sp.Expr) -> bool:
    """Whether it divides by a number that may be zero, as 1/(sin²1 + cos²1 − 1) does."""
    return bool(factor.is_Pow and factor.exp.is_negative and number_sign(factor.base) in (0, None))


def too_many_digits() -> InputError:
    why = words(
        "a number is too large or too small for the limit of {most} digits", most=limits.MOST_DIGITS
    )
    return InputError("", why, "Use fewer digits, or other units.")


def _expanded_size(value: sp.Basic, depth: int) -> tuple[int, int, int]:
    """Bound the terms of the numerator and of the denominator, and the degree, once expanded."""
    if value.is_Atom:
        if value.is_Rational:
            check_size(value)
        return 1, 1, int(value.is_Symbol)
    if depth >= limits.DEEPEST_VALUE:
        why = words(
            "the formula is nested past the limit of {most} levels", most=limits.DEEPEST_VALUE
        )
        raise InputError("", why, "Simplify it.")
    above, below, degrees = zip(*[_expanded_size(a, depth + 1) for a in value.args], strict=True)
    size = 1, 1, max(degrees)
    if value.is_Add:
        common = prod(below)
        size = sum(a * common // b for a, b in zip(above, below, strict=True)), common, max(degrees)
    elif value.is_Mul:
        size = prod(above), prod(below), sum(degrees)
    elif value.is_Pow and value.exp.is_Rational:
        n = min(-(-abs(value.exp.p) // value.exp.q), limits.MOST_TERMS + 1)
        top, bottom = comb(above[0] + n - 1, n), comb(below[0] + n - 1, n)
        size = (top, bottom, degrees[0] * n) if value.exp > 0 else (bottom, top, degrees[0] * n)
    if max(size[:2]) > limits.MOST_TERMS or size[2] > limits.GREATEST_DEGREE:
        why = words(
            "multiplied out, the formula is past the limit of {most} terms and degree {degree}",
            most=limits.MOST_TERMS,
            degree=limits.GREATEST_DEGREE,
        )
        raise InputError("", why)
    return size
