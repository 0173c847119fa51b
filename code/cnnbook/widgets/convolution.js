import { button, checkbox, choices, element, format, menu, row, write } from "./lib/controls.js";
import { conv, pad, relu } from "./lib/forward.js";
import { pixelGrid } from "./lib/grid.js";
import { argmax, decode, largestMagnitude, reshape, zeros } from "./lib/tensor.js";
import { prefersStillness, widget } from "./lib/widget.js";

const SIZE = 28;
const SLIDE_SECONDS = 20;
const OPENING = { stride: 1, padding: 0, relu: false, tool: "draw" };
const SUGGESTION = "Draw on the image, change a weight, and point at the map to see where a value came from.";

export default widget("convolution", SUGGESTION, ({ body, state, say, begin }) => {
  const kernelNames = Object.keys(state.kernels);
  let weights = state.kernels[kernelNames[0]];
  let settings, image, padded, map, timer;
  let at = null; // the position on show, counted along the map's rows

  const input = pixelGrid({ label: "image", onPaint: paint });
  const output = pixelGrid({ label: "map", palette: "signed", bar: true, onPoint: point });
  const products = weights.map(() => element("span", {}, element("small"), element("b")));
  const fields = weights.map((_, i) =>
    element("input", {
      type: "number",
      step: "any",
      "aria-label": `weight in row ${Math.floor(i / 3) + 1}, column ${(i % 3) + 1}`,
      oninput(event) {
        weights[i] = Math.max(-1e6, Math.min(1e6, event.target.valueAsNumber || 0));
        kernelMenu.querySelector("select").selectedIndex = -1;
        compute();
      },
    }),
  );
  const kernelMenu = menu("kernel", kernelNames, kernelNames[0], loadKernel);
  const imageChoices = choices("image", [...Object.keys(state.images), "blank"], "seven", (name) => {
    image = name === "blank" ? zeros([SIZE, SIZE]) : decode(state.images[name]);
    compute();
  });
  const slideButton = button("Slide", () => (timer ? stop() : slide()));
  const set = (name) => (value) => {
    settings[name] = value;
    compute();
  };
  const titled = (title, kind, cells) =>
    element("div", {}, element("div", { class: "cw-caption" }, title), element("div", { class: `cw-nine ${kind}` }, cells));

  body.append(
    element(
      "div",
      { class: "cw-stage" },
      input.element,
      element("div", { class: "cw-sum" }, titled("weights", "", fields), titled("weight × pixel", "cw-products", products)),
      output.element,
    ),
    row(imageChoices, choices("tool", ["draw", "erase"], OPENING.tool, set("tool")), kernelMenu),
    row(
      choices("stride", [1, 2, 3], OPENING.stride, set("stride")),
      choices("padding", [0, 1, 2], OPENING.padding, set("padding")),
      checkbox("ReLU", OPENING.relu, set("relu")),
      element("div", { class: "cw-choices" }, !prefersStillness() && slideButton, button("Step", step)),
    ),
  );
  begin(() => {
    settings = { ...OPENING };
    [image, map] = [decode(state.images.seven), null];
    loadKernel(kernelNames[0]);
  });
  return () => clearInterval(timer);

  function loadKernel(name) {
    weights = [...state.kernels[name]];
    fields.forEach((field, i) => (field.value = Number(weights[i].toFixed(2))));
    compute();
  }

  function paint(cells, erasing) {
    const ink = erasing || settings.tool === "erase" ? 0 : 1;
    for (const [row, column] of cells) {
      for (const [u, v] of [[0, 0], [0, 1], [1, 0], [1, 1]]) {
        const [i, j] = [row + u - settings.padding, column + v - settings.padding];
        if (i >= 0 && j >= 0 && i < SIZE && j < SIZE) image.data[i * SIZE + j] = ink;
      }
    }
    imageChoices.choose(null);
    compute();
  }

  function compute() {
    const { stride, padding } = settings;
    const count = map?.data.length;
    padded = pad(reshape(image, [1, SIZE, SIZE]), [padding, padding]);
    map = conv(padded, { weight: { shape: [1, 1, 3, 3], data: Float32Array.from(weights) }, stride: [stride, stride] });
    if (settings.relu) map = relu(map);
    if (map.data.length !== count) at = argmax(map);
    input.show(padded);
    input.setCaption(`image, ${SIZE} × ${SIZE}${padding ? `, padded by ${padding}` : ""}`);
    output.setCaption(`map, ${map.shape[1]} × ${map.shape[2]}`);
    stop();
  }

  /** Show the window, its nine products and their sum. While sliding, later positions are blank. */
  function show() {
    const { stride, padding } = settings;
    const [i, j] = [Math.floor(at / map.shape[2]), at % map.shape[2]];
    const sofar = timer ? { ...map, data: map.data.map((value, k) => (k <= at ? value : 0)) } : map;
    output.show(sofar, largestMagnitude(map));
    output.outline([{ row: i, column: j }]);
    output.pointAt(i, j);
    const border = padding ? [{ row: padding, column: padding, rows: SIZE, kind: "cw-dashed" }] : [];
    input.outline([...border, { row: i * stride, column: j * stride, rows: 3 }]);
    let sum = 0;
    weights.forEach((weight, k) => {
      const pixel = padded.data[(i * stride + Math.floor(k / 3)) * padded.shape[2] + j * stride + (k % 3)];
      sum += weight * pixel;
      write(products[k].firstChild, `${format(weight)}×${format(pixel)}`);
      write(products[k].lastChild, format(weight * pixel));
    });
    const clipped = settings.relu ? ` ReLU makes that ${format(map.data[at])}.` : "";
    say(timer ? "Sliding." : `At row ${i}, column ${j} of the map, the nine products add up to ${format(sum)}.${clipped}`);
  }

  function point(row, column) {
    if (timer) return;
    at = row * map.shape[2] + column;
    show();
  }

  function step() {
    at = (at + 1) % map.data.length;
    stop();
  }

  function slide() {
    at = 0;
    write(slideButton, "Stop");
    timer = setInterval(() => {
      if (at === map.data.length - 1) return stop();
      at += 1;
      show();
    }, (1000 * SLIDE_SECONDS) / map.data.length);
    show();
  }

  function stop() {
    clearInterval(timer);
    timer = null;
    write(slideButton, "Slide");
    show();
  }
});
