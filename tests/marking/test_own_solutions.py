"""Every equation that we print, read back from its file, is true, until it is altered."""

import random
import re
from itertools import cycle
from pathlib import Path

import pytest

from benchmarks.student_work import script
from symdiscrim import check, solve

WORKED = sorted((Path(__file__).parents[2] / "worked_problems").glob("*.toml"))
# Any two of a format, a language and a depth meet in the first twelve editions.
LANGUAGES, DEPTHS, SUFFIXES = (
    ("en", "ja", "zh", "ru"),
    ("exam", "full", "answers"),
    ("tex", "md", "txt"),
)
EDITIONS = [
    (lang, depth, SUFFIXES[(i + j) % 3])
    for j, depth in enumerate(DEPTHS)
    for i, lang in enumerate(LANGUAGES)
]


def assert_passes(report):
    assert [entry.source for entry in report.entries if not entry.verdict.is_right] == []
    assert (report.status, report.missing) == (0, ())


@pytest.mark.parametrize(
    ("problem", "lang", "depth", "suffix"),
    [(problem, *edition) for problem, edition in zip(WORKED, cycle(EDITIONS))],
    ids=lambda value: getattr(value, "stem", value),
)
def test_a_worked_problem_passes_its_own_check(problem, lang, depth, suffix, tmp_path):
    work = tmp_path / f"solution.{suffix}"
    solve(problem, simulate=False, lang=lang, depth=depth).save(work)
    assert_passes(check(problem, work))


def test_the_pictures_in_markdown_are_passed_over(tmp_path):
    problem = next(path for path in WORKED if path.stem == "symbolic-means")
    solve(problem, simulate=False).save(tmp_path / "solution.md")
    assert "data:image" in (tmp_path / "solution.md").read_text("utf-8")
    assert_passes(check(problem, tmp_path / "solution.md"))


def test_figures_the_simulation_and_decimal_commas_pass_too():
    problem = next(path for path in WORKED if path.stem == "prior-shift")
    text = solve(problem, lang="ru", decimal_comma=True, log="ln", transpose="'").latex()
    assert "tikzpicture" in text
    report = check(problem, text=text)
    assert (report.status, report.missing) == (0, ())


@pytest.mark.parametrize("seed", range(2, 26, 8))
def test_the_solution_of_a_random_problem_passes_until_a_result_is_altered(seed):
    problem = script(seed).problem
    text = solve(problem, simulate=False).latex(figures=False)
    assert_passes(check(problem, text=text))
    worked = text.partition("Further results")[0]  # those have no working that could refute them
    results = list(re.finditer(r"\\boxed\{[^=<>\n]*?(?<![\d_^.{])(?:\{)?([1-8])", worked))
    digit = random.Random(seed).choice(results)
    altered = text[: digit.start(1)] + str(int(digit[1]) + 1) + text[digit.end(1) :]
    assert check(problem, text=altered).first_error == text.count("\n", 0, digit.end()) + 1


def normal(covariance, means, **keys):
    classes = {label: {"mean": mean} for label, mean in means.items()}
    return {"covariance": covariance, "classes": classes, **keys}


SPREAD_OUT = {"A": [4, -4], "B": [-3, -2], "C": [-3, 5], "D": [1, 5]}
NUMBERED = {"一类": [-6, 0], "二类": [0, 2], "三类": [6, 0]}
LAWS = {"A": ("Laplace(0, 1)", 2), "B": ("Exponential(1)", 5), "C": ("Uniform(0, 1)", 4)}
AWKWARD = {
    "a segment that ends at 1": normal([[4, -3], [-3, 6]], SPREAD_OUT, ask=["boundaries"]),
    "a label that is also a word": normal(
        [[1, 0], [0, 1]], NUMBERED, rule="fisher", points=[[-2, -3]]
    ),
    "a comparison that is lost throughout a span": {
        "classes": {k: {"distribution": law, "prior": f"{n}/11"} for k, (law, n) in LAWS.items()}
    },
}


def test_a_deviation_is_not_blamed_for_an_entry_of_a_later_table():
    problem = normal([[1, 0], [0, 1]], {"A": [0, 0], "B": [4, 0], "C": [0, 6]}, points=[[2, 1]])
    report = check(problem | {"ask": "distances"}, text="Take (7.25, 3.75, 9.5).\nz = 7.25")
    assert report.first_error is None


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_solution_is_not_accused_and_lacks_no_answer(name, lang):
    text = solve(AWKWARD[name], simulate=False, lang=lang).latex(figures=False)
    report = check(AWKWARD[name], text=text)
    assert (report.first_error, report.missing) == (None, ())
