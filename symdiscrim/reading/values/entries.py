"""Numbers, vectors, matrices and rows, exactly as they are typed or passed."""

import re
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral, Rational, Real
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.matrices import Matrix, from_rows, vector
from symdiscrim.core.algebra.symbols import name_of, variable
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.forms import Form, Name, Num, walk
from symdiscrim.core.writing.display import FUNCTIONS
from symdiscrim.reading import limits
from symdiscrim.reading.notation import FUNCTION_NAMES, Notation, Unreadable, read_form
from symdiscrim.reading.notation.tokens import fold
from symdiscrim.reading.values import formulas
from symdiscrim.reading.values.magnitudes import check_size, too_many_digits
from symdiscrim.reading.values.typed import as_list, as_text, is_list, quoted

_KINDS = {sp.Add, sp.Mul, sp.Pow, *FUNCTIONS, sp.sin, sp.cos}
X, IDENTITY = Name("x"), Name("I")
_FRACTION = re.compile(r"(-?[0-9]{1,50})(?:/([1-9][0-9]{0,50}))?")
# A comma in a lone quoted number is a decimal comma, unless it could mark thousands, as in 1,234.
_DECIMAL_COMMA = re.compile(r"\s*[-−+]?(?![1-9]\d{0,2},\d{3}\b)\d+,\d+\s*%?\s*")


class Entries:
    """Reads the values of one problem, and holds what they must share: symbols and a size."""

    def __init__(self, symbols: Sequence[str], decimal_comma: bool) -> None:
        self.symbols = formulas.declare(symbols)
        names = frozenset(name.base for name in [X, *self.symbols] if isinstance(name, Name))
        self.notation = Notation(FUNCTION_NAMES - names, names, decimal_comma)
        self._by_spelling = dict(zip(symbols, self.symbols.values(), strict=True))
        self.decimals = False
        self.dimension, self._sized_by = 0, ""
        self._count = self._characters = 0

    def fit(self, size: int, where: str) -> None:
        """The first vector or matrix sets the number of variables, and the rest must agree."""
        if not self.dimension:
            self.dimension, self._sized_by = size, where
        if size != self.dimension:
            why = words(
                "its size is {size}, but {key} has size {p}",
                size=size,
                key=self._sized_by,
                p=self.dimension,
            )
            raise InputError(where, why, "Give every vector and matrix one entry per variable.")

    def is_symbol(self, text: str) -> bool:
        return text in self._by_spelling

    def number(self, value: Any, where: str) -> sp.Expr:
        """A finite real scalar."""
        return _finite(self.scalar(value, where), where)

    def scalar(self, value: Any, where: str, has_x: bool = False) -> sp.Expr:
        """A real scalar, which may be infinite."""
        exact = self._exact(value, where, has_x)
        if isinstance(exact, Matrix):
            raise InputError(where, "one number is needed, not a list", "Remove the brackets.")
        return exact

    def vector(self, value: Any, where: str) -> Matrix:
        table = self.table(value, where)
        if len(table) > 1 and len(table[0]) > 1:
            raise InputError(where, "a vector is needed, not a matrix", "Write such as [1, 2].")
        entries = [entry for row in table for entry in row]
        self._fit_typed(len(entries), where)
        return vector(entries)

    def matrix(self, value: Any, where: str) -> Matrix:
        table = self.table(value, where)
        if len(table) != len(table[0]):
            size = f"{len(table)}×{len(table[0])}"
            why = words("a square matrix is needed, but this is {size}", size=size)
            raise InputError(where, why, "Write a list of rows, such as [[1, 0.5], [0.5, 1]].")
        self._fit_typed(len(table), where)
        return from_rows(table)

    def _fit_typed(self, size: int, where: str) -> None:
        if size > limits.MOST_VARIABLES:
            why = words(
                "there are more variables than the limit of {most}", most=limits.MOST_VARIABLES
            )
            raise InputError(where, why, "Give the observations in a table, with data.")
        self.fit(size, where)

    def table(self, value: Any, where: str) -> list[list[sp.Expr]]:
        """Rows of equal length. A flat list is one column, and a number is one cell."""
        if not is_list(value):
            return self._cells(value, where)
        self._count_numbers(len(value), where)
        table = [self._row(row, where, i) for i, row in enumerate(as_list(value), 1)]
        if not table or not table[0]:
            raise InputError(where, "the list is empty", "Fill it in, or remove the key.")
        for i, row in enumerate(table, 1):
            if len(row) != len(table[0]):
                why = words(
                    "row {i} has {count} entries, but row 1 has {other}",
                    i=i,
                    count=len(row),
                    other=len(table[0]),
                )
                raise InputError(where, why, "Give every row one entry per variable.")
        return table

    def _row(self, row: Any, where: str, i: int) -> list[sp.Expr]:
        if not is_list(row):
            place = words("{where}, entry {i}", where=where, i=i)
            return [cell for line in self._cells(row, place) for cell in line]
        self._count_numbers(len(row) - 1, where)  # the row itself was counted as one
        return [
            self.number(cell, words("{where}, row {i}, entry {j}", where=where, i=i, j=j))
            for j, cell in enumerate(as_list(row), 1)
        ]

    def _cells(self, value: Any, where: str) -> list[list[sp.Expr]]:
        """Read a number as one cell, or a formula whose value is a matrix as its rows."""
        exact = self._exact(value, where)
        rows = exact.tolist() if isinstance(exact, Matrix) else [[exact]]
        return [[_finite(cell, where) for cell in row] for row in rows]

    def _count_numbers(self, numbers: int, where: str) -> None:
        self._count += numbers
        if self._count > limits.MOST_NUMBERS:
            why = words(
                "the problem holds more numbers than the limit of {most}", most=limits.MOST_NUMBERS
            )
            raise InputError(where, why, "Give the observations in a table, with data.")

    def form(self, text: str, where: str) -> Form:
        self._characters += len(text)
        if self._characters > limits.MOST_FORMULA_TEXT:
            why = words(
                "the formulas are past the limit of {most} characters",
                most=limits.MOST_FORMULA_TEXT,
            )
            raise InputError(where, why, "Write plain numbers without quotes.")
        if _DECIMAL_COMMA.fullmatch(fold(as_text(text, where))):
            text = fold(text).replace(",", ".")
        try:
            form = read_form(text, self.notation)
        except Unreadable as error:
            why = words("in {text}, {why}", text=quoted(text), why=error.why)
            raise InputError(where, why, error.fix) from None
        numerals = (node.value for node in walk(form) if isinstance(node, Num))
        self.decimals = self.decimals or any(int(n.as_tuple().exponent) < 0 for n in numerals)
        return form

    def evaluated(self, form: Form, where: str, has_x: bool = False) -> Any:
        """A scalar or a matrix. Once the size is known, I is the identity."""
        scope: dict[Form, Any] = {X: variable("x")} if has_x else {}
        if self.dimension and (uses := list(walk(form)).count(IDENTITY)):
            self._fit_typed(self.dimension, where)
            self._count_numbers(uses * self.dimension, where)
            scope[IDENTITY] = Matrix.eye(self.dimension) if self.dimension > 1 else sp.S.One
        try:
            return _checked(formulas.value_of(form, scope | self.symbols))
        except InputError as error:
            raise InputError(where, error.why, error.fix) from None

    def _exact(self, value: Any, where: str, has_x: bool = False) -> Any:
        if isinstance(value, str):
            if not value.strip():
                raise InputError(where, "an entry is empty", "Fill it in.")
            if value in self._by_spelling:
                return self._by_spelling[value]
            if plain := _FRACTION.fullmatch(value):
                return sp.Rational(int(plain[1]), int(plain[2] or 1))
            return self.evaluated(self.form(value, where), where, has_x)
        if isinstance(value, Form):
            value = self.evaluated(value, where, has_x)
        try:
            is_sympy = isinstance(value, sp.Expr)
            exact = self._from_sympy(value, has_x) if is_sympy else self._from_python(value)
            check_size(exact)
            return exact
        except InputError as error:
            raise InputError(where, error.why, error.fix) from None

    def _from_python(self, value: Any) -> sp.Expr:
        if isinstance(value, bool) or not isinstance(value, int | Decimal | Real):
            fix = 'Write a number, or a formula in quotes such as "2/3".'
            raise InputError("", words("a number is needed, not {value}", value=quoted(value)), fix)
        if isinstance(value, int | Integral):
            return sp.Integer(int(value))
        if isinstance(value, Rational):
            return sp.Rational(value.numerator, value.denominator)
        digits = value if isinstance(value, Decimal) else Decimal(str(value).removesuffix(".0"))
        if digits.is_nan():
            raise InputError("", "a number is missing (NaN)", "Fill it in.")
        if digits.is_infinite():
            return sp.oo if digits > 0 else -sp.oo
        _, figures, exponent = digits.as_tuple()
        if max(len(figures), abs(int(exponent))) > limits.MOST_DIGITS:
            raise too_many_digits()
        self.decimals = self.decimals or int(exponent) < 0
        return sp.Rational(*digits.as_integer_ratio())

    def _from_sympy(self, value: sp.Expr, has_x: bool) -> sp.Expr:
        """A caller's SymPy value, in the problem's own symbols and with its floats made exact."""
        scope = self.symbols | ({X: variable("x")} if has_x else {})
        if not all(node.is_Atom or type(node) in _KINDS for node in sp.preorder_traversal(value)):
            raise InputError("", "this SymPy value is not a number or a formula")
        ours = {number: self._from_python(float(number)) for number in value.atoms(sp.Float)}
        for symbol in value.free_symbols:
            if name_of(symbol.name) not in scope:
                raise formulas.unknown_symbol(symbol.name, scope)
            ours[symbol] = scope[name_of(symbol.name)]
        check_size(value)
        return _checked(value.xreplace(ours))


def _finite(value: sp.Expr, where: str) -> sp.Expr:
    if not value.is_Rational and value.has(sp.oo, -sp.oo):
        raise InputError(where, "it is infinite", "Only the ends of a support may be.")
    return value


def _checked(value: Any) -> Any:
    if value.has(sp.nan, sp.zoo, sp.I, sp.AccumBounds):
        raise InputError("", "it is not a real number")
    if isinstance(value, Matrix):
        return value.applyfunc(_checked)
    if value.is_number and value.is_extended_real is False:
        raise InputError("", "it is not a real number")
    return tidy(value) if value.is_number else value
