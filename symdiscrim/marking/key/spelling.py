"""A name as a pattern: M_A^2 is M_@^2 of the first class, and P(G_2 | x_0) is P(@|x)."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from symdiscrim.core.forms import (
    Chain,
    Form,
    Name,
    Num,
    Op,
    Text,
    children,
    has_head,
    lift,
    parts,
    walk,
)
from symdiscrim.core.sheet import Sheet
from symdiscrim.marking.script.statements import LIMIT
from symdiscrim.methods.notation import subscript
from symdiscrim.methods.rules.options import REJECT, Option

CLASS_LETTERS = "GCKHgπΠωα"
CLASS_VARIABLES = [Name(letter) for letter in "yYGC"]
_CLASS_WORD = (
    r"(?:(?i:class|group|population|category)\s*|(?i:класс|групп|совокупност)\w*\s*"
    r"|クラス|グループ|群|第|总体|类别?|组|[GCπΠω])"
)
_BY_CLASS = ("μ", "μhat", "m", "xbar", "Σ", "S", "π", "n", "N")
_ORDINALS = ("first|перв|第一", "second|втор|第二", "third|трет|第三")


class Spelling(NamedTuple):
    """`slots` fill each @ (a class) and # (a number, from 0). `where` it is evaluated."""

    pattern: str
    slots: tuple[Any, ...] = ()
    where: tuple[Form, ...] = ()


class Labels:
    """The ways in which the classes of a problem are written. Their numbers start at `first`."""

    def __init__(self, s: Sheet, first: int = 1) -> None:
        labels = s.problem.labels
        own = {alias: k for k in s.classes for alias in (subscript(s, k), labels[k])}
        numbers = {str(k + first): k for k in s.classes}
        self.short = numbers | own if first else own | numbers
        lettered = {g + alias: k for alias, k in self.short.items() for g in CLASS_LETTERS}
        self.aliases = lettered | {label.lower(): k for k, label in enumerate(labels)} | self.short
        self._words = {label: k for k, label in enumerate(labels) if not label.isdigit()}
        short, words = (_any_of(found) for found in (self.short, self._words))
        self._mention = re.compile(
            rf"(?<![A-Za-z0-9])(?:(?P<word>{words})|{_CLASS_WORD}(?P<short>{short})"
            rf"|(?P<ordinal>{'|'.join(_ORDINALS[: len(labels)]) or '(?!)'})\w*?\s*{_CLASS_WORD})"
            r"(?![A-Za-z0-9(]|\.\d)"
        )

    def of_form(self, form: Form) -> Option | None:
        if isinstance(form, Num):
            return self.short.get(str(form.value))
        if form in (Name(REJECT), Text(REJECT)):
            return REJECT
        if isinstance(form, Chain) and form.relations == ("=",):  # the y = 1 of P(y = 1 | x)
            return self.of_form(form.operands[1]) if form.operands[0] in CLASS_VARIABLES else None
        if isinstance(form, Name):
            return self.aliases.get(form.base + form.sub)
        return self.aliases.get(form.text) if isinstance(form, Text) else None

    def masked(self, text: str) -> str:
        """With each class as one letter, so that no label is taken for a word."""
        return self._mention.sub("G", text)

    def in_prose(self, text: str) -> list[int]:
        """The classes that are mentioned, in order. The article "A" is none."""
        text = re.sub(r"(^|[.:]\s+)A(?= (?!if|when|is|wh|for|and|has|lies)[a-z])", r"\1a", text)
        return [self._mentioned(found) for found in self._mention.finditer(text)]

    def _mentioned(self, found: re.Match[str]) -> int:
        if found["ordinal"]:
            return next(k for k, words in enumerate(_ORDINALS) if found["ordinal"] in words)
        return self._words[found["word"]] if found["word"] else self.short[found["short"]]


def counts_from_zero(forms: Iterable[Form], s: Sheet) -> bool:
    """Whether the classes are numbered 0 to K − 1, as μ₀ and μ₁ with no μ₂ show."""
    if not s.classes or any(label[-1:].isdigit() for label in s.problem.labels):
        return False
    names = {node for form in forms for node in walk(form) if isinstance(node, Name)}
    numbers = [str(k) for k in range(len(s.classes) + 1)]
    found = [{name.sub for name in names if name.base + name.accent == stem} for stem in _BY_CLASS]
    return any(subs >= set(numbers[:-1]) for subs in found) and not any(
        numbers[-1] in subs for subs in found
    )


def _any_of(words: dict[str, int]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


def spellings(form: Form, labels: Labels) -> list[Spelling]:
    """None at all if the form is not a name. The most literal comes last."""
    if isinstance(form, Text):
        return [Spelling(form.text)]
    if isinstance(form, Name):
        return list(_of_name(form, labels))
    if not isinstance(form, Op):
        return []
    if form.head == "apply" and form.args[0] != LIMIT:
        return list(_of_call(form.args[0], form.args[1:], labels))
    if form.head == "prime" or (form.head == "power" and form.args[1] == lift(2)):
        mark = "'" if form.head == "prime" else "^2"
        inner = spellings(form.args[0], labels) if not has_head(form.args[0], "power") else []
        return [found._replace(pattern=found.pattern + mark) for found in inner]
    return []


def _of_name(name: Name, labels: Labels) -> Iterator[Spelling]:
    word = name.base.lower() if len(name.base) > 2 and name.base.istitle() else name.base
    stem, sub = word.replace("ℓ", "l") + name.accent.replace("hat", ""), name.sub
    if sub in labels.aliases:
        yield Spelling(f"{stem}_@", (labels.aliases[sub],))
    if (pair := re.fullmatch(r"(\w+)[,|/](\w+)|(\w)(\w)", sub)) is not None:
        halves = [half for half in pair.groups() if half]
        if all(half in labels.short for half in halves):
            yield Spelling(f"{stem}_@@", tuple(labels.short[half] for half in halves))
    if re.fullmatch(r"[1-9]\d?", sub):
        yield Spelling(f"{stem}_#", (int(sub) - 1,))
    yield Spelling(f"{stem}_{sub}" if sub else stem)


def _of_call(function: Form, arguments: tuple[Form, ...], labels: Labels) -> Iterator[Spelling]:
    sides = children(arguments[0]) if has_head(arguments[0], "given") else arguments
    mark = "|" if has_head(arguments[0], "given") else ","
    classes = [labels.of_form(side) for side in sides]
    named = tuple(k for k in classes if k is not None)
    heads = spellings(function, labels)
    if named and len(sides) <= 2:
        inside = mark.join("x" if k is None else "@" for k in classes)
        rest = [side for side, k in zip(sides, classes, strict=True) if k is None]
        where = tuple(entry for side in rest for entry in parts(side, "list"))
        for head in heads:
            yield Spelling(f"{head.pattern}({inside})", head.slots + named, where)
    if len(arguments) == 1:
        for head, word in product(heads, spellings(arguments[0], labels)[-1:]):
            yield Spelling(f"{head.pattern}({word.pattern})", head.slots)
    if mark == ",":
        yield from (head._replace(where=arguments) for head in heads)
