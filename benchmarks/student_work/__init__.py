"""Seeded scripts as students write them, half with one planted mistake.

The values and the slips are worked out here again, with nothing taken from the package.
"""

import random
from typing import NamedTuple

from .kinds import KINDS
from .pen import Pen, Unsuitable


class Script(NamedTuple):
    kind: str
    problem: dict | None
    text: str
    wrong_line: int | None
    slip: str | None


def script(seed: int) -> Script:
    """Odd seeds hold a mistake. The kinds take turns."""
    kind = KINDS[seed // 2 % len(KINDS)]
    for attempt in range(200):
        numbers = f"{seed} {attempt}"
        try:
            pen = Pen(numbers)
            problem = kind(random.Random(numbers), pen)
            if seed % 2:
                pen = Pen(numbers, random.Random(f"slip {numbers}").choice(pen.chances))
                kind(random.Random(numbers), pen)
            return Script(kind.__name__, problem, pen.text(), pen.wrong_line, pen.slip)
        except Unsuitable:
            continue
    raise RuntimeError(f"no script for seed {seed}")
