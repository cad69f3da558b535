"""Working for the boundary of every pair of classes, and the parts of them that bound a region."""

from collections.abc import Iterator

import sympy as sp

from symdiscrim.core.derivation import Derivation, equalities, iff, shown, table
from symdiscrim.core.errors import InputError
from symdiscrim.core.forms import Chain, Form, Name, Value, op, relate
from symdiscrim.core.sheet import PAIR, Sheet
from symdiscrim.core.steps import Inline, Table, say
from symdiscrim.core.topics import explains, topics_for
from symdiscrim.methods.boundary import boundary
from symdiscrim.methods.canonical.centroids import centroid, kept_metric
from symdiscrim.methods.contests import (
    has_polynomial_leads,
    is_polynomial,
    is_projected,
    lead,
    lead_over,
    pair_boundary,
    rivals,
)
from symdiscrim.methods.discriminant import discriminant
from symdiscrim.methods.distances import distance
from symdiscrim.methods.geometry.conics import name_of_curve
from symdiscrim.methods.geometry.polygons import (
    Edge,
    Point,
    has_polygons,
    is_same_point,
    territory,
    where_positive,
)
from symdiscrim.methods.geometry.quadrics import Quadric
from symdiscrim.methods.kinds import has_two_classes, is_bayes, is_quadratic, is_worked
from symdiscrim.methods.notation import coordinates, label
from symdiscrim.methods.pairwise import Pair, is_pairwise
from symdiscrim.methods.working.distances import distance_functions
from symdiscrim.methods.working.geometry.conics import curve_name
from symdiscrim.methods.working.inverses import model_inverses
from symdiscrim.methods.working.pairwise import pair_functions
from symdiscrim.methods.working.scores import (
    MOST_CLASSES_WORKED,
    classification_functions,
    is_written_out,
)
from symdiscrim.methods.working.summaries import means


def _comparison(d: Derivation) -> str:
    """Derive what the rule compares, and name it."""
    s = d.sheet
    if not s.problem.is_normal:
        return "risks" if s.problem.has_costs else "densities"
    if is_bayes(s):
        d.need(classification_functions)
        return "costs" if s.problem.has_costs else "scores"
    if is_projected(s):
        d.need(*topics_for(s, centroid))
        return "centroids"
    d.need(means, distance_functions if is_worked(s) else model_inverses)
    return "distances"


def leads(d: Derivation) -> None:
    """The function that compares the two classes of each pair."""
    s, pairs = d.sheet, list(PAIR.indices(d.sheet))
    if is_pairwise(s):
        d.need(pair_functions)
        return
    compared = _comparison(d)
    d.part("boundaries.title")
    if compared == "distances" and not is_worked(s):
        d.step("scores.distance", relate(distance(0), "=", distance.rule(s, 0)), label=label(s, 0))
    if compared == "centroids":
        total = op("series", Name("a", "j") * Name("a", "j").T, Name("j"))
        d.step("boundaries.metric", equalities(Name("G"), total, d.show(s[kept_metric()])))
    worked = pairs if len(s.classes) <= MOST_CLASSES_WORKED else pairs[:1]
    plain = [pair for pair in worked if compared != "costs" or is_polynomial(s, pair)]
    if plain:
        d.step(f"boundaries.by_{compared}", *[_lead(d, pair) for pair in plain])
    if mixed := [_lead(d, pair) for pair in worked if pair not in plain]:
        d.step("boundaries.by_mixed_costs", *mixed)
    if worked != pairs:
        d.step("boundaries.likewise")


def _lead(d: Derivation, pair: Pair) -> Form:
    if is_written_out(d) and is_polynomial(d.sheet, pair):
        return d.chain(lead(pair), numbers=False)
    d.finds(lead(pair))
    return relate(lead(pair), "=", lead.rule(d.sheet, pair))


def _pair_name(s: Sheet, pair: Pair) -> Inline:
    return say("pairs.versus", first=label(s, pair[0]), second=label(s, pair[1]))


def _equation(d: Derivation, pair: Pair) -> Form:
    s = d.sheet
    is_explicit = is_polynomial(s, pair) or has_two_classes(s)
    left = shown(s, pair_boundary(pair)) if is_explicit else lead.rule(s, pair)
    return d.framed(relate(left, "=", 0), pair_boundary)


@explains(pair_boundary)
def boundaries(d: Derivation) -> None:
    s, pairs = d.sheet, list(PAIR.indices(d.sheet))
    if has_two_classes(s):
        d.need(*topics_for(s, discriminant), *topics_for(s, boundary))
    else:
        d.need(leads)
    d.part("boundaries.title")
    d.finds(*s.refs(pair_boundary))
    proper = [pair for pair in pairs if s[lead(pair)].has(*coordinates(s))]
    equations = [iff(relate(lead(pair), "=", 0), _equation(d, pair)) for pair in proper]
    if equations:
        d.step("boundaries.equations", *equations)
    for pair in (pair for pair in pairs if pair not in proper):
        d.step("boundaries.constant", first=label(s, pair[0]), second=label(s, pair[1]))
    if s.problem.dimension == 2 and is_quadratic(s) and has_polynomial_leads(s):
        _curves(d, pairs)
    if not has_two_classes(s):
        d.need(regions)


def _curves(d: Derivation, pairs: list[Pair]) -> None:
    s = d.sheet
    try:
        names = [name_of_curve(s, Quadric.of(s, s[lead(pair)])) for pair in pairs]
    except InputError:
        return
    header = [say("axis.pair"), say("boundaries.curve")]
    rows = table(header, len(pairs), lambda r: [_pair_name(s, pairs[r]), curve_name(names[r])])
    d.step("boundaries.curves", rows)


def _wins(k: int, rival: int) -> Form:
    return relate(lead((k, rival)), ">", 0) if k < rival else relate(lead((rival, k)), "<", 0)


def regions(d: Derivation) -> None:
    s = d.sheet
    d.need(leads)
    d.part("boundaries.regions_title")
    few = s.classes if len(s.classes) <= MOST_CLASSES_WORKED else range(1)
    rows = [(label(s, k), tuple(_wins(k, j) for j in rivals(s, k))) for k in few]
    header = (say("statement.class"), say("boundaries.conditions"))
    d.step("boundaries.regions", Table(header, tuple(rows)))
    if not is_pairwise(s):
        d.step("boundaries.active")
    if s.problem.reject_cost is not None:
        d.step("boundaries.before_rejection")
    if has_polygons(s):
        _polygons(d)
    if is_pairwise(s):
        _undecided(d)


def _number(d: Derivation, value: sp.Expr) -> Form:
    is_long = value.is_Add and len(value.args) > 2
    return next(iter(d.decimal(value)), d.show(value)) if is_long else d.show(value)


def _place(d: Derivation, point: Point) -> Form:
    rough = [next(iter(d.decimal(value)), d.show(value)) for value in point]
    return equalities(op("tuple", *map(d.show, point)), op("tuple", *rough))


def _extent(d: Derivation, edge: Edge | None) -> Inline:
    if edge is None:
        return say("boundaries.nowhere")
    if edge.low is None and edge.high is None:
        return say("boundaries.whole")
    if d.sheet.problem.dimension > 2:
        return say("boundaries.part")
    x = Value(coordinates(d.sheet)[edge.line.is_vertical])
    if edge.low is not None and edge.high is not None:
        between = Chain((_number(d, edge.low), x, _number(d, edge.high)), ("≤", "≤"))
        return say("boundaries.segment", condition=between)
    end = edge.high if edge.low is None else edge.low
    condition = relate(x, "≤" if edge.low is None else "≥", _number(d, end))
    return say("boundaries.ray", condition=condition)


def _shared_edge(s: Sheet, pair: Pair) -> Edge | None:
    first, second = (s[territory(k)] for k in pair)
    return None if second.is_empty else first.edges.get(pair[1])


def _vertices(s: Sheet) -> dict[Point, list[int]]:
    """Each corner, and the classes whose regions meet there."""
    found: dict[Point, list[int]] = {}
    for k in s.classes:
        for corner in s[territory(k)].corners(s):
            known = next((other for other in found if is_same_point(s, other, corner)), corner)
            found.setdefault(known, []).append(k)
    return found


def _edge_rows(d: Derivation) -> Iterator[tuple[Inline, ...]]:
    s = d.sheet
    if is_pairwise(s):
        for k in s.classes:
            for j in rivals(s, k):
                zero = relate(lead((min(k, j), max(k, j))), "=", 0)
                yield label(s, k), zero, _extent(d, s[territory(k)].edges.get(j))
    else:
        for pair in PAIR.indices(s):
            if (edge := _shared_edge(s, pair)) or len(s.classes) <= MOST_CLASSES_WORKED:
                yield _pair_name(s, pair), relate(lead(pair), "=", 0), _extent(d, edge)


def _polygons(d: Derivation) -> None:
    s = d.sheet
    vertices = _vertices(s)
    if vertices and s.problem.dimension == 2:
        header = (say("boundaries.vertex"), say("boundaries.meeting"))
        rows = [(_place(d, v), tuple(label(s, k) for k in ks)) for v, ks in vertices.items()]
        d.step("boundaries.vertices", Table(header, tuple(rows)))
    elif not vertices and sum(bool(s[territory(k)].edges) for k in s.classes) > 2:
        d.step("boundaries.parallel")
    first = say("statement.class" if is_pairwise(s) else "axis.pair")
    edges = Table((first, say("boundaries.boundary"), say("boundaries.bounds")), (*_edge_rows(d),))
    d.step("boundaries.edges", edges)
    for k in s.classes:
        if s[territory(k)].is_empty:
            d.step("boundaries.empty", label=label(s, k))


def _undecided(d: Derivation) -> None:
    """Three classes are undecided where each beats the next, one way round or the other."""
    s = d.sheet
    d.step("boundaries.undecided")
    if len(s.classes) > 3 or s.problem.dimension != 2 or not has_polygons(s):
        return
    cycles = [[(k, (k + step) % 3) for k in s.classes] for step in (1, 2)]
    found = [where_positive(s, {k: lead_over(s, k, j) for k, j in cycle}) for cycle in cycles]
    for cycle, polygon in zip(cycles, found, strict=True):
        if not polygon.is_empty:
            conditions = op("list", *[_wins(k, j) for k, j in cycle])
            d.step("boundaries.cycle", conditions)
            if corners := polygon.corners(s):
                shape = "triangle" if polygon.is_bounded else "unbounded"
                d.step(f"boundaries.{shape}", *[_place(d, corner) for corner in corners])
    if all(polygon.is_empty for polygon in found):
        d.step("boundaries.no_cycle")
