// The keys of a problem as the form holds them: strings, arrays, and Maps, which keep their order.

export const isTable = (value) => value instanceof Map;
export const isGrid = (value) => Array.isArray(value) && value.length > 0 && value.every(isRow);
export const isRow = (value) => Array.isArray(value) && value.every((each) => typeof each === "string");

export function fromSent(value) {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(fromSent);
  return new Map(value.table.map(([key, each]) => [key, fromSent(each)]));
}

export function toSent(value) {
  if (isTable(value)) return { table: [...value].map(([key, each]) => [key, toSent(each)]) };
  return Array.isArray(value) ? value.map(toSent) : value;
}

export const valueAt = (keys, place) => place.reduce((value, key) => (isTable(value) ? value.get(key) : value?.[key]), keys);

export function setAt(keys, place, value) {
  const holder = valueAt(keys, place.slice(0, -1));
  if (isTable(holder)) holder.set(place.at(-1), value);
  else holder[place.at(-1)] = value;
}

/** Every [table, key, value] at any depth. */
export function* entriesIn(value) {
  for (const [key, each] of isTable(value) || Array.isArray(value) ? [...value.entries()] : []) {
    if (isTable(value)) yield [value, key, each];
    yield* entriesIn(each);
  }
}

export function rename(table, old, name) {
  const entries = [...table];
  table.clear();
  for (const [key, value] of entries) table.set(key === old ? name : key, value);
}

/** The same fields with nothing in them. */
export function blanked(value) {
  if (isTable(value)) return new Map([...value].map(([key, each]) => [key, blanked(each)]));
  return Array.isArray(value) ? value.map(blanked) : "";
}

const sized = (items, size, pad) => Array.from({ length: size }, (_, i) => items[i] ?? pad(i));
const isNumber = (value) => typeof value === "string" && /^[-\d./]*$/.test(value);

/** The number of variables that the grids show, or 0 if there are none. */
export function sizeOf(keys, shapes) {
  for (const [, key, value] of entriesIn(keys)) {
    const shape = shapes.get(key);
    if (shape === "vector" && (isRow(value) || isNumber(value))) return [value].flat().length;
    if ((shape === "matrix" || shape === "rows") && isGrid(value)) return value[0].length;
  }
  return 0;
}

/** Cut or pad every vector, matrix and row. A matrix grows by a row of the identity. */
export function resize(keys, shapes, size) {
  const before = sizeOf(keys, shapes);
  for (const [table, key, value] of entriesIn(keys)) {
    const [shape, flat] = [shapes.get(key), [value].flat()];
    if (!Array.isArray(value) && !isNumber(value)) continue;
    const rows = isGrid(value) ? value : before === 1 ? flat.map((each) => [each]) : [flat];
    if (key === "variables") table.set(key, sized(flat, size, (i) => `x${i + 1}`));
    if (shape === "vector") table.set(key, sized(flat, size, () => "0"));
    if (shape === "rows") table.set(key, rows.map((row) => sized(row, size, () => "")));
    if (shape === "matrix") table.set(key, sized(rows, size, () => []).map((row, i) => sized(row, size, (j) => (i === j ? "1" : "0"))));
  }
}

/** What a field of this shape holds when it is added. */
export function blankOf(shape, size) {
  const row = () => sized([], size || 1, () => "");
  const blanks = { vector: row(), matrix: row().map(row), rows: [row()], words: [""], numbers: ["", ""], answers: [], parts: [] };
  return shape === "table" || shape === "classes" ? new Map() : (blanks[shape] ?? "");
}
