"""Chances of decisions as sums over spans: of one variable, of L, or of listed outcomes."""

import sympy as sp

from symdiscrim.core import forms
from symdiscrim.core.errors import words
from symdiscrim.core.forms import PHI, Form, Name, Value, add, op, relate, rewrite, sqrt
from symdiscrim.core.sheet import CLASS, Ref, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation, symbol
from symdiscrim.core.writing.steps import Inline
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decision_rule import is_imposed
from symdiscrim.methods.decisions.odds import bands
from symdiscrim.methods.decisions.options import Option, options
from symdiscrim.methods.decisions.regions import end_form, followed, partition, regions
from symdiscrim.methods.densities.densities import density, is_discrete, true_law
from symdiscrim.methods.densities.distances import separation
from symdiscrim.methods.kinds import has_one_cut, has_two_classes, is_bayes, is_sample, require
from symdiscrim.methods.moments.means import mean
from symdiscrim.methods.moments.priors import cost
from symdiscrim.methods.moments.scatter import covariance, true_covariance
from symdiscrim.methods.notation import X, subscript
from symdiscrim.methods.presenting import accuracy, in_brief, is_short
from symdiscrim.methods.rates.errors import (
    assignment,
    class_error,
    errors_table,
    finds_chances,
    is_abridged,
    is_spatial,
    name_rejection,
)
from symdiscrim.methods.rates.log_ratio import linear_chances, normal_between, ratio_distribution
from symdiscrim.methods.rates.outcomes import (
    explain_outcomes,
    is_enumerated,
    joint_chances,
    outcomes_listed,
)
from symdiscrim.methods.univariate.integrals import antiderivative, limit
from symdiscrim.methods.univariate.intervals import formula_in, put_for_x
from symdiscrim.methods.univariate.laws import HALF, Law
from symdiscrim.methods.univariate.solving import Span

FAR_TAIL = 6  # standard deviations, past which Φ(b) − Φ(a) is written in the lower tail
LONGEST_RESULT = 30  # nodes in an exact probability that is worth printing
MOST_TERMS_WRITTEN = 7
MOST_CHANCES_WORKED = 12


def _is_over_spans(s: Sheet) -> bool:
    return not (has_one_cut(s) or is_spatial(s) or any(s.problem.outcomes))


@finds_chances(when=_is_over_spans)
def _(s: Sheet, true: int, option: Option) -> Form | sp.Expr:
    require(not s.problem.has_likelihoods, "error rates of this rule are not derived")
    if s.problem.dimension == 1:
        won = won_spans(s, option)
        masses = [(count, mass) for count, span in won if (mass := span_mass(s, true, span))]
    elif s.problem.is_normal:
        masses = linear_chances(s, true, option)
    else:
        require(
            is_bayes(s),
            words("the {rule} rule needs one variable, or normal classes", rule=s.problem.rule),
        )
        return s[joint_chances()].by_class[true][option]
    return add(shared(count, mass) for count, mass in masses)


def shared(count: int, mass: Form) -> Form:
    return mass if count == 1 else op("frac", 1, count) * mass


def won_spans(s: Sheet, option: Option) -> list[tuple[int, Span]]:
    """The spans of the partition in which the option is best, and how many share each."""
    return [(len(best), (a, b)) for a, b, best in s[partition()].spans() if option in best]


def span_mass(s: Sheet, k: int, span: Span) -> Form | None:
    """None where the class cannot fall."""
    own = true_law(s, k)
    if own.is_normal:
        return _normal_mass(s, k, span)
    if not own.parts(span):
        return None
    if own.is_discrete:
        first, last = span[0] + HALF, span[1] - HALF
        series = op("series", density(k), relate(X, "=", first), last)
        written = forms.children(symbol(s, density(k)))[0].of(first) if first == last else series
        return op("shorthand", written, own.mass(span))
    parts = own.parts(span)  # a given rule's region may run on past the support
    ends = (parts[0][0], parts[-1][1]) if is_imposed(s) else span
    low, high = (end_form(s, end) for end in ends)
    value = own.mass((followed(s, span[0]), followed(s, span[1])))
    return op("shorthand", op("integral", density(k), X, low, high), value)


def _deviation_symbol(s: Sheet, k: int) -> Form:
    is_shared = s.problem.is_normal and true_covariance(s, k) == covariance()
    return Name("s" if is_sample(s) else "σ", "" if is_shared else subscript(s, k))


@called("σ_@ s_@ s_p", words="standard deviation, 標準偏差, 标准差, отклонени")
@quantity(_deviation_symbol, CLASS)
def standard_deviation(s: Sheet, k: int) -> Form:
    require(s.problem.is_normal and s.problem.dimension == 1, "it is for one normal variable")
    return sqrt(true_covariance(s, k))


@standard_deviation.slip("variance-for-deviation")
def _(s: Sheet, k: int) -> Form | None:
    return true_covariance(s, k) if s.problem.is_normal and s.problem.dimension == 1 else None


def _normal_mass(s: Sheet, k: int, span: Span) -> Form:
    centre: Form = mean(k)
    deviation: Form = standard_deviation(k)
    if not s.problem.is_normal:
        location, variance = true_law(s, k).distribution.parameters
        centre, deviation = Value(location), Value(s.evaluate(sqrt(variance)))
    low, high = (None if end.is_infinite else end_form(s, end) for end in span)
    if low and high and (z := s.evaluate((low - centre) / deviation)).is_number and z > FAR_TAIL:
        beyond = [normal_between(end, None, centre, deviation) for end in (low, high)]
        return beyond[0] - beyond[1]
    return normal_between(low, high, centre, deviation)


@explains(class_error, when=_is_over_spans)
def chances(d: Derivation) -> None:
    s = d.sheet
    if s.problem.dimension == 1:
        d.need(regions)
        d.part("errors.title")
        key = _on_line(d)
    elif s.problem.is_normal:
        d.need(bands, *topics_for(s, separation))
        d.part("errors.title")
        d.need(ratio_distribution)
        key = "normal_ratio"
    else:
        d.part("errors.title")
        key = explain_outcomes(d)
    d.need(name_rejection)
    words: dict[str, Inline] = {"Phi": PHI, **_accuracy(s)}
    if is_abridged(s):
        d.step(f"chances.{key}", *[_chance(d, k, k, k == 0) for k in s.classes], **words)
        d.step("rates.complements", errors_table(d))
        return
    wanted = wanted_chances(s)
    is_worked = len(wanted) <= MOST_CHANCES_WORKED and key != "one_decision"
    lines = [_chance(d, k, o, is_worked) for k, o in wanted]
    d.step(f"chances.{key}", *lines, **words)
    if not has_two_classes(s):
        sums = [add(assignment(k, j) for j in s.classes if j != k) for k in s.classes]
        totals = [_result(d, class_error(k), total) for k, total in enumerate(sums)]
        d.step("chances.class_errors", *totals)


def wanted_chances(s: Sheet) -> list[tuple[int, Option]]:
    """Each class with each option that is wrong for it, or that has a cost though it is right."""
    return [(k, o) for k in s.classes for o in options(s) if o != k or s[cost(k, k)] != 0]


def _on_line(d: Derivation) -> str:
    s = d.sheet
    if len(s[partition()].values) == 1:
        return "one_decision"
    if s.problem.is_normal:
        d.finds(*s.refs(standard_deviation))
        lines = dict.fromkeys(map(d.result, s.refs(standard_deviation)))
        d.step("chances.deviations", op("list", *lines))
        return "estimated" if is_sample(s) else "normal"
    return "sums" if is_discrete(s) else "integrals"


def _chance(d: Derivation, k: int, option: Option, is_worked: bool) -> Form:
    s, ref = d.sheet, assignment(k, option)
    d.finds(ref)
    links = _links(d, k, option) if is_worked else []
    return _result(d, class_error(k) if has_two_classes(s) and option == 1 - k else ref, *links)


def _result(d: Derivation, ref: Ref, *links: Form) -> Form:
    return d.result(ref, *links, exact=is_short(d, d.sheet[ref], LONGEST_RESULT))


def _links(d: Derivation, k: int, option: Option) -> list[Form]:
    s = d.sheet
    if (formula := s.formula(assignment(k, option))) is None:
        return _listed_terms(s, k, option)
    if s.problem.is_normal or (own := true_law(s, k)).is_normal:
        return [formula, *standardised(d, assignment(k, option), formula)]
    parts = [(n, part) for n, span in won_spans(s, option) for part in own.parts(span)]
    if not parts:
        return []
    stages = (_terms,) if own.is_discrete else (_integral, _evaluated)
    links = [[shared(n, f) for n, p in parts if (f := stage(d, own, *p))] for stage in stages]
    return [formula, *[add(link) for link in links if len(link) == len(parts)]]


def standardised(d: Derivation, ref: Ref, formula: Form) -> list[Form]:
    """Rewrite the formula with each argument of Φ as a number, ready for a table."""

    def worked(node: Form) -> Form | None:
        if not forms.has_head(node, "Phi"):
            return None
        z = d.sheet.evaluate(forms.children(node)[0])
        return op("Phi", in_brief(d, z))

    return [] if is_short(d, d.sheet[ref], LONGEST_RESULT) else [rewrite(formula, worked)]


def _listed_terms(s: Sheet, k: int, option: Option) -> list[Form]:
    listed = s[outcomes_listed()] if is_enumerated(s) else ()
    terms = [shared(len(o.best), Value(o.chances[k])) for o in listed if option in o.best]
    return [add(terms)] if 0 < len(terms) <= MOST_TERMS_WRITTEN else []


def _terms(d: Derivation, own: Law, low: sp.Expr, high: sp.Expr, _: sp.Expr) -> Form | None:
    """The probabilities one by one, or one less those of the other counts."""
    first, last, is_rest = own.counted(low + HALF, high - HALF)
    if not (last - first).is_Integer or last < first:
        return None
    if last - first >= MOST_TERMS_WRITTEN:
        total: Form = op("series", own.written[0], relate(X, "=", first), last)
    else:
        total = add(formula_in(d.sheet, own, 0, sp.Integer(n)) for n in range(first, last + 1))
    return 1 - total if is_rest else total


def _integral(d: Derivation, own: Law, low: sp.Expr, high: sp.Expr, formula: sp.Expr) -> Form:
    return op("integral", formula, X, end_form(d.sheet, low), end_form(d.sheet, high))


def _evaluated(
    d: Derivation, own: Law, low: sp.Expr, high: sp.Expr, formula: sp.Expr
) -> Form | None:
    """The antiderivative at the two ends. It is written out at a threshold."""
    if (primitive := antiderivative(formula)) is None:
        return None
    values = []
    for end, side in ((high, "-"), (low, "+")):
        if isinstance(name := end_form(d.sheet, end), Ref):
            values.append(put_for_x(d.sheet, Value(primitive), name))
        else:
            values.append(d.show(limit(own.facts, primitive, end, side)))
    return d.substituted(op("sum", values[0], -values[1]))


def _accuracy(s: Sheet) -> dict[str, Inline]:
    if s.problem.is_normal or s.problem.dimension == 1 or is_enumerated(s):
        return {}
    return {"accuracy": accuracy(s, s.refs(assignment))}
