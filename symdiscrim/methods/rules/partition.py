"""One variable: compare the options in pairs along the line, and keep the winners."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import sympy as sp
from flint import arb

from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.forms import exp
from symdiscrim.core.sheet import Sheet, quantity
from symdiscrim.methods.kinds import has_fair_costs, has_two_classes, is_bayes, require
from symdiscrim.methods.moments.priors import shift
from symdiscrim.methods.rules.contests import has_polynomial_leads, lead
from symdiscrim.methods.rules.densities import is_discrete, law
from symdiscrim.methods.rules.options import REJECT, Rivals, Winners, rival_pairs, savings, winners
from symdiscrim.methods.univariate.balls import enclosure, sign_at
from symdiscrim.methods.univariate.charts import Chart, compare, joined, overlay, sign
from symdiscrim.methods.univariate.laws import HALF, has_symbols, side_by_side
from symdiscrim.methods.univariate.solving import WHICH_SIDE, Span, sign_chart
from symdiscrim.methods.univariate.terms import at

MOST_CLASSES = 30
Weights = tuple[sp.Expr, ...]


@dataclass(frozen=True)
class Contest:
    """Two options on a span where no density changes its formula.

    `margin` is positive where the first is the better. It is None if the span's whole numbers
    were tried one by one.
    """

    rivals: Rivals
    weights: Weights
    margin: sp.Expr | None
    signs: Chart[int]


Contests = Chart[tuple[Contest, ...]]


@quantity(kind="internal")
def cells(s: Sheet) -> Chart[tuple[sp.Expr, ...]]:
    """The density of each class, on spans where all are smooth."""
    require(len(s.classes) <= MOST_CLASSES, f"regions are derived for up to {MOST_CLASSES} classes")
    return side_by_side([law(s, k) for k in s.classes])


def has_lead(s: Sheet, rivals: Rivals) -> bool:
    """Whether a polynomial that is already on the sheet decides between these options."""
    if not s.problem.is_normal or REJECT in rivals:
        return False
    if has_two_classes(s):
        return has_fair_costs(s)
    return has_polynomial_leads(s) and (not is_bayes(s) or s.has(lead(rivals)))


def _weights(s: Sheet, rivals: Rivals) -> Weights:
    weights = savings(s, rivals)
    if has_two_classes(s) and rivals == (0, 1) and has_fair_costs(s):
        return weights[0], -s.evaluate(weights[0] * exp(-shift()))
    return weights


@quantity(kind="internal")
def contests(s: Sheet) -> Contests:
    s[cells()]  # too many classes are refused before their pairs are weighed
    leads = {pair: s[lead(pair)] for pair in rival_pairs(s) if has_lead(s, pair)}
    weights = {pair: () if pair in leads else _weights(s, pair) for pair in rival_pairs(s)}
    return hold_contests(s, weights, leads)


def hold_contests(
    s: Sheet, weights: Mapping[Rivals, Weights], leads: Mapping[Rivals, sp.Expr] | None = None
) -> Contests:
    """Each pair is decided by its lead, or else by the sign of Σ weight × density."""
    facts, line = s.problem.assumptions, s[cells()]

    def contest(pair: Rivals, densities: tuple[sp.Expr, ...], span: Span) -> Contest:
        if leads and pair in leads:
            return Contest(pair, (), leads[pair], sign_chart(facts, leads[pair], span))
        pairs = zip(weights[pair], densities, strict=True)
        terms = [w * f for w, f in pairs if w is not sp.S.Zero and w * f != 0]
        margin = _without_counting(terms, span) if is_discrete(s) else sp.Add(*terms)
        if margin is None:
            return Contest(pair, weights[pair], None, _tried(facts, sp.Add(*terms), span))
        return Contest(pair, weights[pair], margin, sign_chart(facts, margin, span))

    held = [
        tuple(contest(pair, densities, (low, high)) for pair in weights if any(densities))
        for low, high, densities in line.spans()
    ]
    return Chart(line.ends, tuple(held))


def _without_counting(terms: list[sp.Expr], span: Span) -> sp.Expr | None:
    """Less the factorial or binomial coefficient that all share. None if values are best tried."""
    split = [term.as_independent(sp.factorial, sp.binomial, as_Add=False) for term in terms]
    if span[1] != sp.oo and len(terms) > 1:
        is_linear = len(terms) == 2 and split[0][1] == split[1][1]
        if not is_linear or span[1] - span[0] == 2:
            return None
    return sp.Add(*[rest for rest, _ in split])


def whole_numbers(span: Span) -> range:
    require(not has_symbols(*span), "the number of trials must be a number")
    return range(span[0] + HALF, span[1] + HALF)


def _tried(facts: Assumptions, margin: sp.Expr, span: Span) -> Chart[int]:
    numbers = whole_numbers(span)
    if has_symbols(margin):
        signs = [sign(facts, at(margin, sp.Integer(n)), WHICH_SIDE) for n in numbers]
    else:
        function = enclosure(margin)
        signs = [sign_at(function, arb(n)) for n in numbers]
    return joined((n - HALF, n + HALF, found) for n, found in zip(numbers, signs, strict=True))


def on_whole_numbers(facts: Assumptions, signs: Chart[int]) -> Chart[int]:
    """Each cut moved to halfway between two whole numbers. One that lies on a number is a tie."""
    why = "which whole numbers lie on each side of the threshold depends on the symbols"
    require(not has_symbols(*signs.cuts), why, "Give numbers.")
    ends, values = [signs.ends[0]], [signs.values[0]]
    for cut, value in zip(signs.cuts, signs.values[1:], strict=True):
        nearest = sp.floor(cut.evalf(60) + HALF)
        side = compare(facts, cut, nearest)
        ends += [nearest + side * HALF] if side else [nearest - HALF, nearest + HALF]
        values += [value] if side else [0, value]
    spans = Chart((*ends, signs.ends[-1]), tuple(values)).spans()
    return joined(span for span in spans if span[0] != span[1])


def decided(s: Sheet, held: Contests) -> Iterator[tuple[sp.Expr, sp.Expr, Winners]]:
    """The winners of each span, ascending. No span crosses the end of a cell."""
    facts = s.problem.assumptions
    for low, high, found in held.spans():
        if not found:
            yield low, high, ()
            continue
        charts = [on_whole_numbers(facts, c.signs) if is_discrete(s) else c.signs for c in found]
        pairs = [contest.rivals for contest in found]
        for a, b, signs in overlay(facts, charts).spans():
            yield a, b, winners(dict(zip(pairs, signs, strict=True)))
