// A student's work on one part, beside the model answer.

import { button, fill, h, typeset } from "../dom.js";
import { download } from "../keeping.js";
import { language, t } from "../words.js";
import { ask, attempt, rowOf, store } from "./store.js";

const MOST_KEPT = 20;
const PICTURE = /\.(jpe?g|png|gif|webp|bmp|avif|heic)$/i;
const WIDEST_PICTURE = 1800; // pixels
const SIGNS = { right: "✓", wrong: "✗", follows: "→", doubt: "?" };
const kept = new Map();

/** Ask for it ahead of time, and it is there at once when its turn comes. */
export function workAt({ part, students: [student] }) {
  const { script, cells } = rowOf(student);
  const key = JSON.stringify([language.code, student, script, part, cells[part].ours, cells[part].same]);
  if (!kept.has(key)) kept.set(key, ask("work", { student, part }).catch((error) => (kept.delete(key), Promise.reject(error))));
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
  return kept.get(key);
}

export const saveButton = (text, name, values, attributes) =>
  button(text, () => attempt(async () => download(await ask(name, values))), attributes);

export const fileButton = ({ id, name }) => saveButton(name, "script_file", { file: id }, { class: "quiet name", "data-key": `file ${id}` });

export function workView(work, place, isCurrent) {
  const unread = work.files.filter((file) => file.is_unread);
  const pictures = h("div.pictures");
  showPictures(pictures, unread.filter((file) => PICTURE.test(file.name)), isCurrent);
  const stepRow = ([name, given, most]) => h("tr", {}, typeset(h("td"), name), h("td", {}, `${given} / ${most}`));
  return [
    work.question && typeset(h("div.question"), work.question),
    work.reasons.length > 0 && h("ul.reasons", { "aria-label": t("reviewing.why") }, work.reasons.map((reason) => typeset(h("li"), reason))),
    work.earlier && h("p.notice", {}, t("reviewing.earlier", work)),
    h("div.beside", {},
      h("section.card", {},
        h("h3", {}, t("reviewing.work")),
        work.lines.length > 0 ? h("ol.lines", {}, work.lines.map(lineItem)) : !unread.length && h("p.faint", {}, t("reviewing.no_work")),
        pictures,
        work.files.length > 0 && h("p.sources", {}, h("span.faint", {}, t("reviewing.handed_in")), work.files.map(fileButton)),
        unread.length < work.files.length && wholeScript(place)),
      h("section.card", {},
        h("h3", {}, work.variant ? t("reviewing.model_of", work) : t("reviewing.model")),
        work.model ? typeset(h("div"), work.model) : h("p.faint", {}, t("reviewing.no_model")),
        work.steps.length > 1 && h("table.earned", {}, h("caption.faint", {}, t("reviewing.our_steps")), work.steps.map(stepRow)),
        work.has_solution && h("p.sources", {}, saveButton(t("reviewing.solution"), "solution", { variant: work.variant }, { class: "quiet" })))),
  ];
}

function wholeScript({ part, students }) {
  const total = store.room.parts.length - 1;
  const lines = h("ol.lines");
  const ontoggle = () => attempt(async () => fill(lines, (await workAt({ part: total, students })).lines.map(lineItem)));
  return part < total && h("details", { ontoggle }, h("summary.faint", {}, t("reviewing.whole")), lines);
}

function lineItem({ number, html, verdicts }) {
  const verdict = ({ kind, name, reading, comment }) => h(`div.verdict.${kind}`, {},
    h("span.sign", {}, h("span", { "aria-hidden": "true" }, SIGNS[kind]), " ", name),
    reading && typeset(h("span.reading"), reading), comment && typeset(h("span.said"), comment));
  return h("li", {}, h("span.number", {}, number), h("div", {}, typeset(h("div.typed"), html), verdicts.map(verdict)));
}

/** A canvas shows only pixels, whatever else the file holds. */
async function showPictures(holder, files, isCurrent) {
  for (const { id, name } of files) {
    if (!isCurrent()) return;
    try {
      const { content } = await ask("script_file", { file: id });
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))]));
      const canvas = h("canvas", { role: "img", "aria-label": name });
      let quarters = 0;
      draw(canvas, picture, quarters);
      holder.append(canvas, button(t("reviewing.turn"), () => draw(canvas, picture, ++quarters), { class: "quiet" }));
    } catch {
      // The file can still be downloaded.
    }
  }
}

function draw(canvas, picture, quarters) {
  const scale = Math.min(1, WIDEST_PICTURE / picture.width);
  const [width, height] = [picture.width * scale, picture.height * scale];
  [canvas.width, canvas.height] = quarters % 2 ? [height, width] : [width, height];
  const pen = canvas.getContext("2d");
  pen.translate(canvas.width / 2, canvas.height / 2);
  pen.rotate((quarters * Math.PI) / 2);
  pen.drawImage(picture, -width / 2, -height / 2, width, height);
}
