"""The working of each answer in turn. Where nothing is asked, side results are only stated."""

from symdiscrim.core.algebra.symbols import name_of
from symdiscrim.core.forms import Name, Value, relate
from symdiscrim.core.progress import tracked
from symdiscrim.core.sheet import Quantity, Ref
from symdiscrim.core.writing.derivation import Derivation, boxed, iff, shown
from symdiscrim.core.writing.topics import topics_for
from symdiscrim.methods.densities.densities import state_densities
from symdiscrim.methods.densities.distances import distance_at
from symdiscrim.methods.densities.points import has_few_points
from symdiscrim.methods.fisher.direction import has_weights
from symdiscrim.methods.fisher.lagrange import (
    characteristic,
    correlation_ratio,
    listed_roots,
    multiplier,
    multipliers,
)
from symdiscrim.methods.fisher.ratio import (
    between_squares,
    ratio,
    ratio_slope,
    slope_variable,
    stationary_equation,
    stationary_points,
    total_squares,
    trial_weights,
)
from symdiscrim.methods.kinds import has_many_classes, has_two_classes
from symdiscrim.methods.moments.columns import ESTIMATES, estimates
from symdiscrim.methods.moments.fitting import estimate, maximum_likelihood
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.moments.scatter import between, total, within
from symdiscrim.methods.outline.tables import from_joint_table
from symdiscrim.methods.presenting import abreast
from symdiscrim.methods.unknowns.working import solved_unknowns
from symdiscrim.methods.validation.best_rule import compare_with_best


def work_out(d: Derivation) -> None:
    aside = [] if d.sheet.problem.ask or d.depth == "full" else _side_results(d)
    d.need(*[solved_unknowns] * bool(d.sheet.problem.solved))
    if d.sheet.problem.is_naive and not set(d.asked) <= set(ESTIMATES):
        d.need(estimates)
    d.need(*[from_joint_table] * ("joint" in d.sheet.problem.stated))
    if d.sheet.problem.is_fitted and (others := set(d.asked) - {prior}):
        d.need(maximum_likelihood, *[state_densities] * (others != {estimate}))
    for quantity in tracked(list(d.asked), "Writing the working"):
        if quantity not in aside:
            d.need(*topics_for(d.sheet, quantity))
    compare_with_best(d)
    if aside:
        _state(d, "further.scatter", within, between, total)
        _state(d, "further.distances", distance_at)
        if _left(d, ratio):
            _state_ratio(d)
        if _left(d, correlation_ratio):
            _state_multipliers(d)


def _side_results(d: Derivation) -> list[Quantity]:
    """Answers that the rule does not need. A route that passes through one still derives it."""
    s = d.sheet
    aside = [distance_at] if has_few_points(d) and not has_many_classes(s) else []
    if has_two_classes(s) and has_weights(s):
        aside += [within, between, total, ratio, stationary_points, multipliers, correlation_ratio]
    return aside


def _left(d: Derivation, *quantities: Quantity) -> list[Ref]:
    asked = (ref for each in quantities if each in d.asked for ref in d.sheet.refs(each))
    return [ref for ref in asked if ref not in d.found]


def _state(d: Derivation, key: str, *quantities: Quantity) -> None:
    if left := _left(d, *quantities):
        d.part("further.title")
        d.step(key, abreast(*map(d.result, left)))


def _state_ratio(d: Derivation) -> None:
    s, k = d.sheet, slope_variable(d.sheet)
    squares = [d.chain(each(), numbers=False) for each in (between_squares, total_squares)]
    lines = [abreast(*squares), d.result(ratio())]
    if _left(d, stationary_points):
        d.finds(stationary_points())
        equations = [
            relate(side, "=", 0) for side in (ratio_slope(), shown(s, stationary_equation()))
        ]
        roots = s[stationary_points()]
        lines.append(iff(*equations, *([boxed(listed_roots(d, k, roots))] if roots else [])))
    first, second = map(Value, trial_weights(s))
    d.part("further.title")
    d.step("further.ratio", *lines, slope=relate(k, "=", first / second))


def _state_multipliers(d: Derivation) -> None:
    s, lines = d.sheet, [d.result(characteristic())]
    if _left(d, multipliers):
        d.finds(multipliers())
        letter, roots = name_of(multiplier(s).name).base, enumerate(s[multipliers()], 1)
        lines.append(
            abreast(*[relate(Name(letter, str(j)), "=", boxed(d.show(r))) for j, r in roots])
        )
    d.part("further.title")
    d.step("further.multipliers", *lines, d.result(correlation_ratio()))
