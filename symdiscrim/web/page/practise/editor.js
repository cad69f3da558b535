// The field in which a line is typed, with its echo and the palette.

import { newestOnly } from "../backend.js";
import { button, fill, h, typeset } from "../dom.js";
import { t } from "../words.js";
import { palette } from "./palette.js";

const PAUSE = 120; // ms without a key before the echo is asked for

export const linesOf = (text) => text.split(/\r\n?|[\n\v\f\x85\u2028\u2029]/).map((line) => line.trim()).filter(Boolean);

/** A line as it was read. One that only continues a formula is shown as it was typed. */
export function reading(source, { read, faults } = {}) {
  return [read ? typeset(h("div.read"), read) : h("div.read.typed", {}, source), faults && typeset(h("div.faults"), faults)];
}

/** `on` has echo(lines, signal), which resolves to their readings, and input, enter, back and cancel. */
export function editor(on) {
  let timer;
  const field = h("textarea", {
    rows: 1, spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off", enterkeyhint: "send",
    placeholder: t("practise.placeholder"), "aria-describedby": "practise-echo practise-keys", oninput, onkeydown,
  });
  const echo = h("div.echo", { id: "practise-echo", "data-label": t("practise.read_as") });
  const cancel = button(t("practise.cancel"), on.cancel);
  const element = h(
    "div.editor",
    {},
    h("div.entry", {}, field, button(t("practise.check"), enter, { class: "primary" }), cancel),
    echo,
    palette(insert),
    h("p.faint.keys", { id: "practise-keys" }, t("practise.keys")),
  );

  const showEcho = newestOnly(async (signal) => {
    const text = field.value;
    const lines = linesOf(text);
    if (!lines.length) return;
    const show = (...children) => field.value && fill(echo, children);
    await on.echo(lines, signal).then(
      (read) => show(lines.map((line, i) => reading(line, read[i]))),
      (error) => signal.aborted || show(h("div.faults", {}, error.message)),
    );
  });

  function refresh() {
    field.rows = Math.min(8, field.value.split("\n").length);
    clearTimeout(timer);
    if (field.value.trim()) timer = setTimeout(showEcho, PAUSE);
    else fill(echo);
  }

  function oninput() {
    refresh();
    on.input(field.value);
  }

  function onkeydown(event) {
    if (event.isComposing || event.keyCode === 229) return; // Safari ends composing before its Enter
    const action = { Enter: !event.shiftKey && enter, ArrowUp: !field.value && on.back, Escape: on.cancel }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  function enter() {
    on.enter(linesOf(field.value));
  }

  function insert(before, after) {
    const [start, end] = [field.selectionStart, field.selectionEnd];
    const inside = after ? field.value.slice(start, end) : "";
    field.setRangeText(before + inside + after, start, end);
    field.selectionStart = field.selectionEnd = start + before.length + inside.length;
    field.focus();
    oninput();
  }

  function open(label, text, isEditing) {
    field.setAttribute("aria-label", t("practise.entry", { label }));
    field.value = text;
    cancel.hidden = !isEditing;
    fill(echo);
    refresh();
  }

  return { element, open, focus: () => field.focus() };
}
