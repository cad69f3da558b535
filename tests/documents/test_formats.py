"""Each format, read by the program it is meant for, on documents that strain it."""

import random
import re
import sys
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

import symdiscrim
from symdiscrim.core.errors import InputError
from symdiscrim.documents import LANGUAGES, Options, Published, render, save
from tests.documents import programs
from tests.documents.samples import EVERY_HEAD, HOSTILE, LINE, STRAINING, document, hostile

LONG_LABELS = (hostile("x" * 150), hostile("a long label " * 12))
FORMULA_PIECES = r"""
    x y 2 0.5 007 1,5 1e5 ^ _ ^2 _1 _{ij} { } ( ) [ ] | \| \{ \} ' ! % \% # ~ & \\ < > = - + * / : ;
    , . " @ ` \frac \sqrt \bar \hat \sum \int \prod \max \ln \top \cup \in \pm \to \text{a&b} \input
    \mathbf \left( \right) \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} \boxed \binom
    \quad \, \cdots \infty ² ₁ ½ √ 平均 я or \gtrless \underbrace {A.mean}
"""
ALL = (document(*EVERY_HEAD), document(*STRAINING), *map(hostile, HOSTILE), *LONG_LABELS)


def saved(documents, path, **options):
    if path.suffix in (".pdf", ".docx"):
        pytest.importorskip("typst")
    save(documents, path, Options(**options))
    return path


def squeezed(text):
    return re.sub(r"[\s\u200b]", "", text)


def test_latex_compiles_with_no_overfull_line(tmp_path):
    path = saved(
        [*ALL, hostile("日本語 Привет é α ≤ ²"), hostile("（x1）、" * 30 + "a")],
        tmp_path / "all.tex",
    )
    assert "program = pdflatex" in path.read_text(encoding="utf-8")
    assert programs.compile_tex(path) == []


def test_latex_keeps_text_as_text(tmp_path):
    path = saved(list(map(hostile, HOSTILE)), tmp_path / "text.tex")
    assert programs.compile_tex(path) == []
    pages = programs.pdf_text(path.with_suffix(".pdf")).split("\f")
    assert [squeezed(p).count(squeezed(t)) for p, t in zip(pages, HOSTILE, strict=False)] == [9] * 3


def test_a_fragment_compiles_with_the_packages_it_names(tmp_path):
    fragment = saved(ALL, tmp_path / "part.tex", fragment=True).read_text(encoding="utf-8")
    packages = "\n".join(re.findall(r"^% +(\\usepackage.*)", fragment, re.MULTILINE))
    body = r"\begin{document}\input{part}\end{document}"
    (tmp_path / "book.tex").write_text(rf"\documentclass{{article}}{packages}{body}")
    assert programs.compile_tex(tmp_path / "book.tex") == []


@pytest.mark.parametrize("label", ["한국어 判别 が", "Tiếng Việt қ"])
def test_other_scripts_call_for_xelatex(tmp_path, label):
    programs.need_cjk_fonts()
    path = saved(hostile(label), tmp_path / "other.tex")
    assert path.read_text(encoding="utf-8").startswith("% !TeX program = xelatex")
    assert programs.compile_tex(path) == []


def test_latex_sets_hebrew_from_the_right(tmp_path):
    first, second = "אחד", "שלושה"
    path = saved(hostile(f"{first} {second}"), tmp_path / "other.tex")
    assert rf"\beginR {first} {second}\endR" in path.read_text(encoding="utf-8")
    assert programs.compile_tex(path) == []


def test_pdf_stays_inside_its_margins_and_keeps_text(tmp_path):
    path = saved(ALL, tmp_path / "all.pdf")
    assert programs.right_edge(path) < programs.RIGHT_MARGIN
    text = squeezed(programs.pdf_text(path))
    assert [text.count(squeezed(each)) >= 7 for each in HOSTILE] == [True] * 3


def test_a_character_with_no_font_is_refused(tmp_path):
    with pytest.raises(InputError, match="apt install fonts-noto"):
        saved(hostile("\U000f1234"), tmp_path / "box.pdf")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("suffix", ["pdf", "docx"])
def test_a_missing_extra_names_its_command(monkeypatch, suffix):
    monkeypatch.setitem(sys.modules, "typst", None)
    monkeypatch.setitem(sys.modules, "docx", None)
    with pytest.raises(InputError, match="pip install typst python-docx"):
        render(document(), suffix)


def test_word_holds_native_equations(tmp_path):
    read = programs.pandoc(saved(ALL, tmp_path / "all.docx"), "docx", "json")
    assert read.count('"DisplayMath"') > len(EVERY_HEAD) + len(STRAINING)
    tex = programs.pandoc(saved(document(LINE), tmp_path / "line.docx"), "docx", "latex")
    assert r"x_{2}=\frac{10}{7}x_{1}-\frac{102}{70}" in squeezed(tex)


@pytest.mark.parametrize(
    ("suffix", "reader"), [("docx", "docx"), ("md", "gfm"), ("md", "markdown-smart")]
)
@pytest.mark.parametrize("text", [*HOSTILE, "1. one", "- two :smile:"])
def test_word_and_markdown_keep_text_as_text(tmp_path, text, suffix, reader):
    path = saved(hostile(text), tmp_path / f"text.{suffix}")
    page = ElementTree.fromstring(f"<a>{programs.pandoc(path, reader, 'html', '--mathml')}</a>")
    assert ["".join(page.find(f".//{tag}").itertext()) for tag in ("h1", "p", "td")] == [text] * 3


def test_pandoc_reads_every_formula_of_the_markdown(tmp_path):
    page = programs.pandoc(saved(ALL, tmp_path / "all.md"), "gfm", "html", "--mathml")
    assert page.count('<math display="block"') > len(EVERY_HEAD) + len(STRAINING)


def test_html_works_on_a_phone(tmp_path):
    pages = saved(ALL, tmp_path / "all.html"), saved(ALL[0], tmp_path / "usual.html")
    strained, usual = programs.on_a_phone(*pages)
    assert strained["overflow"] == usual["scrolling"] == strained["requests"] == 0
    assert usual["formulas"] >= len(EVERY_HEAD) and set(usual["fractions"]) == {True}
    assert [strained["text"].count(text) >= 6 for text in HOSTILE] == [True] * 3


def test_the_html_fragment_gives_mathjax_only_our_formulas():
    fragment = render(document(LINE, says=r"\(x\) $$y$$ <i>"), "html", Options(fragment=True))
    assert re.findall(r"\\[(\[]|\$\$|<i>|<math", fragment) == [r"\["]


def test_a_notebook_gets_typeset_mathematics():
    class Report(Published):
        document = document(LINE)

    assert "<mfrac>" in Report()._repr_html_() and "<body" not in Report()._repr_html_()
    assert "$$\nx_2 = " in Report()._repr_markdown_()
    assert r"\ln" in Report().latex(log="ln")


@pytest.mark.parametrize("name", ["out", "out.odt"])
def test_an_unknown_suffix_lists_the_known_ones(tmp_path, name):
    with pytest.raises(InputError, match=r"\.tex \.md \.html \.pdf \.docx"):
        save(document(), tmp_path / name)


def test_labels_stay_text_in_a_whole_solution_and_its_figures(tmp_path):
    first, second = HOSTILE[:2]
    rows = [[4, 8], [6, 10], [2, 12]], [[10, 16], [5, 10], [8, 12], [7, 16]]
    classes = {first: {"rows": rows[0]}, second: {"rows": rows[1]}}
    problem = {"title": first, "variables": [second, first], "classes": classes}
    solved = symdiscrim.solve(problem, simulate=False).document
    (page,) = programs.on_a_phone(saved(solved, tmp_path / "page.html"))
    assert programs.compile_tex(saved(solved, tmp_path / "tex.tex")) == []
    pdfs = tmp_path / "tex.pdf", saved(solved, tmp_path / "typst.pdf")
    for text in map(squeezed, [page["text"], *map(programs.pdf_text, pdfs)]):
        assert squeezed(f"{first} misassigned") in text and f"Assignto{second}" in text


def test_files_hold_no_time_of_writing(tmp_path):
    word = saved(ALL[0], tmp_path / "a.docx")
    assert {entry.date_time for entry in ZipFile(word).infolist()} == {(1980, 1, 1, 0, 0, 0)}
    assert b"D:20000101" in render(ALL[0], "pdf")


@pytest.mark.parametrize("lang", LANGUAGES)
def test_six_rows_are_solved_on_one_page(lang, tmp_path):
    programs.need_cjk_fonts()
    classes = {"A": {"rows": [[3, 7], [2, 4], [4, 7]]}, "B": {"rows": [[6, 9], [5, 7], [4, 8]]}}
    problem = {"ask": ["discriminant", "decisions"], "points": [[2, 7]], "classes": classes}
    solution = symdiscrim.solve(problem, lang=lang, figures=False)
    solution.save(tmp_path / "typst.pdf")
    solution.save(tmp_path / "tex.tex")
    assert programs.compile_tex(tmp_path / "tex.tex") == []
    for name in ("typst.pdf", "tex.pdf"):
        assert programs.run("pdftotext", tmp_path / name, "-").stdout.count(b"\f") == 1


def typed_at_random(count):
    """Formulas between dollars, from the pieces of LaTeX in any order."""
    pieces = FORMULA_PIECES.split()
    draw = random.Random(0)
    return [f"${' '.join(draw.choices(pieces, k=draw.randint(1, 5)))}$" for _ in range(count)]


def test_any_formula_in_a_story_is_set_in_every_format(tmp_path):
    programs.need_cjk_fonts()
    classes = {"A": {"mean": 0}, "B": {"mean": 2}}
    story = "\n\n".join(typed_at_random(600))
    solution = symdiscrim.solve({"story": story, "variance": 1, "classes": classes}, False)
    paragraphs = solution.sheet.problem.story.paragraphs
    assert sum(not isinstance(each.pieces[0], str) for each in paragraphs) > 150
    for suffix in ("txt", "md", "html", "docx", "pdf", "tex"):
        solution.save(tmp_path / f"story.{suffix}", figures=False)
    assert [f for f in programs.compile_tex(tmp_path / "story.tex") if "Overfull" not in f] == []
