"""The search: at each stage, remove the weakest variable or else enter the strongest.

It cannot cycle. While the limit to remove is no stricter than the limit to enter, log Λ plus a
charge for each variable in never rises, and falls at every removal.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import sympy as sp

from symdiscrim.core.algebra.matrices import is_rational
from symdiscrim.core.forms import Value, lift
from symdiscrim.core.problem import Stepwise
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.kinds import require
from symdiscrim.methods.significance.tails import f_tail, is_significant
from symdiscrim.methods.significance.variables import partial_f, partial_freedoms
from symdiscrim.methods.significance.wilks import scatters
from symdiscrim.methods.stepwise.sweep import sweeps

Obstacle = Literal["constant", "redundant", "no_rows", "separates"]


@dataclass(frozen=True)
class Move:
    """Entering or removing one variable: Λ afterwards, and the F for what it adds."""

    variable: int
    enters: bool
    wilks: sp.Expr
    f: sp.Expr
    freedoms: tuple[sp.Expr, sp.Expr]

    @property
    def p_value(self) -> sp.Expr:
        return f_tail(self.f, *self.freedoms)


@dataclass(frozen=True)
class Stage:
    """The variables in, and the moves weighed, likeliest first. The last stage makes none."""

    inside: tuple[int, ...]
    wilks: sp.Expr
    removals: tuple[Move, ...]
    entries: tuple[Move, ...]
    barred: dict[int, Obstacle]  # the variables that would make W singular
    made: Move | None


def limits_of(s: Sheet) -> Stepwise:
    return s.problem.stepwise or Stepwise()


def _qualifies(move: Move, limits: Stepwise) -> bool:
    """Whether the variable is strong enough to enter, or to stay."""
    level = limits.p_enter if move.enters else limits.p_remove
    if level is not None:
        return is_significant(move.p_value, level)
    return bool(move.f >= (limits.f_enter if move.enters else limits.f_remove))


class Search:
    def __init__(self, s: Sheet) -> None:
        self._sheet, self._limits, self._inside = s, limits_of(s), list[int]()
        w, self._total = scatters(s)
        require(is_rational(w) and is_rational(self._total), "selection needs plain numbers")
        self._w, self._t = sweeps(w, self._total)
        self._variables = range(s.problem.dimension)

    def stages(self) -> Iterator[Stage]:
        if self._limits.direction == "backward":
            for j in self._variables:
                if self._obstacle(j) is None:
                    self._toggle(j)
        while (stage := self._stage()).made is not None:
            yield stage
            self._toggle(stage.made.variable)
        yield stage

    def _toggle(self, j: int) -> None:
        self._w.toggle(j)
        self._t.toggle(j)
        (self._inside.remove if j in self._inside else self._inside.append)(j)

    def _obstacle(self, j: int) -> Obstacle | None:
        if self._t.determinant_after(j) == 0:
            return "constant" if self._total[j, j] == 0 else "redundant"
        if partial_freedoms(self._sheet, len(self._inside))[1] <= 0:
            return "no_rows"
        return "separates" if self._w.determinant_after(j) == 0 else None

    def _stage(self) -> Stage:
        direction, wilks = (
            self._limits.direction,
            sp.Rational(self._w.determinant, self._t.determinant),
        )
        outside = [j for j in self._variables if j not in self._inside]
        barred = {j: why for j in outside if (why := self._obstacle(j))}
        removable = self._inside if direction != "forward" else []
        enterable = [j for j in outside if j not in barred and direction != "backward"]
        removals = sorted((self._move(j, wilks) for j in removable), key=lambda move: move.f)
        entries = sorted((self._move(j, wilks) for j in enterable), key=lambda move: -move.f)
        due = (m for m in (*removals[:1], *entries[:1]) if _qualifies(m, self._limits) == m.enters)
        inside = tuple(self._inside)
        return Stage(inside, wilks, tuple(removals), tuple(entries), barred, next(due, None))

    def _move(self, j: int, now: sp.Expr) -> Move:
        s, enters = self._sheet, j not in self._inside
        after = sp.Rational(self._w.determinant_after(j), self._t.determinant_after(j))
        without, including = (now, after) if enters else (after, now)
        others = len(self._inside) - (not enters)
        f = s.evaluate(partial_f(Value(without), Value(including), lift(others)))
        return Move(j, enters, after, f, partial_freedoms(s, others))
