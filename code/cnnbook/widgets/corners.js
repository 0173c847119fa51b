import { button, choices, element, format, row, slider, write } from "./lib/controls.js";
import { decodeNetwork, forward } from "./lib/forward.js";
import { pixelGrid } from "./lib/grid.js";
import { PALETTES } from "./lib/palettes.js";
import { argmax, decode, select, zeros } from "./lib/tensor.js";
import { widget } from "./lib/widget.js";

const SIZE = 28;
const FIRING = 1e-6; // above rounding error
const MOVES = { left: [0, -1], right: [0, 1], up: [-1, 0], down: [1, 0] };
const OPENING = { shape: "square", tool: "draw" };
const SUGGESTION = "Point at any map to see what that unit reads. Then move the shape, or draw your own.";

export default widget("corners", SUGGESTION, ({ body, state, say, begin }) => {
  const layers = decodeNetwork(state.network);
  const conv2 = layers.find((layer) => layer.name === "conv2");
  const stages = {
    relu1: { title: "1. Edge kernels and ReLU", kind: "edge", names: state.edges },
    pool1: { title: "2. Max pooling, 2 × 2", kind: "pooled edge", names: state.edges },
    relu2: { title: "3. Corner kernels and ReLU", kind: "corner", names: state.corners },
  };
  let image, results, unit, tool, cornerOnShow;

  const input = pixelGrid({ label: "image", caption: `image, ${SIZE} × ${SIZE}`, onPaint: paint });
  for (const [stage, { kind, names }] of Object.entries(stages)) {
    stages[stage].grids = names.map((name, channel) =>
      pixelGrid({
        label: `${name} ${kind}`,
        caption: name,
        palette: "heat",
        onPoint: (i, j) => point({ stage, channel, i, j }),
      }),
    );
  }
  const kernel = state.edges.map((name) => pixelGrid({ label: `weights for ${name}`, caption: name, palette: "blue", lines: true }));
  const kernelTitle = element("span");
  const shapes = choices("shape", [...Object.keys(state.images), "blank"], OPENING.shape, load);
  const moves = Object.entries(MOVES).map(([name, step]) => button(name, () => move(step)));
  const four = (title, grids, kind = "") =>
    element(
      "div",
      { class: kind },
      element("div", { class: "cw-corners-title" }, title),
      element("div", { class: "cw-corners-four" }, grids.map((grid) => grid.element)),
    );
  const bias = conv2.bias.data[0];

  body.append(
    element(
      "div",
      { class: "cw-corners" },
      element(
        "div",
        { class: "cw-corners-side" },
        input.element,
        row(
          shapes,
          choices("tool", ["draw", "erase"], OPENING.tool, (chosen) => (tool = chosen)),
          element("div", { class: "cw-choices", role: "group", "aria-label": "move" }, element("span", {}, "move"), moves),
        ),
        four(kernelTitle, kernel, "cw-corners-kernel"),
      ),
      element(
        "div",
        { class: "cw-corners-maps" },
        Object.values(stages).map(({ title, grids }) => four(title, grids)),
        element("div", { class: "cw-bar" }, "activation 0", element("i", { style: `background: ${PALETTES.heat.gradient}` }), "1 or more"),
        slider("corner bias", { min: -2, max: 0, step: 0.1, value: Number(bias.toFixed(1)) }, (value) => {
          conv2.bias.data.fill(value);
          compute();
        }),
      ),
    ),
  );
  begin(() => {
    tool = OPENING.tool;
    conv2.bias.data.fill(bias);
    load(OPENING.shape);
  });

  function load(name) {
    image = name === "blank" ? zeros([1, SIZE, SIZE]) : decode(state.images[name]);
    unit = null;
    compute();
  }

  function paint(cells, erasing) {
    for (const [i, j] of cells) {
      for (let u = Math.max(0, i - 1); u < Math.min(SIZE, i + 2); u++) {
        image.data.fill(erasing || tool === "erase" ? 0 : 1, u * SIZE + Math.max(0, j - 1), u * SIZE + Math.min(SIZE, j + 2));
      }
    }
    shapes.choose(null);
    compute();
  }

  function move([down, across]) {
    const data = image.data.map((_, k) => valueAt(image, 0, Math.floor(k / SIZE) - down, (k % SIZE) - across));
    image = { ...image, data };
    compute();
  }

  function compute() {
    results = forward(layers, image);
    input.show(image);
    for (const [stage, { grids }] of Object.entries(stages)) {
      grids.forEach((grid, channel) => grid.show(select(results[stage], channel)));
    }
    point(unit ?? strongestCorner());
  }

  function strongestCorner() {
    const [, height, width] = results.relu2.shape;
    const best = argmax(results.relu2);
    return { stage: "relu2", channel: Math.floor(best / (height * width)), i: Math.floor(best / width) % height, j: best % width };
  }

  /** Box the unit, and what it reads of every earlier stage. */
  function point(chosen) {
    unit = chosen;
    const { stage, channel, i, j } = unit;
    const reads = (earlier) => {
      const { size, jump, offset } = state.fields[stage][earlier];
      return { row: offset[0] + i * jump[0], column: offset[1] + j * jump[1], rows: size[0] };
    };
    input.outline([reads("image")]);
    for (const [name, { grids }] of Object.entries(stages)) {
      grids.forEach((grid, each) => {
        if (name === stage) return grid.outline(each === channel ? [{ row: i, column: j }] : []);
        // A corner kernel spans all four channels; pooling keeps to its own.
        const isRead = name in state.fields[stage] && (stage === "relu2" || each === channel);
        grid.outline(isRead ? [reads(name)] : []);
      });
    }
    stages[stage].grids[channel].pointAt(i, j);
    showKernel(stage === "relu2" ? channel : 0);
    const { kind, names } = stages[stage];
    const side = reads("image").rows;
    const firing = state.corners.map((name, c) => `${name} ${select(results.relu2, c).data.filter((value) => value > FIRING).length}`);
    say(
      `The ${names[channel]} ${kind} unit at row ${i}, column ${j} sees ${side} × ${side} pixels. ` +
        `${stage === "relu2" ? `${explainSum()} ` : ""}Its activation is ${format(valueAt(results[stage], channel, i, j))}. ` +
        `Corner units firing: ${firing.join(", ")}.`,
    );
  }

  function showKernel(corner) {
    if (corner === cornerOnShow) return;
    cornerOnShow = corner;
    write(kernelTitle, `${state.corners[corner]} kernel (blue is 1)`);
    kernel.forEach((grid, edge) => grid.show(select(select(conv2.weight, corner), edge)));
  }

  function explainSum() {
    const { channel, i, j } = unit;
    const terms = [];
    select(conv2.weight, channel).data.forEach((weight, k) => {
      const [edge, u, v] = [Math.floor(k / 9), Math.floor(k / 3) % 3, k % 3];
      if (weight) terms.push(`${state.edges[edge]} ${format(weight * valueAt(results.pool1, edge, i + u - 1, j + v - 1))}`);
    });
    return `It adds ${terms.join(", ")} and bias ${format(conv2.bias.data[channel])}, making ${format(valueAt(results.conv2, channel, i, j))}.`;
  }
});

/** tensor[channel, i, j], or 0 outside it. */
function valueAt({ shape: [, height, width], data }, channel, i, j) {
  return i < 0 || j < 0 || i >= height || j >= width ? 0 : data[(channel * height + i) * width + j];
}
