"""Sums and their terms."""

from itertools import pairwise
from typing import NamedTuple

from symdiscrim.core.errors import words
from symdiscrim.core.forms import Form, Num, Op, add, has_head, multiply
from symdiscrim.reading import limits
from symdiscrim.reading.notation.dialect import Unreadable
from symdiscrim.reading.notation.functions import derivative
from symdiscrim.reading.notation.groups import Item, Items, is_token, starts_operand
from symdiscrim.reading.notation.operands import read_operand, read_primary
from symdiscrim.reading.notation.reader import Cursor, Reader
from symdiscrim.reading.notation.tokens import TIGHT


class Factor(NamedTuple):
    """An operand. The `operator` before it is empty, or * or / with any minus signs after that."""

    operator: str
    form: Form
    first: Item
    last: Item


class _Cursor(Cursor):
    primary, operand = read_primary, read_operand

    def term(self) -> Form:
        return _term(self)


def read_sum(items: Items, position: int, reader: Reader) -> Form:
    cursor = _Cursor(items, position, reader)
    terms = [_signed_term(cursor)]
    while cursor.next is not None:
        if cursor.next.kind != "sign":
            raise cursor.unexpected()
        terms.append(_signed_term(cursor))
    return add(terms)


def _signed_term(cursor: Cursor) -> Form:
    signs = cursor.signs()
    term = _term(cursor)
    for sign in reversed(signs):
        term = Op("pm", (term,)) if sign in "±∓" else term
        term = -term if sign in "-∓" else term
    return term


def _term(cursor: Cursor) -> Form:
    factors = [_factor("", cursor)]
    while (item := cursor.next) and (item.kind == "operator" or starts_operand(item)):
        operator = ""
        if item.kind == "operator":
            operator = "*" if cursor.take().value == "*" else "/"
            operator += "".join(cursor.signs("+", "-")).replace("+", "")
        factors.append(_factor(operator, cursor))
        if len(factors) > limits.MOST_FACTORS:
            why = words("a term is past the limit of {most} factors", most=limits.MOST_FACTORS)
            raise Unreadable(item.start, why, "Group them in brackets.")
    return factors[0].form if len(factors) == 1 else _joined(factors, cursor.reader)


def _factor(operator: str, cursor: Cursor) -> Factor:
    start = cursor.index
    form = read_operand(cursor)
    return Factor(operator, form, cursor.items[start], cursor.items[cursor.index - 1])


def _joined(factors: list[Factor], reader: Reader) -> Form:
    factors = _with_derivative(factors, reader)
    placed = factors[:1]
    for factor in factors[1:]:
        if factor.operator:
            placed.append(factor)
        else:
            _place_beside(placed, factor, reader)
    return _by_precedence(placed)


def _by_precedence(factors: list[Factor]) -> Form:
    """Factors side by side bind first, and then * and / from the left."""
    starts = [i for i, factor in enumerate(factors) if factor.operator or not i]
    product: list[Form] = []
    for start, end in pairwise([*starts, len(factors)]):
        operator, run = factors[start].operator, [each.form for each in factors[start:end]]
        for _ in range(operator.count("-")):
            run = [-multiply(run)]
        if operator.startswith("/"):
            product = [multiply(product) / multiply(run)]
        else:
            product += run
    return multiply(product)


def _with_derivative(factors: list[Factor], reader: Reader) -> list[Factor]:
    """Make one factor of dF/dk, or of d/dk and what follows."""
    slash = next((i for i, factor in enumerate(factors) if factor.operator), 0)
    if not slash or factors[slash].operator != "/" or len(factors) < slash + 2:
        return factors
    top, bottom, rest = factors[:slash], factors[slash : slash + 2], factors[slash + 2 :]
    if bottom[1].operator or (slash == 1 and (not rest or any(f.operator for f in rest))):
        return factors
    if slash == 1:
        top, rest = top + rest, []
    above, below = (multiply(factor.form for factor in side) for side in (top, bottom))
    found = derivative(above, below, reader)
    return [factors[0]._replace(form=found, last=bottom[1].last), *rest] if found else factors


def _place_beside(placed: list[Factor], factor: Factor, reader: Reader) -> None:
    """Add a factor that follows with no operator, where that can only mean one thing."""
    before = placed[-1]
    _refuse_prose(before, factor, reader)
    if _is_mixed_number(before, factor, reader):
        placed[-1] = before._replace(form=Op("sum", (before.form, factor.form)), last=factor.last)
    elif before.operator.startswith("/") and _ends_denominator(placed[-2], before, factor, reader):
        placed.append(factor._replace(operator="*"))
    else:
        placed.append(factor)


def _refuse_prose(before: Factor, after: Factor, reader: Reader) -> None:
    for factor in (before, after):
        is_scaled = factor is after and factor.first.kind == "word" and isinstance(before.form, Num)
        is_call = has_head(factor.form, "apply")
        if factor.first.kind in ("word", "text") and not (is_scaled or is_call):
            why = words("{typed} is not a known name", typed=reader.source(factor.first))
            raise Unreadable(factor.first.start, why, "Leave words out, and write * to multiply.")
    if isinstance(before.form, Num) and before.last.kind == after.first.kind == "number":
        why = words(
            "two numbers stand side by side in {typed}",
            typed=reader.source(before.first, after.last),
        )
        raise Unreadable(after.first.start, why, "Put an operator or a comma between them.")


def _is_mixed_number(whole: Factor, part: Factor, reader: Reader) -> bool:
    if not (whole.first.kind == "number" and is_token(part.first, "command", "frac")):
        return False
    if not (isinstance(part.form, Op) and part.form.head == "frac"):
        return False
    numbers = [n.value for n in (whole.form, *part.form.args) if isinstance(n, Num)]
    if sum(n.as_tuple().exponent == 0 for n in numbers) < 3 or numbers[1] >= numbers[2]:
        return False
    if part.first.start == part.last.start:  # one character, as in 2½
        return True
    why = words(
        "{typed} may be a mixed number or a product", typed=reader.source(whole.first, part.last)
    )
    return reader.choose("mixed number", whole.first, why, r"Write + or \cdot after the number.")


def _ends_denominator(top: Factor, bottom: Factor, after: Factor, reader: Reader) -> bool:
    """Whether `after` stands outside the denominator.

    It clearly does in 1/2 x and 1/√(2π) exp(..), but 1/2x and x/2 σ² are ambiguous.
    """
    is_fraction = isinstance(top.form, Num) and isinstance(bottom.form, Num)
    is_closed = is_fraction or (bottom.last.kind == "group" and after.first.kind != "group")
    is_apart = after.first.gap != TIGHT or (after.first.value in ("exp", "e") and not is_fraction)
    if has_head(after.form, "matrix") or (is_closed and is_apart):
        return True
    why = words(
        "in {typed} it is unclear where the denominator ends",
        typed=reader.source(top.first, after.last),
    )
    return reader.choose("slash", bottom.first, why, "Add brackets: (1/2)x or 1/(2x).")
