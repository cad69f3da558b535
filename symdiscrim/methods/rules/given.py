"""A rule that the problem states as a condition, which is true for the first class."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.exact import coefficients, tidy
from symdiscrim.core.algebra.matrices import Matrix, flat, vector
from symdiscrim.core.conditions import Comparison, differences, holds
from symdiscrim.core.errors import Unavailable, words
from symdiscrim.core.families.family import LINE
from symdiscrim.core.forms import Chain, Form, Text, Value, relate
from symdiscrim.core.outcomes import Outcomes
from symdiscrim.core.problem import Piece, Problem
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation, shown
from symdiscrim.core.writing.steps import Inline, Say, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.decision_rule import Clash, Decision
from symdiscrim.methods.decisions.boundary import boundary
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.decisions.options import Option, Winners
from symdiscrim.methods.decisions.shift import open_rule
from symdiscrim.methods.densities.points import open_points, point, point_table
from symdiscrim.methods.densities.polynomials import slopes
from symdiscrim.methods.kinds import known_sign, require
from symdiscrim.methods.notation import coordinates, label, sides
from symdiscrim.methods.presenting import number
from symdiscrim.methods.rates.boxes import box_chance, is_boxed
from symdiscrim.methods.rates.imposed import (
    TOGGLED,
    Imposed,
    given_condition,
    is_scored,
    score_axis,
    score_chart,
    score_laws,
)
from symdiscrim.methods.univariate.charts import Chart, clipped, joined, overlay
from symdiscrim.methods.univariate.intervals import either
from symdiscrim.methods.univariate.laws import HALF, Law, has_symbols, side_by_side
from symdiscrim.methods.univariate.solving import Span, sign_chart
from symdiscrim.methods.univariate.terms import x

NO_REGION = words("an equation in measured variables has no region")
NO_SCORE = words("the condition does not rest on one linear score")


def is_given(s: Sheet) -> bool:
    return s.problem.rule == "given"


def _degree(s: Sheet, value: sp.Expr) -> float:
    xs = coordinates(s)
    if not value.is_polynomial(*xs):
        return float("inf")
    return max(sum(t.as_powers_dict().get(v, 0) for v in xs) for t in coefficients(tidy(value)))


def _along(s: Sheet, value: sp.Expr, a: Matrix) -> sp.Expr | None:
    """The value as a function of the score aᵀx, for which x stands; None if it is not one."""
    xs, score = coordinates(s), sp.Dummy(real=True)
    j = min((j for j, c in enumerate(flat(a)) if c != 0), key=lambda j: not a[j].is_number)
    moved = value.xreplace({xs[j]: xs[j] + (score - a.dot(vector(xs))) / a[j]})
    found = tidy(moved.replace(lambda node: node.is_Add, tidy))
    return None if found.has(*xs) else found.xreplace({score: x})


def _is_a_side(s: Sheet, a: Matrix) -> bool:
    """Whether the condition writes the score with these very signs."""
    return bool(a.dot(vector(coordinates(s))) in _moving_sides(s))


def _in_score(s: Sheet) -> dict[sp.Expr, sp.Expr]:
    """Each difference in the condition, as a function of the score."""
    a = s.matrix(score_axis())
    gaps = {gap: _along(s, gap, a) for gap in differences(s[given_condition()])}
    require(None not in gaps.values(), NO_SCORE)
    return gaps


def _signs(s: Sheet, gap: sp.Expr, span: Span) -> Chart[int]:
    """The signs of a difference, between the corners of its absolute values."""
    facts = s.problem.assumptions
    roots = [power.base for power in gap.atoms(sp.Pow) if not power.exp.is_integer]
    for inner in (*roots, *[each.args[0] for each in gap.atoms(sp.log)]):
        why = "the condition has no value at some places where a class can fall"
        is_real = not inner.has(x) or min(_signs(s, inner, span).values) >= 0
        require(is_real, why, "Write it without the logarithm or root.")
    smooth = clipped(facts, Law.of_pieces(facts, (Piece(gap, *LINE),)).smooth, *span)
    charts = [sign_chart(facts, formula, (low, high)) for low, high, formula in smooth.spans()]
    return Chart(
        (*[end for chart in charts for end in chart.ends[:-1]], span[1]),
        tuple(sign for chart in charts for sign in chart.values),
    )


def _chosen(s: Sheet, signs: Any) -> Winners:
    return (0,) if holds(s[given_condition()], signs.__getitem__) else (1,)


def _on_line(s: Sheet, gaps: dict[sp.Expr, sp.Expr], span: Span) -> Chart[Winners]:
    links = (link for some in s[given_condition()] for each in some for link in each.links())
    require(all(sum(signs) for _, signs in links), NO_REGION, 'Write such as "x < 3".')
    signs = overlay(s.problem.assumptions, [_signs(s, gap, span) for gap in gaps.values()])
    return signs.map(lambda each: _chosen(s, dict(zip(gaps, each, strict=True))))


def _on_counts(s: Sheet, gaps: dict[sp.Expr, sp.Expr], span: Span) -> Chart[Winners]:
    """The condition is tried at the counts beside each root, and once in each run between."""
    why = "which whole numbers lie on each side of the threshold depends on the symbols"
    require(not has_symbols(*gaps.values(), *span), why, "Give numbers.")
    simple = [sp.sqf_part(g) if g.is_polynomial(x) else g for g in gaps.values()]
    roots = [sp.floor(cut.evalf(60)) for gap in simple for cut in _signs(s, gap, span).cuts]
    edges = {root + step - HALF for root in roots for step in range(-1, 3)}
    ends = [span[0], *sorted(edge for edge in edges if span[0] < edge < span[1]), span[1]]

    def at(count: sp.Expr) -> Winners:
        values = {gap: own.xreplace({x: count}) for gap, own in gaps.items()}
        return _chosen(s, {gap: _sign(s, value) for gap, value in values.items()})

    return joined((low, high, at(low + HALF)) for low, high in pairwise(ends))


def _sign(s: Sheet, value: sp.Expr) -> int:
    is_real = not value.has(sp.nan, sp.zoo) and value.is_extended_real is not False
    require(is_real, "the condition has no value at a point", "Correct `given_rule`.")
    return known_sign(s, tidy(value), "the decision")


def _at(s: Sheet, value: sp.Expr, i: int) -> sp.Expr:
    return value.xreplace(dict(zip(coordinates(s), s.matrix(point(i)), strict=True)))


def _words_of(s: Sheet, side: sp.Expr) -> Outcomes:
    """The outcomes of the side, if it is a variable whose values are words."""
    own = dict(zip(coordinates(s), s.problem.outcomes, strict=False)).get(side, ())
    return own if own and isinstance(own[0], str) else ()


def _written(s: Sheet, comparison: Comparison) -> Form:
    first, *others = comparison.sides
    names = _words_of(s, first)
    rest = [Text(str(names[side])) if names else Value(side) for side in others]
    return Chain((Value(first), *rest), comparison.relations)


def _worded(s: Sheet) -> Inline:
    def both(first: Inline, second: Inline) -> Inline:
        return say("given.and", first=first, second=second)

    every: list[list[Inline]] = [[_written(s, c) for c in some] for some in s.problem.given_rule]
    return either([reduce(both, some) for some in every])


def _moving_sides(s: Sheet) -> list[sp.Expr]:
    """The sides of the condition that must be worked out at a point."""
    every = (side for some in s.problem.given_rule for each in some for side in each.sides)
    return [
        side
        for side in dict.fromkeys(every)
        if side.has(*coordinates(s)) and not _words_of(s, side)
    ]


def _tried(d: Derivation, i: int) -> list[Form]:
    return [number(d, tidy(_at(d.sheet, side, i))) for side in _moving_sides(d.sheet)]


class Given(Imposed):
    name = "given"
    set_by = "given_rule"
    takes_any_classes = True

    def clashes(self, problem: Problem) -> Iterator[Clash]:
        if len(problem.groups) > 2:
            fix = 'For more, write rule = "fisher" with `axes`.'
            yield self.set_by, "a condition decides between two classes only", fix

    def check_answer(self, name: str) -> None:
        super().check_answer(name)
        why = "a given rule is not fitted to the rows, so leaving one out changes nothing"
        require(not name.startswith("loo_"), why, 'Ask for "apparent_error".')

    def function(self, s: Sheet) -> Form:
        require(not s.problem.outcomes, "it is defined for measured variables")
        (first, *others), *alternatives = s[given_condition()]
        is_single = not (others or alternatives) and first.relations in [(r,) for r in TOGGLED]
        require(is_single, "the condition is not one inequality, so no one function gives it")
        left, right = first.sides[:: 1 if first.relations[0] in ">≥" else -1]
        return Value(left - right)

    def decide(self, s: Sheet, i: int) -> Decision:
        signs = {gap: _sign(s, _at(s, gap, i)) for gap in differences(s[given_condition()])}
        return label(s, int(_chosen(s, signs)[0]))

    def losses(self, s: Sheet, i: int) -> dict[str, sp.Expr]:
        """The second is the greatest margin by which an alternative holds. Figures draw by it."""

        def margins(alternative: tuple[Comparison, ...]) -> Iterator[sp.Expr]:
            for gap, signs in (link for each in alternative for link in each.links()):
                require(sum(signs), NO_REGION)
                yield sum(signs) * _at(s, gap, i)

        margin = sp.Max(*[sp.Min(*margins(each)) for each in s[given_condition()]])
        return {label(s, 0): sp.S.Zero, label(s, 1): margin}

    def axis(self, s: Sheet) -> Matrix:
        """The coefficients of the first linear part of the condition, if all depends on that."""
        require(not s.problem.outcomes, "it is defined for measured variables")
        gaps = differences(s.problem.given_rule)
        a = slopes(s, tidy(next(n for n in sp.preorder_traversal(gaps[0]) if _degree(s, n) == 1)))
        entries = [c for c in flat(a) if c != 0]
        if len(entries) == 1:
            a = a / entries[0]
        elif entries[0].could_extract_minus_sign() and not _is_a_side(s, a):
            a = -a
        is_scored = all(_along(s, gap, a) is not None for gap in gaps)
        require(is_scored, NO_SCORE)
        return a

    def winners(self, s: Sheet) -> Chart[Winners]:
        """Where no class can occur, there is no winner."""
        gaps = _in_score(s)
        if s.problem.is_normal:
            return _on_line(s, gaps, LINE)
        every = score_laws(s)
        solve = _on_counts if every[0].is_discrete else _on_line
        return joined(
            part
            for low, high, can_occur in side_by_side(every, smooth=False).map(any).spans()
            for part in (solve(s, gaps, (low, high)).spans() if can_occur else [(low, high, ())])
        )

    def regions(self, s: Sheet) -> Chart[Winners]:
        return s[score_chart()]  # type: ignore[no-any-return]

    def includes(self, s: Sheet, cut: sp.Expr, best: Sequence[Option]) -> bool:
        """A cut that was found numerically, or at which the condition has no value, stays open."""
        if cut.is_infinite or cut.is_Float:
            return False
        values = {gap: own.xreplace({x: cut}) for gap, own in _in_score(s).items()}
        with suppress(Unavailable):
            return _chosen(s, {gap: _sign(s, value) for gap, value in values.items()}) == best
        return False

    def columns(self, s: Sheet) -> list[sp.Expr]:
        return [side for side in _moving_sides(s) if not side.is_Symbol]

    def draws_regions(self, s: Sheet) -> bool:
        return s.problem.dimension == 1 and not s.problem.outcomes

    def chance(self, s: Sheet, true: int, option: Option) -> Any:
        if is_boxed(s):
            return box_chance(s, true, option)
        if s.problem.dimension > 1 and not (is_scored(s) or s.problem.outcomes):
            why = "the condition is not on one score, on independent variables, or one quadratic"
            is_quadric = s.has(discriminant()) and _degree(s, s[discriminant()]) <= 2
            require(is_quadric and s.problem.is_normal, why, 'Ask for "decisions" or "confusion".')
        return super().chance(s, true, option)

    def expected(self, s: Sheet) -> list[str]:
        problem = s.problem
        names = ["regions"] if problem.dimension == 1 else []
        if problem.point_count:
            names.append("decisions")
        if problem.has_rows or problem.is_naive:
            names += ["confusion", "apparent_error"]
        else:
            names += ["class_errors", "error", *(["expected_cost"] if problem.has_costs else [])]
        return [*names, "test_confusion", "test_error"]

    def state(self, d: Derivation) -> None:
        d.step("given.stated", condition=_worded(d.sheet), **sides(d.sheet))

    def statement(self, s: Sheet) -> Iterator[Say]:
        return iter(())

    def explain_losses(self, d: Derivation) -> str:
        s = d.sheet
        if self.columns(s):
            open_points(d)
            header = map(Value, _moving_sides(s))
            d.step("given.at_points", point_table(s, header, partial(_tried, d)))
        return "given.decide"


@explains(discriminant, when=is_given, is_sole=True)
def given_function(d: Derivation) -> None:
    open_rule(d)
    d.step("given.function", d.result(discriminant()), value=discriminant(), **sides(d.sheet))


@explains(boundary, when=is_given, is_sole=True)
def given_boundary(d: Derivation) -> None:
    open_rule(d)
    d.finds(boundary())
    d.step("given.boundary", d.framed(relate(shown(d.sheet, boundary()), "=", 0), boundary))
