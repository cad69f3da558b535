"""A linear function for each pair of classes, and the points that they leave undecided."""

from symdiscrim.core.errors import Unavailable
from symdiscrim.core.sheet import POINT, Sheet, quantity


@quantity(None, POINT, kind="internal")
def unbeaten(s: Sheet, i: int) -> tuple[str, ...]:
    """The classes that lose none of their comparisons at point i."""
    raise Unavailable("", "the pairwise rule is not derived")
