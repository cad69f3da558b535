"""Bytecode for Pyodide's Python, which only that Python can write. Deno runs it here.

A browser would otherwise spend longer on compiling SymPy than on all the rest of its start.
"""

import os
import subprocess
from collections.abc import Mapping
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile, ZipInfo

from symdiscrim.core.files import write_whole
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
    """The .pyc file of each source, by the source's name. It is empty if Deno cannot run."""
    store = cache() / f"bytecode-{VERSION}.zip"
    try:
        known = unzipped(store.read_bytes())
    except (FileNotFoundError, BadZipFile):
        known = {}
    keys = {name: f"{sha256(source).hexdigest()}/{name}" for name, source in sources.items()}
    if missing := {key: sources[name] for name, key in keys.items() if key not in known}:
        try:
            known |= _compiled(missing, pyodide, deno) if deno else {}
        except (OSError, subprocess.CalledProcessError):
            return {}
        write_whole(store, zipped({key: known[key] for key in keys.values() if key in known}))
    return {name: known[key] for name, key in keys.items() if key in known}


def _compiled(sources: Files, pyodide: Files, deno: Path) -> Files:
    """Deno has no right to the network, nor to any file outside its scratch folder."""
    with TemporaryDirectory(dir=cache()) as scratch, ZipFile(deno) as wheel:
        folder = Path(scratch).resolve()
        [member] = [name for name in wheel.namelist() if "/scripts/" in name]
        program = folder / Path(member).name
        files = {program.name: wheel.read(member), SCRIPT.name: SCRIPT.read_bytes(), **pyodide}
        for name, content in files.items():
            (folder / name).write_bytes(content)
        program.chmod(0o700)
        rights = ["--no-config", "--no-remote", "--no-npm", "--no-prompt", "--allow-read=."]
        (folder / "sources.zip").write_bytes(zipped(sources))
        subprocess.run(
            [program, "run", *rights, "--allow-write=bytecode.zip", SCRIPT.name],
            cwd=folder,
            env=os.environ | {"DENO_DIR": str(folder / "cache"), "DENO_NO_UPDATE_CHECK": "1"},
            capture_output=True,
            check=True,
        )
        return unzipped((folder / "bytecode.zip").read_bytes())
