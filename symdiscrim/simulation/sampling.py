"""Drawing from every class, in chunks, and counting what the rule does with the draws."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from operator import add

import numpy as np

from symdiscrim.simulation.classes.laws import Law
from symdiscrim.simulation.classes.rules import Merits, contenders
from symdiscrim.simulation.numerics.floats import Array, block_size

# From points and their merits, where a printed rule decides otherwise than the merits do.
Dissent = Callable[[Array, Array], Array]
# From points and the outcomes that are best at each, those of them that are taken.
TieBreak = Callable[[Array, Array], Array]

CHUNK_ENTRIES = 30_000  # few enough to stay in the processor's cache
STREAM_ENTRIES = 2_000_000  # drawn by one generator, on one thread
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

    def __add__(self, other: Tally) -> Tally:
        return Tally(*[mine + vars(other)[name] for name, mine in vars(self).items()])

    @property
    def ties(self) -> int:
        return self.count - round(float(self.outcomes.sum()))


@dataclass(frozen=True)
class Experiment:
    """With `centres`, the draws' first and second moments about them are kept too.

    Where `is_shared`, a draw that ties counts equally for each of its best outcomes.
    """

    populations: Sequence[Law]
    merits: Merits
    tolerance: float
    dissent: Dissent | None = None
    centres: Array | None = None
    tie_break: TieBreak | None = None
    is_shared: Callable[[Array], Array] | None = None

    def run(self, samples: int, seed: Sequence[int]) -> list[Tally]:
        """Every stream has its own seed, so the result does not depend on the threads."""
        dimension, classes = len(self.populations[0].discrete), len(self.populations)
        streams = [
            (k, count, [*seed, k, i])
            for k, share in enumerate(shared(samples, classes))
            for i, count in enumerate(_split(share, STREAM_ENTRIES // dimension))
        ]
        if samples * dimension < STREAM_ENTRIES // 4:
            tallies = [self._stream(*stream) for stream in streams]
        else:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(THREADS) as pool:
                tallies = list(pool.map(self._stream, *zip(*streams, strict=True)))
        by_class = groupby(zip(streams, tallies, strict=True), key=lambda pair: pair[0][0])
        return [reduce(add, (tally for _, tally in pairs)) for _, pairs in by_class]

    def _stream(self, k: int, count: int, seed: Sequence[int]) -> Tally:
        law, generator = self.populations[k], generator_of(seed)
        p, classes = len(law.discrete), len(self.populations)
        chunks = _split(count, min(CHUNK_ENTRIES // (p + classes), block_size(p)))
        with np.errstate(all="ignore"):
            return reduce(add, (self._tally(k, law.draw(generator, size)) for size in chunks))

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
        return Tally(count, outcomes, dissents, centred.sum(axis=1), centred @ centred.T)


def generator_of(seed: Sequence[int]) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(list(seed)))


def shared(count: int, parts: int) -> list[int]:
    """As equally as can be, and at least one each."""
    return [max((count + i) // parts, 1) for i in range(parts)]


def _split(count: int, most: int) -> Iterator[int]:
    most = max(most, 256)
    return (min(most, count - start) for start in range(0, count, most))


def scattered(populations: Sequence[Law], generator: np.random.Generator) -> Array:
    """A few draws from each class, and the same spread wider, to reach regions seldom seen."""
    clouds = []
    for law in populations:
        points = law.draw(generator, max(PROBES // len(populations), 8))
        away = points - points[:, :1]
        clouds += [points[:, :1] + widening * away for widening in WIDENINGS]
    return np.hstack(clouds)


def approaches(
    points: Array, merits: Merits, discrete: Sequence[bool], generator: np.random.Generator
) -> Array:
    """Points ever nearer the boundary: the steps of bisections between unlike decisions."""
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
