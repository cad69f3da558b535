"""The classes on their first two canonical axes, or on the only one."""

from symdiscrim.core.writing.plots import Dots, Ellipse, Layer, Plot
from symdiscrim.core.writing.steps import say
from symdiscrim.methods.canonical.axes import canonical_coefficients
from symdiscrim.methods.canonical.centroids import axis_name, centroid
from symdiscrim.methods.figures.floats import Floats
from symdiscrim.methods.figures.labels import class_label
from symdiscrim.methods.figures.line import strips
from symdiscrim.methods.figures.plane import ASPECT, DISTANCES, frame, marks_of
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.means import grand_mean


def canonical_axes(f: Floats) -> Plot:
    s = f.sheet
    axes = [f.entries(ref) for ref in s.refs(canonical_coefficients)[:2]]
    require(axes, "the means coincide, so no axis separates them")
    origin = f.entries(grand_mean())
    centroids = [[f.real(centroid(j, k)) for j in range(len(axes))] for k in s.classes]
    scores = [
        list(zip(*[f.scores(group.rows, a, origin) for a in axes], strict=True))
        if group.rows
        else [tuple(centre)]
        for group, centre in zip(s.problem.groups, centroids, strict=True)
    ]
    centres = [(each[0], each[1] if each[1:] else -k) for k, each in enumerate(centroids)]
    crosses = Dots(centres, label=say("figure.centroids"), is_large=True)
    if len(axes) == 1:
        return strips(f, axis_name(0), [[y for (y,) in each] for each in scores], crosses)
    layers: list[Layer] = [
        Dots([(a, b) for a, b in each], k, class_label(s, k)) for k, each in enumerate(scores)
    ]
    if s.problem.has_rows:
        layers.append(crosses)
    else:
        f.remarks.append(say("figure.circles"))
        layers += [Ellipse(centres[k], (r, 0), (0, r), k) for k in s.classes for r in DISTANCES]
    return Plot(*frame(axis_name(0), axis_name(1), marks_of(layers)), layers, ASPECT)
