"""The verdict on a line, and the entry that reports it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from symdiscrim.core.forms import Form
from symdiscrim.core.sheet import Ref
from symdiscrim.core.writing.steps import Inline, Say

MOST_SAID = 12  # sentences beside one line


class Verdict(StrEnum):
    """A line with several claims gets the verdict that comes last here."""

    STATED = "stated"
    CORRECT = "correct"
    ROUNDED = "rounded"
    CONVENTION = "convention"
    FOLLOWS = "follows"
    UNCHECKED = "unchecked"
    DIFFERS = "differs"
    WRONG = "wrong"

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)

    @property
    def is_right(self) -> bool:
        return self.rank < Verdict.FOLLOWS.rank

    @property
    def is_undecided(self) -> bool:
        return self in (Verdict.UNCHECKED, Verdict.DIFFERS)


@dataclass(frozen=True)
class Entry:
    """The verdict on what one line of a statement claims. `refs` are the cells that it is about."""

    line: int
    verdict: Verdict
    comment: tuple[Say, ...] = ()
    refs: tuple[Ref, ...] = ()
    slips: tuple[str, ...] = ()
    source: str = ""
    form: Form | None = None  # the source, as it was read
    part: str = ""  # the label of the part that it stands under

    @property
    def quantity(self) -> str | None:
        return next((ref.quantity.answer or ref.quantity.name for ref in self.refs), None)


def note(name: str, /, **args: Inline) -> Say:
    return Say(f"check.{name}", args)


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each line, with the worst verdict of its claims and their comments."""
    lines: dict[int, list[Entry]] = {}
    for entry in entries:
        lines.setdefault(entry.line, []).append(entry)
    return [_as_one(line, lines[line]) for line in sorted(lines)]


def _as_one(line: int, parts: list[Entry]) -> Entry:
    parts = sorted(parts, key=lambda part: -part.verdict.rank)
    told = [part for part in parts if part.verdict in (parts[0].verdict, Verdict.UNCHECKED)]
    said = [sentence for part in told for sentence in part.comment]
    comment = tuple(islice((new for i, new in enumerate(said) if new not in said[:i]), MOST_SAID))
    refs = dict.fromkeys(ref for part in parts for ref in part.refs)
    slips = dict.fromkeys(slip for part in parts for slip in part.slips)
    return Entry(line, parts[0].verdict, comment, tuple(refs), tuple(slips))
