"""Solving a problem: the derivation, its answers, and the NumPy check of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from symdiscrim.answers import Answers
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.problem import Problem
from symdiscrim.core.progress import tracked
from symdiscrim.core.writing.derivation import Depth, Derivation
from symdiscrim.core.writing.steps import Document, Part, Step, say
from symdiscrim.documents import Options, Published, phrase
from symdiscrim.documents.refusals import refuses_in_lang, refusing_in
from symdiscrim.methods.agreement import check_agreement
from symdiscrim.methods.figures import Illustrator
from symdiscrim.methods.general.laws import in_own_letters
from symdiscrim.methods.outline.statement import is_assumption, worded_for
from symdiscrim.methods.parts import (
    Working,
    changes,
    common_statement,
    question_steps,
    solution_steps,
    tasks_of,
    work_through,
)
from symdiscrim.methods.plan import asked, derive, named_answers, open_sheet
from symdiscrim.methods.stepwise.selection import all_variables
from symdiscrim.reading.problem_file import read_problem
from symdiscrim.reading.suffixes import TABLES

if TYPE_CHECKING:
    from symdiscrim.proving import Verification
    from symdiscrim.simulation import Report

Source = str | PathLike[str] | Mapping[str, Any]
MOST_DIGITS = 15
MOST_STEPS_UNDIVIDED = 12  # working that fits on a page needs no sections


class SolvedPart(NamedTuple):
    label: str
    answers: Answers


class Solution(Published):
    """`answers` holds exact values by name; `simulation` is the NumPy check, if it was run.

    In a question in parts, each of `parts` has its own answers, and `answers` holds those that
    rest on the problem's own givens.
    """

    def __init__(
        self, problem: Problem, options: Options, depth: Depth = "exam", digits: int = 4
    ) -> None:
        if depth not in get_args(Depth):
            raise InputError(
                "depth",
                words("{depth} is unknown", depth=repr(depth)),
                "Use answers, exam or full.",
            )
        if digits not in range(1, MOST_DIGITS + 1):
            raise InputError(
                "digits",
                words("{digits} is out of range", digits=repr(digits)),
                words("Use 1 to {most}.", most=MOST_DIGITS),
            )
        self.sheet = open_sheet(problem, int(digits))
        check_agreement(all_variables(self.sheet))
        self.options, self.depth, self.inputs = options, depth, problem.sources
        self.tasks = tasks_of(self.sheet)
        self.asked = asked(self.sheet)
        self.answers = Answers(self.sheet, self.asked)
        self.parts = [SolvedPart(t.part.label, Answers(t.sheet, t.asked)) for t in self.tasks]
        self.simulation: Report | None = None
        self._proofs: dict[str, Verification] = {}

    @cached_property
    def derivation(self) -> Derivation:
        return derive(self.sheet, self.asked, self.depth)

    @cached_property
    def _workings(self) -> list[Working]:
        return work_through(self.tasks, self.depth)

    @property
    def document(self) -> Document:
        problem = self.sheet.problem
        illustrator = Illustrator(self._count_errors if self.simulation else None)
        statement, *working = (
            self._in_parts(illustrator) if self.tasks else self._whole(illustrator)
        )
        remarks = tuple(Step(remark) for remark in problem.remarks if not is_assumption(remark))
        notes = Part(say("statement.remarks_title"), remarks, numbered=False)
        check = [self.simulation.part(self.depth == "full")] if self.simulation else []
        parts = (
            worded_for(self.sheet, part)
            for part in (statement, notes, *working, *check)
            if part.steps
        )
        return Document(problem.title or say("statement.untitled"), tuple(parts))

    def _whole(self, illustrator: Illustrator) -> list[Part]:
        statement, *parts = self.derivation.parts
        working = [part for part in parts if part.numbered]
        steps = tuple(step for part in working for step in part.steps)
        if len(working) > 1 and len(steps) <= MOST_STEPS_UNDIVIDED:
            parts[: len(working)] = [Part(say("statement.working_title"), steps, numbered=False)]
        elif len(working) == 1:
            parts[0] = replace(parts[0], numbered=False)
        return illustrator.illustrated(self.derivation, [statement, *parts])

    def _in_parts(self, illustrator: Illustrator) -> Iterator[Part]:
        statement = common_statement(self.sheet, self.tasks)
        yield Part(say("statement.title"), statement.steps(), numbered=False)
        for working in self._workings:
            task = working.task
            question = question_steps(task, changes(self.sheet, task), task.part.marks)
            steps = solution_steps(question, working)
            verified = self._proofs.get(task.part.label)
            if verified and (self.depth == "full" or not verified.agrees):
                steps.append(verified.step)
            part = Part("", tuple(steps), numbered=False)
            later = self.tasks[self.tasks.index(task) + 1 :]
            is_repeated = any((t.sheet, t.asked) == (task.sheet, task.asked) for t in later)
            yield from illustrator.illustrated(working.derivation, [part], is_repeated)

    def _count_errors(
        self, problem: Problem, weights: Sequence[float], cuts: Sequence[float]
    ) -> list[tuple[float, float]]:
        from symdiscrim.simulation import errors_by_cut

        return errors_by_cut(problem, weights, cuts, self.simulation.seed if self.simulation else 0)

    def simulate(self, samples: int | None = None, seed: int = 0) -> Report:
        """Run the NumPy check on the givens of every part, and keep its report for the document."""
        from symdiscrim.simulation import Report, check

        def checked(answers: Answers) -> Report:
            s = answers.sheet
            wider = all_variables(s).problem
            with refusing_in(self.options.lang):
                steps = (
                    in_own_letters(derive(s, named_answers(s, answers.asked)))
                    if s.problem.space
                    else ()
                )
                return check(
                    s.problem, answers.for_check(), samples, seed, wider=wider, steps=steps
                )

        changed = [p for p in self.parts if p.answers and p.answers.sheet is not self.sheet]
        report = checked(self.answers) if self.asked else Report(0, seed, ())
        for label, answers in tracked(changed, "Checking in NumPy"):
            report = report.with_part(label, checked(answers))
        for part in (task.part for task in self.tasks if task.part.derive):
            from symdiscrim.proving import verify

            self._proofs[part.label] = verified = verify(part.derive)
            report = report.with_part(part.label, verified.report())
        self.simulation = report
        return report

    @property
    def verdict(self) -> str:
        """The sentence with which the NumPy check closes; empty if it was not run."""
        return phrase(self.simulation.verdict, self.options) if self.simulation else ""

    def json(self) -> dict[str, Any]:
        check = {"simulation": self.simulation.json()} if self.simulation else {}
        remarks = [phrase(remark, self.options) for remark in self.sheet.problem.remarks]
        parts = [{"label": label, "answers": answers.json()} for label, answers in self.parts]
        in_parts = {"parts": parts} if parts else {}
        return {"answers": self.answers.json(), **in_parts, "remarks": remarks, **check}


@refuses_in_lang
def solve(
    problem: Source,
    simulate: bool = True,
    *,
    depth: Depth = "exam",
    digits: int = 4,
    **settings: Any,
) -> Solution:
    """Solve a problem file, a table, or a mapping with the keys of a problem file.

    A setting is a field of `documents.Options`, such as `lang`, or a key of the problem file,
    such as `ask` or `class_column`.
    """
    notation = {field.name for field in fields(Options)} - {"encoding"}  # that means the table's
    options = Options(**{key: value for key, value in settings.items() if key in notation})
    keys = {key: value for key, value in settings.items() if key not in notation}
    source = {"data": problem} if _is_table(problem, keys.get("class_column")) else problem
    solution = Solution(read_problem(source, keys, None, options.lang), options, depth, digits)
    if simulate:
        solution.simulate()
    return solution


def _is_table(source: object, class_column: object) -> bool:
    """A data frame, an array, or a file that has a table's suffix or is given a class column."""
    if isinstance(source, str | PathLike):
        suffix = Path(source).suffix.lower()
        return suffix in TABLES or (class_column is not None and suffix != ".toml")
    return hasattr(source, "shape")


@refuses_in_lang
def simulate(problem: Source, n: int = 10**6, seed: int = 0, **settings: Any) -> Report:
    """Compare the derived answers with `n` simulated observations."""
    return solve(problem, simulate=False, **settings).simulate(int(n), seed)
