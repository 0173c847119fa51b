// Elements and labelled controls. Strings always become text, never markup.

/** element("p", {class: "note", onclick: ...}, "text", child) */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child != null && child !== false));
  return node;
}

/** Set the text of a node that holds nothing else. Text that is already there is not laid out, or read aloud, again. */
export function write(node, text) {
  const words = node.firstChild ?? node.appendChild(new Text());
  if (words.data !== text) words.data = text;
}

/** Give `node` so many children, keeping those it has: a new element costs more than a changed one. */
export function setChildCount(node, count, tag) {
  while (node.children.length > count) node.lastChild.remove();
  while (node.children.length < count) node.append(element(tag));
}

/** A line of controls that wraps on a narrow screen. */
export const row = (...children) => element("div", { class: "cw-controls" }, ...children);

/** Equal columns that wrap once they would be narrower than `least`. */
export const columns = (least, ...children) =>
  element("div", { class: "cw-columns", style: `--least: ${least}` }, ...children);

export const button = (text, onclick) => element("button", { type: "button", onclick }, text);

/** Silently put every checkbox, menu, slider and group of choices in `node` back as it was made. */
export function restoreControls(node) {
  for (const control of node.querySelectorAll("label, .cw-choices")) control.restore?.();
}

const restorable = (control, restore) => Object.assign(control, { restore });

export function checkbox(label, checked, onChange) {
  const oninput = (event) => onChange(event.target.checked);
  const box = element("input", { type: "checkbox", checked, oninput });
  return restorable(element("label", {}, box, label), () => (box.checked = checked));
}

export function menu(label, options, chosen, onChange) {
  const oninput = (event) => onChange(options[event.target.selectedIndex]);
  const items = options.map((option) => element("option", { selected: option === chosen }, option));
  const list = element("select", { "aria-label": label, oninput }, items);
  return restorable(element("label", {}, label, list), () => (list.selectedIndex = options.indexOf(chosen)));
}

export function slider(label, { min, max, step = 1, value }, onChange) {
  const shown = element("span", { class: "cw-value", "aria-hidden": "true" }, value);
  const oninput = (event) => {
    write(shown, event.target.value);
    onChange(event.target.valueAsNumber);
  };
  const track = element("input", { type: "range", min, max, step, value, "aria-label": label, oninput });
  const control = element("label", { class: "cw-slider" }, element("span", {}, label), track, shown);
  return restorable(control, () => (shown.textContent = track.value = value));
}

/** A few buttons, of which one is pressed. The group's `choose(option)` changes which, silently. */
export function choices(label, options, chosen, onChange) {
  const buttons = options.map((option) =>
    button(option, () => {
      group.choose(option);
      onChange(option);
    }),
  );
  const attributes = { class: "cw-choices", role: "group", "aria-label": label };
  const group = element("div", attributes, element("span", {}, label), buttons);
  group.choose = (option) =>
    buttons.forEach((each, i) => each.setAttribute("aria-pressed", options[i] === option));
  group.choose(chosen);
  return restorable(group, () => group.choose(chosen));
}

const formats = []; // by number of decimals: making one takes far longer than using it

/** At most `digits` decimals, with a true minus sign and no negative zero. */
export function format(value, digits = 2) {
  const rounded = Number(value.toFixed(digits)) + 0;
  formats[digits] ??= new Intl.NumberFormat("en", { maximumFractionDigits: digits });
  return formats[digits].format(rounded).replace("-", "−");
}
