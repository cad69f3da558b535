"""A student's marks, part by part: ours, and what a person has made of them."""

from dataclasses import dataclass
from fractions import Fraction

from symdiscrim.core.writing.steps import Inline
from symdiscrim.documents import Options, phrase
from symdiscrim.exams.grading.decisions import Decision
from symdiscrim.exams.grading.paper_parts import PaperPart
from symdiscrim.exams.roster import Student
from symdiscrim.exams.workers import Draft


class Reason(str):
    """A sentence in the exam's language. The page writes what was `said` in its own."""

    said: Inline


def reason(said: Inline, options: Options) -> Reason:
    text = Reason(phrase(said, options))
    text.said = said
    return text


@dataclass(frozen=True)
class Query:
    """Something for the teacher to judge. Line 0 stands for the whole script."""

    line: int
    source: str
    reason: str
    part: str = ""  # such as 1d


@dataclass(frozen=True)
class PartMarks:
    """`ours` is None if we could not mark it. `doubtful` marks were not given, but may be due."""

    part: PaperPart
    ours: Fraction | None = None
    doubtful: Fraction = Fraction()
    queries: tuple[Query, ...] = ()
    work: str = ""
    model: str = ""
    decision: Decision | None = None
    outdated: Decision | None = None  # the last decision, if the script has changed since
    times_decided: int = 0

    @property
    def awarded(self) -> Fraction | None:
        return self.decision.marks(self.ours, self.part.out_of) if self.decision else None

    @property
    def marks(self) -> Fraction | None:
        return self.ours if self.awarded is None else self.awarded

    @property
    def comment(self) -> list[str]:
        """The lines of the teacher's comment."""
        return self.decision.comment.splitlines() if self.decision else []

    @property
    def is_open(self) -> bool:
        return bool(self.queries) and self.awarded is None

    @property
    def pending(self) -> Fraction:
        return self.doubtful if self.awarded is None else Fraction()


@dataclass(frozen=True)
class Result:
    """`whole` is the script as one part. A mark decided for it replaces the sum of the others."""

    student: str
    enrolled: Student | None
    script: str  # its digest
    files: tuple[str, ...]
    parts: list[PartMarks]
    whole: PartMarks
    variant: int | None = None
    slips: frozenset[str] = frozenset()
    feedback: Draft = ""
    has_unread: bool = False  # a picture or a file may hold work that no part shows

    @property
    def is_overridden(self) -> bool:
        return self.whole.awarded is not None

    @property
    def marks(self) -> Fraction | None:
        """None for an absent student, and for a script of which nothing is marked yet."""
        marked = [each.marks for each in self.parts if each.marks is not None]
        return self.whole.awarded if self.is_overridden or not marked else sum(marked, Fraction())

    @property
    def open_parts(self) -> list[PartMarks]:
        every = [] if self.is_overridden else [*self.parts, self.whole]
        return [each for each in every if each.is_open]

    @property
    def pending(self) -> Fraction:
        return sum((each.pending for each in self.open_parts), Fraction())

    @property
    def queries(self) -> list[Query]:
        return [query for each in self.open_parts for query in each.queries]

    @property
    def is_absent(self) -> bool:
        return not self.files and self.marks is None

    @property
    def is_final(self) -> bool:
        return self.marks is not None and not self.open_parts
