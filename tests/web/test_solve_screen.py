"""The Solve screen in Chromium."""

import tomllib
from zipfile import ZipFile

from playwright.sync_api import expect

ROWS = "length\twidth\tkind\n1\t2\tsmall\n2\t4\tsmall\n3\t3\tsmall\n5\t3\tbig\n6\t6\tbig\n7\t3\tbig"
MARKUP = "<img src=x onerror=alert(1)>"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_solve(page, address):
    page.goto(f"{address}#solve")
    press(page, "Examples")
    page.get_by_role("button", name="Two normal classes with one covariance").last.click()
    expect(page.locator(".readout")).to_contain_text("7x1−4x2−8")  # Σ⁻¹(μ_A − μ_B) = (7, −4)/5


def saved(page, name="Save"):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()


def test_the_solution_follows_the_form_the_text_and_the_board(page, back_end):
    open_solve(page, back_end)
    readout, text = page.locator(".readout"), page.locator(".editor textarea.source")
    cell = page.get_by_label("Covariance, row 1, entry 2")

    cell.fill("1+")
    expect(cell).to_have_attribute("aria-invalid", "true")
    expect(cell).to_have_accessible_description("in “1+”, nothing follows “+”")
    expect(page.locator("article")).to_contain_text("Two normal classes")

    cell.fill("0")  # Σ⁻¹(μ_A − μ_B) = (1, −1/3)
    expect(readout).to_contain_text("3x1−x2−")
    assert tomllib.loads(text.input_value())["covariance"] == [[2, 0], [0, 3]]
    assert "# to classify" in text.input_value()

    page.get_by_label("Prior of A").fill("0.5")
    expect(page.get_by_role("textbox", name="Prior").last).to_have_value("0.50")
    mean = page.get_by_role("button", name="Mean of A")
    mean.press("Shift+ArrowUp")  # to (3, 2), so the boundary is x₁ = 2, and the error Φ(−1/√2)
    expect(readout).to_contain_text("0.2398")
    mean.drag_to(page.get_by_role("button", name="Point 1"))
    expect(page.get_by_label("Mean, entry 1").first).to_have_value("2")
    expect(readout).to_contain_text("0.3618")  # Φ(−1/(2√2))

    press(page, "Text")
    expect(text).to_be_editable()
    text.fill(text.input_value().replace("Two normal", MARKUP))
    expect(page.locator("article h1")).to_contain_text(MARKUP)
    expect(page.locator(".status")).to_contain_text("The simulation agrees")

    press(page, "Form")
    press(page, "Remove: Class B")
    expect(page.get_by_role("group", name="Class B")).to_have_count(0)
    press(page, "Undo")
    expect(page.get_by_role("group", name="Class B")).to_be_visible()

    press(page, "Copy link")
    link = page.get_by_role("textbox", name="Link").input_value()
    page.get_by_role("textbox", name="Title").fill("Later")
    expect(page.locator("article h1")).to_have_text("Later")
    page.goto(link)
    expect(page.get_by_role("textbox", name="Title")).to_have_value(
        f"{MARKUP} classes with one covariance"
    )
    press(page, "Examples")
    press(page, "Later")
    page.get_by_label("Language").select_option("ja")
    expect(page.locator("article h2").first).to_have_text("問題")
    expect(page.locator("article h1")).to_have_text("Later")


def test_a_pasted_table_becomes_a_question_in_parts_and_an_exam(page, back_end):
    page.goto(f"{back_end}#solve")
    press(page, "Paste a table")
    page.locator("dialog textarea").fill(ROWS)
    press(page, "Use this table")
    expect(page.get_by_role("combobox", name="Column of classes")).to_have_value("kind")
    expect(page.locator("article")).to_contain_text("small")

    press(page, "Add a part")
    page.keyboard.type(r"Find each $\bar x$.")
    page.get_by_role("textbox", name="Marks").fill("3")
    expect(page.locator("article")).to_contain_text("3 marks")

    page.reload()
    expect(page.locator("article")).to_contain_text("Find each")
    press(page, "Download")
    page.get_by_label("What to save").select_option("tex")
    assert r"Find each" in saved(page).read_text("utf-8")

    press(page, "Set an exam")
    page.get_by_label("Number of variants").fill("2")
    page.get_by_label("Format").select_option("html")
    names = ZipFile(saved(page)).namelist()
    assert sum(name.startswith("exam/solutions/") for name in names) == 2
