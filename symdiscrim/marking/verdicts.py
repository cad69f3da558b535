"""What is said of a statement."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from symdiscrim.core.forms import Form
from symdiscrim.core.sheet import Ref
from symdiscrim.core.writing.steps import Inline, Say

MOST_SAID = 12  # sentences beside one line


class Verdict(StrEnum):
    """From the best to the worst."""

    CORRECT = "correct"
    ROUNDED = "rounded"
    CONVENTION = "convention"
    FOLLOWS = "follows"
    UNCHECKED = "unchecked"
    WRONG = "wrong"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def is_right(self) -> bool:
        return self.rank < Verdict.FOLLOWS.rank


_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


def worst(*verdicts: Verdict) -> Verdict:
    return max(verdicts, key=_RANKS.__getitem__)


def to_digits(verdict: Verdict, is_rounded: bool) -> Verdict:
    return worst(verdict, Verdict.ROUNDED) if is_rounded else verdict


@dataclass(frozen=True)
class Entry:
    """The verdict on what one line of a statement claims. `refs` are the cells that it states."""

    line: int
    verdict: Verdict
    comment: tuple[Say, ...] = ()
    refs: tuple[Ref, ...] = ()
    slips: tuple[str, ...] = ()
    source: str = ""
    form: Form | None = None  # the source, as it was read
    is_general: bool = False  # a formula for the cells, whose values are still to be put in

    @property
    def quantity(self) -> str | None:
        return next((ref.quantity.answer or ref.quantity.name for ref in self.refs), None)


def note(name: str, /, **args: Inline) -> Say:
    return Say(f"check.{name}", args)


def unchecked(line: int, reason: str, /, **args: Inline) -> Entry:
    return Entry(line, Verdict.UNCHECKED, (note(reason, **args),))


def supposition(line: int) -> Entry:
    return Entry(line, Verdict.CORRECT, (note("supposition"),))


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each line, with the worst verdict of its links and all their comments."""
    lines: dict[int, list[Entry]] = {}
    for entry in entries:
        lines.setdefault(entry.line, []).append(entry)
    return [_as_one(line, links) for line, links in lines.items()]


def _as_one(line: int, links: list[Entry]) -> Entry:
    verdict = worst(*[link.verdict for link in links])
    minor = (Verdict.CORRECT, Verdict.FOLLOWS)
    told = [link for link in links if link.verdict == verdict or link.verdict not in minor]
    said = [sentence for link in told for sentence in link.comment]
    comment = tuple(islice((new for i, new in enumerate(said) if new not in said[:i]), MOST_SAID))
    refs = dict.fromkeys(ref for link in links for ref in link.refs)
    slips = dict.fromkeys(slip for link in links for slip in link.slips)
    is_general = all(link.is_general for link in links if link.refs)
    return Entry(line, verdict, comment, tuple(refs), tuple(slips), is_general=is_general)
