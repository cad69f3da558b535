"""The Solve screen's solution, and the board on which a problem's numbers are dragged."""

from typing import Any

from symdiscrim.core.errors import InputError
from symdiscrim.documents.writers.html import HtmlWriter
from symdiscrim.solution import Solution
from symdiscrim.solution import solve as solution_of
from symdiscrim.web.board import board_of
from symdiscrim.web.faults import fault
from symdiscrim.web.request import Reply, Request


def solved(request: Request, simulate: bool = False) -> Solution:
    depth: Any = request.get("depth", str, "exam")
    with request.problem.opened() as path:
        return solution_of(path, simulate, depth=depth, lang=request.options.lang)


def solve(request: Request) -> Reply:
    """The typeset solution and the board, or the `fault` in the problem.

    While something is dragged, only the board is wanted.
    """
    try:
        solution = solved(request)
        reply = {"board": board_of(solution, request), "asked": list(solution.answers)}
        is_dragged = request.get("is_dragged", bool, False)
        return reply if is_dragged else reply | {"solution": _typeset(solution)}
    except InputError as error:
        return {"fault": fault(error, request.problem, request.options.lang)}


def simulate(request: Request) -> Reply:
    """The solution with its NumPy check, which the page asks for once the typing has paused."""
    solution = solved(request, simulate=True)
    assert solution.simulation
    agrees = solution.simulation.agrees
    return {"solution": _typeset(solution), "verdict": solution.verdict, "agrees": agrees}


def _typeset(solution: Solution) -> str:
    return "\n".join(HtmlWriter(solution.options).body(solution.document))


CALLS = (solve, simulate)
