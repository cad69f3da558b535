"""The working for an ROC curve, its area and points on it."""

from collections.abc import Sequence

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.forms import (
    DOTS,
    INFINITY,
    PHI,
    QUANTILE,
    Form,
    Name,
    Value,
    add,
    lift,
    op,
    relate,
)
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, substituted, table
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.densities.densities import density
from symdiscrim.methods.densities.distances import root_separation, separation
from symdiscrim.methods.kinds import has_means
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import shares_variance
from symdiscrim.methods.notation import X, sides, unknown
from symdiscrim.methods.presenting import decimal, number
from symdiscrim.methods.rates.errors import class_error
from symdiscrim.methods.rates.log_ratio import ratio_deviation, ratio_distribution, ratio_mean
from symdiscrim.methods.rates.spans import standard_deviation
from symdiscrim.methods.roc.curve import (
    CURVE,
    auc,
    counted_corners,
    exact_stages,
    has_formula,
    is_binormal,
    is_concentric,
    is_polygon,
    operating_point,
    roc,
    roc_value,
    show_chance,
)
from symdiscrim.methods.roc.listed import is_scored_by_value, is_second_high
from symdiscrim.methods.roc.stages import Stage, Sweep, alpha, straightened
from symdiscrim.methods.univariate.inequalities import renamed
from symdiscrim.methods.univariate.intervals import either, span_form
from symdiscrim.methods.univariate.inverting import HEIGHT
from symdiscrim.methods.validation.confusion import confusion

MOST_CASES_SHOWN, MOST_NAMED, MOST_TRAPEZIA = 8, 6, 8


def _cut(s: Sheet) -> Form:
    return Value(unknown(s, "u", "v"))


def _names(s: Sheet) -> dict[str, Inline]:
    return {"alpha": Value(alpha(s)), "curve": CURVE, "u": _cut(s), **sides(s)}


def _open(d: Derivation) -> None:
    """Derive the score, and say what the curve is."""
    s = d.sheet
    if is_binormal(s) and not _order_of_means(s):
        d.need(*topics_for(s, separation))
    elif s.problem.has_rows and not is_scored_by_value(s):
        d.need(*topics_for(s, discriminant))
    d.part("roc.title")
    if s.problem.has_rows:
        score = X if is_scored_by_value(s) else discriminant()
        d.step(f"roc.rows_{'high' if is_second_high(s) else 'low'}", score=score, **_names(s))
    else:
        is_own_score = is_binormal(s) and not shares_variance(s)
        d.step("roc.definition_linear" if is_own_score else "roc.definition", **_names(s))
    if order := _order_of_means(s):
        low, high = s.refs(mean)[::order]
        gap = (high - low) / standard_deviation(0)
        d.step("roc.distance", d.result(root_separation(), gap, substituted(s, gap)))


def _order_of_means(s: Sheet) -> int | None:
    """Of one normal variable with one variance, which is then itself the score."""
    is_plain = is_binormal(s) and s.problem.dimension == 1 and shares_variance(s)
    is_given = is_plain and has_means(s) and s.problem.covariance is not None
    return s.sign(s[mean(1)] - s[mean(0)]) if is_given else None


def _stages(d: Derivation) -> None:
    """What goes to the second class as the threshold moves, and the two chances that result."""
    s = d.sheet
    d.need(_open)
    d.part("roc.title")
    if is_binormal(s):
        _normal_score(d)
    elif is_polygon(s):
        _corners(d)
    elif exact_stages(s):
        for stage in exact_stages(s):
            _sweep(d, stage, stage.sweep) if stage.sweep else _flat(d, stage)


def _normal_score(d: Derivation) -> None:
    """One variable is cut itself, if the order of its means is known; otherwise its log ratio."""
    s = d.sheet
    if s[separation()] == 0:
        d.step("roc.alike")
    elif order := _order_of_means(s):
        lines = _cut_normal(s, s.refs(mean), [standard_deviation(0)] * 2, is_above=order > 0)
        key = "roc.normal_above" if order > 0 else "roc.normal_below"
        d.step(key, *lines, x=X, Phi=PHI, **_names(s))
    else:
        d.need(ratio_distribution)
        lines = _cut_normal(s, s.refs(ratio_mean), s.refs(ratio_deviation), is_above=False)
        d.step("roc.normal", *lines, L=Name("L"), Phi=PHI, **_names(s))


def _cut_normal(
    s: Sheet, centres: Sequence[Form], spreads: Sequence[Form], is_above: bool
) -> list[Form]:
    """The two chances of a normal score on one side of a cut, and the cut that α fixes."""
    u, level = _cut(s), Value(alpha(s))
    first, second = (
        op("Phi", (centre - u if is_above else u - centre) / spread)
        for centre, spread in zip(centres, spreads, strict=True)
    )
    reach = spreads[0] * QUANTILE.of(level)
    cut = relate(u, "=", centres[0] - reach if is_above else centres[0] + reach)
    return [iff(relate(level, "=", first), cut), relate(CURVE, "=", second)]


def _chance(d: Derivation, value: sp.Expr) -> Form:
    return show_chance(d.sheet, value) if value.is_Rational else number(d, value)


def _corners(d: Derivation) -> None:
    s = d.sheet
    is_rows = s.problem.has_rows

    def row(stage: Stage) -> list[Inline]:
        chances = [_chance(d, chance) for chance in stage.end]
        if is_rows:
            return [number(d, s.evaluate(stage.taken[0])), *chances]
        more = [DOTS] if len(stage.taken) > MOST_NAMED else []
        ratio = number(d, tidy(stage.rise / stage.width)) if stage.width != 0 else INFINITY
        return [(*stage.taken[:MOST_NAMED], *more), ratio, *chances]

    heads = [say("roc.score")] if is_rows else [say("roc.added"), say("roc.ratio")]
    key = "roc.corners_rows" if is_rows else "roc.corners"
    d.step(key, table([*heads, Value(alpha(s)), CURVE], exact_stages(s), row), **_names(s))


def _pair(d: Derivation, chances: tuple[sp.Expr, sp.Expr]) -> Form:
    return op("tuple", *map(d.show, chances))


def _flat(d: Derivation, stage: Stage) -> None:
    is_level = stage.start[1] == stage.end[1]
    key = "vertical" if stage.width == 0 else "level" if is_level else "slanting"
    ends = {"start": _pair(d, stage.start), "end": _pair(d, stage.end)}
    d.step(f"roc.{key}", where=either(stage.taken), **ends, **_names(d.sheet))


def _sweep(d: Derivation, stage: Stage, sweep: Sweep) -> None:
    s, u = d.sheet, _cut(d.sheet)
    limits = [[renamed(d, end, u) for end in span] for span in sweep.taken]
    lines = []
    for k, name in enumerate((Value(alpha(s)), CURVE)):
        before = [d.show(stage.start[k])] if stage.start[k] != 0 else []
        total = add([*before, *[op("integral", density(k), X, *ends) for ends in limits]])
        lines.append(equalities(name, total, renamed(d, sweep.chances[k], u)))
    key = (
        "roc.sweep_several" if limits[1:] else f"roc.sweep_{'up' if sweep.is_rightward else 'down'}"
    )
    d.step(key, *lines, span=span_form(sweep.span, False, u), **_names(s))
    if sweep.cut is not None:
        cut = d.show(sweep.cut.xreplace({HEIGHT: alpha(s)}))
        d.step("roc.solve", relate(u, "=", cut), **_names(s))


@explains(roc)
def curve(d: Derivation) -> None:
    s, value = d.sheet, d.sheet[roc()]
    d.need(_stages)
    d.part("roc.title")
    is_long = isinstance(value, sp.Piecewise) and len(value.args) > MOST_CASES_SHOWN
    if is_polygon(s) and (is_long or isinstance(value, tuple)):
        d.finds(roc())
        d.step("roc.joined")
    elif isinstance(value, tuple):
        d.finds(roc())
        _numerical(d)
    else:
        d.step("roc.polygon" if is_polygon(s) else "roc.eliminate", d.chain(roc()), **_names(s))


def _numerical(d: Derivation) -> None:
    s = d.sheet
    heads: list[Inline] = [Value(alpha(s)), CURVE]
    if counted := counted_corners(s):
        rows = [[lift(count), *[number(d, p) for p in pair]] for count, *pair in counted]
        d.step("roc.counts", table([say("roc.last_added"), *heads], rows, list), **_names(s))
    else:
        points = table(heads, s[roc()], lambda pair: [decimal(pair[0]), number(d, pair[1])])
        d.step("roc.parametric" if exact_stages(s) else "roc.numerical", points, **_names(s))


def _trapezium(s: Sheet, stage: Stage) -> Form:
    width, low, high = (show_chance(s, v) for v in (stage.width, stage.start[1], stage.end[1]))
    return op("product", width, low if low == high else op("sum", low, high) / 2)


def _area_of(d: Derivation, stage: Stage) -> Form | None:
    if stage.sweep is None:
        return _trapezium(d.sheet, stage)
    if (found := stage.integrand()) is None:
        return None
    function, span, is_in_alpha = found
    letter = Value(alpha(d.sheet)) if is_in_alpha else _cut(d.sheet)
    return op("integral", renamed(d, function, letter), letter, *span)


@explains(auc)
def area(d: Derivation) -> None:
    s = d.sheet
    is_direct = is_concentric(s) or (is_binormal(s) and shares_variance(s))
    d.need(*([curve] if roc in d.asked else [_open if is_direct else _stages]))
    d.part("roc.title")
    stages = [stage for stage in straightened(exact_stages(s)) if stage.width != 0]
    areas = [_area_of(d, stage) for stage in stages]
    if s.formula(auc()) is not None:
        key = "roc.area_normal" if is_binormal(s) else "roc.area_concentric"
        d.step(key, d.chain(auc()), **_names(s))
    elif not areas or None in areas:
        d.step("roc.area_numerical", d.result(auc()), **_names(s))
    else:
        terms = [add(areas)] if len(areas) <= MOST_TRAPEZIA else []
        is_by_cut = any((found := stage.integrand()) and not found[2] for stage in stages)
        key = "polygon" if is_polygon(s) else "by_cut" if is_by_cut else "integral"
        d.step(f"roc.area_{key}", d.result(auc(), *terms), **_names(s))


@explains(roc_value)
def values(d: Derivation) -> None:
    d.need(curve if has_formula(d.sheet) or exact_stages(d.sheet) else _open)
    d.part("roc.title")
    d.step("roc.values", *map(d.chain, d.sheet.refs(roc_value)))


@explains(operating_point)
def own_point(d: Derivation) -> None:
    s = d.sheet
    d.need(*topics_for(s, confusion if s.problem.has_rows else class_error))
    d.part("roc.operating_title")
    point = s.matrix(operating_point())
    decimals = [_chance(d, chance) for chance in point]
    d.finds(operating_point())
    formula = [] if s.problem.has_rows else [d.written(operating_point.rule(s))]
    found = d.framed(op("tuple", *decimals), operating_point)
    d.step("roc.operating", equalities(d.written(operating_point()), *formula, found), **_names(s))
