"""What a decision rule declares. A subclass with a name is a rule; each has a file in `rules`.

For two classes every rule comes down to the sign of one discriminant, which is the difference of
the distances or of the log densities, plus the rule's `shift`. For more classes a rule gives its
`losses` and its `lead`. Boundaries, regions, error rates, leave-one-out and marking follow.
"""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import sympy as sp

from symdiscrim.core.errors import Unavailable, words
from symdiscrim.core.forms import Form, lift
from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.steps import Say, say

Decision = str | tuple[str, ...]  # a label, "reject", or those that tie
Clash = tuple[str, str, str]  # a key of the problem, what is wrong with it, and what to write
RULES: dict[str, "DecisionRule"] = {}


class DecisionRule:
    name: ClassVar[str]  # as a problem writes it
    keys: ClassVar[tuple[str, ...]] = ()  # of a problem, which no other rule takes
    compares_densities = False  # and not distances, which need normal classes
    weighs_costs = False
    is_bayes = False  # it has the least expected cost, so its scores give the posteriors
    is_calibrated = False  # its shift is set by a `condition` on its two errors
    balances_errors = False  # both errors enter that condition
    is_linear = False  # it pools the covariances, whatever the classes state
    is_projection = False  # it is worked as a score on an axis, and not through distances
    is_pairwise = False  # each pair of classes has its own covariance, so all may be beaten
    is_derived = True  # and not given by the problem
    set_by: ClassVar[str] = ""  # the key that gives the rule, if `rule` does not name it
    takes_any_classes = False  # it needs neither normal classes nor their densities

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            RULES[cls.name] = cls()

    @property
    def key(self) -> str:
        """Its name in the catalogues of sentences."""
        return self.name.replace("-", "_")

    def clashes(self, problem: Problem) -> Iterator[Clash]:
        """Yield what the rule cannot take, beyond what the flags above imply."""
        return iter(())

    def check_answer(self, name: str) -> None:
        """Raise Unavailable for an answer that has no meaning under this rule."""

    def expected(self, s: Sheet) -> list[str] | None:
        """Return what a teacher would ask, if that is not what is asked of a derived rule."""
        return None

    def conventions(self) -> dict[tuple[str, str], dict[Any, Any]]:
        """Return the swaps for each name and value of a convention that other books follow."""
        return {}

    # What it compares.

    def function(self, s: Sheet) -> Form:
        """Return the discriminant of a rule that is not derived."""
        raise NotImplementedError

    def chance(self, s: Sheet, true: int, option: int | str) -> Any:
        """Return the chance of a decision in a class, if the rule has its own way to it."""
        return None

    def shift(self, s: Sheet) -> Form | sp.Expr:
        return lift(0)

    def losses(self, s: Sheet, i: int) -> dict[str, sp.Expr]:
        """Return what is minimised at point i, by the label of each option."""
        why = words("the {name} rule does not decide between these classes", name=self.name)
        raise Unavailable("", why)

    def lead(self, s: Sheet, pair: tuple[int, int]) -> Form:
        """Return a function of x that is positive where the first of the pair is preferred."""
        raise Unavailable("", words("the {name} rule is derived for two classes", name=self.name))

    def condition(self, s: Sheet, errors: Sequence[Form]) -> tuple[Form, Form]:
        """Return the two sides of the equation that the errors of a calibrated rule satisfy."""
        raise NotImplementedError

    def linear_shift(self, s: Sheet) -> Form | sp.Expr | None:
        """Return the shift that meets the condition under one covariance, if a formula gives it."""
        return None

    # A rule that no loss describes decides for itself. None leaves it to the losses.

    def decide(self, s: Sheet, i: int) -> Decision | None:
        return None

    def decide_batch(self, s: Sheet) -> list[Decision | None] | None:
        """Decide each row of the Batch that is pinned as point 0, where its bounds allow."""
        return None

    def regions(self, s: Sheet) -> Any:
        """Return the Chart of winners along one variable, if the rule draws that first."""
        return None

    def includes(self, s: Sheet, cut: sp.Expr, best: Sequence[int | str]) -> bool:
        """Whether the rule gives this threshold itself to these winners."""
        return False

    def draws_regions(self, s: Sheet) -> bool:
        return False

    def splits_ties(self, s: Sheet) -> bool:
        """Whether the discriminant is zero at some count or on some interval that it divides."""
        return False

    def always_decides(self, s: Sheet) -> bool:
        """Whether some class is unbeaten at every point."""
        return True

    def is_refit_by_formula(self, s: Sheet) -> bool:
        """Whether leaving out a row needs no new search, for axes or for a shift."""
        return not self.is_calibrated

    # How it is explained.

    def state(self, d: Derivation) -> None:
        """Add to the statement what the problem gives of the rule."""

    def statement(self, s: Sheet) -> Iterator[Say]:
        yield say(f"statement.rule_{self.key}")

    def columns(self, s: Sheet) -> list[sp.Expr]:
        """Return the functions of x, other than a discriminant, that a table of decisions shows."""
        return []

    def explain_axis(self, d: Derivation) -> None:
        """Derive the axis on which two classes are projected, if the route asks for that."""

    def explain_functions(self, d: Derivation) -> None:
        """Derive the functions of x that decide among three or more classes."""

    def explain_leads(self, d: Derivation) -> None:
        """Derive the lead of each pair."""

    def explain_losses(self, d: Derivation) -> str:
        """Derive the losses at the points, and return the key of the sentence that decides."""
        raise NotImplementedError


def rule_of(s: Sheet) -> DecisionRule:
    return RULES[s.problem.rule]


def is_imposed(s: Sheet) -> bool:
    """Whether the problem gives the rule, as a condition or as axes."""
    return not rule_of(s).is_derived
