"""What the check found, as data and as the closing part of a document."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import sympy as sp

from symdiscrim.core.display import show
from symdiscrim.core.forms import Form, Name, relate
from symdiscrim.core.numerals import Style, rounded
from symdiscrim.core.steps import Inline, Part, Step, Table, say
from symdiscrim.core.symbols import name_of

Method = Literal[
    "compared",  # the number of points that a printed rule assigns otherwise than the densities
    "counted",  # a share of the draws
    "fitted",  # estimated from the draws
    "integrated",  # a probability, by quadrature along a line
    "recomputed",  # worked out again in floating point
]
MOST_ROWS = 10
WORDED = {
    "class_errors",
    "error",
    "expected_cost",
    "posteriors",
    "reject_rate",
    "max_error",
    "risk_gap",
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

    def json(self) -> dict[str, Any]:
        return {
            "samples": self.samples,
            "seed": self.seed,
            "agrees": self.agrees,
            "checks": [check.json() for check in self.checks],
            "unchecked": list(self.unchecked),
        }

    def part(self) -> Part:
        if not self.checks:
            return Part(say("simulation.title"), (Step(say("simulation.nothing")),), False)
        at = (self.failures or self.checks)[0].at
        drawn = [check for check in self.checks if check.at == at and _is_drawn(check)]
        failed = [check for check in self.failures if check.at == at]
        shown = (failed + [check for check in drawn if check.agrees])[:MOST_ROWS]
        steps = [Step(sentence) for sentence in self._method(at)]
        if shown:
            steps[-1] = Step(steps[-1].says, (_table(shown),))
        if self.unchecked:
            steps.append(Step(say("simulation.unchecked", names=self.unchecked)))
        counts = {"checks": len(self.checks), "failures": len(self.failures)}
        verdict = "simulation.agrees" if self.agrees else "simulation.disagrees"
        return Part(say("simulation.title"), (*steps, Step(say(verdict, **counts))), False)

    def _method(self, at: Mapping[str, sp.Expr]) -> list[Inline]:
        drawn = say("simulation.drawn", samples=self.samples, seed=self.seed)
        sentences: list[Inline] = [drawn if self.samples else say("simulation.recomputed")]
        if at:
            values = tuple(
                relate(name_of(name), "≈", rounded(v, Style())) for name, v in at.items()
            )
            sentences.append(say("simulation.symbols", values=values))
        return sentences


def _finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _is_drawn(check: Check) -> bool:
    return check.method in ("compared", "counted", "fitted")


def _table(checks: list[Check]) -> Table:
    header = ("quantity", "derived", "simulated", "interval")
    return Table(tuple(say(f"simulation.{word}") for word in header), tuple(map(_row, checks)))


def _row(check: Check) -> tuple[Inline, ...]:
    low, high = map(_number, check.interval)
    interval = low if low == high else say("simulation.range", low=low, high=high)
    return _caption(check), _number(check.derived), _number(check.simulated), interval


def _caption(check: Check) -> Inline:
    if check.method == "compared":
        return say("simulation.dissents")
    if check.method in ("counted", "integrated") and check.name in WORDED:
        return say(f"simulation.{check.name}", label=check.entry)
    if check.method == "fitted" and check.name == "cutoff":
        return say("simulation.cutoff")
    if check.method == "fitted":
        return say(f"simulation.{check.name}", entry=check.entry)
    return check.quantity


def _number(value: float) -> Form:
    if not math.isfinite(value):
        return Name("NaN") if math.isnan(value) else show(sp.oo * value, Style())
    return rounded(sp.Rational(value), Style())
