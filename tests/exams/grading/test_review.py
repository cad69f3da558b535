"""Decisions are taken from a spreadsheet, and are never lost."""

import openpyxl
import pytest

import symdiscrim
from symdiscrim.exams.grading.paper_parts import PaperPart
from symdiscrim.exams.grading.results import PartMarks, Result
from symdiscrim.exams.grading.review import answer_of
from symdiscrim.exams.scheme import Item

ROSTER = "id,name\n007,Ann\n008,Bo\n009,Cy\n"


@pytest.fixture
def review(course):
    """The rows for Ann's prose and Bo's, who have 6 of 8 without it. Cy is absent."""
    course.set(ROSTER)
    course.hand_in("007.txt", course.script(prose="One variance, I think."))
    course.hand_in("008.txt", course.script(prose="Normality."))
    rows = course.rows(course.mark().folder / "review.csv")
    return sorted(rows, key=lambda row: row["student"])


def decide(course, rows, **saving):
    return course.mark(reviewed=course.save(course.exam / "marks" / "review.csv", rows, **saving))


def totals(marks):
    return [(each.marks, each.is_final) for each in marks.results.values()]


def test_a_row_shows_the_work_the_model_answer_and_the_stake(review):
    columns = ("student", "part", "work", "model_answer", "pending", "out_of", "award", "comment")
    assert [review[1][c] for c in columns] == [
        "008",
        "1c",
        "Normality.",
        "Equal variances.",
        "2",
        "2",
        "",
        "",
    ]


def test_decisions_survive_marking_again_a_late_script_and_a_new_scheme(course, review):
    marks = decide(course, [review[0] | {"award": "1.5", "comment": "Say of what."}, review[1]])
    assert totals(marks) == [(7.5, True), (6, False), (None, False)]
    assert "Say of what." in (marks.folder / "feedback" / "007.md").read_text("utf-8")
    course.hand_in("009.txt", course.script(prose=""))
    record = course.exam / "exam.toml"
    record.write_text(record.read_text("utf-8").replace('"c/prose" = 2', '"c/prose" = 4'), "utf-8")
    assert totals(course.mark()) == [(9, True), (6, False), (6, True)]
    again = course.mark(reviewed=marks.kept[0])  # its award of 1.5 was out of 2
    assert again.results["007"].marks == 9


def test_a_changed_script_comes_back_with_the_earlier_decision(course, review):
    filled = course.save(course.exam / "filled.csv", [row | {"award": "2"} for row in review])
    course.mark(reviewed=filled)
    course.hand_in("008.txt", course.script(prose="Nothing."))
    marks = course.mark(reviewed=filled)
    assert totals(marks)[:2] == [(8, True), (6, False)]
    (row,) = course.rows(marks.folder / "review.csv")
    assert (row["work"], row["earlier"], row["award"]) == ("Nothing.", "2 out of 2.", "")


def test_any_mark_may_be_overridden_and_given_back(course, review):
    def override(*rows):
        return totals(
            decide(course, [dict(zip(("student", "part", "award"), r, strict=True)) for r in rows])
        )

    found = override(("7", "1A", "1"), ("008", "total", "5"), ("009", "total", "8"))
    assert found == [(3, False), (5, True), (8, True)]
    assert override(("007", "1a", "auto"), ("007", "1c", "0"))[0] == (6, True)


@pytest.mark.parametrize(
    ("cells", "saving"),
    [
        ({"student": "7", "award": "1,5"}, {"delimiter": ";", "encoding": "cp1251"}),
        ({"student": "7.00E+00", "award": "１．５"}, {"delimiter": "\t", "encoding": "utf-16"}),
        ({"student": "??", "award": " 1.50 "}, {"encoding": "cp1252", "quoting": 1}),
    ],
)
def test_a_review_may_be_saved_as_spreadsheets_save_it(cells, saving, course, review):
    assert totals(decide(course, [review[0] | cells], **saving))[0] == (7.5, True)


def test_a_workbook_serves_too(course, review, tmp_path):
    book = openpyxl.Workbook()
    for row in (review[0], (review[0] | {"student": 7, "award": 0.5, "out_of": 2}).values()):
        book.active.append(list(row))
    book.save(tmp_path / "review.xlsx")
    assert course.mark(reviewed=tmp_path / "review.xlsx").results["007"].marks == 6.5


def test_one_faulty_row_refuses_the_file_and_changes_nothing(course, review):
    for cells, message in (
        ({"award": "3"}, "line 3: the award 3 is not a number from 0 to 2"),
        ({"award": "01-Feb"}, "not a number"),
        ({"award": "1", "student": "Dee"}, "no student or script Dee"),
        ({"award": "1", "part": "2a"}, "no part 2a.*1a, 1b, 1c, total"),
        (review[0] | {"award": "1"}, "same part as review.csv, line 2"),
    ):
        with pytest.raises(symdiscrim.InputError, match=message):
            decide(course, [review[0] | {"award": "2"}, review[1] | cells])
    assert totals(course.mark())[0] == (6, False)


def test_no_stale_feedback_stays_and_no_edited_file_is_lost(course, review):
    folder = course.exam / "marks"
    course.save(folder / "review.csv", [review[0] | {"award": "2"}])
    (folder / "feedback" / "my notes.txt").write_text("mine")
    (course.scripts / "008.txt").unlink()
    (kept,) = course.mark(output=folder, force=True).kept
    assert sorted(path.name for path in (folder / "feedback").iterdir()) == [
        "007.md",
        "my notes.txt",
    ]
    assert course.mark(reviewed=kept).results["007"].marks == 8


def test_a_file_that_cannot_be_read_holds_back_only_the_marks_that_are_lacking(course):
    course.set(ROSTER)
    course.hand_in("007/typed.txt", course.script().partition("(b)")[0])
    course.hand_in("007/rest.jpg", b"\xff\xd8\xff\xe0\x00\x10JFIF\x00")
    result = course.mark().results["007"]
    assert (result.marks, result.pending) == (4, 4)
    assert [each.part.name for each in result.open_parts] == ["1b", "1c"]


def test_an_old_review_undoes_no_later_decision_until_it_is_edited(course, review):
    old = course.save(course.exam / "old.csv", [review[0] | {"award": "2"}])
    course.mark(reviewed=old)
    decide(course, [{"student": "007", "part": "1c", "award": "1"}])
    assert course.mark(reviewed=old).results["007"].marks == 7
    course.save(old, [review[0] | {"award": "0"}])
    assert course.mark(reviewed=old).results["007"].marks == 6


def test_a_copied_row_speaks_of_the_student_and_the_part_that_it_names(course, review):
    marks = decide(course, [review[0] | {"student": "008", "part": "1a", "award": "3"}])
    assert totals(marks)[:2] == [(6, False), (5, False)]


def test_an_award_that_may_be_out_of_either_total_is_refused(course, review):
    decide(course, rows := [{"student": "007", "part": "1c", "award": "2"}])
    record = course.exam / "exam.toml"
    record.write_text(record.read_text("utf-8").replace('prose" = 2', 'prose" = 4'), "utf-8")
    with pytest.raises(symdiscrim.InputError, match="had other marks"):
        decide(course, rows)


def test_decisions_follow_a_script_that_is_renamed_and_a_forgotten_review_is_named(course):
    course.set(ROSTER)
    course.hand_in("who.txt", course.script())
    path = course.mark().folder / "review.csv"
    course.save(path, [row | {"award": row["out_of"]} for row in course.rows(path)])
    assert course.mark().untaken == [path]
    course.mark(reviewed=path)
    (course.scripts / "who.txt").rename(course.scripts / "009.txt")
    marks = course.mark()
    assert (totals(marks)[2], marks.untaken) == ((8, True), [])


@pytest.mark.parametrize("labels", [True, False])
def test_a_draft_beside_a_final_version_is_put_to_the_teacher(labels, course):
    course.set(ROSTER)
    draft = course.script(prose="")
    for name, text in (("draft", draft), ("final", draft.replace("to B", "to A"))):
        course.hand_in(
            f"007 {name}.txt", text if labels else text.replace("(a)", "").replace("(b)", "")
        )
    assert {"1a", "1b"} <= {each.part.name for each in course.mark().results["007"].open_parts}


def test_bare_answers_of_another_variant_are_put_to_the_teacher(course):
    course.set(ROSTER, 2)
    means = [line.rpartition(" = ")[2] for line in course.answers(2)[0]]
    course.hand_in("007.txt", f"(a) m_A = {means[0]}, m_B = {means[1]}")
    assert any("variant 2" in query.reason for query in course.mark().results["007"].queries)


def test_a_comment_on_a_renamed_script_leaves_its_award(course):
    course.set(ROSTER)
    course.hand_in("who.txt", course.script())
    row = {"part": "1c", "award": "", "comment": ""}
    path = course.exam / "decided.csv"
    course.mark(reviewed=course.save(path, [row | {"student": "who", "award": "2"}]))
    (course.scripts / "who.txt").rename(course.scripts / "009.txt")
    course.save(path, [row | {"student": "009", "comment": "Good."}])
    prose = course.mark(reviewed=path).results["009"].parts[2]
    assert (prose.marks, prose.comment, prose.is_open) == (2, ["Good."], False)


@pytest.mark.parametrize(
    ("first", "second", "model", "is_same"),
    [
        ("Both have ｎ = １２.", "both have n=12", "Equal sizes.", True),
        ("Both have n = 12.", "Both have n = 12.", "", False),  # the variants may differ in it
        ("They share Σ.", "They share σ.", "One covariance.", False),
        (r"They share \Sigma", r"They share \sigma", "One covariance.", False),
        ("w = (1 23)", "w = (12 3)", "A normal.", False),
        ("It is 10².", "It is 102.", "A hundred.", False),
    ],
)
def test_only_answers_that_mean_the_same_stand_together(first, second, model, is_same):
    part = PaperPart(0, "a", "1a", 2, (Item("", "", 2, "a"),))
    marks = [PartMarks(part, ours=0, work=work, model=model) for work in (first, second)]
    results = [Result(f"s{n}", None, "", (), marks, marks[0], variant=n) for n in (1, 2)]
    assert (len(set(map(answer_of, results, marks))) == 1) == is_same
