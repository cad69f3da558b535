"""Posteriors and error probabilities in any number of variables."""

from symdiscrim.core.forms import HALF, PHI, Form, Name, Value, add, exp, op, relate, sqrt
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.methods.decisions.discriminant import cutoff, discriminant, weights
from symdiscrim.methods.decisions.posteriors import is_log_odds, posterior
from symdiscrim.methods.densities.densities import density
from symdiscrim.methods.densities.distances import root_separation, separation
from symdiscrim.methods.densities.scores import score
from symdiscrim.methods.general.boundaries import function
from symdiscrim.methods.general.functions import between_means, linear_function, scores, with_shift
from symdiscrim.methods.general.laws import checked, concluded, proved
from symdiscrim.methods.moments.inverses import inverse
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.moments.scatter import covariance
from symdiscrim.methods.notation import class_name, inner, sides, unknown
from symdiscrim.methods.rates.errors import class_error, error, expected_cost
from symdiscrim.methods.roc.curve import CURVE, auc, roc
from symdiscrim.methods.roc.stages import alpha


def posteriors(d: Derivation) -> None:
    s = d.sheet
    d.need(function if is_log_odds(s) else scores)
    d.part("general.posterior_title")
    joints = [prior(k) * density(k) for k in s.classes]
    d.step("general.bayes_theorem", checked(d, posterior(0, 0), joints[0] / add(joints)))
    divided = 1 / add([1, *[joint / joints[0] for joint in joints[1:]]])
    d.step("general.divide", checked(d, posterior(0, 0), divided))
    if is_log_odds(s):
        d.finds(*s.refs(posterior))
        first, second = (1 / (1 + exp(each)) for each in (-discriminant(), discriminant()))
        checked(d, posterior(0, 0), first, d.substituted(first))
        lines = [
            equalities(posterior(0, 0), first, d.framed(d.substituted(first), posterior)),
            d.framed(checked(d, posterior(0, 1), second), posterior),
        ]
        d.step("general.logistic", *lines, value=discriminant())
        return
    d.finds(*s.refs(posterior))
    total = add(exp(score(j)) for j in s.classes)
    lines = [checked(d, posterior(0, k), exp(score(k)) / total) for k in s.classes]
    d.step("general.softmax", *[d.framed(line, posterior) for line in lines])


def _given(name: str, s: Sheet, k: int) -> Form:
    return Name(name).of(op("given", discriminant(), class_name(s, k)))


def _centre(s: Sheet, k: int) -> Form:
    half = HALF * separation() if k == 0 else -(HALF * separation())
    return with_shift(s, half)


def moments(d: Derivation) -> None:
    """The discriminant is normal in each class, with mean ±Δ²/2 plus the shift and variance Δ²."""
    s, gap = d.sheet, mean(0) - mean(1)
    d.need(linear_function, between_means)
    d.part("errors.title")
    means = [(inner(s, weights(), mean(k)) - cutoff(), _centre(s, k)) for k in s.classes]
    for links in means:
        proved(d, *links)
    lines = [equalities(_given("E", s, k), *means[k]) for k in s.classes]
    d.step("general.means", *lines, value=discriminant())
    sandwich = gap.T * inverse(covariance()) * covariance() * inverse(covariance()) * gap
    variance = (weights().T * covariance() * weights(), sandwich, separation())
    proved(d, *variance)
    d.step("general.variance", equalities(Name("Var").of(discriminant()), *variance))


def class_errors(d: Derivation) -> None:
    s = d.sheet
    d.need(moments)
    lines = []
    for k in s.classes:
        z = _centre(s, k) / root_separation()
        lines.append(concluded(d, class_error(k), op("Phi", z if k else -z)))
    d.step("general.standardise", *lines, value=discriminant(), Phi=PHI, **sides(s))


def curve(d: Derivation) -> None:
    s, cut, level = d.sheet, Value(unknown(d.sheet, "u", "v")), Value(alpha(d.sheet))
    d.need(moments)
    d.part("roc.title")
    first, second = (op("Phi", (cut - _centre(s, k)) / root_separation()) for k in s.classes)
    chances = relate(level, "=", first), relate(CURVE, "=", second)
    d.step("general.cut", *chances, value=discriminant(), cut=cut, Phi=PHI, **sides(s))
    d.step("general.eliminate", d.result(roc()), cut=cut, distance=root_separation())


def area(d: Derivation) -> None:
    d.need(moments)
    d.part("roc.title", resume=True)
    standardised = op("Phi", separation() / sqrt(2 * separation()))
    checked(d, auc(), standardised)
    d.step("general.area", d.result(auc(), standardised), value=discriminant(), **sides(d.sheet))


def total_error(d: Derivation) -> None:
    d.need(class_errors)
    d.part("errors.title", resume=True)
    d.step("errors.total", concluded(d, error(), error.rule(d.sheet)))


def total_cost(d: Derivation) -> None:
    d.need(class_errors)
    d.part("errors.title", resume=True)
    d.step("errors.expected_cost", concluded(d, expected_cost(), expected_cost.rule(d.sheet)))
