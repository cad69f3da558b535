// Deno runs this to turn sources.zip into bytecode.zip. A member's name is a hash, then its path.

import { loadPyodide } from "./pyodide.mjs";

const python = await loadPyodide({ indexURL: "." });
python.FS.writeFile("sources.zip", Deno.readFileSync("sources.zip"));
python.runPython(`
import py_compile
from pathlib import Path
from zipfile import ZipFile

with ZipFile("sources.zip") as sources, ZipFile("bytecode.zip", "w") as bytecode:
    for name in sources.namelist():
        Path("one.py").write_bytes(sources.read(name))
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile("one.py", "one.pyc", name.partition("/")[2], True, 0, mode)
        bytecode.writestr(name, Path("one.pyc").read_bytes())
        print(name, flush=True)  # for the progress bar
`);
Deno.writeFileSync("bytecode.zip", python.FS.readFile("bytecode.zip"));
