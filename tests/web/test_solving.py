"""The calls of the Solve screen, and requests that the page would never send."""

import copy
import json
import random
import re
import tomllib
from base64 import b64decode, b64encode
from io import BytesIO
from zipfile import ZipFile

import pytest

import symdiscrim
from symdiscrim.web.form import as_form
from symdiscrim.web.interface import respond
from tests.web.servers import reply_to

TWO = symdiscrim.example("two-groups")
ROWS = "長さ,幅,種\n1,2,甲\n2,4,甲\n3,3,甲\n5,3,乙\n6,6,乙\n7,3,乙\n"


def encoded(text, encoding="utf-8"):
    return b64encode(text.encode(encoding)).decode()


def words_of(html):
    return re.sub(r"<[^>]*>|\s", "", html)


@pytest.mark.parametrize(
    "naming",
    [
        "data = {}\nclass_column = 3",
        "points = {}\n" + TWO.replace("points", "#"),
        "[classes.A]\nrows = {0}\n[classes.B]\nrows = {0}",
        TWO + "[[parts]]\nask = 'decisions'\ngiven.points = {}",
    ],
)
@pytest.mark.parametrize("call", ["solving.simulate", "downloading.exam"])
def test_a_problem_reads_no_file_of_the_server(tmp_path, monkeypatch, naming, call):
    (tmp_path / "x.csv").write_text(ROWS, "utf-8")
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    for name in ("../x.csv", str(tmp_path / "x.csv")):
        problem = {"text": "variables = ['長さ', '幅']\n" + naming.format(json.dumps(name))}
        reply = reply_to(call, problem=problem, problems=[problem], count=1, format="tex")
        assert "x.csv: no table of this name was uploaded" in reply["error"]["message"]


@pytest.mark.parametrize("name", ["../x.csv", "a\\x.csv", "C:x.csv", ".."])
def test_no_table_can_lead_out_of_a_zip(name):
    assert "error" in reply_to("downloading.problem", problem={"text": "", "tables": {name: ""}})


def test_an_uploaded_table_becomes_a_problem_about_its_column_of_words():
    tables = {"表.csv": encoded(ROWS, "cp932")}
    sent = {"name": "表.csv", "problem": {"text": "", "tables": tables}, "lang": "ja"}
    text = reply_to("editing.upload", **sent)["result"]["text"]
    assert tomllib.loads(text) == {"data": "表.csv", "class_column": "種"}
    reply = reply_to("solving.solve", problem={"text": text, "tables": tables}, lang="ja")
    assert "甲" in reply["result"]["solution"]


def test_the_board_has_the_boundary_and_a_handle_on_each_typed_pair():
    # Σ⁻¹(μ_A − μ_B) = (7, −4)/5, and the midpoint is (2, 3/2).
    board = reply_to("solving.solve", problem={"text": TWO})["result"]["board"]
    assert "7x1−4x2−8+5log32=0" in words_of(board["readout"]).replace("\u2061", "")
    assert {tuple(each["place"]): each["at"] for each in board["handles"]} == {
        ("classes", "A", "mean"): [3, 1],
        ("classes", "B", "mean"): [1, 2],
        ("points", 0): [2, 2],
    }
    assert board["priors"] == [["A", 0.6], ["B", 0.4]]


def test_text_stays_text_in_the_solution_and_on_the_board():
    text = TWO.replace("Two normal", "<img src=x>").replace("classes.A", 'classes."<img>"')
    result = reply_to("solving.solve", problem={"text": text})["result"]
    for html in (result["solution"], result["board"]["svg"]):
        assert "&lt;img" in html
        assert "<img" not in html


def test_an_exam_of_two_problems_is_set_for_a_class_list(tmp_path):
    problems = [{"text": symdiscrim.example("costs")}, {"text": "ask = 'weights'\n" + TWO}]
    roster = {"class.csv": encoded("id,name\ns1,Ада\ns2,花子\n")}
    reply = reply_to("downloading.exam", problems=problems, roster=roster, format="txt")
    ZipFile(BytesIO(b64decode(reply["result"]["content"]))).extractall(tmp_path)
    assert "花子" in (tmp_path / "exam/papers.txt").read_text("utf-8")
    assert len(list((tmp_path / "exam/problems").glob("*.toml"))) == 4


@pytest.mark.parametrize(
    "text", ["", "[]", "{", '{"call": NaN}', '{"call": "\\ud800"}', "[" * 100_000, '{"lang": 3}']
)
def test_what_is_no_request_is_refused(text):
    lines = []
    respond(text, lines.append)
    assert "cannot be used" in json.loads(lines[0])["error"]["message"]


SMALL = "ask = 'weights'\n" + TWO
SOUND = {
    "editing.edit": {
        "problem": {"text": SMALL},
        "form": as_form(tomllib.loads(SMALL)),
        "prior": {"label": "A", "value": 0.3, "priors": {"A": 0.6, "B": 0.4}},
    },
    "editing.upload": {
        "name": "t.csv",
        "problem": {"text": "", "tables": {"t.csv": encoded(ROWS)}},
    },
    "solving.solve": {
        "problem": {"text": SMALL},
        "view": {"left": 0, "right": 5, "bottom": 0, "top": 4},
        "is_dragged": True,
        "depth": "answers",
    },
    "downloading.problem": {"problem": {"text": SMALL, "tables": {"t.csv": ""}}},
}
ODD = [None, True, 0, -1, 1e308, -1e308, 1e-320, 10**400, "", "A", "\0", [], [[]], {}, {"table": 1}]


def spoil(value, draw):
    key = draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if value[key] and isinstance(value[key], dict | list) and draw.random() < 0.85:
        spoil(value[key], draw)
    else:
        value[key] = copy.deepcopy(draw.choice(ODD))


@pytest.mark.parametrize("call", SOUND)
def test_a_spoiled_request_is_answered_or_refused_and_never_fails(call):
    draw = random.Random(call)
    for _ in range(40):
        spoil(request := copy.deepcopy(SOUND[call]), draw)
        assert "failed here" not in json.dumps(reply_to(call, **request)), request
