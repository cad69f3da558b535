"""The part of a solution that `like` adds."""

from symdiscrim.core.forms import Name, relate
from symdiscrim.core.sheet import Quantity
from symdiscrim.core.writing.derivation import Derivation, Topic, equalities
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.kinds import is_bayes, is_linear, is_quadratic
from symdiscrim.methods.moments.priors import total_size
from symdiscrim.methods.rules.scores import score
from symdiscrim.methods.software.axes import printed_axis
from symdiscrim.methods.software.functions import (
    printed_decision_value,
    printed_distance,
    printed_slope,
)
from symdiscrim.methods.software.output import OUTPUT
from symdiscrim.methods.software.presets import PRESETS
from symdiscrim.methods.software.quadratic import (
    printed_log_determinant,
    printed_rotation,
    printed_scaling,
    printed_variances,
)
from symdiscrim.methods.working.inverses import model_inverses
from symdiscrim.methods.working.software import axes, displays, functions
from symdiscrim.methods.working.summaries import means


@explains(*OUTPUT)
def program_output(d: Derivation) -> None:
    s = d.sheet
    assert s.problem.like
    d.need(means, model_inverses)
    starts = axes.starting_points(s) if printed_axis in d.asked else []
    for quantity in [*starts, *([score] if is_quadratic(s) else [])]:
        d.need(*topics_for(s, quantity))
    d.part("software.title", program=PRESETS[s.problem.like].name)
    _settings(d)
    d.need(*[section for quantity, section in SECTIONS.items() if quantity in d.asked])


def _settings(d: Derivation) -> None:
    s, problem = d.sheet, d.sheet.problem
    is_biased = problem.conventions.divisor == "n"
    d.step(f"software.{problem.like}_{problem.model}")
    if problem.like == "mass" and is_biased:
        d.step("software.mass_mle")
    if problem.like == "sklearn":
        d.step("software.sklearn_divisor" if is_biased else "software.sklearn_old_divisor")
    if is_biased and is_linear(s):
        ratio = total_size() / (total_size() - len(s.classes))
        d.step("software.divisor_effect", factor=equalities(ratio, d.show(s.evaluate(ratio))))
    if "priors" in problem.stated:
        d.step("software.priors_stated")
    if not is_bayes(s) or problem.has_costs or problem.reject_cost is not None:
        d.step("software.other_rule")


def _log_determinants(d: Derivation) -> None:
    key = f"software.{d.sheet.problem.like}_log_determinants"
    d.step(key, displays.results(d, printed_log_determinant))


def _scalings(d: Derivation) -> None:
    factor = Name("U", "k")
    identity = relate(factor * factor.T, "=", Name("S", "k") ** -1)
    d.step("software.scalings", *displays.matrices(d, printed_scaling), identity=identity)


def _variances(d: Derivation) -> None:
    s, refs = d.sheet, d.sheet.refs(printed_variances)
    d.finds(*refs)
    header: list[Inline] = [say("axis.axis"), *s.problem.labels]
    numbers = range(1, s.problem.dimension + 1)
    columns = [s.matrix(ref).flat() for ref in refs]
    d.step("software.variances", displays.by_columns(d, header, numbers, columns))


def _rotations(d: Derivation) -> None:
    d.step("software.rotations", *displays.matrices(d, printed_rotation))


SECTIONS: dict[Quantity, Topic] = {
    printed_slope: functions.functions,
    printed_log_determinant: _log_determinants,
    printed_scaling: _scalings,
    printed_variances: _variances,
    printed_rotation: _rotations,
    printed_decision_value: functions.decision_values,
    printed_distance: functions.distances,
    printed_axis: axes.axes,
}
