"""Class means and the grand mean."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from symdiscrim.core import forms
from symdiscrim.core.algebra.matrices import flat
from symdiscrim.core.forms import Form, Name, Value, add, op, relate
from symdiscrim.core.sheet import CLASS, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import is_sample, require
from symdiscrim.methods.moments.priors import prior, size, total_size
from symdiscrim.methods.notation import coordinates, subscript
from symdiscrim.methods.presenting import abreast, is_large, is_small, rows_of
from symdiscrim.methods.pruning import pruned

if TYPE_CHECKING:
    from symdiscrim.core.algebra.rows import Rows


def _mean_symbol(s: Sheet, k: int | None = None) -> Form:
    sub = "" if k is None else subscript(s, k)
    return Name("x", sub, "bar") if is_sample(s) else Name("μ", sub)


def over_rows(s: Sheet, k: int | None, term: Callable[[Form], Form], value: Any) -> Form:
    """The sum of a term over the rows of class k, or of all classes, whose value is known."""
    row = Name("x", "i" if k is None else f"{subscript(s, k)}i")
    count = total_size() if k is None else size(k)
    return op("shorthand", op("series", term(row), relate(Name("i"), "=", 1), count), value)


@called(
    "μ_@ m_@ M_@ xbar_@ Xbar_@ mean_@ mean(@) μ(@) m(@) xbar(@) Xbar(@) ubar_@ u_@",
    words="mean, centroid, average, 平均, 均值, средн",
)
@quantity(_mean_symbol, CLASS, kind="vector", answer="means")
def mean(s: Sheet, k: int) -> Any:
    group = s.problem.groups[k]
    if group.rows is not None:
        return (1 / size(k)) * over_rows(s, k, lambda row: row, group.rows.sums())
    require(group.mean is not None, "it needs the class means", "Give each class `mean` or `rows`.")
    return group.mean


# The rows that are taken by mistake for those of class k.
WRONG_ROWS: dict[str, Callable[[Sheet, int], Rows | None]] = {
    "rows-unclassified": lambda s, k: s.problem.points,
    "rows-of-another-class": lambda s, k: s.problem.groups[k - 1].rows,
}


def _mean_of(choose: Callable[[Sheet, int], Rows | None]) -> Callable[[Sheet, int], Any]:
    def slip(s: Sheet, k: int) -> Any:
        rows = choose(s, k) if s.problem.has_rows else None
        return rows.sums() / len(rows) if rows is not None and len(rows) > 1 else None

    return slip


mean.slips.update({name: _mean_of(choose) for name, choose in WRONG_ROWS.items()})


def class_weight(s: Sheet, k: int) -> Form:
    """A class counts by its size in a sample, and by its prior in a population."""
    return size(k) if is_sample(s) else prior(k)


@called(
    "μ xbar Xbar m M μ_0 m_0 μbar mbar xbar_T xbar_all",
    words="grand mean, overall mean, total mean, global mean, "
    "全平均, 全体の平均, 総平均, 总均值, 总平均, общее средн",
)
@quantity(_mean_symbol, kind="vector", answer="grand_mean")
def grand_mean(s: Sheet) -> Form:
    weighted = add(class_weight(s, k) * mean(k) for k in s.classes)
    return (1 / total_size()) * weighted if is_sample(s) else weighted


@grand_mean.slip("mean-of-means")
def _(s: Sheet) -> Form:
    return mean_of_means()


@called("m μbar mbar μ xbar M μ_0 m_0 x_m mid", words="midpoint, mid-point, 中点, середин")
@quantity(Name("m"), kind="vector")
def mean_of_means(s: Sheet) -> Form:
    """For two classes, the midpoint."""
    return op("frac", 1, len(s.classes)) * add(mean(k) for k in s.classes)


@mean_of_means.slip("difference-in-midpoint")
def _(s: Sheet) -> Form | None:
    return op("frac", 1, 2) * (mean(0) - mean(1)) if len(s.classes) == 2 else None


@called("d δ diff Δ D Δμ Δm", words="difference, の差, 均值差, разност")
@quantity(lambda s: mean(0) - mean(1), kind="vector")
def mean_difference(s: Sheet) -> Form:
    return mean(0) - mean(1)


def difference_term() -> Form:
    """m₁ − m₂ in a formula, with its value substituted whole."""
    return op("shorthand", mean(0) - mean(1), mean_difference())


def open_summaries(d: Derivation) -> None:
    d.part("summaries.title", resume=True)


def block(cells: list[list[Form]]) -> Form:
    return cells[0][0] if len(cells) == 1 else forms.matrix(cells)


@explains(mean)
def means(d: Derivation) -> None:
    s = d.sheet
    if not s.problem.has_rows:
        return
    open_summaries(d)
    if is_large(s):
        d.step("summaries.means", _table_of_means(d))
    else:
        d.step("summaries.means", abreast(*[_mean(d, k) for k in s.classes]))


def _table_of_means(d: Derivation) -> Table:
    s = d.sheet
    d.finds(*s.refs(mean))
    columns = [
        list(map(Value, coordinates(s))),
        *[list(map(Value, flat(s.matrix(m)))) for m in s.refs(mean)],
    ]
    header: list[Inline] = [say("axis.variable"), *s.refs(mean)]
    return Table(tuple(header), tuple(zip(*columns, strict=True)))


def _mean(d: Derivation, k: int) -> Form:
    if not is_small(d):
        return d.chain(mean(k))
    columns = zip(*map(flat, rows_of(d.sheet, k)), strict=True)
    sums = block([[add(map(Value, column))] for column in columns])
    formula = [mean.rule(d.sheet, k)] if d.depth == "full" else []
    return pruned(d.result(mean(k), *formula, d.substituted((1 / size(k)) * sums)))


@explains(grand_mean)
def overall_mean(d: Derivation) -> None:
    d.need(means)
    open_summaries(d)
    key = "summaries.grand_mean" if is_sample(d.sheet) else "summaries.population_mean"
    d.step(key, d.chain(grand_mean(), numbers=not is_large(d.sheet)))
