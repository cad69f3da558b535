"""The boundary of two classes in the plane: its name, its centre and its axes."""

from typing import Any

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core.algebra import matrices
from symdiscrim.core.algebra.estimates import Estimate, error_bound
from symdiscrim.core.algebra.exact import lowest_terms, square_root, tidy
from symdiscrim.core.algebra.matrices import primitive, vector
from symdiscrim.core.forms import (
    HALF,
    PI,
    Form,
    Name,
    Value,
    add,
    op,
    relate,
    rewrite,
    sqrt,
)
from symdiscrim.core.sheet import Axis, Sheet, called, quantity
from symdiscrim.core.writing.carrying import with_enough_digits
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, shown, substituted
from symdiscrim.core.writing.display import combination, scaled, show
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.decisions.boundary import boundary
from symdiscrim.methods.decisions.discriminant import discriminant
from symdiscrim.methods.decisions.quadratic import discriminant_terms
from symdiscrim.methods.densities.polynomials import deviation
from symdiscrim.methods.densities.quadrics import Quadric, orientation, plain, plainest, whole
from symdiscrim.methods.kinds import is_quadratic, known_sign, require, require_two_classes
from symdiscrim.methods.moments.inverses import determinant
from symdiscrim.methods.notation import X, coordinates, label

PRINCIPAL = Axis("principal axis", lambda s: range(2 * (s.problem.dimension == 2)))
AXES = range(2)
LEFT_SIDE = Name("q")


def sign_of(s: Sheet, value: sp.Expr) -> int:
    if value.is_number and value.has(Estimate):  # a level found numerically may be just degenerate
        require(abs(value.evalf()) > error_bound(value).evalf(), "it is too close to call")
    return known_sign(s, value, "the type of the curve")


def name_of_curve(s: Sheet, q: Quadric) -> str:
    """Complete the square about the centre, and look at what is left."""
    if q.is_linear:
        return "empty" if q.is_constant else "line"
    turn = sign_of(s, matrices.determinant(q.square))
    if (centre := q.centre()) is None:
        return "parabola"
    level = sign_of(s, q.at(centre))
    if turn < 0:
        return "hyperbola" if level else "line pair"
    if level == 0:
        return "point" if turn else "line"
    if level == sign_of(s, q.square.trace()):
        return "empty"
    if turn == 0:
        return "line pair"
    is_round = q.square[0, 1] == 0 and tidy(q.square[0, 0] - q.square[1, 1]) == 0
    return "circle" if is_round else "ellipse"


@quantity(kind="internal")
def curve(s: Sheet) -> Quadric:
    """The left side of the boundary's equation."""
    require_two_classes(s)
    require(
        s.problem.is_normal and s.problem.dimension == 2,
        "it is defined for normal classes in two variables",
        'Ask for "boundary".',
    )
    return Quadric.of(s, plainest(s, s[boundary()]))


@quantity(kind="label", answer="conic")
def conic(s: Sheet) -> str:
    return name_of_curve(s, s[curve()])


@quantity(Name("M"), kind="matrix")
def curve_matrix(s: Sheet) -> Matrix:
    require(not s[curve()].is_linear, "the boundary has no terms of degree two")
    return s[curve()].square


def is_turned(s: Sheet) -> bool:
    return bool(s[curve_matrix()][0, 1] != 0)


@quantity(Name("θ"))
def rotation(s: Sheet) -> Form:
    """The angle, at most π/4 in size, through which the axes turn to lose the cross term."""
    (a, half_b), (_, c) = s[curve_matrix()].tolist()
    require(is_turned(s), "the curve's axes are those of the variables")
    return PI / 4 if tidy(a - c) == 0 else HALF * op("atan", Value(2 * half_b) / Value(tidy(a - c)))


def eigenvalue_pair(matrix: Matrix, side: int) -> Form:
    """(t ± √(t² − 4d))/2, for a 2×2 matrix with trace t and determinant d."""
    trace, size = Value(tidy(matrix.trace())), Value(matrices.determinant(matrix))
    root = sqrt(trace**2 - 4 * size)
    return (trace + root if side > 0 else trace - root) / 2


@quantity(lambda s, j: Name("λ", str(j + 1)), PRINCIPAL)
def curvature(s: Sheet, j: int) -> Any:
    """The coefficient of the square of new coordinate j."""
    m = s[curve_matrix()]
    if not is_turned(s):
        return m[j, j]
    side = sign_of(s, m[0, 0] - m[1, 1]) or sign_of(s, m[0, 1])
    return eigenvalue_pair(m, -side if j else side)


@quantity(lambda s, j: Name("e", str(j + 1)), PRINCIPAL, kind="direction")
def curve_axis(s: Sheet, j: int) -> Matrix:
    """(cos θ, sin θ) or (−sin θ, cos θ), in its plainest multiple."""
    m = s[curve_matrix()]
    slope = lowest_terms((s[curvature(0)] - m[0, 0]) / m[0, 1]) if is_turned(s) else sp.S.Zero
    along = vector([sp.S.One, slope])
    run, rise = primitive(along) if slope.is_Rational else along
    return vector([-rise, run] if j else [run, rise])


def axis_length(s: Sheet, j: int) -> sp.Expr:
    axis = s[curve_axis(j)]
    return square_root(tidy(axis.dot(axis)))


def curved_axis(s: Sheet) -> int:
    """Where only one new coordinate is squared, that one."""
    return int(s[curvature(0)] == 0)


@quantity(LEFT_SIDE.of(X), kind="equation")
def left_side(s: Sheet) -> sp.Expr:
    return s[curve()].at(vector(coordinates(s)))


@quantity(lambda s, j: op("partial", LEFT_SIDE, coordinates(s)[j]), PRINCIPAL, kind="equation")
def curve_slope(s: Sheet, j: int) -> Form:
    return op("partial", left_side(), coordinates(s)[j])


@quantity(Name("m", "0"), kind="vector")
def curve_centre(s: Sheet) -> Matrix:
    """The centre; for a parabola, the vertex."""
    q = s[curve()]
    if (centre := q.centre()) is not None:
        return centre
    j = curved_axis(s)
    across, along = s[curve_axis(j)], s[curve_axis(1 - j)]
    on_axis = -q.slope.dot(across) / (2 * s[curvature(j)] * across.dot(across)) * across
    return plain(on_axis - q.at(on_axis) / q.slope.dot(along) * along)


@quantity(Name("K"))
def curve_level(s: Sheet) -> sp.Expr:
    return s[curve()].at(s[curve_centre()])


@quantity(lambda s, j: Name("uv"[j]), PRINCIPAL)
def new_coordinate(s: Sheet, j: int) -> Form:
    offsets = vector(coordinates(s)) - s[curve_centre()]
    return Value(s[curve_axis(j)].dot(offsets)) / Value(axis_length(s, j))


def axis_order(s: Sheet) -> tuple[int, int]:
    """For a hyperbola, the axis that meets the curve comes first."""
    return (1, 0) if sign_of(s, s[curve_level()]) == sign_of(s, s[curvature(0)]) else (0, 1)


@called("r R")
@quantity(lambda s, n: Name("ab"[n]) ** 2, PRINCIPAL)
def semi_axis(s: Sheet, n: int) -> Form:
    """Its square."""
    require(s[conic()] in ("ellipse", "hyperbola"), "the curve has no semi-axes")
    size, level = s[curvature(axis_order(s)[n])], s[curve_level()]
    top, bottom = (tidy(sign_of(s, value) * value) for value in (level, size))
    if bottom.is_Rational:
        return Value(top / bottom)
    return op("shorthand", Value(top) / Value(bottom), top * lowest_terms(1 / bottom))


def opening(s: Sheet) -> sp.Expr:
    """For a parabola, the coefficient of the new coordinate that is not squared."""
    j = 1 - curved_axis(s)
    return lowest_terms(s[curve()].slope.dot(s[curve_axis(j)]) / axis_length(s, j))


def lines(s: Sheet, q: Quadric) -> tuple[sp.Expr, sp.Expr]:
    """Two linear functions whose product is a positive multiple of a line pair's polynomial."""
    (a, b), (_, c) = q.square.tolist()
    centre = q.centre()
    u, v = vector(coordinates(s)) - centre
    if a == 0 and c == 0:
        return tidy(u), tidy(sign_of(s, b) * v)
    if a == 0:
        a, c, u, v = c, a, v, u
    size = tidy(b**2 - a * c)
    spread = square_root(size) * v if size != 0 else square_root(tidy(-a * q.at(centre)))
    return tidy(u + (b * v - spread) / a), tidy(sign_of(s, a) * (u + (b * v + spread) / a))


@boundary.slip("root-lost")
def _(s: Sheet) -> Form | None:
    if not (is_quadratic(s) and s.problem.dimension == 2):
        return None
    q = s[discriminant_terms()]
    return Value(lines(s, q)[1]) if name_of_curve(s, q) == "line pair" else None


def curve_name(name: str) -> Inline:
    return say(f"conic.{name.replace(' ', '_')}")


@explains(conic)
def standard_form(d: Derivation) -> None:
    s = d.sheet
    d.need(*topics_for(s, boundary))
    d.part("conic.title")
    q, name = s[curve()], s[conic()]
    if q.is_linear:
        d.finds(conic())
        d.step("conic.is_constant" if q.is_constant else "conic.is_linear")
        return
    if is_turned(s):
        d.step("conic.matrix", d.result(curve_matrix()), d.chain(determinant(curve_matrix())))
    turn = sign_of(s, matrices.determinant(q.square))
    if name == "line pair" and turn:
        _centre(d, turn)
        _line_pair(d, turn)
    elif name == "parabola":
        _parabola(d)
    else:
        _centre(d, turn)
        _central(d, turn)


def _sides(d: Derivation, key: str, inside: sp.Expr) -> None:
    """Name the class that gets the inner part, where the left side has the sign of `inside`."""
    s = d.sheet
    if s.problem.reject_cost is None and (sign := s.sign(inside)) is not None:
        inner, outer = (0, 1) if sign == orientation(s, s[boundary()]) else (1, 0)
        d.step(key, inner=label(s, inner), outer=label(s, outer))


def _conclude(d: Derivation, key: str, *displays: Form, **args: Inline) -> None:
    d.finds(conic())
    d.step(key, *displays, **args)


def _on_boundary(d: Derivation, *equations: Form) -> Form:
    *working, last = dict.fromkeys(equations)
    return iff(relate(discriminant(), "=", 0), *working, d.framed(last, conic))


def _centre(d: Derivation, turn: int) -> None:
    s = d.sheet
    d.finds(*s.refs(curve_slope))
    equations = [
        iff(relate(ref, "=", 0), relate(shown(s, ref), "=", 0))
        for ref in s.refs(curve_slope)
        if s[ref] != 0
    ]
    key = "conic.centre" if turn else "conic.middle_point"
    d.step(key, d.result(left_side()), *equations, d.result(curve_centre()))
    is_origin = s[curve_centre()].is_zero_matrix
    numbers = [] if is_origin else with_enough_digits(s, curve_level(), _at_centre)
    d.step("conic.level", d.result(curve_level(), LEFT_SIDE.of(curve_centre()), *numbers))


def _at_centre(s: Sheet) -> Form:
    """The left side, with the coordinates of the centre put in."""
    pairs = zip(coordinates(s), s[curve_centre()], strict=True)
    place = {show(x, s.style): Value(m) for x, m in pairs}
    return substituted(s, rewrite(show(s[left_side()], s.style), place.get))


def _offsets(s: Sheet) -> list[Form]:
    return [deviation(s, x, m) for x, m in zip(coordinates(s), s[curve_centre()], strict=True)]


def _coordinates(d: Derivation) -> list[Form]:
    """The coordinates along the curve's own axes, defined here if those are turned."""
    s = d.sheet
    if not is_turned(s):
        return _offsets(s)
    is_half_right = s.formula(rotation()) == PI / 4
    key = "conic.rotation_equal" if is_half_right else "conic.rotation"
    d.step(key, d.chain(rotation()), matrix=curve_matrix())
    d.step("conic.curvatures", *[d.chain(curvature(j)) for j in AXES], matrix=curve_matrix())
    d.finds(*s.refs(new_coordinate))
    defined = [relate(new_coordinate(j), "=", _turned(d, j)) for j in AXES]
    d.step("conic.coordinates", *defined, point=curve_centre())
    return [new_coordinate(j) for j in AXES]


def _turned(d: Derivation, j: int) -> Form:
    s = d.sheet
    axis, length = s[curve_axis(j)], axis_length(s, j)
    if matrices.is_rational(axis) or axis.free_symbols:
        return combination(list(zip(axis, _offsets(s), strict=True)), s.style) / d.show(length)
    units = [(entry / length).evalf(20) for entry in axis]
    return combination(list(zip(units, _offsets(s), strict=True)), s.style)


def _central(d: Derivation, turn: int) -> None:
    s, name = d.sheet, d.sheet[conic()]
    squares = [u**2 for u in _coordinates(d)]
    sizes, level = [s[curvature(j)] for j in AXES], s[curve_level()]
    terms = combination(list(zip(sizes, squares, strict=True)), s.style)
    if any(size.is_Add for size in sizes) and is_turned(s):
        terms = add(curvature(j) * squares[j] for j in AXES)
    reduced = relate(terms, "=", d.show(tidy(-level)))
    if name in ("empty", "point", "line"):
        _conclude(d, f"conic.is_{name}", _on_boundary(d, reduced))
        _sides(d, f"conic.sides_{name}", s[curve_matrix()].trace())
    elif name == "line pair":
        d.step("conic.reduced", iff(relate(discriminant(), "=", 0), reduced))
        _line_pair(d, turn)
    elif name == "circle":
        square = s.evaluate(Value(-level / sizes[0]))
        equation = _on_boundary(d, reduced, relate(add(squares), "=", d.show(square)))
        _conclude(d, "conic.is_circle", equation, radius=_length(d, square))
        _sides(d, "conic.sides_closed", level)
    else:
        _two_axes(d, squares, reduced)


def _length(d: Derivation, square: sp.Expr) -> Form:
    root = d.sheet.evaluate(sqrt(square))
    is_plain = len(sp.Add.make_args(square)) <= 2 or not root.is_number
    return equalities(*([d.show(root)] if is_plain else []), *d.decimal(root))


def _two_axes(d: Derivation, squares: list[Form], reduced: Form) -> None:
    """u²/a² ± v²/b² = 1, with the positive term first."""
    s, name, level = d.sheet, d.sheet[conic()], d.sheet[curve_level()]
    first, second = (squares[axis_order(s)[n]] / semi_axis(n) for n in AXES)
    equation = relate(first + second if name == "ellipse" else first - second, "=", 1)
    is_plain = s[curvature(0)].is_Rational
    sizes = [d.chain(ref, numbers=False, exact=is_plain) for ref in s.refs(semi_axis)]
    _conclude(d, f"conic.is_{name}", _on_boundary(d, reduced, equation), *sizes)
    _sides(d, "conic.sides_closed" if name == "ellipse" else "conic.sides_open", level)


def _vertex(d: Derivation) -> None:
    """Split the left side into a square and a linear rest, which both vanish at the vertex."""
    s, j = d.sheet, curved_axis(d.sheet)
    axis, offsets = s[curve_axis(j)], vector(coordinates(s)) - s[curve_centre()]
    across, size = tidy(axis.dot(offsets)), lowest_terms(s[curvature(j)] / axis.dot(axis))
    rest = tidy(s[left_side()] - size * across**2)
    completed = add([scaled(size, d.show(across) ** 2, s.style), op("bracket", rest)])
    left = equalities(d.written(left_side()), shown(s, left_side()), d.written(completed))
    d.finds(left_side())
    d.step("conic.vertex", left, d.result(curve_centre()))


def _parabola(d: Derivation) -> None:
    s, j = d.sheet, curved_axis(d.sheet)
    _vertex(d)
    new = _coordinates(d)
    ratio = lowest_terms(-opening(s) / s[curvature(j)])
    equation = relate(new[j] ** 2, "=", scaled(ratio, new[1 - j], s.style))
    _conclude(d, "conic.is_parabola", _on_boundary(d, equation))
    if not is_turned(s):
        x = coordinates(s)[1 - j]
        solved = s.evaluate(Value(x - s[boundary()] / s[boundary()].diff(x)))
        d.step("conic.solved", relate(Value(x), "=", d.show(solved)), variable=Value(x))
    _sides(d, "conic.sides_parabola", -s[curvature(j)])


def _line_pair(d: Derivation, turn: int) -> None:
    s = d.sheet
    product = op("product", *[d.show(whole(s, line)) for line in lines(s, s[curve()])])
    key = "conic.is_crossing" if turn else "conic.is_parallel"
    _conclude(d, key, _on_boundary(d, relate(product, "=", 0)))
    if turn:
        _sides(d, "conic.sides_crossing", sp.S.One)
    else:
        _sides(d, "conic.sides_parallel", s[curve_level()])
