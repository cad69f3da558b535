// The figure on which means and points are dragged and priors slid. Python draws it anew each time.

import { fill, h, typeset } from "../dom.js";
import { recall, remember } from "../keeping.js";
import { t } from "../words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const EDGES = [["left", "right"], ["bottom", "top"]];
const MARGIN = 0.05; // a handle that is left this near an edge makes the axes fit again

/** The point that lies in `to` as this one lies in `from`. Each has a left, right, bottom and top. */
const carried = (point, from, to) =>
  EDGES.map(([low, high], i) => to[low] + ((point[i] - from[low]) / (from[high] - from[low])) * (to[high] - to[low]));
const UNIT = { left: 0, right: 1, bottom: 0, top: 1 };

export function createBoard(editor, changed) {
  const [picture, handles, sliders, readout] = ["picture", "handles", "sliders", "readout"].map((name) => h(`div.${name}`));
  const stage = h("div.stage", {}, picture, handles);
  const element = h(
    "details.board.card",
    { hidden: true, open: recall("board", true), ontoggle: () => remember("board", element.open) },
    h("summary", {}, t("form.board")),
    h("div.beside", {}, stage, h("div", {}, sliders, readout)),
  );
  let shown; // the board as Python last drew it
  let heldView; // the axes stay still while the changes come from here
  let isDragged = false;

  function place(handle, at) {
    const [across, down] = carried(at, shown.view, shown.box);
    Object.assign(handle.style, { left: `${100 * across}%`, top: `${100 * down}%` });
    handle.at = at;
    handle.setAttribute("aria-label", `${handle.title}: ${at.join("; ")}`);
  }

  function move(handle, at) {
    const inside = carried(carried(at, shown.view, UNIT).map((share) => Math.min(Math.max(share, 0), 1)), UNIT, shown.view);
    const rounded = inside.map((value, i) => Number((Math.round(value * 10 ** shown.decimals[i]) / 10 ** shown.decimals[i]).toPrecision(15)));
    if (rounded.every((value, i) => value === handle.at[i])) return;
    heldView = shown.view;
    place(handle, rounded);
    editor.move(handle.place, rounded.map(String));
  }

  function release(handle) {
    if (!isDragged) return;
    isDragged = false;
    if (handle && carried(handle.at, shown.view, UNIT).some((share) => Math.abs(share - 0.5) > 0.5 - MARGIN)) heldView = undefined;
    changed();
  }

  function handleOf({ place: where, label, colour }) {
    const kind = where.at(-1) === "mean" ? "mean" : label === undefined ? "point" : "observation";
    const number = Number.isInteger(where.at(-1)) ? where.at(-1) + 1 : 1;
    const handle = h(`button.handle.is-${kind}`, {
      type: "button",
      title: t(`form.${kind}`, { label, number }),
      "aria-description": t("form.arrows"),
      onpointerdown: (event) => handle.setPointerCapture(event.pointerId),
      onpointermove(event) {
        if (!handle.hasPointerCapture(event.pointerId)) return;
        const { left, top, width, height } = stage.getBoundingClientRect();
        isDragged = true;
        move(handle, carried([(event.clientX - left) / width, (event.clientY - top) / height], shown.box, shown.view));
      },
      onlostpointercapture: () => release(handle),
      onkeydown(event) {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        isDragged = true;
        move(handle, handle.at.map((value, i) => value + (ARROWS[event.key][i] * (event.shiftKey ? 10 : 1)) / 10 ** shown.decimals[i]));
      },
      onkeyup: () => release(handle),
    });
    handle.style.color = `rgb(${colour ?? [0, 0, 0]})`;
    return Object.assign(handle, { place: where });
  }

  function sliderOf([label]) {
    function oninput({ target }) {
      [isDragged, heldView] = [true, shown.view];
      editor.slide({ label, value: target.valueAsNumber, priors: Object.fromEntries(shown.priors) });
    }
    const range = h("input", { type: "range", min: 0.01, max: 0.99, step: 0.01, oninput, onchange: () => release() });
    return h("label", {}, h("span", {}, t("form.prior_of", { label })), range, h("span.share", { "aria-hidden": true }));
  }

  /** Controls are made anew only when they stand for other things, so that they keep the focus. */
  function renew(holder, items, identity, make) {
    const names = JSON.stringify(items.map(identity));
    if (holder.names !== names) fill(Object.assign(holder, { names }), items.map(make));
    return items.map((item, i) => [item, holder.children[i]]);
  }

  function show(board) {
    element.hidden = !board;
    if (!board) return;
    shown = board;
    typeset(picture, board.svg).firstChild.setAttribute("aria-label", t("form.picture"));
    typeset(readout, board.readout);
    for (const [{ at }, handle] of renew(handles, board.handles, (each) => each.place, handleOf)) {
      place(handle, isDragged ? (handle.at ?? at) : at);
    }
    for (const [[, value], label] of renew(sliders, board.priors, ([name]) => name, sliderOf)) {
      const range = label.querySelector("input");
      if (!(isDragged && range === document.activeElement)) range.value = value;
      label.lastChild.textContent = value.toFixed(2);
    }
  }

  editor.element.addEventListener("input", () => (heldView = undefined), { capture: true });
  editor.element.addEventListener("click", () => (heldView = undefined), { capture: true });
  return {
    element,
    show,
    clear: () => ((heldView = undefined), show(null)),
    /** An out-of-date board must not change the problem, unless it is to undo its own fault. */
    lock: (isFaulty) => (element.lastChild.inert = isFaulty && !heldView),
    wanted: () => ({ view: heldView, is_dragged: isDragged }),
  };
}
