"""The kind of number that a problem is worked in, which is decided once, from its givens."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix, as_matrix, flat, squeeze
from symdiscrim.core.algebra.rationals import Rationals, held
from symdiscrim.core.algebra.symbols import Quantile
from symdiscrim.core.evaluation import evaluate_held
from symdiscrim.core.forms import Value, add
from symdiscrim.core.problem import Problem
from symdiscrim.core.writing.numerals import Style, is_readable

# A sample with a decimal point was measured. A parameter such as 0.25 or the point 0.6 was not.
FINEST_PARAMETER, FINEST_POINT = 4, 20  # denominators
IN_DECIMALS = Style(decimals=True)


def style_of(problem: Problem, digits: int) -> Style:
    """Measured data are worked in decimals, and so are data that outgrow hand fractions."""
    measured = not problem.space and (_rests_on_tables(problem) or _is_measured(problem))
    decimals = problem.decimals or measured or not all(problem.outcomes)
    return Style(decimals, digits, problem.assumptions, measured, _fractions_kept(problem))


def _fractions_kept(problem: Problem) -> frozenset[sp.Expr]:
    """The priors and the other settings, which are no data and stay as they were given."""
    groups, is_by_size = problem.groups, problem.priors == "proportional"
    kept = [problem.max_error, problem.reject_cost, problem.ridge, problem.shrinkage]
    for group in groups:
        share = (group.n or 0, problem.size) if is_by_size else (1, len(groups))
        kept += [group.prior or sp.Rational(*share), *group.costs.values()]
    return frozenset(value for value in kept if value is not None)


def _rests_on_tables(problem: Problem) -> bool:
    """Whether an unknown was found from Φ⁻¹, which a reader looks up and carries as a decimal."""
    values = problem.solved.values.values() if problem.solved else ()
    return not problem.symbols and any(value.has(Quantile) for value in values)


def _is_measured(problem: Problem) -> bool:
    """A lecturer who types symbols or thirds among the data wants them worked exactly."""
    if problem.is_naive:
        return problem.decimals and not (problem.is_categorical or problem.symbols)
    scales = set(_denominators(problem))
    if not problem.is_normal or any(q is None or 10**30 % q for q in scales):
        return False
    finest = 1 if problem.has_sizes else FINEST_PARAMETER
    places = problem.points.denominators if problem.points is not None else ()
    is_textbook = scales <= set(range(finest + 1)) and all(q <= FINEST_POINT for q in places)
    return (problem.decimals and not is_textbook) or not all(_is_short_at_each_stage(problem))


def _given_spreads(problem: Problem) -> list[Matrix]:
    own = [group.covariance for group in problem.groups]
    given = [problem.covariance, problem.precision, problem.within, problem.total, *own]
    return [matrix for matrix in given if matrix is not None]


def _denominators(problem: Problem) -> Iterator[int | None]:
    """Yield the denominators of the data, and None for whatever is not a rational number."""
    others = [problem.between, *[group.mean for group in problem.groups]]
    numbers = [e for m in (*_given_spreads(problem), *others) if m is not None for e in flat(m)]
    for number in filter(None, [*numbers, problem.separation]):
        yield number.q if number.is_Rational else None
    for group in problem.groups:
        if group.rows is not None:
            yield from group.rows.denominators if group.rows.is_rational else [None]


def _is_short_at_each_stage(problem: Problem) -> Iterator[bool]:
    """Try fractions on the means, the covariances, their inverses and the squared distances."""
    sums = ((g.mean, 1) if g.rows is None else (g.rows.sums(), len(g.rows)) for g in problem.groups)
    centres = [Value(evaluate_held(Value(total) / n)) for total, n in sums if total is not None]
    yield all(_is_hand_sized(centre.value) for centre in centres)
    for spread in _inverted(problem):
        yield _is_hand_sized(spread)
        whole = held(spread if isinstance(spread, Rationals) else as_matrix(spread))
        if isinstance(whole, Rationals) and not whole.is_singular:
            precision = Value(squeeze(whole if spread is problem.precision else whole.inverse()))
            yield _is_hand_sized(precision.value)
            yield all(is_readable(evaluate_held(m.T * precision * m)) for m in centres)


def _inverted(problem: Problem) -> list[Any]:
    """The covariances that the model inverts, up to the choice of their divisors."""
    if not (problem.groups and problem.has_rows):
        return _given_spreads(problem)
    own = [group.rows for group in problem.groups if group.rows is not None]
    scatters = [Value(r.held_gram) - Value(r.sums()) * Value(r.sums()).T / len(r) for r in own]
    if problem.model == "quadratic":
        return [evaluate_held(w / max(len(r) - 1, 1)) for w, r in zip(scatters, own, strict=True)]
    return [evaluate_held(add(scatters) / max(problem.size - len(own), 1))]


def _is_hand_sized(value: Any) -> bool:
    """A wide inverse is read an entry at a time, since its first is likely to be too long."""
    matrix = value if isinstance(value, Rationals) else as_matrix(value)
    places = product(range(matrix.rows), range(matrix.cols))
    return all(is_readable(matrix[at], IN_DECIMALS) for at in places)
