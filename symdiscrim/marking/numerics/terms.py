"""A value taken apart into its entries or terms, to scale it or to say which one is wrong."""

from collections import Counter
from decimal import Decimal
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.exact import coefficients, lowest_terms
from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.forms import Num, Value
from symdiscrim.core.writing.numerals import terminating
from symdiscrim.marking.numerics.agreement import Samples, fit


def terms(value: Any) -> dict[Any, sp.Expr]:
    """By place in a vector, row and column of a matrix, or product of variables."""
    if not isinstance(value, Matrix):
        return coefficients(value) if isinstance(value, sp.Expr) else {}
    if 1 in value.shape:
        return {(i + 1,): entry for i, entry in enumerate(value.flat())}
    return {(i + 1, j + 1): value[i, j] for i in range(value.rows) for j in range(value.cols)}


def factor(written: Any, expected: Any) -> sp.Expr | None:
    """What is written over what is expected: the commonest ratio, or else the largest term's."""
    ours, theirs = terms(expected), terms(written)
    shared = [key for key in ours if ours[key] != 0 and theirs.get(key, 0) != 0]
    shared.sort(key=lambda key: (key == 1, -abs(ours[key]) if ours[key].is_number else 0))
    ratios = Counter(lowest_terms(theirs[key] / ours[key]) for key in shared)
    return ratios.most_common(1)[0][0] if ratios else None


def are_alike(samples: Samples, theirs: sp.Expr, ours: sp.Expr) -> bool:
    """Equal, or equal to the digits of a decimal."""
    decimal = terminating(abs(theirs)) if theirs.is_Rational and theirs.q > 1 else None
    numeral = Num(decimal or Decimal(0))
    form = Value(theirs) if decimal is None else -numeral if theirs < 0 else numeral
    return fit(samples, form, [Value(ours)], {numeral}) is not None


def refined(samples: Samples, theirs: Any, ours: Any) -> Any:
    """Their value, with ours in full for each entry or term of theirs that is ours rounded."""
    full = terms(ours)
    kept = {
        k: full[k] if k in full and are_alike(samples, v, full[k]) else v
        for k, v in terms(theirs).items()
    }
    if isinstance(theirs, Matrix):
        return Matrix(*theirs.shape, list(kept.values()))
    return sp.Add(*[monomial * value for monomial, value in kept.items()]) if kept else None
