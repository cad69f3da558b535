"""The chance of each decision, as a sum over the outcomes that get it."""

from symdiscrim.core.forms import Form, add
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.decisions.by_outcome import chosen_at, every_outcome, listed_points
from symdiscrim.methods.decisions.options import Option, option_label
from symdiscrim.methods.densities.densities import density_at
from symdiscrim.methods.kinds import has_two_classes, require
from symdiscrim.methods.rates.errors import assignment, class_error, finds_chances, name_rejection
from symdiscrim.methods.rates.spans import (
    MOST_CHANCES_WORKED,
    MOST_TERMS_WRITTEN,
    shared,
    wanted_chances,
)

MOST_TERMS_NAMED = 3


def _has_outcomes(s: Sheet) -> bool:
    return any(s.problem.outcomes)


def _terms(s: Sheet, true: int, option: Option) -> list[Form]:
    chosen = ((i, chosen_at(s, i)) for i in s[listed_points()] if s[density_at(i, true)] != 0)
    label = option_label(s, option)
    return [shared(len(tied), density_at(i, true)) for i, tied in chosen if label in tied]


@finds_chances(when=_has_outcomes)
def _(s: Sheet, true: int, option: Option) -> Form:
    why = "error probabilities are not derived for a mixture of counted and normal variables"
    require(s.problem.is_categorical, why, 'Ask for "apparent_error", "loo_error" or "test_error".')
    return add(_terms(s, true, option))


def _line(d: Derivation, true: int, option: Option, is_worked: bool) -> Form:
    s, terms = d.sheet, _terms(d.sheet, true, option)
    d.finds(ref := assignment(true, option))
    links = [add(terms)] if len(terms) <= MOST_TERMS_NAMED and s.problem.dimension == 1 else []
    if len(terms) <= MOST_TERMS_WRITTEN:
        links.append(d.substituted(add(terms)))
    result: Ref = class_error(true) if has_two_classes(s) and option == 1 - true else ref
    return d.result(result, *links if is_worked else [])


@explains(class_error, when=_has_outcomes)
def summed_chances(d: Derivation) -> None:
    s = d.sheet
    d.need(every_outcome)
    d.part("errors.title")
    d.need(name_rejection)
    wanted = wanted_chances(s)
    is_worked = len(wanted) <= MOST_CHANCES_WORKED
    has_ties = any(chosen_at(s, i)[1:] for i in s[listed_points()])
    key = "chances.listed" if has_ties else "outcomes.summed"
    d.step(key, *[_line(d, k, option, is_worked) for k, option in wanted])
    if not has_two_classes(s):
        sums = {k: add(assignment(k, j) for j in s.classes if j != k) for k in s.classes}
        lines = [d.result(class_error(k), own, d.substituted(own)) for k, own in sums.items()]
        d.step("chances.class_errors", *lines)
