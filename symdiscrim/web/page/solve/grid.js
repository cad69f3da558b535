// Cells for a vector, a matrix or rows of observations. A block from a spreadsheet can be pasted in.

import { h } from "../dom.js";
import { t } from "../words.js";
import { isGrid } from "./keys.js";

const MOST_CELLS = 600;
const MOVES = { ArrowUp: -1, ArrowDown: 1, Enter: 1 };

/** `form` gives the cells and the buttons, and is told of changes. */
export function grid(form, value, place, shape, name) {
  const rows = isGrid(value) ? value : [value];
  if (rows.flat().length > MOST_CELLS) return h("p.faint", {}, t("form.too_many_cells"));
  const placeOf = (i, j) => (rows === value ? [...place, i, j] : [...place, j]);
  const grows = shape !== "vector" && shape !== "matrix";

  function cell(i, j) {
    const label = t(rows === value ? "form.cell" : "form.entry", { name, row: i + 1, entry: j + 1 });
    const input = form.input(placeOf(i, j), label);
    // Every matrix of a problem is symmetric, so an entry is typed once.
    if (shape === "matrix" && i !== j && rows[j]?.[i] !== undefined) {
      input.addEventListener("input", () => form.put(placeOf(j, i), input.value), { capture: true });
    }
    input.addEventListener("paste", (event) => paste(event, i, j));
    input.addEventListener("keydown", (event) => {
      if (event.key in MOVES && !event.isComposing && rows === value) form.focus(placeOf(i + MOVES[event.key], j));
    });
    return input;
  }

  function paste(event, top, left) {
    const block = event.clipboardData.getData("text").trimEnd().split(/\r?\n/).map((line) => line.split("\t"));
    if (block.flat().length < 2) return;
    event.preventDefault();
    const lines = rows === value ? block : [block.flat()];
    lines.forEach((line, i) => {
      rows[top + i] ??= rows[0].map(() => "");
      line.forEach((text, j) => (rows[top + i][left + j] = text.trim()));
    });
    form.reshaped(placeOf(top, left));
  }

  const add = () => value.push(rows === value ? rows[0].map(() => "") : "");
  const last = () => (rows === value ? placeOf(value.length - 1, 0) : placeOf(0, value.length - 1));
  const row = (cells, i) =>
    h("div.cells", {}, cells.map((_, j) => cell(i, j)),
      kind === "observations" && form.remover(t("form.row", { name, row: i + 1 }), () => value.splice(i, 1), place));
  const kind = !grows ? "bracketed" : rows === value ? "observations" : "list";
  const columns = Math.max(...rows.map((cells) => cells.length)) + (kind === "observations");
  return h(
    "div.grid",
    {},
    h(`div.rows.${kind}`, { style: `--columns: ${columns}` }, rows.map(row)),
    grows && form.action("+", t("form.add_to", { name }), add, last),
  );
}
