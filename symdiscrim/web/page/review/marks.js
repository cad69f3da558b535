// The third step: the table of marks, and the files to give out.

import { button, h } from "../dom.js";
import { download } from "../keeping.js";
import { t } from "../words.js";
import { refill } from "./notices.js";
import { ask, attempt, isOpen, nameOf, partName, send, store, update } from "./store.js";

/** `place` is the cell that the lecturer comes back from. */
export function marksView(go, place) {
  const [status, saved, table] = [h("p"), h("p.faint", { role: "status" }), h("table")];
  let writing = "idle";

  /** The folder is brought up to date whenever this step finds it behind. */
  async function write() {
    writing = "busy";
    await send();
    const { fault } = store;
    await attempt(() => update("mark"));
    writing = store.room.is_written ? "idle" : "failed";
    store.fault ||= fault;
    store.onChange();
  }

  function refresh() {
    const { rows, folder, is_written } = store.room;
    if (!is_written && writing === "idle") write();
    const count = (test) => rows.filter(test).length;
    const [final, absent] = [count((row) => row.is_final), count((row) => row.is_absent)];
    const open = rows.length - final - absent;
    refill(status, t("reviewing.standing", { final, open, absent }), open > 0 && [" ", t("reviewing.not_final")]);
    refill(saved, writing === "failed" && !is_written
      ? [t("reviewing.not_written", { folder }), " ", button(t("reviewing.again"), () => ((writing = "idle"), refresh()))]
      : t(is_written ? "reviewing.written" : "reviewing.writing", { folder }));
    refill(table, head(), h("tbody", {}, rows.map(tableRow)));
  }

  function open({ target }) {
    const [part, student] = JSON.parse(target.closest("button")?.dataset.key ?? "[]");
    if (student !== undefined) go("doubts", { part, students: [student], from: "marks" });
  }

  /** The table is one stop for Tab, and the arrows move within it. */
  function onkeydown(event) {
    const [down, along] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    const cell = event.target.closest("td");
    if (down === undefined || !cell) return;
    event.preventDefault();
    table.rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + along]?.querySelector("button")?.focus();
  }

  const files = ["marks", ...(store.room.has_roster ? ["gradebook-moodle", "gradebook-canvas"] : []), "feedback", "report"];
  const save = (what) => button(t(`reviewing.get_${what.replace("gradebook-", "")}`), () => attempt(async () => (await send(), download(await ask("download", { what })))));
  const element = h("section.marks", { tabindex: -1, "aria-label": t("reviewing.marks") },
    status, h("div.toolbar", { role: "group", "aria-label": t("reviewing.download") }, h("span.faint", {}, t("reviewing.download")), files.map(save)), saved,
    h("div.sheet", { onclick: open, onkeydown }, table), h("p.faint", {}, t("reviewing.legend")));
  const focus = () => ((place && table.querySelector(`[data-key="${CSS.escape(JSON.stringify([place.part, place.students[0]]))}"]`)) || element).focus({ preventScroll: !place });
  return { element, refresh, focus };
}

function head() {
  const column = ({ most }, part) => h("th", { scope: "col" }, partName(part), h("small", {}, `/${most}`));
  return h("thead", {}, h("tr", {}, h("th", { scope: "col" }, t("reviewing.student")), store.room.parts.map(column), h("td")));
}

function tableRow(row, index) {
  const cell = (each, part) => {
    const kind = isOpen(each) ? "open" : each.award ? "yours" : "";
    const label = [nameOf(row), partName(part), each.marks || "–", kind && t(`reviewing.cell_${kind}`)].filter(Boolean).join(", ");
    const attributes = { type: "button", class: kind, "aria-label": label, title: each.comment || undefined, "data-key": JSON.stringify([part, row.id]), tabindex: index || part ? -1 : 0 };
    return h("td", {}, h("button", attributes, each.marks || "–", h("sup", {}, { open: "?", yours: "•" }[kind])));
  };
  const isStray = !store.room.scripts[index].is_matched;
  const standing = isStray ? "unmatched" : row.is_absent ? "absent" : !row.is_final && "cell_open";
  return h("tr", {}, h("th", { scope: "row" }, row.name || row.id, row.name && h("small", {}, " ", row.id)), row.cells.map(cell),
    h("td.faint", {}, standing && t(`reviewing.${standing}`)));
}
