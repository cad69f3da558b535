import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from symdiscrim.cli import main
from symdiscrim.examples import starters

PROBLEM = str(Path(__file__).parents[1] / "worked_problems" / "prior-shift.toml")
COMMAND = [sys.executable, "-m", "symdiscrim"]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_solve_prints_the_derivation_and_the_check():
    done = run("solve", PROBLEM)
    assert done.exit_code == 0
    assert "x₁ + x₂ > −0.75 log 2" in done.stdout
    assert "simulation agrees" in done.stdout


def test_json_has_exact_and_decimal_answers():
    done = run("solve", PROBLEM, "--json", "--ask", "weights,cutoff,discriminant,decisions")
    answers = json.loads(done.stdout)["answers"]
    assert list(answers) == ["weights", "cutoff", "discriminant", "decisions"]
    assert answers["weights"]["exact"] == ["4/3", "4/3"]
    assert answers["cutoff"]["exact"] == "-log(2)"
    assert answers["cutoff"]["decimal"] == -0.6931471805599453
    assert answers["discriminant"]["decimal"] is None
    assert answers["decisions"]["exact"] == ["A"]


def test_simulate_reports_its_checks():
    report = json.loads(run("simulate", PROBLEM, "-n", 20000, "--json").stdout)
    assert report["samples"] == 20000
    assert report["agrees"] is True
    assert {"quantity", "derived", "simulated", "interval"} <= set(report["checks"][0])


def test_writing_a_file_prints_only_the_verdict(tmp_path):
    (line,) = run("solve", PROBLEM, "-o", tmp_path / "out.tex").stdout.splitlines()
    assert "simulation agrees" in line
    assert run("solve", PROBLEM, "-o", tmp_path / "out.tex", "--no-simulate").stdout == ""


def test_a_fragment_has_no_preamble(tmp_path):
    run("solve", PROBLEM, "-o", tmp_path / "whole.tex")
    run("solve", PROBLEM, "-o", tmp_path / "part.tex", "--fragment")
    assert r"\begin{document}" in (tmp_path / "whole.tex").read_text("utf-8")
    assert r"\begin{document}" not in (tmp_path / "part.tex").read_text("utf-8")


@pytest.mark.parametrize("name", starters())
def test_every_example_is_listed_and_solves(name, tmp_path):
    assert name in run("example").stdout
    (tmp_path / "copy.toml").write_text(run("example", name).stdout, "utf-8")
    assert run("solve", tmp_path / "copy.toml").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "missing.toml"], "missing.toml"),
        (["solve", PROBLEM, "-o", "out.png"], ".tex"),
        (["solve", PROBLEM, "--lang", "fr"], "ja"),
        (["solve", PROBLEM, "--digits", "99"], "1 to 15"),
        (["example", "none"], "two-groups"),
    ],
)
def test_unusable_input_exits_with_two(arguments, message):
    done = run(*arguments)
    assert done.exit_code == 2
    assert message in done.stderr


def test_an_input_is_never_overwritten(tmp_path):
    table = tmp_path / "table.txt"
    table.write_text(rows := "x,g\n1,a\n2,a\n4,b\n6,b\n")
    assert run("solve", table, "--class", "g", "-o", table).exit_code == 2
    assert table.read_text() == rows


def test_help_imports_no_sympy():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "click" in done.stderr
    assert "sympy" not in done.stderr


@pytest.mark.parametrize("encoding", ["ascii", "cp1251"])
def test_output_survives_a_console_that_is_not_utf8(encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([*COMMAND, "solve", PROBLEM], capture_output=True, env=environment)
    assert done.returncode == 0
    assert b"-0.75 log 2" in done.stdout


def test_a_closed_pipe_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "solve", PROBLEM], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == b""
