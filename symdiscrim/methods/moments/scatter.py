"""Sums of squares and products, and the covariances made from them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy import ImmutableDenseMatrix as Matrix

from symdiscrim.core.algebra.matrices import flat
from symdiscrim.core.errors import words
from symdiscrim.core.evaluation import single
from symdiscrim.core.forms import Form, Name, Value, add, lift, multiply, op, parts
from symdiscrim.core.sheet import CLASS, Ref, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation, equalities, shown, substituted
from symdiscrim.core.writing.steps import Say, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import has_means, is_sample, require
from symdiscrim.methods.moments.means import (
    WRONG_ROWS,
    block,
    class_weight,
    grand_mean,
    mean,
    mean_of_means,
    means,
    open_summaries,
    over_rows,
    overall_mean,
)
from symdiscrim.methods.moments.priors import prior, size, total_size
from symdiscrim.methods.moments.regularisation import (
    covariance_of,
    estimation_slip,
    is_regularised,
    regularise,
    strength,
    unregularised,
)
from symdiscrim.methods.notation import coordinates, indexed, label, subscript, worked_out
from symdiscrim.methods.presenting import (
    abreast,
    definition,
    is_large,
    is_small,
    row_table,
    rows_of,
)
from symdiscrim.methods.pruning import pruned

if TYPE_CHECKING:
    from symdiscrim.core.algebra.rows import Rows

NEEDS_SPREAD = "it needs a covariance", "Give `covariance`, or each class `covariance` or `rows`."


def outer(s: Sheet, deviation: Form) -> Form:
    return deviation * deviation.T if s.problem.dimension > 1 else deviation**2


def scatter_about(rows: Rows, centre: Form) -> Form:
    """Σ (x − c)(x − c)ᵀ"""
    gram, sums = Value(rows.held_gram), Value(rows.sums())
    return gram - sums * centre.T + centre * (len(rows) * centre - sums).T


def _deviations(s: Sheet, k: int | None, centre: Ref) -> Form:
    every = [s.problem.groups[j].rows for j in s.classes if k in (j, None)]
    about = Value(single(s.held(centre)))
    sums = add(scatter_about(rows, about) for rows in every if rows is not None)
    return over_rows(s, k, lambda row: outer(s, row - centre), s.evaluate_held(sums))


def class_divisor(s: Sheet, k: int) -> Form:
    return size(k) if s.problem.conventions.divisor == "n" else size(k) - 1


def pooled_divisor(s: Sheet) -> Form:
    if s.problem.is_unscaled:
        return lift(1)
    return total_size() if s.problem.conventions.divisor == "n" else total_size() - len(s.classes)


def covariance_letter(s: Sheet) -> str:
    return "S" if is_sample(s) else "Σ"


def spread_word(s: Sheet) -> Say:
    """What a sentence calls the covariance, which for one variable is a variance."""
    return say("summaries.variance" if s.problem.dimension == 1 else "summaries.covariance")


def covariance_symbol(s: Sheet, k: int | None = None) -> Form:
    """S or Σ; for one variable, s² or σ²."""
    letter = covariance_letter(s)
    sub = "" if k is None else subscript(s, k)
    return Name(letter, sub) if s.problem.dimension != 1 else Name(letter.lower(), sub) ** 2


@called(
    "W_@ S_@ A_@ L_@ SS_@ Q_@ S_w@ S_W@", words="scatter, 偏差平方和, 离差, 散度, 离散度, разброс"
)
@quantity(lambda s, k: indexed(s, "W", k), CLASS, kind="matrix", answer="class_scatters")
def class_scatter(s: Sheet, k: int) -> Form:
    if s.problem.groups[k].rows is not None:
        return _deviations(s, k, mean(k))
    fix = "Give each class `rows`, or its `n` and `covariance`."
    require(is_sample(s) and has_own_covariances(s), "it needs each class's own sample", fix)
    return class_divisor(s, k) * _own(s, k)


@class_scatter.slip("not-centred")
def _(s: Sheet, k: int) -> Any:
    rows = s.problem.groups[k].rows
    return None if rows is None else rows.gram()


@class_scatter.slip("scatter-divided")
def _(s: Sheet, k: int) -> Form | None:
    is_wanted = s.problem.is_unscaled or "class_scatters" in s.problem.ask
    return class_scatter.rule(s, k) / class_divisor(s, k) if is_wanted else None


def _scatter_of(choose: Callable[[Sheet, int], Rows | None]) -> Callable[[Sheet, int], Any]:
    def slip(s: Sheet, k: int) -> Any:
        rows = choose(s, k) if s.problem.has_rows else None
        if rows is None or len(rows) < 2:
            return None
        return s.evaluate(scatter_about(rows, Value(rows.sums() / len(rows))))

    return slip


class_scatter.slips.update({name: _scatter_of(choose) for name, choose in WRONG_ROWS.items()})


def has_own_covariances(s: Sheet) -> bool:
    return all(g.rows is not None or g.covariance is not None for g in s.problem.groups)


def has_given_covariance(s: Sheet) -> bool:
    """Whether a covariance is given beside the rows."""
    problem = s.problem
    return problem.has_rows and (problem.covariance is not None or problem.precision is not None)


def has_known_covariance(s: Sheet) -> bool:
    """Whether the rule's covariance is no multiple of W, for it is given or regularised."""
    return has_given_covariance(s) or is_regularised(s)


def require_estimated_covariance(s: Sheet, why: str) -> None:
    if chosen := strength(s):
        key = chosen.quantity.name
        why = words("it holds for the covariance as estimated, which `{key}` changes", key=key)
        require(False, why, words("Remove `{key}` for this answer.", key=key))
    require(not has_given_covariance(s), why, "Remove `covariance` or `precision`.")


def rule_uses_own_covariances(s: Sheet) -> bool:
    """Whether the rule rests on the classes' covariances, and not on a common one that is given."""
    return has_own_covariances(s) and not has_given_covariance(s)


def _own(s: Sheet, k: int) -> Ref:
    return unregularised(s, class_covariance(k))


@called(
    "S_@ Σ_@ V_@ C_@ K_@ cov_@ cov(@) σ_@^2 s_@^2 S_@^2 var_@ var(@)",
    words="covariance, variance, 分散, 方差, ковариац, дисперси",
)
@covariance_of("quadratic", covariance_symbol, CLASS, answer="covariances")
def class_covariance(s: Sheet, k: int) -> Any:
    group = s.problem.groups[k]
    if group.rows is None:
        return covariance() if group.covariance is None else group.covariance
    fix = 'Add rows, or set model = "linear".' if s.problem.model == "quadratic" else "Add rows."
    why = words("class {label} has one row, so no covariance of its own", label=label(s, k))
    require(len(group.rows) > 1, why, fix)
    return (1 / class_divisor(s, k)) * class_scatter(k)


@estimation_slip(class_covariance, "scatter-not-divided")
def _(s: Sheet, k: int) -> Form | None:
    return class_scatter(k) if s.problem.has_rows else None


@estimation_slip(class_covariance, "deviation-for-variance")
def _(s: Sheet, k: int) -> Any:
    return _with_deviations(s, class_covariance(k)) if has_own_covariances(s) else None


def _with_deviations(s: Sheet, spread: Ref) -> Any:
    variances = unregularised(s, spread).quantity.rule(s, *spread.index)
    value = single(s.evaluate(lift(variances)))
    if not isinstance(value, Matrix):
        return sp.sqrt(value)
    return Matrix(*value.shape, lambda i, j: sp.sqrt(value[i, j]) if i == j else value[i, j])


def _scatter_symbol(letter: str) -> Callable[[Sheet], Form]:
    def symbol(s: Sheet) -> Form:
        is_population = has_means(s) and not is_sample(s) and not has_given_scatter(s)
        return Name("Σ", letter) if is_population else Name(letter)

    return symbol


def has_given_scatter(s: Sheet) -> bool:
    return s.problem.within is not None or s.problem.total is not None


@called(
    "W S_W S_w SW Sw S E A L SSW SS_W Σ_W S_E",
    words="within, 群内, 級内, クラス内, 组内, 类内, внутри",
)
@quantity(_scatter_symbol("W"), kind="matrix", answer="within")
def within(s: Sheet) -> Any:
    problem = s.problem
    if problem.within is not None:
        return problem.within
    if problem.total is not None:
        return total() - between()
    common = unregularised(s, covariance())
    if not is_sample(s):
        return common
    if not has_own_covariances(s):
        return pooled_divisor(s) * common
    if problem.has_rows:
        return add(class_scatter(k) for k in s.classes)
    return add(class_divisor(s, k) * _own(s, k) for k in s.classes)


@within.route("covariances")
def _(s: Sheet) -> Form | None:
    if not s.problem.has_rows or any(group.n == 1 for group in s.problem.groups):
        return None
    return add(class_divisor(s, k) * _own(s, k) for k in s.classes)


@within.slip("total-for-within")
def _(s: Sheet) -> Any:
    return total.rule(s) if s.problem.has_rows else s.problem.total


def is_weighted(s: Sheet) -> bool:
    return s.problem.conventions.between == "weighted"


def _unweighted(s: Sheet, centre: Ref) -> Form:
    return add(outer(s, worked_out(s, mean(k) - centre)) for k in s.classes)


@called(
    "B S_B S_b SB Sb H SSB SS_B Σ_B",
    words="between-, 群間, 級間, クラス間, 组间, 类间, межгрупп, межкласс",
)
@quantity(_scatter_symbol("B"), kind="matrix", answer="between")
def between(s: Sheet) -> Any:
    problem = s.problem
    if problem.between is not None:
        return problem.between
    if problem.total is not None and problem.within is not None:
        return total() - within()
    if not is_weighted(s):
        return _unweighted(s, mean_of_means())
    squares = {k: outer(s, worked_out(s, mean(k) - grand_mean())) for k in s.classes}
    spread = add(multiply([class_weight(s, k), *parts(q, "product")]) for k, q in squares.items())
    facts = s.problem.assumptions  # with π_A + π_B = 1 left unused, the rank would be too high
    return op("shorthand", spread, facts.solved(s.evaluate(spread))) if facts.zero else spread


@between.slip("between-without-sizes")
def _(s: Sheet) -> Form | None:
    is_open = s.problem.between is None and has_means(s) and is_weighted(s)
    return _unweighted(s, grand_mean()) if is_open else None


@called("T S_T S_t ST St SST SS_T Σ_T")
@quantity(_scatter_symbol("T"), kind="matrix", answer="total")
def total(s: Sheet) -> Any:
    if s.problem.total is not None:
        return s.problem.total
    return _deviations(s, None, grand_mean()) if s.problem.has_rows else within() + between()


@total.slip("not-centred")
def _(s: Sheet) -> Form | None:
    grams = [group.rows.gram() for group in s.problem.groups if group.rows is not None]
    return add(grams) if grams else None


def _decomposes(s: Sheet) -> bool:
    return s.problem.has_rows and is_weighted(s)


within.route("difference")(lambda s: total() - between() if _decomposes(s) else None)
between.route("difference")(lambda s: total() - within() if _decomposes(s) else None)


@total.route("sum")
def _(s: Sheet) -> Form | None:
    return within() + between() if _decomposes(s) else None


@called(
    "S Σ S_p Σ_p S_pooled S_pool S_pl Σ_pooled V C K S_W S_w Σ_W S_* cov σ^2 s^2 "
    "s_p^2 S_p^2 S^2 var S_u V_p",
    words="covariance, variance, pooled, 分散, 方差, ковариац, дисперси",
)
@covariance_of("linear", covariance_symbol, answer="covariance")
def covariance(s: Sheet) -> Any:
    """The common covariance: given, or pooled."""
    problem = s.problem
    if problem.covariance is not None:
        return problem.covariance
    if problem.precision is not None:
        return op("shorthand", covariance_symbol(s) ** -1, problem.precision) ** -1
    require(has_given_scatter(s) or has_own_covariances(s), *NEEDS_SPREAD)
    if is_sample(s):
        why = "one row in each class gives no covariance"
        require(s.evaluate(pooled_divisor(s)) > 0, why, "Add rows, or give `covariance`.")
        return within() if problem.is_unscaled else (1 / pooled_divisor(s)) * within()
    if has_given_scatter(s):
        return within()
    return add(prior(k) * _own(s, k) for k in s.classes)


def _is_pooled(s: Sheet) -> bool:
    return is_sample(s) and has_own_covariances(s)


@estimation_slip(covariance, "scatter-not-divided")
def _(s: Sheet) -> Form | None:
    return within() if _is_pooled(s) or (is_sample(s) and has_given_scatter(s)) else None


@estimation_slip(covariance, "scatter-divided")
def _(s: Sheet) -> Form | None:
    is_possible = s.problem.is_unscaled and is_sample(s)
    return within() / (total_size() - len(s.classes)) if is_possible else None


@estimation_slip(covariance, "pooled-without-weights")
def _(s: Sheet) -> Form | None:
    return add(class_covariance(k) for k in s.classes) / len(s.classes) if _is_pooled(s) else None


@estimation_slip(covariance, "pooled-by-size")
def _(s: Sheet) -> Form | None:
    if not _is_pooled(s):
        return None
    return add(size(k) * class_covariance(k) for k in s.classes) / total_size()


@estimation_slip(covariance, "deviation-for-variance")
def _(s: Sheet) -> Any:
    return _with_deviations(s, covariance())


def model_covariance(s: Sheet, k: int) -> Ref:
    """The covariance that the rule takes class k to have."""
    return class_covariance(k) if s.problem.model == "quadratic" else covariance()


def true_covariance(s: Sheet, k: int) -> Ref:
    """The covariance that class k has: its own, where the problem states it as a parameter.

    Under regularisation the classes are taken to be as the rule has them.
    """
    is_stated = s.problem.groups[k].covariance is not None and not is_sample(s)
    return class_covariance(k) if is_stated and not is_regularised(s) else model_covariance(s, k)


def shares_variance(s: Sheet) -> bool:
    spreads = [true_covariance(s, k) for k in s.classes]
    return spreads[0] == spreads[1] or s[spreads[0]] == s[spreads[1]]


def _gaps(s: Sheet, k: int) -> list[list[Form]]:
    return [list(map(Value, flat(row - s.matrix(mean(k))))) for row in rows_of(s, k)]


def _table_of_deviations(d: Derivation) -> Table:
    header = [say("summaries.deviation", variable=Value(x)) for x in coordinates(d.sheet)]
    return row_table(d.sheet, header, lambda k, i: _gaps(d.sheet, k)[i])


def _listed_deviations(s: Sheet, k: int) -> Say:
    gaps = tuple(op("tuple", *gap) for gap in _gaps(s, k))
    return say("summaries.deviations_in", deviations=gaps, label=label(s, k))


def _sums_of_products(d: Derivation, k: int) -> list[Form]:
    """Each entry of W_k as its sum, where there is room."""
    s, p = d.sheet, d.sheet.problem.dimension
    if not is_small(d) or (p > 1 and d.depth != "full"):
        return []
    gaps = _gaps(s, k)

    def entry(i: int, j: int) -> Form:
        return add(gap[i] ** 2 if i == j else gap[i] * gap[j] for gap in gaps)

    return [block([[entry(i, j) for j in range(p)] for i in range(p)])]


def class_scatters(d: Derivation) -> None:
    s = d.sheet
    if not s.problem.has_rows:
        return
    d.need(means)
    open_summaries(d)
    if is_large(s):
        d.step("summaries.class_scatter", definition(d, class_scatter(0)))
        return
    if is_small(d) and d.depth == "full":
        d.step("summaries.deviations", _table_of_deviations(d))
    elif is_small(d) and s.problem.dimension > 1:
        listed = tuple(_listed_deviations(s, k) for k in s.classes)
        d.step("summaries.listed", abreast(*map(d.result, s.refs(class_scatter))), listed=listed)
        return
    chains = [d.chain(class_scatter(0), *_sums_of_products(d, 0), numbers=False)]
    chains += [d.result(class_scatter(k), *_sums_of_products(d, k)) for k in s.classes[1:]]
    d.step("summaries.class_scatter", abreast(*chains))


@explains(class_scatter)
def own_scatters(d: Derivation) -> None:
    d.need(class_scatters)
    if not d.sheet.problem.has_rows:
        open_summaries(d)
        chains = [d.chain(ref) for ref in d.sheet.refs(class_scatter)]
        d.step("unscaled.from_covariances", *chains, spread=spread_word(d.sheet))


@explains(class_covariance)
def class_covariances(d: Derivation) -> None:
    s = d.sheet
    if not has_own_covariances(s):
        d.need(common_covariance)
        return
    if s.problem.has_rows:
        d.need(class_scatters)
        open_summaries(d)
        chains = [pruned(d.chain(unregularised(s, ref))) for ref in s.refs(class_covariance)]
        d.step("summaries.class_covariances", abreast(*chains), spread=spread_word(s))
    regularise(d, *s.refs(class_covariance), numbers=not is_large(s))


def _derive(d: Derivation, key: str, ref: Ref) -> None:
    open_summaries(d)
    d.step(key, pruned(d.chain(ref, numbers=not is_large(d.sheet))), spread=spread_word(d.sheet))


@explains(within)
def within_scatter(d: Derivation) -> None:
    s = d.sheet
    if s.problem.within is not None:
        return
    if s.problem.total is not None:
        d.need(between_scatter)
        _derive(d, "summaries.by_difference", within())
    elif is_sample(s) and has_own_covariances(s):
        d.need(class_scatters)
        _derive(d, "summaries.within", within())
    else:
        d.need(_estimated_covariance)
        key = "summaries.within_from_pooled" if is_sample(s) else "summaries.population_within"
        open_summaries(d)
        d.step(
            key,
            d.chain(within())
            if is_sample(s)
            else d.result(within(), unregularised(s, covariance())),
        )


@explains(between)
def between_scatter(d: Derivation) -> None:
    s = d.sheet
    if s.problem.between is not None:
        return
    if s.problem.total is not None and s.problem.within is not None:
        _derive(d, "summaries.by_difference", between())
    elif is_weighted(s):
        d.need(overall_mean)
        _derive(d, "summaries.between", between())
    else:
        d.need(means)
        _derive(d, "summaries.mean_of_means", mean_of_means())
        _derive(d, "summaries.between_unweighted", between())


@explains(total)
def total_scatter(d: Derivation) -> None:
    s = d.sheet
    if s.problem.total is not None:
        return
    if has_means(s):
        d.need(overall_mean)
    d.need(within_scatter, between_scatter)
    _derive(d, "summaries.total" if s.problem.has_rows else "summaries.total_by_sum", total())
    if not is_large(s) and (parts := total.routes["sum"](s)) is not None:
        d.meet(total(), "sum")
        d.step(
            "summaries.decomposition",
            equalities(parts, substituted(s, parts), shown(s, total()), total()),
        )


@explains(covariance)
def common_covariance(d: Derivation) -> None:
    d.need(_estimated_covariance)
    regularise(d, covariance(), numbers=not is_large(d.sheet))


def _pool(d: Derivation, common: Ref) -> None:
    """From the classes to the pooled covariance in one chain, with no name for W."""
    s = d.sheet
    d.need(class_scatters)
    open_summaries(d)
    share, parts = 1 / pooled_divisor(s), within.rule(s)
    numbers = share * within() if s.problem.has_rows else share * _with_divisors(s)
    links = [] if is_large(s) else d.numbers(common, numbers)
    d.step("summaries.pool", pruned(d.result(common, share * parts, *links)), spread=spread_word(s))


def _with_divisors(s: Sheet) -> Form:
    return add(worked_out(s, class_divisor(s, k)) * _own(s, k) for k in s.classes)


def _estimated_covariance(d: Derivation) -> None:
    s, common = d.sheet, unregularised(d.sheet, covariance())
    if s.problem.covariance is not None:
        return
    if s.problem.precision is not None:
        _derive(d, "summaries.from_precision", common)
    elif s.problem.is_unscaled:
        d.need(within_scatter)
        open_summaries(d)
        d.step("unscaled.taken", d.result(common, within()))
    elif _is_pooled(s) and not (has_given_scatter(s) or within() in d.found):
        _pool(d, common)
    elif is_sample(s):
        d.need(within_scatter)
        _derive(d, "summaries.pooled", common)
    elif has_given_scatter(s):
        d.need(within_scatter)
        open_summaries(d)
        d.step("summaries.within_as_covariance", d.result(common, within()))
    else:
        _derive(d, "summaries.pooled_by_priors", common)
