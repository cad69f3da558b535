"""Whether the links of a Chain hold, when its letters are given numbers, vectors and matrices.

A value is an array whose last two axes are its rows and columns, so a number is 1×1. A further
axis in front holds the values at many points.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from itertools import pairwise
from numbers import Real
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from symdiscrim.core.errors import Undefined
from symdiscrim.core.evaluation import Arithmetic, evaluate
from symdiscrim.core.forms import EULER, PI, Chain, Form, Name, children, has_head
from symdiscrim.core.proofs import INDICES, Pairs, is_index, matches
from symdiscrim.simulation.numerics.formulas import normal_cdf

Array = NDArray[np.float64]
TOLERANCE = 1e-6  # relative; differences are good to about 1e-8
STEP = 1e-5


def as_array(value: Any) -> Array:
    """A list of numbers is a column."""
    array = np.asarray(value, dtype=float)
    return array.reshape(-1, 1) if array.ndim < 2 else array


def _is_scalar(value: Array) -> bool:
    return value.shape[-2:] == (1, 1)


def _require(is_met: bool) -> None:
    if not is_met:
        raise Undefined(why="terms of different sizes cannot be added")


def _sum(*terms: Array) -> Array:
    """The number 0 serves for a zero vector or matrix."""
    _require(len({t.shape[-2:] for t in terms if not _is_scalar(t) or t.any()}) < 2)
    return reduce(np.add, terms)


def _times(left: Array, right: Array) -> Array:
    if _is_scalar(left) or _is_scalar(right):
        return left * right
    _require(left.shape[-1] == right.shape[-2])
    return left @ right


def _product(*factors: Array) -> Array:
    """In Auᵀv, the row meets its column first."""
    done: list[Array] = []
    for factor in factors:
        is_run = done and done[-1].shape[-1] == factor.shape[-2]
        done.append(done.pop() @ factor if is_run else factor)
    return reduce(_times, done)


def _square(value: Array) -> Array:
    _require(value.shape[-2] == value.shape[-1])
    return value


def _power(base: Array, exponent: Array) -> Array:
    _require(_is_scalar(exponent))
    if _is_scalar(base):
        return base**exponent
    if (power := exponent.item()).is_integer():
        return np.linalg.matrix_power(_square(base), int(power))
    _require(np.allclose(_square(base), base.T))
    roots, axes = np.linalg.eigh(base)
    return as_array(axes * roots**power @ axes.T)


def _determinant(value: Array) -> Array:
    return as_array(np.linalg.det(_square(value))[..., None, None])


def _on_scalars(function: Callable[..., Any]) -> Callable[..., Array]:
    def apply(*values: Array) -> Array:
        _require(all(map(_is_scalar, values)))
        return as_array(function(*values))

    return apply


ARRAYS = Arithmetic(
    lambda numeral: as_array(numeral.value),
    as_array,
    {
        "sum": _sum,
        "neg": np.negative,
        "product": _product,
        "frac": lambda top, bottom: top * _on_scalars(np.reciprocal)(bottom),
        "power": _power,
        "transpose": lambda value: value.swapaxes(-1, -2),
        "sqrt": _on_scalars(np.sqrt),
        "log": _on_scalars(np.log),
        "exp": _on_scalars(np.exp),
        "Phi": _on_scalars(normal_cdf),
        "min": _on_scalars(lambda *values: reduce(np.minimum, values)),
        "max": _on_scalars(lambda *values: reduce(np.maximum, values)),
        "abs": lambda value: np.abs(value) if _is_scalar(value) else _determinant(value),
        "det": _determinant,
        "trace": lambda value: np.trace(_square(value), axis1=-2, axis2=-1)[..., None, None],
        "bracket": lambda value: value,
        "box": lambda value: value,
    },
)


def compare(left: Array, relation: str, right: Array) -> NDArray[np.bool_]:
    """The truth of one link at each point. Sides that are not finite raise Undefined."""
    if relation == "∝":
        _require(left.shape == right.shape)
        is_multiple = compare(left * np.vdot(right, right), "=", right * np.vdot(left, right))
        return is_multiple & compare(left, "≠", as_array(0)) & compare(right, "≠", as_array(0))
    if relation in "⇔⇒":
        return np.equal(left, right) if relation == "⇔" else left <= right
    gap = _sum(left, -right)
    _require(bool(np.isfinite(gap).all()) and (relation in "=≠" or _is_scalar(gap)))
    size = np.maximum(np.abs(left), np.abs(right)).max(axis=(-2, -1), keepdims=True)
    is_equal = (np.abs(gap) <= TOLERANCE * (1 + size)).all(axis=(-2, -1), keepdims=True)
    if relation in "=≠":
        return np.where(is_equal, relation == "=", relation == "≠")
    is_ordered = {"<": gap < 0, "≤": gap < 0, ">": gap > 0, "≥": gap > 0}[relation]
    return np.where(is_equal, relation in "≤≥", is_ordered)


class Scope:
    """Letters and their meanings: an array, a Form, or a function of the scope and the indices.

    A letter may have indices and arguments, as x_ki and f_k(x) have. h_0 takes precedence over h_j.
    """

    def __init__(self, letters: Mapping[Form, Any]) -> None:
        self.letters: dict[Form, Any] = {PI: math.pi, EULER: math.e, **letters}
        self.bound: dict[Form, Array] = {}
        self._found: dict[tuple[Any, ...], Array] = {}
        self._matches: dict[Form, list[tuple[Form, Pairs]]] = {}

    def value(self, form: Form) -> Array:
        return cast(Array, evaluate(form, self._lookup, ARRAYS))

    def links(self, chain: Chain) -> list[bool]:
        """Whether each link holds. None does where a side has no value, as when sizes clash."""
        try:
            with np.errstate(all="ignore"):
                return [bool(truth.all()) for truth in self.truths(chain)]
        except (Undefined, np.linalg.LinAlgError):
            return [False] * len(chain.relations)

    def truths(self, chain: Chain) -> list[NDArray[np.bool_]]:
        sides = pairwise(map(self.value, chain.operands))
        return [compare(a, sign, b) for sign, (a, b) in zip(chain.relations, sides, strict=True)]

    def at(self, values: Mapping[Form, Any]) -> Self:
        """The scope with other values for some letters, and for all that is defined by them."""
        scope = object.__new__(type(self))  # `copy` would take a tenth of all the time
        vars(scope).update(vars(self))
        scope.bound = self.bound | {name: as_array(value) for name, value in values.items()}
        if not all(map(is_index, values)):
            scope._found = {}
        return scope

    def whole(self, form: Form) -> int:
        return round(self.value(form).item())

    def each(self, index: Form, low: Form, high: Form) -> Iterator[Self]:
        return (self.at({index: n}) for n in range(self.whole(low), self.whole(high) + 1))

    def _lookup(self, form: Form) -> Array:
        if form in self.bound:
            return self.bound[form]
        if isinstance(form, Chain):
            return as_array(reduce(np.logical_and, self.truths(form)))
        if has_head(form, "list"):  # conditions, all of which hold
            return reduce(np.multiply, map(self.value, children(form)))
        if has_head(form, "series"):
            term, start, high = children(form)
            index, low = children(start)
            return _sum(as_array(0), *[scope.value(term) for scope in self.each(index, low, high)])
        if has_head(form, "partial", "derivative"):
            return self._gradient(*children(form))
        return self.letter(form)

    def letter(self, form: Form) -> Array:
        if isinstance(given := self.letters.get(form), np.ndarray | Real | list):
            return as_array(given)
        if form not in self._matches:
            self._matches[form] = matches(self.letters, form)
        for key, pairs in self._matches[form]:
            if all(isinstance(a, Name) or self.whole(a) == self.whole(b) for a, b in pairs):
                return self._instance(key, [(a, b) for a, b in pairs if isinstance(a, Name)])
        raise LookupError(f"{form} has no value")

    def _instance(self, key: Form, pairs: list[tuple[Name, Form]]) -> Array:
        indices: dict[Form, int] = {a: self.whole(b) for a, b in pairs if is_index(a)}
        if (member := _member(key, indices)) in self.bound:
            return self.bound[member]
        moved: dict[Form, Array] = {
            a: self.value(b) for a, b in pairs if not (is_index(a) or a == b)
        }
        found, known_as = {} if moved else self._found, (key, *indices.values())
        if known_as not in found:
            scope, meaning = self.at({**indices, **moved}), self.letters[key]
            if isinstance(meaning, Form):
                found[known_as] = scope.value(meaning)
            else:
                value = meaning(scope, *indices.values()) if callable(meaning) else meaning
                found[known_as] = as_array(value)
        return found[known_as]

    def _gradient(self, function: Form, variable: Form) -> Array:
        """Central differences in each entry of a number, a vector or a matrix."""
        point, slopes = self.value(variable), []
        letters = [Name(c) for c in cast(Name, variable).sub if c in INDICES]
        member = _member(variable, {index: self.whole(index) for index in letters})
        for step in STEP * np.eye(point.size).reshape(-1, *point.shape):
            above, below = (self.at({member: point + s}).value(function) for s in (step, -step))
            _require(_is_scalar(above))
            slopes.append((above - below) / (2 * STEP))
        return as_array(np.reshape(slopes, point.shape))


def _member(family: Form, indices: Mapping[Form, int]) -> Form:
    """μ_2 for μ_k."""
    if not (indices and isinstance(family, Name)):
        return family
    return Name(family.base, ",".join(map(str, indices.values())), family.accent)
