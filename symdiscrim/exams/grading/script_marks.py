"""Marking one script: its marks, its feedback, and what the teacher must look at."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.writing.steps import Document, Part, Say, say
from symdiscrim.documents import phrase
from symdiscrim.documents.refusals import translated
from symdiscrim.exams.folder import Exam
from symdiscrim.exams.grading.awards import Award, marks_given, marks_pending
from symdiscrim.exams.grading.problem_marks import Model, ProblemMarks, Query, read_model
from symdiscrim.exams.grading.scripts import hinted_variants, named_variants, numbers_in
from symdiscrim.exams.grading.sections import Section, sections
from symdiscrim.exams.output.tables import part_name
from symdiscrim.exams.workers import Draft, draft
from symdiscrim.marking import read_work
from symdiscrim.marking.binding.findings import Finding
from symdiscrim.marking.parts import ScriptInParts
from symdiscrim.marking.script.files import normalised

MOST_MODELS_KEPT = 16
MOST_VARIANTS_TRIED = 6
PLAIN_FIT = 3  # so many right values do not fit the wrong variant by chance


@dataclass(frozen=True)
class Result:
    """`awards` has a list for each problem, and is empty if the script could not be marked."""

    student: str
    variant: int | None = None
    awards: list[list[Award]] = field(default_factory=list)
    slips: frozenset[str] = frozenset()
    queries: list[Query] = field(default_factory=list)
    feedback: Draft = ""

    @property
    def marks(self) -> Fraction | None:
        return marks_given(chain(*self.awards)) if self.awards else None

    @property
    def pending(self) -> Fraction:
        return marks_pending(chain(*self.awards))


class _Fitted(NamedTuple):
    """A script, cut into problems and set against one variant."""

    number: int
    sections: list[Section]
    scripts: list[ScriptInParts]
    fit: int  # the count of values that are right for this variant


class Examiner:
    """Marks the scripts of one exam. What it works out for a variant serves the next script too."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self._models = lru_cache(MOST_MODELS_KEPT)(self._read_models)

    def mark(self, script: tuple[str, Path]) -> Result:
        """A fault of ours is reported for that script, so that the others are still marked."""
        student, path = script
        try:
            text = normalised(read_work(path, self.exam.options.lang), str(path))
            return self._best(student, student.removesuffix(path.suffix), text)
        except InputError as error:
            reason = (
                InputError("", error.why, error.fix).message
                if error.fix
                else words("{why}.", why=error.why)
            )
        except Exception as error:
            reason = words("it could not be marked ({error})", error=repr(error))
        return Result(student, queries=[Query(0, "", translated(reason, self.exam.options.lang))])

    def _read_models(self, number: int) -> list[Model]:
        return [read_model(self.exam.problem(number, i)) for i in range(len(self.exam.schemes))]

    def _best(self, student: str, name: str, text: str) -> Result:
        """Mark against the variant that the script names, unless its numbers fit another."""
        every = range(1, self.exam.count + 1)
        named = sorted(named_variants(name, text).intersection(every))
        hinted = hinted_variants(name)
        tried = self._tried(text, named, sorted(hinted.intersection(every)))
        best, *others = sorted(tried.values(), key=lambda each: -each.fit)
        lead = best.fit - max((each.fit for each in others), default=0)
        named = named or [n for n in hinted if n in tried and tried[n].fit >= best.fit]
        if len(named) == 1 and lead < PLAIN_FIT:
            return self._marked(student, tried[named[0]])
        if not (lead >= PLAIN_FIT or len(every) == 1 or (best.number in named and lead > 0)):
            fix = 'Put a line such as "Variant 7" at its top, or v07 in its name.'
            raise InputError("", "neither its words nor its numbers show which variant it is", fix)
        if named and best.number not in named:
            said = say("exam.other_variant", named=tuple(named), number=best.number)
            return self._marked(student, best, Query(0, "", self._phrase(said)))
        return self._marked(student, best)

    def _tried(self, text: str, named: list[int], hinted: list[int]) -> dict[int, _Fitted]:
        """The variants that it names, and the likeliest others if none of those plainly fits."""
        tried = {number: self._fitted(number, text) for number in named[:MOST_VARIANTS_TRIED]}
        if any(each.fit >= PLAIN_FIT for each in tried.values()):
            return tried
        untried = [n for n in dict.fromkeys([*hinted, *self._by_numbers(text)]) if n not in tried]
        return tried | {n: self._fitted(n, text) for n in untried[:MOST_VARIANTS_TRIED]}

    def _by_numbers(self, text: str) -> list[int]:
        """The variants, in order of how many of their givens the script holds."""
        written = numbers_in(text)
        return sorted(self._givens, key=lambda number: -len(self._givens[number] & written))

    @cached_property
    def _givens(self) -> dict[int, set[str]]:
        return {n: numbers_in(self._problem_text(n)) for n in range(1, self.exam.count + 1)}

    def _problem_text(self, number: int) -> str:
        paths = (self.exam.problem(number, i) for i in range(len(self.exam.schemes)))
        return " ".join(path.read_text("utf-8", "replace") for path in paths if path.exists())

    def _fitted(self, number: int, text: str) -> _Fitted:
        models = self._models(number)

        def locate(problem: int, work: str) -> list[int]:
            right = ScriptInParts(models[problem - 1].keys, work).plain.right
            sure = (f for f in right if f.match and (f.match.is_named or f.claim.is_worked))
            return [f.claim.line for f in (*sure, *filter(_is_distinctive, right))]

        found = sections(text, len(models), locate)
        scripts = [ScriptInParts(m.keys, part.work) for m, part in zip(models, found, strict=True)]
        fit = sum(
            len({f.cells for f in each.plain.right if _is_distinctive(f)}) for each in scripts
        )
        return _Fitted(number, found, scripts, fit)

    def _marked(self, student: str, checked: _Fitted, *queries: Query) -> Result:
        exam, earned, asked = self.exam, [], list(queries)
        parts: list[Part] = []
        slips: frozenset[str] = frozenset()
        for i, model in enumerate(self._models(checked.number)):
            script = checked.scripts[i]
            marks = ProblemMarks(model, exam.schemes[i], checked.sections[i], script, exam.options)
            earned.append(marks.awards)
            asked += (replace(q, part=q.part and part_name(i, q.part)) for q in marks.queries)
            slips |= {slip for entry in script.report.entries for slip in entry.slips}
            parts += [marks.table(i + 1), *script.report.document.parts]
        has_work = any(section.work.strip() for section in checked.sections)
        if has_work and not asked and not marks_given(chain(*earned)):
            asked.append(Query(0, "", self._phrase(say("exam.no_marks"))))
        title = say("exam.feedback", student=student, number=checked.number)
        feedback = draft(Document(title, tuple(parts)), exam.format, exam.options)
        return Result(student, checked.number, earned, slips, list(dict.fromkeys(asked)), feedback)

    def _phrase(self, said: Say) -> str:
        return phrase(said, self.exam.options)


def _is_distinctive(finding: Finding) -> bool:
    """Whether a right value is too particular to fit another problem by chance."""
    match, claim = finding.match, finding.claim
    is_value = match is not None and bool(match.cells) and not match.is_general
    return is_value and (claim.is_distinctive or claim.condition is not None)
