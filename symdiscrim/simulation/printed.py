"""The rule as the document prints it, applied to points."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from symdiscrim.simulation.model import Model
from symdiscrim.simulation.numeric import Array, Uncheckable
from symdiscrim.simulation.rules import contenders
from symdiscrim.simulation.sampling import Dissent


def rule(model: Model, answers: Mapping[str, Any]) -> tuple[str, Dissent] | None:
    """The first answer that states the whole rule, and the test of it."""
    problem = model.problem
    by_scores = problem.rule == "bayes" and not problem.has_costs and problem.reject_cost is None
    readers = [
        ("inequality", inequality, len(problem.groups) == 2),
        ("scores", scores, problem.is_normal and by_scores),
    ]
    for name, reader, applies in readers:
        if applies and problem.dimension and (answer := answers.get(name)) is not None:
            try:
                return name, reader(model, answer)
            except Uncheckable:
                continue
    return None


def inequality(model: Model, relation: Any) -> Dissent:
    is_first = model.coordinates.condition(model.setting.exact(relation))

    def dissent(points: Array, merits: Array) -> Array:
        first, second = contenders(merits[:2], model.tolerance)
        said = is_first(points)
        return np.asarray(~(said & first | ~said & second))

    return dissent


def scores(model: Model, by_class: Mapping[str, Any]) -> Dissent:
    """Each score is taken less the first, since a large offset is common to them all."""
    exact = [model.setting.exact(by_class[label]) for label in model.problem.labels]
    leads = [model.coordinates.formula(score - exact[0]) for score in exact]

    def dissent(points: Array, merits: Array) -> Array:
        said = np.array([lead(points) for lead in leads])
        agreed = (said == said.max(axis=0)) & contenders(merits, model.tolerance)
        return np.asarray(~agreed.any(axis=0))

    return dissent
