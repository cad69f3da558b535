"""What `site` publishes, and what it leaves alone. Python itself is left out here."""

import json
import sys
import tomllib

import pytest
from click.testing import CliRunner
from sympy import Integer

import symdiscrim
from symdiscrim import InputError
from symdiscrim.cli import main
from symdiscrim.reading import limits
from symdiscrim.web.site import RECORD
from symdiscrim.web.site.packing import Python
from tests.web.servers import reply_to

TWO = "covariance = 1\n[classes.A]\nmean = 0\n[classes.B]\nmean = 2\n"
TABLE = "x,kind\n1,a\n2,a\n3,a\n6,b\n7,b\n8,b\n"


@pytest.fixture(autouse=True)
def packs(tmp_path, monkeypatch):
    """The files that stand in for Python."""
    files, module = {"python/one.bin": b"1"}, sys.modules["symdiscrim.web.site"]
    monkeypatch.setattr(module, "gather", lambda *places: tmp_path)
    monkeypatch.setattr(module, "python_files", lambda downloads: Python(files, {}, True))
    monkeypatch.chdir(tmp_path)
    return files


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def about(table, content):
    """Write a table, and return a problem file that names it."""
    text = f"data = '{write(table, content).name}'\nclass_column = 'kind'"
    return write(table.with_suffix(".toml"), text)


def published(made):
    return json.loads((made.folder / "settings.json").read_text())["problems"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_the_cells_that_a_problem_uses_are_published(tmp_path):
    rows = "name,x,y,income,kind\nAsada,1,2,70001,a\nBelov,2,4,70002,a\nChen,3,3,70004,a\n"
    rows += "Doi,6,1,70008,b\nEgorov,7,5,70016,b\nFang,8,0,70032,b\n"
    training = write(tmp_path / "private" / "cohort.csv", rows)
    write(tmp_path / "secret" / "later.csv", "name,x,kind\nGoto,4,a\nHan,5,a\nIto,9,b\nJin,7,b\n")
    text = f"""# confidential
data = '{training}'
class_column = "kind"
variables = ["x", "y"]
[[parts]]
ask = ["means"]
[[parts]]
ask = ["test_error"]
given = {{ variables = ["x"], test = "../secret/later.csv" }}
"""
    made = symdiscrim.site(write(tmp_path / "week" / "one.toml", text), "out")
    [problem] = published(made)
    assert (problem["title"], problem["tables"], made.remarks) == ("one", {}, ())
    first, second = symdiscrim.solve(tomllib.loads(problem["text"]), simulate=False).parts
    assert first.answers.json()["means"]["exact"] == {"a": ["2", "3"], "b": ["7", "2"]}
    assert second.answers["test_error"] == 1 / Integer(4)  # the cut is at 4.5, so 5 is missed
    everything = b"".join(contents(made.folder).values())
    for word in (tmp_path.name, "cohort", "later.csv", "confidential", "Asada", "70001", "Goto"):
        assert word.encode() not in everything


def test_a_table_in_the_lecturers_encoding_is_read_in_every_language(tmp_path):
    table = TABLE.replace(",a", ",男性").replace(",b", ",女性")
    made = symdiscrim.site(about(tmp_path / "t.csv", table.encode("cp932")), "out", lang="ja")
    reply = reply_to("solving.solve", problem=published(made)[0], lang="ru")
    assert "男性" in reply["result"]["solution"]
    assert "cp932" in made.remarks[0]


@pytest.mark.parametrize(
    "text",
    [
        "covariance = ",
        TWO.replace("= 1", "= -1"),
        "data = 'gone.csv'",
        f"ask = ['loo_error']\n{TWO}",
    ],
)
def test_a_bad_problem_is_refused_by_name_and_nothing_is_written(tmp_path, text):
    problems = [write(tmp_path / "good.toml", TWO), write(tmp_path / "bad.toml", text)]
    with pytest.raises(InputError, match=r"bad\.toml"):
        symdiscrim.site(problems, "out")
    assert not (tmp_path / "out").exists()


def test_the_lecturer_is_told_of_a_problem_that_cannot_be_practised(tmp_path):
    problems = [write(tmp_path / "a.toml", TWO), write(tmp_path / "b.toml", f"{TWO}[exam]\nzz = 1")]
    [remark] = symdiscrim.site(problems, "out").remarks
    assert remark.startswith("Problem 2: The Solve screen shows it, but Practise refuses it: exam")


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_FILE", 50)
    with pytest.raises(InputError, match=r"rows\.toml: a site holds the rows in the problem"):
        symdiscrim.site(about(tmp_path / "rows.csv", TABLE), "out")


def test_a_folder_with_other_files_is_refused(tmp_path):
    own = write(tmp_path / "out" / "index.html", "mine")
    with pytest.raises(InputError, match="already holds files"):
        symdiscrim.site([], "out")
    assert contents(tmp_path / "out") == {own: b"mine"}


def test_an_earlier_site_is_replaced_and_nothing_else(tmp_path, packs):
    out = symdiscrim.site([], tmp_path / "out").folder
    kept = [write(out / "CNAME", "mine"), write(tmp_path / "outside.txt", "mine")]
    write(out / RECORD, (out / RECORD).read_text() + f"../outside.txt\n{kept[1]}\n")
    packs["python/two.bin"] = packs.pop("python/one.bin")
    symdiscrim.site([], out)
    assert sorted(path.name for path in out.glob("python/*.bin")) == ["two.bin"]
    assert [path.read_text() for path in kept] == ["mine", "mine"]

    packs["CNAME"], before = b"ours", contents(out)
    with pytest.raises(InputError, match="CNAME: this is in the way"):
        symdiscrim.site([], out)
    assert contents(out) == before


def test_the_command_says_where_the_site_is(tmp_path):
    write(tmp_path / "two.toml", TWO)
    done = CliRunner().invoke(main, ["site", "two.toml", "-o", "out", "--lang", "ru"])
    assert done.exit_code == 0
    assert done.stdout.startswith("Сайт записан в out")
    assert json.loads((tmp_path / "out" / "settings.json").read_text())["lang"] == "ru"
