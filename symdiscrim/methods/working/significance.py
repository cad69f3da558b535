"""Working for the tests: hypothesis, statistic, degrees of freedom, p-value, conclusion."""

from collections.abc import Iterable
from itertools import takewhile

from symdiscrim.core.forms import Form, Name, Value, op
from symdiscrim.core.sheet import Quantity, Ref, Sheet
from symdiscrim.core.writing.derivation import Derivation, equalities
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.canonical.axes import has_only_separation
from symdiscrim.methods.kinds import is_sample, is_worked
from symdiscrim.methods.moments.inverses import determinant
from symdiscrim.methods.moments.scatter import (
    class_covariance,
    covariance,
    is_weighted,
    total,
    within,
)
from symdiscrim.methods.notation import coordinates, indexed
from symdiscrim.methods.rules.distances import separation
from symdiscrim.methods.significance import box, hotelling, variables, wilks
from symdiscrim.methods.significance.counts import class_count, variable_count
from symdiscrim.methods.significance.tails import is_significant
from symdiscrim.methods.working.canonical import eigenvalues
from symdiscrim.methods.working.results import decimal, statistics, variable_table, worked
from symdiscrim.methods.working.summaries import (
    class_covariances,
    common_covariance,
    total_scatter,
    within_scatter,
)
from symdiscrim.methods.working.values import from_decimals, is_short

MOST_CLASSES_EQUATED = 4
LONGEST_PUT_IN = 12  # nodes
BOX_LEAST_ROWS, BOX_MOST_COUNT = 20, 5  # where the χ² approximation is known to be good


def _all_equal(s: Sheet, letter: str) -> Form:
    names: list[Form] = [indexed(s, letter, k) for k in s.classes]
    if len(names) > MOST_CLASSES_EQUATED:
        names[1:-1] = [Name("⋯")]
    return equalities(*names)


def _counts(d: Derivation) -> dict[str, Inline]:
    return {"p": d.result(variable_count()), "K": d.result(class_count())}


def _determinants(d: Derivation, matrices: Iterable[Ref]) -> None:
    refs = [determinant(of) for of in matrices if determinant(of) not in d.found]
    if refs:
        write = d.chain if is_worked(d.sheet) else d.result
        d.step("significance.determinants", *map(write, refs))


def level(s: Sheet) -> Form:
    return decimal(s.problem.alpha)


def _is_significant(s: Sheet, p_value: Ref) -> bool:
    return is_significant(s[p_value], s.problem.alpha)


def _conclude(d: Derivation, hypothesis: str, p_value: Ref) -> None:
    s = d.sheet
    if s.has(p_value):
        outcome = "rejected" if _is_significant(s, p_value) else "kept"
        d.step(f"significance.{hypothesis}_{outcome}", value=d.cell(p_value), level=level(s))


def _freedom(d: Derivation, formula: Form) -> Form:
    return equalities(d.written(formula), d.show(d.sheet.evaluate(formula)))


@explains(hotelling.hotelling, hotelling.hotelling_f, hotelling.hotelling_p_value)
def hotelling_test(d: Derivation) -> None:
    s = d.sheet
    d.need(*topics_for(s, separation))
    d.part("significance.hotelling_title")
    d.step("significance.same_means", hypothesis=_all_equal(s, "μ"))
    d.step("significance.hotelling", worked(d, hotelling.hotelling()))
    if s.has(hotelling.hotelling_f()):
        first, second = d.result(variable_count()), _freedom(d, hotelling.hotelling_freedom())
        statistic = worked(d, hotelling.hotelling_f())
        d.step("significance.hotelling_f", statistic, first=first, second=second)
        _conclude(d, "means", hotelling.hotelling_p_value())


@explains(wilks.wilks)
def wilks_lambda(d: Derivation) -> None:
    if has_only_separation(d.sheet):
        d.need(hotelling_test if is_sample(d.sheet) else eigenvalues)
        d.part("significance.wilks_title")
        d.step("significance.wilks_of_two", worked(d, wilks.wilks()))
        return
    d.need(within_scatter, total_scatter)
    d.part("significance.wilks_title")
    _determinants(d, (within(), total()))
    d.step("significance.wilks", worked(d, wilks.wilks()))


def _wilks_hypothesis(d: Derivation) -> None:
    d.need(wilks_lambda)
    d.part("significance.wilks_title", resume=True)
    d.step("significance.same_means", hypothesis=_all_equal(d.sheet, "μ"))
    d.step("significance.factor", d.chain(wilks.bartlett_factor()), **_counts(d))


@explains(wilks.rao_f, wilks.wilks_p_value)
def rao_test(d: Derivation) -> None:
    d.need(_wilks_hypothesis)
    d.part("significance.wilks_title", resume=True)
    freedoms = wilks.rao_first_freedom(), wilks.rao_second_freedom()
    d.step("significance.rao_constants", *[worked(d, r) for r in (wilks.rao_root(), *freedoms)])
    key = "significance.rao_exact" if wilks.is_rao_exact(d.sheet) else "significance.rao"
    d.step(key, worked(d, wilks.rao_f()), first=freedoms[0], second=freedoms[1])
    _conclude(d, "means", wilks.wilks_p_value())
    if hotelling.hotelling_f() in d.found:
        d.step("significance.same_as_hotelling")


@explains(wilks.bartlett, wilks.bartlett_p_value)
def bartlett_tests(d: Derivation) -> None:
    s, axes = d.sheet, list(wilks.TESTED_AXIS.indices(d.sheet))
    d.need(*[eigenvalues] * (is_weighted(s) and len(axes) > 1), _wilks_hypothesis)
    if not axes:
        return
    d.part("significance.wilks_title", resume=True)
    j = Name("j")
    formula = op("product", variable_count() - j + 1, class_count() - j)
    lines = [d.result(wilks.remaining_wilks(0), wilks.wilks()), worked(d, wilks.bartlett(0))]
    lines += [worked(d, of(1)) for of in (wilks.remaining_wilks, wilks.bartlett) if len(axes) > 1]
    d.step("significance.bartlett", *lines, j=j, freedom=formula, remaining=Name("Λ", "j"))
    if not is_weighted(s):
        d.step("significance.weighted_roots", between=total() - within())
    if all(map(s.has, s.refs(wilks.bartlett_p_value))):
        _bartlett_table(d, axes)


def _bartlett_table(d: Derivation, axes: list[int]) -> None:
    s = d.sheet
    header = Name("j"), Name("Λ", "j"), Name("χ", "j") ** 2
    rows: list[tuple[Inline, ...]] = [
        (
            j + 1,
            *statistics(d, wilks.remaining_wilks(j), wilks.bartlett(j)),
            Value(wilks.bartlett_freedom(s, j)),
            d.cell(wilks.bartlett_p_value(j)),
        )
        for j in axes
    ]
    found = list(takewhile(lambda j: _is_significant(s, wilks.bartlett_p_value(j)), axes))
    results = Table((*header, say("significance.freedom"), say("significance.p")), tuple(rows))
    d.step("significance.axes", results, count=len(found), total=len(axes), level=level(s))


@explains(box.box_m, box.box_chi2, box.box_p_value)
def box_test(d: Derivation) -> None:
    s = d.sheet
    d.need(*[class_covariances] * _are_printed(s), common_covariance)
    d.part("significance.box_title")
    d.step("significance.same_covariances", hypothesis=_all_equal(s, "Σ"))
    if box.has_unbiased_covariances(s):
        _determinants(d, (covariance(), *s.refs(class_covariance)))
    d.step("significance.box_m", worked(d, box.box_m()), **_counts(d))
    d.step("significance.box_correction", worked(d, box.box_correction()), **_counts(d))
    work = worked if is_short(d, s[box.box_m()], LONGEST_PUT_IN) else from_decimals
    statistic, freedom = work(d, box.box_chi2()), d.chain(box.box_freedom())
    d.step("significance.box_chi2", statistic, freedom, freedom=box.box_freedom())
    _conclude(d, "covariances", box.box_p_value())
    is_small = min(group.n or 0 for group in s.problem.groups) <= BOX_LEAST_ROWS
    is_rough = is_small or max(s.problem.dimension, len(s.classes)) > BOX_MOST_COUNT
    d.step("significance.box_rough" if is_rough else "significance.box_caution")


def _are_printed(s: Sheet) -> bool:
    """Whether the class covariances are small enough to be worth showing for Box's test alone."""
    return s.problem.dimension <= 6 and box.has_unbiased_covariances(s)


def _variable_tests(d: Derivation, key: str, others: int, *of: Quantity) -> None:
    """The working for the first variable, a table of all, and those that are significant."""
    s, (ratio, statistic, p_value) = d.sheet, of
    d.part("significance.variables_title")
    first, second = map(Value, variables.partial_freedoms(s, others))
    lines = worked(d, ratio(0)), worked(d, statistic(0))
    d.step(f"significance.{key}", *lines, first=first, second=second, **_counts(d))
    if not all(map(s.has, s.refs(p_value))):
        of = of[:2]
    sub = "r" if key == "partial" else ""
    header: list[Inline] = [Name("Λ", sub), Name("F", sub), say("significance.p")]
    results = variable_table(d, header[: len(of)], [statistics(d, *s.refs(q)) for q in of])
    if len(of) == 2:
        d.step(None, results)
        return
    found = [Value(x) for j, x in enumerate(coordinates(s)) if _is_significant(s, p_value(j))]
    outcome = "none" if not found else "all" if len(found) == s.problem.dimension else "some"
    d.step(f"significance.{key}_{outcome}", results, names=tuple(found), level=level(s))


@explains(variables.univariate_f, variables.univariate_p_value)
def univariate_tests(d: Derivation) -> None:
    d.need(within_scatter, total_scatter)
    of = variables.univariate_wilks, variables.univariate_f, variables.univariate_p_value
    _variable_tests(d, "univariate", 0, *of)


@explains(variables.f_to_remove, variables.removal_p_value)
def partial_tests(d: Derivation) -> None:
    d.need(wilks_lambda, univariate_tests)
    of = variables.wilks_without, variables.f_to_remove, variables.removal_p_value
    _variable_tests(d, "partial", d.sheet.problem.dimension - 1, *of)
