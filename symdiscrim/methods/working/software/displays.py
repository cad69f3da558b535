"""Results laid out as programs lay them out: in tables, and in decimals."""

from collections.abc import Sequence

import sympy as sp

from symdiscrim.core.derivation import Derivation, table
from symdiscrim.core.forms import Form, Value, lift, matrix, op, relate
from symdiscrim.core.numerals import rounded
from symdiscrim.core.sheet import Quantity, Ref
from symdiscrim.core.steps import Inline, Table, say
from symdiscrim.methods.distances import point
from symdiscrim.methods.kinds import is_worked
from symdiscrim.methods.notation import coordinates

MOST_CHAINS = 4  # beyond this, the first stands for all and a table holds the values


def number(d: Derivation, value: sp.Expr) -> Form:
    return rounded(value, d.sheet.style) if value.is_number else d.show(value)


def cell(d: Derivation, ref: Ref) -> Form:
    d.finds(ref)
    return number(d, d.sheet[ref])


def definition(d: Derivation, ref: Ref) -> Form:
    return relate(ref, "=", d.sheet.formula(ref) or lift(d.sheet[ref]))


def chains(d: Derivation, refs: Sequence[Ref]) -> list[Form]:
    """Formula, numbers and result; with many variables, vectors are left to the table."""
    worked = is_worked(d.sheet)
    if not worked and refs[0].quantity.kind != "value":
        return [op("list", *[definition(d, ref) for ref in refs[:MOST_CHAINS]])]
    shown = refs if len(refs) <= MOST_CHAINS else refs[:1]
    return [d.chain(ref, numbers=worked, exact=False) for ref in shown]


def results(d: Derivation, of: Quantity) -> Form:
    return op("list", *[d.result(ref, exact=False) for ref in d.sheet.refs(of)])


def matrices(d: Derivation, of: Quantity) -> list[Form]:
    def in_decimals(ref: Ref) -> Form:
        d.finds(ref)
        rows = [[number(d, entry) for entry in row] for row in d.sheet.matrix(ref).tolist()]
        return relate(ref, "=", d.framed(matrix(rows), of))

    return list(map(in_decimals, d.sheet.refs(of)))


def by_columns(
    d: Derivation,
    header: Sequence[Inline],
    names: Sequence[Inline],
    columns: Sequence[Sequence[sp.Expr]],
) -> Table:
    return table(header, len(names), lambda r: [names[r], *[number(d, c[r]) for c in columns]])


def coefficients(
    d: Derivation, headings: Sequence[Inline], slopes: Sequence[Ref], constants: Sequence[Ref]
) -> Table:
    """A column for each function: a row for each variable, and one for the constant."""
    s = d.sheet
    d.finds(*slopes, *constants)
    names = [*(s.problem.variables or map(Value, coordinates(s))), say("software.constant")]
    columns = [[*s.matrix(slope), s[c]] for slope, c in zip(slopes, constants, strict=True)]
    return by_columns(d, [say("axis.variable"), *headings], names, columns)


def per_point(d: Derivation, of: Quantity, headings: Sequence[Inline]) -> tuple[Form, Table]:
    """The formula at the first point, and the values at all."""
    columns = list(of.over[1].indices(d.sheet))
    return definition(d, of(0, columns[0])), table(
        [say("axis.point"), *headings],
        d.sheet.problem.point_count,
        lambda i: [point(i), *[cell(d, of(i, column)) for column in columns]],
    )
