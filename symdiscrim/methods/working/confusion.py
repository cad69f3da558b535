"""Working for the confusion table and the apparent error."""

from symdiscrim.core.derivation import Derivation, shown, table
from symdiscrim.core.forms import Value
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.steps import Inline, Table, say
from symdiscrim.core.topics import explains, topics_for
from symdiscrim.methods.boundary import boundary, boundary_at
from symdiscrim.methods.confusion import OUTCOME, TIE, apparent_error, confusion, row_decisions
from symdiscrim.methods.decisions import REJECT
from symdiscrim.methods.discriminant import discriminant, discriminant_at
from symdiscrim.methods.distances import point
from symdiscrim.methods.kinds import has_two_classes, is_worked
from symdiscrim.methods.notation import coordinates, label
from symdiscrim.methods.scores import score
from symdiscrim.methods.working.points import verdict
from symdiscrim.methods.working.statement import assigned_to, observations
from symdiscrim.methods.working.summaries import rows_of

MOST_ROWS_SCORED = 24


def _scored_rows(d: Derivation) -> Table:
    s, every = d.sheet, observations(d.sheet)
    rows = [row for k in s.classes for row in rows_of(s, k)]
    is_fisher = s.problem.rule == "fisher"
    name, value = (
        (boundary(), boundary_at(0)) if is_fisher else (discriminant(), discriminant_at(0))
    )

    def line(r: int) -> list[Inline]:
        (k, i), found = every[r], s.suppose({point(0): rows[r]}, value)
        number = Value(found) if found.is_Rational or not found.is_number else d.decimal(found)[0]
        return [label(s, k), *map(Value, rows[r]), number, verdict(s[row_decisions(k)][i])]

    header: list[Inline] = [
        say("statement.class"),
        *map(Value, coordinates(s)),
        name,
        say("points.decision"),
    ]
    return table(header, len(rows), line)


def _column(s: Sheet, outcome: str) -> Inline:
    if outcome in s.problem.labels:
        return assigned_to((outcome,))[0]
    return say({TIE: "confusion.tie", REJECT: "confusion.reject"}[outcome])


@explains(confusion, apparent_error)
def resubstitution(d: Derivation) -> None:
    s = d.sheet
    d.need(*topics_for(s, boundary if has_two_classes(s) else score))
    d.part("confusion.title")
    if has_two_classes(s) and is_worked(s) and s.problem.size <= MOST_ROWS_SCORED:
        d.step("confusion.scored", _scored_rows(d))
    d.finds(*s.refs(confusion))
    outcomes = list(OUTCOME.indices(s))
    header = (say("statement.true_class"), *[_column(s, outcome) for outcome in outcomes])
    rows: list[tuple[Inline, ...]] = [
        (label(s, k), *[shown(s, confusion(k, o)) for o in outcomes]) for k in s.classes
    ]
    d.step("confusion.table", Table(header, tuple(rows)))
    key = "confusion.apparent_with_ties" if TIE in outcomes else "confusion.apparent"
    d.step(key, d.chain(apparent_error()))
