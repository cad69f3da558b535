// Solve: the editor on one side, and on the other the solution, which follows every change.

import { call, newestOnly, settings } from "../backend.js";
import { announce, button, fill, h, labelled, select, typeset } from "../dom.js";
import { linkButton, linkTo, recall, remember } from "../keeping.js";
import { language, t } from "../words.js";
import { createBoard } from "./board.js";
import { downloads } from "./downloads.js";
import { createEditor } from "./editor.js";
import { asProblem, keepRecent, sources } from "./sources.js";

const PAUSE = 800; // ms without a change, after which the NumPy check runs
const DEPTHS = ["answers", "exam", "full"];

export function mount(root, linked, closed) {
  const stored = asProblem(recall("problem"));
  let problem = stored ?? asProblem(settings.problems[0] ?? language.examples[0]);
  let depth = [linked?.depth, recall("depth"), "exam"].find((each) => DEPTHS.includes(each));
  let changes = 0;
  let checkTimer;

  const solution = h("article");
  const status = h("p.status.faint");
  const unsaved = h("p.notice");
  const editor = createEditor(changed);
  const board = createBoard(editor, changed);

  function changed() {
    changes += 1;
    clearTimeout(checkTimer);
    update();
  }

  function open(next) {
    keepRecent(problem);
    problem = next;
    editor.open(problem);
    board.refit();
    changed();
  }

  const update = newestOnly(async (signal) => {
    const seen = changes;
    try {
      const edited = await editor.settle(signal);
      if (closed.aborted || !edited) return;
      problem = edited.problem;
      fill(unsaved, !remember("problem", problem) && t("form.not_kept"));
      const reply = edited.fault ? edited : await call("solving.solve", { problem, depth, ...board.wanted() }, { signal });
      if (!closed.aborted) show(reply, seen === changes);
    } catch (error) {
      if (!signal.aborted) show({ fault: { message: error.message, place: [] } }, true);
    }
  });

  /** A fault that a later change may have mended is not shown. */
  function show({ fault, solution: html, board: drawn, asked }, isCurrent) {
    if (fault && !isCurrent) return;
    editor.mark(fault);
    root.classList.toggle("is-stale", Boolean(fault));
    status.classList.remove("disagrees");
    fill(status, fault ? solution.hasChildNodes() && t("form.stale") : t("form.unchecked"));
    if (fault) return;
    editor.suggest(asked);
    board.show(drawn);
    if (!html) return;
    typeset(solution, html);
    if (isCurrent) checkTimer = setTimeout(check, PAUSE);
  }

  const check = newestOnly(async (signal) => {
    const seen = changes;
    const reply = await call("solving.simulate", { problem, depth }, { signal, isQuiet: true }).catch((error) => error);
    if (seen !== changes || closed.aborted) return;
    if (reply.solution) typeset(solution, reply.solution);
    status.classList.toggle("disagrees", reply.agrees === false);
    fill(status, reply.verdict ?? reply.message);
    announce(status.textContent);
  });

  function changeDepth(value) {
    remember("depth", (depth = value));
    changed();
  }

  const practise = async () => location.assign(await linkTo("practise", { problem }));
  const depths = DEPTHS.map((each) => [each, t(`form.depth_${each}`)]);
  fill(
    root,
    h("section.givens", { "aria-label": t("form.problem") }, sources(() => problem, open), unsaved, editor.element),
    h(
      "section.result",
      { "aria-label": t("form.solution") },
      h(
        "div.toolbar",
        {},
        labelled(t("form.depth"), select(depths, depth, changeDepth)),
        downloads(() => problem, () => depth),
        button(t("form.practise"), practise),
        linkButton("solve", () => ({ problem, depth })),
      ),
      board.element,
      h("div.card", {}, status, solution),
    ),
  );
  closed.addEventListener("abort", () => clearTimeout(checkTimer));
  if (asProblem(linked?.problem)) return open(asProblem(linked.problem));
  editor.open(problem);
  changed();
}
