"""The chance that a rule misassigns a member of each class, and the totals."""

from symdiscrim.core.forms import Form, Name, add, lift
from symdiscrim.core.sheet import CLASS, Sheet, quantity
from symdiscrim.methods.distances import root_separation
from symdiscrim.methods.kinds import has_one_cut, has_two_classes, require
from symdiscrim.methods.linear_errors import by_separation, has_separation_formula, one_cut_error
from symdiscrim.methods.notation import class_name, indexed, probability
from symdiscrim.methods.priors import cost, prior


def _class_error_symbol(s: Sheet, k: int) -> Form:
    if has_two_classes(s):
        return probability(class_name(s, 1 - k), class_name(s, k))
    return indexed(s, "ε", k)


@quantity(_class_error_symbol, CLASS, answer="class_errors")
def class_error(s: Sheet, k: int) -> Form:
    require(has_one_cut(s), "error rates of this rule are not derived")
    return one_cut_error(s, k)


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
    return add(prior(k) * class_error(k) for k in s.classes)


@error.slip("priors-not-applied")
def _(s: Sheet) -> Form:
    return add(class_error(k) for k in s.classes) / len(s.classes)


@error.slip("errors-added")
def _(s: Sheet) -> Form:
    return add(class_error(k) for k in s.classes)


@quantity(Name("ECM"), answer="expected_cost")
def expected_cost(s: Sheet) -> Form:
    require(has_one_cut(s), "the expected cost of this rule is not derived")
    missed = [prior(k) * cost(k, 1 - k) * class_error(k) for k in s.classes]
    kept = [prior(k) * cost(k, k) * (1 - class_error(k)) for k in s.classes if s[cost(k, k)] != 0]
    return add(missed + kept)
