"""Selection, against a search that works out every determinant afresh."""

import numpy as np
import pytest
from scipy.special import fdtrc

import symdiscrim
from symdiscrim.methods.stepwise.selection import selection_wilks
from tests.methods.samples import assert_close, by_class, floats, sample, scatter, solved, within

ASK = ["selected", "selection_wilks", "selection_f"]


def searched(rows, classes, direction, enters, leaves):
    """The variables kept, and Λ and F at each step."""
    w, t, count = within(rows, classes), scatter(rows), len(set(classes))
    inside, steps = list(range(len(w))) if direction == "backward" else [], []

    def wilks(chosen):
        block = np.ix_(chosen, chosen)
        return np.exp(np.linalg.slogdet(w[block])[1] - np.linalg.slogdet(t[block])[1])

    def test(j):
        others = [i for i in inside if i != j]
        freedom = len(rows) - count - len(others)
        f = freedom / (count - 1) * (wilks(others) / wilks([*others, j]) - 1)
        return f, fdtrc(count - 1, freedom, f), j

    while True:
        worst = min(map(test, inside), default=None)
        best = max((test(j) for j in range(len(w)) if j not in inside), default=None)
        if direction != "forward" and worst and leaves(*worst[:2]):
            inside.remove(worst[2])
            steps.append((wilks(inside), worst[0]))
        elif direction != "backward" and best and enters(*best[:2]):
            inside.append(best[2])
            steps.append((wilks(inside), best[0]))
        else:
            return inside, np.reshape(steps, (-1, 2))


LIMITS = {
    "usual": ({}, lambda f, p: f >= 3.84, lambda f, p: f < 2.71),
    "levels": ({"p_enter": 0.15, "p_remove": 0.15}, lambda f, p: p <= 0.15, lambda f, p: p > 0.15),
}


@pytest.mark.parametrize("limits", LIMITS)
@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("name", ["wine", "breast_cancer", "wide"])
def test_every_step(name, direction, limits):
    settings, enters, leaves = LIMITS[limits]
    kept, steps = searched(*sample(name), direction, enters, leaves)
    answers = solved(*sample(name), stepwise={"direction": direction, **settings}, ask=ASK).answers
    assert answers["selected"] == [f"x{j + 1}" for j in kept]
    assert_close(answers["selection_wilks"], steps[:, 0])
    assert_close(answers["selection_f"], steps[:, 1], rtol=1e-5)
    if (name, direction) == ("breast_cancer", "both"):
        assert len(steps) > len(kept), "this case is meant to remove a variable"


def test_the_rule_is_built_on_the_variables_kept():
    rows, classes = sample("wine")
    points = rows[::60].tolist()
    solution = solved(rows, classes, stepwise={"f_enter": 10}, points=points, ask=["selected"])
    kept = sorted(int(name[1:]) - 1 for name in solution.answers["selected"])
    direct = solved(rows[:, kept], classes, points=rows[::60, kept].tolist()).answers
    assert 1 < len(kept) < 13
    for name in ("scores", "posteriors", "loo_confusion", "eigenvalues"):
        assert solution.answers[name] == direct[name]
    assert solution.answers["wilks"] == solution.answers["selection_wilks"][-1]


def test_asking_for_the_selection_alone_keeps_every_variable():
    answers = solved(*sample("wine"), ask=["selected", "within"]).answers
    assert len(answers["selected"]) < answers["within"].rows == 13


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_variables_that_make_the_matrix_singular_are_passed_over(direction):
    rows, classes = sample("iris")
    extra = np.column_stack([rows, (rows[:, 2] * 10).round(), np.ones(150), classes])
    names = ["a", "b", "c", "d", "millimetres", "one", "code"]
    columns = dict(zip(names, extra.T, strict=True)) | {"species": classes}
    keys = {"variables": names, "class_column": "species", "stepwise": {"direction": direction}}
    solution = solved(columns, classes, **keys, ask=ASK)
    assert sorted(solution.answers["selected"]) == ["a", "b", "c", "d"]
    text = " ".join(solution.text().split())
    assert "already in: x₅ (millimetres)" in text
    assert "in all the observations: x₆ (one)" in text
    assert "singular: x₇ (code)" in text


def test_more_variables_than_rows():
    rows = np.random.default_rng(0).normal(size=(6, 9)).round(2)
    solution = solved(rows, [0, 0, 0, 1, 1, 1], stepwise={"f_enter": 0, "f_remove": 0}, ask=ASK)
    assert len(solution.answers["selected"]) == 4
    assert "too few" in " ".join(solution.text().split())
    assert floats(solution.answers["wilks"]) > 0


def test_nothing_selected():
    rows = {"A": [[0, 1], [2, 5], [4, 0]], "B": [[1, 0], [2, 4], [4, 3]]}
    solution = by_class([], rows, stepwise={})
    assert dict(solution.answers) == {name: [] for name in ASK}
    assert "No variable is selected" in solution.text()
    with pytest.raises(symdiscrim.InputError, match="no variable is selected"):
        by_class(["weights"], rows, stepwise={})


def test_a_step_past_the_last_has_no_value():
    """`check` asks for one where a mistake makes the selection end sooner."""
    rows = {"A": [[1, 2], [2, 1], [3, 3]], "B": [[7, 2], [8, 3], [9, 1]]}
    problem = {"classes": {k: {"rows": own} for k, own in rows.items()}, "stepwise": {}}
    sheet = symdiscrim.solve(problem, simulate=False).sheet
    assert [sheet.has(selection_wilks(i)) for i in (0, 1)] == [True, False]  # x₂ has equal means
