"""Integrals of a density in one variable, cell by cell."""

from collections.abc import Callable
from functools import cache

import numpy as np

from symdiscrim.simulation.numerics.floats import Array, Uncheckable

OUTWARD = 2.0 ** np.arange(-40, 50, 0.5)  # edges for a density of unknown scale
BOTH_WAYS = np.r_[-OUTWARD, 0, OUTWARD]
MOST_HALVINGS = 40
MOST_CELLS = 100_000
CELL_ERROR = 1e-13


@cache
def _gauss_rule() -> tuple[Array, Array]:
    """Eight nodes and weights on [0, 1], from the Jacobi matrix of Legendre's polynomials."""
    k = np.arange(1, 8)
    places, vectors = np.linalg.eigh(np.diag(k / np.sqrt(4 * k**2 - 1), -1))
    return (places + 1) / 2, vectors[0] ** 2


def nodes(low: Array, high: Array) -> tuple[Array, Array]:
    """Places and weights, a row for each cell."""
    places, weights = _gauss_rule()
    return low[:, None] + np.outer(high - low, places), np.outer(high - low, weights)


def _masses(density: Callable[[Array], Array], low: Array, high: Array) -> Array:
    places, weights = nodes(low, high)
    heights = density(places.ravel()).reshape(places.shape)
    return np.asarray(np.einsum("ij,ij->i", heights, weights))


def cells(
    density: Callable[[Array], Array], edges: Array, tilt: float = 1
) -> tuple[Array, Array, Array]:
    """The ends and masses of cells, halved until their halves differ by less than `tilt`."""
    low, high, settled = edges[:-1], edges[1:], []
    for halvings in range(MOST_HALVINGS + 1):
        middle = (low + high) / 2
        left, right = _masses(density, low, middle), _masses(density, middle, high)
        rough = np.abs(left + right - _masses(density, low, high)) > CELL_ERROR
        rough = (rough | (np.abs(left - right) > tilt)) & (halvings < MOST_HALVINGS)
        settled.append(np.array([low, high, left + right])[:, ~rough])
        low, high = np.r_[low[rough], middle[rough]], np.r_[middle[rough], high[rough]]
        if len(low) > MOST_CELLS:
            raise Uncheckable
        if not len(low):
            break
    low, high, mass = np.hstack(settled)
    return low, high, mass
