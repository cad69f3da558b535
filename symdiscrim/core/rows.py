"""Observations, held exactly and compactly."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from symdiscrim.core.matrices import Matrix, vector


@dataclass(frozen=True, eq=False)
class Rows:
    """Row i, variable j is numerators[i, j] / denominators[j].

    The numerators are int64, or objects: larger integers, or any exact values.
    """

    numerators: NDArray[Any]
    denominators: tuple[int, ...]

    @classmethod
    def of(cls, rows: Sequence[Sequence[sp.Expr]]) -> Rows:
        columns = list(zip(*rows, strict=True))
        if not all(entry.is_Rational for column in columns for entry in column):
            return cls(np.array(rows, dtype=object), (1,) * len(columns))
        scales = tuple(lcm(*[entry.q for entry in column]) for column in columns)
        whole = [[e.p * (d // e.q) for e, d in zip(row, scales, strict=True)] for row in rows]
        fits = all(abs(entry) < 2**62 for row in whole for entry in row)
        return cls(np.array(whole, dtype=np.int64 if fits else object), scales)

    def __len__(self) -> int:
        return len(self.numerators)

    @cached_property
    def is_rational(self) -> bool:
        entries = self.numerators
        return entries.dtype != object or set(map(type, entries.flat)) <= {int}

    def row(self, i: int) -> Matrix:
        """One observation, as a column vector."""
        return self._unscaled(self.numerators[i].tolist())

    def take(self, rows: Sequence[int] | NDArray[Any]) -> Rows:
        return Rows(self.numerators[rows], self.denominators)

    def select(self, columns: Sequence[int]) -> Rows:
        return Rows(self.numerators[:, columns], tuple(self.denominators[j] for j in columns))

    def floats(self) -> NDArray[np.float64]:
        if not self.is_rational or max(self._bits, max(self.denominators).bit_length()) > 1000:
            return np.array([self.row(i).flat() for i in range(len(self))], dtype=float)
        return np.asarray(self.numerators.astype(float) / np.array(self.denominators, dtype=float))

    def sums(self) -> Matrix:
        """Σ xᵢ"""
        parts = [limb.sum(axis=0).astype(object) * weight for weight, limb in self._limbs]
        return self._unscaled(np.sum(parts, axis=0).tolist())

    def gram(self) -> Matrix:
        """Σ xᵢxᵢᵀ"""
        limbs = self._limbs
        parts = [_exact_product(a, b) * (u * v) for u, a in limbs for v, b in limbs]
        whole, scales = np.sum(parts, axis=0).tolist(), self.denominators
        return Matrix(
            [self._unscaled(row, scale).flat() for row, scale in zip(whole, scales, strict=True)]
        )

    @cached_property
    def _bits(self) -> int:
        return int(
            max(self.numerators.max(initial=0), -self.numerators.min(initial=0))
        ).bit_length()

    @cached_property
    def _limbs(self) -> list[tuple[int, NDArray[Any]]]:
        """Weighted pieces of the numerators, so small that their Gram sums stay below 2⁵³."""
        if not self.is_rational:
            return [(1, self.numerators)]
        bits = (53 - len(self).bit_length()) // 2
        wide = 62 // bits * bits  # Python's integers are slow: cut them into machine words first
        limbs = []
        for i, word in enumerate(_split(self.numerators, self._bits, wide)):
            pieces = _split(word.astype(np.int64), min(wide, self._bits - wide * i), bits)
            limbs += [(1 << wide * i + bits * j, p.astype(np.int32)) for j, p in enumerate(pieces)]
        return limbs

    def _unscaled(self, entries: Sequence[Any], scale: int = 1) -> Matrix:
        pairs = zip(entries, self.denominators, strict=True)
        return vector(entry * sp.Rational(1, scale * d) for entry, d in pairs)


def _split(integers: NDArray[Any], length: int, bits: int) -> Iterator[NDArray[Any]]:
    """The digits in base 2^bits of integers of `length` bits, lowest first; the last is signed."""
    for _ in range((length - 1) // bits):
        yield integers & ((1 << bits) - 1)
        integers = integers >> bits
    yield integers


def _exact_product(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """leftᵀ right. Doubles hold these integers exactly, and multiply far faster."""
    if left.dtype == object:
        return np.asarray(left.T @ right)
    return np.asarray(left.T.astype(float) @ right.astype(float)).astype(np.int64).astype(object)
