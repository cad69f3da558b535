"""How far chance can carry a simulated figure from the truth.

Each interval misses with probability under MISS. A run makes fewer than 10⁴ such comparisons,
so it raises a false alarm less than once in a million.
"""

import math

MISS = 1e-10
DEVIATIONS = 8  # for nearly normal estimates: 6.5 would serve exactly normal ones


def rate_interval(share: float, count: int) -> tuple[float, float]:
    """For the mean of `count` independent values in [0, 1], however near 0 or 1 it is.

    It holds each p with count × KL(share ‖ p) ≤ log(2 / MISS): the Chernoff–Hoeffding bound.
    """
    allowed = math.log(2 / MISS) / count

    def limit(outside: float) -> float:
        inside = share
        for _ in range(50):
            middle = (inside + outside) / 2
            if 0 < middle < 1 and _divergence(share, middle) <= allowed:
                inside = middle
            else:
                outside = middle
        return outside

    return limit(0.0), limit(1.0)


def _divergence(share: float, rate: float) -> float:
    pairs = ((share, rate), (1 - share, 1 - rate))
    return sum(a * math.log(a / b) for a, b in pairs if a > 0)
