"""Classification functions, and the values and distances that come from them."""

from symdiscrim.core.forms import Name, relate
from symdiscrim.core.writing.derivation import Derivation, table
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.methods.notation import X, label
from symdiscrim.methods.rules.discriminant import inner, weights
from symdiscrim.methods.rules.scores import score_constant, score_slope
from symdiscrim.methods.software.functions import (
    FUNCTION,
    is_one_function,
    printed_constant,
    printed_decision_value,
    printed_distance,
    printed_slope,
)
from symdiscrim.methods.software.programs import has_equal_priors, sorted_classes
from symdiscrim.methods.working.results import statistics
from symdiscrim.methods.working.software import displays
from symdiscrim.methods.working.software.axes import centre


def _headings(d: Derivation) -> list[str]:
    return [label(d.sheet, k) for k in FUNCTION.indices(d.sheet)]


def functions(d: Derivation) -> None:
    s, like = d.sheet, d.sheet.problem.like
    slopes, constants = s.refs(printed_slope), s.refs(printed_constant)
    if score_constant(0) not in d.found:
        _textbook(d)
    if is_one_function(s):
        _difference(d)
    elif like == "sklearn":
        d.need(centre)
        steps = [*displays.chains(d, slopes, tabled=True), *displays.chains(d, constants)]
        d.step("software.centred_functions", *steps)
    elif like == "sas" and has_equal_priors(s):
        d.step("software.prior_left_out", *displays.chains(d, constants))
    d.step(f"software.{like}_functions", displays.coefficients(d, _headings(d), slopes, constants))


def _textbook(d: Derivation) -> None:
    s = d.sheet
    general = relate(Name("g", "k").of(X), "=", inner(s, Name("w", "k"), X) + Name("b", "k"))
    slopes = displays.chains(d, s.refs(score_slope), tabled=s.problem.like != "sklearn")
    constants = displays.chains(d, s.refs(score_constant))
    d.step("software.textbook_functions", *slopes, *constants, function=general)


def _difference(d: Derivation) -> None:
    s = d.sheet
    earlier, later = sorted_classes(s)
    d.step(
        "software.difference",
        *displays.chains(d, [printed_slope(later)], tabled=True),
        *displays.chains(d, [printed_constant(later)]),
        first=label(s, earlier),
        second=label(s, later),
        relation=relate(printed_slope(later), "=", -weights() if later else weights()),
    )


def decision_values(d: Derivation) -> None:
    d.step("software.decision_values", *displays.per_point(d, printed_decision_value, _headings(d)))


def distances(d: Derivation) -> None:
    s, order = d.sheet, sorted_classes(d.sheet)

    def row(r: int) -> list[Inline]:
        cells = statistics(d, *[printed_distance(order[r], k) for k in order])
        return [label(s, order[r]), *cells]

    header: list[Inline] = [say("software.from_class"), *_headings(d)]
    formula = displays.definition(d, printed_distance(*order[:2]))
    d.step("software.distances", formula, table(header, len(order), row))
