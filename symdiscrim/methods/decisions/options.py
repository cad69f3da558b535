"""What a rule may decide, and how the best option follows from comparing them in pairs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import combinations

import sympy as sp

from symdiscrim.core.errors import Unavailable, words
from symdiscrim.core.forms import Form, Value
from symdiscrim.core.sheet import Axis, Sheet
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.methods.decision_rule import Decision
from symdiscrim.methods.kinds import NARROW
from symdiscrim.methods.moments.priors import cost, prior

REJECT, TIE = "reject", "tie"
Option = int | str  # a class, or REJECT
Rivals = tuple[Option, Option]
Winners = tuple[Option, ...]  # several if they tie; none where no class can be observed


def options(s: Sheet) -> list[Option]:
    return [*s.classes] if s.problem.reject_cost is None else [*s.classes, REJECT]


def rival_pairs(s: Sheet) -> list[Rivals]:
    return list(combinations(options(s), 2))


def option_label(s: Sheet, option: Option) -> str:
    if isinstance(option, int):
        return s.problem.labels[option]
    return f"{option}*" if option in s.problem.labels else option


OPTION = Axis("option", options, option_label)
RIVALS = Axis("rivals", rival_pairs)


def price(s: Sheet, true: int, option: Option) -> Form:
    """The cost of an option, for a member of class `true`."""
    return cost(true, option) if isinstance(option, int) else Value(s.problem.reject_cost)


def saving(s: Sheet, true: int, chosen: Option, rival: Option) -> Form:
    """What choosing one option over its rival saves on a class, weighted by its prior."""
    paid, avoided = price(s, true, chosen), price(s, true, rival)
    return prior(true) * (avoided if s.evaluate(paid) == 0 else avoided - paid)


def savings(s: Sheet, rivals: Rivals) -> tuple[sp.Expr, ...]:
    """The weights w for which the first option has the lesser risk where Σ w·f > 0."""
    return tuple(s.evaluate(saving(s, k, *rivals)) for k in s.classes)


def winners(signs: Mapping[Rivals, int]) -> Winners:
    """The options that lose to none. A positive sign favours the first of its pair."""
    beaten = {pair[sign > 0] for pair, sign in signs.items() if sign}
    return tuple(o for o in dict.fromkeys(o for pair in signs for o in pair) if o not in beaten)


def least(s: Sheet, choices: Mapping[str, sp.Expr]) -> Decision:
    """The option of least loss, or all that tie for it exactly."""
    lowest = reduce(lambda a, b: b if s.sign(a - b) == 1 else a, choices.values())
    signs = {label: s.sign(loss - lowest) for label, loss in choices.items()}
    if set(signs.values()) <= {0, 1}:
        best = tuple(label for label, sign in signs.items() if sign == 0)
        return best if len(best) > 1 else best[0]
    symbols = ", ".join(sorted({x.name for loss in choices.values() for x in loss.free_symbols}))
    why = (
        words("the decision depends on the value of {symbols}", symbols=symbols)
        if symbols
        else "it is too close to call"
    )
    raise Unavailable("", why, NARROW if symbols else "")


def verdict(made: Decision, labels: Sequence[str] = ()) -> Inline:
    """A decision in a table. One of the `labels` of the classes may itself be "reject"."""
    if isinstance(made, str):
        return say("points.reject") if made == REJECT and made not in labels else made
    return say("points.tie", labels=tuple(verdict(option, labels) for option in made))


def decision_of(s: Sheet, best: Sequence[Option]) -> Decision:
    labels = tuple(option_label(s, option) for option in best)
    return labels if len(labels) > 1 else labels[0]


def verdict_of(s: Sheet, best: Winners) -> Inline:
    return verdict(decision_of(s, best), s.problem.labels)
