"""The decisions in a review that a person has filled in."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from symdiscrim.core.errors import InputError, words
from symdiscrim.exams.grading.decisions import AUTO, Decision, Decisions
from symdiscrim.exams.grading.hand_in import HandIn
from symdiscrim.exams.grading.paper_parts import PaperPart
from symdiscrim.exams.grading.review import tag_of
from symdiscrim.exams.roster import comparable
from symdiscrim.methods.parts import plain_marks
from symdiscrim.reading.files import at_line
from symdiscrim.reading.tables.records import read_records

Row = Mapping[str, str]
_KEY = re.compile(r"(?P<tag>k\w+)-(?P<script>\w+)-(?P<times_decided>\d{1,6})")


class Reviews:
    def __init__(
        self, handed: Sequence[HandIn], parts: Sequence[PaperPart], stored: Decisions, lang: str
    ) -> None:
        self.stored, self.lang = stored, lang
        self.scripts = {each.id: each.digest for each in handed}
        self.parts = {_plain(name): part for part in parts for name in (part.column, part.name)}
        self.tags = {tag_of(id, part): (id, part) for id in self.scripts for part in parts}
        numbers = {_plain(each.student.number): each.id for each in handed if each.student}
        self.students = numbers | {_plain(id): id for id in self.scripts}

    def decisions(self, paths: Iterable[Path]) -> list[Decision]:
        """Those that are new. Nothing is taken unless every row is sound."""
        found: dict[tuple[str, str, str], tuple[str, Decision]] = {}
        for where, row in (each for path in paths for each in self._rows(path)):
            if new := self._decision(row, where):
                first, old = found.setdefault((new.student, new.part, new.script), (where, new))
                if old != new:
                    why = words("it decides the same part as {other}, but differently", other=first)
                    raise InputError(where, why, "Keep one or the other.")
        return [decision for _, decision in found.values()]

    @staticmethod
    def changes(new: Iterable[Decision], stored: Decisions) -> list[Decision]:
        """Those that change anything. A comment by itself leaves the earlier award as it is."""
        found = []
        for each in new:
            last = stored.on(each.student, each.part, each.script)
            each = replace(last, comment=each.comment) if last and not each.award else each
            if each != last:
                found.append(each)
        return found

    def holds_news(self, path: Path) -> bool:
        try:
            return bool(self.decisions([path]))
        except InputError:  # taking it will say what is wrong
            return True

    def _rows(self, path: Path) -> Iterator[tuple[str, Row]]:
        table, needed = read_records(path, "award", self.lang), {"student", "part", "award"}
        top = next((line for line in table if needed <= set(map(comparable, table[line]))), None)
        if top is None:
            why = "it has no row that heads the columns student, part and award"
            raise InputError(path.name, why, "Fill in the review.csv that `mark` wrote.")
        for line in (line for line in table if line > top):
            row = dict(zip(map(comparable, table[top]), table[line], strict=False))
            if row.get("award") or row.get("comment"):
                yield at_line(path.name, line), row

    def _decision(self, row: Row, where: str) -> Decision | None:
        """None for a row that was taken before, so that an old file undoes no later decision."""
        key = _KEY.fullmatch(row.get("key", ""))
        student, part = self._student(row, key, where), self._part(row, key, where)
        is_copy = key and key["tag"] in self.tags and key["tag"] != tag_of(student, part)
        key, shown = (None, None) if is_copy else (key, _number(row.get("out_of", "")))
        is_current = shown is None or plain_marks(shown) == plain_marks(part.out_of)
        out_of = part.out_of if is_current or shown is None else shown
        award = read_award(row.get("award", ""), out_of, where)
        comment = read_comment(row.get("comment", ""))
        script = key["script"] if key else self.scripts[student]
        new = Decision(student, part.column, script, award, str(out_of), comment)
        history = self.stored.about(student, part.column)
        since = history[int(key["times_decided"]) :] if key else history[-1:]
        repeated = [d for d in since if d.comment == comment and award in (d.award, "")]
        if not key and shown is None and any(d.out_of != new.out_of for d in repeated):
            why = "this award was taken before, when the part had other marks"
            raise InputError(where, why, "Remove the row, or add a column `out_of` to say which.")
        return None if any(d.out_of == new.out_of for d in repeated) else new

    def _student(self, row: Row, key: re.Match[str] | None, where: str) -> str:
        """The key names a student whose id a spreadsheet has spoilt, or a script since renamed."""
        typed = row.get("student", "").removeprefix("'")
        keyed = self.tags[key["tag"]][0] if key and key["tag"] in self.tags else None
        if typed in self.scripts:
            return typed
        known = self.students.get(_plain(typed))
        if keyed and _plain(typed) == _plain(keyed):
            found = [keyed]
        elif keyed and known is None:
            found = [keyed] if _is_mangled(typed) else []
        elif typed and known is not None:
            found = [known]
        else:
            found = [id for id, script in self.scripts.items() if key and script == key["script"]]
        if len(found) != 1:
            why = words("there is no student or script {student}", student=typed)
            raise InputError(
                where, why, "Give the id as marks.csv has it, and name all the scripts."
            )
        return found[0]

    def _part(self, row: Row, key: re.Match[str] | None, where: str) -> PaperPart:
        typed = row.get("part", "").removeprefix("'")
        if _plain(typed) in self.parts:
            return self.parts[_plain(typed)]
        if key and key["tag"] in self.tags and _is_mangled(typed):
            return self.tags[key["tag"]][1]
        names = ", ".join(dict.fromkeys(each.name for each in self.parts.values()))
        why = words("the paper has no part {part}", part=typed)
        raise InputError(where, why, words("Use one of: {names}", names=names))


def _plain(name: str) -> str:
    return re.sub(r"[\s()]", "", comparable(name)).lstrip("0")


def _is_mangled(cell: str) -> bool:
    """Whether a spreadsheet may have made it of other text: 2.02E+11, a date, or ?? for kanji."""
    return bool(re.search(r"\?|\dE\+\d|\d[-/.:月]\w|\w[-/.]\d", cell))


def _number(cell: str) -> Fraction | None:
    text = unicodedata.normalize("NFKC", cell).replace(",", ".")
    return Fraction(text) if re.fullmatch(r"\d{1,6}(\.\d{0,20})?|\.\d{1,20}", text) else None


def read_award(cell: str, out_of: Fraction, where: str) -> str:
    """A mark that is shown rounded, as 0.67 is for ⅔, may be typed so."""
    if comparable(cell) in (AUTO, ""):
        return comparable(cell)
    award = _number(cell)
    if award is not None and award == Fraction(plain_marks(out_of)):
        return str(out_of)
    if award is None or award > out_of:
        why = words(
            "the award {award} is not a number from 0 to {most}",
            award=cell,
            most=plain_marks(out_of),
        )
        raise InputError(where, why, 'Write such as 1.5, or "auto" to accept our mark.')
    return str(award)


def read_comment(comment: str) -> str:
    """Excel and Word leave control characters at the ends of lines, and no document takes them."""
    lines = comment.replace("_x000D_", "").splitlines()
    return "\n".join(re.sub(r"[\x00-\x1f]", " ", line) for line in lines if line.strip())
