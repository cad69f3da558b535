// Buttons for what a keyboard lacks, and a grid in which to type a matrix.

import { button, fill, h, labelled, select } from "../dom.js";
import { t } from "../words.js";

// Each key's face, and the text before and after the cursor if that is not its face.
const KEYS = [
  ..."μΣσπλρΔΦ".split("").map((letter) => [letter]),
  ["x̄"], ["⁻¹"], ["ᵀ"], ["²"], ["√", "√(", ")"], ["≈"], ["≤"], ["≥"], ["⇒", " ⇒ "],
];
const SIZES = [1, 2, 3, 4].map((size) => [size, size]);

/** `insert(before, after)` puts text on either side of the cursor. */
export function palette(insert) {
  const keys = KEYS.map(([face, before = face, after = ""]) => button(face, () => insert(before, after), { tabindex: -1 }));
  const grid = matrixGrid((text) => (toggle(), text && insert(text, "")));
  const opener = button(t("practise.matrix"), toggle, { "aria-expanded": "false" });
  function toggle() {
    grid.hidden = !grid.hidden;
    opener.setAttribute("aria-expanded", String(!grid.hidden));
    (grid.hidden ? opener : grid.querySelector("input")).focus();
  }
  return [toolbar([...keys, opener]), grid];
}

/** One stop for Tab, within which the arrow keys move. */
function toolbar(buttons) {
  function onkeydown(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by) buttons.at((buttons.indexOf(event.target) + by) % buttons.length).focus();
  }
  const onmousedown = (event) => event.preventDefault(); // so a phone's keyboard stays open
  return h("div.palette", { role: "toolbar", "aria-label": t("practise.palette"), onkeydown, onmousedown }, buttons);
}

function matrixGrid(close) {
  const size = { rows: 2, columns: 2 };
  const cells = h("div.cells");
  const fields = new Map();
  const range = (count) => Array.from({ length: count }, (_, i) => i + 1);
  function field(row, column) {
    const label = t("practise.cell", { row, column });
    if (!fields.has(label)) fields.set(label, h("input", { "aria-label": label, required: true, autocapitalize: "off" }));
    return fields.get(label);
  }
  const rows = () => range(size.rows).map((row) => range(size.columns).map((column) => field(row, column)));
  function resize(changes) {
    Object.assign(size, changes);
    cells.style.setProperty("--columns", size.columns);
    fill(cells, rows());
  }
  function onsubmit(event) {
    event.preventDefault();
    close(`[${rows().map((row) => `[${row.map((each) => each.value.trim()).join(", ")}]`).join(", ")}]`);
    for (const each of fields.values()) each.value = "";
  }
  function onkeydown(event) {
    if (event.key === "Escape" && !event.isComposing) close("");
  }
  const chooser = (key) => labelled(t(`practise.${key}`), select(SIZES, size[key], (value) => resize({ [key]: Number(value) })));
  resize({});
  const controls = h("div.toolbar", {}, chooser("rows"), chooser("columns"), h("button", {}, t("practise.insert")));
  return h("form.matrix-grid", { hidden: true, onsubmit, onkeydown }, cells, controls);
}
