"""Drawing rational values for the symbols of a problem."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from random import Random

import sympy as sp

from symdiscrim.core.algebra import floats
from symdiscrim.core.algebra.symbols import by_name
from symdiscrim.core.errors import Unavailable

Point = dict[sp.Symbol, sp.Expr]
SCALES = (1, 1, 1, 1, 10, 100, Fraction(1, 10))
ROUNDING = 1e-6


class Chart:
    """Each symbol as an expression in free ones, and `facts` that must not be negative.

    Most draws that fail a fact are turned down in floating point, which is far cheaper.
    """

    def __init__(self, general: Point, facts: Sequence[sp.Expr]) -> None:
        self.general = general
        self.free = sorted(sp.Tuple(*general.values()).free_symbols, key=by_name)
        self.facts = [fact.xreplace(general) for fact in facts]

    def draw(self, generator: Random) -> Point | None:
        scale = Fraction(generator.choice(SCALES))
        numbers = {s: _number(generator, scale, s) for s in self.free}
        if self._plainly_fails({s: [float(number)] for s, number in numbers.items()}):
            return None
        exact = {s: sp.Rational(*number.as_integer_ratio()) for s, number in numbers.items()}
        return {s: value.xreplace(exact) for s, value in self.general.items()}

    def _plainly_fails(self, point: Mapping[sp.Symbol, floats.Column]) -> bool:
        for i, fact in enumerate(self.facts):
            with suppress(ArithmeticError, TypeError, ValueError, Unavailable):
                if next(iter(floats.values(fact, point))) < -ROUNDING:
                    self.facts.insert(0, self.facts.pop(i))  # it is likely to fail the next too
                    return True
        return False


def _number(generator: Random, scale: Fraction, symbol: sp.Symbol) -> Fraction:
    size = Fraction(generator.randrange(23, 250), 97) * scale ** generator.randrange(2)
    return size if symbol.is_nonnegative else size * generator.choice([-1, 1])
