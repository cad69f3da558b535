"""An exam folder: the names of its files, and the record that marking reads."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.files import file_stems, is_incidental, reason_for, write_together
from symdiscrim.core.sheet import QUANTITIES
from symdiscrim.documents import Options, render
from symdiscrim.documents.formats import FORMATS, SUFFIXES
from symdiscrim.exams.output.problem_file import toml
from symdiscrim.exams.roster import Student
from symdiscrim.exams.scheme import Item
from symdiscrim.methods.catalogue import ANSWERS
from symdiscrim.reading.problem_file.settings import MOST_MARKS

FORMAT_VERSION = 3  # 2 added parts, and 3 a roster. An exam has the lowest version that holds it
MOST_VARIANTS = 2000
RECORD = "exam.toml"
PROSE = "prose"
NOTATION = ("lang", "log", "transpose", "decimal_comma")


@dataclass(frozen=True)
class Exam:
    """A folder of `count` variants of a paper, with a marking scheme for each of its problems."""

    folder: Path
    count: int
    seed: int
    format: str
    options: Options
    schemes: tuple[Sequence[Item], ...]
    remarks: tuple[str, ...] = ()  # for the lecturer, when it is set
    students: Sequence[Student] = ()

    def stem(self, number: int, index: int | None = None) -> str:
        """v07 for a paper, and v07-2 for the second of its problems."""
        name = f"v{number:0{max(2, len(str(self.count)))}}"
        return name if index is None or len(self.schemes) == 1 else f"{name}-{index + 1}"

    def problem(self, number: int, index: int = 0) -> Path:
        return self.folder / "problems" / f"{self.stem(number, index)}.toml"

    @property
    def suffix(self) -> str:
        return ".txt" if self.format == "text" else f".{self.format}"

    def sitters(self, number: int) -> dict[str, Student]:
        """Who gets this variant, by the name of their files. With no roster it is one, unnamed."""
        if not self.students:
            return {self.stem(number): Student("", "", number)}
        named = zip(self._file_stems, self.students, strict=True)
        return {stem: student for stem, student in named if student.variant == number}

    @cached_property
    def _file_stems(self) -> list[str]:
        return file_stems(student.id for student in self.students)

    def files(self) -> list[Path]:
        """All that may have been written when it was set."""
        names = [RECORD, "answers.csv", "moodle.xml", f"papers{self.suffix}"]
        names += ["students.csv"] if self.students else []
        for number in range(1, self.count + 1):
            names.append(f"solutions/{self.stem(number)}{self.suffix}")
            for stem in self.sitters(number):
                names += [
                    f"papers/{stem}{self.suffix}",
                    f"sheets/{stem}.txt",
                    f"sheets/{stem}.docx",
                ]
            for stem in (self.stem(number, index) for index in range(len(self.schemes))):
                names += [f"problems/{stem}.toml", f"papers/{stem}.csv", f"papers/{stem}-test.csv"]
        return [self.folder / name for name in names]

    def record(self) -> str:
        schemes = {
            str(index + 1): dict(map(_recorded_item, items))
            for index, items in enumerate(self.schemes)
        }
        notation = {key: getattr(self.options, key) for key in NOTATION}
        has_parts = any(item.part for items in self.schemes for item in items)
        version, key = (2, "part/answer/step") if has_parts else (1, "answer/step")
        head = {
            "version": 3 if self.students else version,
            "variants": self.count,
            "seed": self.seed,
        }
        students = {
            s.id: {"name": s.name, "variant": s.variant, **s.known_as} for s in self.students
        }
        tables = {"marks": schemes, **({"students": students} if students else {})}
        comment = f"# Read by `symdiscrim mark`. Marks are keyed {key}, and may be changed.\n"
        return comment + toml({**head, "format": self.format, **notation, **tables})


def _recorded_item(item: Item) -> tuple[str, float | str]:
    """A third of a mark is kept as "1/3", so that the total stays whole."""
    names = (item.part, PROSE) if item.is_prose else (item.part, item.answer, item.quantity)
    is_exact = float(item.marks) == item.marks
    return "/".join(filter(None, names)), float(item.marks) if is_exact else str(item.marks)


def open_exam(folder: Path) -> Exam:
    path = folder / RECORD
    with reading_record(path):
        try:
            text = path.read_text("utf-8-sig")
        except (FileNotFoundError, NotADirectoryError):
            text = None
        record = tomllib.loads(text or "", parse_float=Decimal)
        if text is not None and record["version"] <= FORMAT_VERSION:
            return _recorded(folder, record)
    if text is None:
        why = words("this is not an exam folder: it has no {name}", name=RECORD)
        raise InputError(str(folder), why, "Name a folder that `symdiscrim exam` wrote.")
    raise InputError(str(path), "a later release wrote it", "Upgrade symdiscrim.")


@contextmanager
def reading_record(path: Path) -> Iterator[None]:
    """Refuse a file of ours that cannot be read, or that a change has spoilt."""
    try:
        yield
    except OSError as error:
        why = words("cannot be read ({reason})", reason=reason_for(error))
        raise InputError(str(path), why) from None
    except (ValueError, TypeError, KeyError, AttributeError, ArithmeticError) as error:
        said = error.message if isinstance(error, InputError) else error
        cause = words("it has no key {key}", key=error) if isinstance(error, KeyError) else said
        why = words("this is not a sound record of an exam ({cause})", cause=cause)
        raise InputError(str(path), why, "Undo any change, or restore it from a copy.") from None


def _recorded(folder: Path, record: Mapping[str, Any]) -> Exam:
    if record["variants"] not in range(1, MOST_VARIANTS + 1) or record["format"] not in FORMATS:
        raise InputError("", "the number of variants or the format is impossible")
    numbers = [str(index + 1) for index in range(max(len(record["marks"]), 1))]
    if set(record["marks"]) != set(numbers):
        raise InputError("", "the tables of marks must be [marks.1], [marks.2] and so on")
    schemes = tuple([_item(*entry) for entry in record["marks"][n].items()] for n in numbers)
    options = Options(**{key: record[key] for key in NOTATION})
    count = int(record["variants"])
    students = [_student(id, table, count) for id, table in record.get("students", {}).items()]
    return Exam(folder, count, record["seed"], record["format"], options, schemes, (), students)


def _student(id: str, table: Mapping[str, Any], count: int) -> Student:
    if table["variant"] not in range(1, count + 1):
        raise InputError("", words("the variant of {id} does not exist", id=id))
    known_as = {key: str(value) for key, value in table.items() if key not in ("name", "variant")}
    return Student(id, str(table.get("name", "")), int(table["variant"]), known_as)


def _item(key: str, marks: Any) -> Item:
    *label, answer, quantity = key.split("/") if "/" in key else ("", key)
    if is_prose := quantity == PROSE and bool(answer) and not label:
        label, answer, quantity = [answer], "", ""
    if not (is_prose or (answer in ANSWERS and quantity in QUANTITIES)):
        raise InputError("", words('"{key}" is no step', key=key))
    amount = Fraction(marks) if isinstance(marks, str) else marks
    if not isinstance(amount, int | Decimal | Fraction) or not 0 <= amount <= MOST_MARKS:
        raise InputError(
            "",
            words(
                'the marks of "{key}" are not a number from 0 to {most}', key=key, most=MOST_MARKS
            ),
        )
    return Item(answer, quantity, Fraction(amount), "/".join(label))


def named_format(name: str) -> str:
    """The format with this name or suffix. One whose extra is missing is refused at once."""
    format = SUFFIXES.get(f".{name.lower().removeprefix('.')}", name)
    render([], format)
    return format


def claim(folder: Path, force: bool) -> None:
    """Refuse a folder that holds anything of the user's, unless told to write into it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(str(folder), "this is a file", "Name a folder for the output.")
    contents = (path.relative_to(folder) for path in folder.glob("*"))
    if not (force or all(map(is_incidental, contents))):
        fix = "Name a new folder, or add --force to replace what symdiscrim wrote there."
        raise InputError(str(folder), "the folder already holds files", fix)


def _earlier_files(folder: Path) -> set[Path]:
    return set(open_exam(folder).files()) if (folder / RECORD).exists() else set()


def check_room(exam: Exam, inputs: Iterable[Path]) -> set[Path]:
    """Return the files of an earlier exam. Only they may be replaced, and no input among them."""
    sources = {path.resolve() for path in inputs}
    is_record_an_input = (exam.folder / RECORD).resolve() in sources
    earlier = set() if is_record_an_input else _earlier_files(exam.folder)
    for path in filter(Path.exists, [*exam.files(), *sorted(earlier)]):
        if path.resolve() in sources:
            raise InputError(str(path), "this is an input file", "Choose another folder.")
        if path not in earlier or path.is_dir():
            why = "this is in the way, and no exam wrote it"
            raise InputError(str(path), why, "Move it, or choose another folder.")
    return earlier


def store(
    exam: Exam, files: Mapping[str, str | bytes], inputs: Iterable[Path], force: bool
) -> None:
    """Put the record and these files in place of an earlier exam's. Nothing else is touched."""

    def make_room() -> list[Path]:
        claim(exam.folder, force)  # again, for another run may have filled the folder meanwhile
        return sorted(check_room(exam, inputs))

    write_together(exam.folder, {RECORD: exam.record(), **files}, make_room)
