"""Vectors and matrices of any size, as SymPy's matrix expressions in one normal form.

A value is multiplied out into words, such as Σ⁻¹a, each with a scalar coefficient. A word that is
1×1 is a scalar, `Inner`, so the algebra of scalars serves for the rest.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.exact import logarithm, lowest_terms, tidy
from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.algebra.symbols import Phi
from symdiscrim.core.errors import Undefined
from symdiscrim.core.evaluation import EXACT, Arithmetic

Word = tuple[sp.MatrixExpr, ...]  # symbols, their transposes and powers, and inverses of sums
Terms = dict[Word, sp.Expr]
DIMENSION = sp.Symbol("p", integer=True, positive=True)
IDENTITY = sp.Identity(DIMENSION)
GREATEST_POWER = 6
MOST_TERMS = 2000


class Symmetric(sp.MatrixSymbol):  # type: ignore[misc]
    """A symmetric, positive definite matrix."""


class Scalar(sp.Function):  # type: ignore[misc]
    """A number that is made of vectors and matrices."""

    is_commutative = is_real = True
    is_number = False


class Inner(Scalar):
    """A 1×1 product, such as aᵀΣ⁻¹x."""


class Trace(Scalar):
    pass


class Determinant(Scalar):
    pass


class Length(Scalar):
    """The root of a positive quadratic form. It is written as its second argument, such as Δ."""

    is_positive = True


def vector_symbol(name: str, size: sp.Symbol = DIMENSION) -> sp.MatrixSymbol:
    return sp.MatrixSymbol(name, size, 1)


def matrix_symbol(name: str, is_symmetric: bool, size: sp.Symbol = DIMENSION) -> sp.MatrixSymbol:
    """Every matrix symbol is taken to be invertible."""
    return (Symmetric if is_symmetric else sp.MatrixSymbol)(name, size, size)


def is_matrix(value: Any) -> bool:
    """Whether it is a vector or matrix in symbols, as opposed to a table of entries."""
    return isinstance(value, sp.MatrixExpr) and not isinstance(value, sp.MatrixBase)


def terms_of(value: sp.MatrixExpr) -> Terms:
    """The coefficient of each word. The identity is the empty word."""
    found = {}
    for term in () if value.is_ZeroMatrix else value.args if value.is_MatAdd else [value]:
        factors = term.args if term.is_MatMul else (term,)
        word = tuple(f for f in factors if is_matrix(f) and not f.is_Identity)
        found[word] = sp.Mul(*[f for f in factors if not is_matrix(f)])
    return found


def joined(word: Word, coefficient: sp.Expr = sp.S.One) -> sp.MatrixExpr:
    """The product as it stands, which SymPy's operators would rearrange."""
    factors = word if coefficient == 1 else (coefficient, *word)
    return sp.MatMul(*factors, evaluate=False) if factors[1:] else factors[0]


def combined(terms: Iterable[tuple[Word, sp.Expr]], shape: tuple[Any, Any]) -> Any:
    """The sum, with like terms collected. One that is 1×1 is a scalar."""
    if shape == (1, 1):
        return sp.Add(*[c * _inner(word) for word, c in terms])
    like: dict[Word, list[sp.Expr]] = defaultdict(list)
    for word, coefficient in terms:
        like[word].append(coefficient)
    sums = ((word, tidy(sp.Add(*like[word]))) for word in sorted(like, key=word_order))
    kept = [joined(word or (sp.Identity(shape[0]),), c) for word, c in sums if c != 0]
    if len(kept) < 2:
        return kept[0] if kept else sp.ZeroMatrix(*shape)
    return sp.MatAdd(*kept, evaluate=False)


@lru_cache(maxsize=4096)
def word_order(word: Word) -> tuple[Any, ...]:
    """The observation x sorts after the parameters, so that aᵀx is preferred to xᵀa."""
    names = [min(symbol.name for symbol in factor.atoms(sp.MatrixSymbol)) for factor in word]
    return not word, len(word), [(name == "x", name) for name in names], sp.srepr(word)


def _inner(word: Word) -> sp.Expr:
    """A number is its own transpose, so uᵀMv and vᵀMᵀu get one spelling."""
    return Inner(joined(min(word, transposed(word), key=word_order)))


def _base_and_power(factor: sp.MatrixExpr) -> tuple[sp.MatrixExpr, sp.Rational]:
    return (factor.base, factor.exp) if isinstance(factor, sp.MatPow) else (factor, sp.S.One)


def _raised(base: sp.MatrixExpr, power: sp.Rational) -> Word:
    return () if power == 0 else (base,) if power == 1 else (sp.MatPow(base, power),)


def transposed(word: Word) -> Word:
    def flipped(base: sp.MatrixExpr) -> sp.MatrixExpr:
        if isinstance(base, sp.MatrixSymbol):
            return base if isinstance(base, Symmetric) else sp.Transpose(base)
        return base.arg if isinstance(base, sp.Transpose) else transpose(base)

    factors = map(_base_and_power, reversed(word))
    return tuple(each for base, power in factors for each in _raised(flipped(base), power))


def transpose(value: Any) -> Any:
    if not is_matrix(value):
        return value
    terms = [(transposed(word), c) for word, c in terms_of(value).items()]
    return combined(terms, value.shape[::-1])


def _concatenated(left: Word, right: Word) -> tuple[Word, sp.Expr]:
    """Powers that meet are added, and a part uᵀMv comes outside as a scalar."""
    while left and right and left[-1].cols == left[-1].rows:
        (base, power), (other, more) = _base_and_power(left[-1]), _base_and_power(right[0])
        if base != other:
            break
        left, right = left[:-1], (*_raised(base, power + more), *right[1:])
    word = (*left, *right)
    start = next((i for i, factor in enumerate(word) if factor.rows == 1), len(word))
    end = next((i + 1 for i in range(start, len(word)) if word[i].cols == 1), None)
    if end is None or (start, end) == (0, len(word)):
        return word, sp.S.One
    rest, scalar = _concatenated(word[:start], word[end:])
    return rest, scalar * _inner(word[start:end])


def times(left: Any, right: Any) -> Any:
    if not is_matrix(right):
        left, right = right, left
    if not is_matrix(right):
        return left * right
    if not is_matrix(left):
        return combined([(word, left * c) for word, c in terms_of(right).items()], right.shape)
    if left.cols != right.rows:
        raise Undefined(why="matrices of these sizes cannot be multiplied")
    firsts, seconds = terms_of(left), terms_of(right)
    if len(firsts) * len(seconds) > MOST_TERMS:
        raise Undefined(why="the power is too large", fix="Write a smaller exponent.")
    pairs = ((_concatenated(u, v), a * b) for u, a in firsts.items() for v, b in seconds.items())
    return combined([(word, c * more) for (word, more), c in pairs], (left.rows, right.cols))


def _product(*factors: Any) -> Any:
    """In x uᵀv and in uᵀv x alike, a row meets its column first."""
    done: list[Any] = []
    for factor in factors:
        is_run = done and is_matrix(done[-1]) and is_matrix(factor) and done[-1].cols == factor.rows
        done.append(times(done.pop(), factor) if is_run else factor)
    return reduce(times, done)


def _sum(*values: Any) -> Any:
    """The number 0 serves for a zero vector or matrix."""
    shapes = {value.shape if is_matrix(value) else (1, 1) for value in values if value != 0}
    if len(shapes) > 1:
        raise Undefined(why="terms of different sizes cannot be added")
    if not any(map(is_matrix, values)):
        return sp.Add(*values)
    return combined([t for v in values if v != 0 for t in terms_of(v).items()], shapes.pop())


def _square_terms(value: sp.MatrixExpr) -> Terms:
    if value.rows != value.cols:
        raise Undefined(why="only a square matrix has powers, and only whole ones")
    return terms_of(value)


def _as_one_word(value: sp.MatrixExpr) -> tuple[Word, sp.Expr]:
    """A sum becomes one factor, scaled so that its first coefficient is 1."""
    terms = _square_terms(value)
    word, scale = next(iter(terms.items()), ((), sp.S.Zero))
    if len(terms) > 1:
        return (times(1 / scale, value),), scale
    is_singular = any(factor.cols == 1 for factor in word)
    return ((), sp.S.Zero) if is_singular else (word, scale)


def inverse(value: sp.MatrixExpr) -> sp.MatrixExpr:
    word, scale = _as_one_word(value)
    if scale == 0:
        raise Undefined(why="a singular matrix has no inverse")
    factors = [_base_and_power(factor) for factor in reversed(word)]
    inverted = [f for base, power in factors for f in _inverted(base, power)]
    return _product(1 / scale, sp.Identity(value.rows), *inverted)


def _inverted(base: sp.MatrixExpr, power: sp.Rational) -> Word:
    """Only a negative power leaves a sum in one piece."""
    return (base,) * int(-power) if base.is_MatAdd and power < 0 else _raised(base, -power)


def _power(base: Any, exponent: Any) -> Any:
    if is_matrix(exponent):
        raise Undefined(why="a matrix stands where a number must")
    if not is_matrix(base):
        return EXACT.operations["power"](base, exponent)
    if isinstance(base, Symmetric) and exponent.is_Rational and exponent != 0:
        return _raised(base, exponent)[0]
    if not exponent.is_Integer or base.rows != base.cols:
        raise Undefined(why="only a square matrix has powers, and only whole ones")
    if abs(exponent) > GREATEST_POWER:
        raise Undefined(why="the power is too large", fix="Write a smaller exponent.")
    factor = inverse(base) if exponent < 0 else base
    return _product(sp.Identity(base.rows), *[factor] * abs(exponent))


def _determinant(value: Any) -> sp.Expr:
    """|cAB| = cᵖ|A||B|, and |Aᵀ| = |A|."""
    if not is_matrix(value):
        return value
    if value.rows != value.cols:
        raise Undefined(why="only a square matrix has a determinant")
    word, scale = _as_one_word(value)
    factors = map(_base_and_power, word)
    sizes = [Determinant(b.arg if isinstance(b, sp.Transpose) else b) ** n for b, n in factors]
    return sp.Mul(scale**value.rows, *sizes)


def _trace(value: Any) -> sp.Expr:
    if not is_matrix(value):
        return value
    if value.rows != value.cols:
        raise Undefined(why="only a square matrix has a trace")
    return sp.Add(*[c * _word_trace(word, value.rows) for word, c in terms_of(value).items()])


def _word_trace(word: Word, size: sp.Expr) -> sp.Expr:
    """The factors may be moved round in a circle."""
    turns = [
        _concatenated(w[i:], w[:i])[0] for w in (word, transposed(word)) for i in range(len(w))
    ]
    if row_first := next((turn for turn in turns if turn and turn[0].rows == 1), None):
        return _inner(row_first)
    shortest = min(turns, key=lambda turn: (len(turn), word_order(turn)), default=())
    if len(shortest) < len(word):
        return _word_trace(shortest, size)
    return Trace(joined(shortest)) if word else size


def _logarithm(value: Any) -> sp.Expr:
    """The number of variables comes outside: log(cᵖ|A|) = p log c + log|A|."""
    _require_scalars(value)
    factors = [factor.as_base_exp() for factor in sp.Mul.make_args(value)]
    sizes = {size for _, power in factors for size in power.free_symbols if size.is_integer}
    raised = [(base, power) for base, power in factors if power.has(*sizes) and base != sp.E]
    if len(sizes) != 1 or any((power / next(iter(sizes))).has(*sizes) for _, power in raised):
        return EXACT.operations["log"](value)
    (size,) = sizes
    scale = lowest_terms(sp.Mul(*[base ** (power / size) for base, power in raised]))
    rest = sp.Mul(*[base**power for base, power in factors if (base, power) not in raised])
    return size * logarithm(scale) + EXACT.operations["log"](rest)


def _require_scalars(*values: Any) -> None:
    if any(map(is_matrix, values)):
        raise Undefined(why="a matrix stands where a number must")


def _on_scalars(head: str) -> Any:
    def apply(*values: Any) -> Any:
        _require_scalars(*values)
        return EXACT.operations[head](*values)

    return apply


MATRICES = Arithmetic(
    EXACT.numeral,
    lambda value: value,
    {head: _on_scalars(head) for head in ("sqrt", "exp", "Phi", "quantile", "min", "max")}
    | {
        "sum": _sum,
        "neg": lambda value: times(sp.S.NegativeOne, value),
        "product": _product,
        "frac": lambda top, bottom: _product(top, _power(bottom, sp.S.NegativeOne)),
        "power": _power,
        "transpose": transpose,
        "log": _logarithm,
        "abs": lambda value: _determinant(value) if is_matrix(value) else sp.Abs(value),
        "det": _determinant,
        "trace": _trace,
        "bracket": lambda value: value,
        "box": lambda value: value,
    },
)


def are_equal(left: Any, right: Any) -> bool:
    """True if multiplying out proves it. Whatever has a logarithm is taken to be positive."""
    gap = _sum(left, times(sp.S.NegativeOne, right))
    return gap == 0 or all(map(_is_zero, terms_of(gap).values() if is_matrix(gap) else [gap]))


def _is_zero(value: sp.Expr) -> bool:
    def split(inside: sp.Expr) -> sp.Expr:
        return sp.expand_log(sp.log(sp.powsimp(factored(inside))), force=True)

    for length in value.atoms(Length):
        value = _through_length(value, length)
    value = value.replace(Phi, lambda z: Phi(tidy(z))).replace(sp.log, split)
    value = value.replace(sp.exp, lambda power: sp.expand_power_exp(sp.exp(tidy(power))))
    return bool(tidy(value) == 0 or factored(tidy(value)) == 0)


def _through_length(value: sp.Expr, length: Length) -> sp.Expr:
    """Solve Δ² = its form for one of the products in it, and put that in."""
    root, square = sp.Dummy(positive=True), length.args[0]
    inner = min(square.atoms(Inner), key=sp.srepr)
    slope = square.coeff(inner)
    solved = inner + (root**2 - square) / slope
    return value.xreplace({length: root}).xreplace({inner: tidy(solved)})
