"""A calculation is written in one kind of number."""

from pathlib import Path

import pytest

from symdiscrim import solve
from symdiscrim.core.forms import Chain, Form, Num, children, has_head, is_rounded, walk
from symdiscrim.core.writing.steps import Table
from symdiscrim.documents.formulas.latex import latex

ROOT = Path(__file__).parents[3]
FILES = sorted([*ROOT.glob("worked_problems/*.toml"), *ROOT.glob("symdiscrim/examples/*.toml")])


def classes(key, *values, **keys):
    return {"classes": {label: {key: v} for label, v in zip("ABC", values, strict=False)}, **keys}


def summary(mean, covariance, n):
    return {"mean": mean, "covariance": covariance, "n": n}


LENGTHS = (
    [[79.2, 20.3], [81.5, 22.1], [77.9, 19.4], [79.3, 21.0]],
    [[74.1, 18.2], [75.6, 21.9], [73.0, 20.7]],
)
HEIGHTS = (
    [[172, 68], [181, 77], [169, 71], [175, 80], [178, 73]],
    [[160, 55], [165, 61], [158, 57], [171, 60], [163, 52], [166, 64]],
)
SUMMARIES = {
    "A": summary([5.01, 3.43], [[0.124, 0.099], [0.099, 0.144]], 12),
    "B": summary([5.94, 2.77], [[0.266, 0.085], [0.085, 0.098]], 15),
}
MEASURED = {
    "rows": classes("rows", *LENGTHS, points=[[78.5, 20.1]]),
    "a quadratic rule": classes("rows", *LENGTHS, model="quadratic", points=[[78.5, 20.1]]),
    "Fisher's rule": classes("rows", *LENGTHS, rule="fisher"),
    "three classes": classes("rows", *LENGTHS, [[70.2, 25.1], [71.4, 23.3], [69.9, 24.0]]),
    "one variable": classes("rows", [[1.2], [1.9], [2.4]], [[3.1], [2.7], [4.0]], points=[2.5]),
    "large whole numbers": classes("rows", *HEIGHTS, points=[[170, 66]]),
    "summaries": {"classes": SUMMARIES, "points": [[5.1, 3.2]], "priors": "proportional"},
    "parameters": classes("mean", [1.2, 3.4], [2.5, 1.7], covariance=[[1.5, 0.3], [0.3, 2.1]]),
}


def links(form):
    """The calculations in a display, each of which a reader works out by itself."""
    if isinstance(form, Chain) or has_head(form, "list", "box"):
        return [link for part in children(form) for link in links(part)]
    return [form]


def calculations(solution):
    for part in solution.derivation.parts:
        for display in (display for step in part.steps for display in step.displays):
            cells = [c for row in display.rows for c in row] if isinstance(display, Table) else []
            for form in (f for f in (display, *cells) if isinstance(f, Form)):
                yield from links(form)


def fractions_from_data(solution, link):
    """A formula's own constants are 1/2 and counts over counts, such as 1/n; priors are kept."""
    s = solution.sheet
    for node in walk(link):
        if has_head(node, "frac") and all(is_whole(side) for side in node.args):
            value = s.evaluate(node)
            if value not in s.style.kept and value.q > max(s.problem.size, 2):
                yield latex(link)


def is_whole(form):
    return isinstance(form, Num) and form.value.as_tuple().exponent >= 0


@pytest.mark.parametrize("name", MEASURED)
@pytest.mark.parametrize("depth", ["exam", "full"])
def test_measured_data_give_decimals_throughout(name, depth):
    solution = solve(MEASURED[name], simulate=False, depth=depth)
    found = [f for link in calculations(solution) for f in fractions_from_data(solution, link)]
    assert found == []


@pytest.mark.parametrize("problem", FILES, ids=lambda path: path.stem)
def test_no_fraction_stands_beside_a_rounded_number(problem):
    solution = solve(problem, simulate=False)
    inexact = filter(is_rounded, calculations(solution))
    assert [f for link in inexact for f in fractions_from_data(solution, link)] == []


def answer(problem, name):
    return solve(problem, simulate=False, ask=[name]).json()["answers"][name]


def test_the_exact_answer_does_not_follow_the_style():
    mean = answer(MEASURED["rows"], "means")
    assert mean["exact"]["B"] == ["2227/30", "304/15"]
    assert "74.2333" in mean["latex"]["B"] and "20.2667" in mean["latex"]["B"]


def test_hand_sized_whole_numbers_give_fractions():
    problem = classes("rows", [[1, 2], [2, 3], [1, 5]], [[3, 1], [5, 2], [4, 0], [3, 2]])
    assert "15/4" in answer(problem, "means")["latex"]["B"]


def test_textbook_decimals_keep_their_fractions():
    text = solve(ROOT / "worked_problems/prior-shift.toml", simulate=False).text()
    assert "(4/3)(x₁ + x₂)" in text and "−0.75 log 2" in text


def test_a_fraction_among_the_givens_is_never_rounded():
    problem = classes("mean", [1.3, 0], [0, 2.1], covariance=[["4/3", 0], [0, 1]])
    assert not solve(problem, simulate=False).sheet.style.measured


def test_an_involved_constant_leaves_the_box_to_its_decimal():
    """The odds are 2e^(−2/3) = 1.0268 to 1."""
    problem = ROOT / "worked_problems/prior-shift.toml"
    assert r"\boxed{0.5066}" in solve(problem, simulate=False, ask=["posteriors"]).latex()
