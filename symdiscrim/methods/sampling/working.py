"""The sample as the statement gives it, and the steps from it to its statistic."""

from collections.abc import Collection

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.forms import Form, Name, Value, add, log, op, relate, tupled
from symdiscrim.core.givens import Entry
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities, table
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decisions.regions import thresholds
from symdiscrim.methods.densities.densities import density_at, law, log_quotient, state_densities
from symdiscrim.methods.densities.distances import separation
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.kinds import has_means, has_two_classes
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.scatter import covariance
from symdiscrim.methods.notation import X, indexed
from symdiscrim.methods.presenting import abreast
from symdiscrim.methods.sampling.reduction import (
    heights,
    is_sum_given,
    mean_threshold,
    sample_size,
    samples,
    term,
)
from symdiscrim.methods.stepwise.selection import all_variables
from symdiscrim.methods.univariate.intervals import put_for_x
from symdiscrim.methods.univariate.terms import x

OBSERVED = Name("X", "i")
MOST_TERMS = 12


def _over_sample(s: Sheet, summand: Form) -> Form:
    n = all_variables(s).problem.sample_size
    return op("series", summand, relate(Name("i"), "=", 1), Value(n))


def _added_by(s: Sheet, observation: Form) -> Form:
    return put_for_x(s, Value(term(s)), observation)


def state_sample(d: Derivation, told: Collection[Entry]) -> None:
    """`d` has the sheet of a single observation."""
    s = d.sheet
    if Entry("", "sample_size") not in told:
        d.step("sampling.size", n=Value(s.problem.sample_size))
    if term(s) is not None:
        statistic = relate(X, "=", _over_sample(s, _added_by(s, OBSERVED)))
        d.step("sampling.statistic", each=OBSERVED, statistic=statistic)
    if Entry("", "points") in told:
        return
    listed = [tuple(_observation(s, i) for i in sample) for sample in samples(s)]
    if is_sum_given(s):
        d.step("sampling.observed_sum", value=relate(point(0), "=", s[point(0)]))
    elif len(listed) == 1:
        d.step("sampling.observed", values=listed[0])
    elif listed:
        header = say("sampling.sample"), say("sampling.observations")
        d.step("sampling.samples", table(header, range(len(listed)), lambda i: (i + 1, listed[i])))


def _observation(s: Sheet, i: int) -> Inline:
    return tupled(list(map(Value, s.matrix(point(i)))))


def reduction(d: Derivation) -> None:
    s, wide = d.sheet, all_variables(d.sheet)
    if term(s) is None:
        _products(d)
        return
    d.part("sampling.title")
    d.step("sampling.sufficient", *_log_ratio(d), x=X)
    if s.problem.is_normal:
        cells = [*s.refs(mean), covariance()] if has_means(s) else [separation()]
        d.found = {ref: None for ref in d.found if ref not in cells}
        key = "sampling.normal" if has_means(s) else "sampling.separation"
        d.step(key, abreast(*map(d.chain, cells)))
    else:
        d.step("sampling.family", x=X)
        state_densities(d)
    if taken := samples(wide)[:MOST_TERMS]:
        d.step("sampling.value", *[_observed(d, i, sample) for i, sample in enumerate(taken)])


def _products(d: Derivation) -> None:
    """Without a statistic, the likelihood of each sample is multiplied out."""
    s, wide = d.sheet, all_variables(d.sheet)
    lines = []
    for i, sample in enumerate(samples(wide)[:MOST_TERMS]):
        for k in s.classes:
            factors = [op("product", *map(d.show, heights(wide, sample, k)))]
            lines.append(d.result(density_at(i, k), *factors[: len(sample) <= MOST_TERMS]))
    d.part("sampling.likelihood_title")
    d.step("sampling.product", *lines)


def _log_ratio(d: Derivation) -> list[Form]:
    """The terms of single observations add up to a function of the statistic."""
    s, wide = d.sheet, all_variables(d.sheet)
    if not (has_two_classes(s) and s.problem.dimension == 1):
        return []
    one, whole = (
        log_quotient(*[law(each, k).pieces[0].formula for k in s.classes]) for each in (wide, s)
    )
    if one is None or whole is None or not whole.has(x):
        return []
    likelihoods = log(indexed(s, "L", 0) / indexed(s, "L", 1))
    summand = put_for_x(s, Value(tidy(one)), OBSERVED)
    return [equalities(likelihoods, _over_sample(s, summand), d.show(whole))]


def _observed(d: Derivation, i: int, sample: range) -> Form:
    wide = all_variables(d.sheet)
    if len(sample) > MOST_TERMS:
        return d.result(point(i))
    return d.result(point(i), add([_added_by(wide, d.show(wide[point(j)])) for j in sample]))


@explains(mean_threshold)
def on_the_mean(d: Derivation) -> None:
    d.need(*topics_for(d.sheet, thresholds))
    if refs := d.sheet.refs(mean_threshold):
        d.step("sampling.on_the_mean", *map(d.chain, refs), n=sample_size())
