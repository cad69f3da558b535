// The back end of `symdiscrim serve`.

import { t } from "../words.js";

export async function exchange(text, onLine, signal) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("call", { method: "POST", headers, body: text, signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece; !(piece = await reader.read()).done; ) {
      const lines = piece.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop();
      lines.forEach(onLine);
    }
  } catch (error) {
    throw signal?.aborted ? error : new Error(t("web.no_server"));
  }
}
