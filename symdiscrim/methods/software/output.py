"""What each program prints."""

from symdiscrim.core.errors import Unavailable
from symdiscrim.core.sheet import Quantity, Sheet
from symdiscrim.methods.software import axes, functions, quadratic

LARGEST_FACTOR_SHOWN = 6  # variables up to which a matrix is printed for each class
OUTPUT = (
    functions.printed_slope,
    functions.printed_constant,
    quadratic.printed_log_determinant,
    quadratic.printed_scaling,
    quadratic.printed_variances,
    quadratic.printed_rotation,
    functions.printed_decision_value,
    functions.printed_distance,
    axes.printed_axis,
    axes.printed_axis_constant,
    axes.printed_svd,
    axes.printed_proportion,
    axes.printed_score,
)


def printed(s: Sheet) -> list[Quantity]:
    """The answers that `like` adds to a solution."""
    return [quantity for quantity in OUTPUT if s.problem.like and _is_printed(s, quantity)]


def _is_printed(s: Sheet, quantity: Quantity) -> bool:
    if quantity.kind == "matrix" and s.problem.dimension > LARGEST_FACTOR_SHOWN:
        return False
    if quantity is axes.printed_proportion and len(s.classes) == 2:
        return False
    try:
        return bool([s[ref] for ref in s.refs(quantity)])
    except Unavailable:
        return False
