"""Working for the classification function of each class."""

from symdiscrim.core.derivation import Derivation
from symdiscrim.core.topics import explains
from symdiscrim.methods.scores import score
from symdiscrim.methods.working.inverses import model_inverses
from symdiscrim.methods.working.summaries import means


@explains(score)
def classification_functions(d: Derivation) -> None:
    d.need(means, model_inverses)
    d.part("scores.title")
    d.step("scores.functions", *map(d.chain, d.sheet.refs(score)))
