// Python in a worker. It is sent each pack, with Pyodide's own first, and then each request's text.
// It answers with {progress} while it starts, {} once it is ready, then {line}; or with {fault}.

import createPyodideModule from "../python/pyodide.asm.js";
import { loadPyodide } from "../python/pyodide.js";

const IMPORTED = ["flint", "sympy", "numpy", "symdiscrim.web.solving"];
let loading, respond;
let installed = 0;

onmessage = async ({ data }) => {
  try {
    if (respond) return void respond(data, (line) => postMessage({ line }));
    if (loading) install(await loading, filesOf(data.pack));
    else await (loading = load(new Map(filesOf(data.pack))));
    if (++installed === data.count) prepare(await loading);
  } catch (error) {
    fail(error);
  }
};

const fail = (error) => postMessage({ fault: String(error) });

/** The name and the bytes of each file in a pack, whose form packing.py describes. */
function filesOf(pack) {
  const bytes = new Uint8Array(pack);
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return sizes.map(([name, size]) => [name, bytes.subarray(end, (end += size))]);
}

function load(files) {
  // Pyodide fetches its own two files, and nothing after them. It gets them from the pack.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) => new Response(files.get(String(address).split("/").pop()), { headers });
  // In a browser that is too old for its code, Pyodide would only log a warning and wait for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) => instantiateStreaming(...given).catch(fail);
  const lockFileContents = new TextDecoder().decode(files.get("pyodide-lock.json"));
  return loadPyodide({ indexURL: "../python/", createPyodideModule, lockFileContents });
}

function install(python, files) {
  const folder = python.runPython("import site; site.getsitepackages()[0]");
  for (const [name, content] of files) {
    python.FS.mkdirTree(`${folder}/${name}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(`${folder}/${name}`, content, { canOwn: true });
  }
}

function prepare(python) {
  python.runPython(`
import gc, importlib, os, sys

importlib.invalidate_caches()
gc.disable()  # the imports make many objects and no garbage
sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)  # or each of FLINT's modules copies all its names
`);
  for (const [done, name] of IMPORTED.entries()) {
    postMessage({ progress: [done, IMPORTED.length] });
    python.runPython(`import ${name}`);
  }
  python.runPython("gc.freeze(); gc.set_threshold(100_000); gc.enable()");
  respond = python.pyimport("symdiscrim.web.interface").respond;
  postMessage({});
}
