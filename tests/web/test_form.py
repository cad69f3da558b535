"""The form and the text of a problem stay in step."""

import random
import tomllib
from decimal import Decimal

import pytest

from symdiscrim.documents.messages import catalogue
from symdiscrim.examples import starters
from symdiscrim.web.fields import TABLES
from symdiscrim.web.form import as_form, from_form, rewritten
from tests.web.servers import reply_to

TWO = """\
covariance = [[2, 1], [1, 3]]   # common

[classes.2]
mean = [3, 1]
prior = "3/5"   # known

[classes.1]
mean = [1, 2]
"""
AWKWARD = [
    *("0.50", "-3", "007", "1e5", "2/3", "0,75", "true", "正常", "a.b", "x y", "__proto__"),
    *(r"\frac{1}{2}", r"f'(\mu)", "\\'", "a\nb", "\n\\a", "'''\\", 'say "so"', "[1]", "# no"),
]


def keys_of(text):
    return from_form(as_form(tomllib.loads(text, parse_float=Decimal)))


def edited(text, change, **more):
    keys = keys_of(text)
    change(keys)
    return reply_to("editing.edit", problem={"text": text}, form=as_form(keys), **more)["result"]


def test_a_changed_cell_changes_only_its_own_line():
    reply = edited(TWO, lambda keys: keys["classes"]["1"].update(mean=["0.50", "1/3"]))
    assert reply["text"] == TWO.replace("[1, 2]", '[0.50, "1/3"]')


def test_a_new_top_level_key_goes_above_the_classes():
    reply = edited(TWO, lambda keys: keys.update(title="2024", points=[["1", "2"], ["", ""]]))
    found = tomllib.loads(reply["text"])
    assert (found["title"], found["points"], list(found["classes"])) == (
        "2024",
        [[1, 2]],
        ["2", "1"],
    )


def test_a_half_filled_matrix_keeps_its_rows():
    reply = edited("", lambda keys: keys.update(covariance=[["2", ""], ["", ""]]))
    assert reply["text"] == 'covariance = [[2, ""], ["", ""]]\n'


def tables_in(value):
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value:
        yield from () if isinstance(each, str) else tables_in(each)


def labels_in(keys):
    classes = keys["classes"] if isinstance(keys.get("classes"), dict) else {}
    return [label for label, own in classes.items() if isinstance(own, dict)]


def change_at_random(keys, draw):
    table, word = draw.choice(list(tables_in(keys))), draw.choice(AWKWARD)
    values = [word, [word, "1"], [[word], ["2"]], {word: word}, {word: {"a": word}}, [{word: "1"}]]
    old = draw.choice([*table, word])
    match draw.randrange(4):
        case 0:
            table.pop(old, None)
        case 1:
            renamed = {word if key == old else key: value for key, value in table.items()}
            table.clear()
            table.update(renamed)
        case 2:
            table[draw.choice([old, "classes", "parts"])] = draw.choice(values)
        case 3:
            keys["parts"] = [{"text": word}] * draw.randrange(1, 3)


DOTTED = 'classes.A.mean = 1\ntitle = "t"\nclasses.B.mean = 2\n[[parts]]\ngiven.classes.A.n = 3\n'
SCATTERED = "[classes.A]\nn = 1\n[stepwise]\n[classes.B]\nn = 2\n[classes.A.assigned]\nA = 1\n"
INLINE = "classes = { A = { mean = 1 }, B = { mean = 2 } }\nparts = [{ text = 'a' }]"


@pytest.mark.parametrize("seed", range(3))
def test_the_text_always_states_what_the_form_holds(seed):
    draw = random.Random(seed)
    for text in [*starters().values(), *[DOTTED, SCATTERED, INLINE, ""] * 4]:
        for _ in range(4):
            keys = keys_of(text)
            change_at_random(keys, draw)
            keys = from_form(as_form(keys))
            text = rewritten(text, tomllib.loads(text, parse_float=Decimal), keys)
            found = keys_of(text)
            assert found == keys
            assert labels_in(found) == labels_in(keys)


def test_the_other_classes_share_the_rest_of_a_slid_prior_as_before():
    slid = {"label": "A", "value": 0.2, "priors": {"A": 0.6, "B": 0.3, "C": 0.1}}
    text = 'priors = "equal"\n[classes.A]\n[classes.B]\n[classes.C]\n'
    found = tomllib.loads(edited(text, lambda keys: None, prior=slid)["text"])
    assert found == {"classes": {"A": {"prior": 0.2}, "B": {"prior": 0.6}, "C": {"prior": 0.2}}}


@pytest.mark.parametrize(
    ("old", "new", "place", "line"),
    [
        ("[1, 3]]", '[1, "3+"]]', ["covariance", 1, 1], 1),
        ("[1, 3]]", "[1, -3]]", ["covariance"], 1),
        ("[1, 2]", '[1, "q"]', ["classes", "1", "mean", 1], 8),
        ('"3/5"', '"7/5"', ["classes", "2", "prior"], 5),
        ('"3/5"', "3/5", [], 5),
        (
            "[1, 2]\n",
            '[1, 2]\n[[parts]]\nask = "error"\n[[parts]]\nask = "error"\ngiven.ridge = -1',
            ["parts", 1, "given", "ridge"],
            13,
        ),
    ],
)
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_a_fault_is_placed_in_the_form_and_in_the_text(old, new, place, line, lang):
    reply = reply_to("solving.solve", problem={"text": TWO.replace(old, new)}, lang=lang)
    fault = reply["result"]["fault"]
    assert (fault["place"], fault["line"]) == (place, line)
    assert any("ぁ" <= letter <= "ん" for letter in fault["message"]) == (lang == "ja")


def test_every_key_and_every_starter_has_a_name_to_show():
    assert {key for keys in TABLES.values() for key in keys} == set(catalogue("en", "keys"))
    titles = {name: tomllib.loads(text)["title"] for name, text in starters().items()}
    assert titles == catalogue("en", "examples")
