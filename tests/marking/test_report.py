"""The command, the report, and work that cannot be used."""

import json
import random
import threading

import flint
import mpmath
import pytest
from click.testing import CliRunner

from symdiscrim import InputError, check
from symdiscrim.cli import main
from symdiscrim.marking import Key, mark
from symdiscrim.reading.problem_file import read_problem

PROBLEM = """
ask = ["precision", "weights", "separation"]
covariance = [[20, 14], [14, 20]]
[classes.A]
mean = [30, 50]
[classes.B]
mean = [40, 50]
"""
WORK = "det Σ = 20*20 + 14*14 = 596\nΣ^-1 = (1/596) [[20, -14], [-14, 20]]\n"
PIECES = r"""= = < ≈ ⇒ ~ ∝ ( ) [ ] , ; | $ & \\ ^ ' - + / * w a x x1 k λ Σ f(x) A 0 2 0.5 (1,2)
    \frac \sum_i \begin{cases} \end{cases} \text{if} assign so log ± ∞ % { }"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.toml").write_text(PROBLEM)

    def invoke(work, *arguments):
        (tmp_path / "w.txt").write_bytes(work if isinstance(work, bytes) else work.encode())
        return CliRunner().invoke(main, ["check", *arguments])

    return invoke


def test_json_names_the_line_the_quantity_the_slip_and_what_is_missing(run):
    found = json.loads(run(WORK, "p.toml", "w.txt", "--json").stdout)
    first, second = found["lines"]
    assert (found["first_error"], found["missing"]) == (1, ["weights", "separation"])
    assert (first["verdict"], first["quantity"]) == ("wrong", "determinant")
    assert "determinant-added" in first["slips"]
    assert "204" in first["message"]
    assert (second["line"], second["verdict"]) == (2, "follows")


def test_each_entry_shows_how_its_line_was_read(run):
    work = "1/2 + 1/3 = 5/6\n" + WORK + "|Σ| = \\foo\nAssign (31, 50) to A."
    lines = json.loads(run(work, "p.toml", "w.txt", "--json").stdout)["lines"]
    assert [entry["line"] for entry in lines] == [1, 2, 3, 4, 5]
    assert all(entry["latex"] for entry in lines)
    assert r"\frac{5}{6}" in lines[0]["latex"]
    assert r"\Sigma" in lines[1]["latex"]


@pytest.mark.parametrize(
    ("work", "status"),
    [
        ("|Σ| = 204", 0),
        ("Let q = 17.\n|Σ| = 204", 0),
        (WORK, 1),
        (b"\0" * 64, 2),
        ("|Σ| = \\foo", 3),
        ("no mathematics", 3),
        ("Δ^2 = 500/51\nNeglecting the correlation, Δ^2 = 5.", 3),
    ],
)
def test_the_exit_status(run, work, status):
    assert run(work, "p.toml", "w.txt").exit_code == status


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(run):
    saved = b"\xef\xbb\xbf" + WORK.replace("\n", "\r\n").encode()
    assert run(saved, "p.toml", "w.txt").stdout == run(WORK, "p.toml", "w.txt").stdout


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-16", "行列式を求める。"),
        ("shift_jis", "行列式を求める。"),
        ("gbk", "先计算协方差矩阵的行列式。"),
    ],
)
def test_work_in_another_encoding_gets_the_same_report(run, encoding, words):
    work, arguments = f"{words}\n{WORK}", ("p.toml", "w.txt", "--json")
    assert run(work.encode(encoding), *arguments).stdout == run(work, *arguments).stdout


def test_a_problem_without_work_is_refused(run):
    assert "check PROBLEM WORK" in run("", "p.toml").stderr
    with pytest.raises(InputError, match="one script"):
        check(None)


def test_the_report_never_replaces_the_work(run, tmp_path):
    assert run(WORK, "p.toml", "w.txt", "-o", "w.txt").exit_code == 2
    assert (tmp_path / "w.txt").read_text("utf-8") == WORK


@pytest.mark.parametrize(
    ("lang", "mark"), [("en", "WRONG"), ("ja", "誤り"), ("zh", "错误"), ("ru", "ОШИБКА")]
)
def test_the_document_has_each_mark_and_keeps_the_authors_text_as_text(run, tmp_path, lang, mark):
    run(WORK + r"$x = \input{secret} <b$", "p.toml", "w.txt", "-o", "r.tex", "--lang", lang)
    text = (tmp_path / "r.tex").read_text("utf-8")
    assert mark in text
    assert r"\input{secret}" not in text


def test_scripts_marked_against_one_key_do_not_affect_each_other(run):
    key = Key(read_problem("p.toml"))
    mark(key, WORK)
    assert mark(key, WORK.splitlines()[1]).first_error == 1


def test_a_line_with_a_vast_expansion_does_not_hold_up_the_next():
    report = check(text="u = (a + b + c + d + f + g + h)^90\nu = 2\n1 + 1 = 3")
    assert report.first_error == 3


def test_scrambled_work_is_marked_without_a_failure(run):
    key, draw = Key(read_problem("p.toml")), random.Random(0)
    for _ in range(100):
        words = draw.choices([*PIECES.split(), "\n"], k=draw.randint(2, 9))
        report = mark(key, " ".join(words))
        assert report.text()
        assert all(0 < entry.line <= 1 + words.count("\n") for entry in report.entries)


def test_other_formats_and_endless_work_are_refused(run):
    assert "Save it as" in run(WORK, "p.toml", "w.pdf").stderr
    assert "limit of 5000 lines" in run("1 = 1\n" * 5001, "p.toml", "w.txt").stderr


def test_a_broken_formula_does_not_continue_the_line_before(run):
    assert run("|Σ| = 204\n$\\frac{1}{$ = 3\n}", "p.toml", "w.txt").exit_code == 3


@pytest.mark.parametrize(
    "work",
    [
        "群内変動 SW < ST − SB",
        "x = " + "_" * 20_000,
        "f(x) = ⎧ 1  (0, 1) ≤ (1, 2)\n       ⎩ 2  x > 1",
        "(x, y) = (1, 2)\n(y, x) = (3, 5)",
        "1 = " * 5000 + "1",
        " " * 200_000 + "." * 200_000 + "\\[" * 5000 + "<!--" * 5000,
        "|" + "a|" * 2000 + "\n|-|-|\n|" + "1.5|" * 2000,
    ],
    ids=range(7),
)
def test_odd_or_very_long_work_gets_a_report(work):
    report = check(text=work)
    assert report.status in (0, 3)
    assert report.json()["first_error"] is None
    assert report.text()


def test_a_check_starts_no_thread(run, monkeypatch):
    started = []
    monkeypatch.setattr(threading.Thread, "start", lambda thread: started.append(thread))
    assert check("p.toml", text=WORK).json()["first_error"] == 1
    assert started == []


def test_a_check_leaves_the_callers_precision_as_it_is(run):
    with flint.ctx.workprec(71), mpmath.workprec(83):
        report = check("p.toml", text=WORK + "Φ(-1.5) = 0.0668\n1/0 = 5\n10^200 + 1 = 10^200")
        assert report.json()["first_error"] == 1
        assert report.text()
        assert (flint.ctx.prec, mpmath.mp.prec) == (71, 83)


def test_text_is_held_to_the_limit_of_a_file():
    with pytest.raises(InputError, match="limit of 2000000 characters"):
        check(text="a" * 2_000_001)


def test_a_table_that_is_edited_between_two_checks_is_read_anew(tmp_path):
    """The mean of 1, 2 and 6 is 3, and that of 1, 2 and 9 is 4."""
    table, problem = tmp_path / "t.csv", {"class_column": "g", "ask": ["means"]}
    for last, first_error in ((6, None), (9, 1), (6, None)):
        table.write_text(f"x,g\n1,A\n2,A\n{last},A\n11,B\n13,B\n18,B\n")
        report = check(problem | {"data": str(table)}, text="mean_A = 3\nmean_B = 14")
        assert report.first_error == first_error
