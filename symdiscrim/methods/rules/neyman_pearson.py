"""The Neyman-Pearson rule, which holds the error on the first class to `max_error`."""

from collections.abc import Iterator, Sequence

from symdiscrim.core.forms import QUANTILE, Form, Value
from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.steps import Say, say
from symdiscrim.methods.calibration.level import Calibrated
from symdiscrim.methods.decision_rule import Clash
from symdiscrim.methods.notation import label
from symdiscrim.methods.rates.log_ratio import ratio_deviation, ratio_mean


class NeymanPearson(Calibrated):
    name = "neyman-pearson"
    keys = ("max_error",)

    def clashes(self, problem: Problem) -> Iterator[Clash]:
        if problem.max_error is None:
            yield "rule", "Neyman-Pearson needs the error allowed", "Add such as max_error = 0.05."
        if len(problem.groups) > 2:
            yield "rule", "Neyman-Pearson decides between two classes only", "Choose another rule."

    def condition(self, s: Sheet, errors: Sequence[Form]) -> tuple[Form, Form]:
        return errors[0], Value(s.problem.max_error)

    def linear_shift(self, s: Sheet) -> Form:
        quantile = QUANTILE.of(1 - Value(s.problem.max_error))
        return ratio_deviation(0) * quantile - ratio_mean(0)

    def statement(self, s: Sheet) -> Iterator[Say]:
        yield from super().statement(s)
        yield say("statement.max_error", label=label(s, 0), error=Value(s.problem.max_error))
