"""An equation or inequality as one formula, which is zero, or positive, where it holds."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import sympy as sp

from symdiscrim.core.errors import Undefined
from symdiscrim.core.forms import EULER, Form, Num, Value, has_head, lift, log, op, walk
from symdiscrim.core.sheet import Sheet
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.key.cells import guarded, refs_in, valued
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.links.sides import Side, outline
from symdiscrim.marking.numerics.agreement import Samples
from symdiscrim.marking.numerics.arithmetic import entries
from symdiscrim.marking.numerics.shapes import decimals, values_in
from symdiscrim.methods.rules.densities import density

ENDLESS = (Value(sp.oo), -Value(sp.oo))
MOST_MEANINGS = 12  # of each side


@dataclass(frozen=True)
class Margin:
    form: Form
    sides: tuple[Form, ...]
    relation: str
    variables: frozenset[sp.Symbol]
    line: int
    is_equation: bool
    is_simple: bool  # one relation
    is_scalar: bool
    is_sure: bool
    unknown: tuple[Form, ...]
    exact: frozenset[Num]  # decimals that are not rounded
    samples: Samples

    @property
    def left(self) -> Form:
        return self.sides[0]

    @property
    def right(self) -> Form:
        return self.sides[1]

    @property
    def reversed(self) -> Form:
        """The margin of the same two sides with the opposite sign between them."""
        return _gap(self.left, "<" if self.relation in ">≥" else ">", self.right)

    def loose(self, form: Form) -> frozenset[Num]:
        return decimals(form) - self.exact

    def vanishes(self, s: Sheet, values: Mapping[sp.Symbol, Any], loose: Set[Num]) -> bool:
        found = (
            self.samples.generic[0].moved(values).measure(valued(self.form, s) or lift(1), loose)
        )
        return all(entry.is_finite() and entry.contains(0) for entry in entries(found))


def margins(desk: Desk, chains: Sequence[Sequence[Side]]) -> Iterator[Margin]:
    """For each meaning of the names. a < x < b is the lesser margin; either of two, the greater."""
    sides = [side for chain in chains for side in chain]
    choices = [
        side.plausible(MOST_MEANINGS if len(sides) == 2 else 4 if len(sides) < 5 else 1)
        for side in sides
    ]
    ranked = sorted(product(*[list(enumerate(found)) for found in choices]), key=_rank)
    for chosen in ranked:
        meanings = dict(zip(sides, (meaning for _, meaning in chosen), strict=True))
        parts = [
            _least(
                [_gap(meanings[a].form, b.relation, meanings[b].form) for a, b in pairwise(chain)]
            )
            for chain in chains
        ]
        forms = parts if len(parts) == 1 else [op("max", *parts), op("min", *parts)]
        for form in [*_by_logarithms(desk, sides, meanings), *forms]:
            try:
                yield _margin(desk, form, meanings)
            except Undefined:
                continue


def _by_logarithms(
    desk: Desk, sides: Sequence[Side], meanings: Mapping[Side, Meaning]
) -> list[Form]:
    """Between densities or odds, the log of the ratio is the margin that our rules are in."""
    forms = [meanings[side].form for side in sides]
    values, point = (
        [valued(form, desk.key.sheet) or form for form in forms],
        desk.key.samples.generic[0],
    )
    is_exponential = any(has_head(n, "exp") or n == EULER for value in values for n in walk(value))
    is_exponential |= any(value.has(sp.exp, sp.E) for value in values_in(values))
    is_exponential |= any(ref.quantity is density for ref in refs_in(*forms))
    points = [point, *[stretch[0] for stretch in desk.key.samples.stretches]]
    are_positive = any(
        all(guarded(lambda p, v: p.measure(v) > 0, p, v) for v in values) for p in points
    )
    if len(sides) > 2 or not (is_exponential and are_positive):
        return []
    return [_gap(log(forms[0]), sides[1].relation, log(forms[1]))]


def _rank(chosen: Sequence[tuple[int, Meaning]]) -> int:
    return sum(rank for rank, _ in chosen)


def _least(gaps: list[Form]) -> Form:
    return gaps[0] if len(gaps) == 1 else op("min", *gaps)


def _gap(left: Form, relation: str, right: Form) -> Form:
    if relation != "=" and any(end in (left, right) for end in ENDLESS):
        return 0 * (right if left in ENDLESS else left) + 1
    greater, lesser = (right, left) if relation in "<≤" else (left, right)
    return greater if lesser == lift(0) else op("sum", greater, -lesser)


def _margin(desk: Desk, form: Form, meanings: Mapping[Side, Meaning]) -> Margin:
    sides = list(meanings)
    found = outline(desk, form)
    if found.size is None or (
        found.size != (1, 1) and not (sides[1].relation == "=" and found.variables)
    ):
        raise Undefined(why="only a number has a sign")
    rough = {n for side, meaning in meanings.items() for n in side.loose(meaning.form)}
    return Margin(
        form,
        tuple(meaning.form for meaning in meanings.values()),
        sides[1].relation,
        found.variables,
        sides[1].line,
        is_equation=sides[1].relation in "=≈≠",
        is_simple=len(sides) == 2,
        is_scalar=found.size == (1, 1),
        is_sure=all(meaning.is_sure for meaning in meanings.values()),
        unknown=tuple(name for meaning in meanings.values() for name in meaning.unknown),
        exact=decimals(form) - rough,
        samples=desk.key.samples,
    )
