"""The closing part of a solution can be written, whichever check it lists and whatever it found."""

from typing import get_args

import pytest

import symdiscrim
from symdiscrim.core.writing.steps import Document
from symdiscrim.documents import render
from symdiscrim.simulation.report import Check, Method, Report
from symdiscrim.simulation.witnesses import WITNESSES

OTHER_CHECKS = ("max_error", "risk_gap", "sample_size", "likelihoods", "steps", "derive")


@pytest.mark.parametrize("method", get_args(Method))
def test_every_check_that_fails_is_reported(method):
    for name in {*WITNESSES, *OTHER_CHECKS} - {"rule"}:
        report = Report(100, 0, (Check(name, method, 1, 0, (0, 0), "A"),))
        text = render(Document("", (report.part(),)), "text")
        assert "Do not rely on this solution" in " ".join(text.split()), name


@pytest.mark.parametrize(
    ("answer", "caption"),
    [("sensitivity", "the sensitivity"), ("operating_point", "the operating point")],
)
def test_the_full_depth_lists_answers_that_were_counted(answer, caption):
    classes = {"A": {"mean": 0}, "B": {"mean": 2}}
    solution = symdiscrim.solve({"classes": classes, "variance": 1}, ask=[answer], depth="full")
    assert caption in solution.text().partition("Check by simulation")[2]
