"""The answer key: the sheets of one problem under each convention, shared by all its scripts."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import sympy as sp

from symdiscrim.core.algebra.matrices import as_matrix
from symdiscrim.core.forms import Form, Num, Value, children, walk
from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import Quantity, Ref, Rule, Sheet
from symdiscrim.core.writing.numerals import terminating
from symdiscrim.marking.key.cells import attempt, guarded, is_registered, lineage
from symdiscrim.marking.key.lexicon import Lexicon
from symdiscrim.marking.key.model_tables import DEPTHS, Column, columns
from symdiscrim.marking.key.variants import chi_cut
from symdiscrim.marking.numerics.agreement import Middle, Place, Samples, fit
from symdiscrim.marking.numerics.terms import terms
from symdiscrim.methods.canonical.axes import eigenvalue
from symdiscrim.methods.canonical.centroids import centroid_distance
from symdiscrim.methods.fisher.lagrange import correlation_ratio, direction, multipliers
from symdiscrim.methods.fisher.ratio import best_slope, stationary_points
from symdiscrim.methods.moments.means import grand_mean, mean
from symdiscrim.methods.plan import asked, open_sheet
from symdiscrim.methods.rules.boundary import boundary, score_cut, score_weights
from symdiscrim.methods.rules.discriminant import cutoff, discriminant, weights
from symdiscrim.methods.rules.distances import distance, distance_at, root_separation, separation
from symdiscrim.methods.rules.odds import reject_band, tipping_ratio
from symdiscrim.methods.rules.options import REJECT
from symdiscrim.methods.rules.partition import cells
from symdiscrim.methods.rules.posteriors import joint
from symdiscrim.methods.rules.regions import region

MOST_SPANS = 8
MOST_FORKS_KEPT = 2000
MOST_CELLS = 60  # of one quantity, or rows of one class, that a bare value is compared with
USUAL = (separation, root_separation, weights, distance_at, distance, grand_mean, joint)
RESTATES = {
    weights(): [direction()],
    direction(): [weights()],
    score_cut(): [cutoff()],
    score_weights(): [direction()],
    discriminant(): [boundary()],
    **{tipping_ratio((k, REJECT)): [reject_band()] for k in (0, 1)},
}
FISHERS = {direction, eigenvalue, multipliers, correlation_ratio, stationary_points, best_slope}
WRITTEN = ("value", "matrix", "vector", "direction", "signless", "equation")
NO_PROBLEM = Problem(groups=(), dimension=0)


class Convention(NamedTuple):
    """A key of the problem file, and the value that another book gives it."""

    name: str
    value: str


Conventions = frozenset[Convention]
CHOICES = {
    "divisor": ("n-1", "n"),
    "cutoff": ("midpoint", "weighted"),
    "between": ("weighted", "unweighted"),
    "priors": ("equal", "proportional"),
}


class Key:
    """What scripts are marked against. Without a problem, only their algebra is."""

    def __init__(self, problem: Problem | None = None, sheet: Sheet | None = None) -> None:
        self.has_problem = problem is not None
        self.sheet = sheet or (open_sheet(problem) if problem else Sheet(NO_PROBLEM))
        self.problem, self._as_stated = self.sheet.problem, problem or NO_PROBLEM
        self.samples = Samples(self.problem, self._middle, self._stretches)
        self.lexicon = Lexicon(self.sheet, lambda: self.asked, lambda: self.pool)
        self._columns: dict[str, list[Column]] = {}
        self._sheets: dict[Conventions, Sheet] = {frozenset(): self.sheet}
        self._fork = lru_cache(MOST_FORKS_KEPT)(self._forked)

    def fork(
        self,
        conventions: Conventions,
        pins: Mapping[Ref, Any],
        swaps: Mapping[Quantity | Ref, Rule],
    ) -> Sheet:
        if not (pins or swaps):
            return self._under(conventions)
        return self._fork(conventions, frozenset(pins.items()), frozenset(swaps.items()))

    def _forked(self, conventions: Conventions, pins: Any, swaps: Any) -> Sheet:
        return self._under(conventions).fork(dict(pins), dict(swaps))

    def _under(self, conventions: Conventions) -> Sheet:
        if conventions not in self._sheets:
            changes: dict[str, Any] = dict(conventions)
            priors = changes.pop("priors", self.problem.priors)
            chosen = replace(self.problem.conventions, **changes)
            problem = replace(self.problem, conventions=chosen, priors=priors)
            self._sheets[conventions] = Sheet(problem, digits=self.sheet.style.digits)
        return self._sheets[conventions]

    @cached_property
    def conventions(self) -> list[Convention]:
        """Those that this problem does not follow, and that could change its answers."""
        problem = self.problem
        if not (self.has_problem and problem.is_normal):
            return []
        matters = {
            "divisor": problem.has_sizes,
            "cutoff": problem.rule == "fisher",
            "between": problem.between is None,
            "priors": problem.has_sizes and problem.groups[0].prior is None,
        }
        followed = vars(problem.conventions) | {"priors": problem.priors}
        return [
            Convention(name, value)
            for name, values in CHOICES.items()
            for value in values
            if matters[name] and value != followed[name]
        ]

    def is_binding(self, convention: Convention) -> bool:
        """Whether the problem itself settles the matter."""
        return convention.name in self.problem.stated or self.problem.like is not None

    @cached_property
    def asked(self) -> list[Quantity]:
        return (guarded(asked, self.sheet) or []) if self.has_problem else []

    @cached_property
    def pool(self) -> list[Ref]:
        """The cells that a line with no known name may state: those on the way to an answer."""
        s = self.sheet
        wanted = [q for q in (*self.asked, *USUAL) if q.kind not in ("label", "count")]
        refs = [ref for q in wanted if s.classes for ref in (guarded(s.refs, q) or [])[:MOST_CELLS]]
        found = lineage(s, refs)
        found = [ref for ref in found if is_registered(ref) and ref.quantity.kind in WRITTEN]
        return [ref for ref in found if attempt(s, ref) is not None]

    def needs(self, ref: Ref) -> bool:
        """Whether it is on the way to an answer, or is another book's form of such a cell."""
        if is_registered(ref):
            is_pooled = any(cell in self.pool for cell in (ref, *RESTATES.get(ref, ())))
            return is_pooled or (ref.quantity in FISHERS and self.is_about_axes)
        return any(map(self.needs, guarded(self.sheet.reads, ref) or ()))

    @cached_property
    def is_about_axes(self) -> bool:
        """Whether Fisher's criterion is maximised, by any route."""
        wanted = {*self.asked, *[ref.quantity for ref in self.pool]}
        return self.problem.rule == "fisher" or not wanted.isdisjoint(FISHERS)

    @cached_property
    def givens(self) -> list[Any]:
        """The values that the problem states, with the rows of a small table."""
        problem = self._as_stated
        tables = [problem.points, *[group.rows for group in problem.groups]]
        rows = [t.row(i) for t in tables if t is not None for i in range(min(len(t), MOST_CELLS))]
        stated = [
            v
            for record in (problem, *problem.groups)
            for k, v in vars(record).items()
            if k not in ("share", "alpha")
        ]
        costs = [cost for group in problem.groups for cost in group.costs.values()]
        laws = [
            p for group in problem.groups for law in group.distributions for p in law.parameters
        ]
        return [v for v in (*stated, *costs, *laws, *rows) if isinstance(v, sp.Expr)]

    @cached_property
    def numerals(self) -> set[Decimal]:
        """The decimals among the givens, which are exact wherever the author copies them."""
        numbers = {abs(n) for value in self.givens for n in value.atoms(sp.Rational)}
        return {decimal for n in numbers if (decimal := terminating(n)) is not None}

    def _stretches(self) -> list[list[Place]]:
        """Two values of x in each span on which the densities keep their formulas."""
        is_pieced = self.problem.dimension == 1 and not self.problem.is_normal
        chart = attempt(self.sheet, cells()) if is_pieced else None
        found: list[list[Place]] = []
        for low, high, densities in list(chart.spans())[:MOST_SPANS] if chart else ():
            if any(densities) and (low.is_finite or high.is_finite):
                low, high = (
                    (low if low.is_finite else high - 3),
                    (high if high.is_finite else low + 3),
                )
                found.append(
                    [{self.lexicon.x[0]: low + (high - low) * part / 997} for part in (283, 709)]
                )
        return found

    def _middle(self) -> Middle:
        if spans := [
            s
            for ref in guarded(self.sheet.refs, region) or ()
            for s in attempt(self.sheet, ref) or ()
        ]:
            ends = sorted(
                {e for span in spans for e in span if e.is_number and e.is_finite}, key=float
            )
            if len(ends) > 1 and self.problem.dimension == 1:
                return {
                    self.lexicon.x[0]: (ends[1], min((b - a for a, b in pairwise(ends)), key=float))
                }
        means = [attempt(self.sheet, mean(k)) for k in self.sheet.classes]
        if not self.problem.is_normal or any(found is None for found in means):
            return {}
        columns = zip(*map(as_matrix, means), strict=True)
        return {
            x: (sum(column) / len(column), column[0] - column[1] or 1)
            for x, column in zip(self.lexicon.x, columns, strict=True)
        }

    def is_given(self, form: Form) -> bool:
        return any(fit(self.samples, form, [Value(value)]) for value in self.givens)

    def has_number(self, form: Form, loose: Set[Num]) -> bool:
        """Whether this number comes up anywhere in the solution."""
        tabled = (cell for column in self.model_columns() for cell in column.cells if cell)
        shown = (part for cell in tabled for node in walk(cell) for part in children(node))
        values = (Value(entry) for ref in self.pool for entry in terms(self.sheet[ref]).values())
        rest = (Value(attempt(self.sheet, chi_cut(k))) for k in self.sheet.classes)
        found = chain(values, rest, shown)
        return any(fit(self.samples, form, [each], loose) for each in found)

    def model_columns(self) -> Iterator[Column]:
        """Of the tables that we would print, the usual ones first."""
        for depth in DEPTHS if self.has_problem else ():
            if depth not in self._columns:
                self._columns[depth] = guarded(list, columns(self.sheet, self.asked, depth)) or []
            yield from self._columns[depth]

    def restatements(self, ref: Ref) -> list[Ref]:
        """The cells of asked answers that a line gives when it gives this one."""
        return [*RESTATES.get(ref, ()), *self._aliases.get(ref, ())]

    @cached_property
    def _aliases(self) -> dict[Ref, list[Ref]]:
        found: dict[Ref, list[Ref]] = {}
        for ref in (ref for q in self.asked for ref in guarded(self.sheet.refs, q) or ()):
            formula = guarded(self.sheet.formula, ref)
            while isinstance(formula, Ref):
                found.setdefault(formula, []).append(ref)
                formula = guarded(self.sheet.formula, formula)
            if ref.quantity is centroid_distance:  # on every axis, it is Mahalanobis's
                twin = distance_at(*ref.index)
                if attempt(self.sheet, twin) == attempt(self.sheet, ref):
                    found.setdefault(twin, []).append(ref)
        return found
