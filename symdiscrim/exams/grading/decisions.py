"""What people have decided about marks. The exam folder keeps every decision that was ever made."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from symdiscrim.core.files import write_whole
from symdiscrim.exams.folder import reading_record
from symdiscrim.exams.grading.hand_in import HandIn
from symdiscrim.exams.grading.turns import turn
from symdiscrim.methods.parts import plain_marks

STORE = "decisions.json"
AUTO = "auto"
_as_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True)
class Decision:
    """A decision on one part of one script, which is known by its digest.

    `award` is a fraction out of `out_of`, or AUTO to accept our mark, or empty for a mere comment.
    With neither an award nor a comment, it takes back the decision before it.
    """

    student: str
    part: str  # its column
    script: str
    award: str
    out_of: str
    comment: str = ""

    @property
    def shown(self) -> str:
        return self.award if self.award in (AUTO, "") else plain_marks(Fraction(self.award))

    def marks(self, ours: Fraction | None, out_of: Fraction) -> Fraction | None:
        """Under a changed scheme an award keeps its share of the part."""
        if self.award in (AUTO, ""):
            return ours if self.award else None
        return Fraction(self.award) * out_of / (Fraction(self.out_of) or 1)


class Decisions:
    """In the order in which they were made."""

    def __init__(self, made: Iterable[Decision] = ()) -> None:
        self.made = list(made)
        self._about: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        for decision in self.made:
            self._about[decision.student, decision.part].append(decision)

    def about(self, student: str, part: str) -> Sequence[Decision]:
        return self._about.get((student, part), ())

    def on(self, student: str, part: str, script: str) -> Decision | None:
        """The last one that was made for this very script, unless it was taken back."""
        own = [each for each in self.about(student, part) if each.script == script]
        return own[-1] if own and (own[-1].award or own[-1].comment) else None

    def outdated(self, student: str, part: str, script: str) -> Decision | None:
        """The last one that stands for any other script of this student."""
        others = (d for d in reversed(self.about(student, part)) if d.script != script)
        return next((d for d in others if self.on(student, part, d.script) is d), None)

    def following(self, scripts: Mapping[str, str]) -> "Decisions":
        """A script that was renamed keeps its decisions. `scripts` holds each student's digest."""
        owners = {script: student for student, script in scripts.items()}
        sole = {script for script, count in Counter(scripts.values()).items() if count == 1}
        sole -= {HandIn("").digest}  # an absence is no script
        return Decisions(
            replace(each, student=owners[each.script])
            if each.student not in scripts and each.script in sole
            else each
            for each in self.made
        )


def read_decisions(folder: Path) -> Decisions:
    path = folder / STORE
    with reading_record(path):
        rows = json.loads(path.read_bytes())["decisions"] if path.exists() else []
        made = [Decision(**row) for row in rows]
        for each in {(each.award, each.out_of): each for each in made}.values():
            each.marks(None, Fraction(each.out_of))
    return Decisions(made)


def record(
    folder: Path, scripts: Mapping[str, str], decide: Callable[[Decisions], Sequence[Decision]]
) -> Decisions:
    """Add what `decide` makes of the decisions so far, while nobody else can add any.

    Both it and the caller get them as they apply to `scripts`, which holds each student's digest.
    """
    with turn(folder, "decisions"):
        store = read_decisions(folder)
        if added := decide(store.following(scripts)):
            store = Decisions([*store.made, *added])
            rows = ",\n".join(map(_as_json, map(vars, store.made)))
            write_whole(folder / STORE, f'{{"version": 1, "decisions": [\n{rows}\n]}}\n')
    return store.following(scripts)
