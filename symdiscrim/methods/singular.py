"""Why a covariance has no inverse, in terms of the variables."""

import sympy as sp

from symdiscrim.core.errors import InputError
from symdiscrim.core.matrices import Matrix, null_space
from symdiscrim.core.sheet import Ref, Sheet
from symdiscrim.methods.kinds import has_means
from symdiscrim.methods.means import mean
from symdiscrim.methods.notation import coordinates, label
from symdiscrim.methods.scatter import class_covariance


def singular(s: Sheet, of: Ref) -> InputError:
    """The refusal of a singular matrix, naming a combination that does not vary."""
    constant = null_space(s.matrix(of))[0]
    names = s.problem.variables or [x.name for x in coordinates(s)]
    terms = {sp.Symbol(name): c for name, c in zip(names, constant, strict=True) if c != 0}
    combination = sp.Add(*[c * x for x, c in terms.items()])
    if of.quantity is class_covariance:
        where = f"classes.{label(s, of.index[0])}"
        why = f"its covariance is singular: {combination} is constant in this class"
        return InputError(where, why, 'Add rows, leave a variable out, or set model = "linear".')
    why = f"the within-class matrix is singular: {combination} is constant within each class"
    fix = f"Leave out {list(terms)[-1]}, or add rows."
    if _separates(s, constant):
        why += ", and differs between classes, so it separates them by itself"
    return InputError("classes", why, fix)


def _separates(s: Sheet, combination: Matrix) -> bool:
    return has_means(s) and len({combination.dot(s.matrix(mean(k))) for k in s.classes}) > 1
