import { button, fill, h } from "../dom.js";
import { t } from "../words.js";

/** Show a modal dialog. With `submit`, it closes when that succeeds, unless that returns something to say. */
export function dialog(title, body, submitText, submit) {
  const notice = h("p.notice", { role: "alert" });
  const progress = h("progress", { hidden: true, "aria-label": t("web.working") });
  const confirm = submit && h("button.primary", {}, submitText);
  async function onsubmit(event) {
    event.preventDefault();
    fill(notice);
    [confirm.disabled, progress.hidden] = [true, false];
    const said = await submit(progress).catch((error) => error);
    [confirm.disabled, progress.hidden] = [false, true];
    notice.classList.toggle("error", said instanceof Error);
    if (said) fill(notice, said.message ?? said);
    else element.close();
  }
  const buttons = h("div.toolbar", {}, confirm, button(t("form.close"), () => element.close()), progress);
  const element = h("dialog.card", { "aria-label": title, onclose: () => element.remove() }, h("form", { onsubmit }, h("h2", {}, title), body, notice, buttons));
  document.querySelector("main > div").append(element);
  element.showModal();
  return element;
}
