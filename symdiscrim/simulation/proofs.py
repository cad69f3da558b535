"""Testing each line of a proof, as it is printed, on random values of its letters."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any, cast
from zlib import crc32

import numpy as np

from symdiscrim.core.errors import Undefined
from symdiscrim.core.forms import Chain, Form, Name, children, has_head, op, walk
from symdiscrim.core.proofs import INDICES, Free, Letters
from symdiscrim.simulation.identities import Array, Scope, as_array, compare
from symdiscrim.simulation.numerics.formulas import normal_cdf

SIZES = ((3, 4), (2, 3), (4, 2), (1, 3))  # the numbers of variables and of classes
DRAWS_FOR_AN_INEQUALITY = 24
CELLS = 24  # a density is constant on each of these parts of (0, 1), so sums give its integrals
MIDPOINTS = ((np.arange(CELLS) + 0.5) / CELLS).reshape(-1, 1, 1)
RANGES = {"point": (0, 1), "fraction": (0.05, 0.95)}
X, K, CLASS, ROW, GROUP = Name("x"), Name("K"), Name("k"), Name("i"), Name("G", "k")


class Draw(Scope):
    """One random value for every free letter. It also integrates, and takes expectations."""

    def __init__(self, letters: Letters, number: int) -> None:
        self.declared, self.number = letters, number
        self.dimension, self.classes = SIZES[number % len(SIZES)]
        self._drawn: dict[tuple[Any, ...], Any] = {}
        free = {key: partial(_free, key, of) for key, of in letters.items() if isinstance(of, Free)}
        super().__init__({**letters, **free})

    def random(self, key: Form, kind: str, *indices: int) -> Any:
        if (key, *indices) not in self._drawn:
            random = np.random.default_rng([self.number, crc32(repr(key).encode()), *indices])
            self._drawn[key, *indices] = _drawn(kind, random, self.dimension)
        return self._drawn[key, *indices]

    def over(self, index: Form) -> Iterator[Draw]:
        return self.each(index, *cast(Free, self.declared[index]).of)

    def letter(self, form: Form) -> Array:
        if has_head(form, "integral"):
            integrand, _, *region = children(form)
            return self._integral(op("product", integrand, *region))
        function, inside, *_ = children(form) if has_head(form, "apply") else (None, form)
        if isinstance(function, Name) and function.base in ("min", "max"):
            extreme = np.minimum if function.base == "min" else np.maximum
            return reduce(extreme, [each.value(inside) for each in self.over(Name(function.sub))])
        if function == Name("rank"):
            return as_array(np.linalg.matrix_rank(self.value(inside), 1e-9))
        if function == Name("E"):
            is_of_item = has_head(inside, "given")
            return self._expectation(*children(inside)) if is_of_item else self._of_samples(inside)
        if function == Name("Var"):
            return self._moments(*children(inside))[1]
        if function == Name("P") and isinstance(event := children(inside)[0], Chain):
            return self._probability(event, children(inside)[1])
        return super().letter(form)

    def _integral(self, integrand: Form) -> Array:
        """Over a whole space it is a mean under the normal weight, after division by that."""
        if not (weight := cast(Free, self.declared[X]).of):
            return _mean(self.at({X: MIDPOINTS}).value(integrand))
        law, p = np.hstack([self.value(form) for form in weight]), self.dimension
        height = np.exp(-p / 2) / np.sqrt(np.linalg.det(2 * np.pi * law[:, 1:]))  # at every node
        return _mean(self.at({X: _points(law, _nodes(p))}).value(integrand) / height)

    def _within(self, group: Form, standard: Array) -> Draw:
        return self.at({X: _points(self.value(group), standard)})

    def _expectation(self, form: Form, group: Form) -> Array:
        return _mean(self._within(group, _nodes(self.dimension)).value(form))

    def _of_samples(self, form: Form) -> Array:
        """The expectation over all the observations, which are independent."""
        rows = [row for group in self.over(CLASS) for row in group.over(ROW)]
        nodes = np.hsplit(_nodes(len(rows) * self.dimension), len(rows))
        points: dict[Form, Array] = {
            Name("x", f"{row.whole(CLASS)},{row.whole(ROW)}"): _points(row.value(GROUP), own)
            for row, own in zip(rows, nodes, strict=True)
        }
        return _mean(self.at(points).value(form))

    def _moments(self, form: Form, group: Form) -> tuple[Array, Array]:
        """The mean and variance of a form that is found to be linear in x, and so is normal."""
        p = self.dimension
        elsewhere = np.linspace(0.3, 1.7, p)
        values = self._within(group, np.vstack([np.zeros(p), np.eye(p), elsewhere])).value(form)
        mean, *along, last = values.ravel()
        slopes = np.array(along) - mean
        if len(slopes) != p or not np.isclose(last, mean + slopes @ elsewhere):
            raise Undefined(why="it differs from row to row")
        return as_array(mean), as_array(slopes @ slopes)

    def _probability(self, event: Chain, group: Form) -> Array:
        low, high = event.operands[:: 1 if event.relations[0] in "<≤" else -1]
        mean, variance = self._moments(high - low, group)
        return as_array(normal_cdf(mean / np.sqrt(variance)))

    def truths(self, chain: Chain) -> list[Any]:
        if chain.relations != ("~",):
            return super().truths(chain)
        moments, (_, *stated) = (
            self._moments(*children(chain.operands[0])),
            children(chain.operands[1]),
        )
        mean, variance = (
            compare(a, "=", self.value(b)) for a, b in zip(moments, stated, strict=True)
        )
        return [mean & variance]


def _nodes(count: int) -> Array:
    """These points give the exact mean of any cubic in so many standard normal variables."""
    return as_array(np.sqrt(count) * np.vstack([np.eye(count), -np.eye(count)]))


def _points(law: Array, standard: Array) -> Array:
    """Those with these standard coordinates. `law` is a mean beside a covariance matrix."""
    return law[:, :1] + np.linalg.cholesky(law[:, 1:]) @ standard[..., None]


def _mean(values: Array) -> Array:
    return as_array(values.mean(axis=0)) if values.ndim > 2 else values


def _drawn(kind: str, random: np.random.Generator, p: int) -> Any:
    if kind in ("matrix", "definite"):
        left, _, right = np.linalg.svd(random.normal(size=(p, p)))
        return left * random.uniform(0.5, 3, p) @ (right if kind == "matrix" else left.T)
    if kind == "symmetric":
        return (half := random.normal(size=(p, p))) + half.T
    if kind == "density":
        return CELLS * random.dirichlet(np.ones(CELLS))
    if kind == "region":
        return random.random(CELLS)
    if kind in ("size", "binary"):
        return p + random.integers(1, 4) if kind == "size" else random.integers(2)
    if kind in ("real", "vector"):
        return random.normal(size=p if kind == "vector" else 1)
    return random.uniform(*RANGES.get(kind, (0.3, 3)))


def _free(key: Form, letter: Free, draw: Draw, *indices: int) -> Any:
    kind, of = letter.kind, [draw.value(form) for form in letter.of]
    if kind in ("dimension", "classes"):
        return draw.dimension if kind == "dimension" else draw.classes
    if kind == "identity":
        return np.eye(draw.dimension)
    if kind == "normal":
        return np.hstack(of)
    if kind in ("eigenvalue", "eigenvector"):
        roots, axes = np.linalg.eigh(of[0])
        return roots[-indices[0]] if kind == "eigenvalue" else axes[:, -indices[0]]
    if kind == "index":
        raise LookupError(f"{key} has no value")
    own = draw.random(key, kind, *indices)
    if kind == "prior":
        return own / sum(draw.random(key, kind, k + 1) for k in range(draw.whole(K)))
    if kind == "region":  # each cell goes to the region that drew the greatest number for it
        index = Name(cast(Name, key).sub)
        own = own == np.max([draw.random(key, kind, d.whole(index)) for d in draw.over(index)], 0)
    return own[(CELLS * draw.value(X)).astype(int)] if kind in ("density", "region") else own


def _loose_indices(form: Form) -> set[str]:
    """Those that no sum or extreme runs over. A line claims to hold for all their values."""
    if isinstance(form, Name):
        return set(INDICES) & {form.base, *form.sub}
    inside = set[str]().union(*map(_loose_indices, children(form)))
    if has_head(form, "series"):
        return inside - _loose_indices(children(children(form)[1])[0])
    function = children(form)[0] if has_head(form, "apply") else None
    is_extreme = isinstance(function, Name) and function.base in ("min", "max")
    return inside - {cast(Name, function).sub} if is_extreme else inside


class Tester:
    """The lines of a proof share their draws, so that each definition is worked out once."""

    def __init__(self, most_draws: int = DRAWS_FOR_AN_INEQUALITY) -> None:
        self.most_draws = most_draws
        self._draws: dict[int, list[Draw]] = {}

    def holds(self, claim: Chain, letters: Letters) -> bool:
        signs = {sign for f in walk(claim) if isinstance(f, Chain) for sign in f.relations}
        is_equation = claim.relations[0] in "=~∝" and not signs & {"⇔", "⇒"}
        draws = self._draws.setdefault(id(letters), [])
        for number in range(min(len(SIZES), self.most_draws) if is_equation else self.most_draws):
            if number == len(draws):
                draws.append(Draw(letters, number))
            cases = [draws[number]]
            for index in sorted(_loose_indices(claim), reverse=True):  # k before its rows i
                cases = [each for case in cases for each in case.over(Name(index))]
            if not all(all(case.links(claim)) for case in cases):
                return False
        return True
