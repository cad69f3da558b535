"""Tables."""

from symdiscrim.marking.verdicts import unchecked


def judge(desk, grid):
    return [unchecked(grid.line, "no-claim")]
