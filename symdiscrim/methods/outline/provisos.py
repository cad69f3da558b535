"""Values of the symbols that the assumptions allow, but at which a solution does not hold."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import sympy as sp

from symdiscrim.core.algebra.factoring import factored
from symdiscrim.core.algebra.matrices import flat, sums_of_minors
from symdiscrim.core.algebra.signs import Assumptions
from symdiscrim.core.forms import Form, relate
from symdiscrim.core.problem import Problem
from symdiscrim.core.sheet import Quantity, Sheet
from symdiscrim.core.writing.steps import say
from symdiscrim.methods.densities.distances import separation
from symdiscrim.methods.kinds import cost_margins, has_means, has_two_classes, is_linear_pair
from symdiscrim.methods.moments.means import mean_difference
from symdiscrim.methods.moments.scatter import within


def with_implied_facts(s: Sheet) -> Sheet:
    """Add to the assumptions, which the solution states, what its working relies on."""
    if not s.problem.symbols:
        return s
    problem = _with_distinct_means(s) if _has_listed_pair(s) else s.problem
    for margin in _margins(s):
        if (facts := problem.assumptions).sign(margin) is None:
            facts = replace(facts, positive=(*facts.positive, margin))
            problem = replace(problem, assumptions=facts)
    return s if problem is s.problem else Sheet(problem, s.pins, digits=s.style.digits)


def _has_listed_pair(s: Sheet) -> bool:
    return has_means(s) and is_linear_pair(s) and not s.problem.space


def _margins(s: Sheet) -> Iterator[sp.Expr]:
    """A mistake costs more than a right decision, and a total exceeds the scatter of the means."""
    if has_two_classes(s):
        yield from cost_margins(s)
    if s.problem.total is not None and s.problem.between is None and s.has(within()):
        yield from sums_of_minors(s.matrix(within()))


def _with_distinct_means(s: Sheet) -> Problem:
    """A linear rule divides by the distance between the means."""
    problem, facts = s.problem, s.problem.assumptions
    gaps = list(dict.fromkeys(gap for gap in flat(s.matrix(mean_difference())) if s.sign(gap) != 0))
    if not gaps or not all(map(facts.doubtful_factors, gaps)):
        return problem
    if len(gaps) == 1:
        facts = replace(facts, nonzero=(*facts.nonzero, *facts.doubtful_factors(gaps[0])))
    remarks = (*problem.remarks, say("statement.distinct_means"))
    return replace(problem, assumptions=facts, remarks=remarks)


def provisos(s: Sheet, answers: Iterable[Quantity]) -> tuple[Form, ...]:
    """Return what must hold, beyond the assumptions, for each of the answers to have a value."""
    if not s.problem.symbols or s.problem.space:
        return ()
    facts = s.problem.assumptions
    values = sp.Tuple(*[s[ref] for q in answers if q.kind != "label" for ref in s.refs(q)])
    parts = [p for p in sp.ordered(values.atoms(sp.Pow, sp.log)) if _is_parametric(s, p.args[0])]
    if parts and is_linear_pair(s) and s.has(separation()) and s[separation()].free_symbols:
        facts = replace(facts, nonzero=(*facts.nonzero, sp.numer(factored(s[separation()]))))
    return tuple(dict.fromkeys(found for part in parts for found in _conditions(facts, part)))


def _is_parametric(s: Sheet, value: sp.Expr) -> bool:
    return not value.is_number and value.free_symbols <= set(s.problem.symbols)


def _conditions(facts: Assumptions, part: sp.Expr) -> Iterator[Form]:
    """A divisor must not be zero, nor the argument of a logarithm zero or negative."""
    inside = part.args[0]
    if isinstance(part, sp.log) and facts.sign(inside) is None:
        yield relate(inside, ">", 0)
    elif part.is_Pow and part.exp.is_negative:
        yield from (relate(factor, "≠", 0) for factor in facts.doubtful_factors(inside))
