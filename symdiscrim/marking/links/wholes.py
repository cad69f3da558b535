"""Sides that the reader takes apart, although their author means one name."""

import re
from dataclasses import replace

from symdiscrim.core.forms import Form, Name, children, has_head, walk
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.script import Operand

_TWO_LETTERS = re.compile(r"[^\W\d_]{2}(_?\{?\w\}?)?")


def as_one_name(desk: Desk, operand: Operand) -> Operand:
    form = operand.readings[0] if operand.readings else None
    name = form and (_vector(form) or _abbreviation(desk, form, operand.source))
    return replace(operand, readings=(name,)) if name else operand


def _vector(form: Form) -> Name | None:
    """(a₁, a₂) is the vector a."""
    names = [n for n in walk(form) if not has_head(n, "tuple", "matrix", "row", "transpose")]
    for letter in "awb" if len(names) > 1 else ():
        if names == [Name(letter, str(j + 1)) for j in range(len(names))]:
            return Name(letter)
    return None


def _abbreviation(desk: Desk, form: Form, source: str) -> Name | None:
    """SS_A and df are names. Sa is a product, since each of its letters surely means something."""
    if not (desk.key.has_problem and has_head(form, "product") and _TWO_LETTERS.fullmatch(source)):
        return None
    match children(form):
        case (Name(first, "", accent), Name(second, sub, "")):
            name = Name(first + second, sub, accent)
            known, product = (next(desk.glossary.meanings(f)) for f in (name, form))
            return None if known.unknown and product.is_sure else name
    return None
