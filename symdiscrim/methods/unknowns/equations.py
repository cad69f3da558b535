"""The equations for the unknowns are the sheet's own answers, written in them as symbols."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, NamedTuple

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.matrices import Matrix, as_matrix, flat
from symdiscrim.core.algebra.signs import SIGNS, Assumptions
from symdiscrim.core.algebra.symbols import Quantile, name_of
from symdiscrim.core.conditions import PLACES, Observation, Solved
from symdiscrim.core.errors import InputError, Unavailable, words
from symdiscrim.core.families.family import LINE
from symdiscrim.core.forms import Form, Name, add, op
from symdiscrim.core.problem import Problem, QuestionPart
from symdiscrim.core.sheet import QUANTITIES, Ref, Sheet
from symdiscrim.core.stand_ins import STAND_INS
from symdiscrim.core.writing.derivation import symbol
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.discriminant import discriminant, discriminant_at
from symdiscrim.methods.decisions.regions import threshold, thresholds
from symdiscrim.methods.densities.densities import laws
from symdiscrim.methods.densities.points import point
from symdiscrim.methods.kinds import has_two_classes, require
from symdiscrim.methods.notation import X, coordinates
from symdiscrim.methods.univariate.laws import Law
from symdiscrim.methods.unknowns.solving import Values, in_decimals, in_one_fraction, solutions

MOST_CASES = 40
AGREEMENT = sp.Rational(1, 10**12)  # relative, of two sides that hold an estimate
_UNCHANGED = ("assumptions", "parts", "story", "symbols", "unknowns", "observed", "remarks")


class Equation(NamedTuple):
    """name = working = side = value. `kind` picks the sentence that introduces it."""

    kind: str
    links: tuple[Form, ...]
    side: sp.Expr
    value: sp.Expr


@dataclass(frozen=True)
class _Curious(Assumptions):
    """Assumptions that remember the signs that they could not decide."""

    open: list[sp.Expr] = field(default_factory=list, compare=False)

    def sign(self, value: sp.Expr) -> int | None:
        if (found := super().sign(value)) is None:
            self.open.append(value)
        return found

    __eq__, __hash__ = object.__eq__, object.__hash__  # no cache may answer in its place


def equations(s: Sheet) -> list[Equation]:
    problem = s.problem
    found = [*_normalisations(s)]
    found += [Equation("assumed", (), *_apart(fact)) for fact in problem.assumptions.zero]
    found = [each for each in found if each.side.has(*problem.unknowns)]
    for each in problem.observed:
        try:
            found += _observed(s, each)
        except Unavailable as error:
            raise Unavailable(f"observed.{each.name}", error.why, error.fix) from None
    return found


def _apart(fact: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    constant, rest = fact.as_coeff_Add()
    return (-rest, constant) if rest.could_extract_minus_sign() else (rest, -constant)


def _normalisations(s: Sheet) -> Iterator[Equation]:
    facts = s.problem.assumptions
    for group in s.problem.groups:
        pieces = [(piece.formula, piece.low, piece.high) for piece in group.density]
        if sp.Tuple(*pieces).has(*s.problem.unknowns):
            parts = add(op("integral", formula, X, low, high) for formula, low, high in pieces)
            mass = Law.of_pieces(facts, group.density).mass(LINE)
            if mass.has(sp.oo, -sp.oo, sp.nan, sp.zoo):
                why = "its integral is infinite, so no constant makes it a density"
                raise InputError(f"classes.{group.label}.density", why, "Check its `support`.")
            if tidy(mass - 1) != 0:
                yield Equation("density", (parts,), mass, sp.S.One)


def cell_of(s: Sheet, observed: Observation) -> Ref:
    named = [q for q in QUANTITIES.values() if q.answer == observed.name]
    of = next((q for q in named if q in STAND_INS and STAND_INS[q](s.problem)), None)
    of = of or next(q for q in named if q not in STAND_INS)
    index = []
    for axis, key in zip(of.over, observed.place, strict=True):
        known = {axis.label(s, i) if axis.label else i: i for i in axis.indices(s)}
        if key not in known:
            name = key + 1 if isinstance(key, int) else key
            why = words("this answer has no entry {name}", name=name)
            raise InputError(f"observed.{observed.name}", why, "Check the labels and the points.")
        index.append(known[key])
    return of(*index)


def _observed(s: Sheet, observed: Observation) -> Iterator[Equation]:
    rule_of(s).check_answer(observed.name)
    if observed.name in PLACES:
        yield _on_boundary(s, observed)
        return
    ref = cell_of(s, observed)
    require(isinstance(s[ref], sp.Expr | Matrix), "it is not a number or a vector")
    sides, values = flat(as_matrix(s[ref])), flat(as_matrix(observed.value))
    is_function = sp.Tuple(*sides).has(*coordinates(s))
    require(not is_function, "it is not a number or a vector")
    why = words("its size must be {size}", size=len(sides))
    require(len(sides) == len(values), why, "Correct it.")
    links = (symbol(s, ref),) if len(sides) == 1 and ref.quantity.symbol else ()
    yield from (Equation("observed", links, *pair) for pair in zip(sides, values, strict=True))


def is_by_zero(s: Sheet, observed: Observation) -> bool:
    """Whether the observed place is a zero of the discriminant."""
    has_zeros = has_two_classes(s) and s.problem.reject_cost is None and s.has(discriminant())
    return has_zeros or observed.name == "boundary"


def _on_boundary(s: Sheet, observed: Observation) -> Equation:
    """Where there is no discriminant, thresholds are matched in order."""
    place = as_matrix(observed.value)
    require(
        observed.name == "boundary" or s.problem.dimension == 1, "it is defined for one variable"
    )
    if is_by_zero(s, observed):
        side = s.fork({point(0): place})[discriminant_at(0)]
        return Equation("boundary", (Name("f").of(*flat(place)),), side, sp.S.Zero)
    stated = [each.value for each in s.problem.observed if each.name == "thresholds"]
    why = "the rule has another number of thresholds"
    require(len(stated) == len(s[thresholds()]), why, "State them all, in order.")
    i = stated.index(place[0])
    return Equation("observed", (symbol(s, threshold(i)),), s[threshold(i)], place[0])


def _cases(problem: Problem) -> Iterator[tuple[Assumptions, list[Equation]]]:
    """The equations in each range of the unknowns, wherever their form turns on a sign."""
    cases = [problem.assumptions]
    for count, case in enumerate(cases):
        facts = _Curious(case.positive, case.nonnegative, case.nonzero, case.zero)
        try:
            system = equations(Sheet(replace(problem, assumptions=facts)))
            corners = sp.Tuple(*[each.side for each in system]).atoms(sp.Abs)
            turning = _in_unknowns(problem, [corner.args[0] for corner in sp.ordered(corners)])
        except Unavailable:
            if not (turning := _in_unknowns(problem, facts.open)) or count >= MOST_CASES:
                raise
        if turning and count < MOST_CASES:
            signed = (tidy(side * turning[-1]) for side in (1, -1))
            cases += [replace(case, positive=(*case.positive, each)) for each in signed]
        else:
            yield case, system


def _in_unknowns(problem: Problem, values: list[sp.Expr]) -> list[sp.Expr]:
    return [v for v in values if v.free_symbols and v.free_symbols <= set(problem.unknowns)]


def _workable(value: sp.Expr) -> sp.Expr:
    """A value that holds Φ⁻¹ in more than a sum would swell every later formula."""
    terms = [term.as_coeff_Mul()[1] for term in sp.Add.make_args(value) if term.has(Quantile)]
    is_plain = all(isinstance(term, Quantile) for term in terms)
    return value if is_plain or not value.is_number else in_decimals(value)


def put_in(item: Any, values: Values) -> Any:
    """The givens, with the values in place of the unknowns."""
    if isinstance(item, Matrix):
        return item.applyfunc(lambda entry: put_in(entry, values))
    if isinstance(item, sp.Expr):
        found = item.xreplace(values)
        return in_one_fraction(found) if found.is_number and found != item else found
    if isinstance(item, tuple):
        return tuple(put_in(each, values) for each in item)
    if isinstance(item, Mapping):
        return {key: put_in(each, values) for key, each in item.items()}
    if hasattr(item, "digits"):  # rows
        rows = [put_in(item.row(i), values) for i in range(0 if item.is_rational else len(item))]
        return type(item).of(list(map(flat, rows))) if rows else item
    if is_dataclass(item) and not isinstance(item, type):
        names = (each.name for each in fields(item) if each.name not in _UNCHANGED)
        return replace(item, **{name: put_in(getattr(item, name), values) for name in names})
    return item


def _solved(problem: Problem, values: Values, case: Assumptions) -> Problem | None:
    """None if the values break an assumption."""
    facts = {}
    for kind, signs in SIGNS.items():
        every = put_in(getattr(problem.assumptions, kind), values)
        if any(_sign(fact) not in signs for fact in every if fact.is_number):
            return None
        facts[kind] = tuple(fact for fact in every if not fact.is_number)
    return replace(  # type: ignore[no-any-return]
        put_in(problem, {u: _workable(value) for u, value in values.items()}),
        symbols=tuple(each for each in problem.symbols if each not in values),
        assumptions=Assumptions(**facts),
        taken=problem.taken | {name_of(each.name) for each in values},
        unknowns=(),
        observed=(),
        solved=Solved(problem, {u: values[u] for u in problem.unknowns}, case),
    )


def _sign(number: sp.Expr, scale: sp.Expr = sp.S.One) -> int | None:
    value = number.evalf(30)
    if not value.is_extended_real or not value.is_finite:
        return None
    is_lost = not number.is_Rational and abs(value) <= AGREEMENT * scale
    return 0 if is_lost else int(sp.sign(value))


def _agrees(side: sp.Expr, value: sp.Expr) -> bool:
    gap = tidy(side - value)
    if not gap.is_number:
        return bool(sp.together(gap) == 0 or sp.cancel(gap) == 0)
    return _sign(gap, abs(value.evalf()) if value.is_number and value != 0 else sp.S.One) == 0


def _meets(solved: Problem) -> bool:
    """Whether the densities are sound, and the answers in numbers are those observed."""
    assert solved.solved is not None
    s, values = Sheet(solved), dict(solved.solved.values)
    if any(group.density and not s.has(laws(k)) for k, group in enumerate(solved.groups)):
        return False
    observed = put_in(solved.solved.posed.observed, values)
    s = Sheet(replace(solved, observed=observed))
    with suppress(Unavailable):
        sides = (equation for each in observed for equation in _observed(s, each))
        return all(_agrees(e.side, e.value) for e in sides) and all(
            _divides(s, each) for each in observed
        )
    return False


def _divides(s: Sheet, observed: Observation) -> bool:
    """The discriminant may be zero where no decision changes, as it is between equal classes."""
    if observed.name == "thresholds" and s.has(thresholds()):
        return any(_agrees(cut, observed.value) for cut in s[thresholds()])
    return observed.name != "boundary" or bool(s[discriminant()] != 0)


def with_unknowns_solved(problem: Problem) -> Problem:
    found: list[Problem] = []
    listed: list[str] = []
    for case, system in _cases(problem):
        gaps = [each.side - each.value for each in system]
        for roots in solutions(case, gaps, problem.unknowns):
            values = {u: in_decimals(r) if r.is_Float else r for u, r in roots.items()}
            text = _text(values, problem)
            if text not in listed and (one := _solved(problem, values, case)) and _meets(one):
                found.append(one)
                listed.append(text)
    if not found:
        why = "no values of them satisfy the equations and the assumptions"
        raise InputError("unknowns", why, _what_to_check(problem))
    if found[1:]:
        why = words("there are several solutions: {values}", values="; ".join(listed[:6]))
        fix = words(
            'Choose one with `assume`, such as assume = ["{bound}"].', bound=_bound(*found[:2])
        )
        raise InputError("unknowns", why, fix)
    return replace(found[0], parts=tuple(_carried(found[0], part) for part in problem.parts))


def _carried(whole: Problem, part: QuestionPart) -> QuestionPart:
    """What was observed under one rule or prior fixes the unknowns for a part with another."""
    own, solved = part.problem, whole.solved
    assert solved is not None
    if own is None or not own.observed or "unknowns" in part.ask:
        return part
    posed = replace(own, observed=())
    is_alike = _sources(own) == _sources(solved.posed)
    if not (is_alike and (found := _solved(posed, dict(solved.values), solved.case))):
        return part
    kept = replace(solved, posed=posed, origin=solved.posed)
    return replace(part, problem=replace(found, solved=kept))


def _sources(problem: Problem) -> tuple[Any, ...]:
    densities = [group.density for group in problem.groups]
    return problem.unknowns, problem.observed, problem.assumptions.zero, densities


def _bound(*two: Problem) -> str:
    """An assumption that tells two solutions apart."""
    first, second = (each.solved.values for each in two if each.solved)
    unknown = next(u for u in first if first[u] != second[u])
    middle = tidy((first[unknown] + second[unknown]) / 2)
    if not middle.is_number:
        return f"{unknown.name} > {middle}"
    low, high = sorted(float(values[unknown]) for values in (first, second))
    rounded = (f"{float(middle):.{digits}g}" for digits in range(4, 16))
    return f"{unknown.name} > {next((r for r in rounded if low < float(r) < high), middle)}"


def _what_to_check(problem: Problem) -> str:
    if len(problem.observed) > len(problem.unknowns):
        return words("Rounded values seldom agree exactly, so state only one for each unknown.")
    return words("Check [observed], `assume` and the densities.")


def _text(values: Values, problem: Problem) -> str:
    def plain(value: sp.Expr) -> str:
        return str(value if value.is_Rational or not value.is_number else value.evalf(8))

    return ", ".join(f"{u.name} = {plain(values[u])}" for u in problem.unknowns)
