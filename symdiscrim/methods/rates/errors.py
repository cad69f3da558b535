"""The chance that a rule misassigns a member of each class, and the totals."""

import sympy as sp

from symdiscrim.core.forms import Form, Name, add, lift, op
from symdiscrim.core.sheet import CLASS, Sheet, quantity
from symdiscrim.methods.kinds import has_one_cut, has_two_classes, require
from symdiscrim.methods.moments.priors import cost, prior
from symdiscrim.methods.notation import class_name, indexed, probability
from symdiscrim.methods.rates.chances import (
    Weight,
    assignment,
    estimate,
    is_estimated,
    may_reject,
    outcomes,
)
from symdiscrim.methods.rates.linear_errors import (
    by_separation,
    has_separation_formula,
    one_cut_error,
)
from symdiscrim.methods.rules.contests import rivals
from symdiscrim.methods.rules.distances import root_separation
from symdiscrim.methods.rules.options import REJECT, Option

LEAST_COMPLEMENT = 1e-300


def is_mistake(true: int, option: Option) -> int:
    return int(option not in (true, REJECT))


def _summed(s: Sheet, formula: Form, weight: Weight) -> Form:
    """A weighted sum of chances. Estimates are summed before they are rounded."""
    weights = [sp.S(weight(k, option)) for k in s.classes for option in outcomes(s)]
    if is_estimated(s) and all(w.is_number for w in weights):
        return op("shorthand", formula, estimate(s, weight)[0])
    return formula


def _class_error_symbol(s: Sheet, k: int) -> Form:
    if has_two_classes(s):
        return probability(class_name(s, 1 - k), class_name(s, k))
    return indexed(s, "ε", k)


def _is_complement(s: Sheet, k: int, wrong: Form) -> bool:
    """Whether one closed form serves in place of a sum, without cancelling all its digits."""
    if has_two_classes(s) or may_reject(s) or s[assignment(k, k)].has(sp.Float):
        return False
    total = s.evaluate(wrong)
    return not total.is_number or bool(total.evalf() > LEAST_COMPLEMENT)


@quantity(_class_error_symbol, CLASS, answer="class_errors")
def class_error(s: Sheet, k: int) -> Form:
    """A rejection is not a wrong assignment."""
    if has_one_cut(s):
        return one_cut_error(s, k)
    wrong = add(assignment(k, j) for j in rivals(s, k))
    if _is_complement(s, k, wrong):
        return 1 - assignment(k, k)
    return _summed(s, wrong, lambda true, option: (true == k) * is_mistake(true, option))


@class_error.route("complement")
def _(s: Sheet, k: int) -> Form:
    return 1 - add(assignment(k, j) for j in outcomes(s) if not is_mistake(k, j))


@class_error.route("separation")
def _(s: Sheet, k: int) -> Form | None:
    return by_separation(s, k) if has_separation_formula(s) else None


@class_error.slip("distance-not-halved")
def _(s: Sheet, k: int) -> Form | None:
    return by_separation(s, k, root_separation()) if has_separation_formula(s) else None


@class_error.slip("wrong-tail")
def _(s: Sheet, k: int) -> Form:
    return 1 - lift(class_error.rule(s, k))


@class_error.slip("class-errors-swapped")
def _(s: Sheet, k: int) -> Form | None:
    return lift(class_error.rule(s, 1 - k)) if has_two_classes(s) else None


@quantity(Name("P", "e"), answer="error")
def error(s: Sheet) -> Form:
    weighted = add(prior(k) * class_error(k) for k in s.classes)
    return _summed(s, weighted, lambda k, option: s[prior(k)] * is_mistake(k, option))


@error.slip("priors-not-applied")
def _(s: Sheet) -> Form:
    return add(class_error(k) for k in s.classes) / len(s.classes)


@error.slip("errors-added")
def _(s: Sheet) -> Form:
    return add(class_error(k) for k in s.classes)


@quantity(Name("P", "r"), answer="reject_rate")
def reject_rate(s: Sheet) -> Form:
    require(may_reject(s), "this rule always decides", "Add `reject_cost`.")
    weighted = add(prior(k) * assignment(k, REJECT) for k in s.classes)
    return _summed(s, weighted, lambda k, option: s[prior(k)] * int(option == REJECT))


def _price(s: Sheet, true: int, option: Option) -> sp.Expr:
    """A point that the pairwise rule leaves undecided costs nothing."""
    if isinstance(option, int):
        return s[cost(true, option)]
    return s.problem.reject_cost or sp.S.Zero


def _share(s: Sheet, true: int, k: int) -> Form:
    if has_one_cut(s) and k == true:
        return 1 - class_error(true)
    return class_error(true) if has_two_classes(s) and k != true else assignment(true, k)


@quantity(Name("ECM"), answer="expected_cost")
def expected_cost(s: Sheet) -> Form:
    charged = [(k, j) for k in s.classes for j in s.classes if _price(s, k, j) != 0]
    terms = [prior(k) * cost(k, j) * _share(s, k, j) for k, j in charged]
    if s.problem.reject_cost is not None:
        terms.append(lift(s.problem.reject_cost) * reject_rate())
    return _summed(s, add(terms), lambda k, option: s[prior(k)] * _price(s, k, option))
