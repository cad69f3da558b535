// Keeping work: in the browser's storage, in links, and in files.

import { announce, button, fill, h } from "./dom.js";
import { t } from "./words.js";

const LONGEST_LINKED = 5e6; // characters, once unpacked
const storageKey = (name) => `symdiscrim ${location.pathname.replace(/index\.html$/, "")} ${name}`;

export function recall(name, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(name))) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** Return false if the browser has no room, or forbids storage. */
export function remember(name, value) {
  try {
    localStorage.setItem(storageKey(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function toBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

const fromBase64 = (text) => new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);

/** An address that opens this screen with this value. A browser sends no host what follows #. */
export async function linkTo(screen, value) {
  const packed = new Blob([JSON.stringify(value)]).stream().pipeThrough(new CompressionStream("deflate"));
  const text = await toBase64(await new Response(packed).blob());
  const safe = text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#${screen}/${safe}`, location).href;
}

export async function linkedValue(text) {
  const packed = fromBase64(text.replaceAll("-", "+").replaceAll("_", "/")).stream();
  const reader = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(new TextDecoderStream()).getReader();
  let json = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    json += piece.value;
    if (json.length > LONGEST_LINKED) throw new RangeError("The link is too long.");
  }
  return JSON.parse(json);
}

/** A button that copies a link to what `value()` returns, and shows it in case copying is forbidden. */
export function linkButton(screen, value) {
  const shown = h("span.link");
  async function copy() {
    const link = await linkTo(screen, value());
    const field = h("input", { readonly: true, value: link, "aria-label": t("web.link"), onblur: () => fill(shown) });
    fill(shown, field);
    field.select();
    await navigator.clipboard?.writeText(link).then(() => {
      shown.append(h("small", {}, t("web.copied")));
      announce(t("web.copied"));
    }, () => {});
  }
  return [button(t("web.copy_link"), copy), shown];
}

/** Save a file as the interface gives it: {name, content}, with the content in base 64. */
export function download({ name, content }) {
  const href = URL.createObjectURL(fromBase64(content));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
