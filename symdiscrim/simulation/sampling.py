"""Drawing from every class, in chunks, and counting what the rule does with the draws."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from symdiscrim.simulation.classes.laws import Gaussian, Law
from symdiscrim.simulation.classes.rules import Merits, contenders
from symdiscrim.simulation.numerics.floats import Array, block_size

# It takes points and their merits, and marks those where a printed rule decides otherwise.
Dissent = Callable[[Array, Array], Array]
# It takes points and the best outcomes at each, and marks the outcomes that are chosen.
TieBreak = Callable[[Array, Array], Array]

CHUNK_ENTRIES = 30_000  # few enough to stay in the processor's cache
LEAST_CHUNK = 256  # points
STREAM_ENTRIES = 500_000  # drawn by one generator, on one thread
MOST_STREAMS = 1000
THREADS = 2
PROBES = 96
HALVINGS = 26
WIDENINGS = (1, 3, 10, 100)


@dataclass(frozen=True)
class Tally:
    """What became of the draws from one class. A tie not shared out is in no outcome's count."""

    count: int
    outcomes: Array
    dissents: int
    sums: Array
    products: Array
    least_risk: float

    def __add__(self, other: Tally) -> Tally:
        return Tally(*[mine + vars(other)[name] for name, mine in vars(self).items()])

    @property
    def ties(self) -> int:
        return self.count - round(float(self.outcomes.sum()))


@dataclass(frozen=True)
class Experiment:
    """With `centres`, the draws' first and second moments about them are kept too.

    `least_risk` is summed over the draws.
    Where `is_shared`, a draw that ties counts equally for each of its best outcomes.
    """

    populations: Sequence[Law]
    merits: Merits
    tolerance: float
    dissent: Dissent | None = None
    centres: Array | None = None
    tie_break: TieBreak | None = None
    is_shared: Callable[[Array], Array] | None = None
    least_risk: Callable[[Array], Array] | None = None

    def run(self, samples: int, seed: Sequence[int]) -> list[Tally]:
        """Every stream has its own seed, so the result does not depend on the threads."""
        counts = shared(samples, len(self.populations))
        entries = samples * len(self.populations[0].discrete)
        parts = min(max(entries // STREAM_ENTRIES, 1), *counts, MOST_STREAMS)
        if parts == 1:
            return self._stream(counts, [*seed, 0])
        shares = zip(*[shared(count, parts) for count in counts], strict=True)
        seeds = [[*seed, i] for i in range(parts)]
        if sys.platform == "emscripten":  # Python has no threads in a browser
            return _totals(map(self._stream, shares, seeds))
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(THREADS) as pool:
            return _totals(pool.map(self._stream, shares, seeds))

    def _stream(self, counts: Sequence[int], seed: Sequence[int]) -> list[Tally]:
        generator, p = generator_of(seed), len(self.populations[0].discrete)
        size = max(min(CHUNK_ENTRIES // (p + len(counts)), block_size(p)), LEAST_CHUNK)
        chunks = (
            [min(size, count - start) for count in counts] for start in range(0, max(counts), size)
        )
        with np.errstate(all="ignore"):
            return _totals(
                [self._tally(k, points) for k, points in enumerate(self._draws(generator, sizes))]
                for sizes in chunks
            )

    def _draws(self, generator: np.random.Generator, sizes: Sequence[int]) -> Iterator[Array]:
        """Normal classes share their standard normals, which take half of the time to draw.

        The draws of each class are still independent, and that is all that a count rests on.
        A fit needs the classes to be independent of each other too.
        """
        normals = [law for law in self.populations if isinstance(law, Gaussian)]
        if self.centres is None and len(normals) == len(sizes):
            standard = generator.standard_normal((len(normals[0].mean), max(sizes)))
            return (law.placed(standard[:, :n]) for law, n in zip(normals, sizes, strict=True))
        return (law.draw(generator, n) for law, n in zip(self.populations, sizes, strict=True))

    def _tally(self, k: int, points: Array) -> Tally:
        merits = self.merits(points)
        best = contenders(merits, self.tolerance)
        best = self.tie_break(points, best) if self.tie_break else best
        count = points.shape[1]
        if np.count_nonzero(best) == count:
            outcomes = np.array([np.count_nonzero(row) for row in best])
        else:
            sharers = best.sum(axis=0)
            is_counted = (sharers == 1) | (self.is_shared(points) if self.is_shared else False)
            outcomes = (best * is_counted / np.maximum(sharers, 1)).sum(axis=1)
        dissents = int(np.count_nonzero(self.dissent(points, merits))) if self.dissent else 0
        centred = np.zeros((0, 0)) if self.centres is None else points - self.centres[k][:, None]
        risk = float(self.least_risk(points).sum()) if self.least_risk else 0
        return Tally(count, outcomes, dissents, centred.sum(axis=1), centred @ centred.T, risk)


def generator_of(seed: Sequence[int]) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(list(seed)))


def shared(count: int, parts: int) -> list[int]:
    """Divide a count into parts as equally as can be, with at least one in each."""
    return [max((count + i) // parts, 1) for i in range(parts)]


def _totals(parts: Iterable[list[Tally]]) -> list[Tally]:
    return reduce(lambda first, second: list(map(add, first, second)), parts)


def scattered(populations: Sequence[Law], generator: np.random.Generator) -> Array:
    """Draw a few points from each class, and add magnified copies to reach remote regions."""
    clouds = []
    for law in populations:
        points = law.draw(generator, max(PROBES // len(populations), 8))
        away = points - points[:, :1]
        clouds += [points[:, :1] + widening * away for widening in WIDENINGS]
    return np.hstack(clouds)


def approaches(
    points: Array, merits: Merits, discrete: Sequence[bool], generator: np.random.Generator
) -> Array:
    """Return points ever nearer the boundary, by bisection between points decided differently."""
    decisions = merits(points).argmax(axis=0)
    first, second = generator.integers(len(decisions), size=(2, 20 * PROBES))
    unlike = np.flatnonzero(decisions[first] != decisions[second])[:PROBES]
    near, far = points[:, first[unlike]], points[:, second[unlike]]
    whole, steps = np.array(discrete), []
    for _ in range(HALVINGS):
        middle = (near + far) / 2
        middle[whole] = np.floor(middle[whole])
        same = merits(middle).argmax(axis=0) == decisions[first[unlike]]
        near, far = np.where(same, middle, near), np.where(same, far, middle)
        steps.append(middle)
    return np.hstack(steps)
