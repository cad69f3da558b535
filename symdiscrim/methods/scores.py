"""Classification functions of normal classes: log(prior × density), less what all share."""

from symdiscrim.core.forms import HALF, Form, add, log
from symdiscrim.core.sheet import CLASS, POINT, Sheet, quantity
from symdiscrim.methods.densities import spread_size
from symdiscrim.methods.distances import at_point, distance, distance_at, mahalanobis, point
from symdiscrim.methods.inverses import inverse
from symdiscrim.methods.kinds import is_linear, is_quadratic, require
from symdiscrim.methods.means import mean
from symdiscrim.methods.notation import X, indexed, observation
from symdiscrim.methods.priors import prior
from symdiscrim.methods.scatter import covariance


@quantity(lambda s, k: log(prior(k)), CLASS)
def log_prior(s: Sheet, k: int) -> Form:
    return log(prior(k))


log_prior.slips.update(
    {
        "prior-left-out": lambda s, k: add([]),
        "prior-not-logged": lambda s, k: prior(k),
        "log-base-ten": lambda s, k: log(prior(k)) / log(10),
    }
)


def _score(s: Sheet, k: int, x: Form, squared_distance: Form) -> Form:
    if is_quadratic(s):
        return -(HALF * squared_distance) - HALF * log(spread_size(s, k)) + log_prior(k)
    require(is_linear(s), "scores are defined for normal classes", 'Ask for "discriminant".')
    row = mean(k).T if s.problem.dimension > 1 else mean(k)
    slope = row * inverse(covariance()) * x
    return slope - HALF * mahalanobis(s, mean(k), covariance()) + log_prior(k)


@quantity(lambda s, k: indexed(s, "g", k).of(X), CLASS, answer="scores")
def score(s: Sheet, k: int) -> Form:
    return _score(s, k, observation(s), distance(k))


@quantity(lambda s, i, k: indexed(s, "g", k).of(point(i)), POINT, CLASS)
def score_at(s: Sheet, i: int, k: int) -> Form:
    return _score(s, k, point(i), distance_at(i, k))


@score_at.route("function")
def _(s: Sheet, i: int, k: int) -> Form:
    return at_point(s, score(k), i)
