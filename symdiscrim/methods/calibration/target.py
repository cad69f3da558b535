"""The condition on the two errors that fixes the level, and the search for it."""

from collections.abc import Callable, Sequence

import mpmath
import sympy as sp

from symdiscrim.core.errors import Unavailable
from symdiscrim.core.forms import Form, Value, add, lift
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.kinds import require
from symdiscrim.methods.priors import cost

DIGITS = 20  # of a level that has no closed form
MOST_DOUBLINGS = 40


def is_minimax(s: Sheet) -> bool:
    return s.problem.rule == "minimax"


def class_risk(s: Sheet, k: int, error: Form) -> Form:
    """The expected cost for a member of class k."""
    if not s.problem.has_costs:
        return error
    return add([cost(k, 1 - k) * error, *[cost(k, k) * (1 - error)] * (s[cost(k, k)] != 0)])


def condition(s: Sheet, errors: Sequence[Form]) -> tuple[Form, Form]:
    """The two sides of the equation that the errors must satisfy."""
    if is_minimax(s):
        return class_risk(s, 0, errors[0]), class_risk(s, 1, errors[1])
    return errors[0], Value(s.problem.max_error)


def excess(s: Sheet, errors: Sequence[sp.Expr]) -> sp.Expr:
    """It falls as the first class is given more."""
    left, right = condition(s, list(map(lift, errors)))
    return s.evaluate(left - right)


def level_where_zero(falling: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
    """The root of a continuous function that falls through zero."""

    def function(level: mpmath.mpf) -> mpmath.mpf:
        value = falling(_exactly(level))
        require(value.is_number, "the threshold has no closed form", "Give numbers.")
        return mpmath.mpf(value.evalf(2 * DIGITS, maxn=200))

    with mpmath.workdps(DIGITS + 10):
        near, side = mpmath.mpf(0), mpmath.sign(function(mpmath.mpf(0)))
        for far in (side * 2**n for n in range(MOST_DOUBLINGS)):
            if not side or not (reached := mpmath.sign(function(far))):
                return _exactly(far)
            if reached != side:
                settings = {"tol": 10.0 ** -(DIGITS + 4), "maxsteps": 200, "verify": False}
                return _exactly(mpmath.findroot(function, (near, far), "ridder", **settings))
            near = far
    raise Unavailable("", "no threshold makes the two risks equal")


def _exactly(number: mpmath.mpf) -> sp.Expr:
    return sp.Float(number, 2 * DIGITS) if number else sp.S.Zero
