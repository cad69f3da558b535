"""How the rule classifies the rows it was built from."""

from collections import Counter

import sympy as sp

from symdiscrim.core.forms import Form, Name, lift
from symdiscrim.core.sheet import CLASS, Axis, Sheet, quantity
from symdiscrim.methods.decisions import REJECT, Decision, decision
from symdiscrim.methods.distances import point
from symdiscrim.methods.kinds import require

TIE = "tie"


@quantity(None, CLASS, kind="internal")
def row_decisions(s: Sheet, k: int) -> tuple[Decision, ...]:
    rows = s.problem.groups[k].rows
    require(rows is not None, "it needs the observations", "Give each class `rows`, or `data`.")
    assert rows is not None
    return tuple(s.suppose({point(0): rows.row(i)}, decision(0)) for i in range(len(rows)))


@quantity(None, CLASS, kind="internal")
def outcomes(s: Sheet, k: int) -> Counter[str]:
    return Counter(made if isinstance(made, str) else TIE for made in s[row_decisions(k)])


def _columns(s: Sheet) -> list[str]:
    others = [o for o in (TIE, REJECT) if any(s[outcomes(k)][o] for k in s.classes)]
    return list(dict.fromkeys([*s.problem.labels, *others]))


OUTCOME = Axis("outcome", _columns, lambda s, outcome: outcome)


@quantity(None, CLASS, OUTCOME, kind="count", answer="confusion")
def confusion(s: Sheet, true: int, assigned: str) -> sp.Expr:
    return sp.Integer(s[outcomes(true)][assigned])


@quantity(Name("APER"), answer="apparent_error")
def apparent_error(s: Sheet) -> Form:
    """A row on the boundary is not assigned rightly, so it counts; a rejected row does not."""
    cells = [
        (k, o) for k in s.classes for o in _columns(s) if o not in (s.problem.labels[k], REJECT)
    ]
    return lift(sum(s[confusion(*cell)] for cell in cells)) / s.problem.size
