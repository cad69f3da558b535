// The form: a field for each key of the problem, chosen by the shape of its value.

import { call } from "../backend.js";
import { button, fill, h, select } from "../dom.js";
import { language, t } from "../words.js";
import { grid } from "./grid.js";
import { blankOf, blanked, entriesIn, isGrid, isRow, isTable, rename, resize, setAt, sizeOf, valueAt } from "./keys.js";

const MOST_VARIABLES = 12;
const BY_CLASS = ["classes", "cost_if_assigned", "assigned"]; // tables whose keys are labels of classes
const LISTED_LAST = ["classes", "parts"];

const said = (key, otherwise) => language.words[key] ?? otherwise;
const nameOf = (key) => said(`keys.${key}`, key);
const byText = (pairs) => pairs.sort(([, a], [, b]) => a.localeCompare(b, language.code));
const answerName = (name) => said(`ask.${name}`, name);

/** A cell is as wide as its text, so that no digit is hidden. A CJK letter is two digits wide. */
function fitted(input) {
  input.style.setProperty("--letters", input.value.replace(/[^\0-\u2e7f]/g, "00").length);
  return input;
}

export function createForm(changed) {
  const element = h("div.form");
  let keys = new Map();
  let shapes, choices, known, answers; // what the interface says of the fields
  let suggested = [];

  const find = (place, kind = "") => element.querySelector(`${kind}[data-place="${CSS.escape(JSON.stringify(place))}"]`);
  const at = (place) => ({ "data-place": JSON.stringify(place) });

  function focus(place) {
    const found = find(place);
    (found?.matches("input, select, textarea") ? found : found?.querySelector("input, textarea, select"))?.focus();
  }

  function draw() {
    fill(element, sizeField(), section([], "top"));
  }

  /** After a change in which fields there are. `place` takes the focus. */
  function reshaped(place) {
    draw();
    focus(place);
    changed();
  }

  function put(place, value) {
    if (Array.isArray(value)) return value.forEach((each, i) => put([...place, i], each));
    setAt(keys, place, value);
    const input = find(place, "input");
    if (input) fitted(Object.assign(input, { value }));
  }

  function input(place, label, tag = "input") {
    const oninput = (event) => (setAt(keys, place, fitted(event.target).value), changed());
    const typing = { autocapitalize: "off", autocomplete: "off", spellcheck: "false" };
    return fitted(h(tag, { ...at(place), ...typing, "aria-label": label, value: valueAt(keys, place), oninput }));
  }

  /** A button that changes the keys. `focused` then returns the place to focus. */
  const action = (text, label, change, focused) =>
    button(text, () => (change(), reshaped(focused())), { class: "quiet", "aria-label": label, title: label });
  const remover = (name, remove, place) => action("×", t("form.remove", { name }), remove, () => place);

  function sizeField() {
    const size = sizeOf(keys, shapes);
    const sizes = Array.from({ length: Math.max(size, MOST_VARIABLES) }, (_, i) => [i + 1, i + 1]);
    const onchange = (value) => (resize(keys, shapes, Number(value)), reshaped(["size"]));
    const control = select(sizes, size, onchange, { ...at(["size"]), "aria-label": t("form.size") });
    return size > 0 && h("div.key", {}, h("span.name", {}, t("form.size")), h("div", {}, control));
  }

  /** A table whose keys are among those that a table of this kind may have. */
  function section(place, kind) {
    const table = valueAt(keys, place);
    const own = [...table.keys()].filter((key) => !LISTED_LAST.includes(key));
    const last = LISTED_LAST.filter((key) => kind === "top" || table.has(key));
    const missing = known[kind].filter((key) => !table.has(key) && !last.includes(key));
    function add(key) {
      table.set(key, choices.get(key)?.[0][0] ?? blankOf(shapes.get(key), sizeOf(keys, shapes)));
      reshaped([...place, key]);
    }
    return h(
      "div.section",
      at(place),
      own.map((key) => field([...place, key], h("span.name", { title: key }, nameOf(key)), nameOf(key))),
      adder(t("form.add"), byText(missing.map((key) => [key, nameOf(key)])), add),
      last.map((key) => (key === "classes" ? classes : parts)([...place, key])),
    );
  }

  /** A list to choose from. A choice by keyboard waits for Enter, since each arrow key changes a closed list. */
  function adder(label, options, add) {
    const list = h("select", { "aria-label": label }, [["", label], ...options].map(([value, text]) => h("option", { value }, text)));
    let isByKey = false;
    list.addEventListener("keydown", (event) => (isByKey = event.key !== "Enter") || (list.value && add(list.value)));
    list.addEventListener("pointerdown", () => (isByKey = false));
    list.addEventListener("change", () => isByKey || add(list.value));
    return h("div.adder", {}, list, button("+", () => list.value && add(list.value), { class: "quiet", "aria-label": t("form.add_chosen") }));
  }

  function field(place, heading, name) {
    const [holder, key] = [place.slice(0, -1), place.at(-1)];
    const isWide = isTable(valueAt(keys, place)) || shapes.get(key) === "prose";
    const remove = remover(name, () => valueAt(keys, holder).delete(key), holder);
    return h(isWide ? "div.key.is-wide" : "div.key", { ...at(place), role: "group", "aria-label": name }, heading, h("div.value", {}, control(place, name)), remove);
  }

  function control(place, name) {
    const [value, key] = [valueAt(keys, place), place.at(-1)];
    const shape = shapes.get(key);
    if (isTable(value)) return Object.hasOwn(known, key) ? section(place, key) : freeTable(place, name);
    if (shape === "answers") return askedAnswers(place);
    if (isRow(value) || isGrid(value)) return grid({ input, put, focus, action, remover, reshaped }, value, place, shape, name);
    if (Array.isArray(value)) return value.map((_, i) => control([...place, i], name));
    if (choices.has(key)) return choice(place, name);
    const typed = input(place, name, shape === "prose" || value.includes("\n") ? "textarea" : "input");
    typed.classList.toggle("is-number", !shape);
    return typed;
  }

  function choice(place, name) {
    const [value, key] = [valueAt(keys, place), place.at(-1)];
    const offered = choices.get(key);
    const options = offered.some(([each]) => each === value) ? offered : [[value, value], ...offered];
    return select(options, value, (chosen) => (setAt(keys, place, chosen), changed()), { ...at(place), "aria-label": name });
  }

  function askedAnswers(place) {
    const names = [valueAt(keys, place)].flat();
    const set = (list) => setAt(keys, place, list);
    const chip = (name) => h("li", {}, answerName(name), remover(answerName(name), () => set(names.filter((each) => each !== name)), place));
    const others = answers.filter((name) => !names.includes(name)).map((name) => [name, answerName(name)]);
    const isUsual = ([name]) => suggested.includes(name);
    const options = [...others.filter(isUsual), ...byText(others.filter((each) => !isUsual(each)))];
    return [h("ul.asked", {}, names.map(chip)), adder(t("form.add_answer"), options, (name) => (set([...names, name]), reshaped(place)))];
  }

  /** A field for the name of a key. */
  function namer(place, label, tables) {
    const [holder, old] = [place.slice(0, -1), place.at(-1)];
    function onchange({ target }) {
      const name = target.value.trim();
      const isFree = name && (name === old || !valueAt(keys, holder).has(name));
      target.setCustomValidity(isFree ? "" : t("form.name_taken", { name: old }));
      if (!isFree) return void target.reportValidity();
      for (const table of tables()) rename(table, old, name);
      setTimeout(() => {
        const next = JSON.parse(document.activeElement.dataset.place ?? "null") ?? place;
        reshaped(next.map((key, i) => (i === holder.length && key === old ? name : key)));
      });
    }
    return h("input.name", { value: old, "aria-label": label, onchange });
  }

  const unused = (table, names) => names.find((name) => !table.has(name)) ?? String(table.size + 1);
  const labels = () => (isTable(keys.get("classes")) ? [...keys.get("classes").keys()] : []);

  /** A table whose keys the user names, such as costs by class. */
  function freeTable(place, name) {
    const table = valueAt(keys, place);
    const fresh = unused(table, BY_CLASS.includes(place.at(-1)) ? labels().filter((each) => each !== place.at(-2)) : []);
    const entry = (key) => field([...place, key], namer([...place, key], t("form.name"), () => [table]), `${name}: ${key}`);
    return [[...table.keys()].map(entry), action("+", t("form.add_to", { name }), () => table.set(fresh, ""), () => [...place, fresh])];
  }

  function classes(place) {
    const table = valueAt(keys, place) ?? new Map();
    if (!isTable(table) || ![...table.values()].every(isTable)) return field(place, h("span.name", {}, nameOf("classes")), nameOf("classes"));
    const byClass = () => [...entriesIn(keys)].filter(([, key, value]) => BY_CLASS.includes(key) && isTable(value)).map((each) => each[2]);
    const one = (label) => {
      const name = t("form.class", { label });
      const heading = [t("form.class", { label: "" }), namer([...place, label], t("form.class_name"), byClass)];
      return block(name, heading, () => table.delete(label), section([...place, label], "class"));
    };
    const fresh = unused(table, [...(place.length > 1 ? labels() : []), ..."ABCDEFGH"]);
    const model = place.length > 1 ? new Map() : ([...table.values()].at(-1) ?? new Map());
    const add = () => setAt(keys, place, table.set(fresh, blanked(model)));
    return [[...table.keys()].map(one), action(`+ ${t("form.add_class")}`, t("form.add_class"), add, () => [...place, fresh])];
  }

  function parts(place) {
    const list = valueAt(keys, place) ?? [];
    if (!Array.isArray(list) || !list.every(isTable)) return field(place, h("span.name", {}, nameOf("parts")), nameOf("parts"));
    const one = (_, i) => {
      const name = t("form.part", { number: i + 1 });
      return block(name, name, () => list.splice(i, 1), section([...place, i], "part"));
    };
    function add() {
      const ask = keys.get("ask") ?? (list.length ? [] : suggested.slice(0, 1));
      keys.delete("ask");
      keys.set("parts", [...list, new Map([["text", ""], ["ask", ask], ["marks", ""]])]);
    }
    return [list.map(one), action(`+ ${t("form.add_part")}`, t("form.add_part"), add, () => [...place, list.length])];
  }

  const block = (name, heading, remove, body) =>
    h("div.block", { role: "group", "aria-label": name }, h("div.heading", {}, heading, remover(name, remove, [])), body);

  /** Offer the columns of the problem's table as the choices of its class column. */
  async function offerColumns(tables) {
    const [name, own] = [keys.get("data"), choices];
    if (!Object.hasOwn(tables, name)) return;
    if (!keys.has("class_column")) keys.set("class_column", "");
    const problem = { text: "", tables: { [name]: tables[name] } };
    const { columns } = await call("editing.columns", { problem, name }).catch(() => ({}));
    if (!columns || own !== choices) return;
    choices.set("class_column", columns.map((each) => [each, each]));
    find(["class_column"], "input")?.replaceWith(choice(["class_column"], nameOf("class_column")));
  }

  return {
    element,
    put,
    keys: () => keys,
    suggest: (names) => (suggested = [...new Set([...names, ...suggested])]),
    show(next, fields, tables) {
      [keys, known, answers] = [next, fields.tables, fields.answers];
      [shapes, choices] = [fields.shapes, fields.choices].map((each) => new Map(Object.entries(each)));
      offerColumns(tables);
      draw();
    },
    /** Mark the entry at this place or nearest to it, and return the field that holds it. */
    mark(place = [], describedBy) {
      for (const each of element.querySelectorAll("[aria-invalid]")) {
        for (const name of ["aria-invalid", "aria-describedby"]) each.removeAttribute(name);
      }
      const found = place.map((_, i) => find(place.slice(0, i + 1))).findLast(Boolean);
      const entries = found?.matches(".key") ? found.querySelectorAll(".value [data-place]:not(div)") : found?.matches("div") ? [] : [found];
      for (const entry of found ? entries : []) {
        entry.setAttribute("aria-invalid", true);
        entry.setAttribute("aria-describedby", describedBy);
      }
      return found?.closest(".key, .section");
    },
  };
}
