"""The programs that read our files. A test is skipped where one is absent."""

import json
import re
import shutil
import subprocess
from html import unescape

import pytest

RIGHT_MARGIN = 595.3 - 62.3 + 6  # A4 less 22 mm, in points; CJK punctuation may hang out
TEX_FILES = "booktabs.sty tikz.sty lmodern.sty russianb.ldf c70min.fd c70gbsn.fd fontspec.sty"
# Loads each page in a frame as wide as a phone, and reports how it was laid out.
PHONE = """<body><pre id="found"></pre><div id="phones">{frames}</div><script>
onload = () => found.textContent = JSON.stringify([...phones.children].map(f => {{
  const page = f.contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  const shown = all("math").filter(m => m.checkVisibility());
  return {{
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    scrolling: all(".equation").filter(e => e.scrollWidth > e.clientWidth + 1).length,
    formulas: shown.filter(m => m.getBoundingClientRect().height > 5).length,
    fractions: all("mfrac").filter(m => m.checkVisibility()).map(
      m => m.lastChild.getBoundingClientRect().top > m.firstChild.getBoundingClientRect().top),
    requests: f.contentWindow.performance.getEntriesByType("resource").length,
    text: page.body.innerText,
  }};
}}))</script>"""


def run(program, *arguments, **settings):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    command = [program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, timeout=240, check=False, **settings)


def compile_tex(path):
    """The faults in the log, after one run of the engine that the file names."""
    source = path.read_text(encoding="utf-8")
    if len(run("kpsewhich", *TEX_FILES.split()).stdout.splitlines()) < len(TEX_FILES.split()):
        pytest.skip("needs more of TeX Live")
    engine = "xelatex" if "program = xelatex" in source else "pdflatex"
    run(engine, "-interaction=batchmode", "-no-shell-escape", path.name, cwd=path.parent)
    log = path.with_suffix(".log").read_text(errors="replace")
    return re.findall(r"^(?:!|Overfull|Missing character).*", log, re.MULTILINE)


def need_cjk_fonts():
    if not run("fc-list", "Noto Serif CJK JP").stdout:
        pytest.skip("needs fonts-noto-cjk")


def pdf_text(path):
    return run("pdftotext", "-layout", path, "-").stdout.decode()


def right_edge(path):
    """How far the text of a PDF reaches, in points."""
    boxes = run("pdftotext", "-bbox", path, "-").stdout.decode()
    return max(map(float, re.findall(r'xMax="([\d.]+)"', boxes)))


def pandoc(path, source, target, *flags):
    pypandoc = pytest.importorskip("pypandoc")
    arguments = ["--wrap=none", "--fail-if-warnings", *flags]
    return pypandoc.convert_file(path, target, format=source, extra_args=arguments)


def on_a_phone(*pages):
    folder = pages[0].parent
    frames = "".join(f'<iframe width="375" src="{page.name}"></iframe>' for page in pages)
    (folder / "phone.html").write_text(PHONE.format(frames=frames))
    flags = ["--headless", "--no-sandbox", "--hide-scrollbars", "--allow-file-access-from-files"]
    flags += ["--timeout=60000", "--disable-background-networking"]
    flags += [f"--user-data-dir={folder / 'profile'}"]
    dom = run("chromium", *flags, "--dump-dom", (folder / "phone.html").as_uri()).stdout.decode()
    return json.loads(unescape(re.search('id="found">(.*?)</pre>', dom, re.DOTALL)[1]))
