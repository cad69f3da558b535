"""Laws: Y | A ~ N(2, 3)."""

from symdiscrim.marking.verdicts import unchecked


def judge(desk, statement):
    return [unchecked(statement.line, "no-claim")]
