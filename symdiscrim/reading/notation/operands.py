"""One operand: a number, name, bracket or function, with its scripts."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, cast

from symdiscrim.core.forms import (
    EULER,
    PI,
    Form,
    Head,
    Name,
    Num,
    Op,
    Text,
    has_head,
    lift,
    log,
    multiply,
    op,
)
from symdiscrim.reading.notation import calculus
from symdiscrim.reading.notation.brackets import read_arguments, read_group
from symdiscrim.reading.notation.cursor import Cursor
from symdiscrim.reading.notation.dialect import Unreadable
from symdiscrim.reading.notation.groups import (
    Group,
    Item,
    check_depth,
    is_token,
    starts_operand,
)
from symdiscrim.reading.notation.numerals import numeral
from symdiscrim.reading.notation.tokens import SET_APART, TIGHT, label

Accent = Literal["bar", "hat", "tilde"]
ARGUMENT_COUNTS = {"binomial": (2, 2), "min": (1, 1000), "max": (1, 1000)}
PHI = Name("Φ")


def read_operand(cursor: Cursor) -> Form:
    first = cursor.next
    form = _primary(cursor)
    if cursor.next is None:
        return form
    is_name = isinstance(form, Name | Text) and not is_token(first, "group", "(", "[", "set")
    return _with_scripts(_named(form, cursor) if is_name else form, cursor)


def _primary(cursor: Cursor) -> Form:
    if cursor.next is None or not starts_operand(cursor.next):
        raise cursor.unexpected()
    item, reader = cursor.take(), cursor.reader
    if item.kind == "number":
        return _number(item, cursor)
    if item.kind in ("name", "word"):
        return Name(item.value)
    if item.kind == "text":
        return Text(item.value)
    check_depth(reader.depth, item.start)
    reader.depth += 1
    if isinstance(item, Group):
        form = read_group(item, reader)
    else:
        form = {"function": _function, "command": _command, "accent": _accent}[item.kind](
            item, cursor
        )
    reader.depth -= 1
    return form


def _number(item: Item, cursor: Cursor) -> Form:
    number = numeral(item, cursor.reader)
    if "." in str(number.value) and cursor.accept("name", "⋯"):
        number = Num(number.value, rounded=True)
    if cursor.accept("postfix", "%"):
        sign, digits, exponent = number.value.as_tuple()
        number = replace(number, value=type(number.value)((sign, digits, int(exponent) - 2)))
    return number


def _accent(item: Item, cursor: Cursor) -> Form:
    name = _primary(cursor)
    if not isinstance(name, Name) or name.accent:
        raise Unreadable(item.start, f"{cursor.reader.source(item)} must stand over one name")
    return replace(name, accent=cast(Accent, item.value))


def _named(form: Form, cursor: Cursor) -> Form:
    """A name with its accent and subscript, and its arguments if it is a function."""
    if isinstance(form, Text) and not is_token(cursor.next, "subscript"):
        if not is_token(cursor.next, "group", "("):
            return form
    name = form if isinstance(form, Name) else Name(cast(Text, form).text)
    name = _with_labels(name, cursor)
    if not is_token(cursor.next, "postfix", "^", "'", "''"):
        return _applied(name, name, cursor)
    raised = _script(name, cursor)
    name, raised = _subscript_after(name, raised, cursor)
    while has_head(raised, "prime") and is_token(cursor.next, "postfix", "'"):
        raised = _script(raised, cursor)
    return _applied(name, raised, cursor)


def _with_labels(name: Name, cursor: Cursor) -> Name:
    while item := cursor.next:
        is_index = item.kind == "number" and item.gap == TIGHT and name.base not in "∞⋯"
        if item.kind == "mark" and not name.accent:
            name = replace(name, accent=cast(Accent, item.value))
        elif (item.kind == "subscript" or is_index) and not name.sub:
            if is_index and not item.value.isdigit():
                why = f"{cursor.reader.source(item)} follows a name directly"
                raise Unreadable(item.start, why, "Write x_1 for an index, and * to multiply.")
            name = replace(name, sub=label(item.value))
        elif is_token(item, "postfix", "^") and (upper := _upper_label(cursor.peek(1))):
            name = replace(name, sub=f"{name.sub},{upper}".lstrip(",").replace(",*", "*"))
            cursor.take()
        else:
            break
        cursor.take()
    return name


def _upper_label(item: Item | None) -> str:
    """The star of x^*, or the class of μ^{(1)}."""
    if isinstance(item, Group) and item.value == "{" and len(item.items) == 1:
        item = item.items[0]
        if isinstance(item, Group) and item.value == "(" and len(item.items) == 1:
            return item.items[0].value if item.items[0].kind in ("number", "name") else ""
    return "*" if is_token(item, "operator", "*") else ""


def _subscript_after(name: Name, raised: Form, cursor: Cursor) -> tuple[Name, Form]:
    """D^2_1 is D_1^2."""
    if name.sub or not isinstance(raised, Op) or not (below := cursor.accept("subscript")):
        return name, raised
    name = replace(name, sub=label(below.value))
    return name, Op(raised.head, (name, *raised.args[1:]))


def _applied(name: Name, function: Form, cursor: Cursor) -> Form:
    bracket = cursor.next
    if not (isinstance(bracket, Group) and _is_call(name, function, bracket, cursor)):
        return function
    cursor.take()
    check_depth(cursor.reader.depth, bracket.start)
    cursor.reader.depth += 1
    arguments = read_arguments(bracket, cursor.reader)
    cursor.reader.depth -= 1
    is_phi = function == PHI and len(arguments) == 1
    return Op("Phi", arguments) if is_phi else function.of(*arguments)


def _is_call(name: Name, function: Form, bracket: Group, cursor: Cursor) -> bool:
    notation = cursor.reader.notation
    if name == PHI or has_head(function, "prime"):
        return bracket.value in ("(", "[")
    if has_head(function, "transpose") or name in (PI, EULER) or name.base in "∂⋯∞":
        return False
    if name.base in notation.functions:
        return bracket.value == "(" or (bracket.value in ("[", "set") and name.base[0] in "PE")
    if bracket.value != "(" or name.base in notation.names or bracket.gap == SET_APART:
        return False
    if function not in (name, name**2):
        return False
    return len(name.base) > 1 or _holds_arguments(bracket, cursor)


def _holds_arguments(bracket: Group, cursor: Cursor) -> bool:
    """Nobody brackets a lone factor, so d(x) is a call. But S(1, 2)ᵀ and a(b)² are products."""
    if is_token(cursor.peek(1), "postfix"):
        return False
    items = bracket.items
    while len(items) > 0 and isinstance(items[0], Group) and items[0].value == "{":
        items = [*items[0].items, *items[1:]]
    if any(item.kind in ("comma", "given", "relation") for item in items):
        return True
    kinds = [item.kind for item in items if item.kind not in ("subscript", "mark", "accent")]
    is_indexed = kinds == ["name", "number"] and items[-1].gap == TIGHT
    return is_indexed or kinds in (["name"], ["word"], ["text"], ["number"])


def _with_scripts(form: Form, cursor: Cursor) -> Form:
    count = 0
    while cursor.next and cursor.next.kind == "postfix" and cursor.next.value != "%":
        check_depth(cursor.reader.depth + count, cursor.next.start)
        form, count = _script(form, cursor), count + 1
    return form


def _script(base: Form, cursor: Cursor) -> Form:
    item = cursor.take()
    if item.value == "!":
        return op("factorial", base)
    primes = len(item.value) if item.value != "^" else _raised_primes(cursor)
    if primes:
        return _primed(base, primes, cursor)
    if _is_transpose(base, cursor):
        cursor.take()
        return base.T
    return base ** _exponent(base, item, cursor)


def _unbraced(item: Item | None) -> list[Item]:
    items = [] if item is None else [item]
    while len(items) == 1 and isinstance(items[0], Group) and items[0].value == "{":
        items = list(items[0].items)
    return items


def _raised_primes(cursor: Cursor) -> int:
    items = _unbraced(cursor.next)
    if not (0 < len(items) <= 3 and all(is_token(item, "postfix", "'") for item in items)):
        return 0
    cursor.take()
    return len(items)


def _primed(base: Form, count: int, cursor: Cursor) -> Form:
    """F′(k) is a derivative, and a′Wa a transpose."""
    notation, bracket = cursor.reader.notation, cursor.next
    is_function = has_head(base, "prime") or count > 1 or is_token(bracket, "postfix", "'")
    if isinstance(base, Name) and not is_function:
        is_called = isinstance(bracket, Group) and bracket.value == "(" and len(bracket.items) == 1
        is_function = base.base in notation.functions or is_called
    if not is_function:
        return base.T
    for _ in range(count):
        base = op("prime", base)
    return base


def _is_transpose(base: Form, cursor: Cursor) -> bool:
    items = _unbraced(cursor.next)
    if len(items) != 1 or items[0].kind not in ("name", "text") or items[0].value not in ("T", "t"):
        return False
    is_number = isinstance(base, Num) or base == EULER
    typed = cursor.reader.text[items[0].start : items[0].end]
    return not is_number and not (len(typed) == 1 and typed in cursor.reader.notation.names)


def _exponent(base: Form, caret: Item, cursor: Cursor) -> Form:
    """A braced group, or in plain text one signed operand: S^-1, x^10, 2^3^2."""
    reader = cursor.reader
    if is_token(cursor.next, "group", "{"):
        return _primary(cursor)
    check_depth(reader.depth, caret.start)
    reader.depth += 1
    is_negative = cursor.signs("+", "-").count("-") % 2
    is_bracketed = is_token(cursor.next, "group")
    exponent = _primary(cursor)
    if isinstance(exponent, Name) and not is_bracketed and _is_plain_index(cursor):
        exponent = _with_labels(exponent, cursor)
    if is_token(cursor.next, "postfix", "^"):
        exponent = _script(exponent, cursor)
    if base == EULER and not is_bracketed and _runs_on(cursor):
        why = f"it is unclear where the exponent ends in {reader.source(caret, cursor.next)}"
        if reader.choose("exponent", caret, why, "Add brackets: e^(2x) or (e^2)x."):
            exponent = multiply([exponent, *_following_names(cursor)])
    reader.depth -= 1
    return -exponent if is_negative else exponent


def _is_plain_index(cursor: Cursor) -> bool:
    """p^x1 has the exponent x₁, but in x^k_1 the subscript is the base's."""
    return is_token(cursor.next, "number") or (
        is_token(cursor.next, "subscript") and is_token(cursor.peek(-1), "name", "x")
    )


def _runs_on(cursor: Cursor) -> bool:
    return cursor.next is not None and cursor.next.kind == "name" and cursor.next.gap == TIGHT


def _following_names(cursor: Cursor) -> list[Form]:
    factors = []
    while cursor.next and cursor.next.kind in ("name", "accent") and cursor.next.gap != SET_APART:
        factors.append(read_operand(cursor))
    return factors


def _function(item: Item, cursor: Cursor) -> Form:
    base = _log_base(item, cursor)
    power = _exponent(PI, caret, cursor) if (caret := cursor.accept("postfix", "^")) else None
    if power is not None and not isinstance(power, Num):
        why = f"the power on {cursor.reader.source(item)} may mean an inverse function"
        raise Unreadable(item.start, why, "Put the power after the bracket.")
    head = cast(Head, "log" if item.value == "lg" else item.value)
    form: Form = Op(head, _arguments(item, cursor))
    form = form if base is None else form / log(base)
    return form if power is None else form**power


def _log_base(item: Item, cursor: Cursor) -> Form | None:
    if item.value != "log":
        return lift(10) if item.value == "lg" else None
    if below := cursor.accept("subscript"):
        base = cursor.reader.subscript(below)
        return None if base == EULER else base
    digits, bracket = cursor.next, cursor.peek(1)
    is_plain = cursor.reader.text[item.start : item.end].lower() == "log"
    if is_plain and digits and is_token(digits, "number", "2", "10") and digits.gap == TIGHT:
        if bracket and is_token(bracket, "group", "(") and bracket.gap == TIGHT:
            return _primary(cursor)
    return None


def _arguments(function: Item, cursor: Cursor) -> tuple[Form, ...]:
    bracket, reader = cursor.next, cursor.reader
    if not (isinstance(bracket, Group) and bracket.value in ("(", "[", "set")):
        arguments: tuple[Form, ...] = (_bare_argument(function, cursor),)
    elif function.value in ARGUMENT_COUNTS:
        arguments = read_arguments(cast(Group, cursor.take()), reader)
    else:
        arguments = (_primary(cursor),)
    fewest, most = ARGUMENT_COUNTS.get(function.value, (1, 1))
    if not fewest <= len(arguments) <= most:
        why = f"{reader.source(function)} has the wrong number of arguments"
        raise Unreadable(function.start, why)
    return arguments


def _bare_argument(function: Item, cursor: Cursor) -> Form:
    """log 2, log 2π and log|S| are plain enough, but log 2x and log 2/3 are not."""
    reader, is_root = cursor.reader, function.value == "sqrt"
    is_closed = is_token(cursor.next, "group") or is_token(cursor.next, "command")
    argument = read_operand(cursor)
    after = cursor.next
    if after is None or is_closed or after.gap == SET_APART:
        return argument
    why = f"it is unclear where the argument ends in {reader.source(function, after)}"
    fix = "Put the argument in brackets."
    if after.kind in ("name", "accent") and not (is_root and after.gap != TIGHT):
        is_two_pi = isinstance(argument, Num) and after.value == "π" and not is_root
        is_two_pi = is_two_pi and not is_token(cursor.peek(1), "subscript")
        if is_two_pi or reader.choose("argument", function, why, fix):
            return multiply([argument, *_following_names(cursor)])
    elif is_token(after, "operator", "/") and after.gap == TIGHT and not is_root:
        if function.value in ("log", "lg", "exp") and reader.choose("argument", function, why, fix):
            cursor.take()
            return argument / read_operand(cursor)
    return argument


def _command(item: Item, cursor: Cursor) -> Form:
    if item.value == "frac":
        return _fraction(cursor)
    if item.value == "binomial":
        return op("binomial", _tex_argument(cursor), _tex_argument(cursor))
    if item.value == "box":
        return op("box", _primary(cursor))
    if item.value == "sqrt":
        is_indexed = is_token(cursor.next, "group", "[") and is_token(cursor.peek(1), "group", "{")
        index = _primary(cursor) if is_indexed else None
        return op("sqrt", _primary(cursor)) if index is None else _primary(cursor) ** (1 / index)
    bounds = _bounds(item, cursor)
    if item.value == "series":
        return op("series", cursor.term(cursor), *bounds)
    integrand = calculus.integrand(item, cursor)
    return op("integral", integrand, _with_labels(Name(cursor.take().value), cursor), *bounds)


def _tex_argument(cursor: Cursor) -> Form:
    cursor.split_digit()
    return _primary(cursor)


def _fraction(cursor: Cursor) -> Form:
    top, bottom = _tex_argument(cursor), _tex_argument(cursor)
    if calculus.is_differential(top, bottom, cursor.reader):
        top = Op("product", (top, cursor.term(cursor)))
    return calculus.derivative(top, bottom, cursor.reader) or top / bottom


def _bounds(sign: Item, cursor: Cursor) -> list[Form]:
    """What stands below and above Σ or ∫, typed in either order."""
    below = cursor.accept("subscript")
    above = _exponent(PI, caret, cursor) if (caret := cursor.accept("postfix", "^")) else None
    below = below or cursor.accept("subscript")
    if below is None:
        if above is not None:
            raise Unreadable(sign.start, f"{cursor.reader.source(sign)} has no lower limit")
        return []
    return [cursor.reader.subscript(below), *([] if above is None else [above])]
