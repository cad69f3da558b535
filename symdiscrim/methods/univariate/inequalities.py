"""Working that solves "a function of x is positive", by the route that its shape allows."""

import sympy as sp

from symdiscrim.core import forms
from symdiscrim.core.algebra.exact import in_whole_numbers, lowest_terms, tidy
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.forms import Form, Value, lift, op, relate, sqrt
from symdiscrim.core.writing.derivation import Derivation
from symdiscrim.methods.notation import X, unknown
from symdiscrim.methods.presenting import valued
from symdiscrim.methods.univariate.charts import Chart
from symdiscrim.methods.univariate.intervals import put_for_x
from symdiscrim.methods.univariate.solving import (
    Span,
    Substitution,
    plainest,
    polynomial_chart,
    powers_of,
    substitution,
)
from symdiscrim.methods.univariate.terms import x


def reduced(d: Derivation, function: sp.Expr, span: Span) -> tuple[sp.Expr, list[Form]]:
    """A plain function of the same sign, and the inequalities that say it is positive."""
    facts = d.sheet.problem.assumptions
    plain = plainest(facts, function, span)
    if not plain.has(x):
        is_telling = function.has(x) and not plain.is_Integer
        return plain, [d.written(relate(plain, ">", 0))] if is_telling else []
    if plain.is_polynomial(x):
        plain = _without_shared_factor(facts, plain)
        is_turned = facts.sign(powers_of(plain)[0]) == -1
    else:
        is_turned = forms.has_head(forms.parts(d.show(plain), "sum")[0], "neg")
    plain = tidy(-plain) if is_turned else plain
    links: list[Form] = [relate(plain, "<" if is_turned else ">", 0)]
    if is_linear_in_x(plain) and (line := polynomial_chart(facts, plain)):
        is_above = (line.values[-1] > 0) != is_turned
        links.append(relate(X, ">" if is_above else "<", line.cuts[0]))
    return plain, [d.written(link) for link in links]


def _without_shared_factor(facts: Assumptions, polynomial: sp.Expr) -> sp.Expr:
    """Past degree one, a factor such as 1/π that all the terms in x share is divided out."""
    first, *others, _ = powers_of(polynomial)
    if others and (sign := facts.sign(first)):
        ratios = (lowest_terms(other / first) for other in others)
        if not first.is_Add and all(ratio.is_Rational for ratio in ratios):
            polynomial = tidy(sign * polynomial / first)
    return in_whole_numbers(polynomial)


def is_linear_in_x(function: sp.Expr) -> bool:
    return bool(function.is_polynomial(x)) and len(powers_of(function)) == 2


def find_roots(
    d: Derivation, function: sp.Expr, signs: Chart[int], letter: Form = X, listed: bool = True
) -> None:
    """The steps from a plain function to the places where its sign changes.

    Without `listed`, the caller goes on to state those places.
    """
    facts, span = d.sheet.problem.assumptions, (signs.ends[0], signs.ends[-1])
    roots = [valued(d, letter, cut) for cut in signs.cuts if listed]
    if is_linear_in_x(function) or not function.has(x):
        return
    if function.is_polynomial(x) and len(powers_of(function)) == 3:
        line = _quadratic(d, function, letter)
        if len(line.cuts) > len(signs.cuts) or (listed and line.cuts):
            _two_roots(d, line, letter)
    elif any(cut.has(sp.Float) for cut in signs.cuts):
        d.step("solving.numerical", *roots, count=len(signs.cuts))
    elif not signs.cuts:
        d.step("solving.no_change")
    elif found := substitution(facts, function, span):
        _substituted(d, found, letter, roots)
    elif listed:
        d.step("solving.roots", *roots)


def _substituted(d: Derivation, found: Substitution, letter: Form, roots: list[Form]) -> None:
    polynomial, kind, inner = found
    call, terms = renamed(d, kind(inner), letter), powers_of(polynomial)
    if len(terms) == 2:
        isolated = relate(call, "=", tidy(-terms[1] / terms[0]))
        d.step("solving.isolate", isolated, *roots)
        return
    u = Value(unknown(d.sheet, "u", "v"))
    equation = relate(renamed(d, polynomial, u), "=", 0)
    d.step("solving.substitute", equation, substitution=relate(u, "=", call))
    if len(terms) == 3:
        _two_roots(d, _quadratic(d, polynomial, u), u)
    if roots:
        d.step("solving.back", *roots)


def renamed(d: Derivation, function: sp.Expr, letter: Form) -> Form:
    """Return the function as it is shown, with another letter for x."""
    return put_for_x(d.sheet, Value(function), letter)


def _quadratic(d: Derivation, polynomial: sp.Expr, letter: Form) -> Chart[int]:
    a, b, c = powers_of(polynomial)
    line = polynomial_chart(d.sheet.problem.assumptions, polynomial)
    assert line is not None
    under = Value(b) ** 2 - op("product", lift(4), *map(Value, [a, c]))
    if not line.cuts:
        value = d.sheet.evaluate(under)
        key = "solving.double_root" if value == 0 else "solving.no_root"
        d.step(key, valued(d, d.written(under), value))
    elif b == 0:
        d.step("solving.square", relate(letter**2, "=", tidy(-c / a)))
    else:
        roots = (Value(-b) + op("pm", sqrt(under))) / op("product", lift(2), Value(a))
        d.step("solving.formula", relate(letter, "=", roots))
    return line


def _two_roots(d: Derivation, line: Chart[int], letter: Form) -> None:
    d.step("solving.two_roots", *[valued(d, d.written(letter), root) for root in line.cuts])
