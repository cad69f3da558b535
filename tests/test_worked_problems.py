"""Each worked problem passes the NumPy check, and its stored solution is current.

UPDATE_SOLUTIONS=1 writes the solutions again.
"""

import os
from pathlib import Path

import pytest

import symdiscrim

WORKED = Path(__file__).parents[1] / "worked_problems"
PROBLEMS = sorted(WORKED.glob("*.toml"))


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda path: path.stem)
def test_the_solution_is_current_and_checked(problem):
    solution = symdiscrim.solve(problem, simulate=False, figures=False)
    stored = problem.with_suffix(".tex")
    if os.environ.get("UPDATE_SOLUTIONS"):
        solution.save(stored)
    assert stored.read_text("utf-8") == solution.latex()
    assert solution.simulate().agrees


def test_the_midterm_and_its_solution_are_current(tmp_path):
    midterm = WORKED / "midterm"
    symdiscrim.exam(sorted(midterm.glob("*.toml")), 1, tmp_path, as_set=True)
    for stored, written in {"paper.tex": "papers", "solution.tex": "solutions"}.items():
        text = (tmp_path / written / "v01.tex").read_text("utf-8")
        if os.environ.get("UPDATE_SOLUTIONS"):
            (midterm / stored).write_text(text, "utf-8")
        assert (midterm / stored).read_text("utf-8") == text
