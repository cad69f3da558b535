"""The level for one variable with any densities.

The rule at level h gives the first class the places where log(f₁/f₂) + h > 0. Where a single
threshold moves with h, or a symmetric pair, the condition is then solved for that threshold.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import sympy as sp
from flint import arb

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.errors import Unavailable, words
from symdiscrim.core.families.family import LINE
from symdiscrim.core.sheet import Sheet, quantity
from symdiscrim.methods.calibration.target import DIGITS, excess, level_where_zero, side_of_ties
from symdiscrim.methods.decisions.contests import cells, decided, hold_contests, whole_numbers
from symdiscrim.methods.decisions.options import Winners
from symdiscrim.methods.densities.densities import is_discrete, law, log_quotient
from symdiscrim.methods.kinds import require
from symdiscrim.methods.univariate.balls import enclosure, precision, settled
from symdiscrim.methods.univariate.charts import Chart, compare, joined, sign, values_at
from symdiscrim.methods.univariate.integrals import antiderivative
from symdiscrim.methods.univariate.isolation import between_turns
from symdiscrim.methods.univariate.laws import HALF, has_symbols
from symdiscrim.methods.univariate.solving import Span, is_solvable, sign_chart
from symdiscrim.methods.univariate.terms import at, logarithm, x

Stretch = tuple[sp.Expr, sp.Expr, Winners]
Moving = Mapping[sp.Expr, sp.Expr]  # cuts, each as a function of the threshold x
FIRST: Winners = (0,)
SECOND: Winners = (1,)
BOTH = (0, 1)
MOST_COUNTS = 20_000  # at which a threshold is sought
LEAST_LEAD = 1e-15  # over a level that was found numerically


@dataclass(frozen=True)
class Calibration:
    chart: Chart[Winners]
    level: sp.Expr | None  # None if one class gets all that it can use before the condition holds
    template: Chart[Winners] | None = None  # the chart with its threshold still unknown, as x
    errors: tuple[sp.Expr, ...] = ()  # of the template
    threshold: sp.Expr | None = None
    span: Span = LINE  # in which the threshold was sought
    slope: int = 0  # of a ratio that is monotone
    ties: tuple[Span, ...] = ()  # where the ratio equals its threshold
    either_way: Sequence[Chart[Winners]] = ()  # as the tied counts go to each class
    tied_to: int = 0
    is_met: bool = True  # False if only randomising at the tied counts meets the condition
    favoured: Winners = ()  # with no level, the class chosen wherever it occurs


@quantity(kind="internal")
def calibration(s: Sheet) -> Calibration:
    if not is_discrete(s) and (found := _monotone(s)):
        return found
    why = "with symbols, the threshold is derived for a continuous, monotone likelihood ratio"
    require(not has_symbols(*s[cells()].ends, *sum(s[cells()].values, ())), why, "Give numbers.")
    for side, usual in ((1, SECOND), (-1, FIRST)):
        extreme = joined((a, b, _sure(f, usual)) for a, b, f in s[cells()].spans())
        if side * _excess_sign(s, extreme) <= 0:
            return Calibration(extreme, None, favoured=usual)

    def excess_at(place: sp.Expr, tied_to: Winners) -> int:
        return _excess_sign(s, _given(_rule(s, _level_at(s, place)), tied_to))

    places = _jumps(s)
    i = bisect_left(places, True, key=lambda place: excess_at(place, FIRST) <= 0)
    if i < len(places) and excess_at(places[i], SECOND) >= 0:
        return (_at_count if is_discrete(s) else _on_flat)(s, _level_at(s, places[i]))
    require(not is_discrete(s), "the threshold lies too far out in the tail")
    return _by_search(s)


def by_ratio(s: Sheet, ratio: sp.Expr) -> Winners:
    """The class chosen at this likelihood ratio; none if it cannot be told from the threshold."""
    found = s[calibration()]
    if found.level is None:
        return tuple(found.favoured)
    lead = settled(logarithm(ratio) + found.level)
    side = None if lead.is_Float and abs(lead) < LEAST_LEAD else s.sign(lead)
    return () if not side else FIRST if side > 0 else SECOND


def _sure(densities: Sequence[sp.Expr], usual: Winners) -> Winners:
    possible = tuple(k for k, density in enumerate(densities) if density != 0)
    return usual if possible == BOTH else possible


def _rule(s: Sheet, level: sp.Expr) -> list[Stretch]:
    """Decide counts by their log ratio if it is linear, since exp(level) can be huge."""
    ratios = [log_quotient(*densities) for densities in s[cells()].values if any(densities)]
    if is_discrete(s) and len(ratios) == 1 and ratios[0] and ratios[0].is_polynomial(x):
        held = hold_contests(s, {BOTH: ()}, {BOTH: tidy(ratios[0] + level)})
    else:
        held = hold_contests(s, {BOTH: (sp.exp(level), sp.S.NegativeOne)})
    return list(decided(s, held))


def _given(stretches: Iterable[Stretch], winner: Winners) -> Chart[Winners]:
    """Return the chart in which every tie goes to `winner`."""
    return joined((a, b, winner if best == BOTH else best) for a, b, best in stretches)


def errors_of(s: Sheet, chart: Chart[Winners], moving: Moving | None = None) -> list[sp.Expr]:
    def error(k: int) -> sp.Expr:
        own, ends = law(s, k), moving or {}
        parts = [p for a, b, best in chart.spans() if best == (1 - k,) for p in own.parts((a, b))]
        masses = [own.part_mass(ends.get(a, a), ends.get(b, b), f) for a, b, f in parts]
        return settled(tidy(sp.Add(*masses)))

    return [error(0), error(1)]


def _excess_sign(s: Sheet, chart: Chart[Winners]) -> int:
    return sign(s.problem.assumptions, excess(s, errors_of(s, chart)), "the form of the rule")


def _level_at(s: Sheet, place: sp.Expr) -> sp.Expr:
    """The level at which the classes tie there."""
    both = values_at(s.problem.assumptions, s[cells()], place)
    return settled(-at(next(r for f in both if (r := log_quotient(*f)) is not None), place))


def _solved(
    s: Sheet, chart: Chart[Winners], moving: Moving, span: Span, found: sp.Expr | None = None
) -> Calibration | None:
    """Place the moving cuts where the condition holds; return None if that is outside the span.

    A decimal already `found` serves where there is no closed form.
    """
    facts = s.problem.assumptions
    if any(antiderivative(f) is None for both in s[cells()].values for f in both):
        return None
    equation = excess(s, errors := tuple(errors_of(s, chart, moving)))
    is_sought = found is None or is_solvable(facts, equation, span)
    if len(roots := sign_chart(facts, equation, span).cuts if is_sought else (found,)) != 1:
        return None
    template = Chart(tuple(moving.get(end, end) for end in chart.ends), chart.values)
    ends = tuple(settled(at(end, roots[0])) for end in template.ends)
    level = _level_at(s, roots[0])
    return Calibration(Chart(ends, chart.values), level, template, errors, roots[0], span)


def _inside(low: sp.Expr, high: sp.Expr) -> sp.Expr:
    if low == -sp.oo:
        return sp.S.Zero if high == sp.oo else high - 1
    return low + 1 if high == sp.oo else (low + high) / 2


def _monotone(s: Sheet) -> Calibration | None:
    spans = list(s[cells()].spans())
    occupied = [i for i, (*_, densities) in enumerate(spans) if any(densities)]
    low, high, densities = spans[i := occupied[0]]
    if len(occupied) > 1:
        return None
    slope = logarithm(densities[0] / densities[1]).diff(x)
    slopes = sign_chart(s.problem.assumptions, slope, (low, high)).values
    if slopes not in ((1,), (-1,)):
        return None
    cut, (left, right) = _inside(low, high), (SECOND, FIRST)[:: slopes[0]]
    outside = [(a, b, ()) for a, b, _ in spans]
    chart = joined([*outside[:i], (low, cut, left), (cut, high, right), *outside[i + 1 :]])
    try:
        found = _solved(s, chart, {cut: x}, (low, high))
    except Unavailable:  # a search does not need every root of the condition
        return None
    return found and replace(found, slope=slopes[0])


def _by_search(s: Sheet) -> Calibration:
    facts, line = s.problem.assumptions, s[cells()]
    ratios = [log_quotient(*densities) for densities in line.values]
    slopes = [
        sign_chart(facts, sp.diff(ratio or 0, x), (low, high))
        for ratio, (low, high, _) in zip(ratios, line.spans(), strict=True)
    ]

    def stretches(level: sp.Expr) -> Iterator[Stretch]:
        for densities, ratio, slope in zip(line.values, ratios, slopes, strict=True):
            if ratio is None:
                yield slope.ends[0], slope.ends[-1], _sure(densities, BOTH)
            else:
                signs = between_turns(ratio + level, slope)
                yield from signs.map(lambda side: SECOND if side < 0 else FIRST).spans()

    def falling(level: sp.Expr) -> sp.Expr:
        """Make the cuts exact first, so that one less a probability keeps its digits."""
        found = joined(stretches(level))
        ends = tuple(sp.Rational(end) if end.is_Float else end for end in found.ends)
        return excess(s, errors_of(s, Chart(ends, found.values)))

    level = level_where_zero(falling)
    chart = joined(stretches(level))
    free = [cut for cut in chart.cuts if cut not in line.ends]
    moving = {free[-1]: x} if len(free) == 1 else _mirrored(s, free) if len(free) == 2 else None
    if moving:
        span = next((a, b) for a, b, _ in line.spans() if compare(facts, free[-1], b) < 0)
        if len(free) == 2:
            span = sp.Max(span[0], at(moving[free[0]], sp.S.Zero) / 2), span[1]
        if found := _solved(s, chart, moving, span, free[-1]):
            return found
    ends = tuple(end.evalf(DIGITS) if end.is_Float else end for end in chart.ends)
    return Calibration(Chart(ends, chart.values), level.evalf(DIGITS))


def _mirrored(s: Sheet, cuts: Sequence[sp.Expr]) -> Moving | None:
    """Two cuts that lie at equal distances from a centre of symmetry of the ratio."""
    near, far = sorted(abs(cut.evalf(5)) for cut in cuts)
    if 0 < near * 10**DIGITS < far:  # as a difference from the far cut, it would lose its digits
        return None
    total = sp.Rational((cuts[0] + cuts[1]).evalf(2 * DIGITS, chop=True)).limit_denominator(10**9)
    sides = [log_quotient(*values_at(law(s, 0).facts, s[cells()], cut)[0]) for cut in cuts]
    if sides[0] is None or sides[1] is None or tidy(at(sides[0], total - x) - at(sides[1], x)) != 0:
        return None
    return {cuts[0]: total - x, cuts[1]: x}


def _jumps(s: Sheet) -> list[sp.Expr]:
    """A place for each level at which the errors jump, in ascending order of level."""
    places: list[tuple[float, sp.Expr]] = []
    for low, high, densities in s[cells()].spans():
        if (ratio := log_quotient(*densities)) is None:
            continue
        if is_discrete(s):
            function = enclosure(ratio)
            with precision():
                counts = whole_numbers((low, _reach(s) if high == sp.oo else high))
                places += [(-float(function(arb(n))), sp.Integer(n)) for n in counts]
        elif not ratio.has(x):
            places.append((-float(ratio), _inside(low, high)))
    return [place for _, place in sorted(places)]


def _reach(s: Sheet) -> sp.Expr:
    """Return the end of the counts at which either class has any probability to speak of."""
    if (last := max(law(s, k).last_count for k in s.classes)) > MOST_COUNTS:
        why = words("the threshold is sought among at most {most} counts", most=MOST_COUNTS)
        raise Unavailable("", why)
    return last + HALF


def _ties(stretches: Iterable[Stretch]) -> tuple[Span, ...]:
    return tuple((a, b) for a, b, best in joined(stretches).spans() if best == BOTH)


def _at_count(s: Sheet, level: sp.Expr) -> Calibration:
    stretches = _rule(s, level)
    charts = [_given(stretches, winner) for winner in (FIRST, SECOND)]
    tied_to, is_met = side_of_ties(s, [errors_of(s, chart) for chart in charts])
    return Calibration(
        charts[tied_to],
        level,
        ties=_ties(stretches),
        either_way=charts,
        tied_to=tied_to,
        is_met=is_met,
    )


def _on_flat(s: Sheet, level: sp.Expr) -> Calibration:
    """The tied spans go to the first class one by one, and the last of them only in part."""
    stretches = _rule(s, level)
    ties, tied = _ties(stretches), [i for i, each in enumerate(stretches) if each[2] == BOTH]
    around = [best for *_, best in stretches]
    from_right = SECOND in around[: tied[0]][-1:] or FIRST in around[tied[-1] + 1 :][:1]
    for i in reversed(tied) if from_right else tied:
        low, high, _ = stretches[i]
        if not _excess_sign(s, _given(stretches, SECOND)):
            break
        stretches[i] = low, high, FIRST
        if _excess_sign(s, _given(stretches, SECOND)) < 0:
            cut, (left, right) = _inside(low, high), (FIRST, SECOND)[:: -1 if from_right else 1]
            stretches[i : i + 1] = (low, cut, left), (cut, high, right)
            if not (found := _solved(s, _given(stretches, SECOND), {cut: x}, (low, high))):
                raise Unavailable("", "the densities have no integral in closed form")
            return replace(found, ties=ties)
    return Calibration(_given(stretches, SECOND), level, ties=ties)
