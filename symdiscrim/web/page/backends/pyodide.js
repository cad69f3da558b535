// The back end of `symdiscrim site`: one Python in a worker, which takes the calls in turn.

import { language, t } from "../words.js";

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
  let worker;
  try {
    show("web.downloading_python");
    worker = new Worker(new URL("pyodide-worker.js", import.meta.url), { type: "module" });
    const began = download().then(() => {
      show("web.starting_python");
      worker.postMessage(Object.keys(plan.packs).map((name) => [name, packs.get(name)]));
      return performance.now();
    });
    const [time] = await Promise.all([began, ready(worker)]);
    startTime = performance.now() - time;
    worker.onmessage = receive;
    [python, stage] = [worker, undefined];
    proceed();
  } catch (error) {
    console.error(error);
    worker?.terminate();
    stage = undefined;
    for (const call of waiting.splice(0)) call.reject(new Error(t("web.no_python")));
  }
}

function ready(worker) {
  return new Promise((resolve, reject) => {
    worker.onerror = reject;
    worker.onmessage = ({ data: { progress, fault } }) => {
      if (fault) reject(new Error(fault));
      else if (progress) show("web.starting_python", progress);
      else resolve();
    };
  });
}

function show(key, progress) {
  stage = JSON.stringify({ stage: key, progress });
  for (const call of waiting) call.onLine(stage);
}

async function download() {
  plan = await (await fetched("start.json", { cache: "no-cache" })).json();
  const missing = Object.entries(plan.packs).filter(([name]) => !packs.has(name));
  const total = missing.reduce((sum, [, size]) => sum + size, 0);
  let done = 0;
  async function one([name, size]) {
    const pieces = [];
    const reader = (await fetched(name)).body.getReader();
    for (let piece; !(piece = await reader.read()).done; ) {
      pieces.push(piece.value);
      show("web.downloading_python", [(done += piece.value.length), total]);
    }
    const pack = new Blob(pieces);
    if (pack.size !== size) throw new Error(`${name} has ${pack.size} bytes, and not ${size}.`);
    packs.set(name, pack);
  }
  const failure = (await Promise.allSettled(missing.map(one))).find((each) => each.reason);
  if (failure) throw failure.reason;
}

async function fetched(name, options) {
  const response = await fetch(new URL(`../python/${name}`, import.meta.url), options);
  if (!response.ok) throw new Error(`${name} cannot be fetched (${response.status}).`);
  return response;
}

start();
