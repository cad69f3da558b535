// Saving the problem, its solution, or an exam of one or more problems.

import { call, settings } from "../backend.js";
import { button, fill, h, labelled, select } from "../dom.js";
import { download, recall, remember, toBase64 } from "../keeping.js";
import { t } from "../words.js";
import { dialog } from "./dialog.js";
import { storedProblems, titleOf } from "./sources.js";

const FORMATS = { pdf: "PDF", docx: "Word", tex: "LaTeX", html: "HTML", md: "Markdown" };
const formats = () => settings.formats.map((each) => [each, FORMATS[each] ?? t("form.plain_text")]);

export function downloads(problem, depth) {
  function choose() {
    const solutions = formats().map(([format, name]) => [format, t("form.solution_as", { name })]);
    const what = select([...solutions, ["problem", t("form.problem_file")]], settings.formats[0], () => {}, { size: solutions.length + 1 });
    const save = async (bar) => {
      const name = what.value === "problem" ? "downloading.problem" : "downloading.solution";
      download(await call(name, { problem: problem(), depth: depth(), format: what.value }, { bar }));
    };
    dialog(t("form.download"), h("p", {}, labelled(t("form.what"), what)), t("form.save"), save);
  }
  return [button(t("form.download"), choose), button(t("form.exam"), () => examDialog(problem()))];
}

function examDialog(current) {
  // The paper holds the problems that were kept for it, and then the one that is open.
  let kept = storedProblems("paper");
  const paper = () => [...kept.filter(({ text }) => text !== current.text), current];
  const list = h("ol");
  function keep(problems) {
    remember("paper", (kept = problems));
    const drop = (each) => button("×", () => keep(kept.filter((other) => other !== each)), { class: "quiet", "aria-label": t("form.remove", { name: titleOf(each) }) });
    fill(list, paper().map((each) => h("li", {}, titleOf(each), each !== current && drop(each))));
  }
  keep(kept);

  const remembered = (name) => h("input", { value: String(recall(name, "")), oninput: ({ target }) => remember(name, target.value) });
  const heading = Object.fromEntries(["course", "date", "time"].map((name) => [name, remembered(name)]));
  const count = h("input", { type: "number", min: 1, value: 4, required: true });
  const seed = h("input", { type: "number", min: 0, max: 1e9, value: 1 + Math.floor(Math.random() * 99999), required: true });
  const roster = h("input", { type: "file" });
  const format = select(formats(), settings.formats[0], () => {});
  const kinds = ["variants", "each", "as_set"].map((each) => [each, t(`form.numbers_${each}`)]);
  const numbers = select(kinds, "variants", (kind) => {
    [count.disabled, seed.disabled, roster.required] = [kind !== "variants", kind === "as_set", kind === "each"];
  });

  async function set(bar) {
    const [file] = roster.files;
    const said = Object.entries(heading).map(([name, { value }]) => [name, value]);
    const values = {
      ...Object.fromEntries(said),
      problems: paper(),
      count: count.disabled ? null : count.valueAsNumber,
      as_set: numbers.value === "as_set",
      seed: seed.valueAsNumber,
      format: format.value,
      roster: file && { [file.name]: await toBase64(file) },
    };
    const reply = await call("downloading.exam", values, { bar });
    download(reply);
    return [t("form.exam_saved"), ...reply.remarks].join(" ");
  }

  const controls = { numbers, count, seed, format, ...heading, roster };
  const another = button(t("form.another_problem"), () => (keep(paper()), shown.close()), { class: "quiet" });
  const body = [list, another, h("div.settings", {}, Object.entries(controls).map(([name, control]) => labelled(t(`form.exam_${name}`), control)))];
  const shown = dialog(t("form.exam"), body, t("form.save"), set);
}
