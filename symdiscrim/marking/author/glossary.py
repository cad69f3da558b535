"""What each name means in one script: what its author has made it mean, or else what is usual."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, product

import sympy as sp

from symdiscrim.core.algebra.matrices import as_matrix
from symdiscrim.core.algebra.symbols import Quantile, Variable, variable
from symdiscrim.core.forms import Form, Name, Op, Text, Value, children, has_head, op, rewrite, walk
from symdiscrim.core.sheet import POINT, Ref
from symdiscrim.marking.author.calculus import FUNCTIONS, OPERATORS, worked
from symdiscrim.marking.author.places import Places
from symdiscrim.marking.author.sums import expansions
from symdiscrim.marking.key.answer_key import Key
from symdiscrim.marking.key.cells import attempt, refs_in
from symdiscrim.marking.key.lexicon import Meaning
from symdiscrim.marking.key.spelling import Labels, spellings
from symdiscrim.methods.fisher.ratio import between_squares, ratio, total_squares
from symdiscrim.methods.rules.distances import point

MOST_MEANINGS = 48  # of one formula
MOST_SENSES = 9  # of one name in it
RESULTS = (Name("w"), Name("b"))  # more often the weights found than weights still to be chosen


class Glossary:
    def __init__(self, key: Key, counts_from_zero: bool = False) -> None:
        self.key, self.lexicon, self.places = key, key.lexicon, Places(key)
        self.labels = Labels(key.sheet, first=0) if counts_from_zero else key.lexicon.labels
        self.bound: dict[Form, Meaning] = {}
        self.known_by_value: dict[Form, Form] = {}  # names that only their value has placed

    def bind(self, name: Form, meaning: Meaning) -> None:
        """f(x) binds f too, so that f(1, 2) can follow."""
        if name in self.bound:
            self.bound = {form: m for form, m in self.bound.items() if name not in walk(form)}
        self.bound[name] = Meaning(meaning.form)
        if has_head(name, "apply") and (variables := self.variables_of(children(name)[1:])):
            self.bound[children(name)[0]] = self.bound[name]
            self.places.parameters |= dict.fromkeys(refs_in(meaning.form), variables)

    def attend(self, ref: Ref) -> None:
        """A name without its point, such as D₁², now means the value at this cell's point."""
        places = self.places
        places.elsewhere = places.of_cells.get(ref, places.elsewhere)
        if not _is_at_point(ref):
            return
        if ref.index[0] != places.point:
            bound = self.bound.items()
            self.bound = {
                n: m for n, m in bound if has_head(n, "apply") or not _is_at_point(m.form)
            }
        places.point, places.elsewhere = ref.index[0], None

    def is_name(self, form: Form) -> bool:
        return bool(spellings(form, self.labels))

    def is_function(self, name: Form) -> bool:
        return any(self.places.variables(m.form) for m in islice(self.meanings(name), 1))

    def variables_of(self, arguments: Sequence[Form]) -> list[sp.Symbol]:
        """The variables that these arguments are, if that is all they are."""
        labels = self.labels
        if not all(isinstance(a, Name) and labels.of_form(a) is None for a in arguments):
            return []
        forms = [next(self.meanings(argument)).form for argument in arguments]
        found = [x for form in forms for x in as_matrix(getattr(form, "value", sp.nan))]
        return found if all(isinstance(x, Variable) for x in found) else []

    def abstracted(self, form: Form) -> Form:
        """With the letters that stand for formulas in x, as in u = eˣ, as variables themselves."""

        def letter(node: Form) -> Form | None:
            is_formula = isinstance(node, Name) and node in self.bound and self.is_function(node)
            return _unknown(node).form if is_formula else None

        return next(self.meanings(rewrite(form, letter))).form

    def meanings(self, form: Form) -> Iterator[Meaning]:
        """Each way to read the names in a formula, the likeliest first."""
        if form in self.bound or self.is_name(form):
            return _distinct(self._of_name(form, is_head=True))
        if all(_is_arithmetic(node) for node in walk(form)):
            return iter([Meaning(form)])
        return islice(_distinct(self._of_formula(form)), MOST_MEANINGS)

    def _of_formula(self, form: Form) -> Iterator[Meaning]:
        """What a sum runs over is a guess, so a formula with one is never sure."""
        for written in expansions(form, self.key.sheet):
            atoms = list(dict.fromkeys(self._atoms(written)))
            for chosen in _choices([self._of_atom(atom) for atom in atoms]):
                meaning = self._assembled(written, dict(zip(atoms, chosen, strict=True)))
                yield meaning if written is form else replace(meaning, is_sure=False)
                yield from [Meaning(ratio())] * (
                    meaning.form == between_squares() / total_squares()
                )

    def _atoms(self, form: Form) -> Iterator[Form]:
        """The names in it. D² is one, but x² is a power."""
        is_square = has_head(form, "power") and not has_head(children(form)[0], "apply")
        is_name = self.is_name(form) and (not is_square or any(self._known(form)))
        if (is_name or form in self.bound) and form not in FUNCTIONS:
            yield form
        elif form not in FUNCTIONS:
            yield from chain.from_iterable(map(self._atoms, children(form)))

    def _assembled(self, form: Form, chosen: dict[Form, Meaning]) -> Meaning:
        def resolve(node: Form) -> Form | None:
            if node in chosen or not isinstance(node, Op):
                return chosen[node].form if node in chosen else None
            inner = Op(node.head, tuple(rewrite(arg, resolve) for arg in node.args))
            return self.lexicon.compound(inner) or (
                worked(inner) if inner.head in OPERATORS else inner
            )

        unknown = tuple(name for meaning in chosen.values() for name in meaning.unknown)
        is_sure = all(meaning.is_sure for meaning in chosen.values())
        return Meaning(rewrite(form, resolve), is_sure, unknown=unknown)

    def _of_atom(self, atom: Form) -> Iterator[Meaning]:
        """In a formula, a name with a sure meaning has no unsure ones, and none is a list."""
        is_settled = False
        for meaning in _distinct(self._of_name(atom, is_head=False)):
            ref = meaning.form if isinstance(meaning.form, Ref) else None
            if ref and isinstance(attempt(self.key.sheet, ref), tuple):
                continue
            if meaning.is_sure or meaning.is_printed or meaning.unknown or not is_settled:
                yield meaning
            is_settled |= meaning.is_sure and ref is not None and atom not in self.bound

    def _of_name(self, name: Form, is_head: bool) -> Iterator[Meaning]:
        """What is known of it; then piece by piece, or as an unknown."""
        yield from self._known(name, is_head)
        first, *rest = children(name) or (name,)
        if has_head(name, "power"):
            yield from (
                replace(m, form=m.form ** rest[0], freedom="none") for m in self._of_atom(first)
            )
            return
        if has_head(name, "prime"):
            yield from (replace(m, form=m.form.T) for m in self._known(first))
        elif has_head(name, "apply") and self._is_product(first, rest):
            yield from self._of_formula(op("product", first, _together(rest)))
        yield _unknown(name)

    def _is_product(self, name: Form, inside: Sequence[Form]) -> bool:
        """n(3) is one, and ℓ(x) is not."""
        if has_head(inside[0], "given") or list(inside) in ([Name("x")], [Name("X")]):
            return False
        is_known = any(not meaning.unknown for meaning in islice(self.meanings(name), 1))
        return is_known and not self.is_function(name)

    def _known(self, name: Form, is_head: bool = False) -> Iterator[Meaning]:
        if name in self.lexicon.parameters:
            yield from self.lexicon.variables(name)
            return
        yield from self._own(self.bound[name]) if name in self.bound else _quantiles(name)
        yield from () if name in RESULTS else self.lexicon.variables(name)
        yield from self.places.named(name)
        called = list(self._called(*children(name))) if has_head(name, "apply") else []
        yield from called
        if called and not self.variables_of(children(name)[1:]):
            return
        for meaning, where in self.lexicon.meanings(spellings(name, self.labels), is_head):
            yield from self.placed(meaning, where)
        yield from self.lexicon.variables(name) if name in RESULTS else self._entries(name)

    def _own(self, bound: Meaning) -> Iterator[Meaning]:
        """After h(x) = …, a bare h may be its value at a given point."""
        yield bound
        if self.lexicon.x and self.places.variables(bound.form) == self.lexicon.x:
            found = (self.places.at(bound, point(i)) for i in self.places.nearby())
            yield from (meaning for meaning in found if meaning and self.lexicon.has(meaning))

    def _entries(self, name: Form) -> Iterator[Meaning]:
        if isinstance(name, Name) and re.fullmatch(r"[1-9](,?[1-9])?", name.sub):
            bases = [
                Name(base, "", name.accent)
                for base in dict.fromkeys(
                    [name.base, name.base.upper(), *"W" * (name.base in "sS")]
                )
            ]
            wholes = chain.from_iterable(map(self._known, bases))
            yield from filter(self.lexicon.has, self.lexicon.entries(name, wholes))

    def _called(self, function: Form, *arguments: Form) -> Iterator[Meaning]:
        """The author's own function, or its derivative, at these arguments."""
        if has_head(arguments[0], "given"):
            return
        is_derivative = has_head(function, "prime")
        known = self.bound.get(children(function)[0] if is_derivative else function)
        if known and (variables := self.places.variables(known.form)):
            if is_derivative:
                known = Meaning(worked(op("derivative", known.form, variables[0])))
            yield from self.placed(known, arguments)

    def placed(self, meaning: Meaning, where: tuple[Form, ...] = ()) -> Iterator[Meaning]:
        """A function at its arguments. With none, or with x, it may be meant at a given point."""
        at_points = self.lexicon.at_points.get(meaning.form)
        if at_points and self.key.problem.has_likelihoods:
            if not self.places.is_observed(where):
                return
            where = ()
        if where and where != (Name("x"),) and self.variables_of(where) != list(self.lexicon.x):
            for place in islice(self._of_formula(_together(where)), 3):
                if (found := self.places.at(meaning, place.form)) and self.lexicon.has(found):
                    yield replace(found, is_sure=found.is_sure and place.is_sure)
            return
        if self.lexicon.has(meaning) and (not where or self.places.variables(meaning.form)):
            yield meaning
        is_telling = bool(where or (at_points and at_points[1]))  # f(x) or D₁², but not a bare z
        unsure = replace(meaning, is_sure=meaning.is_sure and is_telling)
        yield from filter(self.lexicon.has, self.places.at_given(unsure, self.places.nearby()))


def _is_arithmetic(node: Form) -> bool:
    return not isinstance(node, Name | Text) and getattr(node, "head", None) not in OPERATORS


def _is_at_point(form: Form) -> bool:
    return isinstance(form, Ref) and form.quantity.over[:1] == (POINT,)


def _together(arguments: Sequence[Form]) -> Form:
    return op("tuple", *arguments) if len(arguments) > 1 else arguments[0]


def _quantiles(name: Form) -> Iterator[Meaning]:
    """z₀.₀₅, from either tail."""
    if isinstance(name, Name) and name.base in "zZu" and re.fullmatch(r"0\.\d+", name.sub):
        yield from (Meaning(Value(side * Quantile(sp.Rational(name.sub)))) for side in (-1, 1))


def _unknown(name: Form) -> Meaning:
    spelt = name.text if isinstance(name, Text) else repr(name)
    if isinstance(name, Name):
        spelt = name.base + name.accent + f"_{name.sub}" * bool(name.sub)
    return Meaning(Value(variable(spelt)), is_sure=False, unknown=(name,))


def _distinct(meanings: Iterable[Meaning]) -> Iterator[Meaning]:
    seen = set()
    for meaning in meanings:
        if (key := (meaning.form, meaning.freedom)) not in seen:
            seen.add(key)
            yield meaning


def _choices(options: list[Iterator[Meaning]]) -> Iterator[list[Meaning]]:
    """The first of each; then with one changed, with all changed, and with two."""
    first = [meaning for found in options for meaning in islice(found, 1)]
    if len(first) < len(options):
        return
    yield first
    rest = [list(islice(found, MOST_SENSES - 1)) for found in options]
    changes = [
        {i: found[rank]}
        for rank in range(MOST_SENSES)
        for i, found in enumerate(rest)
        if found[rank:]
    ]
    together = [{i: found[end] for i, found in enumerate(rest) if found} for end in (0, -1)]
    pairs = (a | b for a, b in product(changes, changes) if min(a) < min(b))
    for changed in islice(chain(changes, together, pairs), MOST_MEANINGS):
        yield [changed.get(i, meaning) for i, meaning in enumerate(first)]
