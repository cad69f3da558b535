"""Which topic explains which quantity."""

from collections.abc import Callable
from dataclasses import dataclass

from symdiscrim.core.sheet import Quantity, Sheet
from symdiscrim.core.writing.derivation import Topic

Condition = Callable[[Sheet], bool]


@dataclass(frozen=True)
class Explanation:
    topic: Topic
    quantities: tuple[Quantity, ...]
    when: Condition


EXPLANATIONS: list[Explanation] = []


def explains(*quantities: Quantity, when: Condition = lambda s: True) -> Callable[[Topic], Topic]:
    """Declare the decorated topic as working for these quantities, in problems where `when`."""

    def declare(topic: Topic) -> Topic:
        EXPLANATIONS.append(Explanation(topic, quantities, when))
        return topic

    return declare


def topics_for(s: Sheet, asked: Quantity) -> list[Topic]:
    return [e.topic for e in EXPLANATIONS if asked in e.quantities and e.when(s)]
