"""The exact value of a formula in a problem, and the symbols that it may use."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.algebra.symbols import GREEK, name_of, parameter
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.evaluation import CONSTANTS, OPERATIONS, evaluate
from symdiscrim.core.forms import Form, Name, Num, Op, Text, Value
from symdiscrim.reading import limits
from symdiscrim.reading.notation import Notation, Unreadable, read_form
from symdiscrim.reading.notation.vocabulary import VOCABULARY
from symdiscrim.reading.values.magnitudes import check_operation, check_size
from symdiscrim.reading.values.typed import did_you_mean, nearest, quoted

Scope = Mapping[Form, Any]
_SPELT = {letter: word for word, letter in GREEK.items()}


def declare(spellings: Sequence[str]) -> dict[Form, sp.Symbol]:
    """Map each declared symbol's Name, which all its spellings share, to a SymPy symbol."""
    if len(spellings) > limits.MOST_SYMBOLS:
        why = words("there are more than the limit of {most}", most=limits.MOST_SYMBOLS)
        raise InputError("symbols", why)
    declared: dict[Form, sp.Symbol] = {}
    for spelling in spellings:
        name = _declared_name(spelling)
        if name in declared:
            why = words(
                "{spelling} and “{declared}” are the same symbol",
                spelling=quoted(spelling),
                declared=declared[name],
            )
            raise InputError("symbols", why, "List it once.")
        plain = "_".join(_SPELT.get(part, part) for part in (name.base, name.sub) if part)
        is_kept = spelling.isidentifier() and name_of(spelling) == name
        declared[name] = parameter(spelling if is_kept else plain)
    return declared


@lru_cache
def _declared_name(spelling: str) -> Name:
    base = name_of(spelling).base
    is_free = base.isalpha() and base not in VOCABULARY
    try:
        name = read_form(spelling, Notation(names=frozenset([base] if is_free else [])))
    except Unreadable:
        name = Text(spelling)
    if not isinstance(name, Name) or name.accent or not (name.base + name.sub).isalnum():
        why = words("{spelling} cannot be the name of a symbol", spelling=quoted(spelling))
        raise InputError("symbols", why, 'List names one by one, such as ["sigma", "pi_A", "m1"].')
    if name.base == "x" and re.fullmatch(r"([1-9]\d*)?", name.sub):
        why = words(
            "{spelling} is taken: x, x1, x2, ... are the variables", spelling=quoted(spelling)
        )
        raise InputError("symbols", why, "Choose another name.")
    if name in CONSTANTS:
        why = words(
            "{spelling} is taken: it is the constant {base}",
            spelling=quoted(spelling),
            base=name.base,
        )
        fix = words('Choose another name, such as "{spelling}_1".', spelling=spelling)
        raise InputError("symbols", why, fix)
    return name


def value_of(form: Form, scope: Scope) -> Any:
    """Evaluate from the leaves up, and check each size before the next operation uses it."""
    if isinstance(form, Num):
        return evaluate(form, scope.get)
    if not (isinstance(form, Op) and form.head in OPERATIONS):
        return _looked_up(form, scope)
    arguments = [value_of(argument, scope) for argument in form.args]
    if form.head == "row":
        return tuple(arguments)
    check_operation(form.head, arguments)
    value = evaluate(Op(form.head, tuple(map(Value, arguments))), scope.get)
    for entry in value.values() if isinstance(value, Matrix) else [value]:
        check_size(entry)
    return value


def _looked_up(form: Form, scope: Scope) -> Any:
    if form in scope:
        return scope[form]
    if form in CONSTANTS:
        return CONSTANTS[form]
    if isinstance(form, Op) and form.head == "apply":
        why = words("{name} is not a known function", name=_spelt(form.args[0]))
        raise InputError("", why, "Use sqrt, exp, log, abs, sin, cos, Phi, atan, erf, min or max.")
    if not isinstance(form, Name | Text):
        raise InputError("", "this is not a single number or formula", 'Write such as "2/3".')
    raise unknown_symbol(_spelt(form), scope)


def unknown_symbol(name: str, scope: Scope) -> InputError:
    if re.fullmatch(r"x_?\d*", name):
        why = words("{name} cannot stand here", name=name)
        return InputError("", why, "Only a density may use x.")
    close = nearest(name, [str(value) for value in scope.values() if value.is_Symbol])
    declare_it = words('Declare it: symbols = ["{name}"].', name=name[:40])
    fix = did_you_mean(close) if close else declare_it
    return InputError("", words("{name} is not a declared symbol", name=quoted(name)), fix)


def _spelt(form: Form) -> str:
    if not isinstance(form, Name):
        return form.text if isinstance(form, Text) else words("this")
    return _SPELT.get(form.base, form.base) + form.accent + (f"_{form.sub}" if form.sub else "")
