"""The Review screen's calls. The quiz has parts of 4, 2 and 2 marks, and the last is in prose."""

import io
import pickle
import subprocess
import sys
import zipfile
from base64 import b64decode, b64encode
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import symdiscrim
from symdiscrim.exams.grading.decisions import read_decisions
from symdiscrim.exams.grading.script_marks import Examiner
from tests.exams.conftest import Course
from tests.web.servers import reply_to

ROSTER = "id,name\ns101,Ann\ns102,Bo\ns103,Cy\n"
MEANS, PROSE, TOTAL = 0, 2, 3
BATCHES = map(str, count())


class Page:
    """It calls the interface as the page does."""

    def __init__(self, course):
        self.course, self.exam = course, course.exam

    def __call__(self, name, /, **values):
        reply = reply_to(f"reviewing.{name}", self.exam, **values)
        assert "result" in reply, reply
        return reply["result"]

    def upload(self, files, folder=""):
        batch = next(BATCHES)
        for name, content in files.items():
            raw = content.encode() if isinstance(content, str) else content
            about = {"batch": batch, "token": batch, "folder": folder, "name": name}
            self("upload", **about, content=b64encode(raw).decode())
        return self("overview")

    def decision(self, part, *students, **change):
        room = self("overview")
        scripts = [
            {"student": row["id"], "script": row["script"], "seen": row["cells"][part]["seen"]}
            for row in room["rows"]
            if row["id"] in students
        ]
        most = room["parts"][part]["most"]
        return {
            "exam_id": room["exam_id"],
            "part": part,
            "most": most,
            "scripts": scripts,
            **change,
        }

    def decide(self, part, *students, **change):
        return self("decide", **self.decision(part, *students, **change))

    def totals(self, call="overview"):
        return [(row["cells"][TOTAL]["marks"], row["is_final"]) for row in self(call)["rows"]]

    def written(self, folder="marks"):
        return [row["marks"] for row in Course.rows(self.exam / folder / "marks.csv")]


def files_of(room):
    return {each["id"]: [file["name"] for file in each["files"]] for each in room["scripts"]}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def empty(tmp_path):
    course = Course(tmp_path)
    course.set(ROSTER)
    course.hand_in("s101.txt", course.script(prose="One variance."))
    course.hand_in("s102.txt", course.script(prose="one  variance"))
    return Page(course)


@pytest.fixture
def page(empty):
    """Ann and Bo have 6 marks each, and the same prose. Cy is absent."""
    empty.upload({path.name: path.read_bytes() for path in empty.course.scripts.iterdir()})
    empty("mark")
    return empty


def test_one_award_goes_to_identical_answers_and_nothing_is_marked_again(page, monkeypatch):
    monkeypatch.delattr(Examiner, "examine")
    ann, bo, cy = (row["cells"][PROSE]["same"] for row in page("overview")["rows"])
    assert ann == bo != cy == ""
    page.decide(PROSE, "s101", "s102", award="1,5", comment="Of what?")
    assert page.totals() == [("7.5", True), ("7.5", True), ("", False)]
    assert (page.exam / "marks" / "OUT-OF-DATE.txt").exists()
    feedback = zipfile.ZipFile(io.BytesIO(b64decode(page("download", what="feedback")["content"])))
    assert feedback.namelist() == ["s101.md", "s102.md"]
    assert b"Of what?" in feedback.read("s102.md")
    assert page.written() == ["7.5", "7.5", ""]
    assert not (page.exam / "marks" / "OUT-OF-DATE.txt").exists()


def test_the_page_and_the_command_share_their_decisions_and_write_the_same_marks(page):
    page.decide(PROSE, "s101", award="2", comment="Good.")
    row = {"student": "s102", "part": "1a", "award": "1"}
    marks = page.course.mark(reviewed=Course.save(page.exam / "decided.csv", [row]))
    assert [each.marks for each in marks.results.values()] == [8, 3, None]
    assert page.totals() == [("8", True), ("3", False), ("", False)]
    names = ("marks.csv", "gradebook-moodle.csv", "feedback/s101.md", "feedback/s102.md")
    expected = [(marks.folder / name).read_bytes() for name in names]
    assert page("mark")["folder"] == str(marks.folder)
    assert [(marks.folder / name).read_bytes() for name in names] == expected


def test_a_decision_can_be_undone_or_removed_and_any_part_overridden(page):
    page.decide(MEANS, "s101", award="1")
    page.decide(MEANS, "s101", award="3")
    undo = page.decision(MEANS, "s101")
    undo["scripts"][0]["back_to"] = 1
    page("decide", **undo)
    page.decide(PROSE, "s102", award="2")
    page.decide(PROSE, "s102", award="", comment="")
    page.decide(TOTAL, "s103", award="5")
    assert page.totals() == [("3", False), ("6", False), ("5", True)]
    assert "from 0 to 2" in page.decide(PROSE, "s101", award="2.5")["refused"]


def test_a_second_tab_overrules_nothing_unseen_and_a_repeated_request_is_harmless(page):
    first, second = (page.decision(PROSE, "s101", award=award) for award in "12")
    assert page("decide", **first) == page("decide", **first)
    assert "decided elsewhere" in page("decide", **second)["refused"]
    assert [each.award for each in read_decisions(page.exam).made] == ["1"]


def test_decisions_at_one_moment_are_all_kept_though_a_writer_was_killed(page):
    holding = (
        "import pathlib, sys; from symdiscrim.exams.grading.turns import turn\n"
        "with turn(pathlib.Path(sys.argv[1]), 'decisions'): print(flush=True); input()"
    )
    sent = [page.decision(part, id, award="1") for part in range(3) for id in ("s101", "s102")]
    command, pipe = [sys.executable, "-c", holding, page.exam], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe) as writer,
        ThreadPoolExecutor(6) as pool,
    ):
        writer.stdout.readline()
        replies = pool.map(lambda values: page("decide", **values), sent)
        writer.kill()
        assert all("rows" in reply for reply in replies)
    (page.exam / "marks" / ".symdiscrim-lock").touch()
    assert page.totals("mark")[:2] == [("3", True), ("3", True)]


def test_a_newer_upload_reopens_the_part_and_taking_it_back_restores_the_decision(page):
    late = page.decision(PROSE, "s101", award="0")
    page.decide(PROSE, "s101", award="2")
    room = page.upload({"s101.txt": page.course.script(prose="Nothing.")})
    assert (room["unmarked"], room["rows"]) == (1, [])
    assert [(file["name"], file["is_replaced"]) for file in room["unused"]] == [("s101.txt", True)]
    assert page.totals("mark")[0] == ("6", False)
    assert page("work", student="s101", part=PROSE)["earlier"] == "2 out of 2."
    assert "have changed" in page("decide", **late)["refused"]
    page("arrange", files=room["uploads"][-1]["files"], is_withdrawn=True)
    assert page.totals("mark")[0] == ("8", True)


def test_the_marks_of_the_command_are_never_replaced_by_emptier_ones(empty):
    empty.course.mark()
    assert empty("overview")["other"]["sources"] == [str(empty.course.scripts.resolve())]
    empty.upload({"s103.txt": empty.course.script()})
    empty("mark")
    assert (empty.written(), empty.written("marks-2")) == (["6", "6", ""], ["", "", "6"])
    assert empty("bring_in")["other"] is None
    empty("mark")
    assert empty.written("marks-2") == ["6", "6", "6"]


def test_a_review_that_was_filled_in_beforehand_is_kept_and_can_be_taken(empty):
    path = empty.course.mark().folder / "review.csv"
    Course.save(path, [row | {"award": "2"} for row in Course.rows(path)])
    empty("bring_in")
    room = empty("mark")
    assert room["untaken"] == room["kept"] == ["marks/edited/review-1.csv"]
    assert empty("take")["untaken"] == []
    empty("mark")
    assert empty.written() == ["8", "8", ""]


def test_a_zip_in_pieces_is_matched_and_a_nameless_file_can_be_given_to_a_student(empty):
    script = empty.course.script()
    content = zipped({"Ann_71_assignsubmission_file/work.txt": script, "__MACOSX/x": ""})
    for offset, piece in ((0, content[:90]), (90, content[90:])):
        about = {"batch": "a", "token": "a", "name": "quiz.zip", "is_last": bool(offset)}
        empty("upload", **about, offset=offset, content=b64encode(piece).decode())
    room = empty.upload({"mine.txt": script, "Thumbs.db": "x"})
    assert [(each["id"], each["is_matched"]) for each in room["scripts"][3:]] == [("mine", False)]
    (file,) = room["scripts"][3]["files"]
    assert files_of(empty("arrange", files=[file["id"]], student="s103")) == {
        "s101": ["Ann_71_assignsubmission_file/work.txt"],
        "s102": [],
        "s103": ["mine.txt"],
    }


def test_namesakes_from_different_students_do_not_replace_each_other(empty):
    for first in ("Student number: s101", "Student number: s102", "Mine", "Also mine"):
        room = empty.upload({"answer.txt": f"{first}\n"})
    assert [len(each["files"]) for each in room["scripts"]] == [1, 1, 0, 1, 1]


def test_a_name_is_only_a_label(empty, tmp_path):
    (empty.exam / "uploaded" / "file1").mkdir(parents=True)
    (empty.exam / "uploaded" / "file1" / "a.txt").write_text("the lecturer's own")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    names = ["a.txt", "A.TXT", "../../exam.toml", str(tmp_path / "class.csv"), "..\\x", "C:\\b:c"]
    names += ["CON", "nul.txt", "..", "", "a\0b. ", "答" * 500 + " s103.txt", "d/" * 999 + "e"]
    room = empty.upload({name: f"x = {i}" for i, name in enumerate(names)}, folder="../..")
    assert all(path.read_bytes() == content for path, content in before.items())
    new = [p for p in tmp_path.rglob("[!.]*") if p.is_file() and p not in before]
    stored = [path for path in new if path.parent != empty.exam / ".cache"]
    assert {path.parents[1] for path in stored} == {empty.exam / "uploaded"}
    assert {path.stem.lower() for path in stored}.isdisjoint(("con", "nul"))
    ids = [file["id"] for script in room["scripts"] for file in script["files"]]
    contents = {b64decode(empty("script_file", file=id)["content"]) for id in ids}
    assert contents == {f"x = {i}".encode() for i in range(len(names))}
    assert len(files_of(room)["s103"]) == 1
    assert "error" in reply_to("reviewing.download", empty.exam, what="../exam.toml")


def test_work_is_typeset_beside_its_own_variant_and_stays_text(tmp_path):
    course = Course(tmp_path)
    course.set(ROSTER, 2)
    page = Page(course)
    page.upload({"s102.txt": course.script(2, prose=r"<b onclick=x> and $\sigma^2$")})
    page("mark")
    means, prose = (page("work", student="s102", part=part) for part in (MEANS, PROSE))
    assert [[each["kind"] for each in line["verdicts"]] for line in means["lines"]] == [
        ["right"]
    ] * 2
    assert means["variant"] == 2
    assert f">{course.answers(2)[0][0].rpartition(' = ')[2]}<" in means["model"]
    (line,) = prose["lines"]
    assert "&lt;b onclick=x&gt; and <math>" in line["html"]
    assert prose["reasons"] == ["This answer is in words, and a person must mark it."]


def test_equal_words_beside_different_pictures_are_not_one_answer(page):
    page.upload({"s101.jpg": b"\xff\xd8\x00a", "s102.jpg": b"\xff\xd8\x00b"})
    assert len({row["cells"][PROSE]["same"] for row in page("mark")["rows"][:2]}) == 2


class Planted:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_spoilt_cache_runs_nothing_and_is_worked_out_again(page, tmp_path):
    for path in (page.exam / ".cache").iterdir():
        path.write_bytes(pickle.dumps(Planted(tmp_path / "planted")))
    assert page("overview")["unmarked"] == 2
    assert page.totals("mark")[0] == ("6", False)
    assert not (tmp_path / "planted").exists()


def test_an_exam_of_version_1_has_no_roster_and_no_parts(tmp_path):
    course = Course(tmp_path)
    problem = {"classes": {"A": {"rows": [11, 14, 17]}, "B": {"rows": [1, 4, 7]}}, "ask": ["means"]}
    symdiscrim.exam(problem, 1, course.exam, format="md", as_set=True)
    assert "version = 1" in (course.exam / "exam.toml").read_text("utf-8")
    page = Page(course)
    page.upload({"ann.txt": "I give up.", "bo.txt": "No idea."}, folder="scripts")
    room = page.upload({"ann.txt": "m_A = 42/3 = 14\nm_B = 12/3 = 4"})
    assert files_of(room) == {"bo": ["bo.txt"], "ann": ["ann.txt"]}
    assert [row["is_final"] for row in page("mark")["rows"]] == [False, True]
    page.decide(MEANS, "bo", award="0")
    page("mark")
    assert page.written() == ["0", room["parts"][-1]["most"]]
