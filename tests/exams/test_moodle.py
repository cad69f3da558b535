"""The quiz, read by the rules of Moodle's cloze parser.

A gap ends at the first }, ~ parts its alternatives, a # that follows no & starts feedback, and
entities are decoded once afterwards.
"""

import html
import re
from xml.etree import ElementTree

import pytest

import symdiscrim

LABEL = "a}~#<b>&"
PROBLEM = {
    "title": "50% {1:NM:=3}",
    "story": "Not a gap: {:SA:=x}",
    "ask": ["precision", "boundary", "decisions"],
    "covariance": [[4, 1], [1, 3]],
    "points": [[2, 2]],
    "classes": {LABEL: {"mean": [1, 2], "prior": "2/3"}, "B": {"mean": [4, 1], "prior": "1/3"}},
    "exam": {"fixed": ["covariance", "mean", "prior", "points"]},
}


def alternatives(body):
    for text in body.split("~"):
        right, answer, feedback = re.fullmatch(r"(=|%0%)(.+?)(?:(?<!&)#(.*))?", text).groups("")
        yield right == "=", html.unescape(answer), html.unescape(feedback)


def grade(gap, response):
    """The first alternative within its tolerance decides."""
    for is_right, answer, feedback in gap:
        value, tolerance = map(float, answer.split(":"))
        if abs(response - value) <= tolerance:
            return is_right, feedback
    return False, ""


@pytest.fixture(scope="module")
def question(tmp_path_factory):
    folder = symdiscrim.exam(PROBLEM, 1, tmp_path_factory.mktemp("exam")).folder
    return ElementTree.parse(folder / "moodle.xml").find("question[@type='cloze']")


@pytest.fixture(scope="module")
def gaps(question):
    found = re.findall(r"\{\d*:[A-Z_]+:([^}]*)\}", question.findtext("questiontext/text"))
    return [list(alternatives(body)) for body in found]


def test_right_answers_to_three_digits_are_accepted(gaps):
    """Σ⁻¹ = (3, −1; −1, 4)/11, and the boundary is x₁ − 0.7x₂ − 1.45 − 1.1 log 2 = 0."""
    responses = [0.273, -0.0909, -0.0909, 0.364, -0.7, -2.21]
    assert len(gaps) == len(responses) + 1
    assert all(grade(gap, response)[0] for gap, response in zip(gaps, responses, strict=False))


def test_a_slip_gets_its_feedback(gaps):
    assert grade(gaps[0], 3 / 13) == (
        False,
        "The two products in the determinant were added, not subtracted.",
    )
    assert grade(gaps[5], -1.45) == (False, "The priors were left out.")


def test_a_label_stays_text(gaps):
    assert [(right, html.unescape(answer)) for right, answer, _ in gaps[-1]] == [
        (True, LABEL),
        (False, "B"),
    ]


def test_the_solution_is_the_general_feedback(question):
    assert r"4 \cdot 3 - 1 \cdot 1 = 11" in question.findtext("generalfeedback/text")
