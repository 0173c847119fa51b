// A list of layers to edit, with the shapes, counts and code that follow from it.
import { follow, KINDS, MOST_LAYERS, pytorch, totals } from "./architecture-counts.js";
import { stepEditor } from "./architecture-editor.js";
import { stepTable, tableHeading } from "./architecture-table.js";
import { designView } from "./architecture-view.js";
import { choices, element, format, write } from "./lib/controls.js";
import { widget } from "./lib/widget.js";

const ADD = "Add a layer below";
const SUGGESTION = "Choose a layer to edit it, by click or arrow key. Blue bars show where the parameters are, and orange bars where the work is.";

function build({ body, state, say, begin }) {
  let design;
  let chosen; // which step is open: 0 is the input, and n is design.layers[n - 1]
  let table;
  const tables = state.presets.map(() => stepTable(choose));
  const names = state.presets.map((preset) => preset.name);
  const presets = choices("Start from", names, names[0], (name) => load(names.indexOf(name), false));
  const view = designView();
  const edit = (change) => (...details) => {
    presets.choose(null);
    change(...details);
  };
  const rearrange = (change) => edit((text) => {
    open(change());
    (editor.buttons[text].disabled ? table.chosenLine() : editor.buttons[text]).focus();
  });
  const editor = stepEditor({
    onSetting: edit((setting, value) => {
      opened()[setting] = value;
      refresh();
    }),
    onKind: edit((kind) => {
      design.layers[chosen - 1] = fresh(kind);
      open(chosen);
    }),
    actions: { [ADD]: rearrange(add), Up: rearrange(() => move(-1)), Down: rearrange(() => move(1)), Remove: rearrange(remove) },
  });
  const opened = () => design.layers[chosen - 1] ?? design.input;
  const code = element("pre", { class: "arch-code", tabindex: 0, role: "group", "aria-label": "PyTorch code" });
  const folded = element("details", {}, element("summary", {}, "The same network in PyTorch"), code);
  body.append(
    presets,
    view.element,
    element("div", {}, tableHeading(), tables.map((each) => each.element)),
    folded,
  );

  function load(index, withEditor) {
    editor.element.hidden = !withEditor;
    design = structuredClone(state.presets[index]);
    table = tables[index];
    for (const each of tables) each.element.classList.toggle("arch-aside", each !== table);
    if (!table.slot.firstChild) table.slot.append(editor.element);
    open(lastConvolution(design));
    table.finish(); // a table that was put aside counts as out of sight
  }

  /** Lay out a preset's table ahead of time, which is most of the work of loading it. */
  function prepare(index) {
    if (tables[index] === table) return;
    const preset = state.presets[index];
    tables[index].show(preset, follow(preset), lastConvolution(preset), false);
    tables[index].finish();
    tables[index].slot.getBoundingClientRect();
  }

  function choose(step) {
    editor.element.hidden = false;
    open(step);
    table.chosenLine().focus();
  }

  // These three change the list of layers, and return the step to open next.
  function add() {
    const flat = design.layers.slice(0, chosen).some(({ kind }) => kind === "dense");
    design.layers.splice(chosen, 0, fresh(flat ? "dense" : "convolution"));
    return chosen + 1;
  }

  function move(by) {
    design.layers.splice(chosen - 1 + by, 0, ...design.layers.splice(chosen - 1, 1));
    return chosen + by;
  }

  function remove() {
    design.layers.splice(chosen - 1, 1);
    return Math.min(chosen, design.layers.length);
  }

  function open(step) {
    chosen = step;
    const count = design.layers.length;
    editor.show(opened());
    const possible = { [ADD]: count < MOST_LAYERS, Up: chosen > 1, Down: chosen > 0 && chosen < count, Remove: chosen > 0 };
    for (const [text, button] of Object.entries(editor.buttons)) button.disabled = !possible[text];
    refresh();
  }

  function refresh() {
    const steps = follow(design);
    view.show(design, steps, chosen);
    const broken = steps.find((step) => step.problem);
    const trouble = broken && `${broken.name} is impossible: ${broken.problem}`;
    editor.warn(trouble);
    write(code, broken ? `# Repair ${broken.name} to see the code.` : pytorch(design, steps));
    say(trouble ?? summary(totals(steps), steps[chosen]));
    table.show(design, steps, chosen, !editor.element.hidden);
  }

  begin(() => {
    folded.open = false;
    load(0, true);
  });
  const timers = tables.map((_, index) => setTimeout(prepare, 100 * index, index)); // apart, so that no frame is late
  return () => timers.forEach(clearTimeout);
}

const fresh = (kind) => ({ kind, ...KINDS[kind].fresh });
const lastConvolution = ({ layers }) => layers.findLastIndex((layer) => layer.kind === "convolution") + 1;

const summary = ({ parameters, macs }, { name, shape, size }) =>
  `${format(parameters)} parameters and ${format(macs)} MACs in all. The output of ${name} is ${shape.join(" × ")}, and each unit's receptive field is ${format(size)} × ${format(size)}.`;

export default widget("architecture", SUGGESTION, build);
