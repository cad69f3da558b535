"""A lecturer's way through the Review screen, in a browser."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.exams.conftest import Course
from tests.web.servers import served

DROP = """(zone, [name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def course(tmp_path):
    """Each script earns 6 marks, and its prose is worth 2 more."""
    course = Course(tmp_path)
    course.set("id,name\ns101,Ann\ns102,<i>Bo</i>\ns103,Cy\ns104,Di\ns105,Ed\n")
    for id, prose in (("s101", "One variance."), ("s102", "One variance"), ("s103", "Normality.")):
        course.hand_in(f"{id}.txt", course.script(prose=prose))
    return course


def test_from_a_folder_of_scripts_to_the_marks(page, course):
    heading = page.get_by_role("heading", level=2)
    with served(course.exam) as address:
        page.goto(address)
        page.locator("input[webkitdirectory]").set_input_files(course.scripts)
        page.locator(".drop").evaluate(DROP, ["mine.txt", course.script(prose="Nothing.")])
        expect(page.locator(".summary")).to_contain_text(
            "Matched: 3. Absent: 2. Author unknown: 1."
        )
        page.get_by_label("Whose is it?").select_option("s104")
        page.get_by_role("button", name="Give").click()
        expect(page.locator(".absent_list li")).to_have_text(["Ed (s105)"])
        page.get_by_role("button", name="Mark the scripts").click()

        expect(heading).to_have_text("1c 2 students gave this answer")
        expect(page.locator(".members")).to_contain_text("<i>Bo</i> (s102)")
        expect(page.locator(".beside")).to_contain_text("Equal variances.")
        page.keyboard.type("21u")
        expect(heading).to_have_text("1c Cy (s103)")
        page.keyboard.type("cSay more.\nm9\n")
        expect(page.get_by_role("alert").last).to_contain_text("not a number from 0 to 2")
        page.keyboard.type("0.25\n")
        expect(heading).to_have_text("1c Di (s104)")
        page.keyboard.type(".2")  # as if left over from a 1.2, and so no award
        expect(page.get_by_label("Other mark")).to_have_value(".2")
        page.keyboard.press("Escape")
        page.keyboard.type("0")

        page.get_by_role("button", name="Ann (s101), 1a, 4").click()
        page.keyboard.type("3")
        expect(page.get_by_role("button", name="Ann (s101), Total, 7")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Table of marks").click()
        text = download.value.path().read_text("utf-8-sig")
    assert [row["marks"] for row in csv.DictReader(io.StringIO(text))] == [
        "7",
        "8",
        "6.25",
        "6",
        "",
    ]
    assert "Say more." in (course.exam / "marks" / "feedback" / "s103.md").read_text("utf-8")


def test_decisions_made_while_the_server_is_away_outlast_a_reload(page, course):
    course.mark()
    with served(course.exam) as address:
        page.goto(address)
        page.get_by_role("button", name="Use these scripts").click()
        page.get_by_role("button", name="Mark the scripts").click()
        expect(page.locator(".beside")).to_contain_text("One variance.")
        page.route("**/call", lambda route: route.abort())
        page.keyboard.type("21")
        expect(page.get_by_role("alert").last).to_contain_text("not yet saved: 2")
        page.goto(f"{address}icon.svg")
        page.unroute("**/call")
        page.goto(address)
        expect(page.get_by_text("agree with this table")).to_be_visible()
    marks = [row["marks"] for row in course.rows(course.exam / "marks" / "marks.csv")]
    assert marks == ["8", "8", "7", "", ""]
