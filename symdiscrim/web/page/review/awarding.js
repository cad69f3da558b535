// The keys and fields that give a mark and a comment.

import { button, fill, h, labelled } from "../dom.js";
import { t } from "../words.js";
import { decide, rowOf, store } from "./store.js";

const LONGEST_COMMENT = 5000;
const MOST_BUTTONS = 6; // for whole marks. The digits up to 9 work without one

/** Call `moveOn` after an award, and `giveBackFocus` when the keys should work again. */
export function awarding(place, moveOn, giveBackFocus) {
  const { most, half, is_total, is_prose } = store.room.parts[place.part];
  const cell = () => rowOf(place.students[0])?.cells[place.part];
  const { ours } = cell();
  let said = cell().comment;
  const comment = h("textarea", { rows: 1, maxlength: LONGEST_COMMENT, value: said, onkeydown: onCommentKey });
  const typed = h("input", { inputmode: "decimal", size: 4, autocomplete: "off", onkeydown: onTypedKey });
  const state = h("span.state");
  const clear = button(t("reviewing.clear"), () => (decide(place, { award: "", comment: (said = comment.value = "") }), giveBackFocus()), { class: "quiet" });

  /** The comment, if it has changed since it was last sent. */
  function newComment() {
    if (comment.value === said) return {};
    said = comment.value;
    return { comment: said };
  }

  function saveComment() {
    if (comment.value !== said && cell()) decide(place, newComment());
  }

  function award(marks) {
    decide(place, { award: marks, ...newComment() });
    moveOn();
  }

  /** Only the server reads a typed mark, so we wait for its word. */
  async function awardTyped() {
    if (!typed.value.trim() || typed.readOnly) return;
    typed.readOnly = true;
    const change = newComment();
    const isSaved = await decide(place, { award: typed.value, ...change });
    typed.readOnly = false;
    if (isSaved) return moveOn();
    if (change.comment !== undefined) said = undefined;
    typed.ariaInvalid = "true";
    typed.select();
  }

  function onTypedKey(event) {
    if (event.isComposing || event.keyCode === 229) return; // Safari ends a composition before its Enter
    if (event.key === "Enter") awardTyped();
    if (event.key === "Escape") giveBackFocus();
  }

  function onCommentKey(event) {
    if (event.isComposing || event.keyCode === 229 || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    saveComment();
    giveBackFocus();
  }

  const digits = [..."0123456789"].filter((digit) => Number(digit) <= Number(most));
  const choices = [
    ...digits.map((digit) => ({ key: digit, marks: digit, isShown: digit === "0" || digits.length <= MOST_BUTTONS })),
    { key: "H", marks: half, isShown: !(digits.includes(half) && digits.length <= MOST_BUTTONS) && half !== "0" },
    { key: "F", marks: most, isShown: !(digits.includes(most) && digits.length <= MOST_BUTTONS) },
  ].sort((a, b) => a.marks - b.marks);
  if ((ours && !is_prose) || is_total) choices.push({ key: "A", marks: "auto", isShown: true });
  const buttons = choices.filter((each) => each.isShown).map(({ key, marks }) => {
    const text = marks !== "auto" ? marks : is_total ? t("reviewing.sum") : t("reviewing.accept", { marks: ours });
    return button([text, key !== marks && [" ", h("kbd", { "aria-hidden": "true" }, key)]], () => award(marks), { "data-marks": marks, "aria-keyshortcuts": key });
  });

  /** Return whether the key is used up. A letter counts by its place, under any layout. */
  function press({ code, key }) {
    const [, letter, digit, onPad] = /^(?:Key(\w)|Digit(\d)|Numpad(\d))$/.exec(code) ?? [];
    const name = letter ? (/^[a-z]$/i.test(key) ? key.toUpperCase() : letter) : (digit ?? (key === onPad && onPad));
    // Someone who types 15 or 1.5 does not mean the 5 for the next student.
    if ((/^[.,]$/.test(key) && !letter) || (Number(most) >= 10 && /^\d$/.test(name))) {
      typed.focus();
      return false;
    }
    const choice = choices.find((each) => each.key === name);
    const field = { M: typed, C: comment }[name];
    if (choice) award(choice.marks);
    field?.focus();
    return Boolean(choice || field);
  }

  function refresh() {
    const { award: given, comment: stored, marks, same } = cell();
    for (const each of buttons) each.ariaPressed = String(each.dataset.marks === given);
    if (comment.value === said && document.activeElement !== comment) said = comment.value = stored;
    clear.hidden = !given && !stored;
    const key = given ? "yours" : same ? "open" : marks ? "automatic" : "no_mark";
    fill(state, t(`reviewing.state_${key}`, { marks: given && given !== "auto" ? given : ours || marks, most }));
  }

  const withKey = (text, key) => [text, " ", h("kbd", { "aria-hidden": "true" }, key)];
  const element = h("div.awarding", {},
    h("div.standing", {}, state, clear),
    h("div.toolbar", {},
      h("div.choices", { role: "group", "aria-label": t("reviewing.award", { most }) }, buttons),
      h("div.other", {}, labelled(withKey(t("reviewing.other_mark"), "M"), typed), button(t("reviewing.give_mark"), awardTyped)),
      labelled(withKey(t("reviewing.comment"), "C"), comment)),
    h("p.faint.keys", {}, t(Number(most) >= 10 ? "reviewing.keys_typed" : "reviewing.keys")));
  return { element, press, refresh, saveComment };
}
