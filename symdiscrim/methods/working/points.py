"""Working at given points: distances, scores, posteriors, risks and decisions."""

from collections.abc import Callable, Sequence
from functools import partial

from symdiscrim.core.forms import Form, Value, children, exp, has_head, relate, rewrite
from symdiscrim.core.sheet import Quantity, Ref, Sheet
from symdiscrim.core.writing.carrying import with_enough_digits
from symdiscrim.core.writing.derivation import MOST_TABLE_ROWS, Derivation, shown, symbol, table
from symdiscrim.core.writing.display import show
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.canonical.centroids import centroid_distance
from symdiscrim.methods.kinds import has_many_classes, is_bayes, is_worked
from symdiscrim.methods.notation import X, coordinates
from symdiscrim.methods.rules.decisions import (
    Decision,
    decision,
    is_by_region,
    is_by_sign,
    likeliest,
)
from symdiscrim.methods.rules.densities import density_at, laws
from symdiscrim.methods.rules.discriminant import discriminant, discriminant_at
from symdiscrim.methods.rules.distances import distance_at, point
from symdiscrim.methods.rules.odds import likelihood_ratio, ratio_threshold
from symdiscrim.methods.rules.options import REJECT, Winners, option_label
from symdiscrim.methods.rules.pairwise import is_pairwise, unbeaten
from symdiscrim.methods.rules.posteriors import (
    conditional_risk,
    evidence,
    is_log_odds,
    joint,
    posterior,
    risk,
)
from symdiscrim.methods.rules.regions import region
from symdiscrim.methods.rules.scores import score, score_at
from symdiscrim.methods.working.densities.statement import formula_in
from symdiscrim.methods.working.inverses import model_inverses
from symdiscrim.methods.working.summaries import means
from symdiscrim.methods.working.values import from_decimals

MOST_POINTS_WORKED = {"answers": 0, "exam": 3, "full": 12}


def cells_at(s: Sheet, of: Quantity, i: int) -> list[Ref]:
    return [of(i)] if len(of.over) == 1 else [of(i, j) for j in of.over[1].indices(s)]


def at_each_point(d: Derivation, key: str, of: Quantity, function: Quantity | None = None) -> None:
    """With a `function`, by putting the coordinates into it."""
    _at_each_point(d, key, of, partial(_evaluated, d, function) if function else d.chain)


def _at_each_point(d: Derivation, key: str, of: Quantity, work: Callable[[Ref], Form]) -> None:
    """The working at a few points. At many, the working at the first and a table of all."""
    s, count = d.sheet, d.sheet.problem.point_count
    is_few = count <= MOST_POINTS_WORKED[d.depth]
    worked = [ref for i in range(count if is_few else 1) for ref in cells_at(s, of, i)]
    is_by_class = has_many_classes(s) and len(of.over) > 1
    d.part("points.title")
    d.step(key, *map(work, worked[:1] if is_by_class else worked))
    if is_few and is_by_class:
        d.step("points.others", _by_class(d, of))
    elif not is_few:
        header: list[Inline] = [say("statement.point"), *[_at_any_point(s, ref) for ref in worked]]
        rows = table(header, count, lambda i: [point(i), *map(d.cell, cells_at(s, of, i))])
        d.step("points.table", rows)


def _by_class(d: Derivation, of: Quantity) -> Table:
    """A column for each point."""
    s, points = d.sheet, range(d.sheet.problem.point_count)
    lines = zip(*[cells_at(s, of, i) for i in points], strict=True)
    rows = tuple((_at_any_point(s, refs[0]), *map(d.cell, refs)) for refs in lines)
    return Table(("", *map(point, points)), rows)


def _evaluated(d: Derivation, function: Quantity, ref: Ref) -> Form:
    """The point's coordinates put into the function as it was printed."""
    s, (i, *rest) = d.sheet, ref.index
    if not is_worked(s):
        return d.chain(ref, numbers=False)

    def put_in(sheet: Sheet) -> Form:
        pairs = zip(coordinates(s), s.matrix(point(i)), strict=True)
        numbers = {d.show(x): show(number, sheet.style) for x, number in pairs}
        return rewrite(shown(sheet, function(*rest)), numbers.get)

    return d.result(ref, *with_enough_digits(s, ref, put_in))


def _at_any_point(s: Sheet, ref: Ref) -> Form:
    first = symbol(s, point(0))
    return rewrite(symbol(s, ref), lambda form: X if form == first else None)


@explains(distance_at)
def distances(d: Derivation) -> None:
    d.need(means, model_inverses)
    at_each_point(d, "points.distances", distance_at)


def discriminants(d: Derivation) -> None:
    d.need(*topics_for(d.sheet, discriminant))
    at_each_point(d, "points.discriminant", discriminant_at, discriminant)


def scores(d: Derivation) -> None:
    d.need(*topics_for(d.sheet, score))
    at_each_point(d, "points.scores", score_at, score)


def densities(d: Derivation) -> None:
    if d.sheet.problem.is_normal:
        d.need(distances)
        at_each_point(d, "points.densities", density_at)
    elif not d.sheet.problem.has_likelihoods:
        key = "points.densities" if d.sheet.problem.dimension == 1 else "points.products"
        _at_each_point(d, key, density_at, partial(_substituted_density, d))


def _substituted_density(d: Derivation, ref: Ref) -> Form:
    s, (i, k) = d.sheet, ref.index
    pairs = [
        (law, law.piece_at(x), x) for law, x in zip(s[laws(k)], s.matrix(point(i)), strict=True)
    ]
    if s.problem.dimension > 1:
        return d.chain(ref)
    return d.result(ref, *[formula_in(s, *pair) for pair in pairs if pair[1] is not None])


def joints(d: Derivation) -> None:
    d.need(densities)
    at_each_point(d, "points.joint", joint)


def _adds_to_numbers(d: Derivation, ref: Ref) -> bool:
    """The numbers put in are the exact value, unless that is a fraction or holds symbols."""
    return bool(d.sheet[ref].is_Rational or not d.sheet[ref].is_number)


def _numbers_first(d: Derivation, ref: Ref, route: str | None = None) -> Form:
    return d.chain(ref, route=route, exact=_adds_to_numbers(d, ref))


def _by_exponents(d: Derivation, ref: Ref) -> Form:
    """With each difference of scores worked out."""

    def worked(node: Form) -> Form | None:
        return exp(d.sheet.evaluate(children(node)[0])) if has_head(node, "exp") else None

    formula = posterior.rule(d.sheet, *ref.index)
    return d.result(ref, formula, rewrite(formula, worked), exact=_adds_to_numbers(d, ref))


@explains(posterior)
def posteriors(d: Derivation) -> None:
    s = d.sheet
    if is_log_odds(s):
        d.need(discriminants)
        at_each_point(d, "points.posterior_logistic", posterior)
    elif s.problem.is_normal and not s.problem.has_costs:
        d.need(scores)
        _at_each_point(d, "points.posterior_scores", posterior, partial(_by_exponents, d))
    else:
        d.need(joints)
        _at_each_point(d, "points.evidence", evidence, partial(_numbers_first, d))
        by_theorem = partial(_numbers_first, d, route="densities")
        _at_each_point(d, "points.posterior", posterior, by_theorem)


@explains(risk)
def risks(d: Derivation) -> None:
    d.need(densities)
    _at_each_point(d, "points.risks", risk, partial(_numbers_first, d))


@explains(conditional_risk)
def conditional_risks(d: Derivation) -> None:
    d.need(posteriors)
    _at_each_point(d, "points.conditional_risks", conditional_risk, partial(from_decimals, d))


def verdict(made: Decision, labels: Sequence[str] = ()) -> Inline:
    """A decision in a table. One of the `labels` of the classes may itself be "reject"."""
    if isinstance(made, str):
        return say("points.reject") if made == REJECT and made not in labels else made
    return say("points.tie", labels=tuple(verdict(option, labels) for option in made))


def verdict_of(s: Sheet, best: Winners) -> Inline:
    labels = tuple(option_label(s, option) for option in best)
    return verdict(labels if len(labels) > 1 else labels[0], s.problem.labels)


def _criterion(d: Derivation) -> str:
    """Derive what the rule compares, and name it."""
    problem = d.sheet.problem
    if problem.reject_cost is not None:
        d.need(conditional_risks)
        return "reject"
    if is_pairwise(d.sheet):
        d.need(*topics_for(d.sheet, unbeaten))
        return "pairs"
    if is_by_region(d.sheet):
        d.need(*topics_for(d.sheet, region))
        return "region"
    if is_by_sign(d.sheet):
        d.need(discriminants)
        return "sign"
    if problem.rule == "distance":
        d.need(distances)
        return "distance"
    if problem.rule == "fisher":
        d.need(*topics_for(d.sheet, centroid_distance))
        return "distance"
    if problem.has_costs:
        d.need(risks)
        return "risk"
    d.need(scores if problem.is_normal else joints)
    return "score" if problem.is_normal else "joint"


@explains(decision)
def decisions(d: Derivation) -> None:
    s, count, labels = d.sheet, d.sheet.problem.point_count, d.sheet.problem.labels
    key = f"points.decide_by_{_criterion(d)}"
    d.part("points.title")
    d.finds(*s.refs(decision))
    declining = {} if s.problem.reject_cost is None else {"cost": Value(s.problem.reject_cost)}
    header: Sequence[Inline] = [say("statement.point"), say("points.decision")]
    made = table(header, count, lambda i: [point(i), verdict(s[decision(i)], labels)])
    d.step(key, *[made] * (count > 1), first=labels[0], second=labels[1], **declining)
    if count == 1:
        _conclude(d, s[decision(0)])
    if ratio_threshold in d.asked and count == 1 and not s.problem.is_normal:
        _against_threshold(d)
    if _weighs_costs_only(s) and all(map(s.has, s.refs(likeliest))):
        _without_costs(d)


def _weighs_costs_only(s: Sheet) -> bool:
    problem = s.problem
    is_few = problem.point_count <= MOST_TABLE_ROWS
    return problem.has_costs and is_bayes(s) and problem.reject_cost is None and is_few


def _against_threshold(d: Derivation) -> None:
    s = d.sheet
    if density_at(0, 0) in d.found and s.problem.reject_cost is None and s.has(likelihood_ratio(0)):
        order = s.sign(s[likelihood_ratio(0)] - s[ratio_threshold()])
        if order is not None:
            comparison = relate(likelihood_ratio(0), ("=", ">", "<")[order], ratio_threshold())
            d.step("points.ratio", d.chain(likelihood_ratio(0)), comparison=comparison)


def _without_costs(d: Derivation) -> None:
    s = d.sheet
    changed = [i for i in range(s.problem.point_count) if s[likeliest(i)] != s[decision(i)]]
    if not changed:
        d.step("points.costs_change_nothing")
    elif s.problem.point_count == 1:
        made = s[likeliest(0)]
        d.step(
            "points.without_costs" if isinstance(made, str) else "points.tied_without_costs",
            decision=made,
        )
    else:
        header = [say("statement.point"), say("points.likeliest")]
        rows = [[point(i), verdict(s[likeliest(i)], s.problem.labels)] for i in changed]
        d.step("points.costs_change", table(header, len(rows), rows.__getitem__))


def _conclude(d: Derivation, made: Decision) -> None:
    labels = d.sheet.problem.labels
    if not isinstance(made, str):
        d.step("points.tied", point=point(0), labels=tuple(verdict(o, labels) for o in made))
    else:
        d.step(
            "points.assigned" if made in labels else "points.rejected", point=point(0), label=made
        )
