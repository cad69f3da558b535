"""Python in Chromium. The journeys through the screens run on this back end too."""

import gzip
import json
import re
from io import BytesIO

import pytest
from openpyxl import Workbook

from symdiscrim.examples import starters
from symdiscrim.web.request import SentProblem
from tests.web.servers import reply_to

OPEN = """async () => {
  await (await import("./words.js")).useLanguage("ru");
  const { exchange } = await import("./backends/pyodide.js");
  window.ask = async (text, signal) => {
    const lines = [];
    await exchange(text, (line) => lines.push(JSON.parse(line)), signal);
    return lines;
  };
}"""
# It replies with the request and a name of its own, unless it is told to hang or to fail.
FAKE_PYTHON = """
const name = Math.random();
onmessage = ({ data }) => {
  if (data.pack) setTimeout(() => postMessage({}), 100);
  else if (data === "fail") postMessage({ fault: "RangeError" });
  else if (data !== "hang") postMessage({ line: JSON.stringify({ result: data, name }) });
};"""


def open_back_end(page, address):
    page.goto(f"{address}site-files.txt")
    page.evaluate(OPEN)


def ask(page, text):
    return page.evaluate("text => ask(text)", text)


def workbook():
    book, content = Workbook(), BytesIO()
    for row in [("x", "kind"), (1.5, "a"), (2, "a"), (4, "a"), (6, "b"), (7, "b"), (9.25, "b")]:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def without_figures(reply):
    """A float's last bit differs between versions of Python, and can move a line by 0.1 pt."""
    return re.sub(r"<svg.*?</svg>", "", reply["result"]["solution"], flags=re.DOTALL)


def test_the_browser_gives_the_solutions_of_cpython(page, static_site):
    open_back_end(page, static_site)
    names = ("canonical", "densities", "quadratic", "symbols")
    problems = [SentProblem(starters()[name]) for name in names]
    problems.append(
        SentProblem("data = 'a.xlsx'\nclass_column = 'kind'", (("a.xlsx", workbook()),))
    )
    requests = [{"call": "solving.solve", "problem": each.json()} for each in problems]
    replies = [ask(page, json.dumps(request)) for request in requests]
    for request, lines in zip(requests, replies, strict=True):
        assert without_figures(lines[-1]) == without_figures(reply_to(**request))
    stages = {line.get("stage") for line in replies[0] if "progress" in line}
    assert "web.starting_python" in stages


def test_the_site_holds_bytecode_and_licences_but_no_tests(site_folder):
    packs = (gzip.decompress(path.read_bytes()) for path in site_folder.glob("python/*.bin"))
    names = {name for pack in packs for name, _ in json.loads(pack.partition(b"\n")[0])}
    assert {"sympy/core/add.pyc", "symdiscrim/web/interface.pyc"} < names
    assert [name for name in names if "/tests/" in name or name.startswith("click/")] == []
    assert "LESSER GENERAL PUBLIC" in (site_folder / "licences/python_flint.txt").read_text("utf-8")
    assert "Mozilla Public License" in (site_folder / "licences/index.txt").read_text("utf-8")


@pytest.fixture
def fake_site(page, site_folder, static_site):
    """The site's plan, which a test may change. Its one pack is tiny, and its Python is a fake."""
    pack = gzip.compress(b"")
    plan = json.loads((site_folder / "python/start.json").read_text())
    plan["packs"] = {"tiny.bin": len(pack)}
    script = {"body": FAKE_PYTHON, "content_type": "text/javascript"}
    page.context.route("**/pyodide-worker.js", lambda route: route.fulfill(**script))
    page.context.route("**/start.json", lambda route: route.fulfill(json=plan))
    page.context.route("**/tiny.bin", lambda route: route.fulfill(body=pack))
    return plan


def test_an_abort_restarts_python_only_if_the_call_holds_it_up(page, static_site, fake_site):
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    page.goto(f"{static_site}site-files.txt")
    aborted = """(text) => {
      const control = new AbortController();
      const reply = ask(text, control.signal).catch((error) => error.name);
      control.abort();
      return reply;
    }"""
    # This call is made, and aborted, before Python has started.
    assert page.evaluate(f"async () => (await ({OPEN})(), ({aborted})('hang'))") == "AbortError"
    first = ask(page, "one")[-1]
    assert len(workers) == 1
    assert page.evaluate(aborted, "quick") == "AbortError"
    assert ask(page, "two")[-1] == {"result": "two", "name": first["name"]}
    assert page.evaluate(aborted, "hang") == "AbortError"
    assert ask(page, "three")[-1]["name"] != first["name"]


def test_each_failure_is_told_and_the_next_call_starts_again(page, static_site, fake_site):
    fake_site["deadline"] = 1
    fake_site["packs"]["tiny.bin"] += 1  # as if the download were cut short
    open_back_end(page, static_site)
    failure = page.evaluate("ask('one').catch((error) => error.message)")
    assert failure.startswith("Не удалось загрузить Python")
    fake_site["packs"]["tiny.bin"] -= 1
    assert "Python остановился" in ask(page, "fail")[-1]["error"]["message"]
    assert "120" in ask(page, "hang")[-1]["error"]["message"]
    assert ask(page, "two")[-1]["result"] == "two"
