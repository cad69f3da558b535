"""The structure of one term, from latex2sympy2's grammar.

A skeleton is a term with "a" for each operand: "a*a/-a a". The grammar sees no name, number or
function, so it cannot misread one, and each skeleton is parsed only once.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, TypeAlias

from symdiscrim.core.forms import Form, Head, Op

Shape: TypeAlias = "tuple[Head, tuple[Shape, ...]] | None"  # None stands for an operand

# One or two operands can be joined in only one way, and need no parser.
_PAIR = (None, None)
_PLAIN: dict[str, Shape] = {
    "a": None,
    "aa": ("product", _PAIR),
    "a*a": ("product", _PAIR),
    "a/a": ("frac", _PAIR),
}
_LATEX = str.maketrans({"a": "1 ", "*": r"\cdot "})


def fill(skeleton: str, operands: list[Form]) -> Form:
    return _filled(_PLAIN[skeleton] if skeleton in _PLAIN else _parse(skeleton), iter(operands))


def _filled(shape: Shape, operands: Iterator[Form]) -> Form:
    if shape is None:
        return next(operands)
    return Op(shape[0], tuple([_filled(part, operands) for part in shape[1]]))


@lru_cache(maxsize=4096)
def _parse(skeleton: str) -> Shape:
    """Only the grammar's rule for terms is run, in the mode that takes linear time."""
    from latex2sympy2.parser import CommonTokenStream, InputStream, PSLexer, PSParser

    parser = PSParser(CommonTokenStream(PSLexer(InputStream(skeleton.translate(_LATEX)))))
    parser._interp.predictionMode = type(parser._interp.predictionMode).SLL
    return _product(parser.mp())


def _product(node: Any) -> Shape:
    if node.unary():
        return _signed(node.unary())
    left, right = map(_product, node.mp())
    if node.DIV():
        return "frac", (left, right)
    return "product", (*_factors(left), *_factors(right))


def _signed(node: Any) -> Shape:
    if node.SUB():
        return "neg", (_signed(node.unary()),)
    count = len(node.postfix())
    return None if count == 1 else ("product", (None,) * count)


def _factors(shape: Shape) -> tuple[Shape, ...]:
    return shape[1] if shape and shape[0] == "product" else (shape,)
