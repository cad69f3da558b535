"""What a variant must satisfy. Each check raises Unfair, naming the constraint that failed."""

from collections.abc import Hashable, Sequence
from itertools import cycle, permutations
from typing import Any, NamedTuple

import sympy as sp

from symdiscrim.core.matrices import Matrix
from symdiscrim.core.rows import Rows
from symdiscrim.core.sheet import Quantity, Ref, Sheet
from symdiscrim.exams.components import Components, alike, components
from symdiscrim.exams.settings import Settings, givens
from symdiscrim.methods.kinds import has_means, is_linear_pair
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.rules.boundary import score_weights
from symdiscrim.methods.rules.distances import distance_at, point
from symdiscrim.methods.rules.options import TIE

Signature = dict[str, list[Components]]
SEPARATIONS = (1, 20)  # the squared distance from a class mean to the nearest other
ERRORS = (0.01, 0.49)
LARGEST_RADICAND = 200


class Unfair(Exception):
    """The argument names the constraint."""


def demand(holds: object, constraint: str) -> None:
    if not holds:
        raise Unfair(constraint)


class Shape(NamedTuple):
    """What makes the working run the same way. The detail may be an accident of the numbers."""

    outline: tuple[Hashable, ...]
    detail: tuple[Hashable, ...]


def shape(s: Sheet, asked: Sequence[Quantity]) -> Shape:
    def lengths(*names: str) -> list[Hashable]:
        return [len(s[ref]) for q in asked if q.answer in names for ref in s.refs(q)]

    conic = [s[q()] for q in asked if q.answer == "conic"]
    counts = [len(s.refs(q)) for q in asked if q.kind != "count"]
    has_score = is_linear_pair(s) and s.has(score_weights())
    zeros = [weight == 0 for weight in s.matrix(score_weights())] if has_score else []
    outline = (*conic, *lengths("thresholds", "regions"))
    return Shape(outline, (*counts, *lengths("stationary_points"), *zeros))


def check_separation(s: Sheet, original: Sheet) -> None:
    """Neither trivially apart nor hopelessly mixed. Means that coincide by design may."""
    if not (s.problem.is_normal and has_means(s)):
        return
    nearest = _nearest(s)
    if all(distance.is_number for distance in nearest):
        is_mixed = min(nearest) < SEPARATIONS[0] and len({original[m] for m in s.refs(mean)}) > 1
        demand(not is_mixed, "means at least one standard deviation apart")
        demand(max(nearest) <= SEPARATIONS[1], "classes not trivially separated")


def _nearest(s: Sheet) -> list[sp.Expr]:
    found: dict[int, list[sp.Expr]] = {k: [] for k in s.classes}
    for j, k in permutations(s.classes, 2):
        if j < k or s.problem.model == "quadratic":
            gap = s.suppose({point(0): s.matrix(mean(j))}, distance_at(0, k))
            found[j].append(gap)
            found[k].append(gap)
    return [sp.Min(*gaps) if len(gaps) > 1 else gaps[0] for gaps in found.values()]


def check_answers(s: Sheet, asked: Sequence[Quantity]) -> None:
    evidence = {(g.likelihood, g.distributions, g.density) for g in s.problem.groups}
    demand(s.problem.is_normal or len(evidence) == len(s.classes), "classes that differ")
    for answer, ref in ((q.answer, ref) for q in asked for ref in s.refs(q)):
        value = s[ref]
        is_tie = (answer == "decisions" and isinstance(value, tuple)) or TIE in ref.index
        demand(not is_tie, "no tie")
        if answer in ("error", "class_errors") and value.is_number and not s.problem.is_normal:
            is_fit = ERRORS[0] <= value <= ERRORS[1] if answer == "error" else value < 1
            demand(is_fit, "classes that overlap, but not entirely")


def check_roots(s: Sheet, asked: Sequence[Quantity]) -> None:
    for answer in (q for q in asked if q.answer in ("eigenvalues", "multipliers")):
        for root in (leaf for ref in s.refs(answer) for leaf in _leaves(s[ref])):
            is_plain = all(
                p.base.is_number and abs(p.base) <= LARGEST_RADICAND for p in root.atoms(sp.Pow)
            )
            has_form = not root.has(sp.Float, sp.CRootOf)
            demand(root.free_symbols or (has_form and is_plain), "plain eigenvalues")


def check_ranges(s: Sheet, settings: Settings) -> None:
    drawn = givens(s.problem)
    for entry, ranges in settings.ranges.items():
        for numbers in _ranged(drawn.get(entry)):
            pairs = ((x, r) for x, r in zip(numbers, cycle(ranges)) if sp.S(x).is_number)
            demand(all(r.low <= x <= r.high for x, r in pairs), f"{entry} within its range")


def _ranged(value: Any) -> list[Sequence[Any]]:
    """The numbers that a range bounds, as lists with one for each variable."""
    if isinstance(value, Rows):
        return [value.row(i).flat() for i in range(len(value))]
    if isinstance(value, Matrix):
        return [(value if value.cols == 1 else value.diagonal()).flat()]
    numbers = value.values() if isinstance(value, dict) else [value]
    return [[number] for number in numbers if number]


def _leaves(value: Any) -> list[sp.Basic]:
    if isinstance(value, Matrix | tuple):
        return [
            leaf
            for item in (value.flat() if isinstance(value, Matrix) else value)
            for leaf in _leaves(item)
        ]
    return [value] if isinstance(value, sp.Basic) else []


def height(s: Sheet, asked: Sequence[Quantity]) -> int:
    """The largest whole number that the exact answers are written with."""
    leaves = (leaf for q in asked for ref in s.refs(q) for leaf in _leaves(s[ref]))
    return max((max(abs(r.p), r.q) for leaf in leaves for r in leaf.atoms(sp.Rational)), default=1)


def signature(s: Sheet, cells: dict[Quantity, list[Ref]]) -> Signature:
    found = {q.name: [components(s[ref], q.kind) for ref in refs] for q, refs in cells.items()}
    return {
        name: [{(str(k),): v for k, v in c.items()} for c in each] for name, each in found.items()
    }


def copies(first: Signature, second: Signature) -> float:
    """The share of the answers that a student could copy from the other variant."""
    return sum(all(map(alike, first[name], second[name])) for name in first) / len(first)
