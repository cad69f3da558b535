// The second step: one answer at a time, for all the students who gave it.
//
// A place is {part, students}. With `from` it is one student's, opened from that step.

import { button, fill, h } from "../dom.js";
import { t } from "../words.js";
import { awarding } from "./awarding.js";
import { refill } from "./notices.js";
import { isOpen, nameOf, partName, rowOf, store } from "./store.js";
import { workAt, workView } from "./work.js";

const MOST_NAMED = 6;
const cellAt = ({ part, students }) => rowOf(students[0]).cells[part];
const isWithin = (place, group) => group.part === place.part && group.students.includes(place.students[0]);
const isOpenAt = (place) => isOpen(cellAt(place));

/** Every doubt in the order of the paper, the commonest answers first. A group shares its decision too. */
function doubts() {
  const { parts, rows } = store.room;
  return parts.flatMap((_, part) => {
    const answers = Map.groupBy(rows.filter((row) => row.cells[part].same), (row) => row.cells[part].same);
    const groups = [...answers.values()].sort((a, b) => b.length - a.length).flatMap((same) => [...Map.groupBy(same, (row) => decided(row.cells[part])).values()]);
    return groups.map((group) => ({ part, students: group.map((row) => row.id) }));
  });
}

export const openDoubts = () => doubts().filter(isOpenAt);
const decided = ({ award, comment }) => JSON.stringify([award, comment]);

/** The places before and after this one: among the doubts, or among the student's parts. */
function around(place) {
  const all = place.from ? store.room.parts.map((_, part) => ({ ...place, part })) : doubts();
  const index = all.findIndex((each) => isWithin(place, each));
  return { before: all.slice(0, Math.max(index, 0)), after: all.slice(index + 1) };
}

const groupOf = (place) => doubts().find((each) => isWithin(place, each));

/** After one student of a group come the others. */
function nextOpen(place) {
  const { before, after } = around(place.from === "doubts" ? { ...place, from: undefined } : place);
  const open = [...after, ...before].filter(isOpenAt);
  return open.find((each) => each.part === place.part && cellAt(each).same === cellAt(place).same) ?? open[0];
}

export function doubtsView(go, asked) {
  const place = asked ?? doubts()[0];
  if (!place) return nothingInDoubt(go);
  const name = partName(place.part);
  const script = (id) => rowOf(id)?.script;
  const scripts = place.students.map(script).join();
  const [strip, position, shown] = [h("div.parts"), h("span.faint"), h("div.shown", { "aria-busy": "true" })];
  const heading = h("h2", { tabindex: -1 }, h("b", {}, name), " ", who(place));
  const controls = awarding(place, moveOn, () => heading.focus({ preventScroll: true }));
  const arrow = (key, sign, by) => button(sign, () => move(by), { "aria-label": t(key), title: t(key) });
  const [back, forth] = [arrow("reviewing.previous", "←", -1), arrow("reviewing.next", "→", 1)];
  let isMissing = false;

  async function load() {
    isMissing = false;
    try {
      const work = await workAt(place);
      if (!element.isConnected) return;
      fill(shown, workView(work, place, () => element.isConnected));
      const next = nextOpen(place);
      if (next) workAt(next).catch(() => {});
    } catch (error) {
      isMissing = true;
      fill(shown, h("p.notice.error", {}, error.message, " ", button(t("reviewing.again"), load)));
    } finally {
      shown.removeAttribute("aria-busy");
    }
  }

  function move(by) {
    const { before, after } = around(place);
    const target = by < 0 ? before.at(-1) : after[0];
    if (target) go("doubts", target);
  }

  function moveOn() {
    if (!element.isConnected) return;
    const next = nextOpen(place);
    if (next) go("doubts", next);
    else go("marks", place.from && place);
  }

  const goBack = () => go(place.from, place.from === "marks" ? place : groupOf(place));

  function onkeydown(event) {
    if (event.target.closest("input, textarea") || event.ctrlKey || event.metaKey || event.altKey) return;
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) move(by);
    else if (event.key === "Escape" && place.from) goBack();
    else if (event.repeat || !controls.press(event)) return;
    event.preventDefault();
  }

  function refresh() {
    // Another tab may have brought a newer script, or marked one of these students alone.
    if (place.students.map(script).join() !== scripts) return go("doubts");
    if (new Set(place.students.map((id) => decided(rowOf(id).cells[place.part]))).size > 1) return go("doubts");
    const { before, after } = around(place);
    [back.disabled, forth.disabled] = [!before.length, !after.length];
    fill(position, t("reviewing.position", { number: before.length + 1, count: before.length + after.length + 1 }));
    refill(strip, place.from ? button(`← ${t(`reviewing.${place.from}`)}`, goBack) : partButtons(place, go));
    controls.refresh();
    if (isMissing && !store.delay) load();
  }

  const element = h("section.doubts", { onkeydown, tabindex: -1, "aria-label": t("reviewing.doubts") },
    strip, h("div.title", {}, heading, h("div.arrows", {}, position, back, forth)), members(place, go), shown, controls.element);
  load();
  return { element, refresh, leave: controls.saveComment, focus: () => (scrollTo(0, 0), heading.focus({ preventScroll: true })) };
}

const who = ({ students }) => (students.length > 1 ? t("reviewing.same", { count: students.length }) : nameOf(rowOf(students[0])));

function members(place, go) {
  if (place.students.length < 2) return undefined;
  const alone = (id) => button(nameOf(rowOf(id)), () => go("doubts", { part: place.part, students: [id], from: "doubts" }), { class: "quiet" });
  return h("details.members", { open: place.students.length <= MOST_NAMED }, h("summary.faint", {}, t("reviewing.members")), place.students.map(alone));
}

/** For each part in doubt, how many of its answers are decided. */
function partButtons(place, go) {
  return [...Map.groupBy(doubts(), (each) => each.part)].map(([part, places]) => {
    const done = places.filter((each) => !isOpenAt(each)).length;
    const open = () => go("doubts", doubts().find((each) => each.part === part && isOpenAt(each)) ?? places[0]);
    const text = [partName(part), " ", h("small", {}, done === places.length ? "✓" : `${done}/${places.length}`)];
    return button(text, open, { "aria-pressed": String(part === place.part), "data-key": part });
  });
}

function nothingInDoubt(go) {
  const next = button(t("reviewing.marks"), () => go("marks"), { class: "primary" });
  return { element: h("section", {}, h("p", {}, t("reviewing.no_doubts")), next), refresh() {}, focus: () => next.focus() };
}
