"""Where the screen is used. NumPy's part of it is imported only then."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.sheet import CLASS, Ref, Sheet, quantity
from symdiscrim.methods.moments.inverses import MATRIX, inverse
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.rules.distances import point
from symdiscrim.methods.rules.options import REJECT, options, price

if TYPE_CHECKING:
    from symdiscrim.core.algebra.rows import Rows

MOST_UNSCREENED = 24  # work of this size follows the sheet, and so any slip pinned on it


@quantity(None, MATRIX, kind="internal")
def float_whitener(s: Sheet, of: Ref) -> Any:
    from symdiscrim.methods.validation.screen.distances import whitener

    return whitener(s.matrix(inverse(of)))


@quantity(kind="internal")
def float_means(s: Sheet) -> Any:
    """A row for each class."""
    from symdiscrim.methods.validation.screen.distances import floats

    return floats(Matrix.hstack(*map(s.matrix, s.refs(mean)))).T


def _column(values: Iterable[sp.Expr]) -> Any:
    from symdiscrim.methods.validation.screen.bounds import Bounds

    return Bounds.stacked(map(Bounds.of, values))


@quantity(kind="internal")
def bounded_log_priors(s: Sheet) -> Any:
    return _column(sp.log(s[ref]) for ref in s.refs(prior))


@quantity(None, CLASS, kind="internal")
def bounded_prices(s: Sheet, true: int) -> Any:
    return _column(s.evaluate(price(s, true, option)) for option in options(s))


def screened(s: Sheet, rows: Rows, left_out_of: int | None = None) -> list[str | None]:
    """The decisions that floating point proves, and None for the rest."""
    problem = s.problem
    is_few = max(len(rows), problem.size) <= MOST_UNSCREENED
    if is_few or problem.symbols or not problem.is_normal:
        return [None] * len(rows)
    from symdiscrim.methods.validation.screen.outcomes import sure_outcomes

    names = (*problem.labels, REJECT, None)
    return [names[outcome] for outcome in sure_outcomes(s, rows, left_out_of)]


@quantity(kind="internal")
def screened_points(s: Sheet) -> list[str | None]:
    return [] if s.problem.points is None else screened(s, s.problem.points)


def proved_decision(s: Sheet, i: int) -> str | None:
    """The decision at one of many points, unless it is a close call."""
    if s.problem.point_count <= MOST_UNSCREENED or point(i) in s.pins:
        return None
    s[point(i)]  # read, so that a fork which pins the point does not keep this decision
    made: str | None = s[screened_points()][i]
    return made
