// The first step: uploading scripts, and seeing whose they are.

import { announce, button, h, select } from "../dom.js";
import { t } from "../words.js";
import { changeButton, refill } from "./notices.js";
import { attempt, nameOf, store, update } from "./store.js";
import { dropped, picked, upload } from "./uploading.js";
import { fileButton } from "./work.js";

export function scriptsView(go) {
  const bar = h("progress", { hidden: true, "aria-label": t("reviewing.uploading") });
  const [summary, lists] = [h("div.summary"), h("div.lists")];
  let running = 0;

  async function receive(chosen) {
    running += 1;
    bar.hidden = false;
    refresh();
    await attempt(async () => {
      const files = await chosen;
      const unread = await (files.length ? upload(files, bar) : Promise.resolve([])).finally(() => update("overview", {}, { bar }));
      if (unread.length) throw new Error(t("reviewing.not_sent", { files: unread.join(", ") }));
    });
    running -= 1;
    bar.hidden = !running;
    refresh();
    announce(counts());
  }

  function picker(key, attributes) {
    const onchange = () => (receive(picked(input)), (input.value = ""));
    const input = h("input", { type: "file", hidden: true, onchange, ...attributes });
    return [button(t(key), () => input.click()), input];
  }

  function refresh() {
    const { scripts, unmarked, unused, uploads } = store.room;
    const [handed, absent] = [scripts.filter((each) => each.files.length), scripts.filter((each) => !each.files.length)];
    const next = h("button.primary", { type: "button", onclick: () => go("doubts"), disabled: running > 0, "data-key": "next" },
      unmarked ? t("reviewing.mark", { count: unmarked }) : t("reviewing.to_doubts"));
    refill(summary, handed.length > 0 && [h("p", {}, counts()), next]);
    refill(lists,
      section("unmatched", handed.filter((each) => !each.is_matched).map(scriptItem), t("reviewing.unmatched_advice")),
      handed.length > 0 && section("absent_list", absent.map((each) => h("li", {}, nameOf(each)))),
      section("unused", unused.map(unusedItem)),
      section("uploads", uploads.map(uploadItem)),
      section("matched", handed.filter((each) => each.is_matched).map(scriptItem)),
    );
  }

  const zone = h("div.drop", {},
    h("p", {}, t("reviewing.drop")),
    h("div.toolbar", {}, picker("reviewing.choose_files", { multiple: true }), picker("reviewing.choose_folder", { webkitdirectory: true })),
    h("p.faint", {}, t("reviewing.drop_advice")), bar);
  const hover = (isOver) => (event) => (event.preventDefault(), zone.classList.toggle("over", isOver));
  const ondrop = (event) => (hover(false)(event), receive(dropped(event.dataTransfer)));
  const element = h("section.scripts", { tabindex: -1, "aria-label": t("reviewing.scripts"), ondragover: hover(true), ondragleave: hover(false), ondrop },
    zone, summary, lists);
  return { element, refresh, focus: () => element.focus({ preventScroll: true }) };
}

function counts() {
  const { scripts, has_roster } = store.room;
  const handed = scripts.filter((each) => each.files.length);
  const matched = handed.filter((each) => each.is_matched).length;
  return t(has_roster ? "reviewing.counts" : "reviewing.count", { matched, absent: scripts.length - handed.length, unmatched: handed.length - matched });
}

function section(key, items, advice) {
  return items.length > 0 && h(`section.${key}`, {}, h("h2", {}, t(`reviewing.${key}`)), advice && h("p.faint", {}, advice), h("ul", {}, items));
}

function withdrawButton(files, name, isWithdrawn) {
  const text = t(isWithdrawn ? "reviewing.put_back" : "reviewing.take_back");
  const attributes = { class: "quiet", "aria-label": `${text}: ${name}`, "data-key": `withdraw ${files}` };
  return changeButton(text, "arrange", { files, is_withdrawn: !isWithdrawn }, attributes);
}

function scriptItem(script) {
  const fileItem = (file) => h("div.file", {},
    fileButton(file), file.is_unread && h("span.faint", { title: file.fault }, t("reviewing.by_hand")),
    file.is_given && changeButton(t("reviewing.not_theirs"), "arrange", { files: [file.id], student: "" }, { class: "quiet" }),
    withdrawButton([file.id], file.name, false));
  return h("li", {},
    script.is_matched ? h("span.who", {}, nameOf(script)) : giver(script),
    h("div", {}, script.files.map(fileItem), script.doubts.map((doubt) => h("p.doubt", {}, doubt))));
}

/** The absent students come first, since the script is likely to be theirs. */
function giver({ id, files }) {
  const students = store.room.scripts.filter((each) => each.is_matched).toSorted((a, b) => Math.sign(a.files.length) - Math.sign(b.files.length));
  const options = [["", t("reviewing.whose")], ...students.map((each) => [each.id, nameOf(each)])];
  const choice = select(options, "", (value) => (give.disabled = !value), { "aria-label": `${t("reviewing.whose")} ${id}` });
  const onclick = () => attempt(() => update("arrange", { files: files.map((file) => file.id), student: choice.value }));
  const give = button(t("reviewing.give"), onclick, { disabled: true });
  return h("span.who.giver", {}, choice, give);
}

function unusedItem(file) {
  return h("li.file", {}, fileButton(file),
    file.is_replaced ? h("span.faint", {}, t("reviewing.replaced")) : withdrawButton([file.id], file.name, true));
}

function uploadItem({ name, files, is_withdrawn }) {
  return h("li.file", {}, h(is_withdrawn ? "s" : "span", {}, name), h("span.faint", {}, t("reviewing.files", { count: files.length })),
    withdrawButton(files, name, is_withdrawn));
}
