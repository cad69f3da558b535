"""An equation or inequality that holds in no way: what is wrong, if it is a claim at all."""

from dataclasses import replace

from symdiscrim.core.forms import Form, Value
from symdiscrim.core.sheet import Sheet
from symdiscrim.core.writing.steps import Say
from symdiscrim.marking.author.ledger import Outlook, Values
from symdiscrim.marking.author.recording import record, rescale
from symdiscrim.marking.judges.relations import algebra, asides
from symdiscrim.marking.judges.relations.claims import MOST_PURSUED, Claim
from symdiscrim.marking.judges.relations.margins import Margin
from symdiscrim.marking.key.cells import exact, guarded, refs_in
from symdiscrim.marking.key.targets import Target
from symdiscrim.marking.links.diagnosis import KNOWN, Diagnosis, diagnose
from symdiscrim.marking.links.explanation import odd_one_out, right_value
from symdiscrim.marking.verdicts import Entry, Verdict, note, unchecked
from symdiscrim.methods.fisher.lagrange import direction

REVERSALS = ("inequality-not-reversed", "inside-for-outside")


def refuted(claim: Claim) -> Entry:
    desk, favour = claim.desk, claim.favour
    margin = claim.pairs[0][0] if claim.pairs else claim.margins[0]
    aims = [target for each, target in claim.pairs if each is margin]
    aims = [t for t in aims if not favour.is_firm or favour.group in (t.first, t.second)]
    aims = [target for target in aims if target.states or not margin.is_equation] or aims
    if entry := _as_direction(claim, margin) or asides.judge(
        desk, claim.statement, margin, favour, aims
    ):
        return entry
    if not aims:
        entry = algebra.judge(desk, claim.statement, margin, claim.adjacent)
        claim.note(margin, entry.verdict)
        return entry
    found = [(target, _diagnosis(claim, margin, target)) for target in aims[:MOST_PURSUED]]
    target, diagnosis = max(found, key=lambda each: each[1].weight)
    is_reversed = not diagnosis.slips.keys().isdisjoint(REVERSALS)  # books differ in their signs
    is_sure = margin.is_sure and not (margin.is_equation and desk.is_rescaled(target.margin))
    if desk.is_supposing or not (is_sure or (diagnosis.weight and not is_reversed)):
        return unchecked(margin.line, "supposing" if desk.is_supposing else "unsure-names")
    if diagnosis.weight < KNOWN and _is_remote(claim, margin, target):
        return unchecked(margin.line, "no-such-equation")
    return _wrong(claim, margin, target, diagnosis)


def _as_direction(claim: Claim, margin: Margin) -> Entry | None:
    """a₁ : a₂ = 6 : 13 states a direction, which a known slip may give."""
    desk, weights = claim.desk, claim.desk.key.lexicon.weights
    if not (margin.relation == "=" and margin.variables == set(weights)) or desk.is_supposing:
        return None

    def solves(s: Sheet) -> bool:
        return margin.vanishes(s, dict(zip(weights, s[direction()], strict=True)), frozenset())

    def holds(form: Form, outlook: Outlook) -> object:
        return form is margin.form and guarded(solves, outlook.sheet)

    found = diagnose(desk.ledger, margin.form, [direction()], holds)
    if found.outlook is None or refs_in(margin.form):
        return None
    right = right_value(desk, direction(), desk.ledger.right(), "right-multiple")
    theirs = found.outlook.sheet[direction()]
    record(desk, direction(), Values(theirs), theirs)
    rescale(desk, Value(theirs))
    claim.note(margin, Verdict.WRONG)
    comment = *right, *found.comment
    return Entry(margin.line, Verdict.WRONG, comment, (direction(),), tuple(found.slips))


def _is_remote(claim: Claim, margin: Margin, target: Target) -> bool:
    """An equation in k or λ is surely Fisher's only where the problem asks for what it gives."""
    key = claim.desk.key
    if key.is_about_axes or margin.variables & {*key.lexicon.x, *key.problem.symbols}:
        return False
    return not any(ref in key.pool for ref in refs_in(target.margin))


def _wrong(claim: Claim, margin: Margin, target: Target, diagnosis: Diagnosis) -> Entry:
    is_plain = margin.is_simple and not refs_in(margin.form) and diagnosis.weight < KNOWN
    if is_plain and (odd := odd_one_out(claim.desk, margin.form, target.margin, True)):
        diagnosis.slips.setdefault(*odd)
    comment = claim.correction(margin, target, "right-value"), *diagnosis.comment
    diagnosis.adopt(claim.desk.ledger, ())
    claim.note(margin, Verdict.WRONG, claim.favour.group)
    if diagnosis.outlook is None or not margin.loose(margin.form):  # else the slip is more exact
        claim.carry(margin, target, Verdict.WRONG, False)
    refs = target.stated_by(margin.is_equation)
    if not diagnosis.is_new(claim.desk.ledger, refs):
        return Entry(margin.line, Verdict.FOLLOWS, (note("same-slip"), *comment), refs)
    return Entry(margin.line, Verdict.WRONG, comment, refs, tuple(diagnosis.slips))


def _diagnosis(claim: Claim, margin: Margin, target: Target) -> Diagnosis:
    def holds(form: Form, outlook: Outlook) -> object:
        is_thorough = not margin.is_simple or (form is margin.form and len(margin.variables) == 1)
        return claim.likeness(margin, form, target, outlook, is_thorough)

    ledger, refs = claim.desk.ledger, refs_in(target.margin)
    found = diagnose(ledger, margin.form, refs, holds)
    if margin.is_equation:
        return found
    if claim.likeness(margin, -margin.form, target, ledger.own(refs), True):
        is_nested = len(margin.sides) > 2 or not _is_linear(claim, margin)
        names = ["inside-for-outside"] * is_nested + ["inequality-not-reversed"] * margin.is_simple
        slips = {name: Say(f"slip.{name}") for name in names} | found.slips
        return Diagnosis({k: said for k, said in slips.items() if k != "sign-lost"}, weight=KNOWN)
    if claim.likeness(
        replace(margin, is_equation=True), margin.form, target, ledger.own(refs), True
    ):
        return Diagnosis({"root-lost": Say("slip.root-lost")} | found.slips, weight=KNOWN)
    return found


def _is_linear(claim: Claim, margin: Margin) -> bool:
    value = exact(margin.form, claim.desk.key.sheet)
    return value is not None and not any(
        value.diff(x).has(*margin.variables) for x in margin.variables
    )
