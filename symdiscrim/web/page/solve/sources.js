// Where a problem comes from: an example, an earlier problem, a file, or a pasted table.

import { call, settings } from "../backend.js";
import { button, fill, h, labelled } from "../dom.js";
import { recall, remember, toBase64 } from "../keeping.js";
import { language, t } from "../words.js";
import { dialog } from "./dialog.js";

const MOST_RECENT = 8;
const BLANK = "[classes.A]\n\n[classes.B]\n";
const isText = (value) => typeof value === "string";
const offered = () => [...settings.problems, ...language.examples];

/** The problem in a value from a link or from storage, or undefined. */
export function asProblem(value) {
  if (!isText(value?.text)) return undefined;
  return { text: value.text, tables: Object.fromEntries(Object.entries(value.tables ?? {}).filter(([, each]) => isText(each))) };
}

export const storedProblems = (name) => [recall(name, [])].flat().map(asProblem).filter(Boolean);
export const titleOf = ({ text }) => (text.match(/^title\s*=\s*["']+(.*?)["']+\s*(#.*)?$/m)?.[1] ?? text.trim().split("\n")[0]).slice(0, 80);

/** Opening another problem never loses the user's own. */
export function keepRecent(problem) {
  if (!problem.text.trim() || problem.text === BLANK || offered().some(({ text }) => text === problem.text)) return;
  const others = storedProblems("recent").filter(({ text }) => text !== problem.text);
  remember("recent", [problem, ...others].slice(0, MOST_RECENT)) || remember("recent", [{ text: problem.text }, ...others]);
}

export function sources(current, open) {
  const notice = h("p.notice.error", { role: "alert" });

  /** A problem file opens with the tables beside it. A table that the problem names joins it. */
  async function take(files) {
    const contents = Object.fromEntries(await Promise.all(files.map(async (file) => [file.name, await toBase64(file)])));
    const [name] = [files.find((file) => /\.toml$/i.test(file.name)) ?? files[0]].map((file) => file.name);
    const { text, tables: old } = current();
    const isProblem = /\.toml$/i.test(name);
    if (!isProblem && files.every((file) => text.includes(file.name))) return open({ text, tables: { ...old, ...contents } });
    const reply = await call("editing.upload", { name, problem: { text: "", tables: contents } });
    if (isProblem) delete contents[name];
    open({ text: reply.text, tables: contents });
  }

  function upload(files) {
    fill(notice);
    if (files.length) take([...files]).catch((error) => fill(notice, error.message));
    picker.value = "";
  }

  function paste() {
    const area = h("textarea.source", { rows: 10, wrap: "off", required: true });
    const file = () => new File([area.value], `table-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}.txt`);
    dialog(t("form.paste"), labelled(t("form.paste_hint"), area), t("form.use_table"), () => take([file()]));
  }

  function choose() {
    const item = (problem) => h("li", {}, button(problem.title ?? titleOf(problem), () => (shown.close(), open(asProblem(problem))), { class: "quiet" }));
    const group = (name, problems) => problems.length > 0 && [h("h3", {}, name), h("ul.choices", {}, problems.map(item))];
    const blank = { title: t("form.blank"), text: BLANK };
    const shown = dialog(t("form.start"), [group(t("form.recent"), storedProblems("recent")), group(t("form.examples"), [...offered(), blank])]);
  }

  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => upload(picker.files) });
  const buttons = [button(t("form.start"), choose), button(t("form.open"), () => picker.click()), button(t("form.paste"), paste)];
  return [h("div.toolbar", {}, buttons, picker), notice];
}
