"""Pyodide, our package and its libraries, as the few files that a browser downloads.

A pack is a gzip of one line of JSON, which gives each file's name and size, and then the files.
A browser unpacks that many times faster than Python in it could unpack a wheel.
"""

import gzip
import json
import re
import tarfile
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from symdiscrim.web.site.compiling import Files, bytecode, unzipped, zipped
from symdiscrim.web.site.gathering import PYODIDE, VERSION

PACKAGE = Path(__file__).parents[2]
STANDARD = "python_stdlib.zip"
LOADERS = ("pyodide.mjs", "pyodide.asm.mjs")
RUNTIME = ("pyodide.asm.wasm", "pyodide-lock.json")
_LICENCE = re.compile(r"(?i)(^|/)(licen[sc]e|copying|notice)|\.dist-info/METADATA$")
_UNUSED = re.compile(
    r"(^|/)(tests|benchmarks|__pycache__|f2py|include)/|\.(dist-info|data)/|(^|/)\."
    r"|\.(pyi|pyx|pxd|c|h|a)$|^symdiscrim/(cli|web/page|web/site)/"
)
# These stay as source, which is smaller. SymPy may import one, and the browser then compiles it.
_RARE = re.compile(r"sympy/(physics|stats|vector|codegen|categories|holonomic|parsing/autolev)/")
NOTICE = f"""This site holds the following works of others. Their licences are in this folder,
or at the addresses given, where their source is too. Python files are compiled and tests are
left out; nothing else is changed.

Pyodide {VERSION}: Mozilla Public License 2.0, https://mozilla.org/MPL/2.0/
  https://github.com/pyodide/pyodide/tree/{VERSION}
Python, within Pyodide: Copyright (c) 2001 Python Software Foundation; All Rights Reserved
  https://docs.python.org/3/license.html
Emscripten, within Pyodide: MIT License
  https://github.com/emscripten-core/emscripten/blob/main/LICENSE
"""


class Python(NamedTuple):
    files: Files  # by their names in the site
    packs: dict[str, int]  # the size of each pack, by its name in the folder `python`
    is_compiled: bool


def python_files(downloads: Path) -> Python:
    pyodide, deno = _pyodide(downloads / PYODIDE), next(downloads.glob("deno-*.whl"), None)
    paths = (path for path in sorted(downloads.glob("*.whl")) if path != deno)
    wheels = {path.name.partition("-")[0]: unzipped(path.read_bytes()) for path in paths}
    libraries = {name: _used(files) for name, files in {**wheels, "symdiscrim": _own()}.items()}
    groups = {"pyodide": unzipped(pyodide[STANDARD]), **libraries}  # in the order of loading
    every = (file for files in groups.values() for file in files.items())
    sources = {n: content for n, content in every if n.endswith(".py") and not _RARE.match(n)}
    compiled = bytecode(sources, pyodide, deno)
    groups = {name: _with_bytecode(files, compiled) for name, files in groups.items()}
    runtime = {name: pyodide[name] for name in RUNTIME}
    groups["pyodide"] = runtime | {STANDARD: zipped(groups["pyodide"])}
    with ThreadPoolExecutor() as pool:  # zlib lets other threads run
        packs = dict(pool.map(_pack, groups, groups.values()))
    # Some hosts do not know that .mjs is JavaScript, and a browser then refuses it.
    loaders = {name.replace(".mjs", ".js"): pyodide[name] for name in LOADERS}
    files = {f"python/{name}": content for name, content in (packs | loaders).items()}
    sizes = {name: len(content) for name, content in packs.items()}
    return Python(files | _licences(wheels), sizes, len(compiled) == len(sources))


def _pyodide(path: Path) -> Files:
    with tarfile.open(path) as archive:
        members = {n: archive.extractfile(f"package/{n}") for n in (*LOADERS, *RUNTIME, STANDARD)}
        return {name: member.read() for name, member in members.items() if member}


def _own() -> Files:
    paths = filter(Path.is_file, sorted(PACKAGE.rglob("*")))
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}


def _used(files: Files) -> Files:
    return {name: content for name, content in files.items() if not _UNUSED.search(name)}


def _with_bytecode(files: Files, compiled: Files) -> Files:
    """Python imports NAME.pyc where there is no NAME.py."""
    return dict(
        (f"{name}c", compiled[name]) if name in compiled else (name, content)
        for name, content in files.items()
    )


def _pack(name: str, files: Files) -> tuple[str, bytes]:
    """The name holds a hash, so that a browser never takes an earlier pack for this one."""
    sizes = json.dumps([[path, len(content)] for path, content in files.items()]).encode()
    content = gzip.compress(b"".join([sizes, b"\n", *files.values()]), 6, mtime=0)
    return f"{name}-{sha256(content).hexdigest()[:10]}.bin", content


def _licences(wheels: dict[str, Files]) -> Files:
    """One file for each library, with its record and every licence that its wheel holds."""
    found, notice = {}, NOTICE
    for library, files in wheels.items():
        texts = {name: text for name, text in files.items() if _LICENCE.search(name)}
        record = message_from_bytes(next(texts[n] for n in texts if n.endswith("/METADATA")))
        name, version = record["Name"], record["Version"]
        notice += f"{name} {version}: {library}.txt\n  https://pypi.org/project/{name}/{version}/\n"
        parts = (f"==== {name}\n\n".encode() + text for name, text in texts.items())
        found[f"licences/{library}.txt"] = b"\n\n".join(parts)
    return {"licences/index.txt": notice.encode(), **found}
