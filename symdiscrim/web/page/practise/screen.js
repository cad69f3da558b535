// The Practise screen: choosing a problem and its numbers, and keeping and saving the work.

import { call, settings } from "../backend.js";
import { announce, button, fill, h, labelled, select, typeset } from "../dom.js";
import { download, linkButton } from "../keeping.js";
import { language, t } from "../words.js";
import { attemptFor, attempts, attemptsAt, identity, isProblem, keep } from "./attempts.js";
import { parts, textsOf } from "./parts.js";

const numbersName = (number) => (number ? t("practise.set_number", { number }) : t("practise.as_set"));

export async function mount(root, linked, signal) {
  const offered = settings.problems.length ? settings.problems : language.examples;
  const [toolbar, sheet] = [h("div.toolbar"), h("div.sheet")];
  const [fault, notice] = [h("p.notice.error", { role: "alert" }), h("p.notice", { role: "status" })];
  const fail = (error) => fill(fault, error?.message);
  let opening, current;
  fill(root, toolbar, fault, notice, sheet);

  /** Show the attempt that `choose(ask)` resolves to, unless another is chosen meanwhile. */
  async function open(choose) {
    opening?.abort();
    const wanted = AbortSignal.any([signal, (opening = new AbortController()).signal]);
    const ask = (name, values) => call(`practising.${name}`, values, { signal: wanted });
    try {
      const attempt = await choose(ask);
      const question = await ask("question", { problem: attempt.problem, variant: attempt.variant });
      if (!wanted.aborted) show(attempt, question);
    } catch (error) {
      if (wanted.aborted) return;
      fail(error);
      showToolbar(); // so that its choices are again those of the attempt that stays
    }
  }

  const asSet = (problem) => async (ask) => attemptFor(problem, (await ask("draw", { problem })).variant, true);
  const resumed = (problem) => (ask) => attemptsAt(problem).at(-1) ?? asSet(problem)(ask);
  const another = ({ problem, variant }) => async (ask) => {
    const drawn = await ask("draw", { problem, variant, seed: Math.floor(Math.random() * 2 ** 32) }).catch((error) => {
      throw new Error(t("practise.not_drawn", { why: error.message }));
    });
    return attemptFor(problem, drawn.variant, false);
  };

  function show(attempt, question) {
    const change = () => keep(attempt) || fill(notice, t("practise.not_kept"));
    const title = offered.find((each) => identity(each) === identity(attempt.problem))?.title ?? question.title;
    const shown = parts(attempt, question.parts, givens(question, "reminder"), change);
    fail(null);
    fill(notice);
    change();
    if (current) announce(`${title}, ${numbersName(attempt.number)}`);
    current = { attempt, question };
    showToolbar();
    fill(
      sheet,
      h("div.title", {}, h("h1", {}, title || t("practise.untitled")), shown.summary, question.fixed && h("p.faint", {}, question.fixed)),
      givens(question, "givens"),
      h("div.parts", {}, shown.elements),
    );
  }

  function showToolbar() {
    const { attempt, question } = current ?? {};
    const focused = [...toolbar.querySelectorAll("button, select")].indexOf(document.activeElement);
    fill(
      toolbar,
      problemChooser(attempt?.problem, question?.title),
      attempt && !question.fixed && [numbersChooser(attempt), button(t("practise.another"), () => open(another(attempt)))],
      attempt && button(t("practise.save"), () => save(attempt)),
      attempt && linkButton("practise", () => ({ problem: attempt.problem, variant: attempt.variant, isAsSet: !attempt.number })),
    );
    toolbar.querySelectorAll("button, select")[focused]?.focus();
  }

  function problemChooser(problem, title) {
    const index = problem ? offered.findIndex((each) => identity(each) === identity(problem)) : -1;
    const options = [...(index < 0 ? [[-1, problem ? title || t("practise.untitled") : ""]] : []), ...offered.map((each, i) => [i, each.title])];
    return labelled(t("practise.problem"), select(options, index, (i) => offered[i] && open(resumed(offered[i]))));
  }

  function numbersChooser({ problem, number }) {
    const numbers = [...new Set([0, number, ...attemptsAt(problem).map((each) => each.number)])].sort((a, b) => a - b);
    const options = numbers.map((each) => [each, numbersName(each)]);
    const choose = (chosen) => open((ask) => attemptsAt(problem).find((each) => each.number === Number(chosen)) ?? asSet(problem)(ask));
    return labelled(t("practise.numbers"), select(options, number, choose));
  }

  async function save({ variant, work }) {
    const files = await call("practising.save", { variant, work: textsOf(work) }).catch(fail);
    if (!files) return;
    download(files.script);
    fill(notice, t("practise.saved", files.script), " ", button(t("practise.save_problem"), () => download(files.problem)));
  }

  function first(ask) {
    if (!linked) return attempts().at(-1) ?? asSet(offered[0])(ask);
    const { problem, variant, isAsSet } = linked;
    if (!isProblem(problem)) throw new Error(t("web.broken_link"));
    return typeof variant === "string" ? attemptFor(problem, variant, isAsSet === true) : asSet(problem)(ask);
  }

  await open(first);
}

/** On a phone the givens scroll out of sight, so a closed copy follows the editor as a "reminder". */
function givens({ givens: html, tables, files }, kind) {
  if (!html) return null;
  return h(
    `details.card.${kind}`,
    { open: kind === "givens" },
    h("summary", {}, t("practise.givens")),
    typeset(h("div"), html),
    files.map((file) => button(t("practise.save_data", file), () => download(file))),
    tables.map((table) => h("details", {}, h("summary", {}, table.title), typeset(h("div.printed-table"), table.html))),
  );
}
