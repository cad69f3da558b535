"""What each program assumes when it is not told, and how it orders and weights the classes."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import sympy as sp

from symdiscrim.core.errors import InputError, joined_by, words
from symdiscrim.core.problem import Problem, Software
from symdiscrim.core.sheet import Sheet
from symdiscrim.methods.kinds import is_linear, require
from symdiscrim.methods.moments.scatter import require_estimated_covariance

STEPWISE_LIMITS = {"f_enter", "f_remove", "p_enter", "p_remove"}


@dataclass(frozen=True)
class Preset:
    name: str
    divisor: Literal["n-1", "n"]
    priors: Literal["equal", "proportional"]
    has_either_divisor: bool = False
    stepwise_level: sp.Expr | None = None


PRESETS: dict[Software, Preset] = {
    "mass": Preset("MASS", "n-1", "proportional", has_either_divisor=True),
    "sklearn": Preset("scikit-learn", "n", "proportional", has_either_divisor=True),
    "spss": Preset("SPSS", "n-1", "equal"),
    "sas": Preset("SAS", "n-1", "equal", stepwise_level=sp.Rational(15, 100)),
}


def with_preset(problem: Problem) -> Problem:
    """The problem with the defaults of the program it is `like`, where it states none."""
    if problem.like is None:
        return problem
    preset, stated = PRESETS[problem.like], problem.stated
    _check(problem, preset)
    if "divisor" not in stated:
        problem = replace(problem, conventions=replace(problem.conventions, divisor=preset.divisor))
    if "priors" not in stated:
        problem = replace(problem, priors=preset.priors)
    if problem.stepwise and (level := preset.stepwise_level) and not stated & STEPWISE_LIMITS:
        problem = replace(
            problem, stepwise=replace(problem.stepwise, p_enter=level, p_remove=level)
        )
    return problem


def _check(problem: Problem, preset: Preset) -> None:
    if not all(g.rows is not None or (g.n and g.mean is not None) for g in problem.groups):
        why = words("{name} works from a sample, and this problem has none", name=preset.name)
        fix = "Give `data`, or each class `rows`, or its `mean` and `n`; or remove `like`."
        raise InputError("like", why, fix)
    if problem.conventions.divisor == "n" and not preset.has_either_divisor:
        why = words("{name} has no divisor n", name=preset.name)
        raise InputError("like", why, "Remove `divisor` or `like`.")
    if problem.conventions.between == "unweighted":
        why = words("{name} weights the classes in the between matrix", name=preset.name)
        raise InputError("like", why, "Remove `between` from the conventions, or remove `like`.")


PROGRAMS: tuple[Software, ...] = ("mass", "sklearn", "spss", "sas")


def require_like(s: Sheet, *programs: Software, model: str | None = None) -> None:
    """Refuse a quantity that only these programs print, and only under this model."""
    names = joined_by(" or ", [f'"{name}"' for name in programs or PROGRAMS])
    holds = s.problem.like in (programs or PROGRAMS)
    require(
        holds, "it belongs to another program's output", words("Set like = {names}.", names=names)
    )
    require(
        model in (None, s.problem.model), words("it is printed for a {model} model", model=model)
    )
    why = "the programs estimate the covariance from the rows, and another is given"
    require_estimated_covariance(s, why)


def has_axes(s: Sheet) -> bool:
    """SPSS and SAS find canonical axes whichever way they classify."""
    return is_linear(s) or s.problem.like in ("spss", "sas")


def weighs_by_priors(s: Sheet) -> bool:
    """Whether priors, and not sizes, weight the classes in the centre and the between matrix."""
    return s.problem.like in ("mass", "sklearn")


def sorted_classes(s: Sheet) -> list[int]:
    """Programs sort the labels; by value, if all are numbers."""
    labels = s.problem.labels
    if all(re.fullmatch(r"[+-]?[0-9]+(\.[0-9]+)?", label) for label in labels):
        return sorted(s.classes, key=lambda k: Decimal(labels[k]))
    return sorted(s.classes, key=lambda k: labels[k])
