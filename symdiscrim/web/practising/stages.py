"""A part's model solution in stages, each of which can be told without its values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp

from symdiscrim.core.algebra.matrices import as_matrix, flat
from symdiscrim.core.forms import Chain, Form, Num, Value, children, has_head, relate, walk
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.core.writing.derivation import Derivation, shown, symbol, written
from symdiscrim.core.writing.steps import Inline, Say, Step, paragraph, say
from symdiscrim.marking.key.cells import lineage
from symdiscrim.marking.script.shapes import contains, numerals
from symdiscrim.methods.outline.answer_key import equation
from symdiscrim.methods.parts import Working

MOST_FORMULAS = 3  # in one hint
MOST_GROUNDS = 6
STRUCTURAL = {0, 1, 2}  # the numerals of a general formula, as in f(x) > 0 or (a + b)/2


@dataclass(frozen=True)
class Stage:
    """A step that finds some cells, after the steps that lead up to it."""

    working: Working
    steps: Sequence[Step]
    known: frozenset[Ref]  # the cells that the solution has found by its end

    @property
    def finds(self) -> Sequence[Ref]:
        return self.steps[-1].finds

    @property
    def sheet(self) -> Sheet:
        return self.working.task.sheet

    def without_values(self, cells: Sequence[Ref]) -> list[Step]:
        """What to find, the solution's own advice, and the formulas or else what to work from."""
        below = {ref for cell in cells for ref in lineage(self.sheet, [cell])[:-1]}
        aims = [ref for ref in cells if ref not in below]
        formulas = tuple(dict.fromkeys(filter(None, map(self._formula, cells))))[:MOST_FORMULAS]
        advice = [Step(step.says, (form,)) for step in self.steps if (form := _opening(step))]
        if formulas or not advice:
            said = [step.says or "" for step in self.steps[-1:] if _is_advice(step)]
            said += [] if formulas else self._sources(aims)
            advice = [Step(paragraph(*said) if said else None, formulas)]
        steps = [*map(Step, self._aim(aims)), *advice]
        return [step for step in steps if step != Step(None)] or [Step(say("practise.go_on"))]

    def _aim(self, cells: Sequence[Ref]) -> Iterator[Inline]:
        if answer := cells[0].quantity.answer:
            yield say("practise.find", name=say(f"ask.{answer}"))
        elif names := self._symbols(cells):
            yield say("practise.find", name=names[:MOST_FORMULAS])

    def _sources(self, cells: Sequence[Ref]) -> Iterator[Inline]:
        own = self._symbols(self.finds)
        grounds = self._symbols([ref for cell in cells for ref in self._grounds(cell)])
        if 0 < len(names := tuple(name for name in grounds if name not in own)) <= MOST_GROUNDS:
            yield say("practise.use", names=names)

    def _symbols(self, cells: Sequence[Ref]) -> tuple[Form, ...]:
        """A cell with no symbol of its own would be written as its value."""
        return tuple(dict.fromkeys(symbol(self.sheet, ref) for ref in cells if ref.quantity.symbol))

    def _grounds(self, ref: Ref) -> Iterator[Ref]:
        """The nearest cells that this one is worked from, of those that the student has met."""
        for read in filter(self.sheet.has, self.sheet.reads(ref)):
            is_met = self._is_met(read) and read not in self.finds
            yield from [read] if is_met else self._grounds(read)

    def _is_met(self, ref: Ref) -> bool:
        """Whether it has a symbol, and is given or has been found."""
        return bool(ref.quantity.symbol) and (ref in self.known or not self.sheet.reads(ref))

    def _formula(self, ref: Ref) -> Form | None:
        """The cell's rule in symbols. There is none if the rule holds the problem's own values."""
        s, rule = self.sheet, self.sheet.formula(ref)
        while isinstance(rule, Ref) and rule in self.finds:  # one cell is another name for the next
            ref, rule = ref if ref.quantity.symbol else rule, s.formula(rule)
        if rule is None or not ref.quantity.symbol:
            return None
        leaves = list(_written_leaves(rule))
        cells = [leaf for leaf in leaves if isinstance(leaf, Ref)]
        values = (leaf.value for leaf in leaves if isinstance(leaf, Value))
        if not (cells and all(c.quantity.symbol for c in cells) and all(map(_is_variable, values))):
            return None
        if ref.quantity.kind == "equation" and not all(map(self._is_met, cells)):
            return None
        form = written(s, rule)
        is_general = _is_general(form) and form not in (symbol(s, ref), shown(s, ref))
        return relate(symbol(s, ref), "=", form) if is_general else None


def stages_of(working: Working) -> Iterator[Stage]:
    """The part is solved from the beginning, since the student may have skipped earlier parts."""
    steps: list[Step] = []
    known = frozenset[Ref]()
    for step in (step for part in working.derivation.parts[1:] for step in part.steps):
        if steps or step.displays or step.finds:  # a bare sentence concludes the stage before it
            steps.append(step)
        if step.finds:
            known = known.union(step.finds)
            yield Stage(working, steps, known)
            steps = []


def stage_of(working: Working, cell: Ref) -> Stage:
    """A line may be about a cell that its part does without, which then gets a stage to itself."""
    if stage := next((each for each in stages_of(working) if cell in each.finds), None):
        return stage
    s = working.task.sheet
    value = (
        equation(s, cell) if cell.quantity.kind == "equation" else Derivation(s, ()).result(cell)
    )
    return Stage(working, [Step(None, (value,), (cell,))], frozenset(working.derivation.found))


def _written_leaves(form: Form) -> Iterator[Form]:
    """A shorthand is written as its first argument alone."""
    inner = children(form)[:1] if has_head(form, "shorthand") else children(form)
    yield from (leaf for each in inner for leaf in _written_leaves(each)) if inner else [form]


def _is_variable(value: object) -> bool:
    return all(isinstance(each, sp.Symbol | sp.MatrixSymbol) for each in flat(as_matrix(value)))


def _is_general(form: Form) -> bool:
    return all(numeral.value in STRUCTURAL for numeral in numerals(form))


def _opening(step: Step) -> Form | None:
    """The condition from which a step sets out, as f(x) > 0 is in f(x) > 0 ⇔ x < 4."""
    chain = step.displays[0] if _is_advice(step) else None
    if not (isinstance(chain, Chain) and chain.relations[0] == "⇔"):
        return None
    first = chain.operands[0]
    return first if contains(first, "apply") and _is_general(first) else None


def _is_advice(step: Step) -> bool:
    """Whether its sentence leads to a display, and leaves the result to that."""
    is_verdict = any(ref.quantity.kind == "label" for ref in step.finds)
    return bool(step.says and step.displays) and not (is_verdict or _has_value(step.says or ""))


def _has_value(item: Inline) -> bool:
    if isinstance(item, Say | tuple):
        return any(map(_has_value, item.args.values() if isinstance(item, Say) else item))
    if isinstance(item, Form):
        powers = {children(node)[1] for node in walk(item) if has_head(node, "power")}
        return any(isinstance(node, Num) and node not in powers for node in walk(item))
    return isinstance(item, int)
