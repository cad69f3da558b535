"""A later part builds on the earlier ones."""

import pytest
import sympy as sp

import symdiscrim

# The means are (5, 8) and (3, 6), S = [[1, 1], [1, 2]], w = (2, 0) and c = 8.
LOANS = {
    "points": [[4.5, 7]],
    "classes": {
        "good": {"rows": [[6, 9], [5, 7], [4, 8]]},
        "bad": {"rows": [[3, 7], [2, 4], [4, 7]]},
    },
}
COSTLY = {"classes": {"bad": {"cost_if_assigned": {"good": 5}}}}


def solved(*parts, **settings):
    return symdiscrim.solve({**LOANS, "parts": list(parts)}, **settings)


def texts(*parts, **settings):
    """The statement, and what stands under each label."""
    text = solved(*parts, simulate=False, **settings).text(width=300)
    for label in "abcd":
        text = text.replace(f"\n({label}) ", "\0")
    return text.split("\0")


def test_each_part_has_its_own_answers_and_its_own_check():
    prose = {"text": "Why?", "answer": "Because."}
    solution = solved(
        {"ask": "decisions"}, {"ask": ["cutoff", "decisions"], "given": COSTLY}, prose
    )
    assert [dict(part.answers) for part in solution.parts] == [
        {"decisions": ["good"]},
        {"cutoff": 8 + sp.log(5), "decisions": ["bad"]},
        {},
    ]
    printed = solution.json()
    assert [part["label"] for part in printed["parts"]] == ["a", "b", "c"]
    assert printed["answers"] == printed["parts"][0]["answers"]
    assert printed["simulation"]["agrees"]
    assert {check.get("part") for check in printed["simulation"]["checks"]} == {None, "b"}


def test_nothing_is_worked_twice():
    asks = [{"ask": "covariance"}, {"ask": "decisions"}, {"ask": "decisions", "given": COSTLY}]
    _, first, second, third = texts(*asks)
    assert ["W₁ =" in text for text in (first, second, third)] == [True, False, False]
    assert ["S⁻¹ =" in text for text in (first, second, third)] == [False, True, False]
    assert "log 5" in third
    assert "We already have" in third


def test_a_change_of_data_reworks_all_that_depends_on_it():
    moved = {"classes": {"bad": {"rows": [[0, 7], [2, 4], [4, 7]]}}}
    _, _, second = texts({"ask": "weights"}, {"ask": "weights", "given": moved})
    assert all(line in second for line in ("x̄₂ =", "S⁻¹ =", "(0, 7)"))
    assert "x̄₁ =" not in second


def test_an_answer_found_on_the_way_is_recalled():
    _, _, second = texts({"ask": "discriminant"}, {"ask": "covariance"})
    assert "found in part (a)" in second
    assert "W₁" not in second


def test_a_change_is_stated_unless_the_parts_own_words_state_it():
    def second(**words):
        return texts({"ask": "cutoff"}, {"ask": "cutoff", "given": COSTLY, **words})[2]

    assert "True class" in second()
    assert "True class" in second(text="Use the new costs.")
    assert "True class" not in second(text="A bad loan costs five times as much.")


def test_an_answer_key_has_every_part_and_no_working():
    parts = {"ask": "cutoff"}, {"text": "Why?", "answer": "As $S_1 = S_2$."}
    _, first, second = texts(*parts, depth="answers")
    assert "c = 8" in first
    assert "S⁻¹" not in first
    assert "As S₁ = S₂." in second


def test_an_answer_that_the_givens_do_not_determine_names_its_part():
    with pytest.raises(symdiscrim.InputError, match=r'parts\[2\], ask "test_error"'):
        solved({"ask": "cutoff"}, {"ask": "test_error"})
