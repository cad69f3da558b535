"""The classification functions as a program prints them."""

from collections.abc import Callable

from symdiscrim.core.forms import HALF, Form, Name, add, log, op
from symdiscrim.core.sheet import CLASS, POINT, Axis, Sheet, quantity
from symdiscrim.methods.kinds import has_two_classes, is_linear, is_quadratic
from symdiscrim.methods.moments.inverses import divided
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import covariance, model_covariance
from symdiscrim.methods.notation import class_name, label, subscript
from symdiscrim.methods.rules.densities import spread_size
from symdiscrim.methods.rules.discriminant import inner
from symdiscrim.methods.rules.distances import mahalanobis, point
from symdiscrim.methods.rules.scores import log_prior, score_at, score_constant, score_slope
from symdiscrim.methods.software.axes import prior_centre
from symdiscrim.methods.software.programs import has_equal_priors, require_like, sorted_classes


def is_one_function(s: Sheet) -> bool:
    """For two classes scikit-learn prints the later label's function less the earlier one's."""
    return s.problem.like == "sklearn" and has_two_classes(s)


FUNCTION = Axis("class", lambda s: sorted_classes(s)[is_one_function(s) :], label)


def _marked(letter: str) -> Callable[[Sheet, int], Form]:
    return lambda s, k: Name(letter, "" if is_one_function(s) else subscript(s, k), "tilde")


@quantity(_marked("w"), FUNCTION, kind="vector", answer="printed_coefficients")
def printed_slope(s: Sheet, k: int) -> Form:
    require_like(s, "sklearn", "spss", "sas", model="linear")
    if is_one_function(s):
        return score_slope(k) - score_slope(1 - k)
    if s.problem.like == "sklearn":
        return score_slope(k) - divided(s, prior_centre(), covariance())
    return score_slope(k)


@quantity(_marked("b"), FUNCTION, answer="printed_constants")
def printed_constant(s: Sheet, k: int) -> Form:
    require_like(s, "sklearn", "spss", "sas", model="linear")
    if is_one_function(s):
        return score_constant(k) - score_constant(1 - k)
    if s.problem.like == "sklearn":
        return score_constant(k) + HALF * mahalanobis(s, prior_centre(), covariance())
    if s.problem.like == "sas" and has_equal_priors(s):
        return score_constant(k) - log_prior(k)
    return score_constant(k)


def _value_symbol(s: Sheet, i: int, k: int) -> Form:
    return _marked("g")(s, k).of(point(i))


@quantity(_value_symbol, POINT, FUNCTION, answer="printed_decision_values")
def printed_decision_value(s: Sheet, i: int, k: int) -> Form:
    require_like(s, "sklearn")
    if is_linear(s):
        return inner(s, printed_slope(k), point(i)) + printed_constant(k)
    return score_at(i, k) - score_at(i, 1 - k) if is_one_function(s) else score_at(i, k)


def _distance_symbol(s: Sheet, origin: int, k: int) -> Form:
    return (Name("D", accent="tilde") ** 2).of(op("given", class_name(s, origin), class_name(s, k)))


@quantity(_distance_symbol, CLASS, CLASS, answer="printed_distances")
def printed_distance(s: Sheet, origin: int, k: int) -> Form:
    """SAS's generalised squared distance from one class's mean to class k."""
    require_like(s, "sas")
    terms = [mahalanobis(s, mean(origin) - mean(k), model_covariance(s, k))]
    terms += [log(spread_size(s, k))] if is_quadratic(s) else []
    terms += [] if has_equal_priors(s) else [-(2 * log_prior(k))]
    return add(terms)
