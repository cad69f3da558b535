"""The answers of a problem by name, as plain SymPy values and as JSON."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from math import isfinite
from typing import Any

import sympy as sp

from symdiscrim.core.algebra import matrices
from symdiscrim.core.algebra.estimates import Estimate, digits_of
from symdiscrim.core.algebra.gathering import gathered, in_plain_sympy
from symdiscrim.core.algebra.matrices import Matrix, as_matrix, is_rational
from symdiscrim.core.algebra.rationals import is_wide
from symdiscrim.core.algebra.symbols import Quantile
from symdiscrim.core.errors import InputError
from symdiscrim.core.sheet import Quantity, Ref, Sheet, nested
from symdiscrim.core.writing.derivation import shown
from symdiscrim.core.writing.numerals import true_digits
from symdiscrim.documents.formulas.latex import latex
from symdiscrim.methods.catalogue import ANSWERS, answer_in
from symdiscrim.methods.plan import read_answer

VECTORS = ("vector", "direction", "signless")
DOUBLE_DIGITS = 15
MOST_TERMS_SORTED = 12


class MissingAnswer(KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Answers(Mapping[str, Any]):
    """Iterating gives the answers asked for. Any other is derived when it is looked up."""

    def __init__(self, sheet: Sheet, asked: Iterable[Quantity]) -> None:
        self.sheet, self.asked = sheet, tuple(quantity.answer or "" for quantity in asked)
        self._read: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._read:
            if name not in ANSWERS:
                raise MissingAnswer(f'there is no answer called "{name}"')
            try:
                self._read[name] = read_answer(self.sheet, self._quantity(name), self._value)
            except InputError as error:
                raise MissingAnswer(str(error)) from None
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.asked)

    def __len__(self) -> int:
        return len(self.asked)

    def __repr__(self) -> str:
        return repr(dict(self))

    def json(self) -> dict[str, Any]:
        return {name: self._json(name) for name in self}

    def exact_and_decimal(self, name: str) -> tuple[Any, Any]:
        """Text that SymPy reads, and numbers; each None where the answer has no such form."""
        of = self._quantity(name)
        values = _listed(self[name], of.kind in VECTORS)
        scalars = [leaf for leaf in _leaves(values) if isinstance(leaf, sp.Basic)]
        has_closed_form = not any(leaf.has(sp.Float) for leaf in scalars)
        has_letters = any(leaf.free_symbols or leaf.is_Matrix for leaf in scalars)
        is_numeric = of.kind != "label" and not has_letters
        exact = (
            _mapped(int if of.kind == "count" else exact_text, values) if has_closed_form else None
        )
        return exact, _mapped(_decimal, values) if is_numeric else None

    def for_check(self) -> "Answers":
        """The same, but a wide matrix stays in FLINT: NumPy needs only its floats."""
        return _Held(self.sheet, map(self._quantity, self.asked))

    def _quantity(self, name: str) -> Quantity:
        return answer_in(self.sheet.problem, name)

    def _value(self, ref: Ref) -> Any:
        if self.sheet.problem.space:
            return _plain(in_plain_sympy(gathered(self.sheet[ref])))
        is_array = ref.quantity.kind in (*VECTORS, "matrix")
        return _plain(as_matrix(self.sheet[ref]) if is_array else self.sheet[ref])

    def _json(self, name: str) -> dict[str, Any]:
        exact, decimal = self.exact_and_decimal(name)
        of = self._quantity(name)
        written = nested(self.sheet, of, lambda ref: latex(shown(self.sheet, ref)))
        entry = {"exact": exact, "decimal": decimal, "latex": written}
        if exact is None and decimal is None:
            values = _listed(self[name], of.kind in VECTORS)
            entry["approximate"] = _mapped(_approximate_text, values)
        return entry


class _Held(Answers):
    def _value(self, ref: Ref) -> Any:
        value = self.sheet.held(ref)
        return value if is_wide(value) else super()._value(ref)


def _plain(value: Any) -> Any:
    """Return the value with lists for tuples, and symbols equal to those of `sympy.symbols`."""
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, sp.Rel):
        return value.func(*map(_plain, value.args), evaluate=False)
    if not isinstance(value, sp.Basic) or value.is_Rational:
        return value
    if isinstance(value, Matrix) and is_rational(value):
        return value
    value = _without_estimates(value).xreplace({q: q.by_erfinv() for q in value.atoms(Quantile)})
    scalars = (
        symbol for symbol in value.free_symbols if not (symbol.is_Matrix or symbol.is_integer)
    )
    return value.xreplace({symbol: sp.Symbol(symbol.name) for symbol in scalars})


def _without_estimates(value: sp.Basic) -> sp.Basic:
    """Replace each constant that holds an estimate by a Float of its correct digits."""
    if not value.has(Estimate):
        return value
    if isinstance(value, Matrix):
        return value.applyfunc(_without_estimates)
    if value.is_number:
        return true_digits(value)
    if not (value.is_Add or value.is_Mul):
        return value.func(*map(_without_estimates, value.args))
    numbers = defaultdict(list)
    for term in sp.Add.make_args(value):
        number, rest = term.as_independent(*value.free_symbols, as_Add=False)
        numbers[sp.Mul(*map(_without_estimates, sp.Mul.make_args(rest)))].append(number)
    return sp.Add(*[_without_estimates(sp.Add(*found)) * rest for rest, found in numbers.items()])


def _mapped(function: Any, value: Any) -> Any:
    """Apply the function to each entry of nested dicts and lists."""
    if isinstance(value, dict):
        return {key: _mapped(function, item) for key, item in value.items()}
    return (
        [_mapped(function, item) for item in value] if isinstance(value, list) else function(value)
    )


def _listed(values: Any, flat: bool) -> Any:
    def unpack(value: Any) -> Any:
        if not isinstance(value, Matrix):
            return value
        return list(matrices.flat(value)) if flat else list(map(list, matrices.table_of(value)))

    return _mapped(unpack, values)


def _leaves(value: Any) -> list[Any]:
    found: list[Any] = []
    _mapped(found.append, value)
    return found


def exact_text(value: Any) -> str:
    """Text that SymPy reads back, however many digits it takes."""
    return value if isinstance(value, str) else _Printer().doprint(value)


def _approximate_text(value: sp.Expr) -> str:
    """A formula in decimals, with no more digits than its estimates carry."""
    digits = min([DOUBLE_DIGITS, *map(digits_of, value.atoms(sp.Float))])
    if not isinstance(value, sp.Expr):  # a condition
        return str(value.xreplace({n: n.evalf(digits) for n in value.atoms(sp.Float)}))
    return str(value.evalf(digits))


class _Printer(sp.StrPrinter):  # type: ignore[misc]
    """Prints integers through Decimal, which has no limit on their length."""

    def _print_Add(self, total: sp.Expr, order: str | None = None) -> str:
        """Sorting the terms of a long sum takes more time than deriving it."""
        is_long = len(total.args) > MOST_TERMS_SORTED
        return str(super()._print_Add(total, "none" if is_long else order))

    def _print_Identity(self, matrix: sp.Identity) -> str:
        return f"Identity({matrix.rows})"

    def _print_ZeroMatrix(self, matrix: sp.ZeroMatrix) -> str:
        return f"ZeroMatrix({matrix.rows}, {matrix.cols})"

    def _print_Integer(self, number: sp.Integer) -> str:
        return str(Decimal(int(number.p)))

    def _print_Rational(self, number: sp.Rational) -> str:
        return f"{Decimal(int(number.p))}/{Decimal(int(number.q))}"


def _decimal(value: sp.Expr) -> float | str:
    """JSON has no infinity, so an unbounded end stays "oo"."""
    if value.is_Rational and abs(value.p) < value.q << 1000:
        return int(value.p) / int(value.q)
    number = float(str(value) if value.is_Float else value.evalf(25, maxn=1000))
    return number if isfinite(number) else str(value.evalf(17))
