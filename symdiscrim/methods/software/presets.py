"""What each program assumes when it is not told."""

from dataclasses import dataclass, replace
from typing import Literal

import sympy as sp

from symdiscrim.core.errors import InputError
from symdiscrim.core.problem import Problem, Software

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
        why = f"{preset.name} works from a sample, and this problem has none"
        fix = "Give `data`, or each class `rows`, or its `mean` and `n`; or remove `like`."
        raise InputError("like", why, fix)
    if problem.conventions.divisor == "n" and not preset.has_either_divisor:
        why = f"{preset.name} has no divisor n"
        raise InputError("like", why, "Remove `divisor` or `like`.")
    if problem.conventions.between == "unweighted":
        why = f"{preset.name} weights the classes in the between matrix"
        raise InputError("like", why, "Remove `between` from the conventions, or remove `like`.")
