"""Each worked problem passes the NumPy check, and its stored solution is current.

UPDATE_SOLUTIONS=1 writes the solutions again.
"""

import os
from pathlib import Path

import pytest

import symdiscrim

PROBLEMS = sorted((Path(__file__).parents[1] / "worked_problems").glob("*.toml"))


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda path: path.stem)
def test_the_solution_is_current_and_checked(problem):
    solution = symdiscrim.solve(problem, simulate=False, figures=False)
    stored = problem.with_suffix(".tex")
    if os.environ.get("UPDATE_SOLUTIONS"):
        solution.save(stored)
    assert stored.read_text("utf-8") == solution.latex()
    assert solution.simulate().agrees
