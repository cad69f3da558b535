"""A student's work as `mark` judges it, told without giving a value away."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from symdiscrim.core.sheet import QUANTITIES, Ref, Sheet
from symdiscrim.core.writing.derivation import symbol
from symdiscrim.core.writing.steps import Inline, Step, paragraph, say
from symdiscrim.exams.grading.awards import Award, marks_given
from symdiscrim.exams.grading.problem_marks import ProblemMarks
from symdiscrim.exams.grading.sections import sections
from symdiscrim.marking.credit import Credit
from symdiscrim.marking.key.cells import cells_of
from symdiscrim.marking.parts import ScriptInParts
from symdiscrim.marking.verdicts import Entry, Verdict, merged
from symdiscrim.web.practising import hints
from symdiscrim.web.practising.echo import echoes
from symdiscrim.web.practising.exercise import Exercise, Work
from symdiscrim.web.request import Reply

MOST_CELLS_NAMED = 6


class Attempt:
    def __init__(self, exercise: Exercise, work: Work) -> None:
        self.exercise, self.work, model = exercise, work, exercise.model
        (section,) = sections(work.script, 1, lambda problem, text: ())
        self.script = ScriptInParts(model.keys, section.work)
        self.marks = ProblemMarks(model, exercise.parts, section, self.script, exercise.options)
        self.entries = {entry.line: entry for entry in merged(self.script.report.entries)}

    @cached_property
    def _credits(self) -> dict[Sheet, Credit]:
        pieces = self.script.pieces.items()
        return {s: Credit(piece.script.blame, piece.shows_working) for s, piece in pieces}

    def credit(self, part: int) -> Credit:
        """What the work has shown of the cells of this part's givens."""
        keys = self.exercise.model.keys
        return self._credits.get(keys.tasks[part].sheet) or self._credits[keys.plain.sheet]

    def unanswered(self, part: int) -> list[Award]:
        """The answers of this part that have not earned all their marks."""
        asked = (item for item in self.exercise.parts[part].items if item.answer and item.is_answer)
        return [award for item in asked if (award := self.marks.awards[item]).marks < item.marks]

    def json(self) -> Reply:
        read = echoes(self.exercise, self.work, self.script.plain.passages)
        return {
            "parts": [
                {
                    **self._progress(part),
                    "lines": [read[n] | self._verdict(part, n) for n in self.work.lines_of(part)],
                }
                for part in range(len(self.work.texts))
            ]
        }

    def _verdict(self, part: int, line: int) -> Reply:
        """`help` names the first hint on the line. A line that claims nothing has no verdict."""
        if not (entry := self.entries.get(line)):
            return {"verdict": None, "comment": "", "help": None}
        said = [*hints.told_at_once(entry), *self._withheld(part, line)]
        first = next(hints.on_line(self, part, line), None)
        return {
            "verdict": entry.verdict.value,
            "comment": self._html(said),
            "help": first and first.kind,
        }

    def _withheld(self, part: int, line: int) -> Iterator[Inline]:
        """Why a right value earns no marks yet."""
        doubts = (d for d in self.credit(part).withheld if d.finding.claim.line == line)
        return (say(f"practise.{reason}") for reason in dict.fromkeys(d.reason for d in doubts))

    def _progress(self, part: int) -> Reply:
        """The marks are those that need no person, and `out_of` is 0 in a part of prose alone."""
        items = [item for item in self.exercise.parts[part].items if not item.is_prose]
        state = self._state(part) if items else "prose"
        said = list(self._missing(part)) if self.work.texts[part] else []
        if state in ("complete", "followed") and not self.work.texts[part]:
            said.append(say("practise.implied"))
        if (own := self.exercise.model.tasks[part].part).has_prose:
            said.append(
                say("practise.proof_unchecked" if own.derive else "practise.prose_unchecked")
            )
        first = next(hints.on_part(self, part), None)
        return {
            "state": state,
            "marks": float(marks_given(self.marks.awards[item] for item in items)),
            "out_of": float(sum(item.marks for item in items)),
            "comment": self._html(said),
            "help": first and first.kind,
        }

    def _state(self, part: int) -> str:
        """A part is "followed" if it is answered, but from a mistake or beside one."""
        if self.unanswered(part):
            return "open"
        task, credit = self.exercise.model.keys.tasks[part], self.credit(part)
        cells = (ref for quantity in task.asked for ref in cells_of(task.sheet, quantity))
        is_carried = any(ref in credit.earned and ref not in credit.right for ref in cells)
        has_mistake = any(entry.verdict is Verdict.WRONG for entry in self.entries_of(part))
        return "followed" if is_carried or has_mistake else "complete"

    def entries_of(self, part: int) -> list[Entry]:
        return [self.entries[line] for line in self.work.lines_of(part) if line in self.entries]

    def _missing(self, part: int) -> Iterator[Inline]:
        for award in self.unanswered(part):
            name = say(f"ask.{award.item.answer}")
            if not award.marks:
                yield say("practise.missing", name=name)
            elif lacking := self._lacking(part, award):
                s = self.exercise.model.tasks[part].sheet
                yield say("practise.missing", name=tuple(symbol(s, ref) for ref in lacking))
            else:
                yield say("practise.partly", name=name)

    def _lacking(self, part: int, award: Award) -> list[Ref]:
        """The cells of a partly given answer that are missing, if they are few and have symbols."""
        credit, quantity = self.credit(part), QUANTITIES[award.item.quantity]
        cells = cells_of(credit.key.sheet, quantity)
        lacking = [ref for ref in cells if ref not in credit.earned]
        is_named = quantity.symbol is not None and len(cells) > 1
        return lacking if is_named and len(lacking) <= MOST_CELLS_NAMED else []

    def _html(self, said: list[Inline]) -> str:
        return self.exercise.html([Step(paragraph(*said))]) if said else ""


attempt_at = lru_cache(2)(Attempt)  # a hint is asked for on work that has just been judged
