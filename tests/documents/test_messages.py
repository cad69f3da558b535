"""Every language has every sentence, with the same placeholders, in characters that TeX has."""

from string import Formatter

import pytest

from symdiscrim.documents import LANGUAGES
from symdiscrim.documents.messages import LOCALES, catalogue, message
from symdiscrim.documents.text.latex import escape, fonts

FILES = sorted({path.stem for path in LOCALES.glob("*/*.toml")})


def general(key):
    return key.removesuffix("_scalar")


def placeholders(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name is not None}


@pytest.mark.parametrize("lang", LANGUAGES[1:])
@pytest.mark.parametrize("file", FILES)
def test_same_keys_and_placeholders_as_english(file, lang):
    english, translated = catalogue("en", file), catalogue(lang, file)
    assert set(map(general, translated)) == set(map(general, english)) <= set(translated)
    wanted = {key: placeholders(english[general(key)]) for key in translated}
    assert {key: placeholders(sentence) for key, sentence in translated.items()} == wanted


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_way_to_name_a_class_is_defined(lang):
    sentences = (sentence for file in FILES for sentence in catalogue(lang, file).values())
    formats = {part[2] for each in sentences for part in Formatter().parse(each) if part[2]}
    defined = catalogue(lang, "labels")
    assert {f"{name}_{kind}" for name in formats for kind in ("symbol", "word")} <= set(defined)


@pytest.mark.parametrize("file", ["document", "nowhere"])
def test_a_missing_sentence_names_its_key_and_its_catalogue(file):
    with pytest.raises(LookupError, match=rf'"{file}\.absent" is missing.*en.{file}\.toml'):
        message("ja", f"{file}.absent")


@pytest.mark.parametrize("lang", LANGUAGES)
def test_pdflatex_can_set_every_sentence(lang):
    sentences = [sentence for file in FILES for sentence in catalogue(lang, file).values()]
    assert [text for text in sentences if fonts(escape(text), lang)[0] != "pdflatex"] == []
