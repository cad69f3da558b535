"""The determinant of a chosen block of a matrix, and of every block one variable away."""

from math import lcm

from flint import fmpz

from symdiscrim.core.matrices import Matrix


class Sweep:
    """Gauss–Jordan exchange without fractions, on the matrix times a common denominator."""

    def __init__(self, matrix: Matrix, denominator: int) -> None:
        self._rows = [[fmpz(e.p * (denominator // e.q)) for e in row] for row in matrix.tolist()]
        self._determinant = fmpz(1)

    @property
    def determinant(self) -> int:
        return int(self._determinant)

    def determinant_after(self, k: int) -> int:
        """What it would be with variable k put in, or taken out if it is in."""
        return int(self._rows[k][k])

    def toggle(self, k: int) -> None:
        pivots, before = self._rows[k], self._determinant
        self._determinant = pivot = pivots[k]
        for row in self._rows:
            if row is not pivots:
                lead = row[k]
                row[:] = [
                    (a * pivot - lead * b) // before for a, b in zip(row, pivots, strict=True)
                ]
                row[k] = -lead
        pivots[k] = before


def sweeps(*matrices: Matrix) -> list[Sweep]:
    """On one scale, so that the ratio of two determinants is true."""
    denominator = lcm(*[entry.q for matrix in matrices for entry in matrix.flat()])
    return [Sweep(matrix, denominator) for matrix in matrices]
