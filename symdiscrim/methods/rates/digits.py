"""A number found numerically, as a Float that carries only its true digits."""

import math
import sys
from typing import Any

import mpmath
import sympy as sp

TRUE_DIGITS = 11
TRUE_PLACES = 10
ZERO = sp.Float(0, TRUE_DIGITS)


def computed(value: Any) -> sp.Float:
    """A result of quadrature. A long exponent takes the place of some digits."""
    digits = min(TRUE_DIGITS, sys.float_info.dig - len(str(abs(mpmath.mag(value or 1)))))
    return sp.Float(value._mpf_, digits).evalf(digits) if digits > 0 and value else ZERO


def to_places(value: float, places: int) -> sp.Float:
    kept = round(float(value) * 10.0**places)
    digits = len(str(abs(kept))) if kept else max(places, 0) + 1
    return sp.Float(kept * sp.Integer(10) ** -places, digits)


def places_within(bound: float) -> int:
    """The most places at which an estimate with this error rounds to within one unit."""
    return math.floor(-math.log10(2 * bound))
