"""The parts of a question, each with its words, its marks and the givens that it changes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import count, product
from string import ascii_lowercase
from typing import Any

from symdiscrim.core.errors import InputError, located, words
from symdiscrim.core.givens import changed
from symdiscrim.core.problem import Problem, QuestionPart
from symdiscrim.core.writing.steps import Say
from symdiscrim.methods.catalogue import RULES
from symdiscrim.methods.proofs import library
from symdiscrim.reading import limits
from symdiscrim.reading.problem_file.classes import DESCRIPTIONS
from symdiscrim.reading.problem_file.coherence import COMMON, REGULARISERS
from symdiscrim.reading.problem_file.fitted import kept_together
from symdiscrim.reading.problem_file.sections import PART_KEYS, SPREADS, TOP_KEYS, Section, without
from symdiscrim.reading.problem_file.settings import read_marks
from symdiscrim.reading.problem_file.wording import WordingReader
from symdiscrim.reading.values.typed import as_list, as_table, quoted

Keys = dict[str, Any]
NOT_GIVENS = ("title", "story", "ask", "parts", "exam")
GIVEN_KEYS = tuple(key for key in TOP_KEYS if key not in NOT_GIVENS)
RIVALS = (COMMON, REGULARISERS, DESCRIPTIONS)  # a table holds one key of each at most
LONGEST_LABEL = 8


def part_sections(top: Section) -> list[Section]:
    tables = as_list(top.values.get("parts", ()))
    if isinstance(top.values.get("parts"), Mapping):
        fix = "Start each part with the line [[parts]], in double brackets."
        raise InputError("parts", "this must be a list of parts", fix)
    if len(tables) > limits.MOST_PARTS:
        why = words("there are more than {most} parts", most=limits.MOST_PARTS)
        raise InputError("parts", why, "Set them as several problems.")
    if tables and "ask" in top:
        fix = "Move it into a part."
        raise InputError("ask", "a question in parts asks for its answers part by part", fix)
    return [Section(table, f"parts[{i}]", PART_KEYS) for i, table in enumerate(tables, 1)]


def with_parts(problem: Problem, top: Section, read: Callable[[Keys], Problem]) -> Problem:
    """`read` makes a problem of other keys. The problem itself asks what its plain parts ask."""
    sections, remarks = part_sections(top), list(problem.remarks)
    labels = _labels(sections)
    parts = tuple(
        _part(section, label, problem, top, read, remarks)
        for section, label in zip(sections, labels, strict=True)
    )
    plain = (name for part in parts if part.problem is None for name in part.ask)
    sources = [path for part in parts if part.problem for path in part.problem.sources]
    return replace(
        problem,
        parts=parts,
        ask=tuple(dict.fromkeys(plain)),
        remarks=tuple(remark for i, remark in enumerate(remarks) if remark not in remarks[:i]),
        sources=tuple(dict.fromkeys([*problem.sources, *sources])),
    )


def usual_label(index: int) -> str:
    """a, b, ..., z, aa, ab, ..."""
    every = ("".join(each) for n in count(1) for each in product(ascii_lowercase, repeat=n))
    return next(label for i, label in enumerate(every) if i == index)


def _labels(sections: list[Section]) -> list[str]:
    """A label may be typed as it is printed, "(a)", or as a number."""
    labels: list[str] = []
    for i, section in enumerate(sections):
        typed = section.values.get("label", usual_label(i))
        label = str(typed).strip(" ()（）.") if isinstance(typed, str | int) else ""
        if not 0 < len(label) <= LONGEST_LABEL or "/" in label or not label.isprintable():
            why = words("{label} cannot label a part", label=quoted(typed))
            raise InputError(section.at("label"), why, 'Write such as "a", "2" or "iii".')
        if label in labels:
            why = words("two parts have the label {label}", label=quoted(label))
            raise InputError(section.at("label"), why, "Give every part its own label.")
        labels.append(label)
    return labels


def _part(
    section: Section,
    label: str,
    problem: Problem,
    top: Section,
    read: Callable[[Keys], Problem],
    remarks: list[Say],
) -> QuestionPart:
    ask, own = section.texts("ask"), None
    result = _result(section) if "derive" in section else ""
    if not (ask or result or section.text("text").strip()):
        raise InputError(section.where, "this part asks nothing", "Give it `ask` or `text`.")
    if given := Section(section.values.get("given", {}), section.at("given"), GIVEN_KEYS).values:
        with located(section.at("given")):
            base = {key: value for key, value in top.values.items() if key not in NOT_GIVENS}
            own = read({**merged(base, given), "ask": ask or problem.ask})
        _check_classes(section, problem, own)
        own = replace(own, ask=ask)
        remarks += own.remarks
    new = changed(problem, own) if own else set()
    readers = {key: WordingReader(own or problem, section.at(key)) for key in ("text", "answer")}
    text, answer = (each.read(section.text(key), new) for key, each in readers.items())
    remarks += [remark for each in readers.values() for remark in each.remarks]
    return QuestionPart(label, ask, text, answer, section.read("marks", read_marks), own, result)


def _result(section: Section) -> str:
    if "given" in section and "ask" not in section:
        why = "a general result is proved for any givens"
        raise InputError(section.at("given"), why, "Remove it.")
    return proof_name(section.values["derive"], section.where)


def proof_name(typed: object, where: str = "") -> str:
    """The name of a proof, perhaps with one piece of it after a slash."""

    def chosen(word: object, options: tuple[str, ...]) -> str:
        return Section({"derive": word}, where, PART_KEYS).choice("derive", options, "")

    whole, *piece = (
        re.split(r"\s*[/／]\s*", typed, maxsplit=1) if isinstance(typed, str) else [typed]
    )
    name = chosen(whole, library.names())
    pieces = (f"{name}/{each}" for each in library.proof_of(name).pieces)
    return chosen("/".join([name, *map(str, piece)]), (name, *pieces))


def is_theory(top: Section, parts: list[Section]) -> bool:
    """Whether the parts are all proofs and prose, and the file has no givens."""
    return not (top.among(*GIVEN_KEYS) or any("ask" in part for part in parts))


def _check_classes(section: Section, problem: Problem, own: Problem) -> None:
    """A misspelt label would add a class with no description, or replace the two unnamed ones."""
    if lost := [label for label in problem.labels if label not in own.labels]:
        why = words("class {label} is missing from this part", label=quoted(lost[0]))
        raise InputError(section.at("given"), why, "Check the labels of the classes.")


def merged(keys: Mapping[str, Any], given: Mapping[str, Any]) -> Keys:
    """The keys with a part's over them. What a new key settles in another way is dropped."""
    new = as_table(given.get("classes", {}), "classes")
    new = {label: as_table(table, f"classes.{label}") for label, table in new.items()}
    stated = [key for table in new.values() for key in table]
    top_level, of_classes = set[str](), set[str]()  # the keys that give way
    if "rule" in given:
        rule = Section(given, "", GIVEN_KEYS).choice("rule", tuple(RULES), "bayes")
        top_level |= {key for other in RULES.values() for key in other.keys} - {*RULES[rule].keys}
        of_classes |= set() if RULES[rule].weighs_costs else {"cost_if_assigned"}
    if {"rule", "given_rule", "axes"} & set(given):
        top_level |= {"given_rule", "axes"}
    if "given_rule" in given:
        top_level |= {"rule", "route", *(key for other in RULES.values() for key in other.keys)}
    if "prior" in stated:
        top_level.add("priors")
    classes = as_table(keys.get("classes", {}), "classes")
    if "priors" in given or stated.count("prior") == len({*classes, *new}) - 1:
        of_classes.add("prior")  # one that is left out takes the remainder
    if set(given) & set(COMMON):
        top_level.add("model")
        of_classes |= set(SPREADS)
    elif set(stated) & set(SPREADS) and (common := [key for key in SPREADS if key in keys]):
        classes = {label: {**t, common[0]: keys[common[0]]} for label, t in classes.items()}
        top_level |= {*SPREADS, "model"}
    kept = without(keys, top_level)
    if classes:
        kept["classes"] = {label: without(table, of_classes) for label, table in classes.items()}
    return _over(kept, {**given, **({"classes": new} if new else {})})


def _over(old: Mapping[str, Any], new: Mapping[str, Any]) -> Keys:
    """Tables are merged key by key. A table of probabilities, like anything else, is replaced."""
    dropped = {key for rivals in RIVALS if set(new) & set(rivals) for key in rivals}
    result = without(old, dropped - kept_together(old, new))
    for key, value in new.items():
        is_table = isinstance(value, Mapping) and isinstance(old.get(key), Mapping)
        result[key] = _over(old[key], value) if is_table and key != "probabilities" else value
    return result
