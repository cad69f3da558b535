// The class as the server last told it, with the decisions that are still on their way.

import { call } from "../backend.js";
import { recall, remember } from "../keeping.js";
import { t } from "../words.js";

const RETRY = 1500; // ms

/** `room` is the server's overview. The screen sets `onChange`. */
export const store = { room: undefined, fault: "", delay: "", made: [], onChange() {} };
const unsent = [];
const waiting = new Map(); // for each unsent decision, the function that tells how it ended
const counted = new Map(); // for each part of a student, its decisions up to this tab's last
let calls = Promise.resolve();
let sending;

export const rowOf = (id) => store.room.rows.find((row) => row.id === id);
export const isOpen = (cell) => Boolean(cell.same) && !cell.award;
export const unsentCount = () => unsent.length;
export const partName = (part) => (store.room.parts[part].is_total ? t("reviewing.total") : store.room.parts[part].name);
export const nameOf = ({ id, name }) => (name ? `${name} (${id})` : id);

/** The calls go one at a time, so that none overtakes a decision. */
export function ask(name, values, options) {
  const reply = calls.then(() => call(`reviewing.${name}`, values, options));
  calls = reply.catch(() => {});
  return reply;
}

/** Do what the user asked for, and show any fault. Resolve to whether it went well. */
export async function attempt(work) {
  store.fault = "";
  try {
    await work();
  } catch (error) {
    store.fault = error.message;
  }
  store.onChange();
  return !store.fault;
}

/** Make a call that replies with an overview. */
export async function update(name = "overview", values = {}, options = {}) {
  const isFirst = !store.room;
  store.room = await ask(name, values, options);
  if (isFirst) unsent.push(...recall(storageName(), []).filter((each) => Array.isArray(each?.scripts)));
  unsent.forEach(showAsMade);
  send();
}

const storageName = () => `unsent ${store.room.exam_id}`;

/** Other tabs keep their decisions in the same list. */
function keep(change) {
  remember(storageName(), change(recall(storageName(), [])));
}

function showAsMade({ part, scripts, award, comment }) {
  store.room.is_written = false;
  for (const { student, seen, restores } of scripts) {
    const cell = rowOf(student)?.cells[part];
    if (cell) Object.assign(cell, restores ?? { award: award ?? cell.award, comment: comment ?? cell.comment }, { seen: seen + 1 });
  }
}

/** Show the decision at once, and send it until it is saved. Resolve to false if it is refused. */
export function decide(place, change) {
  const scripts = place.students.map((student) => {
    const { script, cells } = rowOf(student);
    const { seen, award, comment } = cells[place.part];
    return { student, script, seen, before: { award, comment } };
  });
  store.made.push({ place, scripts, ...change });
  return enqueue({ part: place.part, scripts, ...change });
}

/** Take back the last decision of this tab, and return where it was made. */
export function undo() {
  const { place, scripts } = store.made.pop();
  const back = ({ student, script, seen, before }) => {
    return { student, script, seen: counted.get(`${place.part} ${student}`), back_to: seen, restores: before };
  };
  enqueue({ part: place.part, scripts: scripts.map(back) });
  return place;
}

function enqueue(values) {
  const { exam_id, parts } = store.room;
  const decision = { ...values, id: crypto.randomUUID(), exam_id, most: parts[values.part].most };
  for (const { student, seen } of values.scripts) counted.set(`${values.part} ${student}`, seen + 1);
  unsent.push(decision);
  keep((list) => [...list, decision]);
  showAsMade(decision);
  store.fault = "";
  store.onChange();
  send();
  return new Promise((resolve) => waiting.set(decision, resolve));
}

/** Resolve once every decision has been saved or refused. */
export function send() {
  if (unsent.length) sending ??= sendAll();
  return sending;
}

async function sendAll() {
  while (unsent.length) {
    try {
      const reply = await ask("decide", unsent[0], { isQuiet: true });
      store.delay = "";
      await (reply.refused ? onRefused(reply.refused) : onSaved(reply.rows));
      store.onChange();
    } catch (error) {
      store.delay = error.message;
      store.onChange();
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }
  sending = undefined;
}

function settle(decision, isSaved) {
  unsent.splice(unsent.indexOf(decision), 1);
  keep((list) => list.filter((each) => each?.id !== decision.id));
  waiting.get(decision)?.(isSaved);
  waiting.delete(decision);
}

function onSaved(rows) {
  settle(unsent[0], true);
  for (const row of rows) Object.assign(rowOf(row.id) ?? {}, row);
  unsent.forEach(showAsMade);
}

/** Later decisions on the same answer were built on this one, and so fall with it. */
async function onRefused(message) {
  const [{ part, scripts }] = unsent;
  const isAbout = (each) => each.scripts.some((a) => scripts.some((b) => a.student === b.student));
  const room = await ask("overview");
  for (const each of unsent.filter((each, i) => !i || (each.part === part && isAbout(each)))) settle(each, false);
  Object.assign(store, { room, fault: message, made: store.made.filter((each) => each.place.part !== part || !isAbout(each)) });
  unsent.forEach(showAsMade);
}
