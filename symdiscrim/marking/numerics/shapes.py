"""What kind of thing a Form is: its symbols, its members, and its numerals."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import sympy as sp

from symdiscrim.core.forms import Form, Num, Value, children, has_head, parts, rewrite, walk


def symbols_in(*forms: Form) -> set[sp.Symbol]:
    return {symbol for value in values_in(forms) for symbol in _free_symbols(value)}


@lru_cache(maxsize=4096)
def _free_symbols(value: sp.Basic) -> frozenset[sp.Symbol]:
    return frozenset(value.free_symbols)


def values_in(forms: Sequence[Form]) -> Iterator[Any]:
    for node in (node for form in forms for node in walk(form) if isinstance(node, Value)):
        values = node.value if isinstance(node.value, tuple) else (node.value,)
        yield from (value for value in values if isinstance(value, sp.Basic))


def members(form: Form) -> tuple[Form, ...] | None:
    """The values that a list, or a formula with ±, stands for; None for a single value."""
    if isinstance(form, Value):
        return tuple(map(Value, form.value)) if isinstance(form.value, tuple) else None
    if has_head(form, "list"):
        return tuple(each for item in children(form) for each in members(item) or (item,))
    if any(has_head(node, "pm") for node in walk(form)):
        return _signed(form, False), _signed(form, True)
    return None


def _signed(form: Form, is_minus: bool) -> Form:
    def choose(node: Form) -> Form | None:
        if not has_head(node, "pm"):
            return None
        inside = _signed(children(node)[0], is_minus)
        return -inside if is_minus else inside

    return rewrite(form, choose)


def is_literal(form: Form) -> bool:
    """A number, or a vector, matrix or list of numbers, with no arithmetic left to do."""
    return all(
        isinstance(node, Num)
        or has_head(node, "neg", "pm", "matrix", "row", "tuple", "list", "transpose")
        for node in walk(form)
    )


def is_final(form: Form) -> bool:
    """Literal, or a sum of terms with one decimal each, as in 0.27x₁² − 1.5."""
    terms = parts(form, "sum")
    constants = sum(not symbols_in(term) for term in terms)
    is_plain = all(len(decimals(term)) <= 1 for term in terms)
    return is_literal(form) or (is_plain and constants <= min(1, len(terms) - 1))


def is_particular(form: Form) -> bool:
    """Whether it has too many digits to equal something by chance."""
    digits = sum(len(numeral.value.as_tuple().digits) for numeral in numerals(form))
    return digits > 2 or any(has_head(node, "tuple", "matrix", "log") for node in walk(form))


def numerals(form: Form) -> list[Num]:
    return [node for node in walk(form) if isinstance(node, Num)]


def decimals(form: Form) -> frozenset[Num]:
    return frozenset(n for n in numerals(form) if n.rounded or n.value.as_tuple().exponent != 0)
