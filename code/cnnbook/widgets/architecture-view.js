// Two pictures of a design: its tensors from the side, and one step's receptive field.
import { KINDS } from "./architecture-counts.js";
import { element, write } from "./lib/controls.js";
import { shape as draw } from "./lib/svg.js";

const [WIDTH, HEIGHT, LEAST_GAP] = [560, 100, 8];
const FAMILIES = ["input", "conv", "pool", "fc"];

export function designView() {
  const paths = FAMILIES.map((family) => draw("path", { class: `arch-${family}` }));
  const frame = draw("path", { class: "arch-chosen" });
  const profile = draw("svg", { class: "arch-profile", viewBox: `0 ${-HEIGHT / 2} ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" }, frame, paths);
  const field = element("i");
  const fieldTitle = element("div", { class: "cw-caption" });

  /** One path draws all the slabs of a colour, so that an edit changes few elements. */
  function drawProfile(steps, layers, chosen) {
    const slabs = outlines(steps.map((step) => step.shape).filter(Boolean));
    const families = ["input", ...layers.map((layer) => KINDS[layer.kind].stem)];
    FAMILIES.forEach((family, i) => paths[i].setAttribute("d", slabs.filter((_, step) => families[step] === family).join("")));
    frame.setAttribute("d", slabs[chosen] ?? "");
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

/** A rectangle for each tensor, evenly spaced: tall for large maps, and thick for many channels. */
function outlines(shapes) {
  const largest = (axis, rank) => Math.max(...shapes.filter((shape) => shape.length === rank).map((shape) => shape[axis]));
  const [mostUnits, mostChannels, longestSide] = [Math.max(largest(0, 1), 256), largest(0, 3), largest(1, 3)];
  const widths = shapes.map(([channels, side]) => (side ? 4 + 34 * Math.sqrt(channels / mostChannels) : 5));
  const wanted = widths.reduce((sum, width) => sum + width, 0);
  const squeeze = Math.min(1, (WIDTH - LEAST_GAP * shapes.length) / wanted);
  const gap = (WIDTH - squeeze * wanted) / shapes.length;
  let right = -gap / 2;
  return shapes.map(([units, side], index) => {
    const left = right + gap;
    right = left + squeeze * widths[index];
    const half = Math.ceil((HEIGHT / 2) * Math.sqrt(side ? side / longestSide : units / mostUnits));
    return `M${Math.round(left)} ${-half}H${Math.round(right)}V${half}H${Math.round(left)}z`;
  });
}
