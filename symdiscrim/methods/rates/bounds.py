"""Bounds on the least error: min(a, b) ≤ aᵗb¹⁻ᵗ for the weighted densities of each pair."""

from collections.abc import Callable
from typing import Any

import mpmath
import sympy as sp
from flint import arb

from symdiscrim.core.algebra.estimates import estimate
from symdiscrim.core.balls import Place
from symdiscrim.core.forms import (
    HALF,
    Chain,
    Form,
    Name,
    Value,
    add,
    exp,
    lift,
    log,
    multiply,
    op,
    relate,
    sqrt,
)
from symdiscrim.core.sheet import PAIR, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.densities.densities import density, spread_size
from symdiscrim.methods.densities.distances import between_means, mahalanobis, separation
from symdiscrim.methods.kinds import (
    has_two_classes,
    is_linear,
    is_quadratic,
    is_worked,
    known_sign,
    require,
)
from symdiscrim.methods.moments.inverses import INVERTED, determinant, invert, model_inverses
from symdiscrim.methods.moments.means import mean, means
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.moments.scatter import (
    class_covariance,
    covariance,
    covariance_letter,
    true_covariance,
)
from symdiscrim.methods.notation import Pair, coordinates, paired, unknown, worked_out
from symdiscrim.methods.presenting import from_decimals
from symdiscrim.methods.rates.overlap import (
    RELATIVE_ERROR,
    laws_by_variable,
    overlap_curve,
    root_share,
    worked_share,
)
from symdiscrim.methods.univariate.balls import in_decimals
from symdiscrim.methods.univariate.intervals import put_for_x

TOLERANCE, NOISE = 1e-9, 1e-18  # of the best power, and of the logarithm of the bound
MOST_INTEGRALS_WORKED = 12


def _named(base: str, accent: Any = "") -> Callable[[Sheet, Pair], Name]:
    """The letter alone for two classes, and with the pair for more."""
    return lambda s, pair: Name(base, "" if has_two_classes(s) else paired(s, "", pair).sub, accent)


def _average_symbol(s: Sheet, pair: Pair) -> Form:
    return _named("v" if s.problem.dimension == 1 else covariance_letter(s), "bar")(s, pair)


@quantity(_average_symbol, PAIR, kind="matrix")
def average_covariance(s: Sheet, pair: Pair) -> Form:
    require(is_quadratic(s), "it is defined for normal classes with their own covariances")
    return HALF * (class_covariance(pair[0]) + class_covariance(pair[1]))


INVERTED.append(average_covariance)


def _gap(s: Sheet, pair: Pair) -> Form:
    return worked_out(s, mean(pair[0]) - mean(pair[1]))


def pair_separation(s: Sheet, pair: Pair) -> Form:
    """The squared distance between two means, under the common covariance."""
    return separation() if has_two_classes(s) else mahalanobis(s, _gap(s, pair), covariance())


@quantity(_named("ρ"), PAIR)
def affinity(s: Sheet, pair: Pair) -> Form:
    """∫ √(f₁f₂)"""
    if s.problem.is_normal:
        return exp(-bhattacharyya_distance(pair))
    return multiply(root_share(*both) for both in laws_by_variable(s, pair))


@quantity(lambda s, pair: Name("d", "B") if has_two_classes(s) else paired(s, "d", pair), PAIR)
def bhattacharyya_distance(s: Sheet, pair: Pair) -> Form:
    if not s.problem.is_normal:
        return -log(affinity(pair))
    if is_linear(s):
        return op("frac", 1, 8) * pair_separation(s, pair)
    average = average_covariance(pair)
    size = average if s.problem.dimension == 1 else determinant(average)
    spreads = log(size / sqrt(spread_size(s, pair[0]) * spread_size(s, pair[1])))
    return op("frac", 1, 8) * mahalanobis(s, _gap(s, pair), average) + HALF * spreads


@called("P_B", words="bhattacharyya")
@quantity(Name("U", "B"), answer="bhattacharyya_bound")
def bhattacharyya_bound(s: Sheet) -> Form:
    return add(sqrt(prior(i) * prior(j)) * affinity((i, j)) for i, j in PAIR.indices(s))


def normal_exponent(s: Sheet, pair: Pair, t: Form) -> Form:
    """−log ∫ f₁ᵗ f₂¹⁻ᵗ for two normal classes."""
    if is_linear(s):
        return HALF * t * (1 - t) * pair_separation(s, pair)
    i, j = pair
    gap, mixed = mean(i) - mean(j), (1 - t) * class_covariance(i) + t * class_covariance(j)
    sizes = spread_size(s, i) ** (1 - t) * spread_size(s, j) ** t
    if s.problem.dimension == 1:
        return (t * (1 - t) / 2) * (gap**2 / mixed) + HALF * log(mixed / sizes)
    return (t * (1 - t) / 2) * gap.T * mixed**-1 * gap + HALF * log(op("abs", mixed) / sizes)


def _exponent(s: Sheet, pair: Pair) -> Callable[[Any], Any]:
    """The exponent as a function of t, in mpmath numbers."""
    if not s.problem.is_normal:
        curve = overlap_curve(s, pair)
        return lambda t: -mpmath.log(curve(t))

    def one_more(t: Any) -> Any:  # the exponent may be 0, of which a ball has no true digit
        return 1 + Place({}).evaluate(normal_exponent(s, pair, Value(t)), s.evaluate)

    return lambda t: mpmath.mpf(in_decimals(one_more, arb(t))) - 1


def _least(convex: Callable[[Any], Any]) -> Any:
    """Where on [0, 1] a convex function is least, by golden section."""
    ratio = (mpmath.sqrt(5) - 1) / 2
    low, high, inner = mpmath.mpf(0), mpmath.mpf(1), ratio
    best = convex(inner)
    while abs(high - low) > TOLERANCE:
        trial = high - ratio * (high - low)
        if (value := convex(trial)) < best:
            high, inner, best = inner, trial, value
        else:
            low, high = high, trial
    return min(0, 1, inner, key=convex)


@quantity(None, PAIR, kind="internal")
def chernoff_search(s: Sheet, pair: Pair) -> tuple[sp.Expr, sp.Expr]:
    """The best power, and the bound there."""
    require(not s.problem.symbols, "the best power has no closed form", "Give numbers.")
    with mpmath.workdps(30):
        exponent = _exponent(s, pair)
        first, second = (mpmath.log(s[prior(k)].evalf(30)) for k in pair)

        def log_bound(t: Any) -> Any:
            return t * first + (1 - t) * second - exponent(t)

        least = log_bound(power := _least(log_bound))
        bound = estimate(mpmath.exp(least), mpmath.exp(least) * RELATIVE_ERROR * (1 - least / 100))
        if isinstance(power, int):
            return sp.Integer(power), bound
        return estimate(power, _reach(log_bound, power)), bound


def _reach(convex: Callable[[Any], Any], power: Any) -> float:
    """How far off the least point may lie: as far as the function stays flat to within noise."""
    reach, level = TOLERANCE, convex(power) + NOISE
    while any(convex(t) <= level for t in (power - reach, power + reach) if 0 <= t <= 1):
        reach *= 4
    return reach


def has_closed_power(s: Sheet, pair: Pair) -> bool:
    """With one covariance the exponent is t(1 − t)Δ²/2."""
    return is_linear(s) and s.evaluate(pair_separation(s, pair)) != 0


def free_power(s: Sheet, pair: Pair) -> Form:
    """The stationary point of the bound, which may lie outside [0, 1]."""
    first, second = map(prior, pair)
    return HALF if s[first] == s[second] else HALF - log(first / second) / pair_separation(s, pair)


@quantity(lambda s, pair: Name("β", "0") if has_two_classes(s) else paired(s, "β", pair), PAIR)
def chernoff_power(s: Sheet, pair: Pair) -> Form | sp.Expr:
    if not has_closed_power(s, pair):
        return s[chernoff_search(pair)][0]
    for end, side in ((0, -1), (1, 1)):
        if known_sign(s, s.evaluate(free_power(s, pair) - end), "the best power") == side:
            return lift(end)
    return free_power(s, pair)


def _weight(pair: Pair, t: Form) -> Form:
    return prior(pair[0]) ** t * prior(pair[1]) ** (1 - t)


@quantity(lambda s, pair: Name("U", "C") if has_two_classes(s) else paired(s, "U", pair), PAIR)
def chernoff_term(s: Sheet, pair: Pair) -> Form | sp.Expr:
    if has_closed_power(s, pair):
        t = chernoff_power(pair)
        return _weight(pair, t) * exp(-normal_exponent(s, pair, t))
    if s.has(affinity(pair)) and s[affinity(pair)] == 0:
        return lift(0)
    return s[chernoff_search(pair)][1]


@quantity(lambda s, pair: _named("I")(s, pair).of(chernoff_power(pair)), PAIR)
def chernoff_integral(s: Sheet, pair: Pair) -> sp.Expr:
    """∫ f₁ᵗ f₂¹⁻ᵗ at the best power, with the error bounds of the search."""
    return s.evaluate(chernoff_term(pair) / _weight(pair, chernoff_power(pair)))


@quantity(Name("U", "C"), answer="chernoff_bound")
def chernoff_bound(s: Sheet) -> Form:
    return add(s.refs(chernoff_term))


def _power(s: Sheet) -> Form:
    return Value(unknown(s, "beta", "tau"))


def explain_moments(d: Derivation) -> None:
    """Derive what a distance between normal classes is made of."""
    s = d.sheet
    if s.problem.is_normal and s.problem.separation is None:
        d.need(means, model_inverses)
        if is_linear(s) and has_two_classes(s):
            d.need(between_means)


def _inequality(d: Derivation) -> None:
    s, t = d.sheet, _power(d.sheet)
    explain_moments(d)
    d.part("bounds.title")
    first, second = (prior(k) * density(k) for k in range(2))
    d.step(
        "bounds.inequality",
        lesser=op("min", first, second),
        mean=first**t * second ** (1 - t),
        range=Chain((lift(0), t, lift(1)), ("≤", "≤")),
    )
    if is_linear(s) and true_covariance(s, 0) != covariance():
        d.step("bounds.pooled")
    if not has_two_classes(s):
        d.step("bounds.pairs")


@explains(bhattacharyya_bound)
def bhattacharyya(d: Derivation) -> None:
    s = d.sheet
    d.need(_inequality)
    d.part("bounds.title")
    for average in s.refs(average_covariance) if is_quadratic(s) else ():
        d.step("bounds.average", d.chain(average))
        if s.problem.dimension > 1:
            invert(d, average)
    words = {"half": HALF, "root": sqrt(density(0) * density(1))}
    if s.problem.is_normal:
        d.step("bounds.distance", *map(d.chain, s.refs(bhattacharyya_distance)))
        chains = [d.chain(ref, numbers=False) for ref in s.refs(affinity)]
        d.step("bounds.affinity_normal", *chains, **words)
    else:
        lines = [line for pair in PAIR.indices(s) for line in _affinity_lines(d, pair)]
        key = "bounds.affinity_product" if s.problem.dimension > 1 else "bounds.affinity"
        d.step(key, *lines, **words)
    bound = bhattacharyya_bound()
    is_short = not any(s[ref].is_Add for ref in s.refs(affinity))
    d.step("bounds.bhattacharyya", d.chain(bound) if is_short else from_decimals(d, bound))


def _integrals(s: Sheet, pair: Pair, t: sp.Expr) -> list[list[Form]]:
    """Return the links by which each variable's integral is worked, unless there are too many."""
    if len(s.refs(affinity)) * s.problem.dimension > MOST_INTEGRALS_WORKED:
        return []
    shares = zip(laws_by_variable(s, pair), coordinates(s), strict=True)
    return [[put_for_x(s, link, Value(x)) for link in worked_share(*both, t)] for both, x in shares]


def _affinity_lines(d: Derivation, pair: Pair) -> list[Form]:
    s, ref = d.sheet, affinity(pair)
    integrals, is_exact = _integrals(s, pair, sp.S.Half), not s[ref].is_Add
    if s.problem.dimension == 1 or not integrals:
        return [d.result(ref, *[link for links in integrals for link in links], exact=is_exact)]
    values = [s.evaluate(Value(root_share(*both))) for both in laws_by_variable(s, pair)]
    lines = [equalities(*links, d.show(v)) for links, v in zip(integrals, values, strict=True)]
    return [*lines, d.result(ref, multiply(values), exact=is_exact)]


@explains(chernoff_bound)
def chernoff(d: Derivation) -> None:
    s, t, pairs = d.sheet, _power(d.sheet), list(PAIR.indices(d.sheet))
    d.need(_inequality)
    d.part("bounds.title")
    integral = Name("I").of(t)
    words = {"bound": _weight((0, 1), t) * integral, "integral": integral}
    if s.problem.is_normal:
        exponent = normal_exponent(s, (0, 1), t)
        numbers = [d.substituted(exponent)] if is_worked(s) else []
        psi = equalities(Name("ψ").of(t), d.written(exponent), *numbers)
        d.step("bounds.exponent_normal", psi, relate(integral, "=", exp(-Name("ψ").of(t))), **words)
    else:
        _chernoff_integral(d, integral, words)
    if all(has_closed_power(s, pair) for pair in pairs):
        _closed_power(d)
    else:
        found = [(chernoff_power(pair), chernoff_integral(pair)) for pair in pairs]
        lines = [op("list", *[d.result(ref, exact=False) for ref in refs]) for refs in found]
        d.step("bounds.power_numerical", *lines)
    terms = [_term_line(d, pair) for pair in pairs]
    total = [] if has_two_classes(s) else [from_decimals(d, chernoff_bound())]
    d.step("bounds.chernoff", *terms, *total)


def _chernoff_integral(d: Derivation, integral: Form, words: dict[str, Form]) -> None:
    s = d.sheet
    lines = _integrals(s, (0, 1), s.evaluate(_power(s)))
    if len(lines) == 1:
        lines[0].insert(0, integral)
    key = "bounds.integral_product" if s.problem.dimension > 1 else "bounds.integral"
    d.step(key, *[equalities(*links) for links in lines if len(links) > 1], **words)


def _closed_power(d: Derivation) -> None:
    s, t = d.sheet, _power(d.sheet)
    slope = log(prior(0) / prior(1)) - HALF * (1 - 2 * t) * pair_separation(s, (0, 1))
    lines = []
    for pair in PAIR.indices(s):
        ref, free = chernoff_power(pair), free_power(s, pair)
        if s[ref] != (value := s.evaluate(free)):
            links = d.written(free), d.substituted(free), *(d.decimal(value) or [d.show(value)])
            lines.append(equalities(*links))
        lines.append(d.chain(ref))
    d.step("bounds.power", *lines, slope=slope)


def _term_line(d: Derivation, pair: Pair) -> Form:
    """With two classes, the one pair's term is the bound itself."""
    s, term = d.sheet, chernoff_term(pair)
    searched = _weight(pair, chernoff_power(pair)) * chernoff_integral(pair)
    formula = (s.formula(term) if has_closed_power(s, pair) else None) or searched
    d.finds(term)
    ref = chernoff_bound() if has_two_classes(s) else term
    return d.result(ref, formula, *d.numbers(term, formula), exact=False)
