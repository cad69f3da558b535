"""The Solve screen."""

from symdiscrim.solution import solve as solution_of
from symdiscrim.web.request import Reply, Request


def solve(request: Request) -> Reply:
    with request.problem.opened() as path:
        return {"solution": solution_of(path, simulate=False, lang=request.options.lang).html()}


CALLS = (solve,)
