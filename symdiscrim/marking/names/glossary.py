"""What each name means in one script: what its author has made it mean, or else what is usual."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, product

import sympy as sp

from symdiscrim.core.forms import (
    Form,
    Name,
    Op,
    Text,
    Value,
    children,
    has_head,
    multiply,
    op,
    rewrite,
    walk,
)
from symdiscrim.core.sheet import POINT, Axis, Ref
from symdiscrim.core.symbols import Quantile, Variable, variable
from symdiscrim.marking.agreement import fit
from symdiscrim.marking.cells import attempt, valued
from symdiscrim.marking.key import Key
from symdiscrim.marking.names.calculus import FUNCTIONS, OPERATORS, worked
from symdiscrim.marking.names.lexicon import Meaning, substitution
from symdiscrim.marking.names.spelling import spellings
from symdiscrim.marking.names.sums import expansions
from symdiscrim.marking.shapes import symbols_in
from symdiscrim.methods.distances import point

MOST_MEANINGS = 48  # of one formula
MOST_POINTS = 24  # that an unnumbered name may refer to
_POINT = re.compile(r"(?:0,?(?P<number>[1-9]\d*)|0|o|\*|new)")


class Glossary:
    def __init__(self, key: Key) -> None:
        self.key, self.lexicon = key, key.lexicon
        self.bound: dict[Form, Meaning] = {}
        self.parameters: dict[Ref, Sequence[sp.Symbol]] = {}  # of the author's own functions
        self.places: dict[Ref, Form] = {}  # where each function was evaluated, if at no given point
        self.point = 0  # the given point last spoken of
        self.place: Form | None = None  # or the other place

    def attend(self, ref: Ref) -> None:
        """A name without its point, such as D₁², now means the value at this cell's point."""
        self.place = self.places.get(ref, self.place)
        if ref.quantity.over[:1] != (POINT,):
            return
        if (i := ref.index[0]) != self.point:
            self.bound = {
                name: meaning
                for name, meaning in self.bound.items()
                if has_head(name, "apply") or POINT not in _axes(meaning.form)
            }
        self.point, self.place = i, None

    def take_parameters(self, call: Form, function: Ref, like: Ref) -> None:
        """F(t) = … makes t the variable of F, whatever we call it."""
        arguments, variables = children(call)[1:], self._variables(like)
        if given := self.variables_of(arguments):
            self.parameters[function] = given
        elif len(arguments) == len(variables) == 1 and isinstance(arguments[0], Name):
            self.parameters[function] = variables

    def bind(self, name: Form, meaning: Meaning) -> None:
        """f(x) binds f too, so that f(1, 2) can follow."""
        self.bound[name] = replace(meaning, is_sure=True, foreign=None, freedom="none")
        if has_head(name, "apply") and self.variables_of(children(name)[1:]):
            self.bound[children(name)[0]] = self.bound[name]

    def abstracted(self, form: Form) -> Form:
        """With the letters that stand for formulas in x, as in u = eˣ, as variables themselves."""

        def letter(node: Form) -> Form | None:
            known = self.bound.get(node)
            is_formula = known is not None and isinstance(node, Name) and self.is_function(node)
            return Value(variable(_spelt(node))) if is_formula else None

        return next(self.meanings(rewrite(form, letter))).form

    def is_name(self, form: Form) -> bool:
        return bool(spellings(form, self.lexicon.labels))

    def meanings(self, form: Form) -> Iterator[Meaning]:
        """Each way to read the names in a formula, the likeliest first."""
        if form in self.bound or self.is_name(form):
            yield from _distinct(self._of_name(form))
        else:
            yield from islice(_distinct(self._of_formula(form)), MOST_MEANINGS)

    def _of_formula(self, form: Form) -> Iterator[Meaning]:
        for written in expansions(form, self.key.sheet):
            atoms = list(dict.fromkeys(self._atoms(written, is_whole=True)))
            lists = [self._of_atom(atom) for atom in atoms]
            first = [next(found, None) for found in lists]
            if any(meaning is None for meaning in first):
                continue
            yield self._assembled(written, atoms, first, written is form)  # type: ignore[arg-type]
            every = [[one, *islice(rest, 8)] for one, rest in zip(first, lists, strict=True)]
            for ranks in islice(_by_total([len(found) for found in every]), 1, MOST_MEANINGS):
                chosen = [found[rank] for found, rank in zip(every, ranks, strict=True)]
                yield self._assembled(written, atoms, chosen, written is form)  # type: ignore[arg-type]

    def _atoms(self, form: Form, is_whole: bool = False) -> Iterator[Form]:
        is_square = has_head(form, "power") and not has_head(children(form)[0], "apply")
        is_known = not is_square or any(True for _ in self._known(form))
        if (form in self.bound and not is_whole) or (self.is_name(form) and is_known):
            yield form
        else:
            for child in children(form)[
                has_head(form, "apply") and children(form)[0] in FUNCTIONS :
            ]:
                yield from self._atoms(child)

    def _of_atom(self, atom: Form) -> Iterator[Meaning]:
        """In a formula, a name with a sure meaning has no unsure ones."""
        is_settled = False
        for meaning in filter(self._is_single, _distinct(self._of_name(atom, is_head=False))):
            if meaning.is_sure or meaning.is_printed or meaning.unknown or not is_settled:
                yield meaning
            is_settled = is_settled or (
                meaning.is_sure and isinstance(meaning.form, Ref) and atom not in self.bound
            )

    def _is_single(self, meaning: Meaning) -> bool:
        """A list of roots cannot stand in a formula."""
        is_cell = isinstance(meaning.form, Ref)
        return not (is_cell and isinstance(attempt(self.key.sheet, meaning.form), tuple))

    def _assembled(
        self, form: Form, atoms: Sequence[Form], chosen: Sequence[Meaning], is_plain: bool
    ) -> Meaning:
        forms = {atom: meaning.form for atom, meaning in zip(atoms, chosen, strict=True)}
        unknown = tuple(name for meaning in chosen for name in meaning.unknown)
        is_sure = is_plain and all(meaning.is_sure for meaning in chosen)

        def resolve(node: Form) -> Form | None:
            if node in forms or not isinstance(node, Op):
                return forms.get(node)
            inner = Op(node.head, tuple(rewrite(arg, resolve) for arg in node.args))
            if inner.head in OPERATORS:
                return self.lexicon.compound(inner) or worked(inner)
            return self.lexicon.compound(inner) or inner

        return Meaning(
            rewrite(form, resolve)
            if atoms or any(has_head(n, *OPERATORS) for n in walk(form))
            else form,
            is_sure,
            unknown=unknown,
        )

    def _of_name(self, name: Form, is_head: bool = True) -> Iterator[Meaning]:
        """What is known of it; then, piece by piece, or as an unknown."""
        yield from self._known(name, is_head)
        if has_head(name, "apply"):
            function, *arguments = children(name)
            if any(not m.unknown for m in islice(self.meanings(function), 1)):
                factor = arguments[0] if len(arguments) == 1 else op("tuple", *arguments)
                if not has_head(factor, "given") and not self.is_function(function):
                    yield from self._of_formula(multiply([function, factor]))
        elif has_head(name, "power"):
            base, exponent = children(name)
            yield from (
                replace(m, form=m.form**exponent, freedom="none") for m in self._of_atom(base)
            )
            return
        elif has_head(name, "prime"):
            yield from (replace(m, form=m.form.T) for m in self._known(children(name)[0]))
        yield Meaning(Value(variable(_spelt(name))), is_sure=False, unknown=(name,))

    def is_function(self, name: Form) -> bool:
        first = next(self.meanings(name))
        return isinstance(first.form, Ref) and bool(self._variables(first.form))

    def _known(self, name: Form, is_head: bool = False) -> Iterator[Meaning]:
        if name in self.lexicon.parameters:
            yield from self.lexicon.variables(name)
            return
        if name in self.bound:
            yield self.bound[name]
        if isinstance(name, Name) and name.base in "zZu" and re.fullmatch(r"0\.\d+", name.sub):
            yield from (Meaning(Value(side * Quantile(sp.Rational(name.sub)))) for side in (-1, 1))
        is_result = name in (Name("w"), Name("b"))
        yield from () if is_result else self.lexicon.variables(name)
        yield from self._points(name)
        if has_head(name, "apply"):
            called = list(self._called(children(name)[0], children(name)[1:]))
            yield from called
            if called and not self.variables_of(children(name)[1:]):
                return
        spelt = spellings(name, self.lexicon.labels)
        for meaning, where in self.lexicon.meanings(spelt, is_head):
            yield from self.placed(meaning, where)
        yield from self.lexicon.variables(name) if is_result else ()
        if isinstance(name, Name) and re.fullmatch(r"[1-9](,?[1-9])?", name.sub):
            bases = [Name(base, "", name.accent) for base in {name.base, name.base.upper()}]
            wholes = chain.from_iterable(map(self._known, sorted(bases, key=str, reverse=True)))
            yield from filter(self.lexicon.has, self.lexicon.entries(name, wholes))

    def _called(self, function: Form, arguments: tuple[Form, ...]) -> Iterator[Meaning]:
        """The author's own function, or its derivative, at these arguments."""
        is_derivative = has_head(function, "prime")
        known = self.bound.get(children(function)[0] if is_derivative else function)
        if known and isinstance(known.form, Ref) and (variables := self._variables(known.form)):
            if is_derivative:
                known = Meaning(worked(op("derivative", known.form, variables[0])))
            yield from self.placed(known, arguments)

    def _points(self, name: Form) -> Iterator[Meaning]:
        """x₀, x₀₂, x_new; and less surely x, x₂."""
        if not (isinstance(name, Name) and name.base in ("x", "X") and name.accent != "bar"):
            return
        count, found = self.key.problem.point_count, _POINT.fullmatch(name.sub)
        number = found["number"] if found else name.sub if name.sub.isdigit() else None
        indices = [int(number) - 1] if number else self._nearby() if found or not name.sub else []
        points = [Meaning(point(i), is_sure=bool(found)) for i in indices if 0 <= i < count]
        yield from filter(self.lexicon.has, points)

    def _nearby(self) -> list[int]:
        count = self.key.problem.point_count
        return [(self.point + step) % count for step in range(min(count, MOST_POINTS))]

    def placed(self, meaning: Meaning, where: tuple[Form, ...] = ()) -> Iterator[Meaning]:
        """A function at its arguments. With none, or with x, it may be meant at a given point."""
        ref = meaning.form
        assert isinstance(ref, Ref)
        where = () if self.key.problem.has_likelihoods and ref in self.lexicon.at_points else where
        if not where or self.variables_of(where) == list(self.lexicon.x) or where == (Name("x"),):
            if self.lexicon.has(meaning) and (not where or self._variables(ref)):
                yield meaning
            if ref in self.lexicon.at_points:
                at_points = (self._at_point(meaning, i) for i in self._nearby())
                if not where and not self.lexicon.at_points[ref][1]:
                    at_points = (replace(found, is_sure=False) for found in at_points)
                yield from filter(self.lexicon.has, at_points)
            return
        arguments = op("tuple", *where) if len(where) > 1 else where[0]
        for place in islice(filter(self._is_single, self.meanings(arguments)), 3):
            found = self._at(meaning, place.form)
            if found is not None and self.lexicon.has(found):
                yield replace(found, is_sure=found.is_sure and place.is_sure)

    def _at(self, meaning: Meaning, place: Form) -> Meaning | None:
        ref = meaning.form
        assert isinstance(ref, Ref)
        if ref in self.lexicon.at_points and (i := self.point_index(place)) is not None:
            return self._at_point(meaning, i)
        variables = self._variables(ref)
        if has_head(place, "pm"):
            place = children(place)[0]
        if len(variables) == 1 and place == Value(variables[0]):
            return meaning
        at = substitution(ref, [place], variables) if variables else None
        if at and variables == self.lexicon.x:
            self.places[at] = place
        return at and replace(meaning, form=at, freedom="none")

    def _at_point(self, meaning: Meaning, i: int) -> Meaning:
        quantity, index = self.lexicon.at_points[meaning.form]  # type: ignore[index]
        return replace(meaning, form=quantity(i, *index), freedom="none")

    def point_index(self, place: Form) -> int | None:
        """Which of the given points this is."""
        if isinstance(place, Ref) and place.quantity is point:
            return int(place.index[0])
        s, samples = self.key.sheet, self.key.samples
        here = valued(place, s)
        for i in self._nearby() if here is not None and self.key.problem.points else ():
            if fit(samples, here, [Value(s[point(i)])]):
                return i
        return None

    def _variables(self, ref: Ref) -> Sequence[sp.Symbol]:
        if ref in self.parameters:
            return self.parameters[ref]
        found = symbols_in(Value(attempt(self.key.sheet, ref)))
        if ref in self.lexicon.at_points or found & set(self.lexicon.x):
            return self.lexicon.x
        return sorted((x for x in found if isinstance(x, Variable)), key=str)

    def variables_of(self, arguments: Sequence[Form]) -> list[sp.Symbol]:
        """The variables that these arguments are, if that is all they are."""
        if not all(isinstance(argument, Name) for argument in arguments):
            return []
        values = [getattr(next(self.meanings(a)).form, "value", None) for a in arguments]
        flat = [
            e for value in values for e in (value if getattr(value, "is_Matrix", 0) else [value])
        ]
        return flat if all(isinstance(value, Variable) for value in flat) else []


def _axes(form: Form) -> tuple[Axis, ...]:
    return form.quantity.over if isinstance(form, Ref) else ()


def _spelt(name: Form) -> str:
    if isinstance(name, Name):
        return name.base + name.accent + f"_{name.sub}" * bool(name.sub)
    return name.text if isinstance(name, Text) else repr(name)


def _distinct(meanings: Iterable[Meaning]) -> Iterator[Meaning]:
    seen = set()
    for meaning in meanings:
        if (key := (meaning.form, meaning.freedom)) not in seen:
            seen.add(key)
            yield meaning


def _by_total(sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Choices of one rank for each name: all first, then with one changed, then two, or all."""
    yield (0,) * len(sizes)
    changes = [
        (i, rank)
        for rank in range(1, max(sizes, default=0))
        for i, size in enumerate(sizes)
        if rank < size
    ]
    together = [tuple((i, min(rank, size - 1)) for i, size in enumerate(sizes)) for rank in (1, 99)]
    pairs = ((a, b) for a, b in product(changes, changes) if a[0] < b[0])
    for changed in chain(((change,) for change in changes), together, pairs):
        ranks = dict(changed)
        yield tuple(ranks.get(i, 0) for i in range(len(sizes)))
