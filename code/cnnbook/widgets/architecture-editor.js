// The controls of the open step. Form controls are slow to lay out, so they are made once, and a
// setting that a kind of layer lacks stays in its place, blank, so that the lines below do not move.
import { KINDS, LIMITS } from "./architecture-counts.js";
import { button, element, menu, row, write } from "./lib/controls.js";

const SETTINGS = ["channels", "side", "units", "kernel", "stride", "padding"];

/** Calls `onSetting(name, value)` and `onKind(kind)`. `actions` maps a button's text to its work. */
export function stepEditor({ onSetting, onKind, actions }) {
  const kind = menu("kind", Object.keys(KINDS), null, onKind);
  const fields = Object.fromEntries(SETTINGS.map((setting) => {
    const [min, max] = LIMITS[setting];
    const oninput = (event) => onSetting(setting, event.target.valueAsNumber);
    const input = element("input", { type: "number", min, max, "aria-label": setting, oninput });
    return [setting, element("label", {}, setting, input)];
  }));
  fields.activation = menu("activation", ["ReLU", "Tanh", "none"], null, (name) => onSetting("activation", name === "none" ? undefined : name));
  const buttons = Object.fromEntries(Object.entries(actions).map(([text, act]) => [text, button(text, () => act(text))]));
  const warning = element("div", { class: "arch-problem" });

  return {
    element: element("div", { class: "arch-editor" }, row(kind, Object.values(fields)), row(Object.values(buttons)), warning),
    buttons,

    /** Show a layer, or the input, which has no kind. */
    show(values) {
      const { settings, fresh } = KINDS[values.kind] ?? { settings: ["channels", "side"], fresh: {} };
      const usable = "activation" in fresh ? [...settings, "activation"] : settings;
      const shown = values.kind ? [values.kind === "dense" ? "units" : "channels", "kernel", "stride", "padding", "activation"] : usable;
      kind.hidden = !values.kind;
      if (values.kind && kind.lastChild.value !== values.kind) kind.lastChild.value = values.kind;
      for (const [name, label] of Object.entries(fields)) {
        const control = label.lastChild;
        label.hidden = !shown.includes(name);
        control.disabled = !usable.includes(name);
        const value = control.disabled || Number.isNaN(values[name]) ? "" : String(values[name] ?? "none");
        if (control.value !== value) control.value = value;
      }
    },

    warn(text) {
      warning.hidden = !text;
      write(warning, text ?? "");
    },
  };
}
