// Help on a line or a part: the hints shown so far, and a button for the next grade.

import { announce, button, h, typeset } from "../dom.js";
import { t } from "../words.js";

/** `first` is the kind of the lowest hint. `ask(grade)` resolves to a hint, or to nothing. */
export function help(first, ask) {
  let grade = 0;
  let isAsking = false;
  const more = button(t(`practise.help_${first}`), showNext, { class: "quiet" });

  async function showNext() {
    if (isAsking) return;
    isAsking = true;
    const hint = await ask(grade);
    isAsking = false;
    if (!hint) return;
    grade += 1;
    const shown = typeset(h("div.hint", { tabindex: -1 }), hint.html);
    if (hint.html) more.before(shown);
    if (hint.help) {
      more.textContent = t(`practise.help_${hint.help}`);
      announce(shown.innerText);
    } else {
      shown.focus();
      more.remove();
    }
  }

  return h("div.help", {}, more);
}
