"""Where a function is evaluated: at a given point, or at a place of the author's choosing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import as_matrix
from symdiscrim.core.algebra.symbols import Variable
from symdiscrim.core.forms import Form, Name, Value, children, has_head
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.marking.key.answer_key import Key
from symdiscrim.marking.key.cells import attempt, cell, valued
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.numerics.agreement import fit
from symdiscrim.marking.numerics.shapes import symbols_in
from symdiscrim.methods.rules.distances import point

MOST_POINTS = 24  # that an unnumbered name may refer to
_POINT = re.compile(r"(?:0,?(?P<number>[1-9]\d*)|0|o|\*|new)")


class Places:
    def __init__(self, key: Key) -> None:
        self.key, self.lexicon = key, key.lexicon
        self._event: Sequence[Form] = ()
        self.point = 0  # the given point last spoken of
        self.elsewhere: Form | None = None  # or the other place
        self.parameters: dict[Ref, Sequence[sp.Symbol]] = {}  # of the author's own functions
        self.of_cells: dict[Ref, Form] = {}  # where each was evaluated, if at no given point

    def is_observed(self, event: Sequence[Form]) -> bool:
        """The givens are likelihoods of one event: x, or else the first that the author names."""
        if all(isinstance(name, Name) and name.base in "xX" for name in event):
            return True
        self._event = self._event or event
        return event == self._event

    def nearby(self) -> list[int]:
        count = self.key.problem.point_count
        return [(self.point + step) % count for step in range(min(count, MOST_POINTS))]

    def named(self, name: Form) -> Iterator[Meaning]:
        """x₀, x₀₂, x_new; and less surely x, x₂."""
        if not (isinstance(name, Name) and name.base in ("x", "X") and name.accent != "bar"):
            return
        found = _POINT.fullmatch(name.sub)
        number = found["number"] if found else name.sub * name.sub.isdigit()
        indices = [int(number) - 1] if number else self.nearby() * bool(found or not name.sub)
        given = [i for i in indices if 0 <= i < self.key.problem.point_count]
        yield from filter(self.lexicon.has, (Meaning(point(i), bool(found)) for i in given))

    def index(self, place: Form) -> int | None:
        """Which of the given points this is."""
        if isinstance(place, Ref) and place.quantity is point:
            return int(place.index[0])
        s, here = self.key.sheet, valued(place, self.key.sheet)
        if here is None or self.key.problem.points is None:
            return None
        found = (i for i in self.nearby() if fit(self.key.samples, here, [Value(s[point(i)])]))
        return next(found, None)

    def variables(self, function: Form) -> Sequence[sp.Symbol]:
        """None at all, if it is no function."""
        if not isinstance(function, Ref):
            return ()
        if function in self.parameters:
            return tuple(self.parameters[function])
        found = symbols_in(Value(attempt(self.key.sheet, function)))
        if function in self.lexicon.at_points or found & set(self.lexicon.x):
            return self.lexicon.x
        return sorted((x for x in found if isinstance(x, Variable)), key=str)

    def at_given(self, meaning: Meaning, indices: Sequence[int]) -> Iterator[Meaning]:
        if isinstance(meaning.form, Ref) and meaning.form in self.lexicon.at_points:
            quantity, rest = self.lexicon.at_points[meaning.form]
            yield from (replace(meaning, form=quantity(i, *rest), freedom="none") for i in indices)

    def at(self, meaning: Meaning, place: Form) -> Meaning | None:
        function, variables = meaning.form, self.variables(meaning.form)
        if function in self.lexicon.at_points and (i := self.index(place)) is not None:
            return next(self.at_given(meaning, [i]))
        if not (variables and isinstance(function, Ref)):
            return None
        if [place] == [Value(x) for x in variables]:
            return meaning
        place = children(place)[0] if has_head(place, "pm") else place
        ref = cell(lambda s: _substituted(s, function, variables, place))
        if variables == self.lexicon.x:
            self.of_cells[ref] = place
        return replace(meaning, form=ref, freedom="none")


def _substituted(s: Sheet, function: Ref, variables: Sequence[sp.Symbol], place: Form) -> Any:
    """At infinity, its limit."""
    values = list(as_matrix(s.evaluate(place)))
    if len(values) == 1 and values[0].is_infinite:
        return sp.limit(s[function], variables[0], values[0])
    return Value(s[function].xreplace(dict(zip(variables, values, strict=True))))
