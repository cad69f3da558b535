"""The short way to a rule set by its errors: a normal score, and the cut from the condition."""

from symdiscrim.core.forms import PHI, QUANTILE, Form, Value, op, relate
from symdiscrim.core.writing.derivation import Derivation, equalities, iff, symbol
from symdiscrim.methods.decision_rule import rule_of
from symdiscrim.methods.decisions.boundary import is_bare, named_score, score_cut, side
from symdiscrim.methods.decisions.discriminant import weights
from symdiscrim.methods.decisions.regions import thresholds
from symdiscrim.methods.decisions.shift import shift
from symdiscrim.methods.moments.scatter import spread_word
from symdiscrim.methods.notation import sides
from symdiscrim.methods.presenting import abreast
from symdiscrim.methods.pruning import pruned, without_idle
from symdiscrim.methods.rates.errors import class_error
from symdiscrim.methods.rates.one_cut import score_distribution, standardised


def explain_cut(d: Derivation) -> None:
    s, cut = d.sheet, symbol(d.sheet, score_cut())
    _score(d)
    d.need(score_distribution)
    limits = [_in_numbers(d, standardised(s, k, cut)) for k in s.classes]
    errors = [op("Phi", z) for z in limits]
    lines = [relate(class_error(k), "=", errors[k]) for k in s.classes]
    d.step("errors.classes", *lines, Phi=PHI, **sides(s))
    left, right = (_in_numbers(d, each) for each in rule_of(s).condition(s, errors))
    inverted = _inverted(d, limits)
    d.step("level.equation", iff(relate(left, "=", right), *inverted))
    found = d.result(score_cut())
    if is_bare(s):
        d.finds(thresholds())
        found = d.framed(found, thresholds)
    d.step("level.solve" if inverted else "level.numerical", found, unknown=cut)


def _in_numbers(d: Derivation, form: Form) -> Form:
    return without_idle(d.substituted(form))


def _score(d: Derivation) -> None:
    """The log ratio is wᵀx plus a constant, so a threshold on it is a cut on a multiple of wᵀx."""
    s = d.sheet
    d.step("rule.weights_alone", pruned(d.chain(weights())), spread=spread_word(s))
    if is_bare(s):
        d.step("level.rising" if side(s) > 0 else "level.falling", t=score_cut())
    else:
        d.step("errors.score", abreast(*named_score(d)))


def _inverted(d: Derivation, limits: list[Form]) -> list[Form]:
    """The condition without Φ, if it holds one error to a limit or makes the two equal."""
    s = d.sheet
    if not rule_of(s).balances_errors:
        quantile = QUANTILE.of(Value(s.problem.max_error))
        return [equalities(limits[0], quantile, *d.decimal(s.evaluate(quantile)))]
    return [relate(limits[0], "=", limits[1])] if s[shift()] == 0 else []
