"""Whether two equations, or two inequalities, say the same.

Most often one is a multiple of the other. Otherwise their signs are compared along lines, and
closely on either side of each place where the written one changes sign.
"""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import sympy as sp
from flint import arb

from symdiscrim.core.errors import Undefined
from symdiscrim.core.forms import Form, Num, has_head, lift, walk
from symdiscrim.marking.numerics.agreement import Samples, fit
from symdiscrim.marking.numerics.balls import NOTHING, Point
from symdiscrim.marking.numerics.shapes import symbols_in, values_in

HALVINGS = 64
STEPS = [sign * 1.4**power * 1.0137 for sign in (-1, 1) for power in range(-14, 28)]


class Likeness(NamedTuple):
    sign: int  # 1 if they are positive together, −1 if on opposite sides, 0 if only on a branch
    is_rounded: bool
    has_zeros: bool = True


class Probe(NamedTuple):
    point: Point
    sign: int


class Survey(NamedTuple):
    """The signs of a margin along lines, and the pairs of probes that hem in its zeros."""

    probes: list[Probe]
    zeros: list[tuple[Probe, Probe]]


def compare(
    samples: Samples, written: Form, target: Form, loose: Set[Num], is_thorough: bool = True
) -> Likeness | None:
    """Both are margins: zero on the boundary, and positive where an inequality holds."""
    if not _has_corners(written, target) and (
        found := fit(samples, written, [target], loose, "scale")
    ):
        if found.scale is not None or not _vanishes(samples, target):
            return Likeness(
                -1 if found.scale is not None and found.scale < 0 else 1, found.is_rounded
            )
        return None
    variables = tuple(sorted(symbols_in(written, target) - set(samples.parameters), key=str))
    for numerals in dict.fromkeys((NOTHING, frozenset(loose))) if is_thorough else ():
        try:
            survey = _survey(samples, written, variables, numerals)
            sign = _likeness(survey, target)
        except Undefined:
            return None
        if sign is not None:
            return Likeness(sign, bool(numerals), bool(survey.zeros))
    return None


def compare_counts(
    samples: Samples, written: Form, is_strict: bool, target: Form, counts: Sequence[int]
) -> Likeness | None:
    """An inequality in a count, against a region whose ends belong to it."""
    places = [samples.generic[0].moved(dict.fromkeys(symbols_in(target), n)) for n in counts]
    signs = [(_sign(place, written), _sign(place, target)) for place in places]
    found = {
        (a > 0 or (a == 0 and not is_strict)) == (b >= 0)
        for a, b in signs
        if a is not None and b is not None
    }
    return Likeness(1 if found == {True} else -1, False) if len(found) == 1 else None


def lies_within(samples: Samples, written: Form, target: Form) -> bool:
    """Whether the target is positive wherever the written margin is."""
    probes = _survey(samples, written, tuple(symbols_in(target)), NOTHING).probes
    return {_sign(probe.point, target) for probe in probes if probe.sign > 0} - {None, 0} == {1}


def _has_corners(*forms: Form) -> bool:
    """Such margins can be in proportion at the sample points, and nowhere else."""
    is_written = any(
        has_head(n, "abs", "min", "max", "cases") for form in forms for n in walk(form)
    )
    pieced = [
        any(v.has(sp.Abs, sp.Min, sp.Max, sp.Piecewise) for v in values_in([f])) for f in forms
    ]
    return is_written or len(set(pieced)) > 1


def _vanishes(samples: Samples, form: Form) -> bool:
    return fit(samples, form, [lift(0)]) is not None


def _likeness(survey: Survey, target: Form) -> int | None:
    hemmed = [(_sign(a.point, target), _sign(b.point, target)) for a, b in survey.zeros]
    hemmed = [pair for pair in hemmed if None not in pair]
    if any(a == b != 0 for a, b in hemmed):
        return None
    probes = [*survey.probes, *[probe for pair in survey.zeros for probe in pair]]
    products = {probe.sign * (_sign(probe.point, target) or 0) for probe in probes} - {0}
    return sum(products) if products and (hemmed or len(products) == 1) else None


def _sign(point: Point, form: Form, loose: Set[Num] = NOTHING) -> int | None:
    value = point.measure(form, loose)
    if not isinstance(value, arb):
        raise Undefined(why="a matrix has no sign")
    return None if not (value.is_finite() or value.is_exact()) else int(value > 0) - int(value < 0)


@lru_cache(maxsize=8)
def _survey(
    samples: Samples, written: Form, variables: tuple[sp.Symbol, ...], loose: frozenset[Num]
) -> Survey:
    survey = Survey([], [])
    for line in _lines(samples, variables):
        signs = [(t, _sign(line.at(t), written, loose)) for t in sorted(STEPS)]
        known = [(arb(t), sign) for t, sign in signs if sign != 0]
        survey.probes.extend(Probe(line.at(t), sign) for t, sign in known if sign)
        for (low, left), (high, right) in pairwise(known):
            if left and right and left != right:
                ends = [
                    _closest(line, written, loose, *pair) for pair in ((low, high), (high, low))
                ]
                if _is_zero(line, written, ends, (low, high)):
                    survey.zeros.append(
                        (Probe(line.at(ends[0]), left), Probe(line.at(ends[1]), right))
                    )
    return survey


class Line:
    def __init__(self, base: Point, course: dict[sp.Symbol, tuple[arb, arb]]) -> None:
        self.base, self.course = base, course

    def at(self, t: arb | float) -> Point:
        return self.base.moved({x: start + step * t for x, (start, step) in self.course.items()})


def _lines(samples: Samples, variables: Sequence[sp.Symbol]) -> Iterator[Line]:
    """Through the middle of the problem, if the variables are its own, and near it."""
    for number in range(1 if len(variables) == 1 and not samples.parameters else 3):
        base = samples.generic[number % len(samples.generic)]
        course = {}
        for j, x in enumerate(variables):
            centre, spread = (base.of(value) for value in samples.middle.get(x, (0, 1)))
            slant = Point({}, number + 7).of(x) * (-1) ** (j * number)
            course[x] = (centre + spread * slant * number / 7).mid(), (spread * slant).mid()
        yield Line(base, course)


def _closest(line: Line, written: Form, loose: Set[Num], inside: arb, outside: arb) -> arb:
    """The last place, going from `inside` to `outside`, that surely keeps its sign."""
    sign = _sign(line.at(inside), written, loose)
    for _ in range(HALVINGS // 2 if loose else HALVINGS):
        middle = (inside + outside) / 2
        is_same = _sign(line.at(middle), written, loose) == sign
        inside, outside = (middle, outside) if is_same else (inside, middle)
    return inside


def _is_zero(line: Line, written: Form, near: Sequence[arb], far: Sequence[arb]) -> bool:
    """A pole changes the sign too."""
    sizes = [max(abs(line.at(t).measure(written)).mid() for t in ts) for ts in (near, far)]
    return bool(sizes[0] <= sizes[1])
