"""Every worked problem is published in every format, and the languages take turns."""

from pathlib import Path

import pytest

import symdiscrim
from symdiscrim.core.writing.steps import Figure
from symdiscrim.documents import LANGUAGES, Options, save
from tests.documents import programs

PROBLEMS = sorted((Path(__file__).parents[2] / "worked_problems").glob("*.toml"))
COURSES = {"ja": {"transpose": "t"}, "zh": {"log": "ln"}, "ru": {"decimal_comma": True}}


@pytest.fixture(scope="module")
def documents():
    return [symdiscrim.solve(problem).document for problem in PROBLEMS]


@pytest.fixture(params=LANGUAGES)
def published(request, documents, tmp_path):
    """Saves this language's share of the problems as one file."""
    lang = request.param

    def saved(suffix):
        if suffix in ("pdf", "docx"):
            pytest.importorskip("typst")
            programs.need_cjk_fonts()
        path = tmp_path / f"{lang}.{suffix}"
        share = documents[LANGUAGES.index(lang) :: len(LANGUAGES)]
        save(share, path, Options(lang, **COURSES.get(lang, {})))
        return path

    return saved


def test_latex(published):
    assert programs.compile_tex(published("tex")) == []


def test_pdf(published):
    assert programs.right_edge(published("pdf")) < programs.RIGHT_MARGIN


def test_word(published):
    assert '"DisplayMath"' in programs.pandoc(published("docx"), "docx", "json")


def test_markdown(published):
    page = programs.pandoc(published("md"), "gfm", "html", "--mathml")
    assert "<math" in page and "$" not in page


def test_html(published):
    (page,) = programs.on_a_phone(published("html"))
    assert page["overflow"] == page["requests"] == 0
    assert page["formulas"] > 10 and all(page["fractions"])


def test_every_figure_can_be_drawn(documents):
    steps = [(each.title, step) for each in documents for p in each.parts for step in p.steps]
    figures = [(title, d) for title, step in steps for d in step.displays if isinstance(d, Figure)]
    assert [(title, figure.name) for title, figure in figures if figure.plot() is None] == []
    assert len(figures) > 5
