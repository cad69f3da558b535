"""The discriminant function of two classes, positive for the first."""

from symdiscrim.core.forms import HALF, Form, Name, lift, log, op
from symdiscrim.core.sheet import POINT, Ref, Rule, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.core.writing.steps import say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decision_rule import is_imposed, rule_of
from symdiscrim.methods.decisions.shift import (
    adds_constant,
    log_shift,
    open_rule,
    shift,
    shift_term,
)
from symdiscrim.methods.densities.densities import (
    MOST_FACTORS,
    density,
    density_at,
    laws,
    log_ratio,
    log_ratio_terms,
    spread_size,
)
from symdiscrim.methods.densities.distances import (
    difference,
    distance_at,
    distance_difference,
    distances_at_points,
    is_decided_by_distances,
    mahalanobis,
    means_coincide,
)
from symdiscrim.methods.densities.points import (
    at_point,
    evaluated,
    open_points,
    point,
    work_at_points,
)
from symdiscrim.methods.densities.polynomials import show_polynomial
from symdiscrim.methods.kinds import (
    has_means,
    has_one_cut,
    is_bayes,
    is_calibrated,
    is_linear_pair,
    is_quadratic,
    is_shifted,
    is_worked,
    require,
    require_linear_pair,
    require_two_classes,
)
from symdiscrim.methods.moments.inverses import common_inverse, divided
from symdiscrim.methods.moments.means import (
    difference_term,
    grand_mean,
    mean,
    mean_of_means,
    means,
    overall_mean,
)
from symdiscrim.methods.moments.priors import prior, stake
from symdiscrim.methods.moments.scatter import (
    covariance,
    model_covariance,
    shares_variance,
    spread_word,
)
from symdiscrim.methods.notation import X, coordinates, inner, observation, sides
from symdiscrim.methods.presenting import abreast, compared, is_large
from symdiscrim.methods.pruning import pruned, without_zeros
from symdiscrim.methods.univariate.intervals import formula_in

EXTRA_LOG_SIZES = {
    "log-determinant-left-out": HALF,
    "log-determinant-sign": lift(1),
    "log-determinant-not-halved": -HALF,
}


@called("w a b β l v α u W w_* a_* w_opt", words="weight, coefficient, 係数, 系数, коэффициент")
@quantity(Name("w"), kind="vector", answer="weights")
def weights(s: Sheet) -> Form:
    require_two_classes(s)
    return divided(s, difference_term(), covariance())


def is_cut_weighted(s: Sheet) -> bool:
    return s.problem.conventions.cutoff == "weighted"


def centre(s: Sheet) -> Form:
    """The point that an unshifted boundary passes through."""
    if is_cut_weighted(s):
        return grand_mean()
    return op("shorthand", (mean(0) + mean(1)) / 2, mean_of_means())


@called(
    "c m y_0 y_c z_0 Z_c z_c C k t θ",
    words="threshold, cut, 閾値, しきい値, 分界点, 阈值, 临界, порог",
)
@quantity(Name("c"), answer="cutoff")
def cutoff(s: Sheet) -> Form:
    require_linear_pair(s)
    through_centre = inner(s, weights(), centre(s))
    return through_centre - shift_term(s) if adds_constant(s) else through_centre


@cutoff.slip("half-dropped")
def _(s: Sheet) -> Form | None:
    return None if is_cut_weighted(s) else cutoff.rule(s) + inner(s, weights(), centre(s))


def _log_sizes(s: Sheet) -> Form:
    return log(spread_size(s, 0) / spread_size(s, 1))


def _by_distances(s: Sheet, difference: Form) -> Form:
    if not is_shifted(s):
        return -(HALF * difference)
    if is_quadratic(s):
        return shift_term(s) - HALF * _log_sizes(s) - HALF * difference
    return shift_term(s) - HALF * difference


@quantity(Name("f").of(X), answer="discriminant", show=show_polynomial)
def discriminant(s: Sheet) -> Form:
    require_two_classes(s)
    if is_imposed(s):
        return rule_of(s).function(s)
    if is_linear_pair(s):
        return inner(s, weights(), observation(s)) - cutoff()
    if not s.problem.is_normal:
        return shift_term(s) + log_ratio()
    return _by_distances(s, distance_difference())


def _has_distances(s: Sheet) -> bool:
    return s.problem.is_normal and not (is_cut_weighted(s) or is_imposed(s))


@discriminant.route("distances")
def _(s: Sheet) -> Form | None:
    return _by_distances(s, distance_difference()) if _has_distances(s) else None


@discriminant.route("densities")
def _(s: Sheet) -> Form | None:
    return log(stake(s, 0) * density(0) / (stake(s, 1) * density(1))) if is_bayes(s) else None


@discriminant.slip("half-dropped")
def _(s: Sheet) -> Form | None:
    return _by_distances(s, 2 * distance_difference()) if _has_distances(s) else None


@called(
    "f g h W δ d D L z Z y Y u U F Q LDF",
    words="discriminant, score, 判別関数, 得点, 判别函数, 得分, дискриминантн",
)
@quantity(lambda s, i: Name("f").of(point(i)), POINT)
def discriminant_at(s: Sheet, i: int) -> Form:
    require_two_classes(s)
    if is_imposed(s):
        return at_point(s, discriminant(), i)
    if is_linear_pair(s):
        return inner(s, weights(), point(i)) - cutoff()
    if not s.problem.is_normal:
        is_shared = all(s[density_at(i, k)] != 0 for k in s.classes)
        require(is_shared, "a density is zero at the point")
        return shift_term(s) + log(density_at(i, 0) / density_at(i, 1))
    return _by_distances(s, distance_at(i, 0) - distance_at(i, 1))


@discriminant_at.route("function")
def _(s: Sheet, i: int) -> Form:
    return at_point(s, discriminant(), i)


@discriminant_at.route("densities")
def _(s: Sheet, i: int) -> Form | None:
    weighted = [stake(s, k) * density_at(i, k) for k in (0, 1)]
    return log(weighted[0] / weighted[1]) if is_bayes(s) else None


@discriminant_at.route("distances")
def _(s: Sheet, i: int) -> Form | None:
    return _by_distances(s, distance_at(i, 0) - distance_at(i, 1)) if _has_distances(s) else None


def _with_log_sizes(right: Rule, extra: Form) -> Rule:
    """The right rule, with this multiple of the log ratio of the determinants added."""

    def slip(s: Sheet, *index: int) -> Form | None:
        has_term = is_quadratic(s) and is_shifted(s)
        return right(s, *index) + extra * _log_sizes(s) if has_term else None

    return slip


for function in (discriminant, discriminant_at):
    function.slips.update(
        {name: _with_log_sizes(function.rule, extra) for name, extra in EXTRA_LOG_SIZES.items()}
    )


def _swapped(s: Sheet, x: Form) -> Form | None:
    if not is_quadratic(s) or is_imposed(s):
        return None
    first, second = (mahalanobis(s, x - mean(k), model_covariance(s, 1 - k)) for k in (0, 1))
    function = _by_distances(s, first - second)
    return function + _log_sizes(s) if is_shifted(s) else function


discriminant.slip("covariances-swapped")(lambda s: _swapped(s, observation(s)))
discriminant_at.slip("covariances-swapped")(lambda s, i: _swapped(s, point(i)))


def _need_level(d: Derivation) -> None:
    if is_calibrated(d.sheet) and d.sheet.has(shift()):
        d.need(*topics_for(d.sheet, shift))


def _open_linear_rule(d: Derivation) -> None:
    _need_level(d)
    open_rule(d, resume=False)


def is_cut_by_errors(d: Derivation) -> bool:
    """Whether a rule's condition on its errors is solved for a cut on the score, not for k."""
    s = d.sheet
    if not (is_calibrated(s) and has_one_cut(s) and has_means(s) and shares_variance(s)):
        return False
    needs_level = any(answer.answer in ("cutoff", "ratio_threshold") for answer in d.asked)
    is_long = needs_level or is_decided_by_distances(d) or means_coincide(s)
    return s.problem.route in (None, "weights") and not is_long


def is_worked_by_distances(s: Sheet) -> bool:
    """Whether a linear function comes from the expanded distances, and not from w and c.

    Priors in symbols ask how the rule depends on them, so the rule is then derived, not quoted.
    """
    if s.problem.route in ("distances", "ratio"):
        return not is_large(s) and (s.problem.route == "distances" or is_shifted(s))
    has_symbolic_priors = is_bayes(s) and any(s[prior(k)].free_symbols for k in s.classes)
    return s.problem.route is None and is_worked(s) and has_symbolic_priors


def from_distances(d: Derivation, formula: Form) -> list[Form]:
    """The links from the ratio of the densities to the distances, less any term that is zero."""
    s = d.sheet
    if not is_bayes(s):
        return [without_zeros(s, formula)]
    ratio = discriminant.routes["densities"](s) if adds_constant(s) else log_ratio()
    return [ratio, without_zeros(s, formula)]


@explains(discriminant, when=is_linear_pair)
def linear_function(d: Derivation) -> None:
    s = d.sheet
    _need_level(d)
    if is_cut_by_errors(d):  # `boundary.function_from_cut` gives it
        return
    has_difference = s.problem.route is None and distance_difference() in d.found
    if not (is_worked_by_distances(s) or has_difference):
        _from_coefficients(d)
        return
    d.need(difference)
    _open_linear_rule(d)
    d.need(log_shift)
    links = from_distances(d, discriminant.routes["distances"](s))
    d.meet(discriminant(), "distances")
    chain = pruned(d.result(discriminant(), *links, d.substituted(links[-1])))
    key = "rule.log_ratio" if is_shifted(s) else "rule.nearer"
    d.step(key, chain, value=discriminant(), **sides(s))


@explains(weights, when=is_linear_pair)
def linear_weights(d: Derivation) -> None:
    s = d.sheet
    rule_of(s).explain_axis(d)
    d.need(means, common_inverse)
    _need_level(d)
    if weights() not in d.found:
        _open_linear_rule(d)
        kind = "_fisher" if rule_of(s).is_projection else "" if s.has(cutoff()) else "_alone"
        chain, form = pruned(d.chain(weights())), discriminant.rule(s)
        d.step(f"rule.weights{kind}", chain, form=form, spread=spread_word(s))


def _worked_cutoff(d: Derivation) -> Form:
    d.need(*([overall_mean] if is_cut_weighted(d.sheet) else []), linear_weights)
    _open_linear_rule(d)
    d.need(log_shift)
    return pruned(d.chain(cutoff()))


@explains(cutoff, when=is_linear_pair)
def linear_cutoff(d: Derivation) -> None:
    d.step(f"rule.cutoff_{_cutoff_kind(d.sheet)}", _worked_cutoff(d))


def _from_coefficients(d: Derivation) -> None:
    """A cutoff that is not itself asked for shares its line with the function."""
    s = d.sheet
    if cutoff in d.asked:
        d.need(linear_cutoff)
    found = [] if cutoff() in d.found else [_worked_cutoff(d)]
    _open_linear_rule(d)
    line = abreast(*found, d.chain(discriminant(), numbers=False))
    signs = say("rule.from_coefficients", value=discriminant(), **sides(s))
    if found:
        d.step("rule.two_sentences", line, one=say(f"rule.cutoff_{_cutoff_kind(s)}"), other=signs)
    else:
        d.step(signs.key, line, **signs.args)


def _cutoff_kind(s: Sheet) -> str:
    if not is_shifted(s):
        return "weighted" if is_cut_weighted(s) else "midpoint"
    if adds_constant(s):
        return "shifted"
    return "equal_priors" if is_bayes(s) and not s.problem.has_costs else "balanced"


def is_not_normal(s: Sheet) -> bool:
    return not s.problem.is_normal


def logged_ratio(d: Derivation) -> None:
    s = d.sheet
    if log_ratio() in d.found:
        return
    open_rule(d)
    if s.problem.dimension > 1:
        _by_variable(d)
    else:
        d.step("ratio.log_ratio", d.result(log_ratio(), *_quotient(s, 0)))
    d.need(_common_support)


def _common_support(d: Derivation) -> None:
    s = d.sheet
    supports = {tuple(law.stated.map(bool) for law in s[laws(k)]) for k in s.classes}
    if len(supports) > 1:
        d.step("ratio.common_support")


def _quotient(s: Sheet, j: int) -> list[Form]:
    """The log ratio in one variable with the formulas put in, if each density has only one."""
    pair = [s[laws(k)][j] for k in s.classes]
    if any(len(law.pieces) > 1 for law in pair):
        return []
    first, second = (formula_in(s, law, 0, coordinates(s)[j]) for law in pair)
    return [log(first / second)]


def _by_variable(d: Derivation) -> None:
    s = d.sheet
    terms = enumerate(s[log_ratio_terms()])
    lines = [equalities(*_quotient(s, j), d.show(term)) for j, term in terms]
    d.step("ratio.by_variable", *lines[: None if d.depth == "full" else 2 * MOST_FACTORS])
    d.step("ratio.summed", d.result(log_ratio()))


@explains(discriminant, when=is_not_normal)
def ratio_discriminant(d: Derivation) -> None:
    s = d.sheet
    if is_calibrated(s):
        d.need(*topics_for(s, shift))
    open_rule(d)
    if adds_constant(s) or s.problem.dimension > 1 or log_ratio() in d.found:
        d.need(log_shift, logged_ratio)
        chain = d.result(discriminant(), without_zeros(s, discriminant.rule(s)))
    else:  # the function is the log ratio itself
        d.finds(log_ratio())
        chain = d.result(discriminant(), log_ratio(), *_quotient(s, 0))
    key = "discriminant" if s[discriminant()] != 0 else "tied"
    key = "undecided" if rule_of(s).splits_ties(s) else key
    d.step(f"ratio.{key}", chain, value=discriminant(), **sides(s))
    d.need(_common_support)


def discriminants_at_points(d: Derivation) -> None:
    s, by_distances = d.sheet, is_decided_by_distances(d)

    def work(ref: Ref) -> Form:
        if not by_distances:
            return compared(s, evaluated(d, discriminant, ref), ref, lift(0))
        formula = without_zeros(s, discriminant_at.routes["distances"](s, *ref.index))
        chain = pruned(d.result(ref, formula, *d.numbers(ref, formula)))
        return compared(s, chain, ref, lift(0))

    if by_distances:
        d.need(*topics_for(s, shift), distances_at_points)
        open_points(d)
        d.need(log_shift)
        work_at_points(d, "points.from_distances", discriminant_at, work, **sides(s))
    else:
        d.need(*topics_for(s, discriminant))
        is_evident = s.problem.point_count == 1 and is_worked(s) and d.depth != "full"
        work_at_points(d, None if is_evident else "points.discriminant", discriminant_at, work)
