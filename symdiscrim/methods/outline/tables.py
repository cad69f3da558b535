"""The statement and the usual questions of problems given by tables, or by rows for naive Bayes."""

from collections.abc import Iterator, Sequence
from math import prod

from symdiscrim.core.forms import DOTS, Name, Value, add, op
from symdiscrim.core.outcomes import has_one_table
from symdiscrim.core.sheet import Quantity, Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities, shown, symbol
from symdiscrim.core.writing.steps import Inline, Say, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.densities.densities import density, density_at
from symdiscrim.methods.densities.points import at_any_point, point
from symdiscrim.methods.kinds import has_two_classes, is_bayes, is_calibrated
from symdiscrim.methods.moments.columns import (
    EVENT,
    event_form,
    joint_chance,
    joint_chance_symbol,
    measured,
    outcome_chance,
    smoothing,
)
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.notation import X, coordinates, label

MOST_OUTCOMES_SURVEYED = 8


def state_probabilities(d: Derivation) -> None:
    s, problem = d.sheet, d.sheet.problem
    if "joint" in problem.stated:
        header = tuple(joint_chance_symbol(s, k, X) for k in s.classes)
        d.step("outcomes.joint", _of_first_variable(s, header, joint_chance))
        d.found.update(dict.fromkeys(s.refs(joint_chance)))
        return
    d.found.update(dict.fromkeys(s.refs(outcome_chance)))
    within = tuple(say("chances.within", label=label(s, k)) for k in s.classes)
    if problem.dimension == 1:
        d.step("outcomes.given", _of_first_variable(s, s.refs(density), outcome_chance))
    elif has_one_table(problem) and not problem.variables:
        names = list(map(Value, coordinates(s)))
        listed = op("list", *names[:2], DOTS, names[-1]) if len(names) > 3 else op("list", *names)
        d.step("outcomes.repeated", _of_first_variable(s, within, outcome_chance), draws=listed)
    else:
        rows = (
            (event_form(s, e), *[shown(s, outcome_chance(k, e)) for k in s.classes])
            for e in EVENT.indices(s)
        )
        d.step("outcomes.independent", Table((say("axis.event"), *within), tuple(rows)))


def _of_first_variable(s: Sheet, header: Sequence[Inline], of: Quantity) -> Table:
    rows = (
        (Value(outcome), *[shown(s, of(k, (0, v))) for k in s.classes])
        for v, outcome in enumerate(s.problem.outcomes[0])
    )
    corner: Inline = X if s.problem.dimension == 1 else say("axis.event")
    return Table((corner, *header), tuple(rows))


@explains(outcome_chance, when=lambda s: "joint" in s.problem.stated)
def from_joint_table(d: Derivation) -> None:
    s, refs = d.sheet, d.sheet.refs(outcome_chance)
    sums = {prior(k): add(joint_chance(k, e) for e in EVENT.indices(s)) for k in s.classes}
    d.part("outcomes.joint_title")
    d.step("outcomes.marginal", *[d.result(k, d.substituted(own)) for k, own in sums.items()])
    d.finds(*refs)
    every = _of_first_variable(s, s.refs(density), outcome_chance)
    d.step("outcomes.conditional", d.chain(refs[0]), every)


def state_items(d: Derivation) -> None:
    """The likelihoods of several items."""
    s, items = d.sheet, range(d.sheet.problem.point_count)
    d.found.update(dict.fromkeys(s.refs(density_at)))
    header: list[Inline] = [at_any_point(s, density_at(0, k)) for k in s.classes]
    rows = ((point(i), *[shown(s, density_at(i, k)) for k in s.classes]) for i in items)
    d.step("outcomes.items", Table((say("outcomes.item"), *header), tuple(rows)))


def naive_terms(s: Sheet) -> Iterator[tuple[str, Say]]:
    """The conventions of naive Bayes, each under the key that settles it."""
    yield "model", say("naive.model")
    if normal := tuple(Value(coordinates(s)[j]) for j in measured(s)):
        yield "model", say("naive.normal", variables=normal)
        n = Name("n", "k")
        divisor = n if s.problem.conventions.divisor == "n" else n - 1
        yield "divisor", say("naive.divisor", divisor=divisor)
    if s.problem.smoothing is not None:
        amount = equalities(symbol(s, smoothing()), shown(s, smoothing()))
        yield "smoothing", say("naive.smoothing", amount=amount)


def is_only_at_points(s: Sheet) -> bool:
    """Whether nobody would ask, unprompted, about outcomes other than the points."""
    problem = s.problem
    is_long = problem.dimension > 1 and prod(map(len, problem.outcomes)) > MOST_OUTCOMES_SURVEYED
    has_points = problem.points is not None and "no points" not in problem.stated
    return problem.has_likelihoods or problem.is_naive or (is_long and has_points and is_bayes(s))


def tabled_answers(s: Sheet) -> dict[str, bool]:
    """What is asked before the answers at the points."""
    problem = s.problem
    is_weighed = has_two_classes(s) and is_calibrated(s)
    return {
        "counts probabilities": problem.is_naive and any(problem.outcomes),
        "means variances": bool(measured(s)),
        "ratio_threshold": is_weighed,
        "regions": not is_only_at_points(s),
    }
