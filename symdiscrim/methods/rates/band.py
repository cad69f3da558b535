"""Two classes and a reject cost: the band of discriminant values in which neither is chosen."""

from symdiscrim.core.forms import Form, log
from symdiscrim.core.sheet import CLASS, Sheet, quantity
from symdiscrim.methods.kinds import require
from symdiscrim.methods.moments.priors import shift_term
from symdiscrim.methods.notation import indexed
from symdiscrim.methods.rules.odds import odds_regions, tipping_ratio
from symdiscrim.methods.rules.options import REJECT


def has_band(s: Sheet) -> bool:
    if s.problem.reject_cost is None:
        return False
    found = s[odds_regions()].values
    why = "rejecting costs no more than a right decision"
    require((0,) in found and (1,) in found, why, "Raise `reject_cost`.")
    return (REJECT,) in found


@quantity(lambda s, k: indexed(s, "h", k), CLASS)
def band_edge(s: Sheet, k: int) -> Form:
    """The first class is chosen above its edge, and the second below its own."""
    require(has_band(s), "no point is rejected")
    return log(tipping_ratio((k, REJECT))) + shift_term(s)
