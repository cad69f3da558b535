"""Classification by the nearest centroid in the axes kept."""

from symdiscrim.core.errors import Unavailable
from symdiscrim.core.forms import Form
from symdiscrim.core.sheet import CLASS, POINT, Sheet, quantity


@quantity(None, POINT, CLASS)
def centroid_distance(s: Sheet, i: int, k: int) -> Form:
    raise Unavailable("", "Fisher's rule is not derived for more than two classes")
