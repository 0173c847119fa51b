// A design as a table: a line for each step, a gap under the chosen one, and the totals.
import { totals } from "./architecture-counts.js";
import { element, format, write } from "./lib/controls.js";
import { sightFirst } from "./lib/sight.js";

const COLUMNS = { name: "Layer", shape: "Output", parameters: "Parameters", macs: "MACs", field: "Field" };
const COUNTS = ["parameters", "macs"];

export function tableHeading() {
  const titles = Object.entries(COLUMNS).map(([key, title]) => element("span", { "data-column": key }, title));
  return element("div", { class: "arch-line arch-heading", "aria-hidden": "true" }, titles);
}

/** Calls `onChoose(step)` when a line is pressed. The caller may put an editor in `slot`. */
export function stepTable(onChoose) {
  const above = []; // the cells of each line down to the chosen one
  const below = []; // and of those under the gap
  // Lines come and go at the end of `added` or of `list`. The theme has rules such as `summary ~ *`,
  // so a change in the middle makes the browser style every line again.
  const added = element("div");
  const slot = element("div");
  const gap = element("div", {}, added, slot);
  const list = element("div", {}, gap);
  const total = cellsOf();
  total.name.append("Total");
  const totalLine = element("div", { class: "arch-line arch-total" }, Object.values(total));
  const table = element("div", { class: "arch-table" }, list, totalLine);
  const sight = sightFirst(table);

  /** Have so many lines over and under the gap, changing as little of the page as will do. */
  function arrange(over, under) {
    if (over + under === above.length + below.length) moveGap(over - above.length);
    for (const cells of [...above.splice(over), ...below.splice(under)]) {
      sight.forget(lineOf(cells));
      lineOf(cells).remove();
    }
    while (above.length < over) added.append(newLine(above));
    while (below.length < under) list.append(newLine(below));
  }

  /** One line is quicker to move than the editor, but many lines are not. */
  function moveGap(by) {
    if (!by) return;
    gap.before(...added.children);
    above.push(...below.splice(0, Math.max(by, 0)));
    below.unshift(...above.splice(above.length + Math.min(by, 0)));
    if (by === 1) gap.before(lineOf(above.at(-1)));
    else if (by === -1) gap.after(lineOf(below[0]));
    else lineOf(above.at(-1)).after(gap);
  }

  function newLine(lines) {
    const cells = cellsOf();
    cells.name.append(element("b"), " ", element("small"));
    lines.push(cells);
    const onclick = () => onChoose([...above, ...below].indexOf(cells));
    const line = element("button", { type: "button", class: "arch-line arch-step", onclick }, Object.values(cells));
    sight.watch(line);
    return line;
  }

  return {
    element: table,
    finish: sight.finish,
    slot,
    chosenLine: () => lineOf(above.at(-1)),

    show({ input, layers }, steps, chosen, isOpen) {
      const sums = totals(steps);
      arrange(chosen + 1, layers.length - chosen);
      [...above, ...below].forEach((cells, index) => {
        lineOf(cells).classList.toggle("arch-current", index === chosen);
        lineOf(cells).setAttribute("aria-expanded", index === chosen && isOpen);
        sight.redraw(lineOf(cells), () => fill(cells, steps[index], layers[index - 1], sums, input.side));
      });
      for (const count of COUNTS) write(total[count], steps.at(-1).shape ? format(sums[count]) : "–");
    },
  };
}

const lineOf = (cells) => cells.name.parentNode;

function cellsOf() {
  return Object.fromEntries(Object.keys(COLUMNS).map((key) => [key, element("span", { "data-column": key })]));
}

function fill(cells, step, layer, sums, pixels) {
  const window = layer?.kernel ? `${layer.kind.replace(/ ?(convolution|pool)/, "")} ${layer.kernel}×${layer.kernel}` : (layer?.kind ?? "");
  const whole = step.jump === 0 && step.size === pixels;
  const texts = {
    shape: step.shape?.join(" × ") ?? (step.problem ? "impossible" : "–"),
    parameters: step.parameters ? format(step.parameters) : "",
    macs: step.macs ? format(step.macs) : "",
    field: !step.shape ? "" : whole ? "all" : format(step.size),
  };
  write(cells.name.firstChild, step.name);
  write(cells.name.lastChild, window);
  let spoken = `${COLUMNS.name} ${step.name} ${window}`;
  for (const key in texts) {
    write(cells[key], texts[key]);
    if (texts[key]) spoken += `, ${COLUMNS[key]} ${texts[key]}`;
  }
  for (const count of COUNTS) {
    cells[count].style.backgroundSize = `${Math.round((100 * step[count]) / sums[count]) || 0}% 4px`; // rounded, most bars stay as they are
  }
  lineOf(cells).classList.toggle("arch-broken", Boolean(step.problem));
  lineOf(cells).setAttribute("aria-description", spoken);
}
