"""Working for the Bhattacharyya and Chernoff bounds."""

from symdiscrim.core.forms import HALF, Chain, Form, Name, Value, exp, lift, log, op, relate, sqrt
from symdiscrim.core.sheet import PAIR, Sheet
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import has_two_classes, is_linear, is_quadratic
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.moments.scatter import covariance, model_covariance, true_covariance
from symdiscrim.methods.notation import unknown
from symdiscrim.methods.rates.bounds import (
    affinity,
    average_covariance,
    bhattacharyya_bound,
    bhattacharyya_distance,
    chernoff_bound,
    chernoff_power,
    chernoff_term,
    has_closed_power,
    pair_separation,
)
from symdiscrim.methods.rules.densities import density, spread_size
from symdiscrim.methods.working.distances import between_means
from symdiscrim.methods.working.inverses import invert, model_inverses
from symdiscrim.methods.working.summaries import means


def _power(s: Sheet) -> Form:
    return Value(unknown(s, "beta", "tau"))


def _inequality(d: Derivation) -> None:
    s, t = d.sheet, _power(d.sheet)
    if s.problem.is_normal and s.problem.separation is None:
        d.need(means, model_inverses, *[between_means] * (is_linear(s) and has_two_classes(s)))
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
    s, t = d.sheet, _power(d.sheet)
    d.need(_inequality)
    d.part("bounds.title")
    for average in s.refs(average_covariance) if is_quadratic(s) else ():
        d.step("bounds.average", d.chain(average))
        if s.problem.dimension > 1:
            invert(d, average)
    half = relate(t, "=", HALF)
    if s.problem.is_normal:
        d.step("bounds.distance", *map(d.chain, s.refs(bhattacharyya_distance)))
    key = "bounds.affinity_normal" if s.problem.is_normal else "bounds.affinity"
    root = sqrt(density(0) * density(1))
    chains = [d.chain(ref, numbers=False) for ref in s.refs(affinity)]
    d.step(key, *chains, half=half, root=root)
    is_short = not any(s[ref].is_Add for ref in s.refs(affinity))
    d.step("bounds.bhattacharyya", d.chain(bhattacharyya_bound(), numbers=is_short, exact=is_short))


def _exponent(s: Sheet) -> Form:
    """−log ∫ f₁ᵗ f₂¹⁻ᵗ for two normal classes."""
    t = _power(s)
    first, second = (model_covariance(s, k) for k in range(2))
    gap, mixed = mean(0) - mean(1), (1 - t) * first + t * second
    sizes = spread_size(s, 0) ** (1 - t) * spread_size(s, 1) ** t
    if s.problem.dimension == 1:
        return (t * (1 - t) / 2) * (gap**2 / mixed) + HALF * log(mixed / sizes)
    return (t * (1 - t) / 2) * gap.T * mixed**-1 * gap + HALF * log(op("abs", mixed) / sizes)


@explains(chernoff_bound)
def chernoff(d: Derivation) -> None:
    s, t = d.sheet, _power(d.sheet)
    d.need(_inequality)
    d.part("bounds.title")
    k = Name("ψ").of(t)
    bound = prior(0) ** t * prior(1) ** (1 - t) * exp(-k)
    if is_linear(s):
        exponent = HALF * t * (1 - t) * pair_separation(s, (0, 1))
        d.step("bounds.exponent_normal", relate(k, "=", exponent), bound=bound)
    elif s.problem.is_normal:
        d.step("bounds.exponent_normal", relate(k, "=", _exponent(s)), bound=bound)
    is_closed = all(has_closed_power(s, pair) for pair in PAIR.indices(s))
    key = "bounds.power" if is_closed else "bounds.power_numerical"
    d.step(key, *map(d.chain, s.refs(chernoff_power)))
    terms = [] if has_two_classes(s) else s.refs(chernoff_term)
    chains = [d.chain(ref, numbers=False, exact=False) for ref in (*terms, chernoff_bound())]
    d.step("bounds.chernoff", *chains)
