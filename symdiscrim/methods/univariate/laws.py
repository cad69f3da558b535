"""The distribution of one variable in one class: its density anywhere, and its probabilities."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from operator import mul

import sympy as sp
from flint import arb

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.balls import Ball
from symdiscrim.core.errors import InputError, Unavailable, joined_by, words
from symdiscrim.core.evaluation import GREATEST_FACTORIAL, evaluate
from symdiscrim.core.families import member
from symdiscrim.core.families.family import Family
from symdiscrim.core.families.normal import Normal
from symdiscrim.core.forms import Form, Value
from symdiscrim.core.problem import Distribution, Piece
from symdiscrim.methods.roots import midpoint
from symdiscrim.methods.univariate.balls import enclosure, in_decimals, precision, settled
from symdiscrim.methods.univariate.charts import Chart, clipped, compare, joined, overlay
from symdiscrim.methods.univariate.integrals import antiderivative, integral
from symdiscrim.methods.univariate.solving import Span, sign_chart
from symdiscrim.methods.univariate.terms import at, x

HALF = sp.S.Half
MOST_EXACT_TERMS = 400
SUM_DIGITS = 330  # one less a sum keeps its digits down to the least number that a double holds


@dataclass(frozen=True)
class Law:
    """A whole number n of a discrete law takes up the span from n − ½ to n + ½."""

    facts: Assumptions
    pieces: tuple[Piece, ...]
    written: tuple[Form, ...]  # the formula of each piece
    named: Family | None = None

    @classmethod
    def of_family(cls, facts: Assumptions, named: Distribution) -> Law:
        law = member(named)
        written = law.density()
        return cls(facts, (Piece(evaluate(written), *law.support()),), (written,), law)

    @classmethod
    def of_pieces(cls, facts: Assumptions, pieces: tuple[Piece, ...]) -> Law:
        return cls(facts, pieces, tuple(Value(piece.formula) for piece in pieces))

    @property
    def is_discrete(self) -> bool:
        return self.named is not None and self.named.is_discrete

    @property
    def is_normal(self) -> bool:
        return isinstance(self.named, Normal)

    @property
    def distribution(self) -> Distribution:
        assert self.named is not None
        return self.named.named

    @property
    def last_count(self) -> int:
        """A count beyond which a discrete law has no probability to speak of."""
        assert self.named is not None
        return int(float(self.named.mean_count()) + self.named.reach())

    @cached_property
    def stated(self) -> Chart[sp.Expr]:
        """The formula in force along the whole line."""
        spans, reached, margin = [], -sp.oo, HALF if self.is_discrete else 0
        for piece in self.pieces:
            if compare(self.facts, reached, piece.low - margin):
                spans.append((reached, piece.low - margin, sp.S.Zero))
            spans.append((piece.low - margin, reached := piece.high + margin, piece.formula))
        if reached != sp.oo:
            spans.append((reached, sp.oo, sp.S.Zero))
        return joined(spans)

    @cached_property
    def smooth(self) -> Chart[sp.Expr]:
        """The stated formulas, cut at every corner so that none has an absolute value."""
        spans = self.stated.spans()
        return joined(part for *span, f in spans for part in _unfolded(self.facts, f, *span))

    def piece_at(self, place: sp.Expr) -> int | None:
        """Return the index of the piece that holds a place. Where two meet, the later one does."""
        if self.is_discrete and not place.is_Integer:
            return None
        for i, piece in reversed(list(enumerate(self.pieces))):
            if compare(self.facts, piece.low, place) <= 0 <= compare(self.facts, piece.high, place):
                return i
        return None

    def height(self, place: sp.Expr) -> sp.Expr:
        if (i := self.piece_at(place)) is None:
            return sp.S.Zero
        if self.is_discrete and place > GREATEST_FACTORIAL:
            return _far_count(self.pieces[i].formula, place)
        if (value := at(self.pieces[i].formula, place)).has(sp.zoo, sp.nan, sp.oo):
            why = words("a density has no finite value at {place}", place=place)
            raise InputError("points", why, "Remove it.")
        return value

    def parts(self, span: Span) -> list[tuple[sp.Expr, sp.Expr, sp.Expr]]:
        """The smooth parts within a span, on which the density is not zero."""
        return [part for part in clipped(self.facts, self.smooth, *span).spans() if part[2] != 0]

    def mass(self, span: Span) -> sp.Expr:
        return settled(tidy(sp.Add(*[self.part_mass(*part) for part in self.parts(span)])))

    def part_mass(self, low: sp.Expr, high: sp.Expr, formula: sp.Expr) -> sp.Expr:
        if not self.is_discrete:
            is_elementary = antiderivative(formula) is not None
            mass = None if is_elementary else self._mass_in_decimals(low, high)
            return integral(self.facts, formula, (low, high)) if mass is None else mass
        first, last, is_rest = self.counted(low + HALF, high - HALF)
        is_long = last.is_Integer and (
            last - first >= MOST_EXACT_TERMS or last > GREATEST_FACTORIAL
        )
        if is_long and (mass := self._mass_in_decimals(low + HALF, high - HALF)) is not None:
            return mass
        total = _summed(formula, first, last)
        return 1 - total if is_rest else total

    def _mass_in_decimals(self, low: sp.Expr, high: sp.Expr) -> sp.Expr | None:
        """Return P(low ≤ X ≤ high) if the family has a formula for it and there are no symbols."""
        if (law := self.named) is None or type(law).ball_mass is Family.ball_mass:
            return None
        if not all(value.is_number for value in (low, high, *law.parameters)):
            return None

        def ball(value: sp.Expr) -> Ball:
            return arb(float(value)) if value.is_infinite else enclosure(value)(0)

        return in_decimals(
            lambda _: type(law)(*map(ball, law.parameters)).ball_mass(ball(low), ball(high))
        )

    def counted(self, first: sp.Expr, last: sp.Expr) -> tuple[sp.Expr, sp.Expr, bool]:
        """Return the counts to sum over, and True if they are the complement, which is shorter."""
        if last == self.pieces[0].high and (last == sp.oo or first < last - first):
            return sp.S.Zero, first - 1, True
        return first, last, False


def _far_count(formula: sp.Expr, count: sp.Expr) -> sp.Expr:
    """Return the probability in decimals, for the factorial of the count is too long to write."""
    if has_symbols(formula):
        why = words("a count is past {most}", most=GREATEST_FACTORIAL)
        raise Unavailable("", why, "Give numbers.")
    return in_decimals(enclosure(formula), arb(int(count)))


def _summed(formula: sp.Expr, first: sp.Expr, last: sp.Expr) -> sp.Expr:
    count = last - first + 1
    if not count.is_Integer:
        raise Unavailable("", "the number of trials is a symbol", "Give a number.")
    if has_symbols(formula) and (count > MOST_EXACT_TERMS or last > GREATEST_FACTORIAL):
        why = words("a probability is a sum of more than {most} terms", most=MOST_EXACT_TERMS)
        raise Unavailable("", why)
    if count < 1 or has_symbols(formula):
        return sp.Add(*[formula.xreplace({x: first + i}) for i in range(count)])
    step, before_last = _step(formula), range(first, last)
    if count <= MOST_EXACT_TERMS:
        steps = (step.xreplace({x: sp.Integer(n)}) for n in before_last)
        return formula.xreplace({x: first}) * sp.Add(*accumulate(steps, mul, initial=sp.S.One))
    with precision(4 * SUM_DIGITS):
        start = enclosure(formula)(arb(int(first)))
        total = sum(accumulate(map(_at_counts(step), before_last), mul, initial=start))
        return sp.Float(midpoint(total), SUM_DIGITS)


@lru_cache(maxsize=64)
def _step(formula: sp.Expr) -> sp.Expr:
    """The ratio of a count's probability to the one before it, which is far shorter than either."""
    following = formula.xreplace({x: x + 1})
    following = following.replace(sp.factorial, lambda k: sp.factorial(k - 1) * k)
    following = following.replace(sp.binomial, lambda n, k: sp.binomial(n, k - 1) * (n - k + 1) / k)
    return sp.powsimp(following / formula, combine="exp")


@lru_cache(maxsize=4)
def _at_counts(formula: sp.Expr) -> Callable[[int], Ball]:
    """Cache the terms, since a search for a threshold sums the same ones many times."""
    function = enclosure(formula)
    return cache(lambda n: function(arb(n)))


def has_symbols(*values: sp.Expr) -> bool:
    return any(value.free_symbols - {x} for value in values)


def _unfolded(
    facts: Assumptions, formula: sp.Expr, low: sp.Expr, high: sp.Expr
) -> Iterator[tuple[sp.Expr, sp.Expr, sp.Expr]]:
    corners = [e for e in formula.atoms(sp.Abs, sp.Min, sp.Max) if e.has(x)]
    if not corners:
        yield low, high, formula
        return
    corner = min(sp.ordered(corners), key=sp.count_ops)
    first, *others = corner.args
    second = corner.func(*others) if others else -first
    for a, b, sign in sign_chart(facts, first - second, (low, high)).spans():
        chosen = first if (sign > 0) != isinstance(corner, sp.Min) else second
        yield from _unfolded(facts, formula.xreplace({corner: chosen}), a, b)


def side_by_side(laws: Sequence[Law], smooth: bool = True) -> Chart[tuple[sp.Expr, ...]]:
    """The formula of each law, between all places at which one of them changes."""
    # Counts are compared without their factorial, which only the members of one family share.
    endless = {type(law.named) for law in laws if law.is_discrete and law.pieces[0].high == sp.oo}
    if smooth and len(endless) > 1:
        names = joined_by(" and ", sorted(family.__name__ for family in endless))
        why = words(
            "the counts at which {names} classes change places are not derived", names=names
        )
        raise Unavailable("", why, 'Give `points`, and ask for "decisions".')
    return overlay(laws[0].facts, [law.smooth if smooth else law.stated for law in laws])
