"""A student's journeys in Chromium. The values are those worked in test_practising.py."""

from playwright.sync_api import expect

ENTRY = "A line of working"


def enter(page, text):
    page.get_by_label(ENTRY).fill(text)
    page.get_by_label(ENTRY).press("Enter")


def test_a_slip_is_helped_followed_through_mended_and_saved(page, server):
    page.goto(f"{server}#practise")
    field, lines = page.get_by_label(ENTRY), page.locator(".line")
    field.fill("Σ^-1 = 1/5 ")
    page.get_by_role("button", name="Matrix…").click()
    for key in ["3", "Tab", "1", "Tab", "1", "Tab", "2", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".echo mtable")).to_be_visible()
    expect(lines).to_have_count(0)
    field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(field).to_have_value("Σ^-1 = 1/5 [[3, 1], [1, 2]]")
    field.press("Enter")
    expect(lines.locator(".verdict")).to_have_text(["Wrong"])

    for count, name in enumerate(["What went wrong?", "Show the next step", "Show the value"]):
        expect(lines.locator(".hint")).to_have_count(count)
        lines.get_by_role("button", name=name).click()
    expect(lines.locator(".hint").first).to_contain_text("kept their signs")

    page.get_by_role("button", name="Answer (b)").click()
    enter(page, "mu_A - mu_B = (2, -1)\n\nw = (1, 0)")
    page.reload()
    expect(lines.locator(".verdict")).to_have_text(
        ["Wrong", "Right", "Follows from an earlier mistake"]
    )

    page.get_by_role("button", name="Remove: line 2").click()
    enter(page, "w = (7/5, -4/5)")
    page.get_by_role("button", name="Edit: line 1").first.click()
    enter(page, r"\Sigma^{-1} = \frac15 \begin{pmatrix} 3 & -1 \\ -1 & 2 \end{pmatrix}")
    expect(page.get_by_text("Parts complete: 2 of 12")).to_be_visible()
    expect(field).to_be_focused()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save my work").click()
    assert "(b)\nmu_A - mu_B = (2, -1)\nw = (7/5, -4/5)\n" in saved.value.path().read_text("utf-8")

    enter(page, "a = 1\nb = 2")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove all its lines").click()
    expect(lines).to_have_count(2)


def test_a_link_restores_new_numbers_and_earlier_work_stays(page, back_end):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{back_end}#practise")
    page.get_by_label("Problem").select_option(label="A test result, with unequal costs")
    givens = page.locator(".givens")
    expect(page.get_by_role("heading")).to_contain_text("unequal costs")
    enter(page, "k = 0.98/(0.02*50) = 0.98")
    expect(page.get_by_text("Parts complete: 1 of 4")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    as_set = givens.text_content()
    page.get_by_role("button", name="Try another").click()
    expect(page.get_by_text("Parts complete: 0 of 4")).to_be_visible()
    drawn = givens.text_content()
    assert drawn != as_set
    page.get_by_role("button", name="Copy link").click()
    link = page.get_by_label("Link", exact=True).input_value()
    page.get_by_label("Numbers").select_option(label="As set")
    expect(page.locator(".verdict")).to_have_text(["Right"])

    page.evaluate("localStorage.clear()")
    page.goto(link)
    expect(givens).to_have_text(drawn)
