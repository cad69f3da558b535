"""∫ f₁ᵗ f₂¹⁻ᵗ for classes that are not normal: a product over the independent variables."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from operator import truediv
from typing import Any

import mpmath
import sympy as sp

from symdiscrim.core.algebra.estimates import estimate
from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.errors import words
from symdiscrim.core.evaluation import EXACT, Arithmetic, Operation, evaluate
from symdiscrim.core.families.family import Worked, X, blend, summed
from symdiscrim.core.forms import Form, add, lift, op
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.densities.densities import column_law, laws
from symdiscrim.methods.densities.factors import table_of
from symdiscrim.methods.kinds import require
from symdiscrim.methods.notation import Pair
from symdiscrim.methods.univariate.balls import enclosure
from symdiscrim.methods.univariate.integrals import (
    antiderivative,
    at_node,
    integral,
    landmarks,
    limit,
)
from symdiscrim.methods.univariate.laws import (
    HALF,
    MOST_EXACT_TERMS,
    Law,
    has_symbols,
    side_by_side,
)
from symdiscrim.methods.univariate.solving import Span
from symdiscrim.methods.univariate.terms import split, x

Curve = Callable[[Any], Any]  # of t, in mpmath numbers
Part = tuple[Span, sp.Expr, sp.Expr]  # where two smooth densities are both positive
DIGITS, SUM_DIGITS = 20, 50  # of quadrature, and of a formula in which large rates cancel
RELATIVE_ERROR = 1e-12
MOST_TERMS = 2000  # of an endless sum that has no closed form
MOST_TERMS_WRITTEN = 4
# A closed form may hold the 5000th power of a sum, which the exact arithmetic would refuse.
_PLAIN: dict[str, Operation] = {"power": sp.Pow, "sqrt": sp.sqrt, "exp": sp.exp, "frac": truediv}
UNCHECKED = Arithmetic(EXACT.numeral, EXACT.value, {**EXACT.operations, **_PLAIN})


def laws_by_variable(s: Sheet, pair: Pair) -> list[tuple[Any, Any]]:
    """Two Laws for each variable, or if it is categorical two tuples of chances."""
    if outcomes := s.problem.outcomes:
        each = enumerate(table_of if own else column_law for own in outcomes)
        return [(law(s, pair[0], j), law(s, pair[1], j)) for j, law in each]
    return list(zip(s[laws(pair[0])], s[laws(pair[1])], strict=True))


def _parts(first: Law, second: Law) -> list[Part]:
    spans = side_by_side([first, second]).spans()
    return [((low, high), f, g) for low, high, (f, g) in spans if f != 0 and g != 0]


@lru_cache(maxsize=64)
def root_share(first: Any, second: Any) -> sp.Expr:
    """Return ∫ √(f₁f₂) for one variable, which is exact where there is a closed form."""
    if isinstance(first, tuple):
        return evaluate(_blended(first, second, HALF), kind=UNCHECKED)
    if (closed := _closed_form(first, second, HALF)) is not None:
        return closed
    if first.is_discrete:
        return _summed(first, second, HALF)
    return sp.Add(*[_root_integral(first.facts, part) for part in _parts(first, second)])


def worked_share(first: Any, second: Any, t: sp.Expr) -> list[Form]:
    """Write one variable's integral or sum with the densities put in, and then work it."""
    if isinstance(first, tuple):
        return [_blended(first, second, t)]
    term, worked = blend(first.written[0], second.written[0], t), _of_family(first, second, t)
    low, high = first.pieces[0].low, sp.Min(first.pieces[0].high, second.pieces[0].high)
    if first.is_discrete:
        is_short = not worked and high.is_number and high < MOST_TERMS_WRITTEN
        working = [_terms(first, second, t, high)] if is_short else worked or ()
        return [summed(term, high), *working]
    if worked:
        return [op("integral", term, X, low, high), *worked]
    parts = _parts(first, second)
    whole = add(op("integral", blend(f, g, t), X, *span) for span, f, g in parts)
    return [whole, *_worked_root(first.facts, parts)] if t == HALF else [whole]


def _worked_root(facts: Assumptions, parts: list[Part]) -> list[Form]:
    """Simplify each integrand, and put its ends into its antiderivative, if all have one."""
    integrals, differences = [], []
    for part in parts:
        (low, high), function = part[0], _root(part)
        if (primitive := antiderivative(function)) is None:
            return []
        upper, lower = limit(facts, primitive, high, "-"), limit(facts, primitive, low, "+")
        integrals.append(op("integral", function, X, low, high))
        differences.append(lift(upper) + tidy(-lower))
    return [add(integrals), add(differences)]


def _closed_form(first: Law, second: Law, t: sp.Expr) -> sp.Expr | None:
    worked = _of_family(first, second, t)
    return evaluate(worked[1], kind=UNCHECKED) if worked else None


def _of_family(first: Law, second: Law, t: sp.Expr) -> Worked | None:
    """Return the family's own formula, if both laws are of one family and it has one."""
    a, b = first.named, second.named
    return a.overlap(b, t) if a and b and type(a) is type(b) else None


def overlap_curve(s: Sheet, pair: Pair) -> Curve:
    curves = [_share_curve(*both) for both in laws_by_variable(s, pair)]
    return lambda t: mpmath.fprod(curve(t) for curve in curves)


def _share_curve(first: Any, second: Any) -> Curve:
    if isinstance(first, tuple):
        both = [
            (f.evalf(SUM_DIGITS), g.evalf(SUM_DIGITS)) for f, g in zip(first, second, strict=True)
        ]
        chances = [(mpmath.mpf(f), mpmath.mpf(g)) for f, g in both if f and g]
        return lambda t: mpmath.fsum(f**t * g ** (1 - t) for f, g in chances)
    is_closed = _closed_form(first, second, HALF) is not None
    if is_closed or first.is_discrete:
        share: Callable[..., Any] = _closed_form if is_closed else _summed
        return lambda t: mpmath.mpf(share(first, second, sp.Float(t, SUM_DIGITS)).evalf(DIGITS))
    curves = [_quadrature(first.facts, part) for part in _parts(first, second)]
    return lambda t: mpmath.fsum(curve(t) for curve in curves)


def _root(part: Part) -> sp.Expr:
    """Return √(fg). Where x is not negative, √(x²) is x."""
    span, f, g = part
    (a, u), (b, v) = split(f), split(g)
    function = sp.sqrt(a * b) * sp.exp(tidy((u + v) / 2))
    return function.xreplace({abs(x): x}) if span[0].is_nonnegative else function


def _root_integral(facts: Assumptions, part: Part) -> sp.Expr:
    (span, f, g), function = part, _root(part)
    if (beta := _beta_integral(span, f * g)) is not None:
        return beta
    if antiderivative(function) is not None:
        return integral(facts, function, span)
    value = _quadrature(facts, part)(mpmath.mpf(0.5))
    return estimate(value, RELATIVE_ERROR * value)


def _beta_integral(span: Span, square: sp.Expr) -> sp.Expr | None:
    """The integral of the root of C(x − low)ᵐ(high − x)ⁿ."""
    if not (square.is_polynomial(x) and all(end.is_Rational for end in span)):
        return None
    rest, powers = sp.Poly(square, x), []
    for factor in (sp.Poly(x - span[0], x), sp.Poly(span[1] - x, x)):
        powers.append(sp.S.One)
        while rest.rem(factor).is_zero:
            rest, powers[-1] = rest.quo(factor), powers[-1] + HALF
    beta = sp.gamma(powers[0]) * sp.gamma(powers[1]) / sp.gamma(sum(powers))
    scale = sp.sqrt(rest.LC()) * (span[1] - span[0]) ** (sum(powers) - 1)
    return scale * beta if rest.is_ground else None


def _quadrature(facts: Assumptions, part: Part) -> Curve:
    span, *formulas = part
    require(not has_symbols(*span, *formulas), "it has no closed form", "Give numbers.")
    places, enclosed = landmarks(facts, formulas, span), list(map(enclosure, formulas))

    @cache
    def heights(place: Any) -> list[Any]:
        return [max(at_node(function, place), 0) for function in enclosed]

    def curve(t: Any) -> Any:
        def blended(place: Any) -> Any:
            a, b = heights(place)
            return a**t * b ** (1 - t) if a and b else 0

        with mpmath.workdps(DIGITS):  # mpmath's tolerance is absolute, so the size is divided out
            size = mpmath.quad(blended, places, maxdegree=2) or 1
            value, error = mpmath.quad(lambda place: blended(place) / size, places, error=True)
        require(error < RELATIVE_ERROR * value, "the integral for the bound does not settle")
        return size * value

    return curve


def _summed(first: Law, second: Law, t: sp.Expr) -> sp.Expr:
    """Add the terms: exactly if they are few, and in decimals if they never end."""
    lasts = [law.pieces[0].high for law in (first, second)]
    if lasts == [sp.oo, sp.oo]:
        with mpmath.workdps(DIGITS):
            power, heights = mpmath.mpf(t.evalf(DIGITS)), count_heights(first, second)
            value = mpmath.fsum(f**power * g ** (1 - power) for f, g in heights)
        return estimate(value, RELATIVE_ERROR * value) if t.is_Rational else sp.Float(value, DIGITS)
    is_short = all(n.is_number for n in lasts) and min(lasts) <= MOST_EXACT_TERMS
    require(is_short, words("it is a sum of more than {most} unlike terms", most=MOST_EXACT_TERMS))
    return evaluate(_terms(first, second, t, min(lasts)), kind=UNCHECKED)


def _terms(first: Law, second: Law, t: sp.Expr, last: sp.Expr) -> Form:
    counts = list(map(sp.Integer, range(last + 1)))
    return _blended(map(first.height, counts), map(second.height, counts), t)


def _blended(first: Iterable[sp.Expr], second: Iterable[sp.Expr], t: sp.Expr) -> Form:
    return add(blend(f, g, t) for f, g in zip(first, second, strict=True) if f != 0 and g != 0)


@lru_cache(maxsize=8)
def count_heights(*pair: Law) -> list[list[Any]]:
    """Return both probabilities of each count, as far as either law has any to speak of."""
    formulas = [law.pieces[0].formula for law in pair]
    require(not has_symbols(*formulas), "it has no closed form", "Give numbers.")
    last = max(law.last_count for law in pair)
    require(
        last <= MOST_TERMS, words("it is a sum of more than {most} unlike terms", most=MOST_TERMS)
    )
    enclosed = list(map(enclosure, formulas))
    return [[at_node(function, mpmath.mpf(n)) for function in enclosed] for n in range(last + 1)]
