// The parts of a question: the student's lines, their verdicts, and one editor that moves among them.

import { call, newestOnly } from "../backend.js";
import { announce, button, fill, h, typeset } from "../dom.js";
import { language, t } from "../words.js";
import { editor, reading } from "./editor.js";
import { help } from "./help.js";

const SIGNS = { correct: "✓", rounded: "✓", convention: "✓", follows: "↳", wrong: "✗", differs: "?", unchecked: "?", stated: "–" };
const decimal = (number) => number.toLocaleString(language.code, { maximumFractionDigits: 2 });
const marksOf = (marks, most) => t("practise.marks", { marks: decimal(marks), most: decimal(most) });

export const textsOf = (work) => work.map((lines) => lines.join("\n"));

/** `reminder` stands under the editor. `onChange` is called after any change to the attempt. */
export function parts(attempt, questions, reminder, onChange) {
  attempt.work = questions.map((_, part) => attempt.work[part] ?? []);
  attempt.part = questions[attempt.part] ? Number(attempt.part) : 0;
  const { work, variant } = attempt;
  let edited = null; // the index of the line that is in the editor, unless it is a new one
  let judged = { work: work.map(() => []), parts: [] };
  let entered = null; // the lines whose verdicts are to be announced
  const helps = new Map();
  const summary = h("p.summary");
  const field = editor({ echo, enter, input, back, cancel: () => edited !== null && move(attempt.part, null) });
  const views = questions.map(view);
  const fault = h("p.notice.error", { role: "alert" });
  const fail = (error) => fill(fault, error?.message);
  const editorPlace = h("div", {}, field.element, fault, reminder);

  function view({ label, question }) {
    const [status, before, after, below] = [h("p.status"), h("ol.lines"), h("ol.lines"), h("div.below")];
    const head = h("div.head", {}, typeset(h("div.question"), question), status);
    const element = h("section.part", { "aria-label": t("practise.part", { label }) }, head, before, after, below);
    return { element, status, before, after, below };
  }

  /** The current part, with these lines in the editor's place. */
  function withLines(lines) {
    const own = work[attempt.part];
    return own.toSpliced(edited ?? own.length, edited === null ? 0 : 1, ...lines);
  }

  async function echo(lines, signal) {
    const { part } = attempt;
    const start = edited ?? work[part].length;
    const values = { variant, part, work: textsOf(work.with(part, withLines(lines))) };
    return (await call("practising.echo", values, { signal, isQuiet: true })).lines.slice(start);
  }

  function input(text) {
    if (edited !== null) return;
    attempt.draft = text;
    onChange();
  }

  /** Enter in an empty field goes on from an answered part, or asks again after a failure. */
  function enter(lines) {
    const { part } = attempt;
    if (!lines.length && edited === null) return fault.textContent ? judge() : isAnswered(part) && goOn();
    entered = { part, start: edited ?? work[part].length, count: lines.length };
    work[part] = withLines(lines);
    if (edited === null) attempt.draft = "";
    move(part, null);
    judge();
  }

  function remove(part, index, count = 1) {
    work[part].splice(index, count);
    entered = { part, start: 0, count: 0 };
    move(part, null);
    judge();
  }

  function back() {
    const { length } = work[attempt.part];
    if (length && edited === null) move(attempt.part, length - 1);
  }

  const isAnswered = (part) => ["complete", "followed", "doubted"].includes(judged.parts[part]?.state);
  const nextPart = () => work.findIndex((_, part) => part > attempt.part && !isAnswered(part));
  const goOn = () => nextPart() >= 0 && move(nextPart(), null);

  function move(part, index) {
    [attempt.part, edited] = [part, index];
    placeEditor();
    show();
    field.focus();
    onChange();
  }

  function placeEditor() {
    const { part } = attempt;
    field.open(questions[part].label, edited === null ? attempt.draft : work[part][edited], edited !== null);
    if (views[part].before.nextSibling !== editorPlace) views[part].before.after(editorPlace);
  }

  const judge = newestOnly(async (signal) => {
    const sent = structuredClone(work);
    fail(null);
    try {
      judged = { work: sent, ...(await call("practising.judge", { variant, work: textsOf(sent) }, { signal })) };
    } catch (error) {
      if (signal.aborted) return;
      fail(error);
    }
    show();
    if (entered && isCurrent()) tell(entered);
  });

  const isCurrent = () => JSON.stringify(judged.work) === JSON.stringify(work);

  /** Have a screen reader say the verdicts on the lines just entered, and how the part stands. */
  function tell({ part, start, count }) {
    const { before, status, below } = views[part];
    const verdicts = [...before.children].slice(start, start + count).map((line) => line.querySelectorAll(".verdict, .faults, .comment"));
    const said = [...verdicts.flatMap((each) => [...each]), status, ...below.querySelectorAll(".comment")];
    announce(said.map((each) => each.innerText).join(" "));
    entered = null;
  }

  /** Help stays open for as long as the work that it rests on is unchanged. */
  function helpOn(place, kind, grounds) {
    const key = JSON.stringify([place.part, kind, grounds]);
    const ask = (grade) => call("practising.hint", { variant, work: textsOf(judged.work), ...place, grade }).catch(fail);
    if (!helps.has(key)) helps.set(key, help(kind, ask));
    return helps.get(key);
  }

  function line(part, index) {
    const source = work[part][index];
    const result = judged.work[part][index] === source ? judged.parts[part].lines[index] : undefined;
    const verdict = result ? result.verdict : fault.textContent ? "unchecked" : "waiting";
    const action = (key, onclick) => {
      const label = t("practise.on_line", { action: t(`practise.${key}`), number: index + 1 });
      return button(t(`practise.${key}`), onclick, { class: "quiet", "aria-label": label, "data-key": `${key} ${part} ${index}` });
    };
    const grounds = [verdict, judged.work.slice(0, part), judged.work[part].slice(0, index + 1)];
    const isEdited = part === attempt.part && index === edited;
    return h(
      `li.line.${verdict ?? "plain"}${isEdited ? ".edited" : ""}`,
      {},
      h("span.sign", { "aria-hidden": "true" }, SIGNS[verdict]),
      h("div.body", {}, reading(source, result)),
      h(
        "div.about",
        {},
        h("span.verdict", {}, (verdict || result.read) && t(`practise.${verdict ?? "unchecked"}`)),
        !isEdited && h("span.actions", {}, action("edit", () => move(part, index)), action("remove", () => remove(part, index))),
      ),
      result?.comment && typeset(h("div.comment"), result.comment),
      result?.help && helpOn({ part, line: index }, result.help, grounds),
    );
  }

  function showPart({ element, status, before, after, below }, part) {
    const result = judged.parts[part];
    const isOpen = part === attempt.part;
    const lines = work[part].map((_, index) => line(part, index));
    const cut = isOpen && edited !== null ? edited + 1 : lines.length;
    const { label } = questions[part];
    const clear = () => confirm(t("practise.confirm_clear", { label })) && remove(part, 0, Infinity);
    const next = isOpen && isAnswered(part) && questions[nextPart()];
    element.className = `part ${result?.state ?? "open"}${isOpen ? " current" : ""}`;
    fill(status, isAnswered(part) && h("b", {}, t(`practise.${result.state}`)), " ", result?.out_of > 0 && h("span", {}, marksOf(result.marks, result.out_of)));
    fill(before, lines.slice(0, cut));
    fill(after, lines.slice(cut));
    fill(
      below,
      result?.comment && typeset(h("div.comment"), result.comment),
      isOpen && result?.help && helpOn({ part }, result.help, result.help === "model" || judged.work),
      !isOpen && button(t("practise.answer", { label }), () => move(part, null), { class: "quiet", "data-key": `answer ${part}` }),
      next && button(t("practise.go_to", next), goOn, { "data-key": "next" }),
      isOpen && lines.length > 2 && button(t("practise.clear"), clear, { class: "quiet clear", "data-key": "clear" }),
    );
  }

  function showSummary() {
    const marked = judged.parts.filter((each) => each.out_of > 0);
    const sum = (key) => marked.reduce((total, each) => total + each[key], 0);
    const done = marked.filter((each) => each.state === "complete").length;
    const said = [t("practise.progress", { done, count: marked.length }), marksOf(sum("marks"), sum("out_of"))];
    fill(summary, marked.length > 0 && said.map((text) => h("span", {}, text)));
  }

  /** Buttons are built anew, so the focus goes back to the one that took its place. */
  function show() {
    const focused = document.activeElement;
    views.forEach(showPart);
    showSummary();
    const twin = focused.isConnected ? focused : document.querySelector(`[data-key="${focused.dataset.key}"]`);
    if (document.activeElement !== twin) twin ? twin.focus() : field.focus();
  }

  placeEditor();
  show();
  judge();
  return { elements: views.map((each) => each.element), summary };
}
