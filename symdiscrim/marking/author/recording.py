"""Entering a stated value in the ledger, so that later lines are judged from it."""

from functools import cache
from typing import Any

import sympy as sp

from symdiscrim.core.algebra.matrices import Matrix, as_matrix
from symdiscrim.core.forms import Form, Value
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.ledger import Values
from symdiscrim.marking.key.cells import attempt, cell, exact, formula_cell, guarded, refs_in
from symdiscrim.marking.key.variants import entry, projection_at, weighted_sum_at
from symdiscrim.marking.numerics.agreement import Fit, fit
from symdiscrim.marking.numerics.shapes import decimals
from symdiscrim.marking.numerics.terms import factor
from symdiscrim.methods.fisher.lagrange import direction
from symdiscrim.methods.kinds import is_linear_pair
from symdiscrim.methods.moments.means import mean, mean_difference
from symdiscrim.methods.rules.boundary import boundary, projection, score_weights
from symdiscrim.methods.rules.discriminant import discriminant, weights
from symdiscrim.methods.rules.distances import point
from symdiscrim.methods.rules.linear_forms import slopes

# What is stated only up to a factor, and the cell that later work is done from.
SOURCES = {
    direction(): weights(),
    score_weights(): weights(),
    projection(): weights(),
    boundary(): discriminant(),
}
# A rounded direction leaves its length a little uncertain, either way.
STRETCH, SHRINK = cell(lambda s: sp.S.One), cell(lambda s: sp.S.One)


def record(desk: Desk, ref: Ref, values: Values, scaled: Any = None) -> Ref:
    """Returns the cell that the author's name stands for: this one, or the multiple `scaled`."""
    own, named = desk.ledger.own().sheet, ref
    quantity = desk.key.lexicon.at_points.get(ref, (None,))[0]
    ref = projection() if quantity is projection_at else ref
    shaped = values.changed(lambda value: _shaped(value, attempt(own, ref)))
    if ref in SOURCES:
        _pin_multiple(desk, SOURCES[ref], values, own)
    if scaled is not None:
        multiple = formula_cell(
            Value(guarded(factor, scaled, attempt(own, ref)) or sp.S.One) * named
        )
        desk.ledger.record(multiple, shaped)
        if ref not in (boundary(), projection(), score_weights()):
            _pin_multiple(desk, ref, values, own)
        return multiple
    if ref.quantity is entry:
        _pin_entry(desk, ref, values, own)
    elif ref != boundary():
        desk.ledger.record(ref, shaped)
    return named


def _shaped(value: Any, model: Any) -> Any:
    """A vector as a column, and roots as a tuple; None if the value cannot stand in that cell."""
    if model is None:
        return value
    if isinstance(model, tuple):
        return value if isinstance(value, tuple) else tuple(as_matrix(value))
    found, wanted = (
        as_matrix(Matrix(value) if isinstance(value, tuple) else value),
        as_matrix(model),
    )
    if found.shape == wanted.shape:
        return found if isinstance(model, Matrix) else found[0]
    return found.T if found.T.shape == wanted.shape else None


def _pin_multiple(desk: Desk, ref: Ref, values: Values, own: Sheet) -> None:
    model = attempt(own, ref)

    def rescaled(value: Any) -> Any:
        if isinstance(model, Matrix) and isinstance(value, sp.Expr) and not value.is_Matrix:
            value = slopes(own, value)
        value = _shaped(value, model)
        pin = own.evaluate(Value(value) / Value(factor(value, model)))
        return None if pin == model else pin

    desk.ledger.record(ref, values.changed(rescaled))


def _pin_entry(desk: Desk, ref: Ref, values: Values, own: Sheet) -> None:
    whole, row, column = ref.index

    def replaced(value: Any, matrix: Matrix) -> Matrix:
        places = {(row, column), (column, row)} if matrix.is_square else {(row, column)}
        return Matrix(*matrix.shape, lambda i, j: value if (i, j) in places else matrix[i, j])

    unrounded = values.changed(lambda value: replaced(value, own[whole]))
    earlier = desk.ledger.own_roundings.get(whole, own[whole])
    rounded = values.changed(lambda value: replaced(value, earlier)).rounded
    desk.ledger.record(whole, unrounded._replace(rounded=rounded))


def sets_scale(desk: Desk, ref: Ref, written: Form) -> bool:
    """A score or its weights; or, under any name, a vector that is a multiple of the weights."""
    key = desk.key
    quantity = key.lexicon.at_points.get(ref, (None,))[0]
    if ref in (*SOURCES, *SOURCES.values()) or quantity in (projection_at, weighted_sum_at):
        return True
    if not (key.has_problem and is_linear_pair(key.sheet)) or refs_in(written):
        return False
    ours = attempt(key.sheet, weights()) if isinstance(attempt(key.sheet, ref), Matrix) else None
    is_vector = isinstance(ours, Matrix) and ref.quantity not in (mean, mean_difference, point)
    return is_vector and bool(fit(key.samples, written, [Value(ours)], decimals(written), "scale"))


def rescale(desk: Desk, form: Form, found: Fit | None = None) -> None:
    """From now on the score may be scaled as this vector, or this function of x, is."""
    if not (desk.key.has_problem and is_linear_pair(desk.key.sheet)):
        return
    own = desk.ledger.own().sheet

    @cache
    def theirs() -> Matrix:
        value = exact(form, own)
        return slopes(own, value) if not isinstance(value, Matrix | tuple) else Matrix(list(value))

    def rule(s: Sheet) -> Form | None:
        ours = slopes(s, s[discriminant()])
        scale = guarded(lambda: factor(theirs(), ours))
        return None if scale is None else Value(scale) * STRETCH * SHRINK * Value(ours)

    desk.ledger.rescale(rule)
    if found is not None and found.is_rounded and found.scale is not None:
        doubt = sp.Rational(f"{float(abs(found.scale.rad() / found.scale.mid())):.2e}")
        for end, length in ((STRETCH, 1 + 2 * doubt), (SHRINK, 1 - 2 * doubt)):
            desk.ledger.record(end, Values(None, length, is_right=True))
