"""Every quantity and topic, gathered: importing a module declares what it holds."""

from importlib import import_module
from pkgutil import walk_packages

from symdiscrim.core.sheet import QUANTITIES, Quantity
from symdiscrim.methods import working

for module in walk_packages(working.__path__, f"{working.__name__}."):
    import_module(module.name)

ANSWERS: dict[str, Quantity] = {q.answer: q for q in QUANTITIES.values() if q.answer}
