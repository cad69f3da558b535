"""Every quantity, topic and rule, gathered: importing a module declares what it holds."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import QUANTITIES, Quantity
from symdiscrim.core.stand_ins import STAND_INS
from symdiscrim.methods.decision_rule import RULES

__all__ = ["ANSWERS", "RULES", "answer_in"]
ON_USE = ("numerics", "figures", "proofs")  # these declare nothing, and are slow to load

for folder in iter_modules([Path(__file__).parent]):
    if folder.ispkg and folder.name not in ON_USE:
        for file in iter_modules([Path(__file__).with_name(folder.name)]):
            import_module(f"{__package__}.{folder.name}.{file.name}")

ANSWERS: dict[str, Quantity] = {
    q.answer: q for q in QUANTITIES.values() if q.answer and q not in STAND_INS
}


def answer_in(problem: Problem, name: str) -> Quantity:
    """The quantity that gives the answer of this name."""
    own = (q for q, when in STAND_INS.items() if q.answer == name and when(problem))
    return next(own, ANSWERS[name])
