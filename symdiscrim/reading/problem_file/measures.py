"""The positive class, and a confusion table that the problem gives."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.problem import Problem
from symdiscrim.methods.decision_rule import Clash
from symdiscrim.methods.validation.measures import MEASURES
from symdiscrim.reading import limits
from symdiscrim.reading.problem_file.sections import Section, refuse_first
from symdiscrim.reading.values.entries import Entries
from symdiscrim.reading.values.typed import as_table, as_text, brief, quoted

OF_THE_CURVE = {"roc", "auc", "roc_values", "operating_point"}
BESIDE_A_TABLE = {"title", "story", "ask", "classes", "positive", "parts", "exam"}


def read_assigned(section: Section, labels: Sequence[str], entries: Entries) -> dict[str, int]:
    """How many members of the class were assigned to each class."""
    where = section.at("assigned")
    typed = as_table(section["assigned"], where)
    if len(labels) != 2 or set(typed) != set(labels):
        fix = "Write such as assigned = { A = 40, B = 10 }."
        raise InputError(where, "it needs a count for each of two classes", fix)
    for key in section.among("prior", "cost_if_assigned"):
        raise InputError(section.at(key), "a given confusion table has no use for it", "Remove it.")
    counts = {label: entries.number(typed[label], where) for label in labels}
    for n in counts.values():
        if not (n.is_Integer and 0 <= n <= limits.LARGEST_COUNT):
            why = words("{n} is not a count", n=brief(n))
            raise InputError(where, why, "Write a whole number.")
    if not any(counts.values()):
        raise InputError(where, "both counts are 0", "Leave out a class that never occurs.")
    return {label: int(n) for label, n in counts.items()}


def with_positive(problem: Problem, top: Section) -> Problem:
    typed = top.values.get("positive", "")
    label = str(typed) if isinstance(typed, int) else as_text(typed, "positive")
    problem = replace(problem, positive=label)
    refuse_first(_clashes(problem, top))
    return replace(problem, priors="proportional") if problem.groups[0].assigned else problem


def _clashes(problem: Problem, top: Section) -> Iterator[Clash]:
    asked, labels = set(problem.ask), problem.labels
    if problem.groups[0].assigned:
        for key in top.among(*sorted(top.values.keys() - BESIDE_A_TABLE)):
            yield key, "a given confusion table has no use for it", "Remove it."
    if "positive" in top and problem.positive not in labels:
        why = words("there is no class {label}", label=quoted(problem.positive))
        yield "positive", why, words("The classes are {names}.", names=", ".join(labels[:20]))
    if problem.positive == labels[0] and (asked & OF_THE_CURVE or problem.roc_levels):
        why = "the ROC curve takes the second class as positive"
        yield "positive", why, "List the positive class second."
    if "precision" in asked and "ppv" not in asked and not asked.isdisjoint(MEASURES):
        why = '"precision" is the inverse of the covariance matrix'
        yield "ask", why, 'For TP/(TP + FP), write "ppv".'
