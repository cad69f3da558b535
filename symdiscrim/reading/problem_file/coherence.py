"""Givens that are each valid, but do not belong together."""

from collections.abc import Iterator

from symdiscrim.core.algebra.exact import tidy
from symdiscrim.core.errors import words
from symdiscrim.core.problem import Problem
from symdiscrim.methods.catalogue import RULES
from symdiscrim.methods.decision_rule import Clash
from symdiscrim.methods.moments.unscaled import unscaled_clashes
from symdiscrim.reading.problem_file.sampling import sampling_clashes
from symdiscrim.reading.problem_file.sections import Section, refuse_first
from symdiscrim.reading.problem_file.tabled import naive_clashes
from symdiscrim.reading.values.definiteness import check_matrix
from symdiscrim.reading.values.facts import Facts

COMMON = ("covariance", "variance", "precision", "within")
SUMMARIES = ("between", "total", "separation")
REGULARISERS = ("ridge", "shrinkage")


def check_coherence(problem: Problem, top: Section, facts: Facts) -> None:
    refuse_first(naive_clashes(problem, top))
    for clashes in (_of_givens, _of_covariances, _of_rule, _of_sizes, _of_tables, _of_ridge):
        refuse_first(clashes(problem, top))
    refuse_first(unscaled_clashes(problem))
    refuse_first(sampling_clashes(problem, top))
    _check_scatter(problem, facts)


def _of_givens(problem: Problem, top: Section) -> Iterator[Clash]:
    first = problem.groups[0]
    common, summaries = top.among(*COMMON), top.among(*SUMMARIES)
    spreads = (first.covariance, problem.covariance, problem.precision, problem.within)
    has_spread = "total" in top or any(spread is not None for spread in spreads)
    if first.assigned:
        return
    if not problem.is_normal:
        model = [] if problem.is_naive else ["model"]
        for key in [*common, *summaries, *top.among("stepwise", "like", *model)]:
            yield key, "it applies only to normal classes", "Remove it."
    elif problem.has_rows:
        for key in top.among("within", *SUMMARIES):
            yield key, "it is worked out from the rows", "Remove it, or the rows."
    elif "separation" in top and first.mean is not None and has_spread:
        yield "separation", "it is worked out from the means and covariance", "Remove it."
    elif first.mean is None and not (summaries or (has_spread and problem.ask)):
        yield "classes", "nothing describes the classes", "Give each its rows, mean or density."
    elif not (has_spread or summaries or problem.ask or RULES[problem.rule].set_by):
        fix = "Give one at the top of the file, or one in each class."
        yield "covariance", "it is missing", fix
    if "separation" in top and len(problem.groups) > 2:
        yield "separation", "it is the distance between two classes only", "Give the means instead."


def _of_covariances(problem: Problem, top: Section) -> Iterator[Clash]:
    first, common = problem.groups[0], top.among(*COMMON)
    if common and first.covariance is not None:
        yield common[0], "the classes have covariances of their own", "Keep one or the other."
    has_own = first.covariance is not None or first.rows is not None
    if problem.model == "quadratic" and (common or not has_own):
        yield "model", "a quadratic model needs each class's own covariance", "Remove this key."


def _of_rule(problem: Problem, top: Section) -> Iterator[Clash]:
    rule, name = RULES[problem.rule], f'"{problem.rule}"'
    yield from rule.clashes(problem)
    if rule.set_by:
        for key in top.among(
            "reject_cost", "max_error", "sample_size", "route", "like", "stepwise", *REGULARISERS
        ):
            why = words("it belongs to a derived rule, and `{key}` gives another", key=rule.set_by)
            yield key, why, "Keep one or the other."
    for other in RULES.values():
        for key in set(top.among(*other.keys)) - set(rule.keys):
            yield (
                key,
                words("it does not apply to rule {name}", name=name),
                words('Write rule = "{name}".', name=other.name),
            )
    if "reject" in problem.labels and ("reject_cost" in top or rule.is_pairwise):
        yield "classes", 'this rule can decide "reject", which is also a label', "Rename the class."
    if problem.has_likelihoods and not rule.is_bayes:
        yield (
            "rule",
            words("{name} needs more than likelihoods at one item", name=name),
            'Write rule = "bayes".',
        )
    if not (rule.compares_densities or rule.takes_any_classes or problem.is_normal):
        yield (
            "rule",
            words("{name} needs means and covariances, or rows", name=name),
            'Write rule = "bayes".',
        )
    if rule.is_linear and problem.model == "quadratic":
        yield (
            "model",
            words("rule {name} is linear", name=name),
            "Remove this key, or choose another rule.",
        )
    if problem.conventions.cutoff == "weighted" and not rule.is_projection:
        why = words("a weighted cut does not apply to rule {name}", name=name)
        yield "conventions.cutoff", why, 'Write rule = "fisher" at the top of the file.'


def _of_sizes(problem: Problem, top: Section) -> Iterator[Clash]:
    if "priors" in top and problem.groups[0].prior is not None:
        yield "priors", "the classes state their own priors", "Keep one or the other."
    if not problem.has_sizes:
        fix = "Give each class its n, or its rows."
        if problem.priors == "proportional":
            yield "priors", "proportional priors need the sizes of the classes", fix
        if problem.conventions.cutoff == "weighted":
            yield "conventions.cutoff", "a weighted cut needs the sizes of the classes", fix


def _of_tables(problem: Problem, top: Section) -> Iterator[Clash]:
    if "class_column" in top and not top.among("data", "test"):
        yield "class_column", "there is no table", 'Add data = "table.csv".'
    if problem.has_likelihoods and problem.points is not None:
        yield "points", "likelihoods belong to the one item observed", "Remove the points."


def _of_ridge(problem: Problem, top: Section) -> Iterator[Clash]:
    for key in top.among(*REGULARISERS):
        if not problem.is_normal:
            yield key, "it applies only to normal classes", "Remove it."
        for other in top.among("precision", "separation", "like"):
            why = words("it changes the covariance, which `{other}` takes as it is", other=other)
            yield key, why, "Keep one or the other."
        if RULES[problem.rule].is_linear and len(problem.groups) > 2:
            why = words(
                'with more than two classes, rule "{rule}" rests on the scatter matrices',
                rule=problem.rule,
            )
            yield key, why, 'Write rule = "distance".'


def _check_scatter(problem: Problem, facts: Facts) -> None:
    """T = W + B, so any two of them must leave a possible third."""
    within, between, total = problem.within, problem.between, problem.total
    if total is None:
        return
    if within is not None and between is not None:
        for entry in total - within - between:
            why, fix = "total is not within + between", "Correct an entry, or give only two."
            facts.require(entry, "zero", "total", why, fix)
    elif within is not None or between is not None:
        name, part = ("within", within) if between is None else ("between", between)
        check_matrix((total - part).applyfunc(tidy), f"total − {name}", facts, may_be_singular=True)
