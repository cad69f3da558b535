"""Working for the level of a Neyman-Pearson or minimax rule."""

import sympy as sp

from symdiscrim.core.derivation import Derivation
from symdiscrim.core.forms import Form, Value, log, relate
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.steps import Table, say
from symdiscrim.core.topics import explains, topics_for
from symdiscrim.methods.calibration.level import is_on_line
from symdiscrim.methods.calibration.line import Calibration, calibration
from symdiscrim.methods.calibration.normal import linear_errors
from symdiscrim.methods.calibration.target import condition, is_minimax
from symdiscrim.methods.densities import is_discrete
from symdiscrim.methods.distances import separation
from symdiscrim.methods.errors import class_error
from symdiscrim.methods.kinds import is_linear
from symdiscrim.methods.notation import label, unknown
from symdiscrim.methods.odds import RATIO, ratio_threshold
from symdiscrim.methods.priors import is_calibrated, shift
from symdiscrim.methods.regions import span_form
from symdiscrim.methods.univariate.laws import HALF
from symdiscrim.methods.univariate.terms import x
from symdiscrim.methods.working.densities.chances import ratio_distribution
from symdiscrim.methods.working.densities.inequalities import valued
from symdiscrim.methods.working.densities.ratio import logged_ratio, open_rule
from symdiscrim.methods.working.densities.regions import either
from symdiscrim.methods.working.linear_rule import sides
from symdiscrim.methods.working.summaries import class_covariances, means

ERRORS = class_error(0), class_error(1)


@explains(shift, ratio_threshold, when=is_calibrated)
def level(d: Derivation) -> None:
    s = d.sheet
    if s.problem.is_normal:
        d.need(*topics_for(s, separation) if is_linear(s) else [means, class_covariances])
    open_rule(d)
    d.step("level.family", relate(RATIO, ">", ratio_threshold()), k=ratio_threshold(), **sides(s))
    key = "level.minimax" if is_minimax(s) else "level.neyman_pearson"
    d.step(key, _condition(s, ERRORS), k=ratio_threshold(), **sides(s))
    if is_on_line(s):
        _on_line(d, s[calibration()])
    elif is_linear(s):
        _linear(d)
    else:
        d.step("level.searched", _defined_level(d), d.chain(ratio_threshold(), numbers=False))


def _condition(s: Sheet, errors: tuple[Form, ...]) -> Form:
    left, right = condition(s, errors)
    return relate(left, "≤" if _is_stepped(s) and not is_minimax(s) else "=", right)


def _is_stepped(s: Sheet) -> bool:
    """Whether the condition may be out of reach of every threshold."""
    return is_on_line(s) and (is_discrete(s) or s[calibration()].level is None)


def _defined_level(d: Derivation) -> Form:
    return d.result(shift(), -log(ratio_threshold()))


def _linear(d: Derivation) -> None:
    s = d.sheet
    d.need(ratio_distribution)
    errors = linear_errors(shift())
    lines = [relate(name, "=", error) for name, error in zip(ERRORS, errors, strict=True)]
    d.step("level.linear", *lines, level=relate(shift(), "=", -log(ratio_threshold())))
    is_numerical = s[shift()].has(sp.Float)
    d.step("level.numerical" if is_numerical else "level.solve", d.chain(shift()), unknown=shift())
    d.step("level.ratio", d.chain(ratio_threshold(), numbers=False))


def _on_line(d: Derivation, found: Calibration) -> None:
    s = d.sheet
    if found.level is None:
        d.step("level.extreme_minimax" if is_minimax(s) else "level.slack", **sides(s))
        return
    if not s.problem.is_normal:
        d.need(logged_ratio)
    if is_discrete(s):
        _counts(d, found)
    elif found.ties:
        d.step("level.flat", where=either([span_form(span, False) for span in found.ties]))
    if found.template is not None and found.threshold is not None:
        _by_threshold(d, found)
    elif not found.ties:
        d.step("level.searched", _defined_level(d), d.chain(ratio_threshold(), numbers=False))
        return
    d.step("level.at_threshold", d.result(ratio_threshold()), _defined_level(d))


def _by_threshold(d: Derivation, found: Calibration) -> None:
    s, t = d.sheet, unknown(d.sheet, "t", "u")
    assert found.template is not None
    chart = found.template
    ends = [end.xreplace({x: t}) for end in chart.ends]
    spans = [(ends[i], ends[i + 1]) for i in range(len(chart.values))]
    rows = [
        (label(s, k), either([span_form(span, False) for span in won]))
        for k in s.classes
        if (won := [span for span, best in zip(spans, chart.values, strict=True) if best == (k,)])
    ]
    key = {1: "level.rising", -1: "level.falling", 0: "level.shape"}[found.slope]
    d.step(key, Table((say("points.decision"), say("regions.region")), tuple(rows)), t=Value(t))
    errors = tuple(Value(error.xreplace({x: t})) for error in found.errors)
    lines = [relate(name, "=", error) for name, error in zip(ERRORS, errors, strict=True)]
    d.step("level.integrate", *lines[: 2 if is_minimax(s) else 1], t=Value(t))
    left, right = map(d.substituted, condition(s, errors))
    is_numerical = found.threshold is not None and found.threshold.has(sp.Float)
    d.step(
        "level.numerical" if is_numerical else "level.solve",
        relate(left, "=", right),
        valued(d, d.show(t), found.threshold),
        unknown=Value(t),
    )


def _counts(d: Derivation, found: Calibration) -> None:
    s = d.sheet
    where = either([span_form((low + HALF, high - HALF), True) for low, high in found.ties])
    rows = [
        (label(s, k), *[(*d.decimal(error), d.show(error))[0] for error in errors])
        for k, errors in enumerate(found.either_way)
    ]
    header = (say("level.critical_to", where=where), *ERRORS)
    d.step("level.counts", Table(header, tuple(rows)), where=where)
    key = "level.best_minimax" if is_minimax(s) else "level.best_neyman_pearson"
    d.step(key, where=where, label=label(s, found.tied_to), **sides(s))
    if found.share is not None:
        share = (*d.decimal(found.share), d.show(found.share))[0]
        d.step("level.randomised", where=where, share=share, **sides(s))
