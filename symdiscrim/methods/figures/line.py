"""One variable or one score: weighted densities with their errors, and projected observations."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from statistics import NormalDist

from symdiscrim.core.plots import Area, Curve, Dots, Layer, Line, Note, Plot, Scale
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.steps import Inline, say
from symdiscrim.methods.boundary import score_cut, score_weights, side
from symdiscrim.methods.densities import density
from symdiscrim.methods.figures.floats import Column, Floats, dot, evenly, spanning
from symdiscrim.methods.figures.labels import class_label, option_label, score_label, variable_label
from symdiscrim.methods.kinds import has_two_classes, is_bayes
from symdiscrim.methods.linear_errors import score_mean, score_variance
from symdiscrim.methods.means import mean
from symdiscrim.methods.notation import coordinates
from symdiscrim.methods.priors import prior, stake
from symdiscrim.methods.regions import region, thresholds
from symdiscrim.methods.scatter import model_covariance

Stretch = tuple[float, float, int | None]  # an interval, and its class; None where it is rejected
Density = Callable[[int, Column], Column]
REACH = 3.2  # standard deviations
STEPS = 32  # over each class


def _weighs_costs(s: Sheet) -> bool:
    return s.problem.has_costs and has_two_classes(s) and is_bayes(s)


def _about(centre: float, variance: float) -> list[float]:
    reach = REACH * math.sqrt(variance)
    return evenly(centre - reach, centre + reach, STEPS)


def score_densities(f: Floats) -> Plot:
    s = f.sheet
    laws = [(f.real(score_mean(k)), f.real(score_variance(k))) for k in s.classes]

    def heights(k: int, ys: Column) -> Column:
        return list(map(NormalDist(laws[k][0], math.sqrt(laws[k][1])).pdf, ys))

    cut, above = f.real(score_cut()), 0 if side(s) > 0 else 1
    places = [_about(*law) for law in laws]
    x = spanning(score_label(s), [cut, *places[0], *places[1]], 0.02)
    return _weighted(f, x, heights, places, [(x.low, cut, 1 - above), (cut, x.high, above)])


def densities(f: Floats) -> Plot:
    s = f.sheet
    places = [_about(f.real(mean(k)), f.real(model_covariance(s, k))) for k in s.classes]
    x = spanning(variable_label(s, 0), [place for each in places for place in each], 0.02)

    def heights(k: int, xs: Column) -> Column:
        return f.along(density(k), {coordinates(s)[0]: xs})

    return _weighted(f, x, heights, places, _stretches(f, x))


def _stretches(f: Floats, x: Scale) -> list[Stretch]:
    s = f.sheet
    cuts = sorted(cut for cut in map(f.real, s[thresholds()]) if x.low < cut < x.high)
    owned = [(*map(f.real, ends), k) for k in s.classes for ends in s[region(k)]]
    return [
        (low, high, next((int(k) for a, b, k in owned if a <= (low + high) / 2 <= b), None))
        for low, high in pairwise([x.low, *cuts, x.high])
    ]


def _weighted(
    f: Floats, x: Scale, heights: Density, places: Sequence[Column], stretches: list[Stretch]
) -> Plot:
    """The area under a curve, outside its own class's region, is the error of that class."""
    s = f.sheet
    ends = {end for stretch in stretches for end in stretch[:2]}
    curves = []
    for k in s.classes:
        weight = f.real(s.evaluate(stake(s, k)) if _weighs_costs(s) else prior(k))
        tails = (2 * places[k][i] - places[k][j] for i, j in ((0, 3), (-1, -4)))
        xs = sorted({*places[k], *ends, *(a for a in tails if x.low < a < x.high)})
        curves.append([(a, weight * b) for a, b in zip(xs, heights(k, xs), strict=True)])
    top = 1.2 * max(y for curve in curves for _, y in curve)
    layers = [
        *(layer for stretch in stretches for layer in _errors(s, curves, stretch, top)),
        *(Curve([curve], k, class_label(s, k)) for k, curve in enumerate(curves)),
        *_cuts(s, x, stretches, top),
    ]
    label = say("figure.stake_density" if _weighs_costs(s) else "figure.prior_density")
    return Plot(x, Scale(label, 0, top), layers)


def _errors(s: Sheet, curves: Sequence[Line], stretch: Stretch, top: float) -> Iterator[Area]:
    low, high, option = stretch
    if option is None:
        yield Area([[(low, 0), (high, 0), (high, top), (low, top)]], None, say("figure.reject"))
        return
    under = {k: [p for p in curve if low <= p[0] <= high] for k, curve in enumerate(curves)}
    for k in sorted(under, key=lambda k: -max(y for _, y in under[k])):
        if k != option:
            label = say("figure.misassigned", label=class_label(s, k))
            yield Area([[(low, 0), *under[k], (high, 0)]], k, label, is_strong=True)


def _cuts(s: Sheet, x: Scale, stretches: list[Stretch], top: float) -> Iterator[Layer]:
    if lines := [[(low, 0.0), (low, top)] for low, _, _ in stretches[1:]]:
        yield Curve(lines, label=say("figure.threshold"), style="guide")
    for low, high, option in stretches:
        if high - low > (x.high - x.low) / 6 and option is not None:
            label = say("figure.assign", label=option_label(s, option))
            yield Note(((low + high) / 2, 0.94 * top), label, is_centred=True)


def projected(f: Floats) -> Plot:
    """Each class on a level of its own."""
    s, weights = f.sheet, f.entries(score_weights())
    every = [f.rows(group.rows) for group in s.problem.groups if group.rows]
    scores = [[dot(weights, row) for row in rows] for rows in every]
    return strips(f, score_label(s), scores, [f.real(score_cut())])


def strips(f: Floats, label: Inline, scores: Sequence[Column], cuts: Column) -> Plot:
    s = f.sheet
    x = spanning(label, [*cuts, *(score for each in scores for score in each)])
    y = Scale("", 0.4 - len(scores), 0.6, [(-k, class_label(s, k)) for k in s.classes])
    layers: list[Layer] = [
        Dots([(score, 0.14 * ((i + 2) % 5 - 2) - k) for i, score in enumerate(sorted(each))], k)
        for k, each in enumerate(scores)
    ]
    lines = [[(cut, y.low), (cut, y.high)] for cut in cuts]
    layers += [Curve(lines, label=say("figure.threshold"), style="guide")] * bool(lines)
    return Plot(x, y, layers, min(0.16 * len(scores), 0.9))
