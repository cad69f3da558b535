"""Reading cells that may have no value, and making cells for an author's own formulas."""

from collections.abc import Callable
from typing import Any, TypeVar

from symdiscrim.core.forms import Form, Value, children, has_head, rewrite, walk
from symdiscrim.core.sheet import QUANTITIES, Quantity, Ref, Rule, Sheet

Result = TypeVar("Result")


def guarded(work: Callable[..., Result], *arguments: Any) -> Result | None:
    """None where it fails. An author's values can break a rule in any way."""
    try:
        return work(*arguments)
    except Exception:
        return None


def attempt(s: Sheet, ref: Ref) -> Any:
    """The value of a cell, or None."""
    return guarded(s.__getitem__, ref)


def valued(form: Form, s: Sheet) -> Form | None:
    """The form with each cell as its value; None if one has none."""
    values = {ref: attempt(s, ref) for ref in refs_in(form)}
    if not values:
        return form
    if any(value is None for value in values.values()):
        return None
    return rewrite(form, lambda node: Value(values[node]) if isinstance(node, Ref) else None)


def refs_in(*forms: Form) -> list[Ref]:
    return list({node: None for form in forms for node in walk(form) if isinstance(node, Ref)})


def lineage(s: Sheet, refs: list[Ref]) -> list[Ref]:
    """These cells and those they depend on, as far as they have values."""
    return s.ancestors(*[ref for ref in refs if attempt(s, ref) is not None])


def exact(form: Form, s: Sheet) -> Any:
    """The exact value of a form, which for a list is a tuple; None if it has none."""
    return guarded(_evaluated, form, s)


def _evaluated(form: Form, s: Sheet) -> Any:
    if isinstance(form, Value | Ref):
        return form.value if isinstance(form, Value) else s[form]
    if has_head(form, "list"):
        return tuple(s.evaluate(item) for item in children(form))
    return s.evaluate(form)


def cell(rule: Rule) -> Ref:
    """A cell of the author's own, which no registry lists."""
    return Quantity("", rule, symbol=None, over=(), kind="value", answer=None, show=None)()


def formula_cell(form: Form) -> Ref:
    return cell(lambda s: _evaluated(form, s))


def is_registered(ref: Ref) -> bool:
    return QUANTITIES.get(ref.quantity.name) is ref.quantity
