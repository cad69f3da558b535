"""Fisher's rule on axes that the problem gives: the nearest projected mean."""

from collections.abc import Iterator
from functools import cmp_to_key, partial
from itertools import pairwise
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.errors import words
from symdiscrim.core.forms import Form, Name, add, op
from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import CLASS, POINT, Axis, Ref, Sheet, called, quantity
from symdiscrim.core.stand_ins import stands_in
from symdiscrim.core.writing.derivation import Derivation, equalities, shown
from symdiscrim.core.writing.steps import Say, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.canonical.axes import eigenvalue
from symdiscrim.methods.decision_rule import Clash
from symdiscrim.methods.decisions.discriminant import discriminant, is_cut_weighted
from symdiscrim.methods.decisions.leads import list_leads
from symdiscrim.methods.decisions.options import Winners
from symdiscrim.methods.decisions.shift import open_rule
from symdiscrim.methods.densities.distances import separation
from symdiscrim.methods.densities.points import at_each_point, point
from symdiscrim.methods.densities.polynomials import constant, slopes
from symdiscrim.methods.kinds import has_two_classes, is_worked, require
from symdiscrim.methods.moments.means import grand_mean, mean, means, overall_mean
from symdiscrim.methods.moments.scatter import (
    between,
    between_scatter,
    common_covariance,
    covariance,
    within,
    within_scatter,
)
from symdiscrim.methods.notation import Pair, indexed, observation, sides, subscript
from symdiscrim.methods.presenting import abreast, worked
from symdiscrim.methods.pruning import pruned
from symdiscrim.methods.rates.imposed import Imposed, given_mean, score_chart, score_regions
from symdiscrim.methods.univariate.charts import Chart, compare

SAME_PROJECTION = words("the means have the same projection, so it does not separate them")


def _axes(s: Sheet) -> Matrix:
    require(s.problem.axes is not None, "the problem gives no axes", "Add `axes`.")
    return s.problem.axes


def unit_axis(s: Sheet, j: int) -> Matrix:
    """Many books scale an axis to length 1 before they project on it."""
    a = given_axis.rule(s, j)
    return a / sp.sqrt(a.dot(a))


def has_axes(s: Sheet) -> bool:
    return _projects(s.problem)


def _projects(problem: Problem) -> bool:
    return problem.rule == "projection"


GIVEN_AXIS = Axis("axis", lambda s: range(_axes(s).rows))


def _number(s: Sheet, j: int) -> str:
    return str(j + 1) if _axes(s).rows > 1 else ""


@quantity(lambda s, j: Name("a", _number(s, j)), GIVEN_AXIS, kind="vector")
def given_axis(s: Sheet, j: int) -> Matrix:
    require(j < _axes(s).rows, words("there is no axis {j}", j=j + 1))
    return _axes(s).row(j).T


@quantity(lambda s, j: Name("Y", _number(s, j)), GIVEN_AXIS)
def axis_score(s: Sheet, j: int) -> Form:
    return given_axis(j).T * observation(s)


def _mean_symbol(s: Sheet, j: int, k: int) -> Form:
    return Name("y", ",".join(filter(None, (subscript(s, k), _number(s, j)))), "bar")


@called("mtilde_@ ybar_@ Ybar_@ zbar_@ Zbar_@ y_@ z_@ Z_@ m_@")
@quantity(_mean_symbol, GIVEN_AXIS, CLASS, answer="projected_means")
def projected_mean(s: Sheet, j: int, k: int) -> Form:
    return given_axis(j).T * mean(k)


@called("y z Y Z y_0 z_0 y_# z_#")
@quantity(
    lambda s, i, j: Name("y", _number(s, j)).of(point(i)),
    *(POINT, GIVEN_AXIS),
    answer="projected_points",
)
def projected_point(s: Sheet, i: int, j: int) -> Form:
    return given_axis(j).T * point(i)


@stands_in(_projects)
@called("d_@^2 D_@^2")
@quantity(
    lambda s, i, k: (indexed(s, "d", k) ** 2).of(point(i)),
    *(POINT, CLASS),
    answer="centroid_distances",
)
def projected_distance(s: Sheet, i: int, k: int) -> Form:
    return add((projected_point(i, j) - projected_mean(j, k)) ** 2 for j in GIVEN_AXIS.indices(s))


def _has_one_cut(s: Sheet) -> bool:
    return has_two_classes(s) and _axes(s).rows == 1


def _centre(s: Sheet, j: int, pair: Pair) -> Form:
    if is_cut_weighted(s):
        return given_axis(j).T * grand_mean()
    return (projected_mean(j, pair[0]) + projected_mean(j, pair[1])) / 2


@stands_in(_projects)
@called("c m y_0 y_c z_0 z_c k t", words="threshold, cut, 閾値, 分界点, 阈值, 临界, порог")
@quantity(Name("c"), answer="cutoff")
def axis_cut(s: Sheet) -> Form:
    require(_has_one_cut(s), "it is defined for two classes and one axis")
    return _centre(s, 0, (0, 1))


@axis_cut.slip("half-dropped")
def _(s: Sheet) -> Form | None:
    return None if is_cut_weighted(s) else 2 * axis_cut.rule(s)


@axis_cut.slip("difference-in-midpoint")
def _(s: Sheet) -> Form:
    return (projected_mean(0, 0) - projected_mean(0, 1)) / 2


def _side(s: Sheet) -> int:
    """1 if the first class lies above the cut."""
    order = compare(s.problem.assumptions, s[projected_mean(0, 0)], s[projected_mean(0, 1)])
    require(order, SAME_PROJECTION)
    return order


def _spreads(s: Sheet, j: int) -> list[Form]:
    every = [covariance()] if has_two_classes(s) else [between(), within()]
    return [op("product", given_axis(j).T, of, given_axis(j)) for of in every]


@called("J F λ")
@quantity(lambda s, j: Name("J").of(given_axis(j)), GIVEN_AXIS, answer="axis_criteria")
def axis_criterion(s: Sheet, j: int) -> Form:
    """For two classes it is on the scale of their separation, and for more of the eigenvalues."""
    *above, below = (op("shorthand", each, each, s.evaluate(each)) for each in _spreads(s, j))
    return (above[0] if above else (projected_mean(j, 0) - projected_mean(j, 1)) ** 2) / below


class Projection(Imposed):
    name = "projection"
    set_by = "axes"
    is_linear = is_projection = True

    def clashes(self, problem: Problem) -> Iterator[Clash]:
        if problem.dimension == 1:
            yield self.set_by, "one variable leaves no direction to choose", "Remove this key."
        if any(group.rows is None and group.mean is None for group in problem.groups):
            yield self.set_by, "there are no means to project", "Give each class its mean or rows."
        if "share" in problem.stated:
            yield "share", "it chooses among derived axes, and `axes` gives others", "Remove it."

    def check_answer(self, name: str) -> None:
        if name != "cutoff":
            super().check_answer(name)

    def conventions(self) -> dict[tuple[str, str], dict[Any, Any]]:
        return {("axes", "unit"): {given_axis: unit_axis}}

    def is_refit_by_formula(self, s: Sheet) -> bool:
        return False

    def lead(self, s: Sheet, pair: Pair) -> Form:
        """Half the difference of the squared distances to the two projected means."""
        return add(
            (projected_mean(j, pair[0]) - projected_mean(j, pair[1]))
            * (axis_score(j) - _centre(s, j, pair))
            for j in GIVEN_AXIS.indices(s)
        )

    def function(self, s: Sheet) -> Form:
        if not _has_one_cut(s):
            return self.lead(s, (0, 1))
        return axis_score(0) - axis_cut() if _side(s) > 0 else axis_cut() - axis_score(0)

    def losses(self, s: Sheet, i: int) -> dict[str, sp.Expr]:
        if _has_one_cut(s) and s[projected_mean(0, 0)] != s[projected_mean(0, 1)]:
            found = [sp.S.Zero, _side(s) * s.evaluate(projected_point(i, 0) - axis_cut())]
        else:
            found = [s[projected_distance(i, k)] for k in s.classes]
        return dict(zip(s.problem.labels, found, strict=True))

    def axis(self, s: Sheet) -> Matrix:
        """Two classes are parted by one plane, however many the axes."""
        if _axes(s).rows == 1:
            return s.matrix(given_axis(0))
        normal = slopes(s, s[discriminant()])
        require(not normal.is_zero_matrix, SAME_PROJECTION)
        return normal

    def score_mean(self, s: Sheet, k: int) -> Ref:
        return projected_mean(0, k) if _axes(s).rows == 1 else given_mean(k)

    def winners(self, s: Sheet) -> Chart[Winners]:
        """Classes with one projected mean share its region."""
        if _axes(s).rows > 1:
            return Chart((-sp.oo, -constant(s[discriminant()]), sp.oo), ((1,), (0,)))
        places = [s[projected_mean(0, k)] for k in s.classes]
        order = sorted(set(places), key=cmp_to_key(partial(compare, s.problem.assumptions)))
        best = [tuple(k for k in s.classes if places[k] == place) for place in order]
        cuts = [s.evaluate(_cut(s, a[0], b[0])) for a, b in pairwise(best)]
        return Chart((-sp.oo, *cuts, sp.oo), tuple(best))

    def expected(self, s: Sheet) -> list[str]:
        names = ["projected_means", "cutoff", *(["decisions"] if s.problem.point_count else [])]
        names += ["confusion", "apparent_error", "test_confusion", "test_error"]
        if not s.problem.has_rows and s.has(covariance()):
            names += ["class_errors", "error", *(["expected_cost"] if s.problem.has_costs else [])]
        return [*names, "axis_criteria"]

    def state(self, d: Derivation) -> None:
        axes = d.sheet.refs(given_axis)
        d.found.update(dict.fromkeys(axes))
        d.step("given.axes", abreast(*[equalities(ref, shown(d.sheet, ref)) for ref in axes]))

    def statement(self, s: Sheet) -> Iterator[Say]:
        cut = s.problem.conventions.cutoff if _has_one_cut(s) else "centroid"
        yield say(f"statement.rule_fisher_{cut}")

    def columns(self, s: Sheet) -> list[sp.Expr]:
        return [s[ref] for ref in s.refs(axis_score) if not s[ref].is_Symbol]

    def explain_functions(self, d: Derivation) -> None:
        d.need(cut_on_axis if _has_one_cut(d.sheet) else projected_means)

    def explain_leads(self, d: Derivation) -> None:
        d.need(projected_means)
        list_leads(d, "given.leads")

    def explain_losses(self, d: Derivation) -> str:
        s = d.sheet
        d.need(self.explain_functions, projected_points)
        if _has_one_cut(s) and s[projected_mean(0, 0)] != s[projected_mean(0, 1)]:
            return "given.decide_above" if _side(s) > 0 else "given.decide_below"
        d.need(projected_distances)
        return "points.decide_by_distance"

    def explain_score(self, d: Derivation) -> None:
        if _axes(d.sheet).rows > 1:
            d.need(function_on_axes)
            super().explain_score(d)
            return
        d.need(self.explain_functions)
        s = d.sheet
        open_rule(d)
        if not has_two_classes(s) and (pairs := list(pairwise(s[score_chart()].values))):
            cuts = (_cut(s, a[0], b[0]) for a, b in pairs)
            lines = [
                equalities(d.written(c), d.substituted(c), d.show(s.evaluate(c))) for c in cuts
            ]
            d.step("given.midpoints", *lines)
        d.step("given.nearest_regions", score_regions(d))


def _cut(s: Sheet, first: int, second: int) -> Form:
    return axis_cut() if _has_one_cut(s) else _centre(s, 0, (first, second))


@explains(projected_mean)
def projected_means(d: Derivation) -> None:
    s = d.sheet
    d.need(means)
    open_rule(d)
    d.step("given.project", *[d.chain(ref, numbers=False) for ref in s.refs(axis_score)])
    lines = [pruned(d.chain(ref, numbers=is_worked(s))) for ref in s.refs(projected_mean)]
    d.step("given.projected_means", *lines)


@explains(axis_cut)
def cut_on_axis(d: Derivation) -> None:
    is_weighted = is_cut_weighted(d.sheet)
    if is_weighted:
        d.need(overall_mean)
    d.need(projected_means)
    open_rule(d)
    d.step("rule.cutoff_weighted" if is_weighted else "rule.cutoff_midpoint", d.chain(axis_cut()))


@explains(projected_point)
def projected_points(d: Derivation) -> None:
    at_each_point(d, "given.projected_points", projected_point)


@explains(projected_distance)
def projected_distances(d: Derivation) -> None:
    d.need(projected_means, projected_points)
    at_each_point(d, "given.distances", projected_distance)


@explains(discriminant, when=has_axes, is_sole=True)
def function_on_axes(d: Derivation) -> None:
    d.need(cut_on_axis if _has_one_cut(d.sheet) else projected_means)
    open_rule(d)
    chain = d.chain(discriminant(), numbers=False)
    d.step("rule.from_coefficients", chain, value=discriminant(), **sides(d.sheet))


@explains(axis_criterion)
def axis_criteria(d: Derivation) -> None:
    """Beside the greatest value that any axis reaches, if the givens determine that."""
    s, is_pair = d.sheet, has_two_classes(d.sheet)
    best = separation() if is_pair else eigenvalue(0)
    d.need(
        *([projected_means, common_covariance] if is_pair else [within_scatter, between_scatter])
    )
    d.part("given.criterion_title")
    key = "given.criterion_pair" if is_pair else "given.criterion"
    spreads = [
        equalities(
            d.written(each),
            *([d.substituted(each)] if is_worked(s) else []),
            d.show(s.evaluate(each)),
        )
        for j in GIVEN_AXIS.indices(s)
        for each in _spreads(s, j)
    ]
    d.step(key, *spreads, *[worked(d, ref) for ref in s.refs(axis_criterion)])
    if s.has(best):
        d.step("given.best_criterion", d.result(best))
