"""Chances among three or more normal classes: of polygons, or else estimated along rays."""

from itertools import combinations
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.estimates import Estimate
from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.forms import PHI, Form, Name, Value, lift, multiply, op, sqrt, walk
from symdiscrim.core.sheet import Ref, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation, table
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.decisions.leads import has_polynomial_leads, lead, leads
from symdiscrim.methods.decisions.options import Option
from symdiscrim.methods.densities.scores import classification_functions
from symdiscrim.methods.geometry.polygons import Line, has_polygons, territory
from symdiscrim.methods.geometry.regions import bounding_regions
from symdiscrim.methods.kinds import has_many_classes, has_two_classes, is_sample, may_reject
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import covariance_letter, true_covariance
from symdiscrim.methods.notation import Pair, label, ordered
from symdiscrim.methods.presenting import (
    accuracy,
    assigned_to,
    class_table,
    from_decimals,
    in_brief,
)
from symdiscrim.methods.rates.errors import (
    assignment,
    class_error,
    errors_table,
    finds_chances,
    is_abridged,
    is_spatial,
    outcomes,
    rejected,
)
from symdiscrim.methods.rates.linear import lead_covariance, lead_mean, lead_variance, margin

MOST_CLASSES_STANDARDISED = 4


def correlation(s: Sheet, true: int, k: int, first: int, second: int) -> sp.Expr:
    """Of the leads of class k over two rivals."""
    pairs = ordered(k, first), ordered(k, second)
    sign = 1 if (k < first) == (k < second) else -1
    scale = sqrt(lead_variance(true, pairs[0]) * lead_variance(true, pairs[1]))
    return s.evaluate(Value(sign * lead_covariance(s, true, *pairs)) / scale)


def _is_parallel(first: Line, second: Line) -> bool:
    return bool(tidy(first.a * second.b - first.b * second.a) == 0)


def _strips(s: Sheet, k: int) -> list[list[int]]:
    """The rivals that bound a region, grouped by the direction of their boundaries."""
    sides, strips = s[territory(k)].sides, list[list[int]]()
    for rival, edge in sides.items():
        strip = next((t for t in strips if _is_parallel(sides[t[0]].line, edge.line)), None)
        if strip is None:
            strips.append(strip := [])
        strip.append(rival)
    return strips


def _strip_chance(s: Sheet, true: int, k: int, strip: list[int]) -> Form:
    """Between two parallel boundaries, a difference of the two smaller tails."""
    if len(strip) == 1:
        return op("Phi", margin(s, true, k, strip[0]))
    near, far = strip[::-1] if s.sign(s.evaluate(margin(s, true, k, strip[1]))) == -1 else strip
    return op("Phi", margin(s, true, k, near)) - op("Phi", margin(s, true, k, far, -1))


def polygon_chance(s: Sheet, true: int, k: int) -> Any:
    """The chance that a member of the true class falls in the region of class k."""
    polygon, strips = s[territory(k)], _strips(s, k)
    if polygon.is_empty:
        return lift(0)
    directions = [ordered(k, strip[0]) for strip in strips]
    if all(lead_covariance(s, true, *two) == 0 for two in combinations(directions, 2)):
        whole = multiply(_strip_chance(s, true, k, strip) for strip in strips)
        return whole if polygon.sharers == 1 else whole / polygon.sharers
    from symdiscrim.methods.numerics.owen import polygon_mass  # it loads NumPy

    spread = s.matrix(true_covariance(s, true))
    return polygon_mass(polygon, s.matrix(mean(true)), spread) / polygon.sharers


def is_estimated(s: Sheet) -> bool:
    return s.problem.reject_cost is not None or not has_polygons(s)


def _are_many(s: Sheet) -> bool:
    return is_spatial(s) and not has_two_classes(s)


@finds_chances(when=_are_many)
def _(s: Sheet, true: int, option: Option) -> Any:
    if is_estimated(s):
        return s[survey()].chance(true, option if isinstance(option, int) else -1)
    return polygon_chance(s, true, option) if isinstance(option, int) else rejected(s, true)


@quantity(kind="internal")
def survey(s: Sheet) -> Any:
    from symdiscrim.methods.numerics.rays import survey_of

    return survey_of(s)


@explains(class_error, when=_are_many)
def many_classes(d: Derivation) -> None:
    s = d.sheet
    if is_estimated(s) or has_many_classes(s):
        d.need(leads if has_polynomial_leads(s) else classification_functions)
    else:
        d.need(bounding_regions)
    d.part("errors.title")
    if is_sample(s):
        d.step("rates.plug_in")
    if is_abridged(s):
        _abridged(d)
        return
    if is_estimated(s):
        d.step("rates.estimated", _chances(d), accuracy=accuracy(s, s.refs(assignment)))
    else:
        _by_polygons(d)
    key = "rates.class_errors_rejection" if may_reject(s) else "rates.class_errors"
    chains = (from_decimals(d, ref) for ref in s.refs(class_error))
    d.step(key, *[errors_table(d)] if has_many_classes(s) else chains)


def _abridged(d: Derivation) -> None:
    s = d.sheet
    key = "rates.own_estimated" if is_estimated(s) else "rates.own_polygon"
    d.step(key, accuracy=accuracy(s, [assignment(k, k) for k in s.classes]))
    d.step("rates.complements", errors_table(d))


def _chances(d: Derivation) -> Table:
    s = d.sheet
    header = [*assigned_to(s.problem.labels), *([say("rates.rejected")] if may_reject(s) else [])]
    return class_table(
        s, header, lambda k: [d.cell(assignment(k, j)) for j in outcomes(s)], "true_class"
    )


def _by_polygons(d: Derivation) -> None:
    s = d.sheet
    if len(s.classes) <= MOST_CLASSES_STANDARDISED:
        _moments(d)
        used = [ref for ref in s.refs(assignment) if _is_used(s, ref)]
        if closed := [d.chain(ref, exact=False) for ref in used if _is_closed(s, ref)]:
            d.step("rates.independent", *closed, Phi=PHI)
        if corners := [k for k in s.classes if _is_corner(s, k)]:
            _bivariate(d, corners)
    if any(s[ref].has(Estimate) for ref in s.refs(assignment)):
        d.step("rates.owen", _chances(d), accuracy=accuracy(s, s.refs(assignment)))
    elif all(s[ref].is_number for ref in s.refs(assignment)):
        d.step("rates.table", _chances(d))


def _is_used(s: Sheet, ref: Ref) -> bool:
    return ref in walk(class_error.rule(s, ref.index[0]))


def _is_closed(s: Sheet, ref: Ref) -> bool:
    return not (s[ref].has(Estimate) or s[territory(ref.index[1])].is_empty)


def _is_corner(s: Sheet, k: int) -> bool:
    polygon = s[territory(k)]
    return len(polygon.sides) == 2 and polygon.sharers == 1 and s[assignment(k, k)].has(Estimate)


def _moments(d: Derivation) -> None:
    s = d.sheet
    pairs = sorted({ordered(k, j) for k in s.classes for j in s[territory(k)].sides})
    cells = [(k, pair) for k in s.classes for pair in pairs]

    def row(cell: tuple[int, Pair]) -> list[Inline]:
        k, pair = cell
        return [label(s, k), lead(pair), d.cell(lead_mean(k, pair)), d.cell(lead_variance(k, pair))]

    header = ["statement.true_class", "rates.function", "rates.mean", "rates.variance"]
    if cells:
        w, spread = Name("w"), Name(covariance_letter(s))
        words = {"weights": w, "spread": spread, "variance": w.T * spread * w}
        d.step("rates.moments", table(map(say, header), cells, row), **words)


def _bivariate(d: Derivation, classes: list[int]) -> None:
    s, limits, rho = d.sheet, (Name("z", "1"), Name("z", "2")), Name("ρ")

    def row(k: int) -> tuple[Inline, ...]:
        first, second = s[territory(k)].sides
        margins = [s.evaluate(margin(s, k, k, rival)) for rival in (first, second)]
        values = [*margins, correlation(s, k, k, first, second)]
        return label(s, k), *[in_brief(d, value) for value in values], d.cell(assignment(k, k))

    header = (say("statement.class"), *limits, rho, say("rates.right"))
    d.step("rates.bivariate", Table(header, tuple(map(row, classes))), limits=limits, rho=rho)
