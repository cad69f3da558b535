// The Review screen, in three steps: the scripts, the doubts and the marks.

import { button, fill, h } from "../dom.js";
import { t } from "../words.js";
import { doubtsView, openDoubts } from "./doubts.js";
import { marksView } from "./marks.js";
import { notices, refill } from "./notices.js";
import { scriptsView } from "./scripts.js";
import { attempt, nameOf, partName, rowOf, send, store, undo, unsentCount, update } from "./store.js";

// A view takes `go` and a place, and returns {element, refresh}. It may have `focus` and `leave`.
const VIEWS = { scripts: scriptsView, doubts: doubtsView, marks: marksView };
const shown = { step: undefined, place: undefined }; // it outlasts a change of language

export async function mount(root, linked, signal) {
  const steps = h("nav.steps", { "aria-label": t("reviewing.steps") });
  const [title, alert, news, last, body] = [h("h1"), h("p.notice.error", { role: "alert" }), h("div"), h("p.last"), h("div")];
  const progress = h("progress", { "aria-label": t("reviewing.marking") });
  let view;
  fill(root, h("div.head", {}, title, steps), alert, news, body, last);

  function show(step, place, takesFocus = true) {
    const before = view;
    view = undefined;
    before?.leave?.();
    if (!store.room.rows.length) step = "scripts";
    if (step === "doubts") place = place?.students.every(rowOf) ? place : openDoubts()[0];
    Object.assign(shown, { step, place });
    view = VIEWS[step](go, place);
    fill(body, view.element);
    refresh();
    if (takesFocus) view.focus?.();
  }

  /** The later steps need marks, and so first mark whatever is new. */
  async function go(step, place) {
    if (step !== "scripts" && !store.room.rows.length) {
      view = undefined;
      progress.removeAttribute("value");
      fill(body, h("p.marking", { role: "status" }, t("reviewing.marking"), progress));
      const isMarked = await attempt(async () => (await send(), update("mark", {}, { bar: progress })));
      if (!isMarked) await update().catch(() => {}); // the marks may stand, though a file was not written
      if (step === "doubts" && !openDoubts().length) step = "marks";
    }
    if (!signal.aborted) show(step, place);
  }

  function stepButton(step) {
    const handed = store.room.scripts.filter((each) => each.files.length).length;
    const count = { scripts: handed, doubts: openDoubts().length }[step];
    const attributes = { "aria-current": step === shown.step && "step", disabled: !handed && step !== "scripts", "data-key": step };
    return button([t(`reviewing.${step}`), count > 0 && h("small", {}, " ", count)], () => go(step), attributes);
  }

  function takeBack() {
    view?.leave?.(); // a comment that is being typed is the last decision
    if (store.made.length) show("doubts", undo());
  }

  function refresh() {
    const message = store.delay ? `${store.delay} ${t("reviewing.unsent", { count: unsentCount() })}` : store.fault;
    if (alert.textContent !== message) fill(alert, message);
    if (!store.room) return;
    if (view && shown.step !== "scripts" && !store.room.rows.length) return show("scripts");
    fill(title, store.room.title);
    refill(steps, Object.keys(VIEWS).map(stepButton));
    refill(news, notices(shown.step));
    const made = store.made.at(-1);
    last.hidden = shown.step === "scripts";
    const undoButton = button([t("reviewing.undo"), " ", h("kbd", {}, "U")], takeBack, { "data-key": "undo" });
    refill(last, made && [h("span", { role: "status" }, told(made)), undoButton]);
    view?.refresh();
  }

  function onKey(event) {
    const isTyping = event.target.closest("input, textarea, select");
    const isUndo = event.ctrlKey || event.metaKey ? event.code === "KeyZ" : event.code === "KeyU";
    if (isUndo && !isTyping && !event.repeat && !event.altKey && !event.shiftKey && shown.step !== "scripts") takeBack();
  }

  store.onChange = refresh;
  root.addEventListener("keydown", onKey);
  // Another tab or the command line may have been used meanwhile.
  addEventListener("focus", () => view && update().then(refresh, () => {}), { signal });
  addEventListener("pagehide", () => view?.leave?.(), { signal });
  signal.addEventListener("abort", () => view?.leave?.());
  if (!(await attempt(update)) && !store.room) return;
  if (!signal.aborted) show(shown.step ?? (openDoubts().length ? "doubts" : "marks"), shown.place);
}

/** The last decision in words. */
function told({ place, award }) {
  const { most } = store.room.parts[place.part];
  const [first] = place.students;
  const who = place.students.length > 1 ? t("reviewing.students", { count: place.students.length }) : nameOf(rowOf(first) ?? { id: first });
  const key = { undefined: "commented", "": "cleared", auto: "accepted" }[award] ?? "awarded";
  const state = t(unsentCount() ? "reviewing.saving" : "reviewing.saved");
  return `${partName(place.part)} · ${who} · ${t(`reviewing.${key}`, { marks: award, most })} · ${state}`;
}
