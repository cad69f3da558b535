"""The examples in the manual run, in order, in a scratch folder for each page."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

import symdiscrim
from symdiscrim.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)


def run_commands(text):
    """Run each `symdiscrim` line, with `> FILE` as in a shell. Returns what they printed."""
    printed = ""
    for line in text.replace("\\\n", "").splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["symdiscrim"]:
            words = [str(n) for w in words for n in (sorted(Path().glob(w)) if "*" in w else [w])]
            arguments, target = (words[1:-2], words[-1]) if ">" in words else (words[1:], None)
            done = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert done.exit_code in ((0, 1, 3) if words[1] in ("check", "mark") else (0,)), line
            printed += done.stdout
            if target:
                Path(target).write_text(done.stdout, "utf-8")
    return printed


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "worked_problems", tmp_path / "worked_problems")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for language, block in BLOCK.findall(text):
        if file := re.match(r"[#%] file: (\S+)\n", block):
            block = block[file.end() :]
            Path(file[1]).parent.mkdir(exist_ok=True)
            Path(file[1]).write_text(block, "utf-8")
        if language == "toml" and "# fragment" not in block:
            assert symdiscrim.solve(tomllib.loads(block)).simulation.agrees is not False
        elif language == "python" and "# fragment" not in block:
            exec(block, names)
        elif language == "sh":
            run_commands(block)


def test_the_readme_shows_real_output():
    shown = next(
        block
        for language, block in BLOCK.findall(PAGES[0].read_text("utf-8"))
        if language == "text"
    )
    printed = " ".join(
        symdiscrim.solve(ROOT / "worked_problems/symbolic-priors.toml").text().split()
    )
    for line in shown.splitlines():
        assert " ".join(line.split()).strip("…") in printed
