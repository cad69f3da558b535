"""Products of vectors gathered again, as a teacher writes them: (a − b)ᵀΣ⁻¹(x − m).

With a symmetric M, uᵀMv is vᵀMu. So the terms that share an M can be factored as if the vectors
were numbers.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import sympy as sp

from symdiscrim.core.algebra import matrix_algebra as algebra
from symdiscrim.core.algebra.exact import lowest_terms
from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.algebra.matrix_algebra import Inner, Terms, Word, joined, terms_of


def is_observation(factor: sp.Basic) -> bool:
    return isinstance(factor, sp.MatrixSymbol) and factor.name == "x"


@lru_cache(maxsize=1024, typed=True)
def gathered(value: Any) -> Any:
    """An equal value that is shorter. It is for showing, since it has left the normal form."""
    if algebra.is_matrix(value):
        return _vector(value) if value.cols == 1 and not value.is_ZeroMatrix else value
    if isinstance(value, algebra.Length):
        return value.func(gathered(value.args[0]), *value.args[1:])
    if not isinstance(value, sp.Basic) or isinstance(value, Inner) or not value.has(Inner):
        return value
    if value.is_Relational:
        return value.func(*map(gathered, value.args), evaluate=False)
    return _sum(value) if value.is_Add else value.func(*map(gathered, value.args))


def _vector(value: sp.MatrixExpr) -> sp.MatrixExpr:
    """Σ⁻¹a − Σ⁻¹b becomes Σ⁻¹(a − b)."""
    by_matrix: dict[Word, Terms] = defaultdict(dict)
    for word, coefficient in terms_of(value).items():
        by_matrix[word[:-1]][word[-1:]] = gathered(coefficient)
    scaled = {matrix: _scale_outside(terms) for matrix, terms in by_matrix.items()}
    return _added([joined((*matrix, rest), scale) for matrix, (scale, rest) in scaled.items()])


def _added(terms: list[sp.MatrixExpr]) -> sp.MatrixExpr:
    return sp.MatAdd(*terms, evaluate=False) if terms[1:] else terms[0]


def _scale_outside(terms: Terms) -> tuple[sp.Expr, sp.MatrixExpr]:
    """A sum of vectors as a multiple of a plainer one. In that, x has the coefficient 1."""
    others = {word: c for word, c in terms.items() if not is_observation(word[0])}
    if 0 < len(others) < len(terms):
        ((x, scale),) = (item for item in terms.items() if item[0] not in others)
        ratio, rest = _scale_outside({w: lowest_terms(c / scale) for w, c in others.items()})
        loose = rest.args if ratio == 1 and rest.is_MatAdd else [joined((rest,), ratio)]
        return scale, _added([x[0], *loose])
    scale = _common_factor(list(terms.values()))
    parts = [(lowest_terms(c / scale), word) for word, c in terms.items()]
    parts.sort(key=lambda part: part[0].could_extract_minus_sign())
    return scale, _added([joined(word, c) for c, word in parts])


def _common_factor(coefficients: list[sp.Expr]) -> sp.Expr:
    """It is negative only if every coefficient is."""
    first = next((c for c in coefficients if not c.could_extract_minus_sign()), coefficients[0])
    ratios = [lowest_terms(c / first) for c in coefficients]
    if all(abs(ratio) == 1 for ratio in ratios):
        return first
    sign = -1 if first.could_extract_minus_sign() else 1
    return sign * (first.as_coeff_Mul()[1] if all(r.is_Rational for r in ratios) else sp.S.One)


def _sum(value: sp.Expr) -> sp.Expr:
    letters: dict[sp.MatrixExpr, sp.Symbol] = defaultdict(sp.Dummy)
    forms: dict[Word, list[sp.Expr]] = defaultdict(list)
    others = []
    for term in value.args:
        coefficient, inner = term.as_independent(Inner, as_Add=False)
        word = inner.args[0].args if isinstance(inner, Inner) else ()
        if word and algebra.transposed(word[1:-1]) == word[1:-1]:
            forms[word[1:-1]].append(coefficient * letters[word[0].arg] * letters[word[-1]])
        else:
            others.append(gathered(term))
    vectors = {letter: vector for vector, letter in letters.items()}
    found = (_products(sp.Add(*terms), middle, vectors) for middle, terms in forms.items())
    return sp.Add(*[term for terms in found for term in terms], *others)


def _products(
    form: sp.Expr, middle: Word, vectors: dict[sp.Symbol, sp.MatrixExpr]
) -> Iterator[sp.Expr]:
    """One product if the form factors, and otherwise its terms by their degree in x."""
    terms = sp.Add.make_args(form)
    sizes = {abs(term.as_independent(*vectors, as_Add=False)[0]) for term in terms}
    factors = [factor.as_base_exp() for factor in sp.Mul.make_args(factored(form))]
    sides = [base for base, power in factors if base.has(*vectors) for _ in range(power)]
    x = [letter for letter, vector in vectors.items() if is_observation(vector)]
    by_degree = sp.sift(terms, lambda term: term.as_powers_dict()[x[0]] if x else 0)
    is_plainer = len(terms) != 2 or len(sizes) == 1 or set(by_degree) == {1}
    has_two_roots = len(set(sides)) == 2 and all(side.has(*x) for side in sides)
    if len(sides) == 2 and is_plainer and not has_two_roots:
        yield _product(lowest_terms(form / sp.Mul(*sides)), sides, middle, vectors)
        return
    for part in by_degree.values() if len(by_degree) > 1 else ([term] for term in terms):
        yield from _products(sp.Add(*part), middle, vectors)


def _product(
    scale: sp.Expr, sides: list[sp.Expr], middle: Word, vectors: dict[sp.Symbol, sp.MatrixExpr]
) -> sp.Expr:
    """scale · uᵀMv, with x on the right. A minus sign in front is used to turn a − b round."""

    def as_vector(side: sp.Expr) -> tuple[sp.Expr, sp.MatrixExpr]:
        ordered = sorted(vectors, key=lambda letter: vectors[letter].name)
        return _scale_outside({(vectors[v],): side.coeff(v) for v in ordered if side.has(v)})

    def place(side: sp.Expr) -> tuple[bool, bool]:
        has_x = any(is_observation(vectors[letter]) for letter in vectors if side.has(letter))
        return has_x, not _is_difference(as_vector(side)[1])

    first, second = sorted(sides, key=place)
    (a, left), (b, right) = as_vector(first), as_vector(second)
    if lowest_terms(scale * a * b).could_extract_minus_sign() and first != second:
        turned = as_vector(-first)
        a, left = (-turned[0], turned[1]) if _is_difference(left) else (a, left)
    return lowest_terms(scale * a * b) * Inner(joined((sp.Transpose(left), *middle, right)))


def _is_difference(vector: sp.MatrixExpr) -> bool:
    return vector.is_MatAdd and any(c.could_extract_minus_sign() for c in terms_of(vector).values())


def with_letters(value: Any) -> Any:
    """Each length replaced by the letter that it is written as."""
    return value.xreplace({each: each.args[1] for each in value.atoms(algebra.Length)})


def in_plain_sympy(value: Any) -> Any:
    """The value in SymPy's own classes alone. A 1×1 product is indexed: (aᵀx)[0, 0]."""
    if isinstance(value, sp.MatrixSymbol):
        return sp.MatrixSymbol(value.name, *value.shape)
    if not value.has(sp.MatrixSymbol) or not value.args:
        return value
    args = [in_plain_sympy(arg) for arg in value.args]
    if isinstance(value, algebra.Scalar):
        return PLAIN[type(value)](args[0])
    is_kept = isinstance(value, sp.MatAdd | sp.MatMul | sp.Rel)
    return value.func(*args, evaluate=False) if is_kept else value.func(*args)


def _entry(product: sp.MatrixExpr) -> sp.Expr:
    """Indexing the product itself would write it out as a sum over its entries."""
    one_by_one = sp.MatrixSymbol("product", 1, 1)
    return one_by_one[0, 0].xreplace({one_by_one: product})


PLAIN = {
    Inner: _entry,
    algebra.Trace: sp.Trace,
    algebra.Determinant: sp.Determinant,
    algebra.Length: sp.sqrt,
}
