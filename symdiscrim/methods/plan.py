"""From a problem to its solution: what is asked, and the topics that explain it."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any

from symdiscrim.core.errors import InputError, Unavailable, words
from symdiscrim.core.problem import Problem
from symdiscrim.core.progress import tracked
from symdiscrim.core.sheet import POINT, Quantity, Ref, Sheet, nested
from symdiscrim.core.writing.derivation import Depth, Derivation
from symdiscrim.core.writing.steps import say
from symdiscrim.methods.catalogue import ANSWERS, answer_in
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.conditional import decision_condition, is_conditional
from symdiscrim.methods.general.cells import general_sheet, require_answered
from symdiscrim.methods.general.working import work_in_general
from symdiscrim.methods.kinds import has_rule, is_sample
from symdiscrim.methods.moments.scatter import has_own_covariances, model_covariance
from symdiscrim.methods.moments.singular import check_rows
from symdiscrim.methods.moments.unscaled import require_scale
from symdiscrim.methods.outline.answer_key import answer_key
from symdiscrim.methods.outline.expected import PREPARATIONS, expected_answers
from symdiscrim.methods.outline.provisos import provisos, with_implied_facts
from symdiscrim.methods.outline.routes import check_route
from symdiscrim.methods.outline.statement import statement
from symdiscrim.methods.outline.working import work_out
from symdiscrim.methods.sampling.reduction import require_of_the_test, summarised
from symdiscrim.methods.software.output import printed
from symdiscrim.methods.software.programs import with_preset
from symdiscrim.methods.stepwise.selection import narrowed
from symdiscrim.methods.unknowns.equations import with_unknowns_solved
from symdiscrim.methods.unknowns.working import following_unknowns

MAIN_ANSWERS = ("regions", "posteriors", "decisions", "class_errors", "loo_error", "box_m")
LEAST_LIKENESS = 0.85  # of a mistyped name to the one that is suggested


def open_sheet(problem: Problem, digits: int = 4) -> Sheet:
    if problem.unknowns:
        problem = with_unknowns_solved(problem)
    if problem.space:
        return general_sheet(with_implied_facts(Sheet(problem)).problem, digits)
    s = with_implied_facts(narrowed(Sheet(with_preset(problem), digits=digits)))
    return summarised(following_unknowns(s))


def read_answer(s: Sheet, of: Quantity, read: Callable[[Ref], Any] | None = None) -> Any:
    """All its values. Raises Unavailable, naming the answer, if the givens do not determine it."""
    try:
        if s.problem.space:
            require_answered(of)
        rule_of(s).check_answer(of.answer or "")
        require_scale(s, of)
        require_of_the_test(s, of)
        if POINT in of.over and not s.problem.point_count:
            raise Unavailable("", "it needs a point to classify", "Add `points`.")
        return nested(s, of, read or s.held)
    except Unavailable as error:
        raise Unavailable(words('ask "{name}"', name=of.answer), error.why, error.fix) from None


def asked(s: Sheet) -> list[Quantity]:
    """The answers to give, each known to be derivable."""
    answers = list(dict.fromkeys([*_wanted(s), *printed(s)]))
    check_route(s, answers)
    return answers


def named_answers(s: Sheet, names: Sequence[str]) -> list[Quantity]:
    named = [_named(s, name) for name in dict.fromkeys(names)]
    for quantity in tracked(named, "Finding the answers"):
        read_answer(s, quantity)
    return named


def _wanted(s: Sheet) -> list[Quantity]:
    if s.problem.ask or s.problem.parts:
        return named_answers(s, s.problem.ask)
    if rule_of(s).is_derived:
        _check_sample(s)
    found, refusals = [], {}
    expected = [_named(s, name) for name in expected_answers(s) if name in ANSWERS]
    for quantity in tracked(expected, "Finding the answers"):
        try:
            read_answer(s, quantity)
            found.append(quantity)
        except Unavailable as refusal:
            refusals[quantity.answer] = refusal
    is_preparation = all(quantity.answer in PREPARATIONS for quantity in found)
    causes = [why for name, why in refusals.items() if not (found and name in PREPARATIONS)]
    if not found or (is_preparation and causes and has_rule(s)):
        cause = causes[0] if causes else Unavailable("", "they determine no answer")
        why = (
            words("no rule can be derived: {why}", why=cause.why)
            if found
            else words("nothing can be derived: {why}", why=cause.why)
        )
        raise InputError("givens", why, cause.fix)
    return found


def _check_sample(s: Sheet) -> None:
    """Refuse a sample that is too small for the covariances of its model."""
    for inverted in dict.fromkeys(model_covariance(s, k) for k in s.classes):
        check_rows(s, inverted)
        if is_sample(s) and has_own_covariances(s) and not rule_of(s).is_pairwise:
            s.held(inverted)


def _named(s: Sheet, name: str) -> Quantity:
    if name not in ANSWERS:
        near = get_close_matches(name.lower(), ANSWERS, n=1, cutoff=LEAST_LIKENESS)
        fix = (
            words('Write "{close}".', close=near[0])
            if near
            else words("The answers are: {names}.", names=", ".join(sorted(ANSWERS)))
        )
        raise InputError("ask", words('there is no answer called "{name}"', name=name), fix)
    return (
        decision_condition
        if name == "decisions" and is_conditional(s)
        else answer_in(s.problem, name)
    )


def derive(s: Sheet, answers: Sequence[Quantity], depth: Depth = "exam") -> Derivation:
    """The problem restated, then the working for each answer in turn."""
    d = Derivation(s, answers, depth)
    d.need(statement)
    if depth != "answers":
        (work_in_general if s.problem.space else work_out)(d)
    answer_key(d)
    if conditions := provisos(s, d.asked):
        d.part("statement.undetermined_title", numbered=False)
        d.step("statement.provisos", conditions=conditions)
    _undetermined(d)
    return d


def _undetermined(d: Derivation) -> None:
    """Own up to the main answers that a teacher would expect and that are missing."""
    problem = d.sheet.problem
    is_open = not (problem.ask or problem.parts or problem.is_unscaled)
    expected = expected_answers(d.sheet) if is_open else []
    given = {"decisions" if q is decision_condition else q.answer for q in d.asked}
    missing = [name for name in MAIN_ANSWERS if name in expected and name not in given]
    if missing:
        d.part("statement.undetermined_title", numbered=False)
        d.step("statement.undetermined", answers=tuple(say(f"ask.{name}") for name in missing))
