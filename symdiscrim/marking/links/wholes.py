"""Sides that the reader takes apart, although their author means one name."""

import re
from dataclasses import replace

from symdiscrim.core.forms import Form, Name, children, has_head, walk
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.key.cells import valued
from symdiscrim.marking.links.sides import NUMBER, Side, outline
from symdiscrim.marking.numerics.shapes import symbols_in
from symdiscrim.marking.script import Operand

_TWO_LETTERS = re.compile(r"[^\W\d_]{2}(_?\{?\w\}?)?")


def as_one_name(desk: Desk, operand: Operand) -> Operand:
    form, source = operand.readings[0] if operand.readings else None, operand.source
    if form is None or not desk.key.has_problem:
        return operand
    name = _vector(form) or _row(form, source) or _abbreviation(desk, form, source)
    return replace(operand, readings=(name,)) if name else operand


def _vector(form: Form) -> Name | None:
    """(a₁, a₂) is the vector a."""
    names = [n for n in walk(form) if not has_head(n, "tuple", "matrix", "row", "transpose")]
    for letter in "awb" if len(names) > 1 else ():
        if names == [Name(letter, str(j + 1)) for j in range(len(names))]:
            return Name(letter)
    return None


def _row(form: Form, source: str) -> Name | None:
    """aᵀ is a, since a vector may lie either way. But d′ may be another name than d."""
    name = children(form)[0] if has_head(form, "transpose") else None
    if not isinstance(name, Name) or source.endswith(("'", "′")):
        return None
    return name if name.base.islower() and name.base != "x" else None


def _abbreviation(desk: Desk, form: Form, source: str) -> Name | None:
    """SS_A and TN are names. Sa is a product, and so is ac once the author has defined both."""
    if not (has_head(form, "product") and _TWO_LETTERS.fullmatch(source)):
        return None
    match children(form):
        case (Name(first, "", accent), Name(second, sub, "")):
            name = Name(first + second, sub, accent)
            is_own = all(letter in desk.glossary.bound for letter in children(form))
            is_known = not next(desk.glossary.meanings(name)).unknown
            return name if is_known or not (is_own or _is_product(desk, form)) else None
    return None


def _is_product(desk: Desk, form: Form) -> bool:
    """Whether its letters surely stand for vectors, variables or the problem's symbols."""
    found = Side.of(desk, form).first
    if found is None or not found.is_sure:
        return False
    values = [valued(factor, desk.key.sheet) for factor in children(found.form)]
    return any(v is not None and (symbols_in(v) or outline(desk, v) != NUMBER) for v in values)
