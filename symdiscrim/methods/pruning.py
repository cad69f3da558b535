"""Taking out of a line of working what changes nothing: a factor 1 or I, a divisor 1, a log 1.

A term 0 is dropped only beside a letter. Among numbers it is a datum that a reader looks for.
"""

from itertools import pairwise

from symdiscrim.core import forms
from symdiscrim.core.evaluation import CONSTANTS
from symdiscrim.core.forms import (
    PHI,
    Chain,
    Form,
    Name,
    Num,
    Op,
    children,
    has_head,
    parts,
    rewrite,
)
from symdiscrim.core.sheet import Sheet

_NO_LETTERS = {*CONSTANTS, PHI}


def without_zeros(s: Sheet, formula: Form) -> Form:
    """The sum without the terms that are zero in this problem, as log(π₁/π₂) may be."""
    kept = [term for term in parts(formula, "sum") if s.evaluate(term) != 0]
    return forms.add(kept) if kept else formula


def pruned(chain: Form) -> Form:
    """The written chain without idle numbers, and without a link that then repeats the next."""
    if not isinstance(chain, Chain):
        return chain
    links = [chain.operands[0], *map(without_idle, chain.operands[1:])]
    kept = [i for i, (a, b) in enumerate(pairwise(links)) if i == 0 or a != _unboxed(b)]
    kept.append(len(links) - 1)
    return Chain(tuple(links[i] for i in kept), tuple(chain.relations[i - 1] for i in kept[1:]))


def _unboxed(link: Form) -> Form:
    return children(link)[0] if has_head(link, "box") else link


def without_idle(link: Form) -> Form:
    def prune(form: Form) -> Form | None:
        if not isinstance(form, Op) or form.head not in ("sum", "product", "frac", "sqrt"):
            return None
        args = list(map(without_idle, form.args))
        if form.head == "sum":
            has_letter = any(map(_has_letter, args))
            return forms.add(term for term in args if not _is_zero(term, has_letter))
        if form.head == "product":
            return forms.multiply([factor for factor in args if not _is_unit(factor)] or args[-1:])
        if _is_number(args[-1], 1):
            return args[0]
        if form.head == "frac" and has_head(args[0], "neg") and _has_letter(args[0]):
            return -(children(args[0])[0] / args[1])
        return Op(form.head, tuple(args))

    return rewrite(link, prune)


def _is_number(form: Form, value: int) -> bool:
    return isinstance(form, Num) and not form.rounded and form.value == value


def _has_letter(term: Form) -> bool:
    return any(isinstance(node, Name) and node not in _NO_LETTERS for node in forms.walk(term))


def _is_zero(term: Form, has_letter: bool) -> bool:
    """Whether it is a multiple of log 1, or a 0 in a sum that has a letter."""
    if has_head(term, "neg"):
        return _is_zero(children(term)[0], has_letter)
    logs = [factor for factor in parts(term, "product") if has_head(factor, "log")]
    is_log_of_one = any(_is_number(children(log)[0], 1) for log in logs)
    return is_log_of_one or (has_letter and _is_number(term, 0))


def _is_unit(factor: Form) -> bool:
    """Whether it is 1 or an identity matrix."""
    if not has_head(factor, "matrix"):
        return _is_number(factor, 1)
    rows = list(map(children, children(factor)))
    cells = ((entry, int(i == j)) for i, row in enumerate(rows) for j, entry in enumerate(row))
    return len(rows) == len(rows[0]) and all(_is_number(*cell) for cell in cells)
