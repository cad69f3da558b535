// Solve: the editor on one side, and on the other the solution, which follows every change.

import { call, newestOnly, settings } from "../backend.js";
import { announce, button, fill, h, labelled, select, typeset } from "../dom.js";
import { linkButton, linkTo, recall, remember } from "../keeping.js";
import { language, t } from "../words.js";
import { createBoard } from "./board.js";
import { downloads } from "./downloads.js";
import { createEditor } from "./editor.js";
import { asProblem, keepRecent, sources } from "./sources.js";

const PAUSE = 800; // ms without a change, which end a run of changes. The NumPy check then starts
const DEPTHS = ["answers", "exam", "full"];

/** Blocks out of sight are not laid out. Each keeps its element, which remembers its height. */
function renew(article, html) {
  const blocks = [...typeset(document.createElement("div"), html).children];
  while (article.children.length > blocks.length) article.lastChild.remove();
  blocks.forEach((block, i) => {
    const holder = article.children[i] ?? article.appendChild(h("div.held"));
    if (!block.isEqualNode(holder.firstChild)) fill(holder, block);
  });
}

export function mount(root, linked, closed) {
  const stored = asProblem(recall("problem"));
  let problem = stored ?? asProblem(settings.problems[0] ?? language.examples[0]);
  let depth = [linked?.depth, recall("depth"), "exam"].find((each) => DEPTHS.includes(each));
  let changes = 0;
  let opened = 0; // the count of changes at which this problem was opened
  let due; // the problem that waits to be solved, and the count of changes that it holds
  let checkTimer;

  const solution = h("article.symdiscrim");
  const status = h("p.status.faint");
  const unsaved = h("p.notice");
  const earlier = []; // the problem as it stood before each run of changes
  let lastChange = 0;
  const undo = button(t("form.undo"), () => earlier.length && load(earlier.pop()), { class: "undo", disabled: true });
  const editor = createEditor(changed, undo);
  const board = createBoard(editor, changed);

  function changed() {
    changes += 1;
    clearTimeout(checkTimer);
    settle();
    solve(); // this gives notice to a long solution, which may hold up the editor
  }

  function open(next) {
    keepRecent(problem);
    earlier.push(problem);
    load(next);
  }

  function load(next) {
    problem = next;
    lastChange = 0;
    editor.open(problem);
    board.clear();
    fill(solution);
    fill(status);
    changed();
    opened = changes;
  }

  const failed = (signal) => (error) => void (signal.aborted || show({ fault: { message: error.message } }, true));

  const settle = newestOnly(async (signal) => {
    const seen = changes;
    const edited = await editor.settle(signal).catch(failed(signal));
    if (closed.aborted || !edited) return;
    if (edited.problem.text !== problem.text) {
      if (Date.now() - lastChange > PAUSE) earlier.push(problem);
      lastChange = Date.now();
    }
    problem = edited.problem;
    undo.disabled = !earlier.length;
    fill(unsaved, !remember("problem", problem) && t("form.not_kept"));
    if (edited.fault) return show(edited, seen === changes);
    due = { problem, seen };
    solve();
  });

  const solve = newestOnly(async (signal) => {
    const job = due;
    if (!job) return;
    due = undefined;
    const values = { problem: job.problem, depth, ...board.wanted() };
    const reply = await call("solving.solve", values, { signal }).catch(failed(signal));
    if (reply && !closed.aborted && job.seen >= opened) show(reply, job.seen === changes);
  });

  /** Only the reply to the last change can mark a fault, or clear one. */
  function show({ fault, solution: html, board: drawn, asked }, isCurrent) {
    if (!isCurrent && (fault || root.classList.contains("is-stale"))) return;
    editor.mark(fault);
    board.lock(Boolean(fault));
    root.classList.toggle("is-stale", Boolean(fault));
    status.classList.remove("disagrees");
    fill(status, fault ? solution.hasChildNodes() && t("form.stale") : t("form.unchecked"));
    if (fault) return;
    editor.suggest(asked);
    board.show(drawn);
    if (!html) return;
    renew(solution, html);
    if (isCurrent) checkTimer = setTimeout(check, PAUSE);
  }

  const check = newestOnly(async (signal) => {
    const seen = changes;
    const reply = await call("solving.simulate", { problem, depth }, { signal, isQuiet: true }).catch((error) => error);
    if (seen !== changes || closed.aborted) return;
    if (reply.solution) renew(solution, reply.solution);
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
