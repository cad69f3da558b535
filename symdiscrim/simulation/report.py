"""What the check found, as data and as the closing part of a document."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import sympy as sp

from symdiscrim.core.algebra.estimates import estimate
from symdiscrim.core.algebra.symbols import name_of
from symdiscrim.core.forms import Form, Name, relate
from symdiscrim.core.writing.display import show
from symdiscrim.core.writing.numerals import Style, rounded
from symdiscrim.core.writing.steps import Inline, Part, Say, Step, Table, paragraph, say

Method = Literal[
    "compared",  # the number of points that a printed rule assigns otherwise than the densities
    "counted",  # a share of the draws
    "weighted",  # a mean over the draws of every class, each weighted by the densities
    "fitted",  # estimated from the draws
    "integrated",  # a probability, by quadrature along a line
    "recomputed",  # worked out again in floating point
]
MOST_ROWS = 10
FAILURE_DIGITS = 7
COLUMNS = ("quantity", "derived", "simulated", "interval")
# The checks that are not named after an answer, and the answers that they test.
TESTED = {
    "max_error": "ratio_threshold",
    "risk_gap": "ratio_threshold",
    "sample_size": "class_errors",
    "likelihoods": "posteriors",
}
# These have a caption of their own in a table. Any other check goes by the name of its answer.
CAPTIONED = {
    *("class_errors", "error", "expected_cost", "posteriors", "reject_rate", "weights", "cutoff"),
    *("direction", "best_error", "best_cost", "roc", "roc_values", "auc", *TESTED),
}


@dataclass(frozen=True)
class Check:
    """It holds if the derived value lies in the interval. `entry` says which part of an answer."""

    name: str
    method: Method
    derived: float
    simulated: float
    interval: tuple[float, float]
    entry: str = ""
    at: Mapping[str, sp.Expr] = field(default_factory=dict)
    unit: float = 0  # of the last true digit, where the derived value is an estimate
    part: str = ""  # the label of the part of the question, if that changes the givens

    @property
    def quantity(self) -> str:
        return f"{self.name}[{self.entry}]" if self.entry else self.name

    @property
    def agrees(self) -> bool:
        low, high = self.interval
        return bool(low <= self.derived <= high and low <= self.simulated <= high)

    def json(self) -> dict[str, Any]:
        return {
            "quantity": self.quantity,
            "derived": _finite(self.derived),
            "simulated": _finite(self.simulated),
            "interval": [_finite(end) for end in self.interval],
            "agrees": self.agrees,
            "method": self.method,
            **({"at": {name: str(value) for name, value in self.at.items()}} if self.at else {}),
            **({"part": self.part} if self.part else {}),
        }


@dataclass(frozen=True)
class Report:
    """`unchecked` names the answers asked for that nothing here could witness."""

    samples: int
    seed: int
    checks: tuple[Check, ...]
    unchecked: tuple[str, ...] = ()

    @property
    def agrees(self) -> bool | None:
        """None if no check could be made."""
        return all(check.agrees for check in self.checks) if self.checks else None

    @property
    def failures(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if not check.agrees)

    def with_part(self, label: str, other: "Report") -> "Report":
        """This report, joined by the one on a part that has its own givens."""
        checks = (*self.checks, *(replace(check, part=label) for check in other.checks))
        unchecked = tuple(dict.fromkeys([*self.unchecked, *other.unchecked]))
        return Report(max(self.samples, other.samples), self.seed, checks, unchecked)

    def json(self) -> dict[str, Any]:
        return {
            "samples": self.samples,
            "seed": self.seed,
            "agrees": self.agrees,
            "checks": [check.json() for check in self.checks],
            "unchecked": list(self.unchecked),
        }

    @property
    def verdict(self) -> Say:
        if not self.checks:
            return say("simulation.nothing")
        if not self.failures:
            return say("simulation.agrees", checks=len(self.checks))
        names = _answers(TESTED.get(check.name, check.name) for check in self.failures)
        return say("simulation.disagrees", names=names)

    def part(self, in_full: bool = True) -> Part:
        """A solution reports the check in one line, unless it has failed."""
        unchecked = [say("simulation.unchecked", names=_answers(self.unchecked))]
        closing = paragraph(self.verdict, *(unchecked if self.checks and self.unchecked else ()))
        if not (self.failures or (in_full and self.checks)):
            return Part("", (Step(closing),), False)
        at = (self.failures or self.checks)[0].at
        *opening, last = self._method(at)
        steps = [*map(Step, opening), Step(last, self._tables(at))]
        return Part(say("simulation.title"), (*steps, Step(closing)), False)

    def _method(self, at: Mapping[str, sp.Expr]) -> list[Inline]:
        if all(check.name == "derive" for check in self.checks):
            return [say("proofs.simulated")]
        is_one_item = any(c.name == "posteriors" and c.method == "counted" for c in self.checks)
        how = "recomputed" if not self.samples else "kept" if is_one_item else "drawn"
        sentences: list[Inline] = [say(f"simulation.{how}", samples=self.samples, seed=self.seed)]
        if at:
            values = tuple(relate(name_of(x), "≈", rounded(v, Style())) for x, v in at.items())
            sentences.append(say("simulation.symbols", values=values))
        return sentences

    def _tables(self, at: Mapping[str, sp.Expr]) -> tuple[Table, ...]:
        """The checks that failed, in more digits; or if none did, those made on the draws."""
        drawn = (c for c in self.checks if c.method not in ("integrated", "recomputed"))
        style = Style(digits=FAILURE_DIGITS) if self.failures else Style()
        shown = [check for check in self.failures or drawn if check.at == at][:MOST_ROWS]
        header = tuple(say(f"simulation.{word}") for word in COLUMNS)
        return (Table(header, tuple(_row(check, style) for check in shown)),) if shown else ()


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _answers(names: Iterable[str]) -> Inline:
    return tuple(say(f"ask.{name}") for name in dict.fromkeys(names))


def _row(check: Check, style: Style) -> tuple[Inline, ...]:
    simulated, low, high = (_number(value, style) for value in (check.simulated, *check.interval))
    derived = _number(check.derived, style)
    if check.unit:  # with this error bound, it is rounded at its last true digit
        derived = rounded(estimate(check.derived, check.unit / 5), style)
    interval = low if low == high else say("simulation.range", low=low, high=high)
    caption = _caption(check)
    if check.part:
        caption = paragraph(say("document.part", label=check.part), caption)
    return caption, derived, simulated, interval


def _caption(check: Check) -> Inline:
    if check.method == "compared":
        return say("simulation.dissents")
    if check.method == "recomputed":
        return check.quantity
    if check.name in CAPTIONED:
        return say(f"simulation.{check.name}", label=check.entry, entry=check.entry)
    name = say(f"ask.{check.name}")
    return (name, check.entry) if check.entry else name


def _number(value: float, style: Style) -> Form:
    if not math.isfinite(value):
        return Name("NaN") if math.isnan(value) else show(sp.oo * value, style)
    return rounded(sp.Rational(value), style)
