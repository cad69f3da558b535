"""Bytecode for Pyodide's Python, which only that Python can write. Deno runs it here.

A browser would otherwise spend longer on compiling SymPy than on all the rest of its start.
"""

import os
from collections.abc import Mapping
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile, ZipInfo

from symdiscrim.core.files import write_whole
from symdiscrim.core.progress import tracked
from symdiscrim.web.site.gathering import VERSION, cache

Files = dict[str, bytes]
SCRIPT = Path(__file__).with_name("compile.js")


def unzipped(content: bytes) -> Files:
    with ZipFile(BytesIO(content)) as archive:
        return {
            item.filename: archive.read(item) for item in archive.infolist() if not item.is_dir()
        }


def zipped(files: Mapping[str, bytes]) -> bytes:
    """An archive with no compression and no dates."""
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, file in files.items():
            archive.writestr(ZipInfo(name), file)
    return content.getvalue()


def bytecode(sources: Files, pyodide: Files, deno: Path | None) -> Files:
    """The .pyc file of each source, by the source's name. Some are missing if Deno cannot run."""
    store = cache() / f"bytecode-{VERSION}.zip"
    try:
        known = unzipped(store.read_bytes())
    except (FileNotFoundError, BadZipFile):
        known = {}
    keys = {name: f"{sha256(source).hexdigest()}/{name}" for name, source in sources.items()}
    missing = {key: sources[name] for name, key in keys.items() if key not in known}
    if missing and deno:
        known |= _compiled(missing, pyodide, deno)
        write_whole(store, zipped({key: known[key] for key in keys.values() if key in known}))
    return {name: known[key] for name, key in keys.items() if key in known}


def _compiled(sources: Files, pyodide: Files, deno: Path) -> Files:
    # A virus scanner on Windows may still hold the program when the folder is removed.
    with (
        TemporaryDirectory(dir=cache(), ignore_cleanup_errors=True) as scratch,
        ZipFile(deno) as wheel,
    ):
        folder = Path(scratch).resolve()
        [member] = [name for name in wheel.namelist() if "/scripts/" in name]
        program = folder / Path(member).name
        files = {program.name: wheel.read(member), SCRIPT.name: SCRIPT.read_bytes(), **pyodide}
        for name, content in {**files, "sources.zip": zipped(sources)}.items():
            (folder / name).write_bytes(content)
        program.chmod(0o700)
        try:
            _run(program, len(sources))
            return unzipped((folder / "bytecode.zip").read_bytes())
        except OSError:  # the system forbids the program, or it failed and wrote nothing
            return {}


def _run(deno: Path, count: int) -> None:
    """Deno has no right to the network, nor to any file outside its own folder."""
    bare = ["--no-config", "--no-remote", "--no-npm", "--no-prompt"]
    command = [str(deno), "run", *bare, "--allow-read=.", "--allow-write=.", SCRIPT.name]
    settings = os.environ | {"DENO_DIR": str(deno.with_name("cache")), "DENO_NO_UPDATE_CHECK": "1"}
    with Popen(command, cwd=deno.parent, env=settings, stdout=PIPE, stderr=DEVNULL) as process:
        assert process.stdout
        for _ in tracked(range(count), "Compiling Python for the browser"):
            process.stdout.readline()
