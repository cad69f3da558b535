"""Working for the boundary of every pair of classes."""

from symdiscrim.core.errors import InputError
from symdiscrim.core.forms import Form, Name, op, relate
from symdiscrim.core.sheet import PAIR, Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, shown, table
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.canonical.centroids import centroid, kept_metric
from symdiscrim.methods.geometry.conics import name_of_curve
from symdiscrim.methods.geometry.quadrics import Quadric
from symdiscrim.methods.kinds import has_two_classes, is_bayes, is_quadratic, is_worked
from symdiscrim.methods.notation import label
from symdiscrim.methods.rules.boundary import boundary
from symdiscrim.methods.rules.contests import (
    has_boundary,
    has_polynomial_leads,
    is_polynomial,
    is_projected,
    lead,
    pair_boundary,
)
from symdiscrim.methods.rules.discriminant import discriminant
from symdiscrim.methods.rules.distances import distance
from symdiscrim.methods.rules.pairwise import Pair, is_pairwise
from symdiscrim.methods.working.distances import distance_functions
from symdiscrim.methods.working.geometry.conics import curve_name
from symdiscrim.methods.working.inverses import model_inverses
from symdiscrim.methods.working.pairwise import pair_functions
from symdiscrim.methods.working.scores import (
    MOST_CLASSES_WORKED,
    classification_functions,
    is_written_out,
)
from symdiscrim.methods.working.summaries import means


def _comparison(d: Derivation) -> str:
    """Derive what the rule compares, and name it."""
    s = d.sheet
    if not s.problem.is_normal:
        return "risks" if s.problem.has_costs else "densities"
    if is_bayes(s):
        d.need(classification_functions)
        return "costs" if s.problem.has_costs else "scores"
    if is_projected(s):
        d.need(*topics_for(s, centroid))
        return "centroids"
    d.need(means, distance_functions if is_worked(s) else model_inverses)
    return "distances"


def leads(d: Derivation) -> None:
    """The function that compares the two classes of each pair."""
    s, pairs = d.sheet, list(PAIR.indices(d.sheet))
    if is_pairwise(s):
        d.need(pair_functions)
        return
    compared = _comparison(d)
    d.part("boundaries.title")
    if compared == "distances" and not is_worked(s):
        d.step("scores.distance", relate(distance(0), "=", distance.rule(s, 0)), label=label(s, 0))
    if compared == "centroids":
        total = op("series", Name("a", "j") * Name("a", "j").T, Name("j"))
        d.step("boundaries.metric", equalities(Name("G"), total, d.show(s[kept_metric()])))
    worked = pairs if len(s.classes) <= MOST_CLASSES_WORKED else pairs[:1]
    plain = [pair for pair in worked if compared != "costs" or is_polynomial(s, pair)]
    if plain:
        d.step(f"boundaries.by_{compared}", *[_lead(d, pair) for pair in plain])
    if mixed := [_lead(d, pair) for pair in worked if pair not in plain]:
        d.step("boundaries.by_mixed_costs", *mixed)
    if worked != pairs:
        d.step("boundaries.likewise")


def _lead(d: Derivation, pair: Pair) -> Form:
    if is_written_out(d) and is_polynomial(d.sheet, pair):
        return d.chain(lead(pair), numbers=False)
    d.finds(lead(pair))
    return relate(lead(pair), "=", lead.rule(d.sheet, pair))


def pair_name(s: Sheet, pair: Pair) -> Inline:
    return say("pairs.versus", first=label(s, pair[0]), second=label(s, pair[1]))


def _equation(d: Derivation, pair: Pair) -> Form:
    s = d.sheet
    is_explicit = is_polynomial(s, pair) or not s.problem.is_normal
    left = shown(s, pair_boundary(pair)) if is_explicit else lead.rule(s, pair)
    return d.framed(relate(left, "=", 0), pair_boundary)


@explains(pair_boundary)
def boundaries(d: Derivation) -> None:
    s, pairs = d.sheet, list(PAIR.indices(d.sheet))
    if has_two_classes(s):
        d.need(*topics_for(s, discriminant), *topics_for(s, boundary))
    else:
        d.need(leads)
    d.part("boundaries.title")
    d.finds(*s.refs(pair_boundary))
    proper = [pair for pair in pairs if has_boundary(s, pair)]
    equations = [iff(relate(lead(pair), "=", 0), _equation(d, pair)) for pair in proper]
    if equations:
        d.step("boundaries.equations", *equations)
    for pair in (pair for pair in pairs if pair not in proper):
        d.step("boundaries.constant", first=label(s, pair[0]), second=label(s, pair[1]))
    if s.problem.dimension == 2 and is_quadratic(s) and has_polynomial_leads(s):
        _curves(d, pairs)


def _curves(d: Derivation, pairs: list[Pair]) -> None:
    s = d.sheet
    try:
        names = [name_of_curve(s, Quadric.of(s, s[lead(pair)])) for pair in pairs]
    except InputError:
        return
    header = [say("axis.pair"), say("boundaries.curve")]
    rows = table(header, len(pairs), lambda r: [pair_name(s, pairs[r]), curve_name(names[r])])
    d.step("boundaries.curves", rows)
