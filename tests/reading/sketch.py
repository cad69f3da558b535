"""Forms as short text, so that the expected trees can be written in tables."""

from symdiscrim.core.forms import Chain, Name, Num, Text

SIGNS = {"sum": "+", "product": "*", "frac": "/", "power": "^", "neg": "-", "transpose": "T"}


def sketch(form):
    if isinstance(form, Num):
        return str(form.value) + "…" * form.rounded
    if isinstance(form, Name):
        return form.base + f".{form.accent}" * bool(form.accent) + f"_{form.sub}" * bool(form.sub)
    if isinstance(form, Text):
        return f'"{form.text}"'
    if isinstance(form, Chain):
        links = zip(form.relations, map(sketch, form.operands[1:]), strict=True)
        return "{" + sketch(form.operands[0]) + "".join(f" {r} {o}" for r, o in links) + "}"
    return f"({SIGNS.get(form.head, form.head)} {' '.join(map(sketch, form.args))})"
