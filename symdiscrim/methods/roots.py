"""Real roots of a polynomial: radicals to degree 2, certified isolated roots beyond."""

from functools import cmp_to_key

import sympy as sp

from symdiscrim.core.exact import square_root
from symdiscrim.core.forms import Value
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.kinds import require

UNDECIDED = "the roots depend on the symbols", "Give numbers, or narrow them with `assume`."


def real_roots(s: Sheet, polynomial: sp.Expr, x: sp.Symbol) -> tuple[sp.Expr, ...]:
    """Ascending, each as often as it is repeated."""
    _, factors = sp.Poly(sp.numer(sp.together(polynomial)), x).factor_list()
    roots = [root for factor, count in factors for root in _of_factor(s, factor) * count]

    def compare(a: sp.Expr, b: sp.Expr) -> int:
        return _sign(s, a - b)

    return tuple(sorted(roots, key=cmp_to_key(compare)))


def _sign(s: Sheet, value: sp.Expr) -> int:
    sign = s.sign(value)
    require(sign is not None, *UNDECIDED)
    return sign or 0


def _of_factor(s: Sheet, factor: sp.Poly) -> list[sp.Expr]:
    if factor.degree() > 2:
        require(all(c.is_Rational for c in factor.coeffs()), *UNDECIDED)
        return list(factor.real_roots())
    *higher, c = factor.all_coeffs()
    if len(higher) < 2:
        return [s.evaluate(Value(-c / b)) for b in higher]
    a, b = higher
    if _sign(s, discriminant := s.evaluate(Value(b**2 - 4 * a * c))) < 0:
        return []
    return [
        s.evaluate(Value((-b + side * square_root(discriminant)) / (2 * a))) for side in (-1, 1)
    ]
