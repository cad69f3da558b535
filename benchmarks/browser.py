"""The waits on the page, in Chromium: from a key press to the new solution or verdict.

No peer has such a page, so the goals stand in its place: 100 ms from `serve`, and 5 s for the first
solution of a site that has been downloaded. The site is served from this machine.
"""

import shutil
import statistics
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import symdiscrim

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.web.servers import served
from tests.web.site.hosting import hosted

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
EXAMPLES = ("Two normal classes with", "Three normal", "Unequal covariances", "Fisher's direction")
# The first example, part by part, with a slip in the inverse that the later lines carry.
WORK = (
    ("det Σ = 2*3 - 1*1 = 5", "Σ^-1 = (1/5)[[3, 1], [1, 2]]"),
    ("mu_A - mu_B = (2, -1)", "w = (1, 0)"),
    ("(mu_A + mu_B)/2 = (2, 3/2)", "c = 2 - log(3/2)"),
    ("f(x) = x1 - 2 + log(3/2)",),
    ("x1 = 2 - log(3/2)",),
)
# Resolves to the time from the next key press until this element has changed, no line waits for
# its verdict, and the page has been laid out.
WATCH = """(selector) => {
  const element = document.querySelector(selector);
  function watch(resolve, start) {
    const done = () => (element.offsetHeight, resolve(performance.now() - start));
    const changed = () => document.querySelector(".line.waiting") || done();
    new MutationObserver(changed).observe(element, { childList: true, subtree: true });
  }
  const first = { once: true, capture: true };
  window.waited = new Promise((resolve) =>
    addEventListener("keydown", () => watch(resolve, performance.now()), first));
}"""


def waited(page, selector, key):
    page.evaluate(WATCH, selector)
    page.keyboard.press(key)
    return page.evaluate("window.waited")


def redraws(page, draw):
    """For each example, the median waits for the solution and for the board alone."""
    for title in EXAMPLES:
        page.get_by_role("button", name="Examples").click()
        page.get_by_role("button", name=title).last.click()
        page.locator("article h1", has_text=title).wait_for()
        page.locator(".status", has_text="The simulation").wait_for()
        cell, typed = page.locator(".block .cells input").first, []
        for digit in draw.sample("3456789", 5):
            cell.select_text()
            typed.append(waited(page, "article", digit))
        page.locator(".handle").first.focus()
        dragged = []
        for _ in range(5):
            page.evaluate(WATCH, ".readout")
            page.keyboard.down("ArrowLeft")
            dragged.append(page.evaluate("window.waited"))
        page.keyboard.up("ArrowLeft")
        yield title, statistics.median(typed), statistics.median(dragged)


def verdicts(page):
    page.get_by_role("link", name="Practise").click()
    for label, lines in zip("abcde", WORK, strict=True):
        if label != "a":
            page.get_by_role("button", name=f"Answer ({label})").click()
        for line in lines:
            page.locator(".practise textarea").fill(line)
            page.locator(".echo .read").wait_for()
            yield waited(page, ".parts", "Enter")


def visit(browser, name, address):
    page = browser.new_context(locale="en").new_page()
    start = time.perf_counter()
    page.goto(f"{address}#solve")
    page.locator("article h1").wait_for()
    print(f"{name}: first solution in {time.perf_counter() - start:.1f} s")
    for title, typed, dragged in redraws(page, Random()):
        print(f"  {title:26} typed {typed:5.0f} ms   dragged {dragged:5.0f} ms")
    times = list(verdicts(page))
    print(f"  a verdict: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")
    page.context.close()


def main():
    with sync_playwright() as playwright, TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        with served() as address:
            visit(browser, "serve", address)
        made = symdiscrim.site([], Path(scratch, "site"))
        with hosted(made.folder) as address:
            visit(browser, f"site of {made.size / 2**20:.0f} MB", address)


if __name__ == "__main__":
    main()
