"""A decision that depends on a symbol: the values of it for which each option is the best."""

from functools import reduce
from operator import or_

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.forms import Form, Value, op, relate
from symdiscrim.core.sheet import POINT, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.decision_rule import is_imposed
from symdiscrim.methods.decisions.decision import criterion, decision, losses
from symdiscrim.methods.decisions.options import (
    OPTION,
    Option,
    Winners,
    options,
    rival_pairs,
    verdict_of,
    winners,
)
from symdiscrim.methods.decisions.posteriors import require_possible
from symdiscrim.methods.decisions.regions import EMPTY
from symdiscrim.methods.densities.points import open_points, point
from symdiscrim.methods.kinds import NARROW, is_calibrated, is_pairwise, require
from symdiscrim.methods.notation import sides
from symdiscrim.methods.presenting import valued
from symdiscrim.methods.univariate.charts import Chart, joined, overlay
from symdiscrim.methods.univariate.intervals import either, span_form
from symdiscrim.methods.univariate.solving import Span, sign_chart
from symdiscrim.methods.univariate.terms import x

NO_FACTS = Assumptions()


def _losses(s: Sheet, i: int) -> list[sp.Expr]:
    why = "this rule is not a comparison of losses"
    require(not (is_imposed(s) or is_calibrated(s) or is_pairwise(s)), why, NARROW)
    require_possible(s, i)
    return [s.problem.assumptions.solved(loss) for loss in losses(s, i).values()]


def leads_at(s: Sheet, i: int) -> dict[tuple[Option, Option], sp.Expr]:
    """For each pair of options, how much less the first loses than the second."""
    loss = dict(zip(options(s), _losses(s, i), strict=True))
    return {(a, b): tidy(loss[b] - loss[a]) for a, b in rival_pairs(s)}


@quantity(kind="internal")
def deciding_symbol(s: Sheet) -> sp.Symbol:
    leads = (lead for i in POINT.indices(s) for lead in leads_at(s, i).values())
    found = sp.Tuple(*leads).free_symbols
    require(len(found) == 1, "it needs a decision that depends on exactly one symbol", NARROW)
    return found.pop()


def _in_x(s: Sheet, value: sp.Expr) -> sp.Expr:
    return sp.logcombine(value, force=True).xreplace({s[deciding_symbol()]: x})


@quantity(kind="internal")
def symbol_range(s: Sheet) -> Span:
    """The interval to which the assumptions confine the symbol."""
    known, span = s.problem.assumptions, (-sp.oo, sp.oo)
    for fact in sorted(map(known.solved, known.positive + known.nonnegative), key=sp.count_ops):
        if fact.free_symbols == {s[deciding_symbol()]}:
            spans = sign_chart(NO_FACTS, _in_x(s, fact), span).spans()
            allowed = [(low, high) for low, high, sign in spans if sign > 0]
            require(len(allowed) == 1, "the values of the symbol are not one interval", NARROW)
            span = allowed[0]
    return span


@quantity(None, POINT, kind="internal")
def best_options(s: Sheet, i: int) -> Chart[Winners]:
    leads, span = leads_at(s, i), s[symbol_range()]
    why = "the values of the symbol are not one interval"
    arguments = (log.args[0] for lead in leads.values() for log in lead.atoms(sp.log))
    require(all(s.sign(argument) == 1 for argument in arguments), why, NARROW)
    charts = [sign_chart(NO_FACTS, _in_x(s, lead), span) for lead in leads.values()]
    signs = overlay(NO_FACTS, charts).spans()
    return joined((a, b, winners(dict(zip(leads, found, strict=True)))) for a, b, found in signs)


@quantity(lambda s, i: Value(s[deciding_symbol()]), POINT)
def turning_values(s: Sheet, i: int) -> tuple[sp.Expr, ...]:
    """The values of the symbol at which the decision changes."""
    fractions = map(sp.fraction, s[best_options(i)].cuts)
    return tuple(1 / tidy(b / a) if b.has(sp.Add) and not a.is_Add else a / b for a, b in fractions)


def spans_of(s: Sheet, i: int, option: Option) -> list[Span]:
    """An end that the assumptions set already is left open."""
    chart = Chart((-sp.oo, *s[turning_values(i)], sp.oo), s[best_options(i)].values)
    return [(low, high) for low, high, best in chart.spans() if option in best]


def _show(s: Sheet, condition: sp.Basic) -> Form:
    """The intervals are listed as alternatives."""

    def written(ends: set[sp.Rel]) -> Form:
        low = next((end.lts for end in ends if end.gts.is_Symbol), -sp.oo)
        high = next((end.gts for end in ends if end.lts.is_Symbol), sp.oo)
        return span_form((low, high), False, Value(s[deciding_symbol()]))

    intervals = [written(each.atoms(sp.Rel)) for each in sp.Or.make_args(condition)]
    return EMPTY if condition is sp.false else op("list", *intervals)


@quantity(None, POINT, OPTION, kind="label", answer="decision_conditions", show=_show)
def decision_condition(s: Sheet, i: int, option: Option) -> sp.Basic:
    symbol = sp.Symbol(s[deciding_symbol()].name)

    def within(low: sp.Expr, high: sp.Expr) -> sp.Basic:
        above = sp.true if low == -sp.oo else symbol > low
        return above if high == sp.oo else above & (symbol < high)

    return reduce(or_, [within(*span) for span in spans_of(s, i, option)], sp.false)


def is_conditional(s: Sheet) -> bool:
    """Whether some point has no one decision, and every point has its conditions."""
    if not s.problem.symbols or s.problem.space or all(map(s.has, s.refs(decision))):
        return False
    return all(map(s.has, s.refs(decision_condition)))


def _worded(d: Derivation, i: int, option: Option) -> Inline:
    s, spans = d.sheet, spans_of(d.sheet, i, option)
    symbol = Value(s[deciding_symbol()])
    if spans in ([], [(-sp.oo, sp.oo)]):
        return say("conditional.always" if spans else "conditional.never")
    return either([d.framed(span_form(span, False, symbol), decision_condition) for span in spans])


@explains(decision_condition)
def conditions(d: Derivation) -> None:
    s, symbol = d.sheet, Value(d.sheet[deciding_symbol()])
    key = criterion(d)
    open_points(d)
    declining = {} if s.problem.reject_cost is None else {"cost": Value(s.problem.reject_cost)}
    d.step(key, **sides(s), **declining)
    for i in POINT.indices(s):
        if s[turning_values(i)]:
            d.finds(turning_values(i))
            d.step("conditional.turns", *_ties(d, i), point=point(i), symbol=symbol)
        d.finds(*[decision_condition(i, option) for option in options(s)])
        rows = tuple((verdict_of(s, (option,)), _worded(d, i, option)) for option in options(s))
        header = say("points.decision"), say("conditional.condition")
        d.step("conditional.table", Table(header, rows), point=point(i), symbol=symbol)


def _ties(d: Derivation, i: int) -> list[Form]:
    """For each turning value, the equation of the two options that change places there."""
    s, chart, lines = d.sheet, d.sheet[best_options(i)], []
    loss, symbol = dict(zip(options(s), _losses(s, i), strict=True)), s[deciding_symbol()]
    for cut, before, after in zip(
        s[turning_values(i)], chart.values, chart.values[1:], strict=False
    ):
        pair = [loss[option] for option in options(s) if option in (before[0], after[0])]
        pair = [tidy(-each) for each in pair] if {*map(s.sign, pair)} == {-1} else pair
        left, right = sorted(pair, key=lambda each: each == 0)
        root = valued(d, Value(symbol), cut)
        is_pole = not (left - right).xreplace({symbol: cut}).is_finite
        lines.append(root if is_pole else op("list", relate(left, "=", right), root))
    return lines
