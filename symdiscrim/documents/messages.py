"""The catalogue of sentences: `locales/<lang>/<file>.toml`, keyed `file.name`."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

LOCALES = Path(__file__).with_name("locales")


@cache
def _catalogues(lang: str) -> dict[str, dict[str, str]]:
    """A table in a file, such as [ask] or [slip], adds to the catalogue of that name."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted((LOCALES / lang).glob("*.toml")):
        own = found[path.stem]
        for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
            if isinstance(entry, dict):
                found[name] |= entry
            else:
                own[name] = entry
    return found


def catalogue(lang: str, file: str) -> dict[str, str]:
    return _catalogues(lang).get(file, {})


def message(lang: str, key: str, is_scalar: bool = False) -> str:
    """Return the sentence with its {placeholders}, in English if it has no translation.

    For a problem in one variable, a language may word it anew under the key `name_scalar`.
    """
    file, _, name = key.partition(".")
    if is_scalar and (scalar := catalogue(lang, file).get(f"{name}_scalar")):
        return scalar
    sentence = catalogue(lang, file).get(name) or catalogue("en", file).get(name)
    if sentence is None:
        raise LookupError(
            f'the sentence "{key}" is missing. Add {name} = "..." to '
            f"{LOCALES / 'en' / file}.toml, and to that file of each other language."
        )
    return sentence
