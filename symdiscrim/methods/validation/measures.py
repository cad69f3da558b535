"""The measures of a two-class rule, from a table of counts or from its error probabilities."""

from collections.abc import Callable, Collection

import sympy as sp

from symdiscrim.core.forms import Form, Name, add, lift
from symdiscrim.core.sheet import Quantity, Ref, Sheet, called, quantity
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.core.writing.steps import Table, say
from symdiscrim.core.writing.topics import explains, topics_for
from symdiscrim.methods.kinds import has_two_classes, may_reject, require
from symdiscrim.methods.moments.priors import prior
from symdiscrim.methods.notation import label
from symdiscrim.methods.presenting import assigned_to, class_table, from_decimals
from symdiscrim.methods.pruning import pruned
from symdiscrim.methods.rates.errors import class_error
from symdiscrim.methods.validation.confusion import confusion, has_test_rows, holdout_confusion


def _table(s: Sheet) -> Quantity | None:
    """Test rows come before the rule's own."""
    group = s.problem.groups[0]
    has_rows = group.rows or group.records
    return holdout_confusion if has_test_rows(s) else confusion if has_rows else None


def _is_counted(s: Sheet) -> bool:
    return bool(s.problem.groups[0].assigned or _table(s))


@quantity(kind="internal")
def positive_class(s: Sheet) -> int:
    require(has_two_classes(s), "it is defined for two classes", 'Ask for "confusion".')
    why = "a rejected observation is neither positive nor negative"
    require(not may_reject(s), why, "Remove `reject_cost`.")
    return s.problem.labels.index(s.problem.positive or label(s, 1))


positive_class.slip("positive-swapped")(lambda s: 1 - positive_class.rule(s))


def _cell(s: Sheet, is_positive: bool, is_right: bool) -> Form | sp.Expr:
    """The count or the probability of a class's right or wrong decisions. A tie is not right."""
    k = s[positive_class()] if is_positive else 1 - s[positive_class()]
    if given := s.problem.groups[k].assigned:
        return sp.Integer(given[label(s, k if is_right else 1 - k)])
    if (table := _table(s)) is None:
        return prior(k) * (1 - class_error(k) if is_right else class_error(k))
    outcomes = [o for o in table.over[1].indices(s) if (o == label(s, k)) == is_right]
    return sp.Add(*[s[table(k, outcome)] for outcome in outcomes])


def _declare(
    name: str, symbol: str, names: str, words: str, rule: Callable[[Sheet], object]
) -> Ref:
    rule.__name__ = name
    return called(names, words)(quantity(Name(symbol), answer=name)(rule))()


def _share(s: Sheet, part: Form, *whole: Form) -> Form:
    require(s.evaluate(add(whole)) != 0, "it is a share of no observations, and so is 0/0")
    return part / add(whole)


def _rate(s: Sheet, right: Ref, wrong: Ref, is_right: bool) -> Form:
    """A share within one class, which no prior affects."""
    if _is_counted(s):
        return _share(s, *((right, right, wrong) if is_right else (wrong, wrong, right)))
    error = class_error(s[positive_class()] if right == TP else 1 - s[positive_class()])
    return 1 - error if is_right else error


TP = _declare(
    "true_positives", "TP", "TP", "true positive, 真陽性, 真阳性, истинно положит",
    lambda s: _cell(s, is_positive=True, is_right=True),
)  # fmt: skip
FN = _declare(
    "false_negatives", "FN", "FN", "false negative, 偽陰性, 假阴性, ложноотрицат",
    lambda s: _cell(s, is_positive=True, is_right=False),
)  # fmt: skip
FP = _declare(
    "false_positives", "FP", "FP", "false positive, 偽陽性, 假阳性, ложноположит",
    lambda s: _cell(s, is_positive=False, is_right=False),
)  # fmt: skip
TN = _declare(
    "true_negatives", "TN", "TN", "true negative, 真陰性, 真阴性, истинно отрицат",
    lambda s: _cell(s, is_positive=False, is_right=True),
)  # fmt: skip
TPR = _declare(
    "sensitivity", "TPR", "TPR Se Sens sensitivity Recall recall R",
    "sensitivity, recall, 感度, 再現率, 灵敏度, 召回率, 查全率, чувствительн, полнот",
    lambda s: _rate(s, TP, FN, is_right=True),
)  # fmt: skip
RECALL = _declare("recall", "TPR", "", "", lambda s: TPR)
TNR = _declare(
    "specificity", "TNR", "TNR Sp Spec specificity", "specificity, 特異度, 特异度, специфичн",
    lambda s: _rate(s, TN, FP, is_right=True),
)  # fmt: skip
FPR = _declare(
    "false_positive_rate", "FPR", "FPR", "false positive rate, 偽陽性率, 假阳性率",
    lambda s: _rate(s, TN, FP, is_right=False),
)  # fmt: skip
FNR = _declare(
    "false_negative_rate", "FNR", "FNR", "false negative rate, 偽陰性率, 假阴性率",
    lambda s: _rate(s, TP, FN, is_right=False),
)  # fmt: skip
PPV = _declare(
    "ppv", "PPV", "PPV Precision precision Prec P",
    "precision, positive predictive, 適合率, 陽性的中率, 精确率, 查准率, 阳性预测值, точност",
    lambda s: _share(s, TP, TP, FP),
)  # fmt: skip
NPV = _declare(
    "npv", "NPV", "NPV", "negative predictive, 陰性的中率, 阴性预测值",
    lambda s: _share(s, TN, TN, FN),
)  # fmt: skip
ACC = _declare(
    "accuracy", "ACC", "ACC Acc Accuracy accuracy", "accuracy, 正解率, 准确率, доля правильн",
    lambda s: _share(s, TP + TN, TP, FN, FP, TN) if _is_counted(s) else TP + TN,
)  # fmt: skip


@called("F_1 F1 F", words="f1, f-measure, f-score, F値, F-мер")
@quantity(Name("F", "1"), answer="f1")
def f1(s: Sheet) -> Form:
    return _share(s, 2 * TP, 2 * TP, FP, FN)


f1.route("harmonic")(lambda s: 2 * PPV * TPR / (PPV + TPR))
f1.slip("arithmetic-mean")(lambda s: (PPV + TPR) / 2)
FP.quantity.slip("false-kinds-swapped")(FN.quantity.rule)
FN.quantity.slip("false-kinds-swapped")(FP.quantity.rule)
PPV.quantity.slip("prevalence-ignored")(lambda s: None if _is_counted(s) else TPR / (TPR + FPR))

CELLS, RATES, MIXED = (TP, FN, FP, TN), (TPR, TNR, FPR, FNR), (PPV, NPV, ACC, f1())
MEASURES = tuple(ref.quantity.name for ref in (*CELLS, RECALL, *RATES, *MIXED))


def is_weighed(s: Sheet, asked: Collection[Quantity]) -> bool:
    """Whether a measure that is asked for weighs the errors by the priors."""
    return any(ref.quantity in asked for ref in (*CELLS, *MIXED)) and not _is_counted(s)


def state_measures(d: Derivation) -> None:
    s, groups = d.sheet, d.sheet.problem.groups
    if groups[0].assigned:
        header = assigned_to(s.problem.labels)
        counts = class_table(
            s, header, lambda k: map(lift, groups[k].assigned.values()), "true_class"
        )
        d.step("measures.given", counts)
    if any(each.answer in MEASURES for each in d.asked):
        d.step("measures.positive", label=label(s, s[positive_class()]))


def _errors(d: Derivation) -> None:
    if not d.sheet.problem.groups[0].assigned:
        d.need(*topics_for(d.sheet, _table(d.sheet) or class_error))
    d.part("measures.title")


@explains(*[ref.quantity for ref in CELLS])
def four_cells(d: Derivation) -> None:
    s = d.sheet
    _errors(d)
    if not _is_counted(s):
        d.step("measures.chances", *[pruned(from_decimals(d, ref)) for ref in CELLS])
        return
    tp, fn, fp, tn = map(d.result, CELLS)
    positive, negative = say("measures.is_positive"), say("measures.is_negative")
    header = say("statement.true_class"), say("measures.as_positive"), say("measures.as_negative")
    key = "measures.test_counts" if _table(s) is holdout_confusion else "measures.counts"
    d.step(key, Table(header, ((positive, tp, fn), (negative, fp, tn))))


def _explain(ref: Ref) -> None:
    def measure(d: Derivation) -> None:
        d.need(four_cells if ref in MIXED or _is_counted(d.sheet) else _errors)
        d.part("measures.title")
        if ref == TPR and RECALL.quantity in d.asked:
            d.step("measures.sensitivity", pruned(d.chain(RECALL)))
        else:
            d.step(f"measures.{ref.quantity.name}", pruned(from_decimals(d, ref)))

    synonyms = [RECALL.quantity] if ref == TPR else []
    explains(ref.quantity, *synonyms)(measure)


for _ref in (*RATES, *MIXED):
    _explain(_ref)
