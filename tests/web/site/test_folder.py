"""What `site` publishes, and what it leaves alone. Python itself is left out here."""

import json
import sys
import tomllib
from base64 import b64decode

import pytest
from click.testing import CliRunner

import symdiscrim
from symdiscrim import InputError
from symdiscrim.cli import main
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


def test_tables_go_with_a_problem_but_paths_and_comments_do_not(tmp_path):
    training = write(tmp_path / "private" / "rows.csv", TABLE)
    write(tmp_path / "secret" / "rows.csv", "x,kind\n5,a\n9,b\n")
    write(tmp_path / "week" / "grades.csv", TABLE)
    text = f"""# confidential
data = '{training}'
class_column = "kind"
[[parts]]
ask = ["test_error"]
given = {{ test = "../secret/rows.csv" }}
"""
    made = symdiscrim.site(write(tmp_path / "week" / "one.toml", text), "out")
    [problem] = published(made)
    assert problem["title"] == "one"
    assert list(problem["tables"]) == ["rows.csv", "rows (2).csv"]
    assert b64decode(problem["tables"]["rows.csv"]).decode() == TABLE
    assert tomllib.loads(problem["text"])["parts"][0]["given"] == {"test": "rows (2).csv"}
    assert "solution" in reply_to("solving.solve", problem=problem)["result"]
    everything = b"".join(contents(made.folder).values())
    for word in (tmp_path.name, "private/", "secret/", "grades.csv", "confidential"):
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


def test_a_table_that_no_browser_reads_is_refused(tmp_path):
    rows = TABLE.partition("\n")[2]
    arff = f"@relation r\n@attribute x numeric\n@attribute kind {{a,b}}\n@data\n{rows}"
    with pytest.raises(InputError, match="a browser cannot read ARFF files"):
        symdiscrim.site(about(tmp_path / "rows.arff", arff), "out")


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
