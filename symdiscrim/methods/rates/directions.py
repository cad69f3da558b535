"""Unit vectors that are each uniform on the sphere, and together more even than chance."""

import numpy as np
import sympy as sp
from scipy.special import ndtri

from symdiscrim.methods.rates.inversion import Array

GOLDEN = (5**0.5 - 1) / 2


def _halton(base: int, count: int, generator: np.random.Generator) -> Array:
    """The digits of 0, 1, 2, … mirrored behind the point, each place permuted at random."""
    values = np.zeros(1)
    scale = 1.0
    while len(values) < count:
        scale /= base
        digits = generator.permutation(base)[: -(-count // len(values))]
        values = (scale * digits[:, None] + values).ravel()
    return np.asarray(values[:count] + scale * generator.random(count))


def spread_directions(size: int, count: int, generator: np.random.Generator) -> Array:
    """As columns: equal angles in a plane, a spiral in space, and otherwise Halton's points."""
    if size > 3:
        normal = ndtri([_halton(sp.prime(j + 1), count // 2, generator) for j in range(size)])
        return np.asarray(np.hstack([normal, -normal]) / np.tile(np.linalg.norm(normal, axis=0), 2))
    steps = np.arange(count)
    angles = 2 * np.pi * (steps + generator.random()) / count
    circle = np.array([np.cos(angles), np.sin(angles)])
    if size == 2:
        return circle
    heights = 2 * np.abs(2 * ((GOLDEN * steps + generator.random()) % 1) - 1) - 1
    return np.vstack([circle * np.sqrt(1 - heights**2), heights])
