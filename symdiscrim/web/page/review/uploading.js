// Sending the files that were picked or dropped.

import { toBase64 } from "../keeping.js";
import { ask } from "./store.js";

const PIECE = 8 * 2 ** 20; // bytes in one request

/** Each file with its path within what was chosen. */
export const picked = (input) => [...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

export async function dropped(transfer) {
  // A browser hands the items over only until the first await.
  const items = [...transfer.items].filter((item) => item.kind === "file").map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  return (await Promise.all(items.map(filesIn))).flat();
}

async function filesIn(entry) {
  if (entry instanceof File) return [{ file: entry, path: entry.name }];
  if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), path: entry.fullPath.slice(1) }];
  const [reader, found] = [entry.createReader(), []];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const each of some) found.push(...(await filesIn(each)));
  }
  return found;
}

/** Resolve to the paths of any files that the browser could not read. */
export async function upload(files, bar) {
  const [batch, top, unread] = [crypto.randomUUID(), files[0].path.split("/")[0], []];
  const folder = files.every(({ path }) => path.startsWith(`${top}/`)) ? top : "";
  [bar.value, bar.max] = [0, files.reduce((sum, { file }) => sum + file.size + 1, 0)];
  for (const { file, path } of files.toSorted((a, b) => a.path.localeCompare(b.path))) {
    const about = { batch, folder, name: folder ? path.slice(folder.length + 1) : path, token: crypto.randomUUID() };
    for (let offset = 0; offset <= file.size; offset += PIECE) {
      const piece = file.slice(offset, offset + PIECE);
      const content = await toBase64(piece).catch(() => void unread.push(path));
      if (content === undefined) break;
      await ask("upload", { ...about, offset, content: piece.size ? content : "", is_last: offset + PIECE > file.size }, { isQuiet: true });
      bar.value += piece.size + 1;
    }
  }
  return unread;
}
