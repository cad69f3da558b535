"""Whether two equations, or two inequalities, say the same.

Most often one is a multiple of the other. Otherwise their signs are compared along lines, and
closely on either side of each place where the written one changes sign.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import sympy as sp
from flint import arb

from symdiscrim.core.forms import Value, has_head, walk
from symdiscrim.marking.numerics.agreement import Samples, fit
from symdiscrim.marking.numerics.balls import Point, is_defined
from symdiscrim.marking.numerics.expressions import Expression, constant

HALVINGS, BAND_HALVINGS = 32, 7
STEPS = sorted(sign * 1.5**power * 1.0137 for sign in (-1, 1) for power in range(-9, 16))
MOST_SURVEYED = 600  # operations in a margin, whose survey takes a few hundred values
MOST_LINES_KEPT = 24


class Likeness(NamedTuple):
    sign: int  # 1 if they are positive together, −1 if on opposite sides, 0 if only on a branch
    is_rounded: bool
    scale: arb | None = None  # if one is a multiple of the other


class Probe(NamedTuple):
    point: Point
    sign: int


class Survey(NamedTuple):
    """The signs of a margin along a line, and the pairs of probes that bracket its zeros."""

    probes: list[Probe]
    zeros: list[tuple[Probe, Probe]]


class Margin:
    """A scalar function that is zero on a boundary, and positive where an inequality holds."""

    def __init__(self, samples: Samples, expression: Expression) -> None:
        self.samples, self.expression = samples, expression
        self.variables = samples.variables(expression)
        self._surveyed: list[Survey] = []

    def multiple_of(self, target: Expression) -> Likeness | None:
        found = fit(self.samples, self.expression, target, "scale")
        if not found or _has_corners(self.expression) or _has_corners(target) or self.vanishes:
            return None
        return Likeness(-1 if found.scale < 0 else 1, found.is_rounded, found.scale)

    def compare(self, target: Expression) -> Likeness | None:
        """None unless the target changes sign wherever this margin does."""
        if not self.samples.is_scalar(target):
            return None
        if found := self.multiple_of(target):
            return found
        is_crossed = False
        for zero in (zero for survey in self._surveys() for zero in survey.zeros):
            left, right = (sign(target, probe.point) for probe in zero)
            if left and left == right:
                return None
            is_crossed |= None not in (left, right)
        probes = [*self._probes, *chain(*self.zeros)] if is_crossed else []
        products = {probe.sign * (sign(target, probe.point) or 0) for probe in probes} - {0}
        return Likeness(sum(products), self.expression.is_rough) if products else None

    def compare_counts(
        self, target: Expression, counts: Sequence[int], is_strict: bool
    ) -> Likeness | None:
        """Compare an inequality in a count with a region, whose ends belong to it."""
        places = [self.samples.first.moved(dict.fromkeys(self.variables, n)) for n in counts]
        signs = [(sign(self.expression, place), sign(target, place)) for place in places]
        found = {
            (a > 0 or (a == 0 and not is_strict)) == (b >= 0)
            for a, b in signs
            if a is not None and b is not None
        }
        return Likeness(1 if found == {True} else -1, False) if len(found) == 1 else None

    def lies_within(self, target: Expression) -> bool:
        """Whether the target is positive wherever this margin is."""
        inside = (probe.point for probe in self._probes if probe.sign > 0)
        return {sign(target, point) for point in inside} - {None, 0} == {1}

    def roots(self) -> list[arb]:
        """Where a margin in one variable is zero, with its numbers taken as they are written."""
        (x,), found = self.variables, []
        for left, right in self.zeros:
            low, high = left.point.of(x).mid(), right.point.of(x).mid()
            for _ in range(HALVINGS):
                middle = (low + high) / 2
                is_left = self.expression.at(left.point.moved({x: middle})) * left.sign > 0
                low, high = (middle, high) if is_left else (low, middle)
            found.append(low)
        return found

    @cached_property
    def vanishes(self) -> bool:
        return fit(self.samples, self.expression, constant(0)) is not None

    @property
    def zeros(self) -> list[tuple[Probe, Probe]]:
        return [zero for survey in self._surveys() for zero in survey.zeros]

    @property
    def _probes(self) -> list[Probe]:
        return [probe for survey in self._surveys() for probe in survey.probes]

    def _surveys(self) -> Iterator[Survey]:
        """Survey each line when it is first needed. Most comparisons fail on the first."""
        if self.samples.is_scalar(self.expression) and self.expression.cost <= MOST_SURVEYED:
            is_one_line = len(self.variables) == 1 and not self.samples.parameters
            for number in range(1 if is_one_line else 3):
                if number == len(self._surveyed):
                    self._surveyed.append(self._survey(_line(self.samples, self.variables, number)))
                yield self._surveyed[number]

    def _survey(self, line: "Line") -> Survey:
        signs = [(t, sign(self.expression, point)) for t, point in line.steps.items()]
        known = [(t, found) for t, found in signs if found != 0]
        survey = Survey([Probe(line.steps[t], found) for t, found in known if found], [])
        for (low, left), (high, right) in pairwise(known):
            if left and right and left != right:
                a, b = self._bracket(line, arb(low), arb(high), left)
                if self._size(line, a, b) <= self._size(line, low, high):  # or it is a pole
                    survey.zeros.append((Probe(line.at(a), left), Probe(line.at(b), right)))
        return survey

    def _bracket(self, line: "Line", low: arb, high: arb, left: int) -> tuple[arb, arb]:
        """The closest places of sure sign around a zero. Rounded numbers leave a band between."""
        for _ in range(HALVINGS):
            middle = (low + high) / 2
            if not (found := sign(self.expression, line.at(middle))):
                return self._edge(line, low, middle, left), self._edge(line, high, middle, -left)
            low, high = (middle, high) if found == left else (low, middle)
        return low, high

    def _edge(self, line: "Line", inside: arb, outside: arb, kept: int) -> arb:
        """The last place, going from `inside` to `outside`, that surely keeps its sign."""
        for _ in range(BAND_HALVINGS if self.expression.is_rough else HALVINGS):
            middle = (inside + outside) / 2
            is_same = sign(self.expression, line.at(middle)) == kept
            inside, outside = (middle, outside) if is_same else (inside, middle)
        return inside

    def _size(self, line: "Line", *places: arb | float) -> arb:
        sizes: list[arb] = [abs(self.expression.at(line.at(t))).mid() for t in places]
        return max(sizes)


class Line:
    """A line through or near the middle of the classes, along which signs are compared."""

    def __init__(self, samples: Samples, variables: frozenset[sp.Symbol], number: int) -> None:
        self._base = base = samples.generic[number % len(samples.generic)]
        self._course = {}
        for j, x in enumerate(sorted(variables, key=str)):
            centre, spread = (base.of(value) for value in samples.middle.get(x, (0, 1)))
            slant = Point({}, number + 7).of(x) * (-1) ** (j * number)
            offset = Point({}, number + 11).of(x) * (-1) ** (j * (number + 1)) * number / 2
            self._course[x] = (centre + spread * offset).mid(), (spread * slant).mid()
        self.steps = {t: self.at(t) for t in STEPS}

    def at(self, t: arb | float) -> Point:
        return self._base.moved({x: start + step * t for x, (start, step) in self._course.items()})


# A point remembers the values of the key's formulas, so all margins share the points of a line.
_line = lru_cache(MOST_LINES_KEPT)(Line)


def sign(expression: Expression, point: Point) -> int | None:
    """0 if the digits written leave it open, and None where there is no value."""
    value = expression.at(point, is_rough=True)
    return int(value > 0) - int(value < 0) if isinstance(value, arb) and is_defined(value) else None


def _has_corners(expression: Expression) -> bool:
    """Whether it has a min, max or |·|. Sample points may then miss where it differs."""
    nodes = list(walk(expression.form))
    values = [node.value for node in nodes if isinstance(node, Value)]
    return (
        any(has_head(n, "min", "max", "abs") and Expression(n).symbols for n in nodes)
        or any(isinstance(v, sp.Basic) and v.has(sp.Min, sp.Max, sp.Abs) for v in values)
        or any(isinstance(v, Expression) and v.symbols and _has_corners(v) for v in values)
    )
