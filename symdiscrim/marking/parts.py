"""A script on a question in parts. Each part is marked against the key of its own givens."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.steps import Inline, say
from symdiscrim.marking.binding.findings import Finding
from symdiscrim.marking.key.answer_key import Key, whole_of
from symdiscrim.marking.key.cells import refs_in
from symdiscrim.marking.marker import Script, value_of
from symdiscrim.marking.report import Missing, Report
from symdiscrim.marking.script import Passage
from symdiscrim.marking.steps.claims import Step
from symdiscrim.marking.verdicts import Entry, Verdict
from symdiscrim.methods.agreement import check_agreement
from symdiscrim.methods.parts import is_unchanged, tasks_of
from symdiscrim.methods.plan import open_sheet
from symdiscrim.methods.stepwise.selection import all_variables


class Keys:
    """The key to a problem, and one more for each part that changes its givens."""

    def __init__(self, problem: Problem | None, is_set_by_us: bool = False) -> None:
        s = open_sheet(problem) if problem else None
        if s:
            check_agreement(all_variables(s))
        self.tasks = tasks = tasks_of(s) if s else []
        self.plain = Key(problem, s, is_set_by_us, tasks)
        self.changed = {
            i: Key(task.part.problem, task.sheet, is_set_by_us, tasks)
            for i, task in enumerate(tasks)
            if task.part.problem and task.asked
        }

    def is_plain(self, passage: Passage) -> bool:
        """Whether it is working on the problem's own givens. So is all before the first label."""
        task = self.tasks[passage.part] if self.tasks and passage.part is not None else None
        return task is None or (task.sheet is self.plain.sheet and bool(task.asked))


@dataclass(frozen=True)
class Piece:
    """The script against one key. With a `part`, its other lines only supply earlier values."""

    script: Script
    part: int | None = None
    before: Sequence[Entry] = ()  # the part's lines that would be right without its change

    def owns(self, finding: Finding) -> bool:
        return self.part is None or finding.claim.passage.part == self.part

    @property
    def entries(self) -> list[Entry]:
        labels, entries = self.script.key.labels, self.script.report.entries
        own = [e for e in entries if self.part is None or e.part == labels[self.part]]
        before = {(entry.line, entry.source): entry for entry in self.before}
        judged = [_in_view_of(entry, before.pop((entry.line, entry.source), None)) for entry in own]
        return [*judged, *(entry for entry in before.values() if entry.form)]


def _in_view_of(entry: Entry, before: Entry | None) -> Entry:
    """A line that was right before the change is either quoted, or has overlooked the change."""
    if before and entry.verdict is Verdict.WRONG:
        return replace(entry, comment=(*entry.comment[:1], say("parts.change_ignored")), slips=())
    return before if before and entry.verdict.is_undecided else entry


class ScriptInParts:
    """`plain` is all the work on the problem's own givens."""

    def __init__(self, keys: Keys, text: str, name: str = "") -> None:
        self.keys, self._text, self._name = keys, text, name
        self.plain = Script(keys.plain, text, name, keys.is_plain)
        self.is_labelled = any(passage.part is not None for passage in self.plain.passages)

    @property
    def is_placed(self) -> bool:
        """Whether we know, of every line, which givens it works from."""
        kinds = {task.sheet if task.asked else None for task in self.keys.tasks}
        return self.is_labelled or len(kinds) < 2

    @cached_property
    def pieces(self) -> dict[Sheet, Piece]:
        found = {self.keys.plain.sheet: Piece(self.plain)}
        for part, key in self.keys.changed.items():
            found[key.sheet] = self._changed(part, key) if self.is_labelled else self._whole(key)
        return found

    def _whole(self, key: Key) -> Piece:
        return Piece(Script(key, self._text, self._name))

    def _changed(self, part: int, key: Key) -> Piece:
        """The part's own lines, after those earlier ones that its change leaves true.

        It may also quote a value from before the change, as in "f(x₀) = 1 < log 5".
        """
        keys, text = self.keys, self._text
        before = Script(keys.plain, text, self._name, lambda p: keys.is_plain(p) or p.part == part)
        own = [f for f in before.blame.findings if f.claim.passage.part == part]
        quoted = [f for f in own if self._is_quoted(f, key) and f not in before.blame.proofs]
        inherited = set(self._lines_still_true(key))

        def keeps(passage: Passage) -> bool:
            return passage.part == part or (keys.is_plain(passage) and passage.line in inherited)

        script = Script(key, text, self._name, keeps)
        still_right = {value_of(f.claim) for f in script.right if f.cells}
        values = (value_of(finding.claim) for finding in quoted)
        if ignored := {value for value in values if value and value not in still_right}:
            script = Script(key, text, self._name, keeps, ignored)
        label = key.labels[part]
        right = [e for e in before.report.entries if e.part == label and e.verdict.is_right]
        return Piece(script, part, right)

    def _is_quoted(self, finding: Finding, key: Key) -> bool:
        """Whether it is an old value that the change has outdated, and no answer of this part."""
        is_answer = any(whole_of(cell) in key.answers for cell in finding.cells)
        is_value = bool(finding.claim.values and finding.cells)
        return is_value and not is_answer and not self._is_still_true(finding, key)

    def _is_still_true(self, finding: Finding, key: Key) -> bool:
        cells = [*finding.cells, *refs_in(finding.target)] if finding.target else []
        sheets = self.keys.plain.sheet, key.sheet
        return bool(cells) and all(is_unchanged(*sheets, whole_of(cell)) for cell in cells)

    def _lines_still_true(self, key: Key) -> Iterator[int]:
        for line, findings in groupby(self.plain.blame.findings, lambda f: f.claim.passage.line):
            placed = [finding for finding in findings if finding.target or not finding.claim.values]
            if placed and all(self._is_still_true(finding, key) for finding in placed):
                yield line

    def carries_mistake(self, piece: Piece) -> bool:
        """Whether an earlier mistake may reach this part by a line that it cannot inherit."""
        proofs = self.plain.blame.proofs if piece.part is not None else []
        return any(not self._is_still_true(proof, piece.script.key) for proof in proofs)

    def written_under(self, part: int) -> range:
        """The lines of this part; none if the script has no such label."""
        passages = self.plain.passages
        first = next((p.line for p in passages if p.part == part), 0)
        later = (p.line for p in passages if p.line > first and p.part != part)
        return range(first, next(later, self._text.count("\n") + 2)) if first else range(0)

    def _passage_at(self, line: int) -> Passage | None:
        passages = self.plain.passages
        index = bisect(passages, line, key=lambda passage: passage.line)
        return passages[index - 1] if index else None

    def label_at(self, line: int) -> str:
        passage, labels = self._passage_at(line), self.keys.plain.labels
        return labels[passage.part] if labels and passage and passage.part is not None else ""

    def is_in(self, piece: Piece, line: int) -> bool:
        """Whether the line stands under a part that this piece marks."""
        passage = self._passage_at(line)
        if piece.part is None:
            return passage is None or self.keys.is_plain(passage)
        return passage is not None and passage.part == piece.part

    @cached_property
    def report(self) -> Report:
        if not self.keys.tasks:
            return self.plain.report
        entries = [entry for piece in self.pieces.values() for entry in self.entries(piece)]
        entries.sort(key=lambda entry: entry.line)
        if not self.is_labelled:  # a line is right if it is right for any part
            lines = groupby(entries, lambda entry: entry.line)
            entries = [min(line, key=_fault) for _, line in lines]
        return Report(entries, list(self._missing()), self._name, list(self._notes()))

    def entries(self, piece: Piece) -> Iterator[Entry]:
        """A value that may rest on a mistake which we could not follow is not called wrong."""
        is_doubtful = self.carries_mistake(piece)
        for entry in piece.entries:
            if is_doubtful and entry.verdict is Verdict.WRONG and not _is_refuted(piece, entry):
                doubt = (say("parts.may_follow"),)
                entry = replace(entry, verdict=Verdict.DIFFERS, comment=doubt, slips=())
            yield entry

    def _missing(self) -> Iterator[Missing]:
        for task in (task for task in self.keys.tasks if task.asked):
            lacking = self.pieces[task.sheet].script.report.missing
            names = (quantity.answer or "" for quantity in task.asked)
            yield from (Missing(name, task.part.label) for name in names if name in lacking)

    def _notes(self) -> Iterator[Inline]:
        if not self.is_placed:
            yield say("parts.no_labels")
        for part in (task.part for task in self.keys.tasks if task.part.has_prose):
            key = "parts.compare_prose" if part.answer.text else "parts.prose_unchecked"
            yield say(key, label=part.label)
            yield from part.answer.paragraphs


def _fault(entry: Entry) -> tuple[bool, int]:
    """Orders the verdicts on one line from the kindest. One that states a value is preferred."""
    return not (entry.verdict.is_right and entry.refs), entry.verdict.rank


def _is_refuted(piece: Piece, entry: Entry) -> bool:
    """Whether its own arithmetic is false, whatever came before."""
    proofs = piece.script.blame.proofs
    return any(f.claim.line == entry.line and f.step is Step.REFUTED for f in proofs)
