"""The manual's links lead to files and headings, and its examples give the results it states."""

import re
import tomllib
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from sympy import Rational, Symbol, log, oo, sqrt

import symdiscrim

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def html(page):
    return MarkdownIt("commonmark").enable("table").render(page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each relative link or image."""
    for target in re.findall(r'<(?:a href|img src)="([^"]*)"', html(page)):
        url = urlsplit(target)
        if not url.scheme:
            yield page.parent / (unquote(url.path) or page.name), unquote(url.fragment)


def anchors(page):
    """GitHub lowers a heading, drops its punctuation and writes hyphens for its spaces."""
    headings = re.findall(r"<h\d>(.*?)</h\d>", html(page))
    return {re.sub(r"<.*?>|&\w+;|[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_to_files_and_headings(page):
    for file, anchor in links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file), f"{file.name}#{anchor}"


def test_the_manual_links_to_all_its_pages_from_the_first():
    first = ROOT / "docs/README.md"
    assert set(first.parent.glob("*.md")) - {file for file, _ in links(first)} == {first}


def first_example(name):
    text = (ROOT / "docs" / name).read_text("utf-8")
    return symdiscrim.solve(tomllib.loads(text.split("```toml")[1].split("```")[0]), simulate=False)


def test_the_opening_examples_give_the_stated_results():
    assert list(first_example("methods.md").answers["direction"]) == [13, 6]
    circle = first_example("normal-classes.md").answers
    assert (circle["conic"], circle["class_errors"]["A"]) == ("circle", 2 ** Rational(-8, 3))
    assert first_example("rules.md").answers["regions"]["A"] == [[0, log(2)], [2, oo]]
    curve = first_example("roc.md").answers
    assert (curve["roc"], curve["auc"]) == (sqrt(Symbol("alpha")), Rational(2, 3))
    apples = first_example("parts.md").parts
    assert [part.answers["decisions"] for part in apples[:2]] == [["table"], ["cider"]]
