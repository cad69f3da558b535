"""Working for the linear function of each pair, and for the comparisons at given points."""

from symdiscrim.core.forms import Form, relate
from symdiscrim.core.writing.derivation import Derivation, table
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.moments.scatter import rule_uses_own_covariances
from symdiscrim.methods.notation import label
from symdiscrim.methods.rules.distances import point
from symdiscrim.methods.rules.pairwise import (
    DUEL,
    Pair,
    is_pairwise,
    loser,
    pair_covariance,
    pair_cutoff,
    pair_function,
    pair_function_at,
    pair_weights,
    unbeaten,
)
from symdiscrim.methods.working.inverses import common_inverse, invert
from symdiscrim.methods.working.points import at_each_point
from symdiscrim.methods.working.scores import is_written_out
from symdiscrim.methods.working.summaries import class_scatters, means


def pair_functions(d: Derivation) -> None:
    s = d.sheet
    d.need(means, class_scatters if rule_uses_own_covariances(s) else common_inverse)
    for pair in DUEL.indices(s):
        names = {"first": label(s, pair[0]), "second": label(s, pair[1])}
        d.part("pairs.title", numbered=True, resume=False, **names)
        if rule_uses_own_covariances(s):
            d.step("pairs.pooled", d.chain(pair_covariance(pair)))
            if s.problem.dimension > 1:
                invert(d, pair_covariance(pair))
        d.step("pairs.coefficients", d.chain(pair_weights(pair)), d.chain(pair_cutoff(pair)))
        d.step("pairs.function", _function(d, pair), **names)


def _function(d: Derivation, pair: Pair) -> Form:
    if is_written_out(d):
        return d.chain(pair_function(pair), numbers=False)
    d.finds(pair_function(pair))
    return relate(pair_function(pair), "=", pair_function.rule(d.sheet, pair))


@explains(unbeaten, when=is_pairwise)
def comparisons(d: Derivation) -> None:
    s, pairs = d.sheet, list(DUEL.indices(d.sheet))
    d.need(pair_functions)
    at_each_point(d, "pairs.at_points", pair_function_at, pair_function)

    def winner(i: int, pair: Pair) -> Inline:
        beaten = loser(s, i, pair)
        return say("pairs.tie") if beaten is None else label(s, sum(pair) - beaten)

    duels = [say("pairs.versus", first=label(s, i), second=label(s, j)) for i, j in pairs]
    winners = table(
        [say("statement.point"), *duels],
        s.problem.point_count,
        lambda i: [point(i), *[winner(i, pair) for pair in pairs]],
    )
    d.step("pairs.winners", winners)
