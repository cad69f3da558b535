"""Every real solution of a few equations, by eliminating the unknowns one at a time."""

from collections.abc import Iterator, Sequence
from itertools import product
from operator import itemgetter

import sympy as sp

from symdiscrim.core.algebra.estimates import estimate
from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.algebra.symbols import Phi
from symdiscrim.core.errors import InputError, Unavailable, words
from symdiscrim.methods.univariate.balls import DIGITS
from symdiscrim.methods.univariate.solving import INVERSES, Span, sign_chart
from symdiscrim.methods.univariate.terms import x

LONGEST_ROOT = 24  # operations
MOST_DEGREE = 4  # in an unknown that is eliminated
Values = dict[sp.Symbol, sp.Expr]
UNSOLVED = words("the equations are too involved for every solution to be found")


def unwrapped(
    facts: Assumptions, side: sp.Expr, value: sp.Expr, unknowns: Sequence[sp.Symbol]
) -> Span:
    """Undo what is done to the unknowns, from the outside in: Φ(t) = p becomes t = Φ⁻¹(p).

    A value that the side cannot take gives the equation 1 = 0.
    """
    constant, rest = _mirrored(side).as_independent(*unknowns, as_Add=True)
    factor, inner = rest.as_independent(*unknowns, as_Add=False)
    if value.has(*unknowns) or rest == 0 or not facts.sign(factor):
        return side, value
    target = tidy((value - constant) / factor)
    if inner.is_Pow and inner.exp == -1 and inner.base.has(*INVERSES) and facts.sign(target):
        return unwrapped(facts, inner.base, 1 / target, unknowns)
    if type(inner) not in INVERSES:
        return side, value
    least, greatest, inverse = INVERSES[type(inner)]
    room = [facts.sign(gap) for gap in (target - least, greatest - target) if not gap.has(sp.oo)]
    if None in room:
        return side, value
    if any(sign != 1 for sign in room):
        return sp.S.One, sp.S.Zero
    return unwrapped(facts, inner.args[0], tidy(inverse(target)), unknowns)


def _mirrored(side: sp.Expr) -> sp.Expr:
    """Φ(z) and Φ(−z) in one sum are written through one of them."""
    calls = side.atoms(Phi)
    turned = [c for c in calls if c.args[0].could_extract_minus_sign()]
    pairs = {c: 1 - other for c in turned if (other := Phi(tidy(-c.args[0]))) in calls}
    return tidy(side.xreplace(pairs)) if pairs else side


def solutions(
    facts: Assumptions, gaps: Sequence[sp.Expr], unknowns: Sequence[sp.Symbol]
) -> Iterator[Values]:
    """Yield candidates that make the gaps zero. The caller checks them, and any spare equation."""
    if not unknowns:
        yield {}
        return
    gaps = [_plain(facts, gap, unknowns) for gap in gaps]
    if any(gap.has(sp.zoo, sp.nan) or (gap.is_Rational and gap != 0) for gap in gaps):
        return
    gaps = [gap for gap in gaps if gap.has(*unknowns)]
    absent = [u for u in unknowns if not any(gap.has(u) for gap in gaps)]
    if absent or len(gaps) < len(unknowns):
        names = ", ".join(u.name for u in absent or unknowns)
        why = words("there are too few independent equations to determine {names}", names=names)
        raise InputError("unknowns", why, "Add to [observed], or move a name to `symbols`.")
    singles = [(g, u) for g in gaps for u in unknowns if g.free_symbols & {*unknowns} == {u}]
    if singles:
        gap, first = min(singles, key=lambda pair: sp.count_ops(pair[0]))
        others = [u for u in unknowns if u != first]
        for root in _roots(facts, gap, first):
            left = [tidy(g.xreplace({first: root})) for g in gaps if g is not gap]
            yield from ({first: root, **rest} for rest in solutions(facts, left, others))
        return
    last, left = _eliminated(facts, gaps, unknowns)
    for rest in solutions(facts, left, [u for u in unknowns if u != last]):
        for found in solutions(facts, [tidy(gap.xreplace(rest)) for gap in gaps], [last]):
            yield rest | found


def _plain(facts: Assumptions, gap: sp.Expr, unknowns: Sequence[sp.Symbol]) -> sp.Expr:
    side, value = unwrapped(facts, gap, sp.S.Zero, unknowns)
    return tidy(side - value)


def _eliminated(
    facts: Assumptions, gaps: Sequence[sp.Expr], unknowns: Sequence[sp.Symbol]
) -> tuple[sp.Symbol, list[sp.Expr]]:
    """An unknown, and equations without it that every solution satisfies.

    They are the resultants with one equation, in the unknown or in a function of it such as the
    log of a prior. Nothing that may be zero is divided by, so no solution is lost.
    """
    spare = sp.Dummy(real=True)
    for degree, unknown, pivot, others in _pivots(gaps, unknowns, spare):
        if degree == 1 and facts.sign(slope := pivot.diff(spare)):
            value = -pivot.xreplace({spare: 0}) / slope
            left = [each.xreplace({spare: value}) for each in others]
        elif degree <= MOST_DEGREE and all(each.is_polynomial(spare) for each in others):
            left = [sp.resultant(pivot, g, spare) if g.has(spare) else g for g in others]
        else:
            continue
        if not sp.Tuple(*left).has(unknown):
            return unknown, list(map(tidy, left))
    raise Unavailable("unknowns", UNSOLVED, "Solve for fewer unknowns at once.")


def _pivots(
    gaps: Sequence[sp.Expr], unknowns: Sequence[sp.Symbol], spare: sp.Dummy
) -> Iterator[tuple[int, sp.Symbol, sp.Expr, list[sp.Expr]]]:
    """Yield each equation that is a polynomial in one part, called `spare`; lowest degree first."""
    nonlinear = []
    for gap, unknown in product(sorted(gaps, key=sp.count_ops), unknowns):
        calls = [n for n in sp.ordered(gap.atoms(sp.Function, sp.Pow)) if n.has(unknown)]
        for part in (unknown, *calls):
            pivot, *others = (
                sp.expand_mul(sp.numer(sp.together(each.xreplace({part: spare}))))
                for each in (gap, *[g for g in gaps if g is not gap])
            )
            if (
                pivot.has(spare)
                and pivot.is_polynomial(spare)
                and not sp.Tuple(*others).has(unknown)
            ):
                if (degree := sp.degree(pivot, spare)) == 1:
                    yield degree, unknown, pivot, others
                else:
                    nonlinear.append((degree, unknown, pivot, others))
    yield from sorted(nonlinear, key=itemgetter(0))


def _range(facts: Assumptions, unknown: sp.Symbol) -> Span:
    """The bounds that the assumptions put on one unknown alone."""
    low, high = -sp.oo, sp.oo
    for fact in (*facts.positive, *facts.nonnegative):
        if fact.free_symbols == {unknown} and (slope := fact.diff(unknown)).is_number:
            end = tidy(unknown - fact / slope)
            low, high = (sp.Max(low, end), high) if slope > 0 else (low, sp.Min(high, end))
    return low, high


def _roots(facts: Assumptions, gap: sp.Expr, unknown: sp.Symbol) -> list[sp.Expr]:
    """Each factor is solved alone, so that a double root is found. So is one at a bound."""
    slope = gap.diff(unknown)
    if not slope.has(unknown) and facts.sign(slope):
        return [_manageable(tidy(-gap.xreplace({unknown: 0}) / slope))]
    span = _range(facts, unknown)
    if not span[0] < span[1]:
        return []
    top = sp.numer(factored(gap)) if gap.is_rational_function(unknown) else _one_logarithm(gap)
    bases = [f.as_base_exp()[0] if f.is_Pow else f for f in sp.Mul.make_args(top)]
    functions = [base.xreplace({unknown: x}) for base in bases if base.has(unknown)]
    try:
        cuts = [cut for f in functions for cut in sign_chart(facts, f, span).cuts]
    except Unavailable:
        fix = "Narrow the unknowns with `assume`, and give numbers for other symbols."
        raise Unavailable("unknowns", UNSOLVED, fix) from None
    cuts += [end for end in span if end.is_finite and gap.xreplace({unknown: end}) == 0]
    return list(map(_manageable, dict.fromkeys(cuts)))


def _one_logarithm(gap: sp.Expr) -> sp.Expr:
    """c·log p − c·log(1 − p) is written with one logarithm, which can be undone."""
    logs = [node for node in sp.ordered(gap.atoms(sp.log)) if not node.is_number]
    weights = [gap.coeff(node) for node in logs]
    if len(logs) < 2 or not all(w != 0 and (w / weights[0]).is_Integer for w in weights):
        return gap
    pairs = list(zip(logs, weights, strict=True))
    inside = sp.Mul(*[node.args[0] ** (w / weights[0]) for node, w in pairs])
    rest = tidy(gap - sp.Add(*[w * node for node, w in pairs]))
    return tidy(inside - sp.exp(tidy(-rest / weights[0]))) if rest.is_number else gap


def _manageable(root: sp.Expr) -> sp.Expr:
    """An unwieldy root is taken in decimals, like one from the search."""
    if not root.is_number:
        return root
    root = in_one_fraction(root)
    return root.evalf(DIGITS) if root.has(sp.Float) or sp.count_ops(root) > LONGEST_ROOT else root


def in_one_fraction(value: sp.Expr) -> sp.Expr:
    """1 − e/(1 + e) is written 1/(1 + e), so that the ratio of two such priors cancels."""
    top, bottom = map(tidy, sp.fraction(sp.together(value)))
    if not bottom.is_Add or not bottom.has(sp.exp, sp.E):
        return tidy(value)
    return top / bottom if bottom.is_positive else tidy(-top) / tidy(-bottom)


def in_decimals(root: sp.Expr) -> sp.Expr:
    """The bound follows the decimal into every result."""
    value = root.evalf(DIGITS)
    return estimate(value, abs(value) / 10 ** (DIGITS - 10))
