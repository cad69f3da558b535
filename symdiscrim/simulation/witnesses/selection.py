"""Stepwise selection, run again with a fresh determinant for every candidate."""

from typing import NamedTuple

import numpy as np

from symdiscrim.core.problem import Stepwise
from symdiscrim.simulation.classes.model import Model
from symdiscrim.simulation.classes.moments import inverse
from symdiscrim.simulation.numerics.floats import Uncheckable
from symdiscrim.simulation.report import Check
from symdiscrim.simulation.trial import Trial, Witness, none_of
from symdiscrim.simulation.witnesses.significance import Statistic, log_wilks, partial_f

TOO_CLOSE = 1e-7  # a choice this narrow could go either way in floating point


class Selection(NamedTuple):
    kept: list[int]
    wilks: list[float]
    f: list[float]


def _next_move(model: Model, inside: list[int], enters: bool) -> tuple[int, Statistic] | None:
    """The strongest variable outside if it may enter, or the weakest inside if it must go."""
    columns = [j for j in range(model.problem.dimension) if (j in inside) != enters]
    moves = [(j, partial_f(model, [i for i in inside if i != j], j)) for j in columns]
    moves.sort(key=lambda move: move[1].value, reverse=enters)
    if not moves or _is_strong(model, moves[0][1], enters) != enters:
        return None
    if len(moves) > 1:
        _require_apart(moves[0][1].value, moves[1][1].value)
    return moves[0]


def _is_strong(model: Model, f: Statistic, enters: bool) -> bool:
    limits, number = model.problem.stepwise or Stepwise(), model.setting.number
    if (level := limits.p_enter if enters else limits.p_remove) is not None:
        return _is_above(number(level), f.p_value)
    return _is_above(f.value, number(limits.f_enter if enters else limits.f_remove))


def _require_apart(first: float, second: float) -> None:
    if not abs(first - second) > TOO_CLOSE * (1 + abs(second)):
        raise Uncheckable


def _is_above(value: float, limit: float) -> bool:
    _require_apart(value, limit)
    return value > limit


def _search(trial: Trial) -> Selection:
    model = trial.wider_model
    inverse(model.within)  # variables that make W singular are beyond floating point
    direction = (model.problem.stepwise or Stepwise()).direction
    ways = {"both": (False, True), "forward": (True,), "backward": (False,)}[direction]
    start = list(range(model.problem.dimension)) if direction == "backward" else []
    found = Selection(kept=start, wilks=[], f=[])
    while move := next(filter(None, (_next_move(model, found.kept, way) for way in ways)), None):
        column, f = move
        (found.kept.remove if column in found.kept else found.kept.append)(column)
        found.wilks.append(np.exp(log_wilks(model, found.kept)))
        found.f.append(f.value)
    return found


def selected(trial: Trial) -> list[Check]:
    """Check the variables and their order of entry, and that the rule uses these and no others."""
    wider = trial.wider
    names = wider.variables or list(Model(wider, trial.model.setting).coordinates.index)
    kept = [names[j] for j in trial.once(_search).kept]
    used = set(trial.model.problem.variables or names)
    is_misbuilt = wider.stepwise is not None and bool(kept) and used != set(kept)
    return [none_of("selected", [list(trial.answers["selected"]) != kept, is_misbuilt])]


WITNESSES: dict[str, Witness] = {
    "selected": selected,
    "selection_wilks": lambda trial: trial.compare("selection_wilks", trial.once(_search).wilks),
    "selection_f": lambda trial: trial.compare(
        "selection_f", trial.once(_search).f, trial.model.sizes.sum()
    ),
}
