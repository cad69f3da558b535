"""A number found numerically, as a Float that carries only its true digits."""

import math
from typing import Any

import sympy as sp

TRUE_DIGITS = 11
TRUE_PLACES = 10


def computed(value: Any) -> sp.Float:
    """A result of quadrature, however small."""
    return sp.Float(value._mpf_, TRUE_DIGITS).evalf(TRUE_DIGITS)


def to_places(value: float, places: int) -> sp.Float:
    kept = round(float(value) * 10.0**places)
    digits = len(str(abs(kept))) if kept else max(places, 0) + 1
    return sp.Float(kept * sp.Integer(10) ** -places, digits)


def places_within(bound: float) -> int:
    """The most places at which an estimate with this error rounds to within one unit."""
    return math.floor(-math.log10(2 * bound))
