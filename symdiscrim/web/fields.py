"""The fields that the form offers in each table of a problem file, and how each is first shown.

A value that is already in the file is shown by its own shape, so no key needs code of its own.
"""

from typing import Any

from symdiscrim.documents import Options, phrase
from symdiscrim.documents.messages import catalogue
from symdiscrim.methods.catalogue import ANSWERS
from symdiscrim.methods.proofs import library
from symdiscrim.methods.proofs.author import title_of
from symdiscrim.reading.problem_file import sections
from symdiscrim.reading.problem_file.observations import MODELS
from symdiscrim.reading.problem_file.parts import GIVEN_KEYS
from symdiscrim.reading.problem_file.settings import CHOICES, rule_names

_SHAPES = {  # any other key holds one number, or one of its choices
    "prose": "story text answer",
    "text": "title given_rule data test class_column encoding decimal sheet positive label"
    " dimension density distribution",
    "words": "variables symbols assume unknowns vectors matrices categorical",
    "answers": "ask",
    "numbers": "support roc_levels",
    "vector": "mean",
    "matrix": "covariance precision within between total",
    "rows": "rows test_rows points axes",
    "table": "observed exam cost_if_assigned probabilities assigned conventions stepwise given",
    "classes": "classes",
    "parts": "parts",
}
SHAPES = {key: shape for shape, keys in _SHAPES.items() for key in keys.split()}
TEXT_KEYS = {key for key, shape in SHAPES.items() if shape in ("prose", "text", "words")}
TABLES = {
    "top": sections.TOP_KEYS,
    "class": sections.CLASS_KEYS,
    "part": sections.PART_KEYS,
    "given": GIVEN_KEYS,
    "conventions": sections.CONVENTION_KEYS,
    "stepwise": sections.STEPWISE_KEYS,
}


def described(options: Options) -> dict[str, Any]:
    """Each choice is a pair: its value, and its name in the page's language."""
    names = catalogue(options.lang, "choices")
    choices = {
        key: [(each, names.get(each, each)) for each in own]
        for key, own in (CHOICES | {"model": MODELS, "rule": rule_names()}).items()
    }
    choices["derive"] = [(each, phrase(title_of(each), options)) for each in library.names()]
    tables = {name: list(keys) for name, keys in TABLES.items()}
    return {"shapes": SHAPES, "tables": tables, "choices": choices, "answers": list(ANSWERS)}
