"""Where the decision changes along rays, on each of which every function is a quadratic."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from symdiscrim.methods.rates.inversion import Array

HALVINGS = 12
STEP = 1e-7  # past a crossing, to where the new leader is plain


@dataclass(frozen=True)
class Profiles:
    """By function and ray, the value at radius r is curve·r² + slope·r + height."""

    curves: Array
    slopes: Array
    heights: Array  # the same on every ray
    lengths: Array

    def at(self, rays: Array | slice, r: Array) -> Array:
        values = (self.curves[:, rays] * r + self.slopes[:, rays]) * r + self.heights[:, None]
        return np.asarray(values)


def of_greatest(p: Profiles) -> Array:
    """The changes of the greatest function: rows of the radius, the one left and the one entered.

    Each ray is followed to the next root at which some function overtakes the leader.
    """
    p = replace(p, heights=p.heights - p.heights.max())  # a tie at the start is then exact
    rays = np.arange(len(p.lengths))
    r, leaders = np.zeros(len(rays)), np.full(len(rays), p.heights.argmax())
    changes = []
    while len(rays):
        entered = p.at(rays, r + STEP).argmax(axis=0)
        changes.append(np.array([r, leaders, entered])[:, leaders != entered])
        roots = _rising_root(
            p.curves[:, rays] - p.curves[entered, rays],
            p.slopes[:, rays] - p.slopes[entered, rays],
            p.heights[:, None] - p.heights[entered],
        )
        r = np.where(roots > r + STEP / 2, roots, np.inf).min(axis=0)
        is_within = r < p.lengths[rays]
        rays, r, leaders = rays[is_within], r[is_within], entered[is_within]
    return np.hstack(changes)


def _rising_root(a: Array, b: Array, c: Array) -> Array:
    """Where ar² + br + c turns positive; not finite if it never does."""
    with np.errstate(all="ignore"):
        root = np.sqrt(b * b - 4 * a * c)
        return np.asarray(np.where(b > 0, -2 * c / (b + root), (root - b) / (2 * a)))


def _radii(p: Profiles, grid: int) -> Array:
    """By ray, radii between which the difference of any two functions is monotonic."""
    radii = list(np.linspace(0, p.lengths, grid))
    for i, j in combinations(range(len(p.curves) * bool(p.curves.any())), 2):
        bend = 2 * (p.curves[i] - p.curves[j])
        turn = np.divide(p.slopes[j] - p.slopes[i], bend, out=np.zeros_like(bend), where=bend != 0)
        radii.append(turn.clip(0, p.lengths))
    return np.sort(radii, axis=0)


def by_bisection(p: Profiles, choose: Callable[[Array], Array], grid: int) -> Array:
    """The same rows for any choice from the values. `grid` radii are tried on every ray."""
    radii = _radii(p, grid)
    chosen = np.array([choose(p.at(slice(None), r)) for r in radii])
    place, rays = np.nonzero(chosen[1:] != chosen[:-1])
    ends = [radii[place, rays], radii[place + 1, rays]]
    options = [chosen[place, rays], chosen[place + 1, rays]]
    for _ in range(HALVINGS):
        middle = (ends[0] + ends[1]) / 2
        found = choose(p.at(rays, middle))
        near, far = found != options[0], found != options[1]
        rays = np.concatenate([rays[near], rays[far]])
        ends, options = _halves(ends, middle, near, far), _halves(options, found, near, far)
    return np.array([(ends[0] + ends[1]) / 2, *options])


def _halves(ends: list[Array], middle: Array, near: Array, far: Array) -> list[Array]:
    return [
        np.concatenate([ends[0][near], middle[far]]),
        np.concatenate([middle[near], ends[1][far]]),
    ]
