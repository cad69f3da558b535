"""Parts, the givens that they change, and the words in which they are set."""

from fractions import Fraction

import pytest
import sympy as sp

from symdiscrim import InputError
from symdiscrim.core.forms import Form
from symdiscrim.documents.formulas.latex import latex
from symdiscrim.reading.problem_file import read_problem

PAIR = {
    "covariance": [[2, 1], [1, 3]],
    "points": [[1, 5]],
    "classes": {"A": {"mean": [1, 2], "prior": 0.3}, "B": {"mean": [4, 0], "prior": 0.7}},
}


def changed(given, problem=PAIR, **part):
    parts = [{"ask": "decisions", "given": given, **part}]
    return read_problem({**problem, "parts": parts}).parts[0]


def pieces(story):
    (paragraph,) = read_problem({**PAIR, "story": story}).story.paragraphs
    return [f"<{latex(p).strip()}>" if isinstance(p, Form) else p for p in paragraph.pieces]


def test_parts_are_labelled_in_order_unless_they_say_otherwise():
    parts = [{"ask": "weights"}, {"text": "Why?", "label": "(ii)", "marks": 1.5}, {"ask": "cutoff"}]
    problem = read_problem({**PAIR, "parts": parts})
    assert [part.label for part in problem.parts] == ["a", "ii", "c"]
    assert [part.marks for part in problem.parts] == [None, Fraction(3, 2), None]
    assert [part.has_prose for part in problem.parts] == [False, True, False]
    assert problem.ask == ("weights", "cutoff")


def test_a_change_holds_for_its_own_part_alone():
    parts = [{"ask": "decisions", "given": {"points": [[0, 0]]}}, {"ask": "decisions"}]
    problem = read_problem({**PAIR, "parts": parts})
    assert list(problem.parts[0].problem.points.row(0)) == [0, 0]
    assert problem.parts[1].problem is None
    assert list(problem.points.row(0)) == [1, 5]


def test_one_new_prior_leaves_the_other_class_the_remainder():
    groups = changed({"classes": {"A": {"prior": 0.9}}}).problem.groups
    assert [group.prior for group in groups] == [sp.Rational(9, 10), sp.Rational(1, 10)]
    assert list(groups[0].mean) == [1, 2]


def test_a_new_key_displaces_those_that_settle_the_same_thing():
    assert changed({"priors": "equal"}).problem.groups[0].prior is None
    inverse = changed({"precision": [[1, 0], [0, 1]]}).problem
    assert (inverse.covariance, inverse.precision) == (None, sp.eye(2))
    limited = {**PAIR, "rule": "neyman-pearson", "max_error": 0.1}
    assert changed({"rule": "bayes"}, limited).problem.max_error is None


def test_one_class_may_leave_the_common_covariance():
    problem = changed({"classes": {"B": {"covariance": [[5, 0], [0, 5]]}}}).problem
    assert problem.model == "quadratic"
    assert [g.covariance.tolist() for g in problem.groups] == [[[2, 1], [1, 3]], [[5, 0], [0, 5]]]


def test_answers_named_by_the_caller_stand_in_for_the_parts():
    problem = read_problem({**PAIR, "parts": [{"ask": "weights"}]}, {"ask": ["cutoff"]})
    assert (problem.ask, problem.parts) == (("cutoff",), ())


@pytest.mark.parametrize(
    ("keys", "where", "says"),
    [
        ({"parts": {"ask": "weights"}}, "parts", "[[parts]]"),
        ({"parts": [{"marks": 2}]}, "parts[1]", "asks nothing"),
        ({"parts": [{"ask": "weights"}], "ask": "cutoff"}, "ask", "Move it into a part"),
        ({"parts": [{"ask": "weights", "mark": 2}]}, "parts[1].mark", "Did you mean marks"),
        ({"parts": [{"ask": "weights", "marks": -1}]}, "parts[1].marks", "whole or half"),
        ({"parts": [{"text": "?"}, {"text": "?", "label": "a"}]}, "parts[2].label", "two parts"),
        ({"parts": [{"text": "?", "given": {"title": "T"}}]}, "parts[1].given.title", "not known"),
        (
            {"parts": [{"text": "?", "given": {"points": [[1, 2, 3]]}}]},
            "parts[1].given, points",
            "3",
        ),
        ({"parts": [{"text": "?"}] * 51}, "parts", "50"),
    ],
)
def test_a_bad_part_is_refused_at_its_place(keys, where, says):
    with pytest.raises(InputError) as refusal:
        read_problem({**PAIR, **keys})
    assert refusal.value.where.startswith(where)
    assert says in str(refusal.value)


@pytest.mark.parametrize(
    ("story", "read"),
    [
        ("It costs $5 or $6.", ["It costs $5 or $6."]),
        ("From $20,000 to $30,000", ["From $20,000 to $30,000"]),
        ("A $ x $ and $y$1", ["A $ x $ and $y$1"]),
        (r"Pay \$3 for $S_p$.", ["Pay ", "$", "3 for ", "<S_p>", "."]),
        ("It costs $5 and $x_1$ grows", ["It costs $5 and ", "<x_1>", " grows"]),
        ("$$a = b$$", ["<a = b>"]),
        (r"$\input{secret}$", [r"$\input{secret}$"]),
        ("{{7*7}} {A} {nothing}", ["{{7*7}} {A} {nothing}"]),
        ("Mean {B.mean.1}.", ["Mean ", "<4>", "."]),
        (r"$\mu_A = {A.mean}$", [r"<\mu_A = (1, 2)^\top>"]),
        (r"$S_{covariance}$", [r"<S_{\text{covariance}}>"]),
        ("$x" + "'" * 999 + "$", ["$x" + "'" * 999 + "$"]),
        (r"$\hat {B.mean.1}$", ["$\\hat ", "<4>", "$"]),
        ("長さ\nと幅", ["長さと幅"]),
    ],
)
def test_dollars_follow_pandoc_and_braces_name_givens(story, read):
    assert pieces(story) == read


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        (r"2 \times 2", r"2 \times 2"),
        ("[0, 1]", r"\text{{[}}0, 1\text{]}"),
        (r"5\%", r"5\text{\%}"),
        (r"\ln\frac12", r"\mathrm{ln}\,\frac{1}{2}"),
        (r"\mu^{(1)}", r"\mu^{(1)}"),
        (r"\chi^2_p", r"\chi_p^2"),
        ("0,5", r"\text{0,5}"),
        (r"a \lessgtr b", r"a\,\lessgtr\,b"),
        (r"\bar{x}_1 - \bar x_2", r"\bar{x}_1 - \bar{x}_2"),
    ],
)
def test_a_formula_keeps_the_authors_notation(typed, printed):
    assert pieces(f"${typed}$") == [f"<{printed}>"]


def test_a_formula_or_a_placeholder_that_stays_text_is_remarked_on():
    problem = read_problem({**PAIR, "story": r"$\write18{x}$ and {A.mena}"})
    assert [remark.key for remark in problem.remarks] == ["parts.not_typeset", "parts.not_filled"]


@pytest.mark.parametrize(
    ("story", "told"),
    [
        ("A share {A.prior} has mean {A.mean}.", {"A.prior", "A.mean"}),
        ("Its length is {A.mean.1}.", set()),
        ("{covariance.1.1}, {covariance.2.2} and {covariance.1.2}", {"covariance"}),
        ("The means are (1, 2) and (4, 0).", {"A.mean", "B.mean"}),
        ("Classes 1 and 2, of which 30% are ripe.", set()),
    ],
)
def test_a_story_tells_only_the_givens_that_it_surely_states(story, told):
    assert set(map(str, read_problem({**PAIR, "story": story}).story.told)) == told


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("It costs five times as much.", True),
        ("損失は5倍", True),
        ("Штраф в пять раз больше.", True),
        ("Use the new costs.", False),
        ("Five depots, 5 errors.", False),
    ],
)
def test_a_part_tells_its_change_by_naming_the_number(text, is_told):
    part = changed({"classes": {"B": {"cost_if_assigned": {"A": 5}}}}, text=text)
    assert ("B.costs" in map(str, part.text.told)) == is_told
