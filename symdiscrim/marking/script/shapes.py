"""What kind of thing a written Form is: its members, its numerals, and how much it says."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from symdiscrim.core.forms import (
    Form,
    Head,
    Name,
    Num,
    Op,
    children,
    has_head,
    holding,
    op,
    rewrite,
    walk,
)

ARRANGEMENTS: tuple[Head, ...] = ("neg", "pm", "matrix", "row", "tuple", "list", "transpose", "box")
DISTINCTIVE_DIGITS = 3  # fewer are met by chance among the values of any problem


def members(form: Form) -> tuple[Form, ...]:
    """The values that a list, or a formula with ±, stands for."""
    if has_head(form, "list"):
        return tuple(each for item in children(form) for each in members(item))
    if contains(form, "pm"):
        return _signed(form, True), _signed(form, False)
    return (form,)


def contains(form: Form, *heads: Head) -> bool:
    """Whether the form, or any part of it, has one of these heads."""
    return bool(form.holds & holding(*heads))


def grouped(head: Head, forms: Sequence[Form]) -> Form:
    """Put several forms under one head, and leave a lone form as it is."""
    return forms[0] if len(forms) == 1 else op(head, *forms)


def substituted(form: Form, values: Mapping[Form, Form]) -> Form:
    return rewrite(form, values.get)


def _signed(form: Form, is_minus: bool) -> Form:
    def choose(node: Form) -> Form | None:
        if not has_head(node, "pm"):
            return None
        inside = _signed(children(node)[0], is_minus)
        return -inside if is_minus else inside

    return rewrite(form, choose)


def is_plain(form: Form) -> bool:
    """A number, or a vector, matrix or list of numbers, with no arithmetic left to do."""
    return all(isinstance(node, Num) or has_head(node, *ARRANGEMENTS) for node in walk(form))


def numerals(form: Form) -> list[Num]:
    return [node for node in walk(form) if isinstance(node, Num)]


def as_typed(form: Form) -> Hashable:
    """A key for a cache. Forms alone would take 0.50 for 0.5, which is known to fewer digits."""
    return form, *(numeral.value.as_tuple() for numeral in numerals(form))


def letters(form: Form) -> list[Name]:
    return [node for node in walk(form) if isinstance(node, Name)]


def significant_digits(numeral: Num) -> int:
    return len(numeral.value.as_tuple().digits)


def is_decimal(numeral: Num) -> bool:
    return int(numeral.value.as_tuple().exponent) < 0


def is_distinctive(form: Form) -> bool:
    """Whether it says too much to equal one of a problem's values by chance."""
    has_shape = contains(form, "tuple", "matrix", "log", "exp", "sqrt", "Phi")
    return has_shape or sum(map(significant_digits, numerals(form))) >= DISTINCTIVE_DIGITS


def with_rounded(form: Form, values: set[Decimal]) -> Form:
    """The form with the numerals of these values marked as rounded.

    The 2 of x² stays exact, though 2.00 is rounded.
    """

    def mark(node: Form) -> Form | None:
        match node:
            case Op("power", (base, Num() as exponent)) if not is_decimal(exponent):
                return Op("power", (rewrite(base, mark), exponent))
        return replace(node, rounded=True) if type(node) is Num and node.value in values else None

    return rewrite(form, mark) if values else form
