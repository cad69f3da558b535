"""Named distributions, and densities typed as formulas."""

import re
from itertools import pairwise
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix
from symdiscrim.core.algebra.signs import Kind
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.families import FAMILIES, member
from symdiscrim.core.families.family import Family, Role
from symdiscrim.core.forms import Chain, Form, Op, Text, children, has_head, parts
from symdiscrim.core.problem import Distribution, Group, Piece
from symdiscrim.reading import limits
from symdiscrim.reading.notation.tokens import fold
from symdiscrim.reading.problem_file.sections import Section
from symdiscrim.reading.values.entries import Entries, X
from symdiscrim.reading.values.facts import Facts
from symdiscrim.reading.values.typed import as_list, as_text, is_list, nearest, quoted

SPELLINGS = {s.lower(): f for name, f in FAMILIES.items() for s in (name, *f.aliases)}
_CALL = re.compile(r"[$\s]*+(?:\\[a-z]+\{)?([A-Za-z]+)\}?\s*+((?:\\left)?[(\[].*)", re.DOTALL)


def read_distributions(
    section: Section, entries: Entries, facts: Facts
) -> tuple[Distribution, ...]:
    where, texts = section.at("distribution"), as_list(section["distribution"])
    if not 0 < len(texts) <= limits.MOST_VARIABLES:
        why = words(
            "list one for each variable, up to the limit of {most}", most=limits.MOST_VARIABLES
        )
        raise InputError(where, why)
    entries.fit(len(texts), where)
    return tuple(_distribution(as_text(text, where), where, entries, facts) for text in texts)


def _distribution(text: str, where: str, entries: Entries, facts: Facts) -> Distribution:
    call = _CALL.fullmatch(fold(text))
    if not call or call[1].lower() not in SPELLINGS:
        close = nearest(call[1] if call else text, FAMILIES)
        known = ", ".join(_pattern(f) for name, f in FAMILIES.items() if close in (name, None))
        why = words("{text} is not a known distribution", text=quoted(text))
        raise InputError(where, why, words("Write {known}, or give a density.", known=known))
    family = SPELLINGS[call[1].lower()]
    forms = parts(entries.form(call[2], where), "tuple")
    if any(has_head(form, "tuple", "matrix") for form in forms):
        why = words("{text} has a vector for a parameter", text=quoted(text))
        raise InputError(where, why, "Give a normal vector by `mean` and `covariance`.")
    values = tuple(entries.number(form, where) for form in forms)
    if len(values) != len(family.roles()):
        why = words("{text} has the wrong number of parameters", text=quoted(text))
        raise InputError(where, why, words("Write {pattern}.", pattern=_pattern(family)))
    check_member(family(*values), where, facts)
    return family(*values).named


def check_member(law: Family, where: str, facts: Facts) -> None:
    family = type(law)
    for (name, role), value in zip(family.roles().items(), law.parameters, strict=True):
        what = words("{name} in {pattern}", name=name, pattern=_pattern(family))
        check_parameter(role, value, what, where, facts)
    for condition, positive in law.conditions().items():
        facts.require(
            positive,
            "positive",
            where,
            words("{pattern} needs {condition}", pattern=_pattern(family), condition=condition),
        )


def _pattern(family: type[Family]) -> str:
    return f"{family.__name__}({', '.join(family.roles())})"


def check_parameter(role: Role, value: sp.Expr, what: str, where: str, facts: Facts) -> None:
    if role.kind == "probability":
        facts.require_between(value, where, what)
    elif role.kind != "location":
        facts.require(value, "positive", where, words("{what} must be positive", what=what))
        least, most = role.limits
        if value.is_number and role.kind == "whole" and not value.is_Integer:
            raise InputError(where, words("{what} must be a whole number", what=what))
        if value.is_Rational and value.q > role.most_denominator:
            why = words(
                "{what} has a denominator past the limit of {most}",
                what=what,
                most=role.most_denominator,
            )
            raise InputError(where, why, "Round it to fewer decimals.")
        if value.is_number and not least <= value <= most:
            limit = least if value < least else words("{most:,}", most=most)
            why = words("{what} is past the limit of {limit}", what=what, limit=limit)
            raise InputError(where, why)


def check_scales(group: Group) -> None:
    """Refuse a density that is too wide, narrow or remote for its thresholds to be found."""
    if len(group.distributions) > 1:
        return
    laws = map(member, group.distributions)
    named = [(law.location, law.width()) for law in laws if not law.is_discrete]
    typed = [(piece.low, piece.high - piece.low) for piece in group.density]
    for place, width in [*named, *typed]:
        if not (width.is_number and width.is_finite and place.is_number):
            continue
        is_moderate = width * limits.WIDEST_DENSITY >= 1 and width <= limits.WIDEST_DENSITY
        if not is_moderate or abs(place) > width * limits.FARTHEST_DENSITY:
            why = words(
                "a density of width {width} at {place} is past the limit: "
                "its width must lie between 10^-60 and 10^60, and it within 10^20 widths of zero",
                width=width.evalf(3),
                place=place.evalf(3),
            )
            fix = "Measure the variable in other units, from near the classes."
            raise InputError(f"classes.{group.label}", why, fix)


def read_density(section: Section, entries: Entries, facts: Facts) -> tuple[Piece, ...]:
    """One formula, a list of formulas with a list of supports, or \\begin{cases}."""
    where, typed = section.at("density"), section["density"]
    entries.fit(1, where)
    form = entries.form(typed, where) if isinstance(typed, str) else None
    if form is not None and has_head(form, "cases"):
        section.one_of("density", "support")
        _check_count(len(children(form)), where)
        pieces = [_case(row, where, entries) for row in children(form)]
    else:
        formulas = as_list(typed if form is None else entries.evaluated(form, where, has_x=True))
        _check_count(len(formulas), where)
        supports = _supports(section, len(formulas), entries)
        pieces = [
            Piece(entries.scalar(formula, where, has_x=True), *support)
            for formula, support in zip(formulas, supports, strict=True)
        ]
    ends = section.at("support") if "support" in section else where
    return _in_order([piece for piece in pieces if piece.formula != 0], ends, facts)


def _check_count(pieces: int, where: str) -> None:
    if pieces > limits.MOST_PIECES:
        why = words("it has more pieces than the limit of {most}", most=limits.MOST_PIECES)
        raise InputError(where, why)


def _supports(section: Section, count: int, entries: Entries) -> list[tuple[sp.Expr, sp.Expr]]:
    where = section.at("support")
    typed = section.values.get("support", [-sp.oo, sp.oo])
    listed = as_list(typed) if is_list(section["density"]) and is_list(typed) else [typed]
    if count == 1 and len(listed) == 2:
        listed = [typed]
    if len(listed) != count:
        why = words(
            "each of the {count} formulas of the density needs its own interval", count=count
        )
        raise InputError(where, why, "Write such as support = [[0, 1], [1, 2]].")
    return [_interval(interval, where, entries) for interval in listed]


def _interval(typed: Any, where: str, entries: Entries) -> tuple[sp.Expr, sp.Expr]:
    if isinstance(typed, str):
        form = entries.form(typed, where)
        if isinstance(form, Chain):
            return _bounds(form, where, entries)
        typed = entries.evaluated(form, where)
    ends = typed.flat() if isinstance(typed, Matrix) else as_list(typed)
    if len(ends) != 2:
        raise InputError(where, "an interval has two ends", 'Write such as [0, 1] or [0, "oo"].')
    return entries.scalar(ends[0], where), entries.scalar(ends[1], where)


def _case(row: Form, where: str, entries: Entries) -> Piece:
    value, condition = children(row)
    formula = entries.scalar(value, where, has_x=True)
    if formula == 0:
        return Piece(formula, -sp.oo, sp.oo)
    if isinstance(condition, Text | Op):
        why = "a case that is not zero needs one interval as its condition"
        raise InputError(where, why, r"Write such as 0 \le x \le 1.")
    return Piece(formula, *_bounds(condition, where, entries))


def _bounds(condition: Form, where: str, entries: Entries) -> tuple[sp.Expr, sp.Expr]:
    """The ends of a < x ≤ b, or of x > a."""
    sides = list(children(condition))
    relations = set(condition.relations) if isinstance(condition, Chain) else {"="}
    if relations <= {">", "≥"}:
        sides.reverse()
    is_monotone = relations <= {">", "≥"} or relations <= {"<", "≤"}
    if not is_monotone or X not in sides or not len(sides) - 2 <= sides.index(X) <= 1:
        raise InputError(where, "this is not an interval of x", "Write such as 0 < x < 1.")
    i = sides.index(X)
    ends = [entries.scalar(side, where) for side in sides if side is not sides[i]]
    return ends[0] if i else -sp.oo, ends[-1] if i + 1 < len(sides) else sp.oo


def _in_order(pieces: list[Piece], where: str, facts: Facts) -> tuple[Piece, ...]:
    if not pieces or any(piece.formula.has(sp.oo, -sp.oo) for piece in pieces):
        raise InputError(where, "the density is zero everywhere, or infinite", "Correct it.")
    if all(piece.low.is_number for piece in pieces):
        pieces = sorted(pieces, key=lambda piece: piece.low.evalf(30))
    for piece in pieces:
        if piece.low != -sp.oo or piece.high == -sp.oo:
            why = "an interval must run from its lower end to its higher"
            _require_below(piece.low, piece.high, "positive", where, why, facts)
    for before, after in pairwise(pieces):
        _require_below(before.high, after.low, "nonnegative", where, "the intervals overlap", facts)
    return tuple(pieces)


def _require_below(
    low: sp.Expr, high: sp.Expr, gap: Kind, where: str, why: str, facts: Facts
) -> None:
    if low.has(sp.oo, -sp.oo) or high.has(-sp.oo):
        raise InputError(where, why)
    if high != sp.oo:
        facts.require(high - low, gap, where, why)
