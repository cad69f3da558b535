"""The stages of outcomes that can be listed, and of rows that are ranked by their scores."""

from collections import Counter
from math import lcm

import sympy as sp

from symdiscrim.core.algebra.exact import coefficients
from symdiscrim.core.algebra.matrices import flat
from symdiscrim.core.families.family import LINE
from symdiscrim.core.forms import Form, Value, tupled
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.by_outcome import ranked_points
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.densities.densities import density_at
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.densities.quadrics import Quadric
from symdiscrim.methods.kinds import is_linear, require
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.notation import coordinates
from symdiscrim.methods.presenting import as_typed, own_rows
from symdiscrim.methods.rates.outcomes import Outcome, outcomes_listed, places
from symdiscrim.methods.roc.stages import Stage, straight
from symdiscrim.methods.univariate.charts import in_groups, ratio_order
from symdiscrim.methods.univariate.intervals import span_form
from symdiscrim.methods.univariate.laws import MOST_EXACT_TERMS


def stages_of_table(s: Sheet) -> tuple[Stage, ...]:
    return straight(
        (
            [tupled(as_typed(s, s.matrix(point(i)))) for i in group],
            [sum(s[density_at(i, k)] for i in group) for k in s.classes],
        )
        for group in reversed(s[ranked_points()])
    )


def stages_of_counts(s: Sheet) -> tuple[Stage, ...]:
    """Of variables that take few values, or are uniform."""
    listed = s[places()]
    is_few = listed and [LINE] not in listed and max(map(len, listed)) <= MOST_EXACT_TERMS
    why = "the curve is derived for one variable, for normal classes, or for few outcomes"
    require(is_few, why, "Give numbers for one variable.")
    facts = s.problem.assumptions

    def name(outcome: Outcome) -> Form:
        pairs = zip(outcome.places, map(Value, coordinates(s)), strict=True)
        return tupled([span_form(p, False, v) if type(p) is tuple else Value(p) for p, v in pairs])

    groups = in_groups(s[outcomes_listed()], lambda a, b: ratio_order(facts, a.chances, b.chances))
    return straight(
        (list(map(name, group)), [sum(each.chances[k] for each in group) for k in s.classes])
        for group in groups
    )


def is_scored_by_value(s: Sheet) -> bool:
    """Whether the one variable is itself the score."""
    return s.problem.dimension == 1 and is_linear(s) and not rule_of(s).set_by


def is_second_high(s: Sheet) -> bool:
    """Whether high scores speak for the second class."""
    return is_scored_by_value(s) and s.sign(s[mean(1)] - s[mean(0)]) != -1


def stages_of_rows(s: Sheet) -> tuple[Stage, ...]:
    """Rows of equal score make one stage, which slants if they are of both classes."""
    score = coordinates(s)[0] if is_scored_by_value(s) else s[discriminant()]
    terms = {term: c for term, c in coefficients(score).items() if term != 1}
    is_plain = score.is_polynomial(*coordinates(s)) and all(
        c.is_Rational and sp.total_degree(term) <= 2 for term, c in terms.items()
    )
    is_plain = is_plain and all(own_rows(s, k).is_rational for k in s.classes)
    why = "rows are ranked by a linear or quadratic score in plain numbers"
    require(is_plain, why, "Give numbers for the symbols.")
    q = Quadric.of(s, score)
    tallies = [_tally(s, q, k) for k in s.classes]
    sizes = [tally.total() for tally in tallies]
    return straight(
        (
            [Value(value + q.constant)],
            [sp.Rational(t[value], n) for t, n in zip(tallies, sizes, strict=True)],
        )
        for value in sorted({*tallies[0], *tallies[1]}, reverse=is_second_high(s))
    )


def _tally(s: Sheet, q: Quadric, k: int) -> Counter[sp.Rational]:
    """How many rows have each value of the polynomial less its constant, worked in integers."""
    import numpy as np

    rows = own_rows(s, k)
    units = sp.diag(*[sp.Rational(1, scale) for scale in rows.denominators])
    square, slope = units * q.square * units, units * q.slope
    scale = lcm(*[entry.q for entry in (*flat(square), *flat(slope))])
    a, b = (np.frompyfunc(int, 1, 1)(np.array(scale * each)) for each in (square, slope))
    whole = rows.numerators.astype(object)
    scores = (whole @ b)[:, 0] + (0 if q.is_linear else ((whole @ a) * whole).sum(axis=1))
    return Counter(sp.Rational(int(score), scale) for score in scores)
