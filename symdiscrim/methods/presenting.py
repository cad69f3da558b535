"""Values in the working: exact while that is short, and otherwise in decimals."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core.algebra.estimates import error_bound
from symdiscrim.core.forms import (
    Chain,
    Form,
    Num,
    Value,
    children,
    has_head,
    is_rounded,
    lift,
    op,
    relate,
    rewrite,
    walk,
)
from symdiscrim.core.outcomes import decoded
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.core.writing.carrying import with_enough_digits
from symdiscrim.core.writing.derivation import Cells, Derivation, equalities, table
from symdiscrim.core.writing.display import show
from symdiscrim.core.writing.numerals import Style, rounded
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.methods.kinds import is_worked, require
from symdiscrim.methods.notation import coordinates, label

if TYPE_CHECKING:
    from symdiscrim.core.algebra.rows import Rows

FINEST_ACCURACY = sp.Rational(1, 10**10)
MOST_NUMBERS_IN_A_RESULT = 5
MOST_CLASSES_WORKED = 6
MOST_ROWS_WORKED = {"answers": 0, "exam": 12, "full": 24}
MOST_LISTED = 8  # variables or classes, for a display of each mean and each scatter


def accuracy(s: Sheet, refs: Iterable[Ref]) -> Form:
    """A power of ten that bounds the error of each cell."""
    bound = max(FINEST_ACCURACY, *[error_bound(s[ref]) for ref in refs])
    return lift(10) ** int(sp.ceiling(sp.log(bound, 10)))


def in_brief(d: Derivation, value: sp.Expr) -> Form:
    """The decimal, unless the exact value shows its size."""
    return next(iter(d.decimal(value)), None) or d.show(value)


def valued(d: Derivation, name: Form, value: sp.Expr) -> Form:
    """name = value ≈ decimal"""
    return equalities(name, d.show(value), *d.decimal(value))


def is_short(d: Derivation, value: sp.Expr, most: int) -> bool:
    """Whether it is written exactly, in at most so many nodes."""
    if value.has(sp.Float):
        return False
    form = d.show(value)
    return not is_rounded(form) and sum(1 for _ in walk(form)) <= most


def from_decimals(d: Derivation, ref: Ref, route: str | None = None) -> Form:
    """formula ≈ numbers ≈ result, with decimals put in for whatever is not a plain fraction."""
    s = d.sheet
    formula = ref.quantity.routes[route](s, *ref.index) if route else s.formula(ref)
    if formula is None or not s[ref].is_number or s[ref].is_Rational:
        return d.chain(ref, numbers=s[ref].is_Rational)
    numbers = with_enough_digits(s, ref, partial(_decimals_in, formula))
    return d.chain(ref, *numbers, route=route, numbers=False, exact=False)


def _decimals_in(formula: Form, s: Sheet) -> Form:
    def number(node: Form) -> Form | None:
        if has_head(node, "shorthand"):
            return rewrite(children(node)[1], number)
        if not isinstance(node, Ref | Value):
            return None
        value = s.evaluate(node)
        is_plain = value.is_Rational or not value.is_number or (value.is_Float and value.is_zero)
        return (show if is_plain else rounded)(value, s.style)

    return rewrite(formula, number)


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


def compared(s: Sheet, chain: Form, ref: Ref, level: Form) -> Form:
    """The chain that finds a cell, ending in "> level" or "< level" if the order is known."""
    order = s.sign(s.evaluate(ref - level))
    if not (order and isinstance(chain, Chain)):
        return chain
    return Chain((*chain.operands, level), (*chain.relations, ">" if order > 0 else "<"))


def abreast(*chains: Form) -> Form:
    """Related results on one line. The layout breaks it between them if it is too wide."""
    return op("list", *chains) if len(chains) > 1 else chains[0]


def variable_table(
    d: Derivation, header: Sequence[Inline], columns: Sequence[Sequence[Inline]]
) -> Table:
    """A row for every variable, however many: these are results, and none is left out."""
    s = d.sheet
    names = [[name] for name in s.problem.variables] or [[] for _ in coordinates(s)]
    front: list[Inline] = [say("axis.variable"), *[say("canonical.name")] * len(names[0])]
    lines = zip(coordinates(s), names, *columns, strict=True)
    return Table((*front, *header), tuple((Value(x), *name, *rest) for x, name, *rest in lines))


def is_written_out(d: Derivation) -> bool:
    """Whether polynomials in x are short enough to print in the working."""
    return is_worked(d.sheet) or d.depth == "full"


def is_small(d: Derivation) -> bool:
    """Whether the rows are few enough to add up in print."""
    s = d.sheet
    return s.problem.has_rows and is_worked(s) and s.problem.size <= MOST_ROWS_WORKED[d.depth]


def is_large(s: Sheet) -> bool:
    return max(s.problem.dimension, len(s.classes)) > MOST_LISTED


def rows_of(s: Sheet, k: int) -> list[Matrix]:
    return list(map(own_rows(s, k).row, range(len(own_rows(s, k)))))


def as_typed(s: Sheet, row: Iterable[sp.Expr]) -> list[Form]:
    """The entries of an observation, with each outcome under its own name."""
    return list(map(Value, decoded(s.problem.outcomes, row) if s.problem.outcomes else row))


def assigned_to(labels: tuple[str, ...]) -> list[Inline]:
    return [say("statement.assigned_to", label=name) for name in labels]


def definition(d: Derivation, ref: Ref) -> Form:
    """symbol = formula"""
    return relate(ref, "=", ref.quantity.rule(d.sheet, *ref.index))


def class_table(s: Sheet, header: Cells, row: Callable[[int], Cells], of: str = "class") -> Table:
    """A row for every class, which is headed as the "class" or as the "true_class"."""
    rows = tuple((label(s, k), *row(k)) for k in s.classes)
    return Table((say(f"statement.{of}"), *header), rows)


def row_table(s: Sheet, header: Cells, row: Callable[..., Cells]) -> Table:
    """A row for each observation. `row` takes its class and its position in the class."""
    every = [(k, i) for k, group in enumerate(s.problem.groups) for i in range(group.n or 0)]
    return table([say("statement.class"), *header], every, lambda at: [label(s, at[0]), *row(*at)])


def own_rows(s: Sheet, k: int) -> "Rows":
    rows = s.problem.groups[k].rows or s.problem.groups[k].records
    require(rows is not None, "it needs the observations", "Give each class `rows`, or `data`.")
    assert rows is not None
    return rows
