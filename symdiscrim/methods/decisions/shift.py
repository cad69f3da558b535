"""The constant that a rule for two classes adds to their log density ratio."""

import sympy as sp

from symdiscrim.core.forms import Chain, Form, Name, log, op, relate
from symdiscrim.core.sheet import Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.densities.densities import density
from symdiscrim.methods.kinds import (
    has_fair_costs,
    is_bayes,
    is_calibrated,
    is_shifted,
    require,
    require_two_classes,
)
from symdiscrim.methods.moments.priors import prior, stake
from symdiscrim.methods.notation import label
from symdiscrim.methods.pruning import pruned

UNFAIR = (
    "a mistake costs no more than a right decision, so the rule is no threshold on the ratio",
    "Check `cost_if_assigned`.",
)


def log_stakes(s: Sheet) -> Form:
    """Priors or costs may hold powers of e, which the logarithm undoes."""
    form = log(stake(s, 0) / stake(s, 1))
    stakes = [s.evaluate(stake(s, k)) for k in (0, 1)]
    if not any(isinstance(each, sp.Expr) and each.has(sp.exp) for each in stakes):
        return form
    first, second = map(sp.together, stakes)
    return op("shorthand", form, sp.expand_log(sp.log(first / second)), form)


@quantity(lambda s: log_stakes(s) if is_bayes(s) else Name("h"))
def shift(s: Sheet) -> Form | sp.Expr:
    """What a two-class rule adds to the log density ratio."""
    require_two_classes(s)
    require(has_fair_costs(s), *UNFAIR)
    return rule_of(s).shift(s)


def shift_term(s: Sheet) -> Form:
    """The shift in a formula, written out as its logarithm."""
    return shift() if is_calibrated(s) else op("shorthand", shift.rule(s), shift())


@shift.slip("prior-left-out")
def _(s: Sheet) -> Form | None:
    if not is_bayes(s):
        return None
    return log(stake(s, 0) * prior(1) / (stake(s, 1) * prior(0)))


@shift.slip("prior-inverted")
def _(s: Sheet) -> Form | None:
    return log(stake(s, 0) / stake(s, 1) * (prior(1) / prior(0)) ** 2) if is_bayes(s) else None


@shift.slip("prior-not-logged")
def _(s: Sheet) -> Form | None:
    return stake(s, 0) / stake(s, 1) if is_bayes(s) else None


@shift.slip("log-base-ten")
def _(s: Sheet) -> Form | None:
    return shift.rule(s) / log(10) if is_bayes(s) else None


def first_wins(s: Sheet) -> Form:
    """The condition under which the Bayes rule chooses the first of two classes."""
    return relate(stake(s, 0) * density(0), ">", stake(s, 1) * density(1))


def open_rule(d: Derivation, resume: bool = True) -> None:
    d.part(f"rule.title_{rule_of(d.sheet).key}", resume=resume)


def adds_constant(s: Sheet) -> bool:
    """Whether the rule has a shift, and that is not zero as it is for equal priors."""
    return is_shifted(s) and s[shift()] is not sp.S.Zero


def log_shift(d: Derivation) -> None:
    """The constant that the Bayes comparison of two weighted densities brings, if there is one."""
    s = d.sheet
    if is_bayes(s) and adds_constant(s) and isinstance(constant := d.chain(shift()), Chain):
        key = "rule.shift_costs" if s.problem.has_costs else "rule.shift"
        d.step(key, pruned(constant), comparison=first_wins(s), first=label(s, 0))
