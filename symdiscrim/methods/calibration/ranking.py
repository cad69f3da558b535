"""The level for a table of outcomes, which go to the first class in descending order of ratio."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cmp_to_key, partial
from itertools import accumulate, chain

import sympy as sp

from symdiscrim.core.forms import INFINITY, Form, add, log
from symdiscrim.core.sheet import Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.methods.calibration.target import excess, side_of_ties
from symdiscrim.methods.decision_rule import Decision
from symdiscrim.methods.decisions.by_outcome import listed_points, outcome_table, ranked_points
from symdiscrim.methods.decisions.odds import RATIO, likelihood_ratio
from symdiscrim.methods.densities.densities import density, density_at, product_line
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.kinds import require
from symdiscrim.methods.notation import label, sides
from symdiscrim.methods.presenting import number
from symdiscrim.methods.univariate.charts import compare, sign

Points = tuple[int, ...]
MOST_SPLITS = 4096  # of the outcomes that share the critical ratio


@dataclass(frozen=True)
class Ranking:
    order: tuple[int, ...]  # of all the outcomes
    above: tuple[int, ...]  # those that go to the first class, whatever the critical one does
    ties: tuple[int, ...] = ()  # that one; none if a class gets every outcome that it can give
    tied_to: int = 0
    is_met: bool = True  # False if only randomising at the critical outcome meets the condition


def error_terms(s: Sheet, to_first: Collection[int]) -> list[list[Form]]:
    """The terms of the two errors, if just these outcomes go to the first class."""
    chosen = set(to_first)
    lost = ([i for i in s[listed_points()] if (i in chosen) == bool(k)] for k in s.classes)
    terms = ([density_at(i, k) for i in own] for k, own in enumerate(lost))
    return [[term for term in own if s[term] != 0] for own in terms]


def _errors(s: Sheet, to_first: Collection[int]) -> list[sp.Expr]:
    return [s.evaluate(add(terms)) for terms in error_terms(s, to_first)]


def _side(s: Sheet, to_first: Collection[int]) -> int:
    return sign(s.problem.assumptions, excess(s, _errors(s, to_first)), "the form of the rule")


def _crossing(s: Sheet, choices: Sequence[Points]) -> tuple[int, int, bool]:
    """Of ever larger regions, the first that reaches the condition, and `side_of_ties` there."""
    at = bisect_left(choices, True, key=lambda to_first: _side(s, to_first) <= 0)
    return at, *side_of_ties(s, [_errors(s, choices[at]), _errors(s, choices[at - 1])])


@quantity(kind="internal")
def ranking(s: Sheet) -> Ranking:
    groups = list(s[ranked_points()])
    order = tuple(chain(*groups))
    fewest = int(s[density_at(order[0], 1)] == 0)  # a class never gets what it cannot give
    most = len(groups) - int(s[density_at(order[-1], 0)] == 0)
    regions = [order[:end] for end in accumulate(map(len, groups), initial=0)][fewest : most + 1]
    if not regions[1:] or _side(s, regions[0]) <= 0:
        return Ranking(order, regions[0])
    if _side(s, regions[-1]) > 0:
        return Ranking(order, regions[-1])
    above = regions[(at := _crossing(s, regions)[0]) - 1]
    level = _best_first(s, above, regions[at][len(above) :])
    order = (*above, *level, *order[len(regions[at]) :])
    steps = [order[: len(above) + count] for count in range(len(level) + 1)]
    at, tied_to, is_met = _crossing(s, steps)
    return Ranking(order, steps[at - 1], steps[at][-1:], tied_to, is_met)


def _best_first(s: Sheet, above: Points, level: Points) -> Points:
    """Outcomes of equal ratio may be taken in any order, so the best set of them comes first."""
    splits: dict[sp.Expr, Points] = {sp.S.Zero: ()}
    for i in level:
        splits = {mass + s[density_at(i, 0)]: (*held, i) for mass, held in splits.items()} | splits
        why = "too many outcomes share the critical ratio to find the best way to divide them"
        require(len(splits) <= MOST_SPLITS, why)
    by_mass = sorted(splits, key=cmp_to_key(partial(compare, s.problem.assumptions)))
    at, tied_to, _ = _crossing(s, [above + splits[mass] for mass in by_mass])
    best = splits[by_mass[at - tied_to]]
    return (*best, *[i for i in level if i not in best])


def critical_level(s: Sheet) -> Form | None:
    ties = s[ranking()].ties
    return -log(likelihood_ratio(ties[0])) if ties else None


def by_rank(s: Sheet, i: int) -> Decision:
    """A point is compared by its ratio, since it may hold an outcome that no row has."""
    found, (first, second) = s[ranking()], (s[density_at(i, k)] for k in s.classes)
    if first == 0 or second == 0:
        return label(s, int(first == 0))
    if not found.ties:
        return label(s, 0 if any(s[density_at(j, 1)] != 0 for j in found.above) else 1)
    level = s[likelihood_ratio(found.ties[0])]
    what = "the order of the likelihood ratios"
    if lead := sign(s.problem.assumptions, first - level * second, what):
        return label(s, int(lead < 0))
    same = next((j for j in found.order if s[point(j)] == s[point(i)]), found.ties[0])
    return label(s, found.tied_to if same in found.ties else int(same not in found.above))


def explain_ranking(d: Derivation) -> None:
    s, points = d.sheet, d.sheet[ranking()].order
    if s.problem.dimension > 1:
        d.step("points.products", product_line(d, density_at(points[0], 0)))

    def row(i: int) -> list[Inline]:
        ratio = d.cell(likelihood_ratio(i)) if s.has(likelihood_ratio(i)) else INFINITY
        rest = sp.Add(*[s[density_at(j, 0)] for j in points[points.index(i) :]])
        return [*[d.cell(density_at(i, k)) for k in s.classes], ratio, number(d, rest)]

    header: list[Inline] = [density(0), density(1), RATIO, say("outcomes.cumulative")]
    d.step("outcomes.ranked", outcome_table(s, header, points, row), **sides(s))
