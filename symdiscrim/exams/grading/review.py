"""The review as a spreadsheet: a row for each part, for a person to fill in."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from symdiscrim.core.writing.steps import say
from symdiscrim.documents import Options, phrase
from symdiscrim.exams.folder import Exam
from symdiscrim.exams.grading.decisions import Decision
from symdiscrim.exams.grading.paper_parts import PaperPart
from symdiscrim.exams.grading.results import PartMarks, Query, Result
from symdiscrim.exams.output.tables import Number, marks_cell
from symdiscrim.methods.parts import plain_marks

COLUMNS = [
    *("student", "line", "work", "reason", "part", "model_answer", "marks", "pending", "out_of"),
    *("award", "comment", "earlier", "same", "name", "variant", "files", "key"),
]
LONGEST_CELL = 30_000  # Excel holds 32,767 characters
MOST_REASONS = 5
_WIDE = re.compile("[\uff00-\uffef]+")
_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2,}")  # and no command of LaTeX
_IDLE_SPACE = re.compile(r"(?<!\d) | (?![-\d])")  # one between two numbers keeps them apart
Entry = tuple[Result, PartMarks]
Answer = tuple[str, str, str]


def open_rows(exam: Exam, results: Sequence[Result]) -> Iterator[list[str]]:
    """The parts in doubt in the order of the paper, with the commonest answers first."""
    entries = [(result, each) for result in results for each in result.open_parts]
    answers = [answer_of(*entry) for entry in entries]
    counts, order = Counter(answers), {each.part: i for i, each in enumerate(results[0].parts)}

    def place(row: tuple[Entry, Answer]) -> tuple[int, int, Answer]:
        (_, marks), answer = row
        return order.get(marks.part, len(order)), -counts[answer], answer

    yield COLUMNS
    for entry, answer in sorted(zip(entries, answers, strict=True), key=place):
        yield _row(exam, entry, counts[answer])


def every_row(exam: Exam, results: Sequence[Result]) -> Iterator[list[str]]:
    """Every part of every student, so that any mark can be overridden."""
    yield COLUMNS
    for result in results:
        yield from (_row(exam, (result, each), 1) for each in (*result.parts, result.whole))


def answer_of(result: Result, marks: PartMarks) -> Answer:
    """Equal for identical answers. The same words may mean something else in another variant.

    They cannot if the model answer is the same.
    """
    text = _WIDE.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), marks.work)
    if marks.part.is_prose:  # a letter by itself keeps its case, for Σ is not σ
        text = _WORD.sub(lambda word: word[0].casefold(), text).rstrip(".。")
    text = _IDLE_SPACE.sub("", " ".join(text.split()))
    is_read = text and marks.ours is not None and not result.has_unread
    model = marks.model or str(result.variant)
    return marks.part.column, text, model if is_read else result.student


def _row(exam: Exam, entry: Entry, same: int) -> list[str]:
    result, marks = entry
    last, queries = marks.decision or marks.outdated, marks.queries
    cells = {
        "student": result.student,
        "line": Number(next((query.line for query in queries if query.line), "")),
        "work": marks.work,
        "reason": "\n".join(_reason(exam, query) for query in queries[:MOST_REASONS]),
        "part": marks.part.name,
        "model_answer": marks.model if queries else "",
        "marks": marks_cell(marks.marks if marks.part.items else result.marks),
        "pending": marks_cell(marks.pending),
        "out_of": marks_cell(marks.part.out_of),
        "earlier": earlier(exam.options, last) if last else "",
        "same": Number(same if same > 1 else ""),
        "name": result.enrolled.name if result.enrolled else "",
        "variant": exam.stem(result.variant) if result.variant else "",
        "files": "\n".join(result.files),
        "key": f"{tag_of(result.student, marks.part)}-{result.script}-{marks.times_decided}",
    }
    return [_short(cells.get(column, "")) for column in COLUMNS]


def _short(cell: str) -> str:
    return cell if len(cell) <= LONGEST_CELL else f"{cell[:LONGEST_CELL]}…"


def _reason(exam: Exam, query: Query) -> str:
    said = say("exam.at_line", line=query.line, work=query.source[:200], reason=query.reason)
    return phrase(said, exam.options) if query.source else query.reason


def earlier(options: Options, decision: Decision) -> str:
    most = plain_marks(Fraction(decision.out_of))
    said = say("exam.earlier", award=decision.shown or "?", most=most, comment=decision.comment)
    return phrase(said, options).strip()


def tag_of(student: str, part: PaperPart) -> str:
    """It names the row even after a spreadsheet has turned the id 00123 into 123."""
    return "k" + hashlib.sha256(f"{student}\n{part.column}".encode()).hexdigest()[:10]
