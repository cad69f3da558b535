"""The classification functions as a program prints them."""

from collections.abc import Callable

from symdiscrim.core.forms import HALF, Form, Name, add, log, op, relate
from symdiscrim.core.sheet import CLASS, POINT, Axis, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation, table
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.methods.decisions.discriminant import weights
from symdiscrim.methods.densities.densities import spread_size
from symdiscrim.methods.densities.distances import mahalanobis
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.densities.scores import log_prior, score_at, score_constant, score_slope
from symdiscrim.methods.kinds import has_two_classes, is_linear, is_quadratic
from symdiscrim.methods.moments.inverses import divided
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.priors import has_equal_priors
from symdiscrim.methods.moments.scatter import covariance, model_covariance
from symdiscrim.methods.notation import X, class_name, inner, label, subscript
from symdiscrim.methods.presenting import definition, statistics
from symdiscrim.methods.software.axes import explain_centre, prior_centre
from symdiscrim.methods.software.displays import chains, coefficient_table, per_point
from symdiscrim.methods.software.programs import require_like, sorted_classes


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


def _headings(d: Derivation) -> list[str]:
    return [label(d.sheet, k) for k in FUNCTION.indices(d.sheet)]


def printed_functions(d: Derivation) -> None:
    s, like = d.sheet, d.sheet.problem.like
    slopes, constants = s.refs(printed_slope), s.refs(printed_constant)
    if score_constant(0) not in d.found:
        _textbook(d)
    if is_one_function(s):
        _difference(d)
    elif like == "sklearn":
        d.need(explain_centre)
        steps = [*chains(d, slopes, tabled=True), *chains(d, constants)]
        d.step("software.centred_functions", *steps)
    elif like == "sas" and has_equal_priors(s):
        d.step("software.prior_left_out", *chains(d, constants))
    d.step(f"software.{like}_functions", coefficient_table(d, _headings(d), slopes, constants))


def _textbook(d: Derivation) -> None:
    s = d.sheet
    general = relate(Name("g", "k").of(X), "=", inner(s, Name("w", "k"), X) + Name("b", "k"))
    slopes = chains(d, s.refs(score_slope), tabled=s.problem.like != "sklearn")
    constants = chains(d, s.refs(score_constant))
    d.step("software.textbook_functions", *slopes, *constants, function=general)


def _difference(d: Derivation) -> None:
    s = d.sheet
    earlier, later = sorted_classes(s)
    d.step(
        "software.difference",
        *chains(d, [printed_slope(later)], tabled=True),
        *chains(d, [printed_constant(later)]),
        first=label(s, earlier),
        second=label(s, later),
        relation=relate(printed_slope(later), "=", -weights() if later else weights()),
    )


def decision_values(d: Derivation) -> None:
    d.step("software.decision_values", *per_point(d, printed_decision_value, _headings(d)))


def printed_distances(d: Derivation) -> None:
    s, order = d.sheet, sorted_classes(d.sheet)

    def row(origin: int) -> list[Inline]:
        return [label(s, origin), *statistics(d, *[printed_distance(origin, k) for k in order])]

    header: list[Inline] = [say("software.from_class"), *_headings(d)]
    formula = definition(d, printed_distance(*order[:2]))
    d.step("software.distances", formula, table(header, order, row))
