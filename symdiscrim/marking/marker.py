"""Marking a script: each passage in turn goes to the judge of its kind."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from flint import ctx

from symdiscrim.core.algebra.matrices import Matrix, as_matrix
from symdiscrim.core.forms import Name, op
from symdiscrim.marking.author.desk import Desk
from symdiscrim.marking.author.sums import indexed, instances
from symdiscrim.marking.judges import decisions, labels, tables
from symdiscrim.marking.judges.equalities import bare, chains, heads, laws
from symdiscrim.marking.judges.relations import conditions
from symdiscrim.marking.key.answer_key import Key
from symdiscrim.marking.key.cells import attempt, refs_in
from symdiscrim.marking.links.sides import Side, outline, unreadable
from symdiscrim.marking.links.wholes import as_one_name
from symdiscrim.marking.numerics.balls import precision
from symdiscrim.marking.script import Grid, Passage, Remark, Statement, cues, is_claim, read_script
from symdiscrim.marking.verdicts import Entry, Verdict, merged, unchecked
from symdiscrim.marking.watchdog import OutOfTime, Watchdog
from symdiscrim.methods.moments.priors import shift
from symdiscrim.methods.moments.scatter import covariance

FAILURES = (Exception,)  # one line that defeats SymPy must not cost the rest their marks
MOST_SIDES = 200  # in one chain
EQUALITIES = ("=", "≈", "∝")
INEQUALITIES = ("<", ">", "≤", "≥")


def judge_script(key: Key, text: str) -> list[Entry]:
    desk = Desk(key, read_script(text, key.problem))
    entries: list[Entry] = []
    with Watchdog() as watchdog, ctx.workprec(precision(text)):
        for passages in _grouped(key, desk.script):
            first = passages[0]
            try:
                with watchdog.limit():
                    found = _judged(desk, passages)
            except (OutOfTime, RecursionError, MemoryError):
                found = [unchecked(first.line, "too-hard")]
            except FAILURES:
                found = [unchecked(first.line, "undecided-line")]
            desk.found.update(ref for e in found if not e.is_general for ref in e.refs)
            entries += [_quoting(entry, passages) for entry in found]
            desk.position += sum(map(is_claim, passages))
    return entries


def _quoting(entry: Entry, passages: Sequence[Passage]) -> Entry:
    """With what stands on its line. A table's entries already have their rows."""
    if isinstance(passages[0], Remark):
        return replace(entry, source=passages[0].text.strip(" ,"))
    parts = [passage.on_line(entry.line) for passage in passages if isinstance(passage, Statement)]
    forms = [form for _, form in parts if form is not None]
    is_read = bool(forms) and len(forms) == len(parts)
    form = (op("list", *forms) if len(forms) > 1 else forms[0]) if is_read else None
    return replace(entry, source=entry.source or ", ".join(text for text, _ in parts), form=form)


def _grouped(key: Key, script: Sequence[Passage]) -> list[list[Passage]]:
    """The intervals of one region, x < 1 or x > 3, are one claim."""
    groups: list[list[Passage]] = []
    for passage in script:
        is_joined = isinstance(passage, Statement) and passage.joint in (",", "or", "and")
        if is_joined and groups and _bounds(key, groups[-1][-1]) & _bounds(key, passage):
            groups[-1].append(passage)
        else:
            groups.append([passage])
    return groups


def _bounds(key: Key, passage: Passage) -> set[Name]:
    """The lone variable that a statement bounds."""
    if not isinstance(passage, Statement) or not set(passage.relations) <= set(INEQUALITIES):
        return set()
    names = {f for operand in passage.operands for f in operand.readings if isinstance(f, Name)}
    return names - key.lexicon.parameters.keys() if key.problem.dimension < 2 else set()


def _judged(desk: Desk, passages: Sequence[Passage]) -> list[Entry]:
    first = passages[0]
    if isinstance(first, Remark):
        return decisions.judge(desk, first) or labels.judge(desk, first)
    if isinstance(first, Grid):
        return tables.judge(desk, first)
    if sum(len(p.operands) for p in passages if isinstance(p, Statement)) > MOST_SIDES:
        return [unchecked(first.line, "too-hard")]
    if _is_hypothetical(desk, first):
        desk.suppose(desk.rest_of_line())
    if len(passages) > 1:
        statements = [p for p in passages if isinstance(p, Statement)]
        whole = replace(first, after=statements[-1].after)
        return _bounded(desk, whole, *[_sides(desk, statement) for statement in statements])
    forms = [form for operand in first.operands for form in operand.readings]
    particular = [_instance(first, found) for found in instances(forms, desk.key.sheet)]
    found = merged(entry for statement in particular for entry in _statement(desk, statement))
    return [entry for entry in found if entry.refs or not first.is_implied]


def _is_hypothetical(desk: Desk, statement: Statement) -> bool:
    """Whether the rest of its line may be about another case than the problem's."""
    if cues.changes_priors(statement):
        return attempt(desk.key.sheet, shift()) not in (0, None)
    if cues.EUCLIDEAN.search(cues.lead_in(statement)):
        spread = attempt(desk.key.sheet, covariance())
        return spread is not None and as_matrix(spread) != Matrix.eye(desk.key.problem.dimension)
    if statement.relations == ("=",) and cues.is_antecedent(statement):  # If Σ = I, then …
        head = Side(desk, statement.operands[0]).first
        return bool(head and refs_in(head.form) and not outline(desk, head.form).variables)
    return not cues.is_asserted(statement)


def _instance(statement: Statement, classes: dict[str, str]) -> Statement:
    if not classes:
        return statement
    operands = (
        replace(o, readings=tuple(indexed(f, classes) for f in o.readings))
        for o in statement.operands
    )
    return replace(statement, operands=tuple(operands))


def _sides(desk: Desk, statement: Statement) -> list[Side]:
    relations = ("=", *statement.relations)
    pairs = zip(statement.operands, relations, strict=True)
    return [Side(desk, as_one_name(desk, operand), sign) for operand, sign in pairs]


def _statement(desk: Desk, statement: Statement) -> Iterator[Entry]:
    sides = _sides(desk, statement)
    if len(sides) == 1:
        yield from bare.judge(desk, statement, sides[0])
    elif "~" in statement.relations:
        yield from laws.judge(desk, statement)
    elif set(statement.relations) <= set(INEQUALITIES):
        yield from _bounded(desk, statement, sides)
    else:
        yield from _chains(desk, statement, sides)
    yield from bare.chosen_weights(desk, statement)


def _chains(desk: Desk, statement: Statement, sides: list[Side]) -> Iterator[Entry]:
    """a = b < c = d is two chains, and the comparison between them."""

    def compared(start: int, right: Side) -> list[Entry]:
        left, sign = sides[start - 1], sides[start].relation
        afresh = [Side(desk, left.operand, left.relation), Side(desk, right.operand, sign)]
        return _bounded(desk, statement, afresh)

    cuts = [i for i, side in enumerate(sides) if side.relation not in EQUALITIES]
    for start, end in pairwise([0, *cuts, len(sides)]):
        head = heads.offer_captions(desk, statement, Side(desk, sides[start].operand))
        rest = sides[start + 1 : end]
        found = chains.judge(desk, statement, [head, *rest]) if rest else []
        yield from found
        yield from compared(start, head) if start else ()
        if start and any(entry.verdict == Verdict.WRONG for entry in found):
            compared(start, sides[end - 1])  # so that later lines may follow from the wrong bound


def _bounded(desk: Desk, statement: Statement, *chains: list[Side]) -> list[Entry]:
    if faulty := [side for sides in chains for side in sides if side.first is None]:
        return [unreadable(faulty[0])]
    entry = conditions.judge(desk, statement, *chains)
    return [entry] if entry else []
