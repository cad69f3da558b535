"""Small integers, built so that the arithmetic on them comes out plain."""

from itertools import combinations
from random import Random

from symdiscrim.core.algebra.matrices import Matrix


def unimodular(rng: Random, p: int) -> Matrix:
    """A small integer matrix with an integer inverse."""
    matrix = Matrix.eye(p).as_mutable()
    for i, j in combinations(range(p), 2):
        matrix[i, :] += rng.choice([-1, 1, 2]) * matrix[j, :]
        matrix[j, :] += rng.choice([-1, 0, 1]) * matrix[i, :]
    return Matrix(matrix)
