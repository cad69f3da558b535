"""Whether a typed formula is a density: real, finite, never negative, and of integral 1."""

from collections.abc import Iterator

import sympy as sp

from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.families.family import LINE
from symdiscrim.core.problem import Piece, Problem
from symdiscrim.methods.univariate.charts import compare
from symdiscrim.methods.univariate.laws import Law, has_symbols
from symdiscrim.methods.univariate.solving import Span, sign_chart
from symdiscrim.methods.univariate.terms import x

TRIAL_VALUES = 3
TOLERANCE = 1e-15  # of an integral found by quadrature
NUMBERS = Assumptions()


def check_density(problem: Problem, pieces: tuple[Piece, ...], where: str) -> None:
    """With symbols, the check is made at some of the values that the assumptions allow."""
    parts = [(piece.formula, piece.low, piece.high) for piece in pieces]
    is_symbolic = any(has_symbols(*part) for part in parts)
    for values in (
        problem.assumptions.samples(problem.symbols, TRIAL_VALUES) if is_symbolic else [{}]
    ):
        trial = tuple(Piece(*[each.xreplace(values) for each in part]) for part in parts)
        for why in _faults(Law.of_pieces(NUMBERS, trial)):
            given = ", ".join(f"{symbol} = {value}" for symbol, value in values.items())
            if given:
                fix = "Correct the formula, or narrow the symbols with `assume`."
                raise InputError(where, words("with {given}, {why}", given=given, why=why), fix)
            raise InputError(where, why, "Correct the formula or its `support`.")


def _faults(law: Law) -> Iterator[str]:
    for low, high, formula in law.parts(LINE):
        for node in sp.postorder_traversal(formula):
            if (node.is_Pow or isinstance(node, sp.log)) and node.args[0].has(x):
                yield from _undefined(node, (low, high))
        for where in _negative(formula, (low, high)):
            yield words("it is negative {where}", where=where)
    total = law.mass(LINE)
    if abs(total - 1) > TOLERANCE if total.is_Float else compare(NUMBERS, total, sp.S.One):
        size = "" if total.is_Number else f" ≈ {total.evalf(10)}"
        shown = f"{total if total.is_Float else _text(total)}{size}"
        yield words("its integral is {total}, not 1", total=shown)


def _undefined(call: sp.Expr, span: Span) -> Iterator[str]:
    if not (call.is_Pow and call.exp.is_Integer):
        for where in _negative(call.args[0], span):
            yield words("it is not a real number {where}", where=where)
    elif call.exp < 0:
        for cut in sign_chart(NUMBERS, call.base, span).cuts:
            yield words("it is infinite at {place}", place=_text(cut))


def _negative(function: sp.Expr, span: Span) -> list[str]:
    spans = sign_chart(NUMBERS, function, span).spans()
    return [
        words("between {low} and {high}", low=_text(low), high=_text(high))
        for low, high, sign in spans
        if sign < 0
    ]


def _text(value: sp.Expr) -> str:
    return str(value.evalf(10) if value.has(sp.Float) else value).replace("**", "^")
