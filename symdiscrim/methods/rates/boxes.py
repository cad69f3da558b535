"""A given rule that tests independent variables one by one, so that its chances multiply."""

from dataclasses import replace
from typing import NamedTuple

import sympy as sp

from symdiscrim.core.conditions import Condition, differences
from symdiscrim.core.forms import Form, Name, Value, children, multiply
from symdiscrim.core.sheet import CLASS, Axis, Sheet, quantity
from symdiscrim.core.writing.derivation import Derivation, substituted
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.decisions.options import Option
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.scatter import true_covariance
from symdiscrim.methods.notation import coordinates, label, subscript
from symdiscrim.methods.presenting import from_decimals, is_short
from symdiscrim.methods.pruning import pruned
from symdiscrim.methods.rates.errors import assignment, class_error
from symdiscrim.methods.rates.imposed import true_spreads
from symdiscrim.methods.rates.spans import LONGEST_RESULT


class Box(NamedTuple):
    """`owner` is chosen only where the test of every variable chooses it."""

    owner: int
    tests: dict[int, Sheet]  # by variable, the problem with its part of the condition alone


def _variables_in(s: Sheet, condition: Condition) -> list[int]:
    gaps = sp.Tuple(*differences(condition))
    return [j for j, x in enumerate(coordinates(s)) if gaps.has(x)]


def _are_independent(s: Sheet, chosen: list[int]) -> bool:
    spreads = [s.matrix(true_covariance(s, k)) for k in s.classes] if s.problem.is_normal else []
    return all(spread.extract(chosen, chosen).is_diagonal() for spread in spreads)


@quantity(kind="internal")
def box(s: Sheet) -> Box:
    """Comparisons joined by `and` enclose the first class, and by `or` the second."""
    whole = s.problem.given_rule
    chosen, owner = _variables_in(s, whole), int(len(whole) > 1)
    pieces = whole if owner else [(each,) for some in whole for each in some]
    own = {j: [piece for piece in pieces if _variables_in(s, (piece,)) == [j]] for j in chosen}
    is_split = chosen[1:] and sum(map(len, own.values())) == len(pieces)
    require(
        is_split and not s.problem.outcomes and _are_independent(s, chosen),
        "the condition does not test independent variables one by one",
    )
    conditions = {j: tuple(some) if owner else (sum(some, ()),) for j, some in own.items()}
    tests = {j: Sheet(replace(s.problem, given_rule=each)) for j, each in conditions.items()}
    return Box(owner, {j: test.with_style(s.style) for j, test in tests.items()})


def is_boxed(s: Sheet) -> bool:
    return bool(s.problem.given_rule) and s.has(box())


TESTED = Axis("variable", lambda s: s[box()].tests)


@quantity(lambda s, k, j: Name("q", f"{subscript(s, k)},{j + 1}"), CLASS, TESTED)
def inside_chance(s: Sheet, k: int, j: int) -> sp.Expr:
    owner, tests = s[box()]
    return tests[j][assignment(k, owner)]


def box_chance(s: Sheet, true: int, option: Option) -> Form:
    inside = multiply(inside_chance(true, j) for j in TESTED.indices(s))
    return inside if option == s[box()].owner else 1 - inside


@explains(class_error, when=is_boxed, is_sole=True)
def box_errors(d: Derivation) -> None:
    s, (owner, tests) = d.sheet, d.sheet[box()]
    if s.problem.is_normal:
        d.need(true_spreads)
    d.part("errors.title")
    for j, test in tests.items():
        lines = []
        for k in s.classes:
            ref, formula = inside_chance(k, j), test.formula(assignment(k, owner))
            is_exact = is_short(d, s[ref], LONGEST_RESULT) or not s[ref].is_number
            links = [substituted(test, formula)] if formula and s.problem.is_normal else []
            lines.append(pruned(d.result(ref, *links, exact=is_exact)))
        key = "given.fails_test" if owner else "given.passes_test"
        d.step(key, *lines, variable=Value(coordinates(s)[j]))
    d.step("given.independent", *[_product(d, k) for k in s.classes], label=label(s, owner))


def _product(d: Derivation, k: int) -> Form:
    s, ref = d.sheet, class_error(k)
    links = children(from_decimals(d, assignment(k, 1 - k)))
    return d.result(ref, *links, exact=s[ref].is_Rational or not s[ref].is_number)
