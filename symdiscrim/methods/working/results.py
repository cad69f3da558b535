"""How the results of a data analysis are set out: long values rounded, and tables by variable."""

from collections.abc import Sequence

import sympy as sp

from symdiscrim.core.forms import Chain, Form, Num, Value, has_head, walk
from symdiscrim.core.sheet import Ref
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.core.writing.display import show
from symdiscrim.core.writing.numerals import Style, rounded
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.methods.notation import coordinates

MOST_NUMBERS_IN_A_RESULT = 5


def number(d: Derivation, value: sp.Expr) -> Form:
    """For a table: exact if it is a plain fraction or holds symbols, and otherwise rounded."""
    return d.show(value) if value.is_Rational else (*d.decimal(value), d.show(value))[0]


def statistic(d: Derivation, value: sp.Expr) -> Form:
    """For a table in which sizes are compared: a decimal, even for a plain fraction."""
    return rounded(value, d.sheet.style) if value.is_number else d.show(value)


def statistics(d: Derivation, *refs: Ref) -> list[Form]:
    d.finds(*refs)
    return [statistic(d, d.sheet[ref]) for ref in refs]


def decimal(setting: sp.Expr) -> Form:
    """A level or a limit, which is written 0.05 even where other numbers are fractions."""
    return show(setting, Style(decimals=True))


def worked(d: Derivation, ref: Ref) -> Form:
    """formula = numbers = result, where a long exact result gives way to its decimal."""
    s = d.sheet
    formula = s.formula(ref)
    is_short = sum(isinstance(n, Num) for n in walk(d.show(s[ref]))) <= MOST_NUMBERS_IN_A_RESULT
    numbers = [] if formula is None else d.numbers(ref, formula)
    chain = d.chain(ref, *numbers, numbers=False, exact=is_short or not s[ref].is_number)
    is_fraction = s[ref].is_Rational and has_head(d.show(s[ref]), "frac")
    if not (isinstance(chain, Chain) and is_fraction) or d.decimal(s[ref]):
        return chain
    return equalities(*chain.operands, statistic(d, s[ref]))


def variable_table(
    d: Derivation, header: Sequence[Inline], columns: Sequence[Sequence[Inline]]
) -> Table:
    """A row for every variable, however many: these are results, and none is left out."""
    s = d.sheet
    names = [[name] for name in s.problem.variables] or [[] for _ in coordinates(s)]
    front: list[Inline] = [say("axis.variable"), *[say("canonical.name")] * len(names[0])]
    lines = zip(coordinates(s), names, *columns, strict=True)
    return Table((*front, *header), tuple((Value(x), *name, *rest) for x, name, *rest in lines))
