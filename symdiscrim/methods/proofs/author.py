"""Writing a proof down, step by step, with the meaning of its letters at each step."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from symdiscrim.core.forms import Chain, Form, Name, children, has_head, lift, rewrite, sqrt
from symdiscrim.core.proofs import Free, Inference, Line, Proof, Section
from symdiscrim.core.writing.steps import Say, say
from symdiscrim.methods.proofs.letters import IN_SENTENCES, USUAL, K, equal


class Definition(NamedTuple):
    letter: Form
    meaning: Form
    printed: Form


Statement = Form | Definition


def define(left: Form, meaning: object, *equals: object) -> Definition:
    """Any further sides are claims. D² = … defines D."""
    printed = equal(left, meaning, *equals)
    if has_head(left, "power"):
        return Definition(children(left)[0], sqrt(meaning), printed)
    return Definition(left, lift(meaning), printed)


def region(name: Form, condition: Chain) -> Definition:
    """The points that meet the condition. The sentence above it names the region."""
    return Definition(name, condition, condition)


def title_of(name: str) -> Say:
    return say(f"proofs.{name.replace('-', '_')}_title")


class Author:
    """A key names a sentence of the catalogue `proofs`."""

    def __init__(self, name: str) -> None:
        self.proof = Proof(name, title_of(name), [])
        self.letters: ChainMap[Form, Form | Free] = ChainMap(dict(USUAL))
        self._pieces: tuple[str, ...] = ()
        self.section("setting")

    def let(self, letters: Mapping[Form, Form | Free | int]) -> None:
        """Declare letters that a sentence introduces."""
        for letter, meaning in letters.items():
            own = letter if letter == K else self._written(letter)
            self.letters[own] = meaning if isinstance(meaning, Free) else self._written(meaning)

    @contextmanager
    def supposing(self, letters: Mapping[Form, Form | Free | int]) -> Iterator[None]:
        """The steps inside are about a special case, or about the solution of a condition."""
        outside, self.letters = self.letters, self.letters.new_child()
        self.let(letters)
        yield
        self.letters = outside

    @contextmanager
    def about(self, *pieces: str) -> Iterator[None]:
        """Only these pieces of the proof need the steps inside."""
        outside, self._pieces = self._pieces, pieces
        yield
        self._pieces = outside

    def section(self, key: str) -> None:
        self.proof.sections.append(Section(say(f"proofs.{key}"), []))

    def step(self, key: str, *displays: Statement | Sequence[Statement], **named: Form) -> None:
        """The statements in a list share a line."""
        rows = ([each] if isinstance(each, Statement) else each for each in displays)
        lines = tuple(tuple(map(self._line, row)) for row in rows)
        letters = {name: self._written(form) for name, form in (IN_SENTENCES | named).items()}
        inference = Inference(Say(f"proofs.{key}", letters), lines, self._pieces)
        self.proof.sections[-1].inferences.append(inference)

    def _line(self, statement: Statement) -> Line:
        if isinstance(statement, Form):
            return Line(self._written(statement), self.letters)
        self.let({statement.letter: statement.meaning})
        return Line(self._written(statement.printed), self.letters, self._written(statement.letter))

    def _written(self, form: object) -> Form:
        """With two classes a sum over them runs to 2. One class has no such sum, and no index."""
        if isinstance(count := self.letters[K], Free):
            return lift(form)
        if count == lift(1):
            return rewrite(lift(form), _of_one_class)
        return rewrite(lift(form), lambda part: count if part == K else None)


def _of_one_class(form: Form) -> Form | None:
    if has_head(form, "series") and children(form)[-1] == K:
        return rewrite(children(form)[0], _of_one_class)
    return (
        Name(form.base, form.sub.replace("k", ""), form.accent) if isinstance(form, Name) else None
    )


Script = Callable[[Author], None]
SCRIPTS: dict[str, Script] = {}


def proves(name: str) -> Callable[[Script], Script]:
    return lambda script: SCRIPTS.setdefault(name, script)
