"""Working for Mahalanobis distances."""

from symdiscrim.core.forms import Form
from symdiscrim.core.writing.derivation import Derivation, equalities, substituted, symbol, written
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import is_linear
from symdiscrim.methods.moments.inverses import inverse
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import model_covariance
from symdiscrim.methods.notation import coordinates
from symdiscrim.methods.rules.distances import distance, distance_difference, separation
from symdiscrim.methods.rules.linear_forms import deviation, quadratic_form
from symdiscrim.methods.working.inverses import common_inverse, model_inverses
from symdiscrim.methods.working.summaries import means


def distance_functions(d: Derivation) -> None:
    d.need(means, model_inverses)
    d.part("distance.title")
    d.step("distance.forms", *[_distance(d, k) for k in d.sheet.classes])


def _distance(d: Derivation, k: int) -> Form:
    s, ref = d.sheet, distance(k)
    gaps = [deviation(s, x, m) for x, m in zip(coordinates(s), s.matrix(mean(k)), strict=True)]
    centred = quadratic_form(s, s.matrix(inverse(model_covariance(s, k))), gaps)
    formula = written(s, distance.rule(s, k))
    if d.depth == "full":
        return d.result(ref, formula, substituted(s, distance.rule(s, k)), centred)
    d.finds(ref)
    return equalities(symbol(s, ref), formula, centred)


def difference(d: Derivation) -> None:
    d.need(distance_functions)
    d.part("distance.title", resume=True)
    s = d.sheet
    key = "distance.difference_linear" if is_linear(s) else "distance.difference"
    if d.depth != "full":
        d.step("distance.expand", *map(d.result, s.refs(distance)))
    d.step(key, d.result(distance_difference()))


@explains(separation)
def between_means(d: Derivation) -> None:
    if d.sheet.problem.separation is None:
        d.need(means, common_inverse)
        d.part("distance.separation_title")
        d.step("distance.separation", d.chain(separation()))
