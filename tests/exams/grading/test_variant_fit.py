"""Scripts that would hold up a class: one that names the wrong variant, and one that is slow."""

import pytest

import symdiscrim
from symdiscrim.marking.numerics import deadline

RECORD = """version = 1\nvariants = 2\nseed = 0\nformat = "md"\nlang = "en"\nlog = "log"
transpose = "T"\ndecimal_comma = false
[marks.1]\n"precision/precision" = 2\n"weights/weights" = 2\n"separation/separation" = 2"""
PROBLEM = """ask = ["precision", "weights", "separation"]\ncovariance = [[41, 13], [13, 37]]
classes = {{ A = {{ mean = [1, 2] }}, B = {{ mean = {} }} }}"""
SECOND = """Σ = [[41, 13], [13, 37]]
det Σ = 41*37 - 13*13 = 1348
Σ^-1 = (1/1348) [[37, -13], [-13, 41]]
μ_A = (1, 2)
μ_B = (6, 5)
d = (-5, -3)
w = (1/1348) (-146, -58)
Δ^2 = 904/1348
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "problems").mkdir()
    (tmp_path / "exam.toml").write_text(RECORD)
    for number, mean in enumerate(([4, 9], [6, 5]), 1):
        (tmp_path / "problems" / f"v0{number}.toml").write_text(PROBLEM.format(mean))
    return tmp_path


def marked(folder, name):
    (script := folder / f"{name}.txt").write_text(SECOND, "utf-8")
    return symdiscrim.mark(folder, script).results[name]


def test_values_that_variants_share_do_not_confirm_the_one_that_is_named(folder):
    result = marked(folder, "v01")
    assert (result.variant, result.marks) == (2, 6)
    assert result.open_parts


def test_a_script_that_takes_too_long_goes_to_review(folder, monkeypatch):
    monkeypatch.setattr(deadline, "MOST_SECONDS", -1)
    result = marked(folder, "v02")
    assert (result.marks, result.pending) == (None, 6)
    assert all("was stopped after" in part.queries[0].reason for part in result.parts)
