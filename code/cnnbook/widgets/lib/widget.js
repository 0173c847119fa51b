// The frame round every widget: what to try, the result in words, and a reset.
import { button, element, restoreControls, write } from "./controls.js";

/**
 * Return an anywidget module. `build({body, state, say, begin, model})` fills `body`, gives its
 * result as text through `say`, and may return a function that stops what it started.
 *
 * Reset builds afresh, which is slow for a widget with many parts. Such a widget sets its opening
 * state in `begin(start)`, which calls `start` at once. Reset then restores the controls and calls
 * `start` again.
 */
export function widget(name, suggestion, build) {
  function render({ model, el }) {
    const body = element("div", { class: "cw-body" });
    const status = element("div", { class: "cw-status", role: "status" });
    const say = (text) => write(status, text);
    let stop, restart;
    function begin(start) {
      restart = start;
      start();
    }
    function reset() {
      if (restart) {
        restoreControls(body);
        return restart();
      }
      stop?.();
      body.replaceChildren();
      stop = build({ body, state: model.get("state"), say, begin, model });
    }
    const attributes = {
      class: "cw",
      "data-widget": name,
      role: "group",
      "aria-label": `Interactive figure: ${name}`,
      "data-lm-suppress-shortcuts": "true", // or JupyterLab takes the keys for itself
    };
    const header = element("div", { class: "cw-header" }, element("span", {}, suggestion), button("Reset", reset));
    const root = element("div", attributes, header, body, status);
    el.append(root);
    reset();
    root.dataset.ready = "";
    return () => stop?.();
  }
  return { render };
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
