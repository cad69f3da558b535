"""Two classes: every comparison of two options is a threshold on the likelihood ratio."""

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.errors import words
from symdiscrim.core.families.family import LINE
from symdiscrim.core.forms import HALF, Form, Name, Value, add, exp, log, op, relate, sqrt
from symdiscrim.core.sheet import CLASS, POINT, Ref, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, shown
from symdiscrim.core.writing.steps import Table, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decisions.boundary import (
    linear_boundary,
    named_score,
    projection,
    score_cut,
    score_scale,
    side,
)
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.decisions.options import (
    REJECT,
    RIVALS,
    Option,
    Rivals,
    Winners,
    price,
    rival_pairs,
    saving,
    savings,
    verdict_of,
    winners,
)
from symdiscrim.methods.decisions.shift import (
    UNFAIR,
    adds_constant,
    first_wins,
    open_rule,
    shift,
    shift_term,
)
from symdiscrim.methods.densities.densities import (
    densities_at_points,
    density,
    density_at,
    spread_size,
)
from symdiscrim.methods.densities.distances import distance_at, distances_at_points
from symdiscrim.methods.densities.points import work_at_points
from symdiscrim.methods.kinds import (
    has_fair_costs,
    is_bayes,
    is_calibrated,
    is_linear_pair,
    require,
    require_two_classes,
)
from symdiscrim.methods.moments.inverses import model_inverses
from symdiscrim.methods.moments.means import means
from symdiscrim.methods.moments.priors import has_equal_priors, prior, stake
from symdiscrim.methods.notation import label, sides, subscript
from symdiscrim.methods.presenting import compared
from symdiscrim.methods.pruning import pruned
from symdiscrim.methods.univariate.charts import Chart, overlay, sign
from symdiscrim.methods.univariate.intervals import interval
from symdiscrim.methods.univariate.solving import WHICH_SIDE

RATIO = density(0) / density(1)
LOG_RATIO = Name("L")


@called("k τ η θ λ λ_0 c t", words="threshold, 閾値, しきい値, 阈值, порог")
@quantity(Name("k"), answer="ratio_threshold")
def ratio_threshold(s: Sheet) -> Form:
    """The first class is the better choice where f₁/f₂ exceeds it."""
    require_two_classes(s)
    if is_calibrated(s):
        return exp(-shift())
    require(is_bayes(s), words("the {rule} rule does not compare densities", rule=s.problem.rule))
    require(has_fair_costs(s), *UNFAIR)
    return stake(s, 1) / stake(s, 0)


@ratio_threshold.slip("prior-left-out")
def _(s: Sheet) -> Form | None:
    return exp(-shift.slips["prior-left-out"](s)) if is_bayes(s) else None


@ratio_threshold.slip("prior-inverted")
def _(s: Sheet) -> Form | None:
    return exp(-shift.slips["prior-inverted"](s)) if is_bayes(s) else None


@called("Λ L LR λ V l r", words="likelihood ratio, 尤度比, 似然比, отношение правдоподоби")
@quantity(lambda s, i: density_at(i, 0) / density_at(i, 1), POINT)
def likelihood_ratio(s: Sheet, i: int) -> Form:
    require_two_classes(s)
    require(s[density_at(i, 1)] != 0, "the second density is zero at the point")
    return density_at(i, 0) / density_at(i, 1)


def _tipping_symbol(s: Sheet, rivals: Rivals) -> Form:
    return Name("k", subscript(s, int(rivals[0])) if REJECT in rivals else "")


@quantity(_tipping_symbol, RIVALS)
def tipping_ratio(s: Sheet, rivals: Rivals) -> Form:
    """The likelihood ratio at which two options have the same risk."""
    require_two_classes(s)
    require(is_bayes(s) and (REJECT in rivals or not has_fair_costs(s)), "there is only one")
    above, below = rivals if _signs(s, rivals)[0] > 0 else rivals[::-1]
    return saving(s, 1, below, above) / saving(s, 0, above, below)


def _signs(s: Sheet, rivals: Rivals) -> list[int]:
    return [sign(s.problem.assumptions, w, WHICH_SIDE) for w in savings(s, rivals)]


def tipping(s: Sheet, rivals: Rivals) -> Ref | None:
    """None if one of the options is never the worse."""
    first, second = _signs(s, rivals)
    if first * second >= 0:
        return None
    return ratio_threshold() if rivals == (0, 1) and first > 0 else tipping_ratio(rivals)


def _sign_chart(s: Sheet, rivals: Rivals) -> Chart[int]:
    first, second = _signs(s, rivals)
    if (ratio := tipping(s, rivals)) is None:
        return Chart(LINE, (first or second,))
    return Chart((-sp.oo, s.evaluate(log(ratio)), sp.oo), (second, first))


@quantity(kind="internal")
def odds_regions(s: Sheet) -> Chart[Winners]:
    """The Bayes decision, along L = log(f₁/f₂)."""
    require_two_classes(s)
    require(is_bayes(s), "it is defined for the Bayes rule")
    pairs = rival_pairs(s)
    signs = overlay(s.problem.assumptions, [_sign_chart(s, pair) for pair in pairs])
    return signs.map(lambda found: winners(dict(zip(pairs, found, strict=True))))


@quantity(answer="reject_band")
def reject_band(s: Sheet) -> tuple[sp.Expr, ...]:
    require(s.problem.reject_cost is not None, "it needs a cost of rejection", "Add `reject_cost`.")
    bands = [span for *span, best in s[odds_regions()].spans() if best == (REJECT,)]
    require(bands, "rejection is never the cheapest option", "Lower `reject_cost`.")
    return tuple(tidy(sp.exp(end)) for end in bands[0])


@quantity(lambda s, k: Name("y", subscript(s, k)), CLASS)
def band_cut(s: Sheet, k: int) -> Form:
    """The value of the linear score beyond which class k is chosen rather than rejection."""
    is_between = s[odds_regions()].values == ((1,), (REJECT,), (0,))
    require(is_between, "there is no band of rejection between the two classes")
    return score_cut() + (shift() + log(tipping_ratio((k, REJECT)))) / score_scale()


def cut_ratio(s: Sheet, level: sp.Expr) -> Ref:
    """The tipping ratio whose logarithm is this cut of `odds_regions`."""
    ratios = filter(None, (tipping(s, pair) for pair in reversed(rival_pairs(s))))
    return next(ratio for ratio in ratios if s.evaluate(log(ratio)) == level)


@explains(ratio_threshold, when=is_bayes)
def threshold_on_ratio(d: Derivation) -> None:
    s = d.sheet
    open_rule(d)
    comparison = first_wins(s)
    rule = iff(comparison, relate(RATIO, ">", ratio_threshold()))
    is_even = has_equal_priors(s) and not s.problem.has_costs
    found = pruned(d.chain(ratio_threshold(), numbers=not is_even))
    d.step("ratio.threshold", rule, found, **sides(s))


def has_one_threshold(s: Sheet) -> bool:
    return s.problem.reject_cost is None and has_fair_costs(s)


def ratios_at_points(d: Derivation) -> None:
    """The likelihood ratio at each point, beside the threshold if there is only one."""
    s = d.sheet
    is_banded = not has_one_threshold(s)
    d.need(*([means, model_inverses] if s.problem.is_normal else []))
    d.need(*([bands] if is_banded else topics_for(s, ratio_threshold)))
    d.need(distances_at_points if s.problem.is_normal else densities_at_points)

    def work(ref: Ref) -> Form:
        if s.problem.is_normal:
            formula = _normal_ratio(s, *ref.index)
            chain = pruned(d.result(ref, formula, *d.numbers(ref, formula)))
        else:
            chain = pruned(d.chain(ref))
        return chain if is_banded else compared(s, chain, ref, ratio_threshold())

    work_at_points(d, "points.likelihood_ratio", likelihood_ratio, work)


def _normal_ratio(s: Sheet, i: int) -> Form:
    """The ratio of two normal densities, without the factors that cancel."""
    exponential = exp(-(HALF * (distance_at(i, 0) - distance_at(i, 1))))
    first, second = (spread_size(s, k) for k in s.classes)
    return exponential if s[first] == s[second] else sqrt(second / first) * exponential


def _risk(s: Sheet, option: Option) -> Form:
    """Return the risk of an option at x, times the overall density there."""
    charged = [k for k in s.classes if s.evaluate(price(s, k, option)) != 0]
    if option == REJECT:
        return price(s, 0, option) * (prior(0) * density(0) + prior(1) * density(1))
    terms = [prior(k) * price(s, k, option) * density(k) for k in charged]
    return add(terms) if terms else Value(sp.S.Zero)


@explains(reject_band)
def bands(d: Derivation) -> None:
    """Explain the bands of the ratio that rejection, or costs that favour a mistake, give."""
    s = d.sheet
    d.part("ratio.title")
    chart = s[odds_regions()]
    if not has_fair_costs(s):
        d.step("ratio.unfair")
    for pair in rival_pairs(s):
        if (ratio := tipping(s, pair)) is not None and (REJECT in pair or _is_used(s, ratio)):
            is_above = s.sign(s.evaluate(price(s, 0, pair[1]) - price(s, 0, pair[0]))) == 1
            cheaper = relate(_risk(s, pair[0]), "<", _risk(s, pair[1]))
            rule = iff(cheaper, relate(RATIO, ">" if is_above else "<", ratio))
            names = {"first": verdict_of(s, pair[:1]), "second": verdict_of(s, pair[1:])}
            key = "ratio.against_rejection" if REJECT in pair else "ratio.against_class"
            d.step(key, rule, d.chain(ratio), **names)
    if s.has(reject_band()):
        d.finds(reject_band())
    rows = [(verdict_of(s, best), _band(d, low, high, best)) for low, high, best in chart.spans()]
    if len(rows) == 1:
        d.step("ratio.always", decision=rows[0][0])
        return
    is_idle = s.problem.reject_cost is not None and (REJECT,) not in chart.values
    header = (say("points.decision"), say("ratio.likelihood_ratio"))
    d.step("ratio.never_rejected" if is_idle else "ratio.bands", Table(header, tuple(rows[::-1])))


def _has_score(s: Sheet) -> bool:
    return is_linear_pair(s) and s.problem.dimension > 1 and s.has(band_cut(0))


@explains(reject_band, when=_has_score)
def cuts_on_score(d: Derivation) -> None:
    s = d.sheet
    d.need(bands, linear_boundary)
    d.part("rule.boundary_title")
    d.step("ratio.score", op("list", *named_score(d)))
    above, below = (0, 1) if side(s) > 0 else (1, 0)
    lines = [form for k in (below, above) for form in _cut_on_score(d, k)]
    rows = [
        (label(s, above), relate(projection(), ">", band_cut(above))),
        (
            verdict_of(s, (REJECT,)),
            interval(band_cut(below), band_cut(above), [False] * 2, projection()),
        ),
        (label(s, below), relate(projection(), "<", band_cut(below))),
    ]
    table = Table((say("points.decision"), say("regions.region")), tuple(rows))
    relation = relate(discriminant(), "=", _shifted(s, log(RATIO)))
    d.step("ratio.two_cuts", *lines, table, relation=relation)


def _shifted(s: Sheet, logarithm: Form) -> Form:
    return shift_term(s) + logarithm if adds_constant(s) else logarithm


def _cut_on_score(d: Derivation, k: int) -> tuple[Form, Form]:
    level = _shifted(d.sheet, log(tipping_ratio((k, REJECT))))
    on_function = equalities(discriminant(), level, d.show(d.sheet.evaluate(level)))
    return iff(on_function, relate(projection(), "=", band_cut(k))), d.result(band_cut(k))


def _is_used(s: Sheet, ratio: Ref) -> bool:
    chart = s[odds_regions()]
    return (REJECT,) not in chart.values and s.evaluate(log(ratio)) in chart.cuts


def _band(d: Derivation, low: sp.Expr, high: sp.Expr, best: Winners) -> Form:
    s = d.sheet
    ends = [None if end.is_infinite else shown(s, cut_ratio(s, end)) for end in (low, high)]
    band = interval(ends[0], ends[1], [False, False], RATIO)
    return d.framed(band, reject_band) if best == (REJECT,) else band
