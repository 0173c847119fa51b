// Two pictures of a design: its tensors from the side, and one step's receptive field.
import { KINDS } from "./architecture-counts.js";
import { element, setChildCount, write } from "./lib/controls.js";

export function designView() {
  const profile = element("div", { class: "arch-profile" });
  const field = element("i");
  const fieldTitle = element("div", { class: "cw-caption" });

  /** Tall for large maps, and thick for many channels. */
  function drawProfile(steps, layers, chosen) {
    const shapes = steps.map((step) => step.shape).filter(Boolean);
    const largest = (axis, rank) => Math.max(...shapes.filter((shape) => shape.length === rank).map((shape) => shape[axis]));
    setChildCount(profile, shapes.length, "i");
    shapes.forEach((shape, index) => {
      const slab = profile.children[index];
      const flat = shape.length === 1;
      const family = index ? KINDS[layers[index - 1].kind].stem : "input";
      slab.className = `arch-${family}${index === chosen ? " arch-chosen" : ""}`;
      slab.style.height = `${100 * Math.sqrt(flat ? shape[0] / Math.max(largest(0, 1), 256) : shape[1] / largest(1, 3))}%`;
      slab.style.width = `${flat ? 5 : 4 + 34 * Math.sqrt(shape[0] / largest(0, 3))}px`;
    });
  }

  /** The field of the unit in the middle of a step's map, on an image `pixels` wide. */
  function drawField({ name, shape, size, jump, offset }, pixels) {
    write(fieldTitle, `Field of ${name}`);
    field.hidden = !shape;
    if (!shape) return;
    const start = offset + Math.floor((shape[1] ?? 1) / 2) * jump;
    const [before, after] = [start, pixels - start - size].map((gap) => `${(100 * Math.max(gap, 0)) / pixels}%`);
    field.style.inset = `${before} ${after} ${after} ${before}`;
  }

  return {
    element: element("div", { class: "arch-view", "aria-hidden": "true" },
      element("div", {}, element("div", { class: "cw-caption" }, "Height: map size. Width: channels."), profile),
      element("div", {}, fieldTitle, element("div", { class: "arch-image" }, field))),

    show({ input, layers }, steps, chosen) {
      drawProfile(steps, layers, chosen);
      drawField(steps[chosen], input.side);
    },
  };
}
