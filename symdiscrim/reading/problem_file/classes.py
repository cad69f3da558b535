"""The classes of a problem, each read and then compared with the others."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import sympy as sp

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.algebra.matrices import Matrix, vector
from symdiscrim.core.errors import InputError, joined_by, words
from symdiscrim.core.families import member
from symdiscrim.core.families.normal import Normal
from symdiscrim.core.problem import Group
from symdiscrim.reading import limits
from symdiscrim.reading.problem_file.densities import check_scales, read_density, read_distributions
from symdiscrim.reading.problem_file.fitted import with_fitted_family
from symdiscrim.reading.problem_file.measures import read_assigned
from symdiscrim.reading.problem_file.observations import Observations
from symdiscrim.reading.problem_file.outcomes import read_probabilities
from symdiscrim.reading.problem_file.sections import CLASS_KEYS, Section
from symdiscrim.reading.values.definiteness import check_matrix
from symdiscrim.reading.values.entries import Entries
from symdiscrim.reading.values.facts import Facts, required_sign
from symdiscrim.reading.values.typed import as_list, as_table, brief, did_you_mean, nearest, quoted

DESCRIPTIONS = (
    "rows",
    "mean",
    "distribution",
    "density",
    "probabilities",
    "likelihood",
    "assigned",
)
# Keys that mean something only beside certain descriptions; None stands for no description.
COMPANIONS = {
    "covariance": ("mean", None),
    "variance": ("mean", None),
    "support": ("density",),
    "test_rows": ("rows", "mean", "distribution", "density", "probabilities"),
}
SHARED: dict[str, Callable[[Group], object]] = {
    "rows": lambda group: bool(group.rows or group.records),
    "assigned": lambda group: bool(group.assigned),
    "probabilities": lambda group: bool(group.probabilities),
    "likelihood": lambda group: group.likelihood is not None,
    words("distribution or density"): lambda group: bool(group.distributions or group.density),
    "mean": lambda group: group.mean is not None,
    "covariance": lambda group: group.covariance is not None,
    "n": lambda group: group.n is not None,
}


def read_classes(top: Section, observed: Observations, facts: Facts) -> tuple[Group, ...]:
    sections = _sections(top, observed)
    observed.survey(list(sections.values()))
    groups = [_group(label, sections, observed, facts) for label in sections]
    groups = _in_one_kind(_with_priors(groups, facts))
    _check_alike(groups)
    for group in groups:
        check_scales(group)
    test = observed.test(list(sections))
    if test and any(group.test_rows is not None for group in groups):
        raise InputError("test", "test and test_rows are both given", "Keep one of them.")
    return tuple(replace(g, test_rows=test[g.label]) if g.label in test else g for g in groups)


def _sections(top: Section, observed: Observations) -> dict[str, Section]:
    tables = as_table(top.values.get("classes", {}), "classes")
    labels = list(observed.classes or tables or ("1", "2"))
    if len(labels) < 2:
        raise InputError("classes", "there is only one class", "Add another, such as [classes.B].")
    if len(labels) > limits.MOST_CLASSES:
        why = words(
            "there are {count} classes, past the limit of {most}",
            count=len(labels),
            most=limits.MOST_CLASSES,
        )
        raise InputError("class_column" if observed.classes else "classes", why)
    for label in tables:
        _check_label(label, labels, "classes")
    if "" in labels:
        raise InputError("classes", "a label is empty", "Give the class a name.")
    return {
        label: Section(tables.get(label, {}), f"classes.{label[:60]}", CLASS_KEYS)
        for label in labels
    }


def _check_label(label: str, labels: Sequence[str], where: str) -> None:
    if label not in labels:
        close, names = nearest(label, labels), ", ".join(labels[:20])
        fix = did_you_mean(close) if close else words("The classes are {names}.", names=names)
        raise InputError(where, words("there is no class {label}", label=quoted(label)), fix)


def _group(label: str, sections: dict[str, Section], observed: Observations, facts: Facts) -> Group:
    section, entries = sections[label], observed.entries
    _check_keys(section, label in observed.classes)
    rows = section.read("rows", observed.rows) or observed.classes.get(label)
    mean = section.read("mean", observed.vector)
    is_stated = "distribution" in section and rows is None
    distributions = read_distributions(section, entries, facts) if is_stated else ()
    assigned = read_assigned(section, list(sections), entries) if "assigned" in section else {}
    group = Group(
        label,
        rows=None if observed.is_naive else rows,
        records=rows if observed.is_naive else None,
        probabilities=(
            read_probabilities(section, observed.listed, entries, facts)
            if "probabilities" in section
            else ()
        ),
        mean=mean,
        covariance=_covariance(section, observed, facts),
        n=_size(section, len(rows) if rows else sum(assigned.values()) or None, entries),
        assigned=assigned,
        distributions=distributions,
        density=read_density(section, entries, facts) if "density" in section else (),
        likelihood=_likelihood(section, entries, facts),
        prior=section.read("prior", entries.number),
        costs=_costs(section, list(sections), entries, facts),
        test_rows=section.read("test_rows", observed.rows),
    )
    is_fitted = "distribution" in section and not is_stated
    return with_fitted_family(group, section, entries, facts) if is_fitted else group


def _check_keys(section: Section, has_data: bool) -> None:
    is_fitted = "distribution" in section and (has_data or "rows" in section)
    description = section.one_of(*[k for k in DESCRIPTIONS if k != "distribution" or not is_fitted])
    if has_data and description:
        why = "the class already has its rows from data"
        raise InputError(section.at(description), why, "Remove this key, or data.")
    for key in section.among(*COMPANIONS):
        if ("rows" if has_data else description) not in COMPANIONS[key]:
            needed = joined_by(" or ", filter(None, COMPANIONS[key]))
            why = words("it applies only to a class that is given by {needed}", needed=needed)
            raise InputError(section.at(key), why, "Remove it.")


def _covariance(section: Section, observed: Observations, facts: Facts) -> Matrix | None:
    if not (key := section.one_of("covariance", "variance")):
        return None
    matrix = observed.matrix(section[key], section.at(key))
    check_matrix(matrix, section.at(key), facts, may_be_singular="n" in section)
    return matrix


def _size(section: Section, counted: int | None, entries: Entries) -> int | None:
    if (n := section.read("n", entries.number)) is None:
        return counted
    if not (n.is_Integer and n > 0):
        why = words("{n} is not a count", n=brief(n))
        raise InputError(section.at("n"), why, "Write a whole number.")
    if n > limits.LARGEST_COUNT:
        why = words("it is past the limit of {most:,}", most=limits.LARGEST_COUNT)
        raise InputError(section.at("n"), why)
    if counted not in (None, n):
        why = words("n is {n}, but the class has {counted} rows", n=brief(n), counted=counted)
        raise InputError(section.at("n"), why, "Remove n: the rows are counted.")
    return int(n)


def _likelihood(section: Section, entries: Entries, facts: Facts) -> sp.Expr | Matrix | None:
    if "likelihood" not in section:
        return None
    typed, where = as_list(section["likelihood"]), section.at("likelihood")
    if not typed:
        raise InputError(where, "the list is empty", "Fill it in, or remove the key.")
    if len(typed) > limits.MOST_ITEMS:
        why = words("there are more than the limit of {most}", most=limits.MOST_ITEMS)
        raise InputError(where, why, "List fewer.")
    values = [entries.number(each, where) for each in typed]
    for value in values:
        facts.require(value, required_sign(value), where, "a likelihood cannot be negative")
    return vector(values) if values[1:] else values[0]


def _costs(
    section: Section, labels: Sequence[str], entries: Entries, facts: Facts
) -> dict[str, sp.Expr]:
    if "cost_if_assigned" not in section:
        return {}
    where, costs = section.at("cost_if_assigned"), {}
    if not hasattr(section["cost_if_assigned"], "items"):
        why = "a cost belongs to the class that is assigned"
        fix = words("Write such as cost_if_assigned = {{ {label} = 20 }}.", label=labels[-1])
        raise InputError(where, why, fix)
    for label, typed in as_table(section["cost_if_assigned"], where).items():
        _check_label(label, labels, where)
        cost = costs[label] = entries.number(typed, f"{where}.{label}")
        why, fix = "a cost cannot be negative", "Add the same amount to every cost of this class."
        facts.require(cost, required_sign(cost), where, why, fix)
    return costs


def _with_priors(groups: list[Group], facts: Facts) -> list[Group]:
    """Check the priors. If just one is left out, it is 1 minus the sum of the others."""
    stated = [group.prior for group in groups if group.prior is not None]
    if not stated:
        return groups
    missing = [group.label for group in groups if group.prior is None]
    if len(missing) > 1:
        first, second = missing[:2]
        why = words(
            "{first} and {second} have no prior, though another class has one",
            first=first,
            second=second,
        )
        raise InputError("classes", why, "Give a prior to every class, to all but one, or to none.")
    total = tidy(sp.Add(*stated))
    for group in groups:
        if group.prior is not None:
            why, fix = "a prior must be positive", "Leave out a class that never occurs."
            facts.require(group.prior, "positive", f"classes.{group.label}.prior", why, fix)
    if missing or total != 1:
        shown = brief(total) if total.is_number else words("1 or more")
        why = words("the priors sum to {total}, not to 1", total=shown)
        if missing:
            why = words(
                "the priors sum to {total}, which leaves nothing for {label}",
                total=shown,
                label=missing[0],
            )
        fix = 'Write exact fractions such as "1/3", or leave out one prior to get the remainder.'
        facts.require(1 - total, "positive" if missing else "zero", "prior", why, fix)
    return [replace(group, prior=1 - total) if group.prior is None else group for group in groups]


def _in_one_kind(groups: list[Group]) -> list[Group]:
    """Describe all the classes by moments if all are normal, and otherwise by distributions."""
    laws = (member(named) for group in groups for named in group.distributions)
    if any(g.density or g.estimated for g in groups) or not all(
        isinstance(law, Normal) for law in laws
    ):
        return list(map(as_distributions, groups))
    return [_as_moments(group) if group.distributions else group for group in groups]


def _as_moments(group: Group) -> Group:
    means, variances = zip(*[normal.parameters for normal in group.distributions], strict=True)
    return replace(group, distributions=(), mean=vector(means), covariance=Matrix.diag(*variances))


def as_distributions(group: Group) -> Group:
    if group.mean is None or group.covariance is None or not group.covariance.is_diagonal():
        return group
    pairs = zip(group.mean, group.covariance.diagonal(), strict=True)
    normals = tuple(Normal(*pair).named for pair in pairs)
    return replace(group, distributions=normals, mean=None, covariance=None)


def _check_alike(groups: list[Group]) -> None:
    for key, has in SHARED.items():
        having = [group.label for group in groups if has(group)]
        if 0 < len(having) < len(groups):
            lacking = next(group.label for group in groups if not has(group))
            why = words("it has no {key}, though {other} has", key=key, other=having[0])
            raise InputError(f"classes.{lacking}", why, "Describe every class in the same way.")
    kinds = {tuple(member(d).is_discrete for d in g.distributions) or (False,) for g in groups}
    if len(kinds) > 1:
        why = "a variable is discrete in one class and continuous in another"
        raise InputError("classes", why, "A probability and a density cannot be compared.")
    if (
        len({(g.estimated, *[d.family for d in g.distributions if g.estimated]) for g in groups})
        > 1
    ):
        why = "the classes are fitted with different families"
        raise InputError("classes", why, "Describe every class in the same way.")
    _check_items(groups)


def _check_items(groups: list[Group]) -> None:
    first, count = groups[0].label, len(groups[0].likelihoods)
    for group in (group for group in groups if len(group.likelihoods) != count):
        why = words(
            "it lists {own} likelihoods, and {other} lists {count}",
            own=len(group.likelihoods),
            other=first,
            count=count,
        )
        raise InputError(f"classes.{group.label}.likelihood", why, "Give one for each item.")
    if not all(map(any, zip(*[group.likelihoods for group in groups], strict=True))):
        why = "every likelihood is 0, so no class could have given the item"
        raise InputError("classes", why, "Check the likelihoods.")
