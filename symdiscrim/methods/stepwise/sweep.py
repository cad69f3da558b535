"""The determinant of a chosen block of a matrix, and of every block one variable away."""

from math import lcm

from flint import fmpz

from symdiscrim.core.algebra.matrices import Matrix, table_of


class Sweep:
    """The symmetric sweep without fractions, on the matrix times a common denominator.

    Only the lower triangle is kept. The diagonal is negative for the variables that are in.
    """

    def __init__(self, matrix: Matrix, denominator: int) -> None:
        triangle = [row[: i + 1] for i, row in enumerate(table_of(matrix))]
        self._rows = [[fmpz(e.p * (denominator // e.q)) for e in row] for row in triangle]
        self._determinant = fmpz(1)

    @property
    def determinant(self) -> int:
        return int(self._determinant)

    def determinant_after(self, k: int) -> int:
        """What it would be with variable k put in, or taken out if it is in."""
        return abs(int(self._rows[k][k]))

    def toggle(self, k: int) -> None:
        rows = self._rows
        column = [*rows[k], *[row[k] for row in rows[k + 1 :]]]
        pivot = column[k]
        before = self._determinant if pivot > 0 else -self._determinant
        for i, (row, lead) in enumerate(zip(rows, column, strict=True)):
            if i != k:
                pairs = zip(row, column, strict=False)
                row[:] = [(a * pivot - lead * b) // before for a, b in pairs]
            if i > k:
                row[k] = lead
        rows[k][k], self._determinant = -before, abs(pivot)


def sweeps(*matrices: Matrix) -> list[Sweep]:
    """On one scale, so that the ratio of two determinants is true."""
    denominator = lcm(*[entry.q for matrix in matrices for entry in matrix.flat()])
    return [Sweep(matrix, denominator) for matrix in matrices]
