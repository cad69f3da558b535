"""One variable: compare the options in pairs along the line, and keep the winners."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import sympy as sp
from flint import arb

from symdiscrim.core import forms
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.errors import words
from symdiscrim.core.forms import Form, Relation, Value, add, exp, relate
from symdiscrim.core.sheet import Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation, iff, table
from symdiscrim.core.writing.display import scaled
from symdiscrim.core.writing.steps import Inline
from symdiscrim.methods.decisions.leads import has_polynomial_leads, lead
from symdiscrim.methods.decisions.odds import RATIO, tipping
from symdiscrim.methods.decisions.options import (
    REJECT,
    Rivals,
    Winners,
    rival_pairs,
    saving,
    savings,
    verdict_of,
    winners,
)
from symdiscrim.methods.decisions.shift import shift
from symdiscrim.methods.densities.densities import density, is_discrete, law
from symdiscrim.methods.kinds import has_fair_costs, has_two_classes, is_bayes, require
from symdiscrim.methods.notation import X
from symdiscrim.methods.presenting import in_brief, is_short, statistic
from symdiscrim.methods.univariate.balls import enclosure, sign_at
from symdiscrim.methods.univariate.charts import Chart, compare, joined, overlay, sign
from symdiscrim.methods.univariate.inequalities import find_roots, is_linear_in_x, reduced
from symdiscrim.methods.univariate.intervals import either, interval, span_form
from symdiscrim.methods.univariate.laws import HALF, has_symbols, side_by_side
from symdiscrim.methods.univariate.solving import WHICH_SIDE, Span, sign_chart
from symdiscrim.methods.univariate.terms import at, x

MOST_CLASSES = 30
Weights = tuple[sp.Expr, ...]
MOST_CONTESTS = 3  # that are shown even if they bound no region
LONGEST_END = 7  # nodes in a threshold that is written out in its regions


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
    require(
        len(s.classes) <= MOST_CLASSES,
        words("regions are derived for up to {most} classes", most=MOST_CLASSES),
    )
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


def cell_form(s: Sheet, span: Span) -> Form:
    margin = HALF * int(is_discrete(s))
    return span_form((span[0] + margin, span[1] - margin), is_discrete(s))


def explain_contest(
    d: Derivation, contest: Contest, densities: Sequence[sp.Expr], is_sole: bool
) -> None:
    s, span = d.sheet, (contest.signs.ends[0], contest.signs.ends[-1])
    names = {
        "first": verdict_of(s, contest.rivals[:1]),
        "second": verdict_of(s, contest.rivals[1:]),
    }
    if contest.margin is None:
        _table_of_counts(d, contest, names)
    else:
        plain, links = reduced(d, contest.margin, span)
        if not contest.weights and not has_two_classes(s):
            d.step("regions.lead", d.chain(lead(contest.rivals), numbers=False), **names)
        key = "regions.against_rejection" if REJECT in contest.rivals else "regions.prefer"
        d.step(key, iff(*_comparisons(d, contest, densities), *links), **names)
        find_roots(d, plain, contest.signs, listed=not is_sole or is_discrete(s))
        if not (contest.signs.cuts and (is_sole or is_linear_in_x(plain))):
            _conclude(d, contest, plain, names)


def _comparisons(d: Derivation, contest: Contest, densities: Sequence[sp.Expr]) -> list[Form]:
    """Return the comparison of two options in symbols, and then in numbers."""
    s, pair = d.sheet, contest.rivals
    if not contest.weights:
        return [d.written(relate(lead(pair), ">", 0))]
    terms = {k: w for k, w in enumerate(contest.weights) if w * densities[k] != 0}
    formulas = {k: _formula(d, k, densities[k]) for k in terms}
    if has_two_classes(s) and REJECT in pair and (ratio := tipping(s, pair)) is not None:
        relation: Relation = ">" if s.sign(terms[0]) == 1 else "<"
        links = [
            relate(RATIO, relation, ratio),
            relate(formulas[0] / formulas[1], relation, s[ratio]),
        ]
        return [d.written(link) for link in links]
    sides = [[k for k, w in terms.items() if (s.sign(w) == -1) == right] for right in (False, True)]
    in_symbols = [
        add(_stake(s, k, pair[:: 1 - 2 * i]) * density(k) for k in side)
        for i, side in enumerate(sides)
    ]
    in_numbers = [
        add(_times(d, (1 - 2 * i) * terms[k], formulas[k]) for k in side)
        for i, side in enumerate(sides)
    ]
    return [d.written(relate(left, ">", right)) for left, right in (in_symbols, in_numbers)]


def _stake(s: Sheet, k: int, pair: Sequence[int | str]) -> Form:
    """Return the weight of a class's density, which is its prior if every mistake costs 1."""
    weighted = saving(s, k, pair[0], pair[1])
    is_plain = not s.problem.has_costs and REJECT not in pair
    return forms.children(weighted)[0] if is_plain else weighted


def _times(d: Derivation, weight: sp.Expr, formula: Form) -> Form:
    return scaled(weight, formula, d.sheet.style) if weight == 1 else Value(weight) * formula


def _formula(d: Derivation, k: int, formula: sp.Expr) -> Form:
    """Return the density as the problem states it, unless an absolute value has been resolved."""
    own = law(d.sheet, k)
    stated = [
        w for piece, w in zip(own.pieces, own.written, strict=True) if piece.formula == formula
    ]
    return d.written(stated[0]) if stated else d.show(formula)


def _table_of_counts(d: Derivation, contest: Contest, names: dict[str, Inline]) -> None:
    s, numbers = d.sheet, whole_numbers((contest.signs.ends[0], contest.signs.ends[-1]))
    weights = list(enumerate(contest.weights))
    sides = [[(k, i * w) for k, w in weights if w != 0 and (s.sign(w) or 1) == i] for i in (1, -1)]
    header = [
        add(_stake(s, k, contest.rivals[:: 1 - 2 * i]) * density(k) for k, _ in side)
        for i, side in enumerate(sides)
    ]

    def row(count: int) -> list[Inline]:
        n = sp.Integer(count)
        sums = [s.evaluate(add(w * law(s, k).height(n) for k, w in side)) for side in sides]
        write = in_brief if all(value.is_Rational for value in sums) else statistic
        return [Value(n), *[write(d, value) for value in sums]]

    d.step("regions.tried", table([X, *header], numbers, row), **names)


def _conclude(d: Derivation, contest: Contest, plain: sp.Expr, names: dict[str, Inline]) -> None:
    s, signs = d.sheet, contest.signs
    if not signs.cuts:
        winner = contest.rivals[signs.values[0] < 0 :][:1]
        may_touch = plain.has(x) and not is_linear_in_x(plain)
        key = {1: "throughout" if may_touch else "holds", 0: "equal", -1: "fails"}[signs.values[0]]
        d.step(f"regions.{key}", **names, winner=verdict_of(s, winner))
    else:
        spans = [[_rounded(d, end) for end in span] for *span, sign in signs.spans() if sign > 0]
        where = either([interval(low, high, [False, False]) for low, high in spans])
        d.step("regions.preferred", where=where, **names)


def _rounded(d: Derivation, end: sp.Expr) -> Form | None:
    if end.is_infinite:
        return None
    return d.show(end) if is_short(d, end, LONGEST_END) else in_brief(d, end)
