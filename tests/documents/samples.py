"""Documents that hold every construct, at sizes that strain a page."""

from decimal import Decimal

from symdiscrim.core.forms import (
    DOTS,
    EULER,
    HALF,
    INFINITY,
    PI,
    Chain,
    Name,
    Num,
    Text,
    add,
    column,
    exp,
    lift,
    log,
    matrix,
    op,
    relate,
    sqrt,
)
from symdiscrim.core.writing.steps import Document, Part, Step, Table

x, k, n, i = map(Name, "xkni")
x1, x2 = Name("x", "1"), Name("x", "2")
PRIORS = Name("π", "A") / Name("π", "B")
LINE = relate(x2, "=", lift(10) / 7 * x1 - lift(102) / 70 * log(PRIORS))
HOSTILE = ("50% & <b>_x#", r"\input{x}", '$a$ `b` *c* [d](e) "f" ~g^ | @h -- //i')


def number(digits):
    return Num(Decimal(digits))


def equal(*links):
    return Chain(tuple(map(lift, links)), ("=",) * (len(links) - 1))


def long_sum(count):
    terms = [number(f"{j * 7919 % 1000}.{j:04}") * Name("x", str(j)) for j in range(1, count + 1)]
    return add(-term if j % 3 == 1 else term for j, term in enumerate(terms))


def decimals(rows, columns):
    return matrix(
        [-number(f"{r * c % 97}.{r + c:04}") for c in range(columns)] for r in range(rows)
    )


def document(*displays, title="Title", says="Words before the display."):
    return Document(title, (Part("Part", (Step(says, displays),)),))


SIGMA = matrix([[20, -14], [-14, 20]])
EVERY_HEAD = (
    op("box", LINE),
    equal(Name("Σ") ** -1, lift(1) / 204 * SIGMA, op("box", matrix([[HALF, -HALF], [0, HALF]]))),
    equal(
        Name("D", "A") ** 2, (x - Name("μ", "A")).T * Name("Σ") ** -1 * (x - Name("x", "1", "bar"))
    ),
    equal(op("abs", SIGMA), op("det", Name("S", "", "hat")), lift(20) * 20 - lift(-14) * -14, 204),
    equal(Name("F").of(k), 21 * (k + 1) ** 2 / (42 * k**2 + 60 * k + 56)),
    Chain((equal(op("prime", Name("F", "e")).of(k), 0), equal(k, 1 + op("pm", sqrt(2)))), ("⇔",)),
    op("list", equal(op("derivative", Name("F"), k), 0), equal(op("partial", x1 + x2, x1), 1)),
    equal(
        op("series", (x - 1) ** 2, equal(i, 1), n),
        op("integral", exp(-(x**2) / 2), x, -INFINITY, 0),
    ),
    relate(op("given", Name("Y"), Text("setosa")), "~", Name("N").of(2, number("4.91E-198"))),
    relate(op("Phi", (-number("0.75") * log(2) - 2) / sqrt(3)), "≈", number("0.0729")),
    equal(
        Name("f", "setosa").of(x),
        op("cases", op("row", 2 * x, relate(x, "≤", 1)), op("row", 0, relate(x, ">", 1))),
    ),
    equal(op("binomial", n, k) * op("factorial", k), op("min", 1, 2) + op("max", PI, EULER) + DOTS),
    equal(
        op("trace", Name("W") ** -1 * Name("B")),
        op("atan", x) * op("erf", x) * exp(-HALF * (x - 1) ** 2),
    ),
    equal(op("tuple", 13, 6), column([13, 6]), op("bracket", x), op("abs", -x)),
)
STRAINING = (
    equal(Name("f").of(x), *[long_sum(3)] * 5),
    equal(Name("f").of(x), lift(1) / 102 * long_sum(25), op("box", long_sum(14))),
    equal(Name("F"), long_sum(15) / long_sum(16), sqrt(long_sum(14)), long_sum(14) ** 2),
    equal(long_sum(12), op("Phi", long_sum(12) / 3) * exp(long_sum(12)) * log(long_sum(12))),
    op("box", relate(long_sum(20), ">", 0)),
    op("list", *[equal(Name("π", str(j)), number("0.1234")) for j in range(20)]),
    equal(Name("w"), decimals(1, 4) * decimals(4, 4) * decimals(4, 4) * decimals(4, 1)),
    equal(Name("S"), decimals(8, 8)),
    equal(Name("m"), HALF * decimals(60, 1), op("box", decimals(60, 1))),
    equal(Name("S"), decimals(30, 30)),
    equal(Name("w"), column([long_sum(12), 1]), matrix([list(range(12))] * 2)),
    equal(Name("m"), op("tuple", *[number("123.4567")] * 30)),
    Table(tuple(f"variable number {j}" for j in range(14)), ((number("1234.5678"),) * 14,) * 60),
    Table(
        ("Line", "Work", "Comment"), ((1, equal(x, long_sum(12)), "Many words here. " * 12),) * 2
    ),
)


def hostile(text):
    table = Table((text, Text(text)), ((text, Name("π", text[:40])),))
    step = Step(text, (equal(Name("π", text), Text(text)), table))
    return Document(text, (Part(text, (step,)),))
