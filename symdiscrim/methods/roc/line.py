"""The stages of one continuous variable, as a threshold on its likelihood ratio comes down.

The line falls into arcs, on each of which the log ratio is monotone or constant. Between two
levels at which an arc begins or ends, the same arcs are being swept.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.decisions.contests import cells
from symdiscrim.methods.densities.densities import log_quotient
from symdiscrim.methods.kinds import require
from symdiscrim.methods.roc.stages import ORIGIN, Chances, Stage, Sweep, moved, with_cut
from symdiscrim.methods.univariate.charts import compare, in_groups
from symdiscrim.methods.univariate.integrals import antiderivative, integral, limit
from symdiscrim.methods.univariate.intervals import span_form
from symdiscrim.methods.univariate.inverting import HEIGHT, composed, inverse
from symdiscrim.methods.univariate.solving import Span, sign_chart
from symdiscrim.methods.univariate.terms import at, x

MOST_ARCS = 12
NO_FORMULA = "the curve has no closed form", "Give numbers for the symbols."


@dataclass(frozen=True)
class Arc:
    span: Span
    densities: tuple[sp.Expr, ...]
    ratio: sp.Expr  # the logarithm of the second density over the first
    slope: int = 0

    @property
    def peak(self) -> sp.Expr:
        """The end at which the ratio is greatest."""
        return self.span[self.slope > 0]

    def up_to(self, cut: sp.Expr) -> Span:
        """From the peak to a cut."""
        return (cut, self.peak) if self.slope > 0 else (self.peak, cut)


def _arcs(s: Sheet) -> Iterator[Arc]:
    for low, high, (first, second) in s[cells()].spans():
        if (ratio := log_quotient(second, first)) is None:
            if first != 0 or second != 0:
                yield Arc((low, high), (first, second), sp.oo if first == 0 else -sp.oo)
            continue
        slopes = sign_chart(s.problem.assumptions, ratio.diff(x), (low, high))
        yield from (Arc((a, b), (first, second), ratio, slope) for a, b, slope in slopes.spans())


def _levels(facts: Assumptions, arc: Arc) -> list[sp.Expr]:
    """The greatest and the least value of the log ratio."""
    if not arc.slope:
        return [arc.ratio] * 2

    def level(end: sp.Expr, side: str, unbounded: sp.Expr) -> sp.Expr:
        is_unbounded = end.is_infinite and arc.ratio.is_polynomial(x)
        return arc.slope * unbounded if is_unbounded else limit(facts, arc.ratio, end, side)

    return [level(arc.span[1], "-", sp.oo), level(arc.span[0], "+", -sp.oo)][:: arc.slope]


def _masses(facts: Assumptions, parts: Sequence[tuple[Arc, Span]]) -> list[sp.Expr]:
    return [sum(integral(facts, arc.densities[k], span) for arc, span in parts) for k in (0, 1)]


def stages_of_line(s: Sheet) -> tuple[Stage, ...]:
    facts, arcs = s.problem.assumptions, list(_arcs(s))
    is_elementary = all(antiderivative(f) is not None for arc in arcs for f in arc.densities)
    is_few = len(arcs) <= MOST_ARCS or not any(arc.slope for arc in arcs)
    require(is_elementary and is_few, *NO_FORMULA)
    require(not sp.Tuple(*[arc.span for arc in arcs]).has(sp.Float), *NO_FORMULA)
    if len(arcs) == 1 and arcs[0].slope:  # with no levels to order, symbols need no more facts
        return (_swept(facts, ORIGIN, arcs),)
    ranges = [_levels(facts, arc) for arc in arcs]
    ends = [(level, i) for i, both in enumerate(ranges) for level in both]
    stages: list[Stage] = []
    active: dict[int, Arc] = {}  # what is left of each arc that has been begun
    for group in in_groups(ends, lambda a, b: compare(facts, b[0], a[0])):
        level, met = group[0][0], dict.fromkeys(i for _, i in group)
        if active:
            parts = {i: a if i in met else _above(facts, a, level) for i, a in active.items()}
            stages.append(_swept(facts, _reached(stages), list(parts.values())))
            active = {i: _rest(arc, parts[i]) for i, arc in active.items() if i not in met}
        if flats := [arcs[i] for i in met if not arcs[i].slope]:
            start, taken = _reached(stages), [span_form(arc.span, False) for arc in flats]
            masses = _masses(facts, [(arc, arc.span) for arc in flats])
            stages.append(Stage(start, moved(start, masses), taken))
        active |= {i: arcs[i] for i in met if arcs[i].slope and (ranges[i][0], i) in group}
    return tuple(stages)


def _reached(stages: Sequence[Stage]) -> Chances:
    return stages[-1].end if stages else ORIGIN


def _above(facts: Assumptions, arc: Arc, level: sp.Expr) -> Arc:
    cuts = sign_chart(facts, tidy(arc.ratio - level), arc.span).cuts
    require(len(cuts) == 1 and not cuts[0].has(sp.Float), *NO_FORMULA)
    return replace(arc, span=arc.up_to(cuts[0]))


def _rest(arc: Arc, above: Arc) -> Arc:
    span = (arc.span[0], above.span[0]) if arc.slope > 0 else (above.span[1], arc.span[1])
    return replace(arc, span=span)


def _swept(facts: Assumptions, start: Chances, arcs: Sequence[Arc]) -> Stage:
    """The arcs have the same range of the ratio. The cut in the last of them is x."""
    *others, lead = sorted(arcs, key=lambda arc: arc.slope)[:: 1 if arcs[-1].slope > 0 else -1]
    parts = [*[(a, a.up_to(_matching(facts, a, lead))) for a in others], (lead, lead.up_to(x))]
    chances = moved(start, _masses(facts, parts))
    sweep = Sweep(lead.span, lead.slope < 0, tuple(span for _, span in parts), chances)
    end = moved(start, _masses(facts, [(arc, arc.span) for arc in arcs]))
    return Stage(start, end, sweep=with_cut(facts, sweep))


def _matching(facts: Assumptions, arc: Arc, lead: Arc) -> sp.Expr:
    """The place in an arc that has the ratio of x in the leading one: a mirror image, if it is."""
    turn = arc.slope * lead.slope
    for own, other in zip(arc.span, lead.span[::turn], strict=True):
        if own.is_finite is not False and other.is_finite is not False:
            image = tidy(own + turn * (x - other))
            if tidy(at(arc.ratio, image) - lead.ratio) == 0:
                return image
    own, other = (sp.powsimp(each.densities[1] / each.densities[0]) for each in (arc, lead))
    place = inverse(facts, own, arc.span)
    require(place is not None and place.is_rational_function(HEIGHT), *NO_FORMULA)
    assert place is not None
    return composed(place.xreplace({HEIGHT: x}), other)
