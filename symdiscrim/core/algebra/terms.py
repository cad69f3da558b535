"""A sum as a rational coefficient for each monomial: the form in which polynomials are worked.

SymPy's own operators ask each new number for its assumptions, which costs more than the
arithmetic. Here SymPy multiplies only the monomials, which recur, and `total` builds the very
expression that its operators would have built.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cmp_to_key, lru_cache, reduce

import sympy as sp
from flint import fmpq

Terms = Mapping[sp.Expr, fmpq]  # a monomial is a product of anything but rationals and sums
ONE = sp.S.One
_CANONICAL = cmp_to_key(sp.Basic.compare)


def fraction(number: sp.Rational) -> fmpq:
    return fmpq(number.p, number.q)


def rational(number: fmpq) -> sp.Rational:
    return sp.Rational.from_coprime_ints(int(number.numerator), int(number.denominator))


def split(term: sp.Expr) -> tuple[sp.Rational, sp.Expr]:
    """The rational coefficient of a term, and the rest of it."""
    if term.is_Rational:
        return term, ONE
    if not (term.is_Mul and (factors := term.args)[0].is_Rational):
        return ONE, term
    return factors[0], factors[1] if len(factors) == 2 else _monomial(factors[1:])


@lru_cache(maxsize=8192)
def _monomial(factors: tuple[sp.Expr, ...]) -> sp.Expr:
    return sp.Mul._from_args(factors, True)


def terms_of(value: sp.Expr) -> Terms:
    """Products and whole powers multiplied out. Function arguments and denominators stay whole."""
    if value.is_Add:
        return added(map(terms_of, value.args))
    if is_monomial(value):
        coefficient, rest = split(value)
        return {rest: fraction(coefficient)}
    factors = value.args if value.is_Mul else [value.base] * value.exp.p
    return reduce(multiplied, map(terms_of, factors))


def is_monomial(value: sp.Expr) -> bool:
    """Whether there is nothing in it to multiply out."""
    if value.is_Mul:
        return all(map(is_monomial, value.args))
    if value.is_Pow:
        base, power = value.args
        return not (base.is_Add and power.is_Integer and power.p > 1)
    return not value.is_Add


def added(sums: Iterable[Terms]) -> Terms:
    found: dict[sp.Expr, fmpq] = {}
    for terms in sums:
        for monomial, c in terms.items():
            known = found.get(monomial)
            found[monomial] = c if known is None else known + c
    return found


def multiplied(left: Terms, right: Terms) -> Terms:
    if len(left) == 1 and ONE in left:
        return _scaled(right, left[ONE])
    return added(_scaled(_product(m, n), a * b) for m, a in left.items() for n, b in right.items())


def _scaled(terms: Terms, factor: fmpq) -> Terms:
    return {monomial: factor * c for monomial, c in terms.items()}


@lru_cache(maxsize=8192)
def _product(left: sp.Expr, right: sp.Expr) -> Terms:
    """Not always a monomial: the square of √(a + b) is a sum."""
    return terms_of(left * right)


def _mapped(value: sp.Expr, function: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
    """A linear function of the value, from what it does to each monomial."""
    return total(added(_scaled(terms_of(function(m)), c) for m, c in terms_of(value).items()))


def total(terms: Terms) -> sp.Expr:
    if any(map(_is_irregular, terms)):
        return sp.Add(*[rational(c) * monomial for monomial, c in terms.items()])
    found = [joined(rational(c), m) for m, c in terms.items() if c and m is not ONE]
    found.sort(key=_CANONICAL)
    if constant := terms.get(ONE):
        found.insert(0, rational(constant))
    return sp.Add._from_args(found, True)


def _is_irregular(monomial: sp.Expr) -> bool:
    """Estimates and infinities have their own arithmetic, and a sum takes in its coefficient."""
    first = monomial.args[0] if monomial.is_Mul else monomial
    return bool((first.is_Number and first is not ONE) or first is sp.zoo or monomial.is_Add)


def joined(coefficient: sp.Rational, rest: sp.Expr) -> sp.Expr:
    """The reverse of `split`."""
    if coefficient is ONE or rest is ONE:
        return rest if coefficient is ONE else coefficient
    return sp.Mul._from_args((coefficient, *(rest.args if rest.is_Mul else (rest,))), True)


def _as_written(value: sp.Expr) -> Terms:
    return {rest: fraction(c) for c, rest in map(split, sp.Add.make_args(value))}


def plus(*values: sp.Expr) -> sp.Expr:
    """The same expression as SymPy's sum."""
    return values[0] if len(values) == 1 else total(added(map(_as_written, values)))


def times(value: sp.Expr, factor: sp.Expr) -> sp.Expr:
    """The same expression as SymPy's product."""
    if not factor.is_Rational:
        return times(factor, value) if value.is_Rational else value * factor
    return _rescaled(value, fraction(factor))


def over(value: sp.Expr, divisor: sp.Expr) -> sp.Expr:
    """The same expression as SymPy's quotient."""
    if divisor.is_Rational and divisor.p:
        return _rescaled(value, fmpq(divisor.q, divisor.p))
    return value / divisor


def _rescaled(value: sp.Expr, factor: fmpq) -> sp.Expr:
    if value.is_Rational:
        return rational(fraction(value) * factor)
    return total(_scaled(_as_written(value), factor))


def substitute(value: sp.Expr, values: Mapping[sp.Expr, sp.Expr]) -> sp.Expr:
    """Multiplied out."""
    return _mapped(value, lambda monomial: monomial.xreplace(values))


def derivative(value: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    """Multiplied out."""
    return _mapped(value, lambda monomial: _derivative(monomial, variable))


_derivative = lru_cache(maxsize=8192)(sp.diff)
