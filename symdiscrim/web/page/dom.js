// Building the page. Strings always become text; only `typeset` takes markup.

/** h("button.primary", {onclick}, "Save"). Keys that start with "on" add listeners. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...present(children));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "value") element.value = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Show HTML that our Python wrote, and in which it escaped the user's text. */
export function typeset(element, html) {
  element.classList.add("symdiscrim");
  element.innerHTML = html;
  return element;
}

export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, text);

export const labelled = (text, control) => h("label.field", {}, h("span", {}, text), control);

/** `options` are pairs of a value and its text. */
export function select(options, value, onchange, attributes = {}) {
  const items = options.map(([each, text]) => h("option", { value: each }, text));
  return h("select", { ...attributes, value, onchange: (event) => onchange(event.target.value) }, items);
}

/** Have a screen reader say this. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
