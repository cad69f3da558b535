// The frame of the page: its language, and which screen the address shows.
//
// A screen is NAME/screen.js. It exports mount(root, linked), which fills an empty element, and is
// called again whenever the screen or the language changes. `linked` is the value that a link
// brought, if any. Listeners outside `root` end with the signal that is its third argument.

import { settings, waitBar } from "./backend.js";
import { fill, h, select } from "./dom.js";
import { linkedValue, recall, remember } from "./keeping.js";
import { LANGUAGES, language, t, useLanguage } from "./words.js";

const screens = ["solve", "practise", ...(settings.reviews ? ["review"] : [])];
const first = settings.reviews ? "review" : settings.problems.length ? "practise" : "solve";
let shown;

function preferredLanguage() {
  const codes = [recall("language"), settings.lang, ...navigator.languages.map((tag) => tag.slice(0, 2))];
  return codes.find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";
}

async function changeLanguage(code) {
  remember("language", code);
  await useLanguage(code);
  await show();
  document.getElementById("language").focus();
}

function showFrame(name) {
  const link = (each) => h("a", { href: `#${each}`, "aria-current": each === name && "page" }, t(`web.${each}`));
  const attributes = { id: "language", "aria-label": t("web.language") };
  fill(
    document.querySelector("header"),
    h("span.name", {}, "symdiscrim"),
    h("nav", {}, screens.map(link)),
    select(Object.entries(LANGUAGES), language.code, changeLanguage, attributes),
    waitBar,
  );
  fill(document.querySelector("footer"), settings.backend !== "server" && t("web.for_practice"));
  document.title = `${t(`web.${name}`)} · symdiscrim`;
}

async function show() {
  const [asked, packed] = location.hash.slice(1).split("/");
  const name = screens.includes(asked) ? asked : first;
  const root = h(`div.${name}`);
  const notice = h("p.notice.error", { role: "alert" });
  const linked = packed && (await linkedValue(packed).catch(() => fill(notice, t("web.broken_link"))));
  if (packed) history.replaceState(null, "", `#${name}`); // so that a reload keeps later work
  shown?.abort();
  const { signal } = (shown = new AbortController());
  const { mount } = await import(`./${name}/screen.js`);
  if (signal.aborted) return;
  showFrame(name);
  fill(document.querySelector("main"), notice, root);
  await mount(root, linked || undefined, signal);
}

await useLanguage(preferredLanguage());
addEventListener("hashchange", show);
await show();
