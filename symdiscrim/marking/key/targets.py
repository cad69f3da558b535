"""The equations and inequalities that hold in a problem, by the variables that they are in."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sympy as sp

from symdiscrim.core.algebra.symbols import Variable
from symdiscrim.core.forms import Form, Value, op
from symdiscrim.core.sheet import QUANTITIES, Ref, Sheet
from symdiscrim.marking.key.answer_key import Key
from symdiscrim.marking.key.cells import attempt, guarded, refs_in
from symdiscrim.marking.key.variants import variant
from symdiscrim.methods.canonical.axes import eigenvalue, eigenvalue_polynomial
from symdiscrim.methods.fisher.lagrange import (
    characteristic,
    correlation_ratio,
    direction,
    eigenvectors,
    multiplier,
    multipliers,
    stationarity,
)
from symdiscrim.methods.fisher.ratio import slope_variable, stationary_equation, trial_weights
from symdiscrim.methods.kinds import has_one_cut, has_two_classes
from symdiscrim.methods.moments.scatter import pooled_divisor
from symdiscrim.methods.notation import coordinates
from symdiscrim.methods.rates.linear_errors import log_slope_ratio
from symdiscrim.methods.rules.boundary import boundary, inequality
from symdiscrim.methods.rules.contests import lead, pair_boundary
from symdiscrim.methods.rules.densities import is_discrete
from symdiscrim.methods.rules.discriminant import weights
from symdiscrim.methods.rules.options import REJECT, Option
from symdiscrim.methods.rules.partition import Contest, cells, contests
from symdiscrim.methods.rules.posteriors import conditional_risk
from symdiscrim.methods.rules.regions import region, thresholds


class Target(NamedTuple):
    """`margin` is zero on a boundary; positive on the side of `first`, negative on `second`'s."""

    margin: Form
    states: tuple[Ref, ...] = ()  # the answers that an equation gives
    first: Option | None = None
    second: Option | None = None
    rule: tuple[Ref, ...] = ()  # and those that an inequality gives besides
    counts: Sequence[int] = ()  # for a discrete variable, the values at which it is compared

    def side(self, sign: int) -> Option | None:
        return self.first if sign > 0 else self.second

    def stated_by(self, is_equation: bool) -> tuple[Ref, ...]:
        return self.states if is_equation else self.states + self.rule


@variant()
def linear_margin(s: Sheet) -> Form:
    return Value(s[inequality()].gts) - Value(s[inequality()].lts)


@variant()
def region_margin(s: Sheet, k: Option) -> Any:
    """Positive inside the region of class k, and undefined where no class has any density."""
    (x,) = coordinates(s)
    every = [span for ref in s.refs(region) for span in s[ref]]
    ends = {end for span in every for end in span} - set(s[thresholds()])

    def inside(spans: Any, open_ends: Any) -> Any:
        gaps = [
            [x - low] * (low not in open_ends) + [high - x] * (high not in open_ends)
            for low, high in spans
        ]
        return sp.Max(*[sp.Min(*gap, evaluate=False) if gap else 1 for gap in gaps], evaluate=False)

    support = inside(every, (sp.oo, -sp.oo))
    if is_discrete(s):
        return inside(s[region(k)], (sp.oo, -sp.oo))
    return sp.Piecewise(
        (inside(s[region(k)], ends), sp.Ge(support, 0, evaluate=False)), evaluate=False
    )


@variant()
def acceptance(s: Sheet, function: Ref) -> Form:
    return Value(s.problem.reject_cost) - function


@variant()
def at_root(s: Sheet, equation: Ref) -> Form:
    return Value(s[equation].xreplace({multiplier(s): s[correlation_ratio()]}))


def targets(key: Key, variables: frozenset[sp.Symbol]) -> Iterator[Target]:
    s = key.sheet
    if not (key.has_problem and s.problem.dimension):
        return
    families = [(set(key.lexicon.x), _in_x), ({*trial_weights(s), multiplier(s)}, _in_weights)]
    found = next((of(key) for family, of in families if variables <= family), iter(()))
    for target in (*found, *_in_one(key, variables)):
        values = [attempt(s, ref) for ref in refs_in(target.margin)] or [
            getattr(target.margin, "value", None)
        ]
        symbols = {x for value in values if isinstance(value, sp.Expr) for x in value.free_symbols}
        own = {x for x in symbols if isinstance(x, Variable)}
        is_in_x = variables <= set(key.lexicon.x) and own <= set(key.lexicon.x)
        if all(value is not None for value in values) and (variables == own or is_in_x):
            yield target


def _in_x(key: Key) -> Iterator[Target]:
    s = key.sheet
    is_line = s.problem.dimension == 1
    cuts, regions = [thresholds()] * is_line, (guarded(s.refs, region) or []) * is_line
    if has_one_cut(s):
        yield Target(linear_margin(), (boundary(), *cuts), 0, 1, (inequality(), *regions))
    for ref in s.refs(lead) if not has_one_cut(s) else ():
        states = [boundary(), *cuts] if has_two_classes(s) else [pair_boundary(*ref.index)]
        first, second = ref.index[0]
        yield Target(ref, tuple(states), first, second, tuple(regions * has_two_classes(s)))
    for ref in regions if not has_one_cut(s) else ():
        (k,) = ref.index
        rival = 1 - k if len(regions) == 2 else None
        whole = _whole_numbers(s) if is_discrete(s) else ()
        yield Target(
            region_margin(k), (), k, rival, (ref, *regions[: 2 * (rival is not None)], *cuts), whole
        )
    for contest in _contests(s) if is_line and not has_one_cut(s) else ():
        if contest.margin is not None:
            yield Target(Value(contest.margin), (), *contest.rivals)
    if s.problem.reject_cost is not None:
        accepted = [acceptance(key.lexicon.function(conditional_risk, (k,))) for k in s.classes]
        yield from (Target(margin, (), k) for k, margin in enumerate(accepted))
        yield Target(-op("max", *accepted), (), REJECT)


def _contests(s: Sheet) -> list[Contest]:
    chart = attempt(s, contests())
    return [contest for held in chart.values for contest in held] if chart else []


def landmarks(s: Sheet) -> list[sp.Expr]:
    """Where a density changes its formula, or two options balance."""
    chart = attempt(s, cells()) if s.problem.dimension == 1 else None
    ends = [*chart.ends, *[cut for c in _contests(s) for cut in c.signs.cuts]] if chart else []
    whole = (
        [sp.floor(end) + step for end in ends if end.is_finite for step in (0, 1)]
        if ends and is_discrete(s)
        else []
    )
    return [*ends, *whole, *(attempt(s, thresholds()) or ())]


def _whole_numbers(s: Sheet) -> list[int]:
    """Those near the ends of the regions, which some class can take."""
    spans = [span for each in s.refs(region) for span in s[each]]
    ends = {int(end) for span in spans for end in span if end.is_Integer}
    near = {end + step for end in ends for step in (-2, -1, 0, 1, 2, 9)}
    return [n for n in sorted(near) if any(low <= n <= high for low, high in spans)]


def _in_weights(key: Key) -> Iterator[Target]:
    for ref in key.sheet.refs(stationarity):
        yield from (Target(ref, (ref,)), Target(at_root(ref)))


def _in_one(key: Key, variables: frozenset[sp.Symbol]) -> Iterator[Target]:
    s = key.sheet
    if variables == {slope_variable(s)}:
        yield Target(stationary_equation(), (stationary_equation(),))
    elif variables == {multiplier(s)}:
        yield from (Target(ref, (ref,)) for ref in (characteristic(), eigenvalue_polynomial()))
    elif len(variables) == 1:
        yield Target(log_slope_ratio())
    known = (stationary_equation, boundary, pair_boundary)
    for quantity in (q for q in QUANTITIES.values() if q.kind == "equation" and q not in known):
        yield from (Target(ref, (ref,)) for ref in guarded(s.refs, quantity) or ())


def solutions(s: Sheet, variables: frozenset[sp.Symbol]) -> Iterator[dict[sp.Symbol, Any]]:
    """Weights and a root that solve the eigenvalue problem together, the best first.

    Or else a threshold, which solves whatever equation it was found from.
    """
    if len(variables) == 1 and variables.isdisjoint({*trial_weights(s), multiplier(s)}):
        cuts = [*(attempt(s, thresholds()) or ()), attempt(s, QUANTITIES["ratio_threshold"]())]
        yield from (dict.fromkeys(variables, cut) for cut in cuts if cut is not None)
        return
    best = attempt(s, direction())
    pairs = [(best, attempt(s, root)) for root in (correlation_ratio(), eigenvalue(0))]
    if (w := attempt(s, weights())) is not None:  # Sa = d, and Wa = d, either way round
        divisor = guarded(lambda: s.evaluate(pooled_divisor(s))) or 1
        pairs += [
            (w * scale, pairs[0][1]) for scale in (1, -1, 1 / sp.S(divisor), -1 / sp.S(divisor))
        ]
    for root in (attempt(s, multipliers()) or ())[1:]:
        pairs += [(vector, root) for vector in guarded(eigenvectors, s, root) or ()]
    for vector, root in pairs:
        if vector is not None and root is not None and s.problem.dimension > 1:
            yield dict(zip(trial_weights(s), vector, strict=True)) | {multiplier(s): root}
