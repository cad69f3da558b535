"""Plain text fits the console, whatever its width and encoding."""

import pytest

from symdiscrim.core.forms import Name, lift, op
from symdiscrim.core.writing.steps import Table, say
from symdiscrim.documents import Options, phrase, render
from symdiscrim.documents.text.console import columns
from tests.documents.samples import (
    EVERY_HEAD,
    LINE,
    SIGMA,
    STRAINING,
    document,
    equal,
    hostile,
    number,
)


def test_a_matrix_takes_several_rows_and_an_answer_is_underlined():
    text = render(document(equal(Name("S"), lift(1) / 204 * SIGMA, op("box", 12))), "text")
    assert text.splitlines()[-2:] == [
        "    S = (1/204) ⎛  20  −14 ⎞ = 12",
        "                ⎝ −14   20 ⎠   ══",
    ]


@pytest.mark.parametrize("width", [60, 80, 120])
@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_no_line_is_wider_than_the_console(width, encoding):
    long = document(*EVERY_HEAD, *STRAINING, title="w" * 300, says="判別、" * 70)
    text = render(long, "text", Options(width=width, encoding=encoding))
    assert [line for line in text.splitlines() if columns(line) > width] == []
    assert not any(line.startswith("、") for line in text.splitlines())


def test_wide_characters_line_up_in_a_table():
    table = Table(("群", "n"), (("健康な人", 5), ("ill", 12)))
    assert render(document(table), "text").splitlines()[-4:] == [
        "    群         n",
        "    ────────  ──",
        "    健康な人   5",
        "    ill       12",
    ]


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp932", "cp866", "gbk"])
def test_any_console_can_show_the_text(encoding):
    documents = [document(*EVERY_HEAD), hostile("群 Привет é")]
    text = render(documents, "text", Options(lang="ja", encoding=encoding))
    assert "x_2 = (10/7)x_1 - (102/70)log(pi_A/pi_B)" in text.encode(encoding).decode(encoding)


def test_control_characters_are_spelled_out():
    text = render(hostile("a\x1b[2J\x02\u202e\rb"), "text")
    assert r"a\x1b[2J\x02\u202e b" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (Options(), "Figure 1. 0.5, 2"),
        (Options(lang="ja"), "図1　0.5、2"),
        (Options(lang="ru", decimal_comma=True), "Рис. 1. 0,5; 2"),
    ],
)
def test_lists_are_punctuated_for_the_language(options, expected):
    assert phrase(say("document.figure", number=1, caption=(number("0.5"), 2)), options) == expected


def test_a_phrase_is_one_line():
    assert "\n" not in phrase((LINE, SIGMA, "two\nlines"))
