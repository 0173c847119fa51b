// A design as a table: a line for each step, a place for an editor under the chosen one, and the totals.
import { totals } from "./architecture-counts.js";
import { element, format, write } from "./lib/controls.js";
import { sightFirst } from "./lib/sight.js";

const COLUMNS = { name: "Layer", shape: "Output", parameters: "Parameters", macs: "MACs", field: "Field" };
const COUNTS = ["parameters", "macs"];

export function tableHeading() {
  const titles = Object.entries(COLUMNS).map(([key, title]) => element("span", { "data-column": key }, title));
  return element("div", { class: "arch-line arch-heading", "aria-hidden": "true" }, titles);
}

/**
 * Calls `onChoose(step)` when a line is pressed, or reached with the arrow keys. The caller may put
 * an editor in `slot`. Moving its controls in the document is slow, so the slot comes after the
 * lines, CSS `order` shows it under the chosen one, and only that line is a stop for the Tab key.
 */
export function stepTable(onChoose) {
  const lines = []; // the cells of each
  const list = element("div", { class: "arch-steps" });
  const slot = element("div");
  const total = cellsOf();
  total.name.append("Total");
  const totalLine = element("div", { class: "arch-line arch-total" }, Object.values(total));
  const table = element("div", { class: "arch-table" }, element("div", { class: "arch-ordered" }, list, slot), totalLine);
  const sight = sightFirst(table);
  let current; // the chosen line

  function chooseByKey(event, from) {
    const step = { ArrowUp: from - 1, ArrowDown: from + 1, Home: 0, End: lines.length - 1 }[event.key];
    if (step === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (lines[step]) onChoose(step);
  }

  function addLine() {
    const [step, cells] = [lines.length, cellsOf()];
    cells.name.append(element("b"), " ", element("small"));
    const handlers = { onclick: () => onChoose(step), onkeydown: (event) => chooseByKey(event, step) };
    const line = element("button", { type: "button", class: "arch-line arch-step", style: `order: ${step}`, ...handlers }, Object.values(cells));
    mark(line, false, false);
    lines.push(cells);
    list.append(line);
    sight.watch(line);
  }

  function removeLine() {
    const line = lineOf(lines.pop());
    sight.forget(line);
    line.remove();
  }

  return {
    element: table,
    finish: sight.finish,
    slot,
    chosenLine: () => current,

    /** Call this after other changes to the page: marking the line that has the focus forces a layout. */
    show({ input, layers }, steps, chosen, isOpen) {
      const sums = totals(steps);
      while (lines.length > steps.length) removeLine();
      while (lines.length < steps.length) addLine();
      lines.forEach((cells, index) => {
        sight.redraw(lineOf(cells), () => fill(cells, steps[index], layers[index - 1], sums, input.side));
      });
      for (const count of COUNTS) write(total[count], steps.at(-1).shape ? format(sums[count]) : "–");
      slot.style.order = chosen;
      const previous = current;
      current = lineOf(lines[chosen]);
      if (previous && previous !== current) mark(previous, false, false);
      mark(current, true, isOpen);
    },
  };
}

const lineOf = (cells) => cells.name.parentNode;

function mark(line, isChosen, isOpen) {
  line.classList.toggle("arch-current", isChosen);
  line.setAttribute("aria-expanded", isOpen);
  line.tabIndex = isChosen ? 0 : -1;
}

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
