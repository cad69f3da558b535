"""The keys that say how a problem is to be solved."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, get_args

import sympy as sp

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.problem import Conventions, Route, Software, Stepwise
from symdiscrim.methods.catalogue import RULES
from symdiscrim.reading.problem_file.sections import CONVENTION_KEYS, STEPWISE_KEYS, Section
from symdiscrim.reading.values.entries import Entries
from symdiscrim.reading.values.typed import as_table

SETTINGS = ("priors", "model", "rule", "share", "alpha", "like")
MOST_MARKS = 1000
CHOICES: dict[str, tuple[str, ...]] = {
    "priors": ("equal", "proportional"),
    "like": get_args(Software),
    "route": get_args(Route),
    "divisor": ("n-1", "n", "none"),
    "cutoff": ("midpoint", "weighted"),
    "between": ("weighted", "unweighted"),
    "direction": ("both", "forward", "backward"),
}


def rule_names() -> tuple[str, ...]:
    return tuple(name for name in RULES if not RULES[name].set_by)


def read_settings(top: Section) -> dict[str, Any]:
    """Fields of a Problem. `stated` holds the keys that were set, and so are binding."""
    conventions = Section(top.values.get("conventions", {}), "conventions", CONVENTION_KEYS)
    steps = Section(top.values.get("stepwise", {}), "stepwise", STEPWISE_KEYS)
    divisor = _chosen(conventions, "divisor")
    usual_rule = "fisher" if divisor == "none" and not _has_stakes(top) else "bayes"
    return {
        "priors": _priors(top),
        "rule": top.choice("rule", rule_names(), usual_rule),
        "like": top.choice("like", CHOICES["like"], "") or None,
        "route": top.choice("route", CHOICES["route"], "") or None,
        "conventions": Conventions(*(_chosen(conventions, key) for key in CONVENTION_KEYS)),
        "stepwise": _stepwise(steps) if "stepwise" in top else None,
        "stated": frozenset([*top.among(*SETTINGS), *conventions.values, *steps.values]),
        **{key: _level(top, key) for key in top.among("share", "alpha")},
    }


def _chosen(section: Section, key: str) -> Any:
    """The first choice is the default."""
    return section.choice(key, CHOICES[key], CHOICES[key][0])


def _has_stakes(top: Section) -> bool:
    """Whether the problem states priors or costs, which Fisher's rule would ignore."""
    classes = as_table(top.values.get("classes", {}), "classes").values()
    keys = {key for table in classes if isinstance(table, Mapping) for key in table}
    is_weighed = "reject_cost" in top or _priors(top) != "equal"
    return is_weighed or not keys.isdisjoint(("prior", "cost_if_assigned"))


def plain_number(value: Any, where: str) -> sp.Rational:
    if not (number := Entries((), decimal_comma=False).number(value, where)).is_Rational:
        why = words("{number} is not a plain number", number=number)
        raise InputError(where, why, "Write a decimal or a fraction.")
    return number


def read_marks(value: Any, where: str) -> Fraction:
    amount = plain_number(value, where)
    if not 0 <= amount <= MOST_MARKS or amount.q > 2:
        fix = words("Use whole or half marks, to {most}.", most=MOST_MARKS)
        raise InputError(where, words("{amount} marks cannot be given", amount=amount), fix)
    return Fraction(amount.p, amount.q)


def _priors(top: Section) -> str:
    if "priors" in top and not isinstance(top["priors"], str):
        why = 'this key takes "equal" or "proportional"'
        raise InputError("priors", why, "Give numbers under each class, such as prior = 0.3.")
    return str(_chosen(top, "priors"))


def _constant(section: Section, key: str) -> sp.Expr:
    """Use a separate reader, so that alpha = 0.05 does not turn the answers into decimals."""
    return Entries((), decimal_comma=False).number(section[key], section.at(key))


def _level(section: Section, key: str) -> sp.Expr:
    value = _constant(section, key)
    if not (0 < value < 1 or (key == "share" and value == 1)):
        fix = 'Write 5% as 0.05 or "5%".'
        raise InputError(section.at(key), "it must lie between 0 and 1", fix)
    return value


def _stepwise(steps: Section) -> Stepwise:
    """A limit that is left out follows the one given, so that selection cannot cycle."""
    direction = _chosen(steps, "direction")
    f = {key: _constant(steps, key) for key in steps.among("f_enter", "f_remove")}
    p = {key: _level(steps, key) for key in steps.among("p_enter", "p_remove")}
    if f and p:
        why = "limits are given both for F and for p"
        raise InputError("stepwise", why, "Keep f_enter and f_remove, or p_enter and p_remove.")
    if any(limit < 0 for limit in f.values()):
        raise InputError("stepwise", "a limit for F cannot be negative")
    usual = Stepwise()
    f_enter = f.get("f_enter", max(usual.f_enter, f.get("f_remove", 0)))
    f_remove = f.get("f_remove", min(usual.f_remove, f_enter))
    p_enter = p.get("p_enter", p.get("p_remove"))
    p_remove = p.get("p_remove", p_enter)
    if direction == "both" and (f_remove > f_enter or (p and sp.Gt(p_enter, p_remove))):
        why = "a variable could be entered and removed for ever"
        raise InputError("stepwise", why, "Keep f_remove ≤ f_enter, or p_enter ≤ p_remove.")
    return Stepwise(direction, f_enter, f_remove, p_enter, p_remove)
