// The controls of the open step. Form controls are slow to lay out, so each is made once and has a
// place of a set size. One that the step lacks is only made invisible, and the lines below stay put.
import { KINDS, LIMITS } from "./architecture-counts.js";
import { button, element, menu, row, write } from "./lib/controls.js";

// Row and column, in the order of the Tab key. No step has two settings that share a place.
const PLACES = { kind: "1/1", side: "1/1", channels: "1/2", units: "1/2", activation: "1/3", kernel: "2/1", stride: "2/2", padding: "2/3" };

/** Calls `onSetting(name, value)` and `onKind(kind)`. `actions` maps a button's text to its work. */
export function stepEditor({ onSetting, onKind, actions }) {
  const fields = Object.fromEntries(Object.entries(LIMITS).map(([setting, [min, max]]) => {
    const oninput = (event) => onSetting(setting, event.target.valueAsNumber);
    const input = element("input", { type: "number", min, max, "aria-label": setting, oninput });
    return [setting, element("label", {}, setting, input)];
  }));
  fields.kind = menu("kind", Object.keys(KINDS), null, onKind);
  fields.activation = menu("activation", ["ReLU", "Tanh", "none"], null, (name) => onSetting("activation", name === "none" ? undefined : name));
  const settings = element("div", { class: "arch-settings" });
  for (const [name, place] of Object.entries(PLACES)) settings.appendChild(fields[name]).style.gridArea = place;
  const buttons = Object.fromEntries(Object.entries(actions).map(([text, act]) => [text, button(text, () => act(text))]));
  const warning = element("div", { class: "arch-problem" });

  return {
    element: element("div", { class: "arch-editor", role: "group", "aria-label": "Edit the chosen layer" }, settings, row(Object.values(buttons)), warning),
    buttons,

    /** Show a layer, or the input, which has no kind. */
    show(values) {
      const usable = values.kind ? ["kind", ...Object.keys(KINDS[values.kind].fresh)] : ["side", "channels"];
      for (const [name, label] of Object.entries(fields)) label.style.visibility = usable.includes(name) ? "" : "hidden";
      for (const name of usable) {
        const control = fields[name].lastChild;
        const value = Number.isNaN(values[name]) ? "" : String(values[name] ?? "none");
        if (control.value !== value) control.value = value;
      }
    },

    warn(text) {
      warning.hidden = !text;
      write(warning, text ?? "");
    },
  };
}
