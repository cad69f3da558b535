"""Each Form is written as a teacher would, and with its meaning."""

import random

import pytest
import sympy as sp

from symdiscrim.core.errors import Undefined
from symdiscrim.core.evaluation import CONSTANTS, evaluate
from symdiscrim.core.forms import HALF, Name, Text, column, exp, lift, log, matrix, op, relate, sqrt
from symdiscrim.documents import Options, phrase
from symdiscrim.documents.formulas.latex import LatexMath, latex
from symdiscrim.documents.layout import widths
from symdiscrim.documents.layout.breaking import Breaker
from symdiscrim.reading.notation import Notation, read_form
from tests.documents.samples import LINE, k, n, number, x, x1, x2

CASES = [
    (
        LINE,
        r"x_2 = \frac{10}{7}x_1 - \frac{102}{70}\log\frac{\pi_A}{\pi_B}",
        "x₂ = (10/7)x₁ − (102/70)log(π_A/π_B)",
    ),
    (
        relate(x1 + x2, ">", -(number("0.75") * log(2))),
        r"x_1 + x_2 > -0.75\log 2",
        "x₁ + x₂ > −0.75 log 2",
    ),
    (
        21 * (k + 1) ** 2 / (42 * k**2 + 60 * k + 56),
        r"\frac{21(k + 1)^2}{42k^2 + 60k + 56}",
        "21(k + 1)²/(42k² + 60k + 56)",
    ),
    (1 - (x - 3), "1 - (x - 3)", "1 − (x − 3)"),
    (x - lift(-1), "x - (-1)", "x − (−1)"),
    (lift(-2) ** 2, "(-2)^2", "(−2)²"),
    (-(lift(2) ** 2), "-2^2", "−2²"),
    ((x**2) ** 3, "(x^2)^3", "(x²)³"),
    (lift(2) * 3 * lift(4) ** 2, r"2 \cdot 3 \cdot 4^2", "2·3·4²"),
    (14 * HALF, r"14 \cdot \frac{1}{2}", "14·(1/2)"),
    (1 / (2 * x), r"\frac{1}{2x}", "1/(2x)"),
    (log(2) * x, r"(\log 2)x", "(log 2)x"),
    (log(2) / 3, r"\frac{\log 2}{3}", "(log 2)/3"),
    (log(2 * x), r"\log(2x)", "log(2x)"),
    (log(2) ** 2, r"(\log 2)^2", "(log 2)²"),
    (sqrt(3) * x, r"\sqrt{3}x", "√3·x"),
    (exp(-(x / 2)), "e^{-x/2}", "e^(−x/2)"),
    (exp(-(HALF * x**2)), r"\exp\left(-\frac{1}{2}x^2\right)", "exp(−(1/2)x²)"),
    (number("4.91E-198"), r"4.91 \times 10^{-198}", "4.91×10⁻¹⁹⁸"),
    (number("4.91E+12") ** 2, r"(4.91 \times 10^{12})^2", "(4.91×10¹²)²"),
    (number("0.1140"), "0.1140", "0.1140"),
    (Name("λ") * Name("a", "12"), r"\lambda a_{12}", "λa₁₂"),
    (Name("π", "A") * Name("f", "A").of(x), r"\pi_A f_A(x)", "π_A f_A(x)"),
    (Name("ECM"), r"\mathrm{ECM}", "ECM"),
    (Name("x", "set_1", "bar"), r"\bar{x}_{\text{set\_1}}", "x̄_(set_1)"),
    (op("series", x - 1, k, n), r"\sum_k^n (x - 1)", "∑ₖⁿ (x − 1)"),
    (Text("50% {x}"), r"\text{50\% \{x\}}", "50% {x}"),
    (matrix([[1, 2], [3, 4]]), r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "[[1, 2], [3, 4]]"),
    (column([1, 2]), r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}", "(1, 2)ᵀ"),
]


@pytest.mark.parametrize(("form", "tex", "text"), CASES, ids=[case[1] for case in CASES])
def test_written_as_by_hand(form, tex, text):
    assert latex(form) == tex
    assert phrase(form) == text


@pytest.mark.parametrize(
    ("options", "tex", "text"),
    [
        (Options(), r"x^\top\log(0.5, 2)", "xᵀlog(0.5, 2)"),
        (Options(log="ln", transpose="'"), r"x'\ln(0.5, 2)", "x′ln(0.5, 2)"),
        (Options(decimal_comma=True), r"x^\top\log(0{,}5; 2)", "xᵀlog(0,5; 2)"),
        (
            Options(transpose="T", encoding="ascii"),
            r"x^{\mathrm{T}}\log(0.5, 2)",
            "x^T log(0.5, 2)",
        ),
    ],
)
def test_notation_follows_the_course(options, tex, text):
    form = x.T * log(op("tuple", number("0.5"), 2))
    assert latex(form, options) == tex
    assert phrase(form, options).replace(" log", "log") == text.replace(" log", "log")


def random_form(generator, depth):
    if depth == 0:
        return generator.choice([x, x1, lift(2), lift(-3), number("0.5"), number("7E+7"), HALF])
    a, b = (random_form(generator, generator.randrange(depth // 2, depth)) for _ in "ab")
    wrapped = [
        -a,
        a**2,
        a**-1,
        sqrt(a**2),
        log((2 + a**2) / 3),
        log(sqrt(2 + a**2)),
        log(1 + a**2),
        op("abs", a),
        op("box", a),
    ]
    return generator.choice([a + b, a - b, a * b, a / b, op("product", a, b), *wrapped])


def value(form):

    return evaluate(form, ({x: sp.Rational(3, 7), x1: sp.Rational(-5, 11)} | CONSTANTS).__getitem__)


def broken_lines(form):
    (equation,) = Breaker(widths.Ruler().width).equations(form, 8)
    return " ".join(map(LatexMath(Options()).write, equation.rows)).replace(r"\quad", "")


@pytest.mark.parametrize("write", [latex, phrase, broken_lines])
def test_random_forms_read_back_with_their_value(write):
    generator, compared = random.Random(1), 0
    for _ in range(120):
        form = random_form(generator, 4)
        text = write(form)
        try:
            expected = complex(value(form).evalf(30))
        except Undefined:
            continue
        if "aligned" not in text:
            found = value(read_form(text, Notation(names=frozenset({x, x1}))))
            assert complex(found.evalf(30)) == pytest.approx(expected, rel=1e-12), text
            compared += 1
    assert compared > 80


def test_a_broken_equation_leaves_no_bare_zero_on_its_last_line():
    equation = relate(lift(1111) * x + lift(2222) * x1 + lift(3333) * x2, "=", 0)
    breaker = Breaker(lambda form: len(phrase(form)), em=2, flat=True)
    lines = [phrase(line).strip() for line in breaker.lines(equation, 25)]
    assert lines == ["1111x + 2222x₁", "+ 3333x₂ = 0"]
