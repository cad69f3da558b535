"""Each variable by itself in each class: the chances of its outcomes, or its mean and variance."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from symdiscrim.core.errors import Undefined, words
from symdiscrim.core.forms import Form, Name, Value, add, op, relate
from symdiscrim.core.outcomes import code_of
from symdiscrim.core.sheet import CLASS, Axis, Quantity, Sheet, called, quantity
from symdiscrim.core.stand_ins import stands_in
from symdiscrim.core.writing.derivation import Derivation, shown, table
from symdiscrim.core.writing.display import show
from symdiscrim.core.writing.numerals import Style
from symdiscrim.core.writing.steps import Inline, Table, say
from symdiscrim.core.writing.topics import explains
from symdiscrim.methods.kinds import is_bayes, require
from symdiscrim.methods.moments.priors import prior, size, total_size
from symdiscrim.methods.moments.scatter import class_divisor
from symdiscrim.methods.notation import class_name, coordinates, label, probability, subscript
from symdiscrim.methods.presenting import MOST_ROWS_WORKED, abreast, own_rows
from symdiscrim.methods.pruning import pruned

Event = tuple[int, int]  # a variable, and the position of one of its outcomes
MOST_ESTIMATES_WORKED = 8
NAIVE = 'Give rows, and write model = "naive-bayes".'


def variable_name(s: Sheet, j: int) -> str:
    return s.problem.variables[j] if s.problem.variables else str(coordinates(s)[j].name)


@quantity(kind="internal")
def class_tally(s: Sheet, k: int, j: int) -> tuple[int, ...]:
    """How many rows of class k have each outcome of variable j."""
    require(s.problem.is_naive, "it is estimated by naive Bayes", NAIVE)
    outcomes, counts = s.problem.outcomes[j], own_rows(s, k).counts(j)
    return tuple(counts.get(code_of(outcomes, v), 0) for v in range(len(outcomes)))


@quantity(kind="internal")
def known_outcomes(s: Sheet, j: int) -> tuple[int, ...]:
    """The positions of those that a table names, or that some row of a class has."""
    if not s.problem.is_naive:
        return tuple(range(len(s.problem.outcomes[j])))
    by_outcome = zip(*[s[class_tally(k, j)] for k in s.classes], strict=True)
    return tuple(v for v, counts in enumerate(by_outcome) if any(counts))


def _events(s: Sheet) -> list[Event]:
    why = "no variable is categorical"
    require(any(s.problem.outcomes), why, "Give `probabilities`, or rows for naive Bayes.")
    return [(j, v) for j, own in enumerate(s.problem.outcomes) if own for v in s[known_outcomes(j)]]


def _event_label(s: Sheet, event: Event) -> str:
    outcome = str(s.problem.outcomes[event[0]][event[1]])
    return f"{variable_name(s, event[0])}={outcome}" if s.problem.dimension > 1 else outcome


def measured(s: Sheet) -> list[int]:
    """The variables that naive Bayes takes to be normal."""
    return [j for j, own in enumerate(s.problem.outcomes) if not own]


def _measured_axis(s: Sheet) -> list[int]:
    require(s.problem.is_naive, "it is estimated by naive Bayes", NAIVE)
    require(measured(s), "every variable is categorical", 'Ask for "counts" or "probabilities".')
    return measured(s)


EVENT = Axis("event", _events, _event_label)
MEASURED = Axis("variable", _measured_axis)


def event_form(s: Sheet, event: Event) -> Form:
    """x₁ = sunny"""
    j, v = event
    return relate(Value(coordinates(s)[j]), "=", Value(s.problem.outcomes[j][v]))


def _count_symbol(s: Sheet, k: int, event: Event) -> Form:
    return Name("n", subscript(s, k)).of(event_form(s, event))


@called(words="count, 度数, 频数, частот")
@quantity(_count_symbol, CLASS, EVENT, kind="count", answer="counts")
def outcome_count(s: Sheet, k: int, event: Event) -> sp.Expr:
    return sp.Integer(s[class_tally(k, event[0])][event[1]])


@quantity(lambda s, j: Name("m", str(j + 1) if s.problem.dimension > 1 else ""), kind="count")
def outcome_total(s: Sheet, j: int) -> sp.Expr:
    return sp.Integer(len(s[known_outcomes(j)]))


@quantity(Name("α"))
def smoothing(s: Sheet) -> sp.Expr:
    require(s.problem.smoothing is not None, "no count is smoothed")
    return s.problem.smoothing


def _smoothed(s: Sheet, count: Form, total: Form, outcomes: Form | int) -> Form:
    if s.problem.smoothing is None:
        return count / total
    return (count + smoothing()) / (total + smoothing() * outcomes)


def _chance_symbol(s: Sheet, k: int, event: Event) -> Form:
    return probability(event_form(s, event), class_name(s, k))


def _show_chance(s: Sheet, chance: sp.Expr) -> Form:
    """A share of the rows stays a fraction among decimals."""
    return show(
        chance,
        Style(digits=s.style.digits) if s.problem.is_naive and chance.is_Rational else s.style,
    )


def joint_chance_symbol(s: Sheet, k: int, event: Form) -> Form:
    return Name("P").of(op("typed", event, Name(","), class_name(s, k)))


@quantity(lambda s, k, event: joint_chance_symbol(s, k, event_form(s, event)), CLASS, EVENT)
def joint_chance(s: Sheet, k: int, event: Event) -> sp.Expr:
    """An entry of a table that gives class and outcome together."""
    require("joint" in s.problem.stated, "the table does not hold joint probabilities")
    group = s.problem.groups[k]
    return group.prior * group.probabilities[0][event[1]]


@quantity(_chance_symbol, CLASS, EVENT, answer="probabilities", show=_show_chance)
def outcome_chance(s: Sheet, k: int, event: Event) -> Form | sp.Expr:
    if "joint" in s.problem.stated:
        return joint_chance(k, event) / prior(k)
    if given := s.problem.groups[k].probabilities:
        return given[event[0]][event[1]]
    return _smoothed(s, outcome_count(k, event), size(k), outcome_total(event[0]))


@outcome_chance.slip("joint-for-conditional")
def _(s: Sheet, k: int, event: Event) -> Form | None:
    return joint_chance(k, event) if "joint" in s.problem.stated else None


def _is_smoothed(s: Sheet) -> bool:
    return s.problem.smoothing is not None


@outcome_chance.slip("smoothing-left-out")
def _(s: Sheet, k: int, event: Event) -> Form | None:
    return outcome_count(k, event) / size(k) if _is_smoothed(s) else None


@outcome_chance.slip("total-not-smoothed")
def _(s: Sheet, k: int, event: Event) -> Form | None:
    return (outcome_count(k, event) + smoothing()) / size(k) if _is_smoothed(s) else None


@outcome_chance.slip("total-smoothed-once")
def _(s: Sheet, k: int, event: Event) -> Form | None:
    return _smoothed(s, outcome_count(k, event), size(k), 1) if _is_smoothed(s) else None


@outcome_chance.slip("smoothed-by-classes")
def _(s: Sheet, k: int, event: Event) -> Form | None:
    count = outcome_count(k, event)
    return _smoothed(s, count, size(k), len(s.classes)) if _is_smoothed(s) else None


@outcome_chance.slip("count-over-all-rows")
def _(s: Sheet, k: int, event: Event) -> Form | None:
    smoothed = _smoothed(s, outcome_count(k, event), total_size(), outcome_total(event[0]))
    return smoothed if s.problem.is_naive else None


@outcome_chance.slip("condition-reversed")
def _(s: Sheet, k: int, event: Event) -> Form | None:
    having = add(outcome_count(other, event) for other in s.classes)
    return outcome_count(k, event) / having if s.problem.is_naive else None


@prior.slip("prior-smoothed")
def _(s: Sheet, k: int) -> Form | None:
    is_counted = _is_smoothed(s) and s.problem.priors == "proportional"
    return _smoothed(s, size(k), total_size(), len(s.classes)) if is_counted else None


@quantity(kind="internal")
def column_sums(s: Sheet, k: int, j: int) -> tuple[sp.Expr, sp.Expr]:
    """Σx and Σx²"""
    column = own_rows(s, k).select([j])
    return column.sums()[0], column.gram()[0]


def _of_column(s: Sheet, base: str, k: int, j: int, accent: Any = "") -> Name:
    """x̄_A2 for variable 2 in class A, and x̄_1,2 in class 1."""
    own = subscript(s, k)
    comma = "," if own.isdigit() else ""
    return Name(base, f"{own}{comma}{j + 1}" if s.problem.dimension > 1 else own, accent)


def _summed(s: Sheet, term: Form, value: Form) -> Form:
    return op("shorthand", op("series", term), s.evaluate(value))


@stands_in(lambda problem: problem.is_naive)
@called("μ_@ m_@ xbar_@ mean_@ mean(@)", words="mean, average, 平均, 均值, средн")
@quantity(lambda s, k, j: _of_column(s, "x", k, j, "bar"), CLASS, MEASURED, answer="means")
def column_mean(s: Sheet, k: int, j: int) -> Form:
    return _summed(s, Value(coordinates(s)[j]), Value(s[column_sums(k, j)][0])) / size(k)


@quantity(lambda s, k, j: _of_column(s, "W", k, j), CLASS, MEASURED)
def column_squares(s: Sheet, k: int, j: int) -> Form:
    (total, squares), mean = map(Value, s[column_sums(k, j)]), column_mean(k, j)
    value = squares - 2 * mean * total + size(k) * mean**2
    return _summed(s, (Value(coordinates(s)[j]) - mean) ** 2, value)


column_squares.slip("not-centred")(lambda s, k, j: s[column_sums(k, j)][1])


@called("σ_@^2 s_@^2 S_@^2 var_@ var(@) v_@", words="variance, 分散, 方差, дисперси")
@quantity(lambda s, k, j: _of_column(s, "s", k, j) ** 2, CLASS, MEASURED, answer="variances")
def column_variance(s: Sheet, k: int, j: int) -> Form:
    if s.evaluate(class_divisor(s, k)) == 0:
        why = words("class {label} has one row, so no variance of its own", label=label(s, k))
        raise Undefined("rows", why, "Add rows, or list the variables in `categorical`.")
    return column_squares(k, j) / class_divisor(s, k)


column_variance.slip("scatter-not-divided")(lambda s, k, j: column_squares(k, j))


@called("σ_@ s_@", words="standard deviation, 標準偏差, 标准差, отклонени")
@quantity(lambda s, k, j: _of_column(s, "s", k, j), CLASS, MEASURED)
def column_deviation(s: Sheet, k: int, j: int) -> Form:
    return op("sqrt", column_variance(k, j))


def normal_variance(s: Sheet, k: int, j: int) -> Form:
    """The variance, if a normal density can have it."""
    if s[column_variance(k, j)] == 0:
        why = words(
            "{name} is constant in class {label}, so it has no normal density",
            name=variable_name(s, j),
            label=label(s, k),
        )
        raise Undefined("rows", why, "List it in `categorical`, or leave it out.")
    return column_variance(k, j)


def _open(d: Derivation) -> None:
    d.part("naive.title", resume=True)


def by_class(d: Derivation, head: Inline, stubs: dict[Any, Inline], *quantities: Quantity) -> Table:
    """A row for each event or variable, and a column for each quantity in each class."""
    s, cells = d.sheet, [(of, k) for of in quantities for k in d.sheet.classes]
    header = [head, *[say(f"naive.{of.answer}_in", label=label(s, k)) for of, k in cells]]

    def row(index: Any) -> list[Inline]:
        return [stubs[index], *[d.cell(of(k, index)) for of, k in cells]]

    if any(of in d.asked for of in quantities):
        return Table(tuple(header), tuple(tuple(row(index)) for index in stubs))
    return table(header, list(stubs), row)


def _by_event(d: Derivation, of: Quantity) -> Table:
    stubs: dict[Any, Inline] = {event: event_form(d.sheet, event) for event in _events(d.sheet)}
    return by_class(d, say("axis.event"), stubs, of)


@explains(outcome_count)
def counts(d: Derivation) -> None:
    _open(d)
    d.step("naive.counts", _by_event(d, outcome_count))


@explains(outcome_chance, when=lambda s: s.problem.is_naive)
def chances(d: Derivation) -> None:
    s = d.sheet
    d.need(counts)
    _open(d)
    first = outcome_chance(0, _events(s)[0])
    example, key = d.chain(first), "naive.smoothed" if _is_smoothed(s) else "naive.shares"
    totals = [outcome_total(j) for j, own in enumerate(s.problem.outcomes) if own]
    listed = tuple(relate(ref, "=", shown(s, ref)) for ref in totals[:MOST_ESTIMATES_WORKED])
    d.step(key, example, amount=smoothing() if _is_smoothed(s) else "", totals=listed)
    d.step("naive.likewise", _by_event(d, outcome_chance))


def _is_worked(d: Derivation) -> bool:
    s = d.sheet
    is_few = len(s.refs(column_mean)) <= MOST_ESTIMATES_WORKED
    return is_few and max(len(own_rows(s, k)) for k in s.classes) <= MOST_ROWS_WORKED[d.depth]


def _column(s: Sheet, k: int, j: int) -> Sequence[Form]:
    rows = own_rows(s, k)
    return [Value(rows.row(i)[j]) for i in range(len(rows))]


def _by_variable(d: Derivation, of: Quantity) -> Table:
    stubs: dict[Any, Inline] = {j: Value(coordinates(d.sheet)[j]) for j in measured(d.sheet)}
    return by_class(d, say("axis.variable"), stubs, of)


@explains(column_mean)
def column_means(d: Derivation) -> None:
    s, refs = d.sheet, d.sheet.refs(column_mean)
    _open(d)
    if not _is_worked(d):
        d.step("naive.means", d.chain(refs[0]), _by_variable(d, column_mean))
        return
    sums = [add(_column(s, *ref.index)) / size(ref.index[0]) for ref in refs]
    d.step("naive.means", abreast(*map(d.result, refs, map(d.substituted, sums))))


@explains(column_variance)
def column_variances(d: Derivation) -> None:
    s, refs = d.sheet, d.sheet.refs(column_variance)
    d.need(column_means)
    _open(d)

    def squares(k: int, j: int) -> Form:
        deviations = [s.evaluate(x - column_mean(k, j)) for x in _column(s, k, j)]
        return add(Value(each) ** 2 for each in deviations) / class_divisor(s, k)

    k, j = refs[0].index
    formula = d.written(s.formula(column_squares(k, j)) / class_divisor(s, k))
    if _is_worked(d):
        first = d.result(refs[0], formula, d.substituted(squares(k, j)))
        others = [d.result(ref, d.substituted(squares(*ref.index))) for ref in refs[1:]]
        d.step("naive.variances", first, *others)
    else:
        example = d.result(refs[0], formula, *d.numbers(refs[0], column_variance.rule(s, k, j)))
        d.step("naive.variances", example, _by_variable(d, column_variance))


def estimates(d: Derivation) -> None:
    """All that the rule of naive Bayes is built from."""
    s = d.sheet
    if any(s.problem.outcomes):
        d.need(chances)
    if measured(s):
        d.need(column_variances)
    if s.problem.priors == "proportional" and is_bayes(s):
        _open(d)
        d.step("naive.priors", abreast(*[pruned(d.chain(ref)) for ref in s.refs(prior)]))


ESTIMATES = (outcome_count, outcome_chance, column_mean, column_variance)
