"""A problem in any number of variables, whose means and covariances are named and not listed."""

from dataclasses import replace
from typing import Any

import sympy as sp

from symdiscrim.core.algebra import matrix_algebra as algebra
from symdiscrim.core.algebra.symbols import name_of
from symdiscrim.core.errors import InputError, words
from symdiscrim.core.evaluation import CONSTANTS, evaluate
from symdiscrim.core.forms import Form, Name, children, has_head, walk
from symdiscrim.core.problem import Problem, Space
from symdiscrim.reading.problem_file.sections import CLASS_KEYS, SPREADS, Section, without
from symdiscrim.reading.values import formulas
from symdiscrim.reading.values.entries import IDENTITY, Entries
from symdiscrim.reading.values.facts import Facts
from symdiscrim.reading.values.typed import as_table, is_list, quoted

DECLARATIONS = ("dimension", "vectors", "matrices")
TAKEN = (
    *("title", "story", "ask", "parts", "exam", "symbols", "assume", "decimal", "classes"),
    *("priors", "rule", "max_error", "route", "model", *SPREADS, *DECLARATIONS),
)
TAKEN_IN_A_CLASS = ("mean", *SPREADS, "prior", "cost_if_assigned")
MOST_TERMS, MOST_FACTORS, MOST_CLASSES = 6, 5, 6


class General:
    """Reads the means and covariances. The ordinary reader does the rest, given `stand_in`."""

    def __init__(self, top: Section, entries: Entries, facts: Facts) -> None:
        self.top, self.facts = top, facts
        tables = as_table(top.values.get("classes", {}), "classes")
        self.classes = {k: Section(t, f"classes.{k[:60]}", CLASS_KEYS) for k, t in tables.items()}
        self._check_keys()
        self.size = sp.Symbol(self._size_name(), integer=True, positive=True)
        names = [s.name for s in entries.symbols.values()]
        names += [self.size.name, *self._declared("vectors"), *self._declared("matrices")]
        self._reader = Entries(_distinct(names), entries.notation.decimal_comma)
        self.letters = self._letters()
        self._scope = CONSTANTS | {IDENTITY: sp.Identity(self.size)} | entries.symbols
        self._scope |= {name_of(each.name): each for each in (self.size, *self.letters)}
        self.common = self._covariance(top)
        self.means = [self._mean(section) for section in self.classes.values()]
        self.own = [self._covariance(section) for section in self.classes.values()]

    def _check_keys(self) -> None:
        why = "it does not apply to a problem in any number of variables"
        for section in (self.top, *self.classes.values()):
            for key in section.values:
                if key not in (TAKEN if section is self.top else TAKEN_IN_A_CLASS):
                    raise InputError(section.at(key), why, "Remove it, or give numbers.")
        if not 1 < len(self.classes) <= MOST_CLASSES:
            why = words(
                "in any number of variables there are 2 to {most} classes", most=MOST_CLASSES
            )
            raise InputError("classes", why, 'Give each a table, such as [classes.A] mean = "a".')

    def _size_name(self) -> str:
        typed = self.top.values.get("dimension", "p")
        if not (isinstance(typed, str) and len(typed.strip()) == 1 and typed.strip().isalpha()):
            why = "it must be one letter, which stands for any number of variables"
            raise InputError("dimension", why, 'Write dimension = "p", or remove it.')
        return _spelt(typed.strip(), "dimension")

    def _declared(self, key: str) -> list[str]:
        """I is the identity, whether it is declared or not."""
        return [_spelt(name, key) for name in self.top.texts(key) if name != IDENTITY.base]

    def _letters(self) -> tuple[sp.MatrixSymbol, ...]:
        """A matrix is symmetric and positive definite, unless the givens use it as a map.

        That is, unless a covariance holds its transpose, or only the means hold it.
        """
        sections = (self.top, *self.classes.values())
        spreads = [f for each in sections for key in SPREADS for f in self._forms(each, key)]
        means = [form for each in sections for form in self._forms(each, "mean")]
        maps = {children(form)[0] for form in spreads if has_head(form, "transpose")}
        maps |= set(means) - set(spreads)
        vectors = [algebra.vector_symbol(name, self.size) for name in self._declared("vectors")]
        matrices = [
            algebra.matrix_symbol(name, name_of(name) not in maps, self.size)
            for name in self._declared("matrices")
        ]
        return (*vectors, *matrices)

    def _forms(self, section: Section, key: str) -> list[Form]:
        typed = section.values.get(key)
        return (
            list(walk(self._reader.form(typed, section.at(key)))) if isinstance(typed, str) else []
        )

    def _value(self, section: Section, key: str) -> Any:
        typed, where = section[key], section.at(key)
        if is_list(typed):
            why = "a list fixes the number of variables"
            raise InputError(where, why, 'Write a name such as "a", or remove `dimension`.')
        if not isinstance(typed, str):
            return self._reader.number(typed, where)
        try:
            value = evaluate(self._reader.form(typed, where), self._look_up, algebra.MATRICES)
        except InputError as error:
            raise InputError(where, error.why, error.fix) from None
        if algebra.is_matrix(value) and not _is_short(value):
            why = words(
                "it is past the limit of {terms} terms, each of {factors} whole powers",
                terms=MOST_TERMS,
                factors=MOST_FACTORS,
            )
            raise InputError(where, why, "Declare a name for it.")
        return value

    def _look_up(self, form: Form) -> Any:
        if form in self._scope and form != Name("∞"):
            return self._scope[form]
        if not isinstance(form, Name):
            why = "this is not a single number or formula"
            raise InputError("", why, 'Write such as "4 Sigma".')
        name = "_".join(filter(None, (form.base, form.sub)))
        fix = "List it in `vectors`, `matrices` or `symbols`."
        raise InputError("", words("{name} is not a declared symbol", name=quoted(name)), fix)

    def _mean(self, section: Section) -> sp.MatrixExpr:
        fix = 'Write such as mean = "a", with vectors = ["a"].'
        if "mean" not in section:
            raise InputError(section.at("mean"), "it is missing", fix)
        value = self._value(section, "mean")
        value = sp.ZeroMatrix(self.size, 1) if value == 0 else value
        if not (algebra.is_matrix(value) and value.shape == (self.size, 1)):
            raise InputError(section.at("mean"), "it must be a column vector", fix)
        return value

    def _covariance(self, section: Section) -> sp.MatrixExpr | None:
        """A scalar stands for that multiple of the identity."""
        if not (key := section.one_of(*SPREADS)):
            return None
        value, where = self._value(section, key), section.at(key)
        if not algebra.is_matrix(value):
            value = algebra.times(value, sp.Identity(self.size))
        terms = algebra.terms_of(value)
        why = "it must be symmetric and positive definite"
        fix = "Write a sum of positive multiples of terms such as Sigma, I or A Sigma A^T."
        is_regular = any(all(factor.rows == factor.cols for factor in word) for word in terms)
        if not is_regular or any(algebra.transposed(word) != word for word in terms):
            raise InputError(where, why, fix)
        for coefficient in terms.values():
            if coefficient.has(algebra.Scalar):
                raise InputError(where, why, fix)
            self.facts.require(coefficient, "positive", where, why, fix)
        return value

    def stand_in(self) -> dict[str, Any]:
        """The same problem in one variable, with numbers that are equal where the givens are."""
        keys = without(self.top.values, (*DECLARATIONS, *SPREADS))
        keys["variance"] = None if self.common is None else 1
        keys["classes"] = {
            label: without(section.values, SPREADS)
            | {"mean": k, "variance": None if own is None else 1 + self.own.index(own)}
            for k, ((label, section), own) in enumerate(
                zip(self.classes.items(), self.own, strict=True)
            )
        }
        return keys

    def put_into(self, problem: Problem) -> Problem:
        """Replace the numbers of the stand-in."""
        is_shared = problem.covariance is not None
        if not is_shared and self.own[0] is None:
            raise InputError("covariance", "it is missing", 'Write such as covariance = "Sigma".')
        if not is_shared and problem.model == "linear":
            why = "a linear rule in any number of variables needs a common covariance"
            raise InputError("covariance", why, "Give one at the top of the file.")
        if len(set(zip(self.means, self.own, strict=True))) < len(self.means):
            raise InputError("classes", "two classes have the same distribution", "Correct one.")
        groups = tuple(
            replace(group, mean=mean, covariance=None if is_shared else own)
            for group, mean, own in zip(problem.groups, self.means, self.own, strict=True)
        )
        common = (self.own[0] if self.common is None else self.common) if is_shared else None
        return replace(
            problem,
            groups=groups,
            covariance=common,
            dimension=0,
            decimals=False,  # the algebra is in fractions, whatever the priors were typed in
            space=Space(self.size, self.letters),
            stated=problem.stated - {"classes.covariance"},
        )


def _spelt(name: str, key: str) -> str:
    try:
        (symbol,) = formulas.declare([name]).values()
    except InputError as error:
        raise InputError(key, error.why, error.fix) from None
    return str(symbol.name)


def _distinct(names: list[str]) -> list[str]:
    seen = [name_of(name) for name in names]
    if twice := next((name for name in names if seen.count(name_of(name)) > 1), None):
        why = words("{name} names two things", name=quoted(twice))
        fix = "Give the dimension, vectors and symbols their own names."
        raise InputError("dimension", why, fix)
    return names


def _is_short(value: sp.MatrixExpr) -> bool:
    terms = algebra.terms_of(value)
    powers = [power.exp for power in value.atoms(sp.MatPow)]
    are_whole = all(n.is_Integer and abs(n) <= algebra.GREATEST_POWER for n in powers)
    return are_whole and len(terms) <= MOST_TERMS and all(len(w) <= MOST_FACTORS for w in terms)
