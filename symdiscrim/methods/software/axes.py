"""The canonical axes as a program prints them."""

from collections.abc import Callable
from typing import Any

from symdiscrim.core.algebra.matrices import as_matrix
from symdiscrim.core.forms import Form, Name, add, op, sqrt
from symdiscrim.core.sheet import POINT, Axis, Ref, Sheet, quantity
from symdiscrim.methods.canonical.approximation import chopped, transform
from symdiscrim.methods.canonical.axes import (
    canonical_coefficients,
    eigensystem,
    eigenvalue,
    proportion,
    term,
)
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.means import grand_mean, mean
from symdiscrim.methods.moments.priors import prior, total_size
from symdiscrim.methods.moments.scatter import between, pooled_divisor
from symdiscrim.methods.rules.discriminant import inner
from symdiscrim.methods.rules.distances import point
from symdiscrim.methods.software.programs import has_axes, require_like, weighs_by_priors


def _marked(letter: str) -> Callable[[Sheet, int], Form]:
    """A tilde tells a program's value from the textbook's."""
    return lambda s, j: Name(letter, str(j + 1), "tilde")


@quantity(Name("m", accent="tilde"), kind="vector")
def prior_centre(s: Sheet) -> Form:
    require_like(s, "mass", "sklearn")
    return add(prior(k) * mean(k) for k in s.classes)


@quantity(Name("B", accent="tilde"), kind="matrix")
def prior_between(s: Sheet) -> Form:
    deviations = {k: mean(k) - prior_centre() for k in s.classes}
    return total_size() * add(prior(k) * d * d.T for k, d in deviations.items())


def program_centre(s: Sheet) -> Ref:
    return prior_centre() if weighs_by_priors(s) else grand_mean()


def is_reweighted(s: Sheet) -> bool:
    return weighs_by_priors(s) and s[prior_between()] != s[between()]


@quantity(kind="internal")
def program_eigensystem(s: Sheet) -> Any:
    require_like(s)
    require(has_axes(s), "this program prints no axes for a quadratic model")
    if is_reweighted(s):
        return s.suppose({between(): s[prior_between()]}, eigensystem())
    return s[eigensystem()]


PRINTED_AXIS = Axis("axis", lambda s: range(len(s[program_eigensystem()].values)))


def _canonical(s: Sheet, ref: Ref) -> Any:
    """A cell of the canonical analysis, done with the program's between matrix."""
    system = s[program_eigensystem()]
    if is_reweighted(s):
        return s.suppose({between(): s[prior_between()], eigensystem(): system}, ref)
    return s[ref]


@quantity(_marked("λ"), PRINTED_AXIS)
def program_eigenvalue(s: Sheet, j: int) -> Any:
    return _canonical(s, eigenvalue(j))


@quantity(_marked("a"), PRINTED_AXIS, kind="signless", answer="printed_axes")
def printed_axis(s: Sheet, j: int) -> Any:
    return _canonical(s, canonical_coefficients(j))


@quantity(_marked("q"), PRINTED_AXIS, answer="printed_proportions")
def printed_proportion(s: Sheet, j: int) -> Any:
    return _canonical(s, proportion(j))


def _along(s: Sheet, j: int, offset: Form) -> Form:
    """ãᵀ offset"""
    (value,) = transform(as_matrix(s.evaluate(offset)).T, s.matrix(printed_axis(j)))
    return op("shorthand", inner(s, printed_axis(j), offset), chopped(value))


@quantity(_marked("c"), PRINTED_AXIS, answer="printed_axis_constants")
def printed_axis_constant(s: Sheet, j: int) -> Form:
    """What puts the program's centre at a score of zero."""
    return -_along(s, j, program_centre(s))


def _score_symbol(s: Sheet, i: int, j: int) -> Form:
    return _marked("y")(s, j).of(point(i))


@quantity(_score_symbol, POINT, PRINTED_AXIS, answer="printed_scores")
def printed_score(s: Sheet, i: int, j: int) -> Form:
    return _along(s, j, point(i) - program_centre(s))


@quantity(_marked("d"), PRINTED_AXIS, answer="printed_svd")
def printed_svd(s: Sheet, j: int) -> Form:
    """The ratio of the standard deviations between and within the classes."""
    require_like(s, "mass")
    divisor = len(s.classes) - (s.problem.conventions.divisor == "n-1")
    between_over_within = pooled_divisor(s) * term(s, program_eigenvalue(j))
    return sqrt(between_over_within / divisor if divisor > 1 else between_over_within)
