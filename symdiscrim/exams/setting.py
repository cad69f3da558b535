"""Setting an exam: from problem files to a folder of variants."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from symdiscrim.core.errors import InputError, words
from symdiscrim.core.progress import tracked
from symdiscrim.core.writing.steps import Document, Inline, paragraph, say
from symdiscrim.documents import Options, phrase, render
from symdiscrim.documents.refusals import refuses_in_lang
from symdiscrim.exams import folder, workers
from symdiscrim.exams.folder import MOST_VARIANTS, Exam
from symdiscrim.exams.output import moodle, papers, sheets, tables
from symdiscrim.exams.output.problem_file import toml
from symdiscrim.exams.output.tables import spreadsheet
from symdiscrim.exams.roster import Student, read_roster
from symdiscrim.exams.scheme import scheme
from symdiscrim.exams.settings import Heading
from symdiscrim.exams.variants.as_set import AsSet, SetProblem
from symdiscrim.exams.variants.fairness import Signature
from symdiscrim.exams.variants.search import Search
from symdiscrim.exams.variants.variant import Variant
from symdiscrim.exams.workers import Draft, draft, finished, portable
from symdiscrim.methods.outline.statement import is_assumption
from symdiscrim.methods.stepwise.selection import all_variables
from symdiscrim.reading.problem_file import read_problem, read_source
from symdiscrim.solution import Source

Signatures = list[list[Signature]]  # for each problem, those of its variants so far
MOST_HELD = 100  # papers that are drawn before any is written. Each takes a few megabytes


@dataclass(frozen=True)
class Output:
    """All that is written for one variant of the paper. Lists have an item for each problem."""

    files: dict[str, Draft]
    papers: dict[str, Document]  # by the id of their student
    answers: list[list[str]]
    questions: list[dict[str, moodle.Entry]]  # for Moodle, by the label of their part


@refuses_in_lang
def exam(
    problem: Source | Sequence[Source],
    n: int | None = None,
    output: str | PathLike[str] | None = None,
    seed: int = 0,
    format: str = "tex",
    force: bool = False,
    *,
    as_set: bool = False,
    roster: str | PathLike[str] | None = None,
    course: str = "",
    date: str = "",
    time: str | int = "",
    **notation: Any,
) -> Exam:
    """Write `n` variants of a paper of one or several problems. `notation` sets `Options`.

    With `as_set` there is one variant, with the author's own numbers. Each student of a `roster`
    gets a named paper, and unless `n` is given a variant of their own.
    """
    options, format = Options(**notation, figures=False), folder.named_format(format)
    if output is None:
        raise InputError("output", "it is missing", "Name a folder for the output.")
    students = read_roster(Path(roster), options.lang) if roster else []
    n = _count(n, as_set, len(students))
    folder.claim(Path(output), force)
    sources = [problem] if isinstance(problem, str | PathLike | Mapping) else list(problem)
    if not sources:
        raise InputError("problem", "the paper has no problem", "Name at least one.")
    searches = [_search(source, options, f"{seed}/{i}", as_set) for i, source in enumerate(sources)]
    samples = ((each.sample, each.settings.marks) for each in searches)
    schemes = tuple(scheme(sample.workings, marks, sample.has_parts) for sample, marks in samples)
    made = Exam(Path(output), n, seed, format, options, schemes, (), _dealt(students, n))
    headings = [Heading(course, str(date), str(time)), *(s.settings.heading for s in searches)]
    heading = Heading(*(next(filter(None, said), "") for said in zip(*headings, strict=True)))
    inputs = [path for search in searches for path in search.problem.sources]
    inputs += [Path(roster)] if roster else []
    folder.check_room(made, inputs)
    signatures: Signatures = [[] for _ in searches]
    outputs = list(_outputs(made, heading, searches, signatures))
    drafts = [item for each in outputs for item in each.files.items()]
    files = {name: finished(d, format, options) for name, d in tracked(drafts, "Writing papers")}
    folder.store(made, files | _shared_files(made, searches, outputs), inputs, force)
    remarks = _remarks(searches, signatures)
    return replace(made, remarks=tuple(phrase(said, options) for said in remarks))


def _count(n: int | None, as_set: bool, students: int) -> int:
    """The number of variants."""
    if n is None and not (as_set or students):
        why, fix = "it is missing", "Give -n or --roster, or --as-set to keep your own numbers."
        raise InputError("n", why, fix)
    n = (1 if as_set else students) if n is None else n
    if n not in range(1, (students or MOST_VARIANTS) + 1):
        fix = words("Ask for 1 to {most}.", most=students or MOST_VARIANTS)
        raise InputError("n", words("{n} variants cannot be set", n=repr(n)), fix)
    if as_set and n != 1:
        raise InputError("n", "the author's own numbers make one paper only", "Leave out -n.")
    return int(n)


def _dealt(students: Sequence[Student], count: int) -> list[Student]:
    """The variants are dealt in turn, so that neighbours in the list get different ones."""
    return [replace(each, variant=i % count + 1) for i, each in enumerate(students)]


def _remarks(searches: Sequence[SetProblem], signatures: Signatures) -> Iterator[Inline]:
    """How each problem was read, and where its variants fall short."""
    for i, search in enumerate(searches):
        read = [remark for remark in search.problem.remarks if not is_assumption(remark)]
        if said := [*read, *search.remarks(signatures[i])]:
            yield say("console.of_problem", number=i + 1, remarks=paragraph(*said))
    if not sheets.can_write_word():
        yield say("console.no_word_sheets")


def _search(source: Source, options: Options, seed: str, as_set: bool) -> SetProblem:
    if isinstance(source, str | PathLike):
        keys, path = read_source(source, options.lang), Path(source)
        problem = read_problem(keys, folder=path.parent, lang=options.lang)
        source, problem = keys, replace(problem, sources=(path, *problem.sources))
    else:
        problem = read_problem(source, lang=options.lang)
    is_fixed = as_set or problem.space or not problem.groups
    return AsSet(source, problem) if is_fixed else Search(source, problem, seed)


def _outputs(
    made: Exam, heading: Heading, searches: Sequence[SetProblem], signatures: Signatures
) -> Iterator[Output]:
    """Variants are drawn in turn, since each must differ from all before it, and then written."""
    for first in range(1, made.count + 1, MOST_HELD):
        drawn: dict[int, list[Variant]] = defaultdict(list)
        for number in tracked(range(first, made.count + 1)[:MOST_HELD], "Drawing variants"):
            for search, earlier in zip(searches, signatures, strict=True):
                drawn[number].append(variant := search.variant(number, earlier))
                earlier.append(variant.signature)
        write = partial(_output, made, heading, drawn)
        yield from workers.each(write, list(drawn), "Writing solutions")


def _output(made: Exam, heading: Heading, drawn: dict[int, list[Variant]], number: int) -> Output:
    options, questions, files = made.options, [], dict[str, Draft]()
    answers: list[list[str]] = []
    for i, (variant, items) in enumerate(zip(drawn.pop(number), made.schemes, strict=True)):
        stem = made.stem(number, i)
        data = tables.data_files(all_variables(variant.sheet).problem, stem, options)
        questions.append(papers.Question(stem, variant, items, data))
        files[f"problems/{stem}.toml"] = toml(variant.keys(options))
        answers += tables.answers(made, number, i, variant)
        files |= {f"papers/{name}": file.content for name, file in data.items()}
    whole = papers.Paper(heading, number if made.count > 1 else None, questions)
    solution = draft(papers.solution_of(whole), made.format, options)
    files[f"solutions/{made.stem(number)}{made.suffix}"] = solution
    sitters, named = made.sitters(number), {}
    spaces = [[(t.part.label, bool(t.asked)) for t in each.variant.tasks] for each in questions]
    for stem, paper in zip(sitters, papers.questions_for(whole, sitters.values()), strict=True):
        files[f"papers/{stem}{made.suffix}"] = draft(paper, made.format, options)
        blank = sheets.sheet_files(whole.title, whole.number, sitters[stem], spaces, options)
        files |= {f"sheets/{stem}{suffix}": content for suffix, content in blank.items()}
        named[sitters[stem].id or stem] = portable(paper)
    quiz = [moodle.questions(question, options, i) for i, question in enumerate(questions)]
    return Output(files, named, answers, quiz)


def _category(problem: str, label: str, title: str) -> str:
    return " ".join(filter(None, (problem, label and f"({label})", title)))


def _shared_files(
    made: Exam, searches: Sequence[SetProblem], outputs: Sequence[Output]
) -> dict[str, str | bytes]:
    options = made.options
    names = [phrase(say("exam.problem", number=i + 1), options) for i in range(len(searches))]
    categories = {
        _category(name, label, search.problem.title): [each.questions[i][label] for each in outputs]
        for i, (name, search) in enumerate(zip(names, searches, strict=True))
        for label in outputs[0].questions[i]
    }
    answers = [tables.ANSWER_COLUMNS, *[row for each in outputs for row in each.answers]]
    named = {id: paper for each in outputs for id, paper in each.papers.items()}
    in_order = [named[student.id] for student in made.students] or list(named.values())
    return {
        **({"students.csv": spreadsheet(tables.students(made), options)} if made.students else {}),
        f"papers{made.suffix}": render(in_order, made.format, options),
        "answers.csv": spreadsheet(answers, options),
        "moodle.xml": moodle.quiz(categories),
    }
