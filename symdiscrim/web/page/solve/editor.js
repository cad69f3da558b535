// The form and the text of a problem. The one that was changed last leads, and the other is
// locked until it has caught up, so that no change is lost between them.

import { call } from "../backend.js";
import { announce, button, fill, h } from "../dom.js";
import { recall, remember } from "../keeping.js";
import { t } from "../words.js";
import { createForm } from "./form.js";
import { fromSent, toSent } from "./keys.js";

export function createEditor(changed, undo) {
  let fields;
  let tables = {};
  let lead; // "text" or "form", until the other has caught up
  let slid; // a prior that was moved on the board
  let edits = 0;

  const form = createForm(() => edited("form"));
  const text = h("textarea.source", {
    "aria-label": t("form.text"),
    spellcheck: "false",
    autocapitalize: "off",
    wrap: "off",
    oninput: () => edited("text"),
  });
  const message = h("p.notice.error", { id: "fault" });
  const tabs = ["form", "text"].map((name) => button(t(`form.${name}`), () => view(name), { "data-view": name }));
  const element = h("div.editor", {}, h("div.tabs", { role: "group", "aria-label": t("form.problem") }, tabs, undo), message, form.element, text);
  let fault;

  function view(name) {
    remember("view", name);
    for (const tab of tabs) tab.setAttribute("aria-pressed", tab.dataset.view === name);
    [form.element.hidden, text.hidden] = [name !== "form", name === "form"];
    mark(fault);
  }

  function setLead(name) {
    lead = name;
    form.element.inert = lead === "text";
    text.readOnly = lead === "form";
  }

  function edited(name) {
    edits += 1;
    setLead(name);
    changed();
  }

  /** Bring the two into step. Resolve to the problem, or to nothing if another has been opened. */
  async function settle(signal) {
    const [seen, from, prior] = [edits, lead, slid];
    const problem = { text: text.value, tables };
    if (!from) return { problem };
    const sent = from === "form" && { form: toSent(form.keys()), prior };
    const reply = await call("editing.edit", { problem: { text: problem.text }, ...sent }, { signal });
    fields ??= await call("editing.fields", {}, { signal });
    if (problem.tables !== tables) return null;
    if (from === "form") text.value = reply.text;
    if (seen === edits && reply.form) {
      if (from === "text" || prior) form.show(fromSent(reply.form), fields, tables);
      slid = undefined;
      setLead(undefined);
    }
    return { problem: { text: reply.text, tables }, fault: reply.fault };
  }

  /** Put the message beside the entry or under the text, and mark the entry or the line. */
  function mark(found) {
    if (found && found.message !== fault?.message) announce(found.message);
    fault = found;
    fill(message, fault?.message);
    text.setAttribute("aria-invalid", Boolean(fault));
    text.setAttribute("aria-describedby", message.id);
    text.style.setProperty("--line", fault?.line ?? -9);
    const field = form.mark(form.element.inert ? undefined : fault?.place, message.id);
    if (!text.hidden) text.after(message);
    else if (!field) form.element.before(message);
    else field.append(Object.assign(message, { textContent: fault.beside ?? fault.message }));
  }

  view(recall("view") === "text" ? "text" : "form");
  return {
    element,
    settle,
    mark,
    suggest: form.suggest,
    open(problem) {
      [text.value, tables, slid] = [problem.text, { ...problem.tables }, undefined];
      edits += 1;
      setLead("text");
    },
    move(place, values) {
      if (lead === "text") return;
      form.put(place, values);
      edited("form");
    },
    slide(prior) {
      if (lead === "text") return;
      slid = prior;
      edited("form");
    },
  };
}
