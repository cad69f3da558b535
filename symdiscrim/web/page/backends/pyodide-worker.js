// Python in a worker. The first message brings the packs, and each later one is a request.
// It answers with {progress} while it starts, {} once it is ready, then {line}; or with {fault}.

import createPyodideModule from "../python/pyodide.asm.js";
import { loadPyodide } from "../python/pyodide.js";

const IMPORTED = ["flint", "sympy", "numpy", "symdiscrim.web.solving"];
let respond;

onmessage = async ({ data }) => {
  try {
    if (respond) respond(data, (line) => postMessage({ line }));
    else await start(data);
  } catch (error) {
    postMessage({ fault: String(error) });
  }
};

async function start(packs) {
  let done = 0;
  const advance = () => postMessage({ progress: [++done, IMPORTED.length + 2] });
  const isRuntime = ([name]) => name.startsWith("pyodide-");
  const python = await load(new Map(await unpacked(packs.find(isRuntime))));
  advance();
  const folder = python.runPython("import site; site.getsitepackages()[0]");
  for (const files of await Promise.all(packs.filter((pack) => !isRuntime(pack)).map(unpacked))) {
    for (const [name, content] of files) {
      python.FS.mkdirTree(`${folder}/${name}`.replace(/\/[^/]*$/, ""));
      python.FS.writeFile(`${folder}/${name}`, content, { canOwn: true });
    }
  }
  advance();
  python.runPython("import gc, importlib; importlib.invalidate_caches(); gc.disable()");
  for (const name of IMPORTED) {
    python.runPython(`import ${name}`);
    advance();
  }
  python.runPython("gc.freeze(); gc.set_threshold(100_000); gc.enable()");
  respond = python.pyimport("symdiscrim.web.interface").respond;
  postMessage({});
}

/** Pyodide fetches its own two files, and nothing after them. It gets them from the pack. */
function load(files) {
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) => new Response(files.get(String(address).split("/").pop()), { headers });
  const lockFileContents = new TextDecoder().decode(files.get("pyodide-lock.json"));
  return loadPyodide({ indexURL: "../python/", createPyodideModule, lockFileContents });
}

/** The name and the bytes of each file in a pack, whose form packing.py describes. */
async function unpacked([, pack]) {
  const stream = pack.stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let end = bytes.indexOf(10) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return sizes.map(([name, size]) => [name, bytes.subarray(end, (end += size))]);
}
