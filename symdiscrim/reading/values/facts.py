"""What is assumed of the symbols: stated in `assume`, or implied by the givens."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise, product
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.algebra.signs import SIGNS, Assumptions, Kind, number_sign
from symdiscrim.core.algebra.symbols import Phi
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.forms import Chain, parts
from symdiscrim.core.writing import display
from symdiscrim.reading import limits
from symdiscrim.reading.values.entries import Entries
from symdiscrim.reading.values.typed import as_text, quoted

# Each relation gives the sign of (left − right) × its factor.
RELATIONS: dict[str, tuple[Kind, int]] = {
    ">": ("positive", 1),
    "<": ("positive", -1),
    "≥": ("nonnegative", 1),
    "≤": ("nonnegative", -1),
    "≠": ("nonzero", 1),
    "=": ("zero", 1),
}
MOST_SYMBOLS_DECIDED = 3  # a condition on more is assumed without a search for its sign
_OR = re.compile("(?<![A-Za-z])(l?or|vee)(?![A-Za-z])|или|或|または|∨")
_UNSAFE_TO_SAMPLE = (sp.factorial, sp.binomial, sp.Min, sp.Max, sp.sin, sp.cos, sp.erf, Phi)


def required_sign(value: sp.Expr) -> Kind:
    """A likelihood or a cost may be the number 0, but one in symbols is assumed to be positive."""
    return "nonnegative" if value.is_number else "positive"


class Facts:
    """Collects the assumptions of a problem. Only the small ones are used here to decide signs."""

    def __init__(self, statements: list[Any], entries: Entries) -> None:
        stated = chain.from_iterable(_comparisons(statement, entries) for statement in statements)
        comparisons = list(islice(stated, limits.MOST_COMPARISONS + 1))
        if len(comparisons) > limits.MOST_COMPARISONS:
            why = words(
                "there are more comparisons than the limit of {most}", most=limits.MOST_COMPARISONS
            )
            raise InputError("assume", why)
        self._known: dict[Kind, list[sp.Expr]] = {kind: [] for kind in SIGNS}
        self._small: dict[Kind, tuple[sp.Expr, ...]] = dict.fromkeys(SIGNS, ())
        self._small_assumptions = Assumptions()
        for comparison in comparisons:
            self._state(*comparison)

    def _state(self, left: sp.Expr, relation: str, right: sp.Expr) -> None:
        kind, factor = RELATIONS[relation]
        value = tidy(factor * (left - right))
        if value.has(sp.oo) and not value.has(-sp.oo, sp.nan) and 1 in SIGNS[kind]:
            return
        if value.has(sp.oo, -sp.oo, sp.nan) or (value.is_number and _fails(value, kind)):
            why = words("{claim} is never true", claim=f"{left} {relation} {right}")
            raise InputError("assume", why, "Correct it.")
        if not value.is_number:
            self._assume(value, kind)

    def require(self, value: sp.Expr, kind: Kind, where: str, why: str, fix: str = "") -> None:
        """Refuse a value that cannot be of this kind; assume that it is, if nothing settles it."""
        if not value.is_Atom:
            value = tidy(value)
        if value.is_number:
            if _fails(value, kind):
                raise InputError(where, why, fix)
            return
        is_new = value.is_Symbol and not any(f.has(value) for f in chain(*self._known.values()))
        if is_new or kind == "zero":
            self._assume(value, kind)
            return
        sign = self._sign(value)
        if sign is None and kind == "positive" and _is_small(value):
            value = self._part_of_unknown_sign(value)
            sign = self._sign(value)
        if sign is None:
            self._assume(value, kind)
        elif sign not in SIGNS[kind]:
            raise InputError(
                where, words("whatever values the symbols may take, {why}", why=words(why)), fix
            )

    def _part_of_unknown_sign(self, value: sp.Expr) -> sp.Expr:
        """Drop the factors of known sign. σ⁴(1 − ρ²) > 0 becomes σ ≠ 0 and 1 − ρ² > 0."""
        rest = sp.S.One
        for factor in sp.Mul.make_args(factored(value)):
            base, power = factor.as_base_exp()
            if sign := self._sign(factor):
                rest *= sign
            elif power.is_even:
                self._assume(base, "nonzero")
            else:
                rest *= base if power.is_odd else factor
        return tidy(rest)

    def _sign(self, value: sp.Expr) -> int | None:
        try:
            return self._small_assumptions.sign(value) if _is_small(value) else None
        except ZeroDivisionError:  # the facts contradict each other, which `settled` will report
            return None

    def _assume(self, value: sp.Expr, kind: Kind) -> None:
        if value not in self._known[kind]:
            self._known[kind].append(value)
            if _is_small(value):
                self._small[kind] += (value,)
                self._small_assumptions = Assumptions(*self._small.values())

    def require_between(self, value: sp.Expr, where: str, what: str) -> None:
        why = words("{what} must lie strictly between 0 and 1", what=words(what))
        for side in (value, 1 - value):
            self.require(side, "positive", where, why)

    def settled(self) -> Assumptions:
        """Return all the assumptions, after checking that some values satisfy the small ones."""
        symbols = {symbol for fact in chain(*self._known.values()) for symbol in fact.free_symbols}
        equal_shares = dict.fromkeys(symbols, sp.Rational(1, max(len(symbols), 2)))
        if not self._small_assumptions.hold_at(equal_shares):
            self._small_assumptions.samples((), 1)
        return Assumptions(*map(tuple, self._known.values()))


def _fails(number: sp.Expr, kind: Kind) -> bool:
    return number_sign(number) not in SIGNS[kind]


def _is_small(value: sp.Expr) -> bool:
    """Whether it is quick to find its sign and to evaluate it at random values."""
    is_short = len(value.free_symbols) <= MOST_SYMBOLS_DECIDED and len(value.args) <= 20
    return is_short and not _is_unsafe_to_sample(value)


def _is_unsafe_to_sample(value: sp.Basic) -> bool:
    """Whether, at random values of its symbols, it may be huge, slow to compute or undefined."""
    if value.is_Pow and value.exp.free_symbols:
        return True
    if isinstance(value, sp.exp) and not value.exp.is_polynomial():
        return True
    return isinstance(value, _UNSAFE_TO_SAMPLE) or any(map(_is_unsafe_to_sample, value.args))


def _comparisons(statement: Any, entries: Entries) -> Iterator[tuple[sp.Expr, str, sp.Expr]]:
    """0 < p < 1 is two comparisons, and so is a, b > 0."""
    if isinstance(statement, sp.Rel):
        left, right = (entries.scalar(side, "assume") for side in statement.args)
        yield left, display.RELATIONS[statement.rel_op], right
        return
    text = as_text(statement, "assume")
    for links in parts(entries.form(text, "assume"), "list"):
        if not isinstance(links, Chain) or {*links.relations} - {*RELATIONS} or _OR.search(text):
            why = words("{text} is not an equation or an inequality", text=quoted(text))
            raise InputError("assume", why, 'Write such as "sigma > 0" or "0 < p < 1".')
        sides = [[entries.scalar(f, "assume") for f in parts(s, "list")] for s in links.operands]
        for (lefts, rights), relation in zip(pairwise(sides), links.relations, strict=True):
            yield from product(lefts, [str(relation)], rights)
