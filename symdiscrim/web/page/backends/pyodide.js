// The back end of `symdiscrim site`: one Python in a worker, which takes the calls in turn.

import { language, t } from "../words.js";

const STEPS = 40; // of the bar for the download, which is drawn anew at each
const packs = new Map(); // by name, and kept for the next worker
const waiting = []; // calls; the first of them is with Python while `running` is set
let plan; // python/start.json
let python; // the worker, once it is ready
let stage; // the line that shows how far a start has come; unset when there is no start
let startTime; // ms that the last start took, without its download
let running; // {since, timer}

export function exchange(text, onLine, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => (reject(signal.reason), abandon(call));
    const end = (settle) => (value) => (signal?.removeEventListener("abort", abort), settle(value));
    const call = { text, onLine, resolve: end(resolve), reject: end(reject) };
    signal?.addEventListener("abort", abort);
    waiting.push(call);
    if (stage) onLine(stage);
    proceed();
  });
}

function proceed() {
  if (!python) return stage || start();
  if (running || !waiting.length) return;
  running = { since: performance.now() };
  waiting[0].onLine("{}"); // the start is over
  python.postMessage(waiting[0].text);
  stopAfter(plan.deadline * 1000);
}

/** A call that is with Python may run for as long as a new start would take, and no longer. */
function abandon(call) {
  call.onLine = () => {};
  call.isAbandoned = true;
  if (running && call === waiting[0]) stopAfter(running.since + startTime - performance.now());
  else waiting.splice(waiting.indexOf(call), 1);
}

function stopAfter(delay) {
  clearTimeout(running.timer);
  running.timer = setTimeout(() => stop(plan.late[language.code]), delay);
}

function stop(lastLine) {
  python.onmessage = null;
  python.terminate();
  python = undefined;
  finish(lastLine);
}

function finish(lastLine) {
  clearTimeout(running.timer);
  running = undefined;
  const call = waiting.shift();
  call.onLine(lastLine);
  call.resolve();
  proceed();
}

function receive({ data: { line, fault } }) {
  if (fault) {
    console.error(fault);
    stop(JSON.stringify({ error: { message: t("web.python_stopped") } }));
  } else if (!line.startsWith('{"progress"')) {
    finish(line);
  } else if (!waiting[0].isAbandoned) {
    waiting[0].onLine(line);
    stopAfter(plan.deadline * 1000);
  }
}

/** If the start fails, so do the calls that wait for it. The next call tries again. */
async function start() {
  const attempt = new AbortController();
  const report = (key, progress) => attempt.signal.aborted || show(key, progress);
  let worker;
  try {
    report("web.downloading_python");
    worker = new Worker(new URL("pyodide-worker.js", import.meta.url), { type: "module" });
    const [downloaded] = await Promise.all([supply(worker, report, attempt.signal), ready(worker, report)]);
    startTime = performance.now() - downloaded;
    worker.onmessage = receive;
    [python, stage] = [worker, undefined];
    proceed();
  } catch (error) {
    console.error(error);
    attempt.abort();
    worker?.terminate();
    stage = undefined;
    for (const call of waiting.splice(0)) call.reject(new Error(t("web.no_python")));
  }
}

function show(key, progress) {
  const line = JSON.stringify({ stage: key, progress });
  if (line === stage) return;
  stage = line;
  for (const call of waiting) call.onLine(stage);
}

function ready(worker, report) {
  return new Promise((resolve, reject) => {
    worker.onerror = reject;
    worker.onmessage = ({ data: { progress, fault } }) => {
      if (fault) reject(new Error(fault));
      else if (progress) report("web.starting_python", progress);
      else resolve();
    };
  });
}

/** Send each pack as it comes, so that Python starts while its libraries are on their way. */
async function supply(worker, report, signal) {
  if (!startTime) plan = await (await fetched("start.json", { cache: "no-cache", signal })).json();
  const sizes = Object.entries(plan.packs);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  let done = 0;
  const count = (bytes) => report("web.downloading_python", [Math.floor((STEPS * (done += bytes)) / total), STEPS]);
  for (const [name, size] of sizes) {
    if (packs.has(name)) done += size;
    else packs.set(name, await download(name, size, count, signal));
    const stream = packs.get(name).stream().pipeThrough(new DecompressionStream("gzip"));
    const pack = await new Response(stream).arrayBuffer();
    worker.postMessage({ pack, count: sizes.length }, [pack]);
  }
  report("web.starting_python");
  return performance.now();
}

async function download(name, size, count, signal) {
  const pieces = [];
  const reader = (await fetched(name, { signal })).body.getReader();
  for (let piece; !(piece = await reader.read()).done; ) {
    pieces.push(piece.value);
    count(piece.value.length);
  }
  const pack = new Blob(pieces);
  if (pack.size !== size) throw new Error(`${name} has ${pack.size} bytes, and not ${size}.`);
  return pack;
}

async function fetched(name, options) {
  const response = await fetch(new URL(`../python/${name}`, import.meta.url), options);
  if (!response.ok) throw new Error(`${name} cannot be fetched (${response.status}).`);
  return response;
}

start();
