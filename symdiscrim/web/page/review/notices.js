// What the lecturer should know of the other files in the exam folder.

import { button, fill, h } from "../dom.js";
import { t } from "../words.js";
import { attempt, store, update } from "./store.js";

/** Fill the element anew if that changes it. The focus stays on the control with the same data-key. */
export function refill(element, ...children) {
  const draft = h("div", {}, ...children);
  if (draft.innerHTML === element.innerHTML) return;
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, [...draft.childNodes]);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** A button for a call that changes the class. It cannot be pressed twice. */
export function changeButton(text, name, values = {}, attributes = {}) {
  async function press({ currentTarget: pressed }) {
    if (pressed.ariaDisabled) return;
    pressed.ariaDisabled = "true";
    await attempt(() => update(name, values));
    pressed.ariaDisabled = null;
  }
  return button(text, press, attributes);
}

export function notices(step) {
  const { folder, other, uploads, untaken, kept = [] } = store.room;
  const notice = (...children) => h("p.notice", {}, ...children);
  const sources = other?.sources.join(", ");
  return [
    step !== "doubts" && other && notice(
      t("reviewing.other_folder", { other: other.folder, folder }), " ",
      sources ? [t("reviewing.other_sources", { sources }), " ", changeButton(t("reviewing.bring_in"), "bring_in")] : !uploads.length && t("reviewing.other_lost"),
    ),
    untaken.length > 0 && notice(t("reviewing.untaken", { files: untaken.join(", ") }), " ", changeButton(t("reviewing.take"), "take")),
    kept.length > 0 && notice(t("reviewing.kept", { files: kept.join(", ") })),
  ];
}
