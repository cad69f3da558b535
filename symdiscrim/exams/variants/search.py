"""The search for fair variants of one problem."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import median_low
from typing import Any

from symdiscrim.core.errors import InputError
from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import Sheet
from symdiscrim.documents import Options
from symdiscrim.exams.output.problem_file import as_source
from symdiscrim.exams.settings import Settings, read_settings
from symdiscrim.exams.variants import fairness
from symdiscrim.exams.variants.dice import Dice
from symdiscrim.exams.variants.drawing import Way, is_for_computer, ways
from symdiscrim.exams.variants.fairness import Shape, Signature, Unfair, demand
from symdiscrim.exams.variants.story import check_story, told
from symdiscrim.exams.wrong_answers import Outcome, graded_cells, outcomes
from symdiscrim.methods.plan import asked, open_sheet
from symdiscrim.methods.rules.decisions import decision
from symdiscrim.reading.problem_file import read_problem
from symdiscrim.solution import Solution

TRIAL_DRAWS, TRIALS = 120, 7  # to learn what this problem allows
SLIP_TRIALS = 4
DRAWS_FOR_A_VERDICT = 8
DRAWS_AT_EACH_REACH, REACHES = 60, 4


@dataclass(frozen=True)
class Variant:
    source: dict[str, Any]
    solution: Solution
    shape: Shape
    signature: Signature
    outcomes: tuple[Outcome, ...] = ()


class TooFew(Exception):
    """The argument counts the draws that failed each constraint."""


class Search:
    """Trial draws settle the way of drawing, the size of the numbers, and which slips can tell."""

    def __init__(self, source: Mapping[str, Any], problem: Problem, options: Options, seed: str):
        self.source, self.problem, self.options, self.seed = source, problem, options, seed
        self.settings: Settings = read_settings(source.get("exam", {}), problem)
        check_story(self.settings, problem)
        self.original, solved = Sheet(problem), open_sheet(problem)
        self.asked = [q for q in asked(solved) if solved.refs(q)]
        self.is_by_hand = not is_for_computer(problem)
        self.way, trials = self._first_way(fairness.shape(solved, self.asked))
        self.shape = trials[0].shape
        self.sample = trials[0].solution
        self.tallest = 2 * median_low(self._height(trial) for trial in trials)
        self.telling = self._telling(trials[:SLIP_TRIALS])

    def variant(self, name: str, others: Sequence[Signature]) -> Variant:
        """A fair variant, whose answers are not those of the `others`."""
        failures: Counter[str] = Counter()
        verdict = Random(f"{self.seed}/{name}").choice(self.problem.labels)
        for reach in range(REACHES):
            draws = self._draws(self.way, f"{name}/{reach}", reach, DRAWS_AT_EACH_REACH, failures)
            for tried, found in enumerate(draws):
                if not reach and tried < DRAWS_FOR_A_VERDICT and not self._decides(found, verdict):
                    continue
                try:
                    return self._passed(found, others, reach)
                except Unfair as failure:
                    failures[str(failure)] += 1
        raise TooFew(failures)

    def _decides(self, variant: Variant, label: str) -> bool:
        """Each class should be the answer as often as any other, so that guessing does not pay."""
        return decision not in self.asked or variant.solution.sheet[decision(0)] == label

    def _first_way(self, original: Shape) -> tuple[Way, list[Variant]]:
        """The first way that keeps the original's outline; failing that, the first that works."""
        failures: Counter[str] = Counter()
        fallbacks = []
        for way in ways(self.original, self.asked):
            by_shape: dict[Shape, list[Variant]] = defaultdict(list)
            for trial in self._draws(way, "trial", 0, TRIAL_DRAWS, failures):
                by_shape[trial.shape].append(trial)
                if len(alike := by_shape[trial.shape]) == TRIALS:
                    if trial.shape.outline == original.outline:
                        return way, alike
                    fallbacks.append((way, alike))
        if not fallbacks:
            raise TooFew(failures)
        return fallbacks[0]

    def _draws(
        self, way: Way, name: str, reach: int, count: int, failures: Counter[str]
    ) -> Iterator[Variant]:
        for attempt in range(count):
            dice = Dice(f"{self.seed}/{name}/{attempt}", self.settings, reach)
            try:
                yield self._sound(way(dice, self.problem))
            except Unfair as failure:
                failures[str(failure)] += 1
            except InputError as error:
                failures[f"a sound problem ({error.where})"] += 1

    def _sound(self, drawn: Problem) -> Variant:
        """The draw as read back from its file, if it is neither degenerate nor trivial."""
        drawn = replace(drawn, story=told(self.settings, drawn, self.options))
        source = as_source(drawn, self.source, [q.answer or "" for q in self.asked])
        problem = read_problem(source)
        fairness.check_ranges(s := Sheet(problem), self.settings)
        if self.is_by_hand:
            fairness.check_separation(s, self.original)
        solution = Solution(problem, self.options)
        s = solution.sheet
        fairness.check_answers(s, self.asked)
        if self.is_by_hand:
            fairness.check_roots(s, self.asked)
        signature = fairness.signature(s, graded_cells(s, self.asked))
        return Variant(source, solution, fairness.shape(s, self.asked), signature)

    def _height(self, variant: Variant) -> int:
        return fairness.height(variant.solution.sheet, self.asked) if self.is_by_hand else 0

    def _outcomes(self, variant: Variant) -> Iterator[Outcome]:
        s = variant.solution.sheet
        return outcomes(s, graded_cells(s, self.asked) if self.is_by_hand else {})

    def _telling(self, trials: Sequence[Variant]) -> set[tuple[str, str, str]]:
        """A slip that spoils an answer in no trial cannot spoil it, as a dropped equal prior."""
        found = Counter(o.key for trial in trials for o in self._outcomes(trial) if o.wrong)
        return {key for key, count in found.items() if count > 1}

    def _passed(self, variant: Variant, others: Sequence[Signature], reach: int) -> Variant:
        is_small = self._height(variant) <= self.tallest * 4**reach
        demand(variant.shape == self.shape, "the same shape of boundary")
        demand(is_small, "numbers as small as the others'")
        demand(
            is_distinct(variant.signature, others, reach), "answers that differ from the others'"
        )
        found = []
        for outcome in self._outcomes(variant):
            is_hidden = not outcome.wrong and outcome.key in self.telling
            demand(not is_hidden, f"a wrong answer from the slip {outcome.slip}")
            found += [outcome] * bool(outcome.wrong)
        report = variant.solution.simulate(only_asked=True)
        demand(report.agrees is not False, "agreement with the NumPy check")
        return replace(variant, outcomes=tuple(found))


def is_distinct(signature: Signature, others: Sequence[Signature], reach: int) -> bool:
    """Most answers must differ; once the plainest numbers are used up, at least one."""
    shares = (fairness.copies(signature, other) for other in others)
    return all(share < 1 and (share <= 0.5 or reach > 0) for share in shares)
