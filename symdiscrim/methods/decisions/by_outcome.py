"""Categorical variables: every outcome that can occur, its decision, and the table of them all."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from symdiscrim.core.errors import words
from symdiscrim.core.forms import DOTS, Form, Value, op, tupled
from symdiscrim.core.outcomes import MOST_OUTCOMES_LISTED, code_of, decoded
from symdiscrim.core.sheet import Axis, Quantity, Sheet, quantity
from symdiscrim.core.stand_ins import stands_in
from symdiscrim.core.writing.derivation import Derivation, shown, table
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decisions.decision import conclude, decision, decisions
from symdiscrim.methods.decisions.options import REJECT, TIE, Option, option_label, options, verdict
from symdiscrim.methods.decisions.posteriors import (
    conditional_risk,
    conditional_risks,
    evidence,
    is_possible,
    joint,
    posterior,
    posteriors,
    risk,
    risks,
)
from symdiscrim.methods.decisions.regions import EMPTY
from symdiscrim.methods.decisions.shift import shift
from symdiscrim.methods.densities.densities import density_at, product_line
from symdiscrim.methods.densities.factors import factors_at_points, name_unseen
from symdiscrim.methods.densities.points import at_any_point, cells_at, first_outcome, point
from symdiscrim.methods.kinds import is_bayes, require, require_two_classes
from symdiscrim.methods.moments.columns import known_outcomes
from symdiscrim.methods.notation import X, sides
from symdiscrim.methods.presenting import as_typed
from symdiscrim.methods.pruning import pruned
from symdiscrim.methods.univariate.charts import in_groups, ratio_order

MOST_OUTCOMES = 4096
MOST_POINTS_REUSED = 200
MOST_COLUMNS = 6  # of values in one table
OVER_ALL_OUTCOMES = ("regions", "class_errors", "error", "expected_cost", "reject_rate")
ONE_BY_ONE = {
    posterior: posteriors,
    risk: risks,
    conditional_risk: conditional_risks,
    decision: decisions,
}
SENTENCES = {
    density_at: "points.products",
    joint: "points.joint",
    evidence: "points.evidence",
    posterior: "points.posterior",
    risk: "points.risks",
    conditional_risk: "points.conditional_risks",
}


def is_categorical(s: Sheet) -> bool:
    return s.problem.is_categorical


@quantity(kind="internal")
def listed_points(s: Sheet) -> tuple[int, ...]:
    """The index, as a point, of each outcome that some class can give.

    `density_at(i, k)` is its probability in class k, and `decision(i)` is its decision.
    """
    outcomes, count = s.problem.outcomes, s.problem.point_count
    require(is_categorical(s), "it is defined where every variable is categorical")
    why = words("the outcomes have more than {most} combinations", most=MOST_OUTCOMES)
    require(
        prod(map(len, outcomes)) <= MOST_OUTCOMES, why, 'Give `points`, and ask for "decisions".'
    )
    reused = reversed(range(count if count <= MOST_POINTS_REUSED else 0))
    given = {tuple(s.matrix(point(i))): i for i in reused}
    every = enumerate(product(*[range(len(own)) for own in outcomes]), first_outcome(s))
    known = [s[known_outcomes(j)] for j in range(len(outcomes))]
    indices = (
        given.get(tuple(map(code_of, outcomes, positions)), i)
        for i, positions in every
        if all(v in own for v, own in zip(positions, known, strict=True))
    )
    return tuple(i for i in indices if is_possible(s, i))


@quantity(kind="internal")
def ranked_points(s: Sheet) -> tuple[tuple[int, ...], ...]:
    """The outcomes in groups of equal likelihood ratio, from the greatest ratio down."""
    require_two_classes(s)
    chances = {i: [s[density_at(i, k)] for k in s.classes] for i in s[listed_points()]}
    facts = s.problem.assumptions
    groups = in_groups(chances, lambda i, j: ratio_order(facts, chances[j], chances[i]))
    return tuple(map(tuple, groups))


def chosen_at(s: Sheet, i: int) -> tuple[str, ...]:
    """The label of the decision, or those that tie."""
    made = s[decision(i)]
    return (made,) if isinstance(made, str) else made


def points_of(s: Sheet, owner: Option) -> list[int]:
    """The outcomes that go to an option alone, or to a tie."""
    if owner == TIE:
        return [i for i in s[listed_points()] if chosen_at(s, i)[1:]]
    return [i for i in s[listed_points()] if chosen_at(s, i) == (option_label(s, owner),)]


def _owners(s: Sheet) -> list[Option]:
    others = [TIE, *([REJECT] if REJECT in options(s) else [])]
    return [*s.classes, *[owner for owner in others if points_of(s, owner)]]


def _show_outcomes(s: Sheet, outcomes: tuple[Any, ...]) -> Form:
    rows = [
        each if isinstance(each, tuple) else (each,) for each in outcomes[:MOST_OUTCOMES_LISTED]
    ]
    listed = [tupled(list(map(Value, row))) for row in rows]
    if len(outcomes) > len(rows):
        listed.append(DOTS)
    return op("list", *listed) if listed[1:] else next(iter(listed), EMPTY)


@stands_in(lambda problem: any(problem.outcomes))
@quantity(
    None, Axis("region", _owners, option_label), kind="label", answer="regions", show=_show_outcomes
)
def outcome_region(s: Sheet, owner: Option) -> tuple[Any, ...]:
    """The outcomes by name. With several variables each is a tuple of names."""
    rows = (decoded(s.problem.outcomes, s.matrix(point(i))) for i in points_of(s, owner))
    return tuple(tuple(row) if row[1:] else row[0] for row in rows)


def outcome_table(s: Sheet, header: Sequence[Inline], points: Sequence[int], row: Any) -> Table:
    """`row` gives the cells that follow the name of outcome i."""

    def line(i: int) -> tuple[Inline, ...]:
        return tupled(as_typed(s, s.matrix(point(i)))), *row(i)

    if len(points) <= MOST_OUTCOMES_LISTED:
        return Table((X, *header), tuple(map(line, points)))
    return table([X, *header], points, line)


def _is_by_table(s: Sheet) -> bool:
    """Whether the points can be worked as the rows of one table."""
    problem = s.problem
    if not (is_categorical(s) and is_bayes(s)):
        return is_categorical(s)
    return problem.route is None and all(is_possible(s, i) for i in range(problem.point_count))


def _columns(d: Derivation, is_for_points: bool) -> Iterator[Quantity]:
    """What the rule compares, and what is asked at the points."""
    s, problem = d.sheet, d.sheet.problem
    asked = set(d.asked) if is_for_points else set()
    is_decided = is_bayes(s) and _is_decided(d)
    has_conditional = conditional_risk in asked or (is_decided and REJECT in options(s))
    has_posteriors = posterior in asked or has_conditional
    has_risks = risk in asked or (is_decided and problem.has_costs and REJECT not in options(s))
    wanted = {
        density_at: problem.dimension > 1,
        joint: has_posteriors or (is_decided and not problem.has_costs),
        evidence: has_posteriors,
        posterior: has_posteriors,
        risk: has_risks,
        conditional_risk: has_conditional,
    }
    return (of for of, is_wanted in wanted.items() if is_wanted)


def _is_decided(d: Derivation) -> bool:
    return any(answer.answer in ("decisions", *OVER_ALL_OUTCOMES) for answer in d.asked)


def _tabulate(d: Derivation, points: Sequence[int], is_for_points: bool) -> None:
    """Work each column at the first outcome, and then give the table."""
    s, waiting = d.sheet, list[Quantity]()
    for of in _columns(d, is_for_points):
        refs = cells_at(s, of, points[0])
        if all(ref in d.found for i in points[:MOST_OUTCOMES_LISTED] for ref in cells_at(s, of, i)):
            continue
        if sum(len(cells_at(s, each, points[0])) for each in (*waiting, of)) > MOST_COLUMNS:
            _table(d, "outcomes.table", points, waiting, False)
            waiting = []
        if refs[0] not in d.found:
            line = product_line(d, refs[0]) if of is density_at else pruned(d.chain(refs[0]))
            d.step(SENTENCES[of], line)
        waiting.append(of)
    is_decided = _is_decided(d) or not is_for_points
    _table(d, _criterion(s) if is_decided else "outcomes.table", points, waiting, is_decided)


def _criterion(s: Sheet) -> str:
    if not is_bayes(s):
        return "outcomes.decided"
    kind = "reject" if REJECT in options(s) else "risk" if s.problem.has_costs else "joint"
    return f"outcomes.decided_by_{kind}"


def _table(
    d: Derivation, key: str, points: Sequence[int], columns: Sequence[Quantity], is_decided: bool
) -> None:
    s = d.sheet
    header: list[Inline] = [
        at_any_point(s, r) for of in columns for r in cells_at(s, of, points[0])
    ]

    def row(i: int) -> Iterator[Inline]:
        yield from (d.cell(ref) for of in columns for ref in cells_at(s, of, i))
        yield from [verdict(s[decision(i)], s.problem.labels)] if is_decided else []

    is_in_regions = not header and outcome_region in d.asked and decision not in d.asked
    if is_decided:
        header.append(say("points.decision"))
        d.finds(*map(decision, points))
    if header and not is_in_regions:
        declining = {} if s.problem.reject_cost is None else {"cost": Value(s.problem.reject_cost)}
        d.step(key, outcome_table(s, header, points, row), **sides(s), **declining)


def every_outcome(d: Derivation) -> None:
    s = d.sheet
    d.need(*topics_for(s, shift))
    d.part("outcomes.title")
    has_points = _is_by_table(s) and _asks_at_points(d)
    points = range(s.problem.point_count if has_points else 0)
    if not set(points) <= set(s[listed_points()]):
        name_unseen(d)
    first = points if s.problem.dimension > 1 else ()  # a long table is cut short after them
    _tabulate(d, list(dict.fromkeys([*first, *s[listed_points()], *points])), has_points)
    if len(points) == 1 and decision in d.asked:
        conclude(d, s[decision(0)])


def _asks_at_points(d: Derivation) -> bool:
    return not set(d.asked).isdisjoint(ONE_BY_ONE)


@explains(*ONE_BY_ONE, when=_is_by_table, is_sole=True)
def points_in_one_table(d: Derivation) -> None:
    s = d.sheet
    if any(answer.answer in OVER_ALL_OUTCOMES for answer in d.asked):
        d.need(every_outcome)
    elif s.problem.point_count == 1 and is_bayes(s):
        d.need(*[ONE_BY_ONE[answer] for answer in d.asked if answer in ONE_BY_ONE])
    else:
        d.need(*topics_for(s, shift) if decision in d.asked else [])
        d.need(factors_at_points)
        _tabulate(d, range(s.problem.point_count), True)


@explains(outcome_region)
def outcome_regions(d: Derivation) -> None:
    s, refs = d.sheet, d.sheet.refs(outcome_region)
    d.need(every_outcome)
    d.part("outcomes.title")
    d.finds(*refs)
    names = {TIE: say("figure.tie"), REJECT: say("points.reject")}
    rows = tuple(
        (
            names.get(ref.index[0]) or option_label(s, ref.index[0]),
            d.framed(shown(s, ref), outcome_region),
        )
        for ref in refs
    )
    d.step("outcomes.regions", Table((say("points.decision"), say("outcomes.outcomes")), rows))
