"""An exam folder: the names of its files, and the record that marking reads."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from symdiscrim.core.errors import InputError
from symdiscrim.core.files import write_whole
from symdiscrim.core.sheet import QUANTITIES
from symdiscrim.documents import Options, render
from symdiscrim.documents.formats import SUFFIXES
from symdiscrim.exams.output.problem_file import toml
from symdiscrim.exams.scheme import Item
from symdiscrim.methods.catalogue import ANSWERS

FORMAT_VERSION = 1
RECORD = "exam.toml"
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

    def stem(self, number: int, index: int | None = None) -> str:
        """v07 for a paper, and v07-2 for the second of its problems."""
        name = f"v{number:0{max(2, len(str(self.count)))}}"
        return name if index is None or len(self.schemes) == 1 else f"{name}-{index + 1}"

    def problem(self, number: int, index: int = 0) -> Path:
        return self.folder / "problems" / f"{self.stem(number, index)}.toml"

    @property
    def suffix(self) -> str:
        return ".txt" if self.format == "text" else f".{self.format}"

    def files(self) -> list[Path]:
        """All that may have been written when it was set."""
        names = [RECORD, "answers.csv", "moodle.xml", f"papers{self.suffix}"]
        for number in range(1, self.count + 1):
            names += [
                f"{kind}/{self.stem(number)}{self.suffix}" for kind in ("papers", "solutions")
            ]
            for stem in (self.stem(number, index) for index in range(len(self.schemes))):
                names += [f"problems/{stem}.toml", f"papers/{stem}.csv"]
        return [self.folder / name for name in names]

    def record(self) -> str:
        schemes = {
            str(index + 1): {f"{item.answer}/{item.quantity}": float(item.marks) for item in items}
            for index, items in enumerate(self.schemes)
        }
        notation = {key: getattr(self.options, key) for key in NOTATION}
        head = {"version": FORMAT_VERSION, "variants": self.count, "seed": self.seed}
        comment = "# Read by `symdiscrim mark`. Marks are keyed answer/step, and may be changed.\n"
        return comment + toml({**head, "format": self.format, **notation, "marks": schemes})


def open_exam(folder: Path) -> Exam:
    path = folder / RECORD
    try:
        record = tomllib.loads(path.read_text("utf-8-sig"), parse_float=Fraction)
        version = int(record["version"])
        options = Options(**{key: record[key] for key in NOTATION})
        schemes = tuple(
            [_item(key, marks) for key, marks in table.items()]
            for table in record["marks"].values()
        )
        exam = Exam(
            folder, int(record["variants"]), record["seed"], record["format"], options, schemes
        )
    except OSError:
        why = f"this is not an exam folder: it has no {RECORD}"
        raise InputError(str(folder), why, "Name a folder that `symdiscrim exam` wrote.") from None
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        why = f"the record is damaged ({error})"
        raise InputError(str(path), why, "Undo the change, or set the exam again.") from None
    if version > FORMAT_VERSION:
        raise InputError(str(path), "a later release wrote it", "Upgrade symdiscrim.")
    return exam


def _item(key: str, marks: Fraction) -> Item:
    answer, _, quantity = key.partition("/")
    if answer not in ANSWERS or quantity not in QUANTITIES or Fraction(marks) < 0:
        raise ValueError(f'"{key}" is no step, or its marks are negative')
    return Item(answer, quantity, Fraction(marks))


def named_format(name: str) -> str:
    """The format with this name or suffix. One whose extra is missing is refused at once."""
    format = SUFFIXES.get(f".{name.lower().removeprefix('.')}", name)
    render([], format)
    return format


def claim(folder: Path, force: bool) -> None:
    """Refuse a folder that holds anything, unless told to write into it."""
    if folder.exists() and not folder.is_dir():
        raise InputError(str(folder), "this is a file", "Name a folder for the output.")
    if folder.exists() and any(folder.iterdir()) and not force:
        fix = "Name a new folder, or add --force to replace what symdiscrim wrote there."
        raise InputError(str(folder), "the folder already holds files", fix)


def store(folder: Path, files: Mapping[str, str | bytes], inputs: Iterable[Path]) -> None:
    """Write these files, and remove those of an earlier exam. Nothing else is touched."""
    earlier = set(open_exam(folder).files()) if (folder / RECORD).exists() else set()
    sources = {path.resolve() for path in inputs}
    for path in earlier | {folder / name for name in files}:
        if path.exists() and (path not in earlier or path.resolve() in sources):
            why = "this file is an input, or no exam wrote it"
            raise InputError(str(path), why, "Move it, or choose another folder.")
    for path in earlier:
        path.unlink(missing_ok=True)
    for name, content in files.items():
        write_whole(folder / name, content)
