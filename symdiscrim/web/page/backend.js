// Calls to the JSON interface, on whichever back end this copy of the page has.

import { fill, h } from "./dom.js";
import { language, t } from "./words.js";

const PATIENCE = 400; // ms before a wait is shown
const GRACE = 2000; // ms for which a call may run on, once a newer one waits for its turn

export const settings = await (await fetch("settings.json", { cache: "no-cache" })).json();
// A back end exports exchange(text, onLine, signal), which gives each line of the reply to onLine.
const { exchange } = await import(`./backends/${settings.backend}.js`);

export const waitBar = h("div.waiting", { role: "status" });
const waits = new Map();

function showWaits() {
  const [wait] = [...waits.values()].filter((each) => each.isLong).slice(-1);
  if (!wait) return fill(waitBar);
  const text = t(wait.stage ?? "web.working");
  const bar = h("progress", { "aria-label": text });
  if (wait.progress) [bar.max, bar.value] = [wait.progress[1], wait.progress[0]];
  fill(waitBar, h("span", {}, text), bar);
}

/**
 * Resolve to the result, or reject with an Error whose message is for the user.
 * A long wait is shown in the corner, unless it `isQuiet` or has a <progress> `bar` of its own.
 */
export async function call(name, values = {}, { signal, isQuiet, bar } = {}) {
  const text = JSON.stringify({ ...values, call: name, lang: language.code });
  if (new Blob([text]).size > settings.largest) {
    throw new Error(t("web.too_large", { most: Math.floor((0.75 * settings.largest) / 2 ** 20) }));
  }
  let last;
  const update = (changes) => (waits.set(token, { ...waits.get(token), ...changes }), showWaits());
  const token = setTimeout(() => update({ isLong: !isQuiet && !bar }), PATIENCE);
  function onLine(line) {
    last = JSON.parse(line);
    if (bar && last.progress) [bar.max, bar.value] = [last.progress[1], last.progress[0]];
    if (!("result" in last || "error" in last)) update({ stage: last.stage, progress: last.progress });
  }
  try {
    await exchange(text, onLine, signal);
  } finally {
    clearTimeout(token);
    waits.delete(token);
    showWaits();
  }
  if (last?.result) return last.result;
  throw new Error(last?.error?.message ?? t("web.no_server"));
}

/**
 * Return a function that runs `work(signal)`, but never twice at once. Of the runs asked for
 * meanwhile only one follows, and a run that keeps it waiting too long is aborted.
 */
export function newestOnly(work) {
  let running, timer;
  async function run() {
    if (running) {
      timer ??= setTimeout(() => running.abort(), GRACE);
      return;
    }
    running = new AbortController();
    try {
      await work(running.signal);
    } finally {
      const isWanted = timer !== undefined;
      clearTimeout(timer);
      running = timer = undefined;
      if (isWanted) run();
    }
  }
  return run;
}
