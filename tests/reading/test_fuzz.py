"""Random input is read or refused, and nothing else befalls it."""

import random

import pytest

from symdiscrim.core.errors import InputError
from symdiscrim.examples import example, starters
from symdiscrim.reading.problem_file import read_problem
from symdiscrim.reading.tables import read_data, read_points

ATOMS = [*"0127aabxeI", "-1", "0.5", "10^20", "pi", "oo", "5%", "(1, 2)", "[[2, 1], [1, 2]]"]
SHAPES = [
    *["({}+{})", "({}-{})", "({})({})", r"\frac{{{}}}{{{}}}", "({})^({})", "({})^-1", "-{}"],
    *["sqrt({})", "exp({})", "log({})", "|{}|", "Phi({})", "sin({})", "max({}, {})", "({})!"],
    *["det({})", "({})^T", "({}, {})", r"\|{}\|", r"\frac{{d}}{{da}}({})", "{} < {}"],
]
TOML_SCRAPS = [
    *"[]{}=\"'#,.\n -09e“”‘［，＝＃「\\\0\u3000",
    '"""',
    "nan",
    "1979-05-27",
    "[[classes]]",
]
CELLS = "1|2.5|-3|0,5|1,234|1.234|1e3|1/3|5%|$3|(2)||x|1 000|０．５|+.5e-3|9999999999999999999"
TABLE_SCRAPS = [*',;\t\n\r" .-e/%0−\0\x85\ufeff，#²', "k", "NA", "Total", "# ", "sep=;\n", "#REF!"]


def is_read(read, *arguments):
    try:
        read(*arguments)
    except InputError as refusal:
        assert refusal.why
        return False
    return True


def formula(draw, depth):
    if not depth or draw.random() < 0.2:
        return draw.choice(ATOMS)
    return draw.choice(SHAPES).format(formula(draw, depth - 1), formula(draw, depth - 1))


def mutated(draw, text, scraps):
    for _ in range(draw.randrange(4)):
        cut = draw.randrange(len(text) + 1)
        text = text[:cut] + draw.choice(["", *scraps]) + text[cut + draw.randrange(3) :]
    return text


@pytest.mark.parametrize(
    "keys_for",
    [
        lambda text: {"mean": text, "variance": 1},
        lambda text: {"mean": 0, "variance": text},
        lambda text: {"rows": [text, 1]},
        lambda text: {"density": text, "support": [0, 1]},
        lambda text: {"density": 1, "support": text},
        lambda text: {"distribution": f"Bin(5, {text})"},
    ],
)
def test_random_formulas_under_a_key(keys_for):
    draw, outcomes = random.Random(3), set()
    for _ in range(150):
        classes = dict.fromkeys("AB", keys_for(formula(draw, 2)))
        outcomes.add(is_read(read_problem, {"symbols": ["a", "b"], "classes": classes}))
    assert outcomes == {True, False}


def test_mutated_problem_files(save):
    draw, texts = random.Random(1), list(map(example, starters()))
    files = (save(mutated(draw, draw.choice(texts), TOML_SCRAPS)) for _ in range(1000))
    assert {is_read(read_problem, file) for file in files} == {True, False}


def test_random_and_mutated_tables(save):
    draw, outcomes = random.Random(1), set()
    for _ in range(1000):
        width, cells = draw.randrange(4), ["4", "7", *draw.sample(CELLS.split("|"), 2)]
        rows = [[*["x", "y", "id"][:width], "k"]][: draw.randrange(4)]
        rows += [[*draw.choices(cells, k=width), label] for label in "aabba"[: draw.randrange(8)]]
        text = "\n".join(map(draw.choice(",;\t |").join, rows))
        file = save(mutated(draw, text, TABLE_SCRAPS), "t.csv")
        outcomes |= {is_read(read_data, file, "k"), is_read(read_points, file, (), width)}
    assert outcomes == {True, False}
