"""For each answer, the independent ways to test it."""

from symdiscrim.simulation.trial import Witness
from symdiscrim.simulation.witnesses import counted, fitted, parameters, points

WITNESSES: dict[str, list[Witness]] = {}
for module in (counted, fitted, parameters, points):
    for name, witness in module.WITNESSES.items():
        WITNESSES.setdefault(name, []).append(witness)
